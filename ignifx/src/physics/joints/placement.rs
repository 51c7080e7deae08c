//! What a joint connects, and where it holds each side.

use std::iter::once;

use glam::{Affine3A, Quat, Vec3};
use rapier3d::math::Pose;

use super::settings::{Kind, Settings};
use crate::physics::colliders::is_collider;
use crate::physics::frames::matrix_to_body;
use crate::physics::{CharacterController, Rigidbody, limits};
use crate::{AsEntity, Capture, Code, Entity, EntityRef, Error, Result, World};

/// The entities that a joint connects.
#[derive(Clone, Copy, PartialEq, Capture)]
pub(super) struct Sides {
    /// The body that the joint's entity is part of.
    pub body: Entity,
    /// Both are `None` for the world. A static collider stands for its own body.
    pub connected: Option<Entity>,
    pub connected_body: Option<Entity>,
}

/// How the two sides stood when a joint formed.
#[derive(Clone, Copy, Capture)]
pub(in crate::physics) struct RestPose {
    pub(super) sides: Sides,
    /// From the space of the joint's entity to that of the connected one, or the world's.
    matrix: Affine3A,
    /// Of its body, relative to the connected one.
    rotation: Quat,
}

/// Where a joint holds the connected body and its own, in that order, as rapier has them. The X
/// of each frame is the joint's axis.
pub(super) struct Frames {
    pub local: [Pose; 2],
    /// How far apart the anchors are in the rest pose.
    pub rest_length: f32,
    /// Takes the axis of a turn from the entity's space to that of the frames.
    pub from_entity: Quat,
}

pub(super) fn has_body(world: &World, entity: Entity) -> bool {
    world.has::<Rigidbody>(entity) || world.has::<CharacterController>(entity)
}

fn body_of(world: &World, entity: Entity) -> Option<Entity> {
    once(entity).chain(world.ancestors(entity)).find(|&it| has_body(world, it))
}

/// The unscaled pose of a body, or of the world.
pub(super) fn pose_of(world: &World, body: Option<Entity>) -> Result<Pose> {
    let Some(body) = body else { return Ok(Pose::IDENTITY) };
    let pose = world.pose(body)?;
    limits::pose(Code::BAD_POSE, pose.position(), pose.rotation())
}

/// What a matrix does to the axis of a turn, leaving out its stretch. A mirror reverses that axis.
fn turn_of(matrix: Affine3A) -> Quat {
    let matrix = matrix.matrix3 * matrix.matrix3.determinant().signum();
    let x = matrix.x_axis.normalize_or_zero();
    let Some(z) = x.cross(matrix.y_axis).try_normalize() else { return Quat::IDENTITY };
    Quat::from_rotation_axes(x.into(), z.cross(x).into(), z.into())
}

impl Sides {
    /// `None` if what it is connected to, or was in `rest`, has been destroyed, which is no mistake.
    pub fn of(
        world: &World,
        entity: Entity,
        settings: &Settings,
        rest: Option<&RestPose>,
    ) -> Result<Option<Self>> {
        let fail = |problem: &str| Err(Error::new(Code::JOINT_TO_NOTHING, problem.to_owned()));
        let Some(body) = body_of(world, entity) else {
            return fail("the joint's entity has no body; add a Rigidbody");
        };
        let connected =
            Some(settings.connected_body.resolve(world)).filter(|&it| world.is_alive(it));
        let is_unset =
            [EntityRef::NONE, Entity::default().into()].contains(&settings.connected_body);
        let was_destroyed = !is_unset
            || rest.and_then(|it| it.sides.connected).is_some_and(|it| !world.is_alive(it));
        let connected = match (connected, settings.pin_to_world) {
            (Some(connected), false) => connected,
            (None, true) => return Ok(Some(Self { body, connected: None, connected_body: None })),
            (None, false) if was_destroyed => return Ok(None),
            (None, false) => {
                return fail("`connected_body` leads nowhere; set it, or else `pin_to_world`");
            }
            (Some(_), true) => {
                return fail("both `connected_body` and `pin_to_world` are set; choose one");
            }
        };
        let is_solid = || world.component_ids(connected).any(|it| is_collider(world, it));
        let connected_body = body_of(world, connected).or_else(|| is_solid().then_some(connected));
        let name = world.name(connected).unwrap_or_default();
        match connected_body {
            None => fail(&format!("it is connected to {name:?}, which has no body or collider")),
            Some(other) if other == body => {
                fail(&format!("it is connected to {name:?}, which is its own body"))
            }
            Some(_) => Ok(Some(Self { body, connected: Some(connected), connected_body })),
        }
    }
}

impl RestPose {
    /// As things stand. There is none while the connected entity has a scale of 0.
    pub(super) fn now(world: &World, entity: Entity, sides: Sides) -> Option<Self> {
        let outer = match sides.connected {
            Some(connected) => world.pose(connected).ok()?.matrix(),
            None => Affine3A::IDENTITY,
        };
        // The offset is taken first, which loses less far from the origin.
        let (inverse, own) = (outer.matrix3.try_inverse()?, world.pose(entity).ok()?.matrix());
        let translation = inverse * (own.translation - outer.translation);
        let matrix = Affine3A { matrix3: inverse * own.matrix3, translation };
        let rotation = pose_of(world, sides.connected_body).ok()?.rotation.conjugate()
            * pose_of(world, Some(sides.body)).ok()?.rotation;
        matrix.is_finite().then_some(Self { sides, matrix, rotation })
    }

    pub(super) fn frames(
        &self,
        world: &World,
        entity: Entity,
        settings: &Settings,
    ) -> Result<Frames> {
        let Sides { body, connected, connected_body } = self.sides;
        let own = matrix_to_body(world, entity, Some(body));
        let other = connected.map(|it| matrix_to_body(world, it, connected_body));
        let other = other.unwrap_or(Affine3A::IDENTITY);

        let unscaled = settings.axis.normalize();
        let mut axis = own.transform_vector3(unscaled).normalize_or(unscaled);
        // A mirror reverses the sense of a turn, so a mirrored door opens as its mirror image.
        if own.matrix3.determinant() < 0.0 && !matches!(settings.kind, Kind::Slider(_)) {
            axis = -axis;
        }
        let (y, z) = axis.any_orthonormal_pair();
        let rotation = Quat::from_rotation_axes(axis, y, z);

        let at_rest = self.matrix.transform_point3(settings.anchor);
        let to_origin = matches!(settings.kind, Kind::Spring { .. }) && connected.is_some();
        let held =
            settings.connected_anchor.unwrap_or(if to_origin { Vec3::ZERO } else { at_rest });
        let code = Code::BAD_JOINT;
        let local = [
            limits::pose(code, other.transform_point3(held), self.rotation * rotation)?,
            limits::pose(code, own.transform_point3(settings.anchor), rotation)?,
        ];
        let rest_length = other.transform_vector3(at_rest - held).length();
        Ok(Frames { local, rest_length, from_entity: rotation.conjugate() * turn_of(own) })
    }
}
