//! Unloading what nothing uses.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::SeqCst;

use super::slot::{Key, Status};
use super::table::Table;

/// Frame times are `f32`, so fifty tenths of a second fall a hair short of five.
const TOLERANCE: f64 = 1e-6;

impl Table {
    /// Advances the clock by `dt`, and unloads what has been unused for `delay` seconds.
    pub(super) fn unload_expired(&mut self, dt: f64, delay: f64) {
        // A handle that was dropped during the last frame has been gone for all of this `dt`.
        if self.usage_changed.swap(false, SeqCst) {
            self.drop_cancelled();
            self.mark_unused();
        }
        self.clock += dt;
        let deadline = self.clock - delay * (1.0 - TOLERANCE);
        if self.first_unused.is_none_or(|since| since > deadline) {
            return;
        }
        let expired = self.unused_by(deadline);
        // An asset's use of its dependencies ends only now, so their own delay starts here.
        // Members of a cycle have no outermost one to wait for, and go together.
        let needed = self.dependencies_of(&expired);
        let outlasting = self.dependencies_of(expired.difference(&needed));
        for key in expired.difference(&outlasting) {
            self.retire(key, Status::Released);
        }
        for (_, entry) in self.entries.iter_mut().filter(|(key, _)| outlasting.contains(key)) {
            entry.unused_since = entry.unused_since.and(Some(self.clock));
        }
        self.usage_changed.store(true, SeqCst);
    }

    /// Unloads everything unused, and says how many assets that was.
    pub(super) fn unload_unused(&mut self) -> usize {
        self.mark_unused();
        let unused = self.unused_by(f64::INFINITY);
        for key in &unused {
            self.retire(key, Status::Released);
        }
        self.first_unused = None;
        unused.len()
    }

    fn mark_unused(&mut self) {
        let (mut held, mut touched) = (BTreeSet::new(), BTreeSet::new());
        for (key, entry) in &self.entries {
            if entry.slot.take_was_used() {
                touched.insert(key.clone());
            }
            if entry.slot.users() > 0 || self.pending.contains(key) {
                held.insert(key.clone());
            }
        }
        held.append(&mut self.dependencies_of(&held));
        touched.append(&mut self.dependencies_of(&touched));
        for (key, entry) in &mut self.entries {
            let since = entry.unused_since.filter(|_| !touched.contains(key));
            entry.unused_since = (!held.contains(key)).then(|| since.unwrap_or(self.clock));
        }
        self.first_unused = self.entries.values().filter_map(|it| it.unused_since).reduce(f64::min);
    }

    fn unused_by(&self, deadline: f64) -> BTreeSet<Key> {
        let due = |since| since <= deadline;
        let unused = self.entries.iter().filter(|(_, entry)| entry.unused_since.is_some_and(due));
        unused.map(|(key, _)| key.clone()).collect()
    }

    /// Everything that `keys` depend on, at any depth.
    fn dependencies_of<'a>(&'a self, keys: impl IntoIterator<Item = &'a Key>) -> BTreeSet<Key> {
        let mut found = BTreeSet::new();
        let mut open = Vec::from_iter(keys);
        while let Some(key) = open.pop() {
            let direct = self.entries.get(key).into_iter().flat_map(|entry| &entry.dependencies);
            open.extend(direct.filter(|&dependency| found.insert(dependency.clone())));
        }
        found
    }
}
