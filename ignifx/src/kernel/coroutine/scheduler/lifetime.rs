//! Starting, pausing and ending coroutines.

use super::poll::{PollFlags, PollState, ResumePoint};
use super::pool::Bodies;
use super::table::{BodyRef, Flags};
use crate::coroutine::{Body, CoroutineHandle, RunsOn, Startable};
use crate::kernel::error::panics::DropPanics;
use crate::{ComponentId, Ctx, Error, Failure, FailureSource, Result, Script, World};

type BodiesOf<H, C> =
    Bodies<<C as Startable<H>>::Script, <C as Startable<H>>::Output, <C as Startable<H>>::Body>;

impl Ctx<'_> {
    /// Starts a coroutine on this context's script, which the caller has on loan.
    pub(in crate::kernel) fn start_coroutine_with<S: Script, C: Startable<S>>(
        &mut self,
        script: &mut S,
        coroutine: C,
    ) -> CoroutineHandle {
        let id = self.id_as::<S>();
        match self.check_mode(id).and_then(|()| self.check_script::<S>(id)) {
            Ok(()) => self.start(Some(id), coroutine, |bodies, row, world, poll| {
                let cx = &mut Ctx::of_script(world, id);
                bodies.resume_one(row, C::Script::lend(script), cx, poll);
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
    pub(super) fn check_mode(&self, script: ComponentId) -> Result {
        // The application and its systems start once, so theirs wait for play instead.
        if !self.is_barred_by_mode(script) || !self.is_script(script) {
            return Ok(());
        }
        let name = self.describe(script);
        let message =
            format!("{name} cannot start a coroutine in edit mode; give it `run_in_edit_mode`");
        Err(Error::new(crate::Code::COROUTINE_IN_EDIT_MODE, message))
    }

    pub(super) fn start<H, C: Startable<H>>(
        &mut self,
        script: Option<ComponentId>,
        coroutine: C,
        mut first_segment: impl FnMut(&BodiesOf<H, C>, u32, &mut World, &mut PollState),
    ) -> CoroutineHandle {
        let (body, mut options) = coroutine.into_parts();
        options.when_paused |= script
            .and_then(|script| self.type_info(script))
            .is_some_and(|info| info.update_when_paused);
        if self.expects_saves() && !options.is_transient {
            self.check_coroutine(body.description(), body.frame());
        }
        let (bodies, pool) = self.coroutines.pool(&body);
        let row = bodies.put(body);
        let serial =
            CoroutineHandle::serial_after(self.coroutines.last_serial, options.is_transient);
        let handle = self.coroutines.insert(serial, script, (pool, row), options);
        self.coroutines.link(handle.index);
        let body_ref = BodyRef { pool: bodies.clone(), row };
        self.begin(handle, &body_ref, &mut |world, poll| first_segment(&bodies, row, world, poll));
        handle
    }

    fn begin(
        &mut self,
        handle: CoroutineHandle,
        body_ref: &BodyRef,
        first_segment: &mut dyn FnMut(&mut World, &mut PollState),
    ) {
        let mut poll = PollState::at(ResumePoint::Start);
        if self.refresh_coroutine(handle) {
            let outer = std::mem::replace(&mut self.coroutines.current, handle);
            let outcome = self.nested(|world| {
                world.guard_keeping_caller(|world| first_segment(world, &mut poll))
            });
            self.coroutines.current = outer;
            match outcome {
                Some(Ok(())) => {}
                Some(Err(panic)) => poll.fail(panic),
                // Starts nest too deeply, which has been reported.
                None => poll.flags |= PollFlags::ENDED,
            }
        }
        self.finish_poll(handle, body_ref, &mut poll);
    }

    /// Acts on the outcome of a poll: queues the coroutine, sets its alarms, or ends it.
    pub(super) fn finish_poll(
        &mut self,
        handle: CoroutineHandle,
        body_ref: &BodyRef,
        poll: &mut PollState,
    ) {
        let script = body_ref.script();
        if (poll.flags - PollFlags::RESUMED).is_empty()
            && let Err(deadlock) = self.coroutines.fall_asleep(handle)
        {
            poll.fail(deadlock);
        }
        if self.coroutines.contains(handle) && !poll.flags.contains(PollFlags::ENDED) {
            if poll.flags.contains(PollFlags::AT_FIXED_STEP) {
                self.coroutines.queue_for_fixed_step(handle);
            }
            if poll.flags.contains(PollFlags::AT_UPDATE) {
                self.coroutines.queue_for_update(handle);
            } else if poll.flags.contains(PollFlags::AT_ALARM) {
                self.coroutines.set_alarms(handle, poll.alarms);
            }
        } else {
            self.coroutines.remove(handle);
            let name = body_ref.name();
            self.dispose(body_ref);
            if let Some(error) = poll.failure.take() {
                self.report_coroutine(name, script, error);
            }
        }
        if let Some(script) = script {
            self.after_return(script);
        }
    }

    /// Cancels what a coroutine was waiting for, and drops its variables. Both are game code.
    pub(super) fn dispose(&mut self, body_ref: &BodyRef) {
        let (name, script) = (body_ref.name(), body_ref.script());
        let panics = DropPanics::collect();
        let outcome = self.guard_infallible(|world| body_ref.pool.dispose(body_ref.row, world));
        for error in outcome.err().into_iter().chain(panics.finish()) {
            self.report_coroutine(name, script, error);
        }
    }

    #[cold]
    pub(super) fn report_coroutine(
        &mut self,
        name: &'static str,
        script: Option<ComponentId>,
        error: Error,
    ) {
        let failure = Failure::new(FailureSource::Coroutine, name, error);
        self.report(Failure { component: script, ..failure });
    }

    /// Stops them all before the first is dropped.
    pub(in crate::kernel::coroutine) fn stop_coroutines(
        &mut self,
        handles: impl IntoIterator<Item = CoroutineHandle>,
    ) {
        let ended: smallvec::SmallVec<[_; 4]> =
            handles.into_iter().filter_map(|handle| self.coroutines.remove(handle)).collect();
        ended.iter().for_each(|ended| self.dispose(ended));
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

    /// Freezes or unfreezes a coroutine, and says whether it may advance.
    fn refresh_coroutine(&mut self, handle: CoroutineHandle) -> bool {
        let Some(entry) = self.coroutines.entry(handle) else { return false };
        let may_advance =
            self.may_advance(entry.script, entry.flags.contains(Flags::WHEN_DISABLED));
        self.coroutines.set_frozen(handle, !may_advance, &self.time);
        may_advance
    }

    /// Called when a script's liveness has changed. Runs no game code.
    #[inline]
    pub(in crate::kernel) fn refresh_coroutines(&mut self, script: ComponentId) {
        if self.coroutines.has_any(script) {
            for handle in self.coroutines.of_script(script) {
                self.refresh_coroutine(handle);
            }
        }
    }

    /// Stops the coroutines that belong to no script.
    pub(in crate::kernel) fn stop_app_coroutines(&mut self) {
        let mut handles = self.coroutines.all();
        handles.retain(|handle| self.coroutines.entries[handle.index as usize].script.is_none());
        self.stop_coroutines(handles);
    }

    pub(in crate::kernel) fn refresh_all_coroutines(&mut self) {
        for handle in self.coroutines.all() {
            self.refresh_coroutine(handle);
        }
    }

    /// Called when a script is destroyed. Runs no game code, so the dropping comes later.
    #[inline]
    pub(in crate::kernel) fn cancel_coroutines(&mut self, script: ComponentId) {
        let scheduler = &mut self.coroutines;
        if scheduler.has_any(script) {
            for handle in scheduler.of_script(script) {
                let ended = scheduler.remove(handle);
                scheduler.pending_drop.extend(ended);
            }
        }
        if !scheduler.paused_scripts.is_empty() {
            scheduler.paused_scripts.remove(&script);
        }
    }

    /// Called when a script is freed.
    #[inline]
    pub(in crate::kernel) fn release_coroutines(&mut self, script: ComponentId) {
        self.cancel_coroutines(script);
        if !self.coroutines.pending_drop.is_empty() {
            let ended = std::mem::take(&mut self.coroutines.pending_drop);
            ended.iter().for_each(|ended| self.dispose(ended));
        }
    }
}
