//! The assets that are drawn. They are plain data, and load without a graphics device.

mod capture;
mod gltf;
mod material;
mod mesh;
mod mesh_file;
mod primitives;
mod reader;
mod texture;

pub use gltf::Gltf;
pub use material::{AlphaMode, Material};
pub(super) use mesh::{Bounds, PackedVertex};
pub use mesh::{Mesh, Vertex};
pub(super) use texture::PLACEHOLDER;
pub use texture::{Texture, TextureFilter, TextureWrap};
