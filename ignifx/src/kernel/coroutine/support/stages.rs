//! The adaptors of a loop that come after a closure or a copy. They are put together afresh for each
//! round, closures included, so the loop holds only what they count.

use std::iter::from_fn;
use std::mem::{replace, take as reset};

#[inline(always)]
pub fn first<I: Iterator>(mut items: I) -> Option<I::Item> {
    items.next()
}

pub fn enumerate<I: Iterator>(
    items: I,
    index: &mut usize,
) -> impl Iterator<Item = (usize, I::Item)> {
    items.map(|item| (replace(index, index.saturating_add(1)), item))
}

pub fn skip<I: Iterator>(mut items: I, count: &mut usize) -> impl Iterator<Item = I::Item> {
    from_fn(move || items.nth(reset(count)))
}

pub fn take<I: Iterator>(mut items: I, count: &mut usize) -> impl Iterator<Item = I::Item> {
    from_fn(move || {
        *count = count.checked_sub(1)?;
        items.next()
    })
}

/// The state of a `step_by`: how many items to pass before the next, and before each after it.
#[track_caller]
pub fn gaps(step: usize) -> (usize, usize) {
    assert!(step != 0, "the step of `step_by` is 0");
    (0, step - 1)
}

pub fn step_by<I: Iterator>(
    mut items: I,
    (next, gap): &mut (usize, usize),
) -> impl Iterator<Item = I::Item> {
    from_fn(move || items.nth(replace(next, *gap)))
}

pub fn skip_while<I: Iterator>(
    items: I,
    has_begun: &mut bool,
    mut skips: impl FnMut(&I::Item) -> bool,
) -> impl Iterator<Item = I::Item> {
    items.filter(move |item| {
        *has_begun = *has_begun || !skips(item);
        *has_begun
    })
}

pub fn chain<A: Iterator>(
    mut first: A,
    is_past_first: &mut bool,
    mut second: impl Iterator<Item = A::Item>,
) -> impl Iterator<Item = A::Item> {
    from_fn(move || {
        let item = if *is_past_first { None } else { first.next() };
        *is_past_first = item.is_none();
        item.or_else(|| second.next())
    })
}

pub fn flat_map<I: Iterator, U: IntoIterator>(
    items: I,
    current: &mut Option<U::IntoIter>,
    expand: impl FnMut(I::Item) -> U,
) -> impl Iterator<Item = U::Item> {
    flatten(items.map(expand), current)
}

pub fn flatten<U: IntoIterator>(
    mut items: impl Iterator<Item = U>,
    current: &mut Option<U::IntoIter>,
) -> impl Iterator<Item = U::Item> {
    from_fn(move || {
        loop {
            if let Some(item) = current.as_mut().and_then(Iterator::next) {
                return Some(item);
            }
            *current = None;
            *current = Some(items.next()?.into_iter());
        }
    })
}
