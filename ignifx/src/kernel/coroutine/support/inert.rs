//! The types that nobody can tell have been dropped early, or late.
//!
//! A type that is missing here is kept to the end of its scope, or refused. Neither is ever wrong.

use std::collections::{
    BTreeMap, BTreeSet, HashMap, HashSet, VecDeque, btree_map, hash_map, hash_set,
};
use std::{array, iter, ops, slice, str, vec};

use super::hint;

pub trait SharedBorrow<H> {}
impl<T: ?Sized> SharedBorrow<hint::Borrowed> for &T {}
impl<T: SharedBorrow<hint::Borrowed>> SharedBorrow<hint::Borrowed> for Option<T> {}
impl<T> SharedBorrow<hint::Borrowed> for slice::Iter<'_, T> {}

pub trait MutableBorrow {}
impl<T: ?Sized> MutableBorrow for &mut T {}
impl<T: ?Sized> MutableBorrow for Option<&mut T> {}
impl<T: ?Sized> MutableBorrow for crate::Result<&mut T> {}

/// Its destructor, if it has one, only frees memory.
pub trait Inert {}

/// A container that is inert because its contents are `Copy`.
pub trait InertOfCopy {}

macro_rules! implement {
    ($name:ident: $($([$($generics:tt)*])? for $ty:ty;)*) => {
        $(impl<$($($generics)*)?> $name for $ty {})*
    };
}

/// A small `Copy` value that borrows nothing.
pub trait Scalar: Copy {}

macro_rules! scalars {
    ($($ty:ty),*) => { $(impl Scalar for $ty {})* };
}

scalars!(bool, char, f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
scalars!(glam::Vec2, glam::Vec3, glam::Vec4, glam::Quat, std::time::Duration);
scalars!(crate::Entity, crate::EntityRef, crate::ComponentId, crate::coroutine::CoroutineHandle);

implement! { Scalar:
    [T: ?Sized] for crate::ComponentRef<T>;
    [T: Scalar] for Option<T>;
    [A: Scalar, B: Scalar] for (A, B);
}

macro_rules! leaves {
    ($($ty:ty),*) => { $(impl Inert for $ty {})* };
}

leaves!((), bool, char, f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
leaves!(str, String, std::path::PathBuf, std::num::ParseIntError, std::num::ParseFloatError);
leaves!(glam::Vec2, glam::Vec3, glam::Vec4, glam::Quat);
leaves!(crate::Entity, crate::EntityRef, crate::ComponentId, crate::Error, crate::PoseMut<'_>);
leaves!(crate::coroutine::Coroutines<'_>, crate::coroutine::CoroutineHandle);
leaves!(
    str::Chars<'_>,
    str::CharIndices<'_>,
    str::Bytes<'_>,
    str::Lines<'_>,
    str::SplitWhitespace<'_>
);
leaves!(str::Split<'_, char>, str::Split<'_, &str>);

implement! { Inert:
    [T: ?Sized] for &T;
    [T: ?Sized] for &mut T;
    [T: ?Sized] for crate::ComponentRef<T>;
    [T: Inert + ?Sized] for Box<T>;
    [T: Inert] for [T];
    [T: Inert, const N: usize] for [T; N];
    [T: Inert] for Option<T>;
    [T: Inert, E: Inert] for Result<T, E>;
    [A: Inert] for (A,);
    [A: Inert, B: Inert] for (A, B);
    [A: Inert, B: Inert, C: Inert] for (A, B, C);
    [A: Inert, B: Inert, C: Inert, D: Inert] for (A, B, C, D);
    [T: Inert] for Vec<T>;
    [T: Inert] for VecDeque<T>;
    [T: Inert] for BTreeSet<T>;
    [T: Inert] for HashSet<T>;
    [K: Inert, V: Inert] for BTreeMap<K, V>;
    [K: Inert, V: Inert] for HashMap<K, V>;
    [T: Inert] for ops::Range<T>;
    [T: Inert] for ops::RangeInclusive<T>;
    [T: Inert] for ops::RangeFrom<T>;
    [T: Inert] for vec::IntoIter<T>;
    [T: Inert, const N: usize] for array::IntoIter<T, N>;
    [T] for slice::Iter<'_, T>;
    [T] for slice::IterMut<'_, T>;
    [T] for slice::Chunks<'_, T>;
    [T] for slice::Windows<'_, T>;
    [T] for std::collections::vec_deque::Iter<'_, T>;
    [T] for hash_set::Iter<'_, T>;
    [K, V] for hash_map::Iter<'_, K, V>;
    [K, V] for hash_map::Keys<'_, K, V>;
    [K, V] for hash_map::Values<'_, K, V>;
    [K, V] for btree_map::Iter<'_, K, V>;
    [K, V] for btree_map::Keys<'_, K, V>;
    [K, V] for btree_map::Values<'_, K, V>;
    [I: Inert] for iter::Cloned<I>;
    [I: Inert] for iter::Copied<I>;
    [I: Inert] for iter::Cycle<I>;
    [I: Inert] for iter::Enumerate<I>;
    [I: Inert] for iter::Rev<I>;
    [I: Inert] for iter::Skip<I>;
    [I: Inert] for iter::StepBy<I>;
    [I: Inert] for iter::Take<I>;
    [A: Inert, B: Inert] for iter::Chain<A, B>;
    [A: Inert, B: Inert] for iter::Zip<A, B>;
}

implement! { InertOfCopy:
    [T: Copy] for Vec<T>;
    [T: Copy] for VecDeque<T>;
    [T: Copy] for Box<T>;
    [T: Copy] for vec::IntoIter<T>;
    [T: Copy, const N: usize] for array::IntoIter<T, N>;
    [T: Copy] for crate::Result<T>;
    [T: InertOfCopy] for Option<T>;
}
