//! Snapshots and save games between frames, where the outcome can be returned.

use std::path::Path;

use super::{App, AppBuilder};
use crate::snapshot::{Asker, LoadPolicy, LoadReport, Snapshot};
use crate::world::Obstacle;
use crate::{Error, Result, World};

impl App {
    /// Copies the whole game.
    ///
    /// # Errors
    /// IGX-2800, which names each thing that cannot be captured.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.between_frames(World::snapshot_now)
    }

    /// Puts the game back as it was. Of its callbacks, only `on_restored` runs.
    ///
    /// # Errors
    /// IGX-2805 if the snapshot is of another app. The game is then as it was.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result {
        self.between_frames(|world| world.restore_now(snapshot, Asker::Host))
    }

    /// Goes back by `frames`, or as far as the [history](AppBuilder::keep_history) reaches, and
    /// returns how many that was.
    ///
    /// # Errors
    /// IGX-2806 if no frame has been kept.
    pub fn rewind(&mut self, frames: usize) -> Result<usize> {
        self.between_frames(|world| world.rewind_now(frames))
    }

    /// A hash of all that a snapshot holds. Equal games have the same one in any process.
    ///
    /// # Errors
    /// As [`snapshot`](Self::snapshot).
    pub fn state_hash(&mut self) -> Result<u64> {
        self.between_frames(|world| Ok(world.comparable_state()?.stable_hash()))
    }

    /// Writes a save game, and makes its folder if need be. If this fails or the process dies, an
    /// earlier file is left whole.
    ///
    /// # Errors
    /// As [`snapshot`](Self::snapshot), and if the file cannot be written.
    pub fn save_game(&mut self, path: impl AsRef<Path>) -> Result {
        self.between_frames(|world| world.save_now(path.as_ref()))
    }

    /// What [`save_game`](Self::save_game) would write.
    ///
    /// # Errors
    /// As [`snapshot`](Self::snapshot).
    pub fn save_to_bytes(&mut self) -> Result<Vec<u8>> {
        self.between_frames(World::save_bytes_now)
    }

    /// Replaces the game with a saved one. Of its callbacks, only `on_restored` runs.
    ///
    /// # Errors
    /// IGX-2801 to IGX-2804 or IGX-2807 if the file cannot be used. The game is then as it was.
    pub fn load_game(&mut self, path: impl AsRef<Path>) -> Result<LoadReport> {
        self.load_game_with(path, LoadPolicy::default())
    }

    /// As [`load_game`](Self::load_game), with a policy for what has changed since the save.
    ///
    /// # Errors
    /// As `load_game`.
    pub fn load_game_with(
        &mut self,
        path: impl AsRef<Path>,
        policy: LoadPolicy,
    ) -> Result<LoadReport> {
        self.between_frames(|world| world.load_now(path.as_ref(), policy, Asker::Host))
    }

    /// As [`load_game_with`](Self::load_game_with), from the contents of a file.
    ///
    /// # Errors
    /// As [`load_game`](Self::load_game).
    pub fn load_from_bytes(&mut self, bytes: &[u8], policy: LoadPolicy) -> Result<LoadReport> {
        self.between_frames(|world| world.load_bytes_now(bytes, policy, Asker::Host))
    }

    /// Everything in the game's types that could keep it from being saved, at any moment.
    pub fn save_obstacles(&self) -> Vec<Error> {
        self.world.foreseen_obstacles().into_iter().map(|obstacle| obstacle.error).collect()
    }

    pub(crate) fn between_frames<T>(
        &mut self,
        act: impl FnOnce(&mut World) -> Result<T>,
    ) -> Result<T> {
        self.check_usable()?;
        let outcome = act(&mut self.world);
        self.world.admit_intruder()?;
        outcome
    }
}

impl AppBuilder {
    /// Keeps a snapshot of each of the last `frames` frames, as [`World::keep_history`] does.
    pub fn keep_history(self, frames: usize) -> Self {
        self.set(move |world| world.keep_history(frames))
    }

    /// Makes the [obstacles to saving](App::save_obstacles) an error at start-up, so that no save
    /// depends on its timing. One that only shows at run time is reported in the frame that makes it.
    pub fn require_saveable(self) -> Self {
        self.set(|world| world.catalog.is_strict = true)
    }
}

impl World {
    pub(super) fn check_saveable(&self) -> Result {
        if self.catalog.is_strict { Obstacle::refuse(&self.foreseen_obstacles()) } else { Ok(()) }
    }
}
