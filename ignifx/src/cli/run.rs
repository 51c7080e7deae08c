use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::args::Run;
use super::files::{Location, address_typed_for, root_for};
use super::record::Record;
use super::{exit_code, outputs, report};
use crate::host::{self, LaunchOptions};
use crate::platform::signals::{catch_interrupts, is_interrupted};
use crate::replay::Recording;
use crate::scene::SceneSource;
use crate::{App, AppBuilder, Code, Error, Result};

/// Applies the options that `run` and `dev` share.
pub(crate) fn configure(
    mut builder: AppBuilder,
    scene: Option<&Path>,
    keep_unknown: bool,
) -> AppBuilder {
    if let Some(scene) = scene {
        builder = start_in(builder, scene);
    }
    if keep_unknown {
        builder = builder.configure(|world| world.set_keep_unknown(true));
    }
    builder
}

pub(super) fn run(builder: AppBuilder, options: Run) -> Result<ExitCode> {
    let options = &options;
    outputs::check(options)?;
    catch_interrupts();
    let saves = options.save_game.is_some() || options.load_game.is_some();
    let builder = if saves { builder.expect_saves() } else { builder };
    let recording = options.replay.as_ref().map(Recording::read).transpose()?;
    #[cfg(feature = "window")]
    if let Some(path) = &options.screenshot {
        let (builder, launched) = choose_start(builder, options, recording);
        return run_for_screenshot(builder, options, launched, path);
    }
    let builder = if options.headless { builder } else { builder.for_player() };
    let recording = match recording {
        None if options.scene.is_none() && options.dt.is_none() => host::demo_to_play(&builder)?,
        chosen => chosen,
    };
    let (builder, launched) = choose_start(builder, options, recording);
    finish(play(builder, options, launched, options.headless, options.frames)?, options)
}

#[cfg(feature = "window")]
fn run_for_screenshot(
    builder: AppBuilder,
    options: &Run,
    launched: LaunchOptions,
    path: &Path,
) -> Result<ExitCode> {
    /// Enough for menus to have faded in.
    const FRAMES: u64 = 30;
    if options.headless {
        let message = "--headless draws nothing; leave it out, since --screenshot needs no display";
        return Err(Error::new(Code::NO_FRAME, message));
    }
    let frames = options.frames.or(options.replay.is_none().then_some(FRAMES));
    let mut app = play(builder.offscreen_as_window(), options, launched, true, frames)?;
    app.screenshot()?.save(path)?;
    finish(app, options)
}

fn launch(builder: AppBuilder, options: &Run) -> Result<App> {
    let mut app = builder.build()?;
    if let Some(path) = &options.load_game {
        app.load_game_with(as_typed(path), options.policy.to_load_policy())?;
        if let Some(replay) = options.replay.as_ref().filter(|_| !host::is_in_replay(&app)) {
            let (save, replay) = (path.display(), replay.display());
            let message = format!("{save} was not made during a replay of {replay}");
            return Err(Error::new(Code::NOT_OF_REPLAY, message));
        }
    }
    Ok(app)
}

/// Gives the app as its last frame has left it.
fn play(
    builder: AppBuilder,
    options: &Run,
    launched: LaunchOptions,
    is_offline: bool,
    frames: Option<u64>,
) -> Result<App> {
    let record = Record::of(options, &builder, launched)?;
    let mut app = match &record {
        Some(record) => record.start(builder, |builder| launch(builder, options))?,
        None => launch(builder, options)?,
    };
    let longest = app.time().maximum_delta_time();
    if options.dt.is_some_and(|dt| dt > longest) {
        tracing::warn!(target: "ignifx", "--dt is cut to {longest}, the game's maximum delta time");
    }
    let dt = options.dt.or(is_offline.then(|| app.time().fixed_delta_time()));
    // A replay is cut short unless `--frames` asked for it to stop there.
    let skipped = options.frames.map_or(0, |it| app.replay_frames_left().saturating_sub(it));
    let outcome = host::run_frames(&mut app, dt, frames);
    let is_complete = outcome.is_ok() && app.replay_frames_left() <= skipped;
    let written = record.map_or(Ok(()), |record| record.finish(&mut app, is_complete));
    if let (Err(_), Err(error)) = (&outcome, &written) {
        report::error(error);
    }
    outcome.and(written).map(|()| app)
}

fn finish(mut app: App, options: &Run) -> Result<ExitCode> {
    // A script that runs replays as tests must not take this for a pass.
    let unplayed = options.replay.as_ref().map_or(0, |_| app.replay_frames_left());
    let is_cut_short = unplayed > 0 && is_interrupted();
    if let Some(path) = &options.save_game {
        let history = options.save_history.unwrap_or(f32::INFINITY);
        host::save_game(&mut app, path, history)?;
    }
    if let Some(path) = &options.save_scene {
        let (world, scene) = (app.world(), host::level_scene(app.world()));
        match path == "-" {
            true => report::print(world.scene_to_text(scene)?)?,
            false => world.save_scene(scene, path)?,
        }
    }
    let failures = host::shut_down(app)?;
    if is_cut_short {
        let message = format!("the replay was interrupted with {unplayed} frames to go");
        return Err(Error::new(Code::REPLAY_CUT_SHORT, message));
    }
    Ok(exit_code(failures == 0))
}

/// A path from the working folder, which the game's own save folder is not put in front of.
fn as_typed(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

fn start_in(mut builder: AppBuilder, typed: &Path) -> AppBuilder {
    let root = host::asset_root(&mut builder);
    let source = match (address_typed_for(typed, root), Location::of(typed, root)) {
        (Some(address), _) => SceneSource::address(address),
        // By address where it has one, so that the game can load it again.
        (None, Some(Location { own_root: None, address })) if root.contains(&address) => {
            SceneSource::address(address)
        }
        (None, location) => {
            *root = root_for(location.and_then(|it| it.own_root).as_deref(), root);
            SceneSource::file(typed)
        }
    };
    host::start_in(builder, Some(source))
}

/// Chooses what the game begins with. A recording supplies what the arguments leave out.
fn choose_start(
    mut builder: AppBuilder,
    options: &Run,
    recording: Option<Recording>,
) -> (AppBuilder, LaunchOptions) {
    let recorded = recording.as_ref().map(host::launch_options).unwrap_or_default();
    let scene = options.scene.clone().or(recorded.scene.map(Into::into));
    let keep_unknown = options.keep_unknown || recorded.keep_unknown;
    builder = configure(builder, scene.as_deref(), keep_unknown);
    if options.load_game.is_some() || recording.as_ref().is_some_and(host::starts_from_save) {
        builder = host::start_in(builder, None);
    }
    if let Some(recording) = recording {
        builder =
            builder.replay(if options.no_checks { recording.without_checks() } else { recording });
    }
    (builder, LaunchOptions { scene: scene.map(|scene| scene.display().to_string()), keep_unknown })
}
