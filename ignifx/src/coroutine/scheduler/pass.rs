//! The two resume points of a frame.

use std::mem;

use super::Scheduler;
use super::queue::Queue;
use super::table::Flags;
use super::task::Task;
use super::turn::{Notes, Point, Turn};
use crate::World;
use crate::coroutine::CoroutineHandle;
use crate::world::KeyId;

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
}

/// A value that can stay in registers, and is written home when dropped, also by a panic.
struct Cached<'a, T: Default> {
    value: T,
    home: &'a mut T,
}

impl<'a, T: Default> Cached<'a, T> {
    #[inline(always)]
    fn of(home: &'a mut T) -> Self {
        Self { value: mem::take(home), home }
    }
}

impl<T: Default> Drop for Cached<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.home = mem::take(&mut self.value);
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
        self.in_pass(|world| {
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
        loop {
            self.take_plain_turns(pass, &home);
            if !self.is(&home) {
                return;
            }
            if let Some(task) = pass.running.take() {
                self.conclude(pass.handles[pass.next - 1], task, pass);
                continue;
            }
            let Some(&handle) = pass.handles.get(pass.next) else { return };
            pass.next += 1;
            let Some(entry) = self.coroutines.entry_mut(handle) else { continue };
            if entry.flags.contains(Flags::STANDS_STILL) {
                entry.flags -= pass.queued;
                if pass.turn.is_fixed_step() {
                    entry.flags |= Flags::MISSED_FIXED_STEP;
                }
            } else {
                // The app is paused.
                pass.handles[pass.kept] = handle;
                pass.kept += 1;
            }
        }
    }

    /// The inner loop, for as long as each coroutine may run and wants nothing but the same pass
    /// again. It stops before one that may not run, or after one that wants more, which is then
    /// in `pass.running`.
    #[inline(never)]
    fn take_plain_turns(&mut self, pass: &mut Pass, home: &KeyId) {
        let (queued, stays) = (pass.queued, pass.stays);
        let Pass { handles, turn, next, kept, resumed, running, .. } = pass;
        let (handles, mut next, mut kept) = (&mut handles[..], Cached::of(next), Cached::of(kept));
        let mut resumed = Cached::of(resumed);
        while let Some(&handle) = handles.get(next.value) {
            let is_paused = self.time().is_paused();
            let Some(entry) = self.coroutines.entry_mut(handle) else { return };
            let flags = entry.flags;
            if flags.contains(Flags::STANDS_STILL)
                || (is_paused && !flags.contains(Flags::WHEN_PAUSED))
            {
                return;
            }
            let Some(task) = entry.task.take() else { return };
            entry.flags = flags - queued;
            next.value += 1;
            self.coroutines.current = handle;
            let mut task = Cached { value: Some(task), home: running };
            if let Some(task) = &mut task.value {
                task.resume(self, turn);
            }
            resumed.value += u32::from(turn.notes.contains(Notes::RESUMED));
            if turn.notes - Notes::RESUMED != stays || !self.is(home) {
                return;
            }
            let Some(entry) = self.coroutines.entry_mut(handle) else { return };
            if entry.flags.contains(queued) {
                return;
            }
            entry.flags |= queued;
            // Both are empty now, so there is nothing to drop or to write home.
            mem::forget(mem::replace(&mut entry.task, task.value.take()));
            mem::forget(task);
            turn.notes = Notes::empty();
            handles[kept.value] = handle;
            kept.value += 1;
        }
    }

    #[inline(never)]
    fn conclude(&mut self, handle: CoroutineHandle, task: Box<dyn Task>, pass: &mut Pass) {
        self.leave_script();
        self.coroutines.current = CoroutineHandle::default();
        self.end_turn(handle, task, &mut pass.turn);
    }
}
