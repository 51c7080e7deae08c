//! The ways in which a variable or the source of a loop gets past a yield, or fails to.

use std::marker::PhantomData;

use super::super::{Copied, DropKind};

/// What it borrows is copied, as `How` says.
pub struct Copies<How>(PhantomData<How>);

/// It is held as it is, for the reason `Why`.
pub struct AsItIs<Why>(PhantomData<Why>);

/// It has no reference in it, or only `'static` text.
pub struct Owns;
/// Its type says nothing, so the borrow checker decides.
pub struct Unknown;
pub struct NotCloneable;
pub struct Endless;

pub trait Way {
    /// The drop kind to test for a borrow, given that of the type. One error is enough.
    type Kind<V: DropKind>: DropKind;
}

impl Way for AsItIs<Unknown> {
    type Kind<V: DropKind> = V;
}

impl Way for AsItIs<Owns> {
    type Kind<V: DropKind> = Copied;
}

impl Way for AsItIs<NotCloneable> {
    type Kind<V: DropKind> = Copied;
}

impl<How> Way for Copies<How> {
    type Kind<V: DropKind> = Copied;
}

/// The last of a chain of probes.
pub struct Otherwise<T, M, H>(PhantomData<(T, M, H)>);

impl<T, M, H> Otherwise<T, M, H> {
    pub fn way(&self) -> AsItIs<Unknown> {
        AsItIs(PhantomData)
    }
}

/// Declares a trait whose `check` compiles only for copies, and for the given reasons.
macro_rules! check {
    ($name:ident for $($why:ident)|*, $($diagnostic:tt)*) => {
        #[diagnostic::on_unimplemented($($diagnostic)*)]
        pub trait $name<T>: Sized {
            fn check(_: &PhantomData<(T, Self)>) {}
        }
        #[diagnostic::do_not_recommend]
        impl<T, How> $name<T> for Copies<How> {}
        $(#[diagnostic::do_not_recommend] impl<T> $name<T> for AsItIs<$why> {})*
    };
}

check! {
    Cloneable for Owns | Unknown | Endless,
    message = "IGX-2213: a `{T}` is held across a yield, and what it refers to cannot be copied",
    label = "the rest of the game runs at a yield, so this has to be a copy",
    note = "add `#[derive(Clone, Capture)]`; or, as for a `dyn` type, keep an index, a key or an entity, and borrow again after the yield",
    note = "a `Cell` or a `RefCell` is never copied, as a change would be lost; clone an `Rc` of one yourself, with `.cloned()`",
    note = "for a type parameter, the bound that rules those out is `std::panic::RefUnwindSafe`"
}

check! {
    Ends for Owns | Unknown | NotCloneable,
    message = "IGX-2215: this loop yields, so it has to go over a copy, and that cannot be made for you",
    label = "this may never end, or may run code that has effects",
    note = "to run it all before the loop, add `.collect::<Vec<_>>()`; or loop over indices"
}
