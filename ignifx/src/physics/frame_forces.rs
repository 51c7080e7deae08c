//! Spreads the forces of a frame over the steps that follow it.

use glam::Vec3;

use super::simulation::Simulation;
use super::stage::Stage;
use crate::{Capture, World};

/// The forces on one body. Each pair is a force and a torque, or the impulses of those.
#[derive(Default, Capture)]
pub(super) struct FrameForces {
    /// In this frame.
    pub(super) added: [Vec3; 2],
    /// What earlier frames have yet to give it, and over how long.
    impulse: [Vec3; 2],
    seconds: f32,
    /// That is from a frame in which no time passed, and the next such frame replaces it.
    is_timeless: bool,
}

impl Simulation {
    pub(super) fn record_forces(&mut self, world: &World) {
        if self.frame_forces.is_empty() {
            return;
        }
        let (length, step) = (world.time().delta_time(), world.time().fixed_delta_time());
        let mut all = std::mem::take(&mut self.frame_forces);
        for (&entity, forces) in all.iter_mut().filter(|it| it.1.added != [Vec3::ZERO; 2]) {
            if length > 0.0 && self.running_body(entity).is_some() {
                let added = std::mem::take(&mut forces.added);
                forces.impulse = [0, 1].map(|it| forces.impulse[it] + added[it] * length);
                // What is left from a long frame is made up soon, and not carried along for ever.
                (forces.seconds, forces.is_timeless) = (forces.seconds.min(step) + length, false);
            } else if self.stage == Stage::AfterSteps {
                let impulse = std::mem::take(&mut forces.added).map(|it| it * step);
                if forces.is_timeless || forces.seconds == 0.0 {
                    (forces.impulse, forces.seconds, forces.is_timeless) = (impulse, step, true);
                }
            }
        }
        self.frame_forces = all;
    }

    /// Gives each body its share for the coming step.
    pub(super) fn apply_frame_forces(&mut self, dt: f32) {
        if self.frame_forces.is_empty() {
            return;
        }
        let mut all = std::mem::take(&mut self.frame_forces);
        all.retain(|&entity, forces| {
            let Some(handle) = self.running_body(entity) else { return true };
            let share = (dt / forces.seconds).min(1.0);
            let [force, torque] = forces.impulse.map(|it| it * share / dt);
            let space = &mut self.spaces[self.top];
            space.rapier.bodies[handle].add_force(force, true);
            space.rapier.bodies[handle].add_torque(torque, true);
            space.forced.push(handle);
            forces.impulse = forces.impulse.map(|it| it * (1.0 - share));
            forces.seconds = (forces.seconds - dt).max(0.0);
            forces.seconds > 0.0 || forces.added != [Vec3::ZERO; 2]
        });
        self.frame_forces = all;
    }
}
