//! Bringing rapier's joints into line with the components before a step, and reading them after.

use rapier3d::prelude::{
    ColliderHandle, ImpulseJointHandle, PhysicsHooks, PhysicsWorld, RigidBodyHandle,
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::apply::Wanted;
use super::assembly::Assemblies;
use super::ball_motor::MotorLink;
use super::filter::{ExcludedPairs, Filtered};
use super::placement::{RestPose, Sides, has_body, pose_of};
use super::resting::RestingJoints;
use super::rows::Rows;
use super::settings::{Settings, live_joints};
use super::{JointBroken, JointState, constraint, load, table};
use crate::physics::simulation::{Simulation, sort_dedup};
use crate::{ComponentId, Entity, Result, World};

/// A joint that takes part in the present step.
#[derive(Clone)]
pub(super) struct ActiveJoint {
    pub id: ComponentId,
    pub entity: Entity,
    pub sides: Sides,
    pub settings: Settings,
    pub handle: ImpulseJointHandle,
    /// A ball joint's motor.
    pub motor: Option<ImpulseJointHandle>,
    /// The connected body, and its own.
    pub bodies: [RigidBodyHandle; 2],
    pub passes: usize,
    /// The static colliders that its body passes through.
    pub excluded: SmallVec<[ColliderHandle; 2]>,
    /// Whether it began the step asleep, and a sync will tell of any change to its sides.
    pub may_rest: bool,
}

impl ActiveJoint {
    pub fn excluded_pairs(&self) -> impl Iterator<Item = (RigidBodyHandle, ColliderHandle)> {
        self.excluded.iter().map(|&it| (self.bodies[1], it))
    }
}

/// The joints of some whole assemblies, in the order of their ids.
pub(super) struct JointGroup {
    pub joints: Vec<ActiveJoint>,
    pub assemblies: Assemblies,
}

impl JointGroup {
    fn prepare(rapier: &mut PhysicsWorld, joints: Vec<ActiveJoint>, dt: f32) -> Self {
        Self { assemblies: Assemblies::prepare(rapier, &joints, dt), joints }
    }
}

/// What lasts from just before rapier's step until just after.
pub(in crate::physics) struct JointStep {
    group: JointGroup,
    excluded: ExcludedPairs,
    resting: RestingJoints,
}

impl JointStep {
    /// `hooks`, for all but the pairs that joints keep from colliding.
    pub(in crate::physics) fn filter(&self, hooks: impl PhysicsHooks) -> impl PhysicsHooks {
        Filtered(hooks, [&self.excluded, &self.resting.excluded])
    }
}

impl Simulation {
    /// Comes just before rapier's step, once every force has been applied.
    pub(in crate::physics) fn begin_joints(&mut self, world: &mut World, dt: f32) -> JointStep {
        self.rest_poses.retain(|&id, _| world.entity_of(id).is_some());
        let (mut resting, space) =
            (std::mem::take(&mut self.resting_joints), &self.spaces[self.top]);
        let is_there = |it| world.is_alive(it) && world.is_active_in_hierarchy(it);
        // A space that has been rebuilt has no links.
        resting.review((self.top, dt), |it| {
            !space.joints.links.is_empty()
                && it.is_asleep(&space.rapier)
                && world.is_live(it.id)
                && it.sides.connected.is_none_or(is_there)
        });
        let mut wanted = self.read_joints(world, |id| !resting.contains(id));
        let joined = resting
            .release(wanted.iter().flat_map(|it| it.bodies.0.into_iter().chain([it.bodies.1])));
        if !joined.is_empty() {
            wanted.extend(self.read_joints(world, |id| joined.contains(&id)));
        }
        wanted.sort_by_cached_key(|it| it.id);

        let sleepers: FxHashSet<Entity> = self.sleepers.iter().copied().collect();
        let space = &mut self.spaces[self.top];
        let (rapier, mut joints) = (&mut *space.rapier, Vec::new());
        for wanted in &wanted {
            let connected = wanted.bodies.0.unwrap_or_else(|| space.joints.ground(rapier));
            let begins_asleep = sleepers.contains(&wanted.sides.body);
            let old = space.joints.links.remove(&wanted.id);
            let (link, active) = wanted.apply(rapier, old, connected, begins_asleep, dt);
            space.joints.links.insert(wanted.id, link);
            joints.push(active);
        }
        space.joints.links.retain(|&id, link| {
            let holds =
                resting.contains(id) || joints.binary_search_by_key(&id, |it| it.id).is_ok();
            if !holds {
                link.remove(rapier);
            }
            holds
        });

        for joint in &mut joints {
            let member = joint.sides.connected.map(|it| self.members.get(&it));
            joint.may_rest = sleepers.is_empty()
                && joint.is_asleep(rapier)
                && member.is_none_or(|it| it.is_some());
            let is_filtered =
                space.joints.is_ground(joint.bodies[0]) && !joint.settings.collide_connected;
            if let Some(member) = member.flatten().filter(|_| is_filtered) {
                joint.excluded.extend(member.colliders.iter().map(|it| it.handle));
                table::set_filtered(rapier, joint.bodies[1], true);
            }
        }
        let excluded = joints.iter().flat_map(ActiveJoint::excluded_pairs).collect();
        JointStep { group: JointGroup::prepare(rapier, joints, dt), excluded, resting }
    }

    fn read_joints(
        &mut self,
        world: &mut World,
        is_due: impl Fn(ComponentId) -> bool,
    ) -> Vec<Wanted> {
        let mut wanted = Vec::new();
        for (id, settings) in live_joints(world, is_due) {
            let entity = world.entity_of(id).filter(|&it| self.space_id_of(world, it) == self.top);
            let Some(entity) = entity else { continue };
            let reading = self.read_joint(world, id, entity, settings);
            wanted.extend(self.accept(world, id, reading).flatten());
        }
        wanted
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
        Ok(Some(Wanted {
            id,
            entity,
            settings,
            sides,
            bodies,
            joint,
            from_entity: frames.from_entity,
        }))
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

    /// Comes just after rapier's step.
    pub(in crate::physics) fn end_joints(&mut self, step: JointStep, dt: f32) {
        let JointStep { group, mut resting, .. } = step;
        self.measure_joints(&group, dt);
        for woken in &resting.groups {
            if !woken.joints.iter().all(|it| it.is_asleep(&self.spaces[self.top].rapier)) {
                self.measure_joints(woken, dt);
            }
        }
        self.broken.sort_by_key(|it| it.joint);

        let rapier = &mut *self.spaces[self.top].rapier;
        for indices in group.assemblies.joints() {
            if indices
                .clone()
                .map(|it| &group.joints[it])
                .all(|it| it.may_rest && it.is_asleep(rapier))
            {
                let mut indices = Vec::from_iter(indices);
                sort_dedup(&mut indices);
                let joints = indices.into_iter().map(|it| group.joints[it].clone()).collect();
                resting.insert(JointGroup::prepare(rapier, joints, dt));
            }
        }
        self.resting_joints = resting;
    }

    /// Notes how each joint stands, and which have broken.
    fn measure_joints(&mut self, group: &JointGroup, dt: f32) {
        let space = &mut self.spaces[self.top];
        let rapier = &*space.rapier;
        let impulses = load::impulses(rapier, &group.joints, &group.assemblies, dt);
        for (active, impulse) in group.joints.iter().zip(impulses) {
            let joint = rapier.impulse_joints.get(active.handle);
            let Some((joint, link)) = joint.zip(space.joints.links.get_mut(&active.id)) else {
                continue;
            };
            let bodies = active.bodies.map(|it| &rapier.bodies[it]);
            let rows = Rows::new(&joint.data, bodies);
            if let Some(motor) = link.ball_motor.as_mut().filter(|_| impulse.is_some()) {
                let extra =
                    bodies.iter().map(|it| it.additional_solver_iterations()).fold(0, usize::max);
                let substeps = rapier.integration_parameters.num_solver_iterations + extra;
                motor.torque = MotorLink::last_impulse(motor.handle, rapier) * substeps as f32 / dt;
            }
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
            let &ActiveJoint { id, entity, sides, ref settings, .. } = active;
            if force.length() > settings.break_force || torque.length() > settings.break_torque {
                self.rest_poses.remove(&id);
                let connected_body = sides.connected;
                self.broken.push(JointBroken { entity, joint: id, connected_body, force, torque });
            }
        }
    }
}
