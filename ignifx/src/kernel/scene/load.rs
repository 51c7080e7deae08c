//! Loading and unloading scenes.

use std::rc::Rc;

use ignifx_format::{Node, Problems, Severity};

use super::plan::Plan;
use super::problem::{Problem, log, with_problems};
use super::state::{Build, PendingLoad, SceneRecord};
use super::{LoadOptions, SceneSource, read};
use crate::assets::AnyAsset;
use crate::kernel::world::{Call, Deferred};
use crate::{Code, Error, Result, Scene, World};

/// An event: a scene has been loaded, and its scripts have had `on_scene_loaded`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Capture)]
#[non_exhaustive]
pub struct SceneLoaded {
    /// The scene.
    pub scene: Scene,
}

/// An event: a scene is about to be unloaded, and is still whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Capture)]
#[non_exhaustive]
pub struct SceneUnloading {
    /// The scene.
    pub scene: Scene,
}

/// An event: a scene and its entities are gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Capture)]
#[non_exhaustive]
pub struct SceneUnloaded {
    /// The scene's handle, which names nothing now.
    pub scene: Scene,
}

impl World {
    /// Loads a scene in place of those that the calling state has loaded, and makes it the active one.
    ///
    /// It waits for the assets that the file names, builds everything, and runs `awake`,
    /// `on_enable` and `on_scene_loaded` before it returns. Inside a callback the file is read and
    /// checked at once, but the scene stays empty, and the others loaded, until the next frame opens.
    ///
    /// # Errors
    /// Whatever is wrong with the file, with its line and column. The world is then as it was.
    pub fn load_scene(&mut self, source: impl Into<SceneSource>) -> Result<Scene> {
        self.load_scene_with(source, LoadOptions::new())
    }

    /// As [`load_scene`](Self::load_scene), with options.
    ///
    /// # Errors
    /// As `load_scene`.
    pub fn load_scene_with(
        &mut self,
        source: impl Into<SceneSource>,
        options: LoadOptions,
    ) -> Result<Scene> {
        let source = source.into();
        let at_hand = self.take_scene_at_hand(&source, options);
        at_hand.unwrap_or_else(|| self.load_source(source, options))
    }

    /// Every problem that loading would report, by file and place. It builds nothing.
    pub fn check_scene(
        &self,
        source: impl Into<SceneSource>,
        options: LoadOptions,
    ) -> Vec<Problem> {
        let mut problems = Problems::default();
        self.compile_scene(&source.into(), options, &mut problems);
        problems.into_sorted().into_iter().map(Problem).collect()
    }

    /// Destroys a scene's entities, after their scripts' `on_scene_unloaded`. If it was the active
    /// scene, the default one takes over. Inside a callback this waits for the next frame to open.
    ///
    /// # Errors
    /// IGX-2306 for the default scene; IGX-0101 if it is unloaded already.
    pub fn unload_scene(&mut self, scene: Scene) -> Result {
        self.check_scene_open(scene)?;
        if scene == self.default_scene() {
            return Err(Error::new(Code::DEFAULT_SCENE, "the default scene cannot be unloaded"));
        }
        if self.is_outside_callbacks() {
            self.unload_now(scene);
        } else {
            self.deferred.push_back(Deferred::Unload(scene));
        }
        Ok(())
    }

    /// Makes every load, and every prefab, keep components of unregistered types as data.
    pub fn set_keep_unknown(&mut self, keep: bool) {
        let state = &mut self.scene_state;
        state.keep_unknown = keep;
        state.prefabs.clear();
    }

    /// The address that the scene was loaded from, if it had one.
    pub fn scene_address(&self, scene: Scene) -> Option<&str> {
        self.scene_state.files.get(&scene)?.address.as_deref()
    }

    /// The file on disk that the scene was loaded from, if there is one.
    pub fn scene_path(&self, scene: Scene) -> Option<std::path::PathBuf> {
        let record = self.scene_state.files.get(&scene)?;
        let Some(address) = &record.address else { return record.file.clone() };
        let mut paths = self.assets().root().folders().map(|folder| folder.join(address));
        paths.find(|it| crate::platform::files::size(it).is_some())
    }

    /// One of the `settings` of the scene's file, such as `clearColor`, if it is there.
    ///
    /// # Errors
    /// IGX-0605 if it is not a `T`.
    pub fn scene_setting<T: serde::de::DeserializeOwned>(
        &self,
        scene: Scene,
        key: &str,
    ) -> Result<Option<T>> {
        let settings = self.scene_state.files.get(&scene).and_then(|it| it.get("settings"));
        let read =
            |setting: Node<'_>| super::json::to_serde(setting).and_then(serde_json::from_value);
        settings.and_then(|it| it.get(key)).map(read).transpose().map_err(|why| {
            let message = format!("the scene's setting `{key}` cannot be read: {why}");
            Error::new(Code::WRONG_TYPE, message)
        })
    }

    /// What was reported while the scene loaded. The log has had the first few.
    pub fn scene_warnings(&self, scene: Scene) -> &[Problem] {
        self.scene_state.files.get(&scene).map_or(&[], |record| &record.warnings)
    }

    fn compile_scene(
        &self,
        source: &SceneSource,
        options: LoadOptions,
        problems: &mut Problems,
    ) -> Option<(Plan, Vec<AnyAsset>)> {
        let bundle = source.read(self, problems)?;
        let stale = if options.strict_hashes { Severity::Error } else { Severity::Warning };
        bundle.check_hashes(stale, problems);
        let keep_unknown = options.keep_unknown || self.scene_state.keep_unknown;
        Some(read::compile(self, &bundle, keep_unknown, problems))
    }

    fn load_source(&mut self, source: SceneSource, options: LoadOptions) -> Result<Scene> {
        let ((plan, assets), warnings) =
            with_problems(|problems| self.compile_scene(&source, options, problems))?;
        log(&warnings);

        let record = SceneRecord {
            address: source.asset_address().map(str::to_owned),
            file: source.file_path().cloned(),
            warnings,
            ..SceneRecord::of(plan.bundle.root.json.root())
        };
        let scene = self.create_scene(&plan.bundle.root.name);
        self.set_persistent(scene, options.persistent)?;
        self.scene_state.files.insert(scene, Rc::new(record));
        let pending = PendingLoad { plan: Rc::new(plan), options, _assets: assets.into() };
        self.scene_state.pending.insert(scene, pending);
        if self.is_outside_callbacks() {
            self.finish_load(scene)?;
        } else {
            self.deferred.push_back(Deferred::FinishLoad(scene));
        }
        Ok(scene)
    }

    /// The second half of a load, which runs outside callbacks: unloads what the scene replaces,
    /// builds its plan, and runs the callbacks.
    pub(in crate::kernel) fn finish_load(&mut self, scene: Scene) -> Result {
        // It may have been unloaded while it waited.
        let Some(options) = self.scene_state.pending.get(&scene).map(|it| it.options) else {
            return Ok(());
        };
        if let Some(old) = options.replaces {
            self.put_scene_beside(scene, old);
            self.unload_now(old);
        }
        if !options.additive && self.check_scene_open(scene).is_ok() {
            let replaced: Vec<Scene> =
                self.scenes().filter(|it| self.is_replaced_by(*it, scene)).collect();
            replaced.into_iter().rev().for_each(|old| self.unload_now(old));
        }
        let Some(PendingLoad { plan, _assets, .. }) = self.scene_state.pending.remove(&scene)
        else {
            return Ok(());
        };

        let mut handles = plan.empty_handles();
        let built = self.build_plan(&plan, &mut handles, plan.everything(), (None, scene));
        let added = built.inspect_err(|_| {
            for (planned, &entity) in plan.entities.iter().zip(&handles.entities) {
                if planned.parent.is_none() {
                    self.discard_if_made(entity);
                }
            }
            self.remove_scene(scene);
        })?;
        let taken = self.adopt_uids(plan.uids(&handles));
        self.note_taken_uids(scene, taken);
        self.set_base(scene, &plan, handles.clone());
        let entities = handles.entities.clone();
        if plan.needed_for_saving {
            self.record_origins(&Rc::new(Build { plan, handles }));
        } else {
            // Frees all but its text before game code runs.
            drop(plan);
        }

        if options.active.unwrap_or(!options.additive) {
            self.set_active_scene(scene)?;
        }
        self.announce_build(&entities, added);
        self.flush_enables();
        self.queue_scene_loaded(scene);
        self.broadcast_in(scene, Call::OnSceneLoaded(scene));
        self.emit(SceneLoaded { scene });
        Ok(())
    }

    /// Whether a load of `loaded` that is not additive unloads `scene`.
    fn is_replaced_by(&self, scene: Scene, loaded: Scene) -> bool {
        let is_pending = self.scene_state.pending.contains_key(&scene);
        self.displaces(loaded, scene) && !is_pending && !self.is_home(scene)
    }

    pub(in crate::kernel) fn unload_now(&mut self, scene: Scene) {
        if self.is_home(scene) {
            // A state's own scene was never loaded, so it is emptied without events.
            self.remove_scene(scene);
        } else if self.check_scene_open(scene).is_ok() {
            self.emit(SceneUnloading { scene });
            self.broadcast_in(scene, Call::OnSceneUnloaded(scene));
            self.remove_scene(scene);
            self.emit(SceneUnloaded { scene });
        }
    }

    /// Unloads every scene, newest first, and leaves no entity.
    pub(in crate::kernel) fn unload_everything(&mut self) {
        let loaded: Vec<Scene> = self.scenes().filter(|&scene| !self.is_home(scene)).collect();
        loaded.into_iter().rev().for_each(|scene| self.unload_now(scene));
        self.destroy_everything();
    }

    /// Whether the scene was loaded from a file or a text.
    pub(in crate::kernel) fn was_loaded(&self, scene: Scene) -> bool {
        self.scene_state.files.contains_key(&scene)
    }

    fn remove_scene(&mut self, scene: Scene) {
        let count = self.entity_count();
        self.close_scene(scene);
        self.flush_destroys();
        self.scene_state.files.remove(&scene);
        self.scene_state.levels.get_mut().remove(&scene);
        self.scene_state.taken_uids.remove(&scene);
        self.scene_state.pending.remove(&scene);
        self.sweep_origins(count.saturating_sub(self.entity_count()));
    }

    pub(super) fn discard_if_made(&mut self, root: crate::Entity) {
        if self.is_alive(root) {
            self.discard(root);
        }
    }
}

crate::kernel::world::forward! {
    fn load_scene(source: impl Into<SceneSource>) -> Result<Scene>;
    fn load_scene_with(source: impl Into<SceneSource>, options: LoadOptions) -> Result<Scene>;
    fn unload_scene(scene: Scene) -> Result;
}
