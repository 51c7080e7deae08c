//! What a merge has done, as one [`Change`] for each sort of thing in each file.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::values::Outcome;
use crate::capture::{Change, ChangeKind};
use crate::kernel::world::KindId;
use crate::{Entity, Error, World};

/// How many entities a change names.
const NAMED: usize = 3;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Topic {
    pub kind: ChangeKind,
    pub file: Rc<str>,
    pub component: Option<KindId>,
    /// The field or property, or why something stays.
    pub detail: &'static str,
}

#[derive(Default)]
pub(super) struct Summary {
    /// In the order of their first entities, each with a count and the first few names.
    topics: Vec<(Topic, usize, Vec<String>)>,
    places: FxHashMap<Topic, usize>,
    /// Each file that could not be merged, and why.
    pub failures: Vec<(Rc<str>, Error)>,
}

impl Summary {
    pub fn add(&mut self, topic: Topic, entity: Entity, world: &World) {
        let place = *self.places.entry(topic).or_insert_with_key(|topic| {
            self.topics.push((topic.clone(), 0, Vec::new()));
            self.topics.len() - 1
        });
        let (_, count, names) = &mut self.topics[place];
        *count += 1;
        if *count <= NAMED {
            names.push(format!("{:?}", world.name(entity).unwrap_or_default()));
        }
    }

    pub fn fail(&mut self, file: &Rc<str>, error: Error) {
        if self.failures.iter().all(|(known, _)| known != file) {
            self.failures.push((file.clone(), error));
        }
    }

    /// How many values, entities and components have been changed, added or removed.
    pub fn count(&self) -> usize {
        let done = self.topics.iter().filter(|(topic, ..)| !is_refusal(topic.kind));
        done.map(|(_, count, _)| count).sum()
    }

    pub fn changes(&self, world: &World) -> Vec<Change> {
        let change = |(topic, count, names): &(Topic, usize, Vec<String>)| {
            let Topic { kind, file, component, detail } = topic;
            let component = component.map(|it| &world.kinds[it]);
            let name = component.map_or("", |it| it.info.name);
            let field = format!("`{name}{}{detail}`", if name.is_empty() { "" } else { "." });
            let what = match kind {
                ChangeKind::ValueUpdated => format!("{field} takes its new value on"),
                ChangeKind::ValueKept => {
                    format!("{field} has a new value, but keeps the game's on")
                }
                ChangeKind::EntityAdded => "added".to_owned(),
                ChangeKind::EntityRemoved => "removed".to_owned(),
                ChangeKind::EntityKept => format!("gone from the file, but kept since {detail}:"),
                ChangeKind::ComponentAdded => format!("`{name}` is added to"),
                ChangeKind::ComponentRemoved => format!("`{name}` is removed from"),
                _ => format!("`{name}` is gone from the file, but kept since {detail}, on"),
            };
            let more = (*count > NAMED).then(|| format!(" and {} more", count - NAMED));
            let message =
                format!("{file}: {what} {}{}", names.join(", "), more.unwrap_or_default());
            Change { kind: *kind, owner: component.map(|it| it.sort_key().to_owned()), message }
        };
        self.topics.iter().map(change).collect()
    }
}

impl Outcome {
    pub fn kinds(self) -> impl Iterator<Item = ChangeKind> {
        let updated = self.is_updated.then_some(ChangeKind::ValueUpdated);
        updated.into_iter().chain(self.is_kept.then_some(ChangeKind::ValueKept))
    }
}

/// Whether it tells of an edit to a file that has not reached the game.
pub(in crate::kernel) fn is_refusal(kind: ChangeKind) -> bool {
    matches!(kind, ChangeKind::ValueKept | ChangeKind::EntityKept | ChangeKind::ComponentKept)
}

pub(in crate::kernel) fn not_merged(file: &str, error: &Error) -> Change {
    let message = format!("{file} stays as it was saved, since it cannot be merged: {error}");
    Change { kind: ChangeKind::FileNotMerged, owner: None, message }
}
