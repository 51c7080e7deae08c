//! Finding a save's types and functions after they have been renamed.
//!
//! A save carries the [`Manifest`] of its build. A load compares that with its own, once, and looks
//! names up in the resulting [`Renames`].

mod functions;
mod listing;
mod manifest;
mod matching;

use std::collections::BTreeMap;
use std::rc::Rc;

pub(in crate::kernel) use self::manifest::{FunctionEntry, Manifest};
pub(in crate::kernel) use self::matching::{Fate, FunctionName, Renames};
use super::ValueType;
use crate::capture::{ChangeKind, Data, Loader, last_segment};
use crate::kernel::world::KindId;
use crate::{Code, Error, World};

/// The key of a save's manifest.
pub(in crate::kernel) const BUILD: &str = "build";

/// What one load knows of the build that wrote the save.
#[derive(Clone, Default)]
pub(in crate::kernel) struct SavedBuild {
    pub renames: Rc<Renames>,
    /// Its manifest, if any name has changed since.
    pub manifest: Option<Rc<Manifest>>,
    /// With a partial manifest, the old function that each new one has been taken for.
    chosen: BTreeMap<FunctionName, String>,
}

impl SavedBuild {
    pub fn of_save(body: &Data, world: &World) -> Self {
        match body.get(BUILD) {
            Some(Data::Text(text)) => Self::of_text(text, world),
            _ => Self::compare(Manifest::infer(body), &world.manifest_for_loading()),
        }
    }

    pub fn of_text(text: &str, world: &World) -> Self {
        let ours = world.manifest_for_loading();
        if ours.to_string() == text {
            Self::default()
        } else {
            Self::compare(Manifest::parse(text), &ours)
        }
    }

    fn compare(theirs: Manifest, ours: &Manifest) -> Self {
        let renames = Renames::between(&theirs, ours);
        let has_changed = !renames.types.is_empty() || !renames.functions.is_empty();
        let manifest = has_changed.then(|| Rc::new(theirs));
        Self { renames: Rc::new(renames), manifest, chosen: BTreeMap::new() }
    }
}

impl Renames {
    /// What `find` gives for the name that an old type has now.
    pub fn find_type<T>(
        &self,
        old: &str,
        world: &World,
        find: fn(&World, &str) -> Option<T>,
    ) -> Option<T> {
        match self.types.get(old) {
            // By its path it would be taken for a namesake.
            Some(Fate::Gone(_)) if old.contains("::") => None,
            _ => find(world, self.type_name(old)),
        }
    }
}

impl World {
    /// This build's manifest, as a save holds it.
    pub(in crate::kernel) fn save_manifest(&self) -> Data {
        Data::Text(self.manifest().to_string().into())
    }
}

/// The annotation that makes an item stand for the one that a save calls `name`.
fn alias_for(name: &str) -> String {
    let path = name.split('<').next().unwrap_or(name);
    format!("`#[saved(alias = \"{}\")]`", last_segment(path))
}

/// How to mend a load that lacks `name`.
pub(super) fn advice(noun: &str, name: &str, fate: Option<&Fate>) -> String {
    let alias = alias_for(name);
    match fate {
        Some(Fate::Gone(candidates)) if !candidates.is_empty() => {
            format!("if it has become `{}`, put {alias} on that", candidates.join("` or `"))
        }
        _ => format!("if it was renamed, put {alias} on the new {noun}"),
    }
}

impl Loader<'_> {
    /// What saves now call the component or resource type that this one calls `saved`: its id, or
    /// else its Rust path. `None` if the game has no such type.
    pub fn type_name(&mut self, saved: &str) -> Option<String> {
        match self.kind_named(saved) {
            Some(kind) => Some(self.world.kinds[kind].sort_key().to_owned()),
            None => Some(self.resource_named(saved)?.saved_name().to_owned()),
        }
    }

    /// The component type that the save means by `name`.
    pub(in crate::kernel) fn kind_named(&mut self, name: &str) -> Option<KindId> {
        self.find_type(name, World::kind_named)
    }

    /// The resource type that the save means by `name`.
    pub(in crate::kernel) fn resource_named(&mut self, name: &str) -> Option<ValueType> {
        self.find_type(name, World::resource_named)
    }

    fn find_type<T>(&mut self, name: &str, find: fn(&World, &str) -> Option<T>) -> Option<T> {
        let renames = self.shared::<SavedBuild>().renames.clone();
        let found = renames.find_type(name, self.world, find)?;
        if let Some(Fate::Matched(new)) = renames.types.get(name) {
            self.note_rename(Some(new), (name, name), new);
        }
        Some(found)
    }

    pub(in crate::kernel) fn unknown_type(&mut self, name: &str) -> Error {
        let fix = match name.contains("::") {
            true => advice("type", name, self.shared::<SavedBuild>().renames.types.get(name)),
            false => "if it is this game's, list the name in a type's `old_ids`".to_owned(),
        };
        let message = format!(
            "the save has the type `{name}`, which this game lacks; {fix}, or load with `drop_unknown`"
        );
        Error::new(Code::SAVE_NAMES_UNKNOWN, message)
    }

    /// What has become of a function, if this build does not have it under that name. `fits` says
    /// whether the function of a name could be called in its place.
    pub(super) fn function_fate(
        &mut self,
        old: &FunctionName,
        fits: impl Fn(&str) -> bool,
    ) -> Option<Fate> {
        let SavedBuild { renames, manifest, chosen } = self.shared();
        let fate = renames.functions.get(old)?;
        if let Fate::Gone(candidates) = fate
            && manifest.as_ref().is_some_and(|it| it.is_partial)
        {
            let fitting = Vec::from_iter(candidates.iter().filter(|it| fits(it)).cloned());
            let [new] = &fitting[..] else { return Some(Fate::Gone(fitting)) };
            let first = chosen.entry((old.0.clone(), new.clone())).or_insert_with(|| old.1.clone());
            return Some(if *first == old.1 {
                Fate::Matched(new.clone())
            } else {
                Fate::Gone(fitting)
            });
        }
        Some(fate.clone())
    }

    /// `shown` is the `old` name with that of its type.
    pub(super) fn note_rename(
        &mut self,
        owner: Option<&str>,
        (shown, old): (&str, &str),
        new: &str,
    ) {
        let message = format!(
            "`{shown}` is taken to have been renamed `{new}`; {} on that makes sure of it",
            alias_for(old)
        );
        let outer = std::mem::replace(&mut self.owner, owner.map(str::to_owned));
        self.note(ChangeKind::Renamed, message);
        self.owner = outer;
    }
}
