//! Scenes keep their files, their instances and what they did not understand.

use std::fs;
use std::path::Path;

use ignifx::prelude::*;
use ignifx_tests::run;

use crate::{continues_exactly, reloaded};

const CRATE: &str = r#"{"format": "ignifx.scene", "formatVersion": 1, "entities": [
  {"uid": "box", "name": "Crate", "components": [{"uid": "load", "type": "saves/Cargo", "props": {"weight": 3}}]},
  {"uid": "lid", "name": "Lid", "parent": "box"}
]}"#;

const DOCK: &str = r#"{"format": "ignifx.scene", "formatVersion": 1, "name": "dock",
  "settings": {"tide": 1.50}, "author": "nobody", "entities": [
  {"uid": "a", "name": "First", "instance": {"scene": {"$asset": "crate.prefab.json"}}},
  {"uid": "b", "name": "Crane", "colour": "red", "components": [
    {"uid": "c", "type": "saves/Cargo", "props": {"weight": 1, "smell": "fish"}},
    {"uid": "d", "type": "elsewhere/Hook", "props": {"holds": {"$entity": "a"}}}]}
]}"#;

#[component(type_id = "saves/Cargo")]
struct Cargo {
    #[field]
    weight: i32,
}

#[resource]
struct Harbour {
    extra: Option<Scene>,
    prefab: Asset<Prefab>,
}

fn work(world: &mut World, _: f32) -> Result {
    let frame = world.time().frame_count();
    match frame {
        1 => world.resource_mut::<Harbour>().prefab = world.assets().load("crate.prefab.json"),
        2 => _ = world.load_scene("dock.scene.json")?,
        3 | 5 => {
            let prefab = world.resource::<Harbour>().prefab.clone();
            world.instantiate(&prefab).with(|it: &mut Cargo| it.weight = frame as i32).spawn()?;
        }
        4 => {
            let extra = world.load_scene_with("dock.scene.json", LoadOptions::new().additive())?;
            world.resource_mut::<Harbour>().extra = Some(extra);
        }
        6 => world.unload_scene(world.resource::<Harbour>().extra.unwrap())?,
        7 => world.destroy(named(world, "Lid")),
        8 => world.revert_entity(named(world, "First"))?,
        _ => {}
    }
    Ok(())
}

fn named(world: &World, name: &str) -> Entity {
    world.entities().find(|&it| world.name(it) == Some(name)).unwrap()
}

pub fn harbour(folder: &Path) -> AppBuilder {
    let app = App::builder().strict().assets(AssetOptions::new().root(folder));
    app.setup(|world| world.set_keep_unknown(true)).system(Phase::Update, work)
}

pub fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("crate.prefab.json"), CRATE).unwrap();
    fs::write(folder.path().join("dock.scene.json"), DOCK).unwrap();
    folder
}

fn text(app: &App) -> String {
    app.world().scene_to_text(app.world().active_scene()).unwrap()
}

#[test]
fn loads_unloads_instances_and_kept_data_continue_exactly() {
    let folder = folder();
    let app = continues_exactly(|| harbour(folder.path()), 9);
    let text = text(&app);
    for kept in ["nobody", "tide", "red", "fish", "elsewhere/Hook"] {
        assert!(text.contains(kept), "{kept} is not in {text}");
    }
    assert_eq!(text.matches("crate.prefab.json").count(), 3);
    assert_eq!(app.world().scenes().count(), 2);
}

#[test]
fn a_save_does_not_depend_on_its_scene_files_staying_as_they_were() {
    let folder = folder();
    let mut app = harbour(folder.path()).build().unwrap();
    run(&mut app, 4);
    fs::remove_file(folder.path().join("dock.scene.json")).unwrap();
    fs::write(folder.path().join("crate.prefab.json"), CRATE.replace("Lid", "Top")).unwrap();
    let mut other = harbour(folder.path()).build().unwrap();
    let policy = ignifx::snapshot::LoadPolicy::default().keep_saved_scenes();
    assert_eq!(other.load_from_bytes(&app.save_to_bytes().unwrap(), policy).unwrap().changes, []);
    assert_eq!(text(&other), text(&app));
    let (world, scene) = (other.world(), other.world().active_scene());
    assert_eq!(world.scene_address(scene), Some("dock.scene.json"));
    assert_eq!(world.scene_setting(scene, "tide").unwrap(), Some(1.5));
    assert_eq!(world.prefab_of(named(world, "Lid")).unwrap().address, "crate.prefab.json");
}

#[test]
fn a_prefab_made_from_text_is_saved_with_its_instances() {
    let mut app = App::headless();
    let world = app.world_mut();
    let prefab = world.assets().add(Prefab::from_text("spare", CRATE).unwrap());
    world.instantiate(&prefab).spawn().unwrap();
    world.resource_mut::<Harbour>().prefab = prefab;
    let mut other = reloaded(&mut app, App::builder());
    assert_eq!(other.state_hash().unwrap(), app.state_hash().unwrap());
    let prefab = other.world().resource::<Harbour>().prefab.clone();
    let made = other.world_mut().instantiate(&prefab).spawn().unwrap();
    assert_eq!(other.world().get::<Cargo>(made).unwrap().weight, 3);
}
