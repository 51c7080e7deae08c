//! The two resume points of a frame.

use std::mem;

use super::Scheduler;
use super::queue::Queue;
use super::table::Flags;
use super::task::Task;
use super::turn::{Notes, Point, Turn};
use crate::World;
use crate::coroutine::CoroutineHandle;

/// A walk down a list of coroutines. It lives outside the guard, so it survives a panic.
struct Pass {
    handles: Vec<CoroutineHandle>,
    next: usize,
    /// How many at the front of `handles` stay for the next pass.
    kept: usize,
    /// The flag of the queue that the list came from, and the note that keeps a coroutine in it.
    queued: Flags,
    stays: Notes,
    turn: Turn,
    running: Option<Box<dyn Task>>,
    resumed: u32,
}

impl Pass {
    fn new(handles: Vec<CoroutineHandle>, point: Point, queued: Flags, stays: Notes) -> Self {
        Self {
            handles,
            next: 0,
            kept: 0,
            queued,
            stays,
            turn: Turn::at(point),
            running: None,
            resumed: 0,
        }
    }

    #[inline]
    fn keep(&mut self, handle: CoroutineHandle) {
        self.handles[self.kept] = handle;
        self.kept += 1;
    }
}

impl World {
    /// Called as the clock advances.
    #[inline]
    pub(crate) fn tally_coroutine_time(&mut self) {
        let (scheduler, time) = self.coroutines_and_time();
        scheduler.tally(time);
    }

    /// The resume point at the end of a fixed step.
    #[inline]
    pub(crate) fn resume_coroutines_after_fixed_step(&mut self) {
        if !self.coroutines.fixed.is_empty() {
            self.serve(
                |scheduler| &mut scheduler.fixed,
                Point::FixedStep,
                Flags::IN_FIXED_QUEUE,
                Notes::AT_FIXED_STEP,
            );
        }
    }

    /// The resume point after every script's `update`.
    #[inline]
    pub(crate) fn resume_coroutines_after_update(&mut self) {
        let (scheduler, time) = self.coroutines_and_time();
        scheduler.ring_alarms(time);
        if !scheduler.update.is_empty() {
            self.update_coroutines();
        }
    }

    fn update_coroutines(&mut self) {
        self.coroutines.followers = Some(mem::take(&mut self.coroutines.spare_followers));
        self.serve(
            |scheduler| &mut scheduler.update,
            Point::Update,
            Flags::IN_UPDATE_QUEUE,
            Notes::AT_UPDATE,
        );
        // Those that waited for a coroutine which has just ended go on in this same Update.
        let mut round = Vec::new();
        while let Some(followers) = self.coroutines.followers.as_mut().filter(|all| !all.is_empty())
        {
            round.append(followers);
            round.sort_unstable();
            round.dedup();
            let mut pass = Pass::new(round, Point::Update, Flags::empty(), Notes::empty());
            self.walk(&mut pass);
            round = pass.handles;
            round.drain(..).for_each(|held_back| self.coroutines.queue_for_update(held_back));
        }
        self.coroutines.spare_followers = self.coroutines.followers.take().unwrap_or_default();
    }

    fn serve(
        &mut self,
        queue: fn(&mut Scheduler) -> &mut Queue,
        point: Point,
        queued: Flags,
        stays: Notes,
    ) {
        let mut pass = Pass::new(queue(&mut self.coroutines).open(), point, queued, stays);
        self.walk(&mut pass);
        queue(&mut self.coroutines).staying = pass.handles;
    }

    /// Gives each coroutine of `pass` a turn, under one guard for as long as none panics.
    fn walk(&mut self, pass: &mut Pass) {
        self.nested(|world| {
            while let Err(panic) = world.guard_keeping_caller(|world| world.take_turns(pass)) {
                let Some(task) = pass.running.take() else { continue };
                pass.turn.fail(panic);
                world.conclude(pass.handles[pass.next - 1], task, pass);
            }
        });
        pass.handles.truncate(pass.kept);
        self.coroutines.current = CoroutineHandle::default();
        self.stats.current.coroutines_resumed += pass.resumed;
    }

    fn take_turns(&mut self, pass: &mut Pass) {
        let home = self.identity();
        while let Some(&handle) = pass.handles.get(pass.next) {
            pass.next += 1;
            let is_paused = self.time().is_paused();
            let Some(entry) = self.coroutines.entry_mut(handle) else { continue };
            if entry.flags.contains(Flags::STANDS_STILL) {
                entry.flags -= pass.queued;
                if pass.turn.is_fixed_step() {
                    entry.flags |= Flags::MISSED_FIXED_STEP;
                }
                continue;
            }
            if is_paused && !entry.flags.contains(Flags::WHEN_PAUSED) {
                pass.keep(handle);
                continue;
            }
            entry.flags -= pass.queued;
            pass.running = entry.task.take();
            self.coroutines.current = handle;
            let Some(task) = &mut pass.running else { continue };
            task.resume(self, &mut pass.turn);
            if !self.is(&home) {
                return;
            }
            let notes = pass.turn.notes;
            pass.resumed += u32::from(notes.contains(Notes::RESUMED));
            // By far the commonest outcome: it wants nothing but the same pass again.
            if notes - Notes::RESUMED == pass.stays
                && let Some(entry) = self.coroutines.entry_mut(handle)
                && !entry.flags.contains(pass.queued)
            {
                entry.flags |= pass.queued;
                entry.task = pass.running.take();
                pass.turn.notes = Notes::empty();
                pass.keep(handle);
            } else if let Some(task) = pass.running.take() {
                self.conclude(handle, task, pass);
            }
        }
    }

    #[inline(never)]
    fn conclude(&mut self, handle: CoroutineHandle, task: Box<dyn Task>, pass: &mut Pass) {
        self.leave_script();
        self.coroutines.current = CoroutineHandle::default();
        self.end_turn(handle, task, &mut pass.turn);
    }
}
