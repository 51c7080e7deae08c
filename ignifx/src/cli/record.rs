//! `--record`, which leaves a file however the run ends, and never loses the one being replayed.

use std::fs;
use std::path::Path;

use super::args::Run;
use crate::host::{self, LaunchOptions};
use crate::platform::atomic;
use crate::platform::files::{is_stream, real_path};
use crate::replay::Checks;
use crate::{App, AppBuilder, Code, Error, Result};

pub(super) struct Record<'a> {
    path: &'a Path,
    checks: Checks,
    launch_options: LaunchOptions,
    /// Whether the file is the very recording that is played.
    is_played: bool,
}

impl<'a> Record<'a> {
    pub(super) fn of(
        options: &'a Run,
        builder: &AppBuilder,
        launch_options: LaunchOptions,
    ) -> Result<Option<Self>> {
        let Some(path) = options.record.as_deref() else { return Ok(None) };
        let is_played = match &options.replay {
            _ if is_stream(path) => false,
            Some(played) => real_path(played) == real_path(path),
            // A demo has no path.
            None => host::replays_file(builder, path),
        };
        if is_played && options.load_game.is_some() {
            let message =
                format!("{} would lose its frames from before --load-game", path.display());
            return Err(Error::new(Code::REPLAY_CUT_SHORT, message));
        }
        let checks = if options.no_checks { Checks::None } else { Checks::Fields };
        Ok(Some(Self { path, checks, launch_options, is_played }))
    }

    /// Makes the app with `launch`, and starts recording it.
    pub(super) fn start(
        &self,
        builder: AppBuilder,
        launch: impl FnOnce(AppBuilder) -> Result<App>,
    ) -> Result<App> {
        let begin = |builder, path| {
            let mut app = launch(builder)?;
            host::start_recording(&mut app, self.checks, path, self.launch_options.clone())
                .map(|()| app)
        };
        if self.is_played || is_stream(self.path) {
            return begin(builder, None);
        }
        // Game code runs as the app is built. Its seed and scene are enough to repeat a crash there.
        let (path, options) = (self.path.to_owned(), self.launch_options.clone());
        let builder =
            builder.configure(move |world| host::empty_recording(world, options)?.write(path));
        let earlier = fs::read(self.path).ok();
        // A game that refuses to start, as for a mistyped scene, has nothing to record.
        begin(builder, Some(self.path)).inspect_err(|_| match earlier {
            Some(earlier) => _ = atomic::write(self.path, &earlier),
            None => _ = fs::remove_file(self.path),
        })
    }

    /// Writes the file in its compact form. A run that failed is written too.
    pub(super) fn finish(&self, app: &mut App, is_complete: bool) -> Result {
        let Some(recording) = app.stop_recording() else { return Ok(()) };
        if self.is_played && !is_complete {
            let message = format!(
                "{} is left as it was, since its replay stopped after {} frames",
                self.path.display(),
                recording.frames()
            );
            return Err(Error::new(Code::REPLAY_CUT_SHORT, message));
        }
        recording.write(self.path)
    }
}
