//! Rewriting a file in the canonical layout.

use ignifx_format::{Source, fmt};

use crate::fixture::*;

#[track_caller]
fn formatted(text: &str) -> String {
    let once = fmt(Source::new("a.json", text)).unwrap();
    assert_eq!(fmt(Source::new("a.json", &once)).unwrap(), once);
    once
}

#[test]
fn a_saved_file_is_canonical_already() {
    let mut project = with_tank();
    let scene =
        project.load(json!([instance("A", "tank", json!([])), holding("B", "Bag", json!({}))]));
    let turret = project.named("Turret");
    project.add(turret, Health::default()).unwrap();
    let saved = project.scene_to_text(scene).unwrap();
    assert_eq!(formatted(&saved), saved);
    assert_eq!(formatted(&project.saved().to_string()), saved);
}

#[test]
fn known_keys_are_ordered_and_everything_else_is_kept() {
    let typed = r#"// The first level.
{"mine": [true, {}], "entities": [
  // The hero.
  {"components": [{"props": {"z": 1.50, "hit_points": 1e3, "a": {"$asset": "a\\b.png"}}, "Type": "far/Away"}],
   "transform": {"position": [1, // metres
     2, 3]}, "name": "A", /* temporary */
   // Nothing more.
  },
], "format_version": 1.0, "format": "ignifx.scene"}
// The end."#;
    let expected = r#"// The first level.
{
  "format": "ignifx.scene",
  "formatVersion": 1,
  "entities": [
    // The hero.
    {
      "name": "A", /* temporary */
      "parent": null,
      "transform": {
        "position": [
          1, // metres
          2,
          3
        ],
        "rotation": [0, 0, 0, 1],
        "scale": [1, 1, 1]
      },
      "components": [
        {
          "type": "far/Away",
          "props": {
            "z": 1.5,
            "hit_points": 1000,
            "a": {
              "$asset": "a/b.png"
            }
          }
        }
      ]
      // Nothing more.
    }
  ],
  "mine": [
    true,
    {}
  ]
}
// The end.
"#;
    assert_eq!(formatted(typed), expected);
    assert_eq!(formatted(&typed.replace('\n', "\r\n")), expected);
}

#[test]
fn numbers_are_respelled_and_never_rounded() {
    let text = r#"{"format": "ignifx.mesh", "formatVersion": 1,
        "x": [5.0, -0.0, .5, +1, 1.E2, 0.00000010, 1e400, 9007199254740993, 0.12345678901234567890123]}"#;
    let row = "[5, 0, 0.5, 1, 100, 1e-7, 1e400, 9007199254740993, 0.12345678901234567890123]";
    assert!(formatted(text).contains(row), "{}", formatted(text));
}

#[test]
fn meshes_and_materials_are_formatted() {
    let mesh = formatted(
        r#"{"options": {"size": 1}, "primitive": "box", "formatVersion": 1, "format": "ignifx.mesh"}"#,
    );
    assert!(
        mesh.ends_with(
            "1,\n  \"primitive\": \"box\",\n  \"options\": {\n    \"size\": 1\n  }\n}\n"
        ),
        "{mesh}"
    );
    let material = formatted(
        r#"{"sheen": 1, "base_color": [1, 1, 1, 1], "format": "ignifx.material", "formatVersion": 1}"#,
    );
    assert!(material.ends_with("\"baseColor\": [1, 1, 1, 1],\n  \"sheen\": 1\n}\n"), "{material}");
}

#[test]
fn an_instance_is_not_given_a_transform_that_would_hide_its_prefabs() {
    assert!(
        !formatted(&file("L", json!([instance("A", "missing", json!([]))]))).contains("transform")
    );
}

#[test]
fn a_broken_or_ambiguous_file_is_refused() {
    for (text, code) in [
        ("{".to_owned(), 650),
        ("{}".to_owned(), 308),
        (typed("").replace(": 1", ": 2"), 603),
        (typed(r#"{"x": {"a": 1, "a": 2}}"#), 2300),
        (typed("7"), 608),
    ] {
        let codes: Vec<_> =
            fmt(Source::new("a", text)).unwrap_err().iter().map(|it| it.code).collect();
        assert_eq!(codes, [code]);
    }
}
