//! Free-form labels on entities.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::capture::Copier;
use crate::{AsEntity, Capture, Entity, Result, World};

#[derive(Clone, Default, PartialEq)]
pub(in crate::kernel) struct Tags {
    by_entity: FxHashMap<Entity, SmallVec<[SmolStr; 1]>>,
    by_tag: FxHashMap<SmolStr, BTreeSet<Entity>>,
}

impl Tags {
    pub fn of(&self, entity: Entity) -> &[SmolStr] {
        self.by_entity.get(&entity).map_or(&[], |tags| tags)
    }

    pub fn copy(&self, copier: &mut Copier) -> Result<Self> {
        if copier.is_whole() {
            return Ok(self.clone());
        }
        Ok(Self {
            by_entity: self.by_entity.__copy_with(copier)?,
            by_tag: self.by_tag.__copy_with(copier)?,
        })
    }

    pub fn add(&mut self, entity: Entity, tag: SmolStr) {
        if self.by_tag.entry(tag.clone()).or_default().insert(entity) {
            self.by_entity.entry(entity).or_default().push(tag);
        }
    }

    #[inline]
    pub fn release(&mut self, entity: Entity) {
        if !self.by_entity.is_empty() {
            self.untag(entity);
        }
    }

    /// A clone takes as much room as the original has.
    pub fn shrink(&mut self) {
        self.by_entity.shrink_to_fit();
        self.by_tag.shrink_to_fit();
    }

    fn untag(&mut self, entity: Entity) {
        for tag in self.by_entity.remove(&entity).into_iter().flatten() {
            self.unlist(&tag, entity);
        }
    }

    fn unlist(&mut self, tag: &str, entity: Entity) -> bool {
        let Some(entities) = self.by_tag.get_mut(tag) else { return false };
        let was_listed = entities.remove(&entity);
        if entities.is_empty() {
            self.by_tag.remove(tag);
        }
        was_listed
    }
}

impl World {
    /// Tags the entity. Adding a tag that it has changes nothing.
    ///
    /// # Errors
    /// IGX-0101 if it is gone.
    pub fn add_tag(&mut self, entity: impl AsEntity, tag: impl AsRef<str>) -> Result {
        self.tags.add(self.existing(entity)?, SmolStr::new(tag));
        Ok(())
    }

    /// Takes a tag off the entity, and says whether it was there.
    pub fn remove_tag(&mut self, entity: impl AsEntity, tag: &str) -> bool {
        let entity = entity.resolve(self);
        if let Some(tags) = self.tags.by_entity.get_mut(&entity) {
            tags.retain(|it| *it != tag);
        }
        self.tags.unlist(tag, entity)
    }

    /// Whether the entity has this tag.
    pub fn has_tag(&self, entity: impl AsEntity, tag: &str) -> bool {
        self.tags(entity).any(|it| it == tag)
    }

    /// The entity's tags, in the order they were added.
    pub fn tags<E: AsEntity>(&self, entity: E) -> impl Iterator<Item = &str> + use<'_, E> {
        self.tags.of(entity.resolve(self)).iter().map(SmolStr::as_str)
    }

    /// The entities with this tag, in a reproducible but otherwise unspecified order.
    pub fn find_by_tag(&self, tag: &str) -> impl Iterator<Item = Entity> + use<'_> {
        self.tags.by_tag.get(tag).into_iter().flatten().copied()
    }
}
