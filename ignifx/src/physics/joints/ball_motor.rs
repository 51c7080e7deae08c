//! The motor of a ball joint.
//!
//! Rapier ignores motors on the axes that a swing limit couples, and reads their angles one by one,
//! which fails for a large turn. So the motor is a second joint with no locks. Its two frames are
//! put together before each step, and it is told the way from there.

use glam::{Mat3, Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::prelude::{
    GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, JointMotor, PhysicsWorld, RigidBody,
};

use super::BallMotor;
use super::constraint::{self, Effort, SERVO_GAIN, SERVO_TOLERANCE, wrapped};
use super::rows::Rows;
use crate::Capture;

/// A ball joint's motor in rapier.
#[derive(Clone, Copy, Capture)]
pub(super) struct MotorLink {
    pub handle: ImpulseJointHandle,
    /// With its greatest torque, as last seen.
    pub motor: (BallMotor, f32),
    /// What it gave the joint's own body at the end of the last step, in the world.
    pub torque: Vec3,
}

impl MotorLink {
    /// What it gave the joint's own body in the solver's last substep.
    pub fn last_impulse(handle: ImpulseJointHandle, rapier: &PhysicsWorld) -> Vec3 {
        rapier.impulse_joints.get(handle).map_or(Vec3::ZERO, |joint| {
            let bodies = [joint.body1(), joint.body2()].map(|it| &rapier.bodies[it]);
            Rows::new(&joint.data, bodies).last_impulse(joint).torque
        })
    }
}

impl BallMotor {
    /// The same motor in another space.
    pub(super) fn turned(mut self, by: Quat) -> Self {
        match &mut self {
            Self::Off => {}
            Self::Speed(speed) => *speed = by * *speed,
            Self::Servo { target, .. } | Self::Spring { target, .. } => {
                *target = by * target.normalize() * by.conjugate();
            }
        }
        self
    }
}

/// The rotation vector of the short way from one rotation to another.
fn between(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.conjugate();
    let angle = 2.0 * turn.xyz().length().atan2(turn.w.abs());
    turn.xyz().normalize_or_zero() * angle.copysign(turn.w)
}

/// A ball joint's limits. Its angles are a vector: the twist in X, and the swing in Y and Z.
struct Limits {
    swing: Option<f32>,
    twist: Option<[f32; 2]>,
}

impl Limits {
    fn of(joint: &GenericJoint) -> Option<Self> {
        let swing = joint.limits(JointAxis::AngY).map(|it| it.max);
        let twist = joint.limits(JointAxis::AngX).map(|it| [it.min, it.max]);
        (swing.is_some() || twist.is_some()).then_some(Self { swing, twist })
    }

    fn angles(&self, turn: Quat) -> Vec3 {
        let middle = self.twist.map_or(0.0, |[least, most]| least.midpoint(most));
        let twist = wrapped(2.0 * turn.x.atan2(turn.w), middle);
        between(Quat::from_rotation_x(twist), turn).with_x(twist)
    }

    fn clamp(&self, angles: Vec3) -> Vec3 {
        let twist = self.twist.map_or(angles.x, |[least, most]| angles.x.clamp(least, most));
        angles.with_x(0.0).clamp_length_max(self.swing.unwrap_or(f32::INFINITY)).with_x(twist)
    }

    /// The way from `turn` to other angles. The shortest might lead through a limit.
    fn way(&self, turn: Quat, to: Vec3) -> Vec3 {
        const PART: f32 = 0.05;
        let rotation =
            |it: Vec3| Quat::from_scaled_axis(it.with_x(0.0)) * Quat::from_rotation_x(it.x);
        let from = self.angles(turn);
        let to = if self.twist.is_some() { to } else { to.with_x(wrapped(to.x, from.x)) };
        between(rotation(from), rotation(from.lerp(to, PART))) / PART
    }
}

/// The second joint for a step of `dt`. `motor` is in the space of the first joint's frames.
pub(super) fn drive(
    joint: &GenericJoint,
    (motor, max_torque): (BallMotor, f32),
    last_torque: Vec3,
    bodies: [&RigidBody; 2],
    dt: f32,
) -> Option<(GenericJoint, Effort)> {
    let rest = bodies[0].rotation() * joint.local_frame1.rotation;
    let turn = rest.conjugate() * bodies[1].rotation() * joint.local_frame2.rotation;
    // Rapier solves the three axes in turn, which is quickest along those of the lighter side.
    let give = |body: &RigidBody| {
        let inverse = body.mass_properties().local_mprops.inv_principal_inertia;
        if body.is_dynamic() { inverse.max_element() } else { 0.0 }
    };
    let lighter = bodies[usize::from(give(bodies[1]) >= give(bodies[0]))];
    let principal = lighter.mass_properties().local_mprops.principal_inertia_local_frame;
    let frame = lighter.rotation() * principal;
    let into_frame = frame.conjugate() * rest;
    let [alone, joined] = Rows::new(joint, bodies).inverse_inertias(frame);
    // A frozen axis would leave it with no inverse.
    let floor = joined.diagonal().max_element() * 1e-5;
    let solve = |softness: f32, speed: Vec3| {
        let matrix = joined + Mat3::from_diagonal(Vec3::splat(floor + softness));
        let size = matrix.diagonal().max_element();
        (matrix / size).inverse() * speed / size
    };

    let limits = Limits::of(joint);
    let way_to = |target: Quat, stops: bool| {
        let Some(limits) = &limits else { return into_frame * between(turn, target) };
        let angles = limits.angles(target);
        into_frame * limits.way(turn, if stops { limits.clamp(angles) } else { angles })
    };
    let at_speed = |speed: Vec3| speed.to_array().map(constraint::at_speed);
    let (motors, speed, softness, is_moving) = match motor {
        BallMotor::Off => return None,
        BallMotor::Speed(speed) => {
            let wanted = speed.map(f32::to_radians);
            // It stops at a limit, which it would otherwise fight with all its torque.
            let time = (dt / SERVO_GAIN).min(wanted.length().recip());
            let ahead = Quat::from_scaled_axis(wanted * time) * turn;
            let is_stopped = |it: &Limits| it.clamp(it.angles(ahead)) != it.angles(ahead);
            let room = limits.as_ref().is_some_and(is_stopped).then(|| way_to(ahead, true));
            let speed = room.map_or(into_frame * wanted, |it| it / time);
            let has_room = room.is_none_or(|it| it.length() > SERVO_TOLERANCE);
            (at_speed(speed), speed, 0.0, wanted != Vec3::ZERO && has_room)
        }
        BallMotor::Servo { target, speed } => {
            let (direction, way) = way_to(target, true).normalize_and_length();
            // No faster than half its torque can stop it from. `min` skips a NaN.
            let stoppable = (max_torque * way / solve(0.0, direction).length()).sqrt();
            let allowed = (way * SERVO_GAIN / dt).min(speed.to_radians()).min(stoppable);
            let speed = direction * allowed;
            (at_speed(speed), speed, 0.0, allowed > 0.0 && way > SERVO_TOLERANCE)
        }
        BallMotor::Spring { target, stiffness, damping } => {
            // Rapier would take more than half a turn the other way round.
            let way = way_to(target, false).clamp_length_max(3.0);
            let (stiffness, damping) = (stiffness.to_degrees(), damping.to_degrees());
            let motors = way.to_array().map(|it| constraint::spring(it, stiffness, damping));
            let softness = (stiffness * dt + damping).recip();
            (motors, way * stiffness * softness, softness, false)
        }
    };

    let spin = frame.conjugate() * (bodies[1].angvel() - bodies[0].angvel());
    let unaided = spin / dt - joined * (frame.conjugate() * last_torque);
    let bounds = share(max_torque, solve(softness / dt, speed / dt - unaided));
    let mut second = GenericJoint::new(JointAxesMask::empty());
    [second.local_frame1, second.local_frame2] =
        bodies.map(|it| Pose::from_parts(Vec3::ZERO, it.rotation().conjugate() * frame));
    for (index, axis) in [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ].into_iter().enumerate()
    {
        let motor = JointMotor { max_force: bounds[index], ..motors[index]? };
        constraint::set_motor(&mut second, axis, Some(motor));
    }
    let passes = |axis: usize| constraint::passes(alone.col(axis)[axis], joined.col(axis)[axis]);
    let passes = (0..3).map(passes).fold(0, usize::max);
    Some((second, Effort { is_moving: is_moving && max_torque > 0.0, passes }))
}

/// Rapier bounds each axis apart. These bounds make `most` together, whichever way the joint turns:
/// each axis has what it is expected to need, and a third of what is left.
fn share(most: f32, expected: Vec3) -> Vec3 {
    let part =
        (expected / most.max(expected.length())).map(|it| if it.is_nan() { 0.0 } else { it });
    let spare = (1.0 - part.length_squared()).max(0.0) / 3.0;
    (part * part + spare).map(|it| (it.sqrt() * most).min(f32::MAX))
}
