//! Turning the errors of other crates, text and `None` into an [`Error`].
//!
//! `Error` is a `std::error::Error`, so that `?` takes it out of a `main`. A blanket `From` would
//! then overlap with `From<Error>`, so the usual types are listed, and [`OrFail`] takes the rest.

use std::error::Error as StdError;
use std::fmt::Display;
use std::iter::successors;

use super::{Cause, Code, Error, Result};
use crate::kernel::sealed::Sealed;

/// IGX-2000, with the messages of `error` and its sources.
#[cold]
fn describe(error: &dyn StdError) -> Error {
    let chain = successors(Some(error), |&error| error.source());
    Error::new(Code::GAME_ERROR, Vec::from_iter(chain.map(ToString::to_string)).join(": "))
}

impl From<Cause> for Error {
    #[cold]
    fn from(error: Cause) -> Self {
        error.downcast().map_or_else(|foreign| describe(&*foreign).caused_by(foreign), |own| *own)
    }
}

macro_rules! convert {
    ($($foreign:ty),* $(,)?) => {
        $(impl From<$foreign> for Error {
            #[cold]
            fn from(error: $foreign) -> Self {
                Cause::from(error).into()
            }
        })*

        /// What is in the box need not be `Send`, so a type with no `From` of its own is kept as text.
        impl From<Box<dyn StdError>> for Error {
            #[cold]
            fn from(error: Box<dyn StdError>) -> Self {
                $(let error = match error.downcast::<$foreign>() {
                    Ok(known) => return (*known).into(),
                    Err(other) => other,
                };)*
                error.downcast().map_or_else(|foreign| describe(&*foreign), |own| *own)
            }
        }
    };
}

convert! {
    serde_json::Error,
    std::array::TryFromSliceError,
    std::char::ParseCharError,
    std::env::VarError,
    std::fmt::Error,
    std::io::Error,
    std::net::AddrParseError,
    std::num::ParseFloatError,
    std::num::ParseIntError,
    std::num::TryFromIntError,
    std::str::ParseBoolError,
    std::str::Utf8Error,
    std::string::FromUtf8Error,
    std::time::SystemTimeError,
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::new(Code::GAME_ERROR, message)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        Self::new(Code::GAME_ERROR, message)
    }
}

/// Lets `?` take an `Option`, or a `Result` with any error, where an ignifx [`Result`] is returned.
///
/// ```
/// use ignifx::prelude::*;
///
/// fn best_score(text: &str) -> Result<u32> {
///     let line = text.lines().next().or_fail("there are no scores")?;
///     line.parse().or_fail("the best score")
/// }
///
/// let error = best_score("lots").unwrap_err();
/// assert_eq!(error.to_string(), "IGX-2000: the best score: invalid digit found in string");
/// ```
///
/// It is sealed.
pub trait OrFail<T>: Sealed<Error> {
    /// The value, or else an error that begins with `message`.
    ///
    /// # Errors
    /// IGX-2000, with the foreign error as its source. An ignifx error keeps its code.
    fn or_fail(self, message: impl Display) -> Result<T>;
}

impl<T> OrFail<T> for Option<T> {
    fn or_fail(self, message: impl Display) -> Result<T> {
        self.ok_or_else(|| message.to_string().into())
    }
}

impl<T, E: Into<Cause>> OrFail<T> for Result<T, E> {
    fn or_fail(self, message: impl Display) -> Result<T> {
        self.map_err(|error| Error::from(error.into()).at(message))
    }
}
