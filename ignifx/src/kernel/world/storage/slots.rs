//! Generational slot tables.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use crate::Result;
use crate::capture::impossible;
use crate::kernel::handle::Handle;

/// An optional slot index, in four bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::kernel) struct Link(u32);

impl Link {
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn to(index: u32) -> Self {
        Self(index)
    }

    #[inline]
    pub fn get(self) -> Option<u32> {
        (self != Self::NONE).then_some(self.0)
    }
}

impl From<Option<u32>> for Link {
    #[inline]
    fn from(index: Option<u32>) -> Self {
        index.map_or(Self::NONE, Self)
    }
}

/// An object's place in creation order. Packed, so that slots need no padding.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed(4))]
pub(in crate::kernel) struct Serial(pub(in crate::kernel) u64);

impl Serial {
    #[inline]
    pub fn take_next(&mut self) -> Self {
        std::mem::replace(self, Self(self.0 + 1))
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Slot<T> {
    /// Odd while the slot is in use.
    generation: NonZeroU32,
    value: T,
}

/// Values named by handles. A freed slot is used again under a new generation.
///
/// Indexing by a bare `u32` is for indices just read from the world. Whatever is kept across a
/// call into game code is a [`Handle`].
#[derive(Clone)]
pub(in crate::kernel) struct Slots<T> {
    slots: Vec<Slot<T>>,
    /// The handles to give out next, last first.
    free: Vec<Handle>,
    len: usize,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), len: 0 }
    }
}

impl<T: Clone> Slots<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn insert(&mut self, value: T) -> Handle {
        self.len += 1;
        let Some(handle) = self.free.pop().filter(|&it| it != Handle::DANGLING) else {
            push_compact(&mut self.slots, Slot { generation: NonZeroU32::MIN, value });
            return Handle { index: self.slots.len() as u32 - 1, generation: NonZeroU32::MIN };
        };
        self.slots[handle.index as usize] = Slot { generation: handle.generation, value };
        handle
    }

    /// The index that the next insert will use again, if any.
    #[inline]
    pub fn next_free(&self) -> Option<u32> {
        self.free.last().map(|handle| handle.index)
    }

    /// Makes the next inserts give out these handles again, each if its slot is free.
    pub fn reissue(&mut self, handles: impl DoubleEndedIterator<Item = Handle>) {
        let mut free: std::collections::BTreeMap<u32, Handle> =
            self.free.drain(..).map(|handle| (handle.index, handle)).collect();
        let claim = |old: Handle| free.remove(&old.index).map_or(Handle::DANGLING, |_| old);
        let reissued: Vec<Handle> = handles.rev().map(claim).collect();
        self.free.extend(free.into_values().rev().chain(reissued));
    }

    #[inline]
    pub fn remove(&mut self, index: u32) {
        let slot = &mut self.slots[index as usize];
        slot.generation = slot.generation.saturating_add(1);
        self.len -= 1;
        // A slot whose generations have run out is retired, so that no old handle comes back.
        if slot.generation.get() < u32::MAX - 1 {
            self.free.push(Handle { index, generation: slot.generation.saturating_add(1) });
        }
    }

    #[inline]
    pub fn get(&self, handle: Handle) -> Option<&T> {
        let slot = self.slots.get(handle.index as usize)?;
        (slot.generation == handle.generation).then_some(&slot.value)
    }

    #[inline]
    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        let slot = self.slots.get_mut(handle.index as usize)?;
        (slot.generation == handle.generation).then_some(&mut slot.value)
    }

    /// The handle of the value at `index`, dangling if there is none.
    #[inline]
    pub fn handle(&self, index: u32) -> Handle {
        match self.slots.get(index as usize) {
            Some(&Slot { generation, .. }) if generation.get() % 2 == 1 => {
                Handle { index, generation }
            }
            _ => Handle::DANGLING,
        }
    }

    pub fn free_slots(&self) -> FreeSlots {
        let slots = self.slots.iter().zip(0..);
        let retired = slots.filter(|(slot, _)| slot.generation.get() == u32::MAX - 1);
        FreeSlots {
            free: self.free.iter().copied().filter(|&it| it != Handle::DANGLING).collect(),
            retired: retired.map(|(_, index)| index).collect(),
        }
    }

    /// An empty table whose inserts give out `handles` in order, and then `free_slots`.
    pub fn with_handles(handles: &[Handle], free_slots: &FreeSlots, vacant: T) -> Result<Self> {
        let free: Vec<Handle> =
            free_slots.free.iter().chain(handles.iter().rev()).copied().collect();
        let mut indices: Vec<u32> = free.iter().map(|handle| handle.index).collect();
        indices.extend(&free_slots.retired);
        indices.sort_unstable();
        if !indices.iter().copied().eq(0..indices.len() as u32)
            || free.iter().any(|handle| handle.generation == NonZeroU32::MAX)
        {
            return Err(impossible("handles that repeat, or leave a gap"));
        }
        let unused = NonZeroU32::MIN.saturating_add(1);
        let mut slots = vec![Slot { generation: unused, value: vacant }; indices.len()];
        for &index in &free_slots.retired {
            slots[index as usize].generation = NonZeroU32::MIN.saturating_add(u32::MAX - 2);
        }
        Ok(Self { slots, free, len: 0 })
    }

    /// How many slots there are, in use or not.
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }
}

impl<T> Index<u32> for Slots<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.slots[index as usize].value
    }
}

impl<T> IndexMut<u32> for Slots<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.slots[index as usize].value
    }
}

/// The slots of a table that hold nothing, which decide the handles that it gives out next.
#[derive(Clone)]
pub(in crate::kernel) struct FreeSlots {
    /// The handles to give out next, last first.
    free: Vec<Handle>,
    /// The slots whose generations have run out.
    retired: Vec<u32>,
}

record! {
    FreeSlots { free: "free", retired: "retired" }
}

impl FreeSlots {
    /// Frees the slot of a value that is left out of a save.
    pub fn release(&mut self, handle: Handle) {
        match handle.generation.checked_add(2) {
            Some(generation) => self.free.insert(0, Handle { generation, ..handle }),
            None => self.retired.push(handle.index),
        }
    }
}

/// As `push`, but a large table grows by an eighth, so that it never holds much more than it uses.
#[inline]
pub(in crate::kernel) fn push_compact<T>(table: &mut Vec<T>, value: T) {
    if table.len() == table.capacity() {
        std::hint::cold_path();
        table.reserve_exact((table.len() / 8).max(table.len().clamp(4, 1024)));
    }
    table.push(value);
}
