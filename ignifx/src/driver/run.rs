use std::any::TypeId;
use std::collections::BTreeSet;

use super::{DriverStats, FrameDriver, Watchdog};
use crate::{Code, Error, Failure, FailureSource, Result, World};

/// Messages that hold a changing number are all distinct, and would fill the log and the memory.
const MOST_WARNINGS: usize = 100;

#[derive(Default)]
pub(crate) struct Drivers {
    /// In the order they were first used, which is the order they step in.
    pub(super) loops: Vec<Loop>,
    pub(super) watchdog: Option<Watchdog>,
    /// Those that the builder named, which no attribute registers.
    pub(super) registered: Vec<Definition>,
}

crate::standard::built_in!(pub(super) Drivers: driver_list, driver_list_mut);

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
    /// Whether it was running when this frame's pass began.
    is_due: bool,
    overruns: u32,
    pub(super) warned: BTreeSet<String>,
}

impl Drivers {
    pub(super) fn find<D: FrameDriver>(&self) -> Option<&Loop> {
        self.position::<D>().map(|index| &self.loops[index])
    }

    pub(super) fn enrol<D: FrameDriver>(&mut self) -> usize {
        self.position::<D>().unwrap_or_else(|| {
            self.loops.push(Loop::new::<D>());
            self.loops.len() - 1
        })
    }

    fn position<D: FrameDriver>(&self) -> Option<usize> {
        self.loops.iter().position(|it| it.definition.type_id == TypeId::of::<D>())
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
    pub(super) fn new<D: FrameDriver>() -> Self {
        Self::idle(Definition::of::<D>())
    }

    pub(super) fn idle(definition: Definition) -> Self {
        Self {
            definition,
            stats: DriverStats { name: definition.name, ..DriverStats::default() },
            is_due: false,
            overruns: 0,
            warned: BTreeSet::new(),
        }
    }

    fn watch(&mut self, Watchdog { budget, overruns }: Watchdog, seconds: f64) {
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

fn loop_at(world: &mut World, index: usize) -> Option<&mut Loop> {
    world.driver_list_mut().loops.get_mut(index)
}

/// Counts a failure, and reports it if its message is new.
#[cold]
fn fail(world: &mut World, index: usize, error: Error) {
    let Some(Loop { stats, warned, .. }) = loop_at(world, index) else { return };
    let (name, text) = (stats.name, error.to_string());
    stats.failures = stats.failures.saturating_add(1);
    stats.last_error = Some(text.clone());
    if warned.len() < MOST_WARNINGS && warned.insert(text) {
        let (code, message) = (error.code(), error.message());
        tracing::warn!(target: "ignifx", "{code}: the driver \"{name}\" failed: {message}");
        let failure = Failure::new(FailureSource::Driver, name, error);
        world.report_logged(Failure { phase: world.phase(), ..failure });
    }
}

pub(super) fn ensure(world: &mut World, index: usize) -> bool {
    let Some(idle) = loop_at(world, index).filter(|it| !it.stats.running) else { return false };
    let has_work = idle.definition.has_work;
    let answer = world.catch_panics(|world| Ok(has_work(world)));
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
    let loops = &mut world.driver_list_mut().loops;
    loops.iter_mut().for_each(|it| it.is_due = it.stats.running);
    for index in 0..loops.len() {
        step(world, index);
    }
}

fn step(world: &mut World, index: usize) -> Option<()> {
    let is_held = !world.gameplay_clock_running();
    let dt = world.time().unscaled_delta_time() * world.time().time_scale();
    let watchdog = world.driver_list().watchdog;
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
    // A step that replaced its own loop does not count against the new one.
    let (watchdog, seconds) = took.filter(|_| due.is_due && due.stats.running)?;
    due.watch(watchdog, seconds);
    Some(())
}
