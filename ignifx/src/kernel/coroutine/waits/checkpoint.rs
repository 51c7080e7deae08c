//! Where a coroutine goes back to when a patch leaves it no place to go on from.

use super::{Awaitable, PollCtx, Suspended, Yieldable};
use crate::Capture;

/// What [`checkpoint`] gives.
#[derive(Clone, Copy, Debug, Capture)]
#[must_use = "a checkpoint does nothing until it is yielded"]
#[non_exhaustive]
pub struct Checkpoint;

/// Marks a place from which the coroutine can safely run again: `yield checkpoint("boss")`.
///
/// It takes no time, and keeps a copy of the coroutine's variables. If a save is loaded by a build
/// in which the coroutine cannot go on, it goes back here rather than to its start. The name has to
/// be a literal, and finds the place again in that build.
pub fn checkpoint(_name: &'static str) -> Checkpoint {
    Checkpoint
}

impl Suspended for Checkpoint {}

impl<H> Awaitable<H> for Checkpoint {
    type Output = ();
    type Values = ();

    fn advance(&mut self, poll: &mut PollCtx<H>) -> Option<()> {
        (!poll.is_over()).then_some(())
    }
}

impl<H> Yieldable<H> for Checkpoint {
    type Wait = Self;

    fn into_awaitable(self) -> Self {
        self
    }
}

/// What `on_coroutine_reset` is told: after a patch or a hot reload, one of the script's coroutines
/// could not go on from where it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CoroutineReset {
    /// The name that its function had.
    pub name: String,
    /// What it does instead.
    pub fallback: Fallback,
}

/// What becomes of a coroutine that cannot go on from where it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fallback {
    /// It goes back to the [`checkpoint`] of this name, at the next Update.
    Checkpoint(&'static str),
    /// It starts over at the next Update, with the arguments that it was given.
    Start,
    /// It has ended.
    End,
}
