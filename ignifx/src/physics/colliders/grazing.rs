//! Keeping a fast body from being stopped at each seam of the floor that it slides on.
//!
//! Rapier sweeps such a body, and ends its step at the first triangle or tile that it comes to touch.
//! A sweep is needed only where the body would get deep enough to pass through.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{ActiveHooks, Collider, PairFilterContext, RigidBodySet};

use super::dispatcher::{is_surface, triangles_near};
use super::ghost_collisions::Piece;

pub(super) const HOOK: ActiveHooks = ActiveHooks::FILTER_CONTACT_PAIRS;
/// The share of its thickness by which a body may sink into something without a sweep.
const SHALLOW: f32 = 0.2;

fn next_pose(collider: &Collider, bodies: &RigidBodySet) -> Pose {
    let attached = collider.parent().zip(collider.position_wrt_parent());
    attached.map_or(*collider.position(), |(body, offset)| bodies[body].next_position() * offset)
}

/// Whether the pair is that of a sweep in which the first collider only grazes the second.
pub(super) fn is_grazing_sweep(context: &PairFilterContext) -> bool {
    let (bodies, colliders) = (context.bodies, context.colliders);
    let (moving, target) = (&colliders[context.collider1], &colliders[context.collider2]);
    // Contacts are filtered before the solver has moved anything, and sweeps after.
    let body = context.rigid_body1.map(|it| &bodies[it]);
    let is_sweep = body.is_some_and(|it| it.is_dynamic() && it.next_position() != it.position());
    if !is_sweep || moving.is_sensor() || target.is_sensor() {
        return false;
    }
    let (shape, frame) = (moving.shape(), next_pose(target, bodies));
    let ends = [*moving.position(), next_pose(moving, bodies)].map(|it| frame.inv_mul(&it));
    let depth = SHALLOW * shape.ccd_thickness();
    // A plane that parts the two at both ends of the path does so all along it.
    let is_clear = |piece: Piece| {
        piece.normals().chain(Vec3::AXES).flat_map(|it| [it, -it]).any(|normal| {
            let top = piece.support(&Pose::IDENTITY, normal).dot(normal) - depth;
            ends.iter().all(|end| Piece::Whole(shape).support(end, -normal).dot(normal) >= top)
        })
    };
    if !is_surface(target.shape()) {
        return is_clear(Piece::Whole(target.shape()));
    }
    let (mut grazes, path) =
        (true, shape.compute_aabb(&ends[0]).merged(&shape.compute_aabb(&ends[1])));
    triangles_near(target.shape(), &path, |_, it| {
        grazes = grazes && is_clear(Piece::Triangle(*it))
    });
    grazes
}
