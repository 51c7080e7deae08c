use std::any::TypeId;

use crate::coroutine::{CoroutineHandle, Startable};
use crate::{Callbacks, Component, Connection, Ctx, Outcome, Source};

/// A component with lifecycle callbacks. Implemented by `#[script]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a script",
    label = "not a script",
    note = "put `#[script]` on the struct and on its impl block"
)]
pub trait Script: Component {
    #[doc(hidden)]
    const __DECLARED_AS_SCRIPT: ();

    /// The callbacks that this script has written.
    const CALLBACKS: Callbacks = Self::INFO.callbacks;

    /// Starts a coroutine on this script, and runs it to its first wait before returning. If the
    /// script is not live, it begins at the first Update after it becomes so.
    ///
    /// The coroutine stands still while the script is not live, and is cancelled with it.
    fn start_coroutine(
        &mut self,
        cx: &mut Ctx,
        coroutine: impl Startable<Self>,
    ) -> CoroutineHandle {
        cx.start_coroutine_with(self, coroutine)
    }

    /// Connects one of this script's methods, or a closure of the same shape, to a
    /// [`Signal`](crate::Signal) or another [`Source`].
    ///
    /// The connection ends with the script, and goes on while the script is disabled.
    #[track_caller]
    fn connect<T: 'static, R: Outcome>(
        &self,
        cx: &Ctx,
        source: impl Into<Source<T>>,
        handler: impl Fn(&mut Self, &mut Ctx, &T) -> R + 'static,
    ) -> Connection {
        cx.connect_script(cx.id_as::<Self>(), &source.into(), handler)
    }

    /// Connects one of this script's methods to every event of the type that it takes.
    #[track_caller]
    fn subscribe<E: 'static, R: Outcome>(
        &self,
        cx: &Ctx,
        handler: impl Fn(&mut Self, &mut Ctx, &E) -> R + 'static,
    ) -> Connection {
        cx.connect_script(cx.id_as::<Self>(), &Source::event(), handler)
    }

    /// Ends this script's earliest connection of the method `handler` to `source`, if it has one.
    fn disconnect<T: 'static, R, F: Fn(&mut Self, &mut Ctx, &T) -> R + 'static>(
        &self,
        cx: &Ctx,
        source: impl Into<Source<T>>,
        _handler: F,
    ) {
        cx.disconnect_method(cx.id_as::<Self>(), &source.into(), TypeId::of::<F>());
    }
}
