//! Adding components.
//!
//! It goes in two stages, whether for one component or for a whole scene: *insert*, which runs no
//! callback, and then *announce*.

use std::any::TypeId;

use smallvec::SmallVec;

use super::Search;
use super::reconcile::Goal;
use crate::kernel::handle::ComponentId;
use crate::kernel::world::storage::cell::ENTITY_LIMIT;
use crate::kernel::world::storage::{Link, Record};
use crate::kernel::world::{AsEntity, Component, ComponentType, KindId, Status, World};
use crate::schema::Value;
use crate::{Code, ComponentRef, Entity, Error, Result, Role};

impl World {
    /// Adds a component or script to an entity, after any that it `requires` and the entity lacks.
    ///
    /// `on_attach` runs before this returns. `awake` and `on_enable` do too inside a callback;
    /// otherwise they wait for the enable flush.
    ///
    /// # Errors
    /// IGX-0101 if the entity is destroyed, IGX-0202 for a second of a type that allows one, and
    /// IGX-0601 or IGX-0606 if a field is not finite or is outside its range. Nothing is added then.
    pub fn add<T: Component>(
        &mut self,
        entity: impl AsEntity,
        value: T,
    ) -> Result<ComponentRef<T>> {
        let entity = entity.resolve(self);
        let kind = match self.kinds.by_rust_type(TypeId::of::<T>()) {
            Some(kind) => kind,
            None => self.kinds.install(ComponentType::of::<T>(), &self.key)?,
        };
        value.validate().map_err(|error| error.at(T::INFO.name))?;
        let mut added = SmallVec::new();
        if !self.needs_no_checks(entity, kind) {
            self.prepare_add(entity, kind, &mut added)?;
        }
        let rows = self.kinds[kind].rows::<T>().expect("a kind's column holds its own type");
        let row = rows.push(value, 0, entity.0.index);
        Ok(ComponentRef::to(Some(self.finish_add(entity, kind, row, &mut added))))
    }

    /// Whether `prepare_add` can be skipped.
    #[inline(always)]
    fn needs_no_checks(&self, entity: Entity, kind: KindId) -> bool {
        let kind = &self.kinds[kind];
        self.is_alive(entity)
            && !self.is_too_deep()
            && kind.info.role.goes_on_entities()
            && kind.info.allow_multiple
            && kind.requires.is_empty()
            && kind.replaced_by.is_none()
            && entity.0.index < ENTITY_LIMIT
    }

    fn finish_add(
        &mut self,
        entity: Entity,
        kind: KindId,
        row: u32,
        added: &mut SmallVec<[ComponentId; 2]>,
    ) -> ComponentId {
        let is_silent = self.attaches_silently(kind);
        let is_script = self.kinds[kind].info.role == Role::Script;
        let status = if is_silent { Status::ENABLED | Status::ATTACHED } else { Status::ENABLED };
        let id = self.register_row(entity, kind, row, status);
        if !is_silent {
            added.push(id);
            self.announce(added);
        } else if is_script {
            self.wake_or_queue(&mut [id]);
        }
        id
    }

    /// As [`add`](Self::add), starting from the defaults. It suits a type with private fields.
    ///
    /// # Errors
    /// As `add`.
    pub fn add_with<T: Component>(
        &mut self,
        entity: impl AsEntity,
        fill: impl FnOnce(&mut T),
    ) -> Result<ComponentRef<T>> {
        let mut value = T::default();
        fill(&mut value);
        self.add(entity, value)
    }

    /// As [`add`](Self::add), for a type that is only known at run time. `fields` is a
    /// [`Value::Record`] of those that differ from the defaults; they are set before `on_attach`.
    ///
    /// # Errors
    /// As `add`, and IGX-0605 or IGX-0607 for a field of the wrong kind or name.
    pub fn add_by_type(
        &mut self,
        entity: impl AsEntity,
        component_type: ComponentType,
        fields: Value,
    ) -> Result<ComponentId> {
        let entity = entity.resolve(self);
        let kind = self.kinds.install(component_type, &self.key)?;
        // On a throwaway value first, so that nothing is added if it fails.
        self.catch_panics(|_| component_type.make_default().set_fields(fields.clone()))?;
        let mut added = SmallVec::new();
        self.prepare_add(entity, kind, &mut added)?;
        let id = self.insert_default(entity, kind)?;
        let filled = self.reflect_mut(id).and_then(|component| component.set_fields(fields));
        added.push(id);
        self.announce(&mut added);
        filled.map(|()| id)
    }

    fn prepare_add(
        &mut self,
        entity: Entity,
        kind: KindId,
        added: &mut SmallVec<[ComponentId; 2]>,
    ) -> Result {
        self.living(entity)?;
        self.check_depth()?;
        self.check_room(entity, kind)?;
        self.insert_requirements(entity, kind, added)
            .inspect_err(|_| added.iter().for_each(|&id| self.discard_component(id)))
    }

    fn check_room(&self, entity: Entity, kind: KindId) -> Result {
        self.kinds.replaced_error(kind).map_or(Ok(()), Err)?;
        let info = self.kinds[kind].info;
        if entity.0.index >= ENTITY_LIMIT {
            let message = format!(
                "only the first {ENTITY_LIMIT} entities of a world can have components; look for \
                 code that spawns without end"
            );
            return Err(Error::new(Code::TOO_MANY_ENTITIES, message));
        }
        if !info.role.goes_on_entities() && self.check_unpinned(entity).is_ok() {
            let message = format!(
                "{} is not for entities; use `push_state`, `create_system` or \
                 `AppBuilder::application`",
                info.name
            );
            return Err(Error::new(Code::NOT_FOR_ENTITIES, message));
        }
        if info.allow_multiple || self.component_of_kind(entity, kind).is_none() {
            return Ok(());
        }
        let name = self.name(entity).unwrap_or_default();
        let message =
            format!("{name:?} already has a {}, which sets `allow_multiple = false`", info.name);
        Err(Error::new(Code::DUPLICATE_COMPONENT, message))
    }

    /// Inserts a component with its default values on a living entity, but not what it requires.
    pub(in crate::kernel) fn insert_default(
        &mut self,
        entity: Entity,
        kind: KindId,
    ) -> Result<ComponentId> {
        self.check_room(entity, kind)?;
        // Defaults are game code, but cannot reach the world.
        let row =
            self.catch_panics(|world| Ok(world.kinds[kind].column.push_default(entity.0.index)));
        let row =
            row.map_err(|it| it.at(format!("the defaults of {}", self.kinds[kind].info.name)))?;
        Ok(self.register_row(entity, kind, row, Status::ENABLED))
    }

    /// Inserts whatever `kind` requires and the entity lacks, and lists it in `added`.
    pub(in crate::kernel) fn insert_requirements(
        &mut self,
        entity: Entity,
        kind: KindId,
        added: &mut impl Extend<ComponentId>,
    ) -> Result {
        for position in 0..self.kinds[kind].requires.len() {
            let required = self.kinds[kind].requires[position];
            if self.component_of_kind(entity, required).is_none() {
                self.insert_requirements(entity, required, added)?;
                let id = self.insert_default(entity, required)?;
                added.extend([id]);
                self.reflect(id)?.validate().map_err(|it| it.at(self.kinds[required].info.name))?;
            }
        }
        Ok(())
    }

    /// Gives a freshly pushed row its slot, its place on the entity and its place in the schedules.
    #[inline(always)]
    pub(in crate::kernel) fn register_row(
        &mut self,
        entity: Entity,
        kind: KindId,
        row: u32,
        status: Status,
    ) -> ComponentId {
        let index = entity.0.index;
        let handle = self.components.insert(Record {
            entity: index,
            kind,
            row,
            next: Link::NONE,
            status,
            serial: self.next_serial.take_next(),
        });
        if let Some(header) = self.kinds[kind].any_rows.header(row) {
            header.slot.set(handle.index);
        }
        self.link_component(index, handle.index);
        self.schedules.add(&self.kinds, (kind, row, index));
        self.note_changed(ComponentId(handle));
        ComponentId(handle)
    }

    /// Runs `on_attach` on inserted components, then wakes them or queues them. It reorders `added`.
    pub(in crate::kernel) fn announce(&mut self, added: &mut [ComponentId]) {
        if self.pending_destroy.is_clearing {
            return;
        }
        added.iter().for_each(|&id| self.reconcile(id, Goal::Attached));
        let mut script_count = 0;
        for position in 0..added.len() {
            if self.is_script(added[position]) {
                added.swap(script_count, position);
                script_count += 1;
            }
        }
        self.wake_or_queue(&mut added[..script_count]);
    }

    /// The entity's first component of this kind that is not destroyed.
    pub(in crate::kernel) fn component_of_kind(
        &self,
        entity: Entity,
        kind: KindId,
    ) -> Option<ComponentId> {
        let search = Search::NotDestroyed(self.kinds[kind].component_type.rust_type);
        self.search(entity, search).map(|slot| self.component_at(slot))
    }
}
