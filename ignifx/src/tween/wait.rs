//! Yielding a tween or its handle from a coroutine.
#![allow(missing_debug_implementations, reason = "no part of the API")]

use super::{Sequence, Tween, TweenHandle};
use crate::World;
use crate::coroutine::support::{TakenAsOwn, hint};
use crate::coroutine::{CoroutineHandle, IntoWait, Progress, Wait, WaitCtx};

// Tells the coroutine macro that methods such as `then` take these by value.
impl<V> TakenAsOwn<hint::OwnMethod> for Tween<V> {}
impl TakenAsOwn<hint::OwnMethod> for Sequence {}

/// The wait for a handle. Cancelling it leaves the tween running.
#[derive(Default)]
pub struct Watch {
    tween: TweenHandle,
    waiter: CoroutineHandle,
}

record! {
    Watch { tween: "tween"; transient waiter }
}

impl IntoWait for TweenHandle {
    type Wait = Watch;

    fn into_wait(self) -> Watch {
        Watch { tween: self, ..Watch::default() }
    }
}

impl Watch {
    fn subscribe(&mut self, world: &mut World, waiter: CoroutineHandle) {
        self.waiter = waiter;
        if let Some(tween) = world.tweens_mut().get_mut(self.tween) {
            tween.cold.waiters.insert(waiter);
        }
    }
}

impl Wait for Watch {
    type Output = ();

    fn begin(&mut self, cx: &mut WaitCtx) {
        let coroutine = cx.coroutine();
        self.subscribe(cx, coroutine);
    }

    fn restored(&mut self, world: &mut World, coroutine: CoroutineHandle) {
        self.subscribe(world, coroutine);
        if world.tweens().lost.contains(&self.tween) {
            world.wake_coroutine(coroutine);
        }
    }

    fn poll(&mut self, cx: &mut WaitCtx) -> Progress<()> {
        if self.tween.is_done(cx) { Progress::Ready(()) } else { Progress::Asleep }
    }

    fn __is_timed(&self) -> bool {
        true
    }

    fn cancel(&mut self, world: &mut World) {
        if let Some(tween) = world.tweens_mut().get_mut(self.tween) {
            tween.cold.waiters.remove(&self.waiter);
        }
    }
}

/// A tween that the `yield` starts, and that stops if the wait is cancelled.
pub struct Playback {
    /// Until the wait begins.
    sequence: Option<Sequence>,
    watch: Watch,
}

record! {
    Playback { sequence: "sequence", watch: "watch" }
}

impl IntoWait for Sequence {
    type Wait = Playback;

    fn into_wait(self) -> Playback {
        Playback { sequence: Some(self), watch: Watch::default() }
    }
}

impl<V> IntoWait for Tween<V> {
    type Wait = Playback;

    fn into_wait(self) -> Playback {
        Sequence::from(self).into_wait()
    }
}

impl Wait for Playback {
    type Output = ();

    fn begin(&mut self, cx: &mut WaitCtx) {
        let Some(sequence) = self.sequence.take() else { return };
        let script = cx.script();
        match cx.tween_for(script, sequence) {
            Ok(tween) => self.watch.tween = tween,
            Err(error) => return cx.fail(error),
        }
        self.watch.begin(cx);
    }

    fn restored(&mut self, world: &mut World, coroutine: CoroutineHandle) {
        self.watch.restored(world, coroutine);
    }

    fn poll(&mut self, cx: &mut WaitCtx) -> Progress<()> {
        self.watch.poll(cx)
    }

    fn __is_timed(&self) -> bool {
        true
    }

    fn cancel(&mut self, world: &mut World) {
        self.watch.cancel(world);
        self.watch.tween.stop(world);
    }
}
