//! Scenes and prefabs: one format, in which an entity may be an instance of another file.

mod bundle;
mod expand;
mod expansion;
mod file;
mod fingerprint;
pub mod keys;
mod path;
mod position;
mod read;

pub use bundle::Bundle;
pub use expansion::{Applied, Component, Entity, Expansion, Patch, Scope};
pub use file::{Action, ComponentEntry, EntityEntry, Instance, Override, Properties, SceneFile};
pub use path::{Op, OverridePath, Property, Target};
pub(crate) use read::schema_version;
pub use read::{address, check_header};

/// The `format` of scenes and prefabs.
pub const FORMAT: &str = "ignifx.scene";
/// The `formatVersion` of every file.
pub const FORMAT_VERSION: u32 = 1;
