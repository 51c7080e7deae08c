//! The running tweens of a world.
//!
//! Each is split in two parallel arrays, so that an ordinary frame walks only the small hot one.

use std::any::TypeId;
use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::describe::Step;
use super::owner::Target;
use super::path::Track;
use super::registry::Tracks;
use super::targets::TargetIndex;
use super::value::Bits;
use super::{Ease, TweenHandle};
use crate::coroutine::CoroutineHandle;
use crate::{Signal, World};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Flags: u8 {
        /// Its delay has not run out.
        const DELAYED = 1;
        const PAUSED = 1 << 1;
        const BACKWARDS = 1 << 2;
        const UNSCALED = 1 << 3;
        /// It has an easing or a setter of the game's, so it cannot be batched.
        const HAS_CLOSURE = 1 << 4;
        /// `complete` was called on it.
        const COMPLETING = 1 << 5;
        const DONE = 1 << 6;
    }
}

/// Adjacent tweens with equal keys advance in one tight loop. It is aligned to compare as one word.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(4))]
pub(super) struct BatchKey {
    /// An index into [`Tweens::tracks`].
    pub(super) track: u16,
    pub(super) ease: Ease,
    pub(super) flags: Flags,
}

/// What an ordinary frame needs of a tween.
#[derive(Clone, Copy)]
pub(super) struct HotData {
    /// The start and end values.
    pub(super) ends: [Bits; 2],
    /// Seconds into the cycle; negative during the delay.
    pub(super) elapsed: f64,
    pub(super) duration: f32,
    pub(super) target: Target,
    pub(super) key: BatchKey,
}

impl HotData {
    /// The last fraction of a cycle, where the batch loop defers to [`Running::pass_cycles`].
    const MARGIN: f64 = 1e-3;

    #[inline]
    pub(super) fn is(&self, flags: Flags) -> bool {
        self.key.flags.contains(flags)
    }

    #[inline]
    pub(super) fn stays_in_cycle(&self, dt: f64) -> bool {
        self.elapsed + dt < f64::from(self.duration) * (1.0 - Self::MARGIN)
    }

    /// False near the end of a delay, where the slow path decides with [`TOLERANCE`].
    pub(super) fn stays_in_delay(&self, dt: f64) -> bool {
        self.is(Flags::DELAYED) && self.elapsed + dt < -(dt + Self::MARGIN)
    }

    /// From 0 to 1: after yoyo reversal, before easing.
    #[inline]
    pub(super) fn progress(&self) -> f32 {
        let forwards = self.elapsed as f32 / self.duration;
        if self.is(Flags::BACKWARDS) { 1.0 - forwards } else { forwards }
    }
}

/// What is needed only when a tween starts, loops or ends.
pub(super) struct ColdData {
    pub(super) handle: TweenHandle,
    pub(super) completed: Signal<TweenHandle>,
    /// The coroutines to wake when it is done.
    pub(super) waiters: BTreeSet<CoroutineHandle>,
    pub(super) step: Step,
    /// How many cycles of the step are over.
    pub(super) cycles: u64,
    /// The steps to come.
    pub(super) queued: VecDeque<Resolved>,
}

type Resolved = (Step, Target);

/// A time this close to a tween's start or end, relative to its length, counts as exact.
pub(super) const TOLERANCE: f64 = 1e-6;

/// In the order they were started, which is the order they write in.
#[derive(Default)]
pub(crate) struct Tweens {
    pub(super) hot_data: Vec<HotData>,
    pub(super) cold_data: Vec<ColdData>,
    pub(super) tracks: Vec<&'static dyn Track>,
    track_indices: FxHashMap<(TypeId, &'static str), u16>,
    /// How many are not done.
    pub(super) live: usize,
    /// How many have ever started, which is the newest handle.
    pub(super) started: u64,
    /// Those that the last load had to drop, whose waiters must not sleep for ever.
    pub(super) lost: BTreeSet<TweenHandle>,
    pub(super) by_target: TargetIndex,
    /// Collected on first use.
    pub(super) registered: Option<Tracks>,
}

built_in!(pub(super) Tweens: tweens, tweens_mut);

pub(super) struct Running<'a> {
    pub(super) hot: &'a mut HotData,
    pub(super) cold: &'a mut ColdData,
}

impl Tweens {
    pub(super) fn push(&mut self, first: Resolved, queued: VecDeque<Resolved>) -> TweenHandle {
        self.started += 1;
        self.live += 1;
        let (handle, (step, target)) = (TweenHandle(self.started), first);
        let (completed, waiters) = Default::default();
        let hot = self.begin(&step, target);
        self.hot_data.push(hot);
        self.cold_data.push(ColdData { handle, completed, waiters, step, cycles: 0, queued });
        handle
    }

    /// The index of a tween that is not done.
    pub(super) fn find(&self, handle: TweenHandle) -> Option<usize> {
        // Handles are consecutive but for removed ones, so the two ends bound the index closely.
        let (first, last) = (self.cold_data.first()?.handle.0, self.cold_data.last()?.handle.0);
        let top = self.cold_data.len() as u64 - 1;
        let low = top.saturating_sub(last.checked_sub(handle.0)?) as usize;
        let high = top.min(handle.0.checked_sub(first)?) as usize;
        let near = self.cold_data.get(low..=high)?;
        let index = low + near.binary_search_by_key(&handle, |cold| cold.handle).ok()?;
        (!self.hot_data.get(index)?.is(Flags::DONE)).then_some(index)
    }

    pub(super) fn get_mut(&mut self, handle: TweenHandle) -> Option<Running<'_>> {
        self.running(self.find(handle)?)
    }

    pub(super) fn running(&mut self, index: usize) -> Option<Running<'_>> {
        let hot = self.hot_data.get_mut(index).filter(|it| !it.is(Flags::DONE))?;
        Some(Running { hot, cold: self.cold_data.get_mut(index)? })
    }

    /// Moves on to the next step of a sequence, if there is one.
    pub(super) fn next_step(&mut self, index: usize) -> Option<()> {
        let (step, target) = self.running(index)?.cold.queued.pop_front()?;
        let mut next = self.begin(&step, target);
        let Running { hot, cold } = self.running(index)?;
        next.key.flags |= hot.key.flags & (Flags::PAUSED | Flags::COMPLETING);
        (*hot, cold.step, cold.cycles) = (next, step, 0);
        Some(())
    }

    /// Removes done tweens once they are an eighth of the list. Indices hold until this is called.
    pub(super) fn compact(&mut self) {
        if (self.hot_data.len() - self.live) * 8 > self.hot_data.len() {
            let is_live = |hot: &HotData| !hot.is(Flags::DONE);
            let mut hot_data = self.hot_data.iter();
            self.cold_data.retain(|_| hot_data.next().is_some_and(is_live));
            self.hot_data.retain(is_live);
        }
    }

    /// The hot data of a step that is about to begin.
    pub(super) fn begin(&mut self, step: &Step, target: Target) -> HotData {
        let name = step.track.name();
        let track = *self.track_indices.entry((name.owner_type, name.path)).or_insert_with(|| {
            self.tracks.push(step.track);
            u16::try_from(self.tracks.len() - 1).expect("a game names fewer than 65,536 fields")
        });
        let has_closure =
            step.fns.as_ref().is_some_and(|it| it.ease.is_some() || it.setter.is_some());
        let mut flags = Flags::DELAYED;
        flags.set(Flags::UNSCALED, step.update_when_paused);
        flags.set(Flags::HAS_CLOSURE, has_closure);
        HotData {
            ends: [Bits::default(), step.to],
            elapsed: -f64::from(step.delay),
            duration: step.duration,
            target,
            key: BatchKey { track, ease: step.ease, flags },
        }
    }
}

/// Ends the tween at `index`, and says whether it was running.
pub(super) fn end(world: &mut World, index: usize) -> bool {
    let list = world.tweens_mut();
    let Some(Running { hot, cold }) = list.running(index) else { return false };
    hot.key.flags = Flags::DONE;
    // These may hold assets, and the entry stays until the next compaction.
    (cold.step.fns, cold.queued, cold.completed) = Default::default();
    let waiters = std::mem::take(&mut cold.waiters);
    list.live -= 1;
    waiters.into_iter().for_each(|waiter| world.wake_coroutine(waiter));
    true
}

impl Running<'_> {
    /// Counts the cycles that `elapsed` has passed. If the last is among them, it stops at
    /// that one's end, and returns the time left over.
    pub(super) fn pass_cycles(&mut self) -> Option<f64> {
        let Self { hot, cold } = self;
        let duration = f64::from(hot.duration);
        let last = cold.step.loops.map(u64::from);
        // Frame times are `f32`, so their sum can fall just short of a duration that they equal.
        let slack = (TOLERANCE * (cold.cycles as f64 + 1.0)).min(HotData::MARGIN);
        let passed = (hot.elapsed / duration + slack).floor().max(0.0);
        let reached = cold.cycles.saturating_add(passed as u64);

        let leftover = if hot.is(Flags::COMPLETING) || last.is_some_and(|last| reached > last) {
            let last = last.unwrap_or(0);
            let needed = (last + 1).saturating_sub(cold.cycles) as f64 * duration;
            let leftover = (hot.elapsed - needed).max(0.0);
            (cold.cycles, hot.elapsed) = (last, duration);
            Some(leftover)
        } else {
            (cold.cycles, hot.elapsed) = (reached, hot.elapsed - passed * duration);
            None
        };
        hot.key.flags.set(Flags::BACKWARDS, cold.step.yoyo && cold.cycles % 2 == 1);
        leftover
    }
}
