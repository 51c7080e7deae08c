//! The dynamic bodies that a kinematic one carries or pushes.
//!
//! They keep pace with its body, which lags behind its entity, so they are drawn relative to it.

use glam::{Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::prelude::RigidBodyHandle;
use rustc_hash::FxHashSet;

use super::Travel;
use super::passengers::{is_beneath, shift};
use super::path::Motion;
use crate::physics::simulation::Simulation;
use crate::physics::space::{BodyLink, Space};
use crate::physics::step::write_back;
use crate::{Entity, World};

/// The cosine of the widest angle at which a contact counts as holding up or pushing along.
const FACING: f32 = 0.5;

/// A rider's place on its carrier, before a step and after.
pub(in crate::physics) struct Ride {
    rider: Entity,
    carrier: Entity,
    places: [(Vec3, Quat); 2],
}

impl Ride {
    /// There is none for a body that is not drawn between steps.
    pub(super) fn of(rider: &BodyLink, carrier: Entity, places: [Pose; 2]) -> Option<Self> {
        let places = places.map(|it| (it.translation, it.rotation));
        rider.interpolates.then_some(Self { rider: rider.entity, carrier, places })
    }

    pub(in crate::physics) fn draw(&self, world: &mut World) {
        world.glide_on(self.rider, self.carrier, self.places[0], self.places[1]);
    }
}

impl Simulation {
    /// Comes after the step, and before the entities are moved.
    pub(in crate::physics) fn rides(&mut self, world: &World, travels: &[Travel]) -> Vec<Ride> {
        let mut rides = Vec::new();
        for travel in travels {
            let Some(path) = self.paths.get(&travel.entity) else { continue };
            let space = &mut self.spaces[self.top];
            space.add_rides(world, (travel.body, &travel.from), path.velocity, &mut rides);
        }
        rides
    }

    /// Keeps the riders of a covered state on their carriers.
    pub(in crate::physics) fn draw_covered_riders(&mut self, world: &mut World) {
        if self.spaces.len() == 1 {
            return;
        }
        for (&entity, path) in &self.paths {
            let Some(record) = self.members.get(&entity).and_then(|it| it.body.as_ref()) else {
                continue;
            };
            let Some((space_id, body)) = record.in_space().filter(|it| it.0 != self.top) else {
                continue;
            };
            let space = &mut self.spaces[space_id];
            record.anchor.iter().for_each(|it| it.draw_at_rest(world, space, entity));
            if path.lags() {
                space.draw_riders_at_rest(world, body, path.velocity);
            }
        }
    }

    /// Puts a kinematic body at `to`, with its riders, and changes no velocity.
    pub(super) fn displace_with_riders(
        &mut self,
        world: &mut World,
        carrier: RigidBodyHandle,
        to: Pose,
        heading: Motion,
    ) {
        let space = &mut self.spaces[self.top];
        let riders = space.riders(world, carrier, heading);
        let body = &mut space.rapier.bodies[carrier];
        let (from, target) = (*body.position(), *body.next_position());
        body.set_position(to, true);
        body.set_next_kinematic_position(target);
        space.body_moved(carrier);
        for rider in riders {
            let body = &mut space.rapier.bodies[rider];
            shift(body, &from, &to);
            write_back(world, body, space.bodies.of(rider), &mut self.dirty);
            space.body_moved(rider);
        }
        space.draw_riders_at_rest(world, carrier, heading);
    }
}

impl Space {
    pub(super) fn draw_riders_at_rest(
        &mut self,
        world: &mut World,
        carrier: RigidBodyHandle,
        heading: Motion,
    ) {
        let (pose, mut rides) = (*self.rapier.bodies[carrier].position(), Vec::new());
        self.add_rides(world, (carrier, &pose), heading, &mut rides);
        rides.iter().for_each(|ride| ride.draw(world));
    }

    fn add_rides(
        &mut self,
        world: &World,
        (carrier, from): (RigidBodyHandle, &Pose),
        heading: Motion,
        rides: &mut Vec<Ride>,
    ) {
        let (to, entity) =
            (*self.rapier.bodies[carrier].position(), self.bodies.of(carrier).entity);
        for rider in self.riders(world, carrier, heading) {
            let link = self.bodies.of(rider);
            let before = Pose::from_parts(link.synced_pose.0, link.synced_pose.1.normalize());
            let places = [from.inv_mul(&before), to.inv_mul(self.rapier.bodies[rider].position())];
            rides.extend(Ride::of(link, entity, places));
        }
    }

    /// What the carrier carries, and the hierarchy does not move with it.
    fn riders(
        &mut self,
        world: &World,
        carrier: RigidBodyHandle,
        heading: Motion,
    ) -> Vec<RigidBodyHandle> {
        let mut riders = self.carried_by(carrier, heading);
        let BodyLink { entity, mover, .. } = *self.bodies.of(carrier);
        riders.retain(|&it| {
            let rider = self.bodies.of(it).entity;
            !is_beneath(world, rider, mover) && !is_beneath(world, entity, rider)
        });
        riders
    }

    /// What rests on the carrier, is pushed by it or is joined to it, the same for those, and so on.
    pub(super) fn carried_by(
        &self,
        carrier: RigidBodyHandle,
        heading: Motion,
    ) -> Vec<RigidBodyHandle> {
        let (bodies, up) = (&self.rapier.bodies, -self.rapier.gravity.normalize_or_zero());
        let is_ground = |it: Option<RigidBodyHandle>| {
            it.is_none_or(|it| it != carrier && !bodies[it].is_dynamic() && !bodies[it].is_moving())
        };
        let (mut riders, mut seen, mut next) = (Vec::new(), FxHashSet::default(), 0);
        let mut holder = Some(carrier);
        while let Some(current) = holder {
            for (other, normal) in self.touching(current) {
                let is_new = |it: &RigidBodyHandle| bodies[*it].is_dynamic() && !seen.contains(it);
                let Some(other) = other.filter(is_new) else { continue };
                let arm = bodies[other].translation() - bodies[carrier].translation();
                let ahead = (heading.linear + heading.angular.cross(arm)).normalize_or_zero();
                let is_grounded =
                    || self.touching(other).any(|it| it.1.dot(up) < -FACING && is_ground(it.0));
                let is_pushed =
                    normal.dot(ahead) > FACING && bodies[other].linvel().dot(ahead) > 0.0;
                if is_pushed || normal.dot(up) > FACING && !is_grounded() {
                    seen.insert(other);
                    riders.push(other);
                }
            }
            for (first, second, ..) in self.rapier.impulse_joints.attached_joints(current) {
                let other = if first == current { second } else { first };
                riders.extend((bodies[other].is_dynamic() && seen.insert(other)).then_some(other));
            }
            holder = riders.get(next).copied();
            next += 1;
        }
        riders
    }

    /// The body, if any, of each solid collider that this one touches, and the normal towards it.
    pub(in crate::physics) fn touching(
        &self,
        body: RigidBodyHandle,
    ) -> impl Iterator<Item = (Option<RigidBodyHandle>, Vec3)> {
        let rapier = &*self.rapier;
        rapier.bodies[body].colliders().iter().flat_map(move |&own| {
            let pairs = rapier.narrow_phase.contact_pairs_with(own);
            pairs.filter(|it| it.has_any_active_contact()).filter_map(move |pair| {
                let normal = pair.find_deepest_contact()?.0.data.normal;
                let (other, normal) = if pair.collider1 == own {
                    (pair.collider2, normal)
                } else {
                    (pair.collider1, -normal)
                };
                Some((rapier.colliders.get(other)?.parent(), normal))
            })
        })
    }
}
