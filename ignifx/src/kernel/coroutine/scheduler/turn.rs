//! One visit to one coroutine.

use super::Pace;
use crate::coroutine::waits::MemberError;
use crate::{Error, World};

/// Where in the frame a coroutine is being run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Point {
    Start,
    Update,
    FixedStep,
}

impl Point {
    /// The note of a coroutine that wants the same pass again.
    #[inline(always)]
    pub(super) fn staying_note(self) -> Notes {
        if self == Self::Update { Notes::AT_UPDATE } else { Notes::AT_FIXED_STEP }
    }
}

bitflags::bitflags! {
    /// What came of a turn. A whole word, since a byte stored and then loaded as one stalls the pass.
    #[derive(Clone, Copy, PartialEq)]
    pub(super) struct Notes: u32 {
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
pub struct Turn {
    point: Point,
    pub(super) notes: Notes,
    /// The earliest readings asked for, by [`Pace`].
    pub(super) alarms: [f64; 2],
    pub(super) failure: Option<Error>,
    /// Those in the value of the `first_of` or `all_of` that has just ended.
    pub(in crate::kernel::coroutine) member_errors: Vec<MemberError>,
    /// Whether a wait for the clock has ended. A `first_of` clears it before it asks a member.
    pub(in crate::kernel::coroutine) ended_by_clock: bool,
    /// Whether the member that is being asked has lost already.
    pub(in crate::kernel::coroutine) is_loser: bool,
}

impl Turn {
    pub(super) fn at(point: Point) -> Self {
        let (notes, alarms) = (Notes::empty(), [f64::INFINITY; 2]);
        Self {
            point,
            notes,
            alarms,
            failure: None,
            member_errors: Vec::new(),
            ended_by_clock: false,
            is_loser: false,
        }
    }

    #[inline]
    pub(in crate::kernel::coroutine) fn is_update(&self) -> bool {
        self.point == Point::Update
    }

    #[inline]
    pub(in crate::kernel::coroutine) fn is_fixed_step(&self) -> bool {
        self.point == Point::FixedStep
    }

    /// Whether the coroutine has failed or been stopped during this turn.
    #[inline]
    pub(in crate::kernel::coroutine) fn is_over(&self, world: &World) -> bool {
        self.notes.contains(Notes::ENDED) || !world.coroutines.current.is_running(world)
    }

    #[inline]
    pub(in crate::kernel::coroutine) fn ask_at_update(&mut self) {
        self.notes |= Notes::AT_UPDATE;
    }

    #[inline]
    pub(in crate::kernel::coroutine) fn ask_at_fixed_step(&mut self) {
        self.notes |= Notes::AT_FIXED_STEP;
    }

    /// Asks for the first Update at which the coroutine's clock reads `due`.
    #[inline]
    pub(in crate::kernel::coroutine) fn ask_at(&mut self, pace: Pace, due: f64) {
        self.notes |= Notes::AT_ALARM;
        self.alarms[pace as usize] = due.min(self.alarms[pace as usize]);
    }

    #[inline]
    pub(in crate::kernel::coroutine) fn note_resumed(&mut self) {
        self.notes |= Notes::RESUMED;
    }

    #[cold]
    pub(in crate::kernel::coroutine) fn fail(&mut self, error: Error) {
        self.notes |= Notes::ENDED;
        self.failure.get_or_insert(error);
    }

    /// As [`fail`](Self::fail), for a wait that can never end. A `first_of` may take it back.
    #[cold]
    pub(in crate::kernel::coroutine) fn give_up(&mut self, reason: Error) {
        if !self.notes.contains(Notes::ENDED) {
            self.notes |= Notes::GIVEN_UP;
            self.fail(reason);
        }
    }

    #[inline]
    pub(in crate::kernel::coroutine) fn take_given_up(&mut self) -> Option<Error> {
        if !self.notes.contains(Notes::GIVEN_UP) {
            return None;
        }
        self.notes -= Notes::GIVEN_UP | Notes::ENDED;
        self.failure.take()
    }
}
