//! A coroutine as a value.

use std::any::Any;
use std::marker::PhantomData;

use super::scheduler::{Options, PollState};
use super::support::{Description, Form, Frame, Guaranteed};
use super::waits::{Awaitable, BlockedFrames, Blocker, MemberError, PollCtx, Suspended, Yieldable};
use super::{RunsOn, Site};
use crate::capture::Copier;
use crate::{Ctx, Error, Outcome, Result};

/// A coroutine that has not begun: it runs on an `S` and ends with an `R`.
///
/// Start it with [`Script::start_coroutine`](crate::Script::start_coroutine), or yield it from another to run it there and get its
/// result. `Coroutine<S, R>` is the [`boxed`](Self::boxed) form, whose type can be written down.
#[must_use = "a coroutine does nothing until it is started or yielded"]
pub struct Coroutine<S, R = (), B = Box<dyn Body<S, R>>> {
    pub(in crate::kernel) body: B,
    signature: PhantomData<fn(&mut S) -> R>,
}

opaque_debug!(Coroutine<S, R, B>, WithOptions<C>);

/// The state machine inside a [`Coroutine`]. Only `coroutine!` implements it.
pub trait Body<S, R>: Suspended {
    /// Runs until the coroutine has to wait, or to its end.
    #[doc(hidden)]
    fn step(&mut self, script: &mut S, cx: &mut Ctx, poll: &mut PollState) -> Option<R>;

    #[doc(hidden)]
    fn description(&self) -> &'static Description;

    /// `None` if it is boxed.
    #[doc(hidden)]
    fn form() -> Option<Form>
    where
        Self: Sized,
    {
        None
    }

    /// Whether `R` is a `Result`.
    #[doc(hidden)]
    fn can_fail(&self) -> bool;

    #[doc(hidden)]
    fn error(&self, result: &R) -> Option<Error>;

    #[doc(hidden)]
    fn frame(&self) -> &dyn Frame;

    #[doc(hidden)]
    fn frame_mut(&mut self) -> &mut dyn Frame;

    #[doc(hidden)]
    fn copy(&self, copier: &mut Copier) -> Result<Self>
    where
        Self: Sized;

    #[doc(hidden)]
    fn copy_boxed(&self, copier: &mut Copier) -> Result<Box<dyn Body<S, R>>>;

    /// As `Capture::matches_copy`. `copy` must be of its own type to match.
    #[doc(hidden)]
    fn matches(&self, copy: &dyn Any) -> bool;

    #[doc(hidden)]
    fn as_any(&self) -> &dyn Any;

    #[doc(hidden)]
    fn site(&self) -> Site {
        self.description().site(self.frame().counter())
    }
}

impl<S, R, B: Body<S, R>> Coroutine<S, R, B> {
    pub(in crate::kernel) fn new(body: B) -> Self {
        Self { body, signature: PhantomData }
    }

    /// Moves the state to the heap, so that a coroutine can yield itself, or different ones can
    /// share a type.
    pub fn boxed(self) -> Coroutine<S, R>
    where
        S: 'static,
        R: 'static,
    {
        Coroutine::new(Box::new(self.body))
    }

    /// For starting: keeps the coroutine going while its script is disabled or inactive.
    pub fn even_when_disabled(self) -> WithOptions<Self> {
        WithOptions(self, Options::default()).even_when_disabled()
    }

    /// For starting: keeps the coroutine going while the app is paused, as those of a script with
    /// `update_when_paused` do anyway.
    pub fn even_when_paused(self) -> WithOptions<Self> {
        WithOptions(self, Options::default()).even_when_paused()
    }
}

impl<S: 'static, R: 'static> Body<S, R> for Box<dyn Body<S, R>> {
    fn step(&mut self, script: &mut S, cx: &mut Ctx, poll: &mut PollState) -> Option<R> {
        (**self).step(script, cx, poll)
    }

    fn description(&self) -> &'static Description {
        (**self).description()
    }

    fn can_fail(&self) -> bool {
        (**self).can_fail()
    }

    fn error(&self, result: &R) -> Option<Error> {
        (**self).error(result)
    }

    fn frame(&self) -> &dyn Frame {
        (**self).frame()
    }

    fn frame_mut(&mut self) -> &mut dyn Frame {
        (**self).frame_mut()
    }

    fn copy(&self, copier: &mut Copier) -> Result<Self> {
        (**self).copy_boxed(copier)
    }

    fn copy_boxed(&self, copier: &mut Copier) -> Result<Self> {
        (**self).copy_boxed(copier)
    }

    fn matches(&self, copy: &dyn Any) -> bool {
        copy.downcast_ref::<Self>().is_some_and(|copy| (**self).matches((**copy).as_any()))
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

// What is in the box is not known, but nothing else lets a coroutine yield itself.
impl<S, R> Guaranteed for Box<dyn Body<S, R>> {}

#[diagnostic::do_not_recommend]
impl<S, R, B: Guaranteed> Guaranteed for Coroutine<S, R, B> {}

impl<S: 'static, R: 'static> Suspended for Box<dyn Body<S, R>> {
    fn each_inner(&self, visit: &mut dyn FnMut(&dyn Suspended)) {
        visit(&**self);
    }

    fn each_inner_mut(&mut self, visit: &mut dyn FnMut(&mut dyn Suspended)) {
        visit(&mut **self);
    }

    fn blocker<'a>(&'a self, frames: &mut BlockedFrames<'a>) -> Option<Blocker> {
        (**self).blocker(frames)
    }
}

impl<S: 'static, R: 'static, B: Body<S, R>> Suspended for Coroutine<S, R, B> {
    fn each_inner(&self, visit: &mut dyn FnMut(&dyn Suspended)) {
        visit(&self.body);
    }

    fn each_inner_mut(&mut self, visit: &mut dyn FnMut(&mut dyn Suspended)) {
        visit(&mut self.body);
    }

    fn trace(&self, sites: &mut Vec<Site>) {
        sites.push(self.body.site());
        self.body.trace(sites);
    }

    fn blocker<'a>(&'a self, frames: &mut BlockedFrames<'a>) -> Option<Blocker> {
        self.body.blocker(frames)
    }

    fn needs_restore() -> bool {
        B::needs_restore()
    }
}

impl<H, S: RunsOn<H>, R: 'static, B: Body<S, R>> Awaitable<H> for Coroutine<S, R, B> {
    type Output = R;
    type Values = R;

    fn can_fail(&self) -> bool {
        self.body.can_fail()
    }

    fn error(&self, result: &R, cx: &Ctx) -> Option<MemberError> {
        Some(MemberError::new(self.body.description().name, self.body.error(result)?, cx))
    }

    #[inline]
    fn advance(&mut self, poll: &mut PollCtx<H>) -> Option<R> {
        // Passing into or out of a sub-coroutine is a yield, which a stopped one does not get past.
        if poll.is_over() {
            return None;
        }
        if poll.begins && poll.cx.expects_saves() && !poll.cx.coroutines.current.is_transient() {
            poll.cx.check_coroutine(self.body.description(), self.body.frame());
        }
        let result = self.body.step(S::lend(poll.host), poll.cx, poll.state)?;
        if poll.is_over() {
            Awaitable::<H>::error(self, &result, poll.cx)?.report(poll.cx);
            return None;
        }
        Some(result)
    }
}

impl<H, S: RunsOn<H>, R: 'static, B: Body<S, R>> Yieldable<H> for Coroutine<S, R, B> {
    type Wait = Self;

    #[inline]
    fn into_awaitable(self) -> Self {
        self
    }
}

/// A [`Coroutine`] with options for its start, or one that is `#[transient]`.
#[must_use = "a coroutine does nothing until it is started"]
pub struct WithOptions<C>(pub(super) C, pub(super) Options);

impl<C> WithOptions<C> {
    /// See [`Coroutine::even_when_disabled`].
    pub fn even_when_disabled(self) -> Self {
        Self(self.0, Options { when_disabled: true, ..self.1 })
    }

    /// See [`Coroutine::even_when_paused`].
    pub fn even_when_paused(self) -> Self {
        Self(self.0, Options { when_paused: true, ..self.1 })
    }
}

/// A coroutine that can be started on an `H`. It returns `()`, or a `Result` whose error is reported.
///
/// It is sealed.
#[diagnostic::on_unimplemented(
    message = "IGX-2202: `{Self}` is not a coroutine",
    label = "not a coroutine",
    note = "call a function declared with `coroutine!`, as in `Self::patrol()`"
)]
pub trait Startable<H>: 'static {
    #[doc(hidden)]
    type Script: RunsOn<H>;
    #[doc(hidden)]
    type Output: Outcome + 'static;
    #[doc(hidden)]
    type Body: Body<Self::Script, Self::Output>;

    #[doc(hidden)]
    fn into_parts(self) -> (Self::Body, Options);
}

impl<H, S: RunsOn<H>, R: Outcome + 'static, B: Body<S, R>> Startable<H> for Coroutine<S, R, B> {
    type Script = S;
    type Output = R;
    type Body = B;

    fn into_parts(self) -> (B, Options) {
        (self.body, Options::default())
    }
}

impl<H, C: Startable<H>> Startable<H> for WithOptions<C> {
    type Script = C::Script;
    type Output = C::Output;
    type Body = C::Body;

    fn into_parts(self) -> (C::Body, Options) {
        (self.0.into_parts().0, self.1)
    }
}
