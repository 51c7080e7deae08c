//! One wait of several.

use super::{Awaitable, BlockedFrames, Blocker, PollCtx, Suspended};
use crate::coroutine::scheduler::PollState;
use crate::coroutine::support::Guaranteed;
use crate::kernel::error::panics::{Contained, catch};
use crate::{Capture, ComponentId, Ctx, Error, Failure, FailureSource, World};

/// The wait is dropped as soon as it is over.
#[derive(Capture)]
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub enum Member<W, T> {
    #[capture(rename = "waiting")]
    Waiting(Contained<W>),
    #[capture(rename = "over")]
    Over(Contained<T>),
    #[capture(rename = "failed")]
    Failed { value: Contained<T>, errors: Vec<MemberError> },
    #[capture(rename = "gone")]
    Gone,
}

impl<W, T: 'static> Member<W, T> {
    pub(super) fn new(wait: W) -> Self {
        Self::Waiting(Contained::new(wait))
    }

    pub(super) fn can_fail<H>(&self) -> bool
    where
        W: Awaitable<H>,
    {
        matches!(self, Self::Waiting(wait) if wait.can_fail())
    }

    /// Gives the wait's value and the errors in that, if it ends now.
    pub(super) fn poll<H>(&mut self, poll: &mut PollCtx<H>) -> Option<(W::Output, Vec<MemberError>)>
    where
        W: Awaitable<H>,
    {
        let Self::Waiting(wait) = self else { return None };
        // An earlier member may have stopped the coroutine, which no later one may then revive.
        if poll.is_over() {
            return None;
        }
        let (is_loser, mut value) = (poll.state.is_loser, None);
        let mut advance = || {
            value = wait.advance(poll);
            Ok(())
        };
        // A loser's panic must not cost the coroutine its winner.
        if let Err(panic) = if is_loser { catch(advance) } else { advance() } {
            self.fail(panic, poll.cx);
            return None;
        }
        let value = value?;
        let mut errors = std::mem::take(&mut poll.state.member_errors);
        errors.extend(wait.error(&value, poll.cx));
        *self = Self::Gone;
        Some((value, errors))
    }

    #[cold]
    fn fail(&mut self, error: Error, cx: &mut Ctx)
    where
        Self: Suspended,
    {
        let mut sites = Vec::new();
        self.trace(&mut sites);
        self.cancel(cx);
        MemberError::new(sites.first().map_or("a wait", |site| site.name), error, cx).report(cx);
    }

    /// Keeps the wait's value, and says whether there is one.
    pub(super) fn gather<H>(&mut self, poll: &mut PollCtx<H>) -> bool
    where
        W: Awaitable<H, Output = T>,
    {
        if let Some((value, errors)) = self.poll(poll) {
            let value = Contained::new(value);
            *self =
                if errors.is_empty() { Self::Over(value) } else { Self::Failed { value, errors } };
        }
        matches!(self, Self::Over(_) | Self::Failed { .. })
    }

    /// Gives the value that it has kept, which goes to `position` in that of the group.
    pub(super) fn take(&mut self, position: u8, poll: &mut PollState) -> Option<T> {
        match std::mem::replace(self, Self::Gone) {
            Self::Over(value) => Some(value.into_inner()),
            Self::Failed { value, errors } => {
                poll.member_errors.extend(errors.into_iter().map(|error| error.at(position)));
                Some(value.into_inner())
            }
            _ => None,
        }
    }
}

#[diagnostic::do_not_recommend]
impl<W: Guaranteed, T> Guaranteed for Member<W, T> {}

impl<W: Suspended, T: 'static> Suspended for Member<W, T> {
    fn each_inner(&self, visit: &mut dyn FnMut(&dyn Suspended)) {
        if let Self::Waiting(wait) = self {
            visit(&**wait);
        }
    }

    fn each_inner_mut(&mut self, visit: &mut dyn FnMut(&mut dyn Suspended)) {
        if let Self::Waiting(wait) = self {
            visit(&mut **wait);
        }
    }

    fn cancel(&mut self, world: &mut World) {
        match self {
            Self::Waiting(wait) => wait.cancel(world),
            // The coroutine will never get to see them.
            Self::Failed { errors, .. } => errors.drain(..).for_each(|error| error.report(world)),
            Self::Over(_) | Self::Gone => {}
        }
        *self = Self::Gone;
    }

    fn blocker<'a>(&'a self, frames: &mut BlockedFrames<'a>) -> Option<Blocker> {
        match self {
            Self::Waiting(wait) => wait.blocker(frames),
            // It neither holds up an `all_of` nor can win a `first_of`.
            Self::Over(_) | Self::Failed { .. } => Some(Blocker::All(Vec::new())),
            Self::Gone => Some(Blocker::Any(Vec::new())),
        }
    }

    fn needs_restore() -> bool {
        W::needs_restore()
    }
}

/// The parts of a yield's value that the coroutine looks at. A part is a path of positions in
/// [`Winner`](super::Winner)s and tuples, so the empty one is the whole value.
pub type Examined = &'static [&'static [u8]];

/// An error that a member has ended with, until the coroutine gets it.
#[derive(Capture)]
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub struct MemberError {
    /// The path to its `Result` in the value of the wait that holds it.
    place: Vec<u8>,
    name: String,
    script: Option<ComponentId>,
    error: Error,
}

impl MemberError {
    #[cold]
    pub(in crate::kernel::coroutine) fn new(name: &str, error: Error, cx: &Ctx) -> Self {
        Self { place: Vec::new(), name: name.to_owned(), script: cx.script(), error }
    }

    pub(super) fn by(self, script: ComponentId) -> Self {
        Self { script: Some(script), ..self }
    }

    /// The same error, in a value that has the present one at `position`.
    pub(super) fn at(mut self, position: u8) -> Self {
        self.place.insert(0, position);
        self
    }

    pub(in crate::kernel::coroutine) fn is_among(&self, examined: Examined) -> bool {
        examined.iter().any(|part| self.place.starts_with(part))
    }

    #[cold]
    pub(in crate::kernel::coroutine) fn report(self, world: &mut World) {
        let failure = Failure::new(FailureSource::Coroutine, self.name, self.error);
        world.report(Failure { component: self.script, ..failure });
    }
}
