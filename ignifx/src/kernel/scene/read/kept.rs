//! Follows what a component's fields cannot hold through the overrides of those fields.

use std::collections::BTreeMap;

use ignifx_format::scene::Op;

use crate::scene::plan::Kept;

/// By their keys, each with its turn.
#[derive(Default)]
pub(super) struct KeptValues {
    by_keys: BTreeMap<Vec<String>, (usize, Kept)>,
    turns: usize,
}

impl KeptValues {
    #[inline]
    pub fn add(&mut self, found: Vec<Kept>) {
        for kept in found {
            self.turns += 1;
            self.by_keys.insert(kept.keys.clone(), (self.turns, kept));
        }
    }

    /// Takes in an override at `keys`, whose value has `brought` more. `length` is that of the list
    /// that it edits, if it edits one.
    pub fn follow(
        &mut self,
        mut brought: Vec<Kept>,
        op: Op,
        keys: &[String],
        length: Option<usize>,
    ) {
        let last = keys.len() - 1;
        if op != Op::Add || length.is_none() {
            self.take_within(keys);
        }
        if let Some(length) = length.filter(|_| op != Op::Replace) {
            let at = keys[last].parse().unwrap_or(length);
            let moved = if at < length { self.take_within(&keys[..last]) } else { Vec::new() };
            for (turn, mut kept) in moved {
                if let Some(key) = kept.keys.get_mut(last)
                    && let Some(index) = key.parse::<usize>().ok().filter(|index| *index >= at)
                {
                    *key =
                        if op == Op::Add { index + 1 } else { index.saturating_sub(1) }.to_string();
                }
                self.by_keys.insert(kept.keys.clone(), (turn, kept));
            }
            brought.iter_mut().for_each(|kept| kept.keys[last] = at.to_string());
        }
        self.add(brought);
    }

    fn take_within(&mut self, keys: &[String]) -> Vec<(usize, Kept)> {
        let from = self.by_keys.range(keys.to_vec()..).map(|(at, _)| at);
        let within = Vec::from_iter(from.take_while(|at| at.starts_with(keys)).cloned());
        within.iter().filter_map(|at| self.by_keys.remove(at)).collect()
    }

    /// In the order in which they were written.
    #[inline]
    pub fn into_list(self) -> Vec<Kept> {
        if self.turns == 0 {
            return Vec::new();
        }
        let mut all = Vec::from_iter(self.by_keys.into_values());
        all.sort_by_key(|(turn, _)| *turn);
        all.into_iter().map(|(_, kept)| kept).collect()
    }
}
