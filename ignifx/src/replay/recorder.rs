//! Writing down what reaches the game.

use super::deck::state_of;
use super::ledger::Ledger;
use super::recording::{Checks, Recording, Start, Tape};
use crate::capture::Bytes;
use crate::{Lifecycle, Result, World};

/// Past this many bytes of checks, a recording goes on with the hashes of whole frames alone.
const MOST_FIELD_BYTES: usize = 256 << 20;

pub(super) struct Recorder {
    recording: Tape,
    frames: u64,
    checks: Checks,
    ledger: Ledger,
    check_bytes: usize,
    has_warned: bool,
    was_blocking: bool,
}

impl Recorder {
    pub(super) fn finish(mut self, world: &World) -> Recording {
        self.recording.identify();
        world.assets().set_blocking(self.was_blocking);
        Recording(self.recording)
    }

    pub(super) fn new(world: &mut World, checks: Checks) -> Result<Self> {
        let is_as_built = world.time().frame_count() == 0 && world.saving.replacements == 0;
        let start = Start {
            game: world.saving.game_id.clone(),
            save: (!is_as_built)
                .then(|| world.save_bytes_with(f32::INFINITY))
                .transpose()?
                .map(Bytes),
            seed: world.seed(),
            holds_scripts: world.standing.holds_scripts,
            screen: world.screen(),
            opening: Default::default(),
        };
        // A replay could rewind no further than its save, nor load as slowly as this disk does.
        if is_as_built {
            world.clear_history()
        } else {
            world.clear_inspected_history()
        }
        let was_blocking = world.assets().is_blocking();
        world.assets().set_blocking(true);
        let (deltas, lifecycle, input) = Default::default();
        Ok(Self {
            recording: Tape { id: 0, start, deltas, lifecycle, input, checks: Vec::new() },
            frames: 0,
            checks,
            ledger: Ledger::default(),
            check_bytes: 0,
            has_warned: false,
            was_blocking,
        })
    }

    pub(super) fn open_frame(&mut self, world: &mut World, dt: f32) {
        let Tape { deltas, lifecycle, .. } = &mut self.recording;
        match deltas.last_mut() {
            Some((count, last)) if last.to_bits() == dt.to_bits() && *count < u32::MAX => {
                *count += 1
            }
            _ => deltas.push((1, dt)),
        }
        let wanted = *world.wanted_lifecycle();
        if wanted != lifecycle.last().map_or(Lifecycle::Foreground, |it| it.1) {
            lifecycle.push((self.frames, wanted));
        }
    }

    pub(super) fn take_input(&mut self, world: &mut World) {
        let input = world.input_mut();
        if !input.queued().is_empty() {
            self.recording.input.push((self.frames, input.queued().to_vec()));
        }
    }

    pub(super) fn close_frame(&mut self, world: &mut World) {
        self.frames += 1;
        if self.checks != Checks::None {
            let check = self.check(world).unwrap_or_default();
            self.check_bytes += check.len();
            self.recording.checks.push(Bytes(check));
        }
    }

    fn check(&mut self, world: &mut World) -> Option<Vec<u8>> {
        // Input piles up meanwhile, which a replay only sends once frames run again.
        if *world.wanted_lifecycle() == Lifecycle::Suspended {
            return None;
        }
        let state = state_of(world).inspect_err(|error| {
            if !std::mem::replace(&mut self.has_warned, true) {
                tracing::warn!(target: "ignifx", "some frames are recorded without checks: {error}");
            }
        });
        let has_fields = self.checks == Checks::Fields && self.check_bytes < MOST_FIELD_BYTES;
        Some(self.ledger.enter(&state.ok()?, has_fields))
    }
}
