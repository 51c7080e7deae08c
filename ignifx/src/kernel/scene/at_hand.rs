//! Answering a load with a scene that is there already, as when an edited level is played.

use super::{LoadOptions, SceneSource};
use crate::{Result, Scene, World};

impl World {
    /// While `enter` runs, the first load of the address of one of `scenes` gives that scene.
    pub(in crate::kernel) fn with_scenes_at_hand<R>(
        &mut self,
        scenes: Vec<Scene>,
        enter: impl FnOnce(&mut World) -> R,
    ) -> R {
        self.scene_state.at_hand = scenes;
        let result = enter(self);
        self.scene_state.at_hand.clear();
        result
    }

    pub(super) fn take_scene_at_hand(
        &mut self,
        source: &SceneSource,
        options: LoadOptions,
    ) -> Option<Result<Scene>> {
        let address = source.asset_address()?;
        let mut scenes = self.scene_state.at_hand.iter();
        let position = scenes.position(|&it| self.scene_address(it) == Some(address))?;
        let scene = self.scene_state.at_hand.remove(position);
        let is_active = options.active.unwrap_or(!options.additive);
        let activated = if is_active { self.set_active_scene(scene) } else { Ok(()) };
        if self.is_outside_callbacks() {
            self.flush_enables();
        }
        Some(activated.map(|()| scene))
    }
}
