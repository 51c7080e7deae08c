//! The closures that `call` takes.
//!
//! A type parameter for what they return would have to be written in every `call::<Door>(…)`, so it
//! is an associated type.

use crate::kernel::sealed::Sealed;
use crate::{Ctx, Result};

/// A closure or method that takes a `&mut T` and that component's context.
pub trait Callable<T: ?Sized>: FnOnce(&mut T, &mut Ctx) -> <Self as Callable<T>>::Returns {
    /// What it returns.
    type Returns;
}

impl<T: ?Sized, R, F: FnOnce(&mut T, &mut Ctx) -> R> Callable<T> for F {
    type Returns = R;
}

/// A [`Callable`] that can be called many times.
pub trait CallableMut<T: ?Sized>:
    FnMut(&mut T, &mut Ctx) -> <Self as CallableMut<T>>::Returns
{
    /// What it returns.
    type Returns;
}

impl<T: ?Sized, R, F: FnMut(&mut T, &mut Ctx) -> R> CallableMut<T> for F {
    type Returns = R;
}

/// What the closure of a [`call`](crate::World::call) returns: `()` or a [`Result`].
///
/// There is one error type, so that a closure which ends in `Ok(())` needs no annotation. It is
/// sealed.
#[diagnostic::on_unimplemented(
    message = "IGX-2125: the closure of a `call` returns `()` or `Result`, not `{Self}`",
    label = "`call` has no use for this value",
    note = "for a value, write `ask::<T, _>(…)?`, or `try_ask::<T, _>(…)?` if it comes in a `Result`",
    note = "for an error of another type, write `ask::<T, _>(…)?.or_fail(\"…\")?`"
)]
pub trait CallOutcome: Sealed<Ctx<'static>> {
    #[doc(hidden)]
    fn finish(self) -> Result;
}

impl Sealed<Ctx<'static>> for () {}
impl Sealed<Ctx<'static>> for Result {}
impl Sealed<Ctx<'static>> for Never {}

#[diagnostic::do_not_recommend]
impl CallOutcome for () {
    #[inline]
    fn finish(self) -> Result {
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl CallOutcome for Result {
    #[inline]
    fn finish(self) -> Result {
        self
    }
}

/// `!`, which a closure such as `|_, _| todo!()` returns, and which stable Rust cannot name.
type Never = <fn() -> ! as Function>::Returns;

pub trait Function {
    type Returns;
}

impl<R> Function for fn() -> R {
    type Returns = R;
}

#[diagnostic::do_not_recommend]
impl CallOutcome for Never {
    fn finish(self) -> Result {
        self
    }
}
