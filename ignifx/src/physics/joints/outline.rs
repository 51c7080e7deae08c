//! Lines that show a joint's anchors, axis and limits.

use glam::{Quat, Vec3};
use rapier3d::math::Pose;

use super::placement::{RestPose, Sides};
use super::settings::{Kind, Settings, live_joints};
use crate::physics::limits;
use crate::{Code, ComponentId, Entity, World};

/// How long an axis is drawn, in metres.
const SIZE: f32 = 0.4;
/// How many lines make an arc.
const SIDES: u8 = 24;

/// A joint, as it is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointOutline {
    /// The joint.
    pub joint: ComponentId,
    /// The entity that it is on.
    pub entity: Entity,
    /// Where it holds its own body, in the world.
    pub anchor: Vec3,
    /// Where it holds the other side, in the world.
    pub connected_anchor: Vec3,
    /// The two ends of each line, in the world: the anchors, the axis and the limits.
    pub lines: Vec<[Vec3; 2]>,
}

impl World {
    /// Each live joint outside the covered states that has two sides and usable settings, where
    /// they are drawn. One that has yet to form is shown as it would now, so this works in edit mode.
    pub fn joint_outlines(&self) -> Vec<JointOutline> {
        let joints = live_joints(self, |_| true).into_iter();
        joints.filter_map(|(joint, settings)| outline(self, joint, &settings)).collect()
    }
}

fn outline(world: &World, joint: ComponentId, settings: &Settings) -> Option<JointOutline> {
    let entity = world.entity_of(joint).filter(|&it| !world.is_covered(it))?;
    settings.check().ok()?;
    let simulation = world.physics_state().simulation.as_ref();
    let remembered = simulation.and_then(|it| it.rest_poses.get(&joint));
    let sides = Sides::of(world, entity, settings, remembered).ok()??;
    let remembered = remembered.copied().filter(|it| it.sides == sides);
    let rest = remembered.or_else(|| RestPose::now(world, entity, sides))?;
    let local = rest.frames(world, entity, settings).ok()?.local;
    let drawn = |body: Entity| {
        let pose = world.drawn_pose(body).ok()?;
        limits::pose(Code::BAD_POSE, pose.position(), pose.rotation()).ok()
    };
    let connected = sides.connected_body.map_or(Some(Pose::IDENTITY), drawn)? * local[0];
    let own = drawn(sides.body)? * local[1];
    let (anchor, connected_anchor) = (own.translation, connected.translation);
    let lines = lines(settings.kind, &own, &connected);
    Some(JointOutline { joint, entity, anchor, connected_anchor, lines })
}

/// The limits go with the connected side, and the lines that move within them with the other.
fn lines(kind: Kind, own: &Pose, connected: &Pose) -> Vec<[Vec3; 2]> {
    let mut lines = vec![[own.translation, connected.translation]];
    let mut draw = |frame: &Pose, points: &[Vec3]| {
        lines.extend(points.windows(2).map(|ends| [frame * ends[0], frame * ends[1]]));
    };
    for (frame, arm) in Vec3::AXES.into_iter().flat_map(|it| [(own, it), (connected, it)]) {
        draw(frame, &[arm * SIZE / -8.0, arm * SIZE / 8.0]);
    }
    let (axis, pointer) = (Vec3::X * SIZE, Vec3::Y * SIZE / 2.0);
    let (angles, swing) = match kind {
        Kind::Fixed | Kind::Spring { .. } => return lines,
        Kind::Slider(free) => {
            free.limits.iter().for_each(|ends| draw(connected, &ends.map(|it| Vec3::X * it)));
            (None, None)
        }
        Kind::Hinge(free) => (free.limits, None),
        Kind::Ball { swing, twist, .. } => (twist, swing),
    };
    draw(own, &[Vec3::ZERO, axis]);
    if let Some(angles) = angles {
        draw(own, &[Vec3::ZERO, pointer]);
        draw(connected, &[&[Vec3::ZERO], &arc(pointer, angles)[..], &[Vec3::ZERO]].concat());
    }
    if let Some(swing) = swing {
        let rim = arc(Quat::from_rotation_z(swing.to_radians()) * axis, [0.0, 360.0]);
        draw(connected, &rim);
        rim[1..].iter().step_by(6).for_each(|&point| draw(connected, &[Vec3::ZERO, point]));
    }
    lines
}

/// The path of `point` as it turns about X between two angles, in degrees.
fn arc(point: Vec3, [from, to]: [f32; 2]) -> Vec<Vec3> {
    let angles = (0..=SIDES).map(|side| from + (to - from) * f32::from(side) / f32::from(SIDES));
    angles.map(|angle| Quat::from_rotation_x(angle.to_radians()) * point).collect()
}
