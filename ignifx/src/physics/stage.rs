//! Which stretch of the game's time a move or a force stands for.
//!
//! One made in the fixed loop stands for a step, and any other for a frame.

use super::simulation::{Simulation, with_simulation};
use crate::{AppBuilder, Capture, Phase, World};

/// Just before the renderer.
const END_ORDER: i32 = 890;

/// How far the frame has come.
#[derive(Clone, Copy, Default, PartialEq, Capture)]
pub(super) enum Stage {
    /// This includes the time between frames.
    #[default]
    BeforeSteps,
    Steps,
    AfterSteps,
}

pub(super) fn install(app: AppBuilder) -> AppBuilder {
    app.system(Phase::FixedUpdate.order(i32::MIN), begin_step)
        .system(Phase::FixedUpdate.order(i32::MAX), end_step)
        .system(Phase::Update.order(i32::MIN).when_paused(), begin_update)
        .system(Phase::PostUpdate.order(i32::MAX), before_late_update)
        .system(Phase::PreRender.order(END_ORDER), end_frame)
}

fn begin_step(world: &mut World, _: f32) {
    enter(world, Stage::Steps);
}

/// A move can be drawn between steps only if it is synced in its own.
fn end_step(world: &mut World, _: f32) {
    enter(world, Stage::Steps);
}

fn begin_update(world: &mut World, _: f32) {
    enter(world, Stage::AfterSteps);
}

/// A camera must not follow a rider's drawn pose to where its platform has jumped.
fn before_late_update(world: &mut World, _: f32) {
    if world.physics_state().simulation.is_some() && world.is_anything_gliding() {
        with_simulation(world, |_, _| {});
    }
}

fn end_frame(world: &mut World, _: f32) {
    enter(world, Stage::BeforeSteps);
}

/// Syncs what was done in the stage that ends.
fn enter(world: &mut World, next: Stage) {
    if world.physics_state().simulation.is_some() {
        with_simulation(world, |simulation, world| simulation.enter(world, next));
    }
}

impl Simulation {
    fn enter(&mut self, world: &mut World, next: Stage) {
        let time = world.time();
        if next == Stage::BeforeSteps && time.delta_time() > 0.0 {
            self.frame_lengths.push(time.unscaled_delta_time());
        }
        if self.stage != Stage::Steps {
            self.record_moves(world);
            self.record_forces(world);
        }
        match (self.stage, next) {
            (Stage::BeforeSteps, Stage::Steps) => self.spaces[self.top].hold_bumps(),
            (Stage::Steps, Stage::AfterSteps) => self.spaces[self.top].release_bumps(),
            _ => {}
        }
        self.stage = next;
    }
}
