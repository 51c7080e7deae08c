//! A name that leads nowhere is saved as it was written, until the game puts something in its place.

use std::collections::BTreeMap;

use ignifx::prelude::*;

use crate::fixture::*;

#[derive(Field)]
struct Stop {
    wait: f32,
    at: EntityRef,
}

#[component(type_id = "test/Route")]
struct Route {
    #[field]
    stops: BTreeMap<String, Vec<Stop>>,
}

fn to(uid: &str) -> Json {
    json!({"$entity": uid})
}

fn saved_props(project: &Project) -> Json {
    project.saved()["entities"][0]["components"][0]["props"].take()
}

#[test]
fn a_reference_is_kept_until_that_one_is_set() {
    let mut project = Project::new();
    let outside = project.spawn("Outside");
    let others = json!([to("x"), to("a"), to("y")]);
    let props = json!({"target": to("bos"), "health": {"$component": "hp"}, "others": others});
    assert_eq!(project.load_warned(json!([holding("A", "Link", props.clone())])).1, [602; 4]);
    assert_eq!(saved_props(&project), props);

    let bytes = project.app.save_to_bytes().unwrap();
    project.app.load_from_bytes(&bytes, Default::default()).unwrap();
    assert_eq!(saved_props(&project), props);

    let a = project.named("A");
    let link = project.on::<Link>("A");
    link.target = a.into();
    link.others.remove(0);
    let expected =
        json!({"target": to("a"), "health": props["health"], "others": [to("a"), to("y")]});
    assert_eq!(saved_props(&project), expected);
    project.on::<Link>("A").target = outside.into();
    assert_eq!(saved_props(&project)["target"], Json::Null);
}

#[test]
fn a_reference_deep_in_a_field_stays_with_its_item() {
    let mut project = Project::new();
    let stops = json!({"day": [{"wait": 1, "at": to("x")}, {"wait": 2, "at": to("y")}]});
    project.load_warned(json!([holding("A", "Route", json!({"stops": stops}))]));
    let day = project.on::<Route>("A").stops.get_mut("day").unwrap();
    day.reverse();
    day.insert(0, Stop { wait: 0.0, at: EntityRef::NONE });
    let expected = json!([{"wait": 0, "at": null}, stops["day"][1], stops["day"][0]]);
    assert_eq!(saved_props(&project)["stops"]["day"], expected);
}

#[test]
fn a_reference_in_an_override_is_kept_and_the_prefabs_own_makes_none() {
    let mut project = Project::new();
    project.prefab("p", json!([holding("P", "Link", json!({"others": [to("x")]}))]));
    let path = |field| format!("p/components/p.c/props/{field}");
    let target = json!({"path": path("target"), "value": to("y")});
    project.load_warned(json!([instance("A", "p", json!([target]))]));
    let overrides =
        |project: &Project| project.saved()["entities"][0]["instance"]["overrides"].take();
    assert_eq!(overrides(&project), json!([target]));
    let a = project.named("A");
    project.on::<Link>("A").others.insert(0, a.into());
    let others = json!({"path": path("others"), "value": [to("a"), to("x")]});
    assert_eq!(overrides(&project), json!([target, others]));
}

#[test]
fn what_names_an_entity_that_an_override_removes_is_kept() {
    let mut project = with_tank();
    let link = under("a/barrel", holding("L", "Link", json!({"target": to("a/barrel")})));
    let tank = instance("A", "tank", json!([{"op": "remove", "path": "barrel"}]));
    project.load_warned(json!([link, tank]));
    assert_eq!(saved_props(&project)["target"], to("a/barrel"));
    assert_eq!(project.saved()["entities"][0]["parent"], "a/barrel");
}

#[test]
fn a_parent_is_kept_until_the_entity_gets_one() {
    let mut project = Project::new();
    project.load_warned(json!([entity("A", json!({})), under("aa", entity("B", json!({})))]));
    assert_eq!(project.saved()["entities"][1]["parent"], "aa");
    let (a, b) = (project.named("A"), project.named("B"));
    project.set_parent(b, Some(a)).unwrap();
    assert_eq!(project.saved()["entities"][1]["parent"], "a");
}

#[test]
fn a_name_in_an_order_is_reported_and_keeps_its_place() {
    let mut project = Project::new();
    project.prefab("pair", json!([entity("Left", json!({})), entity("Right", json!({}))]));
    let mut entry = instance("I", "pair", json!([]));
    entry["instance"]["order"] = json!([["nobody"], ["i/right", "i/midle", "i/left"]]);
    assert_eq!(project.load_warned(json!([entry])).1, [602, 602]);
    let order = |project: &Project| project.saved()["entities"][0]["instance"]["order"].take();
    assert_eq!(order(&project), json!([["i/right", "i/midle", "i/left"], ["nobody"]]));
    for name in ["Left", "Right"] {
        let child = project.named(name);
        project.destroy(child);
    }
    assert_eq!(order(&project), json!([["nobody"], ["i/midle"]]));
}
