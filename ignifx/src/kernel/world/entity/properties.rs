//! An entity's name and flags, and checks that it exists.

use super::{Flags, Node};
use crate::kernel::handle::Handle;
use crate::{AsEntity, Code, Entity, Error, Result, World};

impl World {
    #[inline]
    pub(in crate::kernel::world) fn node(&self, entity: impl AsEntity) -> Option<&Node> {
        self.tree.nodes.get(entity.resolve(self).0)
    }

    #[inline]
    pub(in crate::kernel::world) fn index_of(&self, entity: impl AsEntity) -> Option<u32> {
        let entity = entity.resolve(self);
        self.node(entity).map(|_| entity.0.index)
    }

    #[inline]
    pub(in crate::kernel::world) fn has_flag(&self, entity: impl AsEntity, flag: Flags) -> bool {
        self.node(entity).is_some_and(|node| node.flags.contains(flag))
    }

    /// The entity, if it can still be read.
    #[inline]
    pub(in crate::kernel) fn existing(&self, entity: impl AsEntity) -> Result<Entity> {
        let entity = entity.resolve(self);
        self.node(entity).map(|_| entity).ok_or_else(|| self.destroyed_error(entity))
    }

    /// The entity, if it can still be changed.
    #[inline]
    pub(in crate::kernel) fn living(&self, entity: impl AsEntity) -> Result<Entity> {
        let entity = entity.resolve(self);
        if self.is_alive(entity) { Ok(entity) } else { Err(self.destroyed_error(entity)) }
    }

    #[cold]
    fn destroyed_error(&self, entity: Entity) -> Error {
        let message = match self.name(entity) {
            Some(name) => format!("the entity {name:?} is destroyed; check `is_alive` first"),
            None if entity.0 == Handle::DANGLING => {
                "the entity reference is empty: it was never set, or its target is gone".into()
            }
            None => format!("{entity:?} no longer exists; check `is_alive` first"),
        };
        Error::new(Code::DESTROYED, message)
    }

    /// Whether the entity exists and has not been given to [`destroy`](Self::destroy).
    #[inline]
    pub fn is_alive(&self, entity: impl AsEntity) -> bool {
        self.node(entity).is_some_and(|node| !node.flags.contains(Flags::DESTROYED))
    }

    /// The number of entities, counting destroyed ones until the destroy flush.
    pub fn entity_count(&self) -> usize {
        self.tree.nodes.len() - self.hidden_entity_count()
    }

    /// The entity's name.
    pub fn name(&self, entity: impl AsEntity) -> Option<&str> {
        self.index_of(entity).map(|index| self.tree.name(index))
    }

    /// Renames the entity. Names need not be unique.
    ///
    /// # Errors
    /// IGX-0101 if it is destroyed.
    pub fn set_name(&mut self, entity: impl AsEntity, name: impl AsRef<str>) -> Result {
        let index = self.living(entity)?.0.index;
        self.tree.rename(index, name.as_ref());
        Ok(())
    }

    /// Whether the entity is marked as one that never moves.
    pub fn is_static(&self, entity: impl AsEntity) -> bool {
        self.has_flag(entity, Flags::STATIC)
    }

    /// Marks the entity as one that never moves, or unmarks it.
    ///
    /// # Errors
    /// IGX-0101 if it is destroyed, or one of its scripts has woken in play mode.
    pub fn set_static(&mut self, entity: impl AsEntity, is_static: bool) -> Result {
        let entity = self.living(entity)?;
        let is_fixed = self.has_flag(entity, Flags::WOKEN) && self.mode() == crate::Mode::Play;
        if is_fixed && self.is_static(entity) != is_static {
            let name = self.name(entity).unwrap_or_default();
            let message =
                format!("{name:?} has woken, so `static` is fixed; set it before `awake`");
            return Err(Error::new(Code::DESTROYED, message));
        }
        self.tree.nodes[entity.0.index].flags.set(Flags::STATIC, is_static);
        Ok(())
    }
}
