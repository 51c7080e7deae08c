//! Which statements of an old body are which of the new one.

use rustc_hash::FxHashMap;

use super::outline::{Kind, Node, Outline, Variable};

/// The [`Node::likeness`] from which one statement is taken for another with a typo fixed.
const ALIKE: u32 = 12;

/// Nodes of one class are the same statement, wherever they stand.
pub(super) type Class = usize;

pub(in crate::kernel) struct Alignment {
    pub(super) old: Outline,
    pub(super) new: Outline,
    /// For each old node, the new one that a diff pairs it with.
    pub(super) partners: Vec<Option<usize>>,
    pub(super) old_classes: Vec<Option<Class>>,
    pub(super) new_classes: Vec<Option<Class>>,
    /// The pairs of effects that are known by more than their shape, in order.
    pub(super) anchors: Vec<(usize, usize)>,
}

impl Alignment {
    pub fn new(old: Outline, new: Outline) -> Self {
        let (old_classes, new_classes) = (vec![None; old.nodes.len()], vec![None; new.nodes.len()]);
        let (partners, anchors) = Default::default();
        let mut this = Self { old, new, partners, old_classes, new_classes, anchors };
        this.classify(|node| node.text);
        this.classify(|node| node.unnamed);
        this.classify_reworded();
        this.partners = this.diff();
        for (old, new) in this.partners.iter().enumerate() {
            let Some(new) = *new else { continue };
            match (this.old_classes[old], this.new_classes[new]) {
                (None, None) if this.old.nodes[old].shape == this.new.nodes[new].shape => {
                    (this.old_classes[old], this.new_classes[new]) = (Some(old), Some(old));
                }
                (Some(a), Some(b)) if a == b && this.old.nodes[old].kind.is_effect() => {
                    this.anchors.push((old, new));
                }
                _ => {}
            }
        }
        this
    }

    /// Gives a class to the nodes that have none, and whose hash both bodies have.
    fn classify(&mut self, hash: impl Fn(&Node) -> u32) {
        let key = |node: &Node| (node.kind as u8, hash(node));
        let mut groups = FxHashMap::<_, [Vec<usize>; 2]>::default();
        for (side, (outline, classes)) in self.sides().into_iter().enumerate() {
            for node in unclassified(classes) {
                groups.entry(key(&outline.nodes[node])).or_default()[side].push(node);
            }
        }
        for [old, new] in groups.into_values().filter(|sides| !sides.iter().any(Vec::is_empty)) {
            old.iter().for_each(|&node| self.old_classes[node] = Some(old[0]));
            new.iter().for_each(|&node| self.new_classes[node] = Some(old[0]));
        }
    }

    fn sides(&self) -> [(&Outline, &[Option<Class>]); 2] {
        [(&self.old, &self.old_classes), (&self.new, &self.new_classes)]
    }

    /// Pairs the effects that are left, where each is the only one much like the other.
    fn classify_reworded(&mut self) {
        let [old, new] = self.sides().map(|(outline, classes)| {
            Vec::from_iter(unclassified(classes).filter(|&it| outline.nodes[it].kind.is_effect()))
        });
        let is_alike = |old: usize, new: usize| {
            let (old, new) = (&self.old.nodes[old], &self.new.nodes[new]);
            old.shape == new.shape && old.likeness(new) >= ALIKE
        };
        for &one in &old {
            if let Some(other) = only(new.iter().copied().filter(|&it| is_alike(one, it)))
                && only(old.iter().filter(|&&it| is_alike(it, other))).is_some()
            {
                (self.old_classes[one], self.new_classes[other]) = (Some(one), Some(one));
            }
        }
    }

    pub(super) fn is_same(&self, old: usize, new: usize) -> bool {
        self.old_classes[old].is_some() && self.old_classes[old] == self.new_classes[new]
    }

    /// What pairing two nodes is worth. Likeness only breaks ties.
    fn weight(&self, old: usize, new: usize) -> Option<u32> {
        let (a, b) = (&self.old.nodes[old], &self.new.nodes[new]);
        let effect = u32::from(a.kind.is_effect());
        let points = if self.is_same(old, new) {
            4 + 4 * effect
        } else if a.kind == Kind::For && self.old_classes[old].or(self.new_classes[new]).is_some() {
            // It is another loop, whose iterator would be taken for this one's.
            return None;
        } else if a.kind == b.kind && a.shape == b.shape {
            2 + effect
        } else {
            let is_container = !matches!(a.kind, Kind::Effect | Kind::Passive);
            (a.kind == b.kind && is_container || a.kind.is_yield() && b.kind.is_yield())
                .then_some(1)?
        };
        Some(points * 64 + if a.shape == b.shape { a.likeness(b) } else { 0 })
    }

    /// The heaviest common subsequence. Of equal ones it takes the earliest, so that what has been
    /// added counts as still to come.
    fn diff(&self) -> Vec<Option<usize>> {
        let (rows, columns) = (self.old.nodes.len(), self.new.nodes.len());
        let mut best = vec![vec![0; columns + 1]; rows + 1];
        let paired = |best: &[Vec<u32>], old: usize, new: usize| {
            self.weight(old, new).map(|weight| weight + best[old + 1][new + 1])
        };
        for old in (0..rows).rev() {
            for new in (0..columns).rev() {
                let apart = best[old + 1][new].max(best[old][new + 1]);
                best[old][new] = paired(&best, old, new).unwrap_or(0).max(apart);
            }
        }
        let (mut partners, mut old, mut new) = (vec![None; rows], 0, 0);
        while old < rows && new < columns {
            if paired(&best, old, new) == Some(best[old][new]) {
                partners[old] = Some(new);
                (old, new) = (old + 1, new + 1);
            } else if best[old + 1][new] == best[old][new] {
                old += 1;
            } else {
                new += 1;
            }
        }
        partners
    }

    /// The new node that is the only one of its class, if the old one is too.
    pub(super) fn twin(&self, old: usize) -> Option<usize> {
        let class = Some(self.old_classes[old]?);
        only(self.old_classes.iter().filter(|&&it| it == class))?;
        only((0..self.new_classes.len()).filter(|&new| self.new_classes[new] == class))
    }

    /// Whether the new body is mostly the old one, as after a rename.
    pub fn is_close(&self) -> bool {
        let pairs = self.partners.iter().enumerate().skip(1);
        let same = pairs.filter(|&(old, new)| new.is_some_and(|new| self.is_same(old, new)));
        let statements = self.old.nodes.len() + self.new.nodes.len() - 2;
        3 * same.count() >= statements
    }

    /// Whether so little of the old body is left that any pairing is a guess.
    pub(super) fn is_rewritten(&self) -> bool {
        let statements = self.old_classes.get(1..).unwrap_or_default();
        3 * statements.iter().flatten().count() < statements.len()
    }

    /// The old variable that a new one is, given what is in scope on both sides.
    pub(super) fn old_variable(
        &self,
        wanted: usize,
        old: &[Variable],
        new: &[Variable],
    ) -> Option<usize> {
        let Variable { node, place, name } = new[wanted];
        let named = |scope: &[Variable], name| {
            Vec::from_iter((0..scope.len()).filter(|&at| scope[at].name == name))
        };
        let (old_namesakes, namesakes) = (named(old, name), named(new, name));
        let is_loop = place == (0, 0);
        if old_namesakes.len() == namesakes.len() && !is_loop {
            return Some(old_namesakes[namesakes.iter().position(|&at| at == wanted)?]);
        }
        let is_partner = |at: &usize| self.partners[old[*at].node] == Some(node);
        let is_renamed = |at: &usize| {
            let name = old[*at].name;
            old[*at].place == place && named(old, name).len() > named(new, name).len()
        };
        let renamed = (0..old.len()).filter(is_partner).find(is_renamed);
        old_namesakes.into_iter().find(is_partner).or(renamed)
    }
}

fn unclassified(classes: &[Option<Class>]) -> impl Iterator<Item = usize> {
    (0..classes.len()).filter(|&node| classes[node].is_none())
}

pub(super) fn only<T>(mut found: impl Iterator<Item = T>) -> Option<T> {
    found.next().filter(|_| found.next().is_none())
}
