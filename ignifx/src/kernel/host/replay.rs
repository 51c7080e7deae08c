//! Recording and replaying a game that a command line starts.

use std::path::Path;

pub use crate::replay::start::LaunchOptions;
use crate::replay::{Checks, Recording, RecordingData, Start};
use crate::{App, AppBuilder, Result, World};

/// The game's [demo](AppBuilder::demo), if it has one and nothing else will drive it.
///
/// # Errors
/// If the file cannot be read, or is no recording.
pub fn demo_to_play(builder: &AppBuilder) -> Result<Option<Recording>> {
    let is_undriven = builder.runner.is_none() && builder.replay.is_none();
    let read = |address: &String| {
        let bytes = builder.asset_options.root.read(address)?;
        Recording::from_bytes(&bytes).map_err(|error| error.at(address))
    };
    builder.demo.as_ref().filter(|_| is_undriven).map(read).transpose()
}

/// Whether the app is going to replay the run that is recorded at `path`.
pub fn replays_file(builder: &AppBuilder, path: &Path) -> bool {
    let is_there = |own: &Recording| Recording::read(path).is_ok_and(|it| it.0.id == own.0.id);
    builder.replay.as_ref().is_some_and(is_there)
}

/// What the recorded run was started with.
pub fn launch_options(recording: &Recording) -> LaunchOptions {
    recording.0.start.opening.clone()
}

/// Whether the recording begins with a save game, and so needs no start scene.
pub fn starts_from_save(recording: &Recording) -> bool {
    recording.0.start.save.is_some()
}

/// A recording of no frames, from the world as it is.
///
/// # Errors
/// As [`App::start_recording`].
pub fn empty_recording(world: &mut World, options: LaunchOptions) -> Result<Recording> {
    Start::of(world, options).map(|start| Recording(RecordingData::new(start)))
}

/// As [`App::start_recording`], or with a `path` as [`App::start_recording_to`].
///
/// # Errors
/// As those.
pub fn start_recording(
    app: &mut App,
    checks: Checks,
    path: Option<&Path>,
    options: LaunchOptions,
) -> Result {
    app.check_usable()?;
    app.replay_state.start_recording(&mut app.world, checks, path, options)
}

/// Whether the game is at a frame of its replay, the end included.
pub fn is_in_replay(app: &App) -> bool {
    app.replay_state.frames_left(&app.world).is_some()
}
