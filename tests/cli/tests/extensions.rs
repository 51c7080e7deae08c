//! Commands and asset sources that are not the engine's.

use std::fs;

use serde_json::{Value, json};

use crate::shell::*;

#[test]
fn a_subsystem_adds_a_command_with_typed_arguments_and_an_exit_code() {
    let shell = Shell::new();
    let ran = shell.expect(0, "count runner.prefab.json");
    assert_eq!(ran.says("the game is set up").stdout, "1\n");
    shell.expect(3, "count runner.prefab.json --most 0");
    shell.expect(2, "count runner.prefab.json --most many").says("invalid value 'many'");
    shell.expect(2, "count").says("<SCENE>");
    shell.expect(1, "count nowhere.scene.json").says("error[IGX-2401]");
}

#[test]
fn the_help_lists_an_added_command_after_the_built_in_ones() {
    let shell = Shell::new();
    let help = shell.expect(0, "--help").stdout;
    let listed = help.lines().skip_while(|it| *it != "Commands:").skip(1);
    let listed = Vec::from_iter(listed.map_while(|line| line.split_whitespace().next()));
    let listed = Vec::from_iter(listed.into_iter().filter(|name| *name != "dev"));
    assert_eq!(listed, ["run", "check", "fmt", "schema", "count", "help"]);
    assert!(help.starts_with("Runs this game") && help.contains("Count the entities of a scene"));
    assert!(shell.expect(0, "count --help").stdout.contains("Exit with 3 if there are more"));
}

#[test]
fn a_command_name_that_is_taken_or_malformed_is_refused() {
    let shell = Shell::new();
    let run = |name, arguments| Ran::of(shell.command(arguments).env("GAME_COMMAND", name));
    for name in ["run", "check", "dev", "help", "count", "", "--frames", "two words"] {
        let ran = run(name, "--headless --frames 1");
        assert_eq!(ran.says("IGX-2452").says(&format!("{name:?}")).code, 1);
    }
    let ran = run("bake-maps", "bake-maps");
    assert_eq!((ran.code, &*ran.stdout), (0, "done\n"));
}

fn bytes(json: Value) -> Value {
    json.to_string().into_bytes().into()
}

fn pack() -> Value {
    let actor = scene_with("game/Actor", json!({ "line": { "$asset": "hi.line.json" } }));
    json!({
        "start.scene.json": bytes(instance_of("cast/actor.prefab.json")),
        "cast/actor.prefab.json": bytes(actor),
        "hi.line.json": bytes(json!({ "text": "from the pack" })),
        "notes.md": [],
    })
}

#[test]
fn a_game_and_its_demo_run_from_a_source() {
    let (shell, mut pack) = (Shell::new(), pack());
    shell.write("game.pack", pack.to_string());
    let ran = shell.expect(0, "--headless --frames 3 --record made.replay");
    assert_eq!(ran.stdout, "from the pack\n");

    pack["demo.replay"] = fs::read(shell.path("made.replay")).unwrap().into();
    shell.write("game.pack", pack.to_string());
    shell.expect(0, "--headless --frames 50 --record again.replay");
    let again = ignifx::replay::Recording::read(shell.path("again.replay")).unwrap();
    assert_eq!(again.frames(), 3);
}

#[test]
fn check_reads_and_lists_a_source() {
    let (shell, mut pack) = (Shell::new(), pack());
    shell.write("game.pack", pack.to_string());
    assert_eq!(shell.expect(0, "check --all").stdout, "checked 3 files: 0 errors, 0 warnings\n");

    pack["bad.scene.json"] = bytes(scene_with("game/Mover", json!({ "speed": "fast" })));
    pack["torn.scene.json"] = Value::Null;
    shell.write("game.pack", pack.to_string());
    shell.expect(0, "check cast/actor.prefab.json hi.line.json");
    shell.expect(1, "check torn.scene.json").says("IGX-0505").says("the entry is damaged");
    let ran = shell.expect(1, "check --all");
    assert_eq!(ran.says("bad.scene.json:1:").stdout, "checked 5 files: 2 errors, 0 warnings\n");

    shell.write("game.pack", "{}");
    shell.expect(1, "check --all").says("IGX-2451");
}

#[test]
fn check_all_covers_the_asset_folder() {
    let ran = Shell::new().expect(0, "check --all");
    assert!(ran.stdout.starts_with("checked 3 files: 0 errors"), "{ran:?}");
}
