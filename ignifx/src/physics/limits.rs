//! The numbers that the simulation accepts. Beyond them, `f32` arithmetic on volumes and inertia
//! overflows or vanishes.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3, Vec4};
use rapier3d::math::Pose;

use crate::{Code, Error, Result};

pub(super) const LENGTH: RangeInclusive<f32> = 1e-5..=1e6;
/// Below this, a scale counts as zero.
pub(super) const LEAST_SCALE: f32 = 1e-9;
pub(super) const MASS: RangeInclusive<f32> = 1e-9..=1e12;
pub(super) const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=1e9;
pub(super) const SIGNED: RangeInclusive<f32> = -1e9..=1e9;
pub(super) const SPEED: RangeInclusive<f32> = 0.0..=1e6;
const MOTION: RangeInclusive<f32> = -1e15..=1e15;

pub(super) fn number(code: Code, what: &str, value: f32, range: RangeInclusive<f32>) -> Result {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::new(code, format!("{what} is {value:?}, but must be from {least:?} to {most:?}")))
}

pub(super) fn vector(code: Code, what: &str, value: Vec3, range: RangeInclusive<f32>) -> Result {
    if value.to_array().iter().all(|it| range.contains(it)) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    let value = value.to_array();
    let message = format!("{what} is {value:?}, but each part must be from {least:?} to {most:?}");
    Err(Error::new(code, message))
}

/// Checks a velocity, force or impulse.
pub(super) fn motion(what: &str, value: Vec3) -> Result {
    vector(Code::BAD_MOTION, what, value, MOTION)
}

pub(super) fn pose(code: Code, position: Vec3, rotation: Quat) -> Result<Pose> {
    let Some(unit) = Vec4::from(rotation).try_normalize() else {
        return Err(Error::new(code, format!("the rotation is {rotation}, which is no rotation")));
    };
    vector(code, "the position", position, SIGNED)?;
    Ok(Pose::from_parts(position, Quat::from_vec4(unit)))
}
