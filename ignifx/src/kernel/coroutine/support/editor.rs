//! Gives types to the plain copy of a body that rust-analyzer reads. None of it is ever compiled in.

use super::super::waits::{Awaitable, Yieldable};
use super::stuck;
use crate::Coroutine;

pub fn shown<S, R>(_: impl FnOnce() -> R, _: (S, R)) -> Coroutine<S, R> {
    stuck()
}

pub fn lent<T>() -> T {
    stuck()
}

pub fn resumed<H, Y: Yieldable<H>>(_: Y) -> <Y::Wait as Awaitable<H>>::Output {
    stuck()
}

#[doc(hidden)]
#[macro_export]
macro_rules! __unparsed {
    ($($code:tt)*) => { $($code)* };
}
pub use __unparsed as unparsed;
