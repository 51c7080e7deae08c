//! Work that waits for the next frame to open.

use std::collections::VecDeque;

use super::signal::Delivery;
use super::{Failure, FailureSource, World};
use crate::{ComponentId, Outcome, Result, Scene};

type Work = Box<dyn FnOnce(&mut World) -> Result>;

pub(crate) enum Deferred {
    Work {
        work: Work,
        asked_by: Option<ComponentId>,
    },
    Delivery(Delivery),
    /// Builds a scene that was asked for inside a callback.
    FinishLoad(Scene),
    Unload(Scene),
}

pub(super) type Queue = VecDeque<Deferred>;

impl World {
    /// Runs `work` when the next frame opens, with no script on the call stack.
    ///
    /// Deferred work and deferred connections are served first in, first out.
    pub fn defer<R: Outcome>(&mut self, work: impl FnOnce(&mut World) -> R + 'static) {
        let work = Box::new(|world: &mut World| work(world).into_result());
        self.deferred.push_back(Deferred::Work { work, asked_by: self.running_script() });
    }

    pub(crate) fn defer_data(&mut self, work: Deferred) {
        self.deferred.push_back(work);
    }

    /// Serves what was queued before this call; what that queues waits a further frame.
    pub(crate) fn run_deferred(&mut self) {
        for _ in 0..self.deferred.len() {
            let Some(next) = self.deferred.pop_front() else { return };
            let (outcome, asked_by) = match next {
                Deferred::Work { work, asked_by } => (self.guard(work), asked_by),
                Deferred::FinishLoad(scene) => (self.guard(|it| it.finish_load(scene)), None),
                Deferred::Unload(scene) => {
                    let unload = |world: &mut World| {
                        world.unload_now(scene);
                        Ok(())
                    };
                    (self.guard(unload), None)
                }
                // Dropping the value is game code too.
                Deferred::Delivery(it) => (
                    self.guard(move |world| {
                        world.deliver_late(&it);
                        Ok(())
                    }),
                    None,
                ),
            };
            if let Err(error) = outcome {
                let failure = Failure::new(FailureSource::Handler, "defer", error);
                self.report(Failure { component: asked_by, ..failure });
            }
        }
    }

    /// Runs `step`, and then at once whatever it has deferred.
    pub(crate) fn with_deferred(&mut self, step: impl FnOnce(&mut World)) {
        let earlier = self.deferred.len();
        step(self);
        let newer = self.deferred.split_off(earlier.min(self.deferred.len()));
        let mut earlier = std::mem::replace(&mut self.deferred, newer);
        self.run_deferred();
        earlier.append(&mut self.deferred);
        self.deferred = earlier;
    }
}
