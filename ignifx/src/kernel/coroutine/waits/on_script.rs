//! Running another script's coroutine as a sub-coroutine.

use super::{Awaitable, BlockedFrames, Blocker, MemberError, PollCtx, Suspended, Yieldable};
use crate::coroutine::support::Guaranteed;
use crate::coroutine::{AsScript, Body, Coroutine};
use crate::{Capture, Code, ComponentId, Ctx, Error, Result, Script, Subject};

/// See [`Coroutine::on`].
#[derive(Capture)]
#[must_use = "a coroutine does nothing until it is yielded"]
pub struct OnScript<C>(Subject, C);

opaque_debug!(OnScript<C>);

impl<S: Script, R, B: Body<S, R>> Coroutine<S, R, B> {
    /// For yielding from the coroutine of another script, or of the app:
    /// `let price = yield Shop::haggle(10).on(shop)`.
    ///
    /// It runs with that script as `self` and with its context, and gives its result. Like any
    /// sub-coroutine, it pauses and stops with the one that yields it. To have it go on by itself,
    /// use [`start_on`](crate::World::start_on).
    ///
    /// If the script is missing or destroyed when it is to run, the yielding coroutine fails with
    /// IGX-2225. In a [`first_of`](super::first_of), the other waits go on.
    pub fn on(self, script: impl AsScript<S>) -> OnScript<Self> {
        OnScript(script.subject(), self)
    }
}

#[diagnostic::do_not_recommend]
impl<C: Guaranteed> Guaranteed for OnScript<C> {}

impl<C: Suspended> Suspended for OnScript<C> {
    fn each_inner(&self, visit: &mut dyn FnMut(&dyn Suspended)) {
        visit(&self.1);
    }

    fn each_inner_mut(&mut self, visit: &mut dyn FnMut(&mut dyn Suspended)) {
        visit(&mut self.1);
    }

    fn blocker<'a>(&'a self, frames: &mut BlockedFrames<'a>) -> Option<Blocker> {
        self.1.blocker(frames)
    }

    fn needs_restore() -> bool {
        C::needs_restore()
    }
}

impl<S: Script, R: 'static, B: Body<S, R>> OnScript<Coroutine<S, R, B>> {
    /// Finds the script, and keeps to that one from now on.
    fn script(&mut self, cx: &Ctx) -> Result<ComponentId> {
        let script = cx.script_of::<S>(self.0)?;
        if cx.script() == Some(script) {
            let message = "it is the script that yields; leave out `.on(..)`";
            return Err(Error::new(Code::BUSY, message));
        }
        self.0 = script.into();
        Ok(script)
    }

    /// The script is on the call stack. If it has only started the yielding coroutine, it is free
    /// by the next Update. Any later, it is lent to a coroutine that waits for this one.
    #[cold]
    fn wait_until_free<H>(&self, script: ComponentId, poll: &mut PollCtx<H>) -> Option<R> {
        if poll.state.is_update() || poll.state.is_fixed_step() {
            let message = format!("{} is waiting for this coroutine", poll.cx.describe(script));
            poll.state.give_up(self.cannot_run(Error::new(Code::BUSY, message)));
        } else {
            poll.state.ask_at_update();
        }
        None
    }

    #[cold]
    fn cannot_run(&self, cause: Error) -> Error {
        let (name, why) = (self.1.body.description().name, cause.message());
        let message = format!("`{}::{name}` has no script to run on: {why}", S::INFO.name);
        Error::new(Code::NO_SCRIPT_TO_RUN_ON, message).caused_by(cause)
    }
}

impl<H, S: Script, R: 'static, B: Body<S, R>> Awaitable<H> for OnScript<Coroutine<S, R, B>> {
    type Output = R;
    type Values = R;

    fn can_fail(&self) -> bool {
        self.1.body.can_fail()
    }

    fn error(&self, result: &R, cx: &Ctx) -> Option<MemberError> {
        let error = Awaitable::<S>::error(&self.1, result, cx)?;
        Some(match self.0 {
            Subject::Component(script) => error.by(script),
            Subject::Entity(_) => error,
        })
    }

    fn advance(&mut self, poll: &mut PollCtx<H>) -> Option<R> {
        if poll.is_over() {
            return None;
        }
        let script = self.script(poll.cx);
        let script = script.map_err(|cause| poll.state.give_up(self.cannot_run(cause))).ok()?;
        if poll.cx.is_busy(script) {
            return self.wait_until_free(script, poll);
        }
        let (begins, state) = (poll.begins, &mut *poll.state);
        let stepped = poll.cx.call_component::<S, _>(script, |host, cx| {
            let conditions = &mut crate::coroutine::support::no_conditions;
            Ok(self.1.advance(&mut PollCtx { begins, host, cx, state, conditions }))
        });
        stepped.unwrap_or_else(|panic| {
            // A loser's panic must not cost the coroutine its winner.
            if poll.state.is_loser {
                MemberError::new(self.1.body.description().name, panic, poll.cx).report(poll.cx);
            } else {
                poll.state.fail(panic);
            }
            None
        })
    }
}

#[diagnostic::do_not_recommend]
impl<H, S: Script, R: 'static, B: Body<S, R>> Yieldable<H> for OnScript<Coroutine<S, R, B>> {
    type Wait = Self;

    fn into_awaitable(self) -> Self {
        self
    }
}
