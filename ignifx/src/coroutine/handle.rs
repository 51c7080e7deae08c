//! Naming a coroutine that has been started, and asking about it.

use std::fmt;

use crate::{ComponentId, World};

/// Names one started coroutine. Yield it to wait for that coroutine's end.
///
/// Handles order by when their coroutines were started. The default names none, and reads as done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CoroutineHandle {
    /// Counts the world's starts, from 1.
    pub(super) serial: u64,
    pub(super) index: u32,
}

impl CoroutineHandle {
    /// Whether the coroutine is still scheduled, even if it stands still for now.
    #[inline]
    pub fn is_running(self, world: &World) -> bool {
        world.coroutines.contains(self)
    }

    /// Whether the coroutine has finished, failed, been stopped or been cancelled.
    pub fn is_done(self, world: &World) -> bool {
        !self.is_running(world)
    }

    /// Stops the coroutine and drops its variables. Stopping one that is done is harmless.
    ///
    /// A coroutine that stops itself runs on to its next yield, and no further.
    pub fn stop(self, world: &mut World) {
        world.stop_coroutines([self]);
    }

    /// The coroutine's name and where it waits, unless it is done.
    pub fn info(self, world: &World) -> Option<CoroutineInfo> {
        world.coroutines.info(self)
    }
}

/// A place in the source of a coroutine. It prints as `patrol (src/guard.rs:31)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The coroutine function's name, or `closure`.
    pub name: &'static str,
    /// The file that it is written in.
    pub file: &'static str,
    /// The line of the `yield` that it waits at; `None` before it has begun and while it runs.
    pub line: Option<u32>,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{} ({}{line})", self.name, self.file)
    }
}

/// What a running coroutine is doing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CoroutineInfo {
    /// Its handle.
    pub handle: CoroutineHandle,
    /// Its script, unless it runs on the app.
    pub script: Option<ComponentId>,
    /// Its name and where it waits.
    pub site: Site,
    /// The sub-coroutines that it waits for, each before those that it waits for in turn.
    pub inner: Vec<Site>,
    /// Whether it stands still because its script is not live, or was paused through the host.
    pub is_paused: bool,
}
