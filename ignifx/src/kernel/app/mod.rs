//! The app: a world, its systems, and the frame that drives them.

pub mod builder;
mod codes;
mod frame;
mod replays;
pub(in crate::kernel) mod runner;
mod states;
mod system;

use std::fmt;

pub use builder::{AppBuilder, Extension};
pub use runner::FrameLoop;
pub use states::Lifecycle;
pub(in crate::kernel) use states::{Editing, States};
pub use system::{Stage, System};

use crate::kernel::error::panics::DropPanics;
use crate::{Code, Error, Result, Time, World};

/// A game: a [`World`] and the systems that run on it.
///
/// Apps share nothing, so any number can run side by side. Dropping one tears it down, as
/// [`shut_down`](Self::shut_down) does.
///
/// ```
/// use ignifx::prelude::*;
///
/// let mut app = App::headless();
/// let hero = app.world_mut().spawn("Hero");
/// app.step(1.0 / 60.0)?;
/// assert!(app.world().is_alive(hero));
/// # Ok::<(), ignifx::Error>(())
/// ```
pub struct App {
    pub(in crate::kernel) world: World,
    systems: system::Systems,
    /// Why [`headless`](Self::headless) could not build the app. Every step returns it.
    build_error: Option<Error>,
    torn_down: bool,
    pub(in crate::kernel) replay_state: crate::replay::ReplayState,
    runner: Option<runner::Runner>,
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App").field("world", &self.world).finish_non_exhaustive()
    }
}

impl App {
    /// Runs one frame that is `dt` seconds long. A negative or non-finite `dt` counts as 0.
    ///
    /// Failures of game code go to the log and the error handlers, and the frame goes on.
    ///
    /// # Errors
    /// Only on misuse, such as IGX-2006 if game code swapped the world away. A
    /// [`strict`](AppBuilder::strict) app also returns the first failure since the last step.
    pub fn step(&mut self, dt: f32) -> Result {
        if self.runner.is_some() {
            let message = "a window or another runner produces this app's frames; call `run`, or \
                           build the app without one to step it by hand";
            return Err(Error::new(Code::DRIVEN_BY_RUNNER, message));
        }
        self.check_usable()?;
        let panics = DropPanics::collect();
        self.world.before_frame();
        let dt = self.replay_state.open_frame(&mut self.world, dt);
        self.run_frame(dt);
        let mut replayed = Ok(());
        if !self.world.is_placeholder() {
            self.world.after_frame();
            replayed = self.replay_state.close_frame(&mut self.world);
        }
        self.world.report_drop_panics(panics);
        replayed.and(self.finish())
    }

    /// Tears down every entity, then tells the systems.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn shut_down(mut self) -> Result {
        self.tear_down()
    }

    /// Stops scaled time, fixed steps, and the updates of whatever has not opted in.
    pub fn pause(&mut self) {
        self.time_mut().pause();
    }

    /// Ends a pause. The paused time is not made up.
    pub fn resume(&mut self) {
        self.time_mut().resume();
    }

    /// The game's clocks.
    pub fn time(&self) -> &Time {
        self.world.time()
    }

    /// The game's clocks, to change their settings.
    pub fn time_mut(&mut self) -> &mut Time {
        self.world.time_mut()
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The host that starts, stops and pauses coroutines.
    pub fn coroutines(&mut self) -> crate::coroutine::Coroutines<'_> {
        self.world.coroutines()
    }

    /// The first system of type `S`, to reach what it keeps outside the world.
    pub fn system_mut<S: System>(&mut self) -> Option<&mut S> {
        self.systems.find()
    }

    pub(in crate::kernel) fn check_usable(&mut self) -> Result {
        if let Some(error) = &self.build_error {
            return Err(error.clone());
        }
        self.world.finish_world_swap()?;
        if self.world.time().in_frame() || !self.world.is_outside_callbacks() {
            let message = "this world was swapped out of its app in the middle of a callback or \
                           frame, which cannot be continued";
            return Err(Error::new(Code::WORLD_SWAPPED, message));
        }
        Ok(())
    }

    fn finish(&mut self) -> Result {
        self.world.finish_world_swap()?;
        self.world.failures.unreturned.take().map_or(Ok(()), Err)
    }

    pub(in crate::kernel) fn tear_down(&mut self) -> Result {
        if std::mem::replace(&mut self.torn_down, true) {
            return self.build_error.clone().map_or(Ok(()), Err);
        }
        self.check_usable()?;
        let panics = DropPanics::collect();
        self.world.end_application();
        self.world.coroutines().stop_all();
        self.systems.shut_down(&mut self.world);
        // Systems may have spawned something on their way out.
        self.world.destroy_everything();
        self.world.refuse_late_saves();
        self.world.drop_game_values();
        self.world.report_drop_panics(panics);
        self.finish()
    }
}

/// Drops an app whose game goes on in another, without the game's last callbacks. Only its systems
/// are told, since the other app has started its own.
pub fn discard(mut app: App) {
    app.skip_teardown();
}

impl App {
    pub(in crate::kernel) fn skip_teardown(&mut self) {
        self.torn_down = true;
        self.systems.shut_down(&mut self.world);
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            // Failures of game code have been logged, and nobody is left to return them to.
            let _ = self.tear_down();
        }
    }
}
