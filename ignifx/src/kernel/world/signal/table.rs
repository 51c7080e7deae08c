//! The connections of a world.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Included};
use std::panic::Location;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::identity::{Identity, MaybeDead};
use super::{Delivery, Source, Subject};
use crate::kernel::error::panics::contain;
use crate::kernel::save::state::SavedFn;
use crate::kernel::world::access::short_name;
use crate::{ComponentId, CoroutineHandle, Ctx, Outcome, Result, Script, World};

/// Names one connection to a signal or event. The default names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Connection {
    /// Counts the game's connections.
    pub(super) game: u64,
    /// Counts the app's and the transient connections apart, so that they do not change the saved
    /// state. It is 0 for one of the game's.
    pub(super) side: u64,
}

impl Connection {
    const FIRST: Self = Self { game: 0, side: 0 };
    const LAST: Self = Self { game: u64::MAX, side: u64::MAX };

    fn is_newer_than(self, newest: Self) -> bool {
        if self.side == 0 { self.game > newest.game } else { self.side > newest.side }
    }
}

/// What a snapshot does about a connection.
pub(super) enum Persistence {
    /// It is part of the program, not of the game, and stays through a restore.
    App,
    Transient,
    Named(SavedFn),
    /// It cannot be captured. This is where it was made, and whether its handler captures.
    Unnamed(&'static Location<'static>, bool),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::kernel) enum Channel {
    /// By the address of the signal's identity, which the table keeps from being reused.
    Signal(usize),
    Event(TypeId, Option<Subject>),
}

impl Channel {
    pub(super) fn of_signal(identity: &Rc<Identity>) -> Self {
        Self::Signal(Rc::as_ptr(identity).addr())
    }

    pub(super) fn about(self) -> Option<Subject> {
        if let Self::Event(_, about) = self { about } else { None }
    }
}

type Handler = dyn Fn(&mut World, &dyn Any) -> Result;

/// One connection.
pub(super) struct Listener {
    pub(super) id: Connection,
    pub(super) channel: Channel,
    pub(super) once: bool,
    pub(super) deferred: bool,
    pub(super) owner: Option<Subject>,
    /// The script whose method the handler is.
    pub(super) script: Option<ComponentId>,
    /// The coroutine whose wait it is.
    pub(super) waiter: Option<CoroutineHandle>,
    pub(super) name: &'static str,
    pub(super) handler_type: TypeId,
    pub(super) persistence: Persistence,
    pub(super) handler: Box<Handler>,
    /// It was disconnected on purpose, which also cancels what is queued for it.
    pub(super) is_cancelled: Cell<bool>,
}

impl Drop for Listener {
    // What a handler has captured is game code, and this may be the middle of a teardown.
    fn drop(&mut self) {
        let handler = std::mem::replace(&mut self.handler, Box::new(|_, _| Ok(())));
        contain(|| drop(handler));
    }
}

impl Listener {
    /// Everything whose removal ends this connection.
    pub(super) fn anchors(&self) -> impl Iterator<Item = Subject> + use<> {
        [self.owner, self.script.map(Subject::from), self.channel.about()].into_iter().flatten()
    }
}

#[derive(Default)]
pub(super) struct Table {
    /// The newest of both counts. Ids rise, so they also give connection order.
    pub(super) newest: Connection,
    by_id: FxHashMap<Connection, Rc<Listener>>,
    by_channel: BTreeMap<(Channel, Connection), Rc<Listener>>,
    by_anchor: BTreeSet<(Subject, Connection)>,
    /// The channels in use: how many connections each has, and the signal behind it.
    channels: FxHashMap<Channel, (usize, Option<Weak<Identity>>)>,
    event_count: usize,
    pub(super) maybe_dead: Rc<MaybeDead>,
    /// The coroutines whose connections have ended with no value, and that have yet to be woken.
    pub(super) disconnected_waiters: Vec<CoroutineHandle>,
}

#[derive(Default)]
pub(in crate::kernel) struct Signals {
    /// Behind a `RefCell`, so that a signal borrowed from the world can be connected to. No borrow
    /// lasts across game code, a handler's `Drop` included.
    pub(super) table: RefCell<Table>,
    /// What waits for a busy script to return.
    pub(in crate::kernel::world) queued_calls: FxHashMap<ComponentId, SmallVec<[Delivery; 2]>>,
}

impl Table {
    /// The first connection on `channel` after `after`, up to `last`.
    pub(super) fn next(
        &self,
        channel: Channel,
        after: Connection,
        last: Connection,
    ) -> Option<Rc<Listener>> {
        if !self.channels.contains_key(&channel) {
            return None;
        }
        let range = (Excluded((channel, after)), Included((channel, Connection::LAST)));
        let mut listeners = self.by_channel.range(range).map(|(_, listener)| listener);
        listeners.find(|listener| !listener.id.is_newer_than(last)).cloned()
    }

    pub(super) fn get(&self, id: Connection) -> Option<Rc<Listener>> {
        self.by_id.get(&id).cloned()
    }

    /// Each connection with its signal, but for those whose signal no longer exists.
    pub(super) fn reachable(&self) -> impl Iterator<Item = (&Listener, Option<Rc<Identity>>)> {
        self.by_id.values().filter_map(|listener| match &self.channels[&listener.channel].1 {
            Some(signal) => Some((&**listener, Some(signal.upgrade()?))),
            None => Some((&**listener, None)),
        })
    }

    /// Takes out every connection that is not the app's.
    pub(super) fn take_game_connections(&mut self) -> Self {
        let others = std::mem::replace(self, Self { newest: self.newest, ..Self::default() });
        let apps = others.by_id.values().filter(|it| matches!(it.persistence, Persistence::App));
        apps.for_each(|listener| self.insert(listener.clone(), None));
        others
    }

    /// The signal at this address, if it has connections.
    pub(super) fn signal(&self, address: usize) -> Option<&Weak<Identity>> {
        self.channels.get(&Channel::Signal(address))?.1.as_ref()
    }

    pub(super) fn on(&self, channel: Channel) -> impl Iterator<Item = &Rc<Listener>> {
        let range = (channel, Connection::FIRST)..=(channel, Connection::LAST);
        self.by_channel.range(range).map(|(_, listener)| listener)
    }

    pub(super) fn insert(
        &mut self,
        listener: impl Into<Rc<Listener>>,
        signal: Option<&Rc<Identity>>,
    ) {
        let listener = listener.into();
        self.by_anchor.extend(listener.anchors().map(|anchor| (anchor, listener.id)));
        self.channels.entry(listener.channel).or_insert((0, signal.map(Rc::downgrade))).0 += 1;
        signal.inspect(|signal| signal.watch(&self.maybe_dead));
        self.event_count += usize::from(signal.is_none());
        self.by_channel.insert((listener.channel, listener.id), listener.clone());
        self.by_id.insert(listener.id, listener);
    }

    fn remove(&mut self, id: Connection) -> Option<Rc<Listener>> {
        let listener = self.by_id.remove(&id)?;
        self.by_channel.remove(&(listener.channel, id));
        for anchor in listener.anchors() {
            self.by_anchor.remove(&(anchor, id));
        }
        let (count, signal) = self.channels.get_mut(&listener.channel)?;
        self.event_count -= usize::from(signal.is_none());
        *count -= 1;
        if *count == 0 {
            self.channels.remove(&listener.channel);
        }
        Some(listener)
    }
}

impl World {
    /// Connects a function to a signal or event. For a script's own method, use
    /// [`Script::connect`], whose connection ends with the script.
    ///
    /// If the source's owner is already destroyed, nothing is connected.
    #[track_caller]
    pub fn connect<T: 'static, R: Outcome, F: Fn(&mut World, &T) -> R + 'static>(
        &self,
        source: impl Into<Source<T>>,
        handler: F,
    ) -> Connection {
        self.connect_handler::<T, F>(&source.into(), None, None, move |world, value| {
            handler(world, value).into_result()
        })
    }

    #[track_caller]
    pub(in crate::kernel::world) fn connect_script<S: Script, T: 'static, R: Outcome, F>(
        &self,
        script: ComponentId,
        source: &Source<T>,
        handler: F,
    ) -> Connection
    where
        F: Fn(&mut S, &mut Ctx, &T) -> R + 'static,
    {
        self.connect_handler::<T, F>(source, Some(script), None, move |world, value| {
            world.lend(script, |this, cx| handler(this, cx, value).into_result())?
        })
    }

    #[track_caller]
    pub(super) fn connect_handler<T: 'static, F: 'static>(
        &self,
        source: &Source<T>,
        script: Option<ComponentId>,
        waiter: Option<CoroutineHandle>,
        handler: impl Fn(&mut World, &T) -> Result + 'static,
    ) -> Connection {
        let name = short_name::<F>();
        let listener = Listener {
            id: Connection::default(),
            channel: source.channel,
            once: source.once,
            deferred: source.deferred,
            owner: source.owner,
            script,
            waiter,
            name: if name.starts_with('{') { "a handler" } else { name },
            handler_type: TypeId::of::<F>(),
            persistence: self.persistence::<T, F>(source, script),
            is_cancelled: Cell::new(false),
            handler: Box::new(move |world, value| {
                value.downcast_ref().map_or(Ok(()), |value| handler(world, value))
            }),
        };
        self.add_listener(listener, source.signal.as_ref())
    }

    #[track_caller]
    fn persistence<T: 'static, F: 'static>(
        &self,
        source: &Source<T>,
        script: Option<ComponentId>,
    ) -> Persistence {
        let is_unattached = script.is_none() && source.owner.is_none();
        let named = || self.saved_function::<F>().filter(|it| it.handler().is_some());
        match source.channel {
            _ if source.transient => Persistence::Transient,
            Channel::Event(_, None) if is_unattached && !self.in_callback() => Persistence::App,
            _ => named().map_or(
                Persistence::Unnamed(Location::caller(), size_of::<F>() > 0),
                Persistence::Named,
            ),
        }
    }

    fn add_listener(&self, mut listener: Listener, signal: Option<&Rc<Identity>>) -> Connection {
        let is_destroyed = |subject| match subject {
            Subject::Entity(entity) => !self.is_alive(entity),
            Subject::Component(component) => self.is_destroyed(component),
        };
        let mut owners = listener.owner.into_iter().chain(listener.script.map(Subject::from));
        // A wait that is restored before the destroy flush must be connected, as it was.
        let is_too_late = listener.waiter.is_none() && owners.any(is_destroyed);
        if is_too_late || listener.anchors().any(|anchor| self.is_gone(anchor)) {
            return Connection::default();
        }
        let mut table = self.signals.table.borrow_mut();
        listener.id = if matches!(listener.persistence, Persistence::App | Persistence::Transient) {
            table.newest.side += 1;
            table.newest
        } else {
            table.newest.game += 1;
            Connection { side: 0, ..table.newest }
        };
        self.note_if_unsaveable(&listener);
        let id = listener.id;
        table.insert(listener, signal);
        id
    }

    pub(super) fn is_gone(&self, subject: Subject) -> bool {
        match subject {
            Subject::Entity(entity) => self.node(entity).is_none(),
            Subject::Component(component) => self.record(component).is_none(),
        }
    }

    /// Ends a connection, with any deferred delivery still queued. Doing so again is harmless.
    pub fn disconnect(&self, connection: Connection) {
        self.remove_listener(connection).inspect(|listener| listener.is_cancelled.set(true));
    }

    /// Ends a connection, and leaves what is queued for it to arrive.
    pub(super) fn remove_listener(&self, connection: Connection) -> Option<Rc<Listener>> {
        self.signals.table.borrow_mut().remove(connection)
    }

    /// As `remove_listener`, and tells a coroutine whose wait it is that no value will come.
    pub(super) fn end_connection(&self, connection: Connection) -> Option<Rc<Listener>> {
        let listener = self.remove_listener(connection)?;
        self.signals.table.borrow_mut().disconnected_waiters.extend(listener.waiter);
        Some(listener)
    }

    /// Ends every connection to a signal or event, and with that the waits of coroutines for it.
    pub fn disconnect_all<T: 'static>(&self, source: impl Into<Source<T>>) {
        let channel = source.into().channel;
        let ids: Vec<_> =
            self.signals.table.borrow().on(channel).map(|listener| listener.id).collect();
        let ended = ids.into_iter().filter_map(|id| self.end_connection(id));
        ended.for_each(|it| it.is_cancelled.set(true));
    }

    pub(in crate::kernel::world) fn disconnect_method<T>(
        &self,
        script: ComponentId,
        source: &Source<T>,
        handler_type: TypeId,
    ) {
        let table = self.signals.table.borrow();
        let anchor = Subject::from(script);
        let own = table.by_anchor.range((anchor, Connection::FIRST)..=(anchor, Connection::LAST));
        // It is in both lists, so walking them together costs only the shorter.
        let both = own.map(|(_, id)| &table.by_id[id]).zip(table.on(source.channel));
        let wanted = (Some(script), source.channel, handler_type);
        let earliest = both
            .flat_map(|(own, other)| [own, other])
            .find(|it| (it.script, it.channel, it.handler_type) == wanted)
            .map(|listener| listener.id);
        drop(table);
        self.disconnect(earliest.unwrap_or_default());
    }

    /// Whether the connection has not ended.
    pub fn is_connected(&self, connection: Connection) -> bool {
        self.signals.table.borrow().by_id.contains_key(&connection)
    }

    /// How many connections a signal or event has.
    pub fn connection_count<T: 'static>(&self, source: impl Into<Source<T>>) -> usize {
        let channel = source.into().channel;
        self.signals.table.borrow().channels.get(&channel).map_or(0, |&(count, _)| count)
    }

    /// Whether anything listens to any event.
    #[inline]
    pub(in crate::kernel) fn has_subscribers(&self) -> bool {
        self.signals.table.borrow().event_count > 0
    }

    #[inline]
    pub(in crate::kernel::world) fn release_connections(&mut self, anchor: Subject) {
        if !self.signals.table.get_mut().by_anchor.is_empty() {
            self.disconnect_anchored(anchor);
        }
    }

    fn disconnect_anchored(&mut self, anchor: Subject) {
        loop {
            let table = self.signals.table.get_mut();
            let range = (anchor, Connection::FIRST)..=(anchor, Connection::LAST);
            let Some(&(_, id)) = table.by_anchor.range(range).next() else { return };
            self.end_connection(id);
        }
    }
}
