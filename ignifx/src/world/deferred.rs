//! Work that waits for the next frame to open.

use std::collections::VecDeque;

use super::signal::Delivery;
use super::{Failure, FailureSource, World};
use crate::{ComponentId, Outcome, Result};

type Work = Box<dyn FnOnce(&mut World) -> Result>;

pub(super) enum Deferred {
    Work { work: Work, asked_by: Option<ComponentId> },
    Delivery(Delivery),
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

    /// Serves what was queued before this call; what that queues waits a further frame.
    pub(crate) fn run_deferred(&mut self) {
        for _ in 0..self.deferred.len() {
            match self.deferred.pop_front() {
                Some(Deferred::Delivery(delivery)) => self.deliver_late(&delivery),
                Some(Deferred::Work { work, asked_by }) => {
                    if let Err(error) = self.guard(work) {
                        let failure = Failure::new(FailureSource::Handler, "defer", error);
                        self.report(Failure { component: asked_by, ..failure });
                    }
                }
                None => return,
            }
        }
    }
}
