//! Meshes and textures that were made in code, as save games hold them.

use super::texture::{Filter, Wrap};
use super::{Mesh, Texture, Vertex};
use crate::Result;
use crate::capture::{Capture, Data, Loader, Saver};

/// Bytes, where a list of numbers would take several times the room.
struct Packed(Vec<u8>);

impl Packed {
    fn of(words: &[u32]) -> Self {
        Self(words.iter().flat_map(|word| word.to_le_bytes()).collect())
    }

    /// In groups of `N`, if they come out even.
    fn words<const N: usize>(&self) -> Option<Vec<[u32; N]>> {
        let words: Vec<u32> =
            self.0.as_chunks().0.iter().map(|it| u32::from_le_bytes(*it)).collect();
        self.0.len().is_multiple_of(4 * N).then(|| words.as_chunks().0.to_vec())
    }
}

impl Capture for Packed {
    fn copy(&self) -> Result<Self> {
        Ok(Self(self.0.clone()))
    }

    fn save(&self, _: &mut Saver) -> Result<Data> {
        Ok(Data::Bytes(self.0.clone()))
    }

    fn load(data: &Data, _: &mut Loader) -> Result<Self> {
        match data {
            Data::Bytes(bytes) => Ok(Self(bytes.clone())),
            _ => Err(data.mismatch("bytes")),
        }
    }
}

#[derive(Capture)]
struct SavedMesh {
    vertices: Packed,
    triangles: Packed,
}

impl SavedMesh {
    fn of(mesh: &Mesh) -> Self {
        let vertices = Packed::of(bytemuck::cast_slice(mesh.vertices()));
        Self { vertices, triangles: Packed::of(mesh.triangles().as_flattened()) }
    }

    fn mesh(&self) -> Option<Mesh> {
        let vertices = self.vertices.words::<12>()?.into_iter().map(bytemuck::cast::<_, Vertex>);
        Mesh::new(vertices.collect(), self.triangles.words()?).ok()
    }
}

#[derive(Capture)]
struct SavedTexture {
    width: u32,
    height: u32,
    pixels: Packed,
    filter: Filter,
    wrap: [Wrap; 2],
}

impl SavedTexture {
    fn of(texture: &Texture) -> Self {
        let (width, height) = texture.image.dimensions();
        let pixels = Packed(texture.image.to_vec());
        Self { width, height, pixels, filter: texture.filter, wrap: texture.wrap }
    }

    fn texture(&self) -> Option<Texture> {
        let plain = Texture::new(self.width, self.height, self.pixels.0.as_chunks().0.to_vec());
        Some(Texture { filter: self.filter, wrap: self.wrap, ..plain.ok()? })
    }
}

crate::capture::capture_as! {
    Mesh => SavedMesh: |it| SavedMesh::of(it), |read| read.mesh();
    Texture => SavedTexture: |it| SavedTexture::of(it), |read| read.texture();
}
