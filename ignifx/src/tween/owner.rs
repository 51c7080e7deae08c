//! What holds the field that a tween moves: an entity, a component or a resource.
#![allow(missing_debug_implementations, clippy::exhaustive_structs, reason = "no part of the API")]

use glam::{Quat, Vec3};

use crate::{
    AsEntity, Code, Component, ComponentId, ComponentRef, Entity, Error, Resource, Result, Subject,
    Transform, TypeInfo, World,
};

/// Whether a tween's target can be moved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TargetStatus {
    /// The tween ends.
    Destroyed,
    /// Its game state is covered, or it is a running script. The tween's clock stops meanwhile.
    Suspended,
    Ready,
}

impl TargetStatus {
    #[inline]
    fn of(world: &World, entity: impl AsEntity) -> Self {
        match world.is_alive(entity) {
            false => Self::Destroyed,
            true if world.is_covered(entity) => Self::Suspended,
            true => Self::Ready,
        }
    }
}

/// Where a tweened value lives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OwnerKind {
    Entity,
    Component,
    Resource,
    Setter,
}

/// An entity or, if the [`OwnerKind`] says so, the component with the same bits. It is kept as an
/// entity so that the loop over transforms converts nothing.
#[derive(Clone, Copy, PartialEq)]
pub struct Target(Entity);

impl Target {
    const NONE: Self = Self(Entity::from_bits(u64::MAX).unwrap());

    #[inline]
    fn component(self) -> Option<ComponentId> {
        ComponentId::from_bits(self.0.to_bits())
    }

    pub(super) fn subject(self, kind: OwnerKind) -> Option<Subject> {
        match kind {
            _ if self == Self::NONE => None,
            OwnerKind::Component => self.component().map(Subject::from),
            _ => Some(self.0.into()),
        }
    }

    pub(super) fn of(subject: Option<Subject>) -> Self {
        let entity = subject.and_then(|subject| match subject {
            Subject::Entity(entity) => Some(entity),
            Subject::Component(component) => Entity::from_bits(component.to_bits()),
        });
        entity.map_or(Self::NONE, Self)
    }

    /// For a resource or a setter, whose target only decides when the tween ends.
    pub(super) fn lifetime(world: &World, subject: Option<Subject>) -> Result<Self> {
        subject.map_or(Ok(Self::NONE), |subject| living_entity(world, subject).map(Self))
    }

    #[inline]
    pub(super) fn lifetime_status(self, world: &World) -> TargetStatus {
        if self == Self::NONE { TargetStatus::Ready } else { TargetStatus::of(world, self.0) }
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
    entity.ok_or_else(destroyed)
}

fn destroyed() -> Error {
    Error::new(Code::DESTROYED, "its target is empty or destroyed")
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
    const KIND: OwnerKind;
    const INFO: Option<&'static TypeInfo> = None;

    /// The defaults of this and of `status` are for an owner that every entity has.
    fn resolve(world: &World, subject: Option<Subject>) -> Result<Target> {
        Ok(Target(living_entity(world, required(subject)?)?))
    }

    #[inline]
    fn status(world: &World, target: Target) -> TargetStatus {
        TargetStatus::of(world, target.0)
    }

    /// Only for a target that is [`TargetStatus::Ready`].
    fn edit<T>(world: &mut World, target: Target, edit: impl FnOnce(&mut Self) -> T) -> Option<T>;
}

pub enum OfEntity {}
pub enum OfComponent {}
pub enum OfResource {}

#[diagnostic::do_not_recommend]
impl Owner<OfEntity> for Transform {
    const NAME: &'static str = "Transform";
    const KIND: OwnerKind = OwnerKind::Entity;

    #[inline]
    fn edit<T>(world: &mut World, target: Target, edit: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let transform = world.transform_mut(target.0)?;
        let before = transform.local_rotation;
        let outcome = edit(transform);
        if transform.local_rotation != before {
            let wanted = std::mem::replace(&mut transform.local_rotation, before);
            transform.set_local_rotation(wanted);
        }
        Some(outcome)
    }
}

/// What `Transform.position` and `Transform.rotation` are fields of.
#[derive(Clone, Copy)]
pub struct WorldPose {
    /// In world space.
    pub position: Vec3,
    /// In world space.
    pub rotation: Quat,
}

#[diagnostic::do_not_recommend]
impl Owner<OfEntity> for WorldPose {
    const NAME: &'static str = <Transform as Owner<OfEntity>>::NAME;
    const KIND: OwnerKind = OwnerKind::Entity;

    fn edit<T>(world: &mut World, target: Target, edit: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let pose = world.pose(target.0).ok()?;
        let mut wanted = Self { position: pose.position(), rotation: pose.rotation() };
        let outcome = edit(&mut wanted);
        // Converting to local space rounds, so only what has changed is written.
        let mut moved = world.pose_mut(target.0).ok()?;
        if wanted.position != pose.position() {
            moved.set_position(wanted.position);
        }
        if wanted.rotation != pose.rotation() {
            moved.set_rotation(wanted.rotation);
        }
        Some(outcome)
    }
}

#[diagnostic::do_not_recommend]
impl<C: Component> Owner<OfComponent> for C {
    const NAME: &'static str = <C as Component>::INFO.name;
    const KIND: OwnerKind = OwnerKind::Component;
    const INFO: Option<&'static TypeInfo> = Some(<C as Component>::INFO);

    fn resolve(world: &World, subject: Option<Subject>) -> Result<Target> {
        let subject = required(subject)?;
        let entity = living_entity(world, subject)?;
        let itself = match subject {
            Subject::Component(component) => world.downcast::<C>(component),
            Subject::Entity(_) => None,
        };
        let found = itself.or_else(|| world.find::<C>(entity)).ok_or_else(|| {
            let (name, missing) =
                (world.name(entity).unwrap_or_default(), <C as Component>::INFO.name);
            Error::new(Code::MISSING_COMPONENT, format!("{name:?} has no {missing}"))
        })?;
        if world.is_destroyed(found.id()) {
            Err(destroyed())
        } else {
            Ok(Target::of(Some(found.id().into())))
        }
    }

    #[inline]
    fn status(world: &World, target: Target) -> TargetStatus {
        let Some(component) = target.component() else {
            return TargetStatus::Destroyed;
        };
        match world.entity_of(component) {
            Some(_) if world.is_destroyed(component) => TargetStatus::Destroyed,
            Some(_) if world.is_busy(component) => TargetStatus::Suspended,
            entity => TargetStatus::of(world, entity),
        }
    }

    #[inline]
    fn edit<T>(world: &mut World, target: Target, edit: impl FnOnce(&mut Self) -> T) -> Option<T> {
        ComponentRef::to(target.component()).get_mut(world).map(edit)
    }
}

#[diagnostic::do_not_recommend]
impl<R: Resource> Owner<OfResource> for R {
    const NAME: &'static str = <R as Resource>::INFO.name;
    const KIND: OwnerKind = OwnerKind::Resource;
    const INFO: Option<&'static TypeInfo> = Some(<R as Resource>::INFO);

    fn resolve(world: &World, subject: Option<Subject>) -> Result<Target> {
        Target::lifetime(world, subject)
    }

    fn status(world: &World, target: Target) -> TargetStatus {
        target.lifetime_status(world)
    }

    fn edit<T>(world: &mut World, _: Target, edit: impl FnOnce(&mut Self) -> T) -> Option<T> {
        Some(edit(world.resource_mut()))
    }
}
