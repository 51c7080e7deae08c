//! Joints, on rapier's impulse joints.

mod apply;
mod assembly;
mod ball_motor;
mod components;
mod constraint;
mod filter;
mod load;
mod outline;
mod placement;
mod resting;
mod rows;
mod settings;
mod sync;
mod table;

use glam::Vec3;

pub use self::components::{
    BallJoint, BallMotor, FixedJoint, HingeJoint, Motor, SliderJoint, SpringJoint,
};
pub(super) use self::filter::collide;
pub use self::outline::JointOutline;
pub(super) use self::placement::RestPose;
pub(super) use self::resting::RestingJoints;
pub(super) use self::settings::{is_joint, watch_all};
pub(super) use self::sync::JointStep;
pub(super) use self::table::JointTable;
use crate::{Capture, ComponentId, Entity, World};

/// How a joint stood after the last step, and what it bore in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Capture)]
#[non_exhaustive]
pub struct JointState {
    /// A hinge's angle or a ball joint's twist, in degrees. It is within half a turn of the middle
    /// of the limits, or else of 0.
    pub angle: f32,
    /// How far a ball joint's axis has swung, in degrees.
    pub swing: f32,
    /// How far a slider has moved along its axis, in metres.
    pub travel: f32,
    /// The distance between the anchors, which is a spring's length.
    pub length: f32,
    /// The newtons that it put on its own body, in world space.
    pub force: Vec3,
    /// The newton metres that it put on its own body, about the anchor.
    pub torque: Vec3,
}

/// A joint bore more than it could, and has been disabled. The event is about the joint's entity.
#[derive(Clone, Copy, Debug, PartialEq, Capture)]
#[non_exhaustive]
pub struct JointBroken {
    /// The entity that the joint is on.
    pub entity: Entity,
    /// The joint. Enabling it joins the bodies again, as they then stand.
    pub joint: ComponentId,
    /// What it was connected to, unless that was the world.
    pub connected_body: Option<Entity>,
    /// As in [`JointState`], for the step that broke it.
    pub force: Vec3,
    /// As in [`JointState`], for the step that broke it.
    pub torque: Vec3,
}

/// Disables the joints that the step broke, and then tells the game of each.
pub(super) fn announce_breaks(world: &mut World) {
    let Some(simulation) = &mut world.physics_state_mut().simulation else { return };
    let mut broken = std::mem::take(&mut simulation.broken);
    // A contact callback may have destroyed one.
    broken.retain(|event| world.set_enabled(event.joint, false).is_ok());
    broken.into_iter().for_each(|event| world.emit_about(event.entity, event));
}

impl World {
    /// A joint's angle, travel and load. There is none unless it is live and held its two sides in
    /// the last step.
    pub fn joint_state(&self, joint: impl Into<ComponentId>) -> Option<JointState> {
        let (joint, simulation) = (joint.into(), self.physics_state().simulation.as_ref()?);
        let entity = self.entity_of(joint).filter(|_| self.is_live(joint))?;
        let space = &simulation.spaces[simulation.space_id_of(self, entity)];
        space.joints.links.get(&joint).map(|link| link.state)
    }

    /// Has a joint form again at the next step, from where its two sides then stand.
    pub fn reattach_joint(&mut self, joint: impl Into<ComponentId>) {
        let joint = joint.into();
        let entity = self.entity_of(joint);
        if let Some(simulation) = &mut self.physics_state_mut().simulation {
            simulation.rest_poses.remove(&joint);
            simulation.resting_joints.disturb(entity.as_slice());
        }
    }
}
