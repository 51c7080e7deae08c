//! Where the items of a loop come from: its own iterator, or a copy of what that would give.

use std::cell::Cell;
use std::marker::PhantomData;

use super::super::inert::SharedBorrow;
use super::super::iter::{load_rest, save_rest};
use super::super::stuck;
use super::copies::{Flat, Keep, Lend, Nested, Whole, inner_of_each};
use super::finite::{Bounded, Finite};
use super::plain::{BorrowedText, OneDeep, Plain};
use super::ways::{AsItIs, Copies, Endless, Mutable, NotCloneable, Otherwise, Owns};
use crate::capture::{Data, HeldSignals, Loader, Saver};
use crate::{Capture, Result};

/// The items that were copied at the head of a loop.
pub struct Items<K> {
    items: Vec<K>,
    next: Cell<usize>,
    cycles: bool,
}

const CYCLE: &str = "cycle";

impl<K> Items<K> {
    fn new(items: Vec<K>, cycles: bool) -> Self {
        Self { items, next: Cell::new(0), cycles }
    }

    /// Those still to come, in their order; of a cycle, one round.
    fn rest(&self) -> impl Iterator<Item = &K> {
        let (passed, rest) = self.items.split_at(self.next.get());
        rest.iter().chain(if self.cycles { passed } else { &[] })
    }
}

impl<K: Capture> Capture for Items<K> {
    fn copy(&self) -> Result<Self> {
        Ok(Self::new(self.rest().map(K::copy).collect::<Result<_>>()?, self.cycles))
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let rest = save_rest(self.rest(), saver)?;
        Ok(if self.cycles { Data::tagged(CYCLE, rest) } else { rest })
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let round = data.untag(CYCLE);
        Ok(Self::new(load_rest(round.unwrap_or(data), loader)?, round.is_some()))
    }

    fn __find_signals(&self, found: &mut HeldSignals) {
        found.find_in(self.rest());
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
pub trait Resume<S: 'static> {
    type Opened<'a>;
    type Items<'a>;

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

impl<I: 'static, Why> Resume<I> for AsItIs<Why> {
    type Opened<'a> = Cell<Option<&'a mut I>>;
    type Items<'a> = &'a mut I;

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
        Items::new(items.round().map(Keep::keep).collect(), I::CYCLES)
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

/// Carries the type `I` of the iterator that was written, its way `W`, and the type `S` of what
/// stands for it in the slot.
pub struct Source<I, W, S>(PhantomData<fn() -> (I, W, S)>);

impl<I: Iterator, W, S: 'static> Source<I, W, S> {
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
    pub fn start<J>(&self, items: J) -> S
    where
        W: Start<J, State = S>,
    {
        W::start(items)
    }

    #[inline(always)]
    pub fn open<'a>(&self, state: &'a mut S) -> W::Opened<'a>
    where
        W: Resume<S>,
    {
        W::open(state)
    }

    #[inline(always)]
    pub fn items<'a, T>(&self, opened: &'a W::Opened<'a>) -> Typed<W::Items<'a>, T>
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

pub trait EndsMutable {}
impl<T: ?Sized> EndsMutable for &mut T {}
impl<A, B: EndsMutable> EndsMutable for (A, B) {}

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
    IfMutable [T: Iterator<Item: EndsMutable>] => AsItIs<Mutable>,
    IfBorrow [&'static (): SharedBorrow<H>] => AsItIs<Endless>,
    Otherwise
}

probes! {
    IfCaptured [T: Capture] => AsItIs<Owns>,
    IfStatic [T: Finite] => Copies<Whole>,
    IfCycle [T: Bounded<Item: Plain<BorrowedText> + Keep<Flat>>] => Copies<Flat>,
    Otherwise
}
