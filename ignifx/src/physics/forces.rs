//! Velocities, forces and impulses, from game code.

use glam::Vec3;
use rapier3d::prelude::RigidBody;

use super::bodies::clear_forces;
use super::simulation::{Simulation, with_simulation};
use super::stage::Stage;
use super::{BodyType, Rigidbody, limits};
use crate::{AsEntity, Code, Ctx, Entity, Error, Result, World};

pub(super) fn require_alive(world: &World, entity: impl AsEntity) -> Result<Entity> {
    // This gives the usual error for a stale handle.
    world.pose(entity)?;
    let entity = entity.resolve(world);
    if world.is_alive(entity) {
        return Ok(entity);
    }
    let name = world.name(entity).unwrap_or_default();
    let message = format!("the entity {name:?} is destroyed; check `is_alive` first");
    Err(Error::new(Code::DESTROYED, message))
}

pub(super) fn no_body(world: &World, entity: Entity, problem: &str) -> Error {
    Error::new(Code::NO_BODY, format!("{:?} {problem}", world.name(entity).unwrap_or_default()))
}

fn read<R>(world: &World, entity: impl AsEntity, read: impl FnOnce(&RigidBody) -> R) -> Option<R> {
    let simulation = world.physics_state().simulation.as_ref()?;
    simulation.body(entity.resolve(world)).map(read)
}

/// Applies `push`, which may add a force, to the entity's dynamic body.
fn edit(
    world: &mut World,
    entity: impl AsEntity,
    (what, amount): (&str, Vec3),
    push: impl FnOnce(&mut RigidBody, &Rigidbody),
) -> Result {
    let entity = require_alive(world, entity)?;
    limits::motion(what, amount)
        .map_err(|error| error.at(format_args!("{:?}", world.name(entity).unwrap_or_default())))?;
    let outcome = with_simulation(world, |it, world| it.edit(world, entity, push));
    outcome.unwrap_or(Err(NO_RIGIDBODY)).map_err(|problem| no_body(world, entity, problem))
}

const NO_RIGIDBODY: &str = "has no Rigidbody; add one";

impl Simulation {
    fn edit(
        &mut self,
        world: &World,
        entity: Entity,
        push: impl FnOnce(&mut RigidBody, &Rigidbody),
    ) -> Result<(), &'static str> {
        let record = self.members.get_mut(&entity).and_then(|it| it.body.as_mut());
        let record = record.ok_or(NO_RIGIDBODY)?;
        if record.is_character {
            return Err("is a character, which moves by `move_character`");
        }
        if record.settings.body_type != BodyType::Dynamic {
            return Err(if world.is_busy(record.component) {
                "was not a dynamic body when its Rigidbody was lent; to change that and push it at \
                 once, use `cx.require::<Rigidbody>()` in place of the parameter"
            } else {
                "is not a dynamic body, so it moves by its transform alone"
            });
        }
        let in_space = record.in_space();
        let body = record.location.body_mut(&mut self.spaces);
        let forces = |it: &RigidBody| [it.user_force(), it.user_torque()];
        let earlier = forces(body);
        clear_forces(body);
        push(body, &record.settings);
        let added = forces(body);
        let in_step = in_space.filter(|it| it.0 == self.top && self.stage == Stage::Steps);
        if in_step.is_none() {
            clear_forces(body);
        }
        body.add_force(earlier[0], false);
        body.add_torque(earlier[1], false);
        if added == [Vec3::ZERO; 2] {
            return Ok(());
        }
        if let Some((space_id, handle)) = in_step {
            self.spaces[space_id].forced.push(handle);
        } else if in_space.is_some_and(|it| it.0 == self.top || world.is_covered(entity)) {
            // That leaves out a persistent body that waits under a menu, whose scripts run on.
            let all = &mut self.frame_forces.entry(entity).or_default().added;
            *all = [all[0] + added[0], all[1] + added[1]];
        }
        Ok(())
    }
}

/// Moving bodies. All vectors are in world space.
///
/// Each method that changes a body wakes it. An inactive body keeps a velocity or an impulse for
/// when it is activated.
impl World {
    /// The velocity of the entity's body, in metres per second; zero if it has none.
    pub fn velocity(&self, entity: impl AsEntity) -> Vec3 {
        read(self, entity, RigidBody::linvel).unwrap_or_default()
    }

    /// How fast the entity's body turns about each axis, in degrees per second; zero if it has none.
    pub fn angular_velocity(&self, entity: impl AsEntity) -> Vec3 {
        read(self, entity, RigidBody::angvel).unwrap_or_default().map(f32::to_degrees)
    }

    /// Whether the entity's body has come to rest, and costs nothing until it is disturbed.
    pub fn is_sleeping(&self, entity: impl AsEntity) -> bool {
        read(self, entity, RigidBody::is_sleeping).unwrap_or_default()
    }

    /// Sets the velocity, in metres per second.
    ///
    /// # Errors
    /// IGX-0101 if the entity is gone, IGX-2604 if a vector is NaN or beyond the limits, and IGX-2605 if
    /// the entity has no dynamic [`Rigidbody`].
    pub fn set_velocity(&mut self, entity: impl AsEntity, velocity: Vec3) -> Result {
        limits::number(Code::BAD_MOTION, "the speed", velocity.length(), limits::SPEED)?;
        edit(self, entity, ("the velocity", velocity), |body, settings| {
            body.set_linvel(settings.freeze_position.remove_from(velocity), true);
        })
    }

    /// Sets how fast the body turns about each axis, in degrees per second.
    ///
    /// # Errors
    /// As [`set_velocity`](Self::set_velocity).
    pub fn set_angular_velocity(&mut self, entity: impl AsEntity, degrees: Vec3) -> Result {
        edit(self, entity, ("the angular velocity", degrees), |body, settings| {
            let radians = degrees.map(f32::to_radians);
            body.set_angvel(settings.freeze_rotation.remove_from(radians), true);
        })
    }

    /// Pushes the body, in newtons, for as long as the calling callback stands for: a step in
    /// `fixed_update`, and a frame in `update`. So a steady force is the same at any frame rate.
    ///
    /// # Errors
    /// As [`set_velocity`](Self::set_velocity).
    pub fn add_force(&mut self, entity: impl AsEntity, force: Vec3) -> Result {
        edit(self, entity, ("the force", force), |body, _| body.add_force(force, true))
    }

    /// As [`add_force`](Self::add_force), at a point, so that it also turns the body.
    ///
    /// # Errors
    /// As [`set_velocity`](Self::set_velocity).
    pub fn add_force_at(&mut self, entity: impl AsEntity, force: Vec3, point: Vec3) -> Result {
        limits::motion("the point", point)?;
        edit(self, entity, ("the force", force), |it, _| it.add_force_at_point(force, point, true))
    }

    /// Twists the body, in newton metres, for as long as [`add_force`](Self::add_force) would push.
    ///
    /// # Errors
    /// As [`set_velocity`](Self::set_velocity).
    pub fn add_torque(&mut self, entity: impl AsEntity, torque: Vec3) -> Result {
        edit(self, entity, ("the torque", torque), |body, _| body.add_torque(torque, true))
    }

    /// Changes the velocity at once, by `impulse` over the mass.
    ///
    /// # Errors
    /// As [`set_velocity`](Self::set_velocity).
    pub fn add_impulse(&mut self, entity: impl AsEntity, impulse: Vec3) -> Result {
        edit(self, entity, ("the impulse", impulse), |body, _| body.apply_impulse(impulse, true))
    }

    /// As [`add_impulse`](Self::add_impulse), at a point, so that it also turns the body.
    ///
    /// # Errors
    /// As [`set_velocity`](Self::set_velocity).
    pub fn add_impulse_at(&mut self, entity: impl AsEntity, impulse: Vec3, point: Vec3) -> Result {
        limits::motion("the point", point)?;
        edit(self, entity, ("the impulse", impulse), |body, _| {
            body.apply_impulse_at_point(impulse, point, true);
        })
    }

    /// Changes the spin at once, in newton metre seconds.
    ///
    /// # Errors
    /// As [`set_velocity`](Self::set_velocity).
    pub fn add_angular_impulse(&mut self, entity: impl AsEntity, impulse: Vec3) -> Result {
        edit(self, entity, ("the impulse", impulse), |it, _| it.apply_torque_impulse(impulse, true))
    }

    /// Wakes the body.
    ///
    /// # Errors
    /// As [`set_velocity`](Self::set_velocity).
    pub fn wake_body(&mut self, entity: impl AsEntity) -> Result {
        edit(self, entity, ("", Vec3::ZERO), |body, _| body.wake_up(true))
    }
}

/// Gives `Ctx` a method for its own entity, for each of these on `World`.
macro_rules! for_own_entity {
    ($($name:ident($($argument:ident),*);)*) => {$(
        #[doc = concat!("[`World::", stringify!($name), "`], for the script's own entity.")]
        ///
        /// # Errors
        /// As that.
        pub fn $name(&mut self, $($argument: Vec3),*) -> Result {
            let entity = self.entity();
            self.world_mut().$name(entity, $($argument),*)
        }
    )*};
}

impl Ctx<'_> {
    /// [`World::velocity`], for the script's own entity.
    pub fn velocity(&self) -> Vec3 {
        self.world().velocity(self.entity())
    }

    /// [`World::angular_velocity`], for the script's own entity.
    pub fn angular_velocity(&self) -> Vec3 {
        self.world().angular_velocity(self.entity())
    }

    for_own_entity! {
        set_velocity(velocity);
        set_angular_velocity(degrees);
        add_force(force);
        add_force_at(force, point);
        add_torque(torque);
        add_impulse(impulse);
        add_impulse_at(impulse, point);
        add_angular_impulse(impulse);
    }
}
