use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, Vec4};

use super::rotation::unit;

/// An entity's position, rotation and scale, relative to its parent. Every entity has one.
///
/// Space is left-handed: +X is right, +Y up and +Z forward. Angles are degrees. For world space,
/// see [`Pose`](crate::Pose) and [`PoseMut`](crate::PoseMut).
///
/// ```
/// use ignifx::prelude::*;
///
/// let mut transform = Transform::IDENTITY;
/// transform.rotate(Vec3::Y * 90.0);
/// transform.translate(Vec3::Z);
/// assert!(transform.local_position.abs_diff_eq(Vec3::X, 1e-6));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, crate::Capture)]
#[expect(clippy::exhaustive_structs, reason = "it is plain data")]
pub struct Transform {
    /// The offset from the parent.
    pub local_position: Vec3,
    /// The rotation relative to the parent. It must be of unit length, as every method leaves it.
    pub local_rotation: Quat,
    /// The scale along the entity's own axes.
    pub local_scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// No offset, no rotation, and a scale of 1.
    pub const IDENTITY: Self =
        Self { local_position: Vec3::ZERO, local_rotation: Quat::IDENTITY, local_scale: Vec3::ONE };

    /// Translation × rotation × scale.
    #[inline]
    pub fn local_matrix(&self) -> Affine3A {
        let Self { local_position, local_rotation, local_scale } = *self;
        Affine3A::from_scale_rotation_translation(local_scale, local_rotation, local_position)
    }

    /// Moves along the entity's own axes, in its parent's units.
    #[inline]
    pub fn translate(&mut self, offset: Vec3) {
        self.local_position += self.local_rotation * offset;
    }

    /// Turns about the entity's own axes, by Euler angles.
    #[inline]
    pub fn rotate(&mut self, degrees: Vec3) {
        let turned = self.local_rotation * from_euler(degrees);
        match Vec4::from(turned).try_normalize() {
            Some(turned) => self.local_rotation = Quat::from_vec4(turned),
            None => self.set_local_rotation(turned),
        }
    }

    /// Sets the rotation, at unit length. One that is zero or not finite turns nothing.
    #[inline]
    pub fn set_local_rotation(&mut self, rotation: Quat) {
        let rotation = unit(rotation).or_else(|| unit(self.local_rotation));
        self.local_rotation = rotation.unwrap_or(Quat::IDENTITY);
    }

    /// The rotation as Euler angles, in intrinsic XYZ order.
    pub fn local_euler_angles(&self) -> Vec3 {
        to_euler(self.local_rotation)
    }

    /// Sets the rotation from Euler angles, in intrinsic XYZ order.
    pub fn set_local_euler_angles(&mut self, degrees: Vec3) {
        self.set_local_rotation(from_euler(degrees));
    }

    /// The position's X and Y.
    pub fn local_position_2d(&self) -> Vec2 {
        self.local_position.truncate()
    }

    /// Sets the position's X and Y, and leaves Z.
    pub fn set_local_position_2d(&mut self, position: Vec2) {
        self.local_position = position.extend(self.local_position.z);
    }

    /// The scale's X and Y.
    pub fn local_scale_2d(&self) -> Vec2 {
        self.local_scale.truncate()
    }

    /// Sets the scale's X and Y, and leaves Z.
    pub fn set_local_scale_2d(&mut self, scale: Vec2) {
        self.local_scale = scale.extend(self.local_scale.z);
    }

    /// The angle about +Z.
    pub fn local_rotation_2d(&self) -> f32 {
        self.local_euler_angles().z
    }

    /// Makes the rotation an angle about +Z.
    pub fn set_local_rotation_2d(&mut self, degrees: f32) {
        self.set_local_rotation(Quat::from_rotation_z(degrees.to_radians()));
    }
}

pub(super) fn from_euler(degrees: Vec3) -> Quat {
    let Vec3 { x, y, z } = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::XYZ, x, y, z)
}

pub(super) fn to_euler(rotation: Quat) -> Vec3 {
    Vec3::from(rotation.to_euler(EulerRot::XYZ)).map(f32::to_degrees)
}
