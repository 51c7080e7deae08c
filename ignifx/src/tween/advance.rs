//! Advancing tweens, once a frame: in batches where possible, and otherwise one by one.

use std::mem;

use super::list::{Flags, HotData, Running, TOLERANCE, end};
use super::owner::{TargetStatus, entity_of};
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
    // Tweens that a callback starts are past this count, and wait for the next frame.
    let count = world.tweens().hot_data.len();
    let mut index = 0;
    while index < count {
        // Taken out so that the world can be borrowed. No callback runs meanwhile to miss them.
        let list = world.tweens_mut();
        let (mut hot_data, tracks) = (mem::take(&mut list.hot_data), mem::take(&mut list.tracks));
        let outcome = world.catch_panics(|world| {
            let due = hot_data.get_mut(..count).unwrap_or_default();
            advance_batch(world, due, &tracks, deltas, &mut index);
            Ok(())
        });
        let flags = hot_data.get(index).filter(|_| index < count).map(|hot| hot.key.flags);
        let list = world.tweens_mut();
        (list.hot_data, list.tracks) = (hot_data, tracks);
        match (outcome, flags) {
            (Err(error), _) => fail(world, index, error),
            (Ok(()), Some(flags)) => advance(world, index, deltas.of(flags)),
            (Ok(()), None) => break,
        }
        index += 1;
    }
    world.tweens_mut().compact();
}

/// The fast path: advances tweens from `index` on, up to one that does more than write a field.
fn advance_batch(
    world: &mut World,
    hot_data: &mut [HotData],
    tracks: &[&dyn Track],
    deltas: Deltas,
    index: &mut usize,
) {
    while let Some(hot) = hot_data.get_mut(*index) {
        let (flags, track) = (hot.key.flags, tracks[usize::from(hot.key.track)]);
        let before = *index;
        match deltas.of(flags) {
            _ if flags.contains(Flags::DONE) => *index += 1,
            _ if flags.contains(Flags::COMPLETING) => {}
            Some(dt) if !flags.intersects(Flags::DELAYED | Flags::HAS_CLOSURE) => {
                track.advance_batch(world, hot_data, index, dt);
            }
            dt => match (dt, track.status(world, hot.target)) {
                (_, TargetStatus::Destroyed) => {}
                (None, _) | (_, TargetStatus::Suspended) => *index += 1,
                (Some(dt), TargetStatus::Ready) if hot.stays_in_delay(dt) => {
                    hot.elapsed += dt;
                    *index += 1;
                }
                (Some(_), TargetStatus::Ready) => {}
            },
        }
        if *index == before {
            return;
        }
    }
}

/// The slow path: advances one tween, also past the end of its delay, a cycle or a step.
pub(super) fn advance(world: &mut World, index: usize, mut dt: Option<f64>) {
    loop {
        match world.catch_panics(|world| advance_step(world, index, dt)) {
            Ok(Some(leftover)) => dt = finish_step(world, index).then_some(leftover),
            Ok(None) => return,
            Err(error) => return fail(world, index, error),
        }
    }
}

/// Returns the time left over, if the step has written its last value.
fn advance_step(world: &mut World, index: usize, dt: Option<f64>) -> Result<Option<f64>> {
    let Some(Running { hot, cold }) = world.tweens_mut().running(index) else { return Ok(None) };
    let (track, HotData { target, key, .. }) = (cold.step.track, *hot);
    let status = track.status(world, target);
    if status == TargetStatus::Destroyed {
        end(world, index);
    }
    let is_completing = key.flags.contains(Flags::COMPLETING);
    let dt = dt.or(is_completing.then_some(0.0)).filter(|_| status == TargetStatus::Ready);
    let Some(dt) = dt else { return Ok(None) };
    let current = track.read(world, target);

    let Some(mut running) = world.tweens_mut().running(index) else { return Ok(None) };
    let Running { hot, cold } = &mut running;
    hot.elapsed += dt;
    if key.flags.contains(Flags::DELAYED) {
        if hot.elapsed < -f64::from(cold.step.delay) * TOLERANCE && !is_completing {
            return Ok(None);
        }
        hot.elapsed = hot.elapsed.max(0.0);
        hot.ends = cold.step.ends(cold.step.from.unwrap_or(current));
        hot.key.flags -= Flags::DELAYED;
    }
    let leftover = running.pass_cycles();
    let (progress, ends) = (running.hot.progress().clamp(0.0, 1.0), running.hot.ends);
    let fns = running.cold.step.fns.as_deref();
    let ease = fns.and_then(|it| Some(it.ease.as_ref()?.call.clone()));
    let setter = fns.and_then(|it| Some(it.setter.as_ref()?.call.clone()));

    let eased = ease.map_or_else(|| key.ease.apply(progress), |ease| ease(progress));
    if !eased.is_finite() {
        let message = format!("the easing gave {eased} for {progress}");
        return Err(Error::new(Code::BAD_TWEEN_OPTION, message));
    }
    track.write(world, target, ends, eased);
    setter.map_or(Ok(()), |set| set(world, ends, eased))?;
    // A setter that has completed its own tween has finished this step already.
    Ok(leftover.filter(|_| world.tweens_mut().running(index).is_some()))
}

/// Returns whether a further step may use the rest of the frame.
fn finish_step(world: &mut World, index: usize) -> bool {
    let list = world.tweens_mut();
    let Some(Running { hot, cold }) = list.running(index) else { return false };
    let (tween, clock) = (cold.handle, hot.key.flags & Flags::UNSCALED);
    let callback = cold.step.fns.take().and_then(|fns| Some(fns.on_complete?.call));
    let completed = cold.queued.is_empty().then(|| mem::take(&mut cold.completed));
    if list.next_step(index).is_none() {
        end(world, index);
    }

    if let Some(Err(error)) = callback.map(|call| world.run_callback(&*call)) {
        world.report(Failure::new(FailureSource::Handler, "a tween's `on_complete`", error));
    }
    if let Some(signal) = completed {
        signal.emit(world, tween);
    }
    // Leftover scaled time cannot go to a step on unscaled time, or the reverse.
    let next = world.tweens_mut().running(index);
    next.is_some_and(|next| next.hot.key.flags & (Flags::UNSCALED | Flags::PAUSED) == clock)
}

#[cold]
fn fail(world: &mut World, index: usize, error: Error) {
    let Some(cold) = world.tweens().cold_data.get(index) else { return };
    let (name, target) = (cold.step.track.name(), cold.step.target);
    end(world, index);
    let failure = Failure::new(FailureSource::Handler, name.to_string(), error);
    let entity = target.and_then(|target| entity_of(world, target));
    world.report(Failure { entity, ..failure });
}
