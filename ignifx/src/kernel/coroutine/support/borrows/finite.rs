//! The iterators that can be run to their end at the head of a loop without anyone noticing.

use std::collections::{
    binary_heap, btree_map, btree_set, hash_map, hash_set, linked_list, vec_deque,
};
use std::marker::PhantomData;
use std::{array, iter, ops, option, slice, str, string, vec};

use super::super::iter as own;
use super::copies::{Flat, Keep};

/// It ends, goes over what is in memory, and runs no code with effects.
pub trait Finite: Iterator {}

macro_rules! finite {
    ($([$($generics:tt)*] $($type:ty),+;)*) => { $(finite!(@each [$($generics)*] $($type),+);)* };
    (@each $generics:tt $($type:ty),+) => { $(finite!(@one $generics $type);)+ };
    (@one [$($generics:tt)*] $type:ty) => { impl<$($generics)*> Finite for $type where Self: Iterator {} };
}

finite! {
    [T] slice::Iter<'_, T>, slice::Windows<'_, T>, slice::Chunks<'_, T>, slice::ChunksExact<'_, T>;
    [T] slice::RChunks<'_, T>, option::Iter<'_, T>, vec::Drain<'_, T>, linked_list::Iter<'_, T>;
    [T] vec_deque::Iter<'_, T>, vec_deque::Drain<'_, T>, binary_heap::Iter<'_, T>;
    [T] binary_heap::Drain<'_, T>, hash_set::Iter<'_, T>, hash_set::Drain<'_, T>;
    [T] option::IntoIter<T>, iter::Once<T>, btree_set::Iter<'_, T>, btree_set::Range<'_, T>;
    [K, V] hash_map::Iter<'_, K, V>, hash_map::Keys<'_, K, V>, hash_map::Values<'_, K, V>;
    [K, V] btree_map::Iter<'_, K, V>, btree_map::Keys<'_, K, V>, btree_map::Values<'_, K, V>;
    [K, V] hash_map::Drain<'_, K, V>, btree_map::Range<'_, K, V>;
    [] str::Chars<'_>, str::CharIndices<'_>, str::Bytes<'_>, str::Lines<'_>, string::Drain<'_>;
    [] str::SplitWhitespace<'_>, str::SplitAsciiWhitespace<'_>, Nameless;
    [T: Keep<Flat>] vec::IntoIter<T>;
    [T: Keep<Flat>, const N: usize] array::IntoIter<T, N>;
    [I: Finite] iter::Rev<I>, iter::Enumerate<I>, iter::StepBy<I>, iter::Skip<I>, iter::Take<I>;
    [I: Finite] own::Rev<I>, own::Enumerate<I>, own::StepBy<I>, own::Skip<I>, own::Take<I>;
    [I: Finite] iter::Copied<I>, iter::Cloned<I>, iter::Peekable<I>;
    [A: Finite, B: Finite] iter::Zip<A, B>, iter::Chain<A, B>, own::Zip<A, B>;
    [T, I: Finite] own::Zip<ops::Range<T>, I>, own::Zip<ops::RangeFrom<T>, I>;
    [R: Finite, I] Over<R, I>;
}

// The bound on a pattern cannot be written in stable Rust.
macro_rules! splits {
    ($($split:ident)*) => {finite! {$(
        [] str::$split<'_, char>, str::$split<'_, &str>, str::$split<'_, &String>;
        [] str::$split<'_, &[char]>;
        [const N: usize] str::$split<'_, [char; N]>, str::$split<'_, &[char; N]>;
    )*}};
}

splits!(Split RSplit SplitN RSplitN SplitInclusive SplitTerminator);

/// Stands for an iterator that syntax shows to be finite, such as a query of the world.
pub type Nameless = iter::Empty<()>;

/// Adaptors that the macro has seen to have no effects, over a root of type `R`.
#[derive(Clone)]
pub struct Over<R, I>(I, PhantomData<R>);

impl<R, I: Iterator> Iterator for Over<R, I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

pub fn over<R, I>(root: PhantomData<R>, adapted: I) -> Over<R, I> {
    Over(adapted, root)
}

pub fn root<R>(_: &R) -> PhantomData<R> {
    PhantomData
}

pub fn finite<R>(_: &R) -> PhantomData<Nameless> {
    PhantomData
}

/// Leaves a part of an item that only meets `_` out of the copy. Clippy would object to a `_`
/// that met `()`.
pub fn ignored(_: impl Copy) -> bool {
    false
}

/// Its items are those of a finite iterator, once or round and round.
pub trait Bounded: Iterator {
    const CYCLES: bool;

    fn round(self) -> impl Iterator<Item = Self::Item>;
}

impl<I: Finite> Bounded for I {
    const CYCLES: bool = false;

    fn round(self) -> impl Iterator<Item = I::Item> {
        self
    }
}

impl<I: Finite + Clone> Bounded for own::Cycle<I> {
    const CYCLES: bool = true;

    fn round(self) -> impl Iterator<Item = I::Item> {
        self.into_whole()
    }
}
