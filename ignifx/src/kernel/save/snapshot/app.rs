//! Snapshots and save games between frames, where the outcome can be returned.

use std::path::{Path, PathBuf};

use super::save_file::SAVE_GAME;
use super::{LoadPolicy, LoadReport, Snapshot};
use crate::kernel::error::panics::DropPanics;
use crate::platform::atomic;
use crate::{App, AppBuilder, Error, Requester, Result, World};

impl App {
    /// Copies the whole game. The copy shares the [history](AppBuilder::keep_history) so far.
    ///
    /// # Errors
    /// IGX-2800, which names each thing that cannot be captured, or IGX-2850 to IGX-2852.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.between_frames(|world| {
            let (snapshot, contents) = (Snapshot::pending(world), world.capture_with_past()?);
            snapshot.0.contents.get_or_init(|| Ok(contents));
            Ok(snapshot)
        })
    }

    /// Puts the game back as it was. Of its callbacks, only `on_restored` runs.
    ///
    /// # Errors
    /// IGX-2805 if the snapshot is of another app. The game is then as it was.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result {
        self.replacing(|world| world.restore_now(snapshot, Requester::Host))
    }

    /// Goes back by `frames`, or as far as the [history](AppBuilder::keep_history) reaches, and
    /// returns how many that was.
    ///
    /// # Errors
    /// IGX-2806 if no frame has been kept.
    pub fn rewind(&mut self, frames: usize) -> Result<usize> {
        self.replacing(|world| {
            let (frame, frames) = world.frame_before(frames)?;
            world.restore_frame(&frame, Requester::Host, |_, past| Ok(past)).map(|()| frames)
        })
    }

    /// A hash of the game as it is now, without its history. Equal games have the same one in any
    /// process of one build.
    ///
    /// # Errors
    /// As [`snapshot`](Self::snapshot).
    pub fn state_hash(&mut self) -> Result<u64> {
        self.between_frames(|world| {
            let state = world.capture_whole()?;
            Ok(world.save_for_comparing(&state, Vec::new())?.stable_hash())
        })
    }

    /// Writes a save game, and makes its folder if need be. If this fails or the process dies, an
    /// earlier file is left whole. A relative `path` is in the [save folder](AppBuilder::save_folder).
    ///
    /// ```
    /// # use ignifx::prelude::*;
    /// # let folder = std::env::temp_dir().join(format!("ignifx-doc-{}", std::process::id()));
    /// let mut app = App::builder().save_folder(&folder).build()?;
    /// let hero = app.world_mut().spawn("Hero");
    /// app.save_game("slot-1.save")?;
    ///
    /// let mut later = App::builder().save_folder(&folder).build()?;
    /// later.load_game("slot-1.save")?;
    /// assert_eq!(later.world().name(hero), Some("Hero"));
    /// # std::fs::remove_dir_all(folder).unwrap();
    /// # Ok::<(), ignifx::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`snapshot`](Self::snapshot), IGX-2812 if a relative `path` leads out of the save
    /// folder, and IGX-2304 if the file cannot be written.
    pub fn save_game(&mut self, path: impl AsRef<Path>) -> Result {
        self.between_frames(|world| {
            let path = world.saving.files.path_for_host(path.as_ref())?;
            atomic::write_save(&path, &world.save_bytes_now()?)
        })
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
    /// IGX-2801 to IGX-2804, IGX-2807 or IGX-2809 if the file cannot be used. The game is then as
    /// it was.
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
        self.replacing(|world| {
            let path = world.saving.files.path_for_host(path.as_ref())?;
            world.finish_writes();
            let bytes = SAVE_GAME.read(&path);
            let report = bytes.and_then(|it| world.load_bytes_now(&it, policy, Requester::Host));
            report.map_err(|error| error.at(path.display()))
        })
    }

    /// As [`load_game_with`](Self::load_game_with), from the contents of a file.
    ///
    /// # Errors
    /// As [`load_game`](Self::load_game).
    pub fn load_from_bytes(&mut self, bytes: &[u8], policy: LoadPolicy) -> Result<LoadReport> {
        self.replacing(|world| world.load_bytes_now(bytes, policy, Requester::Host))
    }

    /// Everything in the game's types that could keep it from being saved, at any moment.
    pub fn save_obstacles(&self) -> Vec<Error> {
        crate::host::save_obstacles(&self.world)
    }

    /// Serves the old game's requests first, so that none of them applies to the new one.
    pub(super) fn replacing<T>(
        &mut self,
        replace: impl FnOnce(&mut World) -> Result<T>,
    ) -> Result<T> {
        self.between_frames(|world| {
            world.serve_requests();
            replace(world)
        })
    }

    pub(in crate::kernel) fn between_frames<T>(
        &mut self,
        act: impl FnOnce(&mut World) -> Result<T>,
    ) -> Result<T> {
        self.check_usable()?;
        let panics = DropPanics::collect();
        let outcome = act(&mut self.world);
        self.world.report_drop_panics(panics);
        self.world.finish_world_swap()?;
        outcome
    }
}

impl AppBuilder {
    /// Keeps the last `seconds` of the game to rewind through, as [`World::keep_history`] does.
    pub fn keep_history(self, seconds: f32) -> Self {
        self.configure(move |world| world.saving.history.default_length = seconds)
    }

    /// Has save games carry only the last `seconds` of the [history](Self::keep_history). By default
    /// they carry all of it, so that a loaded game rewinds as the saved one would have.
    ///
    /// Each frame takes only the room of what changed in it, but up to as long to write as a save does.
    /// With 0, a save is on disk much sooner.
    pub fn save_history(self, seconds: f32) -> Self {
        self.configure(move |world| world.saving.history.saved_length = Some(seconds))
    }

    /// Marks the game's saves and recordings as its own, and refuses those that have another mark,
    /// with IGX-2809. Choose it once: files without one still load.
    pub fn game_id(self, id: impl Into<String>) -> Self {
        let id = id.into();
        self.configure(move |world| world.saving.game_id = Some(id))
    }

    /// The folder that the relative paths of save games start from, in place of the working folder.
    /// Scripts can then save and load nowhere else: a name that leads out of it is IGX-2812.
    ///
    /// A relative `folder`, such as the game's name, lies in the player's own data folder:
    /// `~/.local/share` on Linux, `~/Library/Application Support` on macOS and `%APPDATA%` on Windows.
    ///
    /// ```no_run
    /// let app = ignifx::App::builder().save_folder("Hourglass").build()?;
    /// assert!(app.world().save_folder().ends_with("Hourglass"));
    /// # Ok::<(), ignifx::Error>(())
    /// ```
    pub fn save_folder(self, folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        self.configure(move |world| world.saving.files.set_folder(&folder))
    }

    /// Says that the game saves or takes snapshots, which a [save folder](Self::save_folder) or a
    /// [history](Self::keep_history) says too. Whatever cannot be saved is then reported in the frame
    /// that makes it, and the [obstacles](App::save_obstacles) in its types are logged at start-up.
    pub fn expect_saves(self) -> Self {
        self.configure(|world| world.catalog.watch.expects_saves = true)
    }

    /// As [`expect_saves`](Self::expect_saves), but an obstacle in the types is an error at start-up,
    /// even in a type that the game never uses.
    pub fn require_saveable(self) -> Self {
        self.expect_saves().configure(|world| world.catalog.watch.is_required = true)
    }
}
