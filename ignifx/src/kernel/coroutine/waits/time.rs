//! Waits for frames, fixed steps and the clocks.

use super::protocol::yieldable;
use super::{Awaitable, Conditions};
use crate::coroutine::scheduler::{ClockKind, PollState};
use crate::kernel::time::TOLERANCE;
use crate::{Capture, Code, Ctx, Error, World};

yieldable!(NextFrame, WaitFixedUpdate, WaitSeconds);

/// See [`wait_next_frame`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a wait does nothing unless it is yielded"]
pub struct NextFrame {
    /// The frame of the yield.
    frame: u64,
}

crate::capture::record! {
    NextFrame { frame: "frame" }
}

/// Waits for the Update of the next frame, as a bare `yield` does.
#[inline]
pub fn wait_next_frame() -> NextFrame {
    NextFrame { frame: 0 }
}

impl<H> Awaitable<H> for NextFrame {
    type Output = ();
    type Values = ();

    #[inline(always)]
    fn advance(
        &mut self,
        begins: bool,
        _: &mut H,
        cx: &mut Ctx,
        poll: &mut PollState,
        _: &mut Conditions<H>,
    ) -> Option<()> {
        if begins {
            self.frame = cx.time().frame_count();
        } else if poll.is_update() && cx.time().frame_count() != self.frame {
            poll.ended_by_clock = true;
            return Some(());
        }
        poll.ask_at_update();
        None
    }
}

/// See [`wait_fixed_update`].
#[derive(Capture, Clone, Copy, Debug)]
#[must_use = "a wait does nothing unless it is yielded"]
pub struct WaitFixedUpdate(());

/// Waits for the end of a fixed step, which may come several times in a frame, or not at all.
pub fn wait_fixed_update() -> WaitFixedUpdate {
    WaitFixedUpdate(())
}

impl<H> Awaitable<H> for WaitFixedUpdate {
    type Output = ();
    type Values = ();

    #[inline]
    fn advance(
        &mut self,
        begins: bool,
        _: &mut H,
        _: &mut Ctx,
        poll: &mut PollState,
        _: &mut Conditions<H>,
    ) -> Option<()> {
        if !begins && poll.is_fixed_step() {
            poll.ended_by_clock = true;
            return Some(());
        }
        poll.ask_at_fixed_step();
        None
    }
}

/// See [`wait_seconds`], [`wait_seconds_realtime`] and [`Interval`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a wait does nothing unless it is yielded"]
pub struct WaitSeconds {
    clock: ClockKind,
    /// A reading of the coroutine's own clock, which stands still whenever the coroutine does.
    due: f64,
    /// Whether `due` is still to be counted from the yield.
    is_relative: bool,
    /// The time between beats, if this waits for one; otherwise 0.
    period: f64,
    frame: u64,
}

crate::capture::record! {
    WaitSeconds {
        clock: "pace",
        due: "due",
        is_relative: "isRelative",
        period: "period",
        frame: "frame",
    }
}

impl WaitSeconds {
    fn lasting(seconds: f32, clock: ClockKind) -> Self {
        let due = f64::from(seconds) * (1.0 - TOLERANCE);
        Self { clock, due, is_relative: true, period: 0.0, frame: 0 }
    }

    /// Settles `due` at the yield.
    #[inline]
    fn count_from(&mut self, now: f64) {
        if std::mem::take(&mut self.is_relative) {
            self.due += now;
        } else if self.period > 0.0 {
            // A tick that lost a `first_of` has been counted, though its beat is still to come.
            let beats_before = ((self.due - now) / self.period - TOLERANCE).floor();
            if beats_before >= 1.0 {
                self.due -= beats_before * self.period;
            }
        }
    }
}

/// Waits until the frame in which `seconds` of scaled time have passed, and at least one frame.
///
/// NaN fails the coroutine with IGX-2220.
pub fn wait_seconds(seconds: f32) -> WaitSeconds {
    WaitSeconds::lasting(seconds, ClockKind::Scaled)
}

/// As [`wait_seconds`], whatever the time scale.
pub fn wait_seconds_realtime(seconds: f32) -> WaitSeconds {
    WaitSeconds::lasting(seconds, ClockKind::Real)
}

impl<H> Awaitable<H> for WaitSeconds {
    type Output = ();
    type Values = ();

    #[inline]
    fn advance(
        &mut self,
        begins: bool,
        _: &mut H,
        cx: &mut Ctx,
        poll: &mut PollState,
        _: &mut Conditions<H>,
    ) -> Option<()> {
        if begins {
            if self.due.is_nan() {
                poll.fail(Error::new(Code::BAD_DURATION, "the time to wait is NaN"));
                return None;
            }
            self.count_from(cx.coroutine_clock(self.clock));
            self.frame = cx.time().frame_count();
        } else if poll.is_update()
            && cx.time().frame_count() != self.frame
            && cx.coroutine_clock(self.clock) >= self.due
        {
            poll.ended_by_clock = true;
            return Some(());
        }
        poll.ask_at(self.clock, self.due);
        None
    }
}

/// A steady beat for the coroutine that made it. See [`World::every`].
#[derive(Clone, Copy, Debug)]
pub struct Interval {
    clock: ClockKind,
    origin: f64,
    period: f64,
    ticks: u64,
}

crate::capture::record! {
    Interval { clock: "pace", origin: "origin", period: "period", ticks: "ticks" }
}

impl Interval {
    /// The wait for the next beat. Beats that were missed come one a frame until it has caught up.
    /// A wait that is given up, as the loser of a `first_of` is, does not put the next beat off.
    pub fn tick(&mut self) -> WaitSeconds {
        self.ticks = self.ticks.saturating_add(1);
        let due = self.origin + (self.ticks as f64 - TOLERANCE) * self.period;
        WaitSeconds { clock: self.clock, due, is_relative: false, period: self.period, frame: 0 }
    }
}

impl World {
    /// In a coroutine: a beat every `seconds` of scaled time from now. Unlike a loop around
    /// [`wait_seconds`], it carries each wait's overshoot into the next, and so does not drift.
    ///
    /// ```
    /// # use ignifx::prelude::*;
    /// coroutine!(
    ///     fn drip(cx: &mut Ctx) {
    ///         let mut beat = cx.every(0.25);
    ///         loop {
    ///             yield beat.tick();
    ///             cx.spawn("Drop");
    ///         }
    ///     }
    /// );
    /// ```
    pub fn every(&self, seconds: f32) -> Interval {
        self.interval(seconds, ClockKind::Scaled)
    }

    /// As [`every`](Self::every), whatever the time scale.
    pub fn every_realtime(&self, seconds: f32) -> Interval {
        self.interval(seconds, ClockKind::Real)
    }

    fn interval(&self, seconds: f32, clock: ClockKind) -> Interval {
        Interval { clock, origin: self.coroutine_clock(clock), period: seconds.into(), ticks: 0 }
    }
}
