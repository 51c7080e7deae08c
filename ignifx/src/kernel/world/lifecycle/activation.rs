//! The two switches: an entity's `active` and a component's `enabled`.

use smallvec::SmallVec;

use super::reconcile::Goal;
use crate::kernel::world::entity::Flags;
use crate::kernel::world::events::ActiveChanged;
use crate::kernel::world::storage::Record;
use crate::kernel::world::{AsEntity, Status, World};
use crate::{ComponentId, Entity, Result};

impl World {
    /// The entity's own switch.
    pub fn is_active(&self, entity: impl AsEntity) -> bool {
        self.has_flag(entity, Flags::ACTIVE)
    }

    /// Whether the entity and all its ancestors are active.
    pub fn is_active_in_hierarchy(&self, entity: impl AsEntity) -> bool {
        self.has_flag(entity, Flags::ACTIVE_IN_HIERARCHY)
    }

    /// The component's own switch.
    pub fn is_enabled(&self, component: impl Into<ComponentId>) -> bool {
        self.status(component.into()).contains(Status::ENABLED)
    }

    /// The switch as the game has set it: being disabled for failing does not count.
    pub(in crate::kernel) fn is_enabled_by_game(&self, component: ComponentId) -> bool {
        self.status(component).is_enabled_by_game()
    }

    /// Whether the component is enabled, not destroyed, and on an entity that is active in the
    /// hierarchy.
    #[inline]
    pub fn is_live(&self, component: impl Into<ComponentId>) -> bool {
        self.record(component.into()).is_some_and(|record| self.is_record_live(record))
    }

    #[inline(always)]
    pub(super) fn is_record_live(&self, record: &Record) -> bool {
        record.status & (Status::ENABLED | Status::DESTROYED) == Status::ENABLED
            && self.tree.nodes[record.entity].flags.contains(Flags::ACTIVE_IN_HIERARCHY)
    }

    /// Switches an entity, and with it its subtree, on or off.
    ///
    /// `on_disable` runs before this returns, parents first. `awake` and `on_enable` do too inside
    /// a callback; otherwise they wait for the enable flush.
    ///
    /// # Errors
    /// IGX-0101 if the entity is destroyed.
    pub fn set_active(&mut self, entity: impl AsEntity, active: bool) -> Result {
        let entity = self.living(entity)?;
        if self.is_active(entity) != active {
            self.tree.nodes[entity.0.index].flags.set(Flags::ACTIVE, active);
            self.refresh_activity(entity);
            // A callback may have switched it back, which has emitted its own event.
            if self.is_active(entity) == active {
                self.emit_about(entity, ActiveChanged { entity, active });
            }
        }
        Ok(())
    }

    /// Switches a component on or off, with callbacks as for [`set_active`](Self::set_active).
    ///
    /// Enabling a script that was disabled for failing gives it a fresh start.
    ///
    /// # Errors
    /// IGX-0101 if it is destroyed.
    pub fn set_enabled(&mut self, component: impl Into<ComponentId>, enabled: bool) -> Result {
        let component = self.living_component(component.into())?;
        if !self.status(component).contains(Status::DISABLED_BY_FAILURE) {
            self.apply_enabled(component, enabled);
            return Ok(());
        }
        self.set_status(component, Status::DISABLED_BY_GAME, !enabled);
        if enabled {
            self.reset_failures(component);
        }
        Ok(())
    }

    /// Switches off an entity that has no components or children yet.
    pub(in crate::kernel) fn deactivate_quietly(&mut self, entity: Entity) {
        self.tree.nodes[entity.0.index].flags.remove(Flags::ACTIVE | Flags::ACTIVE_IN_HIERARCHY);
    }

    pub(in crate::kernel) fn apply_enabled(&mut self, component: ComponentId, enabled: bool) {
        let was_live = self.is_live(component);
        self.set_status(component, Status::ENABLED, enabled);
        self.note_switched(component, enabled);
        if !self.is_script(component) {
            self.refresh_coroutines(component);
        } else if self.is_live(component) != was_live {
            self.liveness_changed(&mut [component], enabled);
        }
    }

    /// Recomputes who is active beneath `entity`, after its flag or its parent has changed.
    pub(in crate::kernel::world) fn refresh_activity(&mut self, entity: Entity) {
        let root = entity.0.index;
        let mut scripts = SmallVec::<[ComponentId; 8]>::new();
        let mut next = Some(root);
        while let Some(index) = next {
            let node = self.tree.nodes[index];
            let active =
                node.flags.contains(Flags::ACTIVE) && self.tree.passes_on_activity(node.parent);
            let changed = active != node.flags.contains(Flags::ACTIVE_IN_HIERARCHY);
            if changed {
                self.tree.nodes[index].flags.toggle(Flags::ACTIVE_IN_HIERARCHY);
                self.note_entity_switched(index, active);
                let all = self.slots_from(node.first_component).map(|slot| self.component_at(slot));
                scripts.extend(all.filter(|&it| self.is_enabled(it) && self.is_script(it)));
            }
            next = self.tree.walk(root, index, changed);
        }
        self.liveness_changed(&mut scripts, self.is_active_in_hierarchy(entity));
    }

    fn liveness_changed(&mut self, scripts: &mut [ComponentId], live: bool) {
        scripts.iter().for_each(|&script| self.refresh_coroutines(script));
        if live {
            return self.wake_or_queue(scripts);
        }
        // None may run again, even from the `on_disable` of an earlier one.
        for &script in &*scripts {
            if self.status(script).contains(Status::ENABLE_DELIVERED) {
                self.set_status(script, Status::DISABLE_PENDING, true);
                self.refresh_runnable(script);
            }
        }
        for &script in &*scripts {
            if self.status(script).contains(Status::DISABLE_PENDING) {
                self.reconcile(script, Goal::Attached);
            }
        }
    }

    #[inline]
    pub(in crate::kernel) fn is_script(&self, component: ComponentId) -> bool {
        self.type_info(component).is_some_and(|info| info.role == crate::Role::Script)
    }
}
