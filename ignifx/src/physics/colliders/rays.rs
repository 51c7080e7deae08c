//! Ray casts that do not slip between two triangles, as parry's do where they meet an edge.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::BvhNode;
use rapier3d::parry::query::RayCast;
use rapier3d::parry::shape::{HeightField, TypedShape};
use rapier3d::prelude::{
    Aabb, ColliderHandle, FeatureId, QueryPipeline, Ray, RayIntersection, Shape, TriMesh, Triangle,
};

/// The share of its size by which a triangle is widened.
const OVERLAP: f64 = 1e-5;

/// The first hit on a collider that the pipeline sees.
pub(in crate::physics) fn first_hit(
    queries: &QueryPipeline,
    ray: &Ray,
    reach: f32,
) -> Option<(ColliderHandle, RayIntersection)> {
    let hit = |leaf, reach| hit_leaf(queries, leaf, ray, reach).map(|it| (it.1.time_of_impact, it));
    // The search takes only what is nearer than its limit.
    let found =
        queries.bvh.find_best(reach.next_up(), |node, reach| node.cast_ray(ray, reach), hit);
    found.map(|(_, (_, hit))| hit)
}

/// The first hit on each collider that the pipeline sees.
pub(in crate::physics) fn all_hits<'a>(
    queries: &'a QueryPipeline,
    ray: &'a Ray,
    reach: f32,
) -> impl Iterator<Item = (ColliderHandle, RayIntersection)> + 'a {
    let leaves = queries.bvh.leaves(move |node| node.aabb().intersects_local_ray(ray, reach));
    leaves.filter_map(move |leaf| hit_leaf(queries, leaf, ray, reach))
}

fn hit_leaf(
    queries: &QueryPipeline,
    leaf: u32,
    ray: &Ray,
    reach: f32,
) -> Option<(ColliderHandle, RayIntersection)> {
    let found = queries.colliders.get_unknown_gen(leaf);
    let (collider, handle) = found.filter(|it| queries.filter.test(queries.bodies, it.1, it.0))?;
    Some((handle, hit_shape(collider.shape(), collider.position(), ray, reach)?))
}

pub(in crate::physics) fn hit_shape(
    shape: &dyn Shape,
    pose: &Pose,
    ray: &Ray,
    reach: f32,
) -> Option<RayIntersection> {
    let local = ray.inverse_transform_by(pose);
    let hit = match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => hit_mesh(mesh, &local, reach),
        TypedShape::HeightField(field) => hit_heightfield(field, &local, reach),
        _ => shape.cast_local_ray_and_get_normal(&local, reach, true),
    };
    hit.map(|it| it.transform_by(pose))
}

/// Enough to cover the rounding of points within these bounds, and of a ray's way to them.
fn margin(bounds: &Aabb, ray: &Ray) -> f32 {
    1e-5 * bounds.mins.abs().max(bounds.maxs.abs()).max(ray.origin.abs()).max_element()
}

pub(super) fn hit_mesh(mesh: &TriMesh, ray: &Ray, reach: f32) -> Option<RayIntersection> {
    let margin = margin(&mesh.local_aabb(), ray);
    let entry = |node: &BvhNode, reach| {
        node.aabb().loosened(margin).cast_local_ray(ray, reach, true).unwrap_or(f32::MAX)
    };
    let hit = |part, reach| hit_triangle(&mesh.triangle(part), ray, reach);
    mesh.bvh().find_best(reach.next_up(), entry, hit).map(|(part, hit)| hit.with_subshape(part))
}

/// Follows the ray a cell's length at a time.
fn hit_heightfield(field: &HeightField, ray: &Ray, reach: f32) -> Option<RayIntersection> {
    let (bounds, margin) = (field.local_aabb(), margin(&field.local_aabb(), ray));
    let (enter, leave) = bounds.loosened(margin).clip_ray_parameters(ray)?;
    let [from, to] = [enter.max(0.0), leave.min(reach)].map(|distance| ray.point_at(distance));
    let cells = (to - from).abs() / Vec3::new(field.cell_width(), f32::MAX, field.cell_height());
    let steps = (cells.max_element() as usize).min(field.nrows() + field.ncols()) + 1;
    (0..steps).find_map(|step| {
        let ends = [step, step + 1].map(|it| from.lerp(to, it as f32 / steps as f32));
        let mut nearest: Option<RayIntersection> = None;
        field.map_elements_in_local_aabb(
            &Aabb::from_points(ends).loosened(margin),
            &mut |_, it| {
                let reach = nearest.map_or(reach, |hit| hit.time_of_impact);
                nearest = hit_triangle(it, ray, reach).or(nearest);
            },
        );
        nearest
    })
}

/// From either side. The normal faces the ray.
fn hit_triangle(triangle: &Triangle, ray: &Ray, reach: f32) -> Option<RayIntersection> {
    let [a, b, c] = triangle.vertices().map(|it| it.as_dvec3());
    let (origin, direction) = (ray.origin.as_dvec3(), ray.dir.as_dvec3());
    let normal = (b - a).cross(c - a);
    let distance = (a - origin).dot(normal) / direction.dot(normal);
    let (point, slack) = (origin + direction * distance, OVERLAP * normal.length_squared());
    let is_within = [[a, b], [b, c], [c, a]]
        .into_iter()
        .all(|[from, to]| (to - from).cross(point - from).dot(normal) >= -slack);
    let distance = distance as f32;
    (is_within && (0.0..=reach).contains(&distance)).then(|| {
        let facing = -normal.normalize() * direction.dot(normal).signum();
        RayIntersection::new(distance.abs(), facing.as_vec3(), FeatureId::Unknown)
    })
}
