//! What the slot table knows about one component.

use super::cell::Header;
use super::{KindId, Link, RowFlags, Serial};
use crate::kernel::handle::ComponentId;
use crate::{Callbacks, World};

bitflags::bitflags! {
    /// Where a component is in its life.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(in crate::kernel) struct Status: u32 {
        /// Its own `enabled` flag.
        const ENABLED = 1;
        const ATTACHED = 1 << 1;
        const AWOKEN = 1 << 2;
        /// It has had `on_enable`, and no `on_disable` since.
        const ENABLE_DELIVERED = 1 << 3;
        const STARTED = 1 << 4;
        /// It stopped being live after `on_enable`, and has not had `on_disable` yet.
        const DISABLE_PENDING = 1 << 5;
        /// Its state changed while it was busy, so it is reconciled when it returns.
        const RECONCILE_PENDING = 1 << 6;
        /// It waits for the enable flush.
        const QUEUED = 1 << 7;
        const DESTROYED = 1 << 8;
        /// Its destroy flush has begun, so references to it read as empty.
        const DYING = 1 << 9;
        /// It was disabled for failing.
        const DISABLED_BY_FAILURE = 1 << 10;
        /// It has had `on_added_to_scene`, and not yet `on_removed_from_scene`. Likewise the next
        /// two.
        const PRESENT = 1 << 11;
        const RESUMED = 1 << 12;
        const FOREGROUND = 1 << 13;
        /// Its scene was loaded while it was on hold, so `on_scene_loaded` follows its waking.
        const SCENE_LOADED_PENDING = 1 << 14;
        /// It was disabled by the game as well as for failing, so a reset leaves it disabled.
        const DISABLED_BY_GAME = 1 << 15;
    }
}

impl Status {
    pub(in crate::kernel) fn is_enabled_by_game(self) -> bool {
        self.intersects(Self::ENABLED | Self::DISABLED_BY_FAILURE)
            && !self.contains(Self::DISABLED_BY_GAME)
    }
    /// The top byte has a bit for each watcher in whose list the component is.
    #[inline]
    pub(in crate::kernel) fn noted_by(watchers: u8) -> Self {
        Self::from_bits_retain(u32::from(watchers) << 24)
    }

    /// The byte beneath has one for each watcher that has yet to hear that it was switched off.
    #[inline]
    pub(in crate::kernel) fn switched_off_for(watchers: u8) -> Self {
        Self::from_bits_retain(u32::from(watchers) << 16)
    }

    #[inline]
    pub(in crate::kernel) fn noted(self) -> u8 {
        (self.bits() >> 24) as u8
    }
}

/// What a look-up reads comes first, to share a cache line with the slot's generation.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub(in crate::kernel) struct Record {
    pub kind: KindId,
    pub row: u32,
    pub status: Status,
    /// The entity's next component, in attach order.
    pub next: Link,
    pub entity: u32,
    pub serial: Serial,
}

impl Record {
    /// What a slot holds before its first use.
    pub const VACANT: Self = Self {
        entity: 0,
        kind: KindId::NONE,
        row: 0,
        next: Link::NONE,
        status: Status::empty(),
        serial: Serial(0),
    };
}

impl World {
    #[inline]
    pub(in crate::kernel) fn record(&self, id: ComponentId) -> Option<&Record> {
        self.components.get(id.0)
    }

    #[inline]
    pub(in crate::kernel) fn component_at(&self, slot: u32) -> ComponentId {
        ComponentId(self.components.handle(slot))
    }

    /// The component's status; empty once it is gone.
    #[inline]
    pub(in crate::kernel) fn status(&self, id: ComponentId) -> Status {
        self.record(id).map_or(Status::empty(), |record| record.status)
    }

    #[inline]
    pub(in crate::kernel) fn set_status(&mut self, id: ComponentId, status: Status, on: bool) {
        if let Some(record) = self.components.get_mut(id.0) {
            record.status.set(status, on);
        }
    }

    /// The slots of an entity's components, in attach order.
    #[inline]
    pub(in crate::kernel) fn slots_from(&self, first: Link) -> impl Iterator<Item = u32> + Clone {
        std::iter::successors(first.get(), |&slot| self.components[slot].next.get())
    }

    #[inline(always)]
    pub(in crate::kernel) fn header_of(&self, record: &Record) -> Option<&Header> {
        self.kinds[record.kind].any_rows.header(record.row)
    }

    #[inline]
    fn header(&self, id: ComponentId) -> Option<&Header> {
        self.header_of(self.record(id)?)
    }

    /// The callbacks that the component has written; none once it is gone.
    #[inline]
    pub(in crate::kernel) fn written_by(&self, id: ComponentId) -> Callbacks {
        self.record(id).map_or(Callbacks::empty(), |record| self.kinds[record.kind].info.callbacks)
    }

    /// Whether the component is a script on the call stack, which nothing else can reach meanwhile.
    #[inline]
    pub fn is_busy(&self, id: ComponentId) -> bool {
        self.header(id).is_some_and(|header| header.is_lent(&self.key))
    }

    #[inline]
    pub(in crate::kernel) fn row_flags(&self, id: ComponentId) -> RowFlags {
        RowFlags::from_bits_retain(self.header(id).map_or(0, Header::flags))
    }

    #[inline]
    pub(in crate::kernel) fn update_row_flags(
        &self,
        id: ComponentId,
        update: impl FnOnce(RowFlags) -> RowFlags,
    ) {
        if let Some(header) = self.header(id) {
            self.schedules.may_have_follow_ups.set(true);
            header.set_flags(update(RowFlags::from_bits_retain(header.flags())).bits());
        }
    }
}
