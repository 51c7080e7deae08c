//! The writes that are under way, in order. The game cannot tell how far they have got: whatever
//! would show it finishes them first.

use std::cell::RefCell;
use std::path::Path;
use std::time::Duration;

use super::job::{Job, Outcome};
use super::target::Target;
use crate::World;
use crate::platform::clock::Instant;
use crate::platform::threads::Worker;

/// How long a frame encodes for, unless it takes more to be on time.
const SLICE: Duration = Duration::from_millis(1);
/// How many saves may hold a snapshot at once.
pub(super) const MAX_SNAPSHOTS: usize = 8;

#[derive(Default)]
pub(super) struct Jobs {
    queue: RefCell<Vec<Job>>,
    /// Those that nobody may have been told of.
    pub failures: RefCell<Vec<(Target, Outcome)>>,
    pub worker: Worker,
}

impl Jobs {
    #[inline]
    pub fn is_idle(&mut self) -> bool {
        self.queue.get_mut().is_empty() && self.failures.get_mut().is_empty()
    }

    pub fn any(&self, is_wanted: impl Fn(&Job) -> bool) -> bool {
        self.queue.borrow().iter().any(is_wanted)
    }
}

impl World {
    /// Queues the job, and gives its outcome.
    pub(super) fn push_job(&mut self, mut job: Job) -> Outcome {
        let queue = self.saving.jobs.queue.get_mut();
        // A save takes the place of one that it would overwrite next, if no work is lost by that or
        // the other is from a future that has been rolled back.
        if let Some(at) = queue.iter().rposition(|it| !it.target.is_resource())
            && let last = &queue[at]
            && last.target == job.target
            && last.steps_left() > 0
            && (!last.has_begun || last.frame >= job.frame)
        {
            job.outcome = queue.remove(at).outcome;
        }
        let outcome = job.outcome.clone();
        queue.push(job);
        let surplus = queue.iter().rev().filter(|it| it.steps_left() > 0).nth(MAX_SNAPSHOTS);
        if let Some(surplus) = surplus.map(|it| it.outcome.clone()) {
            self.finish_jobs(|it| it.outcome.is(&surplus));
        }
        outcome
    }

    /// Does one frame's encoding: at least `share` of what is left of the jobs that are `due`.
    pub(super) fn advance_jobs(&self, is_due: impl Fn(&Job) -> bool, share: f32) {
        let (start, Jobs { queue, worker, .. }) = (Instant::now(), &self.saving.jobs);
        let queue = &mut *queue.borrow_mut();
        queue.retain_mut(|job| !self.settle(job, false));
        let left: usize = queue.iter().filter(|it| is_due(it)).map(Job::steps_left).sum();
        let Some(job) = queue.first_mut().filter(|it| is_due(it)) else { return };
        let goal = job.steps_left().saturating_sub((left as f32 * share).ceil() as usize);
        while job.steps_left() > if start.elapsed() < SLICE { 0 } else { goal } {
            job.step(self, worker);
        }
    }

    /// Brings the wanted jobs to their end, and those that must end before them.
    pub(super) fn finish_jobs(&self, is_wanted: impl Fn(&Job) -> bool) {
        let Jobs { queue, worker, .. } = &self.saving.jobs;
        let queue = &mut *queue.borrow_mut();
        let last = queue.iter().rposition(|it| is_wanted(it) && !it.target.is_resource());
        let mut earlier = 0..last.map_or(0, |at| at + 1);
        queue.retain_mut(|job| {
            if earlier.next().is_none() && !is_wanted(job) {
                return true;
            }
            while job.steps_left() > 0 {
                job.step(self, worker);
            }
            !self.settle(job, true)
        });
    }

    /// Waits for the writes to a file or a folder, by its path within the save folder.
    pub(super) fn finish_writes_to(&self, name: &Path) {
        self.finish_jobs(|job| job.name.starts_with(name));
    }

    /// Waits for every write. The game hears of each when it would have anyway.
    pub(in crate::kernel) fn finish_writes(&self) {
        self.finish_jobs(|_| true);
    }

    fn settle(&self, job: &mut Job, waits: bool) -> bool {
        let has_ended = job.settle(self, waits);
        if has_ended && job.outcome.get().is_err() {
            self.saving.jobs.failures.borrow_mut().push((job.target.clone(), job.outcome.clone()));
        }
        has_ended
    }
}

/// For the worlds that get no teardown: in a panic, after a hot reload, or once swapped out.
impl Drop for World {
    fn drop(&mut self) {
        self.finish_writes();
        let failures = self.saving.jobs.failures.take().into_iter().filter(|it| !it.1.tell());
        for error in failures.filter_map(|it| it.1.get().err()) {
            tracing::error!(target: "ignifx", "{error}");
        }
    }
}
