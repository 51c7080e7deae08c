//! The owned form of a value that borrows, and the way back from it. Each is saved as what it
//! refers to.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::panic::RefUnwindSafe;

use super::super::stuck;
use super::plain::with_leaves;
use crate::capture::{Data, HeldSignals, Loader, Saver};
use crate::{Capture, Result};

/// What the references point at has no borrows of its own.
pub struct Flat;
/// It has, as in `&[&str]`.
pub struct Nested;
/// The value is moved as it is, and can be lent once.
pub struct Whole;

pub trait Depth {}
impl Depth for Flat {}
impl Depth for Nested {}

pub trait Keep<How> {
    type Kept: Lend;

    fn keep(self) -> Self::Kept;
}

#[diagnostic::on_unimplemented(
    message = "IGX-2213: a coroutine outlives its caller, and this `{Self}` cannot be copied for it",
    label = "this is an argument, which is copied at the call",
    note = "for a component of this entity, write `&mut`: that is lent afresh after each yield",
    note = "otherwise add `#[derive(Clone)]`, or take an owned value. A `Cell` or a `RefCell` is never copied",
    note = "in a tuple beside a type of your own, write `&'static str` or `String` for text"
)]
pub trait Argument<How, Kept> {
    fn copied(self) -> Kept;
}

#[diagnostic::do_not_recommend]
impl<How, Kept, T: Keep<How, Kept = Kept>> Argument<How, Kept> for T {
    fn copied(self) -> Kept {
        self.keep()
    }
}

pub trait Lend: 'static {
    type Lent<'a>: 'a;
    /// The references that a nested one points at, which need a place of their own.
    type Inner<'a>: 'a;

    fn inner(&self) -> Self::Inner<'_>;
    fn lend<'a>(&'a self, inner: Option<&'a Self::Inner<'a>>) -> Self::Lent<'a>;
}

/// What a `&B` pointed at.
pub struct CopyOf<O, B: ?Sized>(O, PhantomData<B>);

// A change through a copy would be lost, and `RefUnwindSafe` is what a type with a cell lacks.
impl<B: ToOwned + RefUnwindSafe + ?Sized + 'static> Keep<Flat> for &B {
    type Kept = CopyOf<B::Owned, B>;

    fn keep(self) -> Self::Kept {
        CopyOf(B::to_owned(self), PhantomData)
    }
}

// Their clones share whatever can change in them.
impl RefUnwindSafe for crate::assets::AnyAsset {}
impl RefUnwindSafe for crate::Error {}
impl<T> RefUnwindSafe for crate::Signal<T> {}

impl<O: Borrow<B> + 'static, B: ?Sized + 'static> Lend for CopyOf<O, B> {
    type Lent<'a> = &'a B;
    type Inner<'a> = ();

    fn inner(&self) {}

    fn lend<'a>(&'a self, _: Option<&'a ()>) -> &'a B {
        self.0.borrow()
    }
}

/// What a reference to a value that borrows pointed at.
pub struct Behind<K>(K);

impl<T: Clone + Keep<Flat>> Keep<Nested> for &T {
    type Kept = Behind<T::Kept>;

    fn keep(self) -> Self::Kept {
        Behind(T::clone(self).keep())
    }
}

impl<K: Lend> Lend for Behind<K> {
    type Lent<'a> = &'a K::Lent<'a>;
    type Inner<'a> = K::Lent<'a>;

    fn inner(&self) -> K::Lent<'_> {
        self.0.lend(None)
    }

    fn lend<'a>(&'a self, inner: Option<&'a K::Lent<'a>>) -> &'a K::Lent<'a> {
        inner.unwrap_or_else(|| stuck())
    }
}

/// A slice of values that borrow.
pub struct SliceOf<K>(Vec<K>);

impl<T: Clone + Keep<Flat>> Keep<Nested> for &[T] {
    type Kept = SliceOf<T::Kept>;

    fn keep(self) -> Self::Kept {
        SliceOf(self.iter().cloned().map(T::keep).collect())
    }
}

impl<K: Lend> Lend for SliceOf<K> {
    type Lent<'a> = &'a [K::Lent<'a>];
    type Inner<'a> = Vec<K::Lent<'a>>;

    fn inner(&self) -> Self::Inner<'_> {
        self.0.lend(None)
    }

    fn lend<'a>(&'a self, inner: Option<&'a Self::Inner<'a>>) -> Self::Lent<'a> {
        inner.unwrap_or_else(|| stuck())
    }
}

/// An item that a loop has still to hand over.
pub struct Moved<T>(RefCell<Option<T>>);

impl<T: 'static> Keep<Whole> for T {
    type Kept = Moved<T>;

    fn keep(self) -> Moved<T> {
        Moved(RefCell::new(Some(self)))
    }
}

impl<T: 'static> Lend for Moved<T> {
    type Lent<'a> = T;
    type Inner<'a> = ();

    fn inner(&self) {}

    fn lend<'a>(&'a self, _: Option<&'a ()>) -> T {
        self.0.take().unwrap_or_else(|| stuck())
    }
}

macro_rules! saved_as_contents {
    ($([$($generics:tt)*] $type:ty as $part:ty: |$it:ident| $contents:expr, $wrap:expr;)*) => {$(
        impl<$($generics)*> Capture for $type {
            fn copy(&self) -> Result<Self> {
                let $it = self;
                <$part>::copy($contents).map($wrap)
            }

            fn save(&self, saver: &mut Saver) -> Result<Data> {
                let $it = self;
                <$part>::save($contents, saver)
            }

            fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
                <$part>::load(data, loader).map($wrap)
            }

            fn __find_signals(&self, found: &mut HeldSignals) {
                let $it = self;
                found.find_in([$contents]);
            }
        }
    )*};
}

saved_as_contents! {
    [O: Capture, B: ?Sized + 'static] CopyOf<O, B> as O: |it| &it.0, |it| Self(it, PhantomData);
    [K: Capture] Behind<K> as K: |it| &it.0, Self;
    [K: Capture] SliceOf<K> as Vec<K>: |it| &it.0, Self;
    [T: Capture] Moved<T> as T:
        |it| it.0.borrow().as_ref().unwrap_or_else(|| stuck()), Keep::<Whole>::keep;
}

macro_rules! leaves {
    ($($type:ty),*) => {$(
        impl<How: Depth> Keep<How> for $type {
            type Kept = Self;

            fn keep(self) -> Self {
                self
            }
        }

        impl Lend for $type {
            type Lent<'a> = Self;
            type Inner<'a> = ();

            fn inner(&self) {}

            fn lend<'a>(&'a self, _: Option<&'a ()>) -> Self {
                Clone::clone(self)
            }
        }
    )*};
}
with_leaves!(leaves);

/// The [`Lend::Inner`] of each item, or nothing if there is nothing to them.
pub fn inner_of_each<K: Lend>(items: &[K]) -> Vec<K::Inner<'_>> {
    match size_of::<K::Inner<'_>>() {
        0 => Vec::new(),
        _ => items.iter().map(K::inner).collect(),
    }
}

/// Each has the code that keeps it, that gives its parts as a slice, and that lends them.
macro_rules! containers {
    ($(
        [$($length:ident)?] $type:ty => $kept:ty, $lent:ty:
        |$owned:ident| $keep:expr, |$it:ident| $parts:expr, |$same:ident, $part:ident| $map:expr;
    )*) => {$(
        impl<How: Depth, T: Keep<How> $(, const $length: usize)?> Keep<How> for $type {
            type Kept = $kept;

            fn keep(self) -> Self::Kept {
                let $owned = self;
                $keep
            }
        }

        impl<T: Lend $(, const $length: usize)?> Lend for $type {
            type Lent<'a> = $lent;
            type Inner<'a> = Vec<T::Inner<'a>>;

            fn inner(&self) -> Self::Inner<'_> {
                let $it = self;
                inner_of_each($parts)
            }

            fn lend<'a>(&'a self, inner: Option<&'a Self::Inner<'a>>) -> Self::Lent<'a> {
                let mut inner = inner.into_iter().flatten();
                let ($same, $part) = (self, |part: &'a T| part.lend(inner.next()));
                $map
            }
        }
    )*};
}

containers! {
    [] Option<T> => Option<T::Kept>, Option<T::Lent<'a>>:
        |it| it.map(T::keep), |it| it.as_slice(), |it, lend| it.as_ref().map(lend);
    [] Result<T> => Result<T::Kept>, Result<T::Lent<'a>>:
        |it| it.map(T::keep), |it| it.as_ref().map_or(&[][..], std::slice::from_ref),
        |it, lend| it.as_ref().map(lend).map_err(Clone::clone);
    [] Vec<T> => Vec<T::Kept>, Vec<T::Lent<'a>>:
        |it| it.into_iter().map(T::keep).collect(), |it| it, |it, lend| it.iter().map(lend).collect();
    [N] [T; N] => [T::Kept; N], [T::Lent<'a>; N]:
        |it| it.map(T::keep), |it| it, |it, lend| it.each_ref().map(lend);
}

macro_rules! tuples {
    ($(($($part:ident $index:tt)*))*) => {$(
        impl<How: Depth, $($part: Keep<How>),*> Keep<How> for ($($part,)*) {
            type Kept = ($($part::Kept,)*);

            fn keep(self) -> Self::Kept {
                ($(self.$index.keep(),)*)
            }
        }

        impl<$($part: Lend),*> Lend for ($($part,)*) {
            type Lent<'a> = ($($part::Lent<'a>,)*);
            type Inner<'a> = ($($part::Inner<'a>,)*);

            fn inner(&self) -> Self::Inner<'_> {
                ($(self.$index.inner(),)*)
            }

            fn lend<'a>(&'a self, inner: Option<&'a Self::Inner<'a>>) -> Self::Lent<'a> {
                ($(self.$index.lend(inner.map(|inner| &inner.$index)),)*)
            }
        }
    )*};
}

tuples!((A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3));

impl<Left, Right, A: Keep<Left>, B: Keep<Right>> Keep<(Left, Right)> for (A, B) {
    type Kept = (A::Kept, B::Kept);

    fn keep(self) -> Self::Kept {
        (self.0.keep(), self.1.keep())
    }
}
