//! The sample game, from outside.

mod playing;
mod saving;

use ignifx::prelude::*;
use ignifx::replay::Recording;

/// The game, about to play its demo.
fn demo() -> App {
    let recording = Recording::read(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo.replay"));
    hourglass::app().replay(recording.unwrap()).strict().build().unwrap()
}

fn run(app: &mut App, frames: u64) {
    // The demo has done its rewinding by the last key, and unoptimised snapshots are slow.
    if app.world().resource::<hourglass::Timeless>().keys.len() == 4 {
        app.world_mut().keep_history(0.0);
    }
    (0..frames).for_each(|_| app.step(1.0 / 30.0).unwrap());
}
