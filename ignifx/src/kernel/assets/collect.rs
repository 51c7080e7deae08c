//! Unloading what nothing uses.
//!
//! An asset is *held* while it has a handle or a load under way, or a held asset depends on it.
//! Only those whose use has changed are looked at again, with what they depend on.

use std::collections::{BTreeMap, BTreeSet};

use super::slot::{Changes, Key, Status};
use super::table::Table;

/// Frame times are `f32`, so fifty tenths of a second fall a hair short of five.
const TOLERANCE: f64 = 1e-6;

#[derive(Default)]
pub(super) struct Usage {
    pub(super) changes: Changes,
    /// Seconds of frame time.
    clock: f64,
    /// How many held assets depend on each, which need not be in the table.
    holders: BTreeMap<Key, usize>,
    /// By the bits of `unused_since`, which sort as the times do, since none is negative.
    unused: BTreeSet<(u64, Key)>,
}

impl Table {
    /// Advances the clock by `dt`, and unloads what has been unused for `delay` seconds.
    pub(super) fn unload_expired(&mut self, dt: f64, delay: f64) {
        // A handle that was dropped during the last frame has been gone for all of this `dt`.
        self.review_changes();
        self.usage.clock += dt;
        let expired = self.unused_by(self.usage.clock - delay * (1.0 - TOLERANCE));
        if expired.is_empty() {
            return;
        }
        // An asset's use of its dependencies ends only now, so their own delay starts here.
        // Members of a cycle have no outermost one to wait for, and go together.
        let needed = self.unused_dependencies_of(&expired);
        let outlasting = self.unused_dependencies_of(expired.difference(&needed));
        for key in expired.difference(&outlasting) {
            self.retire(key, Status::Released);
        }
        outlasting.iter().for_each(|key| self.set_unused(key, true));
    }

    /// Unloads everything unused, and says how many assets that was.
    pub(super) fn unload_unused(&mut self) -> usize {
        self.review_changes();
        let unused = self.unused_by(f64::INFINITY);
        for key in &unused {
            self.retire(key, Status::Released);
        }
        unused.len()
    }

    /// Has `key` and its dependencies looked at again. It comes ahead of any change to those.
    pub(super) fn reconsider(&mut self, key: &Key) {
        let mut open = vec![key.clone()];
        self.let_go(key, &mut open);
        self.usage.changes.lock().append(&mut open);
    }

    /// Starts the asset's delay now, or calls it off.
    pub(super) fn set_unused(&mut self, key: &Key, is_unused: bool) {
        let Some(entry) = self.entries.get_mut(key) else { return };
        let since = is_unused.then_some(self.usage.clock);
        if let Some(old) = std::mem::replace(&mut entry.unused_since, since) {
            self.usage.unused.remove(&(old.to_bits(), key.clone()));
        }
        self.usage.unused.extend(since.map(|since| (since.to_bits(), key.clone())));
    }

    fn review_changes(&mut self) {
        let mut open = std::mem::take(&mut *self.usage.changes.lock());
        if open.is_empty() {
            return;
        }
        self.drop_cancelled(&open);
        open.append(&mut self.usage.changes.lock());

        // Counts alone would keep a cycle held, so all that is in doubt is let go first.
        let (mut doubtful, mut touched) = (Vec::new(), Vec::new());
        while let Some(key) = open.pop() {
            let Some(entry) = self.entries.get(&key) else { continue };
            touched.extend(entry.slot.take_was_used().then(|| key.clone()));
            if !self.is_in_use(&key) {
                self.let_go(&key, &mut open);
            }
            doubtful.push(key);
        }
        open.extend_from_slice(&doubtful);
        while let Some(key) = open.pop() {
            if self.is_in_use(&key) || self.usage.holders.contains_key(&key) {
                self.hold(&key, &mut open);
            }
        }

        touched.retain(|key| !self.entries[key].is_held);
        doubtful
            .retain(|key| !self.entries[key].is_held && self.entries[key].unused_since.is_none());
        for key in self.unused_dependencies_of(&touched).iter().chain(&touched).chain(&doubtful) {
            self.set_unused(key, true);
        }
    }

    fn is_in_use(&self, key: &Key) -> bool {
        self.entries.get(key).is_some_and(|it| it.slot.users() > 0) || self.pending.contains(key)
    }

    /// Adds its dependencies to `open`, unless it was held already.
    fn hold(&mut self, key: &Key, open: &mut Vec<Key>) {
        let Some(entry) = self.entries.get_mut(key).filter(|it| !it.is_held) else { return };
        entry.is_held = true;
        for dependency in &entry.dependencies {
            *self.usage.holders.entry(dependency.clone()).or_default() += 1;
        }
        open.extend_from_slice(&entry.dependencies);
        self.set_unused(key, false);
    }

    /// Adds its dependencies to `open`, if it was held.
    fn let_go(&mut self, key: &Key, open: &mut Vec<Key>) {
        let Some(entry) = self.entries.get_mut(key).filter(|it| it.is_held) else { return };
        entry.is_held = false;
        for dependency in &entry.dependencies {
            match self.usage.holders.get_mut(dependency) {
                Some(count @ 2..) => *count -= 1,
                _ => _ = self.usage.holders.remove(dependency),
            }
        }
        open.extend_from_slice(&entry.dependencies);
    }

    fn unused_by(&self, deadline: f64) -> BTreeSet<Key> {
        let unused = self.usage.unused.iter();
        let due = unused.take_while(|(since, _)| f64::from_bits(*since) <= deadline);
        due.map(|(_, key)| key.clone()).collect()
    }

    /// Everything that `keys` depend on, at any depth, and that is not held.
    fn unused_dependencies_of<'a>(
        &'a self,
        keys: impl IntoIterator<Item = &'a Key>,
    ) -> BTreeSet<Key> {
        let mut found = BTreeSet::new();
        let mut open = Vec::from_iter(keys);
        while let Some(key) = open.pop() {
            let direct = self.entries.get(key).into_iter().flat_map(|entry| &entry.dependencies);
            let unused = direct.filter(|&it| self.entries.get(it).is_some_and(|it| !it.is_held));
            open.extend(unused.filter(|&dependency| found.insert(dependency.clone())));
        }
        found
    }
}
