//! Records each frame: its delta, its input, its disk accesses and a check of its state.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use super::Start;
use super::checks::Checker;
use super::journal::{Journal, JournalEntry};
use super::recording::{Checks, DiskRecord, Recording, RecordingData};
use crate::capture::Bytes;
use crate::snapshot::DiskOutcome;
use crate::{Failure, FailureSource, Lifecycle, Result, World};

/// Past this many bytes of checks, a recording goes on with the hashes of whole frames alone.
const MAX_FIELD_BYTES: usize = 256 << 20;
/// Past this many bytes of loaded saves, a replay has only its own to load.
const MAX_FILE_BYTES: usize = 256 << 20;

pub(super) struct Recorder {
    /// Shared with the world, which adds what its loads read.
    writer: Rc<RefCell<Writer>>,
    checks: Checks,
    checker: Checker,
    check_bytes: usize,
    has_warned: bool,
    was_blocking: bool,
}

struct Writer {
    recording: RecordingData,
    frames: u64,
    journal: Option<Journal>,
}

impl Recorder {
    /// With a `path`, each frame goes to that file as it begins.
    pub(super) fn new(
        world: &mut World,
        start: Start,
        checks: Checks,
        path: Option<&Path>,
    ) -> Result<Self> {
        let recording = RecordingData::new(start);
        let journal = path.map(|path| Journal::create(path, &recording)).transpose()?;
        // Match what a replay will have: only the history in the starting save, and assets that
        // load without delay.
        match recording.start.save {
            None => world.clear_history(),
            Some(_) => world.clear_inspected_history(),
        }
        let was_blocking = world.assets().is_blocking();
        world.assets().set_blocking(true);
        let writer = Rc::new(RefCell::new(Writer { recording, frames: 0, journal }));
        let shared = writer.clone();
        world.saving.files.observer =
            Some(Box::new(move |name, outcome| shared.borrow_mut().add_disk(name, outcome)));
        world.saving.files.observe_launch();
        let checker = Checker::default();
        Ok(Self { writer, checks, checker, check_bytes: 0, has_warned: false, was_blocking })
    }

    pub(super) fn finish(self, world: &mut World) -> Recording {
        world.saving.files.observer = None;
        world.assets().set_blocking(self.was_blocking);
        let mut recording = Rc::try_unwrap(self.writer).map_or_else(
            |shared| shared.borrow().recording.clone(),
            |it| it.into_inner().recording,
        );
        recording.assign_id();
        Recording(recording)
    }

    pub(super) fn open_frame(&mut self, world: &mut World, dt: f32) {
        self.writer.borrow_mut().add(JournalEntry::Frame(dt, *world.wanted_lifecycle()));
    }

    pub(super) fn take_input(&mut self, world: &mut World) {
        match world.saving.input_source.map_or(Ok(None), |source| (source.pending)(world)) {
            Ok(Some(events)) => self.writer.borrow_mut().add(JournalEntry::Input(events)),
            Ok(None) => {}
            Err(error) => world.report(Failure::new(FailureSource::Input, "recording", error)),
        }
    }

    pub(super) fn close_frame(&mut self, world: &mut World) {
        if self.checks != Checks::None {
            let check = self.check(world).unwrap_or_default();
            self.check_bytes += check.len();
            self.writer.borrow_mut().add(JournalEntry::Check(Bytes(check)));
        }
    }

    fn check(&mut self, world: &mut World) -> Option<Vec<u8>> {
        // While suspended, input queues up here but not in a replay, so the states would differ.
        if *world.wanted_lifecycle() == Lifecycle::Suspended {
            return None;
        }
        let has_delta = self.checks == Checks::Fields && self.check_bytes < MAX_FIELD_BYTES;
        let check = self.checker.next_check(world, has_delta).inspect_err(|error| {
            if !std::mem::replace(&mut self.has_warned, true) {
                tracing::warn!(target: "ignifx", "some frames are recorded without checks: {error}");
            }
        });
        check.ok()
    }
}

impl Writer {
    fn add(&mut self, entry: JournalEntry) {
        if let Some(Err(error)) = self.journal.as_mut().map(|journal| journal.append(&entry)) {
            let frames = self.frames;
            tracing::error!(target: "ignifx", "{error}; it has the first {frames} frames only");
            self.journal = None;
        }
        self.recording.add(entry, &mut self.frames);
    }

    fn add_disk(&mut self, name: &Path, outcome: DiskOutcome) {
        let record = match outcome {
            DiskOutcome::Read(bytes) => self.add_file(&bytes).map(DiskRecord::Read),
            DiskOutcome::ReadFailed(error) => {
                Some(DiskRecord::ReadFailed(error.code().number(), error.message().to_owned()))
            }
            DiskOutcome::WriteFailed(error) => {
                Some(DiskRecord::WriteFailed(error.code().number(), error.message().to_owned()))
            }
        };
        if let Some(record) = record {
            self.add(JournalEntry::Disk(name.display().to_string(), record));
        }
    }

    /// Its index among the files of the recording, if there is room for it.
    fn add_file(&mut self, bytes: &[u8]) -> Option<usize> {
        let files = &self.recording.files;
        let (known, next) = (files.iter().rposition(|it| it.0 == bytes), files.len());
        if known.is_some() || files.iter().map(|it| it.0.len()).sum::<usize>() > MAX_FILE_BYTES {
            return known;
        }
        self.add(JournalEntry::File(Bytes(bytes.to_vec())));
        Some(next)
    }
}
