//! Scenes as containers of entities. Files are the `scene` module's concern.

use super::tree::SceneNode;
use crate::kernel::handle::Scene;
use crate::kernel::world::storage::Link;
use crate::{AsEntity, Code, Entity, Error, Result, World};

impl World {
    /// Makes an empty scene that is not persistent. It belongs to the calling script's state, or
    /// else to the top one.
    pub fn create_scene(&mut self, name: impl AsRef<str>) -> Scene {
        self.tree.add_scene(self.new_scene_node(name.as_ref()))
    }

    pub(super) fn new_scene_node(&self, name: &str) -> SceneNode {
        let depth = self.callers_depth().unwrap_or(usize::MAX).min(self.state_depth());
        SceneNode::new(name, false, depth)
    }

    /// Every scene, oldest first.
    pub fn scenes(&self) -> impl Iterator<Item = Scene> {
        self.tree.ordered_scenes().filter(|it| !self.tree.scenes[it.0.index].is_hidden)
    }

    /// The persistent scene named "default", which a world starts with and always has.
    pub fn default_scene(&self) -> Scene {
        self.tree.ordered_scenes().next().expect("a world always has its default scene")
    }

    /// The scene that new root entities join. For a script of a covered state, it is that state's.
    #[inline]
    pub fn active_scene(&self) -> Scene {
        if self.state_depth() == 0 {
            return self.tree.active_scene;
        }
        let covered = self.callers_depth().filter(|&depth| depth < self.state_depth());
        covered.map_or(self.tree.active_scene, |depth| self.stack_status.entries[depth].active)
    }

    /// The depth of the running script's state.
    fn callers_depth(&self) -> Option<usize> {
        self.state_depth_of(self.entity_of(self.running_script()?))
    }

    /// Chooses the scene that new root entities join. For a scene of a covered state, that takes
    /// effect when the state is on top again.
    ///
    /// # Errors
    /// IGX-0101 if it is unloaded.
    pub fn set_active_scene(&mut self, scene: Scene) -> Result {
        self.check_scene_open(scene)?;
        match self.scene_owner(scene).filter(|&depth| depth < self.state_depth()) {
            Some(depth) => self.stack_status.entries[depth].active = scene,
            None => self.tree.active_scene = scene,
        }
        Ok(())
    }

    /// The scene's name.
    pub fn scene_name(&self, scene: Scene) -> Option<&str> {
        self.tree.scenes.get(scene.0).map(|scene| &*scene.name)
    }

    /// Whether the scene outlasts the loading of a level.
    pub fn is_persistent(&self, scene: Scene) -> bool {
        self.tree.scenes.get(scene.0).is_some_and(|scene| scene.persistent)
    }

    /// Chooses whether the scene belongs to the app, so that it outlasts the loading of a level and
    /// runs under every state. The default scene always does, and a state's own scene never.
    ///
    /// # Errors
    /// IGX-0101 if it is unloaded.
    pub fn set_persistent(&mut self, scene: Scene, persistent: bool) -> Result {
        self.check_scene_open(scene)?;
        if self.is_persistent(scene) != persistent && !self.is_home(scene) {
            let depth = self.state_depth();
            let node = &mut self.tree.scenes[scene.0.index];
            node.persistent = persistent;
            node.depth = if persistent { node.depth } else { depth };
            self.refresh_stack_status(&self.scene_entities(scene).collect::<Vec<_>>());
        }
        Ok(())
    }

    /// The scene that the entity is in.
    pub fn scene_of(&self, entity: impl AsEntity) -> Option<Scene> {
        self.node(entity).map(|node| Scene(self.tree.scenes.handle(node.scene)))
    }

    /// The scene's root entities, in order.
    pub fn roots(&self, scene: Scene) -> impl Iterator<Item = Entity> {
        let first = self.tree.scenes.get(scene.0).map_or(Link::NONE, |scene| scene.first_root);
        self.tree.siblings_from(first).map(|index| self.tree.entity(index))
    }

    /// The scene's entities, depth first.
    pub fn scene_entities(&self, scene: Scene) -> impl Iterator<Item = Entity> {
        let indices = self.roots(scene).flat_map(|root| self.tree.subtree(root.0.index));
        indices.map(|index| self.tree.entity(index))
    }

    /// Moves a root entity and its subtree to the end of another scene.
    ///
    /// # Errors
    /// IGX-0309 if the entity has a parent; IGX-0101 if it is destroyed or the scene unloaded.
    pub fn move_to_scene(&mut self, entity: impl AsEntity, scene: Scene) -> Result {
        let entity = self.living(entity)?;
        self.check_scene_open(scene)?;
        self.check_unpinned(entity)?;
        if self.parent(entity).is_some() {
            let name = self.name(entity).unwrap_or_default();
            let message = format!("{name:?} has a parent; move its root, or detach it first");
            return Err(Error::new(Code::NOT_A_ROOT, message));
        }
        if self.scene_of(entity) != Some(scene) {
            let moved = self.relocate(entity.0.index, Link::NONE, scene.0.index);
            self.refresh_stack_status(&moved);
        }
        Ok(())
    }

    /// The depth of the state that owns the scene; `None` if it is persistent or gone.
    pub(in crate::kernel) fn scene_owner(&self, scene: Scene) -> Option<usize> {
        self.tree.scenes.get(scene.0)?.owner()
    }

    /// Whether a load of `loaded` that is not additive unloads `other`: it does those of its own
    /// state.
    pub(in crate::kernel) fn displaces(&self, loaded: Scene, other: Scene) -> bool {
        let requester = self.tree.scenes.get(loaded.0).map(|scene| scene.depth);
        requester.is_some() && self.scene_owner(other) == requester
    }

    /// Whether it is the active scene, or will be when its state is on top again.
    pub(in crate::kernel) fn is_active_in_its_state(&self, scene: Scene) -> bool {
        let covered = &self.stack_status.entries[..self.state_depth()];
        self.tree.active_scene == scene || covered.iter().any(|entry| entry.active == scene)
    }

    /// Gives a new, empty scene the state of `other`, and the place after it among the scenes.
    pub(in crate::kernel) fn put_scene_beside(&mut self, scene: Scene, other: Scene) {
        if let [Some(_), Some(node)] = [scene, other].map(|it| self.tree.scenes.get(it.0)) {
            self.tree.scenes[scene.0.index].depth = node.depth;
            self.tree.move_scene_after(scene, other);
        }
    }

    /// Gives scenes to the state that will be pushed at `depth`. The caller refreshes their stack
    /// status.
    pub(in crate::kernel) fn hand_scenes_to(&mut self, scenes: &[Scene], depth: usize) {
        scenes.iter().for_each(|scene| self.tree.scenes[scene.0.index].depth = depth);
        if scenes.contains(&self.tree.active_scene) {
            self.tree.active_scene = self.default_scene();
        }
    }

    /// Whether it is the default scene, or the one that a state was given.
    pub(in crate::kernel) fn is_home(&self, scene: Scene) -> bool {
        self.stack_status.entries.iter().any(|entry| entry.home == scene)
    }

    /// Pops the top stack entry, and closes the scenes that it still owns.
    pub(in crate::kernel) fn remove_top_entry(&mut self) {
        let entries = &mut self.stack_status.entries;
        let [.., beneath, _] = &entries[..] else { return };
        self.tree.active_scene = beneath.active;
        entries.pop();
        // A load that the state asked for must not displace the scenes of its successor.
        for scene in self.tree.ordered_scenes().collect::<Vec<_>>() {
            let node = &mut self.tree.scenes[scene.0.index];
            if node.persistent && node.depth >= entries.len() {
                node.depth = usize::MAX;
            }
        }
        let above = |&scene: &Scene| self.scene_owner(scene) > Some(self.state_depth());
        let owned: Vec<Scene> = self.scenes().filter(above).collect();
        owned.into_iter().rev().for_each(|scene| self.close_scene(scene));
        self.flush_destroys();
    }

    /// Checks that the scene can take entities.
    pub(in crate::kernel) fn check_scene_open(&self, scene: Scene) -> Result {
        match self.tree.scenes.get(scene.0) {
            Some(node) if !node.closing => Ok(()),
            _ => Err(Error::new(Code::DESTROYED, format!("{scene:?} has been unloaded"))),
        }
    }

    /// Destroys the scene's entities, last first. The next destroy flush removes the scene with
    /// them. A home scene is only emptied.
    pub(in crate::kernel) fn close_scene(&mut self, scene: Scene) {
        if self.tree.scenes.get(scene.0).is_none() {
            return;
        }
        if !self.is_home(scene) {
            self.tree.mark_closing(scene);
        }
        for entry in self.stack_status.entries.iter_mut().filter(|entry| entry.active == scene) {
            entry.active = entry.home;
        }
        if self.tree.active_scene == scene {
            self.tree.active_scene = self.stack_status.entries[self.state_depth()].home;
        }
        let roots: Vec<Entity> = self.roots(scene).collect();
        roots.into_iter().rev().for_each(|root| self.destroy(root));
    }
}
