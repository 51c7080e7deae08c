use serde_json::json;

use crate::shell::*;

#[test]
fn a_build_passes_against_its_own_manifest_and_saves() {
    let shell = Shell::new();
    shell.expect(0, "check --write-manifest old/1.0.manifest");
    assert_eq!(shell.expect(0, "check --write-manifest -").stdout, shell.read("old/1.0.manifest"));
    shell.expect(0, "--headless --frames 3 --save-game old/a.save");
    shell.write("old/notes.txt", "");
    let ran = shell.expect(0, "check --against old");
    let verdicts = Vec::from_iter(ran.stdout.lines().map(|it| &it["old/".len()..]));
    let fine = ["1.0.manifest", "a.save"]
        .map(|it| format!("{it}: carries over: 0 errors, 0 warnings, 0 notes"));
    assert_eq!(verdicts, fine);
    assert!(!ran.stderr.contains("the application has ended"), "{ran:?}");
}

/// Later builds must read it.
#[test]
fn what_would_not_carry_over_from_a_version_1_manifest_is_named_with_its_fix() {
    let shell = Shell::new();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/older-build.manifest");
    let manifest = std::fs::read_to_string(path).unwrap();
    shell.write("1.0.manifest", &manifest);
    let ran = shell.expect(1, "check --against 1.0.manifest --write-manifest 1.0.manifest");
    assert_eq!(ran.stdout, "1.0.manifest: would be refused: 5 errors, 0 warnings, 0 notes\n");
    ran.says("error[IGX-2839]: refuses the load: Mover: gait: expected a variant of `Gait`");
    ran.says("main.rs:").says("help: give a renamed variant `#[field(alias");
    ran.says("`game/Ghost`").says("`old_ids`").says("#[saved(alias = \"on_bump\")]");
    ran.says("does not carry over: `Mover` no longer has `stamina`");
    ran.says("`patrol` of game/Mover has ended").says("#[saved(alias = \"patrol\")]");
    assert_eq!(shell.read("1.0.manifest"), manifest);
}

#[test]
fn an_edit_to_a_level_is_listed_once_and_passes() {
    let shell = Shell::new();
    shell.write("a.json", pretty(scene_with("game/Mover", json!({ "speed": 2 }))));
    shell.expect(0, "a.json --headless --frames 1 --save-game a.save");
    shell.write("a.json", pretty(scene_with("game/Mover", json!({ "speed": 3 }))));
    let ran = shell.expect(0, "check --against a.save --against a.save");
    assert_eq!(ran.stdout, "a.save: carries over: 0 errors, 0 warnings, 1 note\n".repeat(2));
    assert_eq!(ran.stderr.matches("`Mover.speed` takes its new value").count(), 1, "{ran:?}");
}

#[test]
fn a_bad_file_has_its_code_and_the_others_are_still_checked() {
    let shell = Shell::new();
    shell.write("a.save", "IGXSAVE\n");
    shell.write("b.manifest", "ignifx save manifest 1\n<<<<<<< HEAD\n");
    shell.write("c.manifest", "ignifx save manifest 9\n");
    shell.write("d.manifest", "ignifx save manifest 1\nend\n");
    let ran = shell.expect(1, "check --against . --against gone.save");
    ran.says("IGX-2802")
        .says("IGX-2838")
        .says("b.manifest: line 2:")
        .says("IGX-2803")
        .says("IGX-2807");
    assert_eq!(ran.stdout.matches("cannot be checked").count(), 4);
    assert!(ran.stdout.contains("d.manifest: carries over"), "{ran:?}");
}

#[test]
fn a_manifest_replaces_no_other_kind_of_file() {
    let shell = Shell::new();
    shell.write("a.save", "IGXSAVE\n");
    shell.expect(1, "check --write-manifest a.save").says("is no save manifest");
    assert_eq!(shell.read("a.save"), "IGXSAVE\n");
    shell.expect(0, "check --write-manifest a.manifest");
    shell.expect(0, "check --write-manifest a.manifest");
    shell.expect(2, "check --against a.manifest start.scene.json");
}
