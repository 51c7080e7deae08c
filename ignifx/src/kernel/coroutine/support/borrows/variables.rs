//! A variable that may borrow, on its way into its slot and out of it.

use std::cell::Cell;
use std::marker::PhantomData;

use super::super::inert::SharedBorrow;
use super::super::{Class, DropKind, Slot, stuck};
use super::copies::{Flat, Keep, Lend, Nested};
use super::plain::{OneDeep, Plain};
use super::ways::{AsItIs, Copies, NotCloneable, Otherwise, Owns, Way};

pub trait Store<T> {
    type Stored;

    fn store(value: T) -> Self::Stored;
}

/// It takes two steps, since a nested reference needs a place to point at.
pub trait Restore<S> {
    type Opened<'a>
    where
        S: 'a;
    type Value<'a>
    where
        S: 'a;

    fn open(stored: &mut Option<S>) -> Self::Opened<'_>;
    fn value<'a>(opened: &'a Self::Opened<'a>) -> Self::Value<'a>;
    /// What to store for a value that has not changed, unless the old copy will do.
    fn put_back<'a>(value: Self::Value<'a>) -> Option<S>
    where
        S: 'a;
}

impl<T, Why> Store<T> for AsItIs<Why> {
    type Stored = T;

    #[inline(always)]
    fn store(value: T) -> T {
        value
    }
}

impl<S, Why> Restore<S> for AsItIs<Why> {
    type Opened<'a>
        = Cell<Option<S>>
    where
        S: 'a;
    type Value<'a>
        = S
    where
        S: 'a;

    #[inline(always)]
    fn open(stored: &mut Option<S>) -> Cell<Option<S>> {
        Cell::new(stored.take())
    }

    #[inline(always)]
    fn value<'a>(opened: &'a Self::Opened<'a>) -> Self::Value<'a> {
        opened.take().unwrap_or_else(|| stuck())
    }

    #[inline(always)]
    fn put_back<'a>(value: Self::Value<'a>) -> Option<S>
    where
        S: 'a,
    {
        Some(value)
    }
}

impl<How, T: Keep<How>> Store<T> for Copies<How> {
    type Stored = T::Kept;

    fn store(value: T) -> T::Kept {
        value.keep()
    }
}

impl<How, S: Lend> Restore<S> for Copies<How> {
    type Opened<'a> = (&'a S, S::Inner<'a>);
    type Value<'a> = S::Lent<'a>;

    fn open(stored: &mut Option<S>) -> Self::Opened<'_> {
        let stored = stored.as_ref().unwrap_or_else(|| stuck());
        (stored, stored.inner())
    }

    fn value<'a>((stored, inner): &'a Self::Opened<'a>) -> Self::Value<'a> {
        stored.lend(Some(inner))
    }

    fn put_back<'a>(_: Self::Value<'a>) -> Option<S>
    where
        S: 'a,
    {
        None
    }
}

/// Carries the type `T` of a variable and its `Way` `W`. Code that runs never mentions `T`, so
/// each arm has lifetimes of its own.
pub struct Variable<T, W>(PhantomData<fn() -> (T, W)>);

impl<T, W> Variable<T, W> {
    pub const NEW: Self = Self(PhantomData);

    /// Stands for a slot that holds the variable's own type.
    pub fn typed(&self) -> Option<T> {
        stuck()
    }

    pub fn link_slot(&self, _: &Option<W::Stored>)
    where
        W: Store<T>,
    {
    }

    pub fn probe<M, H>(&self) -> IfPlain<T, M, H> {
        stuck()
    }

    /// For one that is only read, so that nothing needs it to be `'static`.
    pub fn probe_read<M, H>(&self) -> IfText<T, M, H> {
        stuck()
    }

    pub fn is(&self, _: W) {}

    pub fn checked(&self) -> PhantomData<(T, W)> {
        PhantomData
    }

    pub fn class<V: DropKind>(&self, _: &Class<T, V>) -> Class<T, W::Kind<V>>
    where
        W: Way,
    {
        stuck()
    }

    #[inline(always)]
    pub fn store<U>(&self, value: U) -> W::Stored
    where
        W: Store<U>,
    {
        W::store(value)
    }

    #[inline(always)]
    pub fn open<'a, S>(&self, stored: &'a mut Option<S>) -> W::Opened<'a>
    where
        W: Restore<S>,
    {
        W::open(stored)
    }

    #[inline(always)]
    pub fn value<'a, S: 'a>(&self, _: PhantomData<S>, opened: &'a W::Opened<'a>) -> W::Value<'a>
    where
        W: Restore<S>,
    {
        W::value(opened)
    }

    #[inline(always)]
    pub fn put_back<'a, S: 'a>(&self, _: PhantomData<S>, value: W::Value<'a>) -> Option<S>
    where
        W: Restore<S>,
    {
        W::put_back(value)
    }

    /// Empties the slot, and gives its type too.
    #[inline(always)]
    pub fn take<S>(&self, slot: &mut Option<S>) -> (Option<S>, PhantomData<S>) {
        (slot.take(), PhantomData)
    }

    #[inline(always)]
    pub fn through<'a, 'b, S>(&self, slot: &'a mut Slot<'b, S>) -> Through<'a, 'b, S, W> {
        Through(slot, PhantomData)
    }
}

/// A slot that takes a variable as it is in an arm.
pub struct Through<'a, 'b, S, W>(&'a mut Slot<'b, S>, PhantomData<W>);

impl<S, W> Through<'_, '_, S, W> {
    #[inline(always)]
    pub fn put<U>(self, value: U)
    where
        W: Store<U, Stored = S>,
        S: 'static, // IGX-2206: its type borrows; declare it in a block that ends before the yield
    {
        self.0.put(W::store(value));
    }
}

#[inline(always)]
pub fn either<S>(new: Option<S>, old: Option<S>) -> S {
    new.or(old).unwrap_or_else(|| stuck())
}

pub trait Text {}
impl Text for &str {}
impl Text for Option<&str> {}

// A type that waits for a literal's fallback passes for whatever is asked first.
probes! {
    IfText [T: Plain<super::BorrowedText>] => AsItIs<Owns>,
    IfOnlyText [T: Text] => Copies<Flat>,
    IfPlain [T: Plain<M>] => AsItIs<Owns>,
    IfOneDeep [T: Plain<OneDeep<M>> + Keep<Flat>] => Copies<Flat>,
    IfNested [T: Keep<Nested>] => Copies<Nested>,
    IfFlat [T: Keep<Flat>] => Copies<Flat>,
    IfShared [T: SharedBorrow<H>] => AsItIs<NotCloneable>,
    Otherwise
}
