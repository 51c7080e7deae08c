//! A result that arrives from outside the game, on any thread.

use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};

use super::{Progress, Wait, WaitCtx};
use crate::{Code, Error, Result};

/// Makes a [`Promise`] to yield, and the [`Resolver`] that settles it.
///
/// ```
/// # use ignifx::prelude::*;
/// # fn search() -> Vec<Vec3> { Vec::new() }
/// coroutine!(
///     fn find_path() -> Result<Vec<Vec3>> {
///         let (path, resolver) = promise();
///         std::thread::spawn(move || resolver.resolve(search()));
///         yield path
///     }
/// );
/// ```
pub fn promise<T>() -> (Promise<T>, Resolver<T>) {
    let (sender, receiver) = mpsc::sync_channel(1);
    (Promise(receiver), Resolver(sender))
}

/// A result to come. Yielding it gives a `Result<T>` at the first Update after it is settled, which
/// is IGX-2221 if the [`Resolver`] was dropped unused.
#[derive(Debug)]
#[must_use = "a promise does nothing unless it is yielded"]
pub struct Promise<T>(Receiver<Result<T>>);

/// Settles a [`Promise`], from any thread. If nothing waits for it any more, the result is dropped.
#[derive(Debug)]
pub struct Resolver<T>(SyncSender<Result<T>>);

impl<T> Resolver<T> {
    /// Delivers a value.
    pub fn resolve(self, value: T) {
        self.settle(Ok(value));
    }

    /// Delivers a failure. One that is not an ignifx [`Error`] becomes IGX-2000.
    pub fn reject(self, error: impl Into<Box<dyn std::error::Error>>) {
        if let Err(error) = crate::Outcome::into_result(Err(error)) {
            self.settle(Err(error));
        }
    }

    /// Delivers either.
    pub fn settle(self, result: Result<T>) {
        // It fails only if the promise is gone.
        let _ = self.0.send(result);
    }
}

impl<T: 'static> Wait for Promise<T> {
    type Output = Result<T>;

    fn error(&self, result: &Result<T>) -> Option<Error> {
        result.as_ref().err().cloned()
    }

    fn __failure(&mut self) -> Option<Error> {
        self.outcome()?.err()
    }

    fn poll(&mut self, _: &mut WaitCtx) -> Progress<Result<T>> {
        self.outcome().map_or(Progress::Pending, Progress::Ready)
    }
}

impl<T> Promise<T> {
    fn outcome(&self) -> Option<Result<T>> {
        match self.0.try_recv() {
            Ok(result) => Some(result),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                let message = "the promise's resolver was dropped without a result; \
                               its thread may have panicked";
                Some(Err(Error::new(Code::PROMISE_ABANDONED, message)))
            }
        }
    }
}
