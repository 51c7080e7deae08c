//! Taking in files that have changed on disk.

use super::{Report, ReportKind};
use crate::host::reload::is_scene_file;
use crate::kernel::scene::merge::{Merged, OldDefaults, is_refusal};
use crate::platform::clock::Instant;
use crate::{AppBuilder, Code, Error, Failure, FailureSource, Result, Scene, World};

impl AppBuilder {
    /// Has [`World::reload_file`], and so the `dev` command, build a scene afresh when one of its
    /// files changes. By default the edit is merged in, which keeps all that has happened there.
    pub fn reload_scenes(self) -> Self {
        self.configure(|world| world.scene_state.reloads = true)
    }
}

impl World {
    /// Replaces a scene with one built from its file as that is now. The new scene, which the
    /// report names, belongs to the same state, and is active if the old one was.
    ///
    /// # Errors
    /// IGX-0208 inside a callback, IGX-1506 if the scene came from no file, and whatever is wrong
    /// with the file. The old scene then stays.
    pub fn reload_scene(&mut self, scene: Scene) -> Result<Report> {
        self.check_reloadable()?;
        let start = Instant::now();
        let scene = self.rebuild_scene(scene)?;
        let instances = self.scene_entities(scene).count();
        let report = Report { instances, ..Report::new(ReportKind::Scene(scene)) };
        Ok(self.publish_reload(report, start))
    }

    /// Takes in a change to the file at `address`, and says whether the game was using it.
    ///
    /// Assets get their new values at the next delivery. An edit to a scene or a prefab is merged
    /// now into all that was built from it, as a load merges it into a saved game. With
    /// [`AppBuilder::reload_scenes`], scenes are [reloaded](Self::reload_scene) instead. A bad file
    /// goes to the error handlers, and the last good version stays.
    ///
    /// # Errors
    /// IGX-0208 inside a callback.
    pub fn reload_file(&mut self, address: &str) -> Result<bool> {
        self.check_reloadable()?;
        let is_asset = self.assets().reload(address);
        if !is_scene_file(self, address) {
            return Ok(is_asset);
        }
        let restarts = self.scene_state.reloads;
        let is_stale = |&scene: &Scene| restarts && self.scene_is_built_from(scene, address);
        let (stale, mut is_bad) = (Vec::from_iter(self.scenes().filter(is_stale)), false);
        for &scene in &stale {
            // The scripts of one may have unloaded the next.
            if self.check_scene_open(scene).is_ok()
                && let Err(error) = self.reload_scene(scene)
            {
                self.report_bad_file(error);
                is_bad = true;
            }
        }
        let is_merged = !is_bad && self.merge_edits(Some(address));
        Ok(is_asset || is_merged || !stale.is_empty())
    }

    /// Merges the edits to every scene and prefab, or `only` to one. Says whether any is in use.
    pub(in crate::kernel) fn merge_edits(&mut self, only: Option<&str>) -> bool {
        let start = Instant::now();
        let merge = self.start_merge(OldDefaults::default(), only);
        if merge.has_effect() {
            // A rewind would undo them.
            self.clear_history();
        }
        let Merged { changes, failures, count, is_used } = merge.finish(self);
        self.scene_state.has_merged |= is_used;
        failures.into_iter().for_each(|(_, error)| self.report_bad_file(error));
        if !changes.is_empty() {
            let (kept, done): (Vec<_>, Vec<_>) =
                changes.into_iter().partition(|it| is_refusal(it.kind));
            done.iter().for_each(|change| tracing::info!(target: "ignifx", "{change}"));
            let warnings = kept.into_iter().map(|it| Error::new(Code::EDIT_NOT_MERGED, it.message));
            let report = Report {
                instances: count,
                warnings: warnings.collect(),
                ..Report::new(ReportKind::Merge)
            };
            self.publish_reload(report, start);
        }
        is_used
    }

    fn report_bad_file(&mut self, error: Error) {
        let error = error.at("the last good version stays");
        self.report(Failure::new(FailureSource::Asset, "reloading a scene", error));
    }
}
