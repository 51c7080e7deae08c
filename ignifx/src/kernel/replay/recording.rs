//! A recording, and its file.

use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Start;
use crate::capture::{Bytes, Data, load_by_serde, save_by_serde};
use crate::snapshot::{Container, DiskOutcome, MAX_LENGTH, Sandbox};
use crate::{Code, Error, Lifecycle, Result, World};

const RECORDING: Container = Container { magic: *b"IGXPLAY\n", version: 1, noun: "recording" };

/// What a recording keeps of each frame's state, for a replay to compare with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Checks {
    /// Nothing. It costs no time, and other builds and machines can play it.
    None,
    /// The state hash, so that a replay names the first frame that differs.
    Frames,
    /// Also the bytes of the state that have changed, so that it names the field too.
    #[default]
    Fields,
}

/// All that reached a game from outside, frame by frame.
///
/// [`App::start_recording`](crate::App::start_recording) makes one, and
/// [`AppBuilder::replay`](crate::AppBuilder::replay) plays it.
///
/// ```
/// use ignifx::prelude::*;
/// use ignifx::replay::{Checks, Recording};
///
/// let mut app = App::headless();
/// app.start_recording(Checks::Fields)?;
/// app.world_mut().input_mut().press(Key::D);
/// app.step(0.02)?;
/// let bytes = app.stop_recording().unwrap().to_bytes()?;
///
/// let mut again = App::builder().replay(Recording::from_bytes(&bytes)?).build()?;
/// again.finish_replay()?;
/// assert!(again.world().input().held(Key::D));
/// # Ok::<(), ignifx::Error>(())
/// ```
#[derive(Clone)]
pub struct Recording(pub(in crate::kernel) RecordingData);

/// The body of the file, which `docs/replays.md` documents.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::kernel) struct RecordingData {
    /// Identifies it in a save that is made during its replay.
    pub id: u64,
    pub start: Start,
    /// Run-length encoded: a number of frames, and their delta.
    pub(super) deltas: Vec<(u32, f32)>,
    /// Each change, with the index of its frame.
    pub(super) lifecycle: Vec<(u64, Lifecycle)>,
    pub(super) input: Vec<(u64, Data)>,
    /// One for each frame, or none at all. That of a frame which was not checked is empty.
    pub(super) checks: Vec<Bytes>,
    #[serde(default)]
    pub(super) checks_version: u32,
    /// What came of the game's loads, failed saves and uses of slots, by the number of frames that had begun.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) disk: Vec<(u64, String, DiskRecord)>,
    /// What those read, each once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) files: Vec<Bytes>,
}

/// A [`DiskOutcome`], with an index into `files`, or the code and message of an error.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum DiskRecord {
    Read(usize),
    ReadFailed(u16, String),
    WriteFailed(u16, String),
}

impl RecordingData {
    /// One with no frames.
    pub fn new(start: Start) -> Self {
        let (deltas, lifecycle, input, checks, disk, files) = Default::default();
        let checks_version = super::checks::VERSION;
        Self { id: 0, start, deltas, lifecycle, input, checks, checks_version, disk, files }
    }

    pub(super) fn to_bytes(&self) -> Result<Vec<u8>> {
        RECORDING.encode(&save_by_serde(self)?)
    }

    /// The save folder as the recorded game found it.
    pub fn sandbox(&self, world: &World) -> Sandbox {
        let files = Vec::from_iter(self.files.iter().map(|it| Rc::<[u8]>::from(&*it.0)));
        let error = |code: &u16, message: &String| Error::new(Code::new(*code), message);
        let recorded = self.disk.iter().map(|(frames, name, record)| {
            let outcome = match record {
                DiskRecord::Read(file) => DiskOutcome::Read(files[*file].clone()),
                DiskRecord::ReadFailed(code, why) => DiskOutcome::ReadFailed(error(code, why)),
                DiskRecord::WriteFailed(code, why) => DiskOutcome::WriteFailed(error(code, why)),
            };
            ((*frames, PathBuf::from(name)), outcome)
        });
        Sandbox::new(world.saving.files.folder(), self.start.save_folder.clone(), recorded)
    }

    /// Sets the id to a hash of the run, so that equal runs have the same one whatever their
    /// checks.
    pub(super) fn assign_id(&mut self) {
        let Self { start, deltas, lifecycle, input, .. } = &*self;
        let run = save_by_serde(&(start, deltas, lifecycle, input));
        self.id = run.map_or(0, |run| run.stable_hash());
    }

    pub(super) fn frames(&self) -> u64 {
        self.deltas.iter().map(|&(count, _)| u64::from(count)).sum()
    }
}

impl Recording {
    /// Reads a file that [`write`](Self::write) wrote, or one that
    /// [`App::start_recording_to`](crate::App::start_recording_to) has left.
    ///
    /// # Errors
    /// IGX-2807 if it cannot be read, and otherwise as [`from_bytes`](Self::from_bytes).
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read =
            RECORDING.read_with_tail(path, MAX_LENGTH).and_then(|bytes| Self::from_bytes(&bytes));
        read.map_err(|error| error.at(path.display()))
    }

    /// Writes it to a file, atomically, and makes its folder if need be.
    ///
    /// # Errors
    /// IGX-2304 if the file cannot be written, and otherwise as [`to_bytes`](Self::to_bytes).
    pub fn write(&self, path: impl AsRef<Path>) -> Result {
        crate::platform::atomic::write_save(path.as_ref(), &self.to_bytes()?)
    }

    /// Reads the bytes of a file.
    ///
    /// # Errors
    /// IGX-2802 if they are damaged or are no recording; IGX-2803 if a newer engine wrote them.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (body, tail) = RECORDING.split(bytes)?;
        let mut read: RecordingData =
            load_by_serde(&RECORDING.decode(body)?).map_err(|it| damaged(it.message()))?;
        read.add_entries(tail);
        let lacks_file =
            |it: &DiskRecord| matches!(*it, DiskRecord::Read(at) if at >= read.files.len());
        let is_valid = read.lifecycle.is_sorted_by(|a, b| a.0 < b.0)
            && read.input.is_sorted_by(|a, b| a.0 < b.0)
            && read.deltas.iter().all(|&(count, _)| count > 0)
            && (read.checks.is_empty() || read.checks.len() as u64 == read.frames())
            && !read.disk.iter().any(|it| lacks_file(&it.2))
            && read.start.save_folder.is_valid();
        is_valid.then_some(Self(read)).ok_or_else(|| damaged("its lists do not agree"))
    }

    /// The bytes of its file.
    ///
    /// # Errors
    /// IGX-2800 if they would be more than 1 GiB.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.0.to_bytes()
    }

    /// How many frames it has.
    pub fn frames(&self) -> u64 {
        self.0.frames()
    }

    /// The same, as if it had been made with [`Checks::None`].
    #[must_use]
    pub fn without_checks(self) -> Self {
        Self(RecordingData { checks: Vec::new(), ..self.0 })
    }
}

pub(super) fn damaged(how: &str) -> Error {
    Error::new(Code::BAD_SAVE_FILE, format!("this recording is damaged: {how}"))
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording").field("frames", &self.frames()).finish_non_exhaustive()
    }
}
