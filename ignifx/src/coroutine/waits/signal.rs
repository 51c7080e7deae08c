//! Waiting for a signal or an event.

use std::cell::Cell;
use std::rc::Rc;

use super::{Progress, Wait, WaitCtx};
use crate::{Connection, Signal, Source, World};

/// See [`Signal::next`].
#[must_use = "a wait does nothing unless it is yielded"]
pub struct NextValue<T> {
    /// Until the wait begins.
    source: Option<Source<T>>,
    connection: Connection,
    value: Rc<Cell<Option<T>>>,
}

impl<T: Clone + 'static> Signal<T> {
    /// A wait for the first value emitted after the `yield`, which gives a clone of it at the next
    /// Update resume point.
    pub fn next(&self) -> NextValue<T> {
        Source::from(self).next()
    }
}

impl<T: Clone + 'static> Source<T> {
    /// As [`Signal::next`]: `yield Source::<Died>::event().next()`.
    pub fn next(self) -> NextValue<T> {
        NextValue { source: Some(self), connection: Connection::default(), value: Rc::default() }
    }
}

impl<T: Clone + 'static> Wait for NextValue<T> {
    type Output = T;

    fn begin(&mut self, cx: &mut WaitCtx) {
        let Some(source) = self.source.take() else { return };
        let (slot, coroutine) = (self.value.clone(), cx.coroutine());
        self.connection = cx.connect(source.once(), move |world: &mut World, value: &T| {
            slot.set(Some(value.clone()));
            world.wake_coroutine(coroutine);
        });
    }

    fn poll(&mut self, _: &mut WaitCtx) -> Progress<T> {
        self.value.take().map_or(Progress::Asleep, Progress::Ready)
    }

    fn cancel(&mut self, world: &mut World) {
        world.disconnect(self.connection);
    }
}
