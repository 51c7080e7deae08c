//! Hourglass: a thief who can turn back time breaks into a temple in the sky.
//!
//! The game is its annotated structs and the files in `assets/`. Nothing lists its types, and
//! nothing here says how to save or rewind them.

mod camera;
mod effects;
mod enemies;
mod finale;
mod hud;
mod pickups;
mod platforms;
mod player;
mod quick_save;
mod rewind;
mod states;
mod warden;

pub use enemies::Enemy;
pub use hud::Hud;
use ignifx::prelude::*;
pub use player::Player;
pub use rewind::Timeless;
pub use states::{Ending, Paused, Playing, Title};
pub use warden::Warden;

/// The game, ready to run.
pub fn app() -> AppBuilder {
    App::builder()
        .resource(Window { optional: true, ..Window::titled("Hourglass") })
        .action("rewind", (Key::R, Key::ShiftLeft, PadButton::West))
        .initial_state::<Title>()
        .game_system(quick_save::QuickSave)
        .keep_history(15.0)
        // Writing 15 seconds of frames would make F5 a long wait.
        .save_history(0.0)
        .game_id("hourglass")
        .save_folder("Hourglass")
        .require_saveable()
        .demo("demo.replay")
        .inspector(true)
}

ignifx::reloadable!(app);
