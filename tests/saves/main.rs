//! Snapshots, save games, rewinding and replays.

mod assets;
mod background;
mod boundaries;
mod chaos;
mod child;
mod closure_edits;
mod closures;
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
mod found_coroutines;
mod fresh_start;
mod history;
mod identity;
mod input;
#[cfg(feature = "physics")]
mod joints;
mod kept_fields;
mod lifecycle;
mod merging;
mod new_process;
mod obstacles;
mod old_coroutines;
mod old_parts;
mod packed;
mod patch_check;
#[cfg(feature = "physics")]
mod physics;
mod renames;
mod replayed_saves;
mod replayed_slots;
mod replays;
mod requests;
mod saved_resources;
mod scenes;
mod seeds;
mod slots;
mod states;
mod subsystems;
mod timeless;
mod tweens;
mod values;
mod warnings;
mod worlds;

use exactly::{continues_exactly, reloaded};
use new_process::continues_in_a_new_process;
