//! The two resume points of a frame.

use std::mem;

use super::Scheduler;
use super::poll::{PollState, ResumePoint};
use super::queue::Queue;
use super::table::{BodyRef, Flags};
use crate::{ComponentId, CoroutineHandle, World};

/// A walk down a list of coroutines.
struct Pass {
    handles: Vec<CoroutineHandle>,
    next: usize,
    /// How many at the front of `handles` stay for the next pass.
    kept: usize,
    point: ResumePoint,
    /// The flag of the queue that the list came from, if it is a queue's.
    queued: Flags,
}

impl Pass {
    fn new(handles: Vec<CoroutineHandle>, point: ResumePoint, queued: Flags) -> Self {
        Self { handles, next: 0, kept: 0, point, queued }
    }

    /// Keeps the next `count` for the next pass.
    #[inline]
    fn keep(&mut self, count: usize) {
        if self.kept != self.next {
            self.handles.copy_within(self.next..self.next + count, self.kept);
        }
        self.next += count;
        self.kept += count;
    }
}

/// The stretch of a pass that one pool resumes. It lives outside the guard, so it survives a panic.
pub(super) struct Run {
    /// The row and the script of the first.
    pub(super) row: u32,
    pub(super) script: Option<ComponentId>,
    pub(super) point: ResumePoint,
    /// How many have been polled, and how many of those have not got past their wait.
    pub(super) taken: usize,
    pub(super) idle: usize,
    /// The last poll, if it needs more than keeping the coroutine in the queue.
    pub(super) follow_up: Option<PollState>,
}

impl World {
    /// The resume point at the end of a fixed step.
    #[inline]
    pub(in crate::kernel) fn resume_coroutines_after_fixed_step(&mut self) {
        if !self.coroutines.fixed.is_empty() {
            self.run_queue(|it| &mut it.fixed, ResumePoint::FixedStep, Flags::IN_FIXED_QUEUE);
        }
    }

    /// The resume point after every script's `update`.
    #[inline]
    pub(in crate::kernel) fn resume_coroutines_after_update(&mut self) {
        self.wake_disconnected_coroutines();
        self.coroutines.queue_due_alarms(&self.time);
        if !self.coroutines.update.is_empty() {
            self.update_coroutines();
        }
    }

    fn update_coroutines(&mut self) {
        self.coroutines.followers = Some(mem::take(&mut self.coroutines.followers_scratch));
        self.run_queue(|it| &mut it.update, ResumePoint::Update, Flags::IN_UPDATE_QUEUE);
        // Those that waited for a coroutine which has just ended go on in this same Update.
        let mut round = Vec::new();
        while let Some(followers) = self.coroutines.followers.as_mut().filter(|all| !all.is_empty())
        {
            round.append(followers);
            round.sort_unstable();
            round.dedup();
            let mut pass = Pass::new(round, ResumePoint::Update, Flags::empty());
            self.walk(&mut pass);
            round = pass.handles;
            round.drain(..).for_each(|held_back| self.coroutines.queue_for_update(held_back));
        }
        self.coroutines.followers_scratch = self.coroutines.followers.take().unwrap_or_default();
    }

    fn run_queue(
        &mut self,
        queue: fn(&mut Scheduler) -> &mut Queue,
        point: ResumePoint,
        queued: Flags,
    ) {
        let mut pass = Pass::new(queue(&mut self.coroutines).open(), point, queued);
        self.walk(&mut pass);
        queue(&mut self.coroutines).staying = pass.handles;
    }

    /// Polls each coroutine of `pass`, under one guard for as long as none panics.
    fn walk(&mut self, pass: &mut Pass) {
        let point = pass.point;
        let mut run = Run { row: 0, script: None, point, taken: 0, idle: 0, follow_up: None };
        let mut first = None;
        self.coroutines.woken_while_running.clear();
        self.in_pass(|world| {
            while let Err(panic) =
                world.guard_keeping_caller(|world| world.poll_all(pass, &mut run, &mut first))
            {
                if let Some(first) = first.take().filter(|_| !world.is_placeholder()) {
                    // The panic skipped the count, so it is worked out from who was running.
                    let current = world.coroutines.current;
                    run.taken =
                        pass.handles[pass.next..].partition_point(|&it| it <= current).max(1);
                    run.follow_up.insert(PollState::at(point)).fail(panic);
                    world.end_run(pass, &mut run, first);
                }
            }
        });
        pass.handles.truncate(pass.kept);
        self.coroutines.current = CoroutineHandle::default();
    }

    /// `first` holds the body of a run's first coroutine for as long as that run lasts.
    fn poll_all(&mut self, pass: &mut Pass, run: &mut Run, first: &mut Option<BodyRef>) {
        let key = self.key.id();
        while let Some(&handle) = pass.handles.get(pass.next) {
            let is_paused = self.time().is_paused();
            let Some(index) = self.coroutines.find(handle) else {
                pass.next += 1;
                continue;
            };
            let entry = &mut self.coroutines.entries[index];
            if entry.flags.contains(Flags::FROZEN) {
                entry.flags -= pass.queued;
                if pass.point == ResumePoint::FixedStep {
                    entry.flags |= Flags::MISSED_FIXED_STEP;
                }
                pass.next += 1;
            } else if is_paused && !entry.flags.contains(Flags::WHEN_PAUSED) {
                pass.keep(1);
            } else {
                (run.row, run.script, run.idle) = (entry.row, entry.script, 0);
                let body_ref =
                    first.insert(self.coroutines.body_ref(&self.coroutines.entries[index]));
                // Only a queue keeps its coroutines, so in another list each poll needs a
                // follow-up.
                self.coroutines.must_end_run = pass.queued.is_empty();
                body_ref.pool.resume(self, &pass.handles[pass.next..], run);
                let Some(body_ref) = first.take().filter(|_| self.key.is(&key)) else { return };
                self.end_run(pass, run, body_ref);
            }
        }
    }

    #[inline]
    fn end_run(&mut self, pass: &mut Pass, run: &mut Run, first: BodyRef) {
        self.stats.current.coroutines_resumed += (run.taken - run.idle) as u32;
        match (run.taken.checked_sub(1), run.follow_up.take()) {
            (Some(plain), Some(poll)) => {
                pass.keep(plain);
                self.finish_next(pass, BodyRef { row: first.row + plain as u32, ..first }, poll);
            }
            // If none was polled, the script of the first is on the call stack.
            _ => pass.keep(run.taken.max(1)),
        }
    }

    /// Follows up the poll of the pass's next coroutine.
    #[inline(never)]
    fn finish_next(&mut self, pass: &mut Pass, body_ref: BodyRef, mut poll: PollState) {
        let handle = pass.handles[pass.next];
        pass.next += 1;
        if let Some(entry) = self.coroutines.entry_mut(handle) {
            entry.flags -= pass.queued;
        }
        if self.coroutines.woken_while_running.drain(..).any(|woken| woken == handle) {
            self.coroutines.queue_for_update(handle);
        }
        self.leave_script();
        self.coroutines.current = CoroutineHandle::default();
        self.finish_poll(handle, &body_ref, &mut poll);
    }
}
