//! The state of one poll of one coroutine.

use super::ClockKind;
use crate::Error;
use crate::coroutine::waits::MemberError;

/// Where in the frame a coroutine is being run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ResumePoint {
    Start,
    Update,
    FixedStep,
}

impl ResumePoint {
    /// The flag of a coroutine that wants the same pass again.
    #[inline(always)]
    pub(super) fn repeat_flag(self) -> PollFlags {
        if self == Self::Update { PollFlags::AT_UPDATE } else { PollFlags::AT_FIXED_STEP }
    }
}

bitflags::bitflags! {
    /// The outcome of a poll. It is 32 bits wide, since a byte that is stored and then loaded as
    /// part of a word stalls the processor.
    #[derive(Clone, Copy, PartialEq)]
    pub(super) struct PollFlags: u32 {
        const AT_UPDATE = 1;
        const AT_FIXED_STEP = 1 << 1;
        const AT_ALARM = 1 << 2;
        /// A wait ended, so the body ran.
        const RESUMED = 1 << 3;
        const ENDED = 1 << 4;
        /// It has ended only because a wait can never end.
        const GIVEN_UP = 1 << 5;
    }
}

/// Tells a wait where in the frame it is, and collects when it wants to be asked again.
pub struct PollState {
    point: ResumePoint,
    pub(super) flags: PollFlags,
    /// The earliest readings asked for, by [`ClockKind`].
    pub(super) alarms: [f64; 2],
    pub(super) failure: Option<Error>,
    /// The errors in the value of the `first_of` or `all_of` that has just ended.
    pub(in crate::kernel::coroutine) member_errors: Vec<MemberError>,
    /// Whether a wait for the clock has ended. A `first_of` clears it before it asks a member.
    pub(in crate::kernel::coroutine) ended_by_clock: bool,
    /// Whether the member that is being asked has lost already.
    pub(in crate::kernel::coroutine) is_loser: bool,
}

impl PollState {
    pub(super) fn at(point: ResumePoint) -> Self {
        let (flags, alarms) = (PollFlags::empty(), [f64::INFINITY; 2]);
        Self {
            point,
            flags,
            alarms,
            failure: None,
            member_errors: Vec::new(),
            ended_by_clock: false,
            is_loser: false,
        }
    }

    #[inline]
    pub(in crate::kernel::coroutine) fn is_update(&self) -> bool {
        self.point == ResumePoint::Update
    }

    #[inline]
    pub(in crate::kernel::coroutine) fn is_fixed_step(&self) -> bool {
        self.point == ResumePoint::FixedStep
    }

    #[inline]
    pub(in crate::kernel::coroutine) fn has_ended(&self) -> bool {
        self.flags.contains(PollFlags::ENDED)
    }

    #[inline]
    pub(in crate::kernel::coroutine) fn ask_at_update(&mut self) {
        self.flags |= PollFlags::AT_UPDATE;
    }

    #[inline]
    pub(in crate::kernel::coroutine) fn ask_at_fixed_step(&mut self) {
        self.flags |= PollFlags::AT_FIXED_STEP;
    }

    /// Asks for the first Update at which the coroutine's clock reads `due`.
    #[inline]
    pub(in crate::kernel::coroutine) fn ask_at(&mut self, clock: ClockKind, due: f64) {
        self.flags |= PollFlags::AT_ALARM;
        self.alarms[clock as usize] = due.min(self.alarms[clock as usize]);
    }

    #[inline]
    pub(in crate::kernel::coroutine) fn note_resumed(&mut self) {
        self.flags |= PollFlags::RESUMED;
    }

    #[cold]
    pub(in crate::kernel::coroutine) fn fail(&mut self, error: Error) {
        self.flags |= PollFlags::ENDED;
        self.failure.get_or_insert(error);
    }

    /// As [`fail`](Self::fail), for a wait that can never end. A `first_of` may take it back.
    #[cold]
    pub(in crate::kernel::coroutine) fn give_up(&mut self, reason: Error) {
        if !self.flags.contains(PollFlags::ENDED) {
            self.flags |= PollFlags::GIVEN_UP;
            self.fail(reason);
        }
    }

    #[inline]
    pub(in crate::kernel::coroutine) fn take_given_up(&mut self) -> Option<Error> {
        if !self.flags.contains(PollFlags::GIVEN_UP) {
            return None;
        }
        self.flags -= PollFlags::GIVEN_UP | PollFlags::ENDED;
        self.failure.take()
    }
}
