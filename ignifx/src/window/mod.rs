//! The window, and what is drawn in it: see `docs/rendering.md`.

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

pub use art::{AlphaMode, Filter, Gltf, Material, Mesh, Texture, Vertex, Wrap};
pub use components::{
    Anchor, Camera, HudPanel, HudText, Light, LightKind, MeshRenderer, Model, Projection, Ray,
    Shadows, TextAlign,
};
pub use inspector::Inspector;
pub use link::RenderStats;
pub use picking::Pick;
pub use screenshot::Screenshot;
pub use settings::Window;
