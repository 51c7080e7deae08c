//! The slots that hold locals between arms.

use std::cell::Cell;

/// How many of the locals, counted in order of declaration, stay in scope as an arm is left.
/// It is none unless the arm ends in a jump, so `return`, `?` and a panic drop them all.
#[derive(Default)]
pub struct Kept(Cell<u32>);

impl Kept {
    #[inline(always)]
    pub fn new() -> Self {
        Self::default()
    }

    #[inline(always)]
    pub fn first(&self, count: u32) {
        self.0.set(count);
    }
}

/// Is declared in place of a local, and so drops what is in its slot when Rust would drop it.
pub struct Slot<'a, T> {
    value: &'a mut Option<T>,
    kept: &'a Kept,
    number: u32,
}

impl<'a, T> Slot<'a, T> {
    #[inline(always)]
    pub fn new(value: &'a mut Option<T>, kept: &'a Kept, number: u32) -> Self {
        Self { value, kept, number }
    }

    #[inline(always)]
    pub fn put(&mut self, value: T)
    where
        T: 'static, // IGX-2203: a borrow cannot be held across a yield; keep an owned value
    {
        *self.value = Some(value);
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        *self.value = None;
    }
}

impl<T> Drop for Slot<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.number >= self.kept.0.get() {
            self.clear();
        }
    }
}

#[inline(always)]
pub fn take<T>(slot: &mut Option<T>) -> T {
    slot.take().unwrap_or_else(|| super::stuck())
}

/// Gives a slot the type of its local.
pub fn link<T>(_: &Option<T>, _: &T) {}
