//! Local transforms, and world poses worked out on demand.

use std::cell::{Cell, RefCell};
use std::mem::offset_of;

use super::{Pose, Transform, Tree};
use crate::kernel::world::storage::cell::prefetch;
use crate::kernel::world::storage::{Link, push_compact};
use crate::kernel::world::watch::{MAX_WATCHERS, watchers_in};
use crate::{AsEntity, Entity, Result, Watcher, World};

/// Who relies on an entity's transform staying as it is.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Freshness {
    /// Nobody: its cached pose is out of date and its watchers know. The same then holds for
    /// everything beneath it, so moving an entity that nobody looks at costs nothing.
    Stale,
    /// It has been borrowed mutably, and the next reader will make its subtree stale.
    Touched,
    /// Its watchers. It has no cached pose.
    Watched,
    /// Its cached pose, and its watchers.
    Cached,
}

/// One bit per watcher.
#[derive(Clone, Copy, Default, PartialEq)]
struct Watching {
    interested: u8,
    /// The watchers in whose `moved` list the slot is. It outlives the entity, as that entry does.
    listed: u8,
}

#[derive(Default)]
pub(in crate::kernel) struct Transforms {
    locals: Vec<Transform>,
    freshness: Vec<Cell<Freshness>>,
    derived: RefCell<Derived>,
    /// Lent to a script whose entity vanished because it swapped the world away. Boxed, so that
    /// the compiler can tell that writing a transform changes nothing in the `World` itself.
    fallback: Box<Transform>,
}

/// All grown on demand: a game that reads no world poses pays for none.
#[derive(Default)]
struct Derived {
    poses: Vec<(Pose, u64)>,
    path: Vec<u32>,
    /// Its first `touched_count` are the `Touched` entities. It has room for every entity that
    /// could be, so that lending a transform calls nothing and a script's loop stays in registers.
    touched: Vec<u32>,
    touched_count: usize,
    watching: Vec<Watching>,
    moved: [Vec<u32>; MAX_WATCHERS],
}

impl Derived {
    /// Makes everything stale that lies at or beneath a touched entity.
    #[inline]
    fn invalidate_touched(&mut self, freshness: &[Cell<Freshness>], tree: &Tree) {
        // Everything beneath a stale entity is stale already, so the walk stops there.
        for position in 0..std::mem::take(&mut self.touched_count) {
            let root = self.touched[position];
            let mut next = Some(root);
            while let Some(index) = next {
                let was_fresh =
                    freshness[index as usize].replace(Freshness::Stale) != Freshness::Stale;
                if was_fresh {
                    self.list_as_moved(index, u8::MAX);
                }
                next = tree.walk(root, index, was_fresh);
            }
        }
        if self.touched.len() < freshness.len() {
            self.touched.resize(freshness.len(), 0);
        }
    }

    #[inline]
    fn list_as_moved(&mut self, index: u32, watchers: u8) {
        let Some(watching) = self.watching.get_mut(index as usize) else { return };
        let to_notify = watchers & watching.interested & !watching.listed;
        watching.listed |= to_notify;
        watchers_in(to_notify).for_each(|watcher| self.moved[watcher].push(index));
    }
}

impl Transforms {
    pub fn locals(&self) -> &[Transform] {
        &self.locals
    }

    /// Forgets who watches what. Cached poses stay, stale, so that their versions go on rising.
    pub fn replace_all(&mut self, locals: Vec<Transform>) {
        let poses = std::mem::take(&mut self.derived.get_mut().poses);
        self.derived = RefCell::new(Derived { poses, ..Derived::default() });
        self.freshness.clear();
        self.freshness.resize(locals.len(), Cell::new(Freshness::Stale));
        self.locals = locals;
    }

    #[inline]
    pub(super) fn insert(&mut self, index: u32, local: Transform) {
        if let Some(slot) = self.locals.get_mut(index as usize) {
            *slot = local;
            return;
        }
        // More than one if a handle is given out again after its slot was cut off.
        while self.locals.len() <= index as usize {
            push_compact(&mut self.locals, local);
            push_compact(&mut self.freshness, Cell::new(Freshness::Stale));
        }
    }

    /// Forgets an entity that is still linked and has no children.
    #[inline(always)]
    pub fn release(&mut self, tree: &Tree, index: u32) {
        let derived = self.derived.get_mut();
        if let Some(watching) = derived.watching.get_mut(index as usize) {
            watching.interested = 0;
        }
        if derived.touched_count > 0 {
            std::hint::cold_path();
            derived.invalidate_touched(&self.freshness, tree);
        }
        self.freshness[index as usize].set(Freshness::Stale);
    }

    #[inline]
    pub fn local(&self, index: u32) -> &Transform {
        self.locals.get(index as usize).unwrap_or(&self.fallback)
    }

    #[inline]
    pub fn local_mut(&mut self, index: u32) -> &mut Transform {
        let derived = self.derived.get_mut();
        // This is the same throughout a loop, so the compiler tests it only once.
        if !derived.touched.is_empty() {
            std::hint::cold_path();
            if let Some(freshness) = self.freshness.get(index as usize)
                && freshness.get() > Freshness::Touched
                && let Some(entry) = derived.touched.get_mut(derived.touched_count)
            {
                freshness.set(Freshness::Touched);
                *entry = index;
                derived.touched_count += 1;
            }
        }
        self.locals.get_mut(index as usize).unwrap_or_else(|| {
            std::hint::cold_path();
            &mut self.fallback
        })
    }

    /// All of them, if no world pose is cached or watched, so that nobody needs to hear of a change.
    #[inline]
    pub fn untracked_mut(&mut self) -> Option<&mut [Transform]> {
        self.derived.get_mut().touched.is_empty().then_some(&mut self.locals)
    }

    #[inline(always)]
    pub fn prefetch(&self, index: u32) {
        let local = self.locals.as_ptr().wrapping_add(index as usize);
        prefetch(local.wrapping_byte_add(offset_of!(Transform, local_position)));
    }

    /// All of them, for a caller that changes only those which it has just had from `local_mut`.
    pub fn touched_mut(&mut self) -> &mut [Transform] {
        &mut self.locals
    }

    #[inline]
    pub fn lender(&mut self) -> TransformLender<'_> {
        let Derived { touched, touched_count, .. } = self.derived.get_mut();
        TransformLender {
            // Nobody relies on an entity that `touched` has no room for. Often that is all of them.
            freshness: &self.freshness[..touched.len().min(self.freshness.len())],
            locals: &mut self.locals,
            touched,
            count: *touched_count,
            touched_count,
        }
    }

    pub fn watch(&mut self, watcher: Watcher, index: u32, watch: bool) {
        let derived = self.derived.get_mut();
        derived.watching.resize(self.locals.len(), Watching::default());
        let interested = &mut derived.watching[index as usize].interested;
        *interested =
            if watch { *interested | watcher.bit() } else { *interested & !watcher.bit() };
        derived.list_as_moved(index, watcher.bit());
    }

    #[inline]
    pub fn take_moved(
        &mut self,
        tree: &Tree,
        watcher: Watcher,
        mut moved: impl FnMut(Entity, &Pose),
    ) {
        self.take_isolated_moves(tree, watcher, &mut moved);
        let derived = self.derived.get_mut();
        derived.invalidate_touched(&self.freshness, tree);
        let mut indices = std::mem::take(&mut derived.moved[watcher.index()]);
        for index in indices.drain(..) {
            let watching = &mut self.derived.get_mut().watching[index as usize];
            watching.listed &= !watcher.bit();
            if watching.interested & watcher.bit() == 0 {
                continue;
            }
            let freshness = &self.freshness[index as usize];
            let pose = if tree.nodes[index].parent == Link::NONE {
                if freshness.get() == Freshness::Stale {
                    freshness.set(Freshness::Watched);
                }
                Pose::of_root(self.local(index))
            } else {
                self.refreshed(tree, index).0
            };
            moved(tree.entity(index), &pose);
        }
        self.derived.get_mut().moved[watcher.index()] = indices;
    }

    /// Reports, without listing them first, the touched entities that concern nobody else: those
    /// with no parent, no child and no other watcher.
    #[inline]
    fn take_isolated_moves(
        &mut self,
        tree: &Tree,
        watcher: Watcher,
        moved: &mut impl FnMut(Entity, &Pose),
    ) {
        let Derived { touched, touched_count, watching, .. } = self.derived.get_mut();
        let (touched, watching) = (&mut touched[..*touched_count], &watching[..]);
        let (freshness, locals, mut kept) = (&self.freshness[..], &self.locals[..], 0);
        let alone = Watching { interested: watcher.bit(), listed: 0 };
        for position in 0..touched.len() {
            let index = touched[position];
            let (node, freshness) = (&tree.nodes[index], &freshness[index as usize]);
            if (node.parent, node.first_child) == (Link::NONE, Link::NONE)
                && watching.get(index as usize) == Some(&alone)
                && freshness.get() == Freshness::Touched
            {
                freshness.set(Freshness::Watched);
                moved(tree.entity(index), &Pose::of_root(&locals[index as usize]));
            } else {
                touched[kept] = index;
                kept += 1;
            }
        }
        *touched_count = kept;
    }

    /// The world pose of the entity at `index`, or of the world itself.
    #[inline]
    pub fn pose(&self, tree: &Tree, index: Link) -> Pose {
        match index.get() {
            None => Pose::IDENTITY,
            Some(index) if tree.parent_of(index) == Link::NONE => Pose::of_root(self.local(index)),
            Some(index) => self.refreshed(tree, index).0,
        }
    }

    fn refreshed(&self, tree: &Tree, index: u32) -> (Pose, u64) {
        let derived = &mut *self.derived.borrow_mut();
        derived.invalidate_touched(&self.freshness, tree);
        let Derived { poses, path, .. } = derived;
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

/// Lends one transform after another, as [`Transforms::local_mut`] does, from registers.
pub(in crate::kernel) struct TransformLender<'a> {
    locals: &'a mut [Transform],
    freshness: &'a [Cell<Freshness>],
    touched: &'a mut [u32],
    count: usize,
    touched_count: &'a mut usize,
}

impl TransformLender<'_> {
    #[inline(always)]
    pub fn local_mut(&mut self, index: u32) -> Option<&mut Transform> {
        if let Some(freshness) = self.freshness.get(index as usize)
            && freshness.get() > Freshness::Touched
            && let Some(entry) = self.touched.get_mut(self.count)
        {
            freshness.set(Freshness::Touched);
            *entry = index;
            self.count += 1;
        }
        self.locals.get_mut(index as usize)
    }

    /// Every transform, for writing to those that `local_mut` has been asked for.
    pub fn already_lent(&mut self) -> &mut [Transform] {
        self.locals
    }
}

impl Drop for TransformLender<'_> {
    #[inline]
    fn drop(&mut self) {
        *self.touched_count = self.count;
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
        self.index_of(entity).map(|index| self.transforms.local_mut(index))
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
        let index = self.existing(entity)?.0.index;
        Ok(self.pose_mut_at(index))
    }

    #[inline]
    pub(in crate::kernel::world) fn pose_mut_at(&mut self, index: u32) -> super::PoseMut<'_> {
        let parent = self.tree.parent_of(index).get();
        let parent = parent.map(|parent| self.transforms.pose(&self.tree, Link::to(parent)));
        super::PoseMut { parent, local: self.transforms.local_mut(index) }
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
