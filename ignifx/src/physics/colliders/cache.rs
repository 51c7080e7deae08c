//! The shapes that have been built. They outlast a restore, so that a rewind builds nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use rapier3d::parry::shape::TypedShape;
use rapier3d::prelude::SharedShape;

use super::geometry::ShapeKey;
use super::recipe::Recipe;
use crate::Result;

/// About how many bytes of shapes that nothing uses are kept, for pools and prefabs.
const SPARE_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct ShapeCache {
    entries: BTreeMap<(u64, [u32; 9]), Entry>,
    clock: u64,
    /// Bytes built since the last trim.
    added: usize,
}

struct Entry {
    /// A failure is kept too, since a faulty collider is read again whenever it moves.
    shape: Result<Option<SharedShape>>,
    bytes: usize,
    last_wanted: u64,
}

impl ShapeCache {
    pub(super) fn get(&mut self, key: ShapeKey, recipe: &Recipe) -> Result<Option<SharedShape>> {
        self.clock += 1;
        let key_bits = (key.fingerprint, key.stretch.to_cols_array().map(f32::to_bits));
        let entry = self.entries.entry(key_bits).or_insert_with(|| {
            let shape = recipe.build(key.stretch);
            let bytes = 1024 + shape.iter().flatten().map(size_of_points).sum::<usize>();
            self.added += bytes;
            Entry { shape, bytes, last_wanted: 0 }
        });
        entry.last_wanted = self.clock;
        let shape = entry.shape.clone();
        if self.added > SPARE_BYTES {
            self.trim();
        }
        shape
    }

    /// Drops the shapes that nothing uses, but for the latest few.
    pub(super) fn trim(&mut self) {
        self.added = 0;
        let is_used = |entry: &Entry| {
            entry.shape.iter().flatten().any(|shape| Arc::strong_count(&shape.0) > 1)
        };
        let unused = self.entries.iter().filter(|(_, entry)| !is_used(entry));
        let mut unused = Vec::from_iter(unused.map(|(key, it)| (it.last_wanted, *key, it.bytes)));
        unused.sort_unstable();
        let mut kept = 0;
        for (_, key, bytes) in unused.into_iter().rev() {
            kept += bytes;
            if kept > SPARE_BYTES {
                self.entries.remove(&key);
            }
        }
    }
}

fn size_of_points(shape: &SharedShape) -> usize {
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => mesh.total_memory_size(),
        TypedShape::HeightField(field) => 5 * field.nrows() * field.ncols(),
        TypedShape::ConvexPolyhedron(hull) => 256 * hull.points().len(),
        _ => 0,
    }
}
