//! What a saved file holds, and how it reaches the disk.

use std::fs;

use ignifx::prelude::*;
use ignifx::scene::SaveOptions;

use crate::fixture::*;

#[test]
fn the_text_is_canonical_depth_first_and_without_defaults() {
    let mut project = Project::new();
    let flags = json!({"active": false, "static": true, "layer": "Enemies", "tags": ["z", "a"]});
    let defaults = json!({"active": true, "static": false, "layer": "Default", "tags": [], "components": [
        {"uid": "d", "type": "test/Diarist", "enabled": true, "schemaVersion": 1},
        {"uid": "h", "type": "test/Health", "enabled": false},
    ]});
    let scene = project.load(json!([under("a", entity("B", defaults)), entity("A", flags)]));
    let transform = r#""transform": {
        "position": [0, 0, 0],
        "rotation": [0, 0, 0, 1],
        "scale": [1, 1, 1]
      }"#;
    let expected = format!(
        r#"{{
  "format": "ignifx.scene",
  "formatVersion": 1,
  "name": "Level",
  "entities": [
    {{
      "uid": "a",
      "name": "A",
      "parent": null,
      "active": false,
      "static": true,
      "layer": "Enemies",
      "tags": ["a", "z"],
      {transform}
    }},
    {{
      "uid": "b",
      "name": "B",
      "parent": "a",
      {transform},
      "components": [
        {{
          "uid": "d",
          "type": "test/Diarist"
        }},
        {{
          "uid": "h",
          "type": "test/Health",
          "enabled": false,
          "props": {{
            "hitPoints": 100,
            "armour": 1
          }}
        }}
      ]
    }}
  ]
}}
"#
    );
    assert_eq!(project.scene_to_text(scene).unwrap(), expected);
}

#[test]
fn a_world_made_in_code_is_saved() {
    let mut project = Project::new();
    let (a, b) = (project.spawn("A"), project.spawn("B"));
    let health = project.add(b, Health { hit_points: 3, armour: 2.0 }).unwrap();
    project.add(a, Link { target: b.into(), health, others: vec![] }).unwrap();
    project.set_layer(a, 20).unwrap();
    project.reopen();
    assert_eq!(project.on::<Link>("A").health.get(&project).unwrap().hit_points, 3);
    assert_eq!(project.layer(project.named("A")), Some(20));
}

#[test]
fn destroyed_objects_are_left_out_before_the_flush() {
    let mut project = Project::new();
    let link = json!({"target": {"$entity": "b"}, "health": {"$component": "c.c"}});
    project.load(json!([
        holding("A", "Link", link),
        entity("B", json!({})),
        holding("C", "Health", json!({}))
    ]));
    let (b, c) = (project.named("B"), project.named("C"));
    project.destroy(b);
    project.remove::<Health>(c);
    let (saved, log) = logged(|| project.saved());
    assert_eq!(
        saved["entities"][0]["components"][0]["props"],
        json!({"target": null, "health": null, "others": []})
    );
    assert_eq!(
        (&saved["entities"][1]["name"], saved["entities"][1].get("components")),
        (&json!("C"), None)
    );
    assert_eq!(log, "");
}

#[component]
struct Nameless;

#[test]
fn a_component_with_no_type_id_is_left_out_of_a_scene_and_cannot_be_saved_alone() {
    let mut project = Project::new();
    let a = project.spawn("A");
    let (nameless, health) =
        (project.add(a, Nameless).unwrap(), project.add(a, Health::default()).unwrap());
    let (saved, log) = logged(|| project.saved());
    assert!(log.contains("IGX-0204") && log.contains("Nameless"), "{log}");
    let alone: Json = serde_json::from_str(&project.component_to_text(health).unwrap()).unwrap();
    assert_eq!(saved["entities"][0]["components"], json!([alone]));
    assert_error(project.component_to_text(nameless), 204, &["Nameless", "type_id"]);
}

#[test]
fn a_target_outside_the_file_or_in_memory_is_written_as_null_and_reported() {
    let mut project = Project::new();
    let outside = project.spawn("Outside");
    project.load(json!([holding("A", "Link", json!({})), holding("B", "Bag", json!({}))]));
    project.on::<Link>("A").others = vec![outside.into()];
    project.on::<Bag>("B").note = project.assets().add(Note("made".into()));
    let (saved, log) = logged(|| project.saved());
    assert_eq!(saved["entities"][0]["components"][0]["props"]["others"], json!([null]));
    assert_eq!(saved["entities"][1]["components"][0]["props"]["note"], Json::Null);
    assert_eq!(log.matches("IGX-0602").count(), 2, "{log}");
    assert!(log.contains("`others[0]`") && log.contains("in memory"), "{log}");
}

#[test]
fn what_could_not_be_loaded_again_fails_the_save_and_leaves_the_file() {
    type Spoil = fn(&mut Project);
    let cases: [(Spoil, u16, &str); 6] = [
        (|it| it.on::<Bag>("Hero").float = f32::NAN, 601, "float"),
        (|it| it.on::<Bag>("Hero").double = f64::INFINITY, 601, "double"),
        (|it| it.on::<Bag>("Hero").three.y = f32::NAN, 601, "three.y"),
        (|it| it.on::<Bag>("Hero").stats.lives = -1, 606, "stats.lives"),
        (
            |it| it.on::<Bag>("Hero").loot = Loot::Named([("x".into(), f64::NAN)].into()),
            605,
            "loot",
        ),
        (
            |it| {
                let hero = it.named("Hero");
                it.transform_mut(hero).unwrap().local_scale.x = f32::INFINITY;
            },
            601,
            "scale",
        ),
    ];
    for (spoil, code, field) in cases {
        let mut project = Project::new();
        let scene = project.load(json!([holding("Hero", "Bag", json!({}))]));
        project.write("out.scene.json", "earlier");
        spoil(&mut project);
        assert_error(
            project.save_scene(scene, project.path("out.scene.json")),
            code,
            &["Hero", field],
        );
        assert_eq!(fs::read_to_string(project.path("out.scene.json")).unwrap(), "earlier");
    }
}

#[test]
fn saving_replaces_the_file_whole_and_leaves_nothing_beside_it() {
    let project = Project::new();
    let (scene, path) = (project.default_scene(), project.path("out.scene.json"));
    project.write("out.scene.json", "earlier");
    // Writing in place would show through a second name for the old file.
    fs::hard_link(&path, project.path("old")).unwrap();
    project.save_scene(scene, &path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), project.scene_to_text(scene).unwrap());
    assert_eq!(fs::read_to_string(project.path("old")).unwrap(), "earlier");
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 2);
}

#[test]
fn a_file_that_cannot_be_written_is_named() {
    let project = Project::new();
    project.write("folder/locked.json", "earlier");
    let mut permissions = fs::metadata(project.path("folder/locked.json")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path("folder/locked.json"), permissions).unwrap();
    for target in ["nowhere/out.json", "folder", "folder/locked.json"] {
        assert_error(
            project.save_scene(project.default_scene(), project.path(target)),
            2304,
            &[target],
        );
    }
}

#[cfg(unix)]
#[test]
fn saving_follows_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new();
    project.write("real.json", "earlier");
    fs::set_permissions(project.path("real.json"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink(project.path("real.json"), project.path("link.json")).unwrap();
    project.save_scene(project.default_scene(), project.path("link.json")).unwrap();
    assert!(project.path("link.json").is_symlink());
    assert!(fs::read_to_string(project.path("real.json")).unwrap().contains("ignifx.scene"));
    assert_eq!(
        fs::metadata(project.path("real.json")).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[script(type_id = "test/Autosave")]
struct Autosave;

#[script]
impl Autosave {
    fn start(&mut self, cx: &mut Ctx) {
        let scene = cx.active_scene();
        assert_error(cx.scene_to_text(scene), 2002, &["Autosave", "defer"]);
        cx.defer(move |world| world.scene_to_text(scene).map(|text| _ = world.spawn(text)));
    }
}

#[test]
fn a_script_saves_its_own_scene_by_deferring() {
    let mut project = Project::new();
    project.load(json!([holding("A", "Autosave", json!({}))]));
    project.step();
    project.step();
    assert!(project.outline()[1].contains("test/Autosave"));
}

#[test]
fn a_scene_is_not_saved_over_a_prefab_that_it_has_an_instance_of() {
    let mut project = with_tank();
    let mut lead = instance("Lead", "tank", json!([]));
    lead["instance"]["scene"]["$asset"] = "./TANK.prefab.json".into();
    project.write("army/convoy.prefab.json", file("convoy", json!([lead])));
    let scene = project.load(json!([instance("C", "army/convoy", json!([]))]));
    let mut targets =
        vec!["army/convoy.prefab.json", "tank.prefab.json", "army/../tank.prefab.json"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(project.path("tank.prefab.json"), project.path("link")).unwrap();
        targets.push("link");
    }
    for path in targets.into_iter().map(|it| project.path(it)) {
        let before = fs::read(&path).unwrap();
        for options in [SaveOptions::new(), SaveOptions::new().flatten()] {
            assert_error(project.save_scene_with(scene, &path, options), 302, &["another file"]);
        }
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}

#[test]
fn a_save_that_would_not_load_with_todays_prefabs_is_refused() {
    let mut project = with_tank();
    project.prefab("box", json!([entity("Box", json!({}))]));
    let scene = project.load(json!([instance("A", "box", json!([]))]));
    let (a, path) = (project.named("A"), project.path("tank.prefab.json"));
    project.add(a, Health::default()).unwrap();
    let before = fs::read(&path).unwrap();

    project.prefab("box", json!([instance("T", "tank", json!([]))]));
    assert_error(project.save_scene(scene, &path), 302, &["tank.prefab.json"]);
    project.prefab("box", json!([holding("Box", "Health", json!({}))]));
    assert_error(project.save_scene(scene, &path), 202, &["would not load", "second `Health`"]);
    fs::remove_file(project.path("box.prefab.json")).unwrap();
    assert_error(project.save_scene(scene, &path), 301, &["box.prefab.json"]);
    assert_eq!(fs::read(&path).unwrap(), before);

    project.save_scene_with(scene, &path, SaveOptions::new().flatten()).unwrap();
    project.load_scene("tank.prefab.json").unwrap();
    assert_eq!(project.outline(), ["A"]);
}

#[test]
fn a_scene_is_not_saved_where_it_would_hide_its_prefab() {
    let (project, modded) = (with_tank(), tempfile::TempDir::new().unwrap());
    let root = ignifx::assets::AssetRoot::folder(modded.path()).or(project.path(""));
    let builder = App::builder().assets(AssetOptions::new().root(root));
    let app = builder.scene(level(json!([instance("A", "tank", json!([]))]))).build().unwrap();
    let path = modded.path().join("tank.prefab.json");
    assert_error(app.world().save_scene(app.world().active_scene(), &path), 302, &[]);
    assert!(!path.exists());
}

/// A level, and then a prefab whose uids the level has too.
fn with_clashing_uids() -> (Project, Scene) {
    let mut project = Project::new();
    let link = json!({"target": {"$entity": "root"}, "health": {"$component": "root.c"}});
    project.prefab("knob", json!([entity("Knob", json!({})), entity("Plate", json!({}))]));
    project.prefab(
        "door",
        json!([
            holding("Root", "Health", json!({})),
            under("root", holding("Hinge", "Link", link)),
            instance("Handle", "knob", json!([])),
            under("handle/knob", holding("Key", "Unheard", json!({"of": {"$component": "key.c"}}))),
        ]),
    );
    project.load(json!([
        holding("Root", "Health", json!({})),
        entity("Handle", json!({})),
        entity("Key", json!({}))
    ]));
    let options = LoadOptions::new().additive().keep_unknown();
    let door = project.load_scene_with("door.prefab.json", options).unwrap();
    (project, door)
}

#[test]
fn a_save_writes_the_files_own_uids_though_another_scene_has_them() {
    let (mut project, door) = with_clashing_uids();
    let (snapshot, bytes) = (project.app.snapshot().unwrap(), project.app.save_to_bytes().unwrap());
    let beside_level = project.scene_to_text(door).unwrap();
    let alone = project.load_scene_with("door.prefab.json", LoadOptions::new().keep_unknown());
    let expected = project.scene_to_text(alone.unwrap()).unwrap();
    assert_eq!(beside_level, expected);
    project.app.restore(&snapshot).unwrap();
    assert_eq!(project.scene_to_text(door).unwrap(), expected);
    project.restart();
    project.app.load_from_bytes(&bytes, Default::default()).unwrap();
    assert_eq!(project.scene_to_text(door).unwrap(), expected);
}

#[test]
fn what_moves_into_a_scene_that_has_its_uid_is_saved_under_another() {
    let (mut project, door) = with_clashing_uids();
    let (newcomer, hinge) = (project.find_by_uid("root").unwrap(), project.named("Hinge"));
    project.set_name(newcomer, "Newcomer").unwrap();
    project.set_parent(newcomer, Some(hinge)).unwrap();
    project.write("door.prefab.json", project.scene_to_text(door).unwrap());
    project.load_scene_with("door.prefab.json", LoadOptions::new().keep_unknown()).unwrap();
    assert_eq!(project.outline()[..3], ["Root", ".Hinge", "..Newcomer"]);
    let root = project.named("Root");
    assert_eq!(project.find_by_uid("root"), Some(root));
    assert_eq!(project.entity_of(project.find_component_by_uid("root.c").unwrap()), Some(root));
}
