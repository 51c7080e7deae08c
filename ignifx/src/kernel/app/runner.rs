//! Loops that drive an app from outside, such as a window's.

use crate::platform::clock::Instant;
use crate::platform::signals::is_interrupted;
use crate::{App, AppBuilder, Result};

pub(in crate::kernel) type Runner = Box<dyn FnOnce(&mut FrameLoop) -> Result>;

/// What a [runner](AppBuilder::runner) drives. It applies the command line's `--frames` and `--dt`.
#[derive(Debug)]
pub struct FrameLoop<'a> {
    app: &'a mut App,
    /// The delta of every frame, in place of real time.
    dt: Option<f32>,
    frames_left: u64,
}

impl FrameLoop<'_> {
    /// The app, to send it input and lifecycle changes.
    pub fn app(&mut self) -> &mut App {
        self.app
    }

    /// Whether the runner should return: the game has quit, has had all its frames, or has been
    /// asked to end by Ctrl-C or SIGTERM.
    pub fn is_over(&self) -> bool {
        is_interrupted() || self.frames_left == 0 || self.app.world.quit_requested()
    }

    /// Runs one frame, `elapsed` seconds of real time after the last.
    ///
    /// # Errors
    /// As [`App::step`].
    pub fn step(&mut self, elapsed: f32) -> Result {
        // For a runner that looks only at `quit_requested`. No frame sees it, as none would in a replay.
        if is_interrupted() {
            self.app.world.quit();
            return Ok(());
        }
        self.frames_left = self.frames_left.saturating_sub(1);
        self.app.step(self.dt.unwrap_or(elapsed))
    }
}

impl AppBuilder {
    /// Has `runner` produce the frames when the app is run, in place of the built-in window or
    /// timer. [`App::step`] then fails with IGX-0105.
    pub fn runner(mut self, runner: impl FnOnce(&mut FrameLoop) -> Result + 'static) -> Self {
        self.runner = Some(Box::new(runner));
        self
    }
}

/// Steps until the game quits, `frames` have run, or a replay is over. With a `dt`, that is each
/// frame's delta, and the timer does not wait between frames.
///
/// # Errors
/// As [`App::step`], and those of the game's [runner](AppBuilder::runner).
pub fn run_frames(app: &mut App, dt: Option<f32>, frames: Option<u64>) -> Result {
    let recorded = app.replay_state.frames_left(&app.world);
    // A replay has its own deltas, and with nobody watching it need not wait between them.
    let dt = recorded.map_or(dt, |_| Some(0.0));
    let frames_left = frames.into_iter().chain(recorded).min().unwrap_or(u64::MAX);
    let runner = app.runner.take().unwrap_or_else(|| Box::new(run_by_timer));
    runner(&mut FrameLoop { app, dt, frames_left })
}

fn run_by_timer(frames: &mut FrameLoop) -> Result {
    let mut last = Instant::now();
    while !frames.is_over() {
        let dt = frames.dt.unwrap_or_else(|| last.tick(frames.app.time().fixed_delta_time()));
        frames.step(dt)?;
    }
    Ok(())
}
