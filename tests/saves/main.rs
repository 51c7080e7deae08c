//! Snapshots, save games, rewinding and replays.

mod assets;
mod boundaries;
mod chaos;
mod child;
mod connections;
mod dead_signals;
mod destructors;
mod drivers;
mod every_fixture;
mod evolution;
mod exactly;
mod files;
mod fixture;
mod forged_parts;
mod forging;
mod fresh_start;
mod history;
mod identity;
mod input;
mod lifecycle;
mod merging;
mod obstacles;
mod old_parts;
#[cfg(feature = "physics")]
mod physics;
mod replayed_saves;
mod replays;
mod requests;
mod scenes;
mod seeds;
mod states;
mod subsystems;
mod timeless;
mod tweens;
mod values;
mod worlds;

use exactly::{continues_exactly, reloaded};
