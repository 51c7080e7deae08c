//! Installing one replaced type, while all that belongs to other code stays in place.

use std::any::TypeId;

use super::GameState;
use crate::kernel::world::{KindId, World};
use crate::{ComponentId, RestoreCause};

impl World {
    /// While [`replace_types`](Self::replace_types) captures or restores a
    /// [`Subsystem`](crate::Subsystem): the type that it replaces, and the new one.
    ///
    /// Unlike in any other restore, the subsystem's value is then sure to be the one that was
    /// captured, so it can keep what its state leaves out.
    pub fn type_being_replaced(&self) -> Option<[TypeId; 2]> {
        Some(self.catalog.replacement?.map(|kind| self.kinds[kind].component_type.rust_type))
    }

    /// Whether another type is being replaced, so that this one is neither saved nor installed.
    pub(in crate::kernel) fn stays_in_place(&self, kind: KindId) -> bool {
        self.catalog.replacement.is_some_and(|kinds| !kinds.contains(&kind))
    }

    /// The components of a type, destroyed or not, oldest first.
    pub(in crate::kernel) fn all_of_kind(&self, kind: KindId) -> impl Iterator<Item = ComponentId> {
        let column = &self.kinds[kind].column;
        let headers = (0..column.len()).filter_map(|row| column.header(row));
        headers.filter(|it| it.is_occupied()).map(|it| self.component_at(it.slot.get()))
    }

    /// Those that are not destroyed.
    pub(in crate::kernel) fn instances_of(&self, kind: KindId) -> Vec<ComponentId> {
        self.all_of_kind(kind).filter(|&it| !self.is_destroyed(it)).collect()
    }

    /// As [`install`](Self::install), for a state that was saved in the world as it is now.
    pub(in crate::kernel) fn install_replacement(
        &mut self,
        state: GameState,
        [old, new]: [KindId; 2],
    ) {
        let moved = Vec::from_iter(self.all_of_kind(old).chain(self.all_of_kind(new)));
        for id in &moved {
            let (record, loaded) = (&mut self.components[id.0.index], &state.tables.components);
            (record.kind, record.row) = (new, loaded[id.0.index].row);
        }
        self.kinds.retire(old, new);
        self.long_lists.clear();
        self.catalog.kept = state.tables.kept;
        self.install_columns(state.columns);
        self.migrate_connections(state.connections);
        self.rebuild_dispatch();
        // A subsystem expects its watchers to have everything listed after a restore.
        self.kinds.ids().for_each(|kind| self.note_kind_changed(kind));
        state.parts.restore(self, RestoreCause::Reload);
        self.migrate_coroutines(state.coroutines, &moved, self.kinds[old].component_type.rust_type);
        let gained = state.new_requirements.into_iter().filter(|&(kind, _)| kind == new);
        self.catalog.new_requirements.extend(gained);
    }
}
