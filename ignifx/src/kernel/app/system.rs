//! Code that runs on the whole world, once per phase.

use std::any::Any;
use std::ops::RangeBounds;

use crate::kernel::error::panics::drop_each;
use crate::kernel::world::short_name;
use crate::{Failure, FailureSource, Mode, Outcome, Phase, Result, World};

/// Code that runs on the whole world at a fixed point in each frame.
///
/// Any `FnMut(&mut World, f32)` that returns `()` or a `Result` is one. Implement the trait for a
/// system that also needs to know when the app starts and ends.
///
/// ```
/// use ignifx::prelude::*;
///
/// fn rain(world: &mut World, _dt: f32) {
///     world.spawn("Drop");
/// }
///
/// let mut app = App::builder().system(Phase::PostUpdate.order(10), rain).build()?;
/// app.step(0.1)?;
/// assert_eq!(app.world().entity_count(), 1);
/// # Ok::<(), ignifx::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "a system is a function like `fn gravity(world: &mut World, dt: f32)`, or a type that \
            implements `System`",
    note = "a `#[game_system]` struct is added with `game_system` or `create_system`"
)]
pub trait System: Any {
    /// Runs the system. `dt` is the fixed step in [`Phase::FixedUpdate`], and otherwise the frame's
    /// scaled delta.
    ///
    /// # Errors
    /// An error goes to the app's error handlers.
    fn run(&mut self, world: &mut World, dt: f32) -> Result;

    /// Runs once, when the world exists and before any frame.
    ///
    /// # Errors
    /// An error goes to the app's error handlers.
    fn on_init(&mut self, _world: &mut World) -> Result {
        Ok(())
    }

    /// Runs once when the app ends, after its entities are gone, last system first.
    ///
    /// # Errors
    /// An error goes to the app's error handlers.
    fn on_destroy(&mut self, _world: &mut World) -> Result {
        Ok(())
    }
}

impl<R: Outcome, F: FnMut(&mut World, f32) -> R + 'static> System for F {
    fn run(&mut self, world: &mut World, dt: f32) -> Result {
        self(world, dt).into_result()
    }
}

/// When a system runs. A [`Phase`] converts to one with order 0, for play mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Stage {
    phase: Phase,
    order: i32,
    when_paused: bool,
    /// The one mode that it runs in, if not both.
    mode: Option<Mode>,
}

impl From<Phase> for Stage {
    fn from(phase: Phase) -> Self {
        Self { phase, order: 0, when_paused: false, mode: Some(Mode::Play) }
    }
}

impl Phase {
    /// This phase, at `order`. Lower runs first; equal orders run as registered.
    pub fn order(self, order: i32) -> Stage {
        Stage { order, ..self.into() }
    }

    /// This phase, also while paused. Only [`Phase::Update`] needs it.
    pub fn when_paused(self) -> Stage {
        Stage::from(self).when_paused()
    }

    /// This phase, in edit mode as well as in play mode.
    pub fn in_edit_mode(self) -> Stage {
        Stage::from(self).in_edit_mode()
    }

    /// This phase, in edit mode and not in play mode.
    pub fn only_in_edit_mode(self) -> Stage {
        Stage::from(self).only_in_edit_mode()
    }
}

impl Stage {
    /// Keeps a [`Phase::Update`] system running while the app is paused.
    pub fn when_paused(self) -> Self {
        Self { when_paused: true, ..self }
    }

    /// Runs the system in edit mode as well as in play mode.
    pub fn in_edit_mode(self) -> Self {
        Self { mode: None, ..self }
    }

    /// Runs the system in edit mode and not in play mode.
    pub fn only_in_edit_mode(self) -> Self {
        Self { mode: Some(Mode::Edit), ..self }
    }
}

struct Entry {
    stage: Stage,
    name: &'static str,
    system: Box<dyn System>,
}

impl Entry {
    fn call(
        &mut self,
        world: &mut World,
        call: impl FnOnce(&mut dyn System, &mut World) -> Result,
    ) {
        if world.is_placeholder() {
            return;
        }
        if let Err(error) = world.catch_panics(|world| call(&mut *self.system, world)) {
            world.report(Failure::new(FailureSource::System, self.name, error));
        }
    }
}

#[derive(Default)]
pub(super) struct Systems {
    /// In registration order.
    entries: Vec<Entry>,
    /// For each phase, positions in `entries`, in running order.
    by_phase: [Vec<usize>; Phase::PreRender as usize + 1],
}

impl Systems {
    pub(super) fn add<S: System>(&mut self, stage: Stage, system: S) {
        let name = short_name::<S>();
        let name = if name.starts_with('{') { "a system" } else { name };
        let list = &mut self.by_phase[stage.phase as usize];
        let position = list.partition_point(|&it| self.entries[it].stage.order <= stage.order);
        list.insert(position, self.entries.len());
        self.entries.push(Entry { stage, name, system: Box::new(system) });
    }

    pub(super) fn find<S: System>(&mut self) -> Option<&mut S> {
        self.entries.iter_mut().find_map(|it| (&mut *it.system as &mut dyn Any).downcast_mut())
    }

    pub(super) fn init(&mut self, world: &mut World) {
        self.entries.iter_mut().for_each(|entry| entry.call(world, System::on_init));
    }

    /// Runs the systems of the world's current phase whose order is in `orders`.
    pub(super) fn run(&mut self, world: &mut World, orders: impl RangeBounds<i32>) {
        let Some(phase) = world.phase() else { return };
        for &position in &self.by_phase[phase as usize] {
            let entry = &mut self.entries[position];
            let (time, stage) = (world.time(), entry.stage);
            let due =
                orders.contains(&stage.order) && stage.mode.is_none_or(|it| it == world.mode());
            if due && (phase != Phase::Update || stage.when_paused || !time.is_paused()) {
                let fixed = phase == Phase::FixedUpdate;
                let dt = if fixed { time.fixed_delta_time() } else { time.delta_time() };
                entry.call(world, |system, world| system.run(world, dt));
            }
        }
    }

    pub(super) fn shut_down(&mut self, world: &mut World) {
        self.entries.iter_mut().rev().for_each(|entry| entry.call(world, System::on_destroy));
        self.by_phase = Default::default();
        drop_each(self.entries.drain(..).rev());
    }
}
