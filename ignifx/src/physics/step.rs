//! One fixed step: run rapier, then move the entities.

use rapier3d::prelude::{RigidBody, RigidBodyHandle};

use super::bodies::clear_forces;
use super::contacts::{Candidate, EventCollector};
use super::frames::has_changed_shape;
use super::simulation::{Simulation, failure};
use super::space::{BodyLink, Nesting};
use super::{PhysicsSettings, limits};
use crate::{Code, Entity, Error, World};

impl Simulation {
    /// Steps the running state's space. Pairs that began or ceased to touch go into `candidates`.
    pub(super) fn step(&mut self, world: &mut World, dt: f32, candidates: &mut Vec<Candidate>) {
        self.spaces[self.top].remove_retired();
        self.apply_gravity(world);
        self.spaces[self.top].close_queries();
        if world.__shrinks_after_peaks() {
            self.shrink_after_peak();
        }
        let joints = self.begin_joints(world, dt);
        let space = &mut self.spaces[self.top];
        if space.is_empty() {
            return;
        }
        space.rapier.integration_parameters.dt = dt;
        space.scenery.prepare(&mut space.rapier);
        let events = EventCollector::new(self.top, candidates);
        space.rapier.step_with_events(&joints.filter(&space.scenery), &events);
        while let Some(handle) = space.forced.pop() {
            if let Some(body) = space.rapier.bodies.get_mut(handle) {
                clear_forces(body);
            }
        }
        self.end_joints(&joints, dt);
        self.release_quarantined(world);
        self.move_entities(world);
    }

    fn apply_gravity(&mut self, world: &mut World) {
        let wanted = world.resource::<PhysicsSettings>().gravity;
        match limits::motion("the gravity", wanted) {
            Ok(()) => self.settings.gravity = wanted,
            Err(error) => {
                world.resource_mut::<PhysicsSettings>().gravity = self.settings.gravity;
                world.report(failure(error.at("the earlier gravity is kept")));
            }
        }
        let space = &mut self.spaces[self.top];
        let old = std::mem::replace(&mut space.rapier.gravity, self.settings.gravity);
        // Before the first step, any sleeping body has `start_asleep`, and must stay so.
        if std::mem::replace(&mut space.has_stepped, true) && old != self.settings.gravity {
            space.rapier.wake_up_all(true);
        }
    }

    /// Rapier stops and disables a body whose motion overflows. It goes on from there, at rest.
    fn release_quarantined(&mut self, world: &mut World) {
        let space = &mut self.spaces[self.top];
        let stopped: Vec<RigidBodyHandle> = space.rapier.quarantine().bodies().to_vec();
        for handle in stopped {
            space.rapier.bodies[handle].set_enabled(true);
            let message = "its motion overflowed, so it was stopped; use smaller forces";
            let error = Error::new(Code::BAD_MOTION, message);
            world.report(failure(error).on(space.bodies.of(handle).entity));
        }
    }

    fn move_entities(&mut self, world: &mut World) {
        let space = &mut self.spaces[self.top];
        if space.rapier.islands.num_active_bodies() == 0 {
            return;
        }
        for handle in space.rapier.islands.active_bodies() {
            let (body, link) = (&space.rapier.bodies[handle], space.bodies.of(handle));
            if body.is_dynamic() && link.nesting != Nesting::Carried {
                write_back(world, body, link, &mut self.dirty);
            }
        }
        if !self.carried.is_empty() {
            self.move_carried(world);
        }
        // No game code has run since the last sync, so these are only the moves made here.
        if let Some(watcher) = world.physics_state().watcher {
            world.take_moved(watcher, |_, _| {});
        }
    }

    /// Beneath a moving body, a dynamic one keeps its world pose and any other follows its parent.
    fn move_carried(&mut self, world: &mut World) {
        let mut carried: Vec<_> = self.carried.iter().copied().collect();
        carried.sort_by_cached_key(|&entity| world.ancestors(entity).count());
        for entity in carried {
            let in_space = self.record(entity).and_then(|record| record.in_space());
            let Some((space_id, handle)) = in_space.filter(|it| it.0 == self.top) else { continue };
            let space = &mut self.spaces[space_id];
            let (body, link) = (&space.rapier.bodies[handle], space.bodies.of(handle));
            let displaced = world
                .pose(entity)
                .is_ok_and(|it| (it.position(), it.rotation()) != link.synced_pose);
            if body.is_dynamic() && (displaced || !body.is_sleeping()) {
                write_back(world, body, link, &mut self.dirty);
            } else if displaced {
                self.dirty.push(entity);
            }
        }
    }
}

/// Puts the entity where its body is.
#[inline]
fn write_back(world: &mut World, body: &RigidBody, link: &mut BodyLink, dirty: &mut Vec<Entity>) {
    let (entity, position, rotation) = (link.entity, body.translation(), *body.rotation());
    let Some(local) = world.transform_mut(entity) else { return };
    let before = *local;
    if link.nesting == Nesting::Root {
        (local.local_position, local.local_rotation) = (position, rotation);
        link.synced_pose = (position, rotation);
    } else {
        if let Ok(mut pose) = world.pose_mut(entity) {
            pose.set_position(position);
            pose.set_rotation(rotation);
        }
        link.synced_pose =
            world.pose(entity).map_or(link.synced_pose, |it| (it.position(), it.rotation()));
        if has_changed_shape(world, entity, before.local_rotation) {
            dirty.extend(world.descendants(entity).chain([entity]));
        }
    }
    if link.interpolates {
        world.glide_from(entity, &before);
    }
}
