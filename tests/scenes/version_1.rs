//! The files in `version-1` must always load, whole. Add to them, but change nothing in them.

use std::collections::BTreeMap;
use std::path::Path;

use ignifx::prelude::*;
use ignifx::scene::SceneSource;

use crate::fixture::*;

#[component(type_id = "test/Headlamp", schema_version = 2, migrate = migrate)]
struct Headlamp {
    #[field]
    level: f32,
}

fn migrate(_: u32, props: &mut Props) -> Result {
    if let Some(percent) = props.remove("percent").and_then(|it| it.as_f64()) {
        props.insert("level".into(), (percent / 100.0).into());
    }
    Ok(())
}

pub fn with_the_files() -> Project {
    let project = Project::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes/version-1");
    for file in folder.read_dir().unwrap().map(Result::unwrap) {
        project.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    project
}

#[test]
fn the_level_loads_whole_and_so_does_what_it_saves() {
    let mut project = with_the_files();
    let options = LoadOptions::new().strict_hashes();
    let first = project.load_scene_with("level.scene.json", options).unwrap();
    is_whole(&mut project, first);
    let saved = project.saved();
    assert_eq!([&saved["name"], &saved["$schema"]], ["Yard", "scene.schema.json"]);
    assert_eq!(saved["engineVersion"], "0.1.0");
    assert_eq!(saved["entities"][0]["$comment"], "A parent may follow its child.");
    let second = project.reopen();
    is_whole(&mut project, second);
}

fn is_whole(project: &mut Project, scene: Scene) {
    assert!(project.scene_warnings(scene).is_empty(), "{:#?}", project.scene_warnings(scene));
    assert_eq!(project.scene_setting(scene, "clearColor").unwrap(), Some([0.0, 0.5, 1.0, 1.0]));
    assert_eq!(
        project.outline().join(", "),
        "Depot, .Crate, Old Tank, .Driver, .Bent Aerial, .Plate, .Old Turret, \
         Convoy, .Lead, ..Lead Turret, ...Gunner, ..Lead Plate, ..Flag, ..Aerial, .Scout"
    );
    has_its_entities(project);
    has_its_values(project);
    has_its_overrides(project);
}

/// Active, static, layer, tags, position, rotation and scale.
fn properties(project: &Project, name: &str) -> Json {
    let (world, it) = (project.app.world(), project.named(name));
    let at = world.transform(it).unwrap();
    let layer = world.layers().name(world.layer(it).unwrap());
    let tags = std::collections::BTreeSet::from_iter(world.tags(it));
    let [position, scale] = [at.local_position, at.local_scale].map(|it| it.to_string());
    json!([
        world.is_active(it),
        world.is_static(it),
        layer,
        tags,
        position,
        at.local_rotation.to_string(),
        scale
    ])
}

fn has_its_entities(project: &mut Project) {
    assert_eq!(
        properties(project, "Crate"),
        json!([
            false,
            true,
            "Props",
            ["heavy", "loot"],
            "[1, 2, 3]",
            "[0, 0.6, 0, 0.8]",
            "[4, 5, 6]"
        ])
    );
    assert_eq!(project.find_by_uid("crate"), Some(project.named("Crate")));
    assert_eq!(project.layer(project.named("Depot")), Some(12));
    let [turret, tank, cargo, driver] =
        ["Lead Turret", "Old Tank", "Crate", "Driver"].map(|it| project.named(it));
    let health = project.find::<Health>(tank).unwrap();
    let link = project.on::<Link>("Depot");
    assert_eq!((link.target, link.health), (turret.into(), health));
    assert_eq!(link.others, [cargo.into(), EntityRef::default()]);
    assert_eq!(project.on::<Link>("Old Tank").target, EntityRef::from(driver));
    assert!(!project.is_enabled(project.find::<Bag>(cargo).unwrap()));
    assert_eq!(project.on::<Headlamp>("Crate").level, 0.25);
}

fn has_its_values(project: &mut Project) {
    let it = project.on::<Bag>("Crate");
    assert_eq!((it.float, it.double, it.signed, it.unsigned), (0.1, 1e-300, -7, u32::MAX));
    assert_eq!((it.flag, &*it.text, it.gait), (true, "say \"é\"\n", Gait::SlowRun));
    let four = Vec4::new(1.0, 2.0, 3.0, 4.0);
    assert_eq!((it.two, it.three, it.four), (Vec2::new(1.0, 2.0), four.truncate(), four));
    assert_eq!(
        (it.turn.to_array(), it.tint),
        ([1.0, 0.0, 0.0, 0.0], Color::rgba(1.0, 0.5, 0.0, 0.25))
    );
    assert_eq!(it.note.value().unwrap().0.trim(), "Hold the gate.");
    assert_eq!((&*it.list, it.pair), (&[4, 5][..], [6, 7]));
    assert_eq!(it.stats, Stats { lives: 3, max_mana: 9 });
    assert_eq!(it.maybe, Some(Stats { lives: 1, max_mana: 7 }));
    assert_eq!(it.table, BTreeMap::from([("x".into(), 1)]));
    assert_eq!(it.curve, Curve::new([[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0]]));
    assert_eq!(it.loot, Loot::Coins(u64::MAX));
    let layers: Vec<u8> = (0..32).filter(|layer| it.mask.has(*layer)).collect();
    assert_eq!(
        (layers.len(), project.layers().name(layers[0]), layers[1]),
        (2, Some("Enemies"), 12)
    );
}

fn has_its_overrides(project: &mut Project) {
    assert_eq!(
        properties(project, "Old Turret"),
        json!([false, true, "Enemies", ["rusty"], "[0, 1, 0]", "[0, 1, 0, 0]", "[3, 3, 3]"])
    );
    let [tank, turret, depot] = ["Old Tank", "Old Turret", "Depot"].map(|it| project.named(it));
    let at = project.transform(tank).unwrap();
    assert_eq!((at.local_position, at.local_scale), (Vec3::X * 4.0, Vec3::splat(2.0)));
    assert!(project.get::<Health>(turret).is_none());
    assert!(!project.is_enabled(project.find::<Link>(turret).unwrap()));
    assert_eq!(project.on::<Link>("Old Turret").target, EntityRef::from(depot));
    assert_eq!(["Old Tank", "Old Turret"].map(|it| project.on::<Headlamp>(it).level), [0.5, 0.75]);
    let healths = ["Old Tank", "Lead", "Bent Aerial"].map(|name| {
        let it = project.on::<Health>(name);
        (it.hit_points, it.armour)
    });
    assert_eq!(healths, [(50, 1.0), (70, 4.0), (1, 1.0)]);
    let it = project.on::<Bag>("Old Turret");
    assert_eq!((&it.stats, it.three), (&Stats { lives: 5, max_mana: 8 }, Vec3::Y * 9.0));
    assert_eq!(json!([it.table, it.list]), json!([{"": 5, "a/b": 3, "~": 4}, [0, 1, 3, 4]]));
}

#[test]
fn a_later_version_is_refused_wherever_it_is_read() {
    let mut project = with_the_files();
    // Nothing but the header need look as it does today.
    let later = r#"{"nodes": {}, "format": "ignifx.scene", "formatVersion": 2}"#;
    let says = ["version 2", "newer build"];
    assert_error(project.load_scene(SceneSource::text("later", later)), 603, &says);
    assert_error(Prefab::from_text("later", later), 603, &says);
    assert_eq!(project.check_text(later).len(), 1);
    project.write("tank.prefab.json", later);
    assert_error(project.load_scene("level.scene.json"), 603, &["tank.prefab.json:1:", says[0]]);
    assert_eq!(project.entity_count(), 0);
    for format in ["scene", "mesh", "material"] {
        let text = ignifx_format::Source::new("later", later.replace("scene", format));
        assert_eq!(ignifx_format::fmt(text).unwrap_err()[0].code, 603);
    }
}
