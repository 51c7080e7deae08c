//! The game as it is released. It plays its demo, and writes a save and the story so far at each
//! place, into the working folder.

mod story;

use std::{env, fs};

use hourglass::{Enemy, Hud, Player, Timeless, Warden};
use ignifx::prelude::*;
use ignifx::replay::Recording;
use ignifx::serde_json::json;
use story::{PLACES, Story, grains, running, step};

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets");
/// A save is made this many frames into its place.
const DEPTH: u32 = 5;

fn main() -> Result {
    let game = hourglass::app().assets(AssetOptions::new().root(ASSETS));
    let mut app =
        game.replay(Recording::read(format!("{ASSETS}/demo.replay"))?).strict().build()?;
    let (mut story, mut all_grains) = (Story::default(), 0);
    for (number, place @ (coroutine, lines, round)) in PLACES.into_iter().enumerate() {
        let mut frames = 0;
        while frames < DEPTH {
            assert!(app.replay_frames_left() > 0, "the demo never reaches {place:?}");
            // The demo has done its rewinding by the last key, and unoptimised snapshots are slow.
            if app.world().resource::<Timeless>().keys.len() == 4 {
                app.world_mut().keep_history(0.0);
            }
            step(&mut app, &mut story)?;
            all_grains = all_grains.max(grains(app.world()));
            let is_there = (story.lines.len(), story.rounds.last()) == (lines, round.as_ref())
                && running(app.world()).iter().any(|it| it == coroutine);
            frames = if is_there { frames + 1 } else { 0 };
        }
        app.save_game(env::current_dir()?.join(format!("{number}.save")))?;
        let world = app.world();
        let notes = json!([story.lines, story.rounds, running(world), all_grains, grains(world)]);
        fs::write(format!("{number}.json"), notes.to_string())?;
    }
    Ok(())
}
