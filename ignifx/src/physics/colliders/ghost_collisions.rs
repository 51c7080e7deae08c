//! Lets an upright body slide along a row of separate colliders as if they were one.
//!
//! A resting body sinks slightly into its floor, so it would catch on the side of the next tile.

use glam::Vec3;
use rapier3d::prelude::{ActiveHooks, ContactModificationContext, PhysicsHooks};

use crate::physics::{BodyType, Rigidbody};

/// How far an edge may stand above the bottom of a body and still be a seam.
const MAX_SEAM_HEIGHT: f32 = 0.01;
/// The upward part of a normal above which a round body is on an edge rather than beside it.
const MIN_TOP_NORMAL: f32 = 0.95;

/// Only a body that cannot tip over is filtered, so that the others do not pay for the hook.
pub(in crate::physics) fn hooks_for(settings: &Rigidbody) -> ActiveHooks {
    let frozen = settings.freeze_rotation;
    let upright = settings.body_type == BodyType::Dynamic && frozen.x && frozen.z;
    if upright { ActiveHooks::MODIFY_SOLVER_CONTACTS } else { ActiveHooks::empty() }
}

pub(in crate::physics) struct GhostCollisionFilter;

impl PhysicsHooks for GhostCollisionFilter {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let [first, second] =
            [context.collider1, context.collider2].map(|it| &context.colliders[it]);
        // The normal points out of the first collider.
        let (body, tile, sign) = if first.active_hooks().is_empty() {
            (second, first, 1.0)
        } else {
            (first, second, -1.0)
        };
        let is_dynamic = tile.parent().is_some_and(|it| context.bodies[it].is_dynamic());
        let clearance = body.compute_aabb().mins.y - tile.compute_aabb().maxs.y;
        if is_dynamic || tile.shape().as_cuboid().is_none() || clearance < -MAX_SEAM_HEIGHT {
            return;
        }
        let Some(manifold) = context.rigid_mut() else { return };
        let rise = manifold.normal.y * sign;
        if rise < MIN_TOP_NORMAL {
            manifold.solver_contacts.clear();
        } else if rise < 1.0 && body.shape().as_cuboid().is_none() {
            *manifold.normal = Vec3::Y * sign;
            manifold.solver_contacts.iter_mut().for_each(|it| it.dist = clearance);
        }
    }
}
