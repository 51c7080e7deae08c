//! Looking components up on an entity.
//!
//! `T` is a component type or a `dyn Trait` that components name in `implements(..)`.

use std::any::{Any, TypeId};
use std::iter::successors;

use crate::kernel::world::entity::Flags;
use crate::kernel::world::lifecycle::Search;
use crate::kernel::world::storage::cell::Lookup;
use crate::kernel::world::storage::{KindId, Link, Record};
use crate::kernel::world::{AsEntity, Status, Transform, World};
use crate::schema::Reflect;
use crate::{Code, ComponentId, ComponentRef, ComponentType, Entity, Error, Result, TypeInfo};

/// What a search among children does with inactive entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::exhaustive_enums, reason = "it is a yes or a no")]
pub enum Inactive {
    /// Leaves them out, with everything beneath them.
    Skip,
    /// Searches them too.
    Include,
}

impl World {
    /// The entity's first `T`: a component type, a `dyn Trait` it implements, or [`Transform`].
    ///
    /// A script that is on the call stack is skipped, with a warning.
    #[inline]
    pub fn get<T: ?Sized + 'static>(&self, entity: impl AsEntity) -> Option<&T> {
        // The downcast succeeds only if `T` is `Transform`, which is stored apart from components.
        let same: fn(&Transform) -> &Transform = |transform| transform;
        if let Some(cast) = (&same as &dyn Any).downcast_ref::<fn(&Transform) -> &T>() {
            return self.transform(entity).map(cast);
        }
        let entity = entity.resolve(self);
        let cached = self.kinds.addresses.get(Lookup::FirstOn(entity), &self.key);
        cached.or_else(|| self.search_and_read(entity))
    }

    #[inline(never)]
    fn search_and_read<T: ?Sized + 'static>(&self, entity: Entity) -> Option<&T> {
        self.read(self.choose_and_remember::<T>(entity)?)
    }

    /// As [`get`](Self::get), to change.
    #[inline]
    pub fn get_mut<T: ?Sized + 'static>(&mut self, entity: impl AsEntity) -> Option<&mut T> {
        let same: fn(&mut Transform) -> &mut Transform = |transform| transform;
        if let Some(cast) = (&same as &dyn Any).downcast_ref::<fn(&mut Transform) -> &mut T>() {
            return self.transform_mut(entity).map(cast);
        }
        let entity = entity.resolve(self);
        if self.prepare_cached_write::<T>(Lookup::FirstOn(entity)) {
            return self.kinds.addresses.get_mut(Lookup::FirstOn(entity), &mut self.key);
        }
        self.write(self.choose_and_remember::<T>(entity)?)
    }

    /// As [`get_mut`](Self::get_mut), saying why if there is none.
    ///
    /// # Errors
    /// IGX-0201 if the entity has no `T`, IGX-2002 if it is on the call stack, and IGX-0101 if the
    /// entity is gone.
    pub fn require<T: ?Sized + 'static>(&mut self, entity: impl AsEntity) -> Result<&mut T> {
        let entity = self.existing(entity)?;
        if TypeId::of::<T>() == TypeId::of::<Transform>() {
            return Ok(self.get_mut(entity).expect("every entity has a transform"));
        }
        if self.prepare_cached_write::<T>(Lookup::FirstOn(entity)) {
            let cached = self.kinds.addresses.get_mut(Lookup::FirstOn(entity), &mut self.key);
            return Ok(cached.expect("it has just been found"));
        }
        let chosen = self.choose_and_remember::<T>(entity);
        self.write_or_explain(chosen.map_or_else(|| self.choose_or_explain::<T>(entity), Ok)?)
    }

    /// Whether the entity has a `T`.
    pub fn has<T: ?Sized + 'static>(&self, entity: impl AsEntity) -> bool {
        let is_transform = TypeId::of::<T>() == TypeId::of::<Transform>();
        let entity = entity.resolve(self);
        self.search(entity, Search::Any(TypeId::of::<T>())).is_some()
            || is_transform && self.node(entity).is_some()
    }

    /// A reference to the entity's first `T`.
    pub fn find<T: ?Sized + 'static>(&self, entity: impl AsEntity) -> Option<ComponentRef<T>> {
        self.choose::<T>(entity.resolve(self)).map(|id| ComponentRef::to(Some(id)))
    }

    /// References to each `T` of the entity, in attach order.
    pub fn components<T: ?Sized + 'static>(
        &self,
        entity: impl AsEntity,
    ) -> impl Iterator<Item = ComponentRef<T>> {
        self.component_ids(entity).filter_map(|id| self.downcast(id))
    }

    /// References to each `T` of the entity and of everything beneath it, depth first.
    pub fn components_in_children<T: ?Sized + 'static>(
        &self,
        entity: impl AsEntity,
        inactive: Inactive,
    ) -> impl Iterator<Item = ComponentRef<T>> {
        let root = self.index_of(entity);
        let searched = move |index: u32| {
            inactive == Inactive::Include
                || self.tree.nodes[index].flags.contains(Flags::ACTIVE_IN_HIERARCHY)
        };
        successors(root, move |&index| self.tree.walk(root?, index, searched(index)))
            .filter(move |&index| searched(index) || Some(index) == root)
            .flat_map(|index| self.components(self.tree.entity(index)))
    }

    /// References to each `T` of the entity, then of its parent, and so on.
    pub fn components_in_parents<T: ?Sized + 'static>(
        &self,
        entity: impl AsEntity,
    ) -> impl Iterator<Item = ComponentRef<T>> {
        let lineage = self.tree.lineage(self.index_of(entity).into());
        lineage.flat_map(|index| self.components(self.tree.entity(index)))
    }

    /// All the entity's components, in attach order.
    #[inline]
    pub fn component_ids(&self, entity: impl AsEntity) -> impl Iterator<Item = ComponentId> {
        let first = self.node(entity).map_or(Link::NONE, |node| node.first_component);
        self.slots_from(first).map(|slot| self.component_at(slot))
    }

    /// A typed reference to the component, if it is a `T`.
    pub fn downcast<T: ?Sized + 'static>(&self, component: ComponentId) -> Option<ComponentRef<T>> {
        self.is_a(component, TypeId::of::<T>()).then_some(ComponentRef::to(Some(component)))
    }

    /// Whether the component is of the type, or implements the trait, with this id.
    pub(in crate::kernel) fn is_a(&self, component: ComponentId, target: TypeId) -> bool {
        self.record(component).is_some_and(|record| self.kinds[record.kind].is_a(target))
    }

    /// The component's entity.
    pub fn entity_of(&self, component: impl Into<ComponentId>) -> Option<Entity> {
        self.record(component.into()).map(|record| self.tree.entity(record.entity))
    }

    /// The name, options and schema of the component's type.
    #[inline]
    pub fn type_info(&self, component: impl Into<ComponentId>) -> Option<&'static TypeInfo> {
        self.record(component.into()).map(|record| self.kinds[record.kind].info)
    }

    /// The component's type.
    pub fn component_type(&self, component: impl Into<ComponentId>) -> Option<ComponentType> {
        self.record(component.into()).map(|record| self.kinds[record.kind].component_type)
    }

    /// The component's fields by name.
    ///
    /// # Errors
    /// IGX-0101 if it is gone; IGX-2002 if it is on the call stack.
    pub fn reflect(&self, component: impl Into<ComponentId>) -> Result<&dyn Reflect> {
        let component = component.into();
        self.check_reachable(component)?;
        self.read(component).ok_or_else(|| self.gone_error(component))
    }

    /// The component's fields by name, to change.
    ///
    /// # Errors
    /// As [`reflect`](Self::reflect).
    pub fn reflect_mut(&mut self, component: impl Into<ComponentId>) -> Result<&mut dyn Reflect> {
        self.write_or_explain(component.into())
    }

    /// Has later look-ups go straight to the component in `slot`, if it is of exactly the type `T`.
    #[inline]
    pub(super) fn remember<T: ?Sized + 'static>(&self, lookup: Lookup, slot: u32) {
        let Record { kind, row, status, .. } = self.components[slot];
        if self.kinds[kind].any_rows.holds::<T>() && !status.contains(Status::DESTROYED) {
            let slots = match lookup {
                Lookup::Component(_) => self.components.slot_count(),
                Lookup::FirstOn(_) => self.tree.nodes.slot_count(),
            };
            self.kinds.addresses.remember(lookup, slots, (kind.index() as u32, row));
        }
    }

    /// Whether the cache has a `T` that is not busy. If so, its watchers are told of a change.
    #[inline(always)]
    pub(super) fn prepare_cached_write<T: ?Sized + 'static>(&mut self, lookup: Lookup) -> bool {
        let Some((column, slot)) = self.kinds.addresses.identify::<T>(lookup, &self.key) else {
            return false;
        };
        if self.kinds[KindId::of_column(column)].watchers != 0 {
            self.note_changed(self.component_at(slot));
        }
        true
    }

    #[inline(never)]
    fn choose_and_remember<T: ?Sized + 'static>(&self, entity: Entity) -> Option<ComponentId> {
        let first = self.search(entity, Search::Any(TypeId::of::<T>()))?;
        self.remember::<T>(Lookup::FirstOn(entity), first);
        Some(self.choose_from(first, entity, TypeId::of::<T>()))
    }

    /// The entity's first `T` that is neither destroyed nor busy; failing that, its first `T`.
    #[inline(never)]
    pub(super) fn choose<T: ?Sized + 'static>(&self, entity: Entity) -> Option<ComponentId> {
        let first = self.search(entity, Search::Any(TypeId::of::<T>()))?;
        Some(self.choose_from(first, entity, TypeId::of::<T>()))
    }

    #[inline]
    fn choose_from(&self, first: u32, entity: Entity, target: TypeId) -> ComponentId {
        let is_last = self.components[first].next == Link::NONE;
        let better =
            if is_last || self.is_usable(first) { None } else { self.first_usable(entity, target) };
        self.component_at(better.unwrap_or(first))
    }

    #[inline]
    fn is_usable(&self, slot: u32) -> bool {
        let record = &self.components[slot];
        !record.status.contains(Status::DESTROYED)
            && !self.header_of(record).is_some_and(|header| header.is_lent(&self.key))
    }

    #[cold]
    fn first_usable(&self, entity: Entity, target: TypeId) -> Option<u32> {
        let mut rest = self.slots_from(self.search(entity, Search::NotDestroyed(target)).into());
        rest.find(|&slot| {
            self.kinds[self.components[slot].kind].is_a(target) && self.is_usable(slot)
        })
    }

    pub(in crate::kernel) fn choose_or_explain<T: ?Sized + 'static>(
        &self,
        entity: Entity,
    ) -> Result<ComponentId> {
        self.choose::<T>(entity).ok_or_else(|| {
            let name = self.name(entity).unwrap_or_default();
            self.missing_error::<T>(&format!("{name:?}"))
        })
    }

    #[inline(always)]
    pub(super) fn read<T: ?Sized + 'static>(&self, component: ComponentId) -> Option<&T> {
        let record = self.record(component)?;
        let of_exact_type = self.kinds[record.kind].any_rows.get(record.row, &self.key);
        of_exact_type.or_else(|| self.read_as(component))
    }

    /// The value as any type or trait that it can be seen as.
    #[inline(never)]
    fn read_as<T: ?Sized + 'static>(&self, component: ComponentId) -> Option<&T> {
        let record = self.record(component)?;
        let view = self.kinds.views.get::<T>()?.of(record.kind)?;
        let (_, value) = view.peek(record.row, &self.key)?;
        let value = value.or_else(|| self.kinds[record.kind].copies.as_ref()?.get(component));
        if value.is_none() {
            self.warn_skipped(component);
        }
        value
    }

    #[inline(never)]
    pub(super) fn write<T: ?Sized + 'static>(&mut self, component: ComponentId) -> Option<&mut T> {
        let record = *self.record(component)?;
        if self.is_busy(component) {
            self.warn_skipped(component);
            return None;
        }
        self.note_changed(component);
        let rows = &self.kinds[record.kind].any_rows;
        if rows.holds::<T>() {
            return rows.get_mut(record.row, &mut self.key);
        }
        self.kinds.views.get::<T>()?.of(record.kind)?.get_mut(record.row, &mut self.key)
    }

    pub(super) fn write_or_explain<T: ?Sized + 'static>(
        &mut self,
        component: ComponentId,
    ) -> Result<&mut T> {
        self.check_is::<T>(component)?;
        Ok(self.write(component).expect("it exists, is a `T` and is not busy"))
    }

    pub(in crate::kernel) fn living_component(
        &self,
        component: ComponentId,
    ) -> Result<ComponentId> {
        if self.is_destroyed(component) { Err(self.gone_error(component)) } else { Ok(component) }
    }

    #[cold]
    pub(super) fn gone_error(&self, component: ComponentId) -> Error {
        Error::new(Code::DESTROYED, format!("{} is destroyed", self.describe(component)))
    }

    /// `Mover on "Hero"`, for messages.
    pub(in crate::kernel) fn describe(&self, component: ComponentId) -> String {
        match (self.type_info(component), self.name(self.entity_of(component))) {
            (Some(info), Some(name)) => format!("{} on {name:?}", info.name),
            _ => "the component".into(),
        }
    }
}
