//! The lifecycle's queues between two frames, as snapshots hold them.

use crate::{ComponentId, Entity, Subject, World};

#[derive(Clone)]
pub(in crate::kernel) struct LifecycleQueues {
    wakes: Vec<ComponentId>,
    starts: Vec<ComponentId>,
    destroys: Vec<Subject>,
    timers: Vec<(Entity, f64)>,
}

record! {
    LifecycleQueues { wakes: "wakes", starts: "starts", destroys: "destroys", timers: "timers" }
}

impl World {
    pub(in crate::kernel) fn lifecycle_queues(&self) -> LifecycleQueues {
        LifecycleQueues {
            wakes: self.pending.wakes.clone(),
            starts: self.pending.starts.clone(),
            destroys: self.pending_destroy.queue.clone(),
            timers: self.pending_destroy.timers.clone(),
        }
    }

    pub(in crate::kernel) fn set_lifecycle_queues(&mut self, queues: LifecycleQueues) {
        (self.pending.wakes, self.pending.starts) = (queues.wakes, queues.starts);
        (self.pending_destroy.queue, self.pending_destroy.timers) =
            (queues.destroys, queues.timers);
    }
}
