//! Starting, pausing and ending coroutines.

use super::table::Flags;
use super::task::{Reach, Started, Task};
use super::turn::{Notes, Point, Turn};
use crate::coroutine::{Anywhere, Body, CoroutineHandle, Startable};
use crate::world::Lender;
use crate::{ComponentId, Ctx, Error, Failure, FailureSource, Result, Script, World};

impl Ctx<'_> {
    /// Starts a coroutine on this context's script, which the caller has on loan.
    pub(crate) fn start_coroutine_with<S: Script, C: Startable<S>>(
        &mut self,
        script: &mut S,
        coroutine: C,
    ) -> CoroutineHandle {
        let id = self.id();
        match self.check_mode(id).and_then(|()| Lender::<S>::of(self, id)) {
            Ok(lender) => self.start(lender, coroutine, |task, world, turn| {
                Started::<S, C, Lender<S>>::step(
                    &mut task.body,
                    script,
                    &mut Ctx::of_script(world, id),
                    turn,
                );
            }),
            // A destroyed script may still be running, and what it starts is cancelled at once.
            Err(_) if self.is_destroyed(id) => CoroutineHandle::default(),
            Err(error) => {
                self.report_coroutine("start_coroutine", Some(id), error);
                CoroutineHandle::default()
            }
        }
    }
}

impl World {
    pub(in crate::coroutine) fn start_coroutine_on<S: Script>(
        &mut self,
        script: ComponentId,
        coroutine: impl Startable<S>,
    ) -> Result<CoroutineHandle> {
        self.check_mode(script)?;
        let lender = Lender::<S>::of(self, script)?;
        Ok(self.start(lender, coroutine, Task::resume))
    }

    fn check_mode(&self, script: ComponentId) -> Result {
        // The application and its systems start once, so theirs wait for play instead.
        if !self.is_barred_by_mode(script) || !self.is_script(script) {
            return Ok(());
        }
        let name = self.describe(script);
        let message =
            format!("{name} cannot start a coroutine in edit mode; give it `run_in_edit_mode`");
        Err(Error::new(crate::Code::COROUTINE_IN_EDIT_MODE, message))
    }

    pub(in crate::coroutine) fn start_app_coroutine(
        &mut self,
        coroutine: impl Startable<Anywhere>,
    ) -> CoroutineHandle {
        self.start(Anywhere, coroutine, Task::resume)
    }

    fn start<H: 'static, C: Startable<H>, R: Reach<H>>(
        &mut self,
        reach: R,
        coroutine: C,
        first_segment: impl FnOnce(&mut Started<H, C, R>, &mut World, &mut Turn),
    ) -> CoroutineHandle {
        let script = reach.script();
        let (body, mut options) = coroutine.into_parts();
        options.when_paused |= script
            .and_then(|script| self.type_info(script))
            .is_some_and(|info| info.update_when_paused);
        let handle = self.coroutines.insert(script, body.site(), options);
        let mut task = Box::new(Started::<H, C, R> { reach, body });
        let mut turn = Turn::at(Point::Start);
        if self.refresh_coroutine(handle) {
            let outer = std::mem::replace(&mut self.coroutines.current, handle);
            let outcome = self.nested(|world| {
                world.guard_keeping_caller(|world| first_segment(&mut task, world, &mut turn))
            });
            self.coroutines.current = outer;
            match outcome {
                Some(Ok(())) => {}
                Some(Err(panic)) => turn.fail(panic),
                // Starts nest too deeply, which has been reported.
                None => turn.notes |= Notes::ENDED,
            }
        }
        self.end_turn(handle, task, &mut turn);
        handle
    }

    /// Does what a turn has asked for, and leaves `turn` ready for the next.
    pub(super) fn end_turn(
        &mut self,
        handle: CoroutineHandle,
        task: Box<dyn Task>,
        turn: &mut Turn,
    ) {
        let script = task.script();
        let notes = std::mem::replace(&mut turn.notes, Notes::empty());
        let alarms = std::mem::replace(&mut turn.alarms, [f64::INFINITY; 2]);
        match self.coroutines.entry_mut(handle) {
            Some(entry) if !notes.contains(Notes::ENDED) => {
                entry.task = Some(task);
                if notes.contains(Notes::AT_FIXED_STEP) {
                    self.coroutines.queue_for_fixed_step(handle);
                }
                if notes.contains(Notes::AT_UPDATE) {
                    self.coroutines.queue_for_update(handle);
                } else if notes.contains(Notes::AT_ALARM) {
                    self.coroutines.set_alarms(handle, alarms);
                }
            }
            _ => {
                self.coroutines.remove(handle);
                let name = task.site().name;
                self.dispose(task);
                if let Some(error) = turn.failure.take() {
                    self.report_coroutine(name, script, error);
                }
            }
        }
        // After a panic, nothing says whether there is mail.
        if let Some(script) = script.filter(|_| notes.intersects(Notes::MAIL | Notes::ENDED)) {
            self.after_return(script);
        }
    }

    /// Cancels what a coroutine was waiting for, and drops its variables. Both are game code.
    fn dispose(&mut self, mut task: Box<dyn Task>) {
        let (name, script) = (task.site().name, task.script());
        let outcome = self.guard(move |world| {
            task.state_mut().cancel(world);
            Ok(())
        });
        if let Err(error) = outcome {
            self.report_coroutine(name, script, error);
        }
    }

    #[cold]
    fn report_coroutine(&mut self, name: &'static str, script: Option<ComponentId>, error: Error) {
        let mut failure = Failure::new(FailureSource::Coroutine, name, error);
        failure.component = script;
        self.report(failure);
    }

    /// Stops them all before the first is dropped.
    pub(in crate::coroutine) fn stop_coroutines(
        &mut self,
        handles: impl IntoIterator<Item = CoroutineHandle>,
    ) {
        let ended: smallvec::SmallVec<[_; 4]> =
            handles.into_iter().filter_map(|handle| self.coroutines.remove(handle)).collect();
        ended.into_iter().for_each(|ended| self.dispose(ended));
    }

    /// Has the scheduler ask a coroutine's [`Wait`](crate::coroutine::Wait) again at the next
    /// Update resume point. Waking one that is done, or is not asleep, is harmless.
    pub fn wake_coroutine(&mut self, coroutine: CoroutineHandle) {
        self.coroutines.queue_for_update(coroutine);
    }

    /// The one place that says whether a coroutine may advance, apart from the app's pause.
    /// Whatever changes the answer calls [`refresh_coroutines`](Self::refresh_coroutines).
    fn may_advance(&self, script: Option<ComponentId>, when_disabled: bool) -> bool {
        !self.coroutines.all_paused
            && script.is_none_or(|script| {
                (when_disabled || self.is_live(script))
                    && !self.is_held(script)
                    && !self.coroutines.paused_scripts.contains(&script)
            })
    }

    /// Makes a coroutine stand still or go on, and says whether it may advance.
    fn refresh_coroutine(&mut self, handle: CoroutineHandle) -> bool {
        let Some(entry) = self.coroutines.entry(handle) else { return false };
        let script = self.coroutines.details[handle.index as usize].script;
        let may_advance = self.may_advance(script, entry.flags.contains(Flags::WHEN_DISABLED));
        let (scheduler, time) = self.coroutines_and_time();
        scheduler.set_standing_still(handle, !may_advance, time);
        may_advance
    }

    /// Called when a script's liveness has changed. Runs no game code.
    #[inline]
    pub(crate) fn refresh_coroutines(&mut self, script: ComponentId) {
        if !self.coroutines.newest.is_empty() {
            for handle in self.coroutines.of_script(script) {
                self.refresh_coroutine(handle);
            }
        }
    }

    /// Stops the coroutines that belong to no script.
    pub(crate) fn stop_app_coroutines(&mut self) {
        let mut handles = self.coroutines.all();
        handles.retain(|handle| self.coroutines.details[handle.index as usize].script.is_none());
        self.stop_coroutines(handles);
    }

    pub(crate) fn refresh_all_coroutines(&mut self) {
        for handle in self.coroutines.all() {
            self.refresh_coroutine(handle);
        }
    }

    /// Called when a script is destroyed. Runs no game code, so the dropping comes later.
    #[inline]
    pub(crate) fn condemn_coroutines(&mut self, script: ComponentId) {
        let scheduler = &mut self.coroutines;
        if !scheduler.newest.is_empty() {
            for handle in scheduler.of_script(script) {
                let ended = scheduler.remove(handle);
                scheduler.condemned.extend(ended);
            }
        }
        if !scheduler.paused_scripts.is_empty() {
            scheduler.paused_scripts.remove(&script);
        }
    }

    /// Called when a script is freed.
    #[inline]
    pub(crate) fn release_coroutines(&mut self, script: ComponentId) {
        self.condemn_coroutines(script);
        if !self.coroutines.condemned.is_empty() {
            std::mem::take(&mut self.coroutines.condemned)
                .into_iter()
                .for_each(|ended| self.dispose(ended));
        }
    }
}
