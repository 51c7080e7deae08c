//! Adding one joint to rapier, or editing the one that is there.

use glam::{Quat, Vec3};
use rapier3d::prelude::{GenericJoint, ImpulseJoint, JointAxis, PhysicsWorld, RigidBodyHandle};
use smallvec::SmallVec;

use super::ball_motor::{self, MotorLink};
use super::constraint::{self, Effort};
use super::placement::Sides;
use super::rows::Rows;
use super::settings::{Kind, Settings};
use super::sync::ActiveJoint;
use super::table::{self, JointLink};
use super::{BallMotor, JointState, Motor};
use crate::{ComponentId, Entity};

/// A joint that can take part in the coming step.
pub(super) struct Wanted {
    pub id: ComponentId,
    pub entity: Entity,
    pub settings: Settings,
    pub sides: Sides,
    /// The connected body, unless that side is the world or a static collider; and its own.
    pub bodies: (Option<RigidBodyHandle>, RigidBodyHandle),
    pub joint: GenericJoint,
    /// Takes the axis of a turn from the entity's space to that of the joint's frames.
    pub from_entity: Quat,
}

/// The joint as it was before the solver wrote to it.
fn unsolved(joint: &ImpulseJoint) -> GenericJoint {
    let mut data = joint.data;
    data.limits.iter_mut().for_each(|it| it.impulse = 0.0);
    data.motors.iter_mut().for_each(|it| it.impulse = 0.0);
    data
}

impl Wanted {
    pub fn apply(
        &self,
        rapier: &mut PhysicsWorld,
        old: Option<JointLink>,
        connected: RigidBodyHandle,
        begins_asleep: bool,
        dt: f32,
    ) -> (JointLink, ActiveJoint) {
        let (bodies, mut joint) = ([connected, self.bodies.1], self.joint);
        let (motor, mut effort) = match self.settings.kind {
            Kind::Hinge(free) | Kind::Slider(free) if free.motor != Motor::Off => {
                let is_hinge = matches!(self.settings.kind, Kind::Hinge(_));
                let axis = if is_hinge { JointAxis::AngX } else { JointAxis::LinX };
                let rows = Rows::new(&joint, bodies.map(|it| &rapier.bodies[it]));
                (
                    (free.motor, free.max_force),
                    constraint::drive(&mut joint, &free, axis, &rows, dt),
                )
            }
            _ => ((Motor::Off, 0.0), Effort::default()),
        };

        let is_new = old.is_none();
        let present =
            old.as_ref().and_then(|it| rapier.impulse_joints.get(it.handle)).filter(|it| {
                [it.body1(), it.body2()] == bodies
                    && it.data.contacts_enabled == joint.contacts_enabled
            });
        let (mut link, mut is_edited) = match (present.map(unsolved), old) {
            (Some(mut present), Some(link)) => {
                if present != joint
                    && let Some(edited) = rapier.impulse_joints.get_mut(link.handle, false)
                {
                    edited.data = joint;
                }
                if motor.0 != Motor::Off {
                    present.motors = joint.motors;
                }
                let is_edited = present != joint || link.motor != motor;
                (JointLink { motor, ..link }, is_edited)
            }
            (_, replaced) => {
                replaced.into_iter().for_each(|link| link.remove(rapier));
                let handle = table::insert(rapier, bodies, joint);
                let state = JointState::default();
                (JointLink { handle, motor, ball_motor: None, state }, !begins_asleep)
            }
        };
        if let Kind::Ball { motor, max_torque, .. } = self.settings.kind {
            let before = link.ball_motor.map(|it| it.motor);
            effort = self.apply_ball_motor(rapier, &mut link, bodies, (motor, max_torque), dt);
            is_edited |= !is_new && link.ball_motor.map(|it| it.motor) != before;
        }
        if is_edited || effort.is_moving {
            table::wake(rapier, bodies);
        }
        let &Self { id, entity, settings, sides, .. } = self;
        let active = ActiveJoint {
            id,
            entity,
            sides,
            settings,
            handle: link.handle,
            motor: link.ball_motor.map(|it| it.handle),
            bodies,
            passes: effort.passes,
            excluded: SmallVec::new(),
            may_rest: false,
        };
        (link, active)
    }

    fn apply_ball_motor(
        &self,
        rapier: &mut PhysicsWorld,
        link: &mut JointLink,
        bodies: [RigidBodyHandle; 2],
        motor: (BallMotor, f32),
        dt: f32,
    ) -> Effort {
        let old = link.ball_motor.take();
        let torque = old.map_or(Vec3::ZERO, |it| it.torque);
        let (turned, sides) =
            (motor.0.turned(self.from_entity), bodies.map(|it| &rapier.bodies[it]));
        let driven = (motor.0 != BallMotor::Off)
            .then(|| ball_motor::drive(&self.joint, (turned, motor.1), torque, sides, dt));
        let Some((joint, effort)) = driven.flatten() else {
            old.into_iter().for_each(|it| table::remove(rapier, it.handle));
            return Effort::default();
        };
        let present =
            old.and_then(|it| Some((it.handle, unsolved(rapier.impulse_joints.get(it.handle)?))));
        let (handle, present) =
            present.unwrap_or_else(|| (table::insert(rapier, bodies, joint), joint));
        if present != joint
            && let Some(edited) = rapier.impulse_joints.get_mut(handle, false)
        {
            edited.data = joint;
        }
        link.ball_motor = Some(MotorLink { handle, motor, torque });
        effort
    }
}
