//! What can be connected to.

use std::any::TypeId;
use std::cell::OnceCell;
use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;

use super::identity::{Hold, Identity};
use super::table::Channel;
use crate::kernel::handle::{Entity, Handle};
use crate::{AsWorld, ComponentId, ComponentRef, Connection, Ctx, Outcome, Script};

/// An entity or a component: the owner of a connection, or what an event is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, crate::Capture)]
#[non_exhaustive]
pub enum Subject {
    /// An entity.
    Entity(Entity),
    /// A component or script.
    Component(ComponentId),
}

impl From<Entity> for Subject {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

/// An empty reference counts as an entity that is gone.
impl From<crate::EntityRef> for Subject {
    fn from(entity: crate::EntityRef) -> Self {
        Self::Entity(entity.0.unwrap_or(Entity(Handle::DANGLING)))
    }
}

impl From<ComponentId> for Subject {
    fn from(component: ComponentId) -> Self {
        Self::Component(component)
    }
}

impl<T: ?Sized> From<ComponentRef<T>> for Subject {
    fn from(component: ComponentRef<T>) -> Self {
        Self::Component(component.id())
    }
}

/// Something that one object announces and others listen to. Keep it in a runtime field.
///
/// Clones are the same signal.
///
/// ```
/// # use ignifx::prelude::*;
/// #[component]
/// struct Health {
///     died: Signal<i32>,
/// }
///
/// #[script(requires(Health))]
/// struct Corpse;
///
/// #[script]
/// impl Corpse {
///     fn awake(&mut self, cx: &mut Ctx) {
///         if let Some(health) = cx.get::<Health>() {
///             self.connect(cx, &health.died, Self::on_died);
///         }
///     }
///
///     fn on_died(&mut self, cx: &mut Ctx, _overkill: &i32) {
///         cx.destroy_entity();
///     }
/// }
/// ```
pub struct Signal<T = ()> {
    /// Made on first use. Its address is the signal's identity.
    identity: OnceCell<Hold>,
    value: PhantomData<fn(T)>,
}

impl<T: 'static> Signal<T> {
    /// A signal with nothing connected.
    pub const fn new() -> Self {
        Self { identity: OnceCell::new(), value: PhantomData }
    }

    /// Calls the handlers now, in connection order. A script that is on the call stack gets the
    /// value as soon as it returns.
    pub fn emit(&self, world: &mut impl AsWorld, value: T) {
        if let Some(identity) = self.used_identity() {
            world.as_world().emit_on(&[Channel::of_signal(identity)], value);
        }
    }

    /// Connects a method of the running script, as [`Script::connect`] does:
    /// `self.died.connect(cx, Self::on_died)`.
    #[track_caller]
    pub fn connect<S: Script, R: Outcome>(
        &self,
        cx: &Ctx,
        handler: impl Fn(&mut S, &mut Ctx, &T) -> R + 'static,
    ) -> Connection {
        Source::from(self).connect(cx, handler)
    }

    /// The signal, for one value only.
    pub fn once(&self) -> Source<T> {
        Source::from(self).once()
    }

    /// The signal, served when the next frame opens.
    pub fn deferred(&self) -> Source<T> {
        Source::from(self).deferred()
    }

    /// The signal, for as long as `owner` lasts.
    pub fn owned_by(&self, owner: impl Into<Subject>) -> Source<T> {
        Source::from(self).owned_by(owner)
    }

    /// The signal, until the game is restored or loaded. See [`Source::transient`].
    pub fn transient(&self) -> Source<T> {
        Source::from(self).transient()
    }

    pub(super) fn with_identity(identity: Option<Rc<Identity>>) -> Self {
        let identity = identity.map(|it| Hold::another(it).into()).unwrap_or_default();
        Self { identity, value: PhantomData }
    }

    pub(super) fn used_identity(&self) -> Option<&Rc<Identity>> {
        self.identity.get().map(|hold| &hold.identity)
    }

    pub(super) fn identity(&self) -> &Rc<Identity> {
        &self.identity.get_or_init(Hold::first).identity
    }
}

impl<T: 'static> Default for Signal<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: 'static> Clone for Signal<T> {
    fn clone(&self) -> Self {
        Self::with_identity(Some(self.identity().clone()))
    }
}

impl<T> fmt::Debug for Signal<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Signal")
    }
}

/// A signal or a type of event, with the options of a connection to it.
///
/// A `&Signal` converts to one with no options.
///
/// ```
/// use ignifx::prelude::*;
///
/// struct Alarm;
///
/// let mut app = App::headless();
/// let world = app.world_mut();
/// world.connect(Source::<Alarm>::event().once(), |world, _| _ = world.spawn("Guard"));
/// world.emit(Alarm);
/// world.emit(Alarm);
/// assert_eq!(world.entity_count(), 1);
/// ```
#[must_use = "a source does nothing until it is given to `connect`"]
pub struct Source<T> {
    pub(super) channel: Channel,
    pub(super) signal: Option<Rc<Identity>>,
    pub(super) once: bool,
    pub(in crate::kernel) deferred: bool,
    pub(super) transient: bool,
    pub(super) owner: Option<Subject>,
    pub(super) value: PhantomData<fn(T)>,
}

impl<T> fmt::Debug for Source<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source")
            .field("once", &self.once)
            .field("deferred", &self.deferred)
            .field("transient", &self.transient)
            .field("owner", &self.owner)
            .finish_non_exhaustive()
    }
}

impl<T> Clone for Source<T> {
    fn clone(&self) -> Self {
        Self { signal: self.signal.clone(), ..*self }
    }
}

impl<T: 'static> Source<T> {
    pub(super) fn new(channel: Channel, signal: Option<Rc<Identity>>) -> Self {
        Self {
            channel,
            signal,
            once: false,
            deferred: false,
            transient: false,
            owner: None,
            value: PhantomData,
        }
    }

    /// Every event of type `T`.
    pub fn event() -> Self {
        Self::new(Channel::Event(TypeId::of::<T>(), None), None)
    }

    /// The events of type `T` that are about `subject`. The connection ends with the subject.
    pub fn about(subject: impl Into<Subject>) -> Self {
        Self::new(Channel::Event(TypeId::of::<T>(), Some(subject.into())), None)
    }

    /// As [`Signal::connect`]: `self.died.once().connect(cx, Self::on_died)`.
    #[track_caller]
    pub fn connect<S: Script, R: Outcome>(
        self,
        cx: &Ctx,
        handler: impl Fn(&mut S, &mut Ctx, &T) -> R + 'static,
    ) -> Connection {
        cx.connect_script(cx.id_as::<S>(), &self, handler)
    }

    /// Disconnects at the first value.
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// Serves each value when the next frame opens, rather than during the emit.
    pub fn deferred(self) -> Self {
        Self { deferred: true, ..self }
    }

    /// Leaves the connection out of snapshots and save games, so that its handler may capture variables.
    /// Restoring or loading ends it; make it again in `on_restored`.
    pub fn transient(self) -> Self {
        Self { transient: true, ..self }
    }

    /// Ends the connection when the destroy flush removes `owner`.
    pub fn owned_by(self, owner: impl Into<Subject>) -> Self {
        Self { owner: Some(owner.into()), ..self }
    }
}

impl<T: 'static> From<&Signal<T>> for Source<T> {
    fn from(signal: &Signal<T>) -> Self {
        Self::new(Channel::of_signal(signal.identity()), Some(signal.identity().clone()))
    }
}
