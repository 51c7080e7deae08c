//! Where the items of a loop come from: its own iterator, or a copy of what that would give.

use std::cell::Cell;
use std::marker::PhantomData;

use super::super::inert::SharedBorrow;
use super::super::iter::{load_rest, rest_shape, save_rest};
use super::super::stuck;
use super::containers::inner_of_each;
use super::copies::{Flat, Keep, Lend, Nested, Whole};
use super::finite::{Bounded, Finite};
use super::plain::{BorrowedText, OneDeep, Plain};
use super::ways::{AsItIs, Copies, Endless, NotCloneable, Otherwise, Owns};
use crate::capture::{Data, HeldSignals, Loader, Saver, Shape, all_match};
use crate::kernel::save::sharing::Values;
use crate::{Capture, Result};

/// The items that were copied at the head of a loop.
pub struct Items<K> {
    items: Vec<K>,
    next: Cell<usize>,
    cycles: bool,
}

impl<K> Items<K> {
    fn new(items: Vec<K>, next: usize, cycles: bool) -> Self {
        Self { items, next: Cell::new(next), cycles }
    }

    /// Those that can still come, and the position of the next among them.
    fn needed(&self) -> (&[K], usize) {
        let next = self.next.get();
        if self.cycles { (&self.items, next) } else { (&self.items[next..], 0) }
    }
}

/// As a `Vec`'s own iterator is saved, or a `cycle` of that.
impl<K: Capture> Capture for Items<K> {
    fn copy(&self) -> Result<Self> {
        let (items, next) = self.needed();
        Ok(Self::new(items.iter().map(K::copy).collect::<Result<_>>()?, next, self.cycles))
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        let ((items, next), (copies, next_copy)) = (self.needed(), copy.needed());
        (next, self.cycles) == (next_copy, copy.cycles) && all_match(items.iter(), copies.iter())
    }

    #[inline]
    fn __copy_with(&self, copier: &mut crate::capture::Copier) -> Result<Self> {
        let (items, next) = self.needed();
        Ok(Self::new(copier.items::<Values<K>>(items.iter())?, next, self.cycles))
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let round = save_rest(&self.items[self.next.get()..], saver)?;
        if !self.cycles {
            return Ok(round);
        }
        let whole = save_rest(&self.items, saver)?;
        Ok(Data::Record(vec![("whole".into(), whole), ("round".into(), round)]))
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let Some((whole, round)) = data.get("whole").zip(data.get("round")) else {
            return Ok(Self::new(load_rest(data, loader)?, 0, false));
        };
        let [whole, round]: [Vec<K>; 2] = [load_rest(whole, loader)?, load_rest(round, loader)?];
        let next = whole.len().checked_sub(round.len());
        Ok(Self::new(whole, next.ok_or_else(|| data.mismatch("a round of a cycle"))?, true))
    }

    fn __shape(loader: &mut Loader) -> Shape {
        rest_shape::<K>(loader)
    }

    fn __find_signals(&self, found: &mut HeldSignals) {
        found.find_in(self.needed().0);
    }
}

pub struct Lending<'a, K: Lend>(&'a Items<K>, &'a [K::Inner<'a>]);

impl<'a, K: Lend> Iterator for Lending<'a, K> {
    type Item = K::Lent<'a>;

    fn next(&mut self) -> Option<K::Lent<'a>> {
        let Self(Items { items, next, cycles }, inner) = *self;
        let index = if *cycles && next.get() == items.len() { 0 } else { next.get() };
        let item = items.get(index)?;
        next.set(index + 1);
        Some(item.lend(inner.get(index)))
    }
}

pub trait Start<I> {
    type State;

    fn start(items: I) -> Self::State;
}

/// It takes two steps, since a nested reference needs a place to point at.
pub trait Resume<S> {
    type Opened<'a>
    where
        S: 'a;
    type Items<'a>
    where
        S: 'a;

    fn open(state: &mut S) -> Self::Opened<'_>;
    fn items<'a>(opened: &'a Self::Opened<'a>) -> Self::Items<'a>;
}

impl<I, Why> Start<I> for AsItIs<Why> {
    type State = I;

    #[inline(always)]
    fn start(items: I) -> I {
        items
    }
}

impl<I, Why> Resume<I> for AsItIs<Why> {
    type Opened<'a>
        = Cell<Option<&'a mut I>>
    where
        I: 'a;
    type Items<'a>
        = &'a mut I
    where
        I: 'a;

    #[inline(always)]
    fn open(state: &mut I) -> Self::Opened<'_> {
        Cell::new(Some(state))
    }

    #[inline(always)]
    fn items<'a>(opened: &'a Self::Opened<'a>) -> Self::Items<'a> {
        opened.take().unwrap_or_else(|| stuck())
    }
}

impl<How, I: Bounded<Item: Keep<How>>> Start<I> for Copies<How> {
    type State = Items<<I::Item as Keep<How>>::Kept>;

    fn start(items: I) -> Self::State {
        Items::new(items.round().map(Keep::keep).collect(), 0, I::CYCLES)
    }
}

impl<How, K: Lend> Resume<Items<K>> for Copies<How> {
    type Opened<'a> = (&'a Items<K>, Vec<K::Inner<'a>>);
    type Items<'a> = Lending<'a, K>;

    fn open(state: &mut Items<K>) -> Self::Opened<'_> {
        (state, inner_of_each(&state.items))
    }

    fn items<'a>((state, inner): &'a Self::Opened<'a>) -> Self::Items<'a> {
        Lending(state, inner)
    }
}

/// An iterator whose item type is known before its own is.
pub struct Typed<I, T>(I, PhantomData<T>);

impl<I: Iterator<Item = T>, T> Iterator for Typed<I, T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        self.0.next()
    }

    #[inline(always)]
    fn nth(&mut self, n: usize) -> Option<T> {
        self.0.nth(n)
    }
}

/// Carries the type `I` of the iterator that was written, and its way `W`.
pub struct Source<I, W>(PhantomData<fn() -> (I, W)>);

impl<I: Iterator, W> Source<I, W> {
    pub const NEW: Self = Self(PhantomData);

    pub fn link(&self, _: &I) {}

    pub fn link_items<J>(&self, _: &Typed<J, I::Item>) {}

    pub fn probe<M, H>(&self) -> IfPlain<I, M, H> {
        stuck()
    }

    /// For one that borrows nothing but constants.
    pub fn probe_static<M, H>(&self) -> IfCaptured<I, M, H> {
        stuck()
    }

    pub fn is(&self, _: W) {}

    pub fn checked(&self) -> PhantomData<(I::Item, W)> {
        PhantomData
    }

    #[inline(always)]
    pub fn start<J>(&self, items: J) -> W::State
    where
        W: Start<J>,
    {
        W::start(items)
    }

    #[inline(always)]
    pub fn open<'a, S>(&self, state: &'a mut S) -> (W::Opened<'a>, PhantomData<S>)
    where
        W: Resume<S>,
    {
        (W::open(state), PhantomData)
    }

    #[inline(always)]
    pub fn items<'a, S: 'a, T>(
        &self,
        (opened, _): &'a (W::Opened<'a>, PhantomData<S>),
    ) -> Typed<W::Items<'a>, T>
    where
        W: Resume<S>,
    {
        Typed(W::items(opened), PhantomData)
    }
}

/// An item that ends in a borrow, as those of `enumerate`, a map and a query do.
pub trait EndsShared<H> {}
impl<'a, T: ?Sized, H> EndsShared<H> for &'a T where &'a T: SharedBorrow<H> {}
impl<A, B: EndsShared<H>, H> EndsShared<H> for (A, B) {}

probes! {
    IfPlain [T: Plain<M>] => AsItIs<Owns>,
    IfOfPlain [T: Finite<Item: Plain<M>>] => Copies<Whole>,
    IfOneDeep [T: Bounded<Item: Plain<OneDeep<M>> + Keep<Flat>>] => Copies<Flat>,
    IfNested [T: Bounded<Item: Keep<Nested>>] => Copies<Nested>,
    IfFlat [T: Bounded<Item: Keep<Flat>>] => Copies<Flat>,
    IfOwnFirst [T: Finite<Item: Keep<(Whole, Flat)>>] => Copies<(Whole, Flat)>,
    IfShared [T: Bounded<Item: EndsShared<H>>] => AsItIs<NotCloneable>,
    IfOwnLast [T: Finite<Item: Keep<(Flat, Whole)>>] => Copies<(Flat, Whole)>,
    IfFinite [T: Finite] => Copies<Whole>,
    IfBorrow [&'static (): SharedBorrow<H>] => AsItIs<Endless>,
    Otherwise
}

probes! {
    IfCaptured [T: Capture] => AsItIs<Owns>,
    IfStatic [T: Finite] => Copies<Whole>,
    IfCycle [T: Bounded<Item: Plain<BorrowedText> + Keep<Flat>>] => Copies<Flat>,
    Otherwise
}
