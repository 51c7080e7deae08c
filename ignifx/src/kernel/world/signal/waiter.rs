//! The connections of coroutines that wait for a value. Each such wait captures its own.

use crate::{Connection, CoroutineHandle, Source, World};

impl Connection {
    /// How many connections the game had made before this transient one.
    pub(in crate::kernel) fn place(self) -> u64 {
        self.game
    }
}

impl World {
    /// Connects `handler` for one value, served at once even if the source is deferred. With a
    /// [`place`](Connection::place), it has that among the game's connections instead of the last.
    pub(in crate::kernel) fn connect_waiter<T: 'static, F: Fn(&mut World, &T) + 'static>(
        &self,
        source: &Source<T>,
        waiter: CoroutineHandle,
        place: Option<u64>,
        handler: F,
    ) -> Connection {
        let source = Source { once: true, deferred: false, transient: true, ..source.clone() };
        let count = self.signals.table.borrow().newest.game;
        self.signals.table.borrow_mut().newest.game = place.map_or(count, |place| place.min(count));
        let connection =
            self.connect_handler::<T, F>(&source, None, Some(waiter), move |world, value| {
                handler(world, value);
                Ok(())
            });
        self.signals.table.borrow_mut().newest.game = count;
        connection
    }

    /// Wakes a coroutine at the next Update, to find that its wait has no connection.
    pub(in crate::kernel) fn note_disconnected(&mut self, waiter: CoroutineHandle) {
        self.signals.table.get_mut().disconnected_waiters.push(waiter);
    }

    /// Called just before the Update pass, so that the list need not be captured.
    #[inline]
    pub(in crate::kernel) fn wake_disconnected_coroutines(&mut self) {
        while let Some(waiter) = self.signals.table.get_mut().disconnected_waiters.pop() {
            self.wake_coroutine(waiter);
        }
    }
}
