//! The joints of one space.
//!
//! Rapier does not save the edits to its joints that are waiting for a step. So they are added,
//! changed and removed only as a step begins, and never while a save could be made.

use std::collections::BTreeMap;

use rapier3d::prelude::{
    ActiveHooks, GenericJoint, ImpulseJointHandle, PhysicsWorld, RigidBody, RigidBodyBuilder,
    RigidBodyHandle,
};

use super::assembly::set_effort;
use super::ball_motor::MotorLink;
use super::{JointState, Motor};
use crate::{Capture, ComponentId};

#[derive(Capture)]
pub(super) struct JointLink {
    pub handle: ImpulseJointHandle,
    /// With its greatest force, as last seen. Rapier's own changes from step to step.
    pub motor: (Motor, f32),
    pub ball_motor: Option<MotorLink>,
    pub state: JointState,
}

impl JointLink {
    pub fn remove(&self, rapier: &mut PhysicsWorld) {
        remove(rapier, self.handle);
        self.ball_motor.iter().for_each(|it| remove(rapier, it.handle));
    }
}

#[derive(Default, Capture)]
pub(in crate::physics) struct JointTable {
    pub(super) links: BTreeMap<ComponentId, JointLink>,
    /// Stands for the world and for static colliders. It is at the origin, and has no link.
    ground: Option<RigidBodyHandle>,
    /// Bodies that have left the space, and stay in rapier until their joints can go.
    retired: Vec<RigidBodyHandle>,
}

capture_as! {
    ImpulseJointHandle => (u32, u32): |it| it.into_raw_parts(), |read| Self::from_raw_parts(read.0, read.1);
}

impl JointTable {
    /// How many of rapier's bodies are there only for joints.
    pub(in crate::physics) fn spare_bodies(&self) -> usize {
        self.retired.len() + usize::from(self.ground.is_some())
    }

    pub(in crate::physics) fn is_ground(&self, body: RigidBodyHandle) -> bool {
        self.ground == Some(body)
    }

    /// Whether every handle leads somewhere, which those from a damaged file may not.
    pub(in crate::physics) fn is_consistent(&self, rapier: &PhysicsWorld) -> bool {
        let ends = rapier.impulse_joints.iter().flat_map(|(_, it)| [it.body1(), it.body2()]);
        ends.chain(self.retired.iter().copied()).all(|it| rapier.bodies.contains(it))
            && self.ground.is_none_or(|it| rapier.bodies.get(it).is_some_and(RigidBody::is_fixed))
    }

    pub(super) fn ground(&mut self, rapier: &mut PhysicsWorld) -> RigidBodyHandle {
        *self.ground.get_or_insert_with(|| rapier.insert_body(RigidBodyBuilder::fixed()))
    }

    /// If the body has joints, puts off its removal until the next step, and gives a copy of it.
    pub(in crate::physics) fn retire(
        &mut self,
        rapier: &PhysicsWorld,
        handle: RigidBodyHandle,
    ) -> Option<RigidBody> {
        rapier.impulse_joints.attached_joints(handle).next()?;
        self.retired.push(handle);
        let mut body = rapier.bodies[handle].clone();
        body.set_additional_solver_iterations(0);
        body.set_additional_pgs_iterations(0);
        Some(body)
    }

    /// Removes the joints of the retired bodies, and gives those up to be removed in turn.
    pub(in crate::physics) fn release(
        &mut self,
        rapier: &mut PhysicsWorld,
    ) -> Vec<RigidBodyHandle> {
        for &body in &self.retired {
            let joints: Vec<_> =
                rapier.impulse_joints.attached_joints(body).map(|it| it.2).collect();
            joints.into_iter().for_each(|joint| remove(rapier, joint));
        }
        std::mem::take(&mut self.retired)
    }
}

/// Rapier's own way wakes them in the order of a hash set, which a load would change.
pub(super) fn wake(rapier: &mut PhysicsWorld, bodies: [RigidBodyHandle; 2]) {
    bodies.into_iter().for_each(|body| rapier.islands.wake_up(&mut rapier.bodies, body, true));
}

pub(super) fn insert(
    rapier: &mut PhysicsWorld,
    bodies: [RigidBodyHandle; 2],
    joint: GenericJoint,
) -> ImpulseJointHandle {
    if !joint.contacts_enabled {
        renew_contacts(rapier, bodies[1]);
    }
    rapier.impulse_joints.insert(bodies[0], bodies[1], joint, false)
}

pub(super) fn remove(rapier: &mut PhysicsWorld, handle: ImpulseJointHandle) {
    let Some(joint) = rapier.impulse_joints.remove(handle, false) else { return };
    let bodies = [joint.body1(), joint.body2()];
    wake(rapier, bodies);
    // The joints that remain set these again.
    bodies.into_iter().for_each(|body| set_effort(rapier, body, 0, 0));
    set_filtered(rapier, bodies[1], false);
    if !joint.data.contacts_enabled {
        renew_contacts(rapier, bodies[1]);
    }
}

/// Rapier keeps a pair's contacts as they are until it moves or a shape is set.
fn renew_contacts(rapier: &mut PhysicsWorld, body: RigidBodyHandle) {
    for &handle in rapier.bodies[body].colliders() {
        let collider = &mut rapier.colliders[handle];
        collider.set_shape(collider.shared_shape().clone());
    }
}

/// Whether rapier asks the [filter](super::filter) about the body's contacts.
pub(super) fn set_filtered(rapier: &mut PhysicsWorld, body: RigidBodyHandle, is_filtered: bool) {
    // Any other body is filtered for reasons of its own, and never collides with a static collider.
    if !rapier.bodies[body].is_dynamic() {
        return;
    }
    for &handle in rapier.bodies[body].colliders() {
        let mut hooks = rapier.colliders[handle].active_hooks();
        hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, is_filtered);
        if hooks != rapier.colliders[handle].active_hooks() {
            rapier.colliders[handle].set_active_hooks(hooks);
        }
    }
}
