//! Characters: capsules that walk where they are told.

mod controller;
mod ground;
mod mover;
mod obstacles;
mod platform;
mod push;
mod walk;

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::prelude::{PhysicsWorld, QueryFilter};

pub use self::controller::CharacterController;
use self::mover::Mover;
pub(super) use self::platform::PlatformAnchor;
use crate::physics::forces::{no_body, require_alive};
use crate::physics::joints;
use crate::physics::limits::{self, NOT_NEGATIVE, SIGNED};
use crate::physics::simulation::{Simulation, with_simulation};
use crate::{AsEntity, Code, Ctx, Entity, Result, World};

/// What came of [`World::move_character`].
#[derive(Clone, Copy, Debug, PartialEq, crate::Capture)]
#[non_exhaustive]
pub struct CharacterMove {
    /// How far the character went.
    pub displacement: Vec3,
    /// Whether it ended up standing on something. A slope beyond its limit does not count.
    pub grounded: bool,
    /// Whether it bumped into something above it.
    pub hit_ceiling: bool,
}

fn check(settings: &CharacterController) -> Result {
    let code = Code::BAD_BODY;
    limits::number(code, "the slope limit", settings.slope_limit, 0.0..=90.0)?;
    limits::number(code, "the step offset", settings.step_offset, NOT_NEGATIVE)?;
    limits::number(code, "the push mass", settings.push_mass, NOT_NEGATIVE)
}

impl Simulation {
    /// Gives `None` unless the entity is a character that is in the simulation.
    fn walk(
        &mut self,
        world: &mut World,
        entity: Entity,
        wanted: Vec3,
        settings: &CharacterController,
    ) -> Option<CharacterMove> {
        let member = self.members.get_mut(&entity)?;
        let record = member.body.as_mut().filter(|record| record.is_character)?;
        let (space_id, body) = record.in_space()?;
        let Some(capsule) = member.colliders.iter().find(|it| it.ids.collider == record.component)
        else {
            // Unless it was refused, its scale has shrunk it to nothing for now.
            let still = CharacterMove {
                displacement: Vec3::ZERO,
                grounded: record.grounded,
                hit_ceiling: false,
            };
            return (!self.faults.contains_key(&record.component)).then_some(still);
        };
        let space = &mut self.spaces[space_id];
        space.index_for_queries();

        let (own, capsule) = (capsule.handle, &space.rapier.colliders[capsule.handle]);
        let is_obstacle = |_, other: &_| joints::collide(&space.rapier, body, other);
        let filter = QueryFilter::new()
            .predicate(&is_obstacle)
            .exclude_sensors()
            .exclude_rigid_body(body)
            .groups(capsule.collision_groups());
        let queries = space.rapier.query_pipeline_with_filter(filter);
        let time = world.time();
        let dt = if time.in_fixed_step() { time.fixed_delta_time() } else { time.delta_time() };
        let mut mover = Mover::new(queries, capsule, settings)?;
        let carry = record.anchor.as_ref().and_then(|it| it.carry(space, time.time()));
        if let Some(carry) = &carry {
            mover.ride(Some(carry.body), carry.motion);
        }
        let ridden = mover.travelled.as_vec3();
        record.is_rising =
            wanted.y > 0.0 || wanted.y == 0.0 && record.is_rising && !record.grounded;
        let ground = mover.walk(wanted, record.grounded, record.is_rising).map(|it| it.collider);
        let (travelled, touched) = (mover.travelled.as_vec3(), std::mem::take(&mut mover.touched));
        let center = capsule.translation() + travelled;
        drop(mover);

        let PhysicsWorld { bodies, colliders, .. } = &mut *space.rapier;
        let velocity = if dt > 0.0 { wanted / dt } else { Vec3::ZERO };
        for (index, touch) in touched.iter().enumerate() {
            let is_first = touched[..index].iter().all(|it| it.collider != touch.collider);
            if let Some(other) = colliders[touch.collider].parent().map(|it| &mut bodies[it])
                && other.is_dynamic()
                && is_first
                && ground != Some(touch.collider)
            {
                push::push(other, touch.gap, velocity, settings.push_mass, dt);
            }
        }

        for touch in &touched {
            space.note_bump(space_id, [own, touch.collider], touch.gap, velocity);
        }

        let before = *world.transform(entity)?;
        world.pose_mut(entity).ok()?.translate_world(travelled);
        if let Some(turn) = carry.as_ref().and_then(|it| it.turn) {
            let rotation = world.pose(entity).ok()?.rotation();
            world.pose_mut(entity).ok()?.set_rotation((turn * rotation).normalize());
        }
        let pose = world.pose(entity).ok().map(|it| (it.position(), it.rotation()))?;
        (record.local, record.grounded) = (*world.transform(entity)?, ground.is_some());
        // A pose that is out of range is left for the next sync to report.
        if let Ok(to) = limits::pose(Code::BAD_POSE, pose.0, pose.1) {
            space.bodies.of(body).synced_pose = pose;
            // A character that is told to move is awake, even if it gets nowhere.
            space.rapier.bodies[body].wake_up(true);
            space.set_ground(body, ground);
            let from = *space.rapier.bodies[body].next_position();
            if carry.as_ref().is_some_and(|it| space.rapier.bodies[it.body].is_kinematic()) {
                let ridden = Pose::from_parts(from.translation + ridden, to.rotation);
                self.carry_path(entity, &from, &ridden);
            }
            self.move_kinematic(world, (space_id, body), to, false);
            let (space, rider) = (&self.spaces[space_id], (entity, center, &to));
            let anchor = ground
                .and_then(|it| PlatformAnchor::attach(world, space, it, rider, carry.as_ref()));
            if !anchor.is_some_and(|(_, is_drawn)| is_drawn) {
                world.glide_from(entity, &before);
            }
            match (&mut self.members.get_mut(&entity)?.body.as_mut()?.anchor, anchor) {
                (Some(old), Some((new, _))) => **old = new,
                (old, new) => *old = new.map(|it| Box::new(it.0)),
            }
            // It is in sync already, unlike what lies beneath it.
            let watcher = world.physics_state().watcher?;
            world.take_moved(watcher, |it, _| self.dirty.extend((it != entity).then_some(it)));
        }
        Some(CharacterMove {
            displacement: travelled,
            grounded: ground.is_some(),
            hit_ceiling: touched.iter().any(|it| it.gap.normal.y < -0.5),
        })
    }
}

impl World {
    /// Moves a [`CharacterController`] at once by as much of `displacement` as its surroundings allow.
    /// Gravity is yours to include.
    ///
    /// # Errors
    /// IGX-2605 unless the entity has a live and valid controller, IGX-2604 if `displacement` is not
    /// finite, and IGX-0101 if the entity is destroyed.
    pub fn move_character(
        &mut self,
        entity: impl AsEntity,
        displacement: Vec3,
    ) -> Result<CharacterMove> {
        let entity = require_alive(self, entity)?;
        limits::vector(Code::BAD_MOTION, "the displacement", displacement, SIGNED)?;
        let Some(settings) = self.get::<CharacterController>(entity).cloned() else {
            return Err(no_body(self, entity, "has no CharacterController; add one"));
        };
        check(&settings)?;
        let made = with_simulation(self, |simulation, world| {
            simulation.walk(world, entity, displacement, &settings)
        });
        let problem = "cannot walk: its CharacterController is disabled, inactive or was refused";
        made.flatten().ok_or_else(|| no_body(self, entity, problem))
    }

    /// Whether the character's last move left it standing on something.
    pub fn is_grounded(&self, entity: impl AsEntity) -> bool {
        let simulation = self.physics_state().simulation.as_ref();
        simulation.and_then(|it| it.record(entity.resolve(self))).is_some_and(|it| it.grounded)
    }
}

impl Ctx<'_> {
    /// [`World::move_character`], for the script's own entity.
    ///
    /// # Errors
    /// As that.
    pub fn move_character(&mut self, displacement: Vec3) -> Result<CharacterMove> {
        let entity = self.entity();
        self.world_mut().move_character(entity, displacement)
    }

    /// [`World::is_grounded`], for the script's own entity.
    pub fn is_grounded(&self) -> bool {
        self.world().is_grounded(self.entity())
    }
}
