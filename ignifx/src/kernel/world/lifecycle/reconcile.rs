//! Delivering the `on_attach`, `awake`, `on_enable` and `on_disable` that a component is due.
//!
//! Flags change first, with no game code running. Reconciling then compares a component's state
//! with the callbacks that it has had, and delivers the difference. So the result is the same
//! however callbacks have nested meanwhile.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Search;
use super::stack_status::STAGE_CALLBACKS;
use crate::kernel::world::entity::Flags;
use crate::kernel::world::events::ComponentAdded;
use crate::kernel::world::storage::{RowFlags, push_compact};
use crate::kernel::world::{Call, KindId, Status, World};
use crate::{Callbacks, ComponentId};

type Ordered = SmallVec<[ComponentId; 8]>;

/// How far to take a component.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Goal {
    Attached,
    Awake,
    Enabled,
}

impl World {
    #[inline(always)]
    pub(super) fn reconcile(&mut self, id: ComponentId, goal: Goal) {
        if !self.reconcile_without_callbacks(id, goal) {
            self.reconcile_stepwise(id, goal);
        }
    }

    /// Takes all the steps together, if the component has no callback for any and nothing is in the
    /// way. Otherwise it changes nothing.
    #[inline(always)]
    fn reconcile_without_callbacks(&mut self, id: ComponentId, goal: Goal) -> bool {
        let Some(mut record) = self.record(id).copied() else { return true };
        if record.status.intersects(Status::DISABLE_PENDING | Status::DESTROYED)
            || self.is_too_deep()
            || !self.is_outside_callbacks() && self.is_busy(id)
        {
            return false;
        }
        let (kind, slot) = (&self.kinds[record.kind], id.0.index);
        if !record.status.contains(Status::ATTACHED) {
            let is_silent = goal == Goal::Attached && self.attaches_silently(record.kind);
            self.components[slot].status.set(Status::ATTACHED, is_silent);
            return is_silent;
        }
        if goal == Goal::Attached || !self.is_record_live(&record) || self.is_record_held(&record) {
            return true;
        }
        let wakes = !record.status.contains(Status::AWOKEN);
        let enables = goal == Goal::Enabled && !record.status.contains(Status::ENABLE_DELIVERED);
        if wakes && kind.info.callbacks.contains(Callbacks::AWAKE)
            || enables && kind.info.callbacks.contains(Callbacks::ON_ENABLE)
        {
            return false;
        }
        if wakes {
            record.status.insert(Status::AWOKEN);
            self.tree.nodes[record.entity].flags.insert(Flags::WOKEN);
        }
        if enables {
            record.status.insert(Status::ENABLE_DELIVERED);
            if !record.status.contains(Status::STARTED) {
                push_compact(&mut self.pending.starts, id);
            }
            self.refresh_runnable_of(id, &record);
        }
        self.components[slot].status = record.status;
        true
    }

    /// Whether attaching a component of this kind runs no game code, and so only sets a flag.
    #[inline(always)]
    pub(super) fn attaches_silently(&self, kind: KindId) -> bool {
        let kind = &self.kinds[kind];
        !kind.info.callbacks.intersects(STAGE_CALLBACKS.union(Callbacks::ON_ATTACH))
            && kind.requires.is_empty()
            && !self.pending_destroy.is_clearing
            && !self.has_subscribers()
    }

    fn reconcile_stepwise(&mut self, id: ComponentId, goal: Goal) {
        // A script that changes its own state is busy then, so `after_return` reconciles it again,
        // one level deeper. The depth limit thus stops a script that toggles itself for ever.
        if !self.status(id).contains(Status::ATTACHED) {
            if self.pending_destroy.is_clearing {
                return;
            }
            self.step(id, Callbacks::ON_ATTACH, Self::attach);
            let status = self.status(id);
            if status.contains(Status::RECONCILE_PENDING) && !status.contains(Status::ATTACHED) {
                return;
            }
        }
        if self.status(id).contains(Status::DISABLE_PENDING) {
            self.step(id, Callbacks::ON_DISABLE, Self::deliver_disable);
        }
        if goal >= Goal::Awake && self.lacks(id, Status::AWOKEN) {
            self.step(id, Callbacks::AWAKE, Self::deliver_awake);
        }
        if goal >= Goal::Enabled && self.lacks(id, Status::ENABLE_DELIVERED) {
            self.step(id, Callbacks::ON_ENABLE, Self::deliver_enable);
        }
    }

    /// Whether the component is running and has not yet reached `stage`.
    #[inline]
    fn lacks(&self, id: ComponentId, stage: Status) -> bool {
        !self.status(id).contains(stage) && self.is_running(id)
    }

    /// Takes one step now if that is possible, and otherwise arranges to try again.
    #[inline]
    fn step(&mut self, id: ComponentId, callback: Callbacks, step: fn(&mut World, ComponentId)) {
        if !self.is_destroyed(id) && self.can_call_now(id) && !self.waits_for_sibling(id, callback)
        {
            step(self, id);
        }
    }

    /// Whether one of `callbacks` takes a sibling while something on the entity is busy. If so, the
    /// component will be reconciled when that returns.
    #[inline]
    pub(super) fn waits_for_sibling(&mut self, id: ComponentId, callbacks: Callbacks) -> bool {
        let kind = self.record(id).map(|record| &self.kinds[record.kind]);
        if !kind.is_some_and(|it| it.with_siblings.intersects(callbacks)) {
            return false;
        }
        let Some(busy) = self.component_ids(self.entity_of(id)).find(|&it| self.is_busy(it)) else {
            return false;
        };
        self.set_status(id, Status::RECONCILE_PENDING, true);
        self.update_row_flags(busy, |flags| flags | RowFlags::QUEUED_CALLS);
        self.pending.sibling_waits.push((busy, id));
        true
    }

    /// Whether the component can have a callback now. If not, it will be reconciled when it can.
    #[inline]
    pub(super) fn can_call_now(&mut self, id: ComponentId) -> bool {
        if !self.is_outside_callbacks() && self.is_busy(id) {
            self.set_status(id, Status::RECONCILE_PENDING, true);
            self.update_row_flags(id, |flags| flags | RowFlags::QUEUED_CALLS);
            return false;
        }
        !self.is_too_deep() || self.check_depth().inspect_err(|_| self.queue_wake(id)).is_ok()
    }

    fn attach(&mut self, id: ComponentId) {
        let Some(&record) = self.record(id) else { return };
        let entity = self.tree.entity(record.entity);
        self.set_status(id, Status::ATTACHED, true);
        // What it requires goes first, even if listed after it.
        for position in 0..self.kinds[record.kind].requires.len() {
            let Some(record) = self.record(id) else { return };
            let required = self.kinds[record.kind].requires[position];
            if let Some(required) = self.component_of_kind(entity, required) {
                self.reconcile(required, Goal::Attached);
            }
        }
        self.invoke(id, Call::OnAttach);
        self.sync_stage(id);
        self.emit_about(entity, ComponentAdded { entity, component: id });
    }

    /// Puts components that are in creation order into the order of their `on_attach`, which
    /// differs where a file lists one ahead of what it requires.
    pub(super) fn in_attach_order(&self, components: &[ComponentId]) -> Ordered {
        if components.len() < 2 {
            return components.into();
        }
        let (mut ordered, mut hoisted) = (Ordered::new(), FxHashSet::default());
        for &component in components {
            if !hoisted.contains(&component) {
                self.hoist_requirements(component, component, &mut ordered, &mut hoisted);
                ordered.push(component);
            }
        }
        ordered
    }

    /// Adds to `ordered` what `dependent` requires and was created after `place`, depth first.
    fn hoist_requirements(
        &self,
        dependent: ComponentId,
        place: ComponentId,
        ordered: &mut Ordered,
        hoisted: &mut FxHashSet<ComponentId>,
    ) {
        let (Some(record), Some(at)) = (self.record(dependent), self.record(place)) else { return };
        for &kind in &self.kinds[record.kind].requires {
            let search = Search::Any(self.kinds[kind].component_type.rust_type);
            let required = self.search(self.tree.entity(record.entity), search);
            let later = required.filter(|&slot| self.components[slot].serial > at.serial);
            if let Some(later) = later.map(|slot| self.component_at(slot))
                && hoisted.insert(later)
            {
                self.hoist_requirements(later, place, ordered, hoisted);
                ordered.push(later);
            }
        }
    }

    fn deliver_awake(&mut self, id: ComponentId) {
        self.set_status(id, Status::AWOKEN, true);
        let entity = self.components[id.0.index].entity;
        self.tree.nodes[entity].flags.insert(Flags::WOKEN);
        self.invoke(id, Call::Awake);
    }

    fn deliver_enable(&mut self, id: ComponentId) {
        if !self.status(id).contains(Status::AWOKEN) {
            return;
        }
        self.set_status(id, Status::ENABLE_DELIVERED, true);
        if !self.status(id).contains(Status::STARTED) {
            push_compact(&mut self.pending.starts, id);
        }
        self.refresh_runnable(id);
        self.invoke(id, Call::OnEnable);
    }

    pub(super) fn deliver_disable(&mut self, id: ComponentId) {
        self.set_status(id, Status::ENABLE_DELIVERED | Status::DISABLE_PENDING, false);
        self.invoke(id, Call::OnDisable);
    }

    #[cold]
    pub(in crate::kernel::world) fn run_queued_calls(&mut self, id: ComponentId) {
        if self.is_busy(id) {
            return;
        }
        self.update_row_flags(id, |flags| flags - RowFlags::QUEUED_CALLS);
        let queued_calls = self.signals.queued_calls.remove(&id).unwrap_or_default();
        let waits = self.pending.sibling_waits.extract_if(.., |(busy, _)| *busy == id);
        for due in Ordered::from_iter([id].into_iter().chain(waits.map(|(_, waiting)| waiting))) {
            if self.status(due).contains(Status::RECONCILE_PENDING) {
                self.set_status(due, Status::RECONCILE_PENDING, false);
                self.sync_stage(due);
                self.reconcile(due, Goal::Enabled);
            }
        }
        queued_calls.iter().for_each(|delivery| self.deliver_late(delivery));
    }
}
