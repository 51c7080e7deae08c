//! What is aimed at an entry with no uid follows it through changes to its prefab, or is reported.

use ignifx::prelude::*;

use crate::fixture::*;

fn plain(name: &str, x: i32) -> Json {
    let health = json!({"type": "test/Health", "props": {"hitPoints": 50}});
    json!({"name": name, "transform": {"position": [x, 0, 0]}, "components": [health]})
}

fn cart() -> Vec<Json> {
    vec![plain("Seat", 0), plain("Wheel", 1), plain("Wheel", 2)]
}

/// A saved level with an override, a reference, a child and an order for the last wheel.
fn with_level() -> Project {
    let mut project = Project::new();
    project.prefab("cart", json!(cart()));
    let scene =
        project.load(json!([instance("A", "cart", json!([])), holding("L", "Link", json!({}))]));
    let (wheel, link) = (project.find_all_by_name("Wheel").last().unwrap(), project.named("L"));
    let health = project.find::<Health>(wheel).unwrap();
    project.set_name(wheel, "Flat").unwrap();
    project.on::<Health>("Flat").hit_points = 1;
    *project.on::<Link>("L") = Link { target: wheel.into(), health, others: vec![] };
    project.set_parent(link, Some(wheel)).unwrap();
    project.set_sibling_index(wheel, 0).unwrap();
    project.save_scene(scene, project.path("level.scene.json")).unwrap();
    project
}

/// Loads the level, and gives the `x` of the entity that everything landed on, if anything did.
#[track_caller]
fn landing(project: &mut Project) -> Option<f32> {
    let scene = project.load_scene("level.scene.json").unwrap();
    let (flat, link) = (project.find_by_name("Flat"), project.named("L"));
    let hurt = project.query::<Health>().find(|(_, it)| it.hit_points == 1).map(|(it, _)| it);
    let Link { target, health, .. } = project.get::<Link>(link).unwrap();
    assert_eq!(
        [hurt, project.parent(link), target.get(project), health.entity(project)],
        [flat; 4]
    );
    let mut warnings = project.scene_warnings(scene).iter();
    assert_eq!(warnings.any(|it| it.message().contains("kept but skipped")), flat.is_none());
    assert_eq!(project.sibling_index(flat?), Some(0));
    Some(project.transform(flat?).unwrap().local_position.x)
}

fn save(project: &Project) {
    project.write("level.scene.json", project.saved_text());
}

#[test]
fn what_a_save_wrote_follows_its_entity() {
    type Edit = fn(&mut Vec<Json>);
    let cases: [(Edit, f32); 7] = [
        (|it| it.insert(0, plain("Horn", 9)), 2.0),
        (|it| it.insert(1, plain("Wheel", 9)), 2.0),
        (|it| it.reverse(), 2.0),
        (|it| _ = it.remove(1), 2.0),
        (|it| it[2]["uid"] = "rear".into(), 2.0),
        (|it| *it = vec![plain("Horn", 9), it[0].take(), it[1].take(), plain("Wheel", 3)], 3.0),
        (|it| it[2]["components"] = json!([{"type": "test/Bag"}, it[2]["components"][0]]), 2.0),
    ];
    let mut project = with_level();
    for (edit, x) in cases {
        let mut entities = cart();
        edit(&mut entities);
        project.prefab("cart", json!(entities));
        assert_eq!(landing(&mut project), Some(x), "{entities:?}");
    }
}

#[test]
fn it_follows_when_the_prefab_is_saved_and_so_gets_uids() {
    let mut project = with_level();
    let prefab = project.load_scene("cart.prefab.json").unwrap();
    project.save_scene(prefab, project.path("cart.prefab.json")).unwrap();
    assert_eq!(landing(&mut project), Some(2.0));
    assert!(!project.saved_text().contains('#'));
}

/// A saved level of one instance of `p`, in which the last `Bag` is flagged.
fn with_last_bag_flagged(entities: &Json) -> Project {
    let mut project = Project::new();
    project.prefab("p", entities.clone());
    project.prefab("leaf", json!([plain("Leaf", 4)]));
    project.load(json!([instance("A", "p", json!([]))]));
    project.query_mut::<Bag>().for_each(|(_, bag)| bag.flag = bag.text == "last");
    save(&project);
    project
}

#[track_caller]
fn flagged(project: &mut Project) -> Vec<String> {
    let scene = project.load_scene("level.scene.json").unwrap();
    let flagged = project.query::<Bag>().filter(|(_, bag)| bag.flag);
    let flagged = Vec::from_iter(flagged.map(|(_, bag)| bag.text.clone()));
    let mut warnings = project.scene_warnings(scene).iter();
    assert_eq!(warnings.any(|it| it.message().contains("kept but skipped")), flagged.is_empty());
    flagged
}

fn bag(text: &str) -> Json {
    json!({"props": {"text": text}, "type": "test/Bag"})
}

#[test]
fn namesakes_keep_their_overrides_when_the_prefab_is_formatted_or_saved() {
    let hand = |parent, text| json!({"name": "Hand", "parent": parent, "components": [bag(text)]});
    let leaf = |text| json!({"instance": {"scene": {"$asset": "leaf.prefab.json"}}, "components": [bag(text)]});
    for entities in [
        json!([{"uid": "l"}, {"uid": "r"}, hand("r", "first"), hand("l", "last")]),
        json!([{"name": "Car"}, {"components": [bag("first")]}, {"components": [bag("last")]}]),
        json!([{"components": [bag("first"), bag("last")]}]),
        json!([leaf("first"), leaf("last")]),
    ] {
        let mut project = with_last_bag_flagged(&entities);
        let source = ignifx_format::Source::new("p", file("p", entities.clone()));
        project.write("p.prefab.json", ignifx_format::fmt(source).unwrap());
        assert_eq!(flagged(&mut project), ["last"], "{entities}");
        let prefab = project.load_scene("p.prefab.json").unwrap();
        project.save_scene(prefab, project.path("p.prefab.json")).unwrap();
        assert_eq!(flagged(&mut project), ["last"], "{entities}");
    }
}

#[test]
fn namesakes_in_one_place_that_are_reordered_and_saved_do_not_swap_overrides() {
    let entities = json!([{"components": [bag("first")]}, {"components": [bag("last")]}]);
    let mut project = with_last_bag_flagged(&entities);
    let prefab = project.load_scene("p.prefab.json").unwrap();
    let last = project.roots(prefab).last().unwrap();
    project.set_sibling_index(last, 0).unwrap();
    project.save_scene(prefab, project.path("p.prefab.json")).unwrap();
    assert_eq!(flagged(&mut project), [""; 0]);
}

#[test]
fn a_namesake_that_takes_the_place_of_an_entity_does_not_take_its_override() {
    let post = |x, text| json!({"name": "Post", "transform": {"position": [x, 0, 0]}, "components": [bag(text)]});
    let before = json!([post(0, "first"), post(1, "last")]);
    for after in [
        json!([post(0, "first"), post(1, "new"), post(2, "last")]),
        json!([post(1, "first"), post(0, "last")]),
    ] {
        let mut project = with_last_bag_flagged(&before);
        project.prefab("p", after);
        assert_eq!(flagged(&mut project), [""; 0]);
        save(&project);
        project.prefab("p", json!([post(0, "edited"), post(1, "edited too")]));
        assert_eq!(flagged(&mut project), ["edited too"]);
    }
}

#[test]
fn with_its_entity_gone_it_is_skipped_and_kept_for_when_that_is_back() {
    let mut project = with_level();
    project.prefab("cart", json!([plain("Wheel", 9), plain("Seat", 0), plain("Wheel", 1)]));
    assert_eq!(landing(&mut project), None);
    save(&project);
    project.prefab("cart", json!(cart()));
    assert_eq!(landing(&mut project), Some(2.0));
}

#[test]
fn it_tells_components_of_one_type_apart() {
    let mut project = Project::new();
    let write = |project: &Project, texts: &[&str]| {
        let bags = texts.iter().map(|it| json!({"type": "test/Bag", "props": {"text": it}}));
        project.prefab("p", json!([{"uid": "root", "components": Vec::from_iter(bags)}]));
    };
    write(&project, &["a", "b"]);
    project.load(json!([instance("A", "p", json!([]))]));
    project.query_mut::<Bag>().for_each(|(_, bag)| bag.flag = bag.text == "b");
    save(&project);
    write(&project, &["c", "a", "b"]);
    project.load_scene("level.scene.json").unwrap();
    let flagged = project.query::<Bag>().filter(|(_, bag)| bag.flag).map(|(_, bag)| &*bag.text);
    assert_eq!(Vec::from_iter(flagged), ["b"]);
}

/// The same level with bare positions, as version 0.1.0 saved it, or as it is typed.
fn with_bare_level(has_hash: bool) -> Project {
    let project = with_level();
    let overrides = json!([
        {"path": "#2/name", "value": "Flat"},
        {"path": "#2/components/#c2/props/hitPoints", "value": 1},
    ]);
    let mut entry = instance("A", "cart", overrides);
    entry["instance"]["order"] = json!([["a/#2", "a/#0", "a/#1"]]);
    if has_hash {
        entry["instance"]["hash"] = project.saved()["entities"][0]["instance"]["hash"].take();
    }
    let link = json!({"target": {"$entity": "a/#2"}, "health": {"$component": "a/#c2"}});
    project.write(
        "level.scene.json",
        file("Level", json!([entry, under("a/#2", holding("L", "Link", link))])),
    );
    project
}

fn insert_horn(project: &Project) {
    project.prefab("cart", json!([vec![plain("Horn", 9)], cart()].concat()));
}

#[test]
fn a_bare_position_holds_under_its_hash_and_follows_once_it_is_saved() {
    let mut project = with_bare_level(true);
    assert_eq!(landing(&mut project), Some(2.0));
    assert!(project.scene_warnings(project.active_scene()).is_empty());
    save(&project);
    insert_horn(&project);
    assert_eq!(landing(&mut project), Some(2.0));
}

#[test]
fn a_level_that_is_saved_in_edit_mode_before_its_prefab_is_edited_keeps_its_overrides() {
    let mut project = with_bare_level(true);
    let assets = AssetOptions::new().root(project.path(""));
    let app =
        App::builder().assets(assets).mode(Mode::Edit).scene("level.scene.json").build().unwrap();
    app.world().save_scene(app.world().active_scene(), project.path("level.scene.json")).unwrap();
    let mut entities = cart();
    entities[2]["components"][0]["props"]["hitPoints"] = 51.into();
    project.prefab("cart", json!(entities));
    assert_eq!(landing(&mut project), Some(2.0));
}

#[test]
fn a_bare_position_under_a_stale_hash_is_skipped_and_stays_so_after_a_save() {
    let mut project = with_bare_level(true);
    insert_horn(&project);
    assert_eq!(landing(&mut project), None);
    let (before, bytes) = (project.saved_text(), project.app.save_to_bytes().unwrap());
    project.app.load_from_bytes(&bytes, Default::default()).unwrap();
    assert_eq!(project.saved_text(), before);
    save(&project);
    assert_eq!(landing(&mut project), None);
    let mended = project.saved_text().replace("#2?", "#3").replace("#c2?", "#c3");
    project.write("level.scene.json", mended);
    project.load_scene("level.scene.json").unwrap();
    assert_eq!(project.on::<Health>("Flat").hit_points, 1);
    assert_eq!(project.outline()[..3], ["A", ".Flat", "..L"]);
}

#[test]
fn a_bare_position_with_no_hash_applies_and_is_reported_with_a_name_that_lasts() {
    let mut project = with_bare_level(false);
    assert_eq!(landing(&mut project), Some(2.0));
    let warnings = project.scene_warnings(project.active_scene());
    assert_eq!(Vec::from_iter(warnings.iter().map(|it| it.code().number())), [604; 8]);
    // Scenes store such names, so these must never change.
    assert!(
        warnings[0].suggestion().unwrap().ends_with("`#2:Wheel:29qgq1w1to68orr0no/name`"),
        "{}",
        warnings[0]
    );
    assert!(
        warnings[1]
            .suggestion()
            .unwrap()
            .contains("/#c2:Health:29qgq1w1to68orr0no2n6mi1387a4ysqcx6g/"),
        "{}",
        warnings[1]
    );
}

#[test]
fn a_change_to_a_nested_prefab_makes_a_bare_position_stale_too() {
    let mut project = with_level();
    project.write("train.prefab.json", project.saved_text());
    project.load(json!([instance("T", "train", json!([]))]));
    let mut level = project.saved();
    level["entities"][0]["instance"]["overrides"] =
        json!([{"path": "a/#0/name", "value": "Bench"}]);
    project.load(level["entities"].clone());
    assert!(project.find_by_name("Bench").is_some());
    insert_horn(&project);
    project.load_warned(level["entities"].clone());
    assert_eq!(project.find_by_name("Bench"), None);
}

#[test]
fn a_position_in_its_own_file_is_reported_but_the_only_entry_needs_no_proof() {
    let mut project = Project::new();
    assert_eq!(project.load_warned(json!([{"name": "A"}, {"name": "B", "parent": "#0"}])).1, [604]);
    assert_eq!(project.outline(), ["A", ".B"]);
    project.prefab("one", json!([plain("One", 0)]));
    let overrides = json!([{"path": "#0/components/#c0/props/hitPoints", "value": 1}]);
    project.load(json!([instance("A", "one", overrides)]));
    assert_eq!(project.on::<Health>("A").hit_points, 1);
}
