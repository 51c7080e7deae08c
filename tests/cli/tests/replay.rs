use std::fs;

use serde_json::json;

use crate::shell::*;

const SAVE: &str = "--headless --save-scene -";

/// With a recording of eight frames, and the scene as it ended.
fn recorded(options: &str) -> (Shell, String) {
    let shell = Shell::new();
    write_mover(&shell, 4);
    let arguments =
        format!("a.scene.json --frames 8 --dt 1/16 --record run.replay {options} {SAVE}");
    let scene = shell.expect(0, &arguments).stdout;
    (shell, scene)
}

fn write_mover(shell: &Shell, speed: u32) {
    shell.write("a.scene.json", pretty(scene_with("game/Mover", json!({ "speed": speed }))));
}

#[test]
fn a_replay_brings_its_own_scene_deltas_and_length() {
    let (shell, scene) = recorded("");
    assert_eq!(shell.expect(0, &format!("--replay run.replay {SAVE}")).stdout, scene);
}

#[test]
fn a_replay_that_differs_fails_unless_one_side_goes_without_checks() {
    let (shell, _) = recorded("");
    write_mover(&shell, 5);
    shell
        .expect(1, "--replay run.replay --headless")
        .says("IGX-2870")
        .says("frame 1 of 8")
        .says("game/Mover.speed` is 5.0");
    shell.expect(0, "--replay run.replay --headless --no-checks");

    let (shell, _) = recorded("--no-checks");
    write_mover(&shell, 5);
    shell.expect(0, "--replay run.replay --headless");
}

#[test]
fn a_save_from_the_middle_of_a_replay_goes_on_from_there_and_can_start_a_recording() {
    let (shell, scene) = recorded("");
    shell.expect(0, "--replay run.replay --headless --frames 3 --save-game half.save");
    let rest = format!("--replay run.replay --load-game half.save --record rest.replay {SAVE}");
    assert_eq!(shell.expect(0, &rest).stdout, scene);
    assert_eq!(shell.expect(0, &format!("--replay rest.replay {SAVE}")).stdout, scene);
    shell.expect(1, "--replay rest.replay --load-game half.save --headless").says("IGX-2872");
}

#[test]
fn a_bad_recording_or_a_bad_place_for_one_is_an_error() {
    let (shell, _) = recorded("");
    shell.write("cut.replay", &fs::read(shell.path("run.replay")).unwrap()[..60]);
    shell.expect(1, "--replay cut.replay --headless").says("IGX-2802").says("cut.replay");
    shell.expect(1, "--replay none.replay --headless").says("IGX-2807");
    shell.expect(2, "--replay run.replay --dt 0.1");
    shell.expect(1, "--headless --frames 1 --record run.replay/inside").says("IGX-2304");
}
