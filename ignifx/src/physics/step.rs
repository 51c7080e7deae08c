//! One fixed step: run rapier, then move the entities.

use rapier3d::prelude::{RigidBody, RigidBodyHandle};

use super::contacts::{Clue, Listener};
use super::seams::Seams;
use super::simulation::{Simulation, failure};
use super::space::{BodyLink, Nesting};
use super::{PhysicsSettings, limits};
use crate::{Code, Error, World};

impl Simulation {
    /// Advances the running state's space, and adds to `clues` the pairs that began or ceased to touch.
    pub(super) fn step(&mut self, world: &mut World, dt: f32, clues: &mut Vec<Clue>) {
        self.apply_gravity(world);
        let space = &mut self.spaces[self.top];
        space.close_queries();
        if space.is_empty() {
            return;
        }
        space.rapier.integration_parameters.dt = dt;
        let listener = Listener::new(self.top, clues);
        space.rapier.step_with_events(&Seams, &listener);
        while let Some(handle) = space.forced.pop() {
            if let Some(body) = space.rapier.bodies.get_mut(handle) {
                body.reset_forces(false);
                body.reset_torques(false);
            }
        }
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
        let rapier = &mut self.spaces[self.top].rapier;
        if rapier.gravity != self.settings.gravity {
            rapier.gravity = self.settings.gravity;
            // Before the first step, what sleeps was asked to.
            if self.spaces[self.top].has_stepped {
                self.spaces[self.top].rapier.wake_up_all(true);
            }
        }
        self.spaces[self.top].has_stepped = true;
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
                follow(world, body, link);
            }
        }
        if !self.carried.is_empty() {
            self.move_carried(world);
        }
        // No game code has run since the feed was read, so these are only the moves made here.
        if let Some(watcher) = world.physics_state().watcher {
            world.take_moved(watcher, |_, _| {});
        }
    }

    /// Beneath a moving body, a dynamic one keeps its own course and any other is taken along.
    fn move_carried(&mut self, world: &mut World) {
        let mut carried: Vec<_> = self.carried.iter().copied().collect();
        carried.sort_by_cached_key(|&entity| world.ancestors(entity).count());
        for entity in carried {
            let place = self.record(entity).and_then(|record| record.place());
            let Some((level, handle)) = place.filter(|place| place.0 == self.top) else { continue };
            let space = &mut self.spaces[level];
            let (body, link) = (&space.rapier.bodies[handle], space.bodies.of(handle));
            let displaced =
                world.pose(entity).is_ok_and(|it| (it.position(), it.rotation()) != link.seen);
            if body.is_dynamic() && (displaced || !body.is_sleeping()) {
                follow(world, body, link);
            } else if displaced {
                self.dirty.push(entity);
            }
        }
    }
}

/// Puts the entity where its body is.
#[inline]
fn follow(world: &mut World, body: &RigidBody, link: &mut BodyLink) {
    let (entity, position, rotation) = (link.entity, body.translation(), *body.rotation());
    let Some(local) = world.transform_mut(entity) else { return };
    let before = *local;
    if link.nesting == Nesting::Root {
        (local.local_position, local.local_rotation) = (position, rotation);
        link.seen = (position, rotation);
    } else {
        if let Ok(mut pose) = world.pose_mut(entity) {
            pose.set_position(position);
            pose.set_rotation(rotation);
        }
        link.seen = world.pose(entity).map_or(link.seen, |it| (it.position(), it.rotation()));
    }
    if link.glides {
        world.glide_from(entity, &before);
    }
}
