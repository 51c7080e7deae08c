//! Waiting for the first or for all of several waits.

use std::convert::Infallible;

use super::member::Member;
use super::race::Round;
use super::{Awaitable, BlockedFrames, Blocker, PollCtx, Suspended, Yieldable};
use crate::coroutine::support::Guaranteed;
use crate::{Capture, Code, Error};

/// See [`first_of`].
#[derive(Capture, Debug)]
#[must_use = "a wait does nothing unless it is yielded"]
pub struct FirstOf<Waits>(Waits);

/// See [`all_of`].
#[derive(Capture, Debug)]
#[must_use = "a wait does nothing unless it is yielded"]
pub struct AllOf<Waits>(Waits);

/// Waits for the first of several waits to end, and cancels the others. Ties go to the earlier one.
///
/// A tuple of two to six gives a [`Winner`]. An array or `Vec` gives the winner's index and value;
/// an empty one fails the coroutine with IGX-2223.
///
/// A member's `Err` is its value, and is reported if the coroutine does not look at it. A member
/// that can never end drops out, and when all have, the coroutine fails with IGX-2224.
///
/// ```
/// use ignifx::prelude::*;
///
/// coroutine!(
///     fn race(world: &mut World) {
///         let name = match yield first_of((wait_seconds(9.0), wait_next_frame())) {
///             Winner::First(()) => "Tortoise",
///             Winner::Second(()) => "Hare",
///         };
///         world.spawn(name);
///     }
/// );
///
/// let mut app = App::headless();
/// app.coroutines().start(race());
/// app.step(0.1)?;
/// assert!(app.world().find_by_name("Hare").is_some());
/// # Ok::<(), ignifx::Error>(())
/// ```
pub fn first_of<Waits>(waits: Waits) -> FirstOf<Waits> {
    FirstOf(waits)
}

/// Waits for several waits side by side, and gives all their values.
///
/// A tuple of two to six gives a tuple. An array or `Vec` gives a `Vec`.
///
/// A member's `Err` is its value, and the rest go on. It is reported if the coroutine does not look
/// at it. A member that can never end fails the coroutine with IGX-2224.
pub fn all_of<Waits>(waits: Waits) -> AllOf<Waits> {
    AllOf(waits)
}

/// Which wait of a [`first_of`] ended first, with its value. A `match` needs only the variants
/// that the tuple has.
#[derive(Capture, Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is its position")]
#[expect(clippy::exhaustive_enums, reason = "games match on it")]
pub enum Winner<A, B, C = Infallible, D = Infallible, E = Infallible, F = Infallible> {
    First(A),
    Second(B),
    Third(C),
    Fourth(D),
    Fifth(E),
    Sixth(F),
}

type Awaited<H, Y> = <Y as Yieldable<H>>::Wait;
type Value<H, Y> = <Awaited<H, Y> as Awaitable<H>>::Output;

/// A member of a [`Race`], whose value is never kept.
type Racer<H, Y> = Member<Awaited<H, Y>, ()>;
type Gatherer<H, Y> = Member<Awaited<H, Y>, Value<H, Y>>;

/// A [`FirstOf`] under way.
#[derive(Capture)]
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub struct Race<Members>(Members);

/// An [`AllOf`] under way.
#[derive(Capture)]
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub struct Gathering<Members>(Members);

macro_rules! tuples {
    ($(($($wait:ident $value:ident $index:tt $variant:ident),*))*) => {$(
        tuples!(@shared FirstOf Race Racer Any $($wait $value $index)*);
        tuples!(@shared AllOf Gathering Gatherer All $($wait $value $index)*);

        impl<H, $($wait: Awaitable<H, Output = $value>, $value: 'static),*> Awaitable<H>
            for Race<($(Member<$wait, ()>,)*)>
        {
            type Output = Winner<$($value),*>;
            type Values = ($($wait::Values,)*);
            const IS_GROUP: bool = true;

            fn can_fail(&self) -> bool {
                $(self.0.$index.can_fail())||*
            }

            fn advance(&mut self, poll: &mut PollCtx<H>) -> Option<Self::Output> {
                let (mut round, mut winner) = (Round::default(), None);
                $(if let Some(value) = round.ask(&mut self.0.$index, $index, poll) {
                    winner = Some(Winner::$variant(value));
                })*
                round.end(self, poll).then_some(winner)?
            }
        }

        impl<H, $($wait: Awaitable<H, Output = $value>, $value: 'static),*> Awaitable<H>
            for Gathering<($(Member<$wait, $value>,)*)>
        {
            type Output = ($($value,)*);
            type Values = ($($wait::Values,)*);
            const IS_GROUP: bool = true;

            fn can_fail(&self) -> bool {
                $(self.0.$index.can_fail())||*
            }

            fn advance(&mut self, poll: &mut PollCtx<H>) -> Option<Self::Output> {
                if $(self.0.$index.gather(poll))&* {
                    return Some(($(self.0.$index.take($index, poll.state)?,)*));
                }
                None
            }
        }
    )*};
    (
        @shared $written:ident $running:ident $member:ident $needs:ident
        $($wait:ident $value:ident $index:tt)*
    ) => {
        impl<H, $($wait: Yieldable<H>),*> Yieldable<H> for $written<($($wait,)*)>
        where
            $(Value<H, $wait>: 'static,)*
        {
            type Wait = $running<($($member<H, $wait>,)*)>;

            fn into_awaitable(self) -> Self::Wait {
                $running(($(Member::new(self.0.$index.into_awaitable()),)*))
            }
        }

        impl<$($wait: Suspended),*> Suspended for $running<($($wait,)*)> {
            fn each_inner(&self, visit: &mut dyn FnMut(&dyn Suspended)) {
                $(visit(&self.0.$index);)*
            }

            fn each_inner_mut(&mut self, visit: &mut dyn FnMut(&mut dyn Suspended)) {
                $(visit(&mut self.0.$index);)*
            }

            fn blocker<'a>(&'a self, frames: &mut BlockedFrames<'a>) -> Option<Blocker> {
                Some(Blocker::$needs(vec![$(self.0.$index.blocker(frames)?),*]))
            }

            fn needs_restore() -> bool {
                $($wait::needs_restore())||*
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($wait: Guaranteed),*> Guaranteed for $running<($($wait,)*)> {}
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
    ($($written:ident $running:ident $member:ident $needs:ident)*) => {$(
        impl<H, Y: Yieldable<H>> Yieldable<H> for $written<Vec<Y>>
        where
            Value<H, Y>: 'static,
        {
            type Wait = $running<Vec<$member<H, Y>>>;

            fn into_awaitable(self) -> Self::Wait {
                $running(self.0.into_iter().map(|wait| Member::new(wait.into_awaitable())).collect())
            }
        }

        impl<H, Y: Yieldable<H>, const N: usize> Yieldable<H> for $written<[Y; N]>
        where
            Value<H, Y>: 'static,
        {
            type Wait = $running<Vec<$member<H, Y>>>;

            fn into_awaitable(self) -> Self::Wait {
                $written(Vec::from(self.0)).into_awaitable()
            }
        }

        impl<M: Suspended> Suspended for $running<Vec<M>> {
            fn each_inner(&self, visit: &mut dyn FnMut(&dyn Suspended)) {
                self.0.iter().for_each(|member| visit(member));
            }

            fn each_inner_mut(&mut self, visit: &mut dyn FnMut(&mut dyn Suspended)) {
                self.0.iter_mut().for_each(|member| visit(member));
            }

            fn blocker<'a>(&'a self, frames: &mut BlockedFrames<'a>) -> Option<Blocker> {
                let members = self.0.iter().map(|member| member.blocker(frames));
                members.collect::<Option<_>>().map(Blocker::$needs)
            }

            fn needs_restore() -> bool {
                M::needs_restore()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<M: Guaranteed> Guaranteed for $running<Vec<M>> {}
    )*};
}

lists!(FirstOf Race Racer Any AllOf Gathering Gatherer All);

impl<H, W: Awaitable<H, Output = T>, T: 'static> Awaitable<H> for Race<Vec<Member<W, ()>>> {
    type Output = (usize, T);
    type Values = [W::Values; 1];
    const IS_GROUP: bool = true;

    fn can_fail(&self) -> bool {
        self.0.iter().any(Member::can_fail)
    }

    fn advance(&mut self, poll: &mut PollCtx<H>) -> Option<(usize, T)> {
        if self.0.is_empty() {
            let message = "`first_of` was given no waits, so it would never end";
            poll.state.fail(Error::new(Code::NOTHING_TO_WAIT_FOR, message));
        }
        let (mut round, mut winner) = (Round::default(), None);
        for (index, member) in self.0.iter_mut().enumerate() {
            if let Some(value) = round.ask(member, 1, poll) {
                winner = Some((index, value));
            }
        }
        round.end(self, poll).then_some(winner)?
    }
}

impl<H, W: Awaitable<H, Output = T>, T: 'static> Awaitable<H> for Gathering<Vec<Member<W, T>>> {
    type Output = Vec<T>;
    type Values = [W::Values; 1];
    const IS_GROUP: bool = true;

    fn can_fail(&self) -> bool {
        self.0.iter().any(Member::can_fail)
    }

    fn advance(&mut self, poll: &mut PollCtx<H>) -> Option<Vec<T>> {
        let mut are_over = true;
        for member in &mut self.0 {
            are_over &= member.gather(poll);
        }
        // No pattern takes a `Vec` apart, so the position in it does not matter.
        are_over
            .then(|| self.0.iter_mut().filter_map(|member| member.take(0, poll.state)).collect())
    }
}
