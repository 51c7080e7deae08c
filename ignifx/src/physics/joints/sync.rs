//! Bringing rapier's joints into line with the components before a step, and reading them after.

use std::collections::BTreeMap;

use rapier3d::prelude::{
    GenericJoint, ImpulseJointHandle, JointAxis, PhysicsHooks, PhysicsWorld, RigidBodyHandle,
};
use rustc_hash::FxHashSet;

use super::assembly::Assemblies;
use super::constraint::{self, Effort};
use super::filter::{ExcludedPairs, Filtered};
use super::placement::{RestPose, Sides, has_body, pose_of};
use super::rows::Rows;
use super::settings::{Kind, Settings, live_joints};
use super::table::{self, JointLink};
use super::{JointBroken, JointState, Motor, load};
use crate::physics::simulation::Simulation;
use crate::{ComponentId, Entity, Result, World};

/// A joint that can take part in the coming step.
struct Wanted {
    id: ComponentId,
    entity: Entity,
    settings: Settings,
    sides: Sides,
    /// The connected body, unless that side is the world or a static collider; and its own.
    bodies: (Option<RigidBodyHandle>, RigidBodyHandle),
    joint: GenericJoint,
}

/// A joint that takes part in the present step.
pub(super) struct ActiveJoint {
    id: ComponentId,
    entity: Entity,
    connected: Option<Entity>,
    pub settings: Settings,
    pub handle: ImpulseJointHandle,
    /// The connected body, and its own.
    pub bodies: [RigidBodyHandle; 2],
    pub passes: usize,
}

/// What lasts from just before rapier's step until just after.
#[derive(Default)]
pub(in crate::physics) struct JointStep {
    joints: Vec<ActiveJoint>,
    assemblies: Assemblies,
    excluded: ExcludedPairs,
}

impl JointStep {
    /// `hooks`, for all but the pairs that joints keep from colliding.
    pub(in crate::physics) fn filter(&self, hooks: impl PhysicsHooks) -> impl PhysicsHooks {
        Filtered(hooks, &self.excluded)
    }
}

impl Simulation {
    /// Comes just before rapier's step, once every force has been applied.
    pub(in crate::physics) fn begin_joints(&mut self, world: &mut World, dt: f32) -> JointStep {
        self.rest_poses.retain(|&id, _| world.entity_of(id).is_some());
        let mut wanted = Vec::new();
        for (id, settings) in live_joints(world) {
            let entity = world.entity_of(id).filter(|&it| self.space_id_of(world, it) == self.top);
            let Some(entity) = entity else { continue };
            let reading = self.read_joint(world, id, entity, settings);
            wanted.extend(self.accept(world, id, reading).flatten());
        }

        let sleepers: FxHashSet<Entity> = self.sleepers.iter().copied().collect();
        let space = &mut self.spaces[self.top];
        let (rapier, mut step) = (&mut *space.rapier, JointStep::default());
        let (mut old, mut links) = (std::mem::take(&mut space.joints.links), BTreeMap::new());
        for wanted in &wanted {
            let connected = wanted.bodies.0.unwrap_or_else(|| space.joints.ground(rapier));
            let begins_asleep = sleepers.contains(&wanted.sides.body);
            let (link, active) =
                wanted.apply(rapier, old.remove(&wanted.id), connected, begins_asleep, dt);
            links.insert(wanted.id, link);
            step.joints.push(active);
        }
        old.into_values().for_each(|link| table::remove(rapier, link.handle));
        space.joints.links = links;

        for wanted in wanted.iter().filter(|it| it.bodies.0.is_none() && !it.joint.contacts_enabled)
        {
            let Some(member) = wanted.sides.connected.and_then(|it| self.members.get(&it)) else {
                continue;
            };
            step.excluded.extend(member.colliders.iter().map(|it| (wanted.bodies.1, it.handle)));
            table::set_filtered(rapier, wanted.bodies.1, true);
        }
        step.assemblies = Assemblies::prepare(rapier, &step.joints, dt);
        step
    }

    /// `None` while either side is out of the running state's space.
    fn read_joint(
        &mut self,
        world: &World,
        id: ComponentId,
        entity: Entity,
        settings: Settings,
    ) -> Result<Option<Wanted>> {
        settings.check()?;
        let remembered = self.rest_poses.get(&id).copied();
        let Some(sides) = Sides::of(world, entity, &settings, remembered.as_ref())? else {
            return Ok(None);
        };
        let remembered = remembered.filter(|it| it.sides == sides);
        let Some(rest) = remembered.or_else(|| RestPose::now(world, entity, sides)) else {
            return Ok(None);
        };
        let Some(bodies) = self.handles_of(world, sides) else { return Ok(None) };
        let mut frames = rest.frames(world, entity, &settings)?;
        if bodies.0.is_none() {
            // The collider reports its own bad pose.
            let Ok(outer) = pose_of(world, sides.connected_body) else { return Ok(None) };
            frames.local[0] = outer * frames.local[0];
        }
        self.rest_poses.insert(id, rest);
        let joint = constraint::build(&settings, &frames);
        Ok(Some(Wanted { id, entity, settings, sides, bodies, joint }))
    }

    fn handles_of(
        &self,
        world: &World,
        sides: Sides,
    ) -> Option<(Option<RigidBodyHandle>, RigidBodyHandle)> {
        let handle = |body| Some(self.record(body)?.in_space().filter(|it| it.0 == self.top)?.1);
        let connected = match sides.connected.zip(sides.connected_body) {
            Some((connected, _)) if !world.is_active_in_hierarchy(connected) => return None,
            Some((_, body)) if has_body(world, body) => Some(handle(body)?),
            Some((collider, _)) if self.space_id_of(world, collider) != self.top => return None,
            _ => None,
        };
        Some((connected, handle(sides.body)?))
    }

    /// Comes just after rapier's step. Notes how each joint stands, and which have broken.
    pub(in crate::physics) fn end_joints(&mut self, step: &JointStep, dt: f32) {
        let space = &mut self.spaces[self.top];
        let rapier = &*space.rapier;
        let impulses = load::impulses(rapier, &step.joints, &step.assemblies, dt);
        for (active, impulse) in step.joints.iter().zip(impulses) {
            let joint = rapier.impulse_joints.get(active.handle);
            let Some((joint, link)) = joint.zip(space.joints.links.get_mut(&active.id)) else {
                continue;
            };
            let bodies = active.bodies.map(|it| &rapier.bodies[it]);
            let rows = Rows::new(&joint.data, bodies);
            // One that sleeps goes on bearing what it did.
            let is_borne = bodies.iter().any(|it| it.is_dynamic());
            let earlier = if is_borne { link.state } else { JointState::default() };
            let (force, torque) = impulse
                .map_or((earlier.force, earlier.torque), |it| (it.force / dt, it.torque / dt));
            link.state = JointState {
                angle: rows.angle().to_degrees(),
                swing: rows.swing().to_degrees(),
                travel: rows.travel(),
                length: rows.offset().length(),
                force,
                torque,
            };
            let &ActiveJoint { id, entity, connected, ref settings, .. } = active;
            if force.length() > settings.break_force || torque.length() > settings.break_torque {
                self.rest_poses.remove(&id);
                let connected_body = connected;
                self.broken.push(JointBroken { entity, joint: id, connected_body, force, torque });
            }
        }
    }
}

impl Wanted {
    /// Adds the joint to rapier, or edits the one that is there.
    fn apply(
        &self,
        rapier: &mut PhysicsWorld,
        old: Option<JointLink>,
        connected: RigidBodyHandle,
        begins_asleep: bool,
        dt: f32,
    ) -> (JointLink, ActiveJoint) {
        let (bodies, mut joint) = ([connected, self.bodies.1], self.joint);
        let (motor, effort) = match self.settings.kind {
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

        let present =
            old.as_ref().and_then(|it| rapier.impulse_joints.get(it.handle)).filter(|it| {
                [it.body1(), it.body2()] == bodies
                    && it.data.contacts_enabled == joint.contacts_enabled
            });
        let (link, is_edited) = match (present.map(|it| it.data), old) {
            (Some(mut present), Some(link)) => {
                present.limits.iter_mut().for_each(|it| it.impulse = 0.0);
                present.motors.iter_mut().for_each(|it| it.impulse = 0.0);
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
                replaced.into_iter().for_each(|link| table::remove(rapier, link.handle));
                let handle = table::insert(rapier, bodies, joint);
                (JointLink { handle, motor, state: JointState::default() }, !begins_asleep)
            }
        };
        if is_edited || effort.is_moving {
            table::wake(rapier, bodies);
        }
        let &Self { id, entity, settings, sides: Sides { connected, .. }, .. } = self;
        let (handle, passes) = (link.handle, effort.passes);
        (link, ActiveJoint { id, entity, connected, settings, handle, bodies, passes })
    }
}
