//! The slots of a table that hold nothing, which decide the handles that it gives out next.

use crate::kernel::handle::Handle;

#[derive(Clone)]
pub(in crate::kernel) struct FreeSlots {
    /// The handles to give out next, last first.
    pub(super) free: Vec<Handle>,
    /// The slots whose generations have run out.
    pub(super) retired: Vec<u32>,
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
