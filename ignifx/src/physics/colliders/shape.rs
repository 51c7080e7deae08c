//! The shapes that a few numbers describe.

use glam::Vec3;
use rapier3d::geometry::SharedShape;

use crate::physics::CapsuleDirection;
use crate::physics::limits::{self, LENGTH};
use crate::{Code, Result};

#[derive(Clone, Copy, Debug, PartialEq, crate::Capture)]
pub(in crate::physics) enum Shape {
    Box { size: Vec3 },
    Sphere { radius: f32 },
    Capsule { radius: f32, height: f32, direction: CapsuleDirection },
    Cylinder { radius: f32, height: f32 },
}

impl Shape {
    /// The nearest shape of its kind to this one stretched by `scale`, which is not negative.
    pub(in crate::physics) fn scaled(self, scale: Vec3) -> Self {
        match self {
            Self::Box { size } => Self::Box { size: size * scale },
            Self::Sphere { radius } => Self::Sphere { radius: radius * scale.max_element() },
            Self::Capsule { radius, height, direction } => {
                let along = direction as usize;
                let across = scale[(along + 1) % 3].max(scale[(along + 2) % 3]);
                Self::Capsule { radius: radius * across, height: height * scale[along], direction }
            }
            Self::Cylinder { radius, height } => {
                Self::Cylinder { radius: radius * scale.x.max(scale.z), height: height * scale.y }
            }
        }
    }

    /// Whether the two differ by no more than the rounding that comes of turning an entity.
    pub(in crate::physics) fn is_near(self, other: Self) -> bool {
        let near = |a: f32, b: f32| (a - b).abs() <= a * 1e-5;
        match (self, other) {
            (Self::Box { size: a }, Self::Box { size: b }) => (0..3).all(|it| near(a[it], b[it])),
            (Self::Sphere { radius: a }, Self::Sphere { radius: b }) => near(a, b),
            (
                Self::Capsule { radius, height, direction },
                Self::Capsule { radius: other_radius, height: other_height, direction: along },
            ) => near(radius, other_radius) && near(height, other_height) && direction == along,
            (Self::Cylinder { radius, height }, Self::Cylinder { radius: r, height: h }) => {
                near(radius, r) && near(height, h)
            }
            _ => false,
        }
    }

    pub(in crate::physics) fn least_length(self) -> f32 {
        match self {
            Self::Box { size } => size.min_element(),
            Self::Sphere { radius } => radius,
            Self::Capsule { radius, height, .. } | Self::Cylinder { radius, height } => {
                radius.min(height)
            }
        }
    }

    pub(in crate::physics) fn check(self, code: Code) -> Result {
        match self {
            Self::Box { size } => limits::vector(code, "the size in the world", size, LENGTH),
            Self::Sphere { radius } => {
                limits::number(code, "the radius in the world", radius, LENGTH)
            }
            Self::Capsule { radius, height, .. } | Self::Cylinder { radius, height } => {
                Self::Sphere { radius }.check(code)?;
                limits::number(code, "the height in the world", height, LENGTH)
            }
        }
    }

    pub(in crate::physics) fn build(self) -> SharedShape {
        match self {
            Self::Box { size } => SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
            Self::Capsule { radius, height, direction } if height / 2.0 > radius => {
                let end = Vec3::AXES[direction as usize] * (height / 2.0 - radius);
                SharedShape::capsule(-end, end, radius)
            }
            Self::Sphere { radius } | Self::Capsule { radius, .. } => SharedShape::ball(radius),
            Self::Cylinder { radius, height } => SharedShape::cylinder(height / 2.0, radius),
        }
    }
}
