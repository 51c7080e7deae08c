//! Sorts the types in a coroutine's body by whether their destructors could be noticed.
//!
//! A local that is not used again must still last to the end of its scope if it is a guard, and
//! must not if it is `cx.transform_mut()`. The macro sees no types, so it gives each local a
//! [`Class`], whose second parameter is inferred after the body by method probing. Code that
//! follows a value of an uninhabited type is unreachable, so the borrow checker ignores it.

use std::convert::Infallible;
use std::marker::PhantomData;
use std::ops::Deref;

use super::inert::{Inert, InertOfCopy, MutableBorrow, Scalar, SharedBorrow};

/// A `Copy` type with no reference in it, so it can stay in its slot for a later build to use.
pub struct Spare;
/// Any other `Copy` type.
pub struct Copied;
/// A type whose destructor at most frees memory, or a value that a method has taken.
pub struct Droppable;
/// A reference that is not `'static`.
pub struct Borrowed;
/// Any other type.
pub struct MustLast;

/// Whether dropping a value early could be noticed.
pub trait DropKind {
    type IfKept: Reachability;
    type IfCopied: Reachability;
    type IfSpare: Reachability;
    /// [`Copied`] if both are.
    type And<Other>;
    /// [`Copied`] if this is, and otherwise `Other`.
    type Or<Other>;
    const IS_KEPT: bool;
    const IS_COPIED: bool;
    const IS_SPARE: bool;
}

macro_rules! drop_kinds {
    ($($kind:ident: kept $kept:literal $if_kept:ty, copied $copied:literal $if_copied:ty, spare $spare:literal $if_spare:ty, and $and:ty, or $or:ty;)*) => {$(
        impl DropKind for $kind {
            type IfKept = $if_kept;
            type IfCopied = $if_copied;
            type IfSpare = $if_spare;
            type And<Other> = $and;
            type Or<Other> = $or;
            const IS_KEPT: bool = $kept;
            const IS_COPIED: bool = $copied;
            const IS_SPARE: bool = $spare;
        }
    )*};
}

drop_kinds! {
    Spare: kept false Infallible, copied true Reachable, spare true Reachable, and Other, or Copied;
    Copied: kept false Infallible, copied true Reachable, spare false Infallible, and Other, or Copied;
    Droppable: kept false Infallible, copied false Infallible, spare false Infallible, and Droppable, or Other;
    Borrowed: kept false Infallible, copied false Infallible, spare false Infallible, and Droppable, or Other;
    MustLast: kept true Reachable, copied false Infallible, spare false Infallible, and Droppable, or Other;
}

/// The inhabited [`Reachability`]: the code after it is reachable.
pub struct Reachable;

pub trait Reachability {
    /// [`Spare`] if it is reachable, and otherwise [`Droppable`].
    type Kind;

    fn pass() -> Self;
}

impl Reachability for Reachable {
    type Kind = Spare;

    #[inline(always)]
    fn pass() -> Self {
        Self
    }
}

impl Reachability for Infallible {
    type Kind = Droppable;

    fn pass() -> Self {
        super::stuck()
    }
}

/// Carries a type `T` and its [`DropKind`] `V`.
pub struct Class<T, V>(PhantomData<fn() -> (T, V)>);

impl<T, V> Class<T, V> {
    #[inline(always)]
    #[expect(clippy::new_without_default)]
    pub fn new() -> Self {
        Self(PhantomData)
    }

    pub fn link(&self, _: &T) {}

    pub fn link_slot(&self, _: &Option<T>) {}

    /// A type that waits for a literal's fallback to `i32` or `f64` is still unknown here, and
    /// passes for whatever is asked first. So that is a [`Scalar`].
    pub fn probe<H>(&self) -> IfScalar<T, H> {
        super::stuck()
    }

    pub fn probe_borrow<H>(&self) -> IfShared<T, H> {
        super::stuck()
    }

    pub fn is(&self, _: V) {}
}

impl<T, V: DropKind> Class<T, V> {
    pub fn and<Other>(&self, _: Other) -> V::And<Other> {
        super::stuck()
    }

    /// The class of what a pattern leaves, given that of all its variables together.
    pub fn left_by<Variables: DropKind>(&self, _: Variables) -> Class<T, Variables::Or<V>> {
        super::stuck()
    }

    #[inline(always)]
    pub fn is_kept(&self) -> bool {
        V::IS_KEPT
    }

    #[inline(always)]
    pub fn only_if_kept(&self) -> V::IfKept {
        Reachability::pass()
    }

    #[inline(always)]
    pub fn is_copied(&self) -> bool {
        V::IS_COPIED
    }

    #[inline(always)]
    pub fn only_if_copied(&self) -> V::IfCopied {
        Reachability::pass()
    }

    /// The drop kind of a slot that is never filled for the sake of a destructor.
    pub fn spare_kind(&self) -> <V::IfSpare as Reachability>::Kind {
        super::stuck()
    }

    #[inline(always)]
    pub fn is_spare(&self) -> bool {
        V::IS_SPARE
    }

    #[inline(always)]
    pub fn only_if_spare(&self) -> V::IfSpare {
        Reachability::pass()
    }

    #[inline(always)]
    pub fn has_no_destructor(&self) {
        const {
            assert!(
                !std::mem::needs_drop::<T>(),
                "IGX-2206: a closure that owns a value is still in scope at a yield; \
                 write it with `move`, or declare it in a block that ends before the yield"
            );
        }
    }
}

/// What syntax knows about a value.
pub mod hint {
    pub struct Nothing;
    /// If it is a reference, it is not `'static`.
    pub struct Borrowed;
    /// It is the receiver of `into_iter`.
    pub struct IntoIter;
    /// It is the receiver of a method that `Iterator` has, by value.
    pub struct IteratorMethod;
    /// It is the receiver of a method that `Option` or `Result` has, by value.
    pub struct WrapperMethod;
    pub struct IteratorOrWrapperMethod;
    /// It is the receiver of a method that one of this crate's types has, by value.
    pub struct OwnMethod;
}

pub trait TakenAsIterator<H> {}
impl<T: IntoIterator> TakenAsIterator<hint::IntoIter> for T {}
impl<T: Iterator> TakenAsIterator<hint::IteratorMethod> for T {}
impl<T: Iterator> TakenAsIterator<hint::IteratorOrWrapperMethod> for T {}

pub trait TakenAsWrapper<H> {}
impl<T> TakenAsWrapper<hint::WrapperMethod> for Option<T> {}
impl<T> TakenAsWrapper<hint::IteratorOrWrapperMethod> for Option<T> {}
impl<T, E> TakenAsWrapper<hint::WrapperMethod> for Result<T, E> {}
impl<T, E> TakenAsWrapper<hint::IteratorOrWrapperMethod> for Result<T, E> {}

/// Each method of this type that the macro lists for [`hint::OwnMethod`] takes `self`.
pub trait TakenAsOwn<H> {}
impl<T> TakenAsOwn<hint::OwnMethod> for crate::coroutine::Resolver<T> {}
impl<S, R, B> TakenAsOwn<hint::OwnMethod> for crate::Coroutine<S, R, B> {}
impl<C> TakenAsOwn<hint::OwnMethod> for crate::coroutine::WithOptions<C> {}
impl<W> TakenAsOwn<hint::OwnMethod> for crate::EntityBuilder<'_, W> {}

/// Each probe dereferences to the next, so `class` is that of the first whose bound holds.
macro_rules! probes {
    ($probe:ident: $bound:path => $kind:ident, $next:ident $($rest:tt)*) => {
        pub struct $probe<T, H>($next<T, H>);

        impl<T: $bound, H> $probe<T, H> {
            pub fn class(&self) -> $kind {
                $kind
            }
        }

        impl<T, H> Deref for $probe<T, H> {
            type Target = $next<T, H>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        probes!($next $($rest)*);
    };
    ($last:ident => $kind:ident) => {
        pub struct $last<T, H>(PhantomData<(T, H)>);

        impl<T, H> $last<T, H> {
            pub fn class(&self) -> $kind {
                $kind
            }
        }
    };
}

probes! {
    IfShared: SharedBorrow<H> => Borrowed,
    IfScalar: Scalar => Spare,
    IfCopy: Copy => Copied,
    IfMutable: MutableBorrow => Borrowed,
    IfIterator: TakenAsIterator<H> => Droppable,
    IfWrapper: TakenAsWrapper<H> => Droppable,
    IfOwn: TakenAsOwn<H> => Droppable,
    IfInert: Inert => Droppable,
    IfInertOfCopy: InertOfCopy => Droppable,
    Otherwise => MustLast
}

/// Declares a trait whose `check` compiles only for the given drop kinds.
macro_rules! check {
    ($name:ident for $($kind:ident)|*, $($diagnostic:tt)*) => {
        #[diagnostic::on_unimplemented($($diagnostic)*)]
        pub trait $name<T>: Sized {
            fn check(_: &Class<T, Self>) {}
        }
        $(#[diagnostic::do_not_recommend] impl<T> $name<T> for $kind {})*
    };
}

check! {
    Owned for Spare | Copied | Droppable | MustLast,
    message = "IGX-2203: this borrow, a `{T}`, is used after a yield",
    label = "a borrow cannot be held while the rest of the game runs",
    note = "borrow again after the yield; for a component of this entity, take a parameter such as `health: &mut Health`, which is lent afresh after each yield",
    note = "to keep the value as it is now, copy or clone it"
}

check! {
    Temporary for Spare | Copied | Droppable | Borrowed,
    message = "IGX-2204: Rust would keep this temporary `{T}` across a yield",
    label = "only a variable can be kept across a yield",
    note = "bind it with `let` first; or, to drop it before the yield, bind the whole result with `let`"
}

check! {
    CertainMove for Spare | Copied | Droppable | Borrowed,
    message = "IGX-2206: a `{T}` may or may not be moved here, and is still in scope at a yield",
    label = "this moves it on some paths only",
    note = "move it in a branch of a plain `if` or `match`, or declare it in a block that ends before the yield"
}

check! {
    Consumed for Spare | Copied | Droppable | Borrowed,
    message = "IGX-2206: cannot tell whether this method consumes the `{T}`, which is still in scope at a yield",
    label = "syntax does not show how this takes its receiver",
    note = "write `{{ value }}.method()` if it takes `self`, or `(&value).method()` if it borrows"
}

check! {
    NoLeftovers for Spare | Copied | Droppable | Borrowed,
    message = "IGX-2205: this pattern moves part of a `{T}`, and Rust would keep the rest across a yield",
    label = "what this leaves behind cannot be kept",
    note = "give every part a name, as in `_rest` for `_`; or bind the whole value and use its fields"
}
