//! The simulation, and how it is kept in sync with the world.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::SmallVec;

use super::bodies::{BodyRecord, Location};
use super::colliders::sources::Sources;
use super::colliders::{self, ColliderRecord};
use super::contacts::{CONTACT_CALLBACKS, Contacts};
use super::frame_forces::FrameForces;
use super::joints::{self, JointBroken, RestPose, RestingJoints};
use super::kinematic::{FrameLengths, Path};
use super::space::Space;
use super::stage::Stage;
use super::states::Stack;
use super::{CharacterController, PhysicsSettings, PhysicsState, Rigidbody};
use crate::{
    Capture, Code, Component, ComponentId, Entity, Failure, FailureSource, Result, Watcher, World,
};

/// One entity's body and colliders.
#[derive(Default, Capture)]
pub(super) struct Member {
    pub(super) body: Option<BodyRecord>,
    pub(super) colliders: SmallVec<[ColliderRecord; 1]>,
    /// Its live scripts that have contact callbacks.
    pub(super) listeners: SmallVec<[ComponentId; 2]>,
}

#[derive(Default, Capture)]
pub(super) struct Simulation {
    /// Indexed by space id.
    pub(super) spaces: Vec<Space>,
    /// The space for each depth of the state stack.
    pub(super) space_ids: Vec<usize>,
    /// The state stack as last seen, and the space of its top.
    pub(super) stack: Stack,
    pub(super) top: usize,
    /// The depth of the state that persistent entities are simulated with.
    pub(super) persistent_depth: usize,
    pub(super) members: BTreeMap<Entity, Member>,
    /// The entity of each body and collider, for when the component has gone.
    pub(super) entities: BTreeMap<ComponentId, Entity>,
    /// What is wrong with each component that was refused, so that it is reported once.
    pub(super) faults: BTreeMap<ComponentId, Code>,
    /// The bodies that lie beneath a dynamic one.
    pub(super) carried: BTreeSet<Entity>,
    /// The settings as last seen.
    pub(super) settings: PhysicsSettings,
    /// Entities that have to be synced.
    pub(super) dirty: Vec<Entity>,
    /// What a capture or a query took from the watcher, and has yet to be synced.
    pub(super) moved: BTreeSet<Entity>,
    pub(super) switched_off: BTreeSet<ComponentId>,
    pub(super) stage: Stage,
    pub(super) frame_lengths: FrameLengths,
    /// Of the kinematic bodies and characters that are moving.
    pub(super) paths: BTreeMap<Entity, Path>,
    pub(super) frame_forces: BTreeMap<Entity, FrameForces>,
    /// Bodies that begin asleep, and have yet to find their contacts.
    pub(super) sleepers: Vec<Entity>,
    /// Bodies whose mass has to be recomputed.
    pub(super) mass_dirty: Vec<Entity>,
    /// How the sides of each joint stood when it formed.
    pub(super) rest_poses: BTreeMap<ComponentId, RestPose>,
    /// The joints that the step under way has broken.
    pub(super) broken: Vec<JointBroken>,
    #[transient]
    pub(super) resting_joints: RestingJoints,
    #[transient]
    pub(super) sources: Sources,
}

/// Drops the simulation, so that it is rebuilt from the components. A restored world reuses
/// handles, so nothing recorded under the old ones is valid there.
pub(super) fn reset(world: &mut World) {
    let Some(watcher) = world.physics_state().watcher else { return };
    *world.physics_state_mut() = PhysicsState { watcher: Some(watcher), ..Default::default() };
    // This succeeded when the app was built, so it cannot fail now.
    _ = watch_all(world, watcher);
}

/// Watching also marks every existing component of these types as changed.
pub(super) fn watch_all(world: &mut World, watcher: Watcher) -> Result {
    world.watch_callbacks(watcher, CONTACT_CALLBACKS);
    watch::<Rigidbody>(world, watcher)?;
    watch::<CharacterController>(world, watcher)?;
    joints::watch_all(world, watcher)?;
    colliders::watch_all(world, watcher)
}

pub(super) fn watch<T: Component + Clone>(world: &mut World, watcher: Watcher) -> Result {
    // A script that has been lent one may push, walk or cast a ray, and that syncs its entity.
    world.keep_readable::<T>()?;
    world.watch_components::<T>(watcher)
}

pub(super) fn is_physical(world: &World, component: ComponentId) -> bool {
    let known = world.downcast::<Rigidbody>(component).is_some()
        || colliders::is_collider(world, component)
        || joints::is_joint(world, component)
        || world.downcast::<CharacterController>(component).is_some();
    known && !world.is_destroyed(component)
}

/// Brings the simulation up to date and lends it to `visit`, which must run no game code.
/// There is none in a world that has never had a body or collider.
///
/// When a sync happens affects the game, so what only looks uses `with_preview` instead.
#[inline]
pub(super) fn with_simulation<R>(
    world: &mut World,
    visit: impl FnOnce(&mut Simulation, &mut World) -> R,
) -> Option<R> {
    let mut simulation = take_synced(world)?;
    let value = visit(&mut simulation, world);
    simulation.index_for_queries();
    world.physics_state_mut().simulation = Some(simulation);
    Some(value)
}

fn take_synced(world: &mut World) -> Option<Box<Simulation>> {
    let state = world.physics_state_mut();
    let watcher = state.watcher?;
    let (mut simulation, mut changed) =
        (state.simulation.take(), std::mem::take(&mut state.changed));
    if let Some(preview) = state.preview.take() {
        preview.close(simulation.as_deref(), world, watcher);
    }
    world.take_changed(watcher, &mut changed);
    if simulation.is_none() && changed.iter().any(|&it| is_physical(world, it)) {
        // If a panic inside rapier lost an earlier simulation, this rebuilds all of it.
        watch_all(world, watcher).ok()?;
        world.take_changed(watcher, &mut changed);
        world.physics_state_mut().contacts = Contacts::default();
        simulation = Some(Box::new(Simulation::new(world)));
    }
    match &mut simulation {
        Some(simulation) => {
            // Captures and queries leave them in another order.
            sort_dedup(&mut changed);
            changed.retain(|&component| !simulation.mark_changed(world, watcher, component));
            simulation.restore_shapes(world);
            simulation.sync(world, watcher);
            simulation.sync_sources(world);
        }
        None => changed.clear(),
    }
    world.physics_state_mut().changed = changed;
    simulation
}

impl Simulation {
    fn new(world: &World) -> Self {
        let stage = if world.time().in_fixed_step() { Stage::Steps } else { Stage::BeforeSteps };
        Self { spaces: vec![Space::default()], space_ids: vec![0], stage, ..Self::default() }
    }

    pub(super) fn index_for_queries(&mut self) {
        self.spaces.iter_mut().for_each(Space::index_for_queries);
    }

    /// Marks the component's entity dirty. Returns false if it is lent, and may change again.
    fn mark_changed(
        &mut self,
        world: &mut World,
        watcher: Watcher,
        component: ComponentId,
    ) -> bool {
        let entity = world.entity_of(component);
        if world.take_switched_off(watcher, component) | self.switched_off.remove(&component) {
            self.switch_off(world, component);
        }
        if let Some(entity) = entity.filter(|_| is_physical(world, component)) {
            if self.entities.insert(component, entity).is_none() {
                self.members.entry(entity).or_default();
                world.watch_pose(watcher, entity, true);
            }
            self.dirty.push(entity);
            return !world.is_busy(component);
        }
        self.faults.remove(&component);
        self.dirty.extend(self.entities.remove(&component).or(entity));
        true
    }

    fn sync(&mut self, world: &mut World, watcher: Watcher) {
        let ignored = &world.resource::<PhysicsSettings>().ignored;
        if self.settings.ignored != *ignored {
            self.settings.ignored = *ignored;
            self.dirty.extend(self.members.keys());
        }
        world.take_moved(watcher, |entity, _| self.dirty.push(entity));
        if !self.moved.is_empty() {
            self.dirty.extend(std::mem::take(&mut self.moved));
        }
        self.sync_state_stack(world);
        if self.dirty.is_empty() {
            return;
        }

        // Bodies come first, since colliders attach to them. Each may add its subtree to the list.
        sort_dedup(&mut self.dirty);
        let mut next = 0;
        while let Some(&entity) = self.dirty.get(next) {
            self.sync_body(world, entity);
            self.sync_listeners(world, entity);
            next += 1;
        }
        sort_dedup(&mut self.dirty);
        for position in 0..self.dirty.len() {
            let entity = self.dirty[position];
            self.sync_colliders(world, entity);
            if !world.component_ids(entity).any(|it| self.entities.contains_key(&it))
                && self.members.remove(&entity).is_some()
            {
                world.watch_pose(watcher, entity, false);
            }
        }
        self.resting_joints.disturb(&self.dirty);
        self.dirty.clear();
        // A collider that is switched on appears in place, however its body moved meanwhile.
        for entity in Vec::from_iter(self.spaces.iter_mut().flat_map(|it| it.appeared.drain(..))) {
            self.expect_teleport(world, entity);
        }
        self.update_masses();
    }

    pub(super) fn update_masses(&mut self) {
        sort_dedup(&mut self.mass_dirty);
        self.resting_joints.disturb(&self.mass_dirty);
        while let Some(entity) = self.mass_dirty.pop() {
            self.update_mass(entity);
        }
    }

    /// Takes a body or collider out, even if it is live again. Its touches end, and it starts afresh.
    fn switch_off(&mut self, world: &mut World, component: ComponentId) {
        let Some(&entity) = self.entities.get(&component) else { return };
        let Some(member) = self.members.get_mut(&entity) else { return };
        for record in member.colliders.iter().filter(|it| it.ids.collider == component) {
            self.spaces[record.space_id].remove_collider(record.handle);
        }
        if let Some(mut record) = member.body.take_if(|it| it.component == component) {
            record.location = Location::Off(self.take_body(record.location, entity));
            self.members.entry(entity).or_default().body = Some(record);
            world.end_glide(entity);
        }
    }

    /// Rescans its colliders, so that a new listener gets enters for the touches under way.
    fn sync_listeners(&mut self, world: &World, entity: Entity) {
        let Some(member) = self.members.get_mut(&entity) else { return };
        let listeners: SmallVec<_> = world.listeners(entity, CONTACT_CALLBACKS).collect();
        if member.listeners == listeners {
            return;
        }
        member.listeners = listeners;
        for collider in &member.colliders {
            self.spaces[collider.space_id].rescan.push(collider.handle);
        }
        if let Some((space_id, body)) = member.body.as_ref().and_then(BodyRecord::in_space) {
            let space = &mut self.spaces[space_id];
            let colliders = space.rapier.bodies[body].colliders();
            space.rescan.extend(colliders);
            self.dirty.extend(colliders.iter().filter_map(|&it| Some(space.link(it)?.ids.entity)));
        }
    }

    /// Whether its indices are in range, which those from a damaged file may not be.
    pub(super) fn is_consistent(&self) -> bool {
        let has_body = |(space_id, handle)| {
            self.spaces.get::<usize>(space_id).is_some_and(|it| it.rapier.bodies.contains(handle))
        };
        let is_in_range = |member: &Member| {
            member.body.as_ref().and_then(BodyRecord::in_space).is_none_or(has_body)
                && member.colliders.iter().all(|it| it.space_id < self.spaces.len())
        };
        self.space_ids.iter().chain([&self.top]).all(|&space_id| space_id < self.spaces.len())
            && self.stack.1.max(self.persistent_depth) < self.space_ids.len()
            && self.spaces.iter().all(Space::is_linked)
            && self.paths.values().all(Path::is_consistent)
            && self.members.values().all(is_in_range)
    }

    /// Unwraps what was read from a component, or reports its error, once.
    pub(super) fn accept<T>(
        &mut self,
        world: &mut World,
        component: ComponentId,
        reading: Result<T>,
    ) -> Option<T> {
        let Err(error) = reading else {
            self.faults.remove(&component);
            return reading.ok();
        };
        if self.faults.insert(component, error.code()) != Some(error.code()) {
            world.report(refusal(component, error));
        }
        None
    }
}

pub(super) fn failure(error: crate::Error) -> Failure {
    Failure::new(FailureSource::System, "physics", error)
}

pub(super) fn refusal(component: ComponentId, error: crate::Error) -> Failure {
    failure(error.at("left out of the simulation until this is put right")).by(component)
}

pub(super) fn sort_dedup<T: Ord>(list: &mut Vec<T>) {
    list.sort_unstable();
    list.dedup();
}
