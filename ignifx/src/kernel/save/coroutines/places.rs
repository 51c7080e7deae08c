//! Where in its new body a saved coroutine can go on.

use rustc_hash::FxHashMap;

use super::alignment::{Alignment, Class};
use super::outline::{Kind, Side};
use crate::coroutine::support::Entry;

/// Why a place is not known to be right.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::kernel) enum Doubt {
    Repeats,
    Avoids,
    Skips,
    Elsewhere,
    Rewritten,
    Restarts,
    CutShort,
    Unchanged,
}

impl Doubt {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Repeats => "a statement that it had run is now ahead of it, and will run again",
            Self::Avoids => {
                "a statement that it had run is now ahead of its yield, so it goes on beyond that"
            }
            Self::Skips => "a statement that it had yet to run is now behind it, and will not run",
            Self::Elsewhere => "the yield that it waited at is gone, or cannot be told from others",
            Self::Rewritten => "most of its body has been rewritten",
            Self::Restarts => "what it waited for has changed, and begins again",
            Self::CutShort => "what it waited for has changed, and counts as over",
            Self::Unchanged => "what it waited for has changed, and it finishes the old wait",
        }
    }
}

#[derive(Clone, Copy)]
pub(in crate::kernel) struct Place {
    /// Of the new yield, from 1.
    pub number: u32,
    pub entry: Entry,
    pub doubt: Option<Doubt>,
}

/// How many effects would run twice, and how many not at all.
#[derive(Clone, Copy, Default, PartialEq)]
struct Cost {
    repeats: usize,
    skips: usize,
    /// Whether the effects of its branch have changed places with those of another.
    is_wrong_branch: bool,
}

/// How many effects of one class or shape are on each side.
#[derive(Clone, Copy, Default)]
struct Tally([usize; 3]);

impl std::ops::Index<Side> for Tally {
    type Output = usize;

    fn index(&self, side: Side) -> &usize {
        &self.0[side as usize]
    }
}

/// The old and the new tally of each key.
type Tallies<K> = FxHashMap<K, [Tally; 2]>;

impl Alignment {
    /// The places for a coroutine that waited at this old yield, best first.
    pub fn places(&self, number: u32) -> Vec<Place> {
        let Some(old) = self.old.yield_node(number) else { return Vec::new() };
        let (waited, old_sides) = (&self.old.nodes[old], self.old.sides(old));
        let is_action = waited.kind == Kind::Action;
        let (counterpart, is_rewritten) = (self.counterpart(old), self.is_rewritten());
        let nodes = self.old.nodes.iter().zip(&old_sides);
        let done =
            nodes.filter(|&(node, &side)| node.kind.is_effect() && side == Side::Before).count();
        let mut found = Vec::new();
        for (&new, number) in self.new.yields.iter().zip(1..) {
            let is_counterpart = Some(new) == counterpart;
            let is_alike = self.new.nodes[new].shape == waited.shape;
            let exits = self.exits(old, new);
            for entry in [Entry::Continue, Entry::Begin, Entry::Pass] {
                // An action that begins again is reported as that, and not as a repeat.
                let is_ahead = entry == Entry::Begin && !(is_counterpart && is_action);
                let cost = self.cost(old, &old_sides, new, is_ahead);
                let is_free = cost == Cost::default();
                let is_allowed = match entry {
                    _ if cost.is_wrong_branch => false,
                    // Starting over skips nothing, and here repeats no more.
                    _ if cost.skips > 0
                        && cost.repeats > 0
                        && cost.repeats + cost.skips >= done =>
                    {
                        false
                    }
                    _ if is_counterpart => true,
                    _ if cost.repeats > 0 => false,
                    Entry::Continue => self.is_same(old, new) && (is_free || exits.is_some()),
                    _ => exits.is_some(),
                };
                let keeps_wait = entry == Entry::Continue && (is_alike || is_action);
                let doubt = match entry {
                    _ if cost.repeats > 0 => Some(Doubt::Repeats),
                    _ if cost.skips > 0 => Some(Doubt::Skips),
                    _ if keeps_wait && (is_counterpart || exits == Some(0)) => None,
                    _ if !is_counterpart => Some(Doubt::Elsewhere),
                    Entry::Continue => Some(Doubt::Unchanged),
                    Entry::Begin => is_action.then_some(Doubt::Restarts),
                    Entry::Pass => Some(Doubt::CutShort),
                };
                let doubt = doubt.or(is_rewritten.then_some(Doubt::Rewritten));
                // A wait that is behind is passed, and one that is ahead is begun.
                let preference = match entry {
                    _ if keeps_wait => 0,
                    Entry::Pass if !is_counterpart && new < self.expected(old) => 1,
                    Entry::Begin => 2,
                    Entry::Continue => 3,
                    Entry::Pass => 4,
                };
                let loss = (cost.repeats > 0, cost.repeats + cost.skips);
                let rank = (loss, !is_counterpart, !keeps_wait, exits, new, preference);
                found.extend(is_allowed.then_some((rank, Place { number, entry, doubt })));
            }
        }
        found.sort_by_key(|&(rank, _)| rank);
        let own = found.iter().find(|((_, is_other, ..), _)| !is_other).map(|&(rank, _)| rank.0);
        match own {
            // If only a variable is lacking, starting over loses less than jumping ahead.
            Some((false, 0)) => found.retain(|(rank, _)| rank.0 == (false, 0)),
            Some((true, _)) => {
                let others = found.iter_mut().filter(|(rank, _)| !rank.0.0);
                others.for_each(|(_, place)| place.doubt = Some(Doubt::Avoids));
            }
            _ => {}
        }
        found.into_iter().map(|(_, place)| place).collect()
    }

    /// The number that an old yield has in the new body.
    pub(super) fn new_number(&self, number: u32) -> Option<u32> {
        let new = self.counterpart(self.old.yield_node(number)?)?;
        self.new.yields.iter().zip(1..).find(|&(&it, _)| it == new).map(|(_, number)| number)
    }

    /// The new checkpoints that would have been passed on the way to an old yield, the latest first.
    pub(super) fn added_checkpoints(&self, number: u32) -> impl Iterator<Item = u32> {
        let old = self.old.yield_node(number);
        let is_passed = move |new: usize| {
            self.new.nodes[new].kind == Kind::Checkpoint
                && self.new_classes[new].is_none()
                && old.is_some_and(|old| new < self.expected(old) && self.enters_nothing(old, new))
        };
        let numbers = (1..=self.new.yields.len() as u32).rev();
        numbers.filter(move |&number| self.new.yield_node(number).is_some_and(is_passed))
    }

    pub(super) fn counterpart(&self, old: usize) -> Option<usize> {
        let (twin, is_wait) = (self.twin(old), self.old.nodes[old].kind == Kind::Wait);
        let found = if is_wait { self.partners[old].or(twin) } else { twin.or(self.partners[old]) };
        found.filter(|&new| self.new.nodes[new].kind.is_yield())
    }

    /// The first new node that follows all that came before `old`.
    fn expected(&self, old: usize) -> usize {
        let behind = self.partners[..old].iter().rev().flatten().next().map_or(0, |new| new + 1);
        self.counterpart(old).unwrap_or(behind)
    }

    /// Whether every branch and loop around `new` is one that was around `old`.
    fn enters_nothing(&self, old: usize, new: usize) -> bool {
        let is_old = |new| self.old.around(old).any(|it| self.partners[it] == Some(new));
        self.new.around(new).all(|it| self.new.nodes[it].kind == Kind::Block || is_old(it))
    }

    /// How many of the nodes around `old` a jump to `new` leaves. It is `None` if it would enter a
    /// branch whose condition was never tested, or leave a loop that is under way.
    fn exits(&self, old: usize, new: usize) -> Option<usize> {
        let kept = self.old.around(old).filter_map(|it| self.partners[it]);
        let left = Vec::from_iter(kept.filter(|&it| self.new.around(new).all(|own| own != it)));
        let leaves_loop = left.iter().any(|&it| self.new.nodes[it].kind.is_loop());
        (self.enters_nothing(old, new) && !leaves_loop).then_some(left.len())
    }

    fn cost(&self, old: usize, old_sides: &[Side], new: usize, is_ahead: bool) -> Cost {
        let mut new_sides = self.new.sides(new);
        if is_ahead {
            new_sides[new] = Side::After;
        }
        let outlines = [(&self.old, old_sides), (&self.new, &new_sides[..])];
        let classes = [&self.old_classes, &self.new_classes];
        // Between the anchors on either side of the yield, a statement that is new may be one that
        // has run, reworded.
        let next = self.anchors.partition_point(|&(it, _)| it <= old);
        let start = next.checked_sub(1).map_or((0, 0), |last| self.anchors[last]);
        let end = self.anchors.get(next).copied().unwrap_or((usize::MAX, usize::MAX));
        let hunks = [start.0 + 1..end.0, start.1 + 1..end.1];

        let (mut by_class, mut by_shape) = (Tallies::<Class>::default(), Tallies::<u32>::default());
        for (body, (outline, sides)) in outlines.into_iter().enumerate() {
            let nodes = outline.nodes.iter().zip(sides).enumerate();
            for (index, (node, &side)) in nodes.filter(|(_, (node, _))| node.kind.is_effect()) {
                if let Some(class) = classes[body][index] {
                    by_class.entry(class).or_default()[body].0[side as usize] += 1;
                }
                if hunks[body].contains(&index) {
                    by_shape.entry(node.shape).or_default()[body].0[side as usize] += 1;
                }
            }
        }
        let (mut cost, mut moves) = (Cost::default(), [false; 2]);
        for [old, new] in by_class.into_values() {
            let went = |from, to| new[from] < old[from] && new[to] > old[to];
            moves[0] |= went(Side::After, Side::Apart);
            moves[1] |= went(Side::Apart, Side::After);
            let not_ahead = |tally: Tally| tally[Side::Before] + tally[Side::Apart];
            let left_behind = old[Side::Before].saturating_sub(new[Side::Before]);
            cost.repeats += new[Side::After].saturating_sub(old[Side::After]).min(left_behind);
            let gained = not_ahead(new).saturating_sub(not_ahead(old));
            cost.skips += old[Side::After].saturating_sub(new[Side::After]).min(gained);
        }
        cost.is_wrong_branch = moves == [true; 2];
        for [old, new] in by_shape.into_values() {
            let gained = new[Side::After].saturating_sub(old[Side::After]).min(old[Side::Before]);
            let lost = old[Side::Before].saturating_sub(new[Side::Before]).min(new[Side::After]);
            cost.repeats += gained.max(lost);
        }
        cost
    }
}
