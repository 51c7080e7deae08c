//! Casts of spheres and capsules that stay exact against boxes of any size.
//!
//! Parry's general cast loses so much precision against a floor a few tens of metres wide that a
//! character sinks through it. Our three shapes allow a direct method.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::query::{
    ClosestPoints, Contact, DefaultQueryDispatcher, NonlinearRigidMotion, QueryDispatcher,
    ShapeCastHit, ShapeCastOptions, ShapeCastStatus, ShapeDistance, ShapeIntersection, Unsupported,
};
use rapier3d::prelude::{Collider, Shape};

/// The gap below which a cast has converged.
const TOLERANCE: f32 = 1e-5;
/// A shape that approaches at less than this fraction of its speed is sliding past, and misses.
const GRAZING: f32 = 1e-4;
/// If rounding shortens a floor's normal, rapier's character controller sees a slope and stops the
/// move. A normal that is slightly too long does no harm.
const NORMAL_LENGTH: f32 = 1.0 + 2e-6;

/// A sphere or capsule, as its axis and radius.
fn rounded(shape: &dyn Shape) -> Option<([Vec3; 2], f32)> {
    let capsule = shape.as_capsule().map(|it| ([it.segment.a, it.segment.b], it.radius));
    capsule.or_else(|| shape.as_ball().map(|it| ([Vec3::ZERO; 2], it.radius)))
}

/// What is left of a shape without its radius.
enum Core {
    Box { half: Vec3 },
    Segment([Vec3; 2]),
}

impl Core {
    fn of(shape: &dyn Shape) -> Option<(Self, f32)> {
        let cuboid = shape.as_cuboid().map(|it| (Self::Box { half: it.half_extents }, 0.0));
        cuboid.or_else(|| rounded(shape).map(|(ends, radius)| (Self::Segment(ends), radius)))
    }

    fn nearest_to(&self, point: Vec3) -> Vec3 {
        match *self {
            Self::Box { half } => point.clamp(-half, half),
            Self::Segment([a, b]) if a == b => a,
            Self::Segment([a, b]) => {
                a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0))
            }
        }
    }

    /// The point of a segment that is nearest to the core. The distance is convex along it.
    fn nearest_on(&self, [a, b]: [Vec3; 2]) -> Vec3 {
        let slope = |point: Vec3| (point - self.nearest_to(point)).dot(b - a);
        if slope(a) >= 0.0 {
            return a;
        }
        let (mut low, mut high) = (a, b);
        if slope(b) > 0.0 {
            for _ in 0..24 {
                let middle = low.midpoint(high);
                if slope(middle) < 0.0 { low = middle } else { high = middle }
            }
        }
        high
    }
}

/// The cast, by Newton's method on the gap, which is convex in time and so is never overshot.
/// Fails for a pair of other shapes, and for one that overlaps to the core.
fn cast(
    pose: &Pose,
    velocity: Vec3,
    fixed: &dyn Shape,
    moving: &dyn Shape,
    options: &ShapeCastOptions,
) -> Result<Option<ShapeCastHit>, Unsupported> {
    let ((core, padding), (ends, radius)) =
        Core::of(fixed).zip(rounded(moving)).ok_or(Unsupported)?;
    let (ends, mut time, mut rounds) = (ends.map(|end| pose * end), 0.0, 0);
    loop {
        let on_axis = core.nearest_on(ends.map(|end| end + velocity * time));
        let on_core = core.nearest_to(on_axis);
        let distance = on_axis.distance(on_core);
        if distance < f32::EPSILON {
            return Err(Unsupported);
        }
        let normal = (on_axis - on_core) / distance;
        let gap = distance - padding - radius - options.target_distance;
        let (closing, began_inside) = (-normal.dot(velocity), time == 0.0 && gap < 0.0);
        if closing <= GRAZING * velocity.length() && !(began_inside && options.stop_at_penetration)
        {
            return Ok(None);
        }
        rounds += 1;
        if gap <= TOLERANCE || rounds == 32 {
            return Ok(Some(ShapeCastHit {
                time_of_impact: time,
                witness1: on_core + normal * padding,
                witness2: pose.inverse_transform_point(on_axis - normal * radius - velocity * time),
                normal1: normal * NORMAL_LENGTH,
                normal2: pose.rotation.inverse() * -normal,
                status: if began_inside {
                    ShapeCastStatus::PenetratingOrWithinTargetDist
                } else {
                    ShapeCastStatus::Converged
                },
                subshape1: 0,
                subshape2: 0,
            }));
        }
        time += gap / closing;
        if time > options.max_time_of_impact {
            return Ok(None);
        }
    }
}

/// What lies between a collider and a shape.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// Negative if they overlap.
    pub(super) distance: f32,
    /// The nearest point of the collider, and the way out of it there.
    pub(super) point: Vec3,
    pub(super) normal: Vec3,
}

/// The gap from a collider to a sphere or capsule at `pose`.
pub(super) fn gap(collider: &Collider, shape: &dyn Shape, pose: &Pose) -> Option<Gap> {
    let ((core, padding), (ends, radius)) = Core::of(collider.shape()).zip(rounded(shape))?;
    let (frame, pose) = (collider.position(), collider.position().inv_mul(pose));
    let on_axis = core.nearest_on(ends.map(|end| pose * end));
    let on_core = core.nearest_to(on_axis);
    let (distance, point, normal) = if on_axis.distance(on_core) > TOLERANCE {
        let (normal, apart) = (on_axis - on_core).normalize_and_length();
        (apart - padding - radius, on_core + normal * padding, normal)
    } else {
        let deep = DefaultQueryDispatcher.contact(&pose, collider.shape(), shape, 0.0).ok()??;
        (deep.dist, deep.point1, deep.normal1.try_normalize()?)
    };
    Some(Gap { distance, point: frame * point, normal: frame.rotation * normal })
}

/// Parry's queries, with our cast wherever it applies.
pub(super) struct ExactSweeps;

macro_rules! as_parry {
    ($($name:ident($($argument:ident: $type:ty),*) -> $found:ty;)*) => {$(
        fn $name(&self, $($argument: $type),*) -> Result<$found, Unsupported> {
            DefaultQueryDispatcher.$name($($argument),*)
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
