//! Mesh colliders that take their shape from what their entities draw.

use std::iter::once;
use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::FxHashMap;

use super::MeshCollider;
use super::sources::Sources;
use crate::mesh::Mesh;
use crate::physics::simulation::failure;
use crate::physics::{CharacterController, Rigidbody};
use crate::render::{MeshRenderer, Model};
use crate::{AppBuilder, Component, ComponentId, Entity, Result, World};

/// A script that has been lent a renderer may cast a ray, and that reads the renderer.
pub(super) fn install(app: AppBuilder) -> AppBuilder {
    app.configure(World::keep_readable::<MeshRenderer>).configure(World::keep_readable::<Model>)
}

/// Only a game that has such a collider watches its renderers.
#[derive(Default)]
pub(super) struct Renderers {
    is_needed: bool,
    /// The entity of the collider that each renderer is a part of. It is never iterated.
    parts: FxHashMap<ComponentId, Entity>,
    changed: Vec<ComponentId>,
    moved: Vec<Entity>,
}

fn all<T: Component>(world: &World, entity: Entity) -> impl Iterator<Item = (ComponentId, &T)> {
    let present = world.components::<T>(entity).filter(|&it| !world.is_destroyed(it));
    present.filter_map(|it| Some((it.id(), it.get(world)?)))
}

fn has<T: Component>(world: &World, entity: Entity) -> bool {
    all::<T>(world, entity).next().is_some()
}

/// Whether an entity is left out of a collider above it, with all beneath it.
fn stands_alone(world: &World, entity: Entity) -> bool {
    !world.is_active(entity)
        || has::<Rigidbody>(world, entity)
        || has::<CharacterController>(world, entity)
        || has::<MeshCollider>(world, entity)
}

impl Sources {
    /// The meshes that `root` draws, in its space. A disabled renderer counts: that is how a wall is
    /// made invisible.
    pub(super) fn drawn(
        &mut self,
        world: &World,
        root: Entity,
        with_children: bool,
    ) -> Result<Vec<(Arc<Mesh>, Affine3A)>> {
        self.renderers.is_needed = true;
        let (mut meshes, mut pending) = (Vec::new(), vec![(root, Affine3A::IDENTITY)]);
        while let Some((entity, matrix)) = pending.pop() {
            for (id, renderer) in all::<MeshRenderer>(world, entity) {
                self.renderers.parts.insert(id, root);
                if renderer.mesh.address().is_some() {
                    meshes.push((self.load(world, &renderer.mesh)?, matrix));
                }
            }
            for (id, model) in all::<Model>(world, entity) {
                self.renderers.parts.insert(id, root);
                if model.model.address().is_some() {
                    let model = self.load(world, &model.model)?;
                    meshes.extend(model.shared_meshes().map(|mesh| (mesh, matrix)));
                }
            }
            let children =
                world.children(entity).filter(|&it| with_children && !stands_alone(world, it));
            let placed = |child| Some((child, matrix * world.transform(child)?.local_matrix()));
            pending.extend(children.filter_map(placed));
        }
        Ok(meshes)
    }
}

/// The entity of the collider that takes what `entity` draws.
fn collector(world: &World, entity: Option<Entity>) -> Option<Entity> {
    let mut line = entity.into_iter().flat_map(|it| once(it).chain(world.ancestors(it)));
    let takes =
        |it: &Entity| all::<MeshCollider>(world, *it).any(|it| it.1.mesh.address().is_none());
    line.find(|&it| stands_alone(world, it)).filter(takes)
}

impl Renderers {
    /// Adds the entities whose mesh colliders may have gained, lost or moved a part.
    #[inline]
    pub(super) fn take_changed(&mut self, world: &mut World, stale: &mut Vec<Entity>) {
        let Some(watcher) = world.shapes().watcher else { return };
        world.take_changed(watcher, &mut self.changed);
        self.changed.retain(|&component| {
            stale.extend(self.parts.remove(&component));
            let Some(entity) = world.entity_of(component) else { return false };
            let parent = world.parent(entity);
            stale.extend([Some(entity), parent].into_iter().filter_map(|it| collector(world, it)));
            // Only a move shows that an entity above it has a new parent.
            let draws = has::<MeshRenderer>(world, entity) || has::<Model>(world, entity);
            world.watch_pose(watcher, entity, draws && parent.is_some());
            // One that is lent may change again.
            world.is_busy(component)
        });
        world.take_moved(watcher, |entity, _| self.moved.push(entity));
        for entity in self.moved.drain(..) {
            let before = world.component_ids(entity).filter_map(|it| self.parts.get(&it).copied());
            stale.extend(before.chain(collector(world, Some(entity))).filter(|&it| it != entity));
        }
    }

    #[inline]
    pub(super) fn start_watching(&mut self, world: &mut World) {
        if std::mem::take(&mut self.is_needed)
            && world.shapes().watcher.is_none()
            && let Err(error) = new_watcher(world)
        {
            world.report(failure(error.at("mesh colliders cannot follow their renderers")));
        }
    }
}

fn new_watcher(world: &mut World) -> Result {
    let watcher = world.new_watcher()?;
    world.watch_components::<MeshRenderer>(watcher)?;
    world.watch_components::<Model>(watcher)?;
    world.watch_components::<Rigidbody>(watcher)?;
    world.watch_components::<CharacterController>(watcher)?;
    world.watch_components::<MeshCollider>(watcher)?;
    world.shapes_mut().watcher = Some(watcher);
    // Every watcher is told of those components. The sync that this ends has just seen them, and
    // another would make a loaded game differ from the one that was saved.
    if let Some(synced) = world.physics_state().watcher {
        world.take_changed(synced, &mut Vec::new());
    }
    Ok(())
}
