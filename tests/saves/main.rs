//! Snapshots, save games, rewinding and replays.

mod chaos;
mod child;
mod connections;
mod evolution;
mod exactly;
mod files;
mod lifecycle;
mod obstacles;
mod requests;
mod timeless;
mod values;
mod worlds;

use exactly::{continues_exactly, reloaded};
