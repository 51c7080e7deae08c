//! Meshes that were made in code, as save games hold them.

use super::{Mesh, Vertex};
use crate::capture::{Bytes, Capture};

pub(super) fn pack(words: &[u32]) -> Bytes {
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
        let words = Vec::from_iter(mesh.vertices().iter().map(|it| it.pack().map(f32::to_bits)));
        Self {
            vertices: pack(words.as_flattened()),
            triangles: pack(mesh.triangles().as_flattened()),
        }
    }

    fn mesh(&self) -> Option<Mesh> {
        let vertices = unpack::<12>(&self.vertices)?
            .into_iter()
            .map(|it| Vertex::unpack(it.map(f32::from_bits)));
        Mesh::new(vertices.collect(), unpack(&self.triangles)?).ok()
    }
}

capture_as! {
    Mesh => SavedMesh: |it| SavedMesh::of(it), |read| read.mesh();
}
