//! How the scheduler talks to a wait.
//!
//! [`Wait`] is the form for everything outside this folder. [`Awaitable`] is the general one, which
//! also sees the script and the fixed steps. A wait may be asked at any time, so each checks for
//! itself whether it is over.

use std::convert::Infallible;
use std::ops::{Deref, DerefMut};

use super::{BlockedFrames, Blocker, MemberError};
use crate::coroutine::scheduler::PollState;
use crate::coroutine::support::Guaranteed;
use crate::coroutine::support::results::common_error;
use crate::coroutine::{CoroutineHandle, Site};
use crate::{Capture, ComponentId, Ctx, Error, World};

/// Something that a coroutine can `yield`. Implement it to add a wait of your own. It is saved
/// with its coroutine if it is [`Capture`](trait@Capture).
///
/// ```
/// use ignifx::coroutine::{Progress, Wait, WaitCtx};
/// use ignifx::prelude::*;
///
/// struct Gone(Entity);
///
/// impl Wait for Gone {
///     type Output = ();
///
///     fn poll(&mut self, cx: &mut WaitCtx) -> Progress<()> {
///         if cx.is_alive(self.0) { Progress::Pending } else { Progress::Ready(()) }
///     }
/// }
/// ```
pub trait Wait: 'static {
    /// The value of the `yield`.
    type Output;

    /// Called once, at the `yield`.
    fn begin(&mut self, _cx: &mut WaitCtx) {}

    /// Called at the next Update resume point, and then as the answer asks. It may also be called
    /// when it has not asked, but never after [`Progress::Ready`].
    fn poll(&mut self, cx: &mut WaitCtx) -> Progress<Self::Output>;

    /// Called if the wait is given up: its coroutine was stopped, or it lost a
    /// [`first_of`](super::first_of). That can happen before `begin`.
    fn cancel(&mut self, _world: &mut World) {}

    /// Called in place of `begin` on a wait that was under way when the game was captured, once
    /// the game is back. It is for renewing a registration that is not itself captured, and must
    /// not change the game.
    fn restored(&mut self, _world: &mut World, _coroutine: CoroutineHandle) {}

    /// The error in a value that it has given, if any. That is reported if the wait is a member of
    /// a `first_of` or an `all_of`, and the coroutine never looks at it. The default finds that of
    /// a `Result<()>`.
    fn error(&self, value: &Self::Output) -> Option<Error> {
        common_error(value)
    }

    /// The error that it would end with, asked for when it has lost a `first_of`.
    #[doc(hidden)]
    fn __failure(&mut self) -> Option<Error> {
        None
    }

    /// Whether it ends by the clock, so that another member of a `first_of` can tie with it.
    #[doc(hidden)]
    fn __is_timed(&self) -> bool {
        false
    }

    #[doc(hidden)]
    fn __blocker(&self) -> Option<Blocker> {
        None
    }
}

/// A [`Wait`]'s answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress<T> {
    /// The wait is over.
    Ready(T),
    /// Ask again at the next Update.
    Pending,
    /// Do not ask again until [`World::wake_coroutine`] is called. This costs nothing meanwhile.
    Asleep,
}

/// What a [`Wait`] is given. It dereferences to the [`World`].
pub struct WaitCtx<'a> {
    world: &'a mut World,
    script: Option<ComponentId>,
    poll: &'a mut PollState,
}

opaque_debug!(WaitCtx<'a>);

impl WaitCtx<'_> {
    /// The coroutine that waits.
    pub fn coroutine(&self) -> CoroutineHandle {
        self.world.coroutines.current
    }

    /// The script whose code has yielded the wait, unless that runs on the app.
    pub fn script(&self) -> Option<ComponentId> {
        self.script
    }

    /// Ends the coroutine, and reports `error` as its failure.
    pub fn fail(&mut self, error: Error) {
        self.poll.fail(error);
    }

    /// As [`fail`](Self::fail), unless another wait of a `first_of` can still end.
    pub(super) fn give_up(&mut self, error: Error) {
        self.poll.give_up(error);
    }
}

impl Deref for WaitCtx<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.world
    }
}

impl DerefMut for WaitCtx<'_> {
    fn deref_mut(&mut self) -> &mut World {
        self.world
    }
}

/// Something that becomes a [`Wait`] when it is yielded, such as a builder. It may borrow.
pub trait IntoWait {
    /// The wait.
    type Wait: Wait;

    /// Makes the wait.
    fn into_wait(self) -> Self::Wait;
}

impl<W: Wait> IntoWait for W {
    type Wait = W;

    fn into_wait(self) -> W {
        self
    }
}

/// The part of a wait or a coroutine that does not depend on its script.
pub trait Suspended: 'static {
    /// Visits the waits and coroutines directly inside it. The other methods pass on to those.
    fn each_inner(&self, _visit: &mut dyn FnMut(&dyn Suspended)) {}

    /// As `each_inner`, to change them.
    fn each_inner_mut(&mut self, _visit: &mut dyn FnMut(&mut dyn Suspended)) {}

    /// Gives up the wait, which is dropped next.
    fn cancel(&mut self, world: &mut World) {
        self.each_inner_mut(&mut |inner| inner.cancel(world));
    }

    /// Adds where the sub-coroutines inside are waiting.
    fn trace(&self, sites: &mut Vec<Site>) {
        self.each_inner(&mut |inner| inner.trace(sites));
    }

    /// What it waits for, unless that includes the clock or something that has to be polled.
    fn blocker<'a>(&'a self, _frames: &mut BlockedFrames<'a>) -> Option<Blocker> {
        None
    }

    /// Reports the waits inside that have failed but not yet ended. It runs no coroutine.
    fn report_failed(&mut self, cx: &mut Ctx) {
        self.each_inner_mut(&mut |inner| inner.report_failed(cx));
    }

    /// Whether asking it runs no game code, unless that also ends it.
    fn is_at_last_wait(&self) -> bool {
        let mut all = true;
        self.each_inner(&mut |inner| all &= inner.is_at_last_wait());
        all
    }

    /// See [`Wait::restored`].
    fn restored(&mut self, world: &mut World, coroutine: CoroutineHandle) {
        self.each_inner_mut(&mut |inner| inner.restored(world, coroutine));
    }

    /// Whether `restored` can do anything. A restore passes over the coroutines for which it cannot.
    fn needs_restore() -> bool
    where
        Self: Sized,
    {
        true
    }
}

/// What an [`Awaitable`] is polled with.
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub struct PollCtx<'a, 'w, H> {
    /// Whether this is the wait's first poll.
    pub(in crate::kernel::coroutine) begins: bool,
    pub(in crate::kernel::coroutine) host: &'a mut H,
    pub(in crate::kernel::coroutine) cx: &'a mut Ctx<'w>,
    pub(in crate::kernel::coroutine) state: &'a mut PollState,
    /// Tests one of the conditions written in the `yield`, by number.
    pub(in crate::kernel::coroutine) conditions: &'a mut dyn FnMut(u32, &mut H, &mut Ctx) -> bool,
}

impl<H> PollCtx<'_, '_, H> {
    /// Whether the coroutine has failed or been stopped during this poll.
    #[inline]
    pub(in crate::kernel::coroutine) fn is_over(&self) -> bool {
        self.state.has_ended() || !self.cx.coroutines.current.is_running(self.cx)
    }
}

/// A wait in a coroutine that runs on an `H`.
pub trait Awaitable<H>: Suspended {
    type Output;

    /// The values in `Output`, as nested tuples and arrays: the forms in which the compiler looks
    /// for an unused `Result`. None is ever made.
    type Values;

    /// Whether it has members, whose errors it leaves in the [`PollState`] as it ends.
    const IS_GROUP: bool = false;

    /// Whether it is or holds a coroutine that returns a `Result`.
    fn can_fail(&self) -> bool {
        false
    }

    /// The error that its value is, if any.
    fn error(&self, _value: &Self::Output, _cx: &Ctx) -> Option<MemberError> {
        None
    }

    /// Gives the result, or tells `poll.state` when to ask again.
    fn advance(&mut self, poll: &mut PollCtx<H>) -> Option<Self::Output>;
}

/// What may follow `yield`, or be a member of `first_of` or `all_of`.
pub trait Yieldable<H> {
    type Wait: Awaitable<H>;

    fn into_awaitable(self) -> Self::Wait;
}

/// [`Yieldable`] as the macro asks for it. With a second impl that never applies to choose from,
/// the compiler gives one error for what is no wait, rather than going on with a type that raises
/// more.
#[diagnostic::on_unimplemented(
    message = "IGX-2202: a coroutine cannot wait for `{Self}`",
    label = "not a wait",
    note = "yield nothing to wait one frame, or a wait such as `wait_seconds(0.5)`, another coroutine, or its handle",
    note = "for a signal, yield `signal.next()`; after a call that gives a `Result`, put `?`",
    note = "another script's coroutine has to be told which script: `yield Door::open().on(door)`, with an entity or a `ComponentRef`",
    note = "to give back a value, `return` it"
)]
#[doc(hidden)]
pub trait Operand<H, Route> {
    type Wait: Awaitable<H>;

    fn into_awaitable(self) -> Self::Wait;
}

#[diagnostic::do_not_recommend]
impl<H, Y: Yieldable<H>> Operand<H, ()> for Y {
    type Wait = Y::Wait;

    #[inline(always)]
    fn into_awaitable(self) -> Y::Wait {
        Yieldable::into_awaitable(self)
    }
}

pub trait Unimplemented {}

#[diagnostic::do_not_recommend]
impl<H, Y: Unimplemented> Operand<H, Infallible> for Y {
    type Wait = super::NextFrame;

    fn into_awaitable(self) -> Self::Wait {
        super::wait_next_frame()
    }
}

/// A [`Wait`] in the general form.
#[derive(Capture)]
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub struct Polled<W>(W);

impl<W> Guaranteed for Polled<W> {}

#[diagnostic::do_not_recommend]
impl<H, W: IntoWait> Yieldable<H> for W {
    type Wait = Polled<W::Wait>;

    #[inline]
    fn into_awaitable(self) -> Self::Wait {
        Polled(self.into_wait())
    }
}

impl<W: Wait> Suspended for Polled<W> {
    fn cancel(&mut self, world: &mut World) {
        self.0.cancel(world);
    }

    fn blocker<'a>(&'a self, _: &mut BlockedFrames<'a>) -> Option<Blocker> {
        self.0.__blocker()
    }

    fn report_failed(&mut self, cx: &mut Ctx) {
        if let Some(error) = self.0.__failure() {
            MemberError::new("a wait", error, cx).report(cx);
        }
    }

    fn restored(&mut self, world: &mut World, coroutine: CoroutineHandle) {
        self.0.restored(world, coroutine);
    }
}

impl<H, W: Wait> Awaitable<H> for Polled<W> {
    type Output = W::Output;
    type Values = W::Output;

    fn error(&self, value: &W::Output, cx: &Ctx) -> Option<MemberError> {
        Some(MemberError::new("a wait", self.0.error(value)?, cx))
    }

    #[inline]
    fn advance(&mut self, poll: &mut PollCtx<H>) -> Option<W::Output> {
        let cx = &mut WaitCtx { script: poll.cx.script(), world: poll.cx, poll: poll.state };
        if poll.begins {
            self.0.begin(cx);
            poll.state.ask_at_update();
        } else if cx.poll.is_update() {
            match self.0.poll(cx) {
                Progress::Ready(value) if !poll.is_over() => {
                    poll.state.ended_by_clock |= self.0.__is_timed();
                    return Some(value);
                }
                Progress::Pending => poll.state.ask_at_update(),
                Progress::Ready(_) | Progress::Asleep => {}
            }
        }
        None
    }
}

/// Makes a built-in wait, which holds nothing to cancel, yieldable as it is.
macro_rules! yieldable {
    ($($wait:ty $({ $($items:tt)* })?),*) => {$(
        impl $crate::coroutine::waits::Suspended for $wait {
            $($($items)*)?

            fn needs_restore() -> bool {
                false
            }
        }

        impl $crate::coroutine::support::Guaranteed for $wait {}

        #[diagnostic::do_not_recommend]
        impl<H> $crate::coroutine::waits::Yieldable<H> for $wait {
            type Wait = Self;

            #[inline(always)]
            fn into_awaitable(self) -> Self {
                self
            }
        }
    )*};
}
pub(super) use yieldable;
