//! Finding the error in what a coroutine returns, which may be of any type.
//!
//! The macro sees no types, so the [`Reading`] is inferred after the body, by method probing.

use std::any::{Any, TypeId, type_name};
use std::fmt::{Debug, Display};
use std::marker::PhantomData;
use std::ops::Deref;

use crate::{Code, Error, Result};

pub trait Reading<R>: 'static {
    fn is_result() -> bool {
        true
    }

    fn error(value: &R) -> Option<Error>;
}

/// For a type that the declaration does not show to be a `Result`.
pub struct AtRunTime;
pub struct AsError;
pub struct ByDisplay;
pub struct ByDebug;
pub struct ByName;

impl<R: 'static> Reading<R> for AtRunTime {
    fn is_result() -> bool {
        [
            TypeId::of::<Result>(),
            TypeId::of::<Result<(), String>>(),
            TypeId::of::<Result<(), &str>>(),
        ]
        .contains(&TypeId::of::<R>())
    }

    #[inline]
    fn error(value: &R) -> Option<Error> {
        common_error(value)
    }
}

/// The error in a `Result<()>`, if that is an [`Error`] or text.
#[inline]
pub fn common_error(value: &dyn Any) -> Option<Error> {
    (value.downcast_ref::<Result>().and_then(AsError::error))
        .or_else(|| value.downcast_ref::<Result<(), String>>().and_then(ByDisplay::error))
        .or_else(|| value.downcast_ref::<Result<(), &str>>().and_then(ByDisplay::error))
}

impl<T> Reading<Result<T>> for AsError {
    fn error(value: &Result<T>) -> Option<Error> {
        value.as_ref().err().cloned()
    }
}

impl<T, E: Display> Reading<Result<T, E>> for ByDisplay {
    fn error(value: &Result<T, E>) -> Option<Error> {
        Some(Error::new(Code::GAME_ERROR, value.as_ref().err()?.to_string()))
    }
}

impl<T, E: Debug> Reading<Result<T, E>> for ByDebug {
    fn error(value: &Result<T, E>) -> Option<Error> {
        Some(Error::new(Code::GAME_ERROR, format!("{:?}", value.as_ref().err()?)))
    }
}

impl<T, E> Reading<Result<T, E>> for ByName {
    fn error(value: &Result<T, E>) -> Option<Error> {
        value.is_err().then(|| Error::new(Code::GAME_ERROR, format!("a `{}`", type_name::<E>())))
    }
}

/// Carries the type `R` that a coroutine returns, and its [`Reading`] `K`.
pub struct Returns<R, K>(PhantomData<fn() -> (R, K)>);

impl<R, K> Clone for Returns<R, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R, K> Copy for Returns<R, K> {}

impl<R, K> Returns<R, K> {
    #[inline(always)]
    #[expect(clippy::new_without_default)]
    pub fn new() -> Self {
        Self(PhantomData)
    }

    pub fn probe(&self) -> IfError<R> {
        super::stuck()
    }

    pub fn is(&self, _: K) {}
}

/// Each probe dereferences to the next, so `reading` is that of the first that fits.
macro_rules! probes {
    ($($probe:ident: [$($generics:tt)*] $result:ty => $reading:ident, $next:ident;)*) => {$(
        pub struct $probe<R>($next<R>);

        impl<$($generics)*> $probe<$result> {
            pub fn reading(&self) -> $reading {
                $reading
            }
        }

        impl<R> Deref for $probe<R> {
            type Target = $next<R>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }
    )*};
}

probes! {
    IfError: [T] Result<T> => AsError, IfDisplay;
    IfDisplay: [T, E: Display] Result<T, E> => ByDisplay, IfDebug;
    IfDebug: [T, E: Debug] Result<T, E> => ByDebug, IfResult;
    IfResult: [T, E] Result<T, E> => ByName, Otherwise;
}

pub struct Otherwise<R>(PhantomData<R>);

impl<R> Otherwise<R> {
    pub fn reading(&self) -> AtRunTime {
        AtRunTime
    }
}
