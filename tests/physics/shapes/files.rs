//! Colliders and their assets, from files.

use ignifx::assets::LoadState;
use ignifx::prelude::*;
use ignifx_tests::{logged, run};

use super::*;

const RINK: CheckedScene = scene!("physics/shapes/assets/rink.scene.json");

fn assets() -> AssetOptions {
    AssetOptions::new().root("physics/shapes/assets")
}

#[test]
fn a_checked_scene_has_each_collider_and_both_kinds_of_material() {
    let mut app = App::builder().assets(assets()).strict().build().unwrap();
    let warnings = logged(|| _ = app.world_mut().load_scene(RINK).unwrap());
    assert!(warnings.is_empty(), "{warnings:?}");
    let puck = app.world().find_by_name("Puck").unwrap();
    app.world_mut().set_velocity(puck, Vec3::X * 2.0).unwrap();
    run(&mut app, 60);
    near(at(&app, puck), Vec3::new(2.0, 1.25, 0.0), 0.01);
    assert_eq!(top(&mut app, 0.5, 11.0), Some(2.5));
}

#[test]
fn nothing_falls_through_a_mesh_that_is_still_loading() {
    let mut app = App::builder().assets(assets().blocking(false)).strict().build().unwrap();
    let mesh = app.world().assets().load::<Mesh>("slab.mesh.json");
    assert_eq!(mesh.state(), LoadState::Loading);
    place(&mut app, "Level", Vec3::ZERO, MeshCollider { mesh, ..Default::default() });
    assert_eq!(top(&mut app, 0.0, 0.0), Some(1.0));
}

/// An app whose asset root has one file, and a handle to that.
fn with_material(text: &str) -> (App, tempfile::TempDir, Asset<PhysicsMaterial>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("it.physicsmaterial.json"), text).unwrap();
    let app =
        App::builder().assets(AssetOptions::new().root(folder.path())).strict().build().unwrap();
    let material = app.world().assets().load("it.physicsmaterial.json");
    (app, folder, material)
}

#[test]
fn a_reloaded_material_takes_effect_under_a_sleeping_body() {
    let (mut app, folder, material) = with_material(r#"{"friction": 1}"#);
    app.world_mut().resource_mut::<PhysicsSettings>().gravity.x = 2.0;
    let [floor, cube] = [floor(&mut app), cube(&mut app, Vec3::Y * 0.5)];
    for entity in [floor, cube] {
        edit::<BoxCollider>(&mut app, entity).material = material.clone();
    }
    run(&mut app, 170);
    assert!(app.world().is_sleeping(cube));
    std::fs::write(folder.path().join("it.physicsmaterial.json"), r#"{"friction": 0}"#).unwrap();
    app.world().assets().reload("it.physicsmaterial.json");
    run(&mut app, 60);
    near(app.world().velocity(cube), Vec3::X * 2.0, 0.05);
}

#[test]
fn a_bad_material_file_is_named_and_its_collider_stays_solid() {
    let files = [
        (r#"{"format": "ignifx.material"}"#, "ignifx.physicsmaterial"),
        (r#"{"formatVersion": 2}"#, "formatVersion"),
        (r#"{"staticFriction": -1}"#, "staticFriction"),
    ];
    for (text, word) in files {
        let (mut app, _folder, material) = with_material(text);
        place(&mut app, "Floor", Vec3::ZERO, BoxCollider { material, ..Default::default() });
        let warnings = logged(|| {
            assert_eq!(top(&mut app, 0.0, 0.0), Some(0.5));
            run(&mut app, 3);
        });
        assert!(matches!(&warnings[..], [it] if it.contains(word)), "{warnings:?}");
    }
}
