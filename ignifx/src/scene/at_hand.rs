//! Answering a load with a scene that is there already, as when an edited level is played.

use super::{LoadOptions, SceneSource};
use crate::{Result, Scene, World, resource};

#[resource(survives_restore)]
struct AtHand {
    #[transient]
    scenes: Vec<Scene>,
}

impl World {
    /// While `enter` runs, the first load of the address of one of `scenes` gives that scene.
    pub(crate) fn with_scenes_at_hand<R>(
        &mut self,
        scenes: Vec<Scene>,
        enter: impl FnOnce(&mut World) -> R,
    ) -> R {
        self.resource_mut::<AtHand>().scenes = scenes;
        let result = enter(self);
        self.resource_mut::<AtHand>().scenes.clear();
        result
    }

    pub(super) fn take_scene_at_hand(
        &mut self,
        source: &SceneSource,
        options: LoadOptions,
    ) -> Option<Result<Scene>> {
        let address = source.asset_address()?;
        let mut scenes = self.resource::<AtHand>().scenes.iter();
        let position = scenes.position(|&it| self.scene_address(it) == Some(address))?;
        let scene = self.resource_mut::<AtHand>().scenes.remove(position);
        let is_active = options.active.unwrap_or(!options.additive);
        let activated = if is_active { self.set_active_scene(scene) } else { Ok(()) };
        if self.at_rest() {
            self.flush_enables();
        }
        Some(activated.map(|()| scene))
    }
}
