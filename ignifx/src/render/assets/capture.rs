//! Meshes and textures that were made in code, as save games hold them.

use super::texture::{TextureFilter, TextureWrap};
use super::{Mesh, Texture, Vertex};
use crate::capture::{Bytes, Capture};

fn pack(words: &[u32]) -> Bytes {
    Bytes(words.iter().flat_map(|word| word.to_le_bytes()).collect())
}

/// In groups of `N`, if they come out even.
fn unpack<const N: usize>(Bytes(bytes): &Bytes) -> Option<Vec<[u32; N]>> {
    let words: Vec<u32> = bytes.as_chunks().0.iter().map(|it| u32::from_le_bytes(*it)).collect();
    bytes.len().is_multiple_of(4 * N).then(|| words.as_chunks().0.to_vec())
}

#[derive(Capture)]
struct SavedMesh {
    vertices: Bytes,
    triangles: Bytes,
}

impl SavedMesh {
    fn of(mesh: &Mesh) -> Self {
        let vertices = pack(bytemuck::cast_slice(&mesh.packed_vertices()));
        Self { vertices, triangles: pack(mesh.triangles().as_flattened()) }
    }

    fn mesh(&self) -> Option<Mesh> {
        let vertices =
            unpack::<12>(&self.vertices)?.into_iter().map(|it| Vertex::unpack(bytemuck::cast(it)));
        Mesh::new(vertices.collect(), unpack(&self.triangles)?).ok()
    }
}

#[derive(Capture)]
struct SavedTexture {
    width: u32,
    height: u32,
    pixels: Bytes,
    filter: TextureFilter,
    wrap: [TextureWrap; 2],
}

impl SavedTexture {
    fn of(texture: &Texture) -> Self {
        let (width, height) = texture.image.dimensions();
        let pixels = Bytes(texture.image.to_vec());
        Self { width, height, pixels, filter: texture.filter, wrap: texture.wrap }
    }

    fn texture(&self) -> Option<Texture> {
        let plain = Texture::new(self.width, self.height, self.pixels.0.as_chunks().0.to_vec());
        Some(Texture { filter: self.filter, wrap: self.wrap, ..plain.ok()? })
    }
}

capture_as! {
    Mesh => SavedMesh: |it| SavedMesh::of(it), |read| read.mesh();
    Texture => SavedTexture: |it| SavedTexture::of(it), |read| read.texture();
}
