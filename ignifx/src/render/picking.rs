//! Finding what is drawn along a ray.

use glam::{Affine3A, Vec3};

use super::components::shown;
use crate::render::{Mesh, MeshRenderer, Model, Ray};
use crate::{Entity, World};

/// Where a ray met something that is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The entity of the renderer or model.
    pub entity: Entity,
    /// How far along the ray it was.
    pub distance: f32,
    /// Where in the world it was.
    pub point: Vec3,
}

impl World {
    /// The nearest triangle of a pickable [`MeshRenderer`] or [`Model`] along `ray`, from either
    /// side. It needs no colliders and works headless, but looks at every renderer.
    pub fn pick(&self, ray: Ray) -> Option<Pick> {
        let hit = |entity: Entity, mesh: &Mesh| {
            let distance = distance_to(mesh, self.pose(entity).ok()?.matrix(), ray)?;
            Some(Pick { entity, distance, point: ray.at(distance) })
        };
        let nearer = |a: &Pick, b: &Pick| a.distance.total_cmp(&b.distance);
        let meshes = shown::<MeshRenderer>(self).filter(|(_, it)| it.pickable);
        let meshes = meshes.filter_map(|(entity, it)| hit(entity, &*it.mesh.get()?));
        let models =
            shown::<Model>(self).filter(|(_, it)| it.pickable).filter_map(|(entity, it)| {
                it.model.get()?.meshes().filter_map(|mesh| hit(entity, mesh)).min_by(nearer)
            });
        meshes.chain(models).min_by(nearer)
    }
}

fn distance_to(mesh: &Mesh, matrix: Affine3A, ray: Ray) -> Option<f32> {
    let (center, radius) = mesh.bounds().sphere(&matrix);
    if (Vec3::from(center) - ray.origin).reject_from(ray.direction).length() > radius {
        return None;
    }
    // The direction keeps the length that this gives it, so distances stay those of the world.
    let to_local = matrix.matrix3.try_inverse()?;
    let origin = to_local * (ray.origin - Vec3::from(matrix.translation));
    let direction = to_local * ray.direction;
    // Möller and Trumbore's test. A ray in the triangle's plane gives NaN, and so misses.
    let distances = mesh.triangles().iter().filter_map(|triangle| {
        let [a, b, c] = triangle.map(|corner| mesh.vertices()[corner as usize].position);
        let (p, q) = (direction.cross(c - a), (origin - a).cross(b - a));
        let [u, v, t] =
            [p.dot(origin - a), q.dot(direction), q.dot(c - a)].map(|it| it / p.dot(b - a));
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && t >= 0.0).then_some(t)
    });
    distances.min_by(f32::total_cmp)
}
