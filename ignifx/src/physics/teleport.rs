//! Putting bodies somewhere else without their travelling there.

use std::iter::once;

use glam::{Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::prelude::RigidBodyHandle;

use super::forces::require_alive;
use super::limits;
use super::simulation::Simulation;
use crate::{AsEntity, Code, Ctx, Entity, Result, World};

impl Simulation {
    /// Puts a body at `pose` at once.
    pub(super) fn place(
        &mut self,
        world: &mut World,
        (space_id, handle): (usize, RigidBodyHandle),
        pose: Pose,
    ) {
        let space = &mut self.spaces[space_id];
        let body = &mut space.rapier.bodies[handle];
        body.set_position(pose, true);
        let entity = space.bodies.of(handle).entity;
        if self.paths.remove(&entity).is_some() || body.is_kinematic() {
            world.end_glide(entity);
        }
        space.body_moved(handle);
    }

    /// Has the entity's body placed, and not moved, by whatever it meets until its next step.
    pub(super) fn expect_teleport(&mut self, world: &mut World, entity: Entity) {
        let record = self.members.get_mut(&entity).and_then(|it| it.body.as_mut());
        let Some(record) = record else { return };
        let Some((space_id, handle)) = record.in_space() else { return };
        record.anchor = None;
        let space = &mut self.spaces[space_id];
        let link = space.bodies.of(handle);
        (link.placed_at, link.teleports) = (space.steps, link.teleports.wrapping_add(1));
        let pose = *space.rapier.bodies[handle].next_position();
        self.place(world, (space_id, handle), pose);
        world.end_glide(entity);
    }
}

fn teleport(world: &mut World, entity: Entity, position: Vec3, rotation: Option<Quat>) -> Result {
    let pose = limits::pose(Code::BAD_POSE, position, rotation.unwrap_or_default())
        .map_err(|error| error.at(format_args!("{:?}", world.name(entity).unwrap_or_default())))?;
    let mut own = world.pose_mut(entity)?;
    own.set_position(position);
    if rotation.is_some() {
        own.set_rotation(pose.rotation);
    }
    world.end_glide(entity);
    if let Some(mut simulation) = world.physics_state_mut().simulation.take() {
        for entity in Vec::from_iter(once(entity).chain(world.descendants(entity))) {
            simulation.expect_teleport(world, entity);
        }
        if let Some(record) = simulation.members.get_mut(&entity).and_then(|it| it.body.as_mut()) {
            record.grounded = false;
        }
        simulation.index_for_queries();
        world.physics_state_mut().simulation = Some(simulation);
    }
    Ok(())
}

impl World {
    /// Puts the entity, and all beneath it, at a position in the world without travelling there.
    ///
    /// Nothing on the way is hit or drawn, and what stood on it is left behind. A dynamic body
    /// keeps its velocity.
    ///
    /// ```
    /// use ignifx::prelude::*;
    ///
    /// let mut app = App::headless();
    /// let world = app.world_mut();
    /// let lift = world.spawn("Lift");
    /// world.add(lift, BoxCollider::default())?;
    /// world.add(lift, Rigidbody { body_type: BodyType::Kinematic, ..Default::default() })?;
    /// app.step(0.1)?;
    /// app.world_mut().teleport(lift, Vec3::Y * 0.5)?;
    /// app.step(1.0 / 60.0)?;
    /// assert_eq!(app.world().velocity(lift), Vec3::ZERO);
    /// # Ok::<(), ignifx::Error>(())
    /// ```
    ///
    /// # Errors
    /// IGX-0101 if the entity is destroyed, and IGX-2603 if the position is NaN or too far away.
    pub fn teleport(&mut self, entity: impl AsEntity, position: Vec3) -> Result {
        teleport(self, require_alive(self, entity)?, position, None)
    }

    /// As [`teleport`](Self::teleport), and gives it a rotation in the world too.
    ///
    /// # Errors
    /// As that, and IGX-2603 if the rotation is NaN or all zeros.
    pub fn teleport_with_rotation(
        &mut self,
        entity: impl AsEntity,
        position: Vec3,
        rotation: Quat,
    ) -> Result {
        teleport(self, require_alive(self, entity)?, position, Some(rotation))
    }
}

impl Ctx<'_> {
    /// [`World::teleport`], for the script's own entity.
    ///
    /// # Errors
    /// As that.
    pub fn teleport(&mut self, position: Vec3) -> Result {
        let entity = self.entity();
        self.world_mut().teleport(entity, position)
    }

    /// [`World::teleport_with_rotation`], for the script's own entity.
    ///
    /// # Errors
    /// As that.
    pub fn teleport_with_rotation(&mut self, position: Vec3, rotation: Quat) -> Result {
        let entity = self.entity();
        self.world_mut().teleport_with_rotation(entity, position, rotation)
    }
}
