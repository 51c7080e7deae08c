//! Scene files and prefabs: loading, instantiating, checking and saving.
//!
//! The entry points are on [`World`](crate::World): `load_scene`, `unload_scene`, `instantiate`,
//! `save_scene`, `check_scene` and the `revert_*` methods.

mod at_hand;
mod atomic;
mod build;
mod capture;
pub(crate) mod checked;
mod codes;
mod instantiate;
mod json;
mod layers;
mod load;
mod options;
mod plan;
mod prefab;
mod read;
mod reload;
mod revert;
#[doc(hidden)]
pub mod rules;
mod source;
mod state;
mod write;

pub(crate) use atomic::write_atomically;
pub use checked::CheckedScene;
pub use ignifx_format::scene::Property;
pub use ignifx_format::{Problem, Severity};
pub use instantiate::{Instantiate, Placement, PrefabLink, PrefabSource};
pub use load::{SceneLoaded, SceneUnloaded, SceneUnloading};
pub use options::{LoadOptions, SaveOptions};
pub use prefab::Prefab;
pub use source::SceneSource;
#[cfg(feature = "cli")]
pub(crate) use source::read_bytes;
pub(crate) use state::SceneState;
