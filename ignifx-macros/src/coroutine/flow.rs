//! The control-flow graph of a body, and what follows from it about each local.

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
    Split(Vec<LocalId>),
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
            unvisited.extend(earlier.filter(|&&it| !std::mem::replace(&mut leads[it], true)));
        }
        leads
    }

    pub fn analyse(&self, locals: usize) -> Facts {
        let live = self.backwards(locals, |event, set| match *event {
            Event::Read(local) | Event::MaybeMove(local) | Event::Move(local) => set.insert(local),
            Event::Declare(local) | Event::Write(local) => set.remove(local),
            Event::Pass | Event::Split(_) => {}
        });
        let crosses_split = self.backwards(locals, |event, set| match event {
            Event::Split(scope) => scope.iter().for_each(|&local| set.insert(local)),
            Event::Declare(local) => set.remove(*local),
            _ => {}
        });
        let mut maybe_empty = self.forwards(locals, |node, event, set| {
            match event {
                Event::Declare(local) | Event::Move(local) => set.insert(*local),
                Event::Write(local) => set.remove(*local),
                Event::Split(scope) => scope.iter().for_each(|&local| set.insert(local)),
                Event::Pass | Event::Read(_) | Event::MaybeMove(_) => {}
            }
            // What is used later was only copied; if it was not, rustc reports the user's mistake.
            set.difference_with(&live[node].after);
        });
        for (maybe_empty, live) in maybe_empty.iter_mut().zip(&live) {
            maybe_empty.before.difference_with(&live.before);
        }
        let assigned = self.forwards(locals, |_, event, set| match *event {
            Event::Write(local) => set.insert(local),
            Event::Declare(local) => set.remove(local),
            _ => {}
        });
        let not_maybe_moved = self.forwards(locals, |_, event, set| match *event {
            // A macro that seems to read it may be giving it a new value.
            Event::Declare(local) | Event::Write(local) | Event::Read(local) => set.insert(local),
            Event::MaybeMove(local) => set.remove(local),
            _ => {}
        });
        Facts { live, crosses_split, maybe_empty, assigned, not_maybe_moved }
    }

    fn blank(&self, locals: usize) -> Vec<NodeFacts> {
        let empty = Set::with_capacity(locals);
        vec![NodeFacts { before: empty.clone(), after: empty }; self.0.len()]
    }

    fn backwards(&self, locals: usize, transfer: impl Fn(&Event, &mut Set)) -> Vec<NodeFacts> {
        let mut facts = self.blank(locals);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (id, node) in self.0.iter().enumerate().rev() {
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
        locals: usize,
        transfer: impl Fn(NodeId, &Event, &mut Set),
    ) -> Vec<NodeFacts> {
        let mut facts = self.blank(locals);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (id, node) in self.0.iter().enumerate() {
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
