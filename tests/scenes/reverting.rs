//! Taking overrides back.

use ignifx::scene::Property;

use crate::fixture::*;

const HIT_POINTS: &str = "hull/components/hull.c/props/hitPoints";
const ARMOUR: &str = "hull/components/hull.c/props/armour";
const ENABLED: &str = "hull/components/hull.c/enabled";

fn two_tanks(overrides: Json) -> Project {
    let mut project = with_tank();
    let other = instance("B", "tank", json!([{"path": HIT_POINTS, "value": 2}]));
    project.load(json!([instance("A", "tank", overrides), other]));
    project
}

#[test]
fn a_field_goes_back_to_the_prefabs_value_and_its_override_ends() {
    let mut project = two_tanks(json!([
        {"path": HIT_POINTS, "value": 1},
        {"path": ARMOUR, "value": 5},
        {"path": ENABLED, "value": false},
    ]));
    let a = project.named("A");
    let health = project.find::<Health>(a).unwrap();
    project.revert_field(health, "hit_points").unwrap();
    assert_eq!((project.on::<Health>("A").hit_points, project.on::<Health>("A").armour), (50, 5.0));
    assert_eq!(project.overrides(a).unwrap(), [ENABLED, ARMOUR]);
    project.revert_component(health).unwrap();
    assert!(project.is_enabled(health) && project.overrides(a).unwrap().is_empty());
    project.reopen();
    assert_eq!((project.on::<Health>("A").armour, project.on::<Health>("B").hit_points), (1.0, 2));
}

#[test]
fn a_property_goes_back_whether_an_override_or_the_entry_gave_it() {
    let mut project = two_tanks(
        json!([{"path": "turret/name", "value": "Top"}, {"path": "turret/tags", "value": ["x"]}]),
    );
    let (a, top) = (project.named("A"), project.named("Top"));
    project.revert_property(top, Property::Name).unwrap();
    project.revert_property(a, Property::Name).unwrap();
    assert_eq!(project.outline()[..2], ["Hull", ".Turret"]);
    assert_eq!(project.overrides(a).unwrap(), ["turret/tags"]);
}

#[test]
fn reverting_the_root_restores_what_was_removed_and_removes_what_was_added() {
    let mut project = two_tanks(json!([
        {"op": "remove", "path": "barrel"},
        {"op": "remove", "path": "hull/components/hull.c"},
        {"op": "add", "path": "turret/components", "value": part("new", "Diarist", json!({}))},
    ]));
    let (a, turret) = (project.named("A"), project.named("Turret"));
    project.transform_mut(a).unwrap().local_position.x = 3.0;
    project.add_tag(a, "x").unwrap();
    project.build_entity().name("Flag").parent(a).spawn().unwrap();
    project.set_parent(turret, None).unwrap();
    project.revert_entity(a).unwrap();
    project.step();
    assert_eq!(project.outline()[..4], ["A", ".Turret", "..Barrel", ".Flag"]);
    assert_eq!(project.overrides(a).unwrap(), [""; 0]);
    assert!(!project.has::<Diarist>(turret) && !project.has_tag(a, "x"));
    assert_eq!(project.on::<Link>("Turret").health.get(&project).unwrap().hit_points, 50);
    assert_eq!(project.transform(a).unwrap().local_position.x, 3.0);
}

#[test]
fn reverting_the_root_drops_overrides_that_have_no_target() {
    let mut project = with_tank();
    project.load_warned(json!([
        instance(
            "A",
            "tank",
            json!([
                {"path": "wheel/name", "value": "Stale"},
                {"op": "add", "path": "wheel/components", "value": part("w", "Health", json!({}))},
            ])
        ),
        holding("Z", "Health", json!({"hitPoints": 4}))
    ]));
    let a = project.named("A");
    project.revert_entity(a).unwrap();
    assert_eq!(project.overrides(a).unwrap(), [""; 0]);
    assert_eq!(project.saved()["entities"][1]["components"][0]["uid"], "z.c");
}

#[test]
fn reverting_an_entity_leaves_the_rest_of_the_instance() {
    let mut project =
        two_tanks(json!([{"op": "remove", "path": "barrel"}, {"path": HIT_POINTS, "value": 1}]));
    let turret = project.named("Turret");
    project.revert_entity(turret).unwrap();
    assert_eq!(project.outline()[..3], ["A", ".Turret", "..Barrel"]);
    assert_eq!(project.overrides(turret).unwrap(), [HIT_POINTS]);
}

#[test]
fn a_copy_made_in_code_is_reverted_too() {
    let mut project = with_tank();
    let tank = project.asset("tank");
    let hull =
        project.instantiate(&tank).with(|it: &mut Health| it.hit_points = 1).spawn().unwrap();
    let turret = project.named("Turret");
    project.destroy_immediate(turret).unwrap();
    project.revert_entity(hull).unwrap();
    assert_eq!(project.outline(), ["Hull", ".Turret", "..Barrel"]);
    assert_eq!(project.on::<Link>("Turret").health.get(&project).unwrap().hit_points, 50);
}

#[test]
fn only_what_comes_from_a_prefab_can_be_reverted() {
    let mut project = two_tanks(json!([]));
    let (a, plain) = (project.named("A"), project.spawn("Plain"));
    let (added, health) = (project.add(a, Diarist).unwrap(), project.find::<Health>(a).unwrap());
    assert_error(project.revert_entity(plain), 2307, &["Plain"]);
    assert_error(project.overrides(plain), 2307, &["Plain"]);
    assert_error(project.revert_component(added), 2307, &["Diarist"]);
    assert_error(project.revert_field(health, "mana"), 607, &["mana"]);
}

#[test]
fn a_component_that_replaced_the_prefabs_gives_way_to_it() {
    let mut project = with_tank();
    let mut entry =
        instance("A", "tank", json!([{"op": "remove", "path": "hull/components/hull.c"}]));
    entry["components"] = json!([part("own", "Health", json!({"hitPoints": 1}))]);
    project.load(json!([entry]));
    let a = project.named("A");
    project.revert_entity(a).unwrap();
    project.step();
    assert_eq!((project.on::<Health>("A").hit_points, project.component_ids(a).count()), (50, 1));
}
