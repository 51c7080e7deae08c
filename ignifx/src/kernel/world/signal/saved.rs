//! Connections and queued deliveries, as snapshots hold them.

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::rc::Rc;

use super::identity::{GameIsLoaded, Identities, Identity, Numbers};
use super::table::{Channel, Listener, Persistence};
use super::{Connection, Delivery, Source, Subject};
use crate::capture::{Capture, ChangeKind, Copier, Data, Items, Loader, Saver, impossible};
use crate::kernel::error::panics::Contained;
use crate::kernel::save::state::{ClosureName, Handler, Obstacle, SavedFn};
use crate::{ComponentId, Result, World};

/// A [`Source`], or the source of a connection, without the type of its values.
#[derive(Capture)]
struct SavedSource {
    /// `None` for a type of event.
    signal: Option<u64>,
    about: Option<Subject>,
    once: bool,
    deferred: bool,
    transient: bool,
    owner: Option<Subject>,
}

impl SavedSource {
    fn channel(&self, signal: Option<&Rc<Identity>>, value_type: TypeId) -> Channel {
        signal.map_or(Channel::Event(value_type, self.about), Channel::of_signal)
    }
}

impl<T: 'static> Capture for Source<T> {
    fn copy(&self) -> Result<Self> {
        Ok(Self { signal: self.signal.clone(), ..*self })
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        let facts = |it: &Self| {
            let signal = it.signal.as_ref().map(Rc::as_ptr);
            (it.channel, signal, it.once, it.deferred, it.transient, it.owner)
        };
        facts(self) == facts(copy)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        saver.__unpacked(&mut |saver| self.__pack(saver))
    }

    fn __pack(&self, saver: &mut Saver) -> Result {
        let Self { once, deferred, transient, owner, .. } = *self;
        let signal = self.signal.as_ref().map(|identity| saver.shared::<Numbers>().give(identity));
        SavedSource { signal, about: self.channel.about(), once, deferred, transient, owner }
            .__pack(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let saved = SavedSource::load(data, loader)?;
        let signal = saved.signal.map(|number| loader.shared::<Identities>().of::<T>(number));
        let channel = saved.channel(signal.as_ref(), TypeId::of::<T>());
        let SavedSource { once, deferred, transient, owner, .. } = saved;
        Ok(Self { once, deferred, transient, owner, ..Self::new(channel, signal) })
    }
}

/// One that is not the game's does not outlive the process, so it is saved as none.
impl Capture for Connection {
    #[inline]
    fn copy(&self) -> Result<Self> {
        Ok(*self)
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        self == copy
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        (if self.side == 0 { self.game } else { 0 }).save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let game = u64::load(data, loader)?;
        Ok(if loader.is_detached() { Self::default() } else { Self { game, side: 0 } })
    }
}

/// A connection of the game's, to a function with a name.
#[derive(Clone)]
pub(super) struct NamedListener {
    pub(super) id: Connection,
    pub(super) channel: Channel,
    pub(super) signal: Option<Rc<Identity>>,
    pub(super) once: bool,
    pub(super) deferred: bool,
    pub(super) owner: Option<Subject>,
    pub(super) script: Option<ComponentId>,
    pub(super) function: SavedFn,
    /// Whether anything but a snapshot or the history could emit its signal, when it was copied.
    is_in_use: bool,
}

impl Items for NamedListener {
    type Ref<'a> = &'a Self;
    type Owned = Self;

    const IS_SORTED: bool = true;

    fn borrow(item: &Self) -> &Self {
        item
    }

    fn copy(item: &Self, _: &mut Copier) -> Result<Self> {
        Ok(item.clone())
    }

    fn matches(item: &Self, copy: &Self) -> bool {
        let facts = |it: &Self| {
            let signal = it.signal.as_ref().map(Rc::as_ptr);
            (it.id, it.channel, signal, it.once, it.deferred, it.owner, it.script)
        };
        facts(item) == facts(copy) && item.function.matches_copy(&copy.function)
    }

    fn order(item: &Self, copy: &Self) -> std::cmp::Ordering {
        item.id.cmp(&copy.id)
    }
}

#[derive(Capture)]
struct SavedListener {
    id: Connection,
    source: SavedSource,
    script: Option<ComponentId>,
    function: Data,
}

impl NamedListener {
    /// `None` if it is not the game's, or is an obstacle.
    pub(super) fn of(
        listener: &Listener,
        signal: Option<Rc<Identity>>,
        world: &World,
        obstacles: &mut Vec<Obstacle>,
    ) -> Option<Self> {
        let &Listener { id, channel, once, deferred, owner, script, .. } = listener;
        let function = match &listener.persistence {
            Persistence::App | Persistence::Transient => return None,
            Persistence::Named(function) => function.clone(),
            &Persistence::Unnamed(place, captures) => {
                obstacles.push(Obstacle::unnamed(
                    world.owner_name(script),
                    "connect",
                    place,
                    captures,
                ));
                return None;
            }
        };
        let is_in_use = signal.as_ref().is_none_or(|it| it.holders.get() > 0);
        Some(Self { id, channel, signal, once, deferred, owner, script, function, is_in_use })
    }

    pub(super) fn handler(&self) -> &Handler {
        self.function.handler().expect("only a handler is connected")
    }

    pub(super) fn to_listener(&self) -> Listener {
        let Self { id, channel, once, deferred, owner, script, .. } = *self;
        let function = self.function.clone();
        Listener {
            id,
            channel,
            once,
            deferred,
            owner,
            script,
            waiter: None,
            name: function.short_name(),
            handler_type: function.item(),
            persistence: Persistence::Named(function.clone()),
            is_cancelled: Cell::new(false),
            handler: Box::new(move |world, value| {
                function.handler().map_or(Ok(()), |it| (it.call)(world, script, value))
            }),
        }
    }

    fn save(&self, signal: Option<u64>, saver: &mut Saver) -> Result<SavedListener> {
        let Self { id, once, deferred, owner, script, .. } = *self;
        let about = self.channel.about();
        let source = SavedSource { signal, about, once, deferred, transient: false, owner };
        Ok(SavedListener { id, source, script, function: self.function.save(saver)? })
    }

    fn load(saved: SavedListener, loader: &mut Loader) -> Result<Option<Self>> {
        let SavedListener { id, source, script, function } = saved;
        let signal = source.signal.map(|number| loader.shared::<Identities>().get(number));
        // The field that held the signal is gone, which has been reported.
        let Some(signal) = signal.map_or(Some(None), |found| found.map(Some)) else {
            return Ok(None);
        };
        let earlier = loader.lent::<HandlerTypes>().and_then(|types| types.get(&id));
        let fits = |function: &SavedFn| {
            function.handler().is_some_and(|handler| {
                handler.is_method == script.is_some()
                    && earlier.is_none_or(|&it| it == handler.value_type)
                    && signal.as_ref().and_then(|it| it.1).is_none_or(|it| it == handler.value_type)
            })
        };
        let function = SavedFn::load_fitting(&function, loader, fits)?;
        Ok(function.and_then(|function| {
            let signal = signal.map(|(identity, _)| identity);
            let channel = source.channel(signal.as_ref(), function.handler()?.value_type);
            let SavedSource { once, deferred, owner, .. } = source;
            Some(Self {
                id,
                channel,
                signal,
                once,
                deferred,
                owner,
                script,
                function,
                is_in_use: true,
            })
        }))
    }
}

/// The type of value that each handler took before its script's type was replaced.
pub(super) type HandlerTypes = std::collections::BTreeMap<Connection, TypeId>;

#[derive(Clone, Default)]
pub(in crate::kernel) struct SavedConnections {
    pub(super) newest: u64,
    /// Oldest first.
    pub(super) listeners: Vec<NamedListener>,
}

#[derive(Capture)]
struct ConnectionsData {
    newest: u64,
    all: Vec<SavedListener>,
    /// The functions that are connected to signals which the saved game does not hold.
    ended: Vec<Data>,
}

impl Capture for SavedConnections {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    #[inline]
    fn __copy_with(&self, copier: &mut crate::capture::Copier) -> Result<Self> {
        Ok(Self {
            newest: self.newest,
            listeners: copier.items::<NamedListener>(self.listeners.iter())?,
        })
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        saver.__unpacked(&mut |saver| self.__pack(saver))
    }

    fn __pack(&self, saver: &mut Saver) -> Result {
        let (mut all, mut ended) = (Vec::new(), Vec::new());
        for listener in &self.listeners {
            let Some(signal) = &listener.signal else {
                all.push(listener.save(None, saver)?);
                continue;
            };
            let numbers = saver.shared::<Numbers>();
            let (number, is_restored) = (numbers.find(signal), numbers.is_restored(signal));
            if listener.is_in_use && !is_restored && !saver.is_for_hashing {
                ended.push(listener.function.save(saver)?);
            } else if number.is_some() {
                all.push(listener.save(number, saver)?);
            }
        }
        ConnectionsData { newest: self.newest, all, ended }.__pack(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let ConnectionsData { newest, all, ended } = ConnectionsData::load(data, loader)?;
        let ids = [0].into_iter().chain(all.iter().map(|listener| listener.id.game));
        if newest > u64::MAX / 2 || !ids.chain([newest + 1]).is_sorted_by(|a, b| a < b) {
            return Err(impossible("connections out of order"));
        }
        for function in &ended {
            let (owner, name) = <(Option<String>, String)>::load(function, loader)?;
            let name = ClosureName::shown(&name);
            let message = format!(
                "`{}{name}` was connected to a signal that the save does not hold, such as one in \
                 a transient field, so it is no longer called; connect to `signal.transient()`, \
                 and again in `on_restored`",
                owner.map(|owner| format!("{owner}::")).unwrap_or_default()
            );
            loader.note(ChangeKind::ConnectionDropped, message);
        }
        loader.shared::<GameIsLoaded>().0 = true;
        let listeners =
            all.into_iter().filter_map(|it| NamedListener::load(it, loader).transpose());
        Ok(Self { newest, listeners: listeners.collect::<Result<_>>()? })
    }
}

impl SavedConnections {
    /// Adds a connection that was kept with its signal. One that no longer fits is reported.
    pub fn recover(&mut self, data: &Data, loader: &mut Loader) {
        match SavedListener::load(data, loader).and_then(|it| NamedListener::load(it, loader)) {
            Ok(Some(listener)) if (1..=self.newest).contains(&listener.id.game) => {
                if let Err(at) = self.listeners.binary_search_by_key(&listener.id, |it| it.id) {
                    self.listeners.insert(at, listener);
                }
            }
            Ok(_) => {}
            Err(error) => {
                let message =
                    format!("a recovered signal has lost a connection: {}", error.message());
                loader.note(ChangeKind::ConnectionDropped, message);
            }
        }
    }
}

/// A value that waits for the next frame, with the connection that it goes by.
pub(in crate::kernel) struct SavedDelivery {
    listener: NamedListener,
    value: Contained<Rc<dyn Any>>,
}

impl SavedDelivery {
    pub fn copy(&self) -> Result<Self> {
        let value = Contained::new((self.codec().copy)(&**self.value)?);
        Ok(Self { listener: self.listener.clone(), value })
    }

    fn codec(&self) -> crate::kernel::save::state::Codec {
        self.listener.handler().codec.expect("a delivery is captured only if its value can be")
    }

    pub fn save(&self, saver: &mut Saver) -> Result<Data> {
        (self.listener.save(None, saver)?, (self.codec().save)(&**self.value, saver)?).save(saver)
    }

    pub fn load(data: &Data, loader: &mut Loader) -> Result<Option<Self>> {
        let (listener, value): (SavedListener, Data) = Capture::load(data, loader)?;
        let Some(listener) = NamedListener::load(listener, loader)? else { return Ok(None) };
        let codec = listener.handler().codec.ok_or_else(|| value.mismatch("a type with `Capture`"));
        let value = codec.and_then(|codec| (codec.load)(&value, loader));
        let value = loader.or_reset(listener.function.short_name(), value)?;
        Ok(value.map(|value| Self { listener, value: Contained::new(value) }))
    }
}

impl World {
    pub(in crate::kernel) fn copy_connections(
        &self,
        obstacles: &mut Vec<Obstacle>,
    ) -> SavedConnections {
        let table = self.signals.table.borrow();
        let named = |(listener, signal)| NamedListener::of(listener, signal, self, obstacles);
        let mut listeners: Vec<_> = table.reachable().filter_map(named).collect();
        listeners.sort_unstable_by_key(|listener| listener.id);
        SavedConnections { newest: table.newest.game, listeners }
    }

    pub(in crate::kernel) fn install_connections(&mut self, saved: SavedConnections) {
        let replaced = self.signals.table.get_mut().take_game_connections();
        let queued_calls = std::mem::take(&mut self.signals.queued_calls);
        self.drop_replaced((replaced, queued_calls));
        self.signals.table.get_mut().newest.game = saved.newest;
        for named in &saved.listeners {
            let listener = named.to_listener();
            // A load may have dropped the type of its script or its owner.
            if !listener.anchors().any(|anchor| self.is_gone(anchor)) {
                self.signals.table.get_mut().insert(listener, named.signal.as_ref());
            }
        }
    }

    /// `None` if it will not be served, is not the game's, or is an obstacle.
    pub(in crate::kernel::world) fn copy_delivery(
        &self,
        Delivery { listener, value }: &Delivery,
        obstacles: &mut Vec<Obstacle>,
    ) -> Result<Option<SavedDelivery>> {
        let named = (!listener.is_cancelled.get())
            .then(|| NamedListener::of(listener, None, self, obstacles));
        let Some(named) = named.flatten() else { return Ok(None) };
        let Some(codec) = named.handler().codec else {
            obstacles.push(self.uncaptured_value(listener, "is"));
            return Ok(None);
        };
        Ok(Some(SavedDelivery { listener: named, value: Contained::new((codec.copy)(&***value)?) }))
    }

    /// In a game that saves, reports a new connection that could ever hold up a snapshot.
    pub(super) fn note_if_unsaveable(&self, listener: &Listener) {
        let lacks_codec = |it: &SavedFn| it.handler().is_some_and(|it| it.codec.is_none());
        match &listener.persistence {
            &Persistence::Unnamed(place, captures) => {
                self.note_uncaptured(|| Obstacle::unnamed(None, "connect", place, captures));
            }
            Persistence::Named(function) if listener.deferred && lacks_codec(function) => {
                self.note_uncaptured(|| self.uncaptured_value(listener, "can be"));
            }
            _ => {}
        }
    }

    fn uncaptured_value(&self, listener: &Listener, verb: &str) -> Obstacle {
        let owner = self.owner_name(listener.script);
        let message = format!(
            "a value {verb} queued for `{}{}`, and its type is not `Capture`; derive that for it",
            owner.map(|owner| format!("{owner}::")).unwrap_or_default(),
            listener.name
        );
        Obstacle::new(owner, message)
    }

    /// It shares its connection, if that has not ended, so that disconnecting cancels it.
    pub(in crate::kernel::world) fn restore_delivery(&self, saved: SavedDelivery) -> Delivery {
        let connected = self.signals.table.borrow().get(saved.listener.id);
        let listener = connected.unwrap_or_else(|| Rc::new(saved.listener.to_listener()));
        Delivery { listener, value: saved.value }
    }
}
