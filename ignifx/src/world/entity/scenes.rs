//! Scenes as containers of entities. Files are the `scene` module's concern.

use super::tree::SceneNode;
use crate::world::storage::Link;
use crate::world::{AsEntity, World};
use crate::{Code, Entity, Error, Result, Scene};

impl World {
    /// Makes an empty scene that is not persistent.
    pub fn create_scene(&mut self, name: impl AsRef<str>) -> Scene {
        let scene = Scene(self.tree.scenes.insert(SceneNode::new(name.as_ref(), false)));
        self.tree.scene_order.push(scene);
        scene
    }

    /// Every scene, oldest first.
    pub fn scenes(&self) -> impl Iterator<Item = Scene> {
        self.tree.scene_order.iter().copied()
    }

    /// The persistent scene named "default", which a world starts with and always has.
    pub fn default_scene(&self) -> Scene {
        self.tree.scene_order[0]
    }

    /// The scene that new root entities join.
    #[inline]
    pub fn active_scene(&self) -> Scene {
        self.tree.active_scene
    }

    /// Chooses the scene that new root entities join.
    ///
    /// # Errors
    /// IGX-0101 if it is unloaded.
    pub fn set_active_scene(&mut self, scene: Scene) -> Result {
        self.open_scene(scene)?;
        self.tree.active_scene = scene;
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

    /// Chooses whether the scene outlasts the loading of a level. The default scene always does.
    ///
    /// # Errors
    /// IGX-0101 if it is unloaded.
    pub fn set_persistent(&mut self, scene: Scene, persistent: bool) -> Result {
        self.open_scene(scene)?;
        self.tree.scenes[scene.0.index].persistent = persistent || scene == self.default_scene();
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
        self.open_scene(scene)?;
        if self.parent(entity).is_some() {
            let name = self.name(entity).unwrap_or_default();
            let message = format!("{name:?} has a parent; move its root, or detach it first");
            return Err(Error::new(Code::NOT_A_ROOT, message));
        }
        if self.scene_of(entity) != Some(scene) {
            self.relocate(entity.0.index, Link::NONE, scene.0.index);
        }
        Ok(())
    }

    /// Checks that the scene can take entities.
    pub(crate) fn open_scene(&self, scene: Scene) -> Result {
        match self.tree.scenes.get(scene.0) {
            Some(node) if !node.closing => Ok(()),
            _ => Err(Error::new(Code::DESTROYED, format!("{scene:?} has been unloaded"))),
        }
    }

    /// Destroys the scene's entities, last first. The next destroy flush removes the scene with
    /// them. The default scene is only emptied.
    pub(crate) fn close_scene(&mut self, scene: Scene) {
        let default = self.default_scene();
        let Some(node) = self.tree.scenes.get_mut(scene.0) else { return };
        node.closing = scene != default;
        if self.tree.active_scene == scene {
            self.tree.active_scene = default;
        }
        let roots: Vec<Entity> = self.roots(scene).collect();
        roots.into_iter().rev().for_each(|root| self.destroy(root));
    }

    pub(in crate::world) fn remove_closed_scenes(&mut self) {
        let scenes = &mut self.tree.scenes;
        self.tree.scene_order.retain(|scene| {
            let node = &scenes[scene.0.index];
            let finished = node.closing && node.first_root == Link::NONE;
            if finished {
                scenes.remove(scene.0.index);
            }
            !finished
        });
    }
}
