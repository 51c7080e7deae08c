//! Recording what reaches a game from outside, and playing it again: see `docs/replays.md`.

mod checks;
mod codes;
mod fields;
mod journal;
mod player;
mod recorder;
mod recording;
mod replay_state;
mod source;
pub(in crate::kernel) mod start;

pub(in crate::kernel) use player::Replayed;
pub(in crate::kernel) use recording::RecordingData;
pub use recording::{Checks, Recording};
pub(in crate::kernel) use replay_state::ReplayState;
pub(in crate::kernel) use source::ErasedInputSource;
pub use source::InputSource;
pub(in crate::kernel) use start::{LaunchOptions, Start};
