//! Moving a running game into a new build, and taking in its changed files.
//!
//! The old build calls [`hand_over`] and [`tear_down`], and the new one [`prepare`] and [`commit`].

use crate::World;
use crate::assets::AssetType;
pub use crate::kernel::reload::handover::{
    Handover, Prepared, commit, hand_over, prepare, tear_down,
};
pub use crate::kernel::save::state::SavedGame;

/// Whether the file at `address` is a scene or a prefab.
pub fn is_scene_file(world: &World, address: &str) -> bool {
    world.assets().type_name_for(address) == Some(crate::scene::Prefab::NAME)
}
