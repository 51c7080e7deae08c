//! Making rotations of unit length, and carrying them through mirrored and stretched spaces.

use glam::{Mat3A, Quat, Vec3, Vec4};

/// The sine of the angle within which two directions are parallel, and their cross product noise.
const PARALLEL: f32 = 1e-5;

/// The rotation at unit length, unless it is zero or not finite. One that has it is kept bit for bit.
#[inline]
pub(super) fn unit(rotation: Quat) -> Option<Quat> {
    if (rotation.length_squared() - 1.0).abs() <= 1e-6 {
        return Some(rotation);
    }
    // Dividing first keeps the length from overflowing or vanishing.
    let parts = Vec4::from(rotation);
    (parts / parts.abs().max_element()).try_normalize().map(Quat::from_vec4)
}

/// The rotation that takes +Z to `forward`, and +Y as near to `up` as it then can.
pub(super) fn aiming(forward: Vec3, up: Vec3) -> Option<Quat> {
    let forward = forward.try_normalize()?;
    let right = Some(up.try_normalize()?.cross(forward)).filter(|it| it.length() > PARALLEL)?;
    let up = forward.cross(right).normalize();
    unit(Quat::from_rotation_axes(up.cross(forward), up, forward))
}

/// The rotation whose +Z and +Y are where `matrix` takes those of `rotation`. The matrix's inverse
/// undoes it, even if there is shear.
pub(super) fn through(matrix: &Mat3A, rotation: Quat) -> Option<Quat> {
    aiming(*matrix * (rotation * Vec3::Z), *matrix * (rotation * Vec3::Y))
}

/// The half turn that takes +Z and +Y where the signs of `scale` do.
pub(super) fn half_turn(scale: Vec3) -> Quat {
    match (scale.y.is_sign_negative(), scale.z.is_sign_negative()) {
        (false, false) => Quat::IDENTITY,
        (true, true) => Quat::from_xyzw(1.0, 0.0, 0.0, 0.0),
        (false, true) => Quat::from_xyzw(0.0, 1.0, 0.0, 0.0),
        (true, false) => Quat::from_xyzw(0.0, 0.0, 1.0, 0.0),
    }
}

/// -1 if `scale` mirrors, and so is more than its [`half_turn`]; otherwise 1.
pub(super) fn handedness(scale: Vec3) -> f32 {
    Vec3::ONE.copysign(scale).element_product()
}

/// The rotation as it looks with X reversed, if `scale` mirrors. It is its own inverse.
pub(super) fn reflected(rotation: Quat, scale: Vec3) -> Quat {
    let sign = handedness(scale);
    Quat::from_vec4(Vec4::from(rotation) * Vec4::new(1.0, sign, sign, 1.0))
}

/// Of the two quaternions for `rotation`, the one nearer to `other`.
pub(super) fn signed_like(rotation: Quat, other: Quat) -> Quat {
    if rotation.dot(other) < 0.0 { -rotation } else { rotation }
}
