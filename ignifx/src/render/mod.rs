//! Rendering: cameras, lights and meshes as plain components, and the renderer that draws them.

pub(in crate::render) mod assets;
mod codes;
pub(in crate::render) mod components;
pub(in crate::render) mod lines;
pub(in crate::render) mod link;
mod picking;
pub(crate) mod renderer;
pub(in crate::render) mod screenshot;
pub(in crate::render) mod settings;

pub use assets::{AlphaMode, Gltf, Material, Mesh, Texture, TextureFilter, TextureWrap, Vertex};
pub use components::{
    Anchor, Camera, HudPanel, HudText, Light, LightKind, MeshRenderer, Model, Projection, Ray,
    Shadows, TextAlign,
};
pub use link::RenderStats;
pub use picking::Pick;
pub use screenshot::Screenshot;
pub use settings::Window;
