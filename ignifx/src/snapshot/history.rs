//! The last frames' snapshots.

use std::collections::VecDeque;

use super::{Asker, Snapshot};
use crate::{Code, Error, Failure, FailureSource, Result, World};

#[derive(Default)]
pub(crate) struct History {
    /// How many frames can be rewound. At 0, nothing is kept.
    reach: usize,
    /// Oldest first.
    pub(crate) snapshots: VecDeque<Snapshot>,
    /// How many of the newest have been rewound past. They stay, for scrubbing, until the game
    /// moves on.
    pub(crate) ahead: usize,
    /// Why the last frame could not be kept, which has been reported.
    complaint: Option<String>,
}

impl History {
    #[inline]
    pub(crate) fn is_on(&self) -> bool {
        self.reach > 0
    }

    #[cfg(feature = "window")]
    pub(crate) fn complaint(&self) -> Option<&str> {
        self.complaint.as_deref()
    }

    pub(crate) fn clear(&mut self) {
        self.snapshots.clear();
        self.ahead = 0;
    }

    /// Makes `snapshot` the newest, in place of any that are no older.
    pub(super) fn branch_from(&mut self, snapshot: &Snapshot) {
        if self.is_on() {
            self.snapshots.truncate(self.snapshots.len() - std::mem::take(&mut self.ahead));
            while self.snapshots.pop_back_if(|it| it.frame() >= snapshot.frame()).is_some() {}
            self.snapshots.push_back(snapshot.clone());
            self.trim();
        }
    }

    fn trim(&mut self) {
        let kept = if self.is_on() { self.reach.saturating_add(1) } else { 0 };
        self.snapshots.drain(..self.snapshots.len().saturating_sub(kept));
        self.ahead = self.ahead.min(self.snapshots.len().saturating_sub(1));
    }
}

impl World {
    /// Keeps a snapshot of each of the last `frames` frames, for [`rewind`](Self::rewind). Frames
    /// in which time is paused are not kept. At 0, the default, nothing is.
    pub fn keep_history(&mut self, frames: usize) {
        self.saving.history.reach = frames;
        self.saving.history.trim();
    }

    /// Forgets the frames kept so far, so that no rewind goes back past a checkpoint or the start
    /// of a level. The frame that is running is the first to be kept.
    pub fn clear_history(&mut self) {
        self.saving.history.clear();
    }

    /// How many frames can be rewound now.
    pub fn history_len(&self) -> usize {
        let History { snapshots, ahead, .. } = &self.saving.history;
        snapshots.len().saturating_sub(ahead + 1)
    }

    pub(super) fn record_history(&mut self) {
        // Dropping the oldest snapshot is game code too.
        let recorded = self.guard(|world| {
            let snapshot = world.snapshot_now()?;
            world.saving.history.branch_from(&snapshot);
            Ok(())
        });
        let complaint = recorded.as_ref().err().map(ToString::to_string);
        let is_news = complaint.is_some() && complaint != self.saving.history.complaint;
        if let (Err(error), true) = (recorded, is_news) {
            self.saving.history.complaint = complaint;
            self.report(Failure::new(FailureSource::Save, "history", error));
        }
    }

    /// The snapshot `frames` before the last frame's, or else the oldest.
    pub(super) fn look_back(&self, frames: usize) -> Result<(Snapshot, usize)> {
        let History { snapshots, .. } = &self.saving.history;
        let frames = frames.min(self.history_len());
        let snapshot = snapshots.get(self.history_len() - frames).ok_or_else(|| {
            let message = "no frame has been kept to rewind to; turn that on with `keep_history`";
            Error::new(Code::NO_HISTORY, message)
        })?;
        Ok((snapshot.clone(), frames))
    }

    /// Goes to a snapshot of the history, and keeps those after it.
    pub(crate) fn scrub_to(&mut self, snapshot: &Snapshot, asker: Asker) -> Result {
        self.go_back_to(snapshot, asker, |world, past| match asker {
            Asker::Game => world.rewound(past),
            Asker::Host => past.copy(),
        })?;
        let History { snapshots, ahead, .. } = &mut self.saving.history;
        match snapshots.iter().rev().position(|it| std::rc::Rc::ptr_eq(&it.0, &snapshot.0)) {
            Some(position) => *ahead = position,
            None => self.saving.history.branch_from(snapshot),
        }
        Ok(())
    }

    pub(crate) fn rewind_now(&mut self, frames: usize) -> Result<usize> {
        let (snapshot, frames) = self.look_back(frames)?;
        self.scrub_to(&snapshot, Asker::Host).map(|()| frames)
    }
}
