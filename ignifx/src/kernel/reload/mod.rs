//! Changing a running game's code and files: see `docs/hot-reload.md`.
//!
//! The entry points are on [`World`]: `replace_types`, `reload_scene` and `reload_file`.

mod codes;
mod decision;
mod files;
pub(in crate::kernel) mod handover;
mod types;

use std::time::Duration;

pub use crate::kernel::registry::Outline;
use crate::platform::clock::Instant;
use crate::{Code, Error, Result, Scene, World};

/// What a hot reload did. It is also emitted as an event.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The most drastic thing that it did.
    pub kind: ReportKind,
    /// The types that were replaced.
    pub type_ids: Vec<String>,
    /// How many components were patched or recreated; for a scene, how many entities it has; for a
    /// merge, how many values, entities and components it changed.
    pub instances: usize,
    /// What could not be kept, and why. The log has had these.
    pub warnings: Vec<Error>,
    /// The replacements that were refused and the hooks that failed. The error handlers have had
    /// these.
    pub errors: Vec<Error>,
    /// How long it took.
    pub duration: Duration,
}

/// What a [`Report`] is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReportKind {
    /// Every instance goes on as it was, in the new code.
    Patch,
    /// The instances of at least one type start again from their schema fields.
    Recreate,
    /// A scene was built again from its file, and is now this one.
    Scene(Scene),
    /// An edit to a scene or a prefab was merged into the running game.
    Merge,
}

impl Report {
    fn new(kind: ReportKind) -> Self {
        let (type_ids, warnings, errors) = Default::default();
        Self { kind, type_ids, instances: 0, warnings, errors, duration: Duration::ZERO }
    }
}

impl World {
    fn check_reloadable(&self) -> Result {
        if self.is_outside_callbacks() && self.catalog.replacement.is_none() {
            return Ok(());
        }
        let message = "a hot reload cannot be applied inside a callback, whose own code it might \
                       replace; apply it between frames, or from a system";
        Err(Error::new(Code::RELOAD_IN_CALLBACK, message))
    }

    fn publish_reload(&mut self, mut report: Report, start: Instant) -> Report {
        report.warnings.iter().for_each(|warning| tracing::warn!(target: "ignifx", "{warning}"));
        report.duration = start.elapsed();
        self.emit(report.clone());
        report
    }
}
