//! Walking, on rapier's character controller.

mod controller;
mod mover;

use glam::Vec3;
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, QueryFilter, RigidBody};
use smallvec::SmallVec;

pub use self::controller::CharacterController;
use self::mover::{MoveResult, Mover};
use crate::physics::forces::{no_body, require_alive};
use crate::physics::limits::{self, NOT_NEGATIVE, SIGNED};
use crate::physics::simulation::{Moves, Simulation, with_simulation};
use crate::physics::sweep::ExactSweeps;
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

/// Where a character last stood on a kinematic body.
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

fn controller(settings: &CharacterController) -> Result<KinematicCharacterController> {
    let code = Code::BAD_BODY;
    limits::number(code, "the slope limit", settings.slope_limit, 0.0..=90.0)?;
    limits::number(code, "the step offset", settings.step_offset, NOT_NEGATIVE)?;
    limits::number(code, "the push mass", settings.push_mass, NOT_NEGATIVE)?;
    let step =
        (settings.step_offset > 0.0).then_some(CharacterLength::Absolute(settings.step_offset));
    Ok(KinematicCharacterController {
        offset: CharacterLength::Absolute(settings.skin_width),
        max_slope_climb_angle: settings.slope_limit.to_radians(),
        min_slope_slide_angle: settings.slope_limit.to_radians(),
        snap_to_ground: step,
        autostep: step.map(|max_height| CharacterAutostep {
            max_height,
            min_width: CharacterLength::Relative(0.25),
            include_dynamic_bodies: false,
        }),
        ..KinematicCharacterController::default()
    })
}

impl Simulation {
    /// Gives `None` unless the entity is a character that is in the simulation.
    fn walk(
        &mut self,
        world: &mut World,
        entity: Entity,
        wanted: Vec3,
        controller: &KinematicCharacterController,
        &CharacterController { skin_width: skin, push_mass, .. }: &CharacterController,
    ) -> Option<CharacterMove> {
        let member = self.members.get_mut(&entity)?;
        let record = member.body.as_mut().filter(|record| record.is_character)?;
        let (space_id, body) = record.in_space()?;
        let capsule = member.colliders.iter().find(|it| it.ids.collider == record.component)?;
        let space = &mut self.spaces[space_id];
        space.index_for_queries();

        let PhysicsWorld { bodies, colliders, broad_phase, .. } = &mut *space.rapier;
        let (own, capsule) = (capsule.handle, &colliders[capsule.handle]);
        let (shape, start) = (capsule.shared_shape().clone(), *capsule.position());
        let filter = QueryFilter::new()
            .exclude_sensors()
            .exclude_rigid_body(body)
            .groups(capsule.collision_groups());
        let mut queries =
            broad_phase.as_query_pipeline_mut(&ExactSweeps, bodies, colliders, filter);
        let time = world.time();
        let dt = if time.in_fixed_step() { time.fixed_delta_time() } else { time.delta_time() };
        let now = time.time();
        let mut mover = Mover {
            queries: queries.as_ref(),
            controller: *controller,
            shape: &*shape,
            skin,
            pose: start,
            travelled: Vec3::ZERO,
            touched: SmallVec::new(),
        };
        if let Some(anchor) = record.anchor.filter(|it| now - it.time <= ANCHOR_LIFETIME)
            && let Some(platform) = mover.queries.colliders.get(anchor.platform)
        {
            mover.ride(platform, platform.position() * anchor.local - anchor.world);
        }
        mover.depenetrate();
        let MoveResult { grounded, ground, mut walls } = mover.walk(wanted);
        let platform = ground.filter(|&it| mover.body_of(it).is_some_and(RigidBody::is_kinematic));
        record.anchor = platform.map(|platform| {
            let frame = mover.queries.colliders[platform].position();
            let local = frame.inverse_transform_point(mover.pose.translation);
            PlatformAnchor { platform, local, world: frame * local, time: now }
        });
        let Mover { travelled, touched, .. } = mover;
        if push_mass > 0.0 {
            // Rapier would pass on only what was left of the move, which halves the pushing speed.
            walls.iter_mut().for_each(|wall| wall.translation_remaining = wanted);
            let (queries, shape) = (&mut queries, &*shape);
            controller.solve_character_collision_impulses(dt, queries, shape, push_mass, &walls);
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
        let velocity = if dt > 0.0 { wanted / dt } else { Vec3::ZERO };
        for (other, gap) in touched {
            space.note_bump(space_id, [own, other], gap, velocity);
        }
        record.local = *world.transform(entity)?;
        record.grounded = grounded;
        Some(CharacterMove {
            displacement: travelled,
            grounded,
            hit_ceiling: walls.iter().any(|wall| wall.hit.normal1.y < -0.5),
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
        let controller = controller(&settings)?;
        let made = with_simulation(self, Moves::Interpolate, |simulation, world| {
            simulation.walk(world, entity, displacement, &controller, &settings)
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
