//! Waits for frames, fixed steps and the clocks.

use super::protocol::yieldable;
use super::{Awaitable, PollCtx};
use crate::coroutine::scheduler::ClockKind;
use crate::kernel::time::TOLERANCE;
use crate::{Capture, Code, Error, World};

yieldable!(NextFrame, WaitFixedUpdate, WaitSeconds);

/// See [`wait_next_frame`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a wait does nothing unless it is yielded"]
pub struct NextFrame {
    /// The frame of the yield.
    frame: u64,
}

record! {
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
    fn advance(&mut self, poll: &mut PollCtx<H>) -> Option<()> {
        if poll.begins {
            self.frame = poll.cx.time().frame_count();
        } else if poll.state.is_update() && poll.cx.time().frame_count() != self.frame {
            poll.state.ended_by_clock = true;
            return Some(());
        }
        poll.state.ask_at_update();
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
    fn advance(&mut self, poll: &mut PollCtx<H>) -> Option<()> {
        if !poll.begins && poll.state.is_fixed_step() {
            poll.state.ended_by_clock = true;
            return Some(());
        }
        poll.state.ask_at_fixed_step();
        None
    }
}

/// See [`wait_seconds`], [`wait_seconds_realtime`] and [`Interval`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a wait does nothing unless it is yielded"]
pub struct WaitSeconds {
    clock: ClockKind,
    /// A reading of the coroutine's own clock, which stops while the coroutine is frozen.
    due: f64,
    /// Whether `due` is still to be counted from the yield.
    is_relative: bool,
    /// The period of the [`Interval`], if this waits for a tick; otherwise 0.
    period: f64,
    frame: u64,
}

record! {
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

    /// Fixes `due` at the yield.
    #[inline]
    fn count_from(&mut self, now: f64) {
        if std::mem::take(&mut self.is_relative) {
            self.due += now;
        } else if self.period > 0.0 {
            // A tick that lost a `first_of` has been counted, though its time is still to come.
            let ticks_early = ((self.due - now) / self.period - TOLERANCE).floor();
            if ticks_early >= 1.0 {
                self.due -= ticks_early * self.period;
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
    fn advance(&mut self, poll: &mut PollCtx<H>) -> Option<()> {
        if poll.begins {
            if self.due.is_nan() {
                poll.state.fail(Error::new(Code::BAD_DURATION, "the time to wait is NaN"));
                return None;
            }
            self.count_from(poll.cx.coroutine_clock(self.clock));
            self.frame = poll.cx.time().frame_count();
        } else if poll.state.is_update()
            && poll.cx.time().frame_count() != self.frame
            && poll.cx.coroutine_clock(self.clock) >= self.due
        {
            poll.state.ended_by_clock = true;
            return Some(());
        }
        poll.state.ask_at(self.clock, self.due);
        None
    }
}

/// A repeating timer for the coroutine that made it. See [`World::every`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a timer does nothing unless its `tick()` is yielded"]
pub struct Interval {
    clock: ClockKind,
    origin: f64,
    period: f64,
    ticks: u64,
}

record! {
    Interval { clock: "pace", origin: "origin", period: "period", ticks: "ticks" }
}

impl Interval {
    /// The wait for the next tick. Ticks that were missed come one a frame until it has caught up.
    /// A wait that is given up, as the loser of a `first_of` is, does not delay the next tick.
    pub fn tick(&mut self) -> WaitSeconds {
        self.ticks = self.ticks.saturating_add(1);
        let due = self.origin + (self.ticks as f64 - TOLERANCE) * self.period;
        WaitSeconds { clock: self.clock, due, is_relative: false, period: self.period, frame: 0 }
    }
}

impl World {
    /// In a coroutine: a tick every `seconds` of scaled time from now. Unlike a loop around
    /// [`wait_seconds`], it carries each wait's overshoot into the next, and so does not drift.
    ///
    /// ```
    /// # use ignifx::prelude::*;
    /// coroutine!(
    ///     fn drip(cx: &mut Ctx) {
    ///         let mut timer = cx.every(0.25);
    ///         loop {
    ///             yield timer.tick();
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
