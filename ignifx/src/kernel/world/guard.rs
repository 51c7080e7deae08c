//! The one way into game code: catches its panics and bounds its nesting.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use super::storage::Link;
use crate::kernel::error::panics::{DropPanics, GUARDED, PANIC_SITE, panic_error};
use crate::{Code, ComponentId, Error, Failure, FailureSource, ManualClock, Result, World};

/// How deeply calls, handlers and lifecycle callbacks may nest.
pub(super) const MAX_DEPTH: u32 = 128;

#[derive(Default)]
pub(super) struct Nesting {
    pub(super) depth: u32,
    /// Set from hitting the limit until the stack has unwound, so that runaway recursion that
    /// branches ends at once instead of exploring every branch to the limit.
    overflowed: bool,
    /// The depth at which the stack counts as unwound: 1 during a pass, and otherwise 0.
    base_depth: u32,
    /// A world that game code swapped in, set aside so that the engine cannot damage it.
    swapped_in: Option<Box<World>>,
}

impl World {
    /// Runs game code. A panic becomes an error.
    ///
    /// If the code swaps the world for another, `self` is an empty placeholder afterwards, in which
    /// every handle misses. So callers hold handles across this, never bare indices.
    ///
    /// # Errors
    /// Those of `run`, or IGX-2001 for its panic.
    #[inline]
    pub fn catch_panics<R>(&mut self, run: impl FnOnce(&mut World) -> Result<R>) -> Result<R> {
        let key = self.key.id();
        let was_guarded = GUARDED.replace(true);
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| run(self)));
        GUARDED.set(was_guarded);
        if !self.key.is(&key) {
            self.set_swapped_world_aside();
        }
        outcome.unwrap_or_else(|payload| Err(panic_error(&*payload)))
    }

    /// As `guard`, for code that can only fail by panicking.
    #[inline]
    pub(in crate::kernel) fn guard_infallible(&mut self, run: impl FnOnce(&mut World)) -> Result {
        self.catch_panics(|world| {
            run(world);
            Ok(())
        })
    }

    /// Reports the destructors that have panicked since `panics` began to collect.
    #[inline]
    pub(in crate::kernel) fn report_drop_panics(&mut self, panics: DropPanics) {
        for error in panics.finish() {
            self.report(Failure::new(FailureSource::Callback, "drop", error));
        }
    }

    /// Runs `body` one level deeper. Past the limit it does not run, which is reported once.
    #[inline]
    pub(in crate::kernel) fn nested<R>(&mut self, body: impl FnOnce(&mut World) -> R) -> Option<R> {
        if self.check_depth().is_err() {
            return None;
        }
        self.nesting.depth += 1;
        let value = body(self);
        self.nesting.depth = self.nesting.depth.saturating_sub(1);
        self.nesting.overflowed &= self.nesting.depth > self.nesting.base_depth;
        Some(value)
    }

    /// Runs a pass over many scripts, one level deeper. One script's runaway recursion ends with
    /// that call, and does not affect the next.
    #[inline]
    pub(in crate::kernel) fn in_pass(&mut self, pass: impl FnOnce(&mut World)) {
        self.nesting.base_depth += 1;
        self.nested(pass);
        self.nesting.base_depth = self.nesting.base_depth.saturating_sub(1);
    }

    /// Runs game code on behalf of `script`, which makes it a callback.
    #[inline]
    pub(in crate::kernel) fn guard_as<R>(
        &mut self,
        script: ComponentId,
        run: impl FnOnce(&mut World) -> Result<R>,
    ) -> Result<R> {
        let outer = std::mem::replace(&mut self.running, Link::to(script.0.index));
        let result = self.catch_panics(run);
        self.running = outer;
        result
    }

    /// The innermost script on the call stack.
    #[inline]
    pub(in crate::kernel) fn running_script(&self) -> Option<ComponentId> {
        self.running.get().map(|slot| self.component_at(slot))
    }

    /// Whether a script's callback, handler or coroutine is on the call stack.
    #[inline]
    pub(in crate::kernel) fn in_callback(&self) -> bool {
        self.running != Link::NONE
    }

    /// Whether no callback or handler is on the call stack. A system may be.
    #[inline]
    pub(in crate::kernel) fn is_outside_callbacks(&self) -> bool {
        self.nesting.depth == 0 && !self.in_callback()
    }

    #[inline]
    pub(super) fn is_too_deep(&self) -> bool {
        self.nesting.depth >= MAX_DEPTH || self.nesting.overflowed
    }

    #[inline]
    pub(in crate::kernel) fn check_depth(&mut self) -> Result {
        if !self.is_too_deep() {
            return Ok(());
        }
        self.note_overflow();
        Err(too_deep())
    }

    #[cold]
    fn note_overflow(&mut self) {
        if !std::mem::replace(&mut self.nesting.overflowed, true) {
            let failure = Failure::new(FailureSource::Callback, "nested_call", too_deep());
            self.report(Failure { component: self.running_script(), ..failure });
        }
    }

    #[cold]
    fn set_swapped_world_aside(&mut self) {
        if self.nesting.swapped_in.is_none() {
            let swapped_in = std::mem::replace(self, World::new(0, Rc::new(ManualClock::new())));
            self.nesting.swapped_in = Some(Box::new(swapped_in));
        }
    }

    /// Puts back a world that game code swapped in.
    ///
    /// # Errors
    /// IGX-2006 if there was one.
    pub(in crate::kernel) fn finish_world_swap(&mut self) -> Result {
        let Some(swapped_in) = self.nesting.swapped_in.take() else { return Ok(()) };
        *self = *swapped_in;
        let message = "game code swapped the world for another, so the frame was abandoned; \
                       swap worlds between steps, or load a scene instead";
        Err(Error::new(Code::WORLD_SWAPPED, message))
    }

    pub(in crate::kernel) fn is_placeholder(&self) -> bool {
        self.nesting.swapped_in.is_some()
    }
}

#[cold]
pub(super) fn too_deep() -> Error {
    let message = format!(
        "calls, handlers and callbacks nest more than {MAX_DEPTH} deep, so they probably trigger \
         one another without end; break the loop, or use `defer` or a deferred connection"
    );
    Error::new(Code::NESTED_TOO_DEEPLY, message)
}

/// Keeps a panic that the engine will report from being printed twice, and notes where it was.
/// The hook is the process's, so only `run` and `run_cli`, which own the process, install it.
pub(in crate::kernel) fn install_panic_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let wants_backtrace = Backtrace::capture().status() == BacktraceStatus::Captured;
        let will_be_reported = GUARDED.get() && cfg!(panic = "unwind");
        if will_be_reported {
            PANIC_SITE.set(info.location().map(ToString::to_string));
        }
        if wants_backtrace || !will_be_reported {
            previous(info);
        }
    }));
}
