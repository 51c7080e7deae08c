//! Characters: capsules that walk where they are told.

mod controller;
mod ground;
mod mover;
mod obstacles;
mod push;
mod walk;

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, QueryFilter};

pub use self::controller::CharacterController;
use self::mover::Mover;
use crate::physics::forces::{no_body, require_alive};
use crate::physics::limits::{self, NOT_NEGATIVE, SIGNED};
use crate::physics::simulation::{Moves, Simulation, with_simulation};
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

/// Where a character last stood on a body that can move.
#[derive(Clone, Copy, crate::Capture)]
pub(in crate::physics) struct PlatformAnchor {
    pub(in crate::physics) platform: ColliderHandle,
    /// The character's place, in the platform's space and in the world's.
    local: Vec3,
    world: Vec3,
    time: f64,
}

/// A character that goes unmoved for more seconds than this does not catch up with its platform.
const ANCHOR_LIFETIME: f64 = 0.5;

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
        let capsule = member.colliders.iter().find(|it| it.ids.collider == record.component)?;
        let space = &mut self.spaces[space_id];
        space.index_for_queries();

        let (own, capsule) = (capsule.handle, &space.rapier.colliders[capsule.handle]);
        let filter = QueryFilter::new()
            .exclude_sensors()
            .exclude_rigid_body(body)
            .groups(capsule.collision_groups());
        let queries = space.rapier.query_pipeline_with_filter(filter);
        let time = world.time();
        let dt = if time.in_fixed_step() { time.fixed_delta_time() } else { time.delta_time() };
        let now = time.time();
        let mut mover = Mover::new(queries, capsule, settings)?;
        if let Some(anchor) = record.anchor.filter(|it| now - it.time <= ANCHOR_LIFETIME)
            && let Some(platform) = queries.colliders.get(anchor.platform)
        {
            mover.ride(platform.parent(), platform.position() * anchor.local - anchor.world);
        }
        let ground = mover.walk(wanted, record.grounded).map(|it| it.collider);
        let (travelled, touched) = (mover.travelled.as_vec3(), std::mem::take(&mut mover.touched));
        let moves = |&it: &_| mover.obstacles.body_of(it).is_some_and(|it| !it.is_fixed());
        record.anchor = ground.filter(moves).map(|platform| {
            let frame = queries.colliders[platform].position();
            let local = frame.inverse_transform_point(capsule.translation() + travelled);
            PlatformAnchor { platform, local, world: frame * local, time: now }
        });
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

        let before = *world.transform(entity)?;
        world.pose_mut(entity).ok()?.translate_world(travelled);
        world.glide_from(entity, &before);
        let pose = world.pose(entity).ok()?;
        bodies[body].set_next_kinematic_translation(pose.position());
        if space_id != self.top {
            // Its space is not being stepped, so the next position would never be applied.
            bodies[body].set_translation(pose.position(), false);
        }
        // A character that is told to move is awake, even if it gets nowhere.
        bodies[body].wake_up(true);
        space.bodies.of(body).synced_pose = (pose.position(), pose.rotation());
        space.body_moved(body);
        for touch in &touched {
            space.note_bump(space_id, [own, touch.collider], touch.gap, velocity);
        }
        record.local = *world.transform(entity)?;
        record.grounded = ground.is_some();
        Some(CharacterMove {
            displacement: travelled,
            grounded: record.grounded,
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
        let made = with_simulation(self, Moves::Interpolate, |simulation, world| {
            simulation.walk(world, entity, displacement, &settings)
        });
        let problem = "cannot walk: its CharacterController is disabled, inactive, scaled to zero or was refused";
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
