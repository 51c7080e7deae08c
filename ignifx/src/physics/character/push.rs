//! Pushing the dynamic bodies that a character walks into.

use glam::Vec3;
use rapier3d::prelude::RigidBody;

use crate::physics::sweep::Gap;

/// A character gives a body one blow of its push mass in this many seconds, at any frame rate.
const BLOW: f32 = 1.0 / 60.0;

/// Brings the point that was touched towards the character's velocity.
pub(super) fn push(body: &mut RigidBody, gap: Gap, velocity: Vec3, mass: f32, dt: f32) {
    let (point, inwards) = (gap.point.as_vec3(), -gap.normal.as_vec3());
    // What it meets with its feet is pushed along the floor, and not into it.
    let inwards = inwards.with_y(inwards.y.max(0.0)).normalize_or_zero();
    let lag = (velocity - body.velocity_at_point(point)).dot(inwards);
    if lag > 0.0 && mass * dt > 0.0 {
        let inertia = body.mass_properties();
        let arm = (point - inertia.world_com).cross(inwards);
        let give = inwards.dot(inertia.effective_inv_mass * inwards)
            + arm.dot(inertia.effective_world_inv_inertia.mul_vec(arm));
        body.apply_impulse_at_point(inwards * lag / (give + BLOW / (mass * dt)), point, true);
    }
}
