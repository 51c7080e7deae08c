//! Taking in files that have changed on disk.

use super::{Report, ReportKind};
use crate::host::reload::{is_scene_file, reloads_scenes};
use crate::platform::clock::Instant;
use crate::{AppBuilder, Failure, FailureSource, Result, Scene, World};

impl AppBuilder {
    /// Has [`World::reload_file`], and so the `dev` command, take in scenes and prefabs too. It is
    /// off by default, because a reloaded scene loses all that has happened in it.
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
    /// Assets get their new values at the next delivery. With [`AppBuilder::reload_scenes`], so do
    /// prefabs, and each scene built from the file is [reloaded](Self::reload_scene) now. A bad
    /// file goes to the error handlers, and the last good version stays.
    ///
    /// # Errors
    /// IGX-0208 inside a callback.
    pub fn reload_file(&mut self, address: &str) -> Result<bool> {
        self.check_reloadable()?;
        let is_scene = is_scene_file(self, address);
        if is_scene && !reloads_scenes(self) {
            return Ok(false);
        }
        let is_asset = self.assets().reload(address);
        let is_stale = |&scene: &Scene| is_scene && self.scene_is_built_from(scene, address);
        let stale: Vec<Scene> = self.scenes().filter(is_stale).collect();
        for &scene in &stale {
            // The scripts of one may have unloaded the next.
            if self.check_scene_open(scene).is_ok()
                && let Err(error) = self.reload_scene(scene)
            {
                let error = error.at("the last good version stays");
                self.report(Failure::new(FailureSource::Asset, "reloading a scene", error));
            }
        }
        Ok(is_asset || !stale.is_empty())
    }
}
