//! The entity table, with the hierarchy as links between its slots. Nothing here recurses.

use std::cell::{RefCell, RefMut};
use std::iter::successors;

use smol_str::SmolStr;

use super::name_index::{Holders, NameIndex};
use super::names::Names;
use super::scene_order::{SceneOrder, SortKey};
use super::sibling_index::SiblingIndex;
use crate::Result;
use crate::capture::Copier;
use crate::kernel::handle::{Entity, Handle, Scene};
use crate::kernel::world::storage::{FreeSlots, Link, Serial, Slots};

/// How many entities are walked past before an index is asked.
pub(super) const SHORT_WALK: usize = 32;

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(in crate::kernel) struct Flags: u8 {
        /// Its own `active` flag.
        const ACTIVE = 1;
        const ACTIVE_IN_HIERARCHY = 1 << 1;
        const STATIC = 1 << 2;
        /// One of its scripts has woken.
        const WOKEN = 1 << 3;
        const DESTROYED = 1 << 4;
        /// Its destroy flush has begun, so references to it read as empty.
        const DYING = 1 << 5;
        /// Its state lies beneath another.
        const COVERED = 1 << 6;
        /// It holds a state, a game system or the application.
        const PINNED = 1 << 7;
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::kernel) struct Node {
    pub parent: Link,
    pub first_child: Link,
    next: Link,
    /// The first sibling points back to the last, so that appending takes no walk.
    previous: u32,
    pub first_component: Link,
    pub scene: u32,
    pub serial: Serial,
    pub flags: Flags,
    pub layer: u8,
}

#[derive(Clone, PartialEq)]
pub(in crate::kernel) struct SceneNode {
    pub name: SmolStr,
    pub persistent: bool,
    /// It takes no new entities, and goes when its last one does.
    pub closing: bool,
    /// It is hidden, and holds states, game systems or the application.
    pub is_hidden: bool,
    /// The depth of the state that made it.
    pub depth: usize,
    pub first_root: Link,
    /// During `broadcast_in`: the subtrees that have been moved here from other scenes.
    pub arrivals: Option<Vec<Entity>>,
    pub sort_key: SortKey,
}

pub(in crate::kernel) struct Tree {
    pub nodes: Slots<Node>,
    names: Names,
    name_index: RefCell<NameIndex>,
    sibling_index: RefCell<SiblingIndex>,
    pub scenes: Slots<SceneNode>,
    pub(super) scene_order: SceneOrder,
    pub active_scene: Scene,
}

impl Node {
    pub const BLANK: Self = Self {
        parent: Link::NONE,
        first_child: Link::NONE,
        next: Link::NONE,
        previous: 0,
        first_component: Link::NONE,
        scene: 0,
        serial: Serial(0),
        flags: Flags::empty(),
        layer: 0,
    };
}

impl SceneNode {
    pub fn new(name: &str, persistent: bool, depth: usize) -> Self {
        Self {
            name: name.into(),
            persistent,
            closing: false,
            is_hidden: false,
            depth,
            first_root: Link::NONE,
            arrivals: None,
            sort_key: SortKey::default(),
        }
    }

    /// The depth of the state that owns it. A persistent scene is the app's.
    pub fn owner(&self) -> Option<usize> {
        (!self.persistent).then_some(self.depth)
    }
}

impl Tree {
    pub fn new() -> Self {
        let mut tree = Self::empty(Slots::default(), Slots::default(), Scene(Handle::DANGLING));
        tree.active_scene = tree.add_scene(SceneNode::new("default", true, 0));
        tree
    }

    fn empty(nodes: Slots<Node>, scenes: Slots<SceneNode>, active_scene: Scene) -> Self {
        let (names, name_index, sibling_index, scene_order) = Default::default();
        Self { nodes, names, name_index, sibling_index, scenes, scene_order, active_scene }
    }

    /// A tree with no scenes, whose inserts give out these handles. See [`Slots::with_handles`].
    pub fn with_handles(
        entities: (&[Handle], &FreeSlots),
        scenes: (&[Handle], &FreeSlots),
        active_scene: Scene,
    ) -> Result<Self> {
        let nodes = Slots::with_handles(entities.0, entities.1, Node::BLANK)?;
        let scenes = Slots::with_handles(scenes.0, scenes.1, SceneNode::new("", false, 0))?;
        Ok(Self::empty(nodes, scenes, active_scene))
    }

    #[inline]
    pub fn entity(&self, index: u32) -> Entity {
        Entity(self.nodes.handle(index))
    }

    /// As indexing, but an index from a world that was swapped away counts as a root.
    #[inline]
    pub fn parent_of(&self, index: u32) -> Link {
        self.nodes.get(self.nodes.handle(index)).map_or(Link::NONE, |node| node.parent)
    }

    /// Adds an active entity, last under `parent`, or else last among the roots of `scene`.
    #[inline]
    pub fn insert(&mut self, name: &str, parent: Link, scene: u32, serial: Serial) -> Entity {
        let mut flags = Flags::ACTIVE;
        flags.set(Flags::ACTIVE_IN_HIERARCHY, self.passes_on_activity(parent));
        let handle = self.nodes.insert(Node {
            parent,
            scene: parent.get().map_or(scene, |parent| self.nodes[parent].scene),
            serial,
            flags,
            ..Node::BLANK
        });
        self.names.set(handle.index, name);
        // Reused slots lie anywhere, and nothing has read their names for long.
        self.nodes.next_free().inspect(|&next| self.names.prefetch(next));
        self.note_name(handle.index, 1);
        self.link(handle.index, None);
        Entity(handle)
    }

    /// Frees an entity that has no children.
    #[inline(always)]
    pub fn remove(&mut self, index: u32) {
        self.note_name(index, -1);
        self.unlink(index);
        self.nodes.remove(index);
    }

    /// The indexes are left out.
    pub fn copy(&self, copier: &mut Copier) -> Result<Self> {
        copier.count(|| self.scenes.slot_count() * 2 * size_of::<SceneNode>());
        let bare = Self::empty(self.nodes.copy(copier)?, self.scenes.clone(), self.active_scene);
        Ok(Self { names: self.names.copy(copier)?, scene_order: self.scene_order.clone(), ..bare })
    }

    /// Whether a save would have the same of both.
    pub fn saves_as(&self, other: &Self) -> bool {
        (&self.nodes, &self.names, &self.scenes, self.active_scene)
            == (&other.nodes, &other.names, &other.scenes, other.active_scene)
            && self.ordered_scenes().eq(other.ordered_scenes())
    }

    /// See [`Slots::shrink`]. Says whether the entities' table did.
    #[inline]
    pub fn shrink(&mut self) -> bool {
        self.scenes.shrink();
        let has_shrunk = self.nodes.shrink();
        if has_shrunk {
            self.names.truncate(self.nodes.slot_count());
        }
        has_shrunk
    }

    #[inline]
    pub fn name(&self, index: u32) -> &str {
        &self.names[index]
    }

    pub(super) fn rename(&mut self, index: u32, name: &str) {
        self.note_name(index, -1);
        self.names.set(index, name);
        self.note_name(index, 1);
    }

    #[inline(always)]
    fn note_name(&mut self, index: u32, change: i32) {
        if self.name_index.get_mut().is_kept() {
            self.name_index.get_mut().note(index, &self.names[index], change);
        }
    }

    /// The entities with this name, hidden ones included.
    pub(super) fn holders_of(&self, name: &str) -> Holders {
        let slots = 0..self.nodes.slot_count() as u32;
        let used = slots.filter(|&slot| self.nodes.handle(slot) != Handle::DANGLING);
        let all = used.map(|slot| (slot, &self.names[slot]));
        self.name_index.borrow_mut().holders(name, self.nodes.slot_count(), all)
    }

    /// Whether an active child of `parent` is active in the hierarchy.
    #[inline]
    pub fn passes_on_activity(&self, parent: Link) -> bool {
        parent.get().is_none_or(|it| self.nodes[it].flags.contains(Flags::ACTIVE_IN_HIERARCHY))
    }

    /// The first of the list that `index` belongs in, going by its parent and scene.
    #[inline]
    pub fn first_sibling(&self, index: u32) -> Link {
        let node = &self.nodes[index];
        match node.parent.get() {
            Some(parent) => self.nodes[parent].first_child,
            None => self.scenes[node.scene].first_root,
        }
    }

    #[inline]
    fn set_first_sibling(&mut self, index: u32, first: Link) {
        let node = self.nodes[index];
        match node.parent.get() {
            Some(parent) => self.nodes[parent].first_child = first,
            None => self.scenes[node.scene].first_root = first,
        }
    }

    /// Puts an unlinked entity among its siblings, ahead of `before` or else last.
    #[inline]
    pub fn link(&mut self, index: u32, before: Option<u32>) {
        self.nodes[index].next = before.into();
        let Some(first) = self.first_sibling(index).get() else {
            self.nodes[index].previous = index;
            return self.set_first_sibling(index, Link::to(index));
        };
        let previous = std::mem::replace(&mut self.nodes[before.unwrap_or(first)].previous, index);
        self.nodes[index].previous = previous;
        if before == Some(first) {
            self.set_first_sibling(index, Link::to(index));
        } else {
            self.nodes[previous].next = Link::to(index);
        }
        if !self.sibling_index.get_mut().is_empty() {
            self.sibling_index.get_mut().insert(index, before, previous);
        }
    }

    /// Takes an entity out from among its siblings.
    #[inline(always)]
    pub fn unlink(&mut self, index: u32) {
        if !self.sibling_index.get_mut().is_empty() {
            self.sibling_index.get_mut().remove(index, self.nodes[index].previous);
        }
        let Node { next, previous, .. } = self.nodes[index];
        let first = self.first_sibling(index).get().unwrap_or(index);
        self.nodes[next.get().unwrap_or(first)].previous = previous;
        if first == index {
            self.set_first_sibling(index, next);
        } else {
            self.nodes[previous].next = next;
        }
    }

    pub fn siblings_from(&self, first: Link) -> impl Iterator<Item = u32> + Clone {
        successors(first.get(), |&index| self.nodes[index].next.get())
    }

    /// The position of a linked entity among its siblings.
    pub(super) fn position(&self, index: u32) -> usize {
        let first = self.first_sibling(index);
        let near = self.siblings_from(first).take(SHORT_WALK).position(|it| it == index);
        near.unwrap_or_else(|| self.indexed(first).position(index))
    }

    /// The entity at `position` in the list that begins with `first`.
    pub(super) fn nth_sibling(&self, first: Link, position: usize) -> Option<u32> {
        let reached = self.siblings_from(first).nth(position.min(SHORT_WALK))?;
        if position <= SHORT_WALK {
            Some(reached)
        } else {
            self.indexed(first).nth(reached, position)
        }
    }

    fn indexed(&self, first: Link) -> RefMut<'_, SiblingIndex> {
        let mut index = self.sibling_index.borrow_mut();
        if !first.get().is_some_and(|first| index.contains(first)) {
            index.add_list(self.siblings_from(first));
        }
        index
    }

    /// `start` and then each of its ancestors.
    pub fn lineage(&self, start: Link) -> impl Iterator<Item = u32> + Clone {
        successors(start.get(), |&index| self.nodes[index].parent.get())
    }

    /// The entity after `current` in a parents-first walk of the subtree at `root`, leaving out
    /// what lies beneath `current` unless `descend`.
    #[inline]
    pub fn walk(&self, root: u32, current: u32, descend: bool) -> Option<u32> {
        if descend && let Some(child) = self.nodes[current].first_child.get() {
            return Some(child);
        }
        let mut below_root = self.lineage(Link::to(current)).take_while(|&index| index != root);
        below_root.find_map(|index| self.nodes[index].next.get())
    }

    /// `root` and everything beneath it, parents first.
    pub fn subtree(&self, root: u32) -> impl Iterator<Item = u32> + Clone {
        successors(Some(root), move |&current| self.walk(root, current, true))
    }

    /// Visits the subtree at `root`, parents first, going beneath those for which `visit` is true.
    #[inline]
    pub fn visit(&mut self, root: u32, mut visit: impl FnMut(&mut Tree, u32) -> bool) {
        let mut next = Some(root);
        while let Some(current) = next {
            let descend = visit(self, current);
            next = self.walk(root, current, descend);
        }
    }

    /// Whether `candidate` is `root` or lies beneath it.
    pub fn contains(&self, root: u32, candidate: u32) -> bool {
        // A path down from `root` is no longer than its subtree is large, so walking both at once
        // costs only the smaller of the two.
        self.lineage(Link::to(candidate)).zip(self.subtree(root)).any(|(index, _)| index == root)
    }
}
