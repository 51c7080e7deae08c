//! Gives a level its base.

use std::path::Path;
use std::rc::Rc;

use super::adopt::Namesakes;
use super::base::{Files, Level};
use super::latest::instantiated;
use crate::platform::files::real_path;
use crate::scene::plan::{Handles, Plan};
use crate::scene::problem::with_problems;
use crate::scene::read;
use crate::scene::state::{Build, SceneRecord};
use crate::{Result, Scene, World};

impl World {
    /// Makes `plan` what later versions of the scene's files are merged against.
    pub(in crate::kernel::scene) fn set_base(&self, scene: Scene, plan: &Plan, handles: Handles) {
        let has_file = self.scene_state.files.get(&scene).is_some_and(|it| it.source().is_some());
        if has_file || !plan.bundle.prefabs.is_empty() {
            let level = Level { files: Files::of(&plan.bundle), handles };
            self.scene_state.levels.borrow_mut().insert(scene, Rc::new(level));
        }
    }

    /// A save without `levels` still has the text of a level that has instances, comments or
    /// unknown keys.
    pub(super) fn base_from_build(
        &self,
        scene: Scene,
        record: &SceneRecord,
        builds: &[Vec<Rc<Build>>],
    ) -> Option<Rc<Level>> {
        let path = record.file.as_ref().map(|it| it.display().to_string());
        let name = record.address.as_deref().or(path.as_deref());
        let is_its = |build: &&Rc<Build>| {
            let (bundle, mut entities) = (&build.plan.bundle, build.handles.entities.iter());
            instantiated(bundle).is_none()
                && name.is_none_or(|it| it == bundle.root.json.source().name())
                && self.scene_name(scene) == Some(&bundle.root.name)
                && entities.any(|it| self.scene_of(*it) == Some(scene))
        };
        let build = builds.iter().flatten().find(is_its)?;
        self.set_base(scene, &build.plan, build.handles.clone());
        self.scene_state.levels.borrow().get(&scene).cloned()
    }

    /// Makes the scene's file as it is now its base, and changes nothing else. That is the best
    /// that can be done for any other level of such a save.
    pub(super) fn base_from_file(&self, scene: Scene, namesakes: Namesakes) -> Result {
        let text = self.scene_state.files.get(&scene).map(|record| self.level_text(record));
        let Some(text) = text.transpose()?.flatten() else { return Ok(()) };
        let (bundle, _) = with_problems(|problems| self.read_bundle(text, problems))?;
        let (plan, _) = read::compile_saved(self, &bundle)?;
        self.set_base(scene, &plan, self.adopt_scene(scene, &plan, namesakes));
        Ok(())
    }

    /// What a scene writes to its own file is no edit, and must not be merged back into it.
    pub(in crate::kernel) fn note_scene_written(&self, scene: Scene, path: &Path) {
        if self.scene_path(scene).is_some_and(|own| real_path(&own) == real_path(path)) {
            // If it fails, a merge still knows the scene's entities by their uids.
            _ = self.base_from_file(scene, Namesakes::InOrder);
        }
    }
}
