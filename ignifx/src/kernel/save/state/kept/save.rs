//! Writing kept values into the next save.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::leftovers::{Leftovers, SavedLeftovers};
use super::references::{Reference, References, reference_in, renumber};
use super::{Held, Kept, KeptValue, SavedKept};
use crate::capture::{Capture, Data, Saver};
use crate::kernel::save::state::ValueType;
use crate::{ComponentId, Result};

pub(in crate::kernel) struct KeptWriter {
    kept: Rc<Kept>,
    saved: SavedKept,
    /// The signals that have been written, by their own files and their numbers there.
    signals: FxHashSet<(*const References, u64)>,
    /// The scripts that will make their connections again.
    recreated: Vec<Data>,
}

impl KeptWriter {
    pub fn new(kept: Rc<Kept>) -> Self {
        Self {
            kept,
            saved: SavedKept::default(),
            signals: FxHashSet::default(),
            recreated: Vec::new(),
        }
    }

    #[inline]
    pub fn has(&self, id: ComponentId) -> bool {
        !self.kept.components.is_empty() && self.kept.components.contains_key(&id)
    }

    pub fn component(&mut self, id: ComponentId, fields: &Data, saver: &mut Saver) {
        if let Some(held) = self.kept.clone().components.get(&id) {
            let saved = self.leftovers(held, fields, saver);
            self.saved.components.extend(saved.map(|it| (id, it)));
        }
    }

    pub fn recreate(&mut self, id: ComponentId, saver: &mut Saver) {
        if !self.kept.connections.is_empty() {
            self.recreated.extend(id.save(saver));
        }
    }

    pub fn has_resource(&self, of: ValueType) -> bool {
        self.kept.resources.contains_key(&of.rust_type)
    }

    pub fn resource(&mut self, of: ValueType, fields: &Data, saver: &mut Saver) {
        if let Some(held) = self.kept.clone().resources.get(&of.rust_type) {
            let saved = self.leftovers(held, fields, saver);
            self.saved.resources.extend(saved.map(|it| (of.saved_name().to_owned(), it)));
        }
    }

    fn leftovers(
        &mut self,
        held: &Held<Leftovers>,
        fields: &Data,
        saver: &mut Saver,
    ) -> Option<SavedLeftovers> {
        held.0.save(fields, &mut |value| self.value(value, &held.1, saver))
    }

    fn value(
        &mut self,
        kept: &KeptValue,
        references: &Rc<References>,
        saver: &mut Saver,
    ) -> KeptValue {
        let mut kept = kept.clone();
        renumber(&mut kept.value, &mut |reference| {
            if let Reference::Signal(number) = reference {
                self.signals.insert((Rc::as_ptr(references), number));
            }
            references.number(reference, saver)
        });
        kept
    }

    /// The section, or `None` if nothing is kept. Comes before the made assets are saved. Unless the
    /// save `is_whole`, what belongs to no component stays in the process.
    pub fn finish(mut self, is_whole: bool, saver: &mut Saver) -> Result<Option<Data>> {
        if is_whole {
            let Kept { whole_resources, parts, connections, .. } = &*self.kept.clone();
            let mut write = |all: &[Held<KeptValue>]| {
                all.iter().map(|it| self.value(&it.0, &it.1, saver)).collect()
            };
            (self.saved.whole_resources, self.saved.parts) = (write(whole_resources), write(parts));
            for (connection, references) in connections.iter().map(|it| &**it) {
                if let Some((_, Reference::Signal(number))) =
                    connection.get("source").and_then(reference_in)
                    && self.signals.contains(&(Rc::as_ptr(references), number))
                    && connection.get("script").is_none_or(|it| !self.recreated.contains(it))
                {
                    let mut connection = connection.clone();
                    renumber(&mut connection, &mut |it| references.number(it, saver));
                    self.saved.connections.push(connection);
                }
            }
        }
        let SavedKept { components, resources, whole_resources, parts, .. } = &self.saved;
        let count = components.len() + resources.len() + whole_resources.len() + parts.len();
        (count > 0).then(|| self.saved.save(saver)).transpose()
    }
}
