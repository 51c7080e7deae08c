//! Telling real contacts from those with an inner edge.
//!
//! Triangles and colliders are tested against a body one at a time. A resting body sinks slightly into
//! its floor, so it meets the edge of the next triangle or tile, and trips. Such a contact is known by
//! another, whose plane has the body on one side and that edge on the other.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::query::ContactManifold;
use rapier3d::parry::shape::{SupportMap, TypedShape};
use rapier3d::prelude::{Cuboid, Shape, Triangle};

/// How far an edge that is met from the side may stand above a floor and still be a seam.
const MAX_SEAM_HEIGHT: f32 = 0.01;
/// The same for an edge that is met from above, which may be bearing weight.
pub(super) const FLUSH: f32 = 1e-4;
/// The cosine of 0.25°. Nearer normals are the same one.
const SAME_NORMAL: f32 = 0.99999;
/// The cosine of 1°. A normal nearer than this to a face's is that face's.
const ON_FACE: f32 = 0.99985;
/// The cosine of 45°. A face that slopes less than this against a floor is no buried side.
const GENTLE: f32 = 0.7;

/// A convex piece of the scenery.
#[derive(Clone, Copy)]
pub(super) enum Piece<'a> {
    Triangle(Triangle),
    Whole(&'a dyn Shape),
}

impl<'a> Piece<'a> {
    pub(super) fn of(shape: &'a dyn Shape, part: u32) -> Option<Self> {
        match shape.as_typed_shape() {
            TypedShape::TriMesh(mesh) => Some(Self::Triangle(mesh.triangle(part))),
            TypedShape::HeightField(field) => field.triangle_at_id(part).map(Self::Triangle),
            _ => Some(Self::Whole(shape)),
        }
    }

    /// Its farthest point in a direction. For a whole mesh, that of its bounds.
    pub(super) fn support(&self, pose: &Pose, direction: Vec3) -> Vec3 {
        let shape = match self {
            Self::Triangle(triangle) => return triangle.support_point(pose, direction),
            Self::Whole(shape) => shape,
        };
        let of_bounds = || {
            let bounds = shape.compute_local_aabb();
            let pose = pose.prepend_translation(bounds.center());
            Cuboid::new(bounds.half_extents()).support_point(&pose, direction)
        };
        shape.as_support_map().map_or_else(of_bounds, |it| it.support_point(pose, direction))
    }

    /// The normals of its faces, if it is a triangle or a hull.
    pub(super) fn normals(&self) -> impl Iterator<Item = Vec3> {
        let (triangle, hull) = match self {
            Self::Triangle(triangle) => (triangle.normal(), None),
            Self::Whole(shape) => (None, shape.as_convex_polyhedron()),
        };
        hull.into_iter().flat_map(|it| it.faces()).map(|face| face.normal).chain(triangle)
    }

    /// The normal of the face that `normal` stands for, without the error of an iterative search.
    fn face_near(&self, normal: Vec3) -> Option<Vec3> {
        let has_axes = matches!(self, Self::Whole(shape) if shape.as_cuboid().is_some() || shape.as_cylinder().is_some());
        let faces = self.normals().chain(Vec3::AXES.into_iter().filter(|_| has_axes));
        faces.flat_map(|it| [it, -it]).find(|face| face.dot(normal) > ON_FACE)
    }
}

/// Where a body touches one piece.
pub(super) struct Patch<'a> {
    piece: Piece<'a>,
    pose: Pose,
    /// Out of the piece.
    pub(super) normal: Vec3,
    /// The deepest point, on the piece, and its distance from the body.
    pub(super) point: Vec3,
    distance: f32,
    /// The normal of a plane through that point, which stays as it is while the body rocks.
    plane: Option<Vec3>,
    /// Whether it is on a face of the piece, and no edge.
    is_on_face: bool,
    /// How much deeper the body is beneath the plane, where it reaches past the piece.
    overhang: f32,
    /// The height of a seam, for a body of this size.
    seam: f32,
}

impl<'a> Patch<'a> {
    /// `scenery` is the first or else the second shape of the manifold.
    pub(super) fn new<M, C: Default + Copy>(
        manifold: &ContactManifold<M, C>,
        (scenery, pose): (&'a dyn Shape, Pose),
        (body, body_pose): (&dyn Shape, &Pose),
        is_first: bool,
    ) -> Option<Self> {
        let deepest = manifold.find_deepest_contact()?;
        let (part, normal, point) = match is_first {
            true => (manifold.subshape1, manifold.local_n1, deepest.local_p1),
            false => (manifold.subshape2, manifold.local_n2, deepest.local_p2),
        };
        let piece = Piece::of(scenery, part)?;
        let face = piece.face_near(normal);
        let is_on_face = face.is_some_and(|it| it.dot(normal) > SAME_NORMAL);
        let is_round = body.as_ball().is_some() || body.as_capsule().is_some();
        let plane = face.or(is_round.then_some(normal)).map(|it| pose.rotation * it);
        let (normal, point, distance) = (pose.rotation * normal, pose * point, deepest.dist);
        let overhang = plane.map_or(0.0, |plane| {
            distance - (Piece::Whole(body).support(body_pose, -plane) - point).dot(plane)
        });
        let seam = MAX_SEAM_HEIGHT.min(body.ccd_thickness() / 10.0);
        Some(Self { piece, pose, normal, point, distance, plane, is_on_face, overhang, seam })
    }

    /// Whether `other` shows that this is an inner edge. Of two that hide each other, the deeper stays.
    pub(super) fn is_hidden_by(&self, other: &Patch) -> bool {
        other.distance <= self.distance + MAX_SEAM_HEIGHT
            && self.lies_beneath(other)
            && (other.distance < self.distance || !other.lies_beneath(self))
    }

    /// Whether the other's plane parts the body from all of the face, edge or corner that is touched.
    fn lies_beneath(&self, other: &Patch) -> bool {
        let Some(plane) = other.plane else { return false };
        let agreement = self.normal.dot(plane);
        if agreement > if self.is_on_face { GENTLE } else { SAME_NORMAL } {
            return false;
        }
        // Of the points that are farthest along the normal, this picks the highest.
        let upwards = plane.reject_from_normalized(self.normal).normalize_or_zero();
        let top = self.piece.support(&self.pose, self.normal + upwards * 0.02);
        let tolerance = FLUSH + self.seam * (1.0 - agreement).min(1.0);
        (top - other.point).dot(plane) <= tolerance && other.overhang <= tolerance
    }
}
