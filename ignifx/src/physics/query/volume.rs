//! The shapes that queries cast and overlap.

use glam::{Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::prelude::SharedShape;

use crate::physics::colliders::shape::Shape;
use crate::physics::{CapsuleDirection, limits};
use crate::{Code, Result};

/// A shape at a place in the world, to cast or to test for overlaps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Volume {
    shape: Shape,
    pub(super) center: Vec3,
    rotation: Quat,
}

impl Volume {
    /// A sphere.
    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Self { shape: Shape::Sphere { radius }, center, rotation: Quat::IDENTITY }
    }

    /// A box with sides of these lengths.
    pub fn cuboid(center: Vec3, size: Vec3) -> Self {
        Self { shape: Shape::Box { size }, center, rotation: Quat::IDENTITY }
    }

    /// An upright capsule, `height` from tip to tip.
    pub fn capsule(center: Vec3, radius: f32, height: f32) -> Self {
        let shape = Shape::Capsule { radius, height, direction: CapsuleDirection::Y };
        Self { shape, center, rotation: Quat::IDENTITY }
    }

    /// The same, turned about its center.
    pub fn rotated(self, rotation: Quat) -> Self {
        Self { rotation: rotation * self.rotation, ..self }
    }

    pub(super) fn build(self) -> Result<(SharedShape, Pose)> {
        self.shape.check(Code::BAD_QUERY)?;
        Ok((self.shape.build(), limits::pose(Code::BAD_QUERY, self.center, self.rotation)?))
    }
}
