//! The game's clocks.

mod clock;
mod clocks;
mod codes;
mod phase;

use std::fmt;
use std::rc::Rc;
use std::time::Duration;

pub use clock::{Clock, ManualClock};
pub(in crate::kernel) use clocks::Clocks;
pub use phase::Phase;

use crate::{Code, Error, Result};

/// Totals this close to a whole number of steps, relative to the step, count as exact.
pub(in crate::kernel) const TOLERANCE: f64 = 1e-6;

/// Keeps an absurd time scale or step from hanging the game.
const MAX_FIXED_STEPS_PER_FRAME: f64 = 10_000.0;

/// Frame time, in seconds.
///
/// ```
/// use ignifx::prelude::*;
///
/// let mut app = App::headless();
/// app.time_mut().set_time_scale(0.5)?;
/// app.step(0.1)?;
/// assert_eq!((app.time().delta_time(), app.time().unscaled_delta_time()), (0.05, 0.1));
/// # Ok::<(), ignifx::Error>(())
/// ```
pub struct Time {
    pub(in crate::kernel) clocks: Clocks,
    in_frame: bool,
    /// The open frame has been counted.
    has_advanced: bool,
    in_fixed_step: bool,
    clock: Rc<dyn Clock>,
    started_at: Duration,
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Time")
            .field("frame_count", &self.clocks.frame_count)
            .field("time", &self.clocks.total)
            .field("delta_time", &self.clocks.delta)
            .field("time_scale", &self.clocks.scale)
            .field("is_paused", &self.clocks.paused)
            .finish_non_exhaustive()
    }
}

impl Time {
    pub(in crate::kernel) fn new(clock: Rc<dyn Clock>) -> Self {
        let (fixed_delta, maximum_delta, scale) = (1.0 / 60.0, 0.1, 1.0);
        Self {
            clocks: Clocks { fixed_delta, maximum_delta, scale, ..Clocks::default() },
            in_frame: false,
            has_advanced: false,
            in_fixed_step: false,
            started_at: clock.now(),
            clock,
        }
    }

    /// This frame's scaled delta; 0 while paused.
    pub fn delta_time(&self) -> f32 {
        self.clocks.delta
    }

    /// This frame's delta, capped at the maximum, whatever the scale and pause.
    pub fn unscaled_delta_time(&self) -> f32 {
        self.clocks.unscaled_delta
    }

    /// The sum of all scaled deltas.
    pub fn time(&self) -> f64 {
        self.clocks.total
    }

    /// The sum of all unscaled deltas.
    pub fn unscaled_time(&self) -> f64 {
        self.clocks.unscaled_total
    }

    /// The sum of all fixed steps, the running one included.
    pub fn fixed_time(&self) -> f64 {
        self.clocks.fixed_total
    }

    /// The number of this frame. The first is 1.
    pub fn frame_count(&self) -> u64 {
        self.clocks.frame_count
    }

    /// How far the frame has come towards the next fixed step, in `0.0..1.0`.
    pub fn fixed_step_alpha(&self) -> f32 {
        self.clocks.alpha
    }

    /// Whether a fixed step is running.
    pub fn in_fixed_step(&self) -> bool {
        self.in_fixed_step
    }

    /// Seconds on the app's [`Clock`] since the app was built. Not reproducible.
    pub fn realtime_since_startup(&self) -> f64 {
        self.clock.now().saturating_sub(self.started_at).as_secs_f64()
    }

    /// The length of a fixed step; 1/60 by default.
    pub fn fixed_delta_time(&self) -> f32 {
        self.clocks.fixed_delta
    }

    /// Sets the length of a fixed step. During a frame, it takes effect with the next one.
    ///
    /// # Errors
    /// IGX-0108 unless `seconds` is finite and above 0.
    pub fn set_fixed_delta_time(&mut self, seconds: f32) -> Result {
        check("fixed_delta_time", seconds, seconds > 0.0, "above 0")?;
        if self.in_frame {
            self.clocks.next_fixed_delta = Some(seconds);
        } else {
            self.clocks.fixed_delta = seconds;
            self.clocks.next_fixed_delta = None;
        }
        Ok(())
    }

    /// The most that one frame advances; 0.1 by default. The rest is dropped.
    pub fn maximum_delta_time(&self) -> f32 {
        self.clocks.maximum_delta
    }

    /// Sets the most that one frame advances.
    ///
    /// # Errors
    /// IGX-0108 unless `seconds` is finite and above 0.
    pub fn set_maximum_delta_time(&mut self, seconds: f32) -> Result {
        check("maximum_delta_time", seconds, seconds > 0.0, "above 0")?;
        self.clocks.maximum_delta = seconds;
        Ok(())
    }

    /// How fast scaled time runs; 1 by default.
    pub fn time_scale(&self) -> f32 {
        self.clocks.scale
    }

    /// Sets how fast scaled time runs, from the next frame on.
    ///
    /// # Errors
    /// IGX-0108 unless `scale` is finite and 0 or more.
    pub fn set_time_scale(&mut self, scale: f32) -> Result {
        check("time_scale", scale, scale >= 0.0, "0 or more")?;
        self.clocks.scale = scale;
        Ok(())
    }

    /// Whether the game is paused.
    pub fn is_paused(&self) -> bool {
        self.clocks.paused
    }

    /// Stops scaled time, fixed steps, and the updates of whatever has not opted in.
    pub fn pause(&mut self) {
        self.clocks.paused = true;
    }

    /// Ends a pause. The paused time is not made up.
    pub fn resume(&mut self) {
        self.clocks.paused = false;
    }

    pub(in crate::kernel) fn real_now(&self) -> Duration {
        self.clock.now()
    }

    /// Whether a frame is running.
    pub fn in_frame(&self) -> bool {
        self.in_frame
    }

    pub(in crate::kernel) fn open_frame(&mut self) {
        let clocks = &mut self.clocks;
        self.in_frame = true;
        clocks.fixed_delta = clocks.next_fixed_delta.take().unwrap_or(clocks.fixed_delta);
    }

    pub(in crate::kernel) fn has_advanced(&self) -> bool {
        self.has_advanced
    }

    pub(in crate::kernel) fn close_frame(&mut self) {
        (self.in_frame, self.has_advanced) = (false, false);
    }

    /// Returns the frame's raw delta, and how much of it the limits dropped.
    pub(in crate::kernel) fn advance(&mut self, raw: f32) -> (f32, f32) {
        let clocks = &mut self.clocks;
        let raw = if raw.is_finite() && raw > 0.0 { raw } else { 0.0 };
        clocks.unscaled_delta = raw.min(clocks.maximum_delta);
        clocks.delta =
            if clocks.paused { 0.0 } else { (clocks.unscaled_delta * clocks.scale).min(f32::MAX) };
        clocks.unscaled_total += f64::from(clocks.unscaled_delta);
        clocks.total += f64::from(clocks.delta);
        clocks.frame_count += 1;
        self.has_advanced = true;

        let limit = f64::from(clocks.fixed_delta) * MAX_FIXED_STEPS_PER_FRAME;
        let pending = clocks.accumulator + f64::from(clocks.delta);
        clocks.accumulator = pending.min(limit);
        (raw, raw - clocks.unscaled_delta + (pending - clocks.accumulator) as f32)
    }

    pub(in crate::kernel) fn clear_accumulator(&mut self) {
        self.clocks.accumulator = 0.0;
    }

    /// Takes one fixed step from the accumulator. False ends the fixed loop of this frame.
    pub(in crate::kernel) fn take_fixed_step(&mut self) -> bool {
        let clocks = &mut self.clocks;
        let step = f64::from(clocks.fixed_delta);
        let steps = clocks.accumulator / step;
        // Snap to whole steps, or rounding would make a frame of exactly one step run none or two.
        if (steps - steps.round()).abs() <= TOLERANCE {
            clocks.accumulator = steps.round() * step;
        }
        self.in_fixed_step = !clocks.paused && clocks.accumulator >= step;
        if self.in_fixed_step {
            clocks.accumulator -= step;
            clocks.fixed_total += step;
        } else {
            clocks.alpha = ((clocks.accumulator / step) as f32).clamp(0.0, 1.0_f32.next_down());
        }
        self.in_fixed_step
    }
}

fn check(setting: &str, value: f32, in_range: bool, range: &str) -> Result {
    if value.is_finite() && in_range {
        return Ok(());
    }
    let message = format!("{setting} must be finite and {range}, but is {value}");
    Err(Error::new(Code::BAD_TIME_SETTING, message))
}
