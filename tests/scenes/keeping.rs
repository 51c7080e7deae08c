//! What a load and a save must not lose, move or add.

use ignifx::prelude::*;
use serde::{Deserialize, Serialize};

use crate::fixture::*;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Tuning {
    #[serde(alias = "mass")]
    weight: f32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Tuning>,
}

#[component(type_id = "test/Squad", requires(Health))]
struct Squad {
    #[field]
    members: Vec<Stats>,
    #[field(serde)]
    tuning: Tuning,
}

fn squad(props: Json) -> Json {
    holding("S", "Squad", props)
}

fn members() -> Json {
    json!({"members": [{"lives": 1, "note": "one"}, {"lives": 2}, {"lives": 3, "note": "three"}]})
}

/// Each member's lives and note.
fn notes(members: &Json) -> Json {
    members.as_array().unwrap().iter().map(|it| json!([it["lives"], it["note"]])).collect()
}

fn saved_props(project: &Project) -> Json {
    project.saved()["entities"][0]["components"][0]["props"].take()
}

fn saved_overrides(project: &Project) -> Json {
    project.saved()["entities"][0]["instance"]["overrides"].take()
}

#[test]
fn an_unknown_key_stays_with_its_item_of_a_list() {
    let after = |edit: fn(&mut Vec<Stats>)| {
        let mut project = Project::new();
        project.load_warned(json!([squad(members())]));
        edit(&mut project.on::<Squad>("S").members);
        notes(&saved_props(&project)["members"])
    };
    assert_eq!(after(|it| _ = it.remove(0)), json!([[2, null], [3, "three"]]));
    assert_eq!(after(|it| it.reverse()), json!([[3, "three"], [2, null], [1, "one"]]));
    assert_eq!(after(|it| it[0].lives = 2), json!([[2, "one"], [2, null], [3, "three"]]));
    let grown = after(|it| {
        it[2].lives = 4;
        it.insert(0, Stats { lives: 9, max_mana: 0 });
    });
    assert_eq!(grown, json!([[9, null], [1, "one"], [2, null], [4, "three"]]));
    let shrunk = after(|it| {
        it[2].lives = 4;
        it.remove(0);
    });
    assert_eq!(shrunk, json!([[2, null], [4, "three"]]));
}

#[test]
fn an_unknown_key_stays_with_its_item_through_overrides_of_the_list() {
    let mut project = Project::new();
    project.prefab("squad", json!([squad(members())]));
    let path = |at| format!("s/components/s.c/props/members/{at}");
    let overrides = json!([
        {"op": "add", "path": path("0"), "value": {"lives": 0, "note": "first"}},
        {"op": "remove", "path": path("2")},
        {"op": "add", "path": path("-"), "value": {"lives": 4, "note": "last"}},
    ]);
    project.load_warned(json!([instance("A", "squad", overrides)]));
    project.on::<Squad>("A").members[1].lives = 7;
    let expected = json!([[0, "first"], [7, "one"], [3, "three"], [4, "last"]]);
    assert_eq!(notes(&saved_overrides(&project)[0]["value"]), expected);
}

#[test]
fn an_override_past_the_end_of_a_list_keeps_its_turn_and_so_stays_skipped() {
    let mut project = with_tank();
    let path = |at| format!("barrel/components/barrel.c/props/list/{at}");
    let overrides = json!([{"op": "remove", "path": path(0)}, {"path": path(2), "value": 9}]);
    assert_eq!(project.load_warned(json!([instance("A", "tank", overrides.clone())])).1, [604]);
    assert_eq!(saved_overrides(&project), overrides);
    project.reopen();
    assert_eq!(project.on::<Bag>("Barrel").list, [2, 3]);
}

#[derive(Default, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Spell {
    #[default]
    Stun,
    Burn {
        seconds: Option<f32>,
    },
}

#[component(type_id = "test/Wand")]
struct Wand {
    #[field(serde)]
    spell: Spell,
}

#[test]
fn a_key_that_a_tagged_enum_ignores_is_reported_and_kept() {
    let mut project = Project::new();
    let wand = holding("W", "Wand", json!({"spell": {"kind": "Burn", "secnods": 3}}));
    assert_eq!(project.load_warned(json!([wand])).1, [607]);
    project.on::<Wand>("W").spell = Spell::Burn { seconds: Some(1.0) };
    assert_eq!(saved_props(&project)["spell"], json!({"kind": "Burn", "seconds": 1, "secnods": 3}));
}

#[test]
fn a_key_that_serde_ignores_is_reported_and_kept_but_an_alias_is_not() {
    let mut project = Project::new();
    let tuning = json!({"mass": 2, "grip": 5, "parts": [{"parts": [], "grip": 6}]});
    let (_, warnings) = project.load_warned(json!([squad(json!({"tuning": tuning}))]));
    assert_eq!(warnings, [607, 607]);
    let slip = typed(&squad(json!({"tuning": {"wieght": 1, "$comment": 2}})).to_string());
    let problems = project.check_text(&slip);
    assert_eq!(
        Vec::from_iter(problems.iter().map(|it| it.suggestion())),
        [Some("did you mean `weight`?")]
    );
    project.on::<Squad>("S").tuning.weight += 1.0;
    let expected = json!({"weight": 3, "grip": 5, "parts": [{"weight": 0, "grip": 6}]});
    assert_eq!(saved_props(&project)["tuning"], expected);
}

#[test]
fn an_f32_in_a_serde_field_is_written_as_it_was_typed() {
    let mut project = Project::new();
    project.load(json!([squad(json!({"tuning": {"weight": 0.1}}))]));
    assert_eq!(saved_props(&project)["tuning"], json!({"weight": 0.1}));
}

#[test]
fn a_requirement_that_the_prefab_leaves_out_is_no_override() {
    let mut project = Project::new();
    project
        .prefab("squad", json!([squad(json!({})), under("s", holding("T", "Squad", json!({})))]));
    project.load(json!([instance("A", "squad", json!([]))]));
    let level = project.saved();
    assert_eq!(level["entities"][0]["components"], Json::Null);
    assert_eq!(saved_overrides(&project), Json::Null);

    // Saving the prefab lists its `Health`, of which an entity may have only one.
    let prefab = project.load_scene("squad.prefab.json").unwrap();
    project.on::<Health>("T").hit_points = 5;
    project.save_scene(prefab, project.path("squad.prefab.json")).unwrap();
    project.load_warned(level["entities"].clone());
    assert_eq!(project.on::<Health>("T").hit_points, 5);
}

#[test]
fn such_a_requirement_is_saved_once_it_is_changed_or_referred_to() {
    let mut project = Project::new();
    project.prefab("squad", json!([squad(json!({}))]));
    let copy = |name| instance(name, "squad", json!([]));
    project.load(json!([copy("A"), copy("B"), holding("L", "Link", json!({}))]));
    project.on::<Health>("A").hit_points = 5;
    let health = |project: &Project| project.find::<Health>(project.named("B")).unwrap();
    project.on::<Link>("L").health = health(&project);
    project.reopen();
    assert_eq!(project.on::<Health>("A").hit_points, 5);
    assert_eq!(health(&project), project.on::<Link>("L").health);
}

#[test]
fn an_override_that_gives_a_field_its_default_is_saved_as_that() {
    let mut project = with_tank();
    let overrides = json!([{"op": "remove", "path": "hull/components/hull.c/props/hitPoints"}]);
    project.load(json!([instance("A", "tank", overrides.clone())]));
    assert_eq!(saved_overrides(&project), overrides);
    project.on::<Health>("A").hit_points = 1;
    assert_eq!(saved_overrides(&project), json!([{"path": overrides[0]["path"], "value": 1}]));
}

#[test]
fn angles_or_zeros_in_a_rotation_are_reported() {
    let mut project = Project::new();
    let turned = |rotation| json!([entity("A", json!({"transform": {"rotation": rotation}}))]);
    assert_eq!(project.load_warned(turned(json!([0, 90, 0, 1]))).1, [606]);
    assert_eq!(project.load_warned(turned(json!([0, 0, 0, 0]))).1, [606]);
    project.load(turned(json!([0, 0.7, 0, 0.7])));
}
