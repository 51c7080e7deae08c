//! One fixed step: run rapier, then move the entities.

use rapier3d::prelude::{RigidBody, RigidBodyHandle};

use super::bodies::clear_forces;
use super::contacts::{Candidate, EventCollector};
use super::frames::has_changed_shape;
use super::hooks::Hooks;
use super::joints::JointStep;
use super::kinematic::Ride;
use super::rolling::{Spins, spins_fast};
use super::simulation::{Simulation, failure};
use super::space::{BodyLink, Nesting, Space};
use super::{PhysicsSettings, limits};
use crate::{Code, Entity, Error, World};

/// The time between reviews of the bodies' speeds. Rapier lets a body sleep after half a second.
const REVIEW_SECONDS: f32 = 0.14;

impl Space {
    fn step(
        &mut self,
        space_id: usize,
        dt: f32,
        (joints, spins): (&JointStep, &Spins),
        candidates: &mut Vec<Candidate>,
    ) {
        let parameters = &mut self.rapier.integration_parameters;
        // Rapier's cap is silent, so it lies beyond our own limit.
        (parameters.dt, parameters.normalized_max_linear_velocity) =
            (dt, 2.0 * limits::SPEED.end());
        let events = EventCollector::new(space_id, candidates);
        self.scenery.prepare(&mut self.rapier);
        self.rapier.step_with_events(&joints.filter(Hooks(&self.scenery, spins)), &events);
    }
}

impl Simulation {
    /// Steps the running state's space. Pairs that began or ceased to touch go into `candidates`.
    pub(super) fn step(&mut self, world: &mut World, dt: f32, candidates: &mut Vec<Candidate>) {
        self.spaces[self.top].remove_retired();
        self.apply_gravity(world);
        self.draw_covered_riders(world);
        self.spaces[self.top].close_queries();
        if world.__shrinks_after_peaks() {
            self.shrink_after_peak();
        }
        self.apply_frame_forces(dt);
        let travels = self.advance_paths(dt);
        let passengers = self.board(world, &travels, dt);
        let joints = self.begin_joints(world, dt);
        let (top, sleepers, spins) = (self.top, self.take_sleepers(), self.take_spins());
        let space = &mut self.spaces[top];
        if space.is_empty() {
            return;
        }
        if !sleepers.is_empty() {
            space.settle(&sleepers, |space| space.step(top, 0.0, (&joints, &spins), candidates));
        }
        space.step(top, dt, (&joints, &spins), candidates);
        spins.give_back(space, dt);
        space.steps = space.steps.wrapping_add(1);
        while let Some(handle) = space.forced.pop() {
            if let Some(body) = space.rapier.bodies.get_mut(handle) {
                clear_forces(body);
            }
        }
        if !sleepers.is_empty() {
            space.wake_unsettled();
        }
        self.end_joints(joints, dt);
        self.release_quarantined(world);
        self.review_speeds(world, dt);
        let mut rides = self.rides(world, &travels);
        self.alight(world, &passengers, dt, &mut rides);
        self.end_travels(&travels);
        self.move_entities(world, &rides, candidates);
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
        if space.steps > 0 && old != self.settings.gravity {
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

    /// Stops the bodies that are past the limit, and keeps slow ones awake. Reading every body
    /// takes time, so it is done only in some steps.
    fn review_speeds(&mut self, world: &mut World, dt: f32) {
        let space = &mut self.spaces[self.top];
        let period = ((REVIEW_SECONDS / dt) as u64).max(1);
        if !space.steps.is_multiple_of(period) {
            return;
        }
        space.hook_turntables();
        let (most, seconds) = (*limits::SPEED.end(), (period as f32 + 0.5) * dt);
        let is_too_fast = |body: &RigidBody| body.linvel().length() > most;
        let has_path = |link: &BodyLink| self.paths.contains_key(&link.entity);
        let found = space.rapier.islands.active_bodies().filter(|&it| {
            let body = &space.rapier.bodies[it];
            match body.is_dynamic() {
                true => is_too_fast(body) || space.would_sleep_in_motion(it, seconds),
                false => body.is_moving() && !space.bodies.at(it).is_some_and(has_path),
            }
        });
        for handle in Vec::from_iter(found) {
            let body = &mut space.rapier.bodies[handle];
            if body.is_kinematic() {
                // Rounding gives a turned one a velocity, which would keep its riders awake for ever.
                body.sleep();
                continue;
            }
            body.wake_up(true);
            if is_too_fast(body) {
                body.set_vels(Default::default(), true);
                let message = format!("it went faster than {most:?} m/s, so it was stopped");
                let error = Error::new(Code::BAD_MOTION, message + "; use smaller forces");
                world.report(failure(error).on(space.bodies.of(handle).entity));
            }
        }
    }

    fn move_entities(
        &mut self,
        world: &mut World,
        rides: &[Ride],
        candidates: &mut Vec<Candidate>,
    ) {
        let space = &mut self.spaces[self.top];
        if space.rapier.islands.num_active_bodies() == 0 {
            return;
        }
        let (mut fast, dt) = (Vec::new(), space.rapier.integration_parameters.dt);
        for handle in space.rapier.islands.active_bodies() {
            let (body, link) = (&space.rapier.bodies[handle], space.bodies.of(handle));
            if spins_fast(body, dt) {
                space.spinning.push(link.entity);
            }
            if (link.is_continuous || space.has_moving_surface)
                && body.is_dynamic()
                && body.is_ccd_active()
            {
                fast.push(handle);
            } else if body.is_dynamic() && link.nesting != Nesting::Carried {
                write_back(world, body, link, &mut self.dirty);
            }
        }
        if !fast.is_empty() {
            space.stop_continuous(self.top, &fast, candidates);
        }
        for handle in fast {
            let (body, link) = (&space.rapier.bodies[handle], space.bodies.of(handle));
            if link.nesting != Nesting::Carried {
                write_back(world, body, link, &mut self.dirty);
            }
        }
        if !self.carried.is_empty() {
            self.move_carried(world);
        }
        rides.iter().for_each(|ride| ride.draw(world));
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
pub(super) fn write_back(
    world: &mut World,
    body: &RigidBody,
    link: &mut BodyLink,
    dirty: &mut Vec<Entity>,
) {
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
