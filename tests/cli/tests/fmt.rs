use std::process::Stdio;

use serde_json::json;

use crate::shell::*;

/// It names a type and a prefab that the game does not have.
const UNTIDY: &str = r#"{"entities":[ // the only one
{"components":[{"props":{"big":12345678901234567890,"half":0.50},"type":"other/Ghost"}],
"instance":{"scene":{"$asset":"gone.prefab.json"}},},],"formatVersion":1.0,"format":"ignifx.scene"}"#;

const TIDY: &str = r#"{
  "format": "ignifx.scene",
  "formatVersion": 1,
  "entities": [
    // the only one
    {
      "parent": null,
      "instance": {
        "scene": {
          "$asset": "gone.prefab.json"
        }
      },
      "components": [
        {
          "type": "other/Ghost",
          "props": {
            "big": 12345678901234567890,
            "half": 0.5
          }
        }
      ]
    }
  ]
}
"#;

#[test]
fn a_file_is_rewritten_in_place_with_nothing_lost_and_only_once() {
    let shell = Shell::new();
    shell.write("a.json", UNTIDY);
    let ran = shell.expect(0, "fmt a.json");
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("formatted a.json\n", ""));
    assert_eq!(shell.read("a.json"), TIDY);
    assert_eq!(shell.expect(0, "fmt a.json").stdout, "");
}

#[test]
fn check_and_stdout_change_nothing() {
    let shell = Shell::new();
    shell.write("a.json", UNTIDY);
    shell.write("b.json", TIDY);
    assert_eq!(shell.expect(1, "fmt --check a.json b.json").stdout, "would change a.json\n");
    assert_eq!(shell.expect(0, "fmt --check b.json").stdout, "");
    assert_eq!(shell.expect(0, "fmt --stdout a.json b.json").stdout, TIDY.repeat(2));
    assert_eq!(shell.read("a.json"), UNTIDY);
}

#[test]
fn a_file_that_differs_only_in_encoding_is_not_canonical() {
    let shell = Shell::new();
    let wide = format!("\u{feff}{TIDY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{TIDY}").into_bytes(), TIDY.replace('\n', "\r\n").into(), wide] {
        shell.write("a.json", bytes);
        shell.expect(1, "fmt --check a.json");
        shell.expect(0, "fmt a.json");
        assert_eq!(shell.read("a.json"), TIDY);
    }
}

#[test]
fn an_ambiguous_file_is_left_alone_and_the_rest_are_formatted() {
    let shell = Shell::new();
    let twice = UNTIDY.replace("\"big\"", "\"half\"");
    shell.write("levels/a.scene.json", &twice);
    shell.write("levels/b.scene.json", UNTIDY);
    shell.write("levels/package.json", "{ }");
    shell
        .expect(1, "fmt levels missing.json")
        .says("IGX-2300")
        .says("a.scene.json:2:")
        .says("missing.json");
    assert_eq!(shell.read("levels/a.scene.json"), twice);
    assert_eq!(shell.read("levels/b.scene.json"), TIDY);
    assert_eq!(shell.read("levels/package.json"), "{ }");
}

#[test]
fn a_reader_that_stops_listening_is_no_failure() {
    let shell = Shell::new();
    shell.write("a.json", pretty(scene_of(json!({ "name": "x".repeat(1 << 20) }))));
    let mut command = shell.command("fmt --stdout a.json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
