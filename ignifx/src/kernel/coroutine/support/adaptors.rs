//! The standard adaptors keep their state private. So where the head of a loop is a chain of them,
//! the macro uses these, which behave the same and can be captured.
//!
//! Each has its own `nth`, so that `skip` and `step_by` jump over items wherever Rust's would.

use std::mem::{needs_drop, replace, take as reset};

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

impl<I> Cycle<I> {
    pub(super) fn into_whole(self) -> I {
        self.whole
    }
}

type Bounds = (usize, Option<usize>);

fn adjusted((least, most): Bounds, adjust: impl Fn(usize) -> usize) -> Bounds {
    (adjust(least), most.map(adjust))
}

fn length(items: &impl Iterator) -> Option<usize> {
    let (least, most) = items.size_hint();
    most.filter(|&most| most == least)
}

/// `nth` for a position that may not fit a `usize`.
fn far<I: Iterator>(items: &mut I, mut position: u128) -> Option<I::Item> {
    loop {
        match usize::try_from(position) {
            Ok(position) => return items.nth(position),
            Err(_) => items.nth(usize::MAX)?,
        };
        position -= usize::MAX as u128 + 1;
    }
}

/// `nth`, one item at a time.
fn walk<T>(n: usize, next: impl FnMut() -> Option<T>) -> Option<T> {
    std::iter::from_fn(next).nth(n)
}

macro_rules! iterators {
    ($(
        [$($generics:tt)*] $type:ty => $item:ty: |$it:ident, $n:ident| $nth:expr, $bounds:expr;
    )*) => {$(
        impl<$($generics)*> Iterator for $type {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                self.nth(0)
            }

            #[inline]
            fn nth(&mut self, $n: usize) -> Option<$item> {
                let $it = self;
                $nth
            }

            fn size_hint(&self) -> Bounds {
                let $it = self;
                $bounds
            }
        }
    )*};
}

iterators! {
    [I: DoubleEndedIterator] Rev<I> => I::Item:
        |it, n| it.reversed.nth_back(n), it.reversed.size_hint();
    [I: Iterator] Enumerate<I> => (usize, I::Item): |it, n| {
        let item = it.items.nth(n)?;
        let index = it.index.saturating_add(n);
        it.index = index.saturating_add(1);
        Some((index, item))
    }, it.items.size_hint();
    [I: Iterator] StepBy<I> => I::Item: |it, n| {
        let first = if replace(&mut it.has_begun, true) { it.gap } else { 0 };
        far(&mut it.items, first as u128 + n as u128 * (it.gap as u128 + 1))
    }, adjusted(it.items.size_hint(), |count| {
        let first = if it.has_begun { it.gap } else { 0 };
        count.saturating_sub(first).div_ceil(it.gap.saturating_add(1))
    });
    [I: Iterator] Skip<I> => I::Item:
        |it, n| far(&mut it.items, reset(&mut it.skip) as u128 + n as u128),
        adjusted(it.items.size_hint(), |count| count.saturating_sub(it.skip));
    [I: Iterator] Take<I> => I::Item: |it, n| {
        let last = reset(&mut it.take).checked_sub(1)?;
        it.take = last.saturating_sub(n);
        it.items.nth(n.min(last)).filter(|_| n <= last)
    }, {
        let (least, most) = it.items.size_hint();
        (least.min(it.take), Some(most.map_or(it.take, |most| most.min(it.take))))
    };
    [A: Iterator, B: Iterator] Zip<A, B> => (A::Item, B::Item): |it, n| {
        // Items that are passed are dropped in pairs, where that can be noticed.
        if needs_drop::<Self::Item>() || it.size_hint().0 == 0 {
            return walk(n, || Some((it.left.next()?, it.right.next()?)));
        }
        let jump = n.min(it.size_hint().0 - 1);
        let item = (it.left.nth(jump)?, it.right.nth(jump)?);
        if jump == n { Some(item) } else { it.nth(n - jump - 1) }
    }, {
        let (left, right) = (it.left.size_hint(), it.right.size_hint());
        (left.0.min(right.0), left.1.into_iter().chain(right.1).min())
    };
    [A: Iterator, B: Iterator<Item = A::Item>] Chain<A, B> => A::Item: |it, n| {
        let mut n = n;
        while let Some(first) = &mut it.first {
            let jump = n.min(first.size_hint().0.saturating_sub(1));
            match first.nth(jump) {
                Some(item) if jump == n => return Some(item),
                Some(_) => n -= jump + 1,
                None => it.first = None,
            }
        }
        it.second.nth(n)
    }, {
        let first = it.first.as_ref().map_or((0, Some(0)), A::size_hint);
        let second = it.second.size_hint();
        let most = first.1.zip(second.1).and_then(|(first, second)| first.checked_add(second));
        (first.0.saturating_add(second.0), most)
    };
    [I: Iterator + Clone] Cycle<I> => I::Item: |it, n| {
        match length(&it.round).zip(length(&it.whole)).filter(|_| !needs_drop::<I::Item>()) {
            Some((left, _)) if n < left => it.round.nth(n),
            Some((left, whole)) => {
                it.round = it.whole.clone();
                it.round.nth((n - left).checked_rem(whole)?)
            }
            None => walk(n, || it.round.next().or_else(|| {
                it.round = it.whole.clone();
                it.round.next()
            })),
        }
    }, if it.whole.size_hint().0 == 0 { (0, None) } else { (usize::MAX, None) };
}

// `rev` may follow one `enumerate` or `step_by` that stands directly on the source.

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Enumerate<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.nth_back(0)
    }

    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        let item = self.items.nth_back(n)?;
        Some((self.index + self.items.len(), item))
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for StepBy<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.nth_back(0)
    }

    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        let step = self.gap.saturating_add(1);
        let past_last_step = self.items.len().checked_sub(1)? % step;
        self.items.nth_back(n.saturating_mul(step).saturating_add(past_last_step))
    }
}
