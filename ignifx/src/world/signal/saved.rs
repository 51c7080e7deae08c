//! Signals, connections and queued deliveries, as snapshots hold them.

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::table::{Channel, Keeping, Wire};
use super::{Connection, Delivery, Signal, Source, Subject};
use crate::capture::{Capture, Data, Loader, Saver, capture_as, impossible};
use crate::world::snapshot::{Handler, Obstacle, SavedFn};
use crate::{ComponentId, Result, World};

/// The number of each signal that a save has met, by the address of its identity.
#[derive(Default)]
struct Numbers(FxHashMap<usize, u64>, Vec<Rc<()>>);

/// The tag of a saved [`Signal`].
pub(crate) const SIGNAL: &str = "$signal";

/// The signal of each number that a load has met, and the type of its values.
#[derive(Default)]
struct Identities(FxHashMap<u64, (Rc<()>, TypeId)>);

fn number(identity: &Rc<()>, saver: &mut Saver) -> u64 {
    let Numbers(numbers, met) = saver.shared();
    *numbers.entry(Rc::as_ptr(identity).addr()).or_insert_with(|| {
        met.push(identity.clone());
        met.len() as u64 - 1
    })
}

/// Has `loader` give the very signals that `saver` has met, with all that is connected to them.
pub(crate) fn keep_signals(saver: &mut Saver, loader: &mut Loader) {
    let Numbers(_, met) = saver.shared();
    let untyped = met.iter().map(|identity| (identity.clone(), TypeId::of::<()>()));
    *loader.shared() = Identities((0..).zip(untyped).collect());
}

fn identity<T: 'static>(number: u64, loader: &mut Loader) -> Rc<()> {
    let Identities(identities) = loader.shared();
    identities.entry(number).or_insert_with(|| (Rc::default(), TypeId::of::<T>())).0.clone()
}

impl<T: 'static> Capture for Signal<T> {
    fn copy(&self) -> Result<Self> {
        Ok(Self::with_identity(self.used_identity().cloned()))
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let number = self.used_identity().map(|identity| number(identity, saver));
        Ok(Data::tagged(SIGNAL, number.save(saver)?))
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let number = data.untag(SIGNAL).ok_or_else(|| data.mismatch("a signal"))?;
        let number = Option::load(number, loader)?;
        Ok(Self::with_identity(number.map(|number| identity::<T>(number, loader))))
    }
}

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
    fn channel(&self, signal: Option<&Rc<()>>, value_type: TypeId) -> Channel {
        signal.map_or(Channel::Event(value_type, self.about), Channel::of_signal)
    }
}

impl<T: 'static> Capture for Source<T> {
    fn copy(&self) -> Result<Self> {
        Ok(Self { signal: self.signal.clone(), ..*self })
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let Self { once, deferred, transient, owner, .. } = *self;
        let signal = self.signal.as_ref().map(|identity| number(identity, saver));
        SavedSource { signal, about: self.channel.about(), once, deferred, transient, owner }
            .save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let saved = SavedSource::load(data, loader)?;
        let signal = saved.signal.map(|number| identity::<T>(number, loader));
        let channel = saved.channel(signal.as_ref(), TypeId::of::<T>());
        let SavedSource { once, deferred, transient, owner, .. } = saved;
        Ok(Self { once, deferred, transient, owner, ..Self::new(channel, signal) })
    }
}

// One that is not the game's does not outlive the process, so it is saved as none.
capture_as! {
    Connection => u64: |it| if it.side == 0 { it.game } else { 0 }, |game| Self { game, side: 0 };
}

/// A connection of the game's, to a function with a name.
#[derive(Clone)]
pub(super) struct NamedWire {
    pub(super) id: Connection,
    pub(super) channel: Channel,
    pub(super) signal: Option<Rc<()>>,
    pub(super) once: bool,
    pub(super) deferred: bool,
    pub(super) owner: Option<Subject>,
    pub(super) script: Option<ComponentId>,
    pub(super) function: SavedFn,
}

#[derive(Capture)]
struct SavedWire {
    id: Connection,
    source: SavedSource,
    script: Option<ComponentId>,
    function: Data,
}

impl NamedWire {
    /// `None` if it is not the game's, or is an obstacle.
    pub(super) fn of(
        wire: &Wire,
        signal: Option<Rc<()>>,
        world: &World,
        obstacles: &mut Vec<Obstacle>,
    ) -> Option<Self> {
        let &Wire { id, channel, once, deferred, owner, script, .. } = wire;
        let function = match &wire.keeping {
            Keeping::App | Keeping::Transient => return None,
            Keeping::Named(function) => function.clone(),
            Keeping::Unnamed(place) => {
                obstacles.push(Obstacle::unnamed(world.owner_name(script), "connect", place));
                return None;
            }
        };
        Some(Self { id, channel, signal, once, deferred, owner, script, function })
    }

    fn handler(&self) -> &Handler {
        self.function.handler().expect("only a handler is connected")
    }

    pub(super) fn to_wire(&self) -> Wire {
        let Self { id, channel, once, deferred, owner, script, .. } = *self;
        let function = self.function.clone();
        Wire {
            id,
            channel,
            once,
            deferred,
            owner,
            script,
            name: function.short_name(),
            handler_type: function.item(),
            keeping: Keeping::Named(function.clone()),
            is_cancelled: Cell::new(false),
            handler: Box::new(move |world, value| {
                function.handler().map_or(Ok(()), |it| (it.call)(world, script, value))
            }),
        }
    }

    fn save(&self, signal: Option<u64>, saver: &mut Saver) -> Result<SavedWire> {
        let Self { id, once, deferred, owner, script, .. } = *self;
        let about = self.channel.about();
        let source = SavedSource { signal, about, once, deferred, transient: false, owner };
        Ok(SavedWire { id, source, script, function: self.function.save(saver)? })
    }

    fn load(saved: SavedWire, loader: &mut Loader) -> Result<Option<Self>> {
        let SavedWire { id, source, script, function } = saved;
        let Identities(identities) = loader.shared();
        let signal = source.signal.map(|number| identities.get(&number).cloned());
        // The field that held the signal is gone, which has been reported.
        let Some(signal) = signal.map_or(Some(None), |found| found.map(Some)) else {
            return Ok(None);
        };
        let fits = |function: &SavedFn| {
            function.handler().is_some_and(|handler| {
                handler.is_method == script.is_some()
                    && signal.as_ref().is_none_or(|it| it.1 == handler.value_type)
            })
        };
        let function = SavedFn::load_fitting(&function, loader, fits)?;
        Ok(function.and_then(|function| {
            let signal = signal.map(|(identity, _)| identity);
            let channel = source.channel(signal.as_ref(), function.handler()?.value_type);
            let SavedSource { once, deferred, owner, .. } = source;
            Some(Self { id, channel, signal, once, deferred, owner, script, function })
        }))
    }
}

#[derive(Clone)]
pub(crate) struct SavedConnections {
    newest: u64,
    /// Oldest first.
    wires: Vec<NamedWire>,
}

#[derive(Capture)]
struct Listed {
    newest: u64,
    all: Vec<SavedWire>,
}

impl Capture for SavedConnections {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let mut all = Vec::new();
        for wire in &self.wires {
            let Numbers(numbers, _) = saver.shared();
            let signal =
                wire.signal.as_ref().map(|it| numbers.get(&Rc::as_ptr(it).addr()).copied());
            // A signal that the saved game does not hold can never be emitted in it.
            if signal != Some(None) {
                all.push(wire.save(signal.flatten(), saver)?);
            }
        }
        Listed { newest: self.newest, all }.save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let Listed { newest, all } = Listed::load(data, loader)?;
        let ids = [0].into_iter().chain(all.iter().map(|wire| wire.id.game));
        if newest > u64::MAX / 2 || !ids.chain([newest + 1]).is_sorted_by(|a, b| a < b) {
            return Err(impossible("connections out of order"));
        }
        let wires = all.into_iter().filter_map(|wire| NamedWire::load(wire, loader).transpose());
        Ok(Self { newest, wires: wires.collect::<Result<_>>()? })
    }
}

/// A value that waits for the next frame, with the connection that it goes by.
pub(crate) struct SavedDelivery {
    wire: NamedWire,
    value: Rc<dyn Any>,
}

impl SavedDelivery {
    pub(crate) fn copy(&self) -> Result<Self> {
        Ok(Self { wire: self.wire.clone(), value: (self.codec().copy)(&*self.value)? })
    }

    fn codec(&self) -> crate::world::snapshot::Codec {
        self.wire.handler().codec.expect("a delivery is captured only if its value can be")
    }

    pub(crate) fn save(&self, saver: &mut Saver) -> Result<Data> {
        (self.wire.save(None, saver)?, (self.codec().save)(&*self.value, saver)?).save(saver)
    }

    pub(crate) fn load(data: &Data, loader: &mut Loader) -> Result<Option<Self>> {
        let (wire, value): (SavedWire, Data) = Capture::load(data, loader)?;
        let Some(wire) = NamedWire::load(wire, loader)? else { return Ok(None) };
        let codec = wire.handler().codec.ok_or_else(|| value.mismatch("a type with `Capture`"));
        let value = codec.and_then(|codec| (codec.load)(&value, loader));
        let value = loader.excuse(wire.function.short_name(), value)?;
        Ok(value.map(|value| Self { wire, value }))
    }
}

impl World {
    pub(in crate::world) fn copy_connections(
        &self,
        obstacles: &mut Vec<Obstacle>,
    ) -> SavedConnections {
        let table = self.signals.table.borrow();
        let wires = table.reachable();
        let wires = wires.filter_map(|(wire, signal)| NamedWire::of(wire, signal, self, obstacles));
        let mut wires: Vec<_> = wires.collect();
        wires.sort_unstable_by_key(|wire| wire.id);
        SavedConnections { newest: table.newest.game, wires }
    }

    pub(in crate::world) fn install_connections(&mut self, saved: SavedConnections) {
        let replaced =
            (self.signals.table.get_mut().keep_the_apps(), self.signals.mail.split_off(0));
        self.drop_replaced(replaced);
        self.signals.table.get_mut().newest.game = saved.newest;
        for named in &saved.wires {
            let wire = named.to_wire();
            // A load may have dropped the type of its script or its owner.
            if !wire.anchors().any(|anchor| self.is_gone(anchor)) {
                self.signals.table.get_mut().insert(wire, named.signal.as_ref());
            }
        }
    }

    /// `None` if it will not be served, is not the game's, or is an obstacle.
    pub(in crate::world) fn copy_delivery(
        &self,
        Delivery { wire, value }: &Delivery,
        obstacles: &mut Vec<Obstacle>,
    ) -> Result<Option<SavedDelivery>> {
        let named = (!wire.is_cancelled.get()).then(|| NamedWire::of(wire, None, self, obstacles));
        let Some(named) = named.flatten() else { return Ok(None) };
        let Some(codec) = named.handler().codec else {
            obstacles.push(self.uncaptured_value(wire, "is"));
            return Ok(None);
        };
        Ok(Some(SavedDelivery { wire: named, value: (codec.copy)(&**value)? }))
    }

    /// Under `require_saveable`, reports a new connection that could ever hold up a snapshot.
    pub(super) fn foresee_obstacle(&self, wire: &Wire) {
        let lacks_codec = |it: &SavedFn| it.handler().is_some_and(|it| it.codec.is_none());
        match &wire.keeping {
            Keeping::Unnamed(place) => {
                self.note_uncaptured(|| Obstacle::unnamed(None, "connect", place));
            }
            Keeping::Named(function) if wire.deferred && lacks_codec(function) => {
                self.note_uncaptured(|| self.uncaptured_value(wire, "can be"));
            }
            _ => {}
        }
    }

    fn uncaptured_value(&self, wire: &Wire, verb: &str) -> Obstacle {
        let owner = self.owner_name(wire.script);
        let message = format!(
            "a value {verb} queued for `{}{}`, and its type is not `Capture`; derive that for it",
            owner.map(|owner| format!("{owner}::")).unwrap_or_default(),
            wire.name
        );
        Obstacle::new(owner, message)
    }

    /// It shares its connection, if that still stands, so that disconnecting calls it off.
    pub(in crate::world) fn revive_delivery(&self, saved: SavedDelivery) -> Delivery {
        let standing = self.signals.table.borrow().get(saved.wire.id);
        let wire = standing.unwrap_or_else(|| Rc::new(saved.wire.to_wire()));
        Delivery { wire, value: saved.value }
    }
}
