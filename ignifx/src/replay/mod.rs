//! Recording what reaches a game from outside, and playing it again: see `docs/replays.md`.

mod codes;
mod deck;
mod fields;
mod ledger;
mod player;
mod recorder;
mod recording;

pub(crate) use deck::Deck;
#[cfg(feature = "cli")]
pub(crate) use recording::Opening;
pub use recording::{Checks, Recording};
