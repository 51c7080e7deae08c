//! Convex hulls.

use std::f32::consts::PI;

use glam::{Vec3, vec3};
use rapier3d::parry::shape::{
    ConvexPolyhedron, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, SupportMap,
};
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::parry::utils::point_cloud_support_point;
use rapier3d::prelude::{Aabb, SharedShape};

use super::recipe::Triangles;
use crate::physics::limits::LENGTH;
use crate::{Code, Error, Result};

/// Each contact visits every corner, so a rounder hull is simplified.
const MAX_CORNERS: usize = 256;

/// The hull of the points that the triangles use.
pub(super) fn around((points, triangles): &Triangles) -> Result<Triangles> {
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    let points = Vec::from_iter(used.into_iter().map(|corner| points[corner as usize]));
    if is_flat(&points) {
        let message = "its mesh is flat, so it has no convex hull; turn `convex` off, or use a box";
        return Err(Error::new(Code::BAD_MESH, message));
    }
    let hull = |points: &[Vec3]| {
        let failed = |why| format!("the convex hull of its mesh could not be made: {why}");
        try_convex_hull(points).map_err(|why| Error::new(Code::BAD_MESH, failed(why)))
    };
    let exact = hull(&points)?;
    if exact.0.len() <= MAX_CORNERS { Ok(exact) } else { hull(&outermost(&exact.0)) }
}

/// `None` if it is too thin to simulate.
pub(super) fn shape((points, triangles): Triangles) -> Result<Option<SharedShape>> {
    if is_flat(&points) {
        return Ok(None);
    }
    let hull = ConvexPolyhedron::from_convex_mesh(points, &triangles);
    let hull = hull.filter(|it| !it.faces().is_empty()).map(|it| Some(SharedShape::new(it)));
    hull.ok_or_else(|| Error::new(Code::BAD_MESH, "the convex hull of its mesh could not be made"))
}

/// Whether the points lie in one plane, but for rounding.
fn is_flat(points: &[Vec3]) -> bool {
    let farthest = |away: &dyn Fn(Vec3) -> Vec3| {
        let offsets = points.iter().map(|&point| away(point - points[0]));
        offsets.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
    };
    let (along, length) = farthest(&|it| it).normalize_and_length();
    let across = farthest(&|it| it.reject_from_normalized(along));
    let normal = along.cross(across).normalize_or_zero();
    farthest(&|it| normal * it.dot(normal)).length() < (length * 1e-6).max(*LENGTH.start())
}

/// The points that reach farthest along the axes, and in directions spread evenly between them.
fn outermost(points: &[Vec3]) -> Vec<Vec3> {
    let (count, size) = (MAX_CORNERS - 6, Aabb::from_points_ref(points).extents());
    let spiral = (0..count).map(|index| {
        let y = 1.0 - (2 * index + 1) as f32 / count as f32;
        let (sin, cos) = (index as f32 * PI * (3.0 - 5_f32.sqrt())).sin_cos();
        let radius = (1.0 - y * y).sqrt();
        vec3(sin * radius, y, cos * radius) / size
    });
    let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    axes.chain(spiral).map(|direction| point_cloud_support_point(direction, points)).collect()
}

/// A hull whose faces touch at four corners spread around them. Parry takes the first four, which on
/// the end of a barrel are all on one side.
pub(super) struct SpreadFaces<'a>(pub(super) &'a ConvexPolyhedron);

impl SupportMap for SpreadFaces<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.0.local_support_point(direction)
    }
}

impl PolygonalFeatureMap for SpreadFaces<'_> {
    fn local_support_feature(&self, direction: Vec3, feature: &mut PolygonalFeature) {
        self.local_support_feature_toward(direction, self.local_support_point(direction), feature);
    }

    fn local_support_feature_toward(
        &self,
        direction: Vec3,
        near: Vec3,
        out: &mut PolygonalFeature,
    ) {
        self.0.local_support_feature(direction, out);
        let face = &self.0.faces()[out.fid.unpack().unwrap_face() as usize];
        let (first, count) =
            (face.first_vertex_or_edge as usize, face.num_vertices_or_edges as usize);
        if count <= 4 {
            return;
        }
        let corner = |place: usize| self.0.vertices_adj_to_face()[first + place % count];
        let point = |place: usize| self.0.points()[corner(place) as usize];
        let distance = |&place: &usize| point(place).distance_squared(near);
        let start = (0..count).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        for quarter in 0..4 {
            let place = start + (quarter * count + 2) / 4;
            out.vertices[quarter] = point(place);
            out.vids[quarter] = PackedFeatureId::vertex(corner(place));
            out.eids[quarter] =
                PackedFeatureId::edge(self.0.edges_adj_to_face()[first + place % count]);
        }
    }

    fn is_convex_polyhedron(&self) -> bool {
        true
    }
}
