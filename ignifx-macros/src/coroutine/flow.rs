//! The control-flow graph of a body, and what follows from it about each local.

use std::mem::{replace, take};

use fixedbitset::FixedBitSet;

pub type NodeId = usize;
pub type LocalId = usize;
/// A set of locals.
pub type Set = FixedBitSet;

pub enum Event {
    Pass,
    Declare(LocalId),
    Read(LocalId),
    /// A use by value, which may turn out to be a copy.
    Move(LocalId),
    /// A method call that moves it if its type is the one that the name suggests, as `take` does
    /// for an iterator but not for an `Option`.
    MaybeMove(LocalId),
    Write(LocalId),
    /// The start of an arm, with the locals in scope there.
    Split(Set),
}

struct Node {
    event: Event,
    predecessors: Vec<NodeId>,
}

#[derive(Default)]
pub struct Graph(Vec<Node>);

/// What holds on entry to a node, and on leaving it.
#[derive(Clone)]
pub struct NodeFacts {
    pub before: Set,
    pub after: Set,
}

/// The results of the analyses, each indexed by node.
pub struct Facts {
    /// The local's value may still be used.
    pub live: Vec<NodeFacts>,
    /// The local may still be in scope at a split.
    pub crosses_split: Vec<NodeFacts>,
    /// On some path the local's variable is empty: moved from, never set, or stored in its slot.
    pub maybe_empty: Vec<NodeFacts>,
    /// On some path the local has been given a value.
    pub assigned: Vec<NodeFacts>,
    /// On some path the last thing to happen to the local was not an [`Event::MaybeMove`].
    pub not_maybe_moved: Vec<NodeFacts>,
}

impl Graph {
    pub fn add(&mut self, event: Event, predecessor: Option<NodeId>) -> NodeId {
        self.0.push(Node { event, predecessors: predecessor.into_iter().collect() });
        self.0.len() - 1
    }

    pub fn connect(&mut self, from: NodeId, to: NodeId) {
        self.0[to].predecessors.push(from);
    }

    pub fn set_event(&mut self, node: NodeId, event: Event) {
        self.0[node].event = event;
    }

    /// For each node, whether one of `targets` can follow it.
    pub fn leads_to(&self, targets: impl Iterator<Item = NodeId>) -> Vec<bool> {
        let (mut leads, mut unvisited) = (vec![false; self.0.len()], Vec::from_iter(targets));
        while let Some(node) = unvisited.pop() {
            let earlier = self.0[node].predecessors.iter();
            unvisited.extend(earlier.filter(|&&it| !replace(&mut leads[it], true)));
        }
        leads
    }

    pub fn analyse(&self, locals: usize) -> Facts {
        let order = &self.order();
        let live = self.backwards(order, locals, |event, set| match *event {
            Event::Read(local) | Event::MaybeMove(local) | Event::Move(local) => set.insert(local),
            Event::Declare(local) | Event::Write(local) => set.remove(local),
            Event::Pass | Event::Split(_) => {}
        });
        let crosses_split = self.backwards(order, locals, |event, set| match event {
            Event::Split(scope) => set.union_with(scope),
            Event::Declare(local) => set.remove(*local),
            _ => {}
        });
        let mut maybe_empty = self.forwards(order, locals, |node, event, set| {
            match event {
                Event::Declare(local) | Event::Move(local) => set.insert(*local),
                Event::Write(local) => set.remove(*local),
                Event::Split(scope) => set.union_with(scope),
                Event::Pass | Event::Read(_) | Event::MaybeMove(_) => {}
            }
            // What is used later was only copied; if it was not, rustc reports the user's mistake.
            set.difference_with(&live[node].after);
        });
        for (maybe_empty, live) in maybe_empty.iter_mut().zip(&live) {
            maybe_empty.before.difference_with(&live.before);
        }
        let assigned = self.forwards(order, locals, |_, event, set| match *event {
            Event::Write(local) => set.insert(local),
            Event::Declare(local) => set.remove(local),
            _ => {}
        });
        let not_maybe_moved = self.forwards(order, locals, |_, event, set| match *event {
            // A macro that seems to read it may be giving it a new value.
            Event::Declare(local) | Event::Write(local) | Event::Read(local) => set.insert(local),
            Event::MaybeMove(local) => set.remove(local),
            _ => {}
        });
        Facts { live, crosses_split, maybe_empty, assigned, not_maybe_moved }
    }

    /// The nodes, each after its predecessors but for one in each loop. In this order, the passes
    /// that an analysis needs depend on how deep loops nest and not on how many there are.
    fn order(&self) -> Vec<NodeId> {
        let mut successors = vec![Vec::new(); self.0.len()];
        for (id, node) in self.0.iter().enumerate() {
            node.predecessors.iter().for_each(|&earlier| successors[earlier].push(id));
        }
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.0.len()]);
        for root in 0..self.0.len() {
            let mut path = Vec::from_iter((!replace(&mut is_seen[root], true)).then_some(root));
            while let Some(&node) = path.last() {
                match successors[node].pop() {
                    Some(next) => path.extend((!replace(&mut is_seen[next], true)).then_some(next)),
                    None => order.extend(path.pop()),
                }
            }
        }
        order.reverse();
        order
    }

    fn blank(&self, locals: usize) -> Vec<NodeFacts> {
        let empty = Set::with_capacity(locals);
        vec![NodeFacts { before: empty.clone(), after: empty }; self.0.len()]
    }

    fn backwards(
        &self,
        order: &[NodeId],
        locals: usize,
        transfer: impl Fn(&Event, &mut Set),
    ) -> Vec<NodeFacts> {
        let mut facts = self.blank(locals);
        let mut changed = true;
        while take(&mut changed) {
            for &id in order.iter().rev() {
                let node = &self.0[id];
                let mut set = facts[id].after.clone();
                transfer(&node.event, &mut set);
                for &predecessor in &node.predecessors {
                    changed |= grow(&mut facts[predecessor].after, &set);
                }
                facts[id].before = set;
            }
        }
        facts
    }

    fn forwards(
        &self,
        order: &[NodeId],
        locals: usize,
        transfer: impl Fn(NodeId, &Event, &mut Set),
    ) -> Vec<NodeFacts> {
        let mut facts = self.blank(locals);
        let mut changed = true;
        while take(&mut changed) {
            for &id in order {
                let node = &self.0[id];
                let mut set = facts[id].before.clone();
                for &predecessor in &node.predecessors {
                    set.union_with(&facts[predecessor].after);
                }
                facts[id].before = set.clone();
                transfer(id, &node.event, &mut set);
                changed |= grow(&mut facts[id].after, &set);
            }
        }
        facts
    }
}

/// Adds `other` to `set`, and says whether that added anything.
fn grow(set: &mut Set, other: &Set) -> bool {
    let is_larger = !other.is_subset(set);
    set.union_with(other);
    is_larger
}
