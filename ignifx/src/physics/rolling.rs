//! Keeping a ball that spins fast from sinking into what it rolls on.
//!
//! Rapier turns a contact point with its body through the step, so a ball seems to leave the floor,
//! and falls. A ball is the same however it is turned, so its spin is taken out for the step, and
//! given to its contacts as the speed of its surface.

use glam::{Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::prelude::{ContactModificationContext, RigidBody, RigidBodyHandle};
use rustc_hash::FxHashMap;

use super::colliders::scenery::add_hooks;
use super::simulation::Simulation;
use super::space::Space;

/// The radians in a step above which a ball would sink noticeably.
const FAST: f32 = 0.2;

pub(super) fn spins_fast(body: &RigidBody, dt: f32) -> bool {
    (body.angvel() * dt).length_squared() > FAST * FAST
}

/// The angular velocities that have been taken out.
#[derive(Default)]
pub(super) struct Spins(FxHashMap<RigidBodyHandle, Vec3>);

impl Simulation {
    pub(super) fn take_spins(&mut self) -> Spins {
        let mut spins = Spins::default();
        for entity in std::mem::take(&mut self.spaces[self.top].spinning) {
            let Some(handle) = self.running_body(entity) else { continue };
            let rapier = &mut *self.spaces[self.top].rapier;
            let body = &rapier.bodies[handle];
            if let [collider] = *body.colliders()
                && body.is_dynamic()
                && rapier.colliders[collider].shape().as_ball().is_some()
                && rapier.impulse_joints.attached_joints(handle).next().is_none()
            {
                spins.0.insert(handle, body.angvel());
                add_hooks(&mut rapier.colliders[collider]);
                rapier.bodies[handle].set_angvel(Vec3::ZERO, true);
            }
        }
        spins
    }
}

impl Spins {
    pub(super) fn add_to_contacts(&self, context: &mut ContactModificationContext) {
        let [first, second] = [context.rigid_body1, context.rigid_body2]
            .map(|it| Some((*self.0.get(&it?)?, context.bodies[it?].center_of_mass())));
        let at = |ball: Option<(Vec3, Vec3)>, point: Vec3| {
            ball.map_or(Vec3::ZERO, |(spin, center)| spin.cross(point - center))
        };
        let Some(manifold) = context.rigid_mut() else { return };
        for contact in manifold.solver_contacts.iter_mut() {
            contact.tangent_velocity = at(first, contact.anchor1) - at(second, contact.anchor2);
        }
    }

    pub(super) fn give_back(self, space: &mut Space, dt: f32) {
        // Rapier lists the bodies in the order in which they are changed.
        let mut spins = Vec::from_iter(self.0);
        spins.sort_unstable_by_key(|it| it.0.into_raw_parts());
        for (handle, spin) in spins {
            let body = &mut space.rapier.bodies[handle];
            let rotation = (Quat::from_scaled_axis(spin * dt) * *body.rotation()).normalize();
            let local = body.local_center_of_mass();
            let position = body.translation() + (*body.rotation() * local - rotation * local);
            body.set_position(Pose::from_parts(position, rotation), true);
            body.set_angvel(body.angvel() + spin / (1.0 + dt * body.angular_damping()), true);
            space.body_moved(handle);
        }
    }
}
