//! Asking for destruction, and the flush that carries it out.

use std::any::TypeId;

use super::Search;
use crate::kernel::time::TOLERANCE;
use crate::kernel::world::entity::Flags;
use crate::kernel::world::storage::Serial;
use crate::kernel::world::{AsEntity, Status, Subject, World};
use crate::{Code, ComponentId, Entity, Error, Failure, FailureSource, Result};

/// How many generations of objects that teardown both makes and destroys go in one flush. The
/// rest wait for the next frame.
const MAX_GENERATIONS: u32 = 8;

#[derive(Default)]
pub(in crate::kernel) struct PendingDestroy {
    /// The whole world is being torn down, so what is added meanwhile is never announced.
    pub(super) is_clearing: bool,
    pub(super) queue: Vec<Subject>,
    /// Scratch: what the running round tears down, in order.
    round: Vec<Subject>,
    /// Entities with the scaled seconds that they have left.
    pub(super) timers: Vec<(Entity, f64)>,
}

impl World {
    /// Destroys an entity, its subtree and all their components. Doing so again is harmless.
    ///
    /// They stop being alive at once, and can still be read until this frame's destroy flush.
    pub fn destroy(&mut self, entity: impl AsEntity) {
        let entity = entity.resolve(self);
        if !self.is_alive(entity)
            || self.has_flag(entity, Flags::PINNED) && self.report_if_pinned(entity)
        {
            return;
        }
        let (root, mut next) = (entity.0.index, Some(entity.0.index));
        while let Some(index) = next {
            let node = &mut self.tree.nodes[index];
            let was_alive = !node.flags.contains(Flags::DESTROYED);
            node.flags.insert(Flags::DESTROYED);
            let mut component = node.first_component;
            while let Some(slot) = component.get() {
                self.mark_destroyed(slot);
                component = self.components[slot].next;
            }
            next = self.tree.walk(root, index, was_alive);
        }
        self.pending_destroy.queue.push(entity.into());
    }

    /// Destroys one component at this frame's destroy flush. Doing so again is harmless.
    pub fn destroy_component(&mut self, component: impl Into<ComponentId>) {
        let component = component.into();
        let is_ordinary = self.type_info(component).is_some_and(|it| it.role.goes_on_entities());
        if !self.is_destroyed(component)
            && (is_ordinary || !self.report_if_pinned(self.entity_of(component).resolve(self)))
        {
            self.mark_destroyed(component.0.index);
            self.pending_destroy.queue.push(component.into());
        }
    }

    /// Destroys the entity's first `T`, and says whether it had one.
    pub fn remove<T: ?Sized + 'static>(&mut self, entity: impl AsEntity) -> bool {
        let found = self.search(entity.resolve(self), Search::NotDestroyed(TypeId::of::<T>()));
        found.inspect(|&slot| self.destroy_component(self.component_at(slot))).is_some()
    }

    /// Whether the component has been destroyed, alone or with its entity.
    pub fn is_destroyed(&self, component: impl Into<ComponentId>) -> bool {
        self.record(component.into()).is_none_or(|it| it.status.contains(Status::DESTROYED))
    }

    #[cold]
    fn report_if_pinned(&mut self, entity: Entity) -> bool {
        let refusal = self.check_unpinned(entity).err();
        let failure = refusal.map(|error| Failure::new(FailureSource::Callback, "destroy", error));
        failure.map(|failure| self.report(failure)).is_some()
    }

    #[inline(always)]
    fn mark_destroyed(&mut self, slot: u32) {
        let component = self.component_at(slot);
        // First, so that its table is fetched from memory together with the record.
        self.cancel_coroutines(component);
        self.components[slot].status.insert(Status::DESTROYED);
        self.kinds.addresses.forget(slot, self.components[slot].entity);
        self.refresh_runnable_of(component, &{ self.components[slot] });
        self.note_changed(component);
    }

    /// Destroys an entity once `seconds` of scaled time have passed. NaN is reported as IGX-0108,
    /// and destroys nothing.
    pub fn destroy_in(&mut self, entity: impl AsEntity, seconds: f32) {
        let entity = entity.resolve(self);
        if let Err(error) = self.start_destroy_timer(entity, seconds) {
            self.report(Failure::new(FailureSource::Callback, "destroy_in", error).on(entity));
        }
    }

    pub(in crate::kernel::world) fn start_destroy_timer(
        &mut self,
        entity: Entity,
        seconds: f32,
    ) -> Result {
        if seconds.is_nan() {
            return Err(Error::new(Code::BAD_TIME_SETTING, "the delay before destroying is NaN"));
        }
        if seconds <= 0.0 {
            self.destroy(entity);
        } else {
            self.pending_destroy.timers.push((entity, f64::from(seconds) * (1.0 - TOLERANCE)));
        }
        Ok(())
    }

    pub(in crate::kernel) fn tick_destroy_timers(&mut self) {
        let delta = f64::from(self.time.delta_time());
        let mut timers = std::mem::take(&mut self.pending_destroy.timers);
        timers.retain_mut(|(entity, left)| {
            *left -= if self.is_covered(*entity) { 0.0 } else { delta };
            if *left <= 0.0 {
                self.destroy(*entity);
            }
            *left > 0.0 && self.is_alive(*entity)
        });
        self.pending_destroy.timers = timers;
    }

    /// Destroys an entity and completes its teardown before returning.
    ///
    /// # Errors
    /// IGX-0102 inside a callback or handler; use [`destroy`](Self::destroy) there.
    pub fn destroy_immediate(&mut self, entity: impl AsEntity) -> Result {
        let entity = entity.resolve(self);
        if !self.is_outside_callbacks() {
            let message = "`destroy_immediate` cannot run inside a callback or handler; \
                           use `destroy`, which waits for the end of the frame";
            return Err(Error::new(Code::IMMEDIATE_DESTROY_IN_CALLBACK, message));
        }
        self.check_unpinned(entity)?;
        let others = std::mem::take(&mut self.pending_destroy.queue);
        self.destroy(entity);
        // It was already destroyed, and is among `others`.
        if self.pending_destroy.queue.is_empty() {
            self.pending_destroy.queue.push(entity.into());
        }
        self.flush_destroys();
        let left_over = std::mem::replace(&mut self.pending_destroy.queue, others);
        self.pending_destroy.queue.extend(left_over);
        Ok(())
    }

    /// Tears down all that is queued, and whatever that destroys in turn.
    pub(in crate::kernel) fn flush_destroys(&mut self) {
        let first_new_serial = self.next_serial;
        let mut round = std::mem::take(&mut self.pending_destroy.round);
        for rounds in 0_u32.. {
            // Teardown that spawns and destroys for ever is left for the next frame.
            let endless = rounds >= MAX_GENERATIONS && !self.any_queued_before(first_new_serial);
            if self.pending_destroy.queue.is_empty() || endless {
                break;
            }
            self.begin_round(&mut round);
            for subject in round.drain(..) {
                match subject {
                    Subject::Component(component) => self.tear_down_component(component),
                    Subject::Entity(entity) => self.tear_down_entity(entity),
                }
            }
        }
        self.pending_destroy.round = round;
        self.tree.remove_closed_scenes();
        self.compact_if_worthwhile();
    }

    fn any_queued_before(&self, serial: Serial) -> bool {
        self.pending_destroy.queue.iter().any(|&subject| match subject {
            Subject::Entity(entity) => self.node(entity).is_some_and(|it| it.serial < serial),
            Subject::Component(id) => self.record(id).is_some_and(|it| it.serial < serial),
        })
    }

    /// Empties the queue into `round`, and makes every reference to its members read as empty.
    /// Single components come first, then each subtree in the reverse of parents-first order.
    fn begin_round(&mut self, round: &mut Vec<Subject>) {
        let mut queue = std::mem::take(&mut self.pending_destroy.queue);
        for &subject in &queue {
            if let Subject::Component(component) = subject {
                self.set_status(component, Status::DYING, true);
                round.push(subject);
            }
        }
        for subject in queue.drain(..) {
            let Subject::Entity(entity) = subject else { continue };
            let Some(root) = self.index_of(entity) else { continue };
            let start = round.len();
            self.tree.visit(root, |tree, index| {
                let node = &mut tree.nodes[index];
                if node.flags.contains(Flags::DYING) {
                    return false;
                }
                node.flags.insert(Flags::DYING);
                let mut component = node.first_component;
                while let Some(slot) = component.get() {
                    self.components[slot].status.insert(Status::DYING);
                    component = self.components[slot].next;
                }
                round.push(tree.entity(index).into());
                true
            });
            round[start..].reverse();
        }
        self.pending_destroy.queue = queue;
    }

    /// Removes a subtree that was inserted but never announced, running no game code.
    pub(in crate::kernel) fn discard(&mut self, root: Entity) {
        let members: Vec<Entity> = std::iter::once(root).chain(self.descendants(root)).collect();
        for &entity in members.iter().rev() {
            loop {
                let Some(component) = self.component_ids(entity).next() else { break };
                self.discard_component(component);
            }
            self.free_entity(entity);
        }
    }

    /// Forgets deferred work and delayed destruction.
    pub(in crate::kernel) fn drop_pending_work(&mut self) {
        self.deferred.clear();
        self.pending_destroy.timers.clear();
    }

    /// Tears down every entity, newest scene and last root first.
    pub(in crate::kernel) fn destroy_everything(&mut self) {
        self.pending_destroy.is_clearing = true;
        // The second round removes what the first one's teardown spawned, and so on for handlers.
        for _ in 0..MAX_GENERATIONS {
            let scenes: Vec<_> = self.scenes().collect();
            scenes.into_iter().rev().for_each(|scene| self.close_scene(scene));
            self.flush_destroys();
            if self.entity_count() == 0 {
                break;
            }
        }
        self.pending_destroy.is_clearing = false;
    }
}
