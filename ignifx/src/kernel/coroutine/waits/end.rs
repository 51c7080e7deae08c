//! Waiting for the end of another coroutine.

use super::{Blocker, IntoWait, Progress, Wait, WaitCtx};
use crate::{Code, CoroutineHandle, Error, World};

/// Only watches: giving up the wait leaves the other coroutine running.
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub struct End {
    awaited: CoroutineHandle,
    waiter: CoroutineHandle,
}

record! {
    End { awaited: "awaited", waiter: "waiter" }
}

impl IntoWait for CoroutineHandle {
    type Wait = End;

    fn into_wait(self) -> End {
        End { awaited: self, waiter: Self::default() }
    }
}

impl Wait for End {
    type Output = ();

    fn begin(&mut self, cx: &mut WaitCtx) {
        self.waiter = cx.coroutine();
        if self.waiter == self.awaited {
            let message = "the coroutine waits for its own handle, which would never end";
            return cx.fail(Error::new(Code::WAITS_FOR_ITSELF, message));
        }
        if self.awaited.is_running(cx) {
            cx.coroutines.watchers.add(self.awaited, self.waiter);
        }
    }

    fn poll(&mut self, cx: &mut WaitCtx) -> Progress<()> {
        if self.awaited.is_done(cx) { Progress::Ready(()) } else { Progress::Asleep }
    }

    fn __blocker(&self) -> Option<Blocker> {
        Some(Blocker::Coroutine(self.awaited))
    }

    fn cancel(&mut self, world: &mut World) {
        world.coroutines.watchers.remove(self.awaited, self.waiter);
    }

    fn restored(&mut self, world: &mut World, coroutine: CoroutineHandle) {
        if self.awaited.is_running(world) {
            world.coroutines.watchers.add(self.awaited, coroutine);
        } else {
            // It was transient, or the load has dropped it. Otherwise this one is awake already.
            world.wake_coroutine(coroutine);
        }
    }
}
