//! The side that stays: it runs one library, and swaps in the next.

use std::time::{Duration, Instant};

use super::build_thread::{BuildThread, Built};
use super::cargo::Project;
use super::loader::Library;
use super::protocol::{Screen, Stepped};
use super::watch::AssetWatcher;
use super::{Options, Reloadable};
use crate::platform::clock;
use crate::platform::signals::{catch_interrupts, is_interrupted};
use crate::{Code, Error, Result};

/// Runs the game until it quits.
pub(crate) fn run(options: Options) -> Result {
    let project = Project::open(Reloadable::linked()?.manifest.as_ref(), &options.features)?;
    let build_thread = BuildThread::start(project)?;
    #[cfg(feature = "window")]
    if !options.headless {
        return super::window::run(options, build_thread);
    }
    Host::start(options, build_thread, Screen::Headless)?.run_by_timer()
}

pub(super) struct Host {
    pub game: Library,
    pub has_quit: bool,
    /// The window that the game is drawing in.
    #[cfg(feature = "window")]
    pub window: Option<super::window::Handles>,
    options: Options,
    screen: Screen,
    build_thread: BuildThread,
    assets: AssetWatcher,
}

impl Host {
    /// Waits for the first build, and starts it.
    pub fn start(options: Options, build_thread: BuildThread, screen: Screen) -> Result<Self> {
        let stopped = |_| Error::new(Code::BUILD_FAILED, "the build was abandoned");
        let game = build_thread.builds.recv().map_err(stopped)?.map_err(first_line)?.library;
        catch_interrupts();
        let folders = game.start(options.clone(), screen.clone(), false)?;
        let mut assets = AssetWatcher::new()?;
        assets.set_roots(folders.clone());
        build_thread.set_asset_folders(folders);
        tracing::info!(target: "ignifx", "watching for changes");
        Ok(Self {
            game,
            has_quit: false,
            #[cfg(feature = "window")]
            window: None,
            options,
            screen,
            build_thread,
            assets,
        })
    }

    pub fn run_by_timer(mut self) -> Result {
        let ran = self.run_frames();
        ran.and(self.game.end())
    }

    fn run_frames(&mut self) -> Result {
        let (mut last, mut period) = (clock::Instant::now(), 0.0);
        while !self.has_quit {
            period = self.frame(last.tick(period), |_| Ok(()))?.fixed_delta_time;
        }
        Ok(())
    }

    /// Swaps in a new build and changed files, if there are any, and runs a frame.
    pub fn frame(
        &mut self,
        elapsed: f32,
        prepare: impl FnOnce(&Library) -> Result,
    ) -> Result<Stepped> {
        let reload_log = match self.build_thread.builds.try_iter().last() {
            Some(built) => self.swap_in(built)?,
            None => None,
        };
        let changed = self.assets.take_changed();
        if !changed.is_empty() {
            let unreloaded = self.game.reload_files(changed)?;
            unreloaded.into_iter().for_each(|file| self.build_thread.rebuild_if_needed(file));
        }
        prepare(&self.game)?;
        let stepped = self.game.step(elapsed)?;
        self.has_quit = stepped.has_quit || is_interrupted();
        if let Some(ReloadLog { summary, edited, cargo_took }) = reload_log {
            let (total, cargo) = (edited.elapsed().as_secs_f32(), cargo_took.as_secs_f32());
            tracing::info!(target: "ignifx", "reloaded in {total:.3} s (cargo {cargo:.3} s): {summary}");
        }
        Ok(stepped)
    }

    /// Replaces the running build. It fails only if no build is left to run.
    fn swap_in(&mut self, built: Result<Built>) -> Result<Option<ReloadLog>> {
        let Built { library, edited, cargo_took } = match built {
            Ok(built) => built,
            Err(error) => return self.keep_old_build(error),
        };
        let recreated = match self.prepare_swap(&library) {
            Ok(recreated) => recreated,
            Err(error) => {
                // An error here would only follow from the first.
                _ = library.discard();
                #[cfg(feature = "window")]
                self.window.map(|handles| self.game.enter(handles)).transpose()?;
                return self.keep_old_build(error.at("the new code cannot take over"));
            }
        };
        // From here on the old game is changed, so there is no way back.
        let old = std::mem::replace(&mut self.game, library);
        let world = (!recreated.is_empty()).then(|| old.tear_down(recreated)).transpose();
        let world = world.inspect_err(warn).unwrap_or_default();
        _ = old.discard().inspect_err(warn);
        Ok(Some(ReloadLog { summary: self.game.commit(world)?, edited, cargo_took }))
    }

    /// Does all that can go wrong with a new build, and leaves the old game's state as it is.
    fn prepare_swap(&mut self, next: &Library) -> Result<Vec<String>> {
        let folders = next.start(self.options.clone(), self.screen.clone(), true)?;
        let (handover, resized) = self.game.hand_over()?;
        let recreated = next.prepare(handover, resized)?;
        #[cfg(feature = "window")]
        if let Some(handles) = self.window {
            self.game.leave()?;
            next.enter(handles)?;
        }
        self.assets.set_roots(folders.clone());
        self.build_thread.set_asset_folders(folders);
        Ok(recreated)
    }

    fn keep_old_build(&self, error: Error) -> Result<Option<ReloadLog>> {
        self.game.show_error(error.to_string())?;
        tracing::error!(target: "ignifx", "{}; the old code runs on", first_line(error));
        Ok(None)
    }
}

/// What is logged about a reload, once its first frame has run.
struct ReloadLog {
    summary: String,
    edited: Instant,
    cargo_took: Duration,
}

/// A failed build without the compiler's messages, which are on the terminal already.
fn first_line(error: Error) -> Error {
    match error.message().split_once('\n') {
        Some((first, _)) if error.code() == Code::BUILD_FAILED => Error::new(error.code(), first),
        _ => error,
    }
}

fn warn(error: &Error) {
    tracing::warn!(target: "ignifx", "the old code did not end cleanly: {error}");
}
