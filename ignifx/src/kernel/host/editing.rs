//! What an editor needs: edit mode, a timeline, and types that are known only at run time.

use std::path::Path;

use crate::assets::AnyAsset;
use crate::platform::atomic;
use crate::scene::SaveOptions;
use crate::schema::{AssetKind, Target};
use crate::{AppBuilder, ComponentId, Result, Scene, World};

/// Has the app keep a copy of what was authored, for edit mode to go back to.
pub fn editable(builder: AppBuilder) -> AppBuilder {
    builder.editable()
}

/// Keeps `seconds` of history for the host, which the game cannot see in its saves. 0 ends that.
pub fn keep_host_history(world: &mut World, seconds: f32) {
    world.saving.history.set_timeline_length(seconds);
}

/// The numbers of the frames in the history, oldest first, with those that have been rewound past.
/// It is `None` if no history is kept, and `Err` with the reason if a frame could not be.
pub fn history_frames(world: &World) -> Option<Result<Vec<u64>, &str>> {
    let history = &world.saving.history;
    let frames = || Ok(history.frames.iter().map(|it| it.frame).collect());
    history.is_on().then(|| history.last_error.as_deref().map_or_else(frames, Err))
}

/// When this frame ends, goes to the one at `index` in [`history_frames`], if any, and pauses.
pub fn show_history_frame(world: &mut World, index: usize) {
    if let Some(frame) = world.saving.history.frames.get(index).cloned() {
        world.show_past(frame);
    }
}

/// Whether a reference field with this target can point at the component.
pub fn is_instance(world: &World, component: ComponentId, target: Target) -> bool {
    world.record(component).is_some_and(|it| world.kinds[it.kind].is_a(target.type_id()))
}

/// Loads `address` for a field of this kind.
///
/// # Errors
/// As [`Assets::load_any`](crate::assets::Assets::load_any).
pub fn load_asset(world: &World, address: &str, kind: &AssetKind) -> Result<AnyAsset> {
    world.assets().load_of_type(address, kind.target.type_id())
}

/// As [`World::save_scene`], but it writes the real file during a replay too.
///
/// # Errors
/// As `save_scene`.
pub fn save_scene(world: &World, scene: Scene, path: &Path) -> Result {
    atomic::write(path, world.text_to_save(scene, path, SaveOptions::new())?.as_bytes())?;
    world.note_scene_written(scene, path);
    Ok(())
}
