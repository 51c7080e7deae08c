//! Turning the panics of game code into errors, those of its destructors included.
//!
//! A second panic during the unwinding of a first aborts the process. So whatever holds several of
//! the game's values drops each on its own, through [`Contained`], [`contain`] or [`drop_each`].

use std::any::Any;
use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::panic::{self, AssertUnwindSafe};

use super::{Code, Error, Result};

thread_local! {
    /// Whether a panic now would be caught and reported.
    pub(in crate::kernel) static GUARDED: Cell<bool> = const { Cell::new(false) };
    /// The file and line of the last guarded panic, from the panic hook.
    pub(in crate::kernel) static PANIC_SITE: Cell<Option<String>> = const { Cell::new(None) };
    /// The panics that the innermost [`DropPanics`] has collected.
    static COLLECTED: Cell<Option<Vec<Error>>> = const { Cell::new(None) };
}

/// The IGX-2001 for a panic that has been caught.
#[cold]
pub fn panic_error(payload: &(dyn Any + Send)) -> Error {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let site = PANIC_SITE.try_with(Cell::take).ok().flatten();
    let site = site.map(|site| format!(" at {site}")).unwrap_or_default();
    Error::new(Code::PANIC, format!("panicked{site}: {text}"))
}

/// Runs game code that cannot reach the world, on any thread. A panic becomes an error.
#[inline]
pub(in crate::kernel) fn catch(run: impl FnOnce() -> Result) -> Result {
    let was_guarded = GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    GUARDED.set(was_guarded);
    outcome.unwrap_or_else(|payload| Err(panic_error(&*payload)))
}

/// Runs a destructor, and says whether it returned. Its panic goes to the innermost
/// [`DropPanics`], or else to the log.
#[inline]
pub(in crate::kernel) fn contain(destroy: impl FnOnce()) -> bool {
    let outcome = catch(|| {
        destroy();
        Ok(())
    });
    outcome.map_err(collect).is_ok()
}

#[cold]
fn collect(error: Error) {
    match replace_collected(None) {
        Some(mut all) => {
            all.push(error);
            replace_collected(Some(all));
        }
        None => tracing::error!(target: "ignifx", "{}", error.at("drop failed")),
    }
}

/// Uses `try_with`, since an app in a thread-local may be dropped after `COLLECTED` is.
fn replace_collected(all: Option<Vec<Error>>) -> Option<Vec<Error>> {
    COLLECTED.try_with(|collected| collected.replace(all)).ok().flatten()
}

#[inline]
pub(in crate::kernel) fn drop_contained<T>(value: T) {
    if std::mem::needs_drop::<T>() {
        contain(|| drop(value));
    }
}

/// Drops every value, however many of them panic.
#[inline]
pub(in crate::kernel) fn drop_each<T>(values: impl IntoIterator<Item = T>) {
    let mut rest = values.into_iter();
    while std::mem::needs_drop::<T>() && !contain(|| rest.by_ref().for_each(drop)) {}
}

/// Collects the panics that are contained while it lasts, for a world to report.
pub(in crate::kernel) struct DropPanics {
    outer: Option<Vec<Error>>,
}

impl DropPanics {
    #[inline]
    pub fn collect() -> Self {
        Self { outer: replace_collected(Some(Vec::new())) }
    }

    #[inline]
    pub fn finish(self) -> Vec<Error> {
        replace_collected(None).unwrap_or_default()
    }
}

impl Drop for DropPanics {
    #[inline]
    fn drop(&mut self) {
        replace_collected(self.outer.take()).into_iter().flatten().for_each(collect);
    }
}

/// Holds a value of the game's, such as a closure. If its destructor panics, that is reported and
/// does not unwind into the holder.
pub struct Contained<T>(Option<T>);

opaque_debug!(Contained<T>);

const NOT_TAKEN: &str = "only its drop takes the value";

impl<T> Contained<T> {
    /// Wraps the value.
    #[inline]
    pub fn new(value: T) -> Self {
        Self(Some(value))
    }

    #[inline]
    pub(in crate::kernel) fn into_inner(mut self) -> T {
        self.0.take().expect(NOT_TAKEN)
    }
}

impl<T> Deref for Contained<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_ref().expect(NOT_TAKEN)
    }
}

impl<T> DerefMut for Contained<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect(NOT_TAKEN)
    }
}

impl<T> Drop for Contained<T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(value) = self.0.take() {
            drop_contained(value);
        }
    }
}
