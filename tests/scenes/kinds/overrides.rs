//! Overrides of their parts.

use super::*;

const PROPS: &str = "hero/components/hero.c/props";

fn set(path: &str, value: impl Into<Json>) -> Json {
    json!({"path": format!("{PROPS}/{path}"), "value": value.into()})
}

fn with_op(op: &str, mut change: Json) -> Json {
    change["op"] = op.into();
    change
}

fn remove(path: &str) -> Json {
    json!({"op": "remove", "path": format!("{PROPS}/{path}")})
}

/// An instance called `Hero`, and the codes of its warnings.
fn overridden(overrides: Json) -> (Project, Vec<u16>) {
    let mut project = Project::new();
    let props = json!({
        "weapon": {"sword": {"range": 4}}, "spares": ["sword", {"thrown": [1, "axe"]}],
        "keys": ["red", "blue"], "gear": {"head": {"bow": 5}}, "levels": {"1": 1},
        "board": [[[0, 0], "head"]],
    });
    project.prefab("hero", json!([holding("Hero", "Kit", props)]));
    let (_, warnings) = project.load_warned(json!([instance("Hero", "hero", overrides)]));
    (project, warnings)
}

/// The path within the kit, and the value, of each override that a save writes.
fn saved_overrides(project: &Project) -> Json {
    let saved = project.saved()["entities"][0]["instance"]["overrides"].take();
    let brief = |it: &Json| json!([it["path"].as_str().unwrap()[PROPS.len() + 1..], it["value"]]);
    saved.as_array().into_iter().flatten().map(brief).collect()
}

#[test]
fn a_path_reaches_into_each() {
    let (mut project, warnings) = overridden(json!([
        set("weapon/Blade/power", 8),
        set("spares/0/sword/range", 9),
        set("spares/1/thrown/1", "knife"),
        set("tile/y", 3),
        set("count/end", 7),
        remove("keys/0"),
        with_op("add", set("keys/-", "green")),
        with_op("add", set("keys/-", "blue")),
        set("gear/Head/bow", 6),
        with_op("add", set("gear/torso", "fists")),
        remove("levels/1.0"),
        with_op("add", set("board/-", json!([[0, 0], "boots"]))),
    ]));
    assert_eq!(warnings, [0; 0]);
    let expected = Kit {
        weapon: sword(8, 4.0),
        spares: vec![sword(3, 9.0), Weapon::Thrown(1, "knife".into())],
        tile: IVec2::new(0, 3),
        count: 2..7,
        keys: ["blue".into(), "green".into()].into(),
        gear: [(Slot::Head, Weapon::Bow(6.0)), (Slot::Chest, Weapon::Fists)].into(),
        board: [(IVec2::ZERO, Slot::Boots)].into(),
        ..Kit::default()
    };
    assert_eq!(*project.on::<Kit>("Hero"), expected);
    project.reopen();
    assert_eq!(*project.on::<Kit>("Hero"), expected);
}

#[test]
fn a_save_overrides_only_what_has_changed_and_a_revert_ends_that() {
    let (mut project, _) = overridden(json!([]));
    assert_eq!(saved_overrides(&project), json!([]));
    let before = project.on::<Kit>("Hero").clone();
    let kit = project.on::<Kit>("Hero");
    (kit.weapon, kit.seed) = (sword(6, 4.0), u64::MAX);
    kit.gear.insert(Slot::Head, Weapon::Thrown(1, "pie".into()));
    kit.levels.insert(2, 5);
    let expected = json!([
        ["weapon/sword/baseDamage", 6], ["seed", u64::MAX], ["gear/head", {"thrown": [1, "pie"]}], ["levels/2", 5],
    ]);
    assert_eq!(saved_overrides(&project), expected);

    project.reopen();
    let kit = project.find::<Kit>(project.named("Hero")).unwrap();
    project.revert_field(kit, "weapon").unwrap();
    assert_eq!(project.on::<Kit>("Hero").weapon, before.weapon);
    project.revert_component(kit).unwrap();
    assert_eq!(saved_overrides(&project), json!([]));
    assert_eq!(*project.on::<Kit>("Hero"), before);
}

#[test]
fn an_override_within_another_variant_is_reported_skipped_and_kept() {
    let (mut project, warnings) = overridden(json!([set("weapon/bow", 2)]));
    assert_eq!((warnings, &project.on::<Kit>("Hero").weapon), (vec![604], &sword(3, 4.0)));
    assert_eq!(saved_overrides(&project), json!([["weapon/bow", 2]]));
}

#[test]
fn a_tuple_keeps_its_length() {
    let (mut project, _) = overridden(json!([]));
    let level = json!([instance("Other", "hero", json!([remove("tile/0")]))]);
    assert_error(project.try_load(level), 605, &["`Kit.tile` must be a list of 2"]);
}
