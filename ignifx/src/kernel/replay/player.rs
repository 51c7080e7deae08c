//! Plays a recording: feeds the game each frame, and compares its state with the recorded check.

use super::checks::Checker;
use super::recording::{Recording, RecordingData};
use super::source::Playback;
use crate::capture::{Bytes, Unhashed};
use crate::snapshot::{LoadPolicy, ReplayPosition, Sandbox};
use crate::{
    CaptureReport, Code, Error, Lifecycle, Requester, RestoreCause, Result, Subsystem, World,
};

pub(super) struct Player {
    recording: RecordingData,
    /// For each run of deltas, the total number of frames at its end.
    ends: Vec<u64>,
    /// The index of the frame that is running, if it is one of the recording's.
    playing: Option<u64>,
    /// How many frames had been played when the last one ended.
    played: u64,
    checker: Checker,
    input: Option<Box<dyn Playback>>,
}

impl Player {
    /// Brings a newly built world to where the recording starts.
    pub(super) fn start(world: &mut World, Recording(recording): Recording) -> Result<Self> {
        world.check_game_id(recording.start.game.as_deref(), "recording")?;
        let input = world.saving.input_source.map(|it| (it.open)(world, &recording)).transpose()?;
        let replay_position = Some(ReplayPosition { recording: recording.id, frames: 0 });
        // Set before the load too, since the input bindings are only restored during a replay.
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
        let (ends, checker) = (ends.collect(), Checker::default());
        Ok(Self { recording, ends, playing: None, played: 0, checker, input })
    }

    pub(super) fn stop(&self, world: &mut World) {
        self.input.iter().for_each(|input| input.stop(world));
    }

    fn frames(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    /// How many frames have been played. `None` if the game has left this recording.
    fn position(&self, world: &World) -> Option<u64> {
        let position = world.saving.replay_position?;
        (position.recording == self.recording.id).then_some(position.frames)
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
        world.saving.files.sandbox.iter_mut().for_each(Sandbox::seek);
        let is_checked = frames > 0 && !self.recording.checks.is_empty();
        self.checker = if is_checked { Checker::at(world) } else { Checker::default() };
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
        self.checker.verify(world, check, self.recording.checks_version).map_err(|how| {
            let (played, frames) = (self.played, self.frames());
            let message = format!("the replay differs at frame {played} of {frames}: {how}");
            Error::new(Code::REPLAY_DIVERGED, message)
        })
    }
}

/// Saves the position in a recording, so that a replay can go on from a save or a snapshot.
pub(in crate::kernel) struct Replayed;

impl Subsystem for Replayed {
    const NAME: &'static str = "replayed";
    type State = Unhashed<ReplayPosition>;

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<Self::State> {
        Ok(Unhashed(world.saving.replay_position))
    }

    /// A script's rewind was recorded too, so it leaves the position alone.
    fn restore(saved: Self::State, world: &mut World, cause: RestoreCause) -> Result {
        if cause != RestoreCause::Stop && world.restore_requester() == Requester::Host {
            world.saving.replay_position = saved.0;
        }
        Ok(())
    }
}
