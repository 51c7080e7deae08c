//! Files outlive the types that wrote them.

use ignifx::prelude::*;
use ignifx::scene::{SaveOptions, SceneSource};
use ignifx::{Code, Error};

use crate::fixture::*;

/// Version 1 had `percent`, and was called a lamp.
#[component(type_id = "test/Light", old_ids("test/Lamp"), schema_version = 2, migrate = migrate)]
struct Light {
    #[field(max = 1)]
    level: f32,
    #[field(alias = "radius")]
    reach: f32,
}

fn migrate(from: u32, props: &mut Props) -> Result {
    assert_eq!(from, 1);
    if let Some(percent) = props.remove("percent") {
        let percent =
            percent.as_f64().ok_or_else(|| Error::new(Code::WRONG_TYPE, "no percentage"))?;
        assert!(percent >= 0.0, "darker than dark");
        props.insert("level".into(), (percent / 100.0).into());
    }
    Ok(())
}

#[test]
fn old_ids_aliases_and_versions_are_read_and_saved_in_todays_form() {
    let mut project = Project::new();
    project.load(json!([holding("A", "Lamp", json!({"percent": 50, "Radius": 3}))]));
    let expected = json!({"uid": "a.c", "type": "test/Light", "schemaVersion": 2, "props": {"level": 0.5, "reach": 3}});
    assert_eq!(project.saved()["entities"][0]["components"][0], expected);
}

#[test]
fn a_migration_that_fails_or_gives_a_bad_value_fails_the_load() {
    let mut project = Project::new();
    for (percent, code, mention) in [
        (json!("half"), 2305, "from version 1: no percentage"),
        (json!(-1), 2305, "darker than dark"),
        (json!(200), 606, "after migration, `Light.level`"),
    ] {
        let result = project.try_load(json!([holding("A", "Light", json!({"percent": percent}))]));
        assert_error(result, code, &["level.scene.json:12:", mention]);
    }
}

#[test]
fn a_component_from_a_newer_build_is_refused() {
    let entities = json!([{"components": [{"type": "test/Light", "schemaVersion": 3}]}]);
    assert_error(Project::new().try_load(entities), 603, &["version 3 of `Light`"]);
}

#[test]
fn overrides_are_migrated_with_their_component() {
    let mut project = Project::new();
    project.prefab("lamp", json!([holding("L", "Lamp", json!({"percent": 50}))]));
    let path = |field| format!("l/components/l.c/props/{field}");
    let old = |percent| json!([{"path": path("percent"), "value": percent}, {"path": path("radius"), "value": 2}]);
    for (percent, level) in [(25, 0.25), (50, 0.5)] {
        project.load(json!([instance("A", "lamp", old(percent))]));
        assert_eq!(project.on::<Light>("A").level, level);
        let expected = json!([
            {"path": path("level"), "schemaVersion": 2, "value": level},
            {"path": path("reach"), "schemaVersion": 2, "value": 2},
        ]);
        assert_eq!(project.saved()["entities"][0]["instance"]["overrides"], expected);
    }
}

#[test]
fn an_old_override_is_migrated_after_its_prefab_has_been_saved_anew() {
    let mut project = Project::new();
    let light = json!({"uid": "c", "type": "test/Light", "schemaVersion": 2, "props": {"level": 1, "reach": 4}});
    project.prefab("lamp", json!([entity("L", json!({"components": [light]}))]));
    let old = json!({"path": "l/components/c/props/percent", "schemaVersion": 1, "value": 25});
    project.load(json!([instance("A", "lamp", json!([old]))]));
    assert_eq!((project.on::<Light>("A").level, project.on::<Light>("A").reach), (0.25, 4.0));
}

#[test]
fn an_unknown_property_is_reported_with_the_nearest_name_and_written_back() {
    let mut project = Project::new();
    let props = json!({"flaot": [1, {"deep": null}], "stats": {"lives": 1, "luck": 7}});
    let (scene, warnings) = project.load_warned(json!([holding("A", "Bag", props)]));
    assert_eq!(warnings, [607, 607]);
    assert_eq!(project.scene_warnings(scene)[0].suggestion(), Some("did you mean `float`?"));
    project.on::<Bag>("A").stats.lives = 2;
    let saved = &project.saved()["entities"][0]["components"][0]["props"];
    assert_eq!(saved["flaot"], json!([1, {"deep": null}]));
    assert_eq!(saved["stats"], json!({"lives": 2, "maxMana": 7, "luck": 7}));
}

#[test]
fn unknown_keys_survive_at_every_level() {
    let mut project = with_tank();
    let mut entry = instance("A", "tank", json!([{"path": "turret/name", "value": "T", "why": 1}]));
    entry["editor"] = json!({"folded": true});
    entry["transform"] = json!({"pivot": [1, 2]});
    entry["instance"]["locked"] = true.into();
    entry["components"] = json!([{"uid": "d", "type": "test/Diarist", "$comment": "hello"}]);
    let head = r#""$schema": "s.json", "engineVersion": "0.3.1", "settings": {"fog": 1}, "big": 123456789012345678901, "name""#;
    let scene = project
        .load_scene(SceneSource::text("l", file("L", json!([entry])).replacen("\"name\"", head, 1)))
        .unwrap();
    assert_eq!(project.scene_warnings(scene).len(), 5);
    assert!(project.scene_to_text(scene).unwrap().contains("\"big\": 123456789012345678901"));
    let saved = project.saved();
    assert_eq!(
        (&saved["$schema"], &saved["engineVersion"], &saved["settings"]),
        (&json!("s.json"), &json!("0.3.1"), &json!({"fog": 1}))
    );
    let entry = &saved["entities"][0];
    assert_eq!(
        (&entry["editor"], &entry["transform"]["pivot"]),
        (&json!({"folded": true}), &json!([1, 2]))
    );
    assert_eq!(
        (&entry["instance"]["locked"], &entry["instance"]["overrides"][0]["why"]),
        (&json!(true), &json!(1))
    );
    assert_eq!(entry["components"][0]["$comment"], "hello");
}

#[test]
fn with_keep_unknown_an_unregistered_component_is_saved_back_unchanged_in_its_place() {
    let mut project = Project::new();
    let alien = json!({"uid": "x", "type": "far/Away", "schemaVersion": 4, "enabled": false, "props": {"z": 1, "a": {"$entity": "a"}}});
    let link = json!({"uid": "l", "type": "test/Link", "props": {"target": null, "health": {"$component": "x"}, "others": []}});
    let components = json!([link, alien, {"uid": "d", "type": "test/Diarist"}]);
    let source = level(json!([entity("A", json!({"components": components}))]));
    let scene = project.load_scene_with(source, LoadOptions::new().keep_unknown()).unwrap();
    assert_eq!(project.scene_warnings(scene)[0].code(), ignifx::Code::UNKNOWN_TYPE);
    assert_eq!(project.component_ids(project.named("A")).count(), 2);
    assert_eq!(project.saved()["entities"][0]["components"].to_string(), components.to_string());
}

#[test]
fn unknown_components_in_prefabs_keep_their_overrides_and_flatten_with_them() {
    let mut project = Project::new();
    project.set_keep_unknown(true);
    project.prefab("p", json!([holding("P", "Alien", json!({"size": 1, "me": {"$entity": "p"}}))]));
    let overrides = json!([{"path": "p/components/p.c/props/size", "value": 2}]);
    let (scene, _) = project.load_warned(json!([instance("A", "p", overrides.clone())]));
    let prefab = project.asset("p");
    let copy = project.instantiate(&prefab).spawn().unwrap();
    assert_eq!(project.saved()["entities"][0]["instance"]["overrides"], overrides);

    let flat = project.scene_to_text_with(scene, SaveOptions::new().flatten()).unwrap();
    let entities = serde_json::from_str::<Json>(&flat).unwrap()["entities"].take();
    assert_eq!(entities[0]["components"][0]["props"], json!({"size": 2, "me": {"$entity": "a"}}));
    assert_eq!(entities[1]["components"][0]["props"]["me"]["$entity"], *project.uid(copy).unwrap());
    project.load_scene(SceneSource::text("flat", flat)).unwrap();
}

#[test]
fn an_override_that_version_1_saved_is_migrated_after_its_prefab_has_been_saved_anew() {
    let mut project = Project::new();
    let light =
        json!({"uid": "c", "type": "test/Light", "schemaVersion": 2, "props": {"level": 1}});
    project.prefab("lamp", json!([entity("L", json!({"components": [light]}))]));
    let path = |field| format!("l/components/c/props/{field}");
    let mut entry = instance("A", "lamp", json!([{"path": path("percent"), "value": 25}]));
    entry["instance"]["hash"] = format!("sha256:{:064}", 0).into();
    assert_eq!(project.load_warned(json!([entry])).1, [604, 604]);
    let mut entry = project.saved()["entities"][0].take();
    let overrides = &mut entry["instance"]["overrides"];
    assert_eq!(*overrides, json!([{"path": path("level"), "schemaVersion": 2, "value": 0.25}]));

    // Typed in while the hash is fresh, it is for the prefab's version, and a save records that.
    *overrides = json!([{"path": path("percent"), "value": 25}]);
    project.load_warned(json!([entry]));
    assert_eq!(project.on::<Light>("A").level, 1.0);
    assert_eq!(project.saved()["entities"][0]["instance"]["overrides"][0]["schemaVersion"], 2);
}
