//! Rendering: cameras, lights and meshes as plain components, and the renderer that draws them.
//!
//! Each frame, `renderer` syncs the `mirror` with the world, culls and sorts it into a `plan`, and
//! has `gpu` upload and draw that.

mod assets;
mod batch;
mod codes;
mod components;
mod gpu;
mod hud;
mod lighting;
mod lines;
mod mirror;
mod pass;
mod picking;
mod plan;
mod renderer;
mod screenshot;
mod settings;
mod subsystem;
mod table;

pub(crate) use assets::Bounds;
pub use assets::{AlphaMode, Gltf, Material, Mesh, Texture, TextureFilter, TextureWrap, Vertex};
pub use components::{
    Anchor, Camera, HudPanel, HudText, Light, LightKind, MeshRenderer, Model, Projection, Ray,
    Shadows, TextAlign,
};
pub use pass::{CameraMatrices, PassContext, PassPoint, RenderPass};
pub use picking::Pick;
// For the hosts that own a window.
pub(crate) use renderer::{Destination, Renderer, WindowSurface};
pub use screenshot::Screenshot;
pub use settings::Window;
pub use subsystem::RenderStats;
pub(crate) use subsystem::Rendering;
