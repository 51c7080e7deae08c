//! Recording an app's frames, and playing them again.

use std::path::Path;

use crate::host::{self, LaunchOptions};
use crate::replay::{Checks, Recording};
use crate::{App, AppBuilder, Result};

impl AppBuilder {
    /// Has the app play a recording, from its seed and from its save if it has one.
    ///
    /// While it lasts, each [`step`](App::step) takes its delta, input and lifecycle from the
    /// recording, and fails with IGX-2870 if the frame ends otherwise than it did then. What
    /// the game saves goes to a temporary folder, and it loads none of the player's saves.
    pub fn replay(mut self, recording: Recording) -> Self {
        self.replay = Some(recording);
        self
    }

    /// Names a recording, by its address among the assets, to play when the game is run with no
    /// window and so has no player: with `--headless`, or where an optional window cannot open.
    pub fn demo(mut self, address: impl Into<String>) -> Self {
        self.demo = Some(address.into());
        self
    }
}

impl App {
    /// Records each frame from here on, until [`stop_recording`](Self::stop_recording). Frames wait
    /// for their assets meanwhile, as in a headless app.
    ///
    /// # Errors
    /// IGX-2871 if it is recording already. Once the game has run or been loaded, a recording
    /// starts with a save game, and fails as [`save_game`](Self::save_game) does.
    pub fn start_recording(&mut self, checks: Checks) -> Result {
        host::start_recording(self, checks, None, LaunchOptions::default())
    }

    /// As [`start_recording`](Self::start_recording), and adds each frame to the file at `path` as
    /// it begins. Whatever ends the process, [`Recording::read`] finds every frame up to the last.
    ///
    /// # Errors
    /// As `start_recording`, and IGX-2304 if the file cannot be written.
    pub fn start_recording_to(&mut self, path: impl AsRef<Path>, checks: Checks) -> Result {
        host::start_recording(self, checks, Some(path.as_ref()), LaunchOptions::default())
    }

    /// Ends the recording that is being made, if one is, and returns it.
    pub fn stop_recording(&mut self) -> Option<Recording> {
        self.replay_state.stop_recording(&mut self.world)
    }

    /// How many frames of a [replay](AppBuilder::replay) are still to come. At 0 the app is live.
    pub fn replay_frames_left(&self) -> u64 {
        self.replay_state.frames_left(&self.world).unwrap_or(0)
    }

    /// Steps through the rest of the [replay](AppBuilder::replay).
    ///
    /// # Errors
    /// IGX-2870 at the first frame that differs, and otherwise as [`step`](Self::step).
    pub fn finish_replay(&mut self) -> Result {
        (0..self.replay_frames_left()).try_for_each(|_| self.step(0.0))
    }
}
