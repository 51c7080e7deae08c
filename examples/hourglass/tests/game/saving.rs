//! The demo goes on from a save game, or a snapshot, exactly as if it had never stopped.

use std::path::Path;
use std::process::Command;

use hourglass::{Hud, Player, Timeless};
use ignifx::prelude::*;

use crate::{demo, run};

/// A frame of the demo, and all that can be seen of the game after it.
#[derive(PartialEq)]
struct Moment {
    frame: u64,
    hash: u64,
    scene: String,
}

impl Moment {
    fn of(app: &mut App, frame: u64) -> Self {
        let scene = app.world().scene_to_text(app.world().active_scene()).unwrap();
        Self { frame, hash: app.state_hash().unwrap(), scene }
    }
}

/// A moment to save at.
struct Sample {
    moment: Moment,
    /// The game's own count of frames then, which a rewind takes back.
    age: u64,
    /// How many frames before it the demo later rewinds to.
    reach: u64,
}

/// `EVERY=1 cargo test --release -p hourglass` saves at every frame.
fn stride() -> Option<u64> {
    std::env::var("EVERY").ok().map(|frames| frames.parse().unwrap())
}

/// Runs straight through, and samples frames up to the last ones in the temple.
fn straight_through() -> Vec<Sample> {
    let mut app = demo();
    let (mut samples, mut in_cutscene, mut in_rewind) = (Vec::<Sample>::new(), None, None);
    for frame in 1..=app.replay_frames_left() - 5 {
        run(&mut app, 1);
        let age = app.time().frame_count();
        samples.iter_mut().for_each(|it| it.reach = it.reach.max(it.age.saturating_sub(age)));
        if app.world().resource::<Timeless>().is_rewinding {
            in_rewind.get_or_insert(frame);
        }
        let is_watching = app.world().single::<Player>().is_ok_and(|it| it.is_watching);
        let letters = app.world().single::<Hud>().map_or(0, |it| it.words.len());
        if is_watching && (10..20).contains(&letters) {
            in_cutscene.get_or_insert(frame);
        }
        let is_telling = [in_cutscene, in_rewind].contains(&Some(frame));
        let is_due = stride().map_or(frame % 700 == 250, |every| frame.is_multiple_of(every));
        if is_due || is_telling || app.replay_frames_left() == 5 {
            samples.push(Sample { moment: Moment::of(&mut app, frame), age, reach: 0 });
        }
    }
    assert!(in_cutscene.is_some() && samples.iter().any(|it| it.reach > 0));
    samples
}

/// Each stretch between two samples is run by a new process, from the save of the one before.
/// The last one prints the outcome.
fn relay_between_processes(samples: &[Sample], folder: &Path) {
    let (save, scene) = (folder.join("game.save"), folder.join("game.scene.json"));
    let mut done = 0;
    for Sample { moment: expected, reach, .. } in samples {
        let mut game = headless();
        // The history takes long to write unoptimised, so it is left out where nothing reads it.
        if *reach == 0 && stride().is_none() {
            game.args(["--save-history", "0"]);
        }
        game.args(["--frames", &(expected.frame - done).to_string()]);
        if done > 0 {
            game.arg("--load-game").arg(&save);
        }
        play(game.arg("--save-game").arg(&save).arg("--save-scene").arg(&scene));
        done = expected.frame;

        let mut loaded = hourglass::app().build().unwrap();
        loaded.load_game(&save).unwrap();
        assert_eq!(loaded.state_hash().unwrap(), expected.hash, "at frame {done}");
        assert!(std::fs::read_to_string(&scene).unwrap() == expected.scene, "at frame {done}");
    }
    let outcome = play(headless().arg("--load-game").arg(&save));
    assert!(outcome.starts_with("The Hourglass is yours: 4 of 4 keys"), "{outcome}");
}

fn headless() -> Command {
    let mut game = Command::new(env!("CARGO_BIN_EXE_hourglass"));
    game.arg("--headless");
    game
}

fn play(game: &mut Command) -> String {
    let output = game.output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// At each sample the game runs on for a while, and is then put back.
fn relay_through_snapshots(samples: &[Sample]) {
    let (mut app, mut done) = (demo(), 0);
    for Sample { moment: expected, .. } in samples {
        run(&mut app, expected.frame - done);
        done = expected.frame;
        assert!(Moment::of(&mut app, done) == *expected, "at frame {done}");

        let (snapshot, detour) = (app.snapshot().unwrap(), app.replay_frames_left().min(20));
        run(&mut app, detour);
        app.restore(&snapshot).unwrap();
        assert!(Moment::of(&mut app, done) == *expected, "back at frame {done}");
    }
}

#[test]
fn the_demo_goes_on_exactly_after_a_load_in_a_new_process_or_a_restore() {
    let (samples, folder) = (straight_through(), tempfile::tempdir().unwrap());
    std::thread::scope(|threads| {
        threads.spawn(|| relay_between_processes(&samples, folder.path()));
        relay_through_snapshots(&samples);
    });
}
