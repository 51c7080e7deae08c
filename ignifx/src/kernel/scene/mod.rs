//! Scene files and prefabs: loading, instantiating, checking and saving.
//!
//! The entry points are on [`World`](crate::World): `load_scene`, `unload_scene`, `instantiate`,
//! `save_scene`, `check_scene` and the `revert_*` methods.
//!
//! ```
//! use ignifx::prelude::*;
//! use ignifx::scene::SceneSource;
//!
//! let text = r#"{"format": "ignifx.scene", "formatVersion": 1, "entities": [{"name": "Rock"}]}"#;
//! let mut app = App::headless();
//! let world = app.world_mut();
//! let level = world.load_scene(SceneSource::text("level", text))?;
//!
//! let prefab = world.assets().add(Prefab::from_text("rock", text)?);
//! let copy = world.instantiate(&prefab).name("Pebble").at(Vec3::X).spawn()?;
//! assert_eq!(world.scene_of(copy), Some(level));
//! assert!(world.scene_to_text(level)?.contains("Pebble"));
//! # Ok::<(), ignifx::Error>(())
//! ```

mod at_hand;
mod build;
mod capture;
pub(super) mod checked;
mod codes;
mod instantiate;
mod json;
mod layers;
mod load;
pub(super) mod merge;
mod options;
mod plan;
mod prefab;
mod problem;
mod read;
mod reload;
mod revert;
mod rules;
mod source;
mod state;
mod write;

pub(in crate::kernel) use capture::is_deleted_type;
pub use checked::CheckedScene;
pub use instantiate::{Instantiate, Placement, PrefabLink, PrefabSource};
pub use load::{SceneLoaded, SceneUnloaded, SceneUnloading};
pub use options::{LoadOptions, SaveOptions};
pub use prefab::Prefab;
pub use problem::Problem;
pub(in crate::kernel) use problem::{FileErrors, log};
pub(in crate::kernel) use read::read_data;
pub use revert::Property;
pub use source::SceneSource;
pub(in crate::kernel) use state::SceneState;
pub(in crate::kernel) use write::Encoder;
