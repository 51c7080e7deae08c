//! The control-flow graph of a body, and what follows from it about each local.

pub type NodeId = usize;
pub type LocalId = usize;

pub enum Event {
    Pass,
    Declare(LocalId),
    Read(LocalId),
    /// A use by value, which may turn out to be a copy.
    Move(LocalId),
    /// A call of a method that takes it, if it is of the type that the method's name suggests.
    Offer(LocalId),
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
pub struct Around {
    pub before: Set,
    pub after: Set,
}

/// The results of the analyses, each indexed by node.
pub struct Facts {
    /// The local's value may still be used.
    pub live: Vec<Around>,
    /// The local may still be in scope at a split.
    pub crosses: Vec<Around>,
    /// On some path the local's variable is empty: moved from, never set, or resting in its slot.
    pub vacant: Vec<Around>,
    /// On some path the local has been given a value.
    pub assigned: Vec<Around>,
    /// On some path the last thing to happen to the local was not an [`Event::Offer`].
    pub unoffered: Vec<Around>,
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
            Event::Read(local) | Event::Offer(local) | Event::Move(local) => set.insert(local),
            Event::Declare(local) | Event::Write(local) => set.remove(local),
            Event::Pass | Event::Split(_) => {}
        });
        let crosses = self.backwards(locals, |event, set| match event {
            Event::Split(scope) => scope.iter().for_each(|&local| set.insert(local)),
            Event::Declare(local) => set.remove(*local),
            _ => {}
        });
        let mut vacant = self.forwards(locals, |node, event, set| {
            match event {
                Event::Declare(local) | Event::Move(local) => set.insert(*local),
                Event::Write(local) => set.remove(*local),
                Event::Split(scope) => scope.iter().for_each(|&local| set.insert(local)),
                Event::Pass | Event::Read(_) | Event::Offer(_) => {}
            }
            // What is used later was only copied; if it was not, rustc reports the user's mistake.
            set.subtract(&live[node].after);
        });
        for (vacant, live) in vacant.iter_mut().zip(&live) {
            vacant.before.subtract(&live.before);
        }
        let assigned = self.forwards(locals, |_, event, set| match *event {
            Event::Write(local) => set.insert(local),
            Event::Declare(local) => set.remove(local),
            _ => {}
        });
        let unoffered = self.forwards(locals, |_, event, set| match *event {
            // A macro that seems to read it may be giving it a new value.
            Event::Declare(local) | Event::Write(local) | Event::Read(local) => set.insert(local),
            Event::Offer(local) => set.remove(local),
            _ => {}
        });
        Facts { live, crosses, vacant, assigned, unoffered }
    }

    fn blank(&self, locals: usize) -> Vec<Around> {
        let empty = Set(vec![0; locals.div_ceil(64)]);
        vec![Around { before: empty.clone(), after: empty }; self.0.len()]
    }

    fn backwards(&self, locals: usize, transfer: impl Fn(&Event, &mut Set)) -> Vec<Around> {
        let mut facts = self.blank(locals);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (id, node) in self.0.iter().enumerate().rev() {
                let mut set = facts[id].after.clone();
                transfer(&node.event, &mut set);
                for &predecessor in &node.predecessors {
                    changed |= facts[predecessor].after.absorb(&set);
                }
                facts[id].before = set;
            }
        }
        facts
    }

    fn forwards(&self, locals: usize, transfer: impl Fn(NodeId, &Event, &mut Set)) -> Vec<Around> {
        let mut facts = self.blank(locals);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (id, node) in self.0.iter().enumerate() {
                let mut set = facts[id].before.clone();
                for &predecessor in &node.predecessors {
                    set.absorb(&facts[predecessor].after);
                }
                facts[id].before = set.clone();
                transfer(id, &node.event, &mut set);
                changed |= facts[id].after.absorb(&set);
            }
        }
        facts
    }
}

/// A set of locals.
#[derive(Clone)]
pub struct Set(Vec<u64>);

impl Set {
    pub fn has(&self, local: LocalId) -> bool {
        self.0[local / 64] & (1 << (local % 64)) != 0
    }

    fn insert(&mut self, local: LocalId) {
        self.0[local / 64] |= 1 << (local % 64);
    }

    fn remove(&mut self, local: LocalId) {
        self.0[local / 64] &= !(1 << (local % 64));
    }

    fn subtract(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= !other);
    }

    /// Adds `other`, and says whether that added anything.
    fn absorb(&mut self, other: &Self) -> bool {
        let mut grew = false;
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            grew |= other & !*word != 0;
            *word |= other;
        }
        grew
    }
}
