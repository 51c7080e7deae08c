//! Our cast, in the form that parry's queries have.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::query::{ShapeCastHit, ShapeCastOptions, ShapeCastStatus, Unsupported};
use rapier3d::prelude::Shape;

use super::{Capsule, Convex};

/// Fails for a pair of other shapes, and for one that overlaps to the core.
pub(in crate::physics) fn shape_cast(
    pose: &Pose,
    velocity: Vec3,
    fixed: &dyn Shape,
    moving: &dyn Shape,
    options: &ShapeCastOptions,
) -> Result<Option<ShapeCastHit>, Unsupported> {
    let pair = Convex::of(fixed, &Pose::IDENTITY).zip(Capsule::of(moving, pose));
    let (fixed, mut capsule) = pair.ok_or(Unsupported)?;
    capsule.radius += f64::from(options.target_distance);
    let start = fixed.gap(&capsule).ok_or(Unsupported)?;
    let began_inside = start.distance < 0.0;
    let found = if began_inside && options.stop_at_penetration {
        Some((0.0, start))
    } else {
        fixed.cast(&capsule, velocity.as_dvec3(), options.max_time_of_impact.into(), 0.0)
    };
    Ok(found.map(|(time, gap)| {
        let (time, point, normal) = (time as f32, gap.point.as_vec3(), gap.normal.as_vec3());
        let on_moving = point + normal * (gap.distance as f32 + options.target_distance);
        ShapeCastHit {
            time_of_impact: time,
            witness1: point,
            witness2: pose.inverse_transform_point(on_moving - velocity * time),
            normal1: normal,
            normal2: pose.rotation.inverse() * -normal,
            status: if began_inside {
                ShapeCastStatus::PenetratingOrWithinTargetDist
            } else {
                ShapeCastStatus::Converged
            },
            subshape1: 0,
            subshape2: 0,
        }
    }))
}
