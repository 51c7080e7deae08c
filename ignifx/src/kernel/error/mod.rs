//! The one error type, and its codes.

mod code;
mod codes;
mod foreign;
pub(in crate::kernel) mod panics;

use std::fmt;
use std::sync::Arc;

pub use code::Code;
pub use foreign::OrFail;

use crate::kernel::sealed::Sealed;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// `Result` with ignifx's defaults, so that a callback can be declared `-> Result`.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Something that went wrong, with a [`Code`] and a message that names the cause.
///
/// It prints as `IGX-0306: …`. `?` makes one from text, a boxed error, or an I/O, JSON or parse
/// error, and [`or_fail`](OrFail::or_fail) from any other error or from `None`.
///
/// ```
/// use ignifx::{Code, Error};
///
/// const LOCKED: Code = Code::new(9001);
///
/// let error = Error::new(LOCKED, "it needs the brass key").at("the cellar door");
/// assert_eq!(error.to_string(), "IGX-9001: the cellar door: it needs the brass key");
/// assert_eq!(error.code(), LOCKED);
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    code: Code,
    message: String,
    cause: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    /// Makes an error. The message should name the culprit and, where there is one, the fix.
    #[cold]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Details { code, message: message.into(), cause: None }))
    }

    /// Keeps `cause` as this error's [`source`](std::error::Error::source).
    #[must_use]
    pub fn caused_by(mut self, cause: impl Into<Cause>) -> Self {
        self.0.cause = Some(cause.into().into());
        self
    }

    /// Puts `place: ` in front of the message.
    #[must_use]
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// Which kind of error this is.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// The text after the code.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.0.code, self.0.message)
    }
}

// `fn main() -> Result` and `unwrap` print this form, so it has to read well too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.cause.as_deref().map(|cause| cause as _)
    }
}

/// What game code may return to the engine: `()`, a `Result<(), E>` with any error type, or an
/// `Option<()>`, whose `None` is an early return and no failure.
///
/// It is sealed.
#[diagnostic::on_unimplemented(
    message = "game code called by the engine returns `()`, `Result<(), E>` or `Option<()>`, not `{Self}`",
    label = "the engine has no use for this value"
)]
pub trait Outcome: Sealed<Error> {
    /// The outcome as an ignifx result.
    ///
    /// # Errors
    /// The outcome's own. A foreign one becomes [`Code::GAME_ERROR`].
    fn into_result(self) -> Result;
}

impl Sealed<Error> for () {}
impl<T> Sealed<Error> for Option<T> {}
impl<T, E> Sealed<Error> for Result<T, E> {}

impl Outcome for () {
    #[inline]
    fn into_result(self) -> Result {
        Ok(())
    }
}

impl Outcome for Option<()> {
    #[inline]
    fn into_result(self) -> Result {
        Ok(())
    }
}

impl<E: Into<Box<dyn std::error::Error>>> Outcome for Result<(), E> {
    #[inline]
    fn into_result(self) -> Result {
        self.map_err(|error| Error::from(error.into()))
    }
}
