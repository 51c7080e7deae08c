//! The connections of coroutines that wait for a value. Each such wait captures its own.

use super::{Connection, Source};
use crate::World;

impl Connection {
    /// How many connections the game had made before this transient one.
    pub(crate) fn place(self) -> u64 {
        self.game
    }
}

impl<T> Source<T> {
    pub(crate) fn is_deferred(&self) -> bool {
        self.deferred
    }
}

impl World {
    /// Connects `handler` for one value, served at once even if the source is deferred. With a
    /// [`place`](Connection::place), it has that among the game's connections instead of the last.
    pub(crate) fn overhear<T: 'static>(
        &self,
        source: &Source<T>,
        place: Option<u64>,
        handler: impl Fn(&mut World, &T) + 'static,
    ) -> Connection {
        let signal = source.signal.clone();
        let source = Source { signal, once: true, deferred: false, transient: true, ..*source };
        let count = self.signals.table.borrow().newest.game;
        self.signals.table.borrow_mut().newest.game = place.map_or(count, |place| place.min(count));
        let connection = self.connect(source, handler);
        self.signals.table.borrow_mut().newest.game = count;
        connection
    }
}
