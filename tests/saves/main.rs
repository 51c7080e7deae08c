//! Snapshots, save games, rewinding and replays.

mod exactly;
mod lifecycle;

use exactly::{continues_exactly, reloaded};
