//! The check of one frame: a hash of the state, and its delta from the last checked frame.
//!
//! Until it diverges, a replay has had the same states as the recorded game. So it can make the
//! recorded state of the first frame that differs from its own last one, and compare the two.

use xxhash_rust::xxh3::xxh3_64;

use super::fields;
use crate::capture::Data;
use crate::kernel::save::state::{decode_body, expand, unpack_sections};
use crate::snapshot::delta;
use crate::{Result, World};

/// That of the checks which this build makes.
pub(super) const VERSION: u32 = 2;

/// The state that a check covers. What cannot be captured is left out, so any game can be recorded.
fn state_of(world: &mut World) -> Result<Data> {
    let state = world.capture(&mut Vec::new())?;
    world.save_for_comparing(&state, world.saving.files.folders_as_text())
}

fn encoded(world: &mut World) -> Result<Vec<u8>> {
    state_of(world)?.encode_canonically()
}

#[derive(Default)]
pub(super) struct Checker {
    /// The state of the last frame that was checked.
    last: Vec<u8>,
}

impl Checker {
    /// Takes the game as it is for the last checked frame.
    pub(super) fn at(world: &mut World) -> Self {
        Self { last: encoded(world).unwrap_or_default() }
    }

    /// The check of the frame that has just ended.
    pub(super) fn next_check(&mut self, world: &mut World, has_delta: bool) -> Result<Vec<u8>> {
        let state = encoded(world)?;
        let changes = if has_delta { delta::between(&self.last, &state) } else { Vec::new() };
        self.last = state;
        Ok([&xxh3_64(&self.last).to_le_bytes()[..], &changes].concat())
    }

    /// Compares the frame that has just ended with its check, and says what differs.
    pub(super) fn verify(
        &mut self,
        world: &mut World,
        check: &[u8],
        version: u32,
    ) -> Result<(), String> {
        let Some((hash, changes)) = check.split_first_chunk() else { return Ok(()) };
        let hash = u64::from_le_bytes(*hash);
        let no_hash = |error| format!("its state has no hash: {error}");
        if version < VERSION {
            let state =
                state_of(world).and_then(unpack_sections).and_then(expand).map_err(no_hash)?;
            let cause = "the recording is from an earlier release, whose checks do not say where";
            return (state.stable_hash() == hash).then_some(()).ok_or_else(|| cause.to_owned());
        }
        let last = std::mem::replace(&mut self.last, encoded(world).map_err(no_hash)?);
        if xxh3_64(&self.last) == hash {
            return Ok(());
        }
        let recorded =
            delta::length_after(last.len(), changes).map(|_| delta::apply(&last, changes));
        let tree = |bytes: &[u8]| decode_body(bytes).and_then(expand).ok();
        let recorded = recorded.filter(|it| xxh3_64(it) == hash).and_then(|it| tree(&it));
        Err(match tree(&self.last).zip(recorded) {
            Some((own, recorded)) => fields::differences(&own, &recorded),
            None => "the recording has no hashes of fields there, to say which".to_owned(),
        })
    }
}
