//! What the lifecycle still owes when a frame ends.

use crate::world::{Subject, World};
use crate::{ComponentId, Entity};

#[derive(Clone)]
pub(crate) struct Backlog {
    wakes: Vec<ComponentId>,
    starts: Vec<ComponentId>,
    destroys: Vec<Subject>,
    timers: Vec<(Entity, f64)>,
}

crate::capture::record! {
    Backlog { wakes: "wakes", starts: "starts", destroys: "destroys", timers: "timers" }
}

impl World {
    pub(in crate::world) fn backlog(&self) -> Backlog {
        Backlog {
            wakes: self.pending.wakes.clone(),
            starts: self.pending.starts.clone(),
            destroys: self.doomed.queue.clone(),
            timers: self.doomed.timers.clone(),
        }
    }

    pub(in crate::world) fn set_backlog(&mut self, backlog: Backlog) {
        (self.pending.wakes, self.pending.starts) = (backlog.wakes, backlog.starts);
        (self.doomed.queue, self.doomed.timers) = (backlog.destroys, backlog.timers);
    }
}
