//! However a run ends, what it was to write is there.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use ignifx::replay::Recording;
use serde_json::json;

use crate::shell::*;

const SIGINT: i32 = 2;
const SIGABRT: i32 = 6;
const SIGKILL: i32 = 9;
const SIGTERM: i32 = 15;

const RECORD: &str = "a.scene.json --headless --record run.replay";
const REPLAY: &str = "--headless --replay run.replay";

fn staged(feat: &str, frame: u32) -> Shell {
    let shell = Shell::new();
    let props = json!({ "feat": feat, "atFrame": frame });
    shell.write("a.scene.json", pretty(scene_with("game/Stunt", props)));
    shell
}

fn frames(shell: &Shell) -> u64 {
    Recording::read(shell.path("run.replay")).unwrap().frames()
}

/// The game once it has come to `frame`, and what it has printed.
fn started(shell: &Shell, arguments: &str, frame: usize) -> (Child, Vec<String>) {
    let mut command = shell.command(arguments);
    let mut game = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(game.stdout.as_mut().unwrap()).lines();
    let lines = Vec::from_iter(lines.take(frame + 1).map(Result::unwrap));
    assert_eq!(lines.len(), frame + 1);
    (game, lines)
}

fn send(signal: i32, game: &Child) {
    let kill = format!("kill -{signal} {}", game.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn a_recording_has_the_fatal_frame_and_repeats_the_crash() {
    for (feat, frame) in [("abort", 5), ("overflow", 5), ("abort", 1), ("overflow", 0)] {
        let shell = staged(feat, frame);
        let [recorded, replayed] = [RECORD, REPLAY].map(|it| shell.command(it).output().unwrap());
        assert_eq!([recorded.status.signal(), replayed.status.signal()], [Some(SIGABRT); 2]);
        assert_eq!((frames(&shell), &replayed.stdout), (frame.into(), &recorded.stdout));
    }
}

#[test]
fn the_recording_of_a_game_that_hangs_and_is_killed_hangs_in_the_same_frame() {
    let shell = staged("hang", 4);
    let [recorded, replayed] = [RECORD, REPLAY].map(|arguments| {
        let (mut game, lines) = started(&shell, arguments, 4);
        send(SIGKILL, &game);
        game.wait().unwrap();
        lines
    });
    assert_eq!((frames(&shell), replayed), (4, recorded));
}

#[test]
fn a_crash_leaves_the_recording_that_is_played_and_recorded_over() {
    let shell = staged("wait", 3);
    shell.expect(0, &format!("{RECORD} --frames 9"));
    shell.write("a.scene.json", shell.read("a.scene.json").replace("wait", "abort"));
    let crashed = shell.command(&format!("{REPLAY} --no-checks --record run.replay")).output();
    assert_eq!((crashed.unwrap().status.signal(), frames(&shell)), (Some(SIGABRT), 9));
}

#[test]
fn ctrl_c_and_sigterm_quit_in_order() {
    for signal in [SIGINT, SIGTERM] {
        let shell = staged("wait", 3);
        let outputs = "--save-game end.save --save-scene end.scene.json";
        let (game, _) = started(&shell, &format!("{RECORD} {outputs}"), 3);
        send(signal, &game);
        let ended = game.wait_with_output().unwrap();
        let log = String::from_utf8(ended.stderr).unwrap();
        assert!(ended.status.success() && log.contains("the application has ended"), "{log}");
        assert!(frames(&shell) >= 3 && shell.read("end.scene.json").contains("game/Stunt"));
        shell.expect(0, "--headless --load-game end.save --frames 1");
        shell.expect(0, REPLAY);
    }
}

#[test]
fn a_signal_still_ends_a_game_that_hangs() {
    let shell = staged("hang", 2);
    let (mut game, _) = started(&shell, RECORD, 2);
    send(SIGTERM, &game);
    assert_eq!((game.wait().unwrap().signal(), frames(&shell)), (Some(SIGTERM), 2));
}

#[test]
fn an_interrupted_replay_is_no_pass() {
    let shell = staged("wait", 100_000);
    shell.expect(0, &format!("{RECORD} --no-checks --frames 20000"));
    // It cannot get to its end while nobody reads what it prints.
    let (game, _) = started(&shell, &format!("{REPLAY} --save-game end.save"), 1);
    send(SIGINT, &game);
    let ended = game.wait_with_output().unwrap();
    let log = String::from_utf8(ended.stderr).unwrap();
    assert!(ended.status.code() == Some(1) && log.contains("IGX-2873"), "{log}");
    assert!(shell.path("end.save").is_file());
}
