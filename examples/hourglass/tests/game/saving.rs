//! The demo goes on from a save game, or a snapshot, exactly as if it had never stopped.

use std::path::Path;
use std::process::Command;

use hourglass::{Hud, Player};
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

/// Runs straight through, and samples frames up to the last ones in the temple.
fn straight_through() -> Vec<Moment> {
    let mut app = demo();
    let mut samples: Vec<(u64, Moment)> = Vec::new();
    let mut in_cutscene = None;
    for frame in 1..=app.replay_frames_left() - 5 {
        run(&mut app, 1);
        // A save game has no history, so it cannot be rewound to before it was made.
        let age = app.time().frame_count();
        samples.retain(|(age_then, _)| *age_then < age);

        let is_watching = app.world().single::<Player>().is_ok_and(|it| it.is_watching);
        let letters = app.world().single::<Hud>().map_or(0, |it| it.words.len());
        if is_watching && (10..20).contains(&letters) {
            in_cutscene.get_or_insert(frame);
        }
        if frame % 700 == 250 || in_cutscene == Some(frame) || app.replay_frames_left() == 5 {
            samples.push((age, Moment::of(&mut app, frame)));
        }
    }
    assert!(samples.len() >= 5 && samples.iter().any(|it| Some(it.1.frame) == in_cutscene));
    samples.into_iter().map(|(_, moment)| moment).collect()
}

/// Each stretch between two samples is run by a new process, from the save of the one before.
/// The last one prints the outcome.
fn relay_between_processes(moments: &[Moment], folder: &Path) {
    let (save, scene) = (folder.join("game.save"), folder.join("game.scene.json"));
    let mut done = 0;
    for expected in moments {
        let mut game = headless();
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
fn relay_through_snapshots(moments: &[Moment]) {
    let (mut app, mut done) = (demo(), 0);
    for expected in moments {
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
    let (moments, folder) = (straight_through(), tempfile::tempdir().unwrap());
    std::thread::scope(|threads| {
        threads.spawn(|| relay_between_processes(&moments, folder.path()));
        relay_through_snapshots(&moments);
    });
}
