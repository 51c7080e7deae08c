//! Parry's tests of one shape against another, with ours for meshes, heightfields, hulls and
//! the casts of spheres and capsules.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::details::{
    NormalConstraints, VoxelsShapeContactManifoldsWorkspace, cast_shapes_composite_shape_shape,
    cast_shapes_heightfield_shape, contact_manifold_pfm_pfm,
};
use rapier3d::parry::query::{
    ClosestPoints, Contact, ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher,
    NonlinearRigidMotion, PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit,
    ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
};
use rapier3d::parry::shape::{PolygonalFeatureMap, TypedShape};
use rapier3d::prelude::{Aabb, Ray, Shape, ShapeType, TriMesh, Triangle};

use super::ghost_collisions::Patch;
use super::hull::SpreadFaces;
use super::rays::hit_mesh;
use crate::physics::sweep::shape_cast;

pub(in crate::physics) struct Dispatcher;

/// Whether it is made of triangles, and has no volume.
pub(super) fn is_surface(shape: &dyn Shape) -> bool {
    matches!(shape.shape_type(), ShapeType::TriMesh | ShapeType::HeightField)
}

pub(super) fn triangles_near(
    surface: &dyn Shape,
    bounds: &Aabb,
    mut visit: impl FnMut(u32, &Triangle),
) {
    match surface.as_typed_shape() {
        TypedShape::TriMesh(mesh) => {
            mesh.bvh().intersect_aabb(bounds).for_each(|part| visit(part, &mesh.triangle(part)));
        }
        TypedShape::HeightField(field) => field.map_elements_in_local_aabb(bounds, &mut visit),
        _ => {}
    }
}

/// Whether the point sees only the backs of triangles, all around.
fn encloses(mesh: &TriMesh, point: Vec3) -> bool {
    let sees_a_back = |direction: Vec3| {
        let hit = hit_mesh(mesh, &Ray::new(point, direction), 1e10);
        hit.is_some_and(|hit| mesh.triangle(hit.subshape).scaled_normal().dot(direction) > 0.0)
    };
    // Off the axes, along which a ray would often meet an edge.
    let slant = Vec3::new(0.0131, 0.0173, 0.0211);
    mesh.local_aabb().contains_local_point(point)
        && Vec3::AXES.into_iter().flat_map(|axis| [slant + axis, slant - axis]).all(sees_a_back)
}

/// A point that is part of the shape.
fn point_of(shape: &dyn Shape) -> Vec3 {
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => mesh.triangle(0).a,
        TypedShape::HeightField(field) => field.triangle_at_id(0).map_or(Vec3::ZERO, |it| it.a),
        TypedShape::ConvexPolyhedron(hull) => hull.points()[0],
        _ => Vec3::ZERO,
    }
}

impl Dispatcher {
    fn overlaps_surface(&self, pose: &Pose, surface: &dyn Shape, other: &dyn Shape) -> bool {
        let mut overlaps = false;
        triangles_near(surface, &other.compute_aabb(pose), |_, triangle| {
            overlaps = overlaps
                || self.intersection_test(pose, triangle, other).is_ok_and(|it| it.intersecting);
        });
        let is_inside =
            |shape: &dyn Shape, point| shape.as_trimesh().is_some_and(|it| encloses(it, point));
        overlaps
            || is_inside(surface, pose * point_of(other))
            || is_inside(other, pose.inverse_transform_point(point_of(surface)))
    }

    /// One manifold for each triangle that a convex shape touches, but for inner edges.
    fn surface_manifolds<M: Data, C: Data + Copy>(
        &self,
        pose: &Pose,
        [first, second]: [&dyn Shape; 2],
        prediction: f32,
        manifolds: &mut Vec<ContactManifold<M, C>>,
    ) {
        let is_first = is_surface(first);
        let (surface, body, body_pose) =
            if is_first { (first, second, *pose) } else { (second, first, pose.inverse()) };
        let mut old = std::mem::take(manifolds);
        let bounds = body.compute_aabb(&body_pose).loosened(prediction);
        triangles_near(surface, &bounds, |part, triangle| {
            let (parts, a, b): (_, &dyn Shape, &dyn Shape) =
                if is_first { ((part, 0), triangle, body) } else { ((0, part), body, triangle) };
            let mut manifold = match old.iter().position(|it| (it.subshape1, it.subshape2) == parts)
            {
                Some(index) => old.swap_remove(index),
                None => ContactManifold::with_data(parts.0, parts.1, M::default()),
            };
            _ = self.contact_manifold_convex_convex(
                pose,
                a,
                b,
                None,
                None,
                prediction,
                &mut manifold,
            );
            manifolds.extend((!manifold.points.is_empty()).then_some(manifold));
        });
        if manifolds.len() > 1 {
            let patch = |manifold| {
                Patch::new(manifold, (surface, Pose::IDENTITY), (body, &body_pose), is_first)
            };
            let patches = Vec::from_iter(manifolds.iter().map(patch));
            let mut hidden = patches.iter().map(|patch| {
                let mut others = patches.iter().flatten();
                patch.as_ref().is_none_or(|it| others.any(|other| it.is_hidden_by(other)))
            });
            manifolds.retain(|_| hidden.next() == Some(false));
        }
    }
}

/// What parry asks of the data that it keeps with contacts.
pub(in crate::physics) trait Data: Default + Clone + Send + Sync {}

impl<T: Default + Clone + Send + Sync> Data for T {}

impl<M: Data, C: Data + Copy> PersistentQueryDispatcher<M, C> for Dispatcher {
    fn contact_manifolds(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        prediction: f32,
        manifolds: &mut Vec<ContactManifold<M, C>>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        match (is_surface(a), is_surface(b)) {
            (true, true) => return Err(Unsupported),
            (false, false) => {
                manifolds.resize_with(1, ContactManifold::new);
                let only = &mut manifolds[0];
                return self
                    .contact_manifold_convex_convex(pose, a, b, None, None, prediction, only);
            }
            _ => self.surface_manifolds(pose, [a, b], prediction, manifolds),
        }
        // Any kind will do, and it stays empty. Rapier takes having one to mean that manifolds come and go.
        workspace.get_or_insert_with(|| VoxelsShapeContactManifoldsWorkspace::<2>::new().into());
        Ok(())
    }

    #[inline]
    fn contact_manifold_convex_convex(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        normals_a: Option<&dyn NormalConstraints>,
        normals_b: Option<&dyn NormalConstraints>,
        prediction: f32,
        manifold: &mut ContactManifold<M, C>,
    ) -> Result<(), Unsupported> {
        let hulls = [a, b].map(|it| it.as_convex_polyhedron().map(SpreadFaces));
        if hulls.iter().any(Option::is_some)
            && let Some(((a, radius_a), (b, radius_b))) =
                faces(a, &hulls[0]).zip(faces(b, &hulls[1]))
        {
            contact_manifold_pfm_pfm(
                pose, a, radius_a, normals_a, b, radius_b, normals_b, prediction, manifold,
            );
            return Ok(());
        }
        DefaultQueryDispatcher
            .contact_manifold_convex_convex(pose, a, b, normals_a, normals_b, prediction, manifold)
    }
}

/// The shape's faces, and the radius around them. A ball has none.
fn faces<'a>(
    shape: &'a dyn Shape,
    hull: &'a Option<SpreadFaces>,
) -> Option<(&'a dyn PolygonalFeatureMap, f32)> {
    hull.as_ref().map_or_else(|| shape.as_polygonal_feature_map(), |hull| Some((hull, 0.0)))
}

macro_rules! as_parry {
    ($($name:ident($($argument:ident: $type:ty),*) -> $found:ty;)*) => {$(
        fn $name(&self, $($argument: $type),*) -> Result<$found, Unsupported> {
            DefaultQueryDispatcher.$name($($argument),*)
        }
    )*};
}

impl QueryDispatcher for Dispatcher {
    /// Parry has no such test for a heightfield, and finds nothing inside a closed mesh.
    fn intersection_test(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
    ) -> Result<ShapeIntersection, Unsupported> {
        if is_surface(a) {
            Ok(self.overlaps_surface(pose, a, b).into())
        } else if is_surface(b) {
            Ok(self.overlaps_surface(&pose.inverse(), b, a).into())
        } else {
            DefaultQueryDispatcher.intersection_test(pose, a, b)
        }
    }

    fn cast_shapes(
        &self,
        pose: &Pose,
        velocity: Vec3,
        fixed: &dyn Shape,
        moving: &dyn Shape,
        options: ShapeCastOptions,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        if let Some(field) = fixed.as_heightfield() {
            return cast_shapes_heightfield_shape(self, pose, velocity, field, moving, options);
        }
        if let Some(parts) = fixed.as_composite_shape() {
            return Ok(cast_shapes_composite_shape_shape(
                self, pose, velocity, parts, moving, options,
            ));
        }
        shape_cast(pose, velocity, fixed, moving, &options)
            .or_else(|_| DefaultQueryDispatcher.cast_shapes(pose, velocity, fixed, moving, options))
    }

    /// Rapier sweeps a fast cylinder with this, and parry has none for a heightfield.
    fn cast_shapes_nonlinear(
        &self,
        path_a: &NonlinearRigidMotion,
        a: &dyn Shape,
        path_b: &NonlinearRigidMotion,
        b: &dyn Shape,
        start: f32,
        end: f32,
        stop_at_penetration: bool,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        let cast = |b: &dyn Shape, end| {
            DefaultQueryDispatcher.cast_shapes_nonlinear(
                path_a,
                a,
                path_b,
                b,
                start,
                end,
                stop_at_penetration,
            )
        };
        if !is_surface(b) {
            return cast(b, end);
        }
        let [from, to] = [start, end].map(|time| {
            a.compute_aabb(&path_b.position_at_time(time).inv_mul(&path_a.position_at_time(time)))
        });
        let mut first: Option<ShapeCastHit> = None;
        triangles_near(b, &from.merged(&to), |_, triangle| {
            let hit = cast(triangle, first.map_or(end, |it| it.time_of_impact)).ok().flatten();
            // Rapier passes over a solid hit at the very start, and with it any later one.
            first = hit.filter(|it| stop_at_penetration || it.time_of_impact > start).or(first);
        });
        Ok(first)
    }

    as_parry! {
        distance(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeDistance;
        contact(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> Option<Contact>;
        closest_points(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> ClosestPoints;
    }
}
