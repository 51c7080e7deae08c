//! How far loading as a whole has come.

use std::sync::atomic::Ordering::Relaxed;

use super::slot::{Slot, Status};
use super::table::Table;

/// A file that has been read may still be decoding, or waiting for its dependencies.
const ALMOST_DONE: f32 = 0.99;

/// The loads since the service was last idle. It is also an event, sent when it changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, crate::Capture)]
#[non_exhaustive]
pub struct LoadProgress {
    /// How many have been delivered.
    pub loaded: usize,
    /// How many have failed.
    pub failed: usize,
    /// How many there are. It grows as dependencies come to light.
    pub total: usize,
    /// How much has been read.
    pub bytes_loaded: u64,
    /// The size of the files opened so far.
    pub bytes_total: u64,
}

impl LoadProgress {
    /// Whether nothing is left to wait for.
    pub fn is_done(&self) -> bool {
        self.loaded + self.failed == self.total
    }

    fn add(&mut self, slot: &Slot) {
        self.total += 1;
        self.bytes_loaded += slot.counters.read.load(Relaxed);
        self.bytes_total += slot.counters.size.load(Relaxed);
    }
}

#[derive(Default)]
pub(super) struct Totals {
    finished: LoadProgress,
    pub(super) shown: LoadProgress,
}

impl Totals {
    pub(super) fn count(&mut self, slot: &Slot, loaded: bool) {
        // A loader need not read to the end.
        slot.counters.read.store(slot.counters.size.load(Relaxed), Relaxed);
        self.finished.add(slot);
        *if loaded { &mut self.finished.loaded } else { &mut self.finished.failed } += 1;
    }
}

impl Table {
    /// Shows the game how far the workers have come, and returns the total if that has changed.
    pub(super) fn publish_progress(&mut self) -> Option<LoadProgress> {
        let mut now = self.totals.finished;
        for slot in self.pending.iter().map(|key| &self.entries[key].slot) {
            if let Status::Loading { progress } = &mut *slot.status() {
                *progress = slot.counters.fraction().clamp(*progress, ALMOST_DONE);
                now.add(slot);
            }
        }
        if now.is_done() {
            self.totals.finished = LoadProgress::default();
        }
        let shown = self.totals.shown;
        let has_changed =
            if now.is_done() { now.total > 0 || !shown.is_done() } else { now != shown };
        has_changed.then(|| {
            self.totals.shown = now;
            now
        })
    }
}
