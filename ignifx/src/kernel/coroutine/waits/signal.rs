//! Waiting for a signal or an event.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Blocker, Progress, Wait, WaitCtx};
use crate::capture::{Data, Loader, Saver, Shape};
use crate::kernel::error::panics::Contained;
use crate::{Capture, Code, Connection, CoroutineHandle, Error, Result, Signal, Source, World};

/// See [`Signal::next`].
#[must_use = "a wait does nothing unless it is yielded"]
pub struct NextValue<T> {
    source: Source<T>,
    connection: Connection,
    /// In a copy that is still to be restored: the place of its connection among the game's.
    place: Option<u64>,
    /// The address of the signal that this was asked of, or 0.
    receiver: usize,
    /// Shared with the handler, for as long as that is connected.
    received: Rc<RefCell<Option<Received<T>>>>,
}

opaque_debug!(NextValue<T>);

struct Received<T> {
    value: T,
    frame: u64,
}

record! {
    Received<T> { value: "value", frame: "frame" }
}

impl<T: Clone + 'static> Signal<T> {
    /// A wait for the first value emitted after the `yield`, which gives a clone of it at the next
    /// Update resume point.
    ///
    /// Once nothing can emit the signal, the coroutine fails with IGX-2224. In a
    /// [`first_of`](super::first_of), the other waits go on.
    pub fn next(&self) -> NextValue<T> {
        NextValue { receiver: std::ptr::from_ref(self).addr(), ..Source::from(self).next() }
    }
}

impl<T: Clone + 'static> Source<T> {
    /// As [`Signal::next`]: `yield Source::<Died>::event().next()`.
    pub fn next(self) -> NextValue<T> {
        NextValue {
            source: self,
            connection: Connection::default(),
            place: None,
            receiver: 0,
            received: Rc::default(),
        }
    }
}

impl<T> NextValue<T> {
    fn is_connected(&self) -> bool {
        Rc::strong_count(&self.received) > 1
    }
}

impl<T: Clone + 'static> NextValue<T> {
    #[cold]
    fn never_comes(&self) -> Error {
        let value = std::any::type_name::<T>();
        let message = match self.source.awaited(self.receiver) {
            Some(_) => format!(
                "it waits for a `Signal<{value}>` that can no longer reach it: the emitter is \
                 gone, or the connection was ended"
            ),
            None => format!(
                "it waits for a `{value}` that can no longer reach it: the subject or the owner \
                 is gone, or the connection was ended"
            ),
        };
        Error::new(Code::WAIT_CANNOT_END, message)
    }

    fn listen(&mut self, world: &World, coroutine: CoroutineHandle, place: Option<u64>) {
        let received = self.received.clone();
        self.connection =
            world.connect_waiter(&self.source, coroutine, place, move |world, value: &T| {
                let (value, frame) = (value.clone(), world.time().frame_count());
                received.replace(Some(Received { value, frame }));
                world.wake_coroutine(coroutine);
            });
    }
}

impl<T: Clone + 'static> Wait for NextValue<T> {
    type Output = T;

    fn begin(&mut self, cx: &mut WaitCtx) {
        self.listen(cx, cx.coroutine(), None);
    }

    fn poll(&mut self, cx: &mut WaitCtx) -> Progress<T> {
        let mut received = self.received.borrow_mut();
        // A deferred value waits here and not in the world's queue, so that it is captured.
        let is_early =
            |it: &Received<T>| self.source.deferred && it.frame == cx.time().frame_count();
        if received.as_ref().is_some_and(is_early) {
            return Progress::Pending;
        }
        if received.is_none() && !self.is_connected() {
            cx.give_up(self.never_comes());
        }
        received.take().map_or(Progress::Asleep, |received| Progress::Ready(received.value))
    }

    fn __blocker(&self) -> Option<Blocker> {
        let signal = self.source.awaited(self.receiver);
        self.is_connected().then(|| signal.map_or(Blocker::Event, Blocker::Signal))
    }

    fn cancel(&mut self, world: &mut World) {
        world.disconnect(self.connection);
    }

    fn restored(&mut self, world: &mut World, coroutine: CoroutineHandle) {
        if let Some(place) = self.place.take() {
            self.listen(world, coroutine, Some(place));
        }
        if !self.is_connected() && self.received.borrow().is_none() {
            world.note_disconnected(coroutine);
        }
    }
}

#[derive(Capture)]
struct SavedNextValue<T: 'static> {
    source: Source<T>,
    place: Option<u64>,
    #[capture(rename = "heard")]
    received: Option<Received<T>>,
}

impl<T: Capture> NextValue<T> {
    fn place(&self) -> Option<u64> {
        self.is_connected().then(|| self.connection.place()).or(self.place)
    }

    fn to_saved(&self) -> Result<SavedNextValue<T>> {
        let received = self.received.borrow().copy()?;
        Ok(SavedNextValue { source: self.source.clone(), place: self.place(), received })
    }

    fn from_saved(SavedNextValue { source, place, received }: SavedNextValue<T>) -> Self {
        let received = Rc::new(received.into());
        Self { source, connection: Connection::default(), place, receiver: 0, received }
    }
}

impl<T: Capture> Capture for NextValue<T> {
    fn copy(&self) -> Result<Self> {
        self.to_saved().map(Self::from_saved)
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        self.place() == copy.place
            && self.source.matches_copy(&copy.source)
            && RefCell::matches_copy(&self.received, &copy.received)
    }

    #[inline]
    fn __copy_with(&self, copier: &mut crate::capture::Copier) -> Result<Self> {
        copier.count(size_of::<RefCell<Option<Received<T>>>>);
        let (source, received) = (self.source.clone(), self.received.borrow().__copy_with(copier)?);
        Ok(Self::from_saved(SavedNextValue { source, place: self.place(), received }))
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        saver.__unpacked(&mut |saver| self.__pack(saver))
    }

    fn __pack(&self, saver: &mut Saver) -> Result {
        // It holds a copy of the game's value.
        Contained::new(self.to_saved()?).__pack(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        SavedNextValue::load(data, loader).map(Self::from_saved)
    }

    fn __shape(loader: &mut Loader) -> Shape {
        SavedNextValue::<T>::__shape(loader)
    }
}
