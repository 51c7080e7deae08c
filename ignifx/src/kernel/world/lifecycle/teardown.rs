//! The last callbacks of a component or entity, and the release of all that it held.

use smallvec::SmallVec;

use super::stack_status::STAGE_CALLBACKS;
use crate::kernel::world::events::{ChildRemoved, ComponentRemoved, EntityDestroyed};
use crate::kernel::world::storage::Record;
use crate::kernel::world::{Call, Failure, FailureSource, LifecycleStage, Status, World};
use crate::{Callbacks, ComponentId, Entity};

const LAST_CALLBACKS: Callbacks = STAGE_CALLBACKS
    .union(Callbacks::ON_DISABLE)
    .union(Callbacks::ON_DESTROY)
    .union(Callbacks::ON_DETACH);

impl World {
    pub(super) fn tear_down_component(&mut self, component: ComponentId) {
        self.run_last_callbacks(&[component]);
        self.remove_component(component);
    }

    pub(super) fn tear_down_entity(&mut self, entity: Entity) {
        let Some(first) = self.node(entity).map(|node| node.first_component) else { return };
        let written = |slot| self.kinds[self.components[slot].kind].info.callbacks;
        if self.slots_from(first).any(|slot| written(slot).intersects(LAST_CALLBACKS)) {
            let mut components = SmallVec::<[ComponentId; 8]>::new();
            self.component_ids(entity).for_each(|component| components.push(component));
            self.run_last_callbacks(&components);
        }
        // A destroyed entity takes no new components, so this ends.
        while let Some(slot) = self.node(entity).and_then(|node| node.first_component.get()) {
            self.remove_component(self.component_at(slot));
        }
        self.stats.current.entities_destroyed += 1;
        if !self.has_subscribers() {
            return self.free_entity(entity);
        }
        self.emit_about(entity, EntityDestroyed { entity });
        let parent = self.parent(entity).filter(|&parent| self.is_alive(parent));
        self.free_entity(entity);
        if let Some(parent) = parent {
            self.emit_about(parent, ChildRemoved { parent, child: entity });
        }
    }

    /// Runs the last callbacks of the components, and takes each back to before its `on_attach`.
    /// [`announce`](Self::announce) begins them again.
    pub(in crate::kernel) fn end_components(&mut self, mut components: Vec<ComponentId>) {
        self.sort_in_script_order(&mut components);
        for component in components {
            let Some(entity) = self.entity_of(component) else { continue };
            self.run_last_callbacks(&[component]);
            // The destroy flush emits it for a destroyed one.
            if !self.is_destroyed(component) {
                let removed = ComponentRemoved { entity, component };
                self.emit_about_all(&[component.into(), entity.into()], removed);
            }
            self.reset_lifecycle(component);
        }
    }

    /// As `end_components`, with no callbacks.
    pub(in crate::kernel) fn reset_lifecycle(&mut self, component: ComponentId) {
        let lasting = Status::ENABLED
            | Status::DISABLED_BY_FAILURE
            | Status::DISABLED_BY_GAME
            | Status::QUEUED
            | Status::DESTROYED;
        self.release_coroutines(component);
        self.disconnect_script(component);
        self.set_status(component, Status::all() - lasting, false);
        self.refresh_runnable(component);
    }

    /// For components of one entity, which stay readable until all have had their callbacks.
    fn run_last_callbacks(&mut self, components: &[ComponentId]) {
        for &component in components {
            if self.status(component).contains(Status::ENABLE_DELIVERED) {
                self.deliver_disable(component);
            }
        }
        for &component in components {
            let is_attached = self.status(component).contains(Status::ATTACHED);
            if is_attached && self.is_script(component) && !self.is_barred_by_mode(component) {
                self.invoke(component, Call::OnDestroy);
            }
        }
        let detaching = STAGE_CALLBACKS.union(Callbacks::ON_DETACH);
        if !components.iter().any(|&it| self.written_by(it).intersects(detaching)) {
            return;
        }
        for component in self.in_attach_order(components).into_iter().rev() {
            if self.status(component).contains(Status::ATTACHED) {
                if self.is_script(component) {
                    self.move_to_stage(component, |_| LifecycleStage::Absent);
                }
                self.invoke(component, Call::OnDetach);
            }
        }
    }

    #[inline(always)]
    fn remove_component(&mut self, component: ComponentId) {
        let Some(entity) = self.entity_of(component) else { return };
        self.unlink_component(component.0.index);
        if self.has_subscribers() {
            let removed = ComponentRemoved { entity, component };
            self.emit_about_all(&[component.into(), entity.into()], removed);
        }
        self.free_component(component);
    }

    /// Removes a component that was inserted but never announced.
    pub(in crate::kernel) fn discard_component(&mut self, component: ComponentId) {
        self.kinds.addresses.forget(component.0.index, self.components[component.0.index].entity);
        self.unlink_component(component.0.index);
        self.free_component(component);
    }

    #[inline(always)]
    fn free_component(&mut self, component: ComponentId) {
        self.release_coroutines(component);
        let Some(&record) = self.record(component) else { return };
        let kind = &self.kinds[record.kind];
        // The guard would add 2% to the benchmark `lifecycle`.
        if kind.any_rows.needs_drop {
            self.drop_value(component, &record);
        } else {
            kind.column.vacate(record.row, &mut self.key);
        }
        self.kinds[record.kind].vacant += 1;
        self.schedules.has_new_vacancies = true;
        if !self.failures.failure_counts.is_empty() {
            self.failures.failure_counts.remove(&component);
        }
        self.release_connections(component.into());
        self.uids.release(component.into());
        self.components.remove(component.0.index);
    }

    /// The value's `Drop` is game code, but cannot reach the world.
    fn drop_value(&mut self, component: ComponentId, record: &Record) {
        let dropped = self.guard_infallible(|world| {
            world.kinds[record.kind].column.vacate(record.row, &mut world.key);
        });
        if let Err(error) = dropped {
            self.report(Failure::new(FailureSource::Callback, "drop", error).by(component));
        }
    }

    /// Frees an entity that has no children or components left.
    #[inline(always)]
    pub(super) fn free_entity(&mut self, entity: Entity) {
        let Some(index) = self.index_of(entity) else { return };
        self.release_connections(entity.into());
        self.uids.release(entity.into());
        self.tags.release(entity);
        self.transforms.release(&self.tree, index);
        self.tree.remove(index);
    }
}
