//! Tweens as waits.
#![allow(missing_debug_implementations, reason = "no part of the API")]

use super::advance::tweens;
use super::{Sequence, Tween, TweenHandle};
use crate::World;
use crate::coroutine::support::{TakenAsOwn, hint};
use crate::coroutine::{CoroutineHandle, IntoWait, Progress, Wait, WaitCtx};

impl<V> TakenAsOwn<hint::OwnMethod> for Tween<V> {}
impl TakenAsOwn<hint::OwnMethod> for Sequence {}

/// Only watches: giving up the wait leaves the tween running.
#[derive(Default)]
pub struct Watch {
    tween: TweenHandle,
    waiter: CoroutineHandle,
}

crate::capture::record! {
    Watch { tween: "tween"; transient waiter }
}

impl IntoWait for TweenHandle {
    type Wait = Watch;

    fn into_wait(self) -> Watch {
        Watch { tween: self, ..Watch::default() }
    }
}

impl Watch {
    fn sign_up(&mut self, world: &mut World, waiter: CoroutineHandle) {
        self.waiter = waiter;
        let list = tweens(world);
        if let Some(index) = list.find(self.tween) {
            list.plans[index].waiters.insert(waiter);
        }
    }
}

impl Wait for Watch {
    type Output = ();

    fn begin(&mut self, cx: &mut WaitCtx) {
        let coroutine = cx.coroutine();
        self.sign_up(cx, coroutine);
    }

    fn restored(&mut self, world: &mut World, coroutine: CoroutineHandle) {
        self.sign_up(world, coroutine);
        if tweens(world).lost.contains(&self.tween) {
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
        let list = tweens(world);
        if let Some(index) = list.find(self.tween) {
            list.plans[index].waiters.remove(&self.waiter);
        }
    }
}

/// A tween that the `yield` starts, and that stops if the wait is given up.
pub struct Playback {
    /// Until the wait begins.
    sequence: Option<Sequence>,
    watch: Watch,
}

crate::capture::record! {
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
        let script = cx.coroutine().info(cx).and_then(|info| info.script);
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
