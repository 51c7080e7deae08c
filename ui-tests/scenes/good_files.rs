//! Files that compile, and that the loader then takes without a word.

use ignifx::prelude::*;

use crate::game;
use crate::types::{Caster, Health, Kit, Lamp, Stack};

const ASSETS: &str = "scenes/assets";
const TANK: CheckedScene = scene!("scenes/assets/props/tank.prefab.json");

fn loaded(scene: CheckedScene) -> App {
    let app = game(ASSETS).scene(scene).build().unwrap();
    let warnings = app.world().scene_warnings(app.world().active_scene());
    assert!(warnings.is_empty(), "{warnings:#?}");
    app
}

fn hit_points(world: &World, name: &str) -> i32 {
    world.get::<Health>(world.find_by_name(name).unwrap()).unwrap().hit_points
}

#[test]
fn every_kind_of_field_is_accepted_however_it_is_spelled() {
    let app = loaded(scene!("scenes/assets/every_kind.scene.json"));
    assert_eq!(hit_points(app.world(), "Hero"), 1000);
}

#[test]
fn variants_wide_integers_tuples_sets_and_keyed_maps_are_accepted() {
    let app = loaded(scene!("scenes/assets/kit.scene.json"));
    assert_eq!(app.world().single::<Kit>().unwrap().seeds, [0, u64::MAX - 1]);
}

#[test]
fn instances_and_their_overrides_are_accepted() {
    let app = loaded(scene!("scenes/assets/instances.scene.json"));
    assert_eq!(hit_points(app.world(), "Boss"), 900);
}

#[test]
fn old_ids_aliases_and_older_versions_are_accepted() {
    let app = loaded(scene!("scenes/assets/old.scene.json"));
    assert_eq!(hit_points(app.world(), "Veteran"), 7);
    assert_eq!(app.world().single::<Lamp>().unwrap().level, 0.5);
}

#[test]
fn data_files_are_followed_round_cycles_and_files_that_only_look_like_them_are_not() {
    let app = loaded(scene!("scenes/assets/skills/caster.scene.json"));
    assert_eq!(app.world().single::<Caster>().unwrap().skills[0].value().unwrap().cost, 4);
}

#[test]
fn a_type_that_is_registered_at_run_time_is_named_or_skipped() {
    let named = scene!("scenes/assets/generic.scene.json", types("game/Bytes" = Stack<u8>));
    assert_eq!(named, scene!("scenes/assets/generic.scene.json", unchecked("game/Bytes"),));
    assert_eq!(loaded(named).world().single::<Stack<u8>>().unwrap().items, [1, 255]);
}

#[test]
fn the_address_is_what_follows_the_root() {
    assert_eq!(TANK.address(), "props/tank.prefab.json");
    assert_eq!(scene!("assets/props/tank.prefab.json"), TANK);
    assert_eq!(
        scene!("scenes/assets/old.scene.json", root = "scenes").address(),
        "assets/old.scene.json"
    );
}

#[test]
fn a_checked_prefab_is_loaded_or_instantiated() {
    let mut app = game(ASSETS).build().unwrap();
    let world = app.world_mut();
    world.load_scene(TANK).unwrap();
    let copy = world.instantiate(TANK).name("Copy").spawn().unwrap();
    assert_eq!((hit_points(world, "Tank"), hit_points(world, "Copy")), (50, 50));
    assert_eq!(world.prefab_of(copy).unwrap().address, TANK.address());
}

#[test]
fn a_checked_prefab_stays_loaded_until_the_game_unloads_what_is_unused() {
    let mut app = game(ASSETS).build().unwrap();
    let is_loaded = |app: &App| app.world().assets().get::<Prefab>(TANK.address()).is_some();
    let copy = app.world_mut().instantiate(TANK).spawn().unwrap();
    app.world_mut().destroy(copy);
    for _ in 0..200 {
        app.step(0.1).unwrap();
    }
    assert!(is_loaded(&app));
    app.world().assets().unload_unused();
    assert!(!is_loaded(&app));
}

#[test]
fn a_prefab_that_is_not_under_the_apps_root_is_named() {
    let mut app = game("hygiene").build().unwrap();
    let error = app.world_mut().instantiate(TANK).spawn().unwrap_err();
    assert_eq!(error.code().number(), 301);
    assert!(error.message().contains("props/tank.prefab.json"), "{error}");
}

#[state(scene = scene!("scenes/assets/old.scene.json"))]
struct Museum;

#[test]
fn a_state_takes_a_checked_scene() {
    let mut app = game(ASSETS).initial_state::<Museum>().build().unwrap();
    app.step(0.01).unwrap();
    assert_eq!(hit_points(app.world(), "Veteran"), 7);
}

#[no_implicit_prelude]
mod bare {
    pub const OLD: ::ignifx::scene::CheckedScene = ::ignifx::scene!("scenes/assets/old.scene.json");
}

#[test]
fn the_macro_needs_no_prelude() {
    assert_eq!(bare::OLD.address(), "old.scene.json");
}
