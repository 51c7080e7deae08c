//! A recording, and its file.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::capture::{Bytes, load_by_serde, save_by_serde};
use crate::input::{InputEvent, Screen};
use crate::snapshot::Container;
use crate::{Code, Error, Lifecycle, Result};

const RECORDING: Container = Container { magic: *b"IGXPLAY\n", version: 1, noun: "recording" };

/// What a recording keeps of each frame's state, for a replay to compare with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Checks {
    /// Nothing. It costs no time, and other builds and machines can play it.
    None,
    /// The state hash, so that a replay names the first frame that differs.
    Frames,
    /// Also three bytes for each field that changes, so that it names the field too.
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
pub struct Recording(pub(crate) Tape);

/// The body of the file, which `docs/replays.md` documents.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Tape {
    /// What a save from the middle of a replay knows it by.
    pub(super) id: u64,
    pub(crate) start: Start,
    /// Each delta, after the number of frames in a row that have it.
    pub(super) deltas: Vec<(u32, f32)>,
    /// By the number of frames before. Only changes are listed.
    pub(super) lifecycle: Vec<(u64, Lifecycle)>,
    pub(super) input: Vec<(u64, Vec<InputEvent>)>,
    /// One for each frame, or none at all. That of a frame which was not checked is empty.
    pub(super) checks: Vec<Bytes>,
}

/// What the first frame begins from.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Start {
    pub(super) game: Option<String>,
    /// A save game. Without one, it is the app as it was built.
    pub(crate) save: Option<Bytes>,
    pub(crate) seed: u64,
    /// Whether scripts waited for the first frame to wake, as in an app that can be edited.
    pub(crate) holds_scripts: bool,
    pub(crate) screen: Screen,
    pub(crate) opening: Opening,
}

/// What the command line chose, for it to choose again.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Opening {
    pub(crate) scene: Option<String>,
    pub(crate) keep_unknown: bool,
}

impl Tape {
    /// Equal runs get the same id, whatever their checks.
    pub(super) fn identify(&mut self) {
        let Self { start, deltas, lifecycle, input, .. } = &*self;
        let run = save_by_serde(&(start, deltas, lifecycle, input));
        self.id = run.map_or(0, |run| run.stable_hash());
    }

    fn frames(&self) -> u64 {
        self.deltas.iter().map(|&(count, _)| u64::from(count)).sum()
    }
}

impl Recording {
    /// Reads a file that [`write`](Self::write) wrote.
    ///
    /// # Errors
    /// IGX-2807 if it cannot be read, and otherwise as [`from_bytes`](Self::from_bytes).
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = RECORDING.read(path).and_then(|bytes| Self::from_bytes(&bytes));
        read.map_err(|error| error.at(path.display()))
    }

    /// Writes it to a file, atomically, and makes its folder if need be.
    ///
    /// # Errors
    /// IGX-2304 if the file cannot be written, and otherwise as [`to_bytes`](Self::to_bytes).
    pub fn write(&self, path: impl AsRef<Path>) -> Result {
        Container::write(path.as_ref(), &self.to_bytes()?)
    }

    /// Reads the bytes of a file.
    ///
    /// # Errors
    /// IGX-2802 if they are damaged or are no recording; IGX-2803 if a newer engine wrote them.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = |how: &str| {
            Error::new(Code::BAD_SAVE_FILE, format!("this recording is damaged: {how}"))
        };
        let read: Tape =
            load_by_serde(&RECORDING.open(bytes)?).map_err(|it| damaged(it.message()))?;
        let is_sound = read.lifecycle.is_sorted_by(|a, b| a.0 < b.0)
            && read.input.is_sorted_by(|a, b| a.0 < b.0)
            && read.deltas.iter().all(|&(count, _)| count > 0)
            && (read.checks.is_empty() || read.checks.len() as u64 == read.frames())
            && read.start.screen.is_usable();
        is_sound.then_some(Self(read)).ok_or_else(|| damaged("its lists do not agree"))
    }

    /// The bytes of its file.
    ///
    /// # Errors
    /// IGX-2800 if they would be more than 1 GiB.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        RECORDING.seal(&save_by_serde(&self.0)?)
    }

    /// How many frames it has.
    pub fn frames(&self) -> u64 {
        self.0.frames()
    }

    /// The same, as if it had been made with [`Checks::None`].
    #[must_use]
    pub fn without_checks(self) -> Self {
        Self(Tape { checks: Vec::new(), ..self.0 })
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording").field("frames", &self.frames()).finish_non_exhaustive()
    }
}
