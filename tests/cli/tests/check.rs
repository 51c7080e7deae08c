use serde_json::json;

use crate::shell::*;

const FAULTY: &str = r#"{ "format": "ignifx.scene", "formatVersion": 1, "entities": [
  { "name": "Héro", "components": [{ "type": "game/Movr" }] },
  { "components": [{ "type": "game/Mover", "props": {
    "speed": 99,
    "gate": "walk"
  } }] }
] }"#;

#[test]
fn a_good_file_passes_and_no_game_code_runs() {
    let ran = Shell::new().expect(0, "check start.scene.json runner.prefab.json");
    assert_eq!(ran.stdout, "checked 2 files: 0 errors, 0 warnings\n");
    assert_eq!(ran.stderr, "");
}

#[test]
fn every_problem_is_listed_with_its_place_an_excerpt_and_a_suggestion() {
    let shell = Shell::new();
    for text in [FAULTY.to_owned(), format!("\u{feff}{}", FAULTY.replace('\n', "\r\n"))] {
        shell.write("a.json", text);
        let ran = shell.expect(1, "check a.json");
        assert_eq!(ran.stdout, "checked 1 file: 2 errors, 1 warning\n");
        ran.says("error[IGX-0307]").says("--> a.json:2:46").says("game/Mover");
        ran.says("error[IGX-0606]").says("--> a.json:4:14");
        ran.says("4 |     \"speed\": 99,\n  |              ^^\n");
        ran.says("warning[IGX-0607]").says("--> a.json:5:5").says("help: did you mean `gait`?");
    }
}

#[test]
fn warnings_alone_do_not_fail() {
    let shell = Shell::new();
    shell.write("a.json", pretty(scene_with("game/Mover", json!({ "sped": 1 }))));
    assert_eq!(shell.expect(0, "check a.json").stdout, "checked 1 file: 0 errors, 1 warning\n");
}

#[test]
fn unknown_types_pass_when_they_are_to_be_kept() {
    let shell = Shell::new();
    shell.write("a.json", pretty(scene_with("other/Ghost", json!({}))));
    shell.expect(1, "check a.json");
    shell.expect(0, "check --keep-unknown a.json");
}

#[test]
fn a_broken_file_does_not_keep_the_others_from_being_checked() {
    let shell = Shell::new();
    shell.write("empty.json", "");
    shell.write("cut.json", &FAULTY[..70]);
    shell.write("ends.json", "{\n");
    shell.write("binary.json", [0x89, b'P', b'N', b'G', 0xff]);
    let ran = shell.expect(1, "check empty.json missing.json cut.json ends.json binary.json");
    assert_eq!(ran.stdout, "checked 5 files: 5 errors, 0 warnings\n");
    for name in ["empty", "missing", "cut", "ends", "binary"] {
        ran.says(&format!("--> {name}.json:"));
    }
}

#[test]
fn a_problem_in_a_minified_file_is_placed_without_printing_the_file() {
    let shell = Shell::new();
    for padding in [500, 500_000] {
        let mut scene = scene_with("game/Mover", json!({ "speed": 99 }));
        scene["entities"][0]["name"] = "x".repeat(padding).into();
        let text = scene.to_string();
        shell.write("a.json", &text);
        let ran = shell.expect(1, "check a.json");
        assert!(ran.says(&format!("a.json:1:{}", text.find("99").unwrap() + 1)).stderr.len() < 600);
    }
}

#[test]
fn a_folder_is_searched_and_a_prefabs_problem_is_listed_once() {
    let shell = Shell::new();
    shell.write("assets/bad.prefab.json", pretty(scene_with("game/Mover", json!({ "speed": 99 }))));
    shell.write("assets/levels/one.scene.json", pretty(instance_of("bad.prefab.json")));
    shell.write("assets/levels/two.scene.json", pretty(instance_of("bad.prefab.json")));
    shell.write("assets/notes.txt", "not an asset");
    shell.write("assets/.old/three.scene.json", "not looked at");
    let ran = shell.expect(1, "check assets");
    assert_eq!(ran.stdout, "checked 3 files: 1 error, 0 warnings\n");
    shell.write("bare/notes.txt", "");
    shell.expect(1, "check bare").says("IGX-2451");
}

#[test]
fn another_kind_of_asset_is_checked_by_its_loader() {
    let shell = Shell::new();
    shell.write("good.line.json", r#"{ "text": "hi" }"#);
    shell.write("bad.line.json", "{\n  \"text\": 5\n}");
    let ran = shell.expect(1, "check good.line.json bad.line.json");
    assert_eq!(ran.says("--> bad.line.json:2:11").stdout, "checked 2 files: 1 error, 0 warnings\n");
}

#[test]
fn a_misspelt_key_in_a_data_asset_is_listed_once_whoever_names_the_asset() {
    let shell = Shell::new();
    shell.write("assets/a.line.json", "{\"text\": \"hi\",\n \"txet\": 1, \"$comment\": 2}");
    let props = json!({ "line": { "$asset": "a.line.json" } });
    shell.write("assets/b.scene.json", pretty(scene_with("game/Actor", props)));
    for files in ["assets/a.line.json", "assets/b.scene.json", "assets"] {
        let ran = shell.expect(0, &format!("check {files}"));
        assert!(ran.stdout.ends_with("0 errors, 1 warning\n"), "{ran:?}");
        ran.says("warning[IGX-0607]").says("a.line.json:2:2").says("did you mean `text`?");
    }
}

#[test]
fn a_problem_on_a_long_line_has_its_place_and_no_excerpt() {
    let shell = Shell::new();
    let scene = scene_of(json!({ "name": "é".repeat(6000), "nmae": 1 })).to_string();
    shell.write("a.json", &scene);
    let column = scene.split_once("\"nmae\"").unwrap().0.chars().count() + 1;
    let ran = shell.expect(0, "check a.json");
    assert!(!ran.says(&format!("a.json:1:{column}")).stderr.contains('é'));
}
