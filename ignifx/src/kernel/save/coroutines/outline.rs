//! A body's statements and their nesting, as `coroutine!` hashed them. `docs/save-files.md` has the
//! format.

use std::ops::Range;

use crate::Result;
use crate::capture::impossible;
use crate::coroutine::support::Local;

/// Aligning takes time and memory by the product of two lengths.
const MAX_NODES: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Block,
    /// A statement that may change something.
    Effect,
    Passive,
    /// A yield that may change something, as a sub-coroutine does.
    Action,
    Wait,
    Checkpoint,
    /// An `if` or a `match`, whose children are its branches.
    Choice,
    Branch,
    Loop,
    For,
}

impl Kind {
    pub fn is_yield(self) -> bool {
        matches!(self, Self::Action | Self::Wait | Self::Checkpoint)
    }

    pub fn is_effect(self) -> bool {
        matches!(self, Self::Effect | Self::Action)
    }

    pub fn is_loop(self) -> bool {
        matches!(self, Self::Loop | Self::For)
    }
}

pub(super) struct Node {
    pub kind: Kind,
    parent: Option<usize>,
    /// Itself and all that it contains.
    extent: Range<usize>,
    /// Of its tokens as written, without the names of variables, and without literals too.
    pub text: u32,
    pub unnamed: u32,
    pub shape: u32,
    /// A MinHash of its strings.
    sketch: u64,
    /// The variables that it binds.
    names: Vec<String>,
}

impl Node {
    /// How alike their strings are, from 0 to 16.
    pub fn likeness(&self, other: &Self) -> u32 {
        (0..16).filter(|lane| (self.sketch ^ other.sketch) >> (4 * lane) & 15 == 0).count() as u32
    }
}

/// Where a node is, seen from a yield.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Before,
    After,
    /// In another branch of a choice that the yield is in.
    Apart,
}

/// A variable, by the node that binds it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Variable<'a> {
    pub node: usize,
    /// Its place among those of the node, and how many they are.
    pub place: (usize, usize),
    pub name: &'a str,
}

/// The nodes are in the order of the source. The first is the function, which binds the arguments.
pub(in crate::kernel) struct Outline {
    pub(super) nodes: Vec<Node>,
    pub(super) yields: Vec<usize>,
}

impl Outline {
    pub fn parse(text: &str) -> Result<Self> {
        let (mut nodes, mut open) = (Vec::<Node>::new(), Vec::new());
        for line in text.lines().take(MAX_NODES + 1) {
            let index = nodes.len();
            let fits = |depth: usize| depth <= open.len() && (depth == 0) == (index == 0);
            let read =
                read_node(line, index).filter(|&(depth, _)| fits(depth) && index < MAX_NODES);
            let (depth, node) = read.ok_or_else(|| impossible("an impossible outline"))?;
            open.truncate(depth);
            open.iter().for_each(|&around: &usize| nodes[around].extent.end = index + 1);
            nodes.push(Node { parent: open.last().copied(), ..node });
            open.push(index);
        }
        if nodes.is_empty() {
            return Err(impossible("an empty outline"));
        }
        let yields = (0..nodes.len()).filter(|&index| nodes[index].kind.is_yield()).collect();
        Ok(Self { nodes, yields })
    }

    /// The node of the yield with this number, from 1.
    pub(super) fn yield_node(&self, number: u32) -> Option<usize> {
        self.yields.get(number.checked_sub(1)? as usize).copied()
    }

    /// What is around a node, innermost first.
    pub(super) fn around(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.nodes[node].parent, |&node| self.nodes[node].parent)
    }

    /// The side of every node. The yield itself is [`Side::Before`].
    pub(super) fn sides(&self, at: usize) -> Vec<Side> {
        let side = |node: usize| if node <= at { Side::Before } else { Side::After };
        let mut sides = Vec::from_iter((0..self.nodes.len()).map(side));
        for (branch, choice) in self.around(at).zip(self.around(at).skip(1)) {
            if self.nodes[choice].kind == Kind::Choice {
                let (own, all) = (&self.nodes[branch].extent, &self.nodes[choice].extent);
                sides[choice + 1..own.start].fill(Side::Apart);
                sides[own.end..all.end].fill(Side::Apart);
            }
        }
        sides
    }

    /// The hashes of the statements that may use what was evaluated before a yield, in mid-expression.
    pub(super) fn consumers(&self, number: u32) -> Vec<u32> {
        let nodes = self
            .yield_node(number)
            .into_iter()
            .flat_map(|at| [at].into_iter().chain(self.around(at)));
        let next = |node: usize| {
            let later = self.nodes[node].extent.end..self.nodes.len();
            let siblings = later.take_while(|&it| self.nodes[it].parent >= self.nodes[node].parent);
            siblings.map(|it| &self.nodes[it]).find(|it| !it.kind.is_yield()).map(|it| it.text)
        };
        nodes.filter_map(next).collect()
    }

    /// How many of the `for` loops before this node yield.
    pub(super) fn position_of_loop(&self, node: usize) -> usize {
        let yields = |node: &&Node| self.yields.iter().any(|it| node.extent.contains(it));
        self.nodes[..node].iter().filter(|it| it.kind == Kind::For).filter(yields).count()
    }

    /// The variables in scope at a yield, or for 0 at the start, in order of declaration. A `for`
    /// binds its iterator too.
    pub(super) fn scope(&self, number: u32) -> Vec<Variable<'_>> {
        let (at, mut scope) = (self.yield_node(number).unwrap_or(0), Vec::new());
        for (index, node) in self.nodes.iter().enumerate().take(at + 1) {
            let is_statement = matches!(node.kind, Kind::Effect | Kind::Passive);
            let owner = node.parent.filter(|_| is_statement).unwrap_or(index);
            if self.nodes[owner].extent.contains(&at) {
                let iterator = (node.kind == Kind::For).then_some((Local::LOOP, (0, 0)));
                let names = node.names.iter().enumerate();
                let names = names.map(|(place, name)| (name.as_str(), (place, node.names.len())));
                let all = iterator.into_iter().chain(names);
                scope.extend(all.map(|(name, place)| Variable { node: index, place, name }));
            }
        }
        scope
    }
}

/// The depth, and the node with nothing around or inside it.
fn read_node(line: &str, index: usize) -> Option<(usize, Node)> {
    let mut words = line.split(' ');
    let depth = words.next()?.parse().ok()?;
    let kind = match words.next()? {
        "k" => Kind::Block,
        "s" => Kind::Effect,
        "p" => Kind::Passive,
        "y" => Kind::Action,
        "w" => Kind::Wait,
        "c" => Kind::Checkpoint,
        "i" => Kind::Choice,
        "b" => Kind::Branch,
        "l" => Kind::Loop,
        "f" => Kind::For,
        _ => return None,
    };
    let mut hash = || u64::from_str_radix(words.next()?, 16).ok();
    let (text, unnamed, shape, sketch) = (hash()? as u32, hash()? as u32, hash()? as u32, hash()?);
    let (extent, names) = (index..index + 1, words.map(str::to_owned).collect());
    Some((depth, Node { kind, parent: None, extent, text, unnamed, shape, sketch, names }))
}
