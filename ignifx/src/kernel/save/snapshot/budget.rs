//! Keeping the history within its memory budget.

use std::path::Path;

use super::DiskOutcome;
use crate::{AppBuilder, Code, Error, Failure, FailureSource, World};

/// What a recording has a cut under, among the game's reads.
const CUT: &str = "$history";

pub(super) struct Budget {
    bytes: u64,
    has_reported: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self { bytes: 256 << 20, has_reported: false }
    }
}

impl AppBuilder {
    /// Lets the [history](Self::keep_history) take this many bytes, beyond its one whole copy of the
    /// game. The default is 256 MiB.
    ///
    /// Beyond that it drops its oldest frames, so that less can be rewound, and reports IGX-2815 once.
    ///
    /// ```
    /// let app = ignifx::App::builder().keep_history(60.0).history_budget(1 << 30).build()?;
    /// # Ok::<(), ignifx::Error>(())
    /// ```
    pub fn history_budget(self, bytes: usize) -> Self {
        self.configure(move |world| world.saving.history.budget.bytes = bytes as u64)
    }
}

impl World {
    /// Comes after a frame has been added.
    pub(super) fn keep_history_within_budget(&mut self) {
        let (history, files) = (&self.saving.history, &self.saving.files);
        let fitting = history.frames_within(history.budget.bytes);
        // The inspector may keep more frames than these, and lose them unnoticed.
        let wanted = history.saved_past(f32::INFINITY).count();
        // A window or the inspector changes the sizes a little, so a replay cuts where its game did.
        let cut = match files.active_sandbox() {
            Some(sandbox) => {
                sandbox.recorded(self.frames_replayed(), Path::new(CUT)).and_then(|it| {
                    usize::try_from(u64::from_le_bytes((*it.ok()?).try_into().ok()?)).ok()
                })
            }
            None => Some(fitting).filter(|&it| it < wanted),
        };
        if let Some(count) = cut {
            files.observe(Path::new(CUT), DiskOutcome::Read((count as u64).to_le_bytes().into()));
        }
        self.saving.history.keep_newest(cut.unwrap_or(fitting.max(wanted)));
        if cut.is_some() && !std::mem::replace(&mut self.saving.history.budget.has_reported, true) {
            let history = &self.saving.history;
            let message = format!(
                "the history has reached its budget of {:.1} MiB, so it keeps {:.1} of its {} \
                 seconds; raise `history_budget`, keep fewer seconds, or mark `#[transient]` what \
                 changes in every frame and can be worked out again",
                history.budget.bytes as f64 / f64::from(1 << 20),
                self.history_seconds(),
                history.game_length(),
            );
            let error = Error::new(Code::HISTORY_OVER_BUDGET, message);
            self.report(Failure::new(FailureSource::Save, "history", error));
        }
    }
}
