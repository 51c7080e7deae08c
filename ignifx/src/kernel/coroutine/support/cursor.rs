//! What passes between a machine and its step closure.

use std::any::TypeId;

use super::yields::{Holder, Yield};
use crate::coroutine::Checkpoint;
use crate::coroutine::scheduler::PollState;
use crate::coroutine::waits::{Awaitable, Examined, PollCtx};
use crate::{Ctx, Error, World};

/// Tells the step closure which arm to run, and learns how that was left.
pub struct Cursor {
    pub(super) arm: u32,
    stage: Stage,
    pub(super) left: Left,
}

/// How far the wait that an arm starts with has got.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// The arm was jumped to. If it is the arm that makes its wait, that is still to do.
    Make,
    Begin,
    Poll,
}

pub enum Left {
    /// By `return`, written or hidden.
    Finished,
    Jumped,
    Waiting,
    MadeWait,
    /// It has made a local or a wait that a save lacked.
    Remade,
    AtCheckpoint,
}

impl Cursor {
    #[inline(always)]
    pub(super) fn new(arm: u32, stage: Stage) -> Self {
        Self { arm, stage, left: Left::Finished }
    }

    #[inline(always)]
    pub fn makes_wait(&self) -> bool {
        self.stage == Stage::Make
    }

    #[inline(always)]
    pub fn leave(&mut self, how: Left) {
        self.left = how;
    }

    #[inline(always)]
    pub fn arm(&self) -> u32 {
        self.arm
    }

    #[inline(always)]
    pub fn jump(&mut self, arm: u32) {
        (self.arm, self.left) = (arm, Left::Jumped);
    }

    /// Leaves an arm that could not be lent a sibling. One that has not begun waits for whoever
    /// started it to give the sibling back.
    #[cold]
    pub fn lacks_sibling(&mut self, error: Error, poll: &mut PollState) {
        self.left = Left::Waiting;
        if self.arm == 0 && error.code() == crate::Code::BUSY {
            poll.ask_at_update();
        } else {
            poll.fail(error);
        }
    }
}

impl<Path, W> Yield<Path, W> {
    /// Asks the wait that the arm starts with, and drops it if it is over.
    #[inline(always)]
    pub fn advance<H, T: Holder<Path, W> + ?Sized>(
        &self,
        (cursor, waits, poll): (&mut Cursor, &mut T, &mut PollState),
        examined: Examined,
        host: &mut H,
        cx: &mut Ctx,
        mut conditions: impl FnMut(u32, &mut H, &mut Ctx) -> bool,
    ) -> Option<W::Output>
    where
        W: Awaitable<H>,
    {
        let Some(wait) = waits.get() else { super::stuck() };
        let (begins, conditions) = (cursor.stage != Stage::Poll, &mut conditions);
        if begins && TypeId::of::<W>() == TypeId::of::<Checkpoint>() {
            cursor.left = Left::AtCheckpoint;
            return None;
        }
        let result = wait.advance(&mut PollCtx { begins, host, cx, state: poll, conditions });
        if W::IS_GROUP && !poll.member_errors.is_empty() {
            report_ignored_errors(examined, cx, poll);
        }
        if result.is_some() {
            poll.note_resumed();
            waits.clear();
        } else {
            cursor.left = Left::Waiting;
        }
        result
    }

    /// As [`advance`](Self::advance), at a yield that a load may have left with no wait.
    #[inline(always)]
    pub fn advance_or_pass<H, T: Holder<Path, W> + ?Sized>(
        &self,
        (cursor, waits, poll): (&mut Cursor, &mut T, &mut PollState),
        examined: Examined,
        host: &mut H,
        cx: &mut Ctx,
        conditions: impl FnMut(u32, &mut H, &mut Ctx) -> bool,
    ) -> Option<Option<W::Output>>
    where
        W: Awaitable<H>,
    {
        if waits.get().is_none() {
            std::hint::cold_path();
            return Some(None);
        }
        self.advance((cursor, waits, poll), examined, host, cx, conditions).map(Some)
    }
}

#[cold]
fn report_ignored_errors(examined: Examined, world: &mut World, poll: &mut PollState) {
    let errors = std::mem::take(&mut poll.member_errors).into_iter();
    errors.filter(|error| !error.is_among(examined)).for_each(|error| error.report(world));
}
