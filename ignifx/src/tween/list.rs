//! The running tweens of a world.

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
        const WAITING = 1;
        const PAUSED = 1 << 1;
        const BACKWARDS = 1 << 2;
        const UNSCALED = 1 << 3;
        /// Writing a value runs a closure.
        const CALLS_OUT = 1 << 4;
        /// It was told to complete.
        const SKIPPING = 1 << 5;
        const DONE = 1 << 6;
    }
}

/// Neighbours that agree in this advance in one tight loop.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(4))]
pub(super) struct Mode {
    /// An index into [`Tweens::tracks`].
    pub(super) track: u16,
    pub(super) ease: Ease,
    pub(super) flags: Flags,
}

/// What an ordinary frame needs of a tween.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub(super) ends: [Bits; 2],
    /// Seconds into the cycle; negative during the delay.
    pub(super) elapsed: f64,
    pub(super) duration: f32,
    pub(super) target: Target,
    pub(super) mode: Mode,
}

impl Motion {
    /// The share of a cycle, at its end, that is left to [`Running::pass_cycles`].
    const MARGIN: f64 = 1e-3;

    #[inline]
    pub(super) fn stays_in_cycle(&self, dt: f64) -> bool {
        self.elapsed + dt < f64::from(self.duration) * (1.0 - Self::MARGIN)
    }

    /// Near the end of a delay, it is for the exact tolerance to decide.
    pub(super) fn stays_in_delay(&self, dt: f64) -> bool {
        self.mode.flags.contains(Flags::WAITING) && self.elapsed + dt < -(dt + Self::MARGIN)
    }

    /// From 0 to 1: after yoyo reversal, before easing.
    #[inline]
    pub(super) fn progress(&self) -> f32 {
        let forwards = self.elapsed as f32 / self.duration;
        if self.mode.flags.contains(Flags::BACKWARDS) { 1.0 - forwards } else { forwards }
    }
}

/// The rest of a tween.
pub(super) struct Plan {
    pub(super) handle: TweenHandle,
    pub(super) completed: Signal<TweenHandle>,
    /// The coroutines to wake when it is done.
    pub(super) waiters: BTreeSet<CoroutineHandle>,
    pub(super) step: Step,
    /// How many cycles of the step are over.
    pub(super) cycles: u64,
    /// The steps to come, each with its resolved target.
    pub(super) queued: VecDeque<(Step, Target)>,
}

/// A time this close to a tween's start or end, relative to its length, counts as exact.
pub(super) const TOLERANCE: f64 = 1e-6;

/// In the order they were started, which is the order they write in.
#[derive(Default)]
pub(crate) struct Tweens {
    pub(super) motions: Vec<Motion>,
    pub(super) plans: Vec<Plan>,
    pub(super) tracks: Vec<&'static dyn Track>,
    track_indices: FxHashMap<(TypeId, &'static str), u16>,
    pub(super) live: usize,
    pub(super) started: u64,
    /// Those that the last load had to drop, whose waiters must not sleep for ever.
    pub(super) lost: BTreeSet<TweenHandle>,
    pub(super) by_target: TargetIndex,
    /// Read when first needed.
    pub(super) registered: Option<Tracks>,
}

crate::standard::built_in!(pub(super) Tweens: tween_list, tween_list_mut);

pub(super) struct Running<'a> {
    pub(super) motion: &'a mut Motion,
    pub(super) plan: &'a mut Plan,
}

impl Tweens {
    pub(super) fn push(
        &mut self,
        (step, target): (Step, Target),
        queued: VecDeque<(Step, Target)>,
    ) -> TweenHandle {
        self.started += 1;
        self.live += 1;
        let handle = TweenHandle(self.started);
        let motion = self.begin(&step, target);
        self.motions.push(motion);
        self.plans.push(Plan {
            handle,
            completed: Signal::new(),
            waiters: BTreeSet::new(),
            step,
            cycles: 0,
            queued,
        });
        handle
    }

    /// The index of a tween that is not done.
    pub(super) fn find(&self, handle: TweenHandle) -> Option<usize> {
        // Handles rise by one but for gaps, which leaves few places to look.
        let (first, last) = (self.plans.first()?.handle.0, self.plans.last()?.handle.0);
        let top = self.plans.len() as u64 - 1;
        let low = top.saturating_sub(last.checked_sub(handle.0)?) as usize;
        let high = top.min(handle.0.checked_sub(first)?) as usize;
        let near = self.plans.get(low..=high)?;
        let index = low + near.binary_search_by_key(&handle, |plan| plan.handle).ok()?;
        (!self.motions.get(index)?.mode.flags.contains(Flags::DONE)).then_some(index)
    }

    pub(super) fn running(&mut self, index: usize) -> Option<Running<'_>> {
        let motion =
            self.motions.get_mut(index).filter(|it| !it.mode.flags.contains(Flags::DONE))?;
        Some(Running { motion, plan: self.plans.get_mut(index)? })
    }

    /// Moves on to the next step of a sequence, if there is one.
    pub(super) fn next_step(&mut self, index: usize) -> Option<()> {
        let (step, target) = self.running(index)?.plan.queued.pop_front()?;
        let mut next = self.begin(&step, target);
        let Running { motion, plan } = self.running(index)?;
        next.mode.flags |= motion.mode.flags & (Flags::PAUSED | Flags::SKIPPING);
        (*motion, plan.step, plan.cycles) = (next, step, 0);
        Some(())
    }

    /// Closes the gaps once they are worth it. Indices hold until this is called.
    pub(super) fn sweep(&mut self) {
        if (self.motions.len() - self.live) * 8 > self.motions.len() {
            let is_live = |motion: &Motion| !motion.mode.flags.contains(Flags::DONE);
            let mut motions = self.motions.iter();
            self.plans.retain(|_| motions.next().is_some_and(is_live));
            self.motions.retain(is_live);
        }
    }

    pub(super) fn begin(&mut self, step: &Step, target: Target) -> Motion {
        let name = step.track.name();
        let track = *self.track_indices.entry((name.owner_type, name.path)).or_insert_with(|| {
            self.tracks.push(step.track);
            u16::try_from(self.tracks.len() - 1).expect("a game names fewer than 65,536 fields")
        });
        let calls_out =
            step.hooks.as_ref().is_some_and(|it| it.ease.is_some() || it.setter.is_some());
        let mut flags = Flags::WAITING;
        flags.set(Flags::UNSCALED, step.update_when_paused);
        flags.set(Flags::CALLS_OUT, calls_out);
        Motion {
            ends: [Bits::default(), step.to],
            elapsed: -f64::from(step.delay),
            duration: step.duration,
            target,
            mode: Mode { track, ease: step.ease, flags },
        }
    }
}

/// Ends the tween at `index`, and says whether it was running.
pub(super) fn end(world: &mut World, index: usize) -> bool {
    let list = world.tween_list_mut();
    let Some(Running { motion, plan }) = list.running(index) else { return false };
    motion.mode.flags = Flags::DONE;
    // They may hold assets, and the entry can linger.
    (plan.step.hooks, plan.queued, plan.completed) = Default::default();
    let waiters = std::mem::take(&mut plan.waiters);
    list.live -= 1;
    waiters.into_iter().for_each(|waiter| world.wake_coroutine(waiter));
    true
}

impl Running<'_> {
    /// Counts off the cycles that `elapsed` has passed. If the last is among them, it stops at
    /// that one's end, and returns the time left over.
    pub(super) fn pass_cycles(&mut self) -> Option<f64> {
        let Self { motion, plan } = self;
        let duration = f64::from(motion.duration);
        let last = plan.step.loops.map(u64::from);
        // Frame times are `f32`, so their sum can fall a hair short of a duration that they equal.
        let slack = (TOLERANCE * (plan.cycles as f64 + 1.0)).min(Motion::MARGIN);
        let passed = (motion.elapsed / duration + slack).floor().max(0.0);
        let is_skipping = motion.mode.flags.contains(Flags::SKIPPING);
        let reached = plan.cycles.saturating_add(passed as u64);

        let leftover = if is_skipping || last.is_some_and(|last| reached > last) {
            let last = last.unwrap_or(0);
            let needed = (last + 1).saturating_sub(plan.cycles) as f64 * duration;
            let leftover = (motion.elapsed - needed).max(0.0);
            (plan.cycles, motion.elapsed) = (last, duration);
            Some(leftover)
        } else {
            (plan.cycles, motion.elapsed) = (reached, motion.elapsed - passed * duration);
            None
        };
        motion.mode.flags.set(Flags::BACKWARDS, plan.step.yoyo && plan.cycles % 2 == 1);
        leftover
    }
}
