//! Naming a coroutine that has been started, and asking about it.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use crate::capture::{Data, Loader, Saver};
use crate::{Capture, ComponentId, Result, World};

/// Names one started coroutine. Yield it to wait for that coroutine's end.
///
/// Handles order by when their coroutines were started. The default names none, and reads as done.
#[derive(Clone, Copy, Default)]
pub struct CoroutineHandle {
    /// Grows with each start. See [`serial_after`](Self::serial_after).
    pub(super) serial: u64,
    /// Where its entry is, unless the game has been loaded since. No part of its identity.
    pub(super) index: u32,
}

/// The low bits of a serial, which count the transient starts since the last lasting one.
const TRANSIENT_BITS: u32 = 24;

impl CoroutineHandle {
    /// Transient starts do not show in the serials of the others, so neither do they in a save.
    pub(super) fn serial_after(last: u64, is_transient: bool) -> u64 {
        if is_transient { last + 1 } else { ((last >> TRANSIENT_BITS) + 1) << TRANSIENT_BITS }
    }

    pub(super) fn is_transient(self) -> bool {
        self.serial.trailing_zeros() < TRANSIENT_BITS
    }

    /// Its number in a save: how many lasting coroutines had been started by its time.
    pub(super) fn number(self) -> u64 {
        self.serial >> TRANSIENT_BITS
    }

    /// The handle with that [`number`](Self::number), unless no game could have counted so far.
    pub(super) fn numbered(number: u64) -> Option<Self> {
        let is_possible = number < 1 << (62 - TRANSIENT_BITS);
        is_possible.then_some(Self { serial: number << TRANSIENT_BITS, index: u32::MAX })
    }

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

/// That of a transient coroutine is saved as one that names none.
impl Capture for CoroutineHandle {
    #[inline]
    fn copy(&self) -> Result<Self> {
        Ok(*self)
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        self == copy
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let number = if self.is_transient() { 0 } else { self.number() };
        Ok(Data::tagged("$coroutine", number.save(saver)?))
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let number = data.untag("$coroutine").and_then(|number| u64::load(number, loader).ok());
        let number = number.map(|it| if loader.is_detached() { 0 } else { it });
        number.and_then(Self::numbered).ok_or_else(|| data.mismatch("a coroutine's handle"))
    }
}

impl PartialEq for CoroutineHandle {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}

impl Eq for CoroutineHandle {}

impl Ord for CoroutineHandle {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.serial.cmp(&other.serial)
    }
}

impl PartialOrd for CoroutineHandle {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for CoroutineHandle {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.serial.hash(state);
    }
}

impl fmt::Debug for CoroutineHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (lasting, transient) =
            (self.serial >> TRANSIENT_BITS, self.serial % (1 << TRANSIENT_BITS));
        write!(f, "CoroutineHandle({lasting}.{transient})")
    }
}

/// A place in the source of a coroutine. It prints as `patrol (src/guard.rs:31)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
