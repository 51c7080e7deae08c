//! Copies of the values that have references in them, and of the plain values beside those.

use super::copies::{Depth, Keep, Lend};
use super::plain::with_leaves;
use crate::Result;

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
