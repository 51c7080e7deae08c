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
use crate::{AppBuilder, Component, ComponentId, Entity, Result, Watcher, World};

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
    /// Entities whose moves have yet to be watched.
    unwatched: Vec<Entity>,
    changed: Vec<ComponentId>,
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
                self.renderers.add_part(id, entity, root);
                if renderer.mesh.address().is_some() {
                    meshes.push((self.load(world, &renderer.mesh)?, matrix));
                }
            }
            for (id, model) in all::<Model>(world, entity) {
                self.renderers.add_part(id, entity, root);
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

impl Renderers {
    fn add_part(&mut self, renderer: ComponentId, entity: Entity, root: Entity) {
        if self.parts.insert(renderer, root) != Some(root) && entity != root {
            self.unwatched.push(entity);
        }
    }

    /// Adds the entities whose mesh colliders may have gained, lost or moved a part.
    #[inline]
    pub(super) fn take_changed(&mut self, world: &mut World, stale: &mut Vec<Entity>) {
        if !self.is_needed {
            return;
        }
        let Some(watcher) = world.shapes().watcher else { return };
        let mut moved = Vec::new();
        world.take_moved(watcher, |entity, _| moved.push(entity));
        for entity in moved {
            let before = stale.len();
            stale.extend(world.component_ids(entity).filter_map(|it| self.parts.get(&it)));
            if stale.len() == before {
                world.watch_pose(watcher, entity, false);
            }
        }
        world.take_changed(watcher, &mut self.changed);
        self.changed.retain(|&component| {
            stale.extend(self.parts.remove(&component));
            let Some(entity) = world.entity_of(component) else { return false };
            let line = once(entity).chain(world.ancestors(entity));
            stale.extend(line.filter(|&it| has::<MeshCollider>(world, it)));
            // One that is lent may change again.
            world.is_busy(component)
        });
    }

    #[inline]
    pub(super) fn watch_new(&mut self, world: &mut World) {
        if !self.is_needed {
            return;
        }
        match world.shapes().watcher.map_or_else(|| new_watcher(world), Ok) {
            Ok(watcher) => {
                self.unwatched.drain(..).for_each(|it| world.watch_pose(watcher, it, true))
            }
            Err(error) => {
                *self = Self::default();
                world.report(failure(error.at("mesh colliders cannot follow their renderers")));
            }
        }
    }
}

fn new_watcher(world: &mut World) -> Result<Watcher> {
    let watcher = world.new_watcher()?;
    world.watch_components::<MeshRenderer>(watcher)?;
    world.watch_components::<Model>(watcher)?;
    world.watch_components::<Rigidbody>(watcher)?;
    world.watch_components::<CharacterController>(watcher)?;
    world.watch_components::<MeshCollider>(watcher)?;
    world.shapes_mut().watcher = Some(watcher);
    Ok(watcher)
}
