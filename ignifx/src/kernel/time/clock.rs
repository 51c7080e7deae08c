use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use crate::platform::clock::Instant;

/// The source of real time. Frames never read it: they advance by the delta they are given.
pub trait Clock: 'static {
    /// The time since any fixed moment.
    fn now(&self) -> Duration;
}

impl Clock for Instant {
    fn now(&self) -> Duration {
        self.elapsed()
    }
}

/// A clock that moves only when told to, for tests. Clones share one reading.
#[derive(Clone, Debug, Default)]
pub struct ManualClock(Rc<Cell<Duration>>);

impl ManualClock {
    /// A clock that reads zero.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves the clock on.
    pub fn advance(&self, by: Duration) {
        self.0.set(self.0.get().saturating_add(by));
    }
}

impl Clock for ManualClock {
    fn now(&self) -> Duration {
        self.0.get()
    }
}
