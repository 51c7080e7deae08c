//! Positions within long lists of siblings, in logarithmic time.
//!
//! A list is indexed once it has been asked about beyond its first few members. It is then also a
//! splay tree, in the same order, whose nodes count what lies beneath them. Any member leads to
//! the root, so nothing else names a tree.

use crate::kernel::world::storage::Link;

const LEFT: usize = 0;
const RIGHT: usize = 1;

#[derive(Clone, Copy)]
struct Node {
    parent: Link,
    children: [Link; 2],
    /// Of its subtree; 0 if its list is not indexed.
    size: u32,
}

const UNINDEXED: Node = Node { parent: Link::NONE, children: [Link::NONE; 2], size: 0 };

/// A cache. Of each list it has all the members or none.
#[derive(Default)]
pub(super) struct SiblingIndex {
    /// By entity slot, and grown on demand.
    nodes: Vec<Node>,
    edits_since_query: usize,
}

impl SiblingIndex {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub(super) fn contains(&self, slot: u32) -> bool {
        self.nodes.get(slot as usize).is_some_and(|node| node.size > 0)
    }

    /// Indexes a whole list.
    pub(super) fn add_list(&mut self, slots: impl Iterator<Item = u32>) {
        slots.fold(Link::NONE, |earlier, slot| {
            self.join(earlier, slot, Link::NONE);
            Link::to(slot)
        });
    }

    pub(super) fn position(&mut self, slot: u32) -> usize {
        self.edits_since_query = 0;
        self.splay(slot);
        self.size(self.node(slot).children[LEFT]) as usize
    }

    /// The entity at `position` in the list of `member`.
    pub(super) fn nth(&mut self, member: u32, mut position: usize) -> Option<u32> {
        self.edits_since_query = 0;
        self.splay(member);
        if position >= self.node(member).size as usize {
            return None;
        }
        let mut slot = member;
        loop {
            let [left, right] = self.node(slot).children;
            let before = self.size(left) as usize;
            if position == before {
                self.splay(slot);
                return Some(slot);
            }
            slot = if position < before { left } else { right }.get()?;
            position = position.checked_sub(before + 1).unwrap_or(position);
        }
    }

    /// Puts `slot` ahead of `before`, or else after `last`, if their list is indexed.
    #[cold]
    pub(super) fn insert(&mut self, slot: u32, before: Option<u32>, last: u32) {
        if !self.contains(last) {
            return;
        }
        self.splay(before.unwrap_or(last));
        let left = before.map_or(Link::to(last), |before| {
            let [left, right] = self.node(before).children;
            self.join(Link::NONE, before, right);
            left
        });
        self.join(left, slot, before.into());
        self.count_edit();
    }

    /// `previous` is the sibling ahead of it, if there is one.
    #[cold]
    pub(super) fn remove(&mut self, slot: u32, previous: u32) {
        if !self.contains(slot) {
            return;
        }
        self.splay(slot);
        let [left, right] = std::mem::replace(self.node_mut(slot), UNINDEXED).children;
        self.set_parent(left, Link::NONE);
        self.set_parent(right, Link::NONE);
        if left != Link::NONE {
            self.splay(previous);
            self.join(self.node(previous).children[LEFT], previous, right);
        }
        self.count_edit();
    }

    /// Gives up once keeping the index has cost as much as making it again would, so that one
    /// question does not slow every later spawn.
    fn count_edit(&mut self) {
        self.edits_since_query += 1;
        if self.edits_since_query > self.nodes.len() {
            self.nodes.clear();
        }
    }

    /// Makes `slot` a root over these two trees.
    fn join(&mut self, left: Link, slot: u32, right: Link) {
        self.nodes.resize(self.nodes.len().max(slot as usize + 1), UNINDEXED);
        let size = self.size(left) + 1 + self.size(right);
        *self.node_mut(slot) = Node { parent: Link::NONE, children: [left, right], size };
        self.set_parent(left, Link::to(slot));
        self.set_parent(right, Link::to(slot));
    }

    /// Makes `slot` the root, and about halves the depth of all that lay above it.
    fn splay(&mut self, slot: u32) {
        while let Some(parent) = self.node(slot).parent.get() {
            if let Some(grandparent) = self.node(parent).parent.get() {
                let in_line = self.side(slot, parent) == self.side(parent, grandparent);
                self.rotate(if in_line { parent } else { slot });
            }
            self.rotate(slot);
        }
    }

    /// Lifts `slot` above its parent.
    fn rotate(&mut self, slot: u32) {
        let Node { parent, children, size } = self.node(slot);
        let Some(parent) = parent.get() else { return };
        let (side, above) = (self.side(slot, parent), self.node(parent));
        let inner = children[1 - side];
        if let Some(grandparent) = above.parent.get() {
            let side = self.side(parent, grandparent);
            self.node_mut(grandparent).children[side] = Link::to(slot);
        }
        self.set_parent(inner, Link::to(parent));
        let rest = above.size - size + self.size(inner);
        let lowered = self.node_mut(parent);
        (lowered.parent, lowered.children[side], lowered.size) = (Link::to(slot), inner, rest);
        let lifted = self.node_mut(slot);
        (lifted.parent, lifted.size) = (above.parent, above.size);
        lifted.children[1 - side] = Link::to(parent);
    }

    fn side(&self, slot: u32, parent: u32) -> usize {
        if self.node(parent).children[LEFT] == Link::to(slot) { LEFT } else { RIGHT }
    }

    fn size(&self, tree: Link) -> u32 {
        tree.get().map_or(0, |slot| self.node(slot).size)
    }

    fn set_parent(&mut self, tree: Link, parent: Link) {
        if let Some(slot) = tree.get() {
            self.node_mut(slot).parent = parent;
        }
    }

    fn node(&self, slot: u32) -> Node {
        self.nodes[slot as usize]
    }

    fn node_mut(&mut self, slot: u32) -> &mut Node {
        &mut self.nodes[slot as usize]
    }
}
