//! The convex shapes whose nearest point has a closed form.

use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};
use rapier3d::math::Pose;
use rapier3d::prelude::{Shape, TypedShape};

use super::Capsule;

/// A pose in `f64`.
#[derive(Clone, Copy)]
pub(in crate::physics) struct Frame {
    origin: DVec3,
    axes: DMat3,
}

impl Frame {
    pub(in crate::physics) fn of(pose: &Pose) -> Self {
        let axes = DMat3::from_quat(pose.rotation.as_dquat().normalize());
        Self { origin: pose.translation.as_dvec3(), axes }
    }

    pub(in crate::physics) fn to_world(self, point: DVec3) -> DVec3 {
        self.origin + self.axes * point
    }

    fn to_local(self, point: DVec3) -> DVec3 {
        self.axes.mul_transpose_vec3(point - self.origin)
    }
}

/// The points within `padding` of a core.
pub(in crate::physics) struct Convex {
    core: Core,
    pub(super) padding: f64,
}

enum Core {
    Box { frame: Frame, half: DVec3 },
    Cylinder { frame: Frame, radius: f64, half_height: f64 },
    Segment([DVec3; 2]),
    Triangle { corners: [DVec3; 3], normal: Option<DVec3> },
}

impl Convex {
    /// `None` for a hull, and for a shape that is made of parts.
    pub(in crate::physics) fn of(shape: &dyn Shape, pose: &Pose) -> Option<Self> {
        let frame = Frame::of(pose);
        let core = match shape.as_typed_shape() {
            TypedShape::Cuboid(it) => Core::Box { frame, half: it.half_extents.as_dvec3() },
            TypedShape::Cylinder(it) => Core::Cylinder {
                frame,
                radius: it.radius.into(),
                half_height: it.half_height.into(),
            },
            TypedShape::Triangle(it) => {
                return Some(Self::triangle(it.vertices().map(|it| frame.to_world(it.as_dvec3()))));
            }
            _ => {
                let Capsule { ends, radius } = Capsule::of(shape, pose)?;
                return Some(Self { core: Core::Segment(ends), padding: radius });
            }
        };
        Some(Self { core, padding: 0.0 })
    }

    pub(in crate::physics) fn triangle(corners @ [a, b, c]: [DVec3; 3]) -> Self {
        let normal = (b - a).cross(c - a).try_normalize();
        Self { core: Core::Triangle { corners, normal }, padding: 0.0 }
    }

    /// Its nearest point, which is `point` itself if that is inside.
    pub(in crate::physics) fn nearest_to(&self, point: DVec3) -> DVec3 {
        self.nearest_on_core(point).move_towards(point, self.padding)
    }

    pub(super) fn nearest_on_core(&self, point: DVec3) -> DVec3 {
        match self.core {
            Core::Box { frame, half } => frame.to_world(frame.to_local(point).clamp(-half, half)),
            Core::Cylinder { frame, radius, half_height } => {
                let local = frame.to_local(point);
                let DVec2 { x, y: z } = local.xz().clamp_length_max(radius);
                frame.to_world(DVec3::new(x, local.y.clamp(-half_height, half_height), z))
            }
            Core::Segment(ends) => nearest_on_segment(ends, point),
            Core::Triangle { corners: [a, b, c], normal } => {
                let mut best: Option<(f64, DVec3)> = None;
                for edge @ [from, to] in [[a, b], [b, c], [c, a]] {
                    if normal.is_none_or(|it| (to - from).cross(point - from).dot(it) < 0.0) {
                        let nearest = nearest_on_segment(edge, point);
                        let distance = nearest.distance_squared(point);
                        best = best.filter(|it| it.0 <= distance).or(Some((distance, nearest)));
                    }
                }
                match (best, normal) {
                    (Some((_, nearest)), _) => nearest,
                    (None, normal) => {
                        a + (point - a).reject_from_normalized(normal.unwrap_or_default())
                    }
                }
            }
        }
    }
}

fn nearest_on_segment([a, b]: [DVec3; 2], point: DVec3) -> DVec3 {
    let along = b - a;
    let reach = (point - a).dot(along);
    if reach <= 0.0 { a } else { a + along * (reach / along.length_squared()).min(1.0) }
}
