//! Prefab instances in scene files.

use ignifx::prelude::*;
use ignifx::scene::{SaveOptions, SceneSource};

use crate::fixture::*;

#[test]
fn the_entry_for_a_one_root_prefab_becomes_that_root() {
    let mut project = with_tank();
    let mut entry = instance("Mine", "tank", json!([]));
    entry["transform"] = json!({"position": [5, 0, 0]});
    entry["components"] = json!([part("own", "Diarist", json!({}))]);
    project.load(json!([under("mine", entity("Flag", json!({}))), entry]));
    assert_eq!(project.outline(), ["Mine", ".Turret", "..Barrel", ".Flag"]);
    let mine = project.find_by_uid("mine").unwrap();
    assert_eq!(project.transform(mine).unwrap().local_position.x, 5.0);
    let types: Vec<_> =
        project.component_ids(mine).map(|id| project.type_info(id).unwrap().name).collect();
    assert_eq!(types, ["Health", "Diarist"]);
}

#[test]
fn what_the_entry_leaves_out_comes_from_the_root() {
    let mut project = Project::new();
    let root = json!({"active": false, "tags": ["x"], "transform": {"scale": [2, 2, 2]}});
    project.prefab("p", json!([entity("Root", root)]));
    project.load(json!([{"instance": {"scene": {"$asset": "p.prefab.json"}}}]));
    let root = project.named("Root");
    assert!(!project.is_active(root) && project.has_tag(root, "x"));
    assert_eq!(project.transform(root).unwrap().local_scale.x, 2.0);
    project.set_active(root, true).unwrap();
    project.remove_tag(root, "x");
    project.reopen();
    assert!(project.is_active(project.named("Root")) && project.find_by_tag("x").next().is_none());
}

#[test]
fn several_roots_become_children_of_the_entry() {
    let mut project = Project::new();
    project.prefab("pair", json!([entity("Left", json!({})), entity("Right", json!({}))]));
    project.prefab("none", json!([]));
    project.load(json!([instance("I", "pair", json!([])), instance("J", "none", json!([]))]));
    assert_eq!(project.outline(), ["I", ".Left", ".Right", "J"]);
    assert_eq!(project.saved()["entities"].as_array().unwrap().len(), 2);
}

#[test]
fn each_copy_has_new_uids_and_refers_within_itself() {
    let mut project = with_tank();
    project.load(json!([instance("A", "tank", json!([])), instance("B", "tank", json!([]))]));
    let turrets: Vec<_> = project.find_all_by_name("Turret").collect();
    assert_ne!(project.uid(turrets[0]), project.uid(turrets[1]));
    assert_eq!(project.find_by_uid("turret"), None);
    for (turret, hull) in turrets.into_iter().zip([project.named("A"), project.named("B")]) {
        let link = project.get::<Link>(turret).unwrap();
        assert_eq!((link.target, Some(link.health)), (hull.into(), project.find(hull)));
    }
}

fn with_convoy() -> Project {
    let project = with_tank();
    let weaker = json!([
        {"path": "hull/components/hull.c/props/hitPoints", "value": 20},
        {"path": "hull/components/hull.c/props/armour", "value": 3},
    ]);
    project.prefab(
        "convoy",
        json!([entity("Convoy", json!({})), under("convoy", instance("Lead", "tank", weaker))]),
    );
    project
}

#[test]
fn an_outer_override_beats_a_nested_one() {
    let mut project = with_convoy();
    let overrides = json!([{"path": "lead/hull/components/hull.c/props/hitPoints", "value": 5}]);
    project.load(json!([instance("C", "convoy", overrides.clone())]));
    assert_eq!(project.outline(), ["C", ".Lead", "..Turret", "...Barrel"]);
    let health = project.on::<Health>("Lead");
    assert_eq!((health.hit_points, health.armour), (5, 3.0));
    assert_eq!(project.saved()["entities"][0]["instance"]["overrides"], overrides);
}

#[test]
fn references_and_parents_reach_into_instances_and_are_saved_so() {
    let mut project = with_convoy();
    let props = json!({
        "target": {"$entity": "c/lead/barrel"},
        "health": {"$component": "c/lead/hull.c"},
        "others": [{"$entity": "c/lead"}, {"$entity": "c"}],
    });
    project.load(json!([
        instance("C", "convoy", json!([])),
        under("c/lead/turret", holding("A", "Link", props.clone()))
    ]));
    assert_eq!(project.outline()[3..], ["...Barrel", "...A"]);
    let link = project.get::<Link>(project.named("A")).unwrap();
    assert_eq!(
        (link.target, Some(link.health)),
        (project.named("Barrel").into(), project.find(project.named("Lead")))
    );
    let saved = &project.saved()["entities"][1];
    assert_eq!(
        (&saved["parent"], &saved["components"][0]["props"]),
        (&json!("c/lead/turret"), &props)
    );
}

#[test]
fn a_prefab_that_contains_itself_is_refused() {
    let mut project = Project::new();
    project.prefab("self", json!([instance("S", "self", json!([]))]));
    project.prefab("a", json!([instance("B", "b", json!([]))]));
    project.prefab("b", json!([instance("A", "a", json!([]))]));
    assert_error(
        project.load_scene("self.prefab.json"),
        302,
        &["self.prefab.json → self.prefab.json"],
    );
    let cycle = "a.prefab.json → b.prefab.json → a.prefab.json";
    assert_error(project.try_load(json!([instance("I", "a", json!([]))])), 302, &[cycle]);
}

#[test]
fn a_stale_hash_is_reported_or_refused() {
    let mut project = with_tank();
    project.load(json!([instance("A", "tank", json!([]))]));
    let saved = project.saved();
    let hash = saved["entities"][0]["instance"]["hash"].as_str().unwrap();
    assert_eq!(hash.strip_prefix("sha256:").map(str::len), Some(64));
    project.write("level.scene.json", saved.to_string());
    let strict = LoadOptions::new().strict_hashes();
    project.load_scene_with("level.scene.json", strict).unwrap();

    project.prefab("tank", json!([entity("Hull", json!({}))]));
    assert_error(
        project.load_scene_with("level.scene.json", strict),
        604,
        &["tank.prefab.json", "has changed"],
    );
    let scene = project.load_scene("level.scene.json").unwrap();
    assert_eq!(project.scene_warnings(scene)[0].code(), ignifx::Code::STALE_INSTANCE);
    assert_ne!(project.saved()["entities"][0]["instance"]["hash"], hash);
    let malformed = saved.to_string().replace("sha256:", "md5:");
    assert_error(project.load_scene(SceneSource::text("m", malformed)), 608, &["sha256:"]);
}

#[test]
fn an_instance_follows_its_prefab_wherever_it_is_not_overridden() {
    let mut project = with_tank();
    project.load(json!([instance("A", "tank", json!([]))]));
    project.on::<Health>("A").armour = 9.0;
    project.write("level.scene.json", project.saved().to_string());
    project
        .prefab("tank", json!([holding("Hull", "Health", json!({"hitPoints": 75, "armour": 2}))]));
    project.load_scene("level.scene.json").unwrap();
    let health = project.on::<Health>("A");
    assert_eq!((health.hit_points, health.armour), (75, 9.0));
}

#[test]
fn flattening_writes_plain_entities_that_need_no_prefab() {
    let mut project = with_convoy();
    let scene = project.load(json!([instance("C", "convoy", json!([]))]));
    let text = project.scene_to_text_with(scene, SaveOptions::new().flatten()).unwrap();
    let mut bare = Project::new();
    let scene = bare.load_scene(SceneSource::text("flat", &text)).unwrap();
    assert_eq!((bare.outline(), bare.scene_to_text(scene).unwrap()), (project.outline(), text));
    assert_eq!(bare.on::<Link>("Turret").health.get(&bare).unwrap().hit_points, 20);
}

#[test]
fn an_entity_moved_out_of_its_place_is_saved_on_its_own_with_references_whole() {
    let mut project = with_tank();
    project.load(json!([instance("A", "tank", json!([]))]));
    let turret = project.named("Turret");
    project.set_parent(turret, None).unwrap();
    assert_eq!(
        project.saved()["entities"][0]["instance"]["overrides"],
        json!([{"op": "remove", "path": "turret"}])
    );
    project.reopen();
    assert_eq!(project.outline(), ["A", "Turret", ".Barrel"]);
    assert_eq!(project.on::<Link>("Turret").health.get(&project).unwrap().hit_points, 50);
}

#[test]
fn the_prefabs_own_reference_to_a_moved_entity_survives() {
    let mut project = Project::new();
    let root = holding("Root", "Link", json!({"target": {"$entity": "kid"}}));
    project.prefab("p", json!([root, under("root", entity("Kid", json!({})))]));
    project.load(json!([instance("A", "p", json!([]))]));
    let kid = project.named("Kid");
    project.set_parent(kid, None).unwrap();
    let scene = project.reopen();
    assert!(project.scene_warnings(scene).is_empty());
    let kid = project.named("Kid");
    assert_eq!(project.on::<Link>("A").target, kid.into());
}

#[test]
fn children_that_were_put_in_another_order_keep_it_and_stay_in_the_instance() {
    let mut project = Project::new();
    project.prefab("pair", json!([entity("Left", json!({})), entity("Right", json!({}))]));
    project.load(json!([instance("I", "pair", json!([])), under("i", entity("Own", json!({})))]));
    let left = project.named("Left");
    project.set_sibling_index(left, 2).unwrap();
    let saved = &project.saved()["entities"][0]["instance"];
    assert_eq!(
        (&saved["order"], saved.get("overrides")),
        (&json!([["i/right", "own", "i/left"]]), None)
    );
    project.reopen();
    assert_eq!(project.outline(), ["I", ".Right", ".Own", ".Left"]);
    let root = project.named("I");
    project.revert_entity(root).unwrap();
    assert_eq!(project.outline(), ["I", ".Left", ".Right", ".Own"]);
    assert_eq!(project.saved()["entities"][0]["instance"].get("order"), None);
}
