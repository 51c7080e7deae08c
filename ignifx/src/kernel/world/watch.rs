//! The change feed: lets an extension keep a mirror of the world at a cost that follows what
//! changed, not what exists.

use super::{AsEntity, Component, ComponentType, KindId, Pose, Status, World};
use crate::{Callbacks, Code, ComponentId, Entity, Error, Result};

/// Each watcher is one bit of a byte kept beside every entity and component.
pub(super) const MAX_WATCHERS: usize = 8;

/// An extension's own view of what has changed in one world. See [`World::new_watcher`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Watcher(u8);

impl Watcher {
    #[inline]
    pub(super) fn index(self) -> usize {
        usize::from(self.0)
    }

    #[inline]
    pub(super) fn bit(self) -> u8 {
        1 << self.0
    }
}

/// The watchers whose bits are set in `mask`.
#[inline]
pub(super) fn watchers_in(mut mask: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

#[derive(Default)]
pub(super) struct Changes {
    watcher_count: u8,
    components: [Vec<ComponentId>; MAX_WATCHERS],
}

impl Changes {
    fn list(&mut self, component: ComponentId, watchers: u8) {
        watchers_in(watchers).for_each(|watcher| self.components[watcher].push(component));
    }
}

impl World {
    /// Makes a watcher, which watches nothing yet.
    ///
    /// # Errors
    /// IGX-2007 if the world has eight already.
    pub fn new_watcher(&mut self) -> Result<Watcher> {
        if usize::from(self.changes.watcher_count) == MAX_WATCHERS {
            let message = format!("a world can have {MAX_WATCHERS} watchers; share one");
            return Err(Error::new(Code::TOO_MANY_WATCHERS, message));
        }
        self.changes.watcher_count += 1;
        Ok(Watcher(self.changes.watcher_count - 1))
    }

    /// Has every `T`, present and future, reported by [`take_changed`](Self::take_changed).
    ///
    /// # Errors
    /// IGX-0209 if `T`'s requirements form a cycle.
    pub fn watch_components<T: Component>(&mut self, watcher: Watcher) -> Result {
        let kind = self.kinds.install(ComponentType::of::<T>(), &self.key)?;
        self.kinds[kind].watchers |= watcher.bit();
        self.note_kind_changed(kind);
        Ok(())
    }

    /// As [`watch_components`](Self::watch_components), for every type that has written one of
    /// `callbacks`.
    pub fn watch_callbacks(&mut self, watcher: Watcher, callbacks: Callbacks) {
        self.kinds.watched_callbacks[watcher.index()] |= callbacks;
        for kind in self.kinds.ids().collect::<Vec<_>>() {
            if self.kinds[kind].info.callbacks.intersects(callbacks) {
                self.kinds[kind].watchers |= watcher.bit();
                self.note_kind_changed(kind);
            }
        }
    }

    /// Appends to `changed`, once each, the watched components that may have changed since the last
    /// call: added, borrowed mutably, enabled, disabled or destroyed, or on an entity whose activity,
    /// layer, parent or state changed. A destroyed one may be gone by now.
    ///
    /// What a component does to itself in its own callbacks is not reported.
    pub fn take_changed(&mut self, watcher: Watcher, changed: &mut Vec<ComponentId>) {
        let start = changed.len();
        changed.append(&mut self.changes.components[watcher.index()]);
        for &component in &changed[start..] {
            self.set_status(component, Status::noted_by(watcher.bit()), false);
        }
    }

    /// Whether a watched component has been disabled, or its entity has become inactive, since this
    /// was last asked. It may be live again by now, as an object from a pool often is.
    pub fn take_switched_off(&mut self, watcher: Watcher, component: ComponentId) -> bool {
        let bit = Status::switched_off_for(watcher.bit());
        let was_off = self.status(component).contains(bit);
        self.set_status(component, bit, false);
        was_off
    }

    /// Starts or stops reporting an entity through [`take_moved`](Self::take_moved). Starting
    /// counts as a move.
    pub fn watch_pose(&mut self, watcher: Watcher, entity: impl AsEntity, watch: bool) {
        if let Some(index) = self.index_of(entity) {
            self.transforms.watch(watcher, index, watch);
        }
    }

    /// Calls `moved`, once each, with the watched entities that may have moved since the last call:
    /// their transform or an ancestor's was borrowed mutably, or one of them got another parent.
    ///
    /// The order is unspecified. Sort them if it could change the game.
    #[inline]
    pub fn take_moved(&mut self, watcher: Watcher, moved: impl FnMut(Entity, &Pose)) {
        self.transforms.take_moved(&self.tree, watcher, moved);
    }

    #[inline]
    pub(in crate::kernel) fn note_changed(&mut self, component: ComponentId) {
        let Some(record) = self.components.get_mut(component.0) else { return };
        let to_notify = self.kinds[record.kind].watchers & !record.status.noted();
        if to_notify != 0 {
            record.status.insert(Status::noted_by(to_notify));
            self.changes.list(component, to_notify);
        }
    }

    #[inline]
    pub(in crate::kernel) fn note_switched(&mut self, component: ComponentId, is_on: bool) {
        self.note_changed(component);
        if let Some(record) = self.components.get_mut(component.0).filter(|_| !is_on) {
            record.status.insert(Status::switched_off_for(self.kinds[record.kind].watchers));
        }
    }

    /// After a restore, has every watched component count as changed, and no other.
    pub(in crate::kernel) fn restart_change_feed(&mut self) {
        self.changes.components.iter_mut().for_each(Vec::clear);
        if self.changes.watcher_count > 0 {
            let noted = Status::noted_by(u8::MAX) | Status::switched_off_for(u8::MAX);
            for slot in 0..self.components.slot_count() as u32 {
                self.components[slot].status.remove(noted);
            }
            self.kinds.ids().for_each(|kind| self.note_kind_changed(kind));
        }
    }

    pub(super) fn note_entity_changed(&mut self, index: u32) {
        self.note_entity_switched(index, true);
    }

    pub(super) fn note_entity_switched(&mut self, index: u32, is_on: bool) {
        let mut next = self.tree.nodes[index].first_component;
        while let Some(slot) = next.get() {
            self.note_switched(self.component_at(slot), is_on);
            next = self.components[slot].next;
        }
    }

    pub(in crate::kernel) fn note_kind_changed(&mut self, kind: KindId) {
        if self.kinds[kind].watchers == 0 {
            return;
        }
        for row in 0..self.kinds[kind].column.len() {
            let header = self.kinds[kind].column.header(row).filter(|it| it.is_occupied());
            if let Some(slot) = header.map(|header| header.slot.get()) {
                self.note_changed(self.component_at(slot));
            }
        }
    }
}
