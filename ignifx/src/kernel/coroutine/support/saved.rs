//! The checks that `#[saved]` adds.

use super::classes::{Borrowed, Copied, Droppable, Spare};
use super::held::{Captured, Held, Refused};
use super::pending::Pending;

#[diagnostic::on_unimplemented(
    message = "IGX-2830: this `{T}` is held across a yield of a `#[saved]` coroutine, and is not `Capture`",
    label = "a save could not hold this",
    note = "add `#[derive(Capture)]` to a type of your own, or declare the variable in a block that ends before the yield",
    note = "a loop saves if it goes over a range, a collection, text or a query, with the usual adaptors"
)]
pub trait SavedLocal<T> {}
#[diagnostic::do_not_recommend]
impl<T, K> SavedLocal<T> for (Captured, K) {}
// With no second impl to choose from, the compiler would report a mismatch of types instead.
#[diagnostic::do_not_recommend]
impl<T, K> SavedLocal<T> for (std::convert::Infallible, K) {}

macro_rules! never_held {
    ($($drop_kind:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T> SavedLocal<T> for (Refused, $drop_kind) {}
    )*};
}
never_held!(Spare Copied Droppable Borrowed);

/// For a local that is used after a yield.
pub fn saved_local<T, C, K>(_: &Held<T, C, K>)
where
    (C, super::MustLast): SavedLocal<T>,
{
}

/// For one that is not, and so is held only for its destructor.
pub fn saved_if_kept<T, C, K>(_: &Held<T, C, K>)
where
    (C, K): SavedLocal<T>,
{
}

#[diagnostic::on_unimplemented(
    message = "IGX-2830: this wait of a `#[saved]` coroutine is not `Capture`",
    label = "a save could not hold this",
    note = "a promise never is; a signal's value, the results of `all_of` and a wait of your own need `#[derive(Capture)]`"
)]
pub trait SavedWait {}
#[diagnostic::do_not_recommend]
impl SavedWait for Captured {}

/// A wait or a body in which every coroutine is `#[saved]` or boxed.
#[diagnostic::on_unimplemented(
    message = "IGX-2830: a `#[saved]` coroutine waits here for one that is not `#[saved]`",
    label = "nothing guarantees that a save could hold this",
    note = "mark that coroutine `#[saved]` too"
)]
pub trait Guaranteed {}

pub fn saved_wait<W: Guaranteed, C: SavedWait>(_: &Pending<W, C>) {}
