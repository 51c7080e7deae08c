//! The assets that are drawn. They are plain data, and load without a graphics device.

mod bounds;
mod capture;
mod gltf;
mod material;
mod texture;

pub(crate) use bounds::Bounds;
pub use gltf::Gltf;
pub use material::{AlphaMode, Material};
pub(super) use texture::PLACEHOLDER;
pub use texture::{Texture, TextureFilter, TextureWrap};

pub(super) use crate::mesh::PackedVertex;
pub use crate::mesh::{Mesh, Vertex};
