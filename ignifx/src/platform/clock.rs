//! Real time.

use std::time::Duration;

/// A reading of the monotonic clock.
#[derive(Clone, Copy)]
pub struct Instant(std::time::Instant);

impl Instant {
    #[inline]
    pub fn now() -> Self {
        Self(std::time::Instant::now())
    }

    #[inline]
    pub fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }

    /// Sleeps until `seconds` after this instant, moves it to the present, and says by how much.
    pub fn tick(&mut self, seconds: f32) -> f32 {
        let period = Duration::try_from_secs_f32(seconds).unwrap_or_default();
        std::thread::sleep(period.saturating_sub(self.elapsed()));
        let previous = std::mem::replace(self, Self::now());
        (self.0 - previous.0).as_secs_f32()
    }
}

/// The time by the player's clock, which may be set to anything.
pub fn since_epoch() -> Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
}
