//! The last callbacks of a component or entity, and the release of all that it held.

use smallvec::SmallVec;

use crate::world::events::{ChildRemoved, ComponentRemoved, EntityDestroyed};
use crate::world::{Call, Failure, FailureSource, Level, Status, World};
use crate::{ComponentId, Entity};

impl World {
    pub(super) fn tear_down_component(&mut self, component: ComponentId) {
        self.tear_down(&[component]);
    }

    pub(super) fn tear_down_entity(&mut self, entity: Entity) {
        let components: SmallVec<[ComponentId; 8]> = self.component_ids(entity).collect();
        self.tear_down(&components);
        self.stats.current.entities_destroyed += 1;
        self.emit_about(entity, EntityDestroyed { entity });
        let parent = self.parent(entity).filter(|&parent| self.is_alive(parent));
        self.free_entity(entity);
        if let Some(parent) = parent {
            self.emit_about(parent, ChildRemoved { parent, child: entity });
        }
    }

    /// Tears down components of one entity. Each stays readable until all have had their callbacks.
    fn tear_down(&mut self, components: &[ComponentId]) {
        self.run_last_callbacks(components);
        for &component in components {
            let Some(entity) = self.entity_of(component) else { continue };
            self.unlist(component);
            let removed = ComponentRemoved { entity, component };
            self.emit_about_all(&[component.into(), entity.into()], removed);
            self.free_component(component);
        }
    }

    #[inline]
    pub(super) fn run_last_callbacks(&mut self, components: &[ComponentId]) {
        for &component in components {
            if self.status(component).contains(Status::ENGAGED) {
                self.disengage(component);
            }
        }
        for &component in components {
            let is_attached = self.status(component).contains(Status::ATTACHED);
            if is_attached && self.is_script(component) && !self.is_barred_by_mode(component) {
                self.invoke(component, Call::OnDestroy);
            }
        }
        for component in self.in_attach_order(components).into_iter().rev() {
            if self.status(component).contains(Status::ATTACHED) {
                if self.is_script(component) {
                    self.bring(component, |_| Level::Absent);
                }
                self.invoke(component, Call::OnDetach);
            }
        }
    }

    /// Removes a component that was inserted but never announced.
    pub(super) fn discard_component(&mut self, component: ComponentId) {
        self.unlist(component);
        self.free_component(component);
    }

    fn unlist(&mut self, component: ComponentId) {
        let slot = component.0.index;
        let record = self.components[slot];
        let first = self.tree.nodes[record.entity].first_component;
        match self.slots_from(first).take_while(|&it| it != slot).last() {
            Some(previous) => self.components[previous].next = record.next,
            None => self.tree.nodes[record.entity].first_component = record.next,
        }
    }

    fn free_component(&mut self, component: ComponentId) {
        self.release_coroutines(component);
        let Some(&record) = self.record(component) else { return };
        // The value's `Drop` is game code, but cannot reach the world.
        let dropped = self.guard(|world| {
            world.kinds[record.kind].column.vacate(record.row, &mut world.key);
            Ok(())
        });
        if let Err(error) = dropped {
            self.report(Failure::new(FailureSource::Lifecycle, "drop", error).by(component));
        }
        self.kinds[record.kind].vacant += 1;
        self.schedules.has_new_vacancies = true;
        if !self.failures.strikes.is_empty() {
            self.failures.strikes.remove(&component);
        }
        self.release_connections(component.into());
        self.uids.release(component.into());
        self.components.remove(component.0.index);
    }

    /// Frees an entity that has no children or components left.
    pub(super) fn free_entity(&mut self, entity: Entity) {
        let Some(index) = self.index_of(entity) else { return };
        self.release_connections(entity.into());
        self.uids.release(entity.into());
        self.tags.release(entity);
        self.transforms.release(&self.tree, index);
        self.tree.unlink(index);
        self.tree.nodes.remove(index);
    }
}
