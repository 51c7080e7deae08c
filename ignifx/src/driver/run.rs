//! Starting and stepping the loops.

use std::any::TypeId;
use std::collections::BTreeSet;

use super::capture::unsaveable;
use super::{DriverStats, Drivers, FrameDriver, Watchdog};
use crate::{Code, Error, Failure, FailureSource, Result, World};

/// Per driver. Messages that hold a changing number are all distinct, and would flood the log.
const MAX_WARNINGS: usize = 100;

/// A [`FrameDriver`] with its type erased.
#[derive(Clone, Copy)]
pub(super) struct Definition {
    pub(super) name: &'static str,
    pub(super) type_id: TypeId,
    gameplay_clock: bool,
    max_step: f32,
    has_work: fn(&World) -> bool,
    step: fn(&mut World, f32) -> Result,
}

pub(super) struct Loop {
    pub(super) definition: Definition,
    pub(super) stats: DriverStats,
    /// Whether it was running when this frame's pass began. One started since waits a frame.
    is_due: bool,
    overruns: u32,
    /// The failures that have been logged, so that each is logged once.
    pub(super) warned: BTreeSet<String>,
}

impl Drivers {
    pub(super) fn find<D: FrameDriver>(&self) -> Option<&Loop> {
        self.loops.iter().find(|it| it.definition.type_id == TypeId::of::<D>())
    }
}

impl Definition {
    pub(super) const fn of<D: FrameDriver>() -> Self {
        Self {
            name: D::NAME,
            type_id: TypeId::of::<D>(),
            gameplay_clock: D::GAMEPLAY_CLOCK,
            max_step: D::MAX_STEP,
            has_work: D::has_work,
            step: D::step,
        }
    }
}

impl Loop {
    pub(super) fn new(definition: Definition) -> Self {
        Self {
            definition,
            stats: DriverStats { name: definition.name, ..DriverStats::default() },
            is_due: false,
            overruns: 0,
            warned: BTreeSet::new(),
        }
    }

    fn check_budget(&mut self, Watchdog { budget, overruns }: Watchdog, seconds: f64) {
        let is_over = seconds > budget.as_secs_f64();
        self.overruns = if is_over { self.overruns + 1 } else { 0 };
        if is_over && self.overruns >= overruns {
            let (code, name, count) = (Code::DRIVER_HALTED, self.stats.name, self.overruns);
            let text = format!(
                "{code}: the driver \"{name}\" is halted, because {count} steps in a row took \
                 longer than {budget:?}"
            );
            tracing::warn!(target: "ignifx", "{text}");
            self.stats.running = false;
            self.stats.last_error = Some(text);
        }
    }
}

/// The index of the driver's loop. In a game that saves, a new driver must be saveable.
pub(super) fn index_or_insert(world: &mut World, driver: Definition) -> usize {
    let index = world.drivers().loops.iter().position(|it| it.definition.type_id == driver.type_id);
    index.unwrap_or_else(|| {
        if world.expects_saves() && !world.drivers().is_saveable(driver) {
            world.report_unsaveable(unsaveable(driver.name));
        }
        world.drivers_mut().loops.push(Loop::new(driver));
        world.drivers().loops.len() - 1
    })
}

/// Game code can replace the world, so an index is checked again after each call into it.
fn loop_at(world: &mut World, index: usize) -> Option<&mut Loop> {
    world.drivers_mut().loops.get_mut(index)
}

/// Counts a failure, and reports it if its message is new.
#[cold]
fn fail(world: &mut World, index: usize, error: Error) {
    let Some(Loop { stats, warned, .. }) = loop_at(world, index) else { return };
    let (name, text) = (stats.name, error.to_string());
    stats.failures = stats.failures.saturating_add(1);
    stats.last_error = Some(text.clone());
    if warned.len() < MAX_WARNINGS && warned.insert(text) {
        let (code, message) = (error.code(), error.message());
        tracing::warn!(target: "ignifx", "{code}: the driver \"{name}\" failed: {message}");
        let failure = Failure::new(FailureSource::Driver, name, error);
        world.report_logged(Failure { phase: world.phase(), ..failure });
    }
}

pub(super) fn ensure(world: &mut World, driver: Definition) -> bool {
    let index = index_or_insert(world, driver);
    if world.drivers().loops[index].stats.running {
        return false;
    }
    let answer = world.catch_panics(|world| Ok((driver.has_work)(world)));
    let starts = answer.map_err(|error| fail(world, index, error)).unwrap_or(false);
    let Some(idle) = loop_at(world, index) else { return false };
    if starts {
        idle.stats.running = true;
        idle.stats.starts = idle.stats.starts.saturating_add(1);
        (idle.is_due, idle.overruns) = (false, 0);
    }
    starts
}

/// The system that steps every running driver.
pub(super) fn step_drivers(world: &mut World, _: f32) {
    let loops = &mut world.drivers_mut().loops;
    loops.iter_mut().for_each(|it| it.is_due = it.stats.running);
    for index in 0..loops.len() {
        step(world, index);
    }
}

fn step(world: &mut World, index: usize) -> Option<()> {
    let is_held = !world.gameplay_clock_running();
    let dt = world.time().unscaled_delta_time() * world.time().time_scale();
    let watchdog = world.drivers().watchdog;
    let due = loop_at(world, index).filter(|it| it.is_due && it.stats.running)?;
    let definition = due.definition;
    if definition.gameplay_clock && is_held {
        due.stats.held = due.stats.held.saturating_add(1);
        return None;
    }

    let began = watchdog.map(|watchdog| (watchdog, world.time().realtime_since_startup()));
    let mut stepped = false;
    let outcome = world.catch_panics(|world| {
        stepped = (definition.has_work)(world);
        if stepped { (definition.step)(world, dt.min(definition.max_step)) } else { Ok(()) }
    });
    let took = began.map(|(watchdog, at)| (watchdog, world.time().realtime_since_startup() - at));

    let due = loop_at(world, index)?;
    due.stats.steps = due.stats.steps.saturating_add(stepped.into());
    match outcome {
        Err(error) => fail(world, index, error),
        Ok(()) => due.stats.running &= stepped,
    }
    let due = loop_at(world, index)?;
    // A step that cancelled and restarted its loop does not count against the new one.
    let (watchdog, seconds) = took.filter(|_| due.is_due && due.stats.running)?;
    due.check_budget(watchdog, seconds);
    Some(())
}
