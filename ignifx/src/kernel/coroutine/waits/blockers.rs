//! What a sleeping coroutine waits for, where that can show that it will never wake.
#![allow(missing_debug_implementations, clippy::exhaustive_enums, reason = "no part of the API")]

use smallvec::SmallVec;

use crate::capture::HeldSignals;
use crate::coroutine::CoroutineHandle;
use crate::coroutine::support::Frame;
use crate::kernel::world::{AwaitedSignal, BlockedHolder};

/// What has to happen for a wait to end.
#[derive(Clone)]
pub enum Blocker {
    Signal(AwaitedSignal),
    Event,
    Coroutine(CoroutineHandle),
    Any(Vec<Self>),
    All(Vec<Self>),
}

impl Blocker {
    /// Whether it can happen without the signals at the addresses that are `dead`.
    pub(in crate::kernel) fn can_end(&self, dead: &impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Signal(signal) => !dead(signal.address()),
            Self::Event | Self::Coroutine(_) => true,
            Self::Any(members) => members.iter().any(|it| it.can_end(dead)),
            Self::All(members) => members.iter().all(|it| it.can_end(dead)),
        }
    }

    pub(in crate::kernel) fn each_signal(&self, visit: &mut impl FnMut(&AwaitedSignal)) {
        match self {
            Self::Signal(signal) => visit(signal),
            Self::Event | Self::Coroutine(_) => {}
            Self::Any(all) | Self::All(all) => all.iter().for_each(|it| it.each_signal(visit)),
        }
    }

    /// Says whether it is nothing but the ends of coroutines, and gives those to `visit`.
    pub(in crate::kernel::coroutine) fn is_coroutines(
        &self,
        visit: &mut impl FnMut(CoroutineHandle),
    ) -> bool {
        match self {
            Self::Signal(_) | Self::Event => false,
            Self::Coroutine(handle) => {
                visit(*handle);
                true
            }
            Self::Any(all) | Self::All(all) => all.iter().all(|it| it.is_coroutines(visit)),
        }
    }
}

/// The frames of a coroutine and of its sub-coroutines that cannot go on without a signal.
#[derive(Default)]
pub struct BlockedFrames<'a>(SmallVec<[(&'a dyn Frame, Blocker); 2]>);

impl<'a> BlockedFrames<'a> {
    pub(in crate::kernel::coroutine) fn add(&mut self, frame: &'a dyn Frame, blocker: &Blocker) {
        if !blocker.can_end(&|_| true) {
            self.0.push((frame, blocker.clone()));
        }
    }

    pub(in crate::kernel::coroutine) fn into_holders(self) -> Vec<BlockedHolder> {
        let holder = |(frame, blocker): (&dyn Frame, Blocker)| {
            let mut held = HeldSignals::default();
            frame.slots().iter().for_each(|slot| slot.find_signals(&mut held));
            held.find_captured(&blocker, &frame.captures());
            BlockedHolder::new(blocker, held)
        };
        self.0.into_iter().filter_map(holder).collect()
    }
}
