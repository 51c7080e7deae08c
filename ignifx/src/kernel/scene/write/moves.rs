//! Matches the items of a list before and after an edit. Items have no ids, so this goes by
//! content.

use std::collections::{BTreeMap, BTreeSet};

use ignifx_format::Data;
use rustc_hash::FxHashMap;

/// Where each item of `old` is in `new`. Equal items are paired first, then records that share
/// members with no other, and what is left goes by position.
pub(super) fn moves(old: &[Data], new: &[Data]) -> Vec<Option<usize>> {
    let mut pairs = Pairs { to: vec![None; old.len()], free: (0..new.len()).collect() };
    let forwards = (0..old.len()).zip(0..new.len());
    let backwards = (0..old.len()).rev().zip((0..new.len()).rev());
    let is_equal = |(from, to): &(usize, usize)| old[*from] == new[*to];
    if old.len() == new.len() {
        forwards.filter(is_equal).for_each(|(from, to)| pairs.join(from, to));
    } else {
        let ends = forwards.take_while(is_equal).chain(backwards.take_while(is_equal));
        ends.for_each(|(from, to)| pairs.join(from, to));
    }

    let mut equal = FxHashMap::<&Data, Vec<usize>>::default();
    pairs.free.iter().rev().for_each(|to| equal.entry(&new[*to]).or_default().push(*to));
    for from in pairs.unpaired() {
        if let Some(to) = equal.get_mut(&old[from]).and_then(Vec::pop) {
            pairs.join(from, to);
        }
    }

    pairs.join_alike(old, new);

    let mut next = 0;
    for from in 0..old.len() {
        pairs.join(from, next);
        next = pairs.to[from].map_or(next, |to| to + 1);
    }
    pairs.to
}

struct Pairs {
    to: Vec<Option<usize>>,
    free: BTreeSet<usize>,
}

impl Pairs {
    /// Pairs the two, unless either is paired already.
    fn join(&mut self, from: usize, to: usize) {
        self.to[from] = self.to[from].or_else(|| self.free.take(&to));
    }

    fn unpaired(&self) -> Vec<usize> {
        (0..self.to.len()).filter(|from| self.to[*from].is_none()).collect()
    }

    /// Pairs records by vote: a member that only one old and one new record have counts for that
    /// pair.
    fn join_alike(&mut self, old: &[Data], new: &[Data]) {
        let before = unique_members(old, self.unpaired());
        let mut votes = BTreeMap::<_, usize>::new();
        for (member, to) in unique_members(new, self.free.iter().copied()) {
            if let Some(pair) = before.get(&member).copied().flatten().zip(to) {
                *votes.entry(pair).or_default() += 1;
            }
        }
        let mut votes = Vec::from_iter(votes);
        votes.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        votes.into_iter().for_each(|((from, to), _)| self.join(from, to));
    }
}

/// Each member of the chosen records, with its record unless several have it.
fn unique_members(
    items: &[Data],
    chosen: impl IntoIterator<Item = usize>,
) -> FxHashMap<(&str, &Data), Option<usize>> {
    let mut owners = FxHashMap::default();
    for at in chosen {
        let Data::Object(members) = &items[at] else { continue };
        for (key, value) in members {
            owners.entry((&**key, value)).and_modify(|it| *it = None).or_insert(Some(at));
        }
    }
    owners
}
