//! Recording an app's frames, and playing them again.

use std::path::Path;

use super::{App, AppBuilder};
use crate::Result;
use crate::replay::{Checks, Opening, Recording};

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

    /// The demo, if there is one and nothing else will drive the game.
    pub(crate) fn due_demo(&self) -> Result<Option<Recording>> {
        let is_due = self.runner.is_none() && self.replay.is_none();
        let read = |address: &String| {
            let bytes = self.asset_options.root.read(address)?;
            Recording::from_bytes(&bytes).map_err(|error| error.at(address))
        };
        self.demo.as_ref().filter(|_| is_due).map(read).transpose()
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
        self.record(checks, None, Opening::default())
    }

    /// As [`start_recording`](Self::start_recording), and adds each frame to the file at `path` as
    /// it begins. Whatever ends the process, [`Recording::read`] finds every frame up to the last.
    ///
    /// # Errors
    /// As `start_recording`, and IGX-2304 if the file cannot be written.
    pub fn start_recording_to(&mut self, path: impl AsRef<Path>, checks: Checks) -> Result {
        self.record(checks, Some(path.as_ref()), Opening::default())
    }

    pub(crate) fn record(
        &mut self,
        checks: Checks,
        path: Option<&Path>,
        opening: Opening,
    ) -> Result {
        self.check_usable()?;
        self.replay_state.start_recording(&mut self.world, checks, path, opening)
    }

    /// Ends the recording that is being made, if one is, and returns it.
    pub fn stop_recording(&mut self) -> Option<Recording> {
        self.replay_state.stop_recording(&mut self.world)
    }

    /// How many frames of a [replay](AppBuilder::replay) are still to come. At 0 the app is live.
    pub fn replay_frames_left(&self) -> u64 {
        self.replay_state.frames_left(&self.world).unwrap_or(0)
    }

    /// Whether the game is at a frame of its replay, the end included.
    #[cfg(feature = "cli")]
    pub(crate) fn is_in_replay(&self) -> bool {
        self.replay_state.frames_left(&self.world).is_some()
    }

    /// Steps through the rest of the [replay](AppBuilder::replay).
    ///
    /// # Errors
    /// IGX-2870 at the first frame that differs, and otherwise as [`step`](Self::step).
    pub fn finish_replay(&mut self) -> Result {
        (0..self.replay_frames_left()).try_for_each(|_| self.step(0.0))
    }
}
