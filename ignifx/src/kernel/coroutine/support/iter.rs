//! Iterators that can be captured, for the loops that yield.
//!
//! The standard adaptors keep their state private. So where the head of a loop is a chain of them
//! that starts at a range or an `into_iter()`, the macro uses these, which behave the same.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::ops::Deref;
use std::{array, vec};

use crate::capture::{Data, HeldSignals, Loader, Saver};
use crate::{Capture, Result};

/// It keeps a loop that has been changed from reading a range's two ends as two items.
const REST: &str = "rest";

fn save_rest<T: Capture>(rest: &[T], saver: &mut Saver) -> Result<Data> {
    let items = rest.iter().map(|item| item.save(saver)).collect::<Result<_>>()?;
    Ok(Data::tagged(REST, Data::List(items)))
}

fn load_rest<T: Capture>(data: &Data, loader: &mut Loader) -> Result<Vec<T>> {
    Vec::load(data.untag(REST).ok_or_else(|| data.mismatch("the rest of a list"))?, loader)
}

impl<T: Capture> Capture for vec::IntoIter<T> {
    fn copy(&self) -> Result<Self> {
        self.as_slice().iter().map(T::copy).collect::<Result<Vec<_>>>().map(Vec::into_iter)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        save_rest(self.as_slice(), saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        load_rest(data, loader).map(Vec::into_iter)
    }

    fn __find_signals(&self, found: &mut HeldSignals) {
        found.find_in(self.as_slice());
    }
}

/// An array's iterator with `rest` still to come. The places before that are filled, and passed.
fn array_with<T: Capture, const N: usize>(rest: &[T]) -> Result<array::IntoIter<T, N>> {
    if rest.is_empty() {
        return Ok(array::IntoIter::default());
    }
    let passed = N - rest.len();
    let items: [_; N] = array::from_fn(|index| rest[index.saturating_sub(passed)].copy());
    if let Some(Err(error)) = items.iter().find(|item| item.is_err()) {
        return Err(error.clone());
    }
    let mut items = items.map(|item| item.unwrap_or_else(|_| super::stuck())).into_iter();
    items.by_ref().take(passed).for_each(drop);
    Ok(items)
}

impl<T: Capture, const N: usize> Capture for array::IntoIter<T, N> {
    fn copy(&self) -> Result<Self> {
        array_with(self.as_slice())
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        save_rest(self.as_slice(), saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let rest = load_rest(data, loader)?;
        if rest.len() > N {
            return Err(data.mismatch(format_args!("at most {N} items")));
        }
        array_with(&rest)
    }

    fn __find_signals(&self, found: &mut HeldSignals) {
        found.find_in(self.as_slice());
    }
}

/// A collection whose own iterator cannot be looked into.
pub trait Opaque: IntoIterator {}
impl<T> Opaque for VecDeque<T> {}
impl<T> Opaque for LinkedList<T> {}
impl<T> Opaque for BinaryHeap<T> {}
impl<T> Opaque for BTreeSet<T> {}
impl<T, S> Opaque for HashSet<T, S> {}
impl<K, V> Opaque for BTreeMap<K, V> {}
impl<K, V, S> Opaque for HashMap<K, V, S> {}

pub struct IfOpaque<T>(Otherwise, PhantomData<fn(T)>);
pub struct Otherwise;

#[inline(always)]
pub fn probe<T>(_: &T) -> IfOpaque<T> {
    IfOpaque(Otherwise, PhantomData)
}

impl<T: Opaque> IfOpaque<T> {
    pub fn items(&self, collection: T) -> Vec<T::Item> {
        collection.into_iter().collect()
    }
}

impl<T> Deref for IfOpaque<T> {
    type Target = Otherwise;

    #[inline(always)]
    fn deref(&self) -> &Otherwise {
        &self.0
    }
}

impl Otherwise {
    #[inline(always)]
    pub fn items<T>(&self, items: T) -> T {
        items
    }
}

#[derive(Clone)]
pub struct Rev<I> {
    reversed: I,
}

#[derive(Clone)]
pub struct Enumerate<I> {
    items: I,
    index: usize,
}

#[derive(Clone)]
pub struct StepBy<I> {
    items: I,
    gap: usize,
    has_begun: bool,
}

#[derive(Clone)]
pub struct Skip<I> {
    items: I,
    skip: usize,
}

#[derive(Clone)]
pub struct Take<I> {
    items: I,
    take: usize,
}

#[derive(Clone)]
pub struct Zip<A, B> {
    left: A,
    right: B,
}

#[derive(Clone)]
pub struct Chain<A, B> {
    first: Option<A>,
    second: B,
}

#[derive(Clone)]
pub struct Cycle<I> {
    whole: I,
    round: I,
}

record! {
    Rev<I> { reversed: "reversed" }
    Enumerate<I> { items: "items", index: "index" }
    StepBy<I> { items: "items", gap: "gap", has_begun: "hasBegun" }
    Skip<I> { items: "items", skip: "skip" }
    Take<I> { items: "items", take: "take" }
    Zip<A, B> { left: "left", right: "right" }
    Chain<A, B> { first: "first", second: "second" }
    Cycle<I> { whole: "whole", round: "round" }
}

pub fn rev<I: DoubleEndedIterator>(reversed: I) -> Rev<I> {
    Rev { reversed }
}

pub fn enumerate<I: Iterator>(items: I) -> Enumerate<I> {
    Enumerate { items, index: 0 }
}

#[track_caller]
pub fn step_by<I: Iterator>(items: I, step: usize) -> StepBy<I> {
    assert!(step != 0, "the step of `step_by` is 0");
    StepBy { items, gap: step - 1, has_begun: false }
}

pub fn skip<I: Iterator>(items: I, skip: usize) -> Skip<I> {
    Skip { items, skip }
}

pub fn take<I: Iterator>(items: I, take: usize) -> Take<I> {
    Take { items, take }
}

pub fn zip<A: Iterator, B: IntoIterator>(left: A, right: B) -> Zip<A, B::IntoIter> {
    Zip { left, right: right.into_iter() }
}

pub fn chain<A: Iterator, B: IntoIterator<Item = A::Item>>(
    first: A,
    second: B,
) -> Chain<A, B::IntoIter> {
    Chain { first: Some(first), second: second.into_iter() }
}

pub fn cycle<I: Iterator + Clone>(round: I) -> Cycle<I> {
    Cycle { whole: round.clone(), round }
}

macro_rules! iterators {
    ($([$($generics:tt)*] $type:ty => $item:ty: |$it:ident| $next:expr;)*) => {$(
        impl<$($generics)*> Iterator for $type {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                let $it = self;
                $next
            }
        }
    )*};
}

iterators! {
    [I: DoubleEndedIterator] Rev<I> => I::Item: |it| it.reversed.next_back();
    [I: Iterator] Enumerate<I> => (usize, I::Item): |it| {
        let item = it.items.next()?;
        let index = it.index;
        it.index = index.saturating_add(1);
        Some((index, item))
    };
    [I: Iterator] StepBy<I> => I::Item: |it| {
        it.items.nth(if std::mem::replace(&mut it.has_begun, true) { it.gap } else { 0 })
    };
    [I: Iterator] Skip<I> => I::Item: |it| it.items.nth(std::mem::take(&mut it.skip));
    [I: Iterator] Take<I> => I::Item: |it| {
        it.take = it.take.checked_sub(1)?;
        it.items.next()
    };
    [A: Iterator, B: Iterator] Zip<A, B> => (A::Item, B::Item): |it| {
        Some((it.left.next()?, it.right.next()?))
    };
    [A: Iterator, B: Iterator<Item = A::Item>] Chain<A, B> => A::Item: |it| {
        it.first.as_mut().and_then(A::next).or_else(|| {
            it.first = None;
            it.second.next()
        })
    };
    [I: Iterator + Clone] Cycle<I> => I::Item: |it| it.round.next().or_else(|| {
        it.round = it.whole.clone();
        it.round.next()
    });
}

// `rev` may follow one `enumerate` or `step_by` that stands directly on the source.

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Enumerate<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let item = self.items.next_back()?;
        Some((self.index + self.items.len(), item))
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for StepBy<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let past_last_step = self.items.len().checked_sub(1)? % self.gap.saturating_add(1);
        self.items.nth_back(past_last_step)
    }
}
