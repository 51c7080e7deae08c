//! Meshes, hulls, cylinders, heightfields and materials.

mod faults;
mod files;
mod inner_edges;
mod materials;
mod outlines;
#[cfg(feature = "window")]
mod renderers;
mod restoring;
mod solids;
mod stretching;

use ignifx::mesh::Vertex;
use ignifx::prelude::*;

use crate::fixture::*;

fn mesh(points: impl IntoIterator<Item = Vec3>, triangles: Vec<[u32; 3]>) -> Mesh {
    let vertices = points.into_iter().map(|at| Vertex::new(at, Vec3::Y, Vec2::ZERO));
    Mesh::new(vertices.collect(), triangles).unwrap()
}

/// A sheet of square cells a metre wide, centred on the origin. No two cells share a vertex.
fn sheet(columns: u32, rows: u32, height: impl Fn(f32, f32) -> f32) -> Mesh {
    let corner = |x: u32, z: u32| {
        let (x, z) = (x as f32 - columns as f32 / 2.0, z as f32 - rows as f32 / 2.0);
        Vec3::new(x, height(x, z), z)
    };
    let cells = (0..rows).flat_map(|z| (0..columns).map(move |x| (x, z)));
    let points = cells.flat_map(|(x, z)| [(x, z), (x, z + 1), (x + 1, z), (x + 1, z + 1)]);
    let halves = (0..columns * rows)
        .flat_map(|cell| [[0, 1, 2], [1, 3, 2]].map(|it| it.map(|at| 4 * cell + at)));
    mesh(points.map(|(x, z)| corner(x, z)), halves.collect())
}

/// The same surface as [`sheet`].
fn terrain(columns: u32, rows: u32, height: impl Fn(f32, f32) -> f32) -> HeightfieldCollider {
    let size = Vec3::new(columns as f32, 1.0, rows as f32);
    let samples = (0..=rows).flat_map(|z| (0..=columns).map(move |x| (x as f32, z as f32)));
    let heights = samples.map(|(x, z)| height(x - size.x / 2.0, z - size.z / 2.0)).collect();
    HeightfieldCollider {
        heights,
        samples_x: columns + 1,
        samples_z: rows + 1,
        size,
        ..Default::default()
    }
}

fn triangles(app: &App, mesh: Mesh) -> MeshCollider {
    MeshCollider { mesh: app.world().assets().add(mesh), ..Default::default() }
}

fn hull(app: &App, mesh: Mesh) -> MeshCollider {
    MeshCollider { convex: true, ..triangles(app, mesh) }
}

fn level(app: &mut App, mesh: Mesh) -> Entity {
    let collider = triangles(app, mesh);
    place(app, "Level", Vec3::ZERO, collider)
}

fn ray(app: &mut App, origin: Vec3, direction: Vec3) -> Option<Hit> {
    app.world_mut().raycast(origin, direction, 100.0, Filter::default()).unwrap()
}

/// The height of the highest solid thing at a place.
fn top(app: &mut App, x: f32, z: f32) -> Option<f32> {
    ray(app, Vec3::new(x, 50.0, z), Vec3::NEG_Y).map(|hit| (hit.point.y * 1000.0).round() / 1000.0)
}

/// The state hash before each of the next frames.
fn hashes(app: &mut App) -> Vec<u64> {
    let frames = (0..8).map(|_| {
        let hash = app.state_hash().unwrap();
        ignifx_tests::run(app, 1);
        hash
    });
    frames.collect()
}
