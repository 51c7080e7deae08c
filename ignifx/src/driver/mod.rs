//! Per-frame loops that a module runs on its own behalf: see `docs/drivers.md`.

pub(crate) mod capture;
mod codes;
mod run;

use std::time::Duration;

use self::capture::DriversSnapshot;
use self::run::{Definition, Loop};
use crate::{AppBuilder, CaptureReport, Phase, RestoreCause, Result, Subsystem, World};

#[derive(Default)]
pub(crate) struct Drivers {
    /// In the order they were first used, which is the order they step in.
    loops: Vec<Loop>,
    watchdog: Option<Watchdog>,
    /// From `register_driver`. A `#[resource]` registers itself through `inventory` instead.
    registered: Vec<Definition>,
}

built_in!(Drivers: drivers, drivers_mut);

impl Subsystem for Drivers {
    const NAME: &'static str = "drivers";
    type State = DriversSnapshot;

    fn install(app: AppBuilder) -> AppBuilder {
        app.system(Phase::PostUpdate.order(-90).in_edit_mode(), run::step_drivers)
    }

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<DriversSnapshot> {
        Ok(DriversSnapshot::of(world.drivers()))
    }

    fn restore(snapshot: DriversSnapshot, world: &mut World, cause: RestoreCause) -> Result {
        // Drivers belong to the app, so they run on when play stops.
        if cause != RestoreCause::Stop {
            snapshot.restore(world.drivers_mut());
        }
        Ok(())
    }
}

/// A loop that steps a module's work every frame for as long as there is some.
///
/// It belongs to the app, not to whoever started it. Implement [`NAME`](Self::NAME),
/// [`has_work`](Self::has_work) and [`step`](Self::step), usually on the resource that holds the
/// work, and call [`ensure`](Self::ensure) whenever work is added.
///
/// ```
/// use ignifx::prelude::*;
///
/// #[resource]
/// struct Fuse {
///     seconds: f32,
/// }
///
/// impl FrameDriver for Fuse {
///     const NAME: &'static str = "fuse";
///
///     fn has_work(world: &World) -> bool {
///         world.resource::<Self>().seconds > 0.0
///     }
///
///     fn step(world: &mut World, dt: f32) -> Result {
///         world.resource_mut::<Self>().seconds -= dt;
///         Ok(())
///     }
/// }
///
/// let mut app = App::headless();
/// app.world_mut().resource_mut::<Fuse>().seconds = 0.15;
/// assert!(Fuse::ensure(app.world_mut()));
/// (0..5).try_for_each(|_| app.step(0.1))?;
/// assert!(!Fuse::is_running(app.world()));
/// # Ok::<(), ignifx::Error>(())
/// ```
pub trait FrameDriver: Sized + 'static {
    /// What warnings and [`stats`](Self::stats) call it.
    const NAME: &'static str;

    /// Whether it stands still while a game is paused.
    const GAMEPLAY_CLOCK: bool = false;

    /// The longest `dt` that one step is given, in seconds.
    const MAX_STEP: f32 = 0.1;

    /// Whether there is anything to step. The first `false` ends the loop.
    fn has_work(world: &World) -> bool;

    /// Advances the work by `dt` scaled seconds.
    ///
    /// # Errors
    /// An error or a panic goes to the app's error handlers, and the loop carries on.
    fn step(world: &mut World, dt: f32) -> Result;

    /// Starts the loop if it is not running and there is work, and says whether this call did.
    fn ensure(world: &mut World) -> bool {
        const {
            assert!(Self::MAX_STEP > 0.0, "IGX-2251: a driver's `MAX_STEP` must be above 0");
        }
        run::ensure(world, Definition::of::<Self>())
    }

    /// Ends the loop, also from inside its step, and says whether it was running.
    fn cancel(world: &mut World) -> bool {
        let index = run::index_or_insert(world, Definition::of::<Self>());
        std::mem::take(&mut world.drivers_mut().loops[index].stats.running)
    }

    /// Whether the loop is running.
    fn is_running(world: &World) -> bool {
        world.drivers().find::<Self>().is_some_and(|found| found.stats.running)
    }

    /// What the driver has done so far.
    fn stats(world: &World) -> DriverStats {
        let found = world.drivers().find::<Self>();
        found.map_or_else(|| Loop::new(Definition::of::<Self>()).stats, |found| found.stats.clone())
    }
}

/// What a [`FrameDriver`] has done since the app began.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DriverStats {
    /// The driver's [`NAME`](FrameDriver::NAME).
    pub name: &'static str,
    /// Whether its loop is running.
    pub running: bool,
    /// How many loops have been started.
    pub starts: u64,
    /// How many steps have run, failed ones included.
    pub steps: u64,
    /// How many frames the gameplay clock held.
    pub held: u64,
    /// How many times it has failed.
    pub failures: u64,
    /// The latest failure, or the watchdog's reason for halting it.
    pub last_error: Option<String>,
}

/// Halts a driver whose steps keep taking too long. It reads the app's real-time clock, so a run
/// with a watchdog is not reproducible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Watchdog {
    budget: Duration,
    overruns: u32,
}

impl Watchdog {
    /// Halts a driver once `overruns` steps in a row have each taken longer than `budget`.
    pub const fn new(budget: Duration, overruns: u32) -> Self {
        Self { budget, overruns }
    }
}

impl World {
    /// Sets the watchdog over all frame drivers. There is none by default.
    pub fn set_driver_watchdog(&mut self, watchdog: Option<Watchdog>) {
        self.drivers_mut().watchdog = watchdog;
    }

    /// False only while a game is paused; in edit mode, time always flows.
    pub fn gameplay_clock_running(&self) -> bool {
        !self.time().is_paused() || self.mode() == crate::Mode::Edit
    }
}
