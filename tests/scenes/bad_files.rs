//! Files that must be refused, with the cause and the place.

use ignifx::prelude::*;
use ignifx::scene::SceneSource;
use ignifx::schema::{Kind, Value};
use ignifx::{Code, Error};

use crate::fixture::*;

#[track_caller]
fn refused(text: &str, code: u16, mentions: &[&str]) {
    assert_error(Project::new().load_scene(SceneSource::text("bad.json", text)), code, mentions);
}

#[test]
fn another_header_or_version_is_refused() {
    refused("[]", 308, &["no `format`"]);
    refused(
        r#"{"format": "ignifx.mesh", "formatVersion": 1}"#,
        308,
        &["bad.json:1:12", "ignifx.mesh"],
    );
    refused(
        r#"{"format": "ignifx.scene", "formatVersion": 2, "entities": []}"#,
        603,
        &["version 2", "newer"],
    );
    refused(r#"{"format": "ignifx.scene", "entities": []}"#, 603, &["formatVersion"]);
}

#[test]
fn bad_structure_is_refused() {
    refused(r#"{"format": "ignifx.scene", "formatVersion": 1}"#, 608, &["entities"]);
    refused(
        r#"{"format": "ignifx.scene", "formatVersion": 1, "entities": null}"#,
        608,
        &["entities"],
    );
    for (entities, mention) in [
        ("7", "an entity must be an object"),
        (r#"{"uid": 7}"#, "`uid` must be a string"),
        (r#"{"active": "false"}"#, "leave out the quotes"),
        (r#"{"layer": 3}"#, "`layer` must be a string"),
        (r#"{"tags": ["a", 1]}"#, "a tag"),
        (r#"{"transform": {"position": [1, 2]}}"#, "not an array of 2"),
        (
            r#"{"transform": {"position": [1, "n/a", 2]}}"#,
            "2:32: each item of `position` must be a number",
        ),
        (r#"{"transform": {"rotation": [0, 90, 0]}}"#, "quaternion"),
        (r#"{"components": {}}"#, "`components` must be an array"),
        (r#"{"components": [{}]}"#, "needs a `type`"),
        (r#"{"components": [{"type": "test/Bag", "props": []}]}"#, "`props`"),
        (r#"{"components": [{"type": "test/Bag", "schemaVersion": 0}]}"#, "`schemaVersion`"),
        (r#"{"instance": {}}"#, "needs a `scene`"),
        (r#"{"instance": {"scene": "a.prefab.json"}}"#, "$asset"),
        (
            "{\"uid\": \"a\"},\n{\"uid\": \"a\"}",
            "bad.json:3:9: the uid `a` is already used on line 2",
        ),
        (r#"{"uid": "a", "components": [{"uid": "a", "type": "test/Bag"}]}"#, "already used"),
    ] {
        refused(&typed(entities), 608, &[mention]);
    }
    refused(&typed(r#"{"transform": {"scale": [1, 1e39, 1]}}"#), 601, &["`scale`"]);
}

#[test]
fn a_cycle_of_parents_is_refused() {
    refused(&typed(r#"{"uid": "a", "parent": "a"}"#), 306, &["`a` is its own ancestor"]);
    let entities =
        r#"{"uid": "c", "parent": "a"}, {"uid": "a", "parent": "b"}, {"uid": "b", "parent": "a"}"#;
    assert_eq!(Project::new().check_text(&typed(entities)).len(), 1);
}

#[test]
fn syntax_errors_say_where_and_what_to_do() {
    for (text, mention) in [
        ("", "the file is empty"),
        ("{\"format\": ", "cut short"),
        (
            "{\"a\": 1\n \"b\": 2}",
            "bad.json:2:2: expected `,` or `}`, found a string; a comma is missing",
        ),
        ("{a: 1}", "double quotes"),
        ("{'a': 1}", "straight double quotes"),
        ("{\"a\": 1,5}", "decimal point"),
        ("{\"a\": NaN}", "finite"),
        ("{\"a\": \"models\\crate.glb\"}", "write `/`"),
        ("{\"é\": /* open", "bad.json:1:7"),
        ("{\n<<<<<<< HEAD", "merge conflict"),
        ("```json", "unexpected ```; take out the Markdown fence"),
        ("{} {}", "the end of the file"),
    ] {
        refused(text, 650, &[mention]);
    }
}

#[test]
fn what_is_ambiguous_is_refused() {
    let health = |props| {
        typed(&format!(r#"{{"components": [{{"type": "test/Health", "props": {{{props}}}}}]}}"#))
    };
    refused(
        &typed(r#"{"name": "a", "name": "b"}"#),
        2300,
        &["bad.json:2:15", "`name` is repeated"],
    );
    refused(&typed(r#"{"name": "a", "Name": "b"}"#), 2300, &["`Name`"]);
    refused(&health(r#""hitPoints": 1, "hit_points": 2"#), 2300, &["`hit_points`", "`hitPoints`"]);
    refused(&health(r#""armour": "1,5""#), 605, &["`Health.armour`", "decimal point"]);
    refused(&typed(r#"{"transform": {"position": [1,5, 2, 3]}}"#), 608, &["decimal point"]);
    let many: String = (0..40).map(|key| format!("\"k{}\": 0,", key % 39)).collect();
    refused(&health(&many), 2300, &["`k0`"]);
    let escaped =
        r#"{"components": [{"type": "test/Bag", "props": {"note": {"$asset": "notes\new.txt"}}}]}"#;
    refused(&typed(escaped), 605, &["backslash"]);
}

#[test]
fn bytes_that_are_not_text_are_refused_with_their_place() {
    let mut project = Project::new();
    project.write("latin.scene.json", b"{\n\"name\": \"caf\xe9\"}");
    assert_error(project.load_scene("latin.scene.json"), 2301, &["latin.scene.json:2:13", "UTF-8"]);
}

#[test]
fn a_missing_file_is_named() {
    let mut project = Project::new();
    let path = project.path("gone.scene.json");
    assert_error(project.load_scene(path), 2303, &["gone.scene.json"]);
    let error = project.load_scene("gone.scene.json").unwrap_err();
    assert!(error.message().contains("gone.scene.json"), "{error}");
    assert_error(
        project.try_load(json!([instance("A", "gone", json!([]))])),
        301,
        &["gone.prefab.json"],
    );
    assert_error(
        project.try_load(json!([instance("A", "../out", json!([]))])),
        301,
        &["leaves the asset root"],
    );
}

#[test]
fn an_unregistered_type_is_refused_with_near_names_and_how_to_link() {
    let entity = |type_id| typed(&format!(r#"{{"components": [{{"type": "{type_id}"}}]}}"#));
    refused(&entity("test/Helth"), 307, &["did you mean `test/Health`?"]);
    refused(&entity("elsewhere/Health"), 307, &["did you mean `test/Health`?"]);
    refused(&entity("far/Away"), 307, &["`far/Away`", "use that_crate as _;"]);
}

#[test]
fn a_second_component_of_a_one_per_entity_type_is_refused() {
    let entity =
        r#"{"name": "A", "components": [{"type": "test/Health"}, {"type": "test/Health"}]}"#;
    refused(&typed(entity), 202, &["`A` has a second `Health`"]);
}

#[test]
fn checking_lists_every_problem_in_order_and_builds_nothing() {
    let project = Project::new();
    project.prefab("broken", json!([holding("P", "Health", json!({"hitPoints": -1}))]));
    let text = typed(
        r#"{"uid": "a", "active": 1, "nmae": "A"},
{"uid": "a", "components": [{"type": "test/Nope"}]},
{"components": [{"type": "test/Bag", "props": {"list": ["x", 2, 2.5], "gait": "fly"}}]},
{"instance": {"scene": {"$asset": "broken.prefab.json"}}},
{"instance": {"scene": {"$asset": "broken.prefab.json"}}}"#,
    );
    let problems = project.check_text(&text);
    let found: Vec<_> = problems.iter().map(|it| (it.code().number(), it.excerpt())).collect();
    let expected = [
        (606, "-1"),
        (608, "1"),
        (607, "\"nmae\""),
        (608, "\"a\""),
        (307, "\"test/Nope\""),
        (605, "\"x\""),
        (606, "2.5"),
        (606, "\"fly\""),
    ];
    assert_eq!(found, expected);
    assert_eq!(problems[0].file(), "broken.prefab.json");
    assert_eq!((problems[2].is_error(), problems[2].line_column()), (false, (2, 27)));
    assert_eq!(problems[2].suggestion(), Some("did you mean `name`?"));
    assert_eq!((project.entity_count(), project.scenes().count()), (0, 1));
}

/// A field type of the game's own, with a rule that no schema can state.
#[derive(Capture)]
struct Even(i32);

impl Field for Even {
    const KIND: Kind = i32::KIND;

    fn initial() -> Self {
        Self(0)
    }

    fn to_value(&self) -> Value {
        self.0.into()
    }

    fn from_value(value: Value) -> Result<Self> {
        let even = Some(i32::from_value(value)?).filter(|number| number % 2 == 0);
        even.map(Self).ok_or_else(|| Error::new(Code::OUT_OF_RANGE, "it must be even"))
    }
}

#[component(type_id = "test/Picky")]
struct Picky {
    #[field]
    count: Even,
}

#[component(type_id = "test/Doomed")]
struct Doomed {
    #[init("x".parse().expect("no default today"))]
    _count: u8,
}

#[component(type_id = "test/DependsOnDoomed", requires(Doomed))]
struct DependsOnDoomed;

#[test]
fn a_failed_load_leaves_the_world_as_it_was() {
    let mut project = Project::new();
    let scene = project.load(json!([holding("Old", "Diarist", json!({}))]));
    let before = project.saved();
    project.journal();
    for (type_name, props, mention) in [
        ("Health", json!({"hitPoints": -1}), "hitPoints"),
        ("Nope", json!({}), "test/Nope"),
        ("Picky", json!({"count": 3}), "count: it must be even"),
        ("Doomed", json!({}), "no default today"),
        ("DependsOnDoomed", json!({}), "no default today"),
    ] {
        let entities =
            json!([holding("New", "Diarist", json!({})), holding("Bad", type_name, props)]);
        let error = project.try_load(entities).unwrap_err();
        assert!(error.message().contains(mention), "{error}");
        assert_eq!((project.active_scene(), project.scenes().count()), (scene, 2));
        assert_eq!((project.entity_count(), project.journal()), (1, vec![]));
        assert_eq!(project.saved(), before);
    }
}
