//! Reading a joint's fields, whatever its type, and checking them.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

use super::{BallJoint, BallMotor, FixedJoint, HingeJoint, Motor, SliderJoint, SpringJoint};
use crate::physics::limits::{self, NOT_NEGATIVE, SIGNED};
use crate::physics::simulation::watch;
use crate::{Code, ComponentId, ComponentRef, EntityRef, Error, Result, Watcher, World};

/// For a force that may be left unbounded.
const FORCE: RangeInclusive<f32> = 0.0..=f32::INFINITY;
const STIFFNESS: RangeInclusive<f32> = 0.0..=1e15;

#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub connected_body: EntityRef,
    pub pin_to_world: bool,
    pub anchor: Vec3,
    pub connected_anchor: Option<Vec3>,
    pub collide_connected: bool,
    pub break_force: f32,
    pub break_torque: f32,
    pub axis: Vec3,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Fixed,
    Hinge(FreeAxis),
    Slider(FreeAxis),
    Ball { swing: Option<f32>, twist: Option<[f32; 2]>, motor: BallMotor, max_torque: f32 },
    Spring { rest_length: Option<f32>, stiffness: f32, damping: f32, max_length: Option<f32> },
}

/// The one way in which a hinge or a slider moves.
#[derive(Clone, Copy)]
pub(super) struct FreeAxis {
    pub limits: Option<[f32; 2]>,
    pub motor: Motor,
    pub max_force: f32,
}

fn ends(range: Option<&RangeInclusive<f32>>) -> Option<[f32; 2]> {
    range.map(|it| [*it.start(), *it.end()])
}

impl FreeAxis {
    fn new(limits: Option<&RangeInclusive<f32>>, motor: Motor, max_force: Option<f32>) -> Self {
        Self { limits: ends(limits), motor, max_force: max_force.unwrap_or(f32::INFINITY) }
    }
}

/// Lists each type of joint, with its axis and its [`Kind`].
macro_rules! joint_types {
    ($($type:ty: |$it:ident| $axis:expr, $kind:expr;)*) => {
        pub(in crate::physics) fn watch_all(world: &mut World, watcher: Watcher) -> Result {
            $(watch::<$type>(world, watcher)?;)*
            Ok(())
        }

        pub(in crate::physics) fn is_joint(world: &World, component: ComponentId) -> bool {
            $(world.downcast::<$type>(component).is_some())||*
        }

        /// Every joint that is switched on and wanted, unchecked.
        pub(super) fn live_joints(
            world: &World,
            is_wanted: impl Fn(ComponentId) -> bool,
        ) -> Vec<(ComponentId, Settings)> {
            let mut joints = Vec::new();
            $(joints.extend(world.query_refs::<$type>().filter_map(|joint: ComponentRef<$type>| {
                let $it = (is_wanted(joint.id()) && world.is_live(joint)).then(|| joint.get(world))??;
                Some((joint.id(), Settings {
                    connected_body: $it.connected_body,
                    pin_to_world: $it.pin_to_world,
                    anchor: $it.anchor,
                    connected_anchor: $it.connected_anchor,
                    collide_connected: $it.collide_connected,
                    break_force: $it.break_force.unwrap_or(f32::INFINITY),
                    break_torque: $it.break_torque.unwrap_or(f32::INFINITY),
                    axis: $axis,
                    kind: $kind,
                }))
            }));)*
            joints
        }
    };
}

joint_types! {
    FixedJoint: |it| Vec3::X, Kind::Fixed;
    HingeJoint: |it| it.axis,
        Kind::Hinge(FreeAxis::new(it.limits.as_ref(), it.motor, it.max_motor_torque));
    SliderJoint: |it| it.axis,
        Kind::Slider(FreeAxis::new(it.limits.as_ref(), it.motor, it.max_motor_force));
    BallJoint: |it| it.axis, Kind::Ball {
        swing: it.swing_limit,
        twist: ends(it.twist_limits.as_ref()),
        motor: it.motor,
        max_torque: it.max_motor_torque.unwrap_or(f32::INFINITY),
    };
    SpringJoint: |it| Vec3::X, Kind::Spring {
        rest_length: it.rest_length,
        stiffness: it.stiffness,
        damping: it.damping,
        max_length: it.max_length,
    };
}

fn number(what: &str, value: impl Into<Option<f32>>, range: RangeInclusive<f32>) -> Result {
    value.into().map_or(Ok(()), |value| limits::number(Code::BAD_JOINT, what, value, range))
}

fn check_limits(limits: Option<[f32; 2]>, is_angle: bool) -> Result {
    let Some([least, most]) = limits else { return Ok(()) };
    for end in [least, most] {
        number("a limit", end, if is_angle { -360.0..=360.0 } else { SIGNED })?;
    }
    let problem = if least > most {
        "but the lesser must come first"
    } else if is_angle && most - least > 360.0 {
        "which is more than one turn"
    } else {
        return Ok(());
    };
    Err(Error::new(Code::BAD_JOINT, format!("the limits are {least:?} to {most:?}, {problem}")))
}

impl Settings {
    pub fn can_break(&self) -> bool {
        self.break_force.min(self.break_torque).is_finite()
    }

    pub fn check(&self) -> Result {
        let code = Code::BAD_JOINT;
        limits::vector(code, "the anchor", self.anchor, SIGNED)?;
        let connected_anchor = self.connected_anchor.unwrap_or_default();
        limits::vector(code, "the connected anchor", connected_anchor, SIGNED)?;
        limits::vector(code, "the axis", self.axis, SIGNED)?;
        if self.axis.try_normalize().is_none() {
            return Err(Error::new(code, "the axis is zero, and so has no direction"));
        }
        number("the break force", self.break_force, FORCE)?;
        number("the break torque", self.break_torque, FORCE)?;
        match self.kind {
            Kind::Fixed => Ok(()),
            Kind::Hinge(free) => check_limits(free.limits, true).and_then(|()| free.check_motor()),
            Kind::Slider(free) => {
                check_limits(free.limits, false).and_then(|()| free.check_motor())
            }
            Kind::Ball { swing, twist, motor, max_torque } => {
                number("the motor's greatest torque", max_torque, FORCE)?;
                check_ball_motor(motor)?;
                number("the swing limit", swing, 0.0..=180.0)?;
                check_limits(twist, true)
            }
            Kind::Spring { rest_length, stiffness, damping, max_length } => {
                number("the rest length", rest_length, NOT_NEGATIVE)?;
                number("the max length", max_length, NOT_NEGATIVE)?;
                number("the stiffness", stiffness, STIFFNESS)?;
                number("the damping", damping, STIFFNESS)
            }
        }
    }
}

fn check_ball_motor(motor: BallMotor) -> Result {
    let check_target = |target: Quat| {
        let pose = limits::pose(Code::BAD_JOINT, Vec3::ZERO, target);
        pose.map(drop).map_err(|error| error.at("the motor's target"))
    };
    match motor {
        BallMotor::Off => Ok(()),
        BallMotor::Speed(speed) => {
            limits::vector(Code::BAD_JOINT, "the motor's speed", speed, SIGNED)
        }
        BallMotor::Servo { target, speed } => {
            check_target(target)?;
            number("the motor's speed", speed, FORCE)
        }
        BallMotor::Spring { target, stiffness, damping } => {
            check_target(target)?;
            number("the motor's stiffness", stiffness, STIFFNESS)?;
            number("the motor's damping", damping, STIFFNESS)
        }
    }
}

impl FreeAxis {
    fn check_motor(&self) -> Result {
        number("the motor's greatest force", self.max_force, FORCE)?;
        match self.motor {
            Motor::Off => Ok(()),
            Motor::Speed(speed) => number("the motor's speed", speed, SIGNED),
            Motor::Servo { target, speed } => {
                number("the motor's target", target, SIGNED)?;
                number("the motor's speed", speed, FORCE)
            }
            Motor::Spring { target, stiffness, damping } => {
                number("the motor's target", target, SIGNED)?;
                number("the motor's stiffness", stiffness, STIFFNESS)?;
                number("the motor's damping", damping, STIFFNESS)
            }
        }
    }
}
