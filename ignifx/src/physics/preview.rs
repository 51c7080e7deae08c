//! What has changed since the last sync, as queries see it.
//!
//! A query must not sync: rapier's results depend on the order of its edits, and on states that a
//! collider only passed through. So changed colliders are read into a tree of their own, which
//! hides their synced ones. Its contents never depend on which queries came before.

use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::Bvh;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::bodies::body_fault;
use super::colliders::is_collider;
use super::colliders::solids::Solid;
use super::editing::EditFaults;
use super::simulation::{Simulation, is_physical, sort_dedup};
use super::states::{Stack, stack_of};
use super::{MeshCollider, PhysicsState};
use crate::{ComponentId, Entity, Mode, Watcher, World};

#[derive(Default)]
pub(super) struct Preview {
    /// Changes that it has yet to read.
    changed: Vec<ComponentId>,
    moved: Vec<Entity>,
    /// The frame of the last query.
    frame: Option<u64>,
    /// Every entity that it has read, and the entity of each component.
    entities: FxHashSet<Entity>,
    homes: FxHashMap<ComponentId, Entity>,
    /// The leaves of each entity that the simulation has wrong.
    leaves: FxHashMap<Entity, SmallVec<[u32; 1]>>,
    /// By leaf.
    solids: Vec<Option<Solid>>,
    free: Vec<u32>,
    tree: Bvh,
    /// The state stack as last seen, and the depth that persistent entities are simulated at.
    stack: Option<Stack>,
    pub(super) persistent_depth: usize,
    /// Whether a change may have them join another state.
    may_rehost: bool,
    pub(super) faults: EditFaults,
}

impl PhysicsState {
    /// Moves what the watcher holds into tables that a snapshot has too. It changes no outcome.
    pub(super) fn collect_changes(&mut self, world: &mut World, watcher: Watcher) {
        let known = self.changed.len();
        world.take_changed(watcher, &mut self.changed);
        if let Some(preview) = &mut self.preview {
            preview.changed.extend(&self.changed[known..]);
        }
        // In edit mode nothing syncs, and the same components change again and again.
        if self.changed.len() > known && self.changed.len() == self.changed.capacity() {
            sort_dedup(&mut self.changed);
            self.changed.reserve(self.changed.len());
        }
        world.take_moved(watcher, |entity, _| {
            if let Some(simulation) = &mut self.simulation
                && simulation.members.contains_key(&entity)
            {
                simulation.moved.insert(entity);
            }
            if let Some(preview) = &mut self.preview {
                preview.moved.push(entity);
            }
        });
    }
}

/// Lends the simulation, if any, and what has changed in it, to `visit`.
pub(super) fn with_preview<R>(
    world: &mut World,
    visit: impl FnOnce(&Simulation, &Preview, &World) -> R,
) -> Option<R> {
    let watcher = world.physics_state().watcher?;
    let mut state = std::mem::take(world.physics_state_mut());
    world.physics_state_mut().watcher = Some(watcher);
    state.collect_changes(world, watcher);
    if let Some(simulation) = &mut state.simulation {
        if state.preview.is_none() {
            simulation.restore_shapes(world);
        }
        let redrawn = simulation.sources.collect_stale(world);
        state.preview.iter_mut().for_each(|it| it.moved.extend(redrawn));
    }
    let none;
    let simulation = match &state.simulation {
        Some(simulation) => &**simulation,
        None => {
            none = Simulation::default();
            &none
        }
    };
    let preview = state.preview.get_or_insert_with(|| {
        let moved = simulation.moved.iter().chain(&simulation.dirty);
        let moved = moved.chain(&simulation.sources.stale).copied().collect();
        Box::new(Preview { changed: state.changed.clone(), moved, ..Preview::default() })
    });
    preview.refresh(simulation, world, watcher);
    let value = visit(simulation, preview, world);
    *world.physics_state_mut() = state;
    Some(value)
}

impl Preview {
    /// Comes before a sync.
    pub(super) fn close(
        self,
        simulation: Option<&Simulation>,
        world: &mut World,
        watcher: Watcher,
    ) {
        let is_member = |it: &Entity| simulation.is_some_and(|all| all.members.contains_key(it));
        for &entity in self.entities.iter().filter(|it| !is_member(it)) {
            world.watch_pose(watcher, entity, false);
        }
    }

    fn refresh(&mut self, simulation: &Simulation, world: &mut World, watcher: Watcher) {
        let mut stale = std::mem::take(&mut self.moved);
        let frame = Some(world.time().frame_count());
        if std::mem::replace(&mut self.frame, frame) != frame {
            // No watcher tells of reloaded meshes, or of the renderers of entities not yet synced.
            let synced = simulation.sources.is_outdated().then(|| simulation.members.keys());
            let all = self.entities.iter().chain(synced.into_iter().flatten());
            stale.extend(all.filter(|&&it| world.get::<MeshCollider>(it).is_some()));
        }
        for component in std::mem::take(&mut self.changed) {
            let home = world.entity_of(component).filter(|_| is_physical(world, component));
            self.homes.extend(home.map(|it| (component, it)));
            let known = self.homes.get(&component).or(simulation.entities.get(&component));
            let Some(&entity) = known else { continue };
            stale.push(entity);
            if !is_collider(world, component) {
                let has_collider =
                    |&it: &Entity| world.component_ids(it).any(|it| is_physical(world, it));
                stale.extend(world.descendants(entity).filter(has_collider));
            }
            // One that is lent may change again unannounced.
            self.changed.extend(world.is_busy(component).then_some(component));
        }
        sort_dedup(&mut stale);
        for &entity in &stale {
            if self.entities.insert(entity) && !simulation.members.contains_key(&entity) {
                world.watch_pose(watcher, entity, true);
            }
            self.read(simulation, world, entity);
        }

        let stack = Some(stack_of(world));
        if std::mem::replace(&mut self.stack, stack) != stack {
            self.may_rehost = simulation.may_rehost(world, self.entities.iter().copied());
        } else if stale.is_empty() {
            return;
        }
        self.may_rehost |= simulation.may_rehost(world, stale.into_iter());
        self.persistent_depth = if self.may_rehost {
            simulation.host_depth(world, self.entities.iter().copied())
        } else {
            simulation.persistent_depth
        };
    }

    fn read(&mut self, simulation: &Simulation, world: &World, entity: Entity) {
        for leaf in self.leaves.remove(&entity).into_iter().flatten() {
            self.tree.remove(leaf);
            self.solids[leaf as usize] = None;
            self.free.push(leaf);
        }
        let mut faults = Vec::new();
        let solids = simulation.read_solids(world, entity, &mut faults);
        if world.mode() == Mode::Edit {
            faults.extend(body_fault(world, entity));
            self.faults.set(simulation, entity, faults);
        }
        let synced = simulation.members.get(&entity).map_or(0, |it| it.colliders.len());
        if solids.len() == synced && solids.iter().all(|it| it.is_synced) {
            return;
        }
        let leaves = solids.into_iter().map(|solid| {
            let leaf = self.free.pop().unwrap_or(self.solids.len() as u32);
            self.solids.resize_with(self.solids.len().max(leaf as usize + 1), || None);
            self.tree.insert(solid.shape.compute_aabb(&solid.pose), leaf);
            self.solids[leaf as usize] = Some(solid);
            leaf
        });
        self.leaves.insert(entity, leaves.collect());
    }

    /// Whether the simulation's colliders for this entity are out of date.
    pub(super) fn replaces(&self, entity: Entity) -> bool {
        self.leaves.contains_key(&entity)
    }

    /// The changed colliders whose bounds pass the test, in no particular order.
    pub(super) fn solids(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = &Solid> {
        let leaves = self.tree.leaves(move |node| test(&node.aabb()));
        leaves.filter_map(|leaf| self.solids[leaf as usize].as_ref())
    }
}
