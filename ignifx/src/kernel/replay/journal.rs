//! A recording that is written as it grows, so that it outlasts a crash.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::recording::{DiskRecord, RecordingData};
use crate::capture::{Bytes, Data, load_by_serde, save_by_serde};
use crate::platform::atomic;
use crate::platform::files::{self, unwritable};
use crate::snapshot::Container;
use crate::{Lifecycle, Result};

const ENTRY: Container = Container { magic: *b"IGXMORE\n", version: 1, noun: "recording's entry" };

/// One addition to a recording. All but a `Check` are made before the game acts on them.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum JournalEntry {
    Frame(f32, Lifecycle),
    Input(Data),
    File(Bytes),
    Disk(String, DiskRecord),
    Check(Bytes),
}

impl RecordingData {
    /// Applies an entry. `frames` is the count of frames so far, which a `Frame` entry increases.
    pub(super) fn add(&mut self, entry: JournalEntry, frames: &mut u64) {
        match entry {
            JournalEntry::Frame(dt, lifecycle) => {
                match self.deltas.last_mut() {
                    Some((count, last)) if last.to_bits() == dt.to_bits() && *count < u32::MAX => {
                        *count += 1
                    }
                    _ => self.deltas.push((1, dt)),
                }
                if lifecycle != self.lifecycle.last().map_or(Lifecycle::Foreground, |it| it.1) {
                    self.lifecycle.push((*frames, lifecycle));
                }
                *frames += 1;
            }
            JournalEntry::Input(events) => self.input.push((frames.saturating_sub(1), events)),
            JournalEntry::File(bytes) => self.files.push(bytes),
            JournalEntry::Disk(name, record) => self.disk.push((*frames, name, record)),
            JournalEntry::Check(check) => self.checks.push(check),
        }
    }

    /// Adds the entries that follow the body of an unfinished file.
    pub(super) fn add_entries(&mut self, mut tail: &[u8]) {
        if tail.is_empty() {
            return;
        }
        let mut frames = self.frames();
        while !tail.is_empty() {
            match take_entry(&mut tail) {
                Ok(entry) => self.add(entry, &mut frames),
                Err(error) => {
                    tracing::warn!(target: "ignifx", "the recording stops at frame {frames}: {error}");
                    break;
                }
            }
        }
        // The frame that crashed has no check.
        if !self.checks.is_empty() && self.checks.len() as u64 + 1 == frames {
            self.checks.push(Bytes::default());
        }
        self.assign_id();
    }
}

fn take_entry(bytes: &mut &[u8]) -> Result<JournalEntry> {
    let entry;
    (entry, *bytes) = ENTRY.split(bytes)?;
    load_by_serde(&ENTRY.decode(entry)?)
}

/// Writes are not buffered, so they survive a crash of the process without an `fsync`.
pub(super) struct Journal {
    file: Box<dyn Write>,
    path: PathBuf,
}

impl Journal {
    /// Replaces the file at `path` with `start`, which is a recording with no frames.
    pub(super) fn create(path: &Path, start: &RecordingData) -> Result<Self> {
        atomic::write_save(path, &start.to_bytes()?)?;
        let file = files::append_to(path).map_err(|it| unwritable(path, it))?;
        Ok(Self { file, path: path.to_owned() })
    }

    pub(super) fn append(&mut self, entry: &JournalEntry) -> Result {
        let bytes = ENTRY.encode(&save_by_serde(entry)?)?;
        self.file.write_all(&bytes).map_err(|cause| unwritable(&self.path, cause))
    }
}
