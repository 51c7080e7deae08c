//! The eight bytes in front of each value.

use std::cell::Cell;

use super::Key;

const STATE_BITS: u32 = 6;
/// The first entity index that a header has no room for.
pub(in crate::kernel) const ENTITY_LIMIT: u32 = 1 << (32 - STATE_BITS);

const OCCUPIED: u8 = 1 << 5;
const LENT: u8 = 1 << 4;
const USER_FLAGS: u8 = LENT - 1;
const OWN_BITS: u8 = OCCUPIED | LENT;

/// The flags of an *ordinary* row, which is also occupied and not lent.
pub(in crate::kernel) const ORDINARY_FLAGS: u8 = 0b11;
/// A state is stored as its difference from this one, so that a loop has only to test for zero.
const ORDINARY: u32 = (OCCUPIED | ORDINARY_FLAGS) as u32;

/// What a row says about its value, readable whoever holds the value.
#[derive(Default)]
pub(in crate::kernel) struct Header {
    /// The component's index in the slot table.
    pub slot: Cell<u32>,
    /// Its entity's index.
    pub entity: EntityAndState,
}

/// An entity's index above the row's state. A pass over small scripts goes at the speed of memory,
/// so every byte of a row shows.
pub(in crate::kernel) struct EntityAndState(Cell<u32>);

impl Default for EntityAndState {
    #[inline]
    fn default() -> Self {
        Self(Cell::new(ORDINARY))
    }
}

impl EntityAndState {
    #[inline(always)]
    pub fn get(&self) -> u32 {
        self.0.get() >> STATE_BITS
    }

    /// The index if the row is ordinary, and otherwise at least [`ENTITY_LIMIT`].
    #[inline(always)]
    pub(super) fn get_if_ordinary(&self) -> u32 {
        self.0.get().rotate_right(STATE_BITS)
    }
}

/// A copy of a [`Header`], without the bits that are the cell's own.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::kernel) struct Label {
    pub slot: u32,
    entity_and_flags: u32,
}

impl Label {
    /// `entity` is below [`ENTITY_LIMIT`].
    #[inline(always)]
    pub fn new(slot: u32, entity: u32) -> Self {
        Self { slot, entity_and_flags: entity << STATE_BITS }
    }
}

impl Header {
    /// In the low bits; the others mean nothing.
    #[inline(always)]
    fn state(&self) -> u8 {
        (self.entity.0.get() ^ ORDINARY) as u8
    }

    #[inline(always)]
    fn set_state(&self, state: u8) {
        self.entity.0.set((self.entity.get() << STATE_BITS | u32::from(state)) ^ ORDINARY);
    }

    #[inline(always)]
    pub(super) fn occupy(&self, label: Label) {
        self.entity.0.set((label.entity_and_flags | u32::from(OCCUPIED)) ^ ORDINARY);
        self.slot.set(label.slot);
    }

    #[inline(always)]
    pub(super) fn vacate(&self) {
        self.entity.0.set(ORDINARY);
    }

    #[inline(always)]
    pub(super) fn set_lent(&self, is_lent: bool) {
        let lent = u32::from(if is_lent { LENT } else { 0 });
        self.entity.0.update(|word| word & !u32::from(LENT) | lent);
    }

    #[inline]
    pub fn label(&self) -> Label {
        let entity_and_flags = (self.entity.0.get() ^ ORDINARY) & !u32::from(OWN_BITS);
        Label { slot: self.slot.get(), entity_and_flags }
    }

    #[inline]
    pub fn is_occupied(&self) -> bool {
        self.state() & OCCUPIED != 0
    }

    #[inline]
    pub fn is_lent(&self, key: &Key) -> bool {
        self.state() & LENT != 0 || key.active_row == self.address()
    }

    #[inline]
    pub(super) fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// The four low bits, which are the caller's to use. A vacant row has none set.
    #[inline]
    pub fn flags(&self) -> u8 {
        self.state() & USER_FLAGS
    }

    #[inline]
    pub fn set_flags(&self, flags: u8) {
        self.set_state(self.state() & OWN_BITS | flags & USER_FLAGS);
    }

    #[inline]
    pub(super) fn is_available(&self, flags: u8) -> bool {
        let flags = flags & USER_FLAGS;
        self.state() & (OWN_BITS | flags) == OCCUPIED | flags
    }
}
