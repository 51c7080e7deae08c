//! The owned form of a value that borrows, and the way back from it. Each is saved as what it
//! refers to.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::panic::RefUnwindSafe;
use std::slice::Iter;
use std::str::Chars;

use super::super::stuck;
use crate::capture::{Data, HeldSignals, Loader, Saver, Shape};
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
    note = "otherwise add `#[derive(Clone, Capture)]`, or take an owned value. A `Cell` or a `RefCell` is never copied",
    note = "for a type parameter, the bound that rules those out is `std::panic::RefUnwindSafe`",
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

/// What an iterator over a text or a slice had still to give.
pub struct RestOf<K>(K);

macro_rules! rests {
    ($([$($item:ident)?] $iterator:ident of $whole:ty, $owned:ty: $rest:ident, $again:ident;)*) => {$(
        impl<$($item: Clone + RefUnwindSafe + 'static)?> Keep<Flat> for $iterator<'_, $($item)?> {
            type Kept = RestOf<CopyOf<$owned, $whole>>;

            fn keep(self) -> Self::Kept {
                RestOf(Keep::<Flat>::keep(self.$rest()))
            }
        }

        impl<$($item: 'static)?> Lend for RestOf<CopyOf<$owned, $whole>> {
            type Lent<'a> = $iterator<'a, $($item)?>;
            type Inner<'a> = ();

            fn inner(&self) {}

            fn lend<'a>(&'a self, _: Option<&'a ()>) -> Self::Lent<'a> {
                self.0.lend(None).$again()
            }
        }
    )*};
}

rests! {
    [] Chars of str, String: as_str, chars;
    [T] Iter of [T], Vec<T>: as_slice, iter;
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

            fn matches_copy(&self, copy: &Self) -> bool {
                let matches = |copy: &$part| {
                    let $it = self;
                    <$part>::matches_copy($contents, copy)
                };
                let $it = copy;
                matches($contents)
            }

            fn __copy_with(&self, copier: &mut crate::capture::Copier) -> Result<Self> {
                let $it = self;
                <$part>::__copy_with($contents, copier).map($wrap)
            }

            fn save(&self, saver: &mut Saver) -> Result<Data> {
                let $it = self;
                <$part>::save($contents, saver)
            }

            fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
                <$part>::load(data, loader).map($wrap)
            }

            fn __shape(loader: &mut Loader) -> Shape {
                <$part>::__shape(loader)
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
    [K: Capture] RestOf<K> as K: |it| &it.0, Self;
    [K: Capture] SliceOf<K> as Vec<K>: |it| &it.0, Self;
    [T: Capture] Moved<T> as T:
        |it| it.0.borrow().as_ref().unwrap_or_else(|| stuck()), Keep::<Whole>::keep;
}
