//! What the lifecycle still owes when a frame ends.

use crate::kernel::world::{Subject, World};
use crate::{ComponentId, Entity};

#[derive(Clone)]
pub(in crate::kernel) struct Backlog {
    wakes: Vec<ComponentId>,
    starts: Vec<ComponentId>,
    destroys: Vec<Subject>,
    timers: Vec<(Entity, f64)>,
}

crate::capture::record! {
    Backlog { wakes: "wakes", starts: "starts", destroys: "destroys", timers: "timers" }
}

impl World {
    pub(in crate::kernel) fn backlog(&self) -> Backlog {
        Backlog {
            wakes: self.pending.wakes.clone(),
            starts: self.pending.starts.clone(),
            destroys: self.pending_destroy.queue.clone(),
            timers: self.pending_destroy.timers.clone(),
        }
    }

    pub(in crate::kernel) fn set_backlog(&mut self, backlog: Backlog) {
        (self.pending.wakes, self.pending.starts) = (backlog.wakes, backlog.starts);
        (self.pending_destroy.queue, self.pending_destroy.timers) =
            (backlog.destroys, backlog.timers);
    }
}
