//! Declarative game scripting.

// Lets this crate use its own macros.
extern crate self as ignifx;

pub mod assets;
mod error;
mod handle;
mod registry;
pub mod schema;
mod world;

pub use error::{Code, Error, Outcome, Result};
pub use glam;
pub use handle::{ComponentId, ComponentRef, Entity, EntityRef, Scene};
pub use ignifx_macros::asset;
pub use registry::{Callbacks, Migrate, Props, TypeInfo, is_valid_type_id};
pub use world::{Component, ComponentType, Contact, Ctx, Resource, Script, World};

/// What a game's modules import.
pub mod prelude {
    pub use glam::{Quat, Vec2, Vec3, Vec4};

    pub use crate::asset;
    pub use crate::assets::{Asset, AssetFile, AssetOptions, Load, LoadError};
    pub use crate::schema::{Color, Curve, Field, LayerMask, Reflect};
    pub use crate::{Callbacks, Component, ComponentRef, Ctx, Entity, EntityRef, Result, Script};
}

/// What generated code reaches. No part of the API.
#[doc(hidden)]
pub mod __private {
    pub use ignifx_macros::embedded_files;
    pub use inventory;

    pub use crate::assets::kind::AssetInfo;
    pub use crate::world::{Call, Registration, Traits};
}
