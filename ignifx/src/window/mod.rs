//! The window, and what is drawn in it.
//!
//! A [`Camera`] shows each [`MeshRenderer`] and [`Model`], lit by the [`Light`]s. They are plain
//! components, and [`Window`] is a plain resource, so the same game runs headless. [`ui`] has menus,
//! and the [`Inspector`] edits a running game.

mod art;
mod codes;
mod components;
pub(crate) mod inspector;
mod lines;
mod link;
mod picking;
pub(crate) mod render;
mod screenshot;
mod settings;
pub(crate) mod shell;
pub(crate) mod tenant;
pub mod ui;

pub use art::{AlphaMode, Gltf, Material, Mesh, Texture, TextureFilter, TextureWrap, Vertex};
pub use components::{
    Anchor, Camera, HudPanel, HudText, Light, LightKind, MeshRenderer, Model, Projection, Ray,
    Shadows, TextAlign,
};
pub use inspector::Inspector;
pub use link::RenderStats;
pub use picking::Pick;
pub use screenshot::Screenshot;
pub use settings::Window;
