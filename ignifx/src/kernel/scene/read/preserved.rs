//! Keeps the keys of preserved values right while overrides edit the fields around them.

use std::collections::BTreeMap;

use ignifx_format::scene::Op;

use crate::scene::plan::Preserved;

/// Preserved values by their keys, each with a sequence number.
#[derive(Default)]
pub(super) struct PreservedValues {
    by_keys: BTreeMap<Vec<String>, (usize, Preserved)>,
    count: usize,
}

impl PreservedValues {
    #[inline]
    pub fn add(&mut self, found: Vec<Preserved>) {
        for value in found {
            self.count += 1;
            self.by_keys.insert(value.keys.clone(), (self.count, value));
        }
    }

    /// Applies an override at `keys`: drops what it replaces, shifts the indices of later list
    /// items, and adds the values that came with it. If it edits a list, `length` is that list's.
    pub fn apply_override(
        &mut self,
        mut added: Vec<Preserved>,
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
            for (sequence, mut value) in moved {
                if let Some(key) = value.keys.get_mut(last)
                    && let Some(index) = key.parse::<usize>().ok().filter(|index| *index >= at)
                {
                    *key =
                        if op == Op::Add { index + 1 } else { index.saturating_sub(1) }.to_string();
                }
                self.by_keys.insert(value.keys.clone(), (sequence, value));
            }
            added.iter_mut().for_each(|value| value.keys[last] = at.to_string());
        }
        self.add(added);
    }

    fn take_within(&mut self, keys: &[String]) -> Vec<(usize, Preserved)> {
        let from = self.by_keys.range(keys.to_vec()..).map(|(at, _)| at);
        let within = Vec::from_iter(from.take_while(|at| at.starts_with(keys)).cloned());
        within.iter().filter_map(|at| self.by_keys.remove(at)).collect()
    }

    /// In the order in which they were written.
    #[inline]
    pub fn into_list(self) -> Vec<Preserved> {
        if self.count == 0 {
            return Vec::new();
        }
        let mut all = Vec::from_iter(self.by_keys.into_values());
        all.sort_by_key(|(sequence, _)| *sequence);
        all.into_iter().map(|(_, value)| value).collect()
    }
}
