use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::shell::*;

fn z_of_first(saved: &str) -> f64 {
    let scene: Value = serde_json::from_str(saved).unwrap();
    scene["entities"][0]["transform"]["position"][2].as_f64().unwrap()
}

fn shell_with_mover() -> Shell {
    let shell = Shell::new();
    shell.write("a.scene.json", pretty(scene_with("game/Mover", json!({ "speed": 4 }))));
    shell
}

#[test]
fn with_no_scene_the_game_starts_in_its_own() {
    let ran = Shell::new().expect(0, "--headless --frames 1");
    assert_eq!(ran.stdout, "hello from the game's assets\n");
}

#[test]
fn a_scene_takes_the_place_of_the_games_own_and_runs_for_the_frames_given() {
    let shell = shell_with_mover();
    for word in ["run", ""] {
        let arguments =
            format!("{word} a.scene.json --headless --frames 8 --dt 1/16 --save-scene out.json");
        assert_eq!(shell.expect(0, &arguments).says("the game is set up").stdout, "");
        assert_eq!(z_of_first(&shell.read("out.json")), 2.0);
    }
}

#[test]
fn headless_frames_are_fixed_steps_and_give_the_same_bytes_every_time() {
    let shell = shell_with_mover();
    let [first, second] =
        [(); 2].map(|()| shell.expect(0, "a.scene.json --headless --frames 60 --save-scene -"));
    assert_eq!(first.stdout, second.stdout);
    assert!((z_of_first(&first.stdout) - 4.0).abs() < 1e-4);
}

#[test]
fn a_saved_scene_saves_again_to_the_same_bytes() {
    let shell = shell_with_mover();
    shell.expect(0, "a.scene.json --headless --frames 3 --save-scene one.json");
    shell.expect(0, "one.json --headless --frames 0 --save-scene two.json");
    assert_eq!(shell.read("one.json"), shell.read("two.json"));
}

#[test]
fn a_delta_above_the_maximum_is_cut_with_a_warning() {
    let ran =
        shell_with_mover().expect(0, "a.scene.json --headless --frames 1 --dt 5 --save-scene -");
    assert_eq!(z_of_first(&ran.says("--dt is cut to 0.1").stdout), 0.4);
}

#[test]
fn without_a_frame_count_it_runs_until_the_game_quits() {
    let shell = Shell::new();
    let mut scene = scene_with("game/Actor", json!({ "quitAtFrame": 4 }));
    scene["entities"][0]["components"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "type": "game/Mover" }));
    shell.write("a.json", pretty(scene));
    let ran = shell.expect(0, "a.json --headless --dt 0.0625 --save-scene -");
    assert_eq!(z_of_first(&ran.stdout), 1.25);
}

#[test]
fn a_scene_may_be_an_address_or_a_path_into_the_games_assets() {
    let shell = Shell::new();
    let by_address = shell.expect(0, "runner.prefab.json --headless --frames 2 --save-scene -");
    let mut by_path = shell.command("--headless --frames 2 --save-scene -");
    by_path.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/runner.prefab.json"));
    assert_eq!(Ran::of(&mut by_path).stdout, by_address.stdout);
    assert!(by_address.stdout.contains("Runner"));
}

#[test]
fn a_scene_from_elsewhere_finds_its_own_assets_first_and_then_the_games() {
    let shell = Shell::new();
    let scene =
        pretty(scene_with("game/Actor", json!({ "line": { "$asset": "hello.line.json" } })));
    shell.write("loose/a.json", &scene);
    shell.write("mod/assets/levels/a.json", &scene);
    shell.write("mod/assets/hello.line.json", r#"{ "text": "hello from a mod" }"#);
    let heard = |path| shell.expect(0, &format!("{path} --headless --frames 1")).stdout;
    assert_eq!(heard("loose/a.json"), "hello from the game's assets\n");
    assert_eq!(heard("mod/assets/levels/a.json"), "hello from a mod\n");
}

#[test]
fn away_from_cargo_assets_are_found_near_the_executable_or_in_the_working_directory() {
    let start = pretty(scene_with("game/Actor", json!({ "line": { "$asset": "a.line.json" } })));
    let shell = Shell::new();
    let executable = shell.path("project/target/debug/game");
    shell.write("project/Cargo.toml", "");
    fs::create_dir_all(executable.parent().unwrap()).unwrap();
    shell.write("project/my game/Cargo.toml", "");
    let source = shell.path("project/my\\ game/src/main.rs");
    shell.write("project/target/debug/game.d", format!("game: {}\n", source.display()));
    // A link, where there can be one: a copy is open for writing while other tests fork.
    fs::hard_link(GAME, &executable).or_else(|_| fs::copy(GAME, &executable).map(drop)).unwrap();
    for folder in ["elsewhere", "project", "project/my game", "project/target/debug"] {
        shell.write(&format!("{folder}/assets/start.scene.json"), &start);
        shell.write(&format!("{folder}/assets/a.line.json"), json!({ "text": folder }).to_string());
        let mut command = Command::new(&executable);
        command.args(["--headless", "--frames", "1"]).current_dir(shell.path("elsewhere"));
        assert_eq!(Ran::of(command.env_remove("CARGO_MANIFEST_DIR")).stdout.trim(), folder);
    }
}

#[test]
fn a_bad_or_missing_scene_fails_and_writes_nothing() {
    let shell = Shell::new();
    shell.write("a.json", pretty(scene_with("game/Mover", json!({ "speed": 99 }))));
    shell.write("out.json", "precious");
    shell
        .expect(1, "a.json --headless --frames 1 --save-scene out.json")
        .says("IGX-0606")
        .says("a.json:13:22");
    shell.expect(1, "b.json --headless --frames 1 --save-scene out.json").says("b.json");
    assert_eq!(shell.read("out.json"), "precious");
}

#[test]
fn a_script_that_fails_is_reported_once_and_fails_the_run_which_is_still_saved() {
    let shell = Shell::new();
    shell.write("a.json", pretty(scene_with("game/Actor", json!({ "fails": true }))));
    let ran = shell.expect(1, "a.json --headless --frames 3 --save-scene -");
    assert!(ran.says("Actor::start on \"Hero\"").stdout.contains("Hero"));
    assert_eq!(ran.stderr.matches("forgot the line").count(), 1);
}

#[test]
fn an_unknown_type_fails_unless_it_is_kept() {
    let shell = Shell::new();
    shell.write("a.json", pretty(scene_with("other/Ghost", json!({ "boo": 3 }))));
    shell.expect(1, "a.json --headless --frames 1").says("IGX-0307");
    let kept = shell.expect(0, "a.json --headless --frames 1 --keep-unknown --save-scene -");
    assert!(kept.stdout.contains("\"boo\": 3"));
}

#[test]
fn a_scene_that_cannot_be_saved_fails_the_run() {
    Shell::new()
        .expect(1, "--headless --frames 1 --save-scene no/such/folder.json")
        .says("folder.json");
}

#[test]
fn bad_usage_exits_with_two_before_anything_runs() {
    let shell = Shell::new();
    for arguments in [
        "--frames many",
        "--frames -1",
        "--dt NaN",
        "--dt -0.1",
        "--dt 1/0",
        "--dt 0,5",
        "--fullscreen",
        "a.json b.json",
        "fmt --check --stdout a.json",
        "schema a.json b.json",
    ] {
        let ran = shell.expect(2, arguments);
        assert!(ran.stdout.is_empty() && !ran.says("error:").stderr.contains("set up"));
    }
    assert!(shell.expect(0, "--help").stdout.contains("--save-scene"));
}

#[test]
fn a_run_that_is_saved_and_loaded_ends_as_one_straight_through() {
    let shell = shell_with_mover();
    shell.expect(0, "a.scene.json --headless --frames 9 --save-scene straight.json");
    shell.expect(0, "a.scene.json --headless --frames 4 --save-game slot.save");
    let ran = shell.expect(0, "--load-game slot.save --headless --frames 5 --save-scene on.json");
    assert_eq!((shell.read("on.json"), ran.stdout), (shell.read("straight.json"), String::new()));
}

#[test]
fn a_save_game_that_cannot_be_used_ends_the_run() {
    let shell = shell_with_mover();
    shell.expect(1, "--load-game a.scene.json --headless").says("not an ignifx save game");
    shell.expect(1, "--load-game missing.save --headless").says("IGX-2807");
    shell.expect(2, "a.scene.json --load-game slot.save");
}

#[test]
fn flags_choose_what_a_load_does_about_changes_since_the_save() {
    let shell = shell_with_mover();
    shell.expect(0, "a.scene.json --headless --frames 1 --save-game slot.save");
    let load = |old: &str, new: &str, status, flags: &str| {
        // As format version 1, whose names are not compressed.
        let sections = ignifx::host::save_contents(&fs::read(shell.path("slot.save")).unwrap());
        let mut save = rmp_serde::to_vec(&sections.unwrap()[1]).unwrap();
        while let Some(at) = save.windows(old.len()).position(|it| it == old.as_bytes()) {
            save[at..][..new.len()].copy_from_slice(new.as_bytes());
        }
        let numbers = [save.len() as u64, xxhash_rust::xxh3::xxh3_64_with_seed(&save, 1)];
        let header =
            [&b"IGXSAVE\n\x01\0\0\0"[..], numbers.map(u64::to_le_bytes).as_flattened()].concat();
        shell.write("old.save", [header, save].concat());
        shell.expect(status, &format!("--load-game old.save --headless --frames 1 {flags}"))
    };
    load("game/Mover", "game/Rover", 1, "").says("IGX-2804");
    load("game/Mover", "game/Rover", 0, "--drop-unknown").says("`game/Rover` is gone");
    load("walk", "limp", 1, "").says("IGX-2801");
    load("walk", "limp", 0, "--reset-mismatched").says("`Mover.gait` does not fit");
    load("yield\x01", "yield\x02", 0, "").says("starts over");
    load("yield\x01", "yield\x02", 0, "--changed-coroutines drop").says("has ended");
    shell.expect(2, "--headless --drop-unknown");

    let level = fs::read_to_string(shell.path("a.scene.json")).unwrap();
    shell.write(
        "a.scene.json",
        level.replacen("\"entities\": [", "\"entities\": [{\"name\": \"Well\"},", 1),
    );
    let load = "--load-game slot.save --headless --frames 1 --save-scene out.scene.json";
    for (flag, is_merged) in [("", true), ("--keep-saved-scenes", false)] {
        shell.expect(0, &format!("{load} {flag}"));
        let saved = fs::read_to_string(shell.path("out.scene.json")).unwrap();
        assert_eq!(saved.contains("Well"), is_merged);
    }
}

#[test]
fn dev_says_what_it_needs() {
    // Without the feature or without `reloadable!`, whichever this build lacks first.
    Shell::new().expect(1, "dev --headless").says("IGX-2901");
}
