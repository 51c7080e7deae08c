//! Turning a joint's settings into rapier's constraint.

use std::f32::consts::{PI, TAU};

use rapier3d::prelude::{GenericJoint, JointAxesMask, JointAxis, JointMotor, MotorModel};

use super::Motor;
use super::placement::Frames;
use super::rows::Rows;
use super::settings::{FreeAxis, Kind, Settings};

/// How much of its way a servo has left to go that it covers in one step.
pub(super) const SERVO_GAIN: f32 = 0.5;
/// In radians or metres. A servo that is this near its target lets its bodies sleep.
pub(super) const SERVO_TOLERANCE: f32 = 1e-3;

/// The joint, but for its `motor`.
pub(super) fn build(settings: &Settings, frames: &Frames) -> GenericJoint {
    let mut joint = GenericJoint::new(match settings.kind {
        Kind::Fixed => JointAxesMask::LOCKED_FIXED_AXES,
        Kind::Hinge(_) => JointAxesMask::LOCKED_REVOLUTE_AXES,
        Kind::Slider(_) => JointAxesMask::LOCKED_PRISMATIC_AXES,
        Kind::Ball { .. } => JointAxesMask::LOCKED_SPHERICAL_AXES,
        Kind::Spring { .. } => JointAxesMask::empty(),
    });
    [joint.local_frame1, joint.local_frame2] = frames.local;
    joint.contacts_enabled = settings.collide_connected;
    let mut limit = |axis, limits: Option<[f32; 2]>| {
        if let Some(limits) = limits {
            joint.set_limits(axis, limits);
        }
    };
    match settings.kind {
        Kind::Fixed => {}
        Kind::Hinge(free) => limit(JointAxis::AngX, angular(free.limits)),
        Kind::Slider(free) => limit(JointAxis::LinX, free.limits),
        Kind::Ball { swing, twist, .. } => {
            limit(JointAxis::AngX, angular(twist));
            // The swing is never negative, so the lower limit is out of its reach.
            limit(JointAxis::AngY, swing.map(|it| [-PI, it.to_radians()]));
            joint.coupled_axes.set(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z, swing.is_some());
        }
        Kind::Spring { rest_length, stiffness, damping, max_length } => {
            limit(JointAxis::LinX, max_length.map(|it| [0.0, it]));
            joint.coupled_axes = JointAxesMask::LIN_AXES;
            let motor = spring(rest_length.unwrap_or(frames.rest_length), stiffness, damping);
            set_motor(&mut joint, JointAxis::LinX, motor);
        }
    }
    joint
}

/// In radians. A whole turn is no limit.
fn angular(limits: Option<[f32; 2]>) -> Option<[f32; 2]> {
    limits.filter(|[least, most]| most - least < 360.0).map(|it| it.map(f32::to_radians))
}

/// The same angle, within half a turn of `middle`.
pub(super) fn wrapped(angle: f32, middle: f32) -> f32 {
    angle - ((angle - middle) / TAU).round() * TAU
}

/// Rapier would take one with no stiffness and no damping for a lock.
pub(super) fn spring(target_pos: f32, stiffness: f32, damping: f32) -> Option<JointMotor> {
    let model = MotorModel::ForceBased;
    let motor = JointMotor { target_pos, stiffness, damping, model, ..JointMotor::default() };
    (stiffness + damping > 1e-9).then_some(motor)
}

pub(super) fn at_speed(target_vel: f32) -> Option<JointMotor> {
    Some(JointMotor { target_vel, damping: 1e9, ..JointMotor::default() })
}

pub(super) fn set_motor(joint: &mut GenericJoint, axis: JointAxis, motor: Option<JointMotor>) {
    joint.motor_axes.set(axis.into(), motor.is_some());
    joint.motors[axis as usize] = motor.unwrap_or_default();
}

/// What a motor needs for the coming step.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    /// Whether it still has somewhere to go, however slowly, so that its bodies must not sleep.
    pub is_moving: bool,
    /// Extra passes of the solver.
    pub passes: usize,
}

/// Sets the motor of a hinge or a slider for a step of `dt`, from where the joint is now.
pub(super) fn drive(
    joint: &mut GenericJoint,
    free: &FreeAxis,
    axis: JointAxis,
    rows: &Rows,
    dt: f32,
) -> Effort {
    let is_hinge = axis == JointAxis::AngX;
    let (unit, position) = if is_hinge { (PI / 180.0, rows.angle()) } else { (1.0, rows.travel()) };
    let limits = joint.limits(axis).map(|it| [it.min, it.max]);
    let way_to = |target: f32| match limits {
        Some([least, most]) => target.clamp(least, most) - position,
        None if is_hinge => wrapped(target - position, 0.0),
        None => target - position,
    };
    let [alone, joined] = rows.inverse_masses(axis);
    let (motor, is_moving) = match free.motor {
        Motor::Off => return Effort::default(),
        Motor::Speed(speed) => {
            // It stops at a limit, which it would otherwise fight with all its force.
            let [back, ahead] =
                limits.map_or([f32::MIN, f32::MAX], |it| it.map(|end| end - position));
            let room = if speed < 0.0 { -back } else { ahead }.max(0.0);
            let allowed = (speed.abs() * unit).min(room * SERVO_GAIN / dt);
            (at_speed(allowed.copysign(speed)), speed != 0.0 && room > SERVO_TOLERANCE)
        }
        Motor::Servo { target, speed } => {
            let way = way_to(target * unit);
            // No faster than half its force can stop it from. `min` skips the NaN of 0 × infinity.
            let stoppable = (free.max_force * joined * way.abs()).sqrt();
            let allowed = (way.abs() * SERVO_GAIN / dt).min(speed * unit).min(stoppable);
            (at_speed(allowed.copysign(way)), allowed > 0.0 && way.abs() > SERVO_TOLERANCE)
        }
        Motor::Spring { target, stiffness, damping } => {
            let mut target = target * unit;
            if is_hinge {
                // Rapier pulls the short way round, which may lead through a limit.
                let near = limits.map_or(target, |_| target.clamp(position - 3.0, position + 3.0));
                target = wrapped(near, 0.0);
            }
            (spring(target, stiffness / unit, damping / unit), false)
        }
    };
    let max_force = free.max_force.min(f32::MAX);
    set_motor(joint, axis, motor.map(|it| JointMotor { max_force, ..it }));
    Effort { is_moving: is_moving && max_force > 0.0, passes: passes(alone, joined) }
}

/// Rapier solves a motor as if nothing else held the bodies. With the weight out on a lever, each
/// pass closes only `joined / alone` of the gap, by their inverse masses, and the lever would sag.
pub(super) fn passes(alone: f32, joined: f32) -> usize {
    if joined > 0.0 { (4.0 * (alone / joined - 1.0)) as usize } else { 0 }
}
