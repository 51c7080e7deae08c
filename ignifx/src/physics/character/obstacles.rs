//! The colliders around a character, as convex parts that are gathered once for its many casts.

use glam::{DVec3, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query;
use rapier3d::parry::shape;
use rapier3d::prelude::{
    ColliderHandle, QueryPipeline, RigidBody, RigidBodyHandle, Shape, TypedShape,
};
use smallvec::SmallVec;

use crate::physics::sweep::{Capsule, Convex, Frame, Gap};

/// Where a capsule meets a collider.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub(super) collider: ColliderHandle,
    pub(super) gap: Gap,
}

pub(super) type Touches = SmallVec<[Touch; 4]>;

struct Part {
    collider: ColliderHandle,
    bounds: Aabb,
    shape: Convex,
}

pub(super) struct Obstacles<'a> {
    queries: QueryPipeline<'a>,
    /// How much more to gather than is asked for.
    margin: f32,
    gathered: Aabb,
    parts: SmallVec<[Part; 8]>,
    /// Colliders that are solid within, though their parts are only their faces.
    hulls: SmallVec<[ColliderHandle; 4]>,
    /// The one of them that the character is being pushed out of, through its faces.
    leaving: Option<ColliderHandle>,
    ignored: Option<RigidBodyHandle>,
}

/// Holds the capsule all along `motion`, whatever is lost in rounding to `f32`.
fn swept_bounds(capsule: &Capsule, motion: DVec3) -> Aabb {
    let [a, b] = capsule.ends;
    let (low, high) = (a.min(b) + motion.min(DVec3::ZERO), a.max(b) + motion.max(DVec3::ZERO));
    let room = capsule.radius * 1.01 + low.abs().max(high.abs()).max_element() * 1e-6;
    Aabb::new((low - room).as_vec3(), (high + room).as_vec3())
}

impl<'a> Obstacles<'a> {
    pub(super) fn new(queries: QueryPipeline<'a>, margin: f32) -> Self {
        let (gathered, parts, hulls) = (Aabb::new_invalid(), SmallVec::new(), SmallVec::new());
        Self { queries, margin, gathered, parts, hulls, leaving: None, ignored: None }
    }

    /// Leaves out one body, and the crates and characters that may ride on it; or nothing again.
    pub(super) fn ignore(&mut self, body: Option<RigidBodyHandle>) {
        (self.ignored, self.gathered) = (body, Aabb::new_invalid());
    }

    pub(super) fn body_of(&self, collider: ColliderHandle) -> Option<&'a RigidBody> {
        self.queries.bodies.get(self.queries.colliders.get(collider)?.parent()?)
    }

    /// The height of a collider's lowest point.
    pub(super) fn underside(&self, collider: ColliderHandle) -> f64 {
        self.queries.colliders[collider].compute_aabb().mins.y.into()
    }

    /// The first touch along `motion`, and the fraction of it that comes before.
    pub(super) fn cast(
        &mut self,
        from: &Capsule,
        motion: DVec3,
        slop: f64,
    ) -> Option<(f64, Touch)> {
        let mut first: Option<(f64, Touch)> = None;
        for Part { collider, shape, .. } in self.within(swept_bounds(from, motion)) {
            let limit = first.map_or(1.0, |it| it.0);
            let found = shape.cast(from, motion, limit, slop);
            if let Some((time, gap)) = found.filter(|it| first.is_none() || it.0 < limit) {
                first = Some((time, Touch { collider: *collider, gap }));
            }
        }
        first
    }

    /// What is within `reach` of the capsule, nearest first. An edge that lies flush in a nearer
    /// surface, or behind it, is left out: its slanted normal is not one of the level's.
    pub(super) fn touching(&mut self, capsule: &Capsule, reach: f64) -> Touches {
        let wider = Capsule { radius: capsule.radius + reach, ..*capsule };
        let mut near = Touches::new();
        for Part { collider, shape, .. } in self.within(swept_bounds(&wider, DVec3::ZERO)) {
            let gap = shape.gap(capsule).filter(|it| it.distance <= reach);
            near.extend(gap.map(|gap| Touch { collider: *collider, gap }));
        }
        near.sort_by(|a, b| a.gap.distance.total_cmp(&b.gap.distance));
        let mut exposed = Touches::new();
        for touch in near {
            let clears =
                |it: &Touch| (touch.gap.point - it.gap.point).dot(it.gap.normal) > reach / 8.0;
            if exposed.iter().all(clears) {
                exposed.push(touch);
            }
        }
        exposed
    }

    /// The nearest point of any collider, if that is less than `reach` from `point`.
    pub(super) fn nearest(&mut self, point: DVec3, reach: f64) -> Option<DVec3> {
        let parts = self.within(swept_bounds(&Capsule::sphere(point, reach), DVec3::ZERO));
        let found = parts.map(|it| it.shape.nearest_to(point)).map(|it| (it.distance(point), it));
        found.filter(|it| it.0 < reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// The way out of a collider that holds the capsule's very axis, which casts do not see.
    pub(super) fn buried(&mut self, capsule: &Capsule) -> Option<Touch> {
        if self.leaving.take().is_some() {
            self.gathered = Aabb::new_invalid();
        }
        let [low, high] = capsule.ends;
        let (queries, middle) = (self.queries, low.midpoint(high));
        let axis = Capsule { radius: capsule.radius / 100.0, ..*capsule };
        let parts = self.within(swept_bounds(&axis, DVec3::ZERO));
        let pierced = parts.filter(|it| it.shape.gap(capsule).is_none()).map(|it| it.collider);
        let mut holders: SmallVec<[_; 4]> = pierced.collect();
        holders.extend(self.hulls.iter().copied().filter(|&it| {
            let hull = &queries.colliders[it];
            hull.shape().contains_point(hull.position(), middle.as_vec3())
        }));
        let is_solid = |&it: &_| !self.body_of(it).is_some_and(RigidBody::is_dynamic);
        let collider = holders.into_iter().find(is_solid)?;

        let half = (high - middle).as_vec3();
        let own = shape::Capsule::new(-half, half, capsule.radius as f32);
        let (holder, pose) =
            (&queries.colliders[collider], Pose::from_translation(middle.as_vec3()));
        let gap = if holder
            .shape()
            .as_capsule()
            .is_some_and(|_| holder.translation() == pose.translation)
        {
            // Characters that start at one place part sideways, and do not stack.
            Gap { distance: -2.0 * capsule.radius, point: middle, normal: DVec3::X }
        } else {
            let deep =
                query::contact(holder.position(), holder.shape(), &pose, &own, 0.0).ok()??;
            let normal = deep.normal1.as_dvec3().try_normalize()?;
            Gap { distance: deep.dist.into(), point: deep.point1.as_dvec3(), normal }
        };
        Some(Touch { collider, gap })
    }

    /// Lets casts out of this collider, if it is a hull, until [`buried`](Self::buried) is next asked.
    pub(super) fn leave(&mut self, collider: ColliderHandle) {
        if self.hulls.contains(&collider) {
            (self.leaving, self.gathered) = (Some(collider), Aabb::new_invalid());
        }
    }

    fn within(&mut self, bounds: Aabb) -> impl Iterator<Item = &Part> {
        if !self.gathered.contains(&bounds) {
            self.gather(bounds.loosened(self.margin));
        }
        self.parts.iter().filter(move |it| it.bounds.intersects(&bounds))
    }

    fn gather(&mut self, bounds: Aabb) {
        self.gathered = bounds;
        self.parts.clear();
        self.hulls.clear();
        let queries = self.queries;
        let mut near: SmallVec<[_; 8]> = queries.intersect_aabb_conservative(bounds).collect();
        // The order of the tree depends on its past, and ties between parts must not.
        near.sort_unstable_by_key(|(_, it)| it.user_data);
        for (handle, collider) in near {
            let may_ride = || {
                collider.contact_skin() > 0.0
                    || self.body_of(handle).is_some_and(RigidBody::is_dynamic)
            };
            let is_ignored =
                self.ignored.is_some() && (collider.parent() == self.ignored || may_ride());
            if !is_ignored && Some(handle) != self.leaving {
                self.add(handle, collider.shape(), collider.position());
            }
        }
    }

    fn add(&mut self, collider: ColliderHandle, shape: &dyn Shape, pose: &Pose) {
        if let Some(convex) = Convex::of(shape, pose) {
            return self.parts.push(Part {
                collider,
                bounds: shape.compute_aabb(pose),
                shape: convex,
            });
        }
        let (frame, local) = (Frame::of(pose), self.gathered.transform_by(&pose.inverse()));
        let parts = &mut self.parts;
        let mut add_triangle = |corners: [Vec3; 3]| {
            if Aabb::from_points(corners).intersects(&local) {
                let corners = corners.map(|it| frame.to_world(it.as_dvec3()));
                let bounds = Aabb::from_points(corners.map(|it| it.as_vec3()));
                parts.push(Part { collider, bounds, shape: Convex::triangle(corners) });
            }
        };
        match shape.as_typed_shape() {
            TypedShape::TriMesh(mesh) => {
                let near = mesh.bvh().intersect_aabb(&local);
                near.for_each(|index| add_triangle(*mesh.triangle(index).vertices()));
            }
            TypedShape::HeightField(field) => {
                field.map_elements_in_local_aabb(&local, &mut |_, it| add_triangle(*it.vertices()));
            }
            TypedShape::ConvexPolyhedron(hull) => {
                for face in hull.faces() {
                    let ring = &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..];
                    for pair in ring[1..face.num_vertices_or_edges as usize].windows(2) {
                        add_triangle(
                            [ring[0], pair[0], pair[1]].map(|it| hull.points()[it as usize]),
                        );
                    }
                }
                self.hulls.push(collider);
            }
            TypedShape::Compound(compound) => {
                for index in compound.bvh().intersect_aabb(&local) {
                    let (offset, part) = &compound.shapes()[index as usize];
                    self.add(collider, &**part, &(pose * offset));
                }
            }
            _ => {}
        }
    }
}
