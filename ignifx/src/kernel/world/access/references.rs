//! Following tracked references.

use crate::kernel::handle::{Entity, Handle};
use crate::kernel::sealed::Sealed;
use crate::kernel::world::entity::Flags;
use crate::kernel::world::storage::cell::Lookup;
use crate::kernel::world::{Ctx, Status, World};
use crate::{CallOutcome, ComponentId, ComponentRef, EntityRef, Result};

/// What can name an entity in a call: an [`Entity`], an [`EntityRef`] or an `Option<Entity>`.
/// An empty one counts as an entity that is gone.
///
/// It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name an entity",
    label = "expected an `Entity` or an `EntityRef`"
)]
pub trait AsEntity: Copy + Sealed<Entity> + 'static {
    /// The entity that it names. An empty one gives a handle that is never alive.
    fn resolve(self, world: &World) -> Entity;

    /// Its handle, even if that entity is being destroyed.
    #[doc(hidden)]
    fn handle(self) -> Entity;
}

impl Sealed<Entity> for Entity {}
impl Sealed<Entity> for Option<Entity> {}
impl Sealed<Entity> for EntityRef {}

impl AsEntity for Entity {
    #[inline]
    fn resolve(self, _: &World) -> Entity {
        self
    }

    fn handle(self) -> Entity {
        self
    }
}

impl AsEntity for Option<Entity> {
    #[inline]
    fn resolve(self, _: &World) -> Entity {
        self.handle()
    }

    #[inline]
    fn handle(self) -> Entity {
        self.unwrap_or(Entity(Handle::DANGLING))
    }
}

impl AsEntity for EntityRef {
    #[inline]
    fn resolve(self, world: &World) -> Entity {
        self.get(world).resolve(world)
    }

    fn handle(self) -> Entity {
        self.0.handle()
    }
}

impl EntityRef {
    /// The target, unless there is none or its destroy flush has begun.
    #[inline]
    pub fn get(self, world: &World) -> Option<Entity> {
        self.0.filter(|&it| world.node(it).is_some_and(|node| !node.flags.contains(Flags::DYING)))
    }
}

impl<T: ?Sized + 'static> ComponentRef<T> {
    /// The target's handle, unless there is none or its destroy flush has begun.
    #[inline]
    pub fn target(self, world: &World) -> Option<ComponentId> {
        self.0.filter(|&it| world.record(it).is_some_and(|it| !it.status.contains(Status::DYING)))
    }

    /// The target. A script that is on the call stack is skipped, with a warning.
    #[inline(always)]
    pub fn get(self, world: &World) -> Option<&T> {
        let cached = world.kinds.addresses.get(Lookup::Component(self.0?), &world.key);
        cached.or_else(|| self.follow_and_read(world))
    }

    #[inline(never)]
    fn follow_and_read(self, world: &World) -> Option<&T> {
        world.read(self.follow(world)?)
    }

    /// As [`target`](Self::target), and caches where it is.
    #[inline]
    fn follow(self, world: &World) -> Option<ComponentId> {
        self.target(world).inspect(|&it| world.remember::<T>(Lookup::Component(it), it.0.index))
    }

    /// The target, to change. A script that is on the call stack is skipped, with a warning.
    #[inline]
    pub fn get_mut(self, world: &mut World) -> Option<&mut T> {
        let lookup = Lookup::Component(self.0?);
        if world.prepare_cached_write::<T>(lookup) {
            return world.kinds.addresses.get_mut(lookup, &mut world.key);
        }
        world.write(self.follow(world)?)
    }

    /// The target, to change.
    ///
    /// # Errors
    /// IGX-0201 if the reference is empty; IGX-2002 if the target is on the call stack.
    pub fn require(self, world: &mut World) -> Result<&mut T> {
        let target = self.target(world).ok_or_else(super::calls::empty_reference::<T>)?;
        world.write_or_explain(target)
    }

    /// The target's entity.
    pub fn entity(self, world: &World) -> Option<Entity> {
        world.entity_of(self.target(world)?)
    }

    /// Runs `call` on the target with the target's own context.
    ///
    /// # Errors
    /// As [`World::call`].
    pub fn call<R: CallOutcome>(
        self,
        world: &mut World,
        call: impl FnOnce(&mut T, &mut Ctx) -> R,
    ) -> Result {
        self.try_ask(world, |target, cx| call(target, cx).finish())
    }

    /// As [`call`](Self::call), for a closure with a value.
    ///
    /// # Errors
    /// As [`World::call`].
    pub fn ask<R>(self, world: &mut World, call: impl FnOnce(&mut T, &mut Ctx) -> R) -> Result<R> {
        self.try_ask(world, |target, cx| Ok(call(target, cx)))
    }

    /// As [`call`](Self::call), for a closure whose value comes in a [`Result`].
    ///
    /// # Errors
    /// As [`World::call`].
    pub fn try_ask<R>(
        self,
        world: &mut World,
        call: impl FnOnce(&mut T, &mut Ctx) -> Result<R>,
    ) -> Result<R> {
        let target = self.target(world).ok_or_else(super::calls::empty_reference::<T>)?;
        world.call_component(target, call)
    }
}
