//! Taking kinematic bodies to where their entities are, at the speed at which those went.
//!
//! Between steps, the next position of a rapier body is its entity's pose. That is where queries
//! and characters see it.

mod passengers;
mod path;
mod riders;

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::prelude::{PhysicsWorld, QueryFilter, RigidBodyHandle};

pub(super) use self::passengers::Seats;
pub(super) use self::path::Path;
use self::path::{Frame, Motion};
pub(super) use self::riders::Ride;
use super::simulation::Simulation;
use super::space::Space;
use super::stage::Stage;
use crate::{Capture, Entity, World};

/// A move that ends more metres than this from where the body was heading is a teleport.
const JUMP: f32 = 1.0;
/// In a long frame, it must also be faster than this, which a sharp tween is not.
const JUMP_SPEED: f32 = 60.0;
/// An extrapolation that was wrong by fewer metres than this is made good by the next step.
const NEGLIGIBLE: f32 = 1e-4;

/// The lengths of the last frames, in real seconds.
#[derive(Default, Capture)]
pub(super) struct FrameLengths([f32; 16]);

impl FrameLengths {
    pub(super) fn push(&mut self, seconds: f32) {
        self.0.rotate_right(1);
        self.0[0] = seconds;
    }

    /// The longest but one, so that a single hitch does not count.
    fn usual(&self) -> f32 {
        let mut sorted = self.0;
        sorted.sort_unstable_by(|a, b| b.total_cmp(a));
        if sorted[1] > 0.0 { sorted[1] } else { sorted[0] }
    }
}

/// A kinematic body during a step.
pub(super) struct Travel {
    entity: Entity,
    body: RigidBodyHandle,
    /// Where the body was before the step, and where its entity is.
    from: Pose,
    target: Pose,
}

impl Simulation {
    /// Sends a kinematic body after its entity. Returns false if it was put there at once instead.
    pub(super) fn move_kinematic(
        &mut self,
        world: &mut World,
        (space_id, handle): (usize, RigidBodyHandle),
        to: Pose,
        may_jump: bool,
    ) -> bool {
        let space = &mut self.spaces[space_id];
        let link = space.bodies.of(handle);
        let entity = link.entity;
        if space_id != self.top || link.placed_at == space.steps {
            link.teleports = link.teleports.wrapping_add(u32::from(space_id == self.top));
            self.place(world, (space_id, handle), to);
            return false;
        }
        let last = *space.rapier.bodies[handle].next_position();
        let path = self.paths.entry(entity).or_insert_with(|| Path::resting_at(last));
        let (time, is_stepped) = (world.time(), self.stage == Stage::Steps);
        let has_length = !is_stepped && time.delta_time() > 0.0;
        let seconds = if has_length { time.delta_time() } else { time.fixed_delta_time() };
        let motion = Motion::between(&if is_stepped { last } else { path.end() }, &to);
        let velocity = motion.scaled(seconds.recip());
        let expected = std::mem::replace(&mut path.velocity, velocity).scaled(seconds);
        path.idle = [0; 2];

        if may_jump && space.is_jump(handle, motion, expected, seconds) {
            let link = space.bodies.of(handle);
            link.teleports = link.teleports.wrapping_add(1);
            self.place(world, (space_id, handle), to);
            // If the next move is like this one, it is simply fast.
            self.paths.entry(entity).or_insert(Path::resting_at(to)).velocity = velocity;
            return false;
        }
        if is_stepped {
            path.shift(&last, &to);
        }
        space.rapier.bodies[handle].set_next_kinematic_position(to);
        space.body_moved(handle);
        true
    }

    /// Adds the moves of this frame so far to the paths.
    pub(super) fn record_moves(&mut self, world: &mut World) {
        if self.paths.is_empty() {
            return;
        }
        let (time, is_late) = (world.time(), self.stage == Stage::AfterSteps);
        let (length, step) = (f64::from(time.delta_time()), f64::from(time.fixed_delta_time()));
        let scale = length / f64::from(time.unscaled_delta_time());
        let frame = Frame {
            number: time.frame_count(),
            length,
            // Until the steps are over, the fraction is the previous frame's.
            unstepped: f64::from(time.fixed_step_alpha()) * step
                + if time.in_fixed_step() { length } else { 0.0 },
            lag: if is_late { f64::from(self.frame_lengths.usual()) * scale } else { 0.0 },
            step,
        };
        let mut paths = std::mem::take(&mut self.paths);
        for (&entity, path) in &mut paths {
            let Some(handle) = self.running_body(entity) else { continue };
            let space = &self.spaces[self.top];
            let body = &space.rapier.bodies[handle];
            let (from, target) = (*body.position(), *body.next_position());
            let (end, lagged, guessed) = (path.end(), path.lags(), path.is_extrapolating());
            if length > 0.0 && (is_late || target != end) {
                path.record(target, frame);
            }
            if !is_late {
                continue;
            }
            path.idle[1] = path.idle[1].saturating_add(1);
            // No velocity can stand for a move in no time, or for the undoing of a wrong guess.
            let is_timeless = length == 0.0 && target != end;
            if is_timeless {
                path.shift(&end, &target);
            }
            let to = if is_timeless || guessed { path.pose_at(0.0) } else { from };
            if is_timeless || Motion::between(&from, &to).distance(1.0) > NEGLIGIBLE {
                self.displace_with_riders(world, handle, to, path.velocity);
            } else if path.lags() && !lagged {
                self.spaces[self.top].draw_riders_at_rest(world, handle, path.velocity);
            }
        }
        paths.retain(|_, path| !path.is_finished());
        self.paths = paths;
    }

    /// Gives each body its pose for the end of the coming step.
    pub(super) fn advance_paths(&mut self, dt: f32) -> Vec<Travel> {
        let mut paths = std::mem::take(&mut self.paths);
        let (mut travels, mut characters) = (Vec::new(), Vec::new());
        for (&entity, path) in &mut paths {
            let Some(body) = self.running_body(entity) else { continue };
            let space = &mut self.spaces[self.top];
            let is_still = !path.lags() && path.idle[0] > 0;
            path.idle[0] = path.idle[0].saturating_add(1);
            let to = path.advance(dt, |pose| space.is_clear(body, pose));
            let own = &space.rapier.bodies[body];
            let travel =
                Travel { entity, body, from: *own.position(), target: *own.next_position() };
            let record = self.members.get(&entity).and_then(|it| it.body.as_ref());
            match record.filter(|it| it.is_character) {
                Some(character) => {
                    characters.push((travel, to, character.anchor.as_deref().copied()))
                }
                None if is_still && to == travel.target => {}
                None => {
                    space.rapier.bodies[body].set_next_kinematic_position(to);
                    if travel.from.rotation != to.rotation {
                        // A contact that is reused keeps its lever arms, so riders would slip.
                        space.hook_contacts(body);
                    }
                    travels.push(travel);
                }
            }
        }
        self.paths = paths;
        // A character's path moves with its platform, so that it keeps pace with the crates on that.
        let space = &mut self.spaces[self.top];
        for (travel, to, anchor) in characters {
            let to = anchor.and_then(|it| it.carried_in_step(space, &to)).unwrap_or(to);
            if to != travel.target {
                space.rapier.bodies[travel.body].set_next_kinematic_position(to);
                travels.push(travel);
            }
        }
        travels
    }

    /// Moves the whole of a character's path by what its platform has carried it.
    pub(super) fn carry_path(&mut self, entity: Entity, from: &Pose, to: &Pose) {
        // A move in a step shifts the path anyway.
        if self.stage != Stage::Steps && from != to {
            self.paths.entry(entity).or_insert_with(|| Path::resting_at(*from)).shift(from, to);
        }
    }

    /// After a step, shows each body at its entity again.
    pub(super) fn end_travels(&mut self, travels: &[Travel]) {
        let space = &mut self.spaces[self.top];
        for &Travel { body, target, .. } in travels {
            if *space.rapier.bodies[body].position() != target {
                space.rapier.bodies[body].set_next_kinematic_position(target);
                space.body_moved(body);
            }
        }
    }
}

impl Space {
    fn is_jump(&self, body: RigidBodyHandle, motion: Motion, expected: Motion, dt: f32) -> bool {
        let turns = motion.angular != Vec3::ZERO;
        let radius = if turns { self.radius_of(body) } else { 0.0 };
        let least = JUMP.max(JUMP_SPEED * dt);
        motion.distance(radius) > least
            && motion.minus(expected).distance(radius) > least.max(expected.distance(radius) / 2.0)
    }

    /// How far the body's colliders reach from its origin.
    fn radius_of(&self, body: RigidBodyHandle) -> f32 {
        let colliders = self.rapier.bodies[body].colliders().iter();
        let reaches = colliders.filter_map(|&it| {
            let collider = self.rapier.colliders.get(it)?;
            let bounds = collider.shape().compute_aabb(collider.position_wrt_parent()?);
            Some(bounds.mins.abs().max(bounds.maxs.abs()).length())
        });
        reaches.fold(0.0, f32::max)
    }

    /// Whether the body would push or trigger nothing new if it were at `pose`.
    fn is_clear(&self, body: RigidBodyHandle, pose: &Pose) -> bool {
        let PhysicsWorld { bodies, colliders, narrow_phase, .. } = &*self.rapier;
        bodies[body].colliders().iter().all(|&own| {
            let collider = &colliders[own];
            let Some(offset) = collider.position_wrt_parent() else { return true };
            let filter =
                QueryFilter::new().exclude_rigid_body(body).groups(collider.collision_groups());
            let queries = self.rapier.query_pipeline_with_filter(filter);
            let mut met = queries.intersect_shape(pose * offset, collider.shape());
            met.all(|(handle, other)| {
                if collider.is_sensor() || other.is_sensor() {
                    return narrow_phase.intersection_pair(own, handle) == Some(true);
                }
                let pair = narrow_phase.contact_pair(own, handle);
                pair.is_some_and(|it| it.total_impulse_magnitude() > 0.0)
                    || !other.parent().is_some_and(|it| bodies[it].is_dynamic())
            })
        })
    }
}
