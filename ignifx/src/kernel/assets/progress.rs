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
        self.bytes_loaded += slot.meter.read.load(Relaxed);
        self.bytes_total += slot.meter.size.load(Relaxed);
    }
}

#[derive(Default)]
pub(super) struct Tally {
    settled: LoadProgress,
    pub(super) shown: LoadProgress,
}

impl Tally {
    pub(super) fn count(&mut self, slot: &Slot, loaded: bool) {
        // A loader need not read to the end.
        slot.meter.read.store(slot.meter.size.load(Relaxed), Relaxed);
        self.settled.add(slot);
        *if loaded { &mut self.settled.loaded } else { &mut self.settled.failed } += 1;
    }
}

impl Table {
    /// Shows the game how far the workers have come, and returns the total if that is news.
    pub(super) fn publish_progress(&mut self) -> Option<LoadProgress> {
        let mut now = self.tally.settled;
        for slot in self.pending.iter().map(|key| &self.entries[key].slot) {
            if let Status::Loading { progress } = &mut *slot.status() {
                *progress = slot.meter.fraction().clamp(*progress, ALMOST_DONE);
                now.add(slot);
            }
        }
        if now.is_done() {
            self.tally.settled = LoadProgress::default();
        }
        let shown = self.tally.shown;
        let is_news = if now.is_done() { now.total > 0 || !shown.is_done() } else { now != shown };
        is_news.then(|| {
            self.tally.shown = now;
            now
        })
    }
}
