//! The order of a world's scenes, kept so that nothing done to one looks at all the others.

use std::collections::BTreeMap;

use super::tree::{SceneNode, Tree};
use crate::kernel::handle::Scene;
use crate::kernel::world::storage::Link;

/// Sorts by the age of a scene, or of the one whose place it took, and then by its own.
pub(in crate::kernel) type SortKey = (u64, u64);

#[derive(Clone, Default)]
pub(super) struct SceneOrder {
    all: BTreeMap<SortKey, Scene>,
    keys_given: u64,
    closing: Vec<Scene>,
    pub(super) hidden: Vec<Scene>,
}

impl Tree {
    /// Every scene, oldest first. The first is the default scene.
    pub(in crate::kernel) fn ordered_scenes(&self) -> impl Iterator<Item = Scene> {
        self.scene_order.all.values().copied()
    }

    /// Adds a scene after all the others.
    pub(in crate::kernel) fn add_scene(&mut self, node: SceneNode) -> Scene {
        let order = &mut self.scene_order;
        order.keys_given += 1;
        let (sort_key, closing, is_hidden) = ((order.keys_given, 0), node.closing, node.is_hidden);
        let scene = Scene(self.scenes.insert(SceneNode { sort_key, ..node }));
        order.all.insert(sort_key, scene);
        order.closing.extend(closing.then_some(scene));
        order.hidden.extend(is_hidden.then_some(scene));
        scene
    }

    /// Has `scene` take the place of `other`, once that is gone. Both must exist.
    pub(super) fn move_scene_after(&mut self, scene: Scene, other: Scene) {
        let order = &mut self.scene_order;
        order.keys_given += 1;
        let sort_key = (self.scenes[other.0.index].sort_key.0, order.keys_given);
        order.all.remove(&std::mem::replace(&mut self.scenes[scene.0.index].sort_key, sort_key));
        order.all.insert(sort_key, scene);
    }

    /// The scene must exist.
    pub(super) fn mark_closing(&mut self, scene: Scene) {
        if !std::mem::replace(&mut self.scenes[scene.0.index].closing, true) {
            self.scene_order.closing.push(scene);
        }
    }

    /// Removes the closing scenes that have no entity left.
    #[inline]
    pub(in crate::kernel::world) fn remove_closed_scenes(&mut self) {
        let (scenes, SceneOrder { all, closing, hidden, .. }) =
            (&mut self.scenes, &mut self.scene_order);
        // The order decides which handles later scenes get.
        closing.sort_unstable_by_key(|scene| scenes[scene.0.index].sort_key);
        for scene in std::mem::take(closing) {
            let node = &scenes[scene.0.index];
            if node.first_root != Link::NONE {
                closing.push(scene);
                continue;
            }
            all.remove(&node.sort_key);
            if node.is_hidden {
                hidden.retain(|&it| it != scene);
            }
            scenes.remove(scene.0.index);
        }
    }
}
