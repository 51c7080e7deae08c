//! Loading and unloading levels.

use std::cell::RefCell;
use std::rc::Rc;

use ignifx::Source;
use ignifx::assets::LoadState;
use ignifx::prelude::*;
use ignifx::scene::{SceneLoaded, SceneSource, SceneUnloaded, SceneUnloading};

use crate::fixture::*;

fn diarist(name: &str) -> Json {
    holding(name, "Diarist", json!({}))
}

fn names(project: &Project) -> Vec<&str> {
    project.scenes().map(|scene| project.scene_name(scene).unwrap()).collect()
}

#[test]
fn a_world_begins_with_a_default_scene_that_cannot_be_unloaded() {
    let mut project = Project::new();
    let default = project.default_scene();
    assert_eq!(names(&project), ["default"]);
    assert_eq!((project.active_scene(), project.roots(default).count()), (default, 0));
    assert!(project.is_persistent(default));
    assert_error(project.unload_scene(default), 2306, &["default"]);
}

#[test]
fn a_level_loads_by_address_path_text_and_asset() {
    let mut project = Project::new();
    let text = file("One", json!([entity("A", json!({}))]));
    project.write("levels/one.scene.json", &text);
    let asset = project.assets().load::<Prefab>("levels/one.scene.json");
    let address = Some("levels/one.scene.json");
    let sources: [(SceneSource, _); 4] = [
        ("levels/one.scene.json".into(), address),
        (project.path("levels/one.scene.json").into(), None),
        (SceneSource::text("one", text), None),
        ((&asset).into(), address),
    ];
    for (source, address) in sources {
        let scene = project.load_scene(source).unwrap();
        assert_eq!(
            (names(&project), project.outline()),
            (vec!["default", "One"], vec!["A".into()])
        );
        assert_eq!(project.scene_address(scene), address);
    }
}

#[test]
fn the_builder_loads_a_start_scene_and_fails_with_it() {
    let app = App::builder().scene(level(json!([entity("A", json!({}))]))).build().unwrap();
    assert!(app.world().find_by_name("A").is_some());
    assert_error(App::builder().scene(level(json!([1]))).build().map(drop), 608, &[]);
}

#[test]
fn every_key_of_an_entity_is_read() {
    let mut project = Project::new();
    let transform = json!({"position": [1, 2, 3], "rotation": [0, 1, 0, 0], "scale": [2, 2, 2]});
    let keys = json!({"active": false, "static": true, "layer": "Props", "tags": ["b", "a"], "transform": transform});
    let off = json!({"components": [{"type": "test/Health", "enabled": false}]});
    project.load(json!([entity("A", keys), under("a", entity("B", off))]));
    let (a, b) = (project.named("A"), project.named("B"));
    assert!(!project.is_active(a) && project.is_static(a));
    assert!(project.is_active(b) && !project.is_active_in_hierarchy(b));
    assert!(!project.is_enabled(project.find::<Health>(b).unwrap()));
    assert_eq!((project.layer(a), project.tags(a).collect()), (Some(9), vec!["b", "a"]));
    let transform = project.transform(a).unwrap();
    assert_eq!(transform.local_position, Vec3::new(1.0, 2.0, 3.0));
    assert_eq!(transform.local_rotation, Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));
    assert_eq!(transform.local_scale, Vec3::splat(2.0));
}

#[test]
fn siblings_keep_file_order_and_a_child_may_precede_its_parent() {
    let mut project = Project::new();
    let plain = |name| entity(name, json!({}));
    project.load(json!([under("b", plain("Z")), plain("B"), plain("A"), under("b", plain("Y"))]));
    assert_eq!(project.outline(), ["B", ".Z", ".Y", "A"]);
}

#[test]
fn scripts_wake_parents_first_and_hear_of_the_scene_before_the_load_returns() {
    let mut project = Project::new();
    project.load(json!([under("a", diarist("B")), diarist("A")]));
    assert_eq!(
        project.journal().join(", "),
        "A attach, B attach, A awake, B awake, A enable, B enable, A loaded, B loaded"
    );
    project.step();
    assert_eq!(project.journal(), ["A start", "B start"]);
}

#[script(type_id = "test/Reader")]
struct Reader {
    #[field]
    note: Asset<Note>,
    #[field]
    friend: ComponentRef<Health>,
}

#[script]
impl Reader {
    fn on_attach(&mut self, cx: &mut Ctx) -> Result {
        let hit_points = self.friend.require(cx)?.hit_points;
        note(cx, &format!("{} {hit_points}", self.note.value()?.0));
        Ok(())
    }
}

#[test]
fn assets_are_loaded_and_references_resolved_before_any_callback() {
    let mut project = Project::new();
    project.assets().set_blocking(false);
    project.write("hello.txt", "hello");
    let props = json!({"note": {"$asset": "hello.txt"}, "friend": {"$component": "later.c"}});
    project.load(json!([
        holding("A", "Reader", props),
        holding("Later", "Health", json!({"hitPoints": 7}))
    ]));
    assert_eq!(project.journal(), ["A hello 7"]);
}

#[test]
fn a_level_read_ahead_is_delivered_with_its_assets() {
    let project = Project::new();
    project.write("hello.txt", "hello");
    project.prefab("ahead", json!([holding("A", "Bag", json!({"note": {"$asset": "hello.txt"}}))]));
    let _level = project.asset("ahead");
    assert_eq!(project.assets().get::<Note>("hello.txt").unwrap().0, "hello");
}

#[test]
fn a_cancelled_load_fails_and_leaves_the_world_alone() {
    let mut project = Project::new();
    project.prefab("next", json!([]));
    let mut next = project.assets().load::<Prefab>("next.prefab.json");
    next.cancel();
    assert_error(project.load_scene(&next), 502, &["next.prefab.json"]);
    assert_eq!(names(&project), ["default"]);
}

#[test]
fn a_single_load_replaces_what_is_not_persistent_and_becomes_active() {
    let mut project = Project::new();
    let load = |project: &mut Project, name, options| {
        project.load_scene_with(SceneSource::text(name, file(name, json!([]))), options).unwrap()
    };
    load(&mut project, "Kept", LoadOptions::new().persistent());
    let first = load(&mut project, "First", LoadOptions::new());
    load(&mut project, "Extra", LoadOptions::new().additive());
    assert_eq!(names(&project), ["default", "Kept", "First", "Extra"]);
    assert_eq!(project.active_scene(), first);
    let chosen = load(&mut project, "Chosen", LoadOptions::new().additive().active(true));
    assert_eq!(project.active_scene(), chosen);
    let second = load(&mut project, "Second", LoadOptions::new());
    assert_eq!(
        (names(&project), project.active_scene()),
        (vec!["default", "Kept", "Second"], second)
    );
    load(&mut project, "Third", LoadOptions::new().active(false));
    assert_eq!(project.active_scene(), project.default_scene());
}

#[test]
fn unloading_tells_scripts_destroys_entities_and_hands_over_to_the_default_scene() {
    let mut project = Project::new();
    project
        .load_scene_with(level(json!([diarist("Other")])), LoadOptions::new().persistent())
        .unwrap();
    let seen = Rc::new(RefCell::new(Vec::new()));
    let (a, b, c) = (seen.clone(), seen.clone(), seen.clone());
    let count = |world: &World| world.entity_count();
    project.connect(Source::event(), move |w, _: &SceneLoaded| {
        a.borrow_mut().push(("loaded", count(w)))
    });
    project.connect(Source::event(), move |w, _: &SceneUnloading| {
        b.borrow_mut().push(("unloading", count(w)))
    });
    project.connect(Source::event(), move |w, _: &SceneUnloaded| {
        c.borrow_mut().push(("unloaded", count(w)))
    });
    let scene = project.load(json!([diarist("A")]));
    project.journal();
    project.unload_scene(scene).unwrap();
    assert_eq!(project.journal(), ["A unloaded", "A disable", "A destroy"]);
    assert_eq!(*seen.borrow(), [("loaded", 2), ("unloading", 2), ("unloaded", 1)]);
    assert_eq!(
        (project.active_scene(), project.scene_name(scene)),
        (project.default_scene(), None)
    );
    assert_error(project.unload_scene(scene), 101, &["unloaded"]);
}

#[test]
fn unloading_releases_the_assets_of_the_scene_and_its_instances() {
    let mut project = Project::new();
    project.write("hello.txt", "hello");
    project.prefab("bag", json!([holding("A", "Bag", json!({"note": {"$asset": "hello.txt"}}))]));
    let scene = project.load(json!([instance("I", "bag", json!([]))]));
    let prefab = project.asset("bag");
    project.instantiate(&prefab).spawn().unwrap();
    drop(prefab);
    project.assets().unload_unused();
    assert_eq!(project.on::<Bag>("I").note.state(), LoadState::Loaded);
    project.unload_scene(scene).unwrap();
    project.assets().unload_unused();
    assert!(project.assets().get::<Note>("hello.txt").is_none());
}

#[test]
fn loads_asked_for_in_a_callback_happen_in_order_when_the_next_frame_opens() {
    let mut project = Project::new();
    project.load(json!([diarist("Old")]));
    project.in_callback(|cx| {
        let scene = cx.load_scene(level(json!([diarist("New")])))?;
        cx.load_scene_with(
            level(json!([entity("Extra", json!({}))])),
            LoadOptions::new().additive(),
        )?;
        assert_eq!(cx.roots(scene).count(), 0);
        assert_error(cx.load_scene(level(json!([holding("A", "Nothing", json!({}))]))), 307, &[]);
        Ok(())
    });
    assert_eq!(project.outline(), ["Old"]);
    project.journal();
    project.step();
    assert_eq!(
        project.journal().join(", "),
        "Old unloaded, Old disable, Old destroy, New attach, New awake, New enable, New loaded, New start"
    );
    assert!(project.find_by_name("Extra").is_some());
}

#[test]
fn an_unload_asked_for_in_a_callback_waits_too() {
    let mut project = Project::new();
    let scene = project.load(json!([diarist("A")]));
    project.in_callback(move |cx| cx.unload_scene(scene).and_then(|()| cx.unload_scene(scene)));
    assert_eq!(project.outline(), ["A"]);
    project.step();
    assert_eq!(names(&project), ["default"]);
}

#[test]
fn a_level_keeps_its_uids_even_when_it_replaces_itself() {
    let mut project = Project::new();
    for _ in 0..2 {
        project.load(json!([holding("A", "Health", json!({}))]));
        let health = project.find::<Health>(project.named("A")).unwrap();
        assert_eq!(project.find_by_uid("a"), Some(project.named("A")));
        assert_eq!(project.find_component_by_uid("a.c"), Some(health.id()));
    }
}

#[test]
fn a_second_copy_of_a_level_refers_to_its_own_entities() {
    let mut project = Project::new();
    let entities = json!([holding("A", "Link", json!({"target": {"$entity": "a"}}))]);
    project.load(entities.clone());
    let copy = project.load_scene_with(level(entities), LoadOptions::new().additive()).unwrap();
    let a = project.roots(copy).next().unwrap();
    assert_ne!(&*project.uid(a).unwrap(), "a");
    assert_eq!(project.get::<Link>(a).unwrap().target, a.into());
}

#[test]
fn an_unknown_layer_or_parent_is_reported_and_the_load_goes_on() {
    let mut project = Project::new();
    let entities =
        json!([entity("A", json!({"layer": "Enemys"})), under("nobody", entity("B", json!({})))]);
    let ((scene, warnings), log) = logged(|| project.load_warned(entities));
    assert_eq!(warnings, [303, 602]);
    assert!(log.contains("IGX-0303") && log.contains("did you mean `Enemies`?"), "{log}");
    assert_eq!((project.layer(project.named("A")), project.roots(scene).count()), (Some(0), 2));
    assert_eq!(project.saved()["entities"][0]["layer"], "Enemys");
}

#[script(type_id = "test/Needy", requires(Diarist))]
struct Needy;

#[script]
impl Needy {
    fn on_attach(&mut self, cx: &mut Ctx) {
        note(cx, "needy");
    }
}

#[test]
fn a_required_component_may_be_listed_later_or_not_at_all() {
    let mut project = Project::new();
    let both = json!({"components": [{"type": "test/Needy"}, {"type": "test/Diarist"}]});
    project.load(json!([entity("A", both), holding("B", "Needy", json!({}))]));
    assert_eq!(project.journal()[..4], ["A attach", "A needy", "B attach", "B needy"]);
    for name in ["A", "B"] {
        let ids = project.component_ids(project.named(name));
        let types: Vec<_> = ids.map(|id| project.type_info(id).unwrap().name).collect();
        assert_eq!(types, ["Needy", "Diarist"]);
    }
}

#[test]
fn a_root_moves_to_another_scene_with_its_subtree_and_a_child_does_not() {
    let mut project = with_tank();
    project.load(json!([instance("Hero", "tank", json!([]))]));
    let (hero, turret, default) =
        (project.named("Hero"), project.named("Turret"), project.default_scene());
    assert_error(project.move_to_scene(turret, default), 309, &["Turret"]);
    project.move_to_scene(hero, default).unwrap();
    project.load(json!([]));
    assert_eq!(project.scene_of(turret), Some(default));
    assert!(project.scene_to_text(default).unwrap().contains("tank.prefab.json"));
}

#[test]
fn settings_are_readable() {
    let mut project = Project::new();
    let text = typed("")
        .replace("\"entities\"", "\"settings\": {\"clearColor\": [0, 0.5, 1, 1]}, \"entities\"");
    let scene = project.load_scene(SceneSource::text("a/sky.scene.json", text)).unwrap();
    assert_eq!(project.scene_setting(scene, "clearColor").unwrap(), Some([0.0, 0.5, 1.0, 1.0]));
    assert_eq!(project.scene_setting::<f32>(scene, "fog").unwrap(), None);
    assert_error(project.scene_setting::<f32>(scene, "clearColor"), 605, &["`clearColor`", "f32"]);
    assert_eq!(project.scene_name(scene), Some("sky"));
}

#[test]
fn the_uid_of_a_destroyed_entity_is_not_passed_on_with_its_slot() {
    let mut project = Project::new();
    project.load(json!([entity("A", json!({})), entity("B", json!({}))]));
    let a = project.named("A");
    project.destroy_immediate(a).unwrap();
    let heir = project.spawn("Heir");
    assert_eq!(project.find_by_uid(&project.uid(heir).unwrap()), Some(heir));
    assert_eq!(
        (project.find_by_uid("a"), project.find_by_uid("b")),
        (None, Some(project.named("B")))
    );
}
