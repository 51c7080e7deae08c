//! All of the simulation's state, and how it is kept up to date with the world.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::SmallVec;

use super::bodies::BodyRecord;
use super::colliders::{ColliderRecord, is_scenery};
use super::contacts::{CONTACT_CALLBACKS, Contacts};
use super::space::Space;
use super::{
    BoxCollider, CapsuleCollider, CharacterController, PhysicsSettings, Rigidbody, SphereCollider,
};
use crate::{Capture, Code, ComponentId, Entity, Failure, FailureSource, Result, Watcher, World};

/// The one place where physics keeps state.
#[derive(Default)]
pub(crate) struct PhysicsState {
    pub(super) watcher: Option<Watcher>,
    /// Taken from the change feed and not yet acted on.
    pub(super) changed: Vec<ComponentId>,
    /// Made when the first body or collider appears.
    pub(super) simulation: Option<Box<Simulation>>,
    pub(super) contacts: Contacts,
}

crate::standard::built_in!(pub(super) PhysicsState: physics_state, physics_state_mut);

/// What the simulation has of one entity.
#[derive(Default, Capture)]
pub(super) struct Member {
    pub(super) body: Option<BodyRecord>,
    pub(super) colliders: SmallVec<[ColliderRecord; 1]>,
    /// Its live scripts that have contact callbacks.
    pub(super) listeners: SmallVec<[ComponentId; 2]>,
}

#[derive(Capture)]
pub(super) struct Simulation {
    /// A space's position here is its level.
    pub(super) spaces: Vec<Space>,
    /// The level of the space for each depth of the state stack.
    levels: Vec<usize>,
    /// The state that is running, with its depth and its level.
    state: Option<ComponentId>,
    depth: usize,
    pub(super) top: usize,
    /// The depth of the state that persistent entities are simulated with.
    host: usize,
    pub(super) members: BTreeMap<Entity, Member>,
    /// The entity of each body and collider, for when the component has gone.
    pub(super) homes: BTreeMap<ComponentId, Entity>,
    /// What is wrong with each component that was refused, so that it is reported once.
    faults: BTreeMap<ComponentId, Code>,
    /// The bodies that lie beneath a dynamic one.
    pub(super) carried: BTreeSet<Entity>,
    /// The settings as last seen.
    pub(super) settings: PhysicsSettings,
    /// Entities that may differ from what is recorded of them.
    pub(super) dirty: Vec<Entity>,
    /// Moves that a snapshot took from the feed, and that have yet to be acted on.
    pub(super) moved: BTreeSet<Entity>,
    /// Bodies whose mass has to be spread again.
    pub(super) unweighed: Vec<Entity>,
}

/// Starts following the components that physics acts on.
pub(super) fn watch(world: &mut World) -> Result {
    let watcher = world.new_watcher()?;
    world.physics_state_mut().watcher = Some(watcher);
    watch_all(world, watcher)
}

/// Forgets the simulation, which is then made afresh from the components. Handles repeat in a
/// rebuilt world, so nothing recorded under them can be trusted there.
pub(super) fn start_over(world: &mut World) {
    let Some(watcher) = world.physics_state().watcher else { return };
    *world.physics_state_mut() = PhysicsState { watcher: Some(watcher), ..Default::default() };
    // It fails only as it would have when the app was built.
    _ = watch_all(world, watcher);
}

fn watch_all(world: &mut World, watcher: Watcher) -> Result {
    world.watch_callbacks(watcher, CONTACT_CALLBACKS);
    world.watch_components::<Rigidbody>(watcher)?;
    world.watch_components::<CharacterController>(watcher)?;
    world.watch_components::<BoxCollider>(watcher)?;
    world.watch_components::<SphereCollider>(watcher)?;
    world.watch_components::<CapsuleCollider>(watcher)
}

fn is_physical(world: &World, component: ComponentId) -> bool {
    let known = world.downcast::<Rigidbody>(component).is_some()
        || world.downcast::<BoxCollider>(component).is_some()
        || world.downcast::<SphereCollider>(component).is_some()
        || world.downcast::<CapsuleCollider>(component).is_some()
        || world.downcast::<CharacterController>(component).is_some();
    known && !world.is_destroyed(component)
}

/// Whether kinematic bodies found to have moved are drawn as gliding there.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moves {
    /// They were made frame by frame, and are smooth already.
    Drawn,
    Glide,
}

/// Brings the simulation up to date and lends it to `visit`, which must run no game code.
/// There is none in a world that has never had a body or collider.
#[inline]
pub(super) fn with_simulation<R>(
    world: &mut World,
    moves: Moves,
    visit: impl FnOnce(&mut Simulation, &mut World) -> R,
) -> Option<R> {
    let mut simulation = take_synced(world, moves)?;
    let value = visit(&mut simulation, world);
    world.physics_state_mut().simulation = Some(simulation);
    Some(value)
}

fn take_synced(world: &mut World, moves: Moves) -> Option<Box<Simulation>> {
    let state = world.physics_state_mut();
    let watcher = state.watcher?;
    let (mut simulation, mut changed) =
        (state.simulation.take(), std::mem::take(&mut state.changed));
    world.take_changed(watcher, &mut changed);
    if simulation.is_none() && changed.iter().any(|&it| is_physical(world, it)) {
        // If a panic inside rapier lost an earlier simulation, this rebuilds all of it.
        watch_all(world, watcher).ok()?;
        world.take_changed(watcher, &mut changed);
        world.physics_state_mut().contacts = Contacts::default();
        simulation = Some(Box::new(Simulation::new()));
    }
    match &mut simulation {
        Some(simulation) => {
            changed.retain(|&component| !simulation.note(world, watcher, component));
            simulation.sync(world, watcher, moves);
        }
        None => changed.clear(),
    }
    world.physics_state_mut().changed = changed;
    simulation
}

impl Simulation {
    fn new() -> Self {
        Self {
            spaces: vec![Space::default()],
            levels: vec![0],
            state: None,
            depth: 0,
            top: 0,
            host: 0,
            members: BTreeMap::new(),
            homes: BTreeMap::new(),
            faults: BTreeMap::new(),
            carried: BTreeSet::new(),
            settings: PhysicsSettings::default(),
            dirty: Vec::new(),
            moved: BTreeSet::new(),
            unweighed: Vec::new(),
        }
    }

    /// Takes in that a component may have changed, unless it is lent out and cannot be read yet.
    fn note(&mut self, world: &mut World, watcher: Watcher, component: ComponentId) -> bool {
        let entity = world.entity_of(component);
        if let Some(entity) = entity.filter(|_| is_physical(world, component)) {
            if world.reflect(component).is_err() {
                return false;
            }
            if self.homes.insert(component, entity).is_none() {
                self.members.entry(entity).or_default();
                world.watch_pose(watcher, entity, true);
            }
            self.dirty.push(entity);
        } else {
            self.faults.remove(&component);
            self.dirty.extend(self.homes.remove(&component).or(entity));
        }
        true
    }

    fn sync(&mut self, world: &mut World, watcher: Watcher, moves: Moves) {
        self.follow_stack(world);
        let ignored = &world.resource::<PhysicsSettings>().ignored;
        if self.settings.ignored != *ignored {
            self.settings.ignored = *ignored;
            self.dirty.extend(self.members.keys());
        }
        world.take_moved(watcher, |entity, _| self.dirty.push(entity));
        if !self.moved.is_empty() {
            self.dirty.extend(std::mem::take(&mut self.moved));
        }
        if self.dirty.is_empty() {
            return;
        }

        // Bodies come first, since colliders attach to them. Each may add its subtree to the list.
        tidy(&mut self.dirty);
        let mut next = 0;
        while let Some(&entity) = self.dirty.get(next) {
            self.sync_body(world, entity, moves);
            self.sync_listeners(world, entity);
            next += 1;
        }
        tidy(&mut self.dirty);
        for position in 0..self.dirty.len() {
            let entity = self.dirty[position];
            self.sync_colliders(world, entity);
            if !world.component_ids(entity).any(|it| self.homes.contains_key(&it))
                && self.members.remove(&entity).is_some()
            {
                world.watch_pose(watcher, entity, false);
            }
        }
        self.dirty.clear();

        tidy(&mut self.unweighed);
        while let Some(entity) = self.unweighed.pop() {
            self.weigh(entity);
        }
    }

    /// Turns to the space of the state that is now on top. Persistent entities come too, unless that
    /// would take away their floor and give them nothing: a menu over a level leaves them waiting.
    fn follow_stack(&mut self, world: &World) {
        let (state, depth) = (world.state_stack().next_back(), world.state_depth());
        let owned_by = |entity: &Entity, depth| world.state_depth_of(*entity) == Some(depth);
        let is_on_top = |entity| self.members.contains_key(entity) && owned_by(entity, depth);
        let awaited = self.host < depth && self.dirty.iter().any(is_on_top);
        if (state, depth) == (self.state, self.depth) && !awaited {
            return;
        }
        while self.levels.len() <= depth {
            self.levels.push(self.spaces.len());
            self.spaces.push(Space::default());
        }
        let hosts = self.members.keys().filter_map(|&entity| {
            let owner = world.state_depth_of(entity)?;
            (owner == depth || owner < depth && is_scenery(world, entity)).then_some(owner)
        });
        let (old, new) = (self.host, hosts.max().unwrap_or(depth));
        // A space with only persistent entities comes along whole, so that they notice nothing.
        let leaves_some = old <= depth && self.members.keys().any(|it| owned_by(it, old));
        if !leaves_some && self.spaces[self.levels[new]].is_empty() {
            self.levels.swap(old, new);
        }
        (self.state, self.depth, self.top, self.host) = (state, depth, self.levels[depth], new);
        self.dirty.extend(self.members.keys());
    }

    /// A script that starts listening is told of the touches that are under way.
    fn sync_listeners(&mut self, world: &World, entity: Entity) {
        let Some(member) = self.members.get_mut(&entity) else { return };
        let listeners: SmallVec<_> = world.listeners(entity, CONTACT_CALLBACKS).collect();
        if member.listeners == listeners {
            return;
        }
        member.listeners = listeners;
        for collider in &member.colliders {
            self.spaces[collider.level].rescan.push(collider.handle);
        }
        if let Some((level, body)) = member.body.as_ref().and_then(BodyRecord::place) {
            let space = &mut self.spaces[level];
            let colliders = space.rapier.bodies[body].colliders();
            space.rescan.extend(colliders);
            self.dirty
                .extend(colliders.iter().filter_map(|&it| Some(space.link(it)?.party.entity)));
        }
    }

    /// Whether its tables agree with one another, which those from a file need not.
    pub(super) fn is_sound(&self) -> bool {
        let has_body = |(level, handle)| {
            self.spaces.get::<usize>(level).is_some_and(|it| it.rapier.bodies.contains(handle))
        };
        let is_placed = |member: &Member| {
            member.body.as_ref().and_then(BodyRecord::place).is_none_or(has_body)
                && member.colliders.iter().all(|it| it.level < self.spaces.len())
        };
        self.levels.iter().chain([&self.top]).all(|&level| level < self.spaces.len())
            && self.depth.max(self.host) < self.levels.len()
            && self.spaces.iter().all(Space::is_linked)
            && self.members.values().all(is_placed)
    }

    /// The level of the space in which the entity belongs.
    pub(super) fn level_of(&self, world: &World, entity: Entity) -> usize {
        self.levels[world.state_depth_of(entity).map_or(self.host, |depth| depth.min(self.depth))]
    }

    /// Passes on what was read from a component, or reports, once, what is wrong with it.
    pub(super) fn accept<T>(
        &mut self,
        world: &mut World,
        component: ComponentId,
        reading: Result<T>,
    ) -> Option<T> {
        match reading {
            Ok(value) => {
                self.faults.remove(&component);
                Some(value)
            }
            Err(error) => {
                if self.faults.insert(component, error.code()) != Some(error.code()) {
                    let error = error.at("left out of the simulation until this is put right");
                    world.report(failure(error).by(component));
                }
                None
            }
        }
    }
}

pub(super) fn failure(error: crate::Error) -> Failure {
    Failure::new(FailureSource::System, "physics", error)
}

fn tidy(entities: &mut Vec<Entity>) {
    entities.sort_unstable();
    entities.dedup();
}
