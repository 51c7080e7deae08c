//! Recording what reaches a game from outside, and playing it again: see `docs/replays.md`.

mod codes;
mod deck;
mod fields;
mod journal;
mod ledger;
mod player;
mod recorder;
mod recording;
mod start;

pub(crate) use deck::Deck;
pub use recording::{Checks, Recording};
pub(crate) use start::{Opening, Start};
