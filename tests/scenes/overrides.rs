//! The override grammar, and the overrides that saving works out.

use std::collections::BTreeMap;

use ignifx::prelude::*;

use crate::fixture::*;

const BAG: &str = "barrel/components/barrel.c/props";

fn tank(overrides: Json) -> Project {
    let mut project = with_tank();
    project.load(json!([instance("A", "tank", overrides)]));
    project
}

fn saved_overrides(project: &Project) -> Json {
    project.saved()["entities"][0]["instance"]["overrides"].take()
}

#[test]
fn every_property_of_an_entity_can_be_overridden() {
    let overrides = json!([
        {"path": "turret/name", "value": "Top"},
        {"path": "turret/active", "value": false},
        {"path": "turret/static", "value": true},
        {"path": "turret/layer", "value": "Props"},
        {"path": "turret/tags", "value": ["x"]},
        {"path": "turret/transform/position", "value": [1, 2, 3]},
        {"path": "turret/transform/rotation", "value": [1, 0, 0, 0]},
        {"path": "turret/transform/scale", "value": [4, 5, 6]},
        {"path": "turret/components/turret.c/enabled", "value": false},
    ]);
    let project = tank(overrides.clone());
    let top = project.named("Top");
    assert!(!project.is_active(top) && project.is_static(top) && project.has_tag(top, "x"));
    assert!(!project.is_enabled(project.find::<Link>(top).unwrap()));
    let it = project.transform(top).unwrap();
    assert_eq!(
        (project.layer(top), it.local_position.z, it.local_rotation.x, it.local_scale.y),
        (Some(9), 3.0, 1.0, 5.0)
    );
    assert_eq!(saved_overrides(&project), overrides);
}

#[test]
fn entities_and_components_can_be_removed_and_components_added() {
    let added =
        json!({"uid": "new", "type": "test/Health", "props": {"hitPoints": 1, "armour": 1}});
    let overrides = json!([
        {"op": "remove", "path": "barrel"},
        {"op": "remove", "path": "hull/components/hull.c"},
        {"op": "add", "path": "turret/components", "value": added},
    ]);
    let mut project = tank(overrides.clone());
    assert_eq!(project.outline(), ["A", ".Turret"]);
    assert!(!project.has::<Health>(project.named("A")));
    assert_eq!(project.on::<Link>("Turret").health, ComponentRef::NONE);
    assert_eq!(
        project.find_component_by_uid("new"),
        project.find::<Health>(project.named("Turret")).map(Into::into)
    );
    assert_eq!(saved_overrides(&project), overrides);
}

#[test]
fn a_path_reaches_into_records_maps_lists_and_vectors() {
    let overrides = json!([
        {"path": format!("{BAG}/three/1"), "value": 8},
        {"op": "add", "path": format!("{BAG}/list/-"), "value": 4},
        {"op": "remove", "path": format!("{BAG}/list/0")},
        {"path": format!("{BAG}/list/0"), "value": 20},
        {"op": "add", "path": format!("{BAG}/list/1"), "value": 25},
        {"path": format!("{BAG}/stats/maxMana"), "value": 1},
        {"op": "remove", "path": format!("{BAG}/table/a")},
        {"op": "add", "path": format!("{BAG}/table/x~1y"), "value": 2},
    ]);
    let mut project = tank(overrides.clone());
    let bag = project.on::<Bag>("Barrel");
    assert_eq!((bag.three, &bag.list), (Vec3::Y * 8.0, &vec![20, 25, 3, 4]));
    assert_eq!(
        (&bag.stats, &bag.table),
        (&Stats { lives: 5, max_mana: 1 }, &[("x/y".into(), 2)].into())
    );
    assert_eq!(saved_overrides(&project), overrides);

    project.on::<Bag>("Barrel").list.pop();
    assert_eq!(
        saved_overrides(&project)[1],
        json!({"path": format!("{BAG}/list"), "value": [20, 25, 3]})
    );
}

#[test]
fn overrides_apply_in_order() {
    let mut project = tank(json!([
        {"path": "turret/name", "value": "First"},
        {"path": "turret/name", "value": "Second"},
        {"path": format!("{BAG}/stats/maxMana"), "value": 1},
        {"path": format!("{BAG}/stats"), "value": {}},
        {"op": "remove", "path": format!("{BAG}/table")},
        {"op": "add", "path": "barrel/components", "value": part("new", "Health", json!({}))},
        {"path": "barrel/components/new/props/hit_points", "value": 2},
    ]));
    assert_eq!(project.outline()[1], ".Second");
    for _ in 0..2 {
        assert_eq!(project.on::<Health>("Barrel").hit_points, 2);
        let bag = project.on::<Bag>("Barrel");
        assert_eq!((&bag.stats, bag.table.len()), (&Stats { lives: 3, max_mana: 7 }, 0));
        project.reopen();
    }
}

#[test]
fn an_override_refers_from_the_file_that_it_is_written_in() {
    let mut project = with_tank();
    let others = json!([{"$entity": "out"}, {"$entity": "a/barrel"}, {"$entity": "barrel"}]);
    let overrides = json!([{"path": "turret/components/turret.c/props/others", "value": others}]);
    project.load(json!([instance("A", "tank", overrides), entity("Out", json!({}))]));
    let expected = ["Out", "Barrel", "Barrel"].map(|name| EntityRef::from(project.named(name)));
    assert_eq!(project.on::<Link>("Turret").others, expected);
}

#[test]
fn a_path_outside_the_grammar_is_refused() {
    let mut project = with_tank();
    for (op, path) in [
        ("replace", ""),
        ("replace", "turret"),
        ("replace", "turret/parent"),
        ("replace", "turret//name"),
        ("replace", "turret/name/0"),
        ("replace", "turret/position"),
        ("replace", "turret/transform"),
        ("replace", "turret/transform/name"),
        ("replace", "turret/transform/position/0"),
        ("replace", "turret/components"),
        ("replace", "turret/components/turret.c"),
        ("replace", "turret/components/turret.c/type"),
        ("replace", "turret/components/turret.c/props"),
        ("remove", "turret/name"),
        ("add", "turret/components/turret.c"),
    ] {
        let overrides = json!([{"op": op, "path": path, "value": 1}]);
        assert_error(project.try_load(json!([instance("A", "tank", overrides)])), 609, &[path]);
    }
}

#[test]
fn a_bad_value_in_an_override_is_refused_where_it_stands() {
    let mut project = with_tank();
    for (item, code, mention) in [
        (json!({"path": format!("{BAG}/stats/lives"), "value": -1}), 606, "`Bag.stats.lives`"),
        (json!({"path": format!("{BAG}/three/0"), "value": "x"}), 605, "`Bag.three`"),
        (json!({"op": "remove", "path": format!("{BAG}/pair/0")}), 605, "a list of 2"),
        (json!({"path": "turret/active", "value": 1}), 608, "true or false"),
        (json!({"path": "turret/name"}), 608, "needs a `value`"),
        (json!({"op": "move", "path": "turret"}), 608, "`op`"),
    ] {
        let result = project.try_load(json!([instance("A", "tank", json!([item]))]));
        assert_error(result, code, &["level.scene.json:", mention]);
    }
}

#[test]
fn an_override_with_no_target_is_reported_skipped_and_kept() {
    let mut project = with_tank();
    let overrides = json!([
        {"path": "wheel/name", "value": "Wheel"},
        {"op": "remove", "path": "hull"},
        {"path": "turret/components/gone/enabled", "value": false},
        {"op": "add", "path": "wheel/components", "value": part("w", "Health", json!({}))},
        {"path": format!("{BAG}/flaot"), "value": 1},
        {"path": format!("{BAG}/list/9"), "value": 1},
        {"path": format!("{BAG}/maybe/lives"), "value": 1},
    ]);
    let (scene, warnings) = project.load_warned(json!([instance("A", "tank", overrides.clone())]));
    assert_eq!((warnings, project.outline().len()), (vec![604; 7], 3));
    assert_eq!(project.scene_warnings(scene)[4].suggestion(), Some("did you mean `float`?"));
    assert_eq!(saved_overrides(&project), overrides);
}

#[test]
fn an_untouched_instance_is_one_entry_with_no_overrides() {
    let saved = tank(json!([])).saved();
    let entry =
        saved["entities"].as_array().unwrap().iter().map(|it| it["instance"].as_object().unwrap());
    assert_eq!(entry.flat_map(|it| it.keys()).collect::<Vec<_>>(), ["scene", "hash"]);
}

#[test]
fn changes_are_saved_as_the_narrowest_overrides() {
    let mut project = tank(json!([]));
    let (a, turret) = (project.named("A"), project.named("Turret"));
    project.transform_mut(turret).unwrap().local_position.y = 2.0;
    project.remove::<Link>(turret);
    project.add(a, Diarist).unwrap();
    let bag = project.on::<Bag>("Barrel");
    (bag.stats.max_mana, bag.table) = (0, [("b".into(), 2)].into());
    let expected = json!([
        {"op": "remove", "path": "turret/components/turret.c"},
        {"path": "turret/transform/position", "value": [0, 2, 0]},
        {"path": format!("{BAG}/stats/maxMana"), "value": 0},
        {"op": "remove", "path": format!("{BAG}/table/a")},
        {"op": "add", "path": format!("{BAG}/table/b"), "value": 2},
    ]);
    assert_eq!(saved_overrides(&project), expected);
    assert_eq!(project.saved()["entities"][0]["components"][0]["type"], "test/Diarist");
    let paths = expected.as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap());
    assert_eq!(project.overrides(turret).unwrap(), paths.collect::<Vec<_>>());
}

#[test]
fn an_override_lasts_while_it_equals_the_prefabs_value() {
    let overrides = |hit_points| {
        json!([
            {"path": "hull/components/hull.c/props/hitPoints", "value": hit_points},
            {"path": "turret/name", "value": "Turret"},
            {"path": format!("{BAG}/stats/lives"), "value": 5},
        ])
    };
    let mut project = tank(overrides(10));
    project.on::<Health>("A").hit_points = 50;
    assert_eq!(saved_overrides(&project), overrides(50));
}

#[test]
fn an_override_of_the_root_beats_the_entry_which_is_saved_as_it_was() {
    let mut project = with_tank();
    let overrides = json!([
        {"path": "hull/name", "value": "Winner"},
        {"path": "hull/active", "value": true},
        {"path": "hull/static", "value": true},
        {"path": "hull/layer", "value": "Props"},
        {"path": "hull/tags", "value": ["won"]},
        {"path": "hull/transform/position", "value": [1, 0, 0]},
    ]);
    let own = json!({
        "active": false, "static": false, "layer": "Enemies", "tags": ["lost"],
        "transform": {"position": [9, 0, 0]},
        "instance": instance("A", "tank", overrides.clone())["instance"],
    });
    project.load(json!([entity("A", own)]));
    let root = project.named("Winner");
    assert!(project.is_active(root) && project.is_static(root));
    assert_eq!((project.layer(root), Vec::from_iter(project.tags(root))), (Some(9), vec!["won"]));
    assert_eq!(project.transform(root).unwrap().local_position.x, 1.0);
    assert_eq!(saved_overrides(&project), overrides);

    project.set_name(root, "Renamed").unwrap();
    let saved = &project.saved()["entities"][0];
    assert_eq!([&saved["name"], &saved["layer"]], ["A", "Enemies"]);
    project.reopen();
    let root = project.named("Renamed");
    project.revert_property(root, ignifx::scene::Property::Name).unwrap();
    project.reopen();
    assert_eq!(project.outline()[0], "Hull");
}

#[component(type_id = "test/Ledger", schema_version = 2, migrate = rename_debts)]
struct Ledger {
    #[field]
    owed: BTreeMap<String, i32>,
    #[field(serde)]
    paid: BTreeMap<String, u64>,
}

fn rename_debts(_: u32, props: &mut Props) {
    props.remove("debts").into_iter().for_each(|debts| _ = props.insert("owed".into(), debts));
}

#[test]
fn a_long_run_of_overrides_in_one_map_is_migrated_and_checked() {
    let mut project = Project::new();
    project.prefab("p", json!([holding("P", "Ledger", json!({"debts": {"0": 0}}))]));
    let level = |field: &str, version: u32, last: i32| {
        let set = |(key, value)| json!({"path": format!("p/components/p.c/props/{field}/{key}"), "schemaVersion": version, "value": value});
        json!([instance("A", "p", (1..).zip((1..50).chain([last])).map(set).collect())])
    };
    project.load(level("debts", 1, 50));
    project.reopen();
    assert_eq!(project.on::<Ledger>("A").owed, (0..=50).map(|it| (it.to_string(), it)).collect());
    project.load(level("paid", 2, 50));
    assert_eq!(project.on::<Ledger>("A").paid, (1..=50).map(|it| (it.to_string(), it)).collect());
    assert_error(project.try_load(level("paid", 2, -1)), 605, &["`Ledger.paid`"]);
}
