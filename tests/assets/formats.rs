//! Text and JSON as people save and type them.

use std::collections::BTreeMap;

use ignifx::prelude::*;
use serde::Deserialize;

use crate::fixture::*;

#[asset(extensions("loot.json"))]
#[derive(Debug, Deserialize, PartialEq)]
struct Loot {
    gold_pieces: u32,
    drops: BTreeMap<u8, Drop>,
    note: Option<String>,
}

#[derive(Debug, Deserialize, PartialEq)]
enum Drop {
    OldBoot,
    Potion { strength: f32 },
}

impl Load for Loot {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        file.json()
    }
}

#[test]
fn text_is_read_from_utf8_and_from_utf16_with_a_mark() {
    let project = Project::new(&[("plain.txt", "héllo"), ("marked.txt", "\u{feff}héllo")]);
    let wide: Vec<u8> = "\u{feff}héllo".encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.folder.write("wide.txt", wide);
    for address in ["plain.txt", "marked.txt", "wide.txt"] {
        assert_eq!(text(&project.load_now(address).unwrap()), "héllo");
    }
    project.folder.write("latin.txt", b"one\nh\xe9llo");
    assert_says(&project.load_now::<Text>("latin.txt").unwrap_err(), "latin.txt:2:2");
    project.folder.write("bare.txt", b"h\0i\0");
    assert_says(&project.load_now::<Text>("bare.txt").unwrap_err(), "without a byte-order mark");
    project.folder.write("cut.txt", b"\xff\xfeh\0i");
    let cut = project.load_now::<Text>("cut.txt").unwrap_err();
    assert_says(&cut, "cut.txt:1:2: the file is not valid UTF-16LE");
}

#[test]
fn json_is_read_as_forgivingly_as_a_scene() {
    let typed = r#"{ // for the first boss
        "goldPieces": 5.0, "note": null,
        "Drops": { "1": "oldBoot", "6": { "potion": { "strength": 2 } }, },
    }"#;
    let project = Project::new(&[("a.loot.json", typed)]);
    let loot = project.load_now::<Loot>("a.loot.json").and_then(|it| it.value());
    let drops = [(1, Drop::OldBoot), (6, Drop::Potion { strength: 2.0 })].into();
    assert_eq!(*loot.unwrap(), Loot { gold_pieces: 5, drops, note: None });
}

#[test]
fn a_fault_in_json_is_placed_by_line_and_column() {
    for (json, expected) in [
        ("{\n\"gold_pieces\": 5.5, \"drops\": {}}", "a.loot.json:2:16: invalid type"),
        ("{\"gold_pieces\": 1,\n\"drops\": {\"1\": \"hat\"}}", ":2:16: unknown variant `hat`"),
        ("{\"drops\": {}}", ":1:1: missing field `gold_pieces`"),
        ("{\"gold_pieces\": 1, \"goldPieces\": 2}", "duplicate field `gold_pieces`"),
        ("{\"drops\": {},\n\"drops\": {}}", ":2:1:"),
        ("{\"drops\"", "IGX-0650"),
    ] {
        let project = Project::new(&[("a.loot.json", json)]);
        assert_says(&project.load_now::<Loot>("a.loot.json").unwrap_err(), expected);
    }
}

#[test]
fn a_key_that_the_type_lacks_is_reported_with_its_place_and_the_nearest_name() {
    let typed = r#"{"$schema": "x", "gold_pieces": 1, "nite": "x",
"drops": {"1": {"Potion": {"Strength": 2, "strenght": 3}}}}"#;
    let project = Project::with(&[("a.loot.json", typed)], |options| options.workers(0));
    let log = ignifx_tests::logged(|| {
        let loot = project.load_now::<Loot>("a.loot.json").and_then(|it| it.value()).unwrap();
        assert_eq!((&loot.note, &loot.drops[&1]), (&None, &Drop::Potion { strength: 2.0 }));
    });
    let [first, second] = &log[..] else { panic!("{log:?}") };
    assert!(first.contains("IGX-0607: a.loot.json:1:36: `Loot` has no `nite`"), "{first}");
    assert!(first.contains("did you mean `note`?"), "{first}");
    assert!(second.contains(":2:43: `Potion` has no `strenght`"), "{second}");
}

#[asset(extensions("spells.json"))]
#[derive(Deserialize)]
#[allow(dead_code)]
struct Spells {
    effects: Vec<Effect>,
    #[serde(default)]
    costs: Vec<Cost>,
    #[serde(default)]
    shapes: Vec<Shape>,
    #[serde(flatten)]
    reach: Reach,
}

#[derive(Deserialize)]
#[serde(tag = "kind")]
#[allow(dead_code)]
enum Effect {
    Burn {
        #[serde(alias = "time")]
        seconds: Option<f32>,
        tint: Option<[f32; 3]>,
    },
    Stun,
    Scripted {
        #[serde(flatten)]
        rest: BTreeMap<String, serde_json::Value>,
    },
}

#[derive(Deserialize)]
#[serde(untagged)]
#[allow(dead_code)]
enum Cost {
    Mana { mana: u32 },
    Free { note: Option<String> },
}

#[derive(Deserialize)]
#[serde(tag = "kind", content = "with")]
#[allow(dead_code)]
enum Shape {
    Ball { radius: Option<f32> },
}

#[derive(Deserialize)]
#[allow(dead_code)]
struct Reach {
    range: Option<f32>,
}

impl Load for Spells {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        file.json()
    }
}

#[test]
fn a_misspelt_key_is_reported_in_tagged_untagged_and_flattened_types_of_any_size() {
    for padding in [0, 2000] {
        let sound = (0..padding).map(|it| {
            format!(r#"{{"kind": "Scripted", "k{it}": 1}}, {{"kind": "Burn", "tint": [1, 0, 0]}},"#)
        });
        let typed = format!(
            r#"{{"range": 1, "$note": {{"a": 1}}, "effects": [{}
{{"kind": "Burn", "secnods": {{"inner": 3}}, "time": 1, "tint": [1, 0, 0]}},
{{"kind": "Stun", "seconds": 2}}, {{"kind": "Burn", "seconds": 2}}, {{"kind": "Scripted", "any": {{"b": 1}}}}],
"costs": [{{"mana": 1}}, {{"nite": "x"}}],
"shapes": [{{"kind": "Ball", "with": {{"raduis": 1}}}}],
"rnage": 2}}"#,
            String::from_iter(sound)
        );
        let project = Project::with(&[("a.spells.json", &*typed)], |options| options.workers(0));
        let log = ignifx_tests::logged(|| {
            let spells = project.load_now::<Spells>("a.spells.json").and_then(|it| it.value());
            assert_eq!(spells.unwrap().effects.len(), padding * 2 + 4);
        });
        let expected = [
            ("2:18", "secnods"),
            ("3:18", "seconds"),
            ("4:25", "nite"),
            ("5:38", "raduis"),
            ("6:1", "rnage"),
        ];
        assert_eq!(log.len(), expected.len(), "{log:?}");
        for (line, (place, key)) in log.iter().zip(expected) {
            let warning = format!("IGX-0607: a.spells.json:{place}: this object has no `{key}`");
            assert!(line.contains(&warning), "{line}");
        }
    }
}
