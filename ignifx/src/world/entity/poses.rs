//! Local transforms, and world poses worked out on demand.

use std::cell::{Cell, RefCell};

use super::{Pose, Transform, Tree};
use crate::world::storage::Link;
use crate::world::{AsEntity, World};
use crate::{Entity, Result};

#[derive(Default)]
pub(crate) struct Transforms {
    locals: Vec<Transform>,
    /// Whose cached pose is out of date. Everything beneath a stale entity is stale too, so
    /// moving one that is stale already costs nothing.
    stale: Vec<Cell<bool>>,
    cache: RefCell<Cache>,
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
            self.stale[index as usize].set(true);
        } else {
            self.locals.push(local);
            self.stale.push(Cell::new(true));
        }
    }

    #[inline]
    pub(crate) fn local(&self, index: u32) -> &Transform {
        self.locals.get(index as usize).unwrap_or(&self.spare)
    }

    #[inline]
    pub(crate) fn local_mut(&mut self, tree: &Tree, index: u32) -> &mut Transform {
        if self.stale.get(index as usize).is_some_and(|stale| !stale.get()) {
            mark_stale(&self.stale, tree, index);
        }
        self.locals.get_mut(index as usize).unwrap_or(&mut self.spare)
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
        path.extend(lineage.take_while(|&index| self.stale[index as usize].replace(false)));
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

#[cold]
fn mark_stale(stale: &[Cell<bool>], tree: &Tree, root: u32) {
    let mut next = Some(root);
    while let Some(index) = next {
        next = tree.walk(root, index, !stale[index as usize].replace(true));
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
