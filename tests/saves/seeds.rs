//! A player's launch is a new game, and every other run is the same one.

use ignifx::prelude::*;
use ignifx::replay::{Checks, Recording};
use ignifx_tests::Log;

use crate::child;

fn roll(world: &World) -> u64 {
    world.random().range(0..u64::MAX)
}

/// Launches the game for one frame, and gives its first roll and its recording.
fn launch(builder: AppBuilder) -> (String, Recording) {
    let (log, (sender, recordings)) = (Log::default(), std::sync::mpsc::channel());
    let rolls = log.clone();
    builder
        .setup(move |world| rolls.push(roll(world)))
        .runner(move |frames| {
            frames.app().start_recording(Checks::Fields)?;
            frames.step(0.02).map(|()| _ = sender.send(frames.app().stop_recording()))
        })
        .run();
    (log.take().remove(0), recordings.recv().unwrap().unwrap())
}

#[test]
fn each_launch_has_a_new_seed_unless_the_game_or_a_recording_gives_one() {
    // `run` takes over the process's log, panics and signals.
    if child::folder().is_none() {
        let output = child::command("".as_ref()).output().unwrap();
        return assert!(output.status.success(), "{output:?}");
    }
    let built = |builder: AppBuilder| roll(builder.build().unwrap().world()).to_string();
    let (first, recording) = launch(App::builder());
    assert_ne!(launch(App::builder()).0, first);
    assert_eq!(launch(App::builder().replay(recording.clone())).0, first);
    assert_eq!(built(App::builder().replay(recording)), first);
    assert_eq!(launch(App::builder().seed(0)).0, built(App::builder()));
}
