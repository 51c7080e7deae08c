//! How each kind of field is read and written.

use ignifx::assets::LoadState;
use ignifx::prelude::*;

use crate::fixture::*;

fn saved_props(project: &Project) -> Json {
    project.saved()["entities"][0]["components"][0]["props"].take()
}

fn bag(props: Json) -> Project {
    let mut project = Project::new();
    project.write("a.txt", "a");
    project.load(json!([holding("A", "Bag", props)]));
    project
}

#[test]
fn every_kind_is_written_as_it_is_read_in_declaration_order() {
    let props = json!({
        "float": 0.1, "double": 0.30000000000000004, "signed": -2147483648_i32, "unsigned": 4294967295_u32,
        "flag": true, "text": "é \"\\\n\u{1}😀", "two": [1, 2], "three": [1, 2, 3.5], "four": [1, 2, 3, 4],
        "turn": [0, 1, 0, 0], "tint": [1, 0.5, 0, 1], "gait": "slowRun",
        "note": {"$asset": "a.txt", "type": "note"}, "list": [], "pair": [1, 255],
        "stats": {"lives": 1, "maxMana": 2}, "table": {"": 0, "a/b": 1}, "maybe": {"lives": 0, "maxMana": 0},
        "mask": ["UI", "Enemies", "31"], "curve": {"keys": [[0, 0, 0, 1], [1, 2, 1, 0]]},
        "loot": {"Coins": u64::MAX},
    });
    let mut project = bag(props.clone());
    assert_eq!(saved_props(&project).to_string(), props.to_string());
    let bag = project.on::<Bag>("A");
    assert_eq!(
        (bag.gait, bag.tint, &bag.loot),
        (Gait::SlowRun, Color::rgb(1.0, 0.5, 0.0), &Loot::Coins(u64::MAX))
    );
    assert_eq!((bag.mask.bits(), bag.curve.evaluate(1.0)), (1 << 4 | 1 << 8 | 1 << 31, 2.0));
}

#[test]
fn a_missing_property_takes_its_default_which_is_then_written() {
    let mut project = bag(json!({"stats": {"lives": 1}}));
    assert_eq!(project.on::<Bag>("A").stats, Stats { lives: 1, max_mana: 7 });
    let props = saved_props(&project);
    assert_eq!((&props["list"], &props["tint"]), (&json!([1, 2, 3]), &json!([1, 1, 1, 1])));
    assert_eq!((props.get("maybe"), props.get("note")), (Some(&Json::Null), Some(&Json::Null)));
}

#[test]
fn a_transient_field_is_neither_read_nor_written() {
    let mut project = bag(json!({"scratch": 1}));
    assert_eq!(project.on::<Bag>("A").scratch, 9);
    assert_eq!(saved_props(&project).get("scratch"), None);
}

#[test]
fn map_keys_are_written_sorted() {
    let map = json!({"z": 1, "b": 2, "m": 3, "a": 4});
    let props = saved_props(&bag(json!({"table": map, "loot": {"Named": map}})));
    for map in [&props["table"], &props["loot"]["Named"]] {
        assert_eq!(map.to_string(), r#"{"a":4,"b":2,"m":3,"z":1}"#);
    }
}

#[test]
fn a_number_is_written_as_the_shortest_text_that_reads_back_the_same() {
    let mut project = bag(json!({}));
    for (number, text) in [
        (0.1, "0.1"),
        (5.0, "5"),
        (-0.0, "0"),
        (1.0 / 3.0, "0.33333334"),
        (1e-7, "1e-7"),
        (0.000_001_5, "0.0000015"),
        (16_777_216.0, "16777216"),
        (f32::MAX, "3.4028235e38"),
        (f32::from_bits(1), "1e-45"),
        // The one whose shortest text goes wrong if it is read through an `f64`.
        (7.038_531e-26, "7.038531e-26"),
    ] {
        (project.on::<Bag>("A").float, project.on::<Bag>("A").three.x) = (number, number);
        let saved = project.scene_to_text(project.active_scene()).unwrap();
        assert!(saved.contains(&format!("\"float\": {text},")), "{text} in {saved}");
        project.write("n.scene.json", saved);
        project.load_scene("n.scene.json").unwrap();
        assert_eq!(
            (project.on::<Bag>("A").float, project.on::<Bag>("A").three.x),
            (number, number)
        );
    }
}

#[test]
fn references_are_written_by_uid() {
    let mut project = Project::new();
    let props = json!({"target": {"$entity": "b"}, "health": {"$component": "b.c"}, "others": [null, {"$entity": "a"}]});
    project.load(json!([holding("A", "Link", props.clone()), holding("B", "Health", json!({}))]));
    assert_eq!(saved_props(&project), props);
    let (a, b) = (project.named("A"), project.named("B"));
    let link = project.get::<Link>(a).unwrap();
    assert_eq!((link.target, &link.others), (b.into(), &vec![EntityRef::NONE, a.into()]));
    assert_eq!(Some(link.health), project.find(b));
}

#[test]
fn a_value_of_the_wrong_type_or_out_of_range_fails_the_load_naming_its_place() {
    let mut project = Project::new();
    for (props, code, mention) in [
        (json!({"float": "fast"}), 605, "`Bag.float` must be a number, not \"fast\""),
        (json!({"float": null}), 605, "not null"),
        (json!({"float": 1e39}), 601, "`Bag.float`"),
        (json!({"signed": 1.5}), 606, "a whole number"),
        (json!({"signed": 2147483648_u32}), 606, "2147483647"),
        (json!({"unsigned": -1}), 606, "`Bag.unsigned`"),
        (json!({"flag": 1}), 605, "true or false"),
        (json!({"text": 1}), 605, "a string"),
        (json!({"three": [1, 2]}), 605, "3 numbers"),
        (json!({"two": [1, null]}), 605, "each item of `Bag.two` must be a number, not null"),
        (json!({"four": [1, 2, 3, 4, 5, 6]}), 605, "an array of 6"),
        (json!({"tint": [255, 0, 0, 1]}), 606, "by 255"),
        (json!({"tint": "red"}), 605, "#rrggbb"),
        (json!({"gait": "wlak"}), 606, "did you mean `walk`?"),
        (json!({"note": "a.txt"}), 605, "$asset"),
        (json!({"list": [1, true]}), 605, "`Bag.list[1]`"),
        (json!({"pair": [1]}), 605, "a list of 2"),
        (json!({"pair": [1, 256]}), 606, "255"),
        (json!({"stats": {"lives": -1}}), 606, "`Bag.stats.lives`"),
        (json!({"table": {"k": "v"}}), 605, "`Bag.table[\"k\"]`"),
        (json!({"mask": 3}), 605, "layer names"),
        (json!({"curve": {"keys": [[0, 1]]}}), 605, "`Bag.curve.keys[0]`"),
        (json!({"loot": "Gems"}), 605, "Gems"),
    ] {
        assert_error(
            project.try_load(json!([holding("A", "Bag", props)])),
            code,
            &["level.scene.json:", mention],
        );
    }
}

#[test]
fn a_reference_to_a_component_of_another_type_fails_the_load() {
    let entities = json!([holding("A", "Link", json!({"health": {"$component": "a.c"}}))]);
    assert_error(
        Project::new().try_load(entities),
        605,
        &["must refer to a `Health`", "is a `Link`"],
    );
}

#[test]
fn a_reference_that_cannot_be_resolved_is_empty_and_reported() {
    let mut project = Project::new();
    let props = json!({"target": {"$entity": "a.c"}, "health": {"$component": "gone"}});
    let (scene, warnings) = project.load_warned(json!([holding("A", "Link", props)]));
    assert_eq!(warnings, [602, 602]);
    assert!(project.scene_warnings(scene)[0].to_string().contains("the uid of a component"));
    let link = project.on::<Link>("A");
    assert_eq!((link.target, link.health), (EntityRef::NONE, ComponentRef::NONE));
}

#[test]
fn an_asset_that_is_missing_or_of_another_type_is_reported_and_its_address_is_not_lost() {
    let mut project = Project::new();
    project.write("a.txt", "a");
    for (note, state) in [
        (json!({"$asset": "gone.txt", "type": "note"}), LoadState::Failed),
        (json!({"$asset": "a.txt", "type": "mesh"}), LoadState::Empty),
    ] {
        assert_eq!(
            project.load_warned(json!([holding("A", "Bag", json!({"note": note}))])).1,
            [602]
        );
        let handle = &project.on::<Bag>("A").note;
        assert_eq!((handle.state(), handle.get().is_none()), (state, true));
        assert_eq!(saved_props(&project)["note"], note);
    }
}

#[test]
fn a_mask_keeps_an_unknown_layer_even_when_it_is_changed() {
    let mut project = Project::new();
    let (_, warnings) =
        project.load_warned(json!([holding("A", "Bag", json!({"mask": ["UI", "Ghosts"]}))]));
    assert_eq!((warnings, &saved_props(&project)["mask"]), (vec![303], &json!(["UI", "Ghosts"])));
    project.on::<Bag>("A").mask = LayerMask::NOTHING.with(9);
    assert_eq!(saved_props(&project)["mask"], json!(["Props", "Ghosts"]));
}
