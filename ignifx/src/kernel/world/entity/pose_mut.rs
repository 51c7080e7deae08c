//! World-space writes.

use glam::{Quat, Vec3};

use super::rotation::{aiming, signed_like, unit};
use super::transform::from_euler;
use super::{Pose, Transform};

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
        self.parent.as_ref().map_or(rotation, |parent| parent.rotation_to_world(rotation))
    }

    /// Sets the position. Under a parent with a scale of 0, it is stored as the local one.
    #[inline]
    pub fn set_position(&mut self, position: Vec3) {
        self.local.local_position =
            self.parent.as_ref().map_or(position, |it| it.inverse_transform_point(position));
    }

    /// Sets the rotation, at unit length. One that is zero or not finite turns nothing.
    pub fn set_rotation(&mut self, rotation: Quat) {
        let Some(rotation) = unit(rotation) else { return };
        let local = self.parent.as_ref().map_or(rotation, |it| it.rotation_to_local(rotation));
        self.local.set_local_rotation(local);
    }

    /// Sets the rotation from Euler angles, in degrees and intrinsic XYZ order.
    pub fn set_euler_angles(&mut self, degrees: Vec3) {
        self.set_rotation(from_euler(degrees));
    }

    /// Moves along the entity's own axes, in world units.
    #[inline]
    pub fn translate(&mut self, offset: Vec3) {
        // Under a parent, each axis is stretched by its own amount.
        let stretch = self.parent.as_ref().map(|it| it.stretch_along(self.local.local_rotation));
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
        self.set_rotation(from_euler(degrees) * self.rotation());
    }

    /// Orbits `point` about `axis`, turning as it goes. A zero axis does nothing, and nor does NaN.
    pub fn rotate_around(&mut self, point: Vec3, axis: Vec3, degrees: f32) {
        let Some(axis) = axis.try_normalize() else { return };
        let turn = Quat::from_axis_angle(axis, degrees.to_radians());
        let position = point + turn * (self.position() - point);
        if position.is_finite() {
            self.set_position(position);
            self.set_rotation(turn * self.rotation());
        }
    }

    /// Aims the entity's +Z at `target`, with its +Y towards the world's.
    pub fn look_at(&mut self, target: Vec3) {
        self.look_at_with_up(target, Vec3::Y);
    }

    /// Turns as [`look_at`](Self::look_at) would, but by no more than `degrees`.
    pub fn turn_towards(&mut self, target: Vec3, degrees: f32) {
        let Some(aim) = self.aim(target, Vec3::Y).filter(|_| degrees > 0.0) else { return };
        let before = unit(self.rotation()).unwrap_or(aim);
        // By axis and angle, since a slerp rounds a small turn away.
        let whole = signed_like(aim, before) * before.conjugate();
        let (angle, most) = (2.0 * whole.xyz().length().atan2(whole.w), degrees.to_radians());
        self.set_rotation(match whole.xyz().try_normalize() {
            Some(axis) if angle > most => Quat::from_axis_angle(axis, most) * before,
            _ => aim,
        });
    }

    /// Aims the entity's +Z at `target`, with its +Y towards `up`. Its own position does nothing.
    pub fn look_at_with_up(&mut self, target: Vec3, up: Vec3) {
        if let Some(aim) = self.aim(target, up) {
            self.set_rotation(aim);
        }
    }

    fn aim(&self, target: Vec3, up: Vec3) -> Option<Quat> {
        let reversed = self.local.local_scale.z.is_sign_negative();
        let forward = (target - self.position()).try_normalize()?;
        let forward = if reversed { -forward } else { forward };
        // Looking along `up`, it takes the roll that the shortest turn from +Z would leave.
        aiming(forward, up)
            .or_else(|| aiming(forward, Quat::from_rotation_arc(Vec3::Z, forward) * Vec3::Y))
    }
}
