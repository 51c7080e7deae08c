//! A load and a save keep each comment with what it was written on.

use ignifx::prelude::*;
use ignifx::scene::{Property, SaveOptions, SceneSource};

use crate::fixture::*;

#[component(type_id = "test/Roster")]
struct Roster {
    #[field(alias = "crew")]
    members: Vec<Stats>,
}

const LEVEL: &str = r#"// The yard.
{
  "format": "ignifx.scene", // never changes
  "formatVersion": 1,
  "settings": { "tide": 2 /* metres */ },
  "entities": [
    // The way in.
    {
      "uid": "gate", "name": "Gate",
      "active": true, // off in winter
      "transform": { "position": [1, /* up */ 2, 3] },
      "components": [
        // Sturdy.
        { "uid": "wood", "type": "test/Health", "props": { "hit_points": 5 /* five blows */ } },
        { "uid": "guards", "type": "test/Roster", "props": {
          // Night shift.
          "crew": [
            { "lives": 1 }, // Ann
            { "lives": 2, "maxMana": 20 }, // Bob
            { "lives": 3 } // Cy
          ]
        } }
      ]
    },
    // Ours.
    { "uid": "a", "name": "A", "instance": {
      "scene": { "$asset": "tank.prefab.json" },
      "overrides": [
        // Battered.
        { "path": "hull/components/hull.c/props/hitPoints", "value": 9 },
        { "path": "turret/name", "value": "Top" }, // Renamed.
        // Loaded last.
        { "op": "add", "path": "barrel/components/barrel.c/props/list/-", "value": 4 }
      ]
    } }
    // More to come.
  ]
}
// The end.
"#;

fn yard() -> Project {
    let mut project = with_tank();
    project.load_scene(SceneSource::text("yard", LEVEL)).unwrap();
    project
}

/// Each passage must be there, whatever its indentation.
#[track_caller]
fn assert_has(text: &str, passages: &[&str]) {
    let flat = Vec::from_iter(text.lines().map(str::trim)).join("\n");
    for passage in passages {
        assert!(flat.contains(passage), "no {passage:?} in:\n{text}");
    }
}

#[test]
fn comments_are_saved_where_they_were() {
    assert_has(
        &yard().saved_text(),
        &[
            "// The yard.\n{\n\"format\": \"ignifx.scene\", // never changes\n",
            "\"tide\": 2 /* metres */",
            "// The way in.\n{\n\"uid\": \"gate\"",
            "\"active\": true, // off in winter",
            "1, /* up */\n2,",
            "// Sturdy.\n{\n\"uid\": \"wood\"",
            "\"hitPoints\": 5, /* five blows */",
            "// Night shift.\n\"members\": [",
            "\"maxMana\": 20\n}, // Bob",
            "// Battered.\n{\n\"path\": \"hull/",
            "\"value\": \"Top\"\n}, // Renamed.",
            "// More to come.\n]\n}\n// The end.",
        ],
    );
}

#[test]
fn comments_follow_edits_and_go_with_what_is_removed() {
    let mut project = yard();
    let (gate, a) = (project.named("Gate"), project.named("A"));
    project.set_parent(gate, Some(a)).unwrap();
    project.set_active(gate, false).unwrap();
    project.remove::<Health>(gate);
    project.on::<Health>("A").hit_points = 8;
    project.on::<Bag>("Barrel").list.clear();
    let members = &mut project.on::<Roster>("Gate").members;
    members.remove(0);
    members.reverse();
    members[1].lives = 9;
    let text = project.saved_text();
    assert_has(
        &text,
        &[
            "\"entities\": [\n// Ours.\n{\n\"uid\": \"a\"",
            "// The way in.\n{\n\"uid\": \"gate\"",
            "\"active\": false, // off in winter",
            "\"lives\": 3,\n\"maxMana\": 7\n}, // Cy\n{\n\"lives\": 9,\n\"maxMana\": 20\n} // Bob",
            "// Battered.\n{\n\"path\": \"hull/components/hull.c/props/hitPoints\",\n\"value\": 8",
            "// Loaded last.\n{\n\"path\": \"barrel/components/barrel.c/props/list\",",
        ],
    );
    assert!(!["Sturdy", "five blows", "Ann"].iter().any(|it| text.contains(it)), "{text}");
}

#[test]
fn a_revert_takes_only_its_own_overrides_comments() {
    let mut project = yard();
    let (before, top) = (project.saved_text(), project.named("Top"));
    project.revert_property(top, Property::Name).unwrap();
    let struck = "{\n            \"path\": \"turret/name\",\n            \"value\": \"Top\"\n          }, // Renamed.\n          ";
    assert_eq!(project.saved_text(), before.replace(struck, ""));
}

#[test]
fn comments_outlast_a_snapshot_and_a_save_game() {
    let mut project = yard();
    let (before, snapshot) = (project.saved_text(), project.app.snapshot().unwrap());
    let bytes = project.app.save_to_bytes().unwrap();
    project.load(json!([]));
    project.app.restore(&snapshot).unwrap();
    assert_eq!(project.saved_text(), before);
    project.restart();
    project.app.load_from_bytes(&bytes, Default::default()).unwrap();
    assert_eq!(project.saved_text(), before);
}

#[test]
fn no_comment_is_lost_or_doubled_wherever_it_stands() {
    // Every key and kind of value, with a comment between any two tokens.
    let (mut text, mut count, mut in_string) = (String::new(), 0, false);
    let mut characters =
        include_str!("version-1/level.scene.json").split_once('\n').unwrap().1.chars();
    while let Some(character) = characters.next() {
        in_string ^= character == '"';
        if !in_string && "{}[],:".contains(character) {
            let ending = if count % 4 == 0 { "\n" } else { "" };
            text += &format!("/*<{count}>*/{character}{ending}//<{}>\n", count + 1);
            count += 2;
        } else {
            text.push(character);
            text.extend((character == '\\').then(|| characters.next()).flatten());
        }
    }
    let mut project = crate::version_1::with_the_files();
    let scene = project.load_scene(SceneSource::text("dense", text)).unwrap();
    let flat = project.scene_to_text_with(scene, SaveOptions::new().flatten()).unwrap();
    for saved in [project.saved_text(), flat] {
        let numbers = saved.split('<').skip(1).map(|rest| rest.split_once('>').unwrap().0.parse());
        let mut found: Vec<i32> = numbers.map(Result::unwrap).collect();
        found.sort_unstable();
        assert_eq!(found, Vec::from_iter(0..count));
    }
}

#[test]
fn a_key_that_begins_with_a_dollar_is_kept_among_properties_and_not_reported() {
    let mut project = Project::new();
    let props = json!({"$comment": "a", "stats": {"$why": "b"}});
    project.load(json!([holding("A", "Bag", props)]));
    let saved = &project.saved()["entities"][0]["components"][0]["props"];
    assert_eq!([&saved["$comment"], &saved["stats"]["$why"]], ["a", "b"]);
    let misplaced = json!([holding("A", "Bag", json!({"stats": {"$entity": "a"}}))]);
    assert_eq!(project.load_warned(misplaced).1, [607]);
}
