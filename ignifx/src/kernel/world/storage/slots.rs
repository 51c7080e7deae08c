//! Generational slot tables.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};

use super::cell::ENTITY_LIMIT;
use crate::Result;
use crate::capture::{Copier, impossible};
use crate::kernel::handle::Handle;
use crate::kernel::save::sharing::Plain;

/// How many more slots than values a table may have before it is [shrunk](Slots::shrink).
const SLACK: usize = 256;
/// The generation of a slot that has none left.
const RETIRED: u32 = u32::MAX - 1;
/// The highest generation that slots are made to share. Any higher would retire them all early.
const MAX_SHARED_GENERATION: u32 = u32::MAX / 2;
/// The generation of a slot that has held nothing.
const UNUSED: NonZeroU32 = NonZeroU32::MIN.saturating_add(1);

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

#[derive(Clone, Copy, PartialEq)]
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
#[derive(Clone, PartialEq)]
pub(in crate::kernel) struct Slots<T> {
    slots: Vec<Slot<T>>,
    /// The handles to give out next, last first.
    free: Vec<Handle>,
    /// The other free slots, which a shrink could not cut off. They come next, lowest and last first.
    spare: Vec<Range<u32>>,
    /// That of a spare or a new slot: later than any that it had before a shrink.
    first_generation: NonZeroU32,
    len: usize,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        let (slots, free, spare) = Default::default();
        Self { slots, free, spare, first_generation: NonZeroU32::MIN, len: 0 }
    }
}

impl<T: Clone> Slots<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn insert(&mut self, value: T) -> Handle {
        self.len += 1;
        let free = self.free.pop().filter(|&it| it != Handle::DANGLING);
        let Some(handle) = free.or_else(|| self.take_spare()) else {
            let generation = self.first_generation;
            push_compact(&mut self.slots, Slot { generation, value });
            return Handle { index: self.slots.len() as u32 - 1, generation };
        };
        self.slots[handle.index as usize] = Slot { generation: handle.generation, value };
        handle
    }

    /// The index that the next insert will use again, if any.
    #[inline]
    pub fn next_free(&self) -> Option<u32> {
        self.free.last().map(|handle| handle.index)
    }

    #[inline]
    fn take_spare(&mut self) -> Option<Handle> {
        let index = self.spare.last_mut()?.next()?;
        self.spare.pop_if(|run| run.start == run.end);
        Some(Handle { index, generation: self.first_generation })
    }

    /// After a peak, cuts off the free slots at the end, and has the lowest of the others used first.
    /// Says whether it did. It goes only by what a save holds, since it decides the next handles.
    #[inline]
    pub fn shrink(&mut self) -> bool {
        self.slots.len() > 2 * self.len + SLACK && self.shrink_sparse()
    }

    #[cold]
    fn shrink_sparse(&mut self) -> bool {
        let is_free =
            |it: &Slot<T>| it.generation.get().is_multiple_of(2) && it.generation.get() != RETIRED;
        if self.free.len() <= self.len.max(SLACK) && !self.slots.last().is_some_and(is_free) {
            return false;
        }
        let free = self.free.iter().filter(|&&it| it != Handle::DANGLING);
        let generation = free.map(|it| it.generation).fold(self.first_generation, Ord::max);
        if generation.get() > MAX_SHARED_GENERATION {
            return false;
        }
        self.first_generation = generation;
        self.free.clear();
        self.spare.clear();
        self.slots.truncate(self.slots.iter().rposition(|it| !is_free(it)).map_or(0, |it| it + 1));
        let mut end = self.slots.len() as u32;
        for run in self.slots.chunk_by(|a, b| is_free(a) == is_free(b)).rev() {
            let start = end - run.len() as u32;
            self.spare.extend(is_free(&run[0]).then_some(start..end));
            end = start;
        }
        true
    }

    /// Makes the next inserts give out these handles again, each if its slot is free.
    pub fn reissue(&mut self, handles: impl DoubleEndedIterator<Item = Handle> + Clone, vacant: T) {
        let count = self.slots.len() as u32;
        let needed = handles.clone().map(|it| it.index + 1).fold(count, u32::max);
        self.slots.resize(needed as usize, Slot { generation: UNUSED, value: vacant });
        let (spare, generation) = (self.spare.drain(..).flatten(), self.first_generation);
        let spare = spare.chain(count..needed).map(|index| Handle { index, generation });
        let mut free: std::collections::BTreeMap<u32, Handle> =
            self.free.drain(..).chain(spare).map(|handle| (handle.index, handle)).collect();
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
        if slot.generation.get() < RETIRED {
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
        let free = Vec::from_iter(self.free.iter().copied().filter(|&it| it != Handle::DANGLING));
        let spare = self.spare.iter().map(|run| run.end - run.start).sum();
        let retired_count = self.slots.len() - self.len - free.len() - spare as usize;
        let retired = self.slots.iter().zip(0..).filter(|(it, _)| it.generation.get() == RETIRED);
        let generation = self.first_generation;
        FreeSlots {
            free,
            retired: retired.take(retired_count).map(|(_, index)| index).collect(),
            shrunk: (generation > NonZeroU32::MIN).then_some(Shrunk { spare, generation }),
        }
    }

    /// An empty table whose inserts give out `handles` in order, and then `free_slots`.
    pub fn with_handles(handles: &[Handle], free_slots: &FreeSlots, vacant: T) -> Result<Self> {
        let free: Vec<Handle> =
            free_slots.free.iter().chain(handles.iter().rev()).copied().collect();
        let mut indices: Vec<u32> = free.iter().map(|handle| handle.index).collect();
        indices.extend(&free_slots.retired);
        indices.sort_unstable();
        let Shrunk { spare, generation } =
            free_slots.shrunk.unwrap_or(Shrunk { spare: 0, generation: NonZeroU32::MIN });
        let count = indices.len() + spare.min(ENTITY_LIMIT) as usize;
        if !indices.is_sorted_by(|a, b| a < b)
            || indices.last().map_or(0, |&it| it as usize + 1) != count
            || free.iter().any(|handle| handle.generation == NonZeroU32::MAX)
            || generation.get() % 2 == 0
            || generation.get() > MAX_SHARED_GENERATION
        {
            return Err(impossible("handles that repeat, or leave a gap"));
        }
        let mut slots = vec![Slot { generation: UNUSED, value: vacant }; count];
        for &index in &free_slots.retired {
            slots[index as usize].generation = NonZeroU32::MIN.saturating_add(RETIRED - 1);
        }
        let starts = std::iter::once(0).chain(indices.iter().map(|it| it + 1));
        let gaps = starts.zip(&indices).map(|(start, &end)| start..end);
        let mut spare = Vec::from_iter(gaps.filter(|gap| !gap.is_empty()));
        spare.reverse();
        Ok(Self { slots, free, spare, first_generation: generation, len: 0 })
    }

    /// How many slots there are, in use or not.
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }
}

impl<T: Clone + PartialEq + 'static> Slots<T> {
    pub fn copy(&self, copier: &mut Copier) -> Result<Self> {
        Ok(Self {
            slots: copier.slice::<Plain<_>>(&self.slots)?,
            free: copier.slice::<Plain<_>>(&self.free)?,
            spare: copier.slice::<Plain<_>>(&self.spare)?,
            ..*self
        })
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
    shrunk: Option<Shrunk>,
}

#[derive(Clone, Copy)]
struct Shrunk {
    /// How many slots are spare: all those below the last that are listed nowhere else.
    spare: u32,
    generation: NonZeroU32,
}

record! {
    FreeSlots { free: "free", retired: "retired"; optional shrunk: "shrunk" }
    Shrunk { spare: "spare", generation: "generation" }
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
