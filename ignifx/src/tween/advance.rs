//! Moving tweens on, once a frame.

use std::mem;

use super::list::{Flags, Motion, Running, TOLERANCE, Tweens, end};
use super::owner::{Presence, entity_of};
use super::path::Track;
use crate::{Code, Error, Failure, FailureSource, Result, World};

#[derive(Clone, Copy)]
struct Deltas {
    /// `None` while the app is paused.
    scaled: Option<f64>,
    unscaled: f64,
}

impl Deltas {
    /// `None` if the tween stands still.
    fn of(self, flags: Flags) -> Option<f64> {
        match flags {
            _ if flags.contains(Flags::PAUSED) => None,
            _ if flags.contains(Flags::UNSCALED) => Some(self.unscaled),
            _ => self.scaled,
        }
    }
}

/// The system that advances every tween.
pub(super) fn advance_tweens(world: &mut World, _: f32) {
    let time = world.time();
    let scaled = (!time.is_paused()).then(|| time.delta_time().into());
    let deltas = Deltas { scaled, unscaled: time.unscaled_delta_time().into() };
    // Those that a callback starts lie past this, and wait for the next frame.
    let count = tweens(world).motions.len();
    let mut index = 0;
    while index < count {
        // No callback runs in `write_fields`, so nothing misses these while they are out.
        let list = tweens(world);
        let (mut motions, tracks) = (mem::take(&mut list.motions), mem::take(&mut list.tracks));
        let outcome = world.catch_panics(|world| {
            write_fields(
                world,
                motions.get_mut(..count).unwrap_or_default(),
                &tracks,
                deltas,
                &mut index,
            );
            Ok(())
        });
        let flags = motions.get(index).filter(|_| index < count).map(|motion| motion.mode.flags);
        let list = tweens(world);
        (list.motions, list.tracks) = (motions, tracks);
        match (outcome, flags) {
            (Err(error), _) => fail(world, index, error),
            (Ok(()), Some(flags)) => advance(world, index, deltas.of(flags)),
            (Ok(()), None) => break,
        }
        index += 1;
    }
    tweens(world).sweep();
}

/// Advances tweens from `index` on, and stops at one that has more to do than write a field.
fn write_fields(
    world: &mut World,
    motions: &mut [Motion],
    tracks: &[&dyn Track],
    deltas: Deltas,
    index: &mut usize,
) {
    while let Some(motion) = motions.get_mut(*index) {
        let (flags, track) = (motion.mode.flags, tracks[usize::from(motion.mode.track)]);
        let before = *index;
        match deltas.of(flags) {
            _ if flags.contains(Flags::DONE) => *index += 1,
            _ if flags.contains(Flags::SKIPPING) => {}
            Some(dt) if !flags.intersects(Flags::WAITING | Flags::CALLS_OUT) => {
                track.write_fields(world, motions, index, dt);
            }
            dt => match (dt, track.presence(world, motion.target)) {
                (_, Presence::Gone) => {}
                (None, _) | (_, Presence::Held) => *index += 1,
                (Some(dt), Presence::Ready) if motion.stays_in_delay(dt) => {
                    motion.elapsed += dt;
                    *index += 1;
                }
                (Some(_), Presence::Ready) => {}
            },
        }
        if *index == before {
            return;
        }
    }
}

/// Advances one tween through whatever `dt` brings: the end of its delay, of cycles, of steps.
pub(super) fn advance(world: &mut World, index: usize, mut dt: Option<f64>) {
    loop {
        match world.catch_panics(|world| advance_step(world, index, dt).transpose()) {
            Ok(Some(leftover)) => dt = finish_step(world, index).then_some(leftover),
            Ok(None) => return,
            Err(error) => return fail(world, index, error),
        }
    }
}

/// Returns the time left over, if the step has written its last value.
fn advance_step(world: &mut World, index: usize, dt: Option<f64>) -> Option<Result<f64>> {
    let Running { motion, plan } = tweens(world).running(index)?;
    let (track, Motion { target, mode, .. }) = (plan.step.track, *motion);
    match track.presence(world, target) {
        Presence::Gone => {
            end(world, index);
            return None;
        }
        Presence::Held => return None,
        Presence::Ready => {}
    }
    let is_skipping = mode.flags.contains(Flags::SKIPPING);
    let dt = dt.or(is_skipping.then_some(0.0))?;
    let current = track.read(world, target);

    let mut running = tweens(world).running(index)?;
    let Running { motion, plan } = &mut running;
    motion.elapsed += dt;
    if mode.flags.contains(Flags::WAITING) {
        if motion.elapsed < -f64::from(plan.step.delay) * TOLERANCE && !is_skipping {
            return None;
        }
        motion.elapsed = motion.elapsed.max(0.0);
        motion.ends = plan.step.ends(plan.step.from.unwrap_or(current));
        motion.mode.flags -= Flags::WAITING;
    }
    let leftover = running.pass_cycles();
    let (progress, ends) = (running.motion.progress().clamp(0.0, 1.0), running.motion.ends);
    let hooks = running.plan.step.hooks.as_deref();
    let ease = hooks.and_then(|it| Some(it.ease.as_ref()?.call.clone()));
    let setter = hooks.and_then(|it| Some(it.setter.as_ref()?.call.clone()));

    let share = ease.map_or_else(|| mode.ease.apply(progress), |ease| ease(progress));
    if !share.is_finite() {
        let message = format!("the easing gave {share} for {progress}");
        return Some(Err(Error::new(Code::BAD_TWEEN_OPTION, message)));
    }
    track.write(world, target, ends, share);
    match setter.map(|set| set(world, ends, share)) {
        Some(Err(error)) => Some(Err(error)),
        // A setter that has completed its own tween has finished this step already.
        _ => leftover.filter(|_| tweens(world).running(index).is_some()).map(Ok),
    }
}

/// Returns whether a further step may use the rest of the frame.
fn finish_step(world: &mut World, index: usize) -> bool {
    let list = tweens(world);
    let Some(Running { motion, plan }) = list.running(index) else { return false };
    let (tween, clock) = (plan.handle, motion.mode.flags & Flags::UNSCALED);
    let callback = plan.step.hooks.take().and_then(|hooks| Some(hooks.on_complete?.call));
    let completed = plan.queued.is_empty().then(|| mem::take(&mut plan.completed));
    if list.next_step(index).is_none() {
        end(world, index);
    }

    if let Some(Err(error)) = callback.map(|call| world.run_callback(&*call)) {
        world.report(Failure::new(FailureSource::Handler, "a tween's `on_complete`", error));
    }
    if let Some(signal) = completed {
        signal.emit(world, tween);
    }
    // Time on one clock is no use to a step on the other.
    let next = tweens(world).running(index);
    next.is_some_and(|next| next.motion.mode.flags & (Flags::UNSCALED | Flags::PAUSED) == clock)
}

#[cold]
fn fail(world: &mut World, index: usize, error: Error) {
    let list = tweens(world);
    let Some(plan) = list.plans.get(index) else { return };
    let (name, target) = (plan.step.track.name(), plan.step.target);
    end(world, index);
    let failure = Failure::new(FailureSource::Handler, name.to_string(), error);
    let entity = target.and_then(|target| entity_of(world, target));
    world.report(Failure { entity, ..failure });
}

pub(super) fn tweens(world: &mut World) -> &mut Tweens {
    world.tween_list_mut()
}
