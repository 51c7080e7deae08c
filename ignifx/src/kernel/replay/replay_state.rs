//! The hooks through which the frame loop drives the recorder and the player.

use std::path::Path;

use super::player::Player;
use super::recorder::Recorder;
use super::{Checks, LaunchOptions, Recording, Start};
use crate::{Code, Error, Result, World};

/// An app's recorder and player. Both may run at once, which renews a recording's checks.
#[derive(Default)]
pub(in crate::kernel) struct ReplayState {
    recorder: Option<Box<Recorder>>,
    /// It stays after the last frame, in case the host goes back.
    player: Option<Box<Player>>,
}

impl ReplayState {
    pub fn start_playing(&mut self, world: &mut World, recording: Recording) -> Result {
        self.player = Some(Box::new(Player::start(world, recording)?));
        Ok(())
    }

    /// `None` if no recording is being played, it has diverged, or the game is not at a frame of it.
    pub fn frames_left(&self, world: &World) -> Option<u64> {
        self.player.as_ref().and_then(|player| player.frames_left(world))
    }

    pub fn start_recording(
        &mut self,
        world: &mut World,
        checks: Checks,
        path: Option<&Path>,
        opening: LaunchOptions,
    ) -> Result {
        if self.recorder.is_some() {
            let message = "a recording is being made already; call `stop_recording` first";
            return Err(Error::new(Code::ALREADY_RECORDING, message));
        }
        let start = Start::of(world, opening)?;
        self.recorder = Some(Box::new(Recorder::new(world, start, checks, path)?));
        Ok(())
    }

    pub fn stop_recording(&mut self, world: &mut World) -> Option<Recording> {
        Some(self.recorder.take()?.finish(world))
    }

    /// Returns the frame's delta, which is `dt` unless a replay has another.
    #[inline]
    pub fn open_frame(&mut self, world: &mut World, dt: f32) -> f32 {
        let recorded = self.player.as_mut().and_then(|player| player.open_frame(world));
        let dt = recorded.unwrap_or_else(|| {
            world.saving.replay_position = None;
            dt
        });
        self.recorder.iter_mut().for_each(|recorder| recorder.open_frame(world, dt));
        dt
    }

    /// Comes after the inspector has taken its input, and before the game's UI does.
    #[inline]
    pub fn exchange_input(&mut self, world: &mut World) {
        self.player.iter_mut().for_each(|player| player.send_input(world));
        self.recorder.iter_mut().for_each(|recorder| recorder.take_input(world));
    }

    #[inline]
    pub fn close_frame(&mut self, world: &mut World) -> Result {
        self.recorder.iter_mut().for_each(|recorder| recorder.close_frame(world));
        let outcome = self.player.as_mut().map_or(Ok(()), |player| player.close_frame(world));
        outcome.inspect_err(|_| self.player.take().into_iter().for_each(|it| it.stop(world)))
    }
}
