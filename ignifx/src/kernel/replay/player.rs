//! Giving the game what a recording has, and comparing what comes of it.

use super::field_hashes::FieldHashes;
use super::recording::{Recording, RecordingData};
use super::replay_state::state_of;
use super::source::Playback;
use crate::capture::{Bytes, Capture, Data, Loader, Saver};
use crate::snapshot::{LoadPolicy, ReplayPosition, Sandbox};
use crate::{
    CaptureReport, Code, Error, Lifecycle, Requester, RestoreCause, Result, Subsystem, World,
};

pub(super) struct Player {
    recording: RecordingData,
    /// For each of the deltas, how many frames there are up to its last.
    ends: Vec<u64>,
    /// The index of the frame that is running, if it is one of the recording's.
    playing: Option<u64>,
    /// How many frames had been played when the last one ended.
    played: u64,
    field_hashes: FieldHashes,
    input: Option<Box<dyn Playback>>,
}

impl Player {
    /// Brings a newly built world to where the recording starts.
    pub(super) fn start(world: &mut World, Recording(recording): Recording) -> Result<Self> {
        world.check_game_id(recording.start.game.as_deref(), "recording")?;
        let input = world.saving.input_source.map(|it| (it.open)(world, &recording)).transpose()?;
        let replay_position = Some(ReplayPosition { recording: recording.id, frames: 0 });
        // A load within a replay brings back the bindings too.
        world.saving.replay_position = replay_position;
        if let Some(Bytes(save)) = &recording.start.save {
            let loaded = world.load_bytes_now(save, LoadPolicy::exact(), Requester::Host);
            loaded.map_err(|error| error.at("the save that the recording starts from"))?;
        }
        input.iter().for_each(|input| input.start(world));
        world.saving.replay_position = replay_position;
        let ends = recording.deltas.iter().scan(0, |end, &(count, _)| {
            *end += u64::from(count);
            Some(*end)
        });
        let (ends, field_hashes) = (ends.collect(), FieldHashes::default());
        Ok(Self { recording, ends, playing: None, played: 0, field_hashes, input })
    }

    pub(super) fn stop(&self, world: &mut World) {
        self.input.iter().for_each(|input| input.stop(world));
    }

    fn frames(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    /// `None` if the game has gone on by itself, or the host has put it somewhere else.
    fn position(&self, world: &World) -> Option<u64> {
        world
            .saving
            .replay_position
            .filter(|replay_position| replay_position.recording == self.recording.id)
            .map(|replay_position| replay_position.frames)
    }

    pub(super) fn frames_left(&self, world: &World) -> Option<u64> {
        self.position(world).map(|played| self.frames().saturating_sub(played))
    }

    /// The frame's delta, unless the recording is over.
    pub(super) fn open_frame(&mut self, world: &mut World) -> Option<f32> {
        if self.frames_left(world) == Some(0) {
            self.stop(world);
        }
        self.playing = self.position(world).filter(|&frame| frame < self.frames());
        if let Some(sandbox) = &mut world.saving.files.sandbox {
            sandbox.is_active = self.playing.is_some();
        }
        let frame = self.playing?;
        if frame != self.played {
            self.seek(world, frame);
        }
        world.saving.replay_position =
            Some(ReplayPosition { recording: self.recording.id, frames: frame + 1 });
        let changes = &self.recording.lifecycle;
        let so_far = &changes[..changes.partition_point(|it| it.0 <= frame)];
        *world.wanted_lifecycle() = so_far.last().map_or(Lifecycle::Foreground, |it| it.1);
        Some(self.recording.deltas[self.ends.partition_point(|&end| end <= frame)].1)
    }

    /// Catches up with a host that has restored or loaded the game as it was after `frames`.
    fn seek(&mut self, world: &mut World, frames: u64) {
        self.input.iter().for_each(|input| input.seek(world, frames));
        world.saving.files.sandbox.iter_mut().for_each(Sandbox::forget_writes);
        self.field_hashes = FieldHashes::default();
        if frames > 0 && !self.recording.checks.is_empty() {
            state_of(world).into_iter().for_each(|state| self.field_hashes.start_from(state));
        }
    }

    pub(super) fn send_input(&mut self, world: &mut World) {
        if let (Some(frame), Some(input)) = (self.playing, &self.input) {
            input.send(world, frame);
        }
    }

    pub(super) fn close_frame(&mut self, world: &mut World) -> Result {
        let Some(frame) = self.playing.take() else { return Ok(()) };
        self.played = frame + 1;
        let check = self.recording.checks.get(frame as usize).filter(|it| !it.0.is_empty());
        let Some(Bytes(check)) = check else { return Ok(()) };
        let state = state_of(world).map_err(|error| format!("its state has no hash: {error}"));
        state.and_then(|state| self.field_hashes.verify(state, check)).map_err(|how| {
            let (played, frames) = (self.played, self.frames());
            let message = format!("the replay differs at frame {played} of {frames}: {how}");
            Error::new(Code::REPLAY_DIVERGED, message)
        })
    }
}

/// It is saved, and is no part of the state hash.
#[derive(Default)]
pub(in crate::kernel) struct Replayed(Option<ReplayPosition>);

impl Subsystem for Replayed {
    const NAME: &'static str = "replayed";
    type State = Replayed;

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<Replayed> {
        Ok(Replayed(world.saving.replay_position))
    }

    /// A game that rewinds itself did so in the recording too, which simply goes on.
    fn restore(saved: Replayed, world: &mut World, cause: RestoreCause) -> Result {
        if cause != RestoreCause::Stop && world.restore_requester() == Requester::Host {
            world.saving.replay_position = saved.0;
        }
        Ok(())
    }
}

impl Capture for Replayed {
    fn copy(&self) -> Result<Self> {
        Ok(Self(self.0))
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        self.0.filter(|_| !saver.is_for_comparing).save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        Capture::load(data, loader).map(Self)
    }
}
