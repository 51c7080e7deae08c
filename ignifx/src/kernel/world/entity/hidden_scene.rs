//! The hidden entities that hold states, their systems and the application.
//!
//! Being components gives those a context, coroutines and connections, as scripts have. Their
//! scenes are not listed, so they are neither found by name nor saved with a level.

use super::{Flags, SceneNode, Transform};
use crate::{Code, Entity, Error, Result, Scene, World};

impl World {
    /// Makes a hidden scene, for the top state or else for the app.
    pub(in crate::kernel) fn create_hidden_scene(&mut self, for_app: bool) -> Scene {
        let node = self.new_scene_node("backstage");
        self.tree.add_scene(SceneNode { is_hidden: true, persistent: for_app, ..node })
    }

    /// Makes an entity that game code can neither destroy nor move.
    pub(in crate::kernel) fn spawn_hidden(&mut self, name: &str, scene: Scene) -> Entity {
        let entity = self.spawn_quietly(name, None, scene, Transform::IDENTITY);
        if let Some(depth) = self.scene_owner(scene) {
            self.stack_status.entries[depth].state_entity.get_or_insert(entity);
        }
        self.tree.nodes[entity.0.index].flags.insert(Flags::PINNED);
        entity
    }

    /// Destroys a hidden scene with all that is in it.
    pub(in crate::kernel) fn close_hidden_scene(&mut self, scene: Scene) {
        for root in self.roots(scene).collect::<Vec<_>>() {
            self.tree.nodes[root.0.index].flags.remove(Flags::PINNED);
        }
        self.close_scene(scene);
        self.flush_destroys();
    }

    /// The hidden entity of the pushed state that `entity` belongs to. It ends when that state does.
    pub fn state_entity_of(&self, entity: Option<Entity>) -> Option<Entity> {
        self.stack_status.entries.get(self.state_depth_of(entity)?)?.state_entity
    }

    pub(super) fn hidden_entity_count(&self) -> usize {
        let hidden = self.tree.scene_order.hidden.iter();
        hidden.map(|&scene| self.scene_entities(scene).count()).sum()
    }

    #[inline]
    pub(in crate::kernel::world) fn check_unpinned(&self, entity: Entity) -> Result {
        if !self.has_flag(entity, Flags::PINNED) {
            return Ok(());
        }
        let name = self.name(entity).unwrap_or_default();
        let message = format!(
            "{name} is part of the state stack or the app, so it cannot be destroyed, moved or \
             given children; end a state with `pop_state`, and spawn without a parent"
        );
        Err(Error::new(Code::PINNED, message))
    }
}
