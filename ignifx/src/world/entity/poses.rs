//! Local transforms, and world poses worked out on demand.

use std::cell::{Cell, RefCell};

use super::{Pose, Transform, Tree};
use crate::world::storage::Link;
use crate::world::watch::{MAX_WATCHERS, watchers_in};
use crate::world::{AsEntity, Watcher, World};
use crate::{Entity, Result};

/// What must happen when an entity's transform is next borrowed mutably.
#[derive(Clone, Copy, PartialEq)]
enum Freshness {
    /// Nothing: its cached pose is out of date and its watchers know. The same then holds for
    /// everything beneath it, so moving an entity that nobody looks at costs nothing.
    Stale,
    /// Its watchers must be told. It has no cached pose.
    Watched,
    /// Its cached pose must be dropped, and its watchers told.
    Cached,
}

/// One bit per watcher.
#[derive(Clone, Copy, Default)]
struct Watching {
    interested: u8,
    /// Those in whose list the entity's index is. It outlives the entity, as the entry does.
    listed: u8,
}

#[derive(Default)]
pub(crate) struct Transforms {
    locals: Vec<Transform>,
    freshness: Vec<Cell<Freshness>>,
    cache: RefCell<Cache>,
    /// Grown on demand, like the cache.
    watching: Vec<Watching>,
    moved: [Vec<u32>; MAX_WATCHERS],
    /// Lent to a script whose entity vanished because it swapped the world away.
    spare: Transform,
}

#[derive(Default)]
struct Cache {
    /// Grown on demand: a game that reads no world poses pays for none.
    poses: Vec<(Pose, u64)>,
    path: Vec<u32>,
}

impl Transforms {
    #[inline]
    pub(super) fn insert(&mut self, index: u32, local: Transform) {
        if let Some(slot) = self.locals.get_mut(index as usize) {
            *slot = local;
            self.freshness[index as usize].set(Freshness::Stale);
        } else {
            self.locals.push(local);
            self.freshness.push(Cell::new(Freshness::Stale));
        }
    }

    #[inline]
    pub(crate) fn release(&mut self, index: u32) {
        if let Some(watching) = self.watching.get_mut(index as usize) {
            watching.interested = 0;
        }
    }

    #[inline]
    pub(crate) fn local(&self, index: u32) -> &Transform {
        self.locals.get(index as usize).unwrap_or(&self.spare)
    }

    #[inline]
    pub(crate) fn local_mut(&mut self, tree: &Tree, index: u32) -> &mut Transform {
        if self.freshness.get(index as usize).is_some_and(|it| it.get() != Freshness::Stale) {
            self.mark_stale(tree, index);
        }
        self.locals.get_mut(index as usize).unwrap_or(&mut self.spare)
    }

    #[cold]
    fn mark_stale(&mut self, tree: &Tree, root: u32) {
        let mut next = Some(root);
        while let Some(index) = next {
            let is_news =
                self.freshness[index as usize].replace(Freshness::Stale) != Freshness::Stale;
            if is_news {
                self.list_as_moved(index, u8::MAX);
            }
            next = tree.walk(root, index, is_news);
        }
    }

    #[inline]
    fn list_as_moved(&mut self, index: u32, watchers: u8) {
        let Some(watching) = self.watching.get_mut(index as usize) else { return };
        let untold = watchers & watching.interested & !watching.listed;
        watching.listed |= untold;
        watchers_in(untold).for_each(|watcher| self.moved[watcher].push(index));
    }

    pub(crate) fn watch(&mut self, watcher: Watcher, index: u32, watch: bool) {
        self.watching.resize(self.locals.len(), Watching::default());
        let interested = &mut self.watching[index as usize].interested;
        *interested =
            if watch { *interested | watcher.bit() } else { *interested & !watcher.bit() };
        self.list_as_moved(index, watcher.bit());
    }

    #[inline]
    pub(crate) fn take_moved(
        &mut self,
        tree: &Tree,
        watcher: Watcher,
        mut moved: impl FnMut(Entity, &Pose),
    ) {
        let mut indices = std::mem::take(&mut self.moved[watcher.index()]);
        for index in indices.drain(..) {
            let watching = &mut self.watching[index as usize];
            watching.listed &= !watcher.bit();
            if watching.interested & watcher.bit() == 0 {
                continue;
            }
            let freshness = &self.freshness[index as usize];
            if tree.nodes[index].parent == Link::NONE && freshness.get() == Freshness::Stale {
                freshness.set(Freshness::Watched);
            }
            moved(tree.entity(index), &self.pose(tree, Link::to(index)));
        }
        self.moved[watcher.index()] = indices;
    }

    /// The world pose of the entity at `index`, or of the world itself.
    #[inline]
    pub(crate) fn pose(&self, tree: &Tree, index: Link) -> Pose {
        match index.get() {
            None => Pose::IDENTITY,
            Some(index) if tree.parent_of(index) == Link::NONE => Pose::of_root(self.local(index)),
            Some(index) => self.refreshed(tree, index).0,
        }
    }

    fn refreshed(&self, tree: &Tree, index: u32) -> (Pose, u64) {
        let Cache { poses, path } = &mut *self.cache.borrow_mut();
        if poses.len() < self.locals.len() {
            poses.resize(self.locals.len(), (Pose::IDENTITY, 0));
        }
        let lineage = tree.lineage(Link::to(index));
        let refresh = |&index: &u32| self.freshness[index as usize].replace(Freshness::Cached);
        path.extend(lineage.take_while(|index| refresh(index) != Freshness::Cached));
        while let Some(index) = path.pop() {
            let local = self.local(index);
            let pose = match tree.nodes[index].parent.get() {
                Some(parent) => poses[parent as usize].0.then(local),
                None => Pose::of_root(local),
            };
            let (cached, version) = &mut poses[index as usize];
            *version += u64::from(cached.matrix() != pose.matrix());
            *cached = pose;
        }
        poses[index as usize]
    }
}

impl Tree {
    /// As indexing, but an index from a world that was swapped away counts as a root.
    #[inline]
    pub(crate) fn parent_of(&self, index: u32) -> Link {
        self.nodes.get(self.nodes.handle(index)).map_or(Link::NONE, |node| node.parent)
    }
}

impl World {
    /// The entity's transform.
    #[inline]
    pub fn transform(&self, entity: impl AsEntity) -> Option<&Transform> {
        self.index_of(entity).map(|index| self.transforms.local(index))
    }

    /// The entity's transform, to change.
    #[inline]
    pub fn transform_mut(&mut self, entity: impl AsEntity) -> Option<&mut Transform> {
        self.index_of(entity).map(|index| self.transforms.local_mut(&self.tree, index))
    }

    /// Where the entity is in the world, as of now.
    ///
    /// # Errors
    /// IGX-0101 if the entity is gone.
    pub fn pose(&self, entity: impl AsEntity) -> Result<Pose> {
        let entity = self.existing(entity)?;
        Ok(self.transforms.pose(&self.tree, Link::to(entity.0.index)))
    }

    /// Moves and turns the entity in world space.
    ///
    /// # Errors
    /// IGX-0101 if the entity is gone.
    pub fn pose_mut(&mut self, entity: impl AsEntity) -> Result<super::PoseMut<'_>> {
        let Entity(handle) = self.existing(entity)?;
        Ok(self.pose_mut_at(handle.index))
    }

    #[inline]
    pub(in crate::world) fn pose_mut_at(&mut self, index: u32) -> super::PoseMut<'_> {
        let parent = self.tree.parent_of(index).get();
        let parent = parent.map(|parent| self.transforms.pose(&self.tree, Link::to(parent)));
        super::PoseMut { parent, local: self.transforms.local_mut(&self.tree, index) }
    }

    /// The entity's position in the world.
    ///
    /// # Errors
    /// IGX-0101 if the entity is gone.
    pub fn world_position(&self, entity: impl AsEntity) -> Result<glam::Vec3> {
        self.pose(entity).map(|pose| pose.position())
    }

    /// A number that is higher than at the last call if the entity or an ancestor has moved since.
    pub fn pose_version(&self, entity: impl AsEntity) -> Option<u64> {
        self.index_of(entity).map(|index| self.transforms.refreshed(&self.tree, index).1)
    }
}
