//! `--record`, whose file is there however the run ends, and never costs the one that it plays.

use std::fs;
use std::path::Path;

use super::args::Run;
use super::outputs::is_stream;
use crate::replay::{Checks, Opening, Recording, Start};
use crate::snapshot::Container;
use crate::{App, AppBuilder, Code, Error, Result};

pub(super) struct Record<'a> {
    path: &'a Path,
    checks: Checks,
    opening: Opening,
    /// Whether the file is the very recording that is played.
    is_played: bool,
}

impl<'a> Record<'a> {
    pub(super) fn of(options: &'a Run, builder: &AppBuilder, opening: Opening) -> Option<Self> {
        let path = options.record.as_deref()?;
        // By its id, since a demo has no path.
        let is_in_file = |played: &Recording| {
            !is_stream(path) && Recording::read(path).is_ok_and(|it| it.0.id == played.0.id)
        };
        let checks = if options.no_checks { Checks::None } else { Checks::Fields };
        Some(Self {
            path,
            checks,
            opening,
            is_played: builder.replay.as_ref().is_some_and(is_in_file),
        })
    }

    /// Makes the app with `launch`, and starts recording it.
    pub(super) fn start(
        &self,
        builder: AppBuilder,
        launch: impl FnOnce(AppBuilder) -> Result<App>,
    ) -> Result<App> {
        let begin = |builder, path| {
            let mut app = launch(builder)?;
            app.record(self.checks, path, self.opening.clone()).map(|()| app)
        };
        if self.is_played || is_stream(self.path) {
            return begin(builder, None);
        }
        // Game code runs as the app is built. Its seed and scene are enough to repeat a crash there.
        let (path, opening) = (self.path.to_owned(), self.opening.clone());
        let builder =
            builder.configure(move |world| Recording::new(Start::of(world, opening)?).write(path));
        let earlier = fs::read(self.path).ok();
        // A game that refuses to start, as for a mistyped scene, has nothing to record.
        begin(builder, Some(self.path)).inspect_err(|_| match earlier {
            Some(earlier) => _ = Container::write(self.path, &earlier),
            None => _ = fs::remove_file(self.path),
        })
    }

    /// Writes the file in its compact form. That of a run which went wrong is wanted most.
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
