//! Meshes that were made in code, as save games hold them.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Mesh, Vertex};
use crate::Result;
use crate::capture::{Bytes, Capture, Data, Loader, Saver};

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

impl Mesh {
    /// A hash of all that it holds, the same in every process.
    pub(crate) fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let SavedMesh { vertices, triangles } = SavedMesh::of(self);
            xxh3_64_with_seed(&vertices.0, xxh3_64(&triangles.0))
        })
    }
}

impl Capture for Mesh {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn matches_copy(&self, copy: &Self) -> bool {
        self.fingerprint() == copy.fingerprint()
    }

    /// A level would otherwise be encoded for every state hash.
    fn save(&self, saver: &mut Saver) -> Result<Data> {
        match saver.is_for_hashing() {
            true => self.fingerprint().save(saver),
            false => SavedMesh::of(self).save(saver),
        }
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        SavedMesh::load(data, loader)?.mesh().ok_or_else(|| data.mismatch("a Mesh"))
    }
}
