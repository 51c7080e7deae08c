//! The errors that the members of `first_of` and `all_of` end with, until the coroutine gets them.

use crate::{Capture, ComponentId, Ctx, Error, Failure, FailureSource, World};

/// The parts of a yield's value that the coroutine looks at. A part is a path of positions in
/// [`Winner`](super::Winner)s and tuples, so the empty one is the whole value.
pub type Examined = &'static [&'static [u8]];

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
