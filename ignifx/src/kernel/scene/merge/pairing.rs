//! Pairs the items of an old list with those of a new one, by a series of weaker and weaker keys.

use std::hash::Hash;

use glam::Vec3;
use rustc_hash::FxHashMap;

/// The most distances that are compared within one group. Past it, items pair in order.
const MOST_DISTANCES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) enum Side {
    Old,
    New,
}

impl Side {
    pub fn of<T>(self, [old, new]: [T; 2]) -> T {
        match self {
            Self::Old => old,
            Self::New => new,
        }
    }
}

/// The indices of the items that have one key, on each side.
pub(super) type Group = [Vec<usize>; 2];

pub(super) struct Pairs {
    /// For each new item, its old one.
    pub old_of: Vec<Option<usize>>,
    /// For each old item, whether it has a new one.
    pub is_paired: Vec<bool>,
}

impl Pairs {
    pub fn new(old: usize, new: usize) -> Self {
        Self { old_of: vec![None; new], is_paired: vec![false; old] }
    }

    /// Does nothing if either has a partner already.
    pub fn join(&mut self, old: usize, new: usize) {
        if !self.is_paired[old] && self.old_of[new].is_none() {
            (self.old_of[new], self.is_paired[old]) = (Some(old), true);
        }
    }

    pub fn unpaired(&self, side: Side) -> Vec<usize> {
        match side {
            Side::Old => (0..self.is_paired.len()).filter(|it| !self.is_paired[*it]).collect(),
            Side::New => (0..self.old_of.len()).filter(|it| self.old_of[*it].is_none()).collect(),
        }
    }

    /// The unpaired items, grouped by key. One with no key is left out.
    pub fn groups<K: Eq + Hash>(&self, key: impl Fn(Side, usize) -> Option<K>) -> Vec<Group> {
        let (old, new) = (self.unpaired(Side::Old), self.unpaired(Side::New));
        if old.is_empty() || new.is_empty() {
            return Vec::new();
        }
        let mut groups = FxHashMap::<K, Group>::default();
        for (key, at) in old.into_iter().filter_map(|at| Some((key(Side::Old, at)?, at))) {
            groups.entry(key).or_default()[0].push(at);
        }
        for at in new {
            if let Some(group) = key(Side::New, at).and_then(|key| groups.get_mut(&key)) {
                group[1].push(at);
            }
        }
        groups.into_values().collect()
    }

    /// Pairs those that have equal keys, in order.
    pub fn by<K: Eq + Hash>(&mut self, key: impl Fn(Side, usize) -> Option<K>) {
        self.groups(key).iter().for_each(|group| self.in_order(group));
    }

    pub fn in_order(&mut self, [old, new]: &Group) {
        old.iter().zip(new).for_each(|(old, new)| self.join(*old, *new));
    }

    /// If the group has kept its size, its items are taken to have kept their order. Otherwise the
    /// nearest pair first.
    pub fn by_distance(&mut self, group: &Group, position: impl Fn(Side, usize) -> Vec3) {
        let [old, new] = group;
        if old.len() == new.len() || old.len().saturating_mul(new.len()) > MOST_DISTANCES {
            return self.in_order(group);
        }
        let distance = |old, new| position(Side::Old, old).distance(position(Side::New, new));
        let all = old.iter().flat_map(|&old| new.iter().map(move |&new| (old, new)));
        let mut all = Vec::from_iter(all.map(|(old, new)| (distance(old, new), old, new)));
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all.into_iter().for_each(|(_, old, new)| self.join(old, new));
    }
}
