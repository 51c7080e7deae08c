//! Parry's queries, with our cast wherever it applies.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::query::details::{
    cast_shapes_composite_shape_shape, cast_shapes_heightfield_shape,
};
use rapier3d::parry::query::{
    ClosestPoints, Contact, DefaultQueryDispatcher, NonlinearRigidMotion, QueryDispatcher,
    ShapeCastHit, ShapeCastOptions, ShapeCastStatus, ShapeDistance, ShapeIntersection, Unsupported,
};
use rapier3d::prelude::Shape;

use super::{Capsule, Convex};
use crate::physics::colliders::dispatcher::Dispatcher;

pub(in crate::physics) struct ExactSweeps;

/// Fails for a pair of other shapes, and for one that overlaps to the core.
fn cast(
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

macro_rules! as_parry {
    ($($name:ident($($argument:ident: $type:ty),*) -> $found:ty;)*) => {$(
        fn $name(&self, $($argument: $type),*) -> Result<$found, Unsupported> {
            Dispatcher.$name($($argument),*)
        }
    )*};
}

impl QueryDispatcher for ExactSweeps {
    fn cast_shapes(
        &self,
        pose: &Pose,
        velocity: Vec3,
        fixed: &dyn Shape,
        moving: &dyn Shape,
        options: ShapeCastOptions,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        if let Some(field) = fixed.as_heightfield() {
            return cast_shapes_heightfield_shape(self, pose, velocity, field, moving, options);
        }
        if let Some(parts) = fixed.as_composite_shape() {
            return Ok(cast_shapes_composite_shape_shape(
                self, pose, velocity, parts, moving, options,
            ));
        }
        cast(pose, velocity, fixed, moving, &options)
            .or_else(|_| DefaultQueryDispatcher.cast_shapes(pose, velocity, fixed, moving, options))
    }

    as_parry! {
        intersection_test(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeIntersection;
        distance(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeDistance;
        contact(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> Option<Contact>;
        closest_points(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> ClosestPoints;
        cast_shapes_nonlinear(
            path_a: &NonlinearRigidMotion, a: &dyn Shape, path_b: &NonlinearRigidMotion,
            b: &dyn Shape, start: f32, end: f32, stop_at_penetration: bool
        ) -> Option<ShapeCastHit>;
    }
}
