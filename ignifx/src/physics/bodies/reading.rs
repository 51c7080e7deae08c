//! Reading and checking the components that make an entity a body.

use std::iter::once;

use rapier3d::math::Pose;

use crate::physics::limits::{self, MASS, NOT_NEGATIVE, SIGNED};
use crate::physics::space::Nesting;
use crate::physics::{BodyType, CharacterController, Rigidbody};
use crate::{Code, ComponentId, Entity, Error, Result, World};

/// The component that makes the entity a body, its settings, and whether it is a character.
pub(in crate::physics) fn body_component(
    world: &World,
    entity: Entity,
) -> Option<(ComponentId, Rigidbody, bool)> {
    let mut characters = world.components::<CharacterController>(entity);
    if let Some(character) = characters.find(|&it| world.is_live(it)) {
        let settings = Rigidbody { body_type: BodyType::Kinematic, ..Rigidbody::default() };
        return Some((character.id(), settings, true));
    }
    let body = world.components::<Rigidbody>(entity).find(|&it| !world.is_destroyed(it))?;
    Some((body.id(), body.get(world)?.clone(), false))
}

/// The body that the entity's colliders are part of, and its pose. It fails under a faulty one.
pub(in crate::physics) fn owner_of(
    world: &World,
    entity: Entity,
) -> Result<Option<(Entity, Pose)>> {
    for owner in once(entity).chain(world.ancestors(entity)) {
        if let Some((_, settings, _)) =
            body_component(world, owner).filter(|it| world.is_live(it.0))
        {
            return Ok(Some((owner, checked_pose(world, owner, &settings)?)));
        }
    }
    Ok(None)
}

/// Why the entity's own body would be refused.
pub(in crate::physics) fn body_fault(
    world: &World,
    entity: Entity,
) -> Option<(ComponentId, Error)> {
    let (component, settings, _) =
        body_component(world, entity).filter(|it| world.is_live(it.0))?;
    Some((component, checked_pose(world, entity, &settings).err()?))
}

fn checked_pose(world: &World, entity: Entity, settings: &Rigidbody) -> Result<Pose> {
    check(settings)?;
    let pose = world.pose(entity)?;
    limits::pose(Code::BAD_POSE, pose.position(), pose.rotation())
}

pub(super) fn check(settings: &Rigidbody) -> Result {
    let code = Code::BAD_BODY;
    if settings.body_type == BodyType::Dynamic {
        limits::number(code, "the mass", settings.mass, MASS)?;
    }
    limits::number(code, "the gravity scale", settings.gravity_scale, SIGNED)?;
    limits::number(code, "the linear damping", settings.linear_damping, NOT_NEGATIVE)?;
    limits::number(code, "the angular damping", settings.angular_damping, NOT_NEGATIVE)
}

pub(in crate::physics) fn is_dynamic(world: &World, entity: Entity) -> bool {
    world.get::<Rigidbody>(entity).is_some_and(|body| body.body_type == BodyType::Dynamic)
}

pub(super) fn nesting(world: &World, entity: Entity) -> Nesting {
    match world.parent(entity) {
        None => Nesting::Root,
        Some(_) if world.ancestors(entity).any(|it| is_dynamic(world, it)) => Nesting::Carried,
        Some(_) => Nesting::Child,
    }
}
