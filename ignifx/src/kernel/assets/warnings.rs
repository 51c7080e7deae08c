//! Where the warnings of loaders go: to the log, or to `check`.

use ignifx_format::Problem;

use super::workers::Shared;

impl Shared {
    pub(super) fn warn(&self, warnings: Vec<Problem>) {
        if let Some(collected) = &mut self.lock().file_warnings {
            return collected.extend(warnings);
        }
        crate::scene::log(&warnings);
    }
}

#[cfg(feature = "cli")]
impl super::Assets {
    /// Runs `load`, and gives what that would have logged too: the warnings about files, and the
    /// failures of optional dependencies.
    pub(crate) fn with_warnings<R>(
        &self,
        load: impl FnOnce() -> R,
    ) -> (R, Vec<Problem>, Vec<crate::Error>) {
        self.shared.lock().file_warnings = Some(Vec::new());
        let result = load();
        let mut state = self.shared.catch_up(true);
        let mut warnings = state.file_warnings.take().unwrap_or_default();
        // Which worker finished first must not show.
        warnings.sort_by(|a, b| a.source.name().cmp(b.source.name()));
        (result, warnings, std::mem::take(&mut state.outbox.warnings))
    }
}
