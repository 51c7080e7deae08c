//! One wait of several.

use std::any::Any;

use super::{Awaitable, Conditions, Suspended};
use crate::coroutine::scheduler::Turn;
use crate::coroutine::support::Guaranteed;
use crate::coroutine::{CoroutineHandle, Site};
use crate::{Capture, Ctx, Failure, FailureSource, Result, World};

/// The wait is dropped as soon as it is over.
#[derive(Capture)]
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub enum Member<W, T> {
    #[capture(rename = "waiting")]
    Waiting(W),
    #[capture(rename = "over")]
    Over(T),
    #[capture(rename = "gone")]
    Gone,
}

impl<W, T> Member<W, T> {
    /// Gives the wait's value, if it ends now.
    pub(super) fn poll<H>(
        &mut self,
        begins: bool,
        host: &mut H,
        cx: &mut Ctx,
        turn: &mut Turn,
        conditions: &mut Conditions<H>,
    ) -> Option<W::Output>
    where
        W: Awaitable<H>,
    {
        let Self::Waiting(wait) = self else { return None };
        // An earlier member may have stopped the coroutine, which no later one may then revive.
        if turn.is_over(cx) {
            return None;
        }
        let value = wait.advance(begins, host, cx, turn, conditions)?;
        *self = Self::Gone;
        Some(value)
    }

    /// Keeps the wait's value, and says whether there is one.
    pub(super) fn gather<H>(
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
        if let Some(value) = self.poll(begins, host, cx, turn, conditions) {
            *self = Self::Over(value);
        }
        matches!(self, Self::Over(_))
    }

    pub(super) fn take(&mut self) -> Option<T> {
        match std::mem::replace(self, Self::Gone) {
            Self::Over(value) => Some(value),
            _ => None,
        }
    }
}

#[diagnostic::do_not_recommend]
impl<W: Guaranteed, T> Guaranteed for Member<W, T> {}

impl<W: Suspended, T: 'static> Suspended for Member<W, T> {
    fn cancel(&mut self, world: &mut World) {
        match self {
            Self::Waiting(wait) => wait.cancel(world),
            // The coroutine will never get to see it.
            Self::Over(value) => {
                if let Some(Err(error)) = (value as &dyn Any).downcast_ref::<Result>() {
                    world.report(Failure::new(FailureSource::Coroutine, "all_of", error.clone()));
                }
            }
            Self::Gone => {}
        }
        *self = Self::Gone;
    }

    fn trace(&self, sites: &mut Vec<Site>) {
        if let Self::Waiting(wait) = self {
            wait.trace(sites);
        }
    }

    fn restored(&mut self, world: &mut World, coroutine: CoroutineHandle) {
        if let Self::Waiting(wait) = self {
            wait.restored(world, coroutine);
        }
    }

    fn minds_restores() -> bool {
        W::minds_restores()
    }
}
