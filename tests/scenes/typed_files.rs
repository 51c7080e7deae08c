//! Files as people save and type them give the same result as a clean one.

use ignifx::prelude::*;

use crate::fixture::*;

const CLEAN: &str = r#"{
  "format": "ignifx.scene",
  "formatVersion": 1,
  "name": "Zoë's 城 😀",
  "entities": [
    {
      "uid": "ü",
      "name": "Héros",
      "parent": null,
      "layer": "Enemies",
      "transform": {"position": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]},
      "components": [
        {"uid": "h", "type": "test/Health", "props": {"hitPoints": 5, "armour": 0.5}},
        {"uid": "b", "type": "test/Bag",
         "props": {"gait": "slowRun", "tint": [1, 0, 0.2, 1], "note": {"$asset": "notes/a.txt"}}}
      ]
    }
  ]
}"#;

fn result_of(bytes: impl AsRef<[u8]>) -> String {
    let mut project = Project::new();
    project.write("notes/a.txt", "a");
    project.write("a.scene.json", bytes);
    let scene = project.load_scene("a.scene.json").unwrap();
    assert!(project.scene_warnings(scene).is_empty(), "{:?}", project.scene_warnings(scene));
    project.scene_to_text(scene).unwrap()
}

#[test]
fn any_encoding_and_line_end() {
    let (clean, marked) = (result_of(CLEAN), format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")));
    assert!(clean.contains("Zoë's 城 😀"));
    assert_eq!(result_of(&marked), clean);
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(result_of(marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>()), clean);
    }
}

#[test]
fn utf16_without_a_byte_order_mark_is_refused_with_the_cause_and_the_fix() {
    // All-ASCII text in UTF-16 is valid UTF-8 too, and the other is not.
    for text in ["{}", CLEAN] {
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let mut project = Project::new();
            project.write("a.scene.json", Vec::from_iter(text.encode_utf16().flat_map(bytes)));
            let words = ["a.scene.json:1:", "UTF-16 without a byte-order mark", "save it as UTF-8"];
            assert_error(project.load_scene("a.scene.json"), 2301, &words);
        }
    }
}

#[test]
fn any_spelling() {
    let clean = result_of(CLEAN);
    let transform =
        r#""transform": {"position": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]},"#;
    for (from, to) in [
        ("0.5}}", "0.5,},}"),
        ("\"hitPoints\": 5, \"armour\": 0.5", "\"armour\": 0.5, \"hitPoints\": 5"),
        ("\"uid\": \"h\", \"type\": \"test/Health\"", "\"Type\": \"test/Health\", \"UID\": \"h\""),
        (": 5,", ": 5.0,"),
        (": 5,", ": 0.5e1,"),
        ("0.5}", ".5}"),
        ("hitPoints", "hit_points"),
        ("hitPoints", "HitPoints"),
        ("formatVersion\": 1", "format_version\": 1.0"),
        ("slowRun", "SlowRun"),
        ("slowRun", "SLOW_RUN"),
        ("slowRun", "Jog"),
        ("Enemies", " ENEMIES "),
        ("[1, 0, 0.2, 1]", "\"#ff0033\""),
        ("[1, 0, 0.2, 1]", "\"#F03f\""),
        ("[1, 0, 0.2, 1]", "[1, 0, 0.2]"),
        ("notes/a.txt", "notes\\\\a.txt"),
        ("Héros", "H\\u00e9ros"),
        ("😀", "\\ud83d\\ude00"),
        ("\"parent\": null,", ""),
        (transform, ""),
        (transform, "\"transform\": {\"position\": [0, 0, 0]}, \"tags\": null,"),
    ] {
        assert!(CLEAN.contains(from), "{from}");
        assert_eq!(result_of(CLEAN.replace(from, to)), clean, "{to}");
    }
}

#[test]
fn a_left_out_uid_is_generated_alike_on_every_run() {
    let text = CLEAN.replace("\"uid\": \"ü\",", "").replace("\"uid\": \"h\",", "");
    let saved = result_of(&text);
    assert_eq!(result_of(&text), saved);
    let saved: Json = serde_json::from_str(&saved).unwrap();
    assert_eq!(saved["entities"][0]["uid"].as_str().unwrap().len(), 26);
}

#[test]
fn a_prefab_with_no_uids_still_takes_overrides_and_references() {
    let mut project = Project::new();
    project.prefab(
        "pair",
        json!([{"name": "Left"}, {"name": "Right", "components": [{"type": "test/Health"}]}]),
    );
    project.load(json!([instance("I", "pair", json!([])), holding("A", "Link", json!({}))]));
    project.on::<Health>("Right").hit_points = 1;
    project.on::<Link>("A").health = project.find(project.named("Right")).unwrap();
    project.reopen();
    assert_eq!(project.on::<Link>("A").health.get(&project).unwrap().hit_points, 1);
}

#[test]
fn any_string_is_a_uid() {
    let mut project = Project::new();
    let odd = ["a/b", "name", "~1", "", "components"];
    let entities = odd.map(|uid| json!({"uid": uid, "name": format!("is {uid}")}));
    project.prefab("odd", json!(entities));
    project.prefab("outer", json!([instance("In/ner", "odd", json!([]))]));
    project.load(json!([instance("I/J", "outer", json!([])), holding("A", "Link", json!({}))]));
    for uid in odd {
        let entity = project.named(&format!("is {uid}"));
        project.add_tag(entity, uid).unwrap();
        project.on::<Link>("A").others.push(entity.into());
    }
    let scene = project.reopen();
    assert!(project.scene_warnings(scene).is_empty());
    for (uid, link) in odd.iter().zip(project.on::<Link>("A").others.clone()) {
        assert_eq!(project.tags(link).collect::<Vec<_>>(), [*uid]);
    }
}

#[test]
fn a_prefab_keeps_its_hash_however_it_is_saved() {
    let mut project = Project::new();
    project.write("notes/a.txt", "a");
    project.write("p.prefab.json", CLEAN);
    project.load(json!([instance("I", "p", json!([]))]));
    project.write("level.scene.json", project.saved().to_string());
    project
        .write("p.prefab.json", format!("\u{feff}// hello\r\n{}", CLEAN.replace('\n', "\r\n\t")));
    project.load_scene_with("level.scene.json", LoadOptions::new().strict_hashes()).unwrap();
}
