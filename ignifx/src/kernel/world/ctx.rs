//! What a callback is given.

use std::fmt;
use std::ops::{Deref, DerefMut};

use glam::{Quat, Vec3};

use super::storage::Link;
use super::storage::cell::Header;
use crate::{ComponentId, Entity, Failure, FailureSource, Pose, PoseMut, Result, Transform, World};

/// A script's view of the game: its own entity, and the whole [`World`].
///
/// The methods here concern the script's own entity. `Ctx` dereferences to `World`, so the rest is
/// at hand too: `cx.time()`, `cx.spawn("Spark")`, `cx.single::<Player>()`. Where both have a method
/// of one name, the world's is `cx.world().get::<Health>(other)`.
///
/// ```
/// use ignifx::prelude::*;
///
/// #[script]
/// struct Rocket;
///
/// #[script]
/// impl Rocket {
///     fn update(&mut self, cx: &mut Ctx, dt: f32) {
///         cx.translate(Vec3::Y * 100.0 * dt);
///         if cx.position().y > 5.0 {
///             cx.spawn("Firework");
///             cx.destroy_entity();
///         }
///     }
/// }
///
/// let mut app = App::headless();
/// let rocket = app.world_mut().spawn("Rocket");
/// app.world_mut().add(rocket, Rocket)?;
/// app.step(0.1)?;
/// assert!(!app.world().is_alive(rocket) && app.world().find_by_name("Firework").is_some());
/// # Ok::<(), ignifx::Error>(())
/// ```
pub struct Ctx<'w> {
    world: &'w mut World,
    slot: u32,
    entity: u32,
}

impl fmt::Debug for Ctx<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ctx")
            .field("entity", &self.entity())
            .field("id", &self.id())
            .finish_non_exhaustive()
    }
}

impl<'w> Ctx<'w> {
    #[inline]
    pub(super) fn of_row(world: &'w mut World, header: &Header) -> Self {
        Self { world, slot: header.slot.get(), entity: header.entity.get() }
    }

    /// The context of a script that the caller has on loan.
    pub(in crate::kernel) fn of_script(world: &'w mut World, script: ComponentId) -> Self {
        let entity = world.components[script.0.index].entity;
        Self { world, slot: script.0.index, entity }
    }

    /// A context that may only be dereferenced to its world.
    #[inline]
    pub(in crate::kernel) fn of_no_script(world: &'w mut World) -> Self {
        world.running = Link::NONE;
        Self { world, slot: u32::MAX, entity: u32::MAX }
    }

    /// `None` in a coroutine that belongs to the app.
    #[inline]
    pub(in crate::kernel) fn script(&self) -> Option<ComponentId> {
        (self.slot != u32::MAX).then(|| self.id())
    }

    /// The script that a method of `S` acts for: this one, or else the sibling that has been lent
    /// to it, whose methods are called with this context.
    #[inline]
    pub(in crate::kernel) fn id_as<S: 'static>(&self) -> ComponentId {
        let own = self.id();
        if self.is_a(own, std::any::TypeId::of::<S>()) {
            return own;
        }
        let all = self.world.components::<S>(self.entity()).map(|it| it.id());
        let mut lent = all.filter(|&it| self.is_busy(it));
        lent.next().filter(|_| lent.next().is_none()).unwrap_or(own)
    }

    /// The script's entity.
    #[inline]
    pub fn entity(&self) -> Entity {
        self.world.tree.entity(self.entity)
    }

    /// The script's own handle.
    #[inline]
    pub fn id(&self) -> ComponentId {
        self.world.component_at(self.slot)
    }

    /// The name of the script's entity.
    pub fn entity_name(&self) -> &str {
        self.world.name(self.entity()).unwrap_or_default()
    }

    /// The world.
    #[inline]
    pub fn world(&self) -> &World {
        self.world
    }

    /// The world, to change.
    #[inline]
    pub fn world_mut(&mut self) -> &mut World {
        self.world
    }

    /// The entity's transform.
    #[inline]
    pub fn transform(&self) -> &Transform {
        self.world.transforms.local(self.entity)
    }

    /// The entity's transform, to change.
    #[inline]
    pub fn transform_mut(&mut self) -> &mut Transform {
        self.world.transforms.local_mut(self.entity)
    }

    /// Where the entity is in the world.
    #[inline]
    pub fn pose(&self) -> Pose {
        self.world.transforms.pose(&self.world.tree, Link::to(self.entity))
    }

    /// Moves and turns the entity in world space.
    #[inline]
    pub fn pose_mut(&mut self) -> PoseMut<'_> {
        self.world.pose_mut_at(self.entity)
    }

    /// The entity's position in the world.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.pose().position()
    }

    /// Puts the entity at a position in the world.
    #[inline]
    pub fn set_position(&mut self, position: Vec3) {
        self.pose_mut().set_position(position);
    }

    /// The entity's rotation in the world.
    pub fn rotation(&self) -> Quat {
        self.pose().rotation()
    }

    /// Gives the entity a rotation in the world.
    pub fn set_rotation(&mut self, rotation: Quat) {
        self.pose_mut().set_rotation(rotation);
    }

    /// The direction that the entity faces.
    pub fn forward(&self) -> Vec3 {
        self.pose().forward()
    }

    /// The direction to the entity's right.
    pub fn right(&self) -> Vec3 {
        self.pose().right()
    }

    /// The direction of the entity's top.
    pub fn up(&self) -> Vec3 {
        self.pose().up()
    }

    /// Moves the entity along the world's axes.
    #[inline]
    pub fn translate_world(&mut self, offset: Vec3) {
        self.pose_mut().translate_world(offset);
    }

    /// Moves the entity along its own axes, in world units.
    #[inline]
    pub fn translate(&mut self, offset: Vec3) {
        self.pose_mut().translate(offset);
    }

    /// Turns the entity about its own axes, by Euler angles in degrees.
    #[inline]
    pub fn rotate(&mut self, degrees: Vec3) {
        self.transform_mut().rotate(degrees);
    }

    /// Turns the entity to face a point in the world.
    pub fn look_at(&mut self, target: Vec3) {
        self.pose_mut().look_at(target);
    }

    /// Turns the entity towards a point in the world, by no more than `degrees`.
    pub fn turn_towards(&mut self, target: Vec3, degrees: f32) {
        self.pose_mut().turn_towards(target, degrees);
    }

    /// The entity's first `T`, as [`World::get`].
    #[inline]
    pub fn get<T: ?Sized + 'static>(&self) -> Option<&T> {
        self.world.get(self.entity())
    }

    /// The entity's first `T`, to change.
    #[inline]
    pub fn get_mut<T: ?Sized + 'static>(&mut self) -> Option<&mut T> {
        self.world.get_mut(self.entity())
    }

    /// The entity's first `T`, to change.
    ///
    /// # Errors
    /// IGX-0201 if it has none; IGX-2002 if that is on the call stack.
    pub fn require<T: ?Sized + 'static>(&mut self) -> Result<&mut T> {
        self.world.require(self.entity())
    }

    /// Every `T` in the world but the running script, with its entity.
    pub fn others<T: ?Sized + 'static>(&self) -> impl Iterator<Item = (Entity, &T)> {
        self.world.query_except(Some(self.id()))
    }

    /// As [`others`](Self::others), to change them.
    pub fn others_mut<T: ?Sized + 'static>(&mut self) -> impl Iterator<Item = (Entity, &mut T)> {
        self.world.query_mut_except(Some(self.id()))
    }

    /// Starts describing a child of the script's entity.
    pub fn build_child(&mut self) -> super::EntityBuilder<'_> {
        let parent = self.entity();
        self.world.build_entity().parent(parent)
    }

    /// Disables this script. It gets `on_disable` when the running callback returns.
    pub fn disable_self(&mut self) {
        // It fails only on a destroyed script, which is as disabled as can be.
        let _ = self.world.set_enabled(self.id(), false);
    }

    /// Deactivates the script's entity.
    pub fn deactivate_entity(&mut self) {
        // It fails only on a destroyed entity, which is as inactive as can be.
        let _ = self.world.set_active(self.entity(), false);
    }

    /// Destroys this script, and leaves its entity.
    pub fn destroy_self(&mut self) {
        self.world.destroy_component(self.id());
    }

    /// Destroys the script's entity.
    pub fn destroy_entity(&mut self) {
        self.world.destroy(self.entity());
    }

    /// Destroys the script's entity once `seconds` of scaled time have passed. NaN is reported as
    /// IGX-0108, and destroys nothing.
    pub fn destroy_after(&mut self, seconds: f32) {
        if let Err(error) = self.world.start_destroy_timer(self.entity(), seconds) {
            let failure = Failure::new(FailureSource::Callback, "destroy_after", error);
            self.world.report(failure.by(self.id()));
        }
    }
}

impl Deref for Ctx<'_> {
    type Target = World;

    #[inline]
    fn deref(&self) -> &World {
        self.world
    }
}

impl DerefMut for Ctx<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut World {
        self.world
    }
}

/// A [`World`], or what dereferences to one, as a [`Ctx`] does.
///
/// A function that takes this in place of `&mut World` lets its later arguments read `cx`.
pub trait AsWorld {
    /// The world.
    fn as_world(&mut self) -> &mut World;
}

impl AsWorld for World {
    #[inline]
    fn as_world(&mut self) -> &mut World {
        self
    }
}

impl<T: DerefMut<Target: AsWorld>> AsWorld for T {
    #[inline]
    fn as_world(&mut self) -> &mut World {
        (**self).as_world()
    }
}
