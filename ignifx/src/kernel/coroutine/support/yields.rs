//! How a body reaches the wait of each yield, without naming the type of the tree that holds it.

use std::any::Any;
use std::marker::PhantomData;

use super::held::IfCapture;
use super::pending::{Branch, Leaf, Pending, Source, Waits};

/// What holds the wait of the yield that `Path` stands for.
pub trait Holder<Path, W> {
    fn put(&mut self, wait: W);
    fn get(&mut self) -> Option<&mut W>;
    fn clear(&mut self);
}

impl<Path, W, T: Leaf<Path, W>> Holder<Path, W> for Option<T> {
    #[inline(always)]
    fn put(&mut self, wait: W) {
        *self = Some(T::new(wait));
    }

    #[inline(always)]
    fn get(&mut self) -> Option<&mut W> {
        self.as_mut()?.get()
    }

    #[inline(always)]
    fn clear(&mut self) {
        *self = None;
    }
}

/// The [`Holder`] in a long body. With the tree's type erased, a yield leaves the compiler nothing
/// to go back to at every later expression. Its path is just its number.
pub trait AnyWaits {
    fn begin(&mut self, number: u32, wait: &mut dyn Any);
    fn current(&mut self) -> Option<&mut dyn Any>;
    fn end(&mut self);
}

impl<T: Waits> AnyWaits for Option<T> {
    fn begin(&mut self, number: u32, wait: &mut dyn Any) {
        *self = T::make(number, Source::Begun(wait)).ok();
    }

    #[inline]
    fn current(&mut self) -> Option<&mut dyn Any> {
        Some(self.as_mut()?.current_mut().as_any())
    }

    fn end(&mut self) {
        *self = None;
    }
}

#[inline(always)]
pub fn erased<T: Waits>(waits: &mut Option<T>) -> &mut (dyn AnyWaits + 'static) {
    waits
}

impl<const NUMBER: usize, W: 'static> Holder<Branch<NUMBER>, W> for dyn AnyWaits {
    #[inline]
    fn put(&mut self, wait: W) {
        self.begin(NUMBER as u32, &mut Some(wait));
    }

    #[inline]
    fn get(&mut self) -> Option<&mut W> {
        self.current()?.downcast_mut()
    }

    #[inline]
    fn clear(&mut self) {
        self.end();
    }
}

/// Carries the place of one yield's wait in the tree, and its type.
pub struct Yield<Path, W>(PhantomData<fn() -> (Path, W)>);

impl<Path, W> Yield<Path, W> {
    pub const NEW: Self = Self(PhantomData);

    #[inline(always)]
    pub fn begin(&self, waits: &mut (impl Holder<Path, W> + ?Sized), wait: W) {
        waits.put(wait);
    }

    pub fn probe(&self) -> IfCapture<W> {
        super::stuck()
    }

    pub fn leaf<C>(&self, _: C) -> Pending<W, C> {
        super::stuck()
    }
}
