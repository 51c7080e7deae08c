//! The side that stays: it runs one library, and swaps in the next.

use std::time::{Duration, Instant};

use super::cargo::Project;
use super::loader::Library;
use super::protocol::{Screen, Stepped};
use super::watch::AssetWatcher;
use super::workshop::{Built, Workshop};
use super::{Options, Reloadable};
use crate::kernel::app::{catch_interrupts, is_interrupted};
use crate::{Code, Error, Result};

/// Runs the game until it quits.
pub(crate) fn run(options: Options) -> Result {
    let project = Project::open(Reloadable::linked()?.manifest.as_ref(), &options.features)?;
    let workshop = Workshop::open(project)?;
    #[cfg(feature = "window")]
    if !options.headless {
        return super::window::run(options, workshop);
    }
    Host::start(options, workshop, Screen::Headless)?.run_by_timer()
}

pub(super) struct Host {
    pub game: Library,
    pub has_quit: bool,
    /// The window that the game is drawing in.
    #[cfg(feature = "window")]
    pub window: Option<super::window::Handles>,
    options: Options,
    screen: Screen,
    workshop: Workshop,
    assets: AssetWatcher,
}

impl Host {
    /// Waits for the first build, and starts it.
    pub fn start(options: Options, workshop: Workshop, screen: Screen) -> Result<Self> {
        let stopped = |_| Error::new(Code::BUILD_FAILED, "the build was abandoned");
        let game = workshop.builds.recv().map_err(stopped)?.map_err(headline)?.library;
        catch_interrupts();
        let folders = game.start(options.clone(), screen.clone(), false)?;
        let mut assets = AssetWatcher::new()?;
        assets.set_roots(folders.clone());
        workshop.leave_out(folders);
        tracing::info!(target: "ignifx", "watching for changes");
        Ok(Self {
            game,
            has_quit: false,
            #[cfg(feature = "window")]
            window: None,
            options,
            screen,
            workshop,
            assets,
        })
    }

    pub fn run_by_timer(mut self) -> Result {
        let ran = self.run_frames();
        ran.and(self.game.end())
    }

    fn run_frames(&mut self) -> Result {
        let mut last = Instant::now();
        while !self.has_quit {
            let previous = std::mem::replace(&mut last, Instant::now());
            let stepped = self.frame((last - previous).as_secs_f32(), |_| Ok(()))?;
            let frame = Duration::try_from_secs_f32(stepped.fixed_delta_time).unwrap_or_default();
            std::thread::sleep(frame.saturating_sub(last.elapsed()));
        }
        Ok(())
    }

    /// Takes in what has changed, and runs a frame of whichever build is then the game.
    pub fn frame(
        &mut self,
        elapsed: f32,
        prepare: impl FnOnce(&Library) -> Result,
    ) -> Result<Stepped> {
        let announcement = match self.workshop.builds.try_iter().last() {
            Some(built) => self.take_in(built)?,
            None => None,
        };
        let changed = self.assets.take_changed();
        if !changed.is_empty() {
            self.game.reload_files(changed)?.into_iter().for_each(|it| self.workshop.consider(it));
        }
        prepare(&self.game)?;
        let stepped = self.game.step(elapsed)?;
        self.has_quit = stepped.has_quit || is_interrupted();
        if let Some(Announcement { summary, edited, cargo_took }) = announcement {
            let (total, cargo) = (edited.elapsed().as_secs_f32(), cargo_took.as_secs_f32());
            tracing::info!(target: "ignifx", "reloaded in {total:.3} s (cargo {cargo:.3} s): {summary}");
        }
        Ok(stepped)
    }

    /// It fails only if no build is left to run.
    fn take_in(&mut self, built: Result<Built>) -> Result<Option<Announcement>> {
        let Built { library, edited, cargo_took } = match built {
            Ok(built) => built,
            Err(error) => return self.go_on_despite(error),
        };
        let recreated = match self.audition(&library) {
            Ok(recreated) => recreated,
            Err(error) => {
                // Whatever it says now follows from the first error.
                _ = library.retire();
                #[cfg(feature = "window")]
                self.window.map(|handles| self.game.enter(handles)).transpose()?;
                return self.go_on_despite(error.at("the new code cannot take over"));
            }
        };
        // From here on the old game is changed, so there is no way back.
        let old = std::mem::replace(&mut self.game, library);
        let world = (!recreated.is_empty()).then(|| old.tear_down(recreated)).transpose();
        let world = world.inspect_err(warn).unwrap_or_default();
        _ = old.retire().inspect_err(warn);
        Ok(Some(Announcement { summary: self.game.commit(world)?, edited, cargo_took }))
    }

    /// Does all that can go wrong with a new build, and leaves the old game's state as it is.
    fn audition(&mut self, next: &Library) -> Result<Vec<String>> {
        let folders = next.start(self.options.clone(), self.screen.clone(), true)?;
        let (handover, resized) = self.game.hand_over()?;
        let recreated = next.prepare(handover, resized)?;
        #[cfg(feature = "window")]
        if let Some(handles) = self.window {
            self.game.leave()?;
            next.enter(handles)?;
        }
        self.assets.set_roots(folders.clone());
        self.workshop.leave_out(folders);
        Ok(recreated)
    }

    fn go_on_despite(&self, error: Error) -> Result<Option<Announcement>> {
        self.game.show_trouble(error.to_string())?;
        tracing::error!(target: "ignifx", "{}; the old code runs on", headline(error));
        Ok(None)
    }
}

/// What is said of a reload, once its first frame has run.
struct Announcement {
    summary: String,
    edited: Instant,
    cargo_took: Duration,
}

/// A failed build without the compiler's messages, which the terminal has had.
fn headline(error: Error) -> Error {
    match error.message().split_once('\n') {
        Some((first, _)) if error.code() == Code::BUILD_FAILED => Error::new(error.code(), first),
        _ => error,
    }
}

fn warn(error: &Error) {
    tracing::warn!(target: "ignifx", "the old code did not end cleanly: {error}");
}
