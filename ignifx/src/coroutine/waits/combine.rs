//! Waiting for the first or for all of several waits.

use std::convert::Infallible;

use super::{Awaitable, Conditions, Suspended, Yieldable};
use crate::coroutine::Site;
use crate::coroutine::scheduler::Turn;
use crate::{Code, Ctx, Error, World};

/// See [`first_of`].
#[must_use = "a wait does nothing unless it is yielded"]
pub struct FirstOf<Waits>(Waits);

/// See [`all_of`].
#[must_use = "a wait does nothing unless it is yielded"]
pub struct AllOf<Waits>(Waits);

/// Waits for the first of several waits to end, and cancels the others. Ties go to the earlier one.
///
/// A tuple of two to six gives a [`Winner`]. An array or `Vec` gives the winner's index and value;
/// an empty one fails the coroutine with IGX-2223.
pub fn first_of<Waits>(waits: Waits) -> FirstOf<Waits> {
    FirstOf(waits)
}

/// Waits for several waits side by side, and gives all their values.
///
/// A tuple of two to six gives a tuple. An array or `Vec` gives a `Vec`.
pub fn all_of<Waits>(waits: Waits) -> AllOf<Waits> {
    AllOf(waits)
}

/// Which wait of a [`first_of`] ended first, with its value. A `match` needs only the variants
/// that the tuple has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is its position")]
pub enum Winner<A, B, C = Infallible, D = Infallible, E = Infallible, F = Infallible> {
    First(A),
    Second(B),
    Third(C),
    Fourth(D),
    Fifth(E),
    Sixth(F),
}

/// One wait of several. It is dropped as soon as it is over.
pub enum Member<W, T> {
    Waiting(W),
    Over(T),
    Gone,
}

type MemberFor<H, Y> = Member<<Y as Yieldable<H>>::Wait, Value<H, Y>>;
type Value<H, Y> = <<Y as Yieldable<H>>::Wait as Awaitable<H>>::Output;

impl<W: Suspended, T> Member<W, T> {
    /// Says whether the wait is over.
    fn advance<H>(
        &mut self,
        begins: bool,
        host: &mut H,
        cx: &mut Ctx,
        turn: &mut Turn,
        conditions: &mut Conditions<H>,
    ) -> bool
    where
        W: Awaitable<H, Output = T>,
    {
        // An earlier member may have stopped the coroutine, which no later one may then revive.
        if let Self::Waiting(wait) = self
            && !turn.is_over(cx)
            && let Some(value) = wait.advance(begins, host, cx, turn, conditions)
        {
            *self = Self::Over(value);
        }
        matches!(self, Self::Over(_))
    }

    fn take(&mut self) -> Option<T> {
        match std::mem::replace(self, Self::Gone) {
            Self::Over(value) => Some(value),
            _ => None,
        }
    }
}

impl<W: Suspended, T: 'static> Suspended for Member<W, T> {
    fn cancel(&mut self, world: &mut World) {
        if let Self::Waiting(wait) = self {
            wait.cancel(world);
        }
        *self = Self::Gone;
    }

    fn trace(&self, sites: &mut Vec<Site>) {
        if let Self::Waiting(wait) = self {
            wait.trace(sites);
        }
    }
}

/// A [`FirstOf`] under way.
pub struct Race<Members>(Members);

/// An [`AllOf`] under way.
pub struct Gathering<Members>(Members);

macro_rules! tuples {
    ($(($($wait:ident $value:ident $index:tt $variant:ident),*))*) => {$(
        tuples!(@shared FirstOf Race $($wait $value $index)*);
        tuples!(@shared AllOf Gathering $($wait $value $index)*);

        impl<H, $($wait: Awaitable<H, Output = $value>, $value: 'static),*> Awaitable<H>
            for Race<($(Member<$wait, $value>,)*)>
        {
            type Output = Winner<$($value),*>;

            fn advance(
                &mut self,
                begins: bool,
                host: &mut H,
                cx: &mut Ctx,
                turn: &mut Turn,
                conditions: &mut Conditions<H>,
            ) -> Option<Self::Output> {
                $(if self.0.$index.advance(begins, host, cx, turn, conditions) {
                    let winner = self.0.$index.take().map(Winner::$variant);
                    self.cancel(cx);
                    return winner;
                })*
                None
            }
        }

        impl<H, $($wait: Awaitable<H, Output = $value>, $value: 'static),*> Awaitable<H>
            for Gathering<($(Member<$wait, $value>,)*)>
        {
            type Output = ($($value,)*);

            fn advance(
                &mut self,
                begins: bool,
                host: &mut H,
                cx: &mut Ctx,
                turn: &mut Turn,
                conditions: &mut Conditions<H>,
            ) -> Option<Self::Output> {
                if $(self.0.$index.advance(begins, host, cx, turn, conditions))&* {
                    return Some(($(self.0.$index.take()?,)*));
                }
                None
            }
        }
    )*};
    (@shared $written:ident $running:ident $($wait:ident $value:ident $index:tt)*) => {
        impl<H, $($wait: Yieldable<H>),*> Yieldable<H> for $written<($($wait,)*)>
        where
            $(Value<H, $wait>: 'static,)*
        {
            type Wait = $running<($(MemberFor<H, $wait>,)*)>;

            fn into_awaitable(self) -> Self::Wait {
                $running(($(Member::Waiting(self.0.$index.into_awaitable()),)*))
            }
        }

        impl<$($wait: Suspended),*> Suspended for $running<($($wait,)*)> {
            fn cancel(&mut self, world: &mut World) {
                $(self.0.$index.cancel(world);)*
            }

            fn trace(&self, sites: &mut Vec<Site>) {
                $(self.0.$index.trace(sites);)*
            }
        }
    };
}

tuples! {
    (A Av 0 First, B Bv 1 Second)
    (A Av 0 First, B Bv 1 Second, C Cv 2 Third)
    (A Av 0 First, B Bv 1 Second, C Cv 2 Third, D Dv 3 Fourth)
    (A Av 0 First, B Bv 1 Second, C Cv 2 Third, D Dv 3 Fourth, E Ev 4 Fifth)
    (A Av 0 First, B Bv 1 Second, C Cv 2 Third, D Dv 3 Fourth, E Ev 4 Fifth, F Fv 5 Sixth)
}

macro_rules! lists {
    ($($written:ident $running:ident)*) => {$(
        impl<H, Y: Yieldable<H>> Yieldable<H> for $written<Vec<Y>>
        where
            Value<H, Y>: 'static,
        {
            type Wait = $running<Vec<MemberFor<H, Y>>>;

            fn into_awaitable(self) -> Self::Wait {
                $running(self.0.into_iter().map(|wait| Member::Waiting(wait.into_awaitable())).collect())
            }
        }

        impl<H, Y: Yieldable<H>, const N: usize> Yieldable<H> for $written<[Y; N]>
        where
            Value<H, Y>: 'static,
        {
            type Wait = $running<Vec<MemberFor<H, Y>>>;

            fn into_awaitable(self) -> Self::Wait {
                $written(Vec::from(self.0)).into_awaitable()
            }
        }

        impl<M: Suspended> Suspended for $running<Vec<M>> {
            fn cancel(&mut self, world: &mut World) {
                self.0.iter_mut().for_each(|member| member.cancel(world));
            }

            fn trace(&self, sites: &mut Vec<Site>) {
                self.0.iter().for_each(|member| member.trace(sites));
            }
        }
    )*};
}

lists!(FirstOf Race AllOf Gathering);

impl<H, W: Awaitable<H, Output = T>, T: 'static> Awaitable<H> for Race<Vec<Member<W, T>>> {
    type Output = (usize, T);

    fn advance(
        &mut self,
        begins: bool,
        host: &mut H,
        cx: &mut Ctx,
        turn: &mut Turn,
        conditions: &mut Conditions<H>,
    ) -> Option<(usize, T)> {
        if self.0.is_empty() {
            turn.fail(Error::new(
                Code::NOTHING_TO_WAIT_FOR,
                "`first_of` was given no waits, so it would never end",
            ));
        }
        let index = self
            .0
            .iter_mut()
            .position(|member| member.advance(begins, host, cx, turn, conditions))?;
        let value = self.0[index].take();
        self.cancel(cx);
        Some((index, value?))
    }
}

impl<H, W: Awaitable<H, Output = T>, T: 'static> Awaitable<H> for Gathering<Vec<Member<W, T>>> {
    type Output = Vec<T>;

    fn advance(
        &mut self,
        begins: bool,
        host: &mut H,
        cx: &mut Ctx,
        turn: &mut Turn,
        conditions: &mut Conditions<H>,
    ) -> Option<Vec<T>> {
        let mut are_over = true;
        for member in &mut self.0 {
            are_over &= member.advance(begins, host, cx, turn, conditions);
        }
        are_over.then(|| self.0.iter_mut().filter_map(Member::take).collect())
    }
}
