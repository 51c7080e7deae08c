//! Harvest: gatherers race to carry crystals home.
//!
//! The game is its annotated structs and the files in `assets/`. Nothing lists its types.

mod base;
mod crystals;
mod gatherer;
mod hud;
mod looks;
mod player;
mod referee;
mod states;

use ignifx::prelude::*;
pub use states::{Match, Paused, Title};

/// A mistake in this file, or in a prefab that it names, fails the build.
const ARENA: CheckedScene = scene!("assets/arena.scene.json");

/// The game, ready to run.
pub fn app() -> AppBuilder {
    // With no display, the gatherers play one match by themselves.
    let window = Window { optional: true, ..Window::titled("Harvest") };
    App::builder().resource(window).inspector(true).application(states::Harvest)
}

ignifx::reloadable!(app);
