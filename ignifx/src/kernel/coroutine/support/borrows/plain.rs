//! The types that need no copy, since they are known to hold no borrow.

use std::{array, ops, vec};

use super::super::iter;

/// A `&str` is taken to be `'static`. Lifetimes cannot be probed, so only syntax can tell.
pub struct StaticText;
/// A `&str` may be a borrow.
pub struct BorrowedText;
/// Allows references to what is plain under `M`.
pub struct OneDeep<M>(M);

pub trait Plain<M> {}

impl Plain<StaticText> for &str {}
impl<M, T: Plain<M> + ?Sized> Plain<OneDeep<M>> for &T {}
impl<M> Plain<M> for str {}

/// Calls `$then` with the types that may stand beside a reference, in a value that is copied.
macro_rules! with_leaves {
    ($then:ident) => {
        $then!((), bool, char, f32, f64, i8, i16, i32, i64, i128, isize);
        $then!(u8, u16, u32, u64, u128, usize, String, std::time::Duration, crate::Entity);
        $then!(glam::Vec2, glam::Vec3, glam::Vec4, glam::Quat, glam::IVec2, glam::IVec3);
    };
}
pub(super) use with_leaves;

macro_rules! leaves {
    ($($type:ty),*) => { $(impl<M> Plain<M> for $type {})* };
}
with_leaves!(leaves);

macro_rules! containers {
    ($([$($part:ident),* $(; $length:ident)?] $type:ty;)*) => {
        $(impl<M, $($part: Plain<M>),* $(, const $length: usize)?> Plain<M> for $type {})*
    };
}

containers! {
    [T] Option<T>;
    [T] crate::Result<T>;
    [T] Vec<T>;
    [T] [T];
    [T; N] [T; N];
    [A, B] (A, B);
    [A, B, C] (A, B, C);
    [A, B, C, D] (A, B, C, D);
    [T] ops::Range<T>;
    [T] ops::RangeFrom<T>;
    [T] vec::IntoIter<T>;
    [T; N] array::IntoIter<T, N>;
    [I] iter::Rev<I>;
    [I] iter::Enumerate<I>;
    [I] iter::StepBy<I>;
    [I] iter::Skip<I>;
    [I] iter::Take<I>;
    [I] iter::Cycle<I>;
    [A, B] iter::Zip<A, B>;
}
