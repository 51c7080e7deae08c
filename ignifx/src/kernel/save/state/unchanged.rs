//! What two frames of the history have in common, so that a save encodes it once.
//!
//! Their large collections are equal if they are shared. The rest is small, and is compared.

use std::any::TypeId;
use std::mem::{replace, take};
use std::rc::Rc;

use super::{
    AnyValue, CONNECTIONS, COROUTINES, GameState, MOTION, RESOURCES, SUBSYSTEMS, SavedDeferred,
    TABLES, Tables, copy_motion,
};
use crate::capture::Copier;
use crate::kernel::save::sharing::{Key, Shared};
use crate::kernel::world::KindId;
use crate::{Capture, Result};

#[derive(Default)]
pub(in crate::kernel) struct Unchanged {
    /// Whether the entities are, but for their transforms and the fields of `changed_kinds`.
    pub(super) entities: bool,
    pub(super) changed_kinds: Vec<KindId>,
    pub(super) coroutines: bool,
    pub(super) resources: Vec<TypeId>,
}

impl GameState {
    /// Turns a whole copy of `from` into one of `to` that can be saved, but not installed.
    pub fn update(&mut self, from: &Shared<Self>, to: &Shared<Self>) -> Result<Unchanged> {
        let (old, new) = (from.hollow(), to.hollow());
        let mut unchanged = Unchanged {
            entities: to.shares(from, TABLES, Some(MOTION))
                && new.tables.has_entities_of(&old.tables),
            changed_kinds: Vec::new(),
            resources: Vec::new(),
            coroutines: to.shares(from, COROUTINES, None)
                && new.coroutines.saves_as(&old.coroutines),
        };
        to.whole(|new, copier| {
            copier.within(TABLES, |it| self.tables.update(&new.tables, unchanged.entities, it))?;
            let mut columns = take(&mut self.columns);
            for (kind, column) in &new.columns {
                let key = Key::Number(kind.index());
                let known = columns.iter().position(|it| it.0 == *kind);
                self.columns.push(match known.filter(|_| to.shares(from, key, None)) {
                    Some(at) => columns.swap_remove(at),
                    None => {
                        unchanged.changed_kinds.push(*kind);
                        (*kind, copier.within(key, |it| column.copy(it))?)
                    }
                });
            }
            if !unchanged.coroutines {
                self.coroutines = copier.within(COROUTINES, |it| new.coroutines.__copy_with(it))?;
            }
            let resources =
                copier.within(RESOURCES, |it| it.pages::<AnyValue>(new.resources.iter()));
            let earlier = replace(&mut self.resources, resources?);
            let same =
                self.resources.iter().filter(|it| earlier.iter().any(|old| it.matches_copy(old)));
            unchanged.resources.extend(same.map(|it| it.value_type.rust_type));
            self.connections = copier.within(CONNECTIONS, |it| new.connections.__copy_with(it))?;
            self.deferred = new.deferred.iter().map(SavedDeferred::copy).collect::<Result<_>>()?;
            self.parts = copier.within(SUBSYSTEMS, |it| new.parts.copy(it))?;
            Ok(unchanged)
        })
    }
}

impl Tables {
    /// The kept fields of components are written along with those, so none may have any.
    fn has_entities_of(&self, other: &Self) -> bool {
        self.tree.saves_as(&other.tree)
            && self.components == other.components
            && self.tags == other.tags
            && self.uids.saves_as(&other.uids)
            && Rc::ptr_eq(&self.kept, &other.kept)
            && !self.kept.has_components()
    }

    fn update(&mut self, hollow: &Self, keeps_entities: bool, copier: &mut Copier) -> Result {
        if !keeps_entities {
            return hollow.copy(copier).map(|whole| *self = whole);
        }
        let Self { tree, tags, uids, components, .. } =
            replace(self, hollow.copy(&mut Copier::whole())?);
        (self.tree, self.tags, self.uids, self.components) = (tree, tags, uids, components);
        (self.transforms, self.interpolations, self.backlog) =
            copy_motion((&hollow.transforms, &hollow.interpolations, &hollow.backlog), copier)?;
        Ok(())
    }
}
