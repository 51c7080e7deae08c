//! World-space reads.

use glam::{Affine3A, Quat, Vec3};

use super::Transform;
use super::rotation::{half_turn, handedness, reflected, signed_like, through, unit};
use super::transform::to_euler;

/// Where an entity was in the world at the moment of asking.
#[derive(Clone, Copy, Debug, crate::Capture)]
pub struct Pose {
    matrix: Affine3A,
    /// Unless there is shear, these two make the matrix. Unlike that, they survive a scale of 0.
    rotation: Quat,
    /// Its signs are the entity's own, but for X, which mirrored ancestors reverse.
    scale: Vec3,
    /// Whether an ancestor is scaled unevenly. Only the world's own poses have children to need it.
    #[transient]
    may_shear: bool,
}

impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        (self.matrix, self.rotation, self.scale) == (other.matrix, other.rotation, other.scale)
    }
}

impl Pose {
    pub(super) const IDENTITY: Self = Self {
        matrix: Affine3A::IDENTITY,
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
        may_shear: false,
    };

    #[inline]
    pub(super) fn of_root(local: &Transform) -> Self {
        let matrix = local.local_matrix();
        Self { matrix, rotation: local.local_rotation, scale: local.local_scale, may_shear: false }
    }

    /// The pose of a child with this transform.
    #[inline]
    pub(super) fn then(&self, local: &Transform) -> Self {
        let matrix = self.matrix * local.local_matrix();
        if self.is_plain() {
            let rotation = self.rotation * local.local_rotation;
            return Self {
                matrix,
                rotation,
                scale: self.scale * local.local_scale,
                may_shear: false,
            };
        }
        let mut scale = self.scale.abs() * local.local_scale;
        scale.x *= handedness(self.scale);
        let rotation = self.distorted(local.local_rotation);
        Self { matrix, rotation, scale, may_shear: self.stretches() }
    }

    /// Whether it neither mirrors nor stretches its children.
    #[inline]
    fn is_plain(&self) -> bool {
        // By bits, since a mirror that is scaled to 0 shows only in the sign.
        let [x, y, z] = self.scale.to_array().map(f32::to_bits);
        (x == y) & (x == z) & self.scale.x.is_sign_positive() & !self.may_shear
    }

    fn stretches(&self) -> bool {
        self.may_shear || self.scale.abs() != Vec3::splat(self.scale.x.abs())
    }

    /// Whether its scale changes directions in a way that can be undone.
    fn bends_directions(&self) -> bool {
        self.stretches() && self.scale.cmpne(Vec3::ZERO).all()
    }

    /// The world rotation of a child with this local one.
    #[inline]
    pub(super) fn rotation_to_world(&self, local: Quat) -> Quat {
        if self.is_plain() { self.rotation * local } else { self.distorted(local) }
    }

    #[inline(never)]
    fn distorted(&self, local: Quat) -> Quat {
        let mirrored = self.facing() * reflected(local, self.scale);
        let stretched = self.bends_directions().then(|| through(&self.matrix.matrix3, local));
        stretched.flatten().map_or(mirrored, |it| signed_like(it, mirrored))
    }

    /// The local rotation that gives a child this one in the world.
    pub(super) fn rotation_to_local(&self, world: Quat) -> Quat {
        if self.is_plain() {
            return self.rotation.conjugate() * world;
        }
        let mirrored = reflected(self.facing().conjugate() * world, self.scale);
        let inverse = self.bends_directions().then(|| self.inverse()).flatten();
        let stretched = inverse.and_then(|it| through(&it.matrix3, world));
        stretched.map_or(mirrored, |it| signed_like(it, mirrored))
    }

    /// The transform that puts a child of `self` where `local` puts a child of `old_parent`. If that
    /// would take shear, it keeps the position, the rotation and the length of each axis.
    pub(super) fn adopt(&self, old_parent: &Pose, local: &Transform) -> Transform {
        if self.scale.cmpeq(Vec3::ZERO).any() && old_parent.inverse().is_some() {
            // No transform can, so take the one that will once the parent has grown to its own size.
            let grown = Vec3::select(self.scale.cmpeq(Vec3::ZERO), Vec3::ONE, self.scale);
            let scale = grown.copysign(self.scale);
            let matrix =
                Affine3A::from_scale_rotation_translation(scale, self.rotation, self.position());
            return Self { matrix, scale, ..*self }.adopt(old_parent, local);
        }
        let pose = old_parent.then(local);
        let local_position = self.inverse_transform_point(pose.position());
        let mut adopted = Transform { local_position, ..*local };
        if self.inverse().is_none() || self.matrix.matrix3 == old_parent.matrix.matrix3 {
            return adopted;
        }
        adopted.set_local_rotation(self.rotation_to_local(pose.rotation));
        adopted.local_scale = if self.stretches() || pose.may_shear {
            let stretch = self.stretch_along(adopted.local_rotation);
            (pose.lossy_scale() / stretch).copysign(pose.scale)
        } else {
            pose.scale / self.scale.abs()
        };
        adopted.local_scale.x *= handedness(self.scale);
        adopted
    }

    /// How much it lengthens each axis of a child with this local rotation.
    pub(super) fn stretch_along(&self, local: Quat) -> Vec3 {
        Vec3::AXES.map(|it| self.transform_direction(local * it).length()).into()
    }

    fn inverse(&self) -> Option<Affine3A> {
        let matrix3 = self.matrix.matrix3.try_inverse()?;
        let inverse = Affine3A { matrix3, translation: -(matrix3 * self.matrix.translation) };
        inverse.is_finite().then_some(inverse)
    }

    /// The matrix from the entity's space to the world's.
    #[inline]
    pub fn matrix(&self) -> Affine3A {
        self.matrix
    }

    /// The position.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.matrix.translation.into()
    }

    /// The rotation, which takes +Z to [`forward`](Self::forward) however the ancestors are scaled.
    /// As in a [`Transform`], the entity's own scale comes before it and is no part of it.
    #[inline]
    pub fn rotation(&self) -> Quat {
        self.rotation
    }

    /// The [`rotation`](Self::rotation), turned round if the entity's own scale reverses its Y or Z.
    /// It is the one to give something else, so that it faces the same way.
    pub fn facing(&self) -> Quat {
        unit(self.rotation * half_turn(self.scale)).unwrap_or(self.rotation)
    }

    /// The rotation as Euler angles, in degrees and intrinsic XYZ order.
    pub fn euler_angles(&self) -> Vec3 {
        to_euler(self.rotation)
    }

    /// The length of each of the entity's axes.
    pub fn lossy_scale(&self) -> Vec3 {
        let axes = self.matrix.matrix3;
        Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length())
    }

    /// The entity's +X as a unit vector; zero if that axis is scaled to 0.
    pub fn right(&self) -> Vec3 {
        self.matrix.matrix3.x_axis.normalize_or_zero().into()
    }

    /// The entity's +Y as a unit vector; zero if that axis is scaled to 0.
    pub fn up(&self) -> Vec3 {
        self.matrix.matrix3.y_axis.normalize_or_zero().into()
    }

    /// The entity's +Z as a unit vector; zero if that axis is scaled to 0.
    pub fn forward(&self) -> Vec3 {
        self.matrix.matrix3.z_axis.normalize_or_zero().into()
    }

    /// A point of the entity's space, in the world's.
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.matrix.transform_point3(point)
    }

    /// A point of the world, in the entity's space. With a scale of 0 it is returned as it is.
    pub fn inverse_transform_point(&self, point: Vec3) -> Vec3 {
        self.inverse().map_or(point, |inverse| inverse.transform_point3(point))
    }

    /// A direction of the entity's space, turned and scaled into the world's.
    pub fn transform_direction(&self, direction: Vec3) -> Vec3 {
        self.matrix.transform_vector3(direction)
    }

    /// A direction of the world, in the entity's space. With a scale of 0 it is returned as it is.
    pub fn inverse_transform_direction(&self, direction: Vec3) -> Vec3 {
        self.inverse().map_or(direction, |inverse| inverse.transform_vector3(direction))
    }
}
