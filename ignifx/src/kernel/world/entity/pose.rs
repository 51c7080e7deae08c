//! World-space reads and writes.

use glam::{Affine3A, Quat, Vec3};

use super::Transform;
use super::transform::{from_euler, normalized, to_euler};

/// Where an entity was in the world at the moment of asking.
#[derive(Clone, Copy, Debug, PartialEq, crate::Capture)]
pub struct Pose {
    matrix: Affine3A,
    /// The products down the hierarchy. Unlike the matrix, they survive a scale of 0 and keep signs.
    rotation: Quat,
    scale: Vec3,
}

impl Pose {
    pub(super) const IDENTITY: Self =
        Self { matrix: Affine3A::IDENTITY, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    #[inline]
    pub(super) fn of_root(local: &Transform) -> Self {
        let matrix = local.local_matrix();
        Self { matrix, rotation: local.local_rotation, scale: local.local_scale }
    }

    /// The pose of a child with this transform.
    #[inline]
    pub(super) fn then(&self, local: &Transform) -> Self {
        Self {
            matrix: self.matrix * local.local_matrix(),
            rotation: self.rotation * local.local_rotation,
            scale: self.scale * local.local_scale,
        }
    }

    /// The transform that puts a child of `self` where `local` puts a child of `old_parent`, as
    /// nearly as one without shear can.
    pub(super) fn adopt(&self, old_parent: &Pose, local: &Transform) -> Transform {
        if self.scale.cmpeq(Vec3::ZERO).any() && old_parent.inverse().is_some() {
            // No transform can, so take the one that will once the parent has grown to its own size.
            let scale = Vec3::select(self.scale.cmpeq(Vec3::ZERO), Vec3::ONE, self.scale);
            let matrix =
                Affine3A::from_scale_rotation_translation(scale, self.rotation, self.position());
            return Self { matrix, scale, ..*self }.adopt(old_parent, local);
        }
        let pose = old_parent.then(local);
        let local_position = self.inverse_transform_point(pose.position());
        let inverse = self.inverse().filter(|_| self.matrix.matrix3 != old_parent.matrix.matrix3);
        let Some(inverse) = inverse else { return Transform { local_position, ..*local } };

        let wanted = inverse * pose.matrix;
        let plain = Transform {
            local_position,
            local_rotation: normalized(self.rotation.conjugate() * pose.rotation),
            local_scale: pose.scale / self.scale,
        };
        let slack = 1e-4 * plain.local_scale.abs().max_element();
        if plain.local_matrix().matrix3.abs_diff_eq(wanted.matrix3, slack)
            || !wanted.matrix3.determinant().is_normal()
        {
            return plain;
        }
        // A mirrored or unevenly scaled parent: rotation and scale have to be worked out together.
        let (local_scale, rotation, _) = wanted.to_scale_rotation_translation();
        Transform { local_position, local_rotation: normalized(rotation), local_scale }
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

    /// The rotation.
    #[inline]
    pub fn rotation(&self) -> Quat {
        self.rotation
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

/// Moves and turns an entity in world space, by storing the local values that give the result.
#[derive(Debug)]
pub struct PoseMut<'w> {
    pub(super) parent: Option<Pose>,
    pub(super) local: &'w mut Transform,
}

impl PoseMut<'_> {
    #[inline]
    fn position(&self) -> Vec3 {
        let position = self.local.local_position;
        self.parent.as_ref().map_or(position, |parent| parent.transform_point(position))
    }

    #[inline]
    fn rotation(&self) -> Quat {
        let rotation = self.local.local_rotation;
        self.parent.as_ref().map_or(rotation, |parent| parent.rotation * rotation)
    }

    /// Sets the position. Under a parent with a scale of 0, it is stored as the local one.
    #[inline]
    pub fn set_position(&mut self, position: Vec3) {
        self.local.local_position =
            self.parent.as_ref().map_or(position, |it| it.inverse_transform_point(position));
    }

    /// Sets the rotation.
    pub fn set_rotation(&mut self, rotation: Quat) {
        self.local.local_rotation =
            self.parent.as_ref().map_or(rotation, |it| it.rotation.conjugate() * rotation);
    }

    /// Sets the rotation from Euler angles, in degrees and intrinsic XYZ order.
    pub fn set_euler_angles(&mut self, degrees: Vec3) {
        self.set_rotation(from_euler(degrees));
    }

    /// Moves along the entity's own axes, in world units.
    #[inline]
    pub fn translate(&mut self, offset: Vec3) {
        let rotation = self.local.local_rotation;
        // Under a parent, each axis is stretched by its own amount.
        let stretch =
            |parent: &Pose| Vec3::AXES.map(|it| parent.transform_direction(rotation * it).length());
        let stretch = self.parent.as_ref().map(|parent| Vec3::from(stretch(parent)));
        let steps = stretch.map(|stretch| offset / stretch).filter(|steps| steps.is_finite());
        self.local.translate(steps.unwrap_or(offset));
    }

    /// Moves along the world's axes.
    #[inline]
    pub fn translate_world(&mut self, offset: Vec3) {
        self.local.local_position +=
            self.parent.as_ref().map_or(offset, |it| it.inverse_transform_direction(offset));
    }

    /// Turns about the world's axes, by Euler angles in degrees.
    pub fn rotate_world(&mut self, degrees: Vec3) {
        self.set_rotation(normalized(from_euler(degrees) * self.rotation()));
    }

    /// Orbits `point` about `axis`, turning as it goes. A zero axis does nothing.
    pub fn rotate_around(&mut self, point: Vec3, axis: Vec3, degrees: f32) {
        let Some(axis) = axis.try_normalize() else { return };
        let turn = Quat::from_axis_angle(axis, degrees.to_radians());
        self.set_position(point + turn * (self.position() - point));
        self.set_rotation(normalized(turn * self.rotation()));
    }

    /// Aims the entity's +Z at `target`, with its +Y towards the world's.
    pub fn look_at(&mut self, target: Vec3) {
        self.look_at_with_up(target, Vec3::Y);
    }

    /// Turns as [`look_at`](Self::look_at) would, but by no more than `degrees`.
    pub fn turn_towards(&mut self, target: Vec3, degrees: f32) {
        let before = self.local.local_rotation;
        self.look_at(target);
        let aim = self.local.local_rotation;
        if aim != before {
            let turned = before.rotate_towards(aim, degrees.max(0.0).to_radians());
            self.local.local_rotation = normalized(turned);
        }
    }

    /// Aims the entity's +Z at `target`, with its +Y towards `up`. Its own position does nothing.
    pub fn look_at_with_up(&mut self, target: Vec3, up: Vec3) {
        // In the parent's space, so that a mirrored or unevenly scaled parent is allowed for.
        let local = |it: Vec3| {
            self.parent.as_ref().map_or(it, |parent| parent.inverse_transform_direction(it))
        };
        let Some(aim) = local(target - self.position()).try_normalize() else { return };
        let forward = aim * self.local.local_scale.z.signum();
        self.local.local_rotation = match local(up).cross(forward).try_normalize() {
            Some(right) => Quat::from_rotation_axes(right, forward.cross(right), forward),
            None => Quat::from_rotation_arc(Vec3::Z, forward),
        };
    }
}
