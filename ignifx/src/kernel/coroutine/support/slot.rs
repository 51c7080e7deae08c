//! The slots that hold locals between arms.

use std::cell::Cell;

use super::held::Held;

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

/// A slot, or a tuple of trees with the last declared first.
pub trait Tree: Clear {
    const COUNT: u32;

    fn empty() -> Self;
}

pub trait Clear {
    /// Empties the slots that are not kept, of which the last declared, number `end - 1`, is one.
    fn clear(&mut self, kept: &Kept, end: u32);
}

impl<T, C: ?Sized, K: ?Sized> Tree for Held<T, C, K> {
    const COUNT: u32 = 1;

    #[inline(always)]
    fn empty() -> Self {
        Self::new(None)
    }
}

impl<T, C: ?Sized, K: ?Sized> Clear for Held<T, C, K> {
    #[inline]
    fn clear(&mut self, _: &Kept, _: u32) {
        self.value = None;
    }
}

macro_rules! trees {
    ($(($($branch:ident $index:tt)*))*) => {$(
        #[allow(clippy::unused_unit)]
        impl<$($branch: Tree),*> Tree for ($($branch,)*) {
            const COUNT: u32 = 0 $(+ $branch::COUNT)*;

            #[inline(always)]
            fn empty() -> Self {
                ($($branch::empty(),)*)
            }
        }

        #[allow(unused)]
        impl<$($branch: Tree),*> Clear for ($($branch,)*) {
            fn clear(&mut self, kept: &Kept, mut end: u32) {
                let mut next = |count: u32| { end -= count; end + count };
                // Through guards, so that the rest still go in order if a destructor panics.
                let _scopes = ($(Scope::new(&mut self.$index, kept, next($branch::COUNT)),)*);
            }
        }
    )*};
}
super::held::for_tuples!(trees);

#[inline(always)]
pub fn empty<T: Tree>() -> T {
    T::empty()
}

/// As [`Slot`], for a whole tree of locals that an arm does not use.
pub struct Scope<'a> {
    slots: &'a mut dyn Clear,
    kept: &'a Kept,
    end: u32,
}

impl<'a> Scope<'a> {
    #[inline(always)]
    pub fn new(slots: &'a mut dyn Clear, kept: &'a Kept, end: u32) -> Self {
        Self { slots, kept, end }
    }
}

impl Drop for Scope<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.end > self.kept.0.get() {
            self.slots.clear(self.kept, self.end);
        }
    }
}

#[inline(always)]
pub fn take<T>(slot: &mut Option<T>) -> T {
    slot.take().unwrap_or_else(|| super::stuck())
}

/// Gives a slot the type of its local.
pub fn link<T>(_: &Option<T>, _: &T) {}
