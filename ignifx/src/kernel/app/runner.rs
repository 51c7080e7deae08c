//! Loops that drive an app from outside, such as a window's.

use super::{App, AppBuilder, Pace, is_interrupted};
use crate::Result;

pub(super) type Runner = Box<dyn FnOnce(&mut FrameLoop) -> Result>;

/// What a [runner](AppBuilder::runner) drives. It applies the command line's `--frames` and `--dt`.
#[derive(Debug)]
pub struct FrameLoop<'a> {
    pub(super) app: &'a mut App,
    pub(super) pace: Pace,
    pub(super) frames_left: u64,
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
        self.app.step(match self.pace {
            Pace::RealTime => elapsed,
            Pace::Fixed(dt) => dt,
        })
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
