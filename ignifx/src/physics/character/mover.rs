//! The geometry of one move of a character.

use glam::Vec3;
use rapier3d::control::{CharacterCollision, KinematicCharacterController};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{
    Collider, ColliderHandle, QueryPipeline, Ray, RigidBody, RigidBodySet, Shape,
};
use smallvec::SmallVec;

use crate::physics::sweep::{Gap, gap};

/// How far beyond its skin rapier's controller counts a character as grounded.
const GROUND_REACH: f32 = 0.05;
/// Penetration of the skin that counts as rounding error.
const EPSILON: f32 = 1e-3;
/// Rapier's controller ignores a shorter move.
const MIN_MOVE: f32 = 1e-5;

/// How far past an edge the ray that finds its top surface is cast.
const EDGE_INSET: f32 = 0.01;

type Collisions = SmallVec<[CharacterCollision; 4]>;

pub(super) struct MoveResult {
    pub(super) grounded: bool,
    pub(super) ground: Option<ColliderHandle>,
    /// What it ran into that is too steep to stand on, ceilings included.
    pub(super) walls: Collisions,
}

/// A character during one move.
pub(super) struct Mover<'a> {
    pub(super) queries: QueryPipeline<'a>,
    pub(super) controller: KinematicCharacterController,
    pub(super) shape: &'a dyn Shape,
    pub(super) skin: f32,
    pub(super) pose: Pose,
    /// How far it has come. Far from the origin, this is finer than the change in `pose`.
    pub(super) travelled: Vec3,
    /// What it has touched, in order.
    pub(super) touched: SmallVec<[(ColliderHandle, Gap); 4]>,
}

impl Mover<'_> {
    /// Goes along with a platform, as far as all else allows.
    pub(super) fn ride(&mut self, platform: &Collider, motion: Vec3) {
        let elsewhere = |_, other: &Collider| other.parent() != platform.parent();
        let filter = self.queries.filter.predicate(&elsewhere);
        self.shift(QueryPipeline { filter, ..self.queries }, motion);
    }

    /// Pushes it out of what it overlaps. Dynamic bodies are left for the solver to push away.
    pub(super) fn depenetrate(&mut self) {
        let mut push = Vec3::ZERO;
        for (handle, gap) in self.within(self.skin - EPSILON) {
            if !self.is_dynamic(handle) {
                push += gap.normal * (self.skin - gap.distance - push.dot(gap.normal)).max(0.0);
                self.touched.push((handle, gap));
            }
        }
        self.shift(self.queries, push);
    }

    /// Makes the move that was asked for.
    pub(super) fn walk(&mut self, wanted: Vec3) -> MoveResult {
        let mut moved = self.sweep(self.queries, &self.controller, wanted);
        let mut walls = moved.collisions.iter().filter(|it| self.is_wall(it.hit.normal1));
        if walls.any(|it| self.is_dynamic(it.handle)) {
            // A dynamic body is pushed, not climbed.
            let flat = KinematicCharacterController { autostep: None, ..self.controller };
            moved = self.sweep(self.queries, &flat, wanted);
        }
        self.advance(&moved);
        let ground = moved.grounded.then(|| self.ground(wanted.y > 0.0)).flatten();
        self.touched.extend(ground);
        MoveResult {
            grounded: match ground {
                Some((handle, gap)) => self.can_stand_on(handle, gap) || self.is_wedged(),
                None => moved.grounded && wanted.y <= 0.0,
            },
            ground: ground.map(|(handle, _)| handle),
            walls: moved.collisions.into_iter().filter(|it| self.is_wall(it.hit.normal1)).collect(),
        }
    }

    /// The flattest surface beneath it. Rising shortens the reach, so that a jump leaves at once.
    fn ground(&self, rising: bool) -> Option<(ColliderHandle, Gap)> {
        let near = self.within(self.skin + if rising { EPSILON } else { GROUND_REACH }).into_iter();
        near.filter(|(_, gap)| gap.normal.y > EPSILON && !(rising && self.is_wall(gap.normal)))
            .max_by(|a, b| a.1.normal.y.total_cmp(&b.1.normal.y))
    }

    /// The round end of a capsule meets an edge at a slant, however level the top beyond it is.
    fn can_stand_on(&self, collider: ColliderHandle, gap: Gap) -> bool {
        let top = || {
            let inwards = -gap.normal.with_y(0.0).normalize_or_zero();
            let ray =
                Ray::new(gap.point + inwards * EDGE_INSET + Vec3::Y * self.height(), -Vec3::Y);
            let collider = self.queries.colliders.get(collider)?;
            collider.shape().cast_ray_and_get_normal(collider.position(), &ray, f32::MAX, true)
        };
        !self.is_wall(gap.normal) || top().is_some_and(|hit| !self.is_wall(hit.normal))
    }

    /// Whether steep faces hold it up between them.
    fn is_wedged(&self) -> bool {
        let normals = self.within(self.skin + GROUND_REACH).into_iter().map(|(_, gap)| gap.normal);
        !self.is_wall(normals.sum::<Vec3>().normalize_or_zero())
    }

    fn height(&self) -> f32 {
        self.shape.compute_local_aabb().extents().y
    }

    fn is_wall(&self, normal: Vec3) -> bool {
        normal.y < self.controller.max_slope_climb_angle.cos()
    }

    pub(super) fn body_of(&self, collider: ColliderHandle) -> Option<&RigidBody> {
        self.queries.bodies.get(self.queries.colliders.get(collider)?.parent()?)
    }

    fn is_dynamic(&self, collider: ColliderHandle) -> bool {
        self.body_of(collider).is_some_and(RigidBody::is_dynamic)
    }

    fn within(&self, reach: f32) -> SmallVec<[(ColliderHandle, Gap); 4]> {
        let bounds = self.shape.compute_aabb(&self.pose).loosened(reach.max(0.0));
        let near = self.queries.intersect_aabb_conservative(bounds);
        near.filter_map(|(handle, it)| Some((handle, gap(it, self.shape, &self.pose)?)))
            .filter(|(_, gap)| gap.distance < reach)
            .collect()
    }

    /// A move that is not the character's own, and so takes no steps up or down.
    fn shift(&mut self, queries: QueryPipeline, motion: Vec3) {
        if motion.length() > MIN_MOVE {
            let (autostep, snap_to_ground) = (None, None);
            let plain =
                KinematicCharacterController { autostep, snap_to_ground, ..self.controller };
            self.advance(&self.sweep(queries, &plain, motion));
        }
    }

    fn sweep(
        &self,
        queries: QueryPipeline,
        controller: &KinematicCharacterController,
        motion: Vec3,
    ) -> Sweep {
        // Given the bodies, the controller would drag the character along with any kinematic one
        // near it, even a wall or another character. Without them it needs no time step either.
        let queries = QueryPipeline { bodies: &RigidBodySet::new(), ..queries };
        let mut collisions = Collisions::new();
        let moved = controller
            .move_shape(0.0, &queries, self.shape, &self.pose, motion, |it| collisions.push(it));
        Sweep { translation: moved.translation, grounded: moved.grounded, collisions }
    }

    fn advance(&mut self, moved: &Sweep) {
        self.pose.translation += moved.translation;
        self.travelled += moved.translation;
        self.touched.extend(moved.collisions.iter().map(|it| {
            let normal = it.hit.normal1.normalize_or(Vec3::Y);
            (it.handle, Gap { distance: self.skin, point: it.hit.witness1, normal })
        }));
    }
}

struct Sweep {
    translation: Vec3,
    grounded: bool,
    collisions: Collisions,
}
