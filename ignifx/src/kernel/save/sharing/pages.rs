//! The items of a collection, in pages that successive copies share.
//!
//! A page in which nothing has changed is the earlier page itself. One with a few changes has those,
//! and shares the rest. So a mover among walls costs one item, and any frame is read in one pass.

use std::mem;
use std::ops::Range;
use std::rc::Rc;

use super::copier::{Meter, Parts, allocation};
use super::{Copier, Items};
use crate::Result;
use crate::kernel::error::panics::drop_each;

/// Copies, each with the parts that were left out of it.
pub(super) struct Batch<T> {
    pub values: Vec<T>,
    /// It ends with the last that has any.
    parts: Vec<Parts>,
}

impl<T> Drop for Batch<T> {
    fn drop(&mut self) {
        drop_each(mem::take(&mut self.values));
    }
}

impl<T> Batch<T> {
    pub fn of(values: Vec<T>) -> Self {
        Self { values, parts: Vec::new() }
    }

    pub fn into_values(mut self) -> Vec<T> {
        mem::take(&mut self.values)
    }

    #[inline]
    fn get(&self, index: usize) -> (&T, &Parts) {
        (&self.values[index], self.parts.get(index).unwrap_or(Parts::NONE))
    }

    #[inline(always)]
    fn push(&mut self, (value, parts): (T, Parts)) {
        if !parts.is_empty() {
            self.push_parts(parts);
        }
        self.values.push(value);
    }

    fn push_parts(&mut self, parts: Parts) {
        self.parts.resize(self.values.len(), Parts::default());
        self.parts.push(parts);
    }

    /// Gives up its spare room, and says how much it then takes.
    fn seal(&mut self) -> usize {
        self.values.shrink_to_fit();
        self.parts.shrink_to_fit();
        allocation(size_of_val(&*self.values)) + allocation(size_of_val(&*self.parts))
    }
}

struct Page<T> {
    /// The items when the page was last copied whole.
    base: Rc<Batch<T>>,
    /// Those that have changed since, numbered on from the base.
    changes: Batch<T>,
    /// Its items in order, by those numbers.
    runs: Box<[Range<u16>]>,
    /// How many changes have been copied from page to page since the base was made.
    carried: usize,
}

impl<T> Page<T> {
    fn numbers(&self) -> impl Iterator<Item = usize> + Clone {
        self.runs.iter().cloned().flatten().map(usize::from)
    }

    #[inline]
    fn get(&self, number: usize) -> (&T, &Parts) {
        match number.checked_sub(self.base.values.len()) {
            None => self.base.get(number),
            Some(change) => self.changes.get(change),
        }
    }

    fn first(&self) -> &T {
        self.get(self.runs[0].start.into()).0
    }

    fn len(&self) -> usize {
        self.runs.iter().map(Range::len).sum()
    }

    /// The first number that none of its items has.
    fn end(&self) -> usize {
        self.base.values.len() + self.changes.values.len()
    }

    /// Its items, if they lie side by side and nothing is left out of them.
    fn as_slice(&self) -> Option<&[T]> {
        let is_base = matches!(&*self.runs, [only] if *only == (0..self.base.values.len() as u16));
        (is_base && self.base.parts.is_empty()).then_some(&self.base.values)
    }
}

#[inline]
fn append(runs: &mut Vec<Range<u16>>, numbers: Range<usize>) {
    let numbers = numbers.start as u16..numbers.end as u16;
    match runs.last_mut() {
        Some(last) if last.end == numbers.start => last.end = numbers.end,
        _ => runs.push(numbers),
    }
}

pub(super) struct Pages<I: Items>(Box<[Rc<Page<I::Owned>>]>);

impl<I: Items> Pages<I> {
    /// The pages of `items`. They are `before` itself if nothing has changed.
    pub fn of<'i>(
        mut items: impl ExactSizeIterator<Item = I::Ref<'i>> + Clone,
        before: Option<Rc<Self>>,
        meter: &mut Meter,
    ) -> Result<Rc<Self>> {
        let old = before.as_ref().map_or(&[][..], |it| &it.0);
        let (mut rest, mut pages, mut runs) = (old, Vec::with_capacity(old.len()), Vec::new());
        while let Some(first) = items.clone().next() {
            let (page, count) = Self::next_page(first, &mut items.clone(), &mut rest);
            if let Some(page) = Self::quick_page(items.clone(), count, page, meter)? {
                items.nth(count - 1);
                pages.push(page);
            } else {
                pages.push(Self::page(items.by_ref().take(count), page, &mut runs, meter)?);
            }
        }
        let is_same = pages.iter().map(Rc::as_ptr).eq(old.iter().map(Rc::as_ptr));
        Ok(before.filter(|_| is_same).unwrap_or_else(|| {
            meter.bytes += allocation(size_of_val(&*pages)) + allocation(size_of::<Self>());
            Rc::new(Self(pages.into()))
        }))
    }

    /// Takes from `old` the page that `first` would have been in, and says how many of `items` go in
    /// its place.
    fn next_page<'i, 'o>(
        first: I::Ref<'i>,
        items: &mut (impl ExactSizeIterator<Item = I::Ref<'i>> + Clone),
        old: &mut &'o [Rc<Page<I::Owned>>],
    ) -> (Option<&'o Rc<Page<I::Owned>>>, usize) {
        if !I::IS_SORTED || old.is_empty() {
            return (old.split_off_first(), items.len().min(I::PAGE));
        }
        let is_before = |item, page: &Page<_>| I::order(item, page.first()).is_lt();
        *old = &old[old[1..].iter().take_while(|it| !is_before(first, it)).count()..];
        let (page, next) = (&old[0], old.get(1));
        let belongs = |&item: &I::Ref<'i>| next.is_none_or(|next| is_before(item, next));
        let count = items.take(2 * I::PAGE + 1).take_while(belongs).count();
        // A page that has grown too long is split, and is compared with both halves.
        if count > 2 * I::PAGE {
            return (Some(page), I::PAGE);
        }
        *old = &old[1..];
        (Some(page), count.max(1))
    }

    /// The page of the first `count` items, if `before` is plain and either none or most have changed.
    fn quick_page<'i>(
        items: impl Iterator<Item = I::Ref<'i>> + Clone,
        count: usize,
        before: Option<&Rc<Page<I::Owned>>>,
        meter: &mut Meter,
    ) -> Result<Option<Rc<Page<I::Owned>>>> {
        let old = before.and_then(|it| it.as_slice()).filter(|it| it.len() == count);
        let Some(old) = old else { return Ok(None) };
        let mut matches = items.clone().zip(old).map(|(item, copy)| I::matches(item, copy));
        if mem::needs_drop::<I::Owned>() {
            return Ok(before.filter(|_| matches.all(|it| it)).cloned());
        }
        // With no early exit, it is vectorised.
        let same: u32 = matches.map(u32::from).sum();
        if same as usize == count {
            return Ok(before.cloned());
        }
        if I::IS_SORTED || same as usize * 2 >= count {
            return Ok(None);
        }
        let mut copies = Vec::with_capacity(count);
        for item in items.take(count) {
            copies.push(I::copy(item, &mut Copier::whole())?);
        }
        Ok(Some(Self::based_on(Batch::of(copies), meter)))
    }

    /// `runs` is scratch space.
    fn page<'i>(
        items: impl ExactSizeIterator<Item = I::Ref<'i>>,
        before: Option<&Rc<Page<I::Owned>>>,
        runs: &mut Vec<Range<u16>>,
        meter: &mut Meter,
    ) -> Result<Rc<Page<I::Owned>>> {
        let (count, end) = (items.len(), before.map_or(0, |it| it.end()));
        let mut fresh = Batch::of(Vec::new());
        let mut old = Cursor::at_start(before.map(|it| &**it));
        runs.clear();
        for (position, item) in items.enumerate() {
            let earlier = old.partner::<I>(item);
            let number = match Self::copy_if_changed(item, earlier.map(|it| it.1), meter)? {
                None => earlier.map_or(0, |it| it.0),
                Some(copy) => {
                    if fresh.values.is_empty() {
                        fresh.values.reserve_exact(count - position);
                    }
                    fresh.push(copy);
                    end + fresh.values.len() - 1
                }
            };
            append(runs, number..number + 1);
        }
        match before {
            Some(before) if *before.runs == **runs => Ok(before.clone()),
            Some(before) if fresh.values.len() < count => Self::merged(before, fresh, runs, meter),
            _ => Ok(Self::based_on(fresh, meter)),
        }
    }

    #[inline]
    fn copy_if_changed(
        item: I::Ref<'_>,
        earlier: Option<(&I::Owned, &Parts)>,
        meter: &mut Meter,
    ) -> Result<Option<(I::Owned, Parts)>> {
        let parts = match earlier {
            Some((copy, parts)) if parts.is_empty() && I::matches(item, copy) => return Ok(None),
            Some((_, parts)) => parts,
            None => Parts::NONE,
        };
        let bytes = meter.bytes;
        let (copy, new_parts) = meter.share(parts, |copier| I::copy(item, copier))?;
        // An item that has parts can only be compared once it is without them too.
        if !parts.is_empty()
            && new_parts.is(parts)
            && earlier.is_some_and(|it| I::matches(I::borrow(&copy), it.0))
        {
            drop_each([copy]);
            meter.bytes = bytes;
            return Ok(None);
        }
        Ok(Some((copy, new_parts)))
    }

    fn based_on(mut base: Batch<I::Owned>, meter: &mut Meter) -> Rc<Page<I::Owned>> {
        meter.bytes += base.seal() + allocation(size_of_val(&base));
        let runs = Vec::from_iter(std::iter::once(0..base.values.len() as u16));
        Self::sealed(Rc::new(base), Batch::of(Vec::new()), runs, 0, meter)
    }

    fn sealed(
        base: Rc<Batch<I::Owned>>,
        mut changes: Batch<I::Owned>,
        runs: Vec<Range<u16>>,
        carried: usize,
        meter: &mut Meter,
    ) -> Rc<Page<I::Owned>> {
        meter.bytes += changes.seal() + allocation(size_of_val(&*runs));
        meter.bytes += allocation(size_of::<Page<I::Owned>>());
        Rc::new(Page { base, changes, runs: runs.into(), carried })
    }

    /// The page that `runs` picks from `before`, and from `fresh`, which is numbered on from that.
    fn merged(
        before: &Page<I::Owned>,
        mut fresh: Batch<I::Owned>,
        runs: &[Range<u16>],
        meter: &mut Meter,
    ) -> Result<Rc<Page<I::Owned>>> {
        let (base, end) = (before.base.values.len(), before.end());
        let runs = runs.iter().map(|run| usize::from(run.start)..usize::from(run.end));
        let below = |limit: usize| runs.clone().map(|it| (it.start..it.end.min(limit)).len()).sum();
        let (shared, count): (usize, usize) = (below(base), below(usize::MAX));
        let carried = before.carried + below(end) - shared;
        // A new base pays once as much has been carried along, or little of the old one is in use.
        let is_rebased = carried > base || shared * 2 < base.max(count);
        let shared_end = if is_rebased { 0 } else { base };
        let mut own =
            Batch::of(Vec::with_capacity(if is_rebased { count } else { count - shared }));
        let (mut new_runs, mut parts) = (Vec::with_capacity(runs.len()), fresh.parts.drain(..));
        let mut fresh_values = fresh.values.drain(..);
        for run in runs {
            if run.start < shared_end {
                append(&mut new_runs, run.start..run.end.min(shared_end));
            }
            for number in run.start.max(shared_end)..run.end {
                if number < end {
                    let (value, parts) = before.get(number);
                    own.push((I::copy(I::borrow(value), &mut meter.counting())?, parts.clone()));
                } else if let Some(value) = fresh_values.next() {
                    own.push((value, parts.next().unwrap_or_default()));
                }
                append(&mut new_runs, base + own.values.len() - 1..base + own.values.len());
            }
        }
        Ok(match is_rebased {
            true => Self::based_on(own, meter),
            false => Self::sealed(before.base.clone(), own, new_runs, carried, meter),
        })
    }

    /// Copies of the items, with their own parts put back.
    pub fn whole(&self) -> Result<Vec<I::Owned>> {
        let mut all = Batch::of(Vec::with_capacity(self.0.iter().map(|page| page.len()).sum()));
        for page in &self.0 {
            for (value, parts) in page.numbers().map(|number| page.get(number)) {
                all.values.push(I::copy(I::borrow(value), &mut Copier::refilling(parts))?);
            }
        }
        Ok(all.into_values())
    }
}

/// Goes through an earlier page, beside the items that take its place.
struct Cursor<'a, T> {
    page: Option<&'a Page<T>>,
    run: Range<u16>,
    later: &'a [Range<u16>],
}

impl<'a, T> Cursor<'a, T> {
    fn at_start(page: Option<&'a Page<T>>) -> Self {
        Self { page, run: 0..0, later: page.map_or(&[], |it| &it.runs) }
    }

    /// The earlier copy of `item`, with its number.
    #[inline]
    fn partner<I: Items<Owned = T>>(
        &mut self,
        item: I::Ref<'_>,
    ) -> Option<(usize, (&'a T, &'a Parts))> {
        loop {
            if self.run.is_empty() {
                self.run = self.later.split_off_first()?.clone();
            }
            let number = usize::from(self.run.start);
            let earlier = self.page?.get(number);
            let order = I::order(item, earlier.0);
            if order.is_lt() {
                return None;
            }
            self.run.start += 1;
            if order.is_eq() {
                return Some((number, earlier));
            }
        }
    }
}
