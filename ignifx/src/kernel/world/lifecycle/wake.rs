//! The enable flush and the start flush.

use rustc_hash::FxHashMap;

use super::reconcile::Goal;
use super::stack_status::STAGE_CALLBACKS;
use crate::kernel::world::storage::{Link, push_compact};
use crate::kernel::world::{Call, Status, World};
use crate::{Callbacks, ComponentId, Entity, Scene};

#[derive(Default)]
pub(in crate::kernel) struct Pending {
    pub(super) wakes: Vec<ComponentId>,
    pub(super) starts: Vec<ComponentId>,
    /// A busy component, and a script whose callback waits for it. Empty between callbacks.
    pub(super) sibling_waits: Vec<(ComponentId, ComponentId)>,
    /// Collects what is queued during a flush, so that no list gives up its capacity.
    scratch: Vec<ComponentId>,
}

/// Ends a flush: `list` gets its own buffer back, and the scratch buffer is returned.
fn swap_back(mut emptied: Vec<ComponentId>, list: &mut Vec<ComponentId>) -> Vec<ComponentId> {
    emptied.append(list);
    std::mem::replace(list, emptied)
}

impl World {
    /// Wakes scripts that have become live: now inside a callback, otherwise at the enable flush.
    #[inline(always)]
    pub(super) fn wake_or_queue(&mut self, scripts: &mut [ComponentId]) {
        if self.in_callback() {
            self.wake(scripts, scripts.iter().map(|&script| self.written_by(script)).collect());
        } else {
            scripts.iter().for_each(|&script| self.queue_wake(script));
        }
    }

    #[inline]
    pub(super) fn queue_wake(&mut self, script: ComponentId) {
        if !self.status(script).contains(Status::QUEUED) {
            self.set_status(script, Status::QUEUED, true);
            push_compact(&mut self.pending.wakes, script);
        }
    }

    /// Runs every pending `awake`, then every pending `on_enable`.
    pub(in crate::kernel) fn flush_enables(&mut self) {
        let scratch = std::mem::take(&mut self.pending.scratch);
        let mut scripts = std::mem::replace(&mut self.pending.wakes, scratch);
        let mut written = Callbacks::empty();
        for &script in &scripts {
            written |= self.written_by(script);
            self.set_status(script, Status::QUEUED, false);
        }
        // One that hit the depth limit may have missed its stage callbacks too.
        if written.intersects(STAGE_CALLBACKS) {
            scripts.iter().for_each(|&script| self.sync_stage(script));
        }
        self.wake(&mut scripts, written);
        if !written.contains(Callbacks::ON_SCENE_LOADED) {
            scripts.clear();
        }
        scripts.retain(|&it| {
            self.status(it).contains(Status::SCENE_LOADED_PENDING | Status::ENABLE_DELIVERED)
        });
        self.sort_in_script_order(&mut scripts);
        for script in scripts.drain(..) {
            self.set_status(script, Status::SCENE_LOADED_PENDING, false);
            if let Some(scene) =
                self.scene_of(self.entity_of(script)).filter(|_| self.is_running(script))
            {
                self.invoke(script, Call::OnSceneLoaded(scene));
            }
        }
        self.pending.scratch = swap_back(scripts, &mut self.pending.wakes);
    }

    /// Queues `on_scene_loaded` for those of the scene's live scripts that cannot wake yet.
    pub(in crate::kernel) fn queue_scene_loaded(&mut self, scene: Scene) {
        for script in self.components_among(self.scene_entities(scene), Callbacks::ON_SCENE_LOADED)
        {
            if self.is_live(script) && self.is_held(script) {
                self.set_status(script, Status::SCENE_LOADED_PENDING, true);
            }
        }
    }

    /// `written` is every callback that any of the scripts has.
    fn wake(&mut self, scripts: &mut [ComponentId], written: Callbacks) {
        // Sorting is skipped if no game code could tell in which order they wake.
        if scripts.len() > 1 && written.intersects(Callbacks::AWAKE | Callbacks::ON_ENABLE) {
            let places = self.places_in_tree(scripts);
            scripts.sort_unstable_by_key(|&script| {
                let record = self.record(script)?;
                let place = match &places {
                    Some(places) => places[&record.entity],
                    None => self.tree.nodes[record.entity].serial.0,
                };
                Some((self.schedules.rank(&self.kinds, record.kind), place, record.serial))
            });
            scripts.iter().for_each(|&script| self.reconcile(script, Goal::Awake));
        }
        scripts.iter().for_each(|&script| self.reconcile(script, Goal::Enabled));
    }

    /// Numbers the scripts' entities parents first, with siblings in creation order. It visits only
    /// them and their ancestors, and gives `None` when creation order alone will do.
    fn places_in_tree(&self, scripts: &[ComponentId]) -> Option<FxHashMap<u32, u64>> {
        let nodes = &self.tree.nodes;
        let entities = scripts.iter().filter_map(|&script| Some(self.record(script)?.entity));
        let first_parent = nodes[entities.clone().next()?].parent;
        if entities.clone().all(|entity| nodes[entity].parent == first_parent) {
            return None;
        }
        let mut places = FxHashMap::default();
        let mut members = Vec::new();
        for entity in entities {
            let lineage = self.tree.lineage(Link::to(entity));
            members.extend(lineage.take_while(|&index| places.insert(index, 0).is_none()));
        }
        members.sort_unstable_by_key(|&index| (nodes[index].parent.get(), nodes[index].serial));
        let children_of = |parent: Option<u32>| {
            let start = members.partition_point(|&index| nodes[index].parent.get() < parent);
            let end = members.partition_point(|&index| nodes[index].parent.get() <= parent);
            members[start..end].iter().rev().copied()
        };
        let mut stack: Vec<u32> = children_of(None).collect();
        for place in 0.. {
            let Some(index) = stack.pop() else { break };
            places.insert(index, place);
            stack.extend(children_of(Some(index)));
        }
        Some(places)
    }

    /// Runs `start`, in script order, on the live scripts that have not had it.
    pub(in crate::kernel) fn flush_starts(&mut self) {
        let scratch = std::mem::take(&mut self.pending.scratch);
        let mut scripts = std::mem::replace(&mut self.pending.starts, scratch);
        if scripts.iter().any(|&script| self.written_by(script).contains(Callbacks::START)) {
            self.sort_in_script_order(&mut scripts);
        }
        for script in scripts.drain(..) {
            let stage = Status::ENABLE_DELIVERED | Status::STARTED | Status::DESTROYED;
            // One that is disabled now is queued again by its next `on_enable`, and one that is
            // covered when its state comes back.
            if let Some(mut record) = self.record(script).copied()
                && record.status & stage == Status::ENABLE_DELIVERED
                && !self.is_record_held(&record)
            {
                record.status.insert(Status::STARTED);
                self.components[script.0.index].status = record.status;
                self.refresh_runnable_of(script, &record);
                self.invoke(script, Call::Start);
            }
        }
        self.pending.scratch = swap_back(scripts, &mut self.pending.starts);
    }

    pub(in crate::kernel) fn sort_in_script_order(&self, scripts: &mut [ComponentId]) {
        scripts.sort_unstable_by_key(|&script| self.place_in_script_order(script));
    }

    #[inline]
    pub(in crate::kernel::world) fn place_in_script_order(
        &self,
        script: ComponentId,
    ) -> Option<impl Ord + use<'_>> {
        let record = self.record(script)?;
        Some((self.schedules.rank(&self.kinds, record.kind), record.serial))
    }

    /// Delivers a callback, in script order, to each running script that has written it.
    /// No script may be on the call stack.
    pub(in crate::kernel) fn broadcast(&mut self, call: Call<'_>) {
        let mut scripts: Vec<ComponentId> = self.components_with(call.bit()).collect();
        self.sort_in_script_order(&mut scripts);
        for script in scripts {
            if self.is_enable_delivered(script) && self.is_running(script) {
                self.invoke(script, call);
            }
        }
    }

    /// As [`broadcast`](Self::broadcast), to those that are in the scene when they are reached.
    /// That includes scripts which a callback moves there, unless they are new or already passed.
    pub(in crate::kernel) fn broadcast_in(&mut self, scene: Scene, call: Call<'_>) {
        let swap_arrivals = |world: &mut World, next| {
            std::mem::replace(&mut world.tree.scenes.get_mut(scene.0)?.arrivals, next)
        };
        let first_new_serial = self.next_serial;
        let mut waiting = self.components_among(self.scene_entities(scene), call.bit());
        self.sort_in_script_order(&mut waiting);
        waiting.reverse();
        swap_arrivals(self, Some(Vec::new()));
        while let Some(script) = waiting.pop() {
            if self.is_enable_delivered(script)
                && self.scene_of(self.entity_of(script)) == Some(scene)
            {
                self.invoke(script, call);
            }
            let arrived = swap_arrivals(self, Some(Vec::new())).unwrap_or_default();
            if arrived.is_empty() {
                continue;
            }
            let subtree = |root: Entity| [root].into_iter().chain(self.descendants(root));
            let mut late = self.components_among(arrived.into_iter().flat_map(subtree), call.bit());
            late.retain(|&it| {
                self.record(it).is_some_and(|it| it.serial < first_new_serial)
                    && self.place_in_script_order(it) > self.place_in_script_order(script)
            });
            if !late.is_empty() {
                waiting.append(&mut late);
                self.sort_in_script_order(&mut waiting);
                waiting.dedup();
                waiting.reverse();
            }
        }
        swap_arrivals(self, None);
    }

    fn is_enable_delivered(&self, script: ComponentId) -> bool {
        self.status(script) & (Status::ENABLE_DELIVERED | Status::DESTROYED)
            == Status::ENABLE_DELIVERED
    }

    fn components_among(
        &self,
        entities: impl Iterator<Item = Entity>,
        callbacks: Callbacks,
    ) -> Vec<ComponentId> {
        if !self.kinds.ids().any(|kind| self.kinds[kind].info.callbacks.intersects(callbacks)) {
            return Vec::new();
        }
        let all = entities.flat_map(|entity| self.component_ids(entity));
        all.filter(|&it| self.written_by(it).intersects(callbacks)).collect()
    }

    /// Every component that has written one of `callbacks`, in no particular order.
    pub(in crate::kernel) fn components_with(
        &self,
        callbacks: Callbacks,
    ) -> impl Iterator<Item = ComponentId> {
        let kinds = self.kinds.ids().map(|kind| &self.kinds[kind]);
        let kinds = kinds.filter(move |kind| kind.info.callbacks.intersects(callbacks));
        kinds.flat_map(|kind| kind.headers()).map(|(_, it)| self.component_at(it.slot.get()))
    }
}
