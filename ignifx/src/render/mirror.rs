//! The renderer's copy of what is drawn, kept up to date from the world's change feed.
//!
//! Each enabled renderer has a slot, which is its row in the tables that the shaders read, and
//! belongs to the batch of those with the same [`BatchKey`].

use glam::{Affine3A, Vec4};
use rustc_hash::FxHashMap;

use super::batch::{BatchKey, Drawn, Fallbacks, Resolved, Tint};
use super::table::Table;
use crate::render::assets::Bounds;
use crate::render::components::is_shown;
use crate::render::{MeshRenderer, Model};
use crate::{ComponentId, Entity, Result, Watcher, World};

const NONE: u32 = u32::MAX;

/// The three axes, each followed by one coordinate of the position.
pub(super) type Placement = [[f32; 4]; 3];

pub(super) struct Batch {
    pub key: BatchKey,
    pub resolved: Resolved,
    pub slots: Vec<u32>,
}

struct Owner {
    entity: Entity,
    /// The slot's position in its batch.
    position: u32,
}

#[derive(Clone, Copy)]
struct Links {
    batch: u32,
    /// Another slot of the same entity.
    next: u32,
}

/// What a move touches, kept apart from the rest so that it stays in the cache.
#[derive(Default)]
pub(super) struct Places {
    /// By entity index.
    first_slot: Vec<u32>,
    links: Vec<Links>,
    /// By batch.
    bounds: Vec<Bounds>,
    pub placements: Table<Placement>,
    /// The centre and radius in the world. The radius of a mirrored instance is negative.
    pub spheres: Vec<Vec4>,
}

impl Places {
    #[inline(always)]
    fn place(&mut self, entity: Entity, matrix: &Affine3A) {
        let (axes, at) = (matrix.matrix3, matrix.translation);
        let placement =
            [axes.x_axis.extend(at.x), axes.y_axis.extend(at.y), axes.z_axis.extend(at.z)];
        let mut slot = self.first_slot.get(entity.index()).copied().unwrap_or(NONE) as usize;
        while let Some(links) = self.links.get(slot) {
            let (center, radius) = self.bounds[links.batch as usize].sphere(matrix);
            self.spheres[slot] = center.extend(radius.copysign(axes.determinant()));
            self.placements.set(slot, placement.map(Vec4::into));
            slot = links.next as usize;
        }
    }

    fn attach(&mut self, entity: Entity, slot: u32) {
        self.first_slot.resize(self.first_slot.len().max(entity.index() + 1), NONE);
        self.links[slot as usize].next =
            std::mem::replace(&mut self.first_slot[entity.index()], slot);
    }

    /// Says whether the entity has any slot left.
    fn detach(&mut self, entity: Entity, slot: u32) -> bool {
        let (first, next) = (&mut self.first_slot[entity.index()], self.links[slot as usize].next);
        if *first == slot {
            *first = next;
        } else {
            let mut before = *first as usize;
            while self.links[before].next != slot {
                before = self.links[before].next as usize;
            }
            self.links[before].next = next;
        }
        *first != NONE
    }
}

pub(super) struct Mirror {
    watcher: Watcher,
    pub places: Places,
    pub tints: Table<Tint>,
    owners: Vec<Owner>,
    slots: FxHashMap<ComponentId, u32>,
    free_slots: Vec<u32>,
    batches: Vec<Option<Batch>>,
    by_key: FxHashMap<BatchKey, u32>,
    free_batches: Vec<u32>,
    /// Drawn between two fixed steps, so they move in frames that do not touch them.
    interpolated: Vec<Entity>,
    fallbacks: Fallbacks,
    is_new: bool,
}

impl Mirror {
    pub fn new(world: &mut World) -> Result<Self> {
        Self::watching(world.new_watcher()?, world)
    }

    /// Forgets everything. The next [`sync`](Self::sync) reads the whole world.
    pub fn restart(&mut self, world: &mut World) -> Result {
        self.slots.values().for_each(|&slot| {
            world.watch_pose(self.watcher, self.owners[slot as usize].entity, false);
        });
        Self::watching(self.watcher, world).map(|fresh| *self = fresh)
    }

    fn watching(watcher: Watcher, world: &mut World) -> Result<Self> {
        world.watch_components::<MeshRenderer>(watcher)?;
        world.watch_components::<Model>(watcher)?;
        Ok(Self {
            watcher,
            places: Places::default(),
            tints: Table::default(),
            owners: Vec::new(),
            slots: FxHashMap::default(),
            free_slots: Vec::new(),
            batches: Vec::new(),
            by_key: FxHashMap::default(),
            free_batches: Vec::new(),
            interpolated: Vec::new(),
            fallbacks: Fallbacks::default(),
            is_new: true,
        })
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.batches.iter().flatten()
    }

    /// Catches up with the world, and says whether anything changed.
    pub fn sync(&mut self, world: &mut World) -> bool {
        let mut changed = Vec::new();
        world.take_changed(self.watcher, &mut changed);
        for &component in &changed {
            let shown = is_shown(world, component)
                && (self.refresh::<MeshRenderer>(world, component).is_some()
                    || self.refresh::<Model>(world, component).is_some());
            if !shown {
                self.remove(world, component);
            }
        }
        let (reloaded, moved) = (self.follow_assets(world), self.follow_poses(world));
        std::mem::take(&mut self.is_new) || !changed.is_empty() || reloaded || moved
    }

    fn follow_assets(&mut self, world: &mut World) -> bool {
        let mut any = false;
        for (batch, bounds) in self.batches.iter_mut().zip(&mut self.places.bounds) {
            let Some(batch) = batch.as_mut().filter(|it| it.resolved.is_stale()) else { continue };
            batch.resolved = Resolved::new(&batch.key.shape, &self.fallbacks);
            *bounds = batch.resolved.bounds;
            for &slot in &batch.slots {
                // This counts as a move, so the slot gets its new bounds.
                world.watch_pose(self.watcher, self.owners[slot as usize].entity, true);
            }
            any = true;
        }
        any
    }

    fn follow_poses(&mut self, world: &mut World) -> bool {
        let (places, interpolated, mut any) = (&mut self.places, &mut self.interpolated, false);
        let may_interpolate = world.is_anything_gliding();
        let mut moved = Vec::new();
        world.take_moved(
            self.watcher,
            #[inline(always)]
            |entity, pose| {
                places.place(entity, &pose.matrix());
                any = true;
                if may_interpolate {
                    moved.push(entity);
                }
            },
        );
        interpolated.extend(moved.into_iter().filter(|&entity| world.is_gliding(entity)));
        interpolated.sort();
        interpolated.dedup();
        interpolated.retain(|&entity| {
            if let Ok(pose) = world.drawn_pose(entity) {
                places.place(entity, &pose.matrix());
                any = true;
            }
            world.is_gliding(entity)
        });
        any
    }

    /// `None` if the component is not a `T`.
    fn refresh<T: Drawn>(&mut self, world: &mut World, component: ComponentId) -> Option<()> {
        let reference = world.downcast::<T>(component)?;
        let (entity, drawn) = (reference.entity(world)?, reference.get(world)?);
        let (style, tint) = drawn.style();
        let kept = self.slots.get(&component).copied().filter(|&slot| {
            let batch = self.batches[self.places.links[slot as usize].batch as usize].as_ref();
            batch.is_some_and(|it| it.key.style == style && drawn.has_shape(&it.key.shape))
        });
        let slot = match kept {
            Some(slot) => slot,
            None => {
                let key = BatchKey { shape: drawn.shape(), style };
                self.remove(world, component);
                world.watch_pose(self.watcher, entity, true);
                self.insert(component, entity, key)
            }
        } as usize;
        if kept.is_none() || self.tints.items()[slot] != tint {
            self.tints.set(slot, tint);
        }
        Some(())
    }

    fn insert(&mut self, component: ComponentId, entity: Entity, key: BatchKey) -> u32 {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.owners.push(Owner { entity, position: NONE });
            self.places.links.push(Links { batch: NONE, next: NONE });
            self.places.spheres.push(Vec4::ZERO);
            self.places.placements.grow();
            self.tints.grow();
            self.owners.len() as u32 - 1
        });
        let index = *self.by_key.entry(key.clone()).or_insert_with(|| {
            self.free_batches.pop().unwrap_or_else(|| {
                self.batches.push(None);
                self.places.bounds.push(Bounds::default());
                self.batches.len() as u32 - 1
            })
        });
        let batch = self.batches[index as usize].get_or_insert_with(|| {
            let resolved = Resolved::new(&key.shape, &self.fallbacks);
            self.places.bounds[index as usize] = resolved.bounds;
            Batch { key, resolved, slots: Vec::new() }
        });
        self.owners[slot as usize] = Owner { entity, position: batch.slots.len() as u32 };
        batch.slots.push(slot);
        self.places.links[slot as usize].batch = index;
        self.places.attach(entity, slot);
        self.slots.insert(component, slot);
        slot
    }

    fn remove(&mut self, world: &mut World, component: ComponentId) {
        let Some(slot) = self.slots.remove(&component) else { return };
        let Owner { entity, position } = self.owners[slot as usize];
        if !self.places.detach(entity, slot) {
            world.watch_pose(self.watcher, entity, false);
        }
        self.free_slots.push(slot);

        let index = self.places.links[slot as usize].batch;
        let entry = &mut self.batches[index as usize];
        if let Some(batch) = entry {
            batch.slots.swap_remove(position as usize);
            if let Some(&moved) = batch.slots.get(position as usize) {
                self.owners[moved as usize].position = position;
            }
        }
        // An empty batch would keep its assets loaded.
        if let Some(batch) = entry.take_if(|batch| batch.slots.is_empty()) {
            self.by_key.remove(&batch.key);
            self.free_batches.push(index);
        }
    }
}
