//! Riders that the hierarchy moves too: the children of a platform, or of a group that moves it.
//!
//! Between steps a passenger goes with its parent, and its velocity is relative to that. For a step
//! it is put back on the carrier's body, which lags, and given that body's velocity. So friction
//! has nothing to add.

use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::prelude::{RigidBody, RigidBodyHandle};

use super::path::Motion;
use super::{JUMP, Ride, Travel};
use crate::physics::simulation::Simulation;
use crate::physics::space::Nesting;
use crate::{Capture, Entity, World};

/// What a space remembers of its passengers.
#[derive(Default, Capture)]
pub(in crate::physics) struct Seats {
    taken: BTreeMap<Entity, Seat>,
    /// The dynamic bodies that were given a parent since the last step, and its pose at that time.
    reparented: BTreeMap<Entity, Pose>,
}

/// How a passenger stood after the last step.
#[derive(Clone, Copy, Capture)]
struct Seat {
    carrier: Entity,
    /// The nearest of its ancestors that is, or holds, the carrier.
    group: Entity,
    /// The carrier's entity in the world, as of when they were last together, and in the group.
    target: Pose,
    in_group: Pose,
    position: Vec3,
}

/// A passenger during a step.
pub(in crate::physics) struct Passenger<'a> {
    body: RigidBodyHandle,
    travel: &'a Travel,
    group: Entity,
    /// Its pose relative to the carrier before the step, and the velocity that was added.
    place: Pose,
    added: Motion,
    /// How far its way round a turning carrier bends from the straight line that the solver takes.
    bend: Vec3,
}

impl Seats {
    pub(in crate::physics) fn has(&self, entity: Entity) -> bool {
        self.taken.contains_key(&entity)
    }

    pub(in crate::physics) fn note_parent(&mut self, world: &World, entity: Entity) {
        if let Some(seat) = self.taken.get_mut(&entity) {
            seat.target = pose_of(world, seat.group) * seat.in_group;
        }
        self.reparented.extend(world.parent(entity).map(|it| (entity, pose_of(world, it))));
    }
}

fn pose_of(world: &World, entity: Entity) -> Pose {
    let pose = world.pose(entity);
    pose.map_or(Pose::IDENTITY, |it| Pose::from_parts(it.position(), it.rotation().normalize()))
}

pub(super) fn is_beneath(world: &World, lower: Entity, upper: Entity) -> bool {
    world.ancestors(lower).any(|it| it == upper)
}

/// Moves the body as `from` moves to `to`, and gives its pose relative to those.
pub(super) fn shift(body: &mut RigidBody, from: &Pose, to: &Pose) -> Pose {
    let place = from.inv_mul(body.position());
    let pose = to * place;
    body.set_position(Pose::from_parts(pose.translation, pose.rotation.normalize()), true);
    place
}

fn add_velocity(body: &mut RigidBody, linear: Vec3, angular: Vec3) {
    body.set_linvel(body.linvel() + linear, true);
    body.set_angvel(body.angvel() + angular, true);
}

/// As much of `velocity` as may have come from contact with something that has `source`.
fn gained(velocity: Vec3, source: Vec3) -> Vec3 {
    velocity.min(source.max(Vec3::ZERO)).max(source.min(Vec3::ZERO))
}

impl Simulation {
    /// Comes before the step, once the carriers have their next poses.
    pub(in crate::physics) fn board<'a>(
        &mut self,
        world: &World,
        travels: &'a [Travel],
        dt: f32,
    ) -> Vec<Passenger<'a>> {
        let seats = std::mem::take(&mut self.spaces[self.top].seats);
        let mut passengers = Vec::new();
        for (entity, (handle, travel, is_on)) in self.candidates(world, travels, &seats) {
            let (space, seat) = (&mut self.spaces[self.top], seats.taken.get(&entity));
            let is_child = is_beneath(world, entity, space.bodies.of(travel.body).mover);
            let holds = |&it: &Entity| it == travel.entity || is_beneath(world, travel.entity, it);
            let group = world.ancestors(entity).find(holds).filter(|_| is_child);
            if group.is_some() && !is_on && space.touching(handle).next().is_some() {
                continue;
            }
            let bodies = &mut space.rapier.bodies;
            let (carrier, center) = (&bodies[travel.body], bodies[handle].center_of_mass());
            let (to, earlier) =
                (*carrier.next_position(), (carrier.velocity_at_point(center), carrier.angvel()));
            let (pivot, body) = (travel.from * carrier.local_center_of_mass(), &mut bodies[handle]);
            let way = |point: Vec3| to * travel.from.inverse_transform_point(point) - point;
            let motion_of = |body: &RigidBody| {
                let (center, angular) = (
                    body.position() * body.local_center_of_mass(),
                    Motion::between(&travel.from, &to).angular,
                );
                let linear = way(pivot) + angular.cross(center - pivot);
                (Motion { linear, angular }.scaled(dt.recip()), way(center) - linear)
            };

            let Some(group) = group else {
                // It has lost its parent, and goes on as any other body unless it was also teleported.
                let Some(seat) = seat.filter(|it| it.position.distance(body.translation()) < JUMP)
                else {
                    continue;
                };
                if is_on {
                    shift(body, &seat.target, &travel.from);
                    space.bodies.of(handle).synced_pose = (body.translation(), *body.rotation());
                }
                let (motion, _) = motion_of(body);
                add_velocity(body, motion.linear, motion.angular);
                continue;
            };
            // The pose of the carrier that the body's own goes with.
            let frame = match (seat, seats.reparented.get(&entity).zip(world.parent(entity))) {
                (Some(seat), _) if (seat.carrier, seat.group) == (travel.entity, group) => {
                    pose_of(world, group) * seat.in_group
                }
                (None, Some((then, parent))) => pose_of(world, parent) * then.inv_mul(&travel.from),
                _ => travel.target,
            };
            if seat.is_none() {
                let (linear, angular) = (body.linvel(), body.angvel());
                add_velocity(body, -gained(linear, earlier.0), -gained(angular, earlier.1));
            }
            let place = shift(body, &frame, &travel.from);
            let (added, bend) = motion_of(body);
            add_velocity(body, added.linear, added.angular);
            passengers.push(Passenger { body: handle, travel, group, place, added, bend });
        }
        passengers
    }

    /// The bodies that are or were passengers, each with its carrier and whether it is on that.
    fn candidates<'a>(
        &mut self,
        world: &World,
        travels: &'a [Travel],
        seats: &Seats,
    ) -> BTreeMap<Entity, (RigidBodyHandle, &'a Travel, bool)> {
        let mut found = BTreeMap::new();
        for travel in travels {
            let space = &mut self.spaces[self.top];
            let link = space.bodies.of(travel.body);
            let mover = link.mover;
            let is_childless = world.descendants(mover).next().is_none();
            if link.nesting == Nesting::Carried || is_childless && seats.taken.is_empty() {
                continue;
            }
            for body in space.carried_by(travel.body, Motion::default()) {
                let entity = space.bodies.of(body).entity;
                if seats.taken.get(&entity).is_some_and(|it| it.carrier == travel.entity) {
                    found.insert(entity, (body, travel, true));
                } else if is_beneath(world, entity, mover) {
                    found.entry(entity).or_insert((body, travel, true));
                }
            }
        }
        // One that jumps stays a passenger until it lands.
        for (&entity, seat) in &seats.taken {
            if !found.contains_key(&entity)
                && let Some(body) = self.running_body(entity)
                && self.spaces[self.top].rapier.bodies[body].is_dynamic()
                && let Some(travel) = travels.iter().find(|it| it.entity == seat.carrier)
            {
                found.insert(entity, (body, travel, false));
            }
        }
        found
    }

    /// Comes after the step, and before the entities are moved.
    pub(in crate::physics) fn alight(
        &mut self,
        world: &World,
        passengers: &[Passenger],
        dt: f32,
        rides: &mut Vec<Ride>,
    ) {
        let space = &mut self.spaces[self.top];
        for &Passenger { body: handle, travel, group, place, added, bend } in passengers {
            let (carrier, target) = (travel.entity, travel.target);
            let to = *space.rapier.bodies[travel.body].position();
            let body = &mut space.rapier.bodies[handle];
            body.set_translation(body.translation() + bend, true);
            let places = [place, shift(body, &to, &target)];
            // Rapier has damped what was added too.
            let linear = added.linear / (1.0 + dt * body.linear_damping());
            add_velocity(body, -linear, -added.angular / (1.0 + dt * body.angular_damping()));
            let (position, in_group) = (body.translation(), pose_of(world, group).inv_mul(&target));
            space.body_moved(handle);
            let link = space.bodies.of(handle);
            rides.extend(Ride::of(link, carrier, places));
            let seat = Seat { carrier, group, target, in_group, position };
            space.seats.taken.insert(link.entity, seat);
        }
    }
}
