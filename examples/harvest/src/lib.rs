//! Harvest: gatherers race to carry crystals home.
//!
//! The game is its annotated structs and the files in `assets/`. Nothing lists its types.

mod base;
mod crystals;
mod gatherer;
mod referee;

use ignifx::prelude::*;

/// The game, ready to run.
pub fn app() -> AppBuilder {
    App::builder().scene("arena.scene.json")
}
