//! What a sleeping coroutine waits for, where that can show that it will never wake.
#![allow(missing_debug_implementations, clippy::exhaustive_enums, reason = "no part of the API")]

use smallvec::SmallVec;

use super::Suspended;
use crate::coroutine::CoroutineHandle;
use crate::coroutine::support::Frame;
use crate::world::{AwaitedSignal, Sleeper};

pub enum Blocker {
    Signal(AwaitedSignal),
    Coroutine(CoroutineHandle),
}

/// The waits of a coroutine and of its sub-coroutines, and the frames that hold them.
#[derive(Default)]
pub struct Blockers<'a> {
    signals: SmallVec<[AwaitedSignal; 2]>,
    coroutines: SmallVec<[CoroutineHandle; 2]>,
    pub(in crate::coroutine) frames: SmallVec<[&'a dyn Frame; 4]>,
}

/// A coroutine whose waits are all of one sort.
pub(in crate::coroutine) enum Blocked {
    /// By signals, of some of which it holds a clone.
    BySignals(Sleeper),
    ByCoroutines(SmallVec<[CoroutineHandle; 2]>),
}

impl Blockers<'_> {
    pub(super) fn add(&mut self, blocker: Blocker) {
        match blocker {
            Blocker::Signal(signal) => self.signals.push(signal),
            Blocker::Coroutine(handle) => self.coroutines.push(handle),
        }
    }
}

impl Blocked {
    pub(in crate::coroutine) fn of(body: &dyn Suspended) -> Option<Self> {
        let mut all = Blockers::default();
        body.list_blockers(&mut all).then_some(())?;
        match (all.signals.is_empty(), all.coroutines.is_empty()) {
            (true, false) => Some(Self::ByCoroutines(all.coroutines)),
            (false, true) => {
                let slots = all.frames.iter().flat_map(|frame| frame.slots());
                let variables = Vec::from_iter(slots.filter_map(|slot| slot.as_any()));
                let captures = Vec::from_iter(all.frames.iter().map(|frame| frame.captures()));
                Sleeper::new(&all.signals, &variables, &captures).map(Self::BySignals)
            }
            _ => None,
        }
    }
}
