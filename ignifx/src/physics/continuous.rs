//! Keeps `continuous` bodies from passing through each other, and any body through the triangles of
//! a kinematic one. Rapier sweeps against what is static, and a `continuous` body against the rest.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::prelude::{Collider, ColliderHandle, RigidBody, RigidBodyHandle};

use super::contacts::Candidate;
use super::space::Space;

/// A collider of a fast body, and how far that has gone in the step.
#[derive(Clone, Copy)]
struct Swept {
    collider: ColliderHandle,
    /// The body's place among the fast ones, if it is one.
    body: Option<usize>,
    travel: Vec3,
}

impl Space {
    /// After a step, takes each of the `fast` bodies back to where it first met such a
    /// collider. The next step then finds the contact.
    pub(super) fn stop_continuous(
        &mut self,
        space_id: usize,
        fast: &[RigidBodyHandle],
        candidates: &mut Vec<Candidate>,
    ) {
        let (mut travels, mut swept) = (Vec::new(), Vec::new());
        for (index, &handle) in fast.iter().enumerate() {
            let body = &self.rapier.bodies[handle];
            let travel = body.translation() - self.bodies.of(handle).synced_pose.0;
            let part = |&collider| Swept { collider, body: Some(index), travel };
            swept.extend(body.colliders().iter().map(part));
            travels.push(travel);
        }
        let (mut fractions, mut crossings) = (vec![1.0_f32; fast.len()], Vec::new());
        self.for_each_pair(&swept, |pair| {
            let Some(time) = self.time_of_impact(pair) else { return };
            if pair.iter().any(|it| self.rapier.colliders[it.collider].is_sensor()) {
                return crossings.push((pair, time));
            }
            for index in pair.iter().filter_map(|it| it.body) {
                fractions[index] = fractions[index].min(time);
            }
        });
        for (pair, time) in crossings {
            if pair.iter().filter_map(|it| it.body).all(|it| fractions[it] >= time) {
                candidates.extend(self.crossing(space_id, pair.map(|it| it.collider)));
            }
        }
        for ((&handle, travel), fraction) in fast.iter().zip(travels).zip(fractions) {
            if fraction < 1.0 {
                let body = &mut self.rapier.bodies[handle];
                body.set_translation(body.translation() - travel * (1.0 - fraction), true);
                self.body_moved(handle);
            }
        }
    }

    /// Visits the pairs that rapier leaves out, and whose ways come near each other.
    fn for_each_pair(&self, swept: &[Swept], mut visit: impl FnMut([Swept; 2])) {
        let bounds = Vec::from_iter(swept.iter().map(|it| {
            let end = self.rapier.colliders[it.collider].compute_aabb();
            end.merged(&Aabb::new(end.mins - it.travel, end.maxs - it.travel))
        }));
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
        let queries = self.rapier.query_pipeline();
        let is_continuous = |it: &Swept| {
            let body = self.rapier.colliders[it.collider].parent();
            body.is_some_and(|it| self.rapier.bodies[it].is_ccd_enabled())
        };
        for (index, (&own, bounds)) in swept.iter().zip(&bounds).enumerate() {
            let others = tree.intersect_aabb(bounds).filter(|&it| it as usize > index);
            let others = others.map(|it| swept[it as usize]).filter(|it| it.body != own.body);
            let others = others.filter(|it| is_continuous(&own) && is_continuous(it));
            others.for_each(|other| visit([own, other]));
            for (collider, other) in queries.intersect_aabb_conservative(*bounds) {
                let body = other.parent().map(|it| &self.rapier.bodies[it]);
                let is_slow = |it: &RigidBody| {
                    it.is_dynamic()
                        && it.is_ccd_enabled()
                        && (it.is_sleeping() || !it.is_ccd_active())
                };
                let is_surface = |it: &RigidBody| it.is_kinematic() && !other.shape().is_convex();
                if body.is_some_and(
                    |it| if is_continuous(&own) { is_slow(it) } else { is_surface(it) },
                ) {
                    visit([own, Swept { collider, body: None, travel: Vec3::ZERO }]);
                }
            }
        }
    }

    /// The fraction of the step at which the two met, if the narrow phase could miss it.
    fn time_of_impact(&self, pair: [Swept; 2]) -> Option<f32> {
        let [first, second] = pair.map(|it| &self.rapier.colliders[it.collider]);
        let thickness = first.shape().ccd_thickness().min(second.shape().ccd_thickness());
        let contact = self.rapier.narrow_phase.contact_pair(pair[0].collider, pair[1].collider);
        if pair[0].travel.distance(pair[1].travel) < thickness / 2.0
            || !first.collision_groups().test(second.collision_groups())
            || contact.is_some_and(|it| it.has_any_active_contact())
        {
            return None;
        }
        let start =
            |it: &Collider, travel| Pose::from_parts(it.translation() - travel, it.rotation());
        let [one, other] = pair.map(|it| it.travel);
        let hit = query::cast_shapes(
            &start(first, one),
            one,
            first.shape(),
            &start(second, other),
            other,
            second.shape(),
            ShapeCastOptions::with_max_time_of_impact(1.0),
        );
        // A trigger that it is still in will be found by the next step.
        let is_inside = || {
            query::intersection_test(
                first.position(),
                first.shape(),
                second.position(),
                second.shape(),
            )
            .is_ok_and(|it| it.intersecting)
        };
        let is_trigger = first.is_sensor() || second.is_sensor();
        Some(hit.ok()??.time_of_impact).filter(|&it| it > 0.0 && !(is_trigger && is_inside()))
    }
}
