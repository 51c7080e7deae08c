//! Reaching the field that a tween moves.

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;

use super::Tweenable;
use super::list::Motion;
use super::value::{Bits, between};
use crate::handle::Handle;
use crate::{
    Code, Component, ComponentId, ComponentRef, Entity, Error, Resource, Result, Subject,
    Transform, TypeInfo, World,
};

/// Whether a tween's target can be moved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// It is destroyed, and the tween ends.
    Gone,
    /// Not just now: the tween waits, and its time stands still.
    Held,
    Ready,
}

impl Presence {
    /// Every tween that has an entity asks here.
    #[inline]
    fn of(world: &World, entity: Entity) -> Self {
        match world.is_alive(entity) {
            false => Self::Gone,
            true if world.is_covered(entity) => Self::Held,
            true => Self::Ready,
        }
    }
}

/// Where a tweened value lives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Entity,
    Component,
    Resource,
    Setter,
}

/// An entity or a component, as the track that resolved it knows.
#[derive(Clone, Copy)]
pub struct Target(Handle);

impl Target {
    const NONE: Self = Self(Handle::DANGLING);

    pub(super) fn is(self, home: Home, component: ComponentId) -> bool {
        home == Home::Component && self.0 == component.0
    }

    pub(super) fn subject(self, home: Home) -> Option<Subject> {
        match home {
            _ if self.0 == Handle::DANGLING => None,
            Home::Component => Some(ComponentId(self.0).into()),
            _ => Some(Entity(self.0).into()),
        }
    }

    pub(super) fn of(subject: Option<Subject>) -> Self {
        match subject {
            Some(Subject::Entity(Entity(it)) | Subject::Component(ComponentId(it))) => Self(it),
            None => Self::NONE,
        }
    }

    /// For what lives in no entity, and merely ends with one.
    fn lifetime(world: &World, subject: Option<Subject>) -> Result<Self> {
        subject.map_or(Ok(Self::NONE), |subject| Ok(Self(living_entity(world, subject)?.0)))
    }

    #[inline]
    fn lifetime_presence(self, world: &World) -> Presence {
        if self.0 == Handle::DANGLING {
            Presence::Ready
        } else {
            Presence::of(world, Entity(self.0))
        }
    }
}

pub(super) fn entity_of(world: &World, subject: Subject) -> Option<Entity> {
    match subject {
        Subject::Entity(entity) => Some(entity),
        Subject::Component(component) => world.entity_of(component),
    }
}

fn living_entity(world: &World, subject: Subject) -> Result<Entity> {
    let entity = entity_of(world, subject).filter(|&entity| world.is_alive(entity));
    entity.ok_or_else(|| Error::new(Code::DESTROYED, "its target is empty or destroyed"))
}

fn required(subject: Option<Subject>) -> Result<Subject> {
    subject.ok_or_else(|| Error::new(Code::BAD_TWEEN_OPTION, "say whose with `.on(entity)`"))
}

/// What has fields to tween. `Marker` only keeps the three implementations apart.
#[diagnostic::on_unimplemented(
    message = "IGX-0110: the fields of `{Self}` cannot be tweened",
    label = "not `Transform`, a component, a script or a resource",
    note = "start the path at the component or resource that holds it, or use `Tween::setter`"
)]
pub trait Owner<Marker>: 'static {
    /// For messages.
    const NAME: &'static str;
    const HOME: Home;
    const INFO: Option<&'static TypeInfo>;

    fn resolve(world: &World, subject: Option<Subject>) -> Result<Target>;

    fn presence(world: &World, target: Target) -> Presence;

    /// Only for a target that is [`Presence::Ready`].
    fn reach(world: &mut World, target: Target) -> Option<&mut Self>;
}

pub enum OfEntity {}
pub enum OfComponent {}
pub enum OfResource {}

#[diagnostic::do_not_recommend]
impl Owner<OfEntity> for Transform {
    const NAME: &'static str = "Transform";
    const HOME: Home = Home::Entity;
    const INFO: Option<&'static TypeInfo> = None;

    fn resolve(world: &World, subject: Option<Subject>) -> Result<Target> {
        Ok(Target(living_entity(world, required(subject)?)?.0))
    }

    #[inline]
    fn presence(world: &World, target: Target) -> Presence {
        Presence::of(world, Entity(target.0))
    }

    #[inline]
    fn reach(world: &mut World, target: Target) -> Option<&mut Self> {
        world.transform_mut(Entity(target.0))
    }
}

#[diagnostic::do_not_recommend]
impl<C: Component> Owner<OfComponent> for C {
    const NAME: &'static str = <C as Component>::INFO.name;
    const HOME: Home = Home::Component;
    const INFO: Option<&'static TypeInfo> = Some(<C as Component>::INFO);

    fn resolve(world: &World, subject: Option<Subject>) -> Result<Target> {
        let subject = required(subject)?;
        let entity = living_entity(world, subject)?;
        let itself = match subject {
            Subject::Component(component) => world.downcast::<C>(component),
            Subject::Entity(_) => None,
        };
        let found = itself.or_else(|| world.find::<C>(entity)).ok_or_else(|| {
            let name = world.name(entity).unwrap_or_default();
            Error::new(
                Code::MISSING_COMPONENT,
                format!("{name:?} has no {}", <C as Component>::INFO.name),
            )
        })?;
        Ok(Target(world.living_component(found.id())?.0))
    }

    #[inline]
    fn presence(world: &World, target: Target) -> Presence {
        let component = ComponentId(target.0);
        match world.entity_of(component) {
            Some(_) if world.is_destroyed(component) => Presence::Gone,
            Some(_) if world.is_busy(component) => Presence::Held,
            Some(entity) => Presence::of(world, entity),
            None => Presence::Gone,
        }
    }

    #[inline]
    fn reach(world: &mut World, target: Target) -> Option<&mut Self> {
        ComponentRef::to(Some(ComponentId(target.0))).get_mut(world)
    }
}

#[diagnostic::do_not_recommend]
impl<R: Resource> Owner<OfResource> for R {
    const NAME: &'static str = <R as Resource>::INFO.name;
    const HOME: Home = Home::Resource;
    const INFO: Option<&'static TypeInfo> = Some(<R as Resource>::INFO);

    fn resolve(world: &World, subject: Option<Subject>) -> Result<Target> {
        Target::lifetime(world, subject)
    }

    fn presence(world: &World, target: Target) -> Presence {
        target.lifetime_presence(world)
    }

    fn reach(world: &mut World, _: Target) -> Option<&mut Self> {
        Some(world.resource_mut())
    }
}

/// Names a field. `owner` and `path` are the same in every build and at every use.
#[derive(Clone, Copy)]
pub(super) struct TrackName {
    pub(super) owner_type: TypeId,
    pub(super) home: Home,
    owner: &'static str,
    /// What save games call the owner, and what they used to.
    pub(super) saved_owner: &'static str,
    pub(super) old_owners: &'static [&'static str],
    /// Such as `.local_position.y`.
    pub(super) path: &'static str,
}

impl fmt::Display for TrackName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the tween of {}{}", self.owner, self.path)
    }
}

/// One field of one type, with the types erased. It holds no state.
pub(super) trait Track {
    fn name(&self) -> TrackName;

    /// The name of the field's type. A setter takes any.
    fn value_type(&self) -> Option<&'static str> {
        None
    }

    fn resolve(&self, world: &World, subject: Option<Subject>) -> Result<Target>;

    fn presence(&self, world: &World, target: Target) -> Presence;

    fn read(&self, _: &mut World, _: Target) -> Bits {
        Bits::default()
    }

    fn write(&self, _: &mut World, _: Target, _ends: [Bits; 2], _share: f32) {}

    /// Advances the tweens from `index` on, for as long as they are of one mode and have nothing
    /// to do but write.
    fn glide(&self, _: &mut World, _: &mut [Motion], _index: &mut usize, _dt: f64) {}
}

/// The track of a tween that has a setter.
pub(super) struct Unbound;

impl Track for Unbound {
    fn name(&self) -> TrackName {
        TrackName {
            owner_type: TypeId::of::<Self>(),
            home: Home::Setter,
            owner: "a setter",
            saved_owner: "",
            old_owners: &[],
            path: "",
        }
    }

    fn resolve(&self, world: &World, subject: Option<Subject>) -> Result<Target> {
        Target::lifetime(world, subject)
    }

    fn presence(&self, world: &World, target: Target) -> Presence {
        target.lifetime_presence(world)
    }
}

/// What `tween!` makes of `Owner.path`.
pub struct FieldPath<O, M, F> {
    path: &'static str,
    field: F,
    owner: PhantomData<fn(O, M)>,
}

impl<O, M, F> FieldPath<O, M, F> {
    /// `field` must lead to what `path` spells.
    pub const fn new<V>(path: &'static str, field: F) -> Self
    where
        F: Fn(&mut O) -> &mut V,
    {
        Self { path, field, owner: PhantomData }
    }
}

impl<O: Owner<M>, M, V: Tweenable, F: Fn(&mut O) -> &mut V> Track for FieldPath<O, M, F> {
    fn name(&self) -> TrackName {
        let saved = |info: &TypeInfo| info.type_id.unwrap_or(std::any::type_name::<O>());
        TrackName {
            owner_type: TypeId::of::<O>(),
            home: O::HOME,
            owner: O::NAME,
            saved_owner: O::INFO.map_or(O::NAME, saved),
            old_owners: O::INFO.map_or(&[], |info| info.old_ids),
            path: self.path,
        }
    }

    fn value_type(&self) -> Option<&'static str> {
        Some(V::__NAME)
    }

    fn resolve(&self, world: &World, subject: Option<Subject>) -> Result<Target> {
        O::resolve(world, subject)
    }

    fn presence(&self, world: &World, target: Target) -> Presence {
        O::presence(world, target)
    }

    fn read(&self, world: &mut World, target: Target) -> Bits {
        O::reach(world, target).map_or_else(Bits::default, |owner| (self.field)(owner).__pack())
    }

    fn write(&self, world: &mut World, target: Target, ends: [Bits; 2], share: f32) {
        if let Some(owner) = O::reach(world, target) {
            *(self.field)(owner) = between(ends, share);
        }
    }

    fn glide(&self, world: &mut World, motions: &mut [Motion], index: &mut usize, dt: f64) {
        let mode = motions[*index].mode;
        for motion in &mut motions[*index..] {
            if motion.mode != mode
                || !motion.stays_in_cycle(dt)
                || O::presence(world, motion.target) != Presence::Ready
            {
                return;
            }
            let Some(owner) = O::reach(world, motion.target) else { return };
            motion.elapsed += dt;
            let [from, to] = motion.ends.map(V::__unpack);
            *(self.field)(owner) = from.interpolate(to, mode.ease.apply(motion.progress()));
            *index += 1;
        }
    }
}
