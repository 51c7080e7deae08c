//! What a run is to write is checked before it, and costs no file that it reads.

use std::fs;

use ignifx::replay::Recording;
use serde_json::json;

use crate::shell::*;

#[track_caller]
fn assert_refused_before_the_run(shell: &Shell, arguments: &str, words: &str) {
    let ran = shell.expect(1, &format!("--headless --frames 1 {arguments}"));
    ran.says("IGX-2304").says(words);
    assert!(!ran.stderr.contains("set up"), "{arguments}: {}", ran.stderr);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_run() {
    let shell = Shell::new();
    shell.write("folder/locked", "kept");
    let mut locked = fs::metadata(shell.path("folder/locked")).unwrap().permissions();
    locked.set_readonly(true);
    fs::set_permissions(shell.path("folder/locked"), locked).unwrap();
    for option in ["--record", "--save-game", "--save-scene"] {
        for path in ["folder", "folder/locked", "folder/locked/inside", "new/", &"x".repeat(300)] {
            assert_refused_before_the_run(&shell, &format!("{option} {path}"), option);
        }
    }
    assert_refused_before_the_run(&shell, "--save-scene missing/a.scene.json", "missing");
    assert_eq!(fs::read_dir(shell.path("")).unwrap().count(), 1);
    assert_eq!(shell.read("folder/locked"), "kept");
}

#[test]
fn an_output_cannot_be_another_kind_of_file_of_the_same_run() {
    let shell = Shell::new();
    shell.expect(0, "--headless --frames 1 --save-scene scene --save-game save --record play");
    let files = || ["scene", "save", "play"].map(|it| fs::read(shell.path(it)).unwrap());
    let before = files();
    for arguments in [
        "--record new --save-game ./new",
        "--replay play --save-game play",
        "--load-game save --record save",
        "scene --save-game scene",
    ] {
        assert_refused_before_the_run(&shell, arguments, "are both");
    }
    assert!(files() == before);
    shell.expect(0, "--headless --frames 1 --load-game save --save-game save");
    shell.expect(0, "--headless --frames 1 scene --save-scene scene");
}

#[test]
fn a_game_that_does_not_start_leaves_the_earlier_recording() {
    let shell = Shell::new();
    shell.expect(1, "--headless mistyped.scene.json --record run.replay");
    assert!(!shell.path("run.replay").exists());
    shell.expect(0, "--headless --frames 3 --record run.replay");
    shell.expect(1, "--headless mistyped.scene.json --record run.replay");
    assert_eq!(Recording::read(shell.path("run.replay")).unwrap().frames(), 3);
}

#[test]
fn a_recording_is_recorded_over_only_if_it_has_played_through() {
    let shell = Shell::new();
    let stage = |feat: &str| {
        let props = json!({ "feat": feat, "atFrame": 3 });
        shell.write("a.scene.json", pretty(scene_with("game/Stunt", props)));
    };
    let file = || fs::read(shell.path("run.replay")).unwrap();
    let again = "--headless --replay run.replay --record ./run.replay";
    stage("wait");
    shell.expect(0, "a.scene.json --headless --frames 8 --record run.replay");
    let before = file();

    stage("quit");
    shell.expect(1, again).says("IGX-2870").says("left as it was");
    shell.expect(1, &format!("{again} --no-checks")).says("IGX-2873").says("after 3 frames");
    assert!(file() == before);

    stage("wait");
    shell.expect(0, "--headless --replay run.replay --frames 4 --save-game half.save");
    shell.expect(1, &format!("{again} --load-game half.save")).says("IGX-2873");
    assert!(file() == before);
    shell.expect(0, &format!("{again} --no-checks"));
    assert!(file().len() < before.len() && Recording::from_bytes(&file()).unwrap().frames() == 8);
    shell.expect(0, &format!("{again} --frames 5"));
    assert_eq!(Recording::from_bytes(&file()).unwrap().frames(), 5);
}
