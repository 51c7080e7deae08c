//! The files in `version-1` must always load, whole. Add to them, but change nothing in them.

use std::path::Path;

use ignifx::prelude::*;
use ignifx::scene::SceneSource;
use ignifx::window::{AlphaMode, Texture, TextureFilter};
use ignifx_tests::logged;

use crate::stage::Stage;

/// It loads on the calling thread, whose log can be read.
fn app() -> App {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("render/version-1");
    App::builder()
        .assets(AssetOptions::new().root(folder).workers(0))
        .layers(["Props"])
        .strict()
        .build()
        .unwrap()
}

#[test]
fn the_meshes_load_whole() {
    let app = app();
    let meshes = [
        ("box", [2.0, 3.0, 4.0], 12),
        ("cube", [5.0; 3], 12),
        ("sphere", [3.0; 3], 64),
        ("plane", [2.0, 3.0, 0.0], 2),
        ("square", [5.0, 5.0, 0.0], 2),
        ("ground", [4.0, 0.0, 6.0], 18),
        ("cylinder", [3.0, 5.0, 3.0], 24),
        ("funnel", [4.0, 5.0, 4.0], 160),
        ("capsule", [2.0, 3.0, 2.0], 80),
        ("torus", [4.0, 1.0, 4.0], 128),
    ];
    let load = |name| {
        app.world()
            .assets()
            .load_now::<Mesh>(&format!("{name}.mesh.json"))
            .unwrap()
            .value()
            .unwrap()
    };
    let log = logged(|| {
        for (name, size, triangles) in meshes {
            let mesh = load(name);
            let high = mesh.vertices().iter().map(|it| it.position).fold(Vec3::MIN, Vec3::max);
            assert!((high * 2.0).abs_diff_eq(size.into(), 1e-4), "{name} reaches {high}");
            assert_eq!(mesh.triangles().len(), triangles, "{name}");
        }
    });
    assert_eq!(log, [""; 0]);
    let repeats = load("ground").vertices().iter().map(|it| it.uv).fold(Vec2::ZERO, Vec2::max);
    assert_eq!(repeats, Vec2::new(2.0, 3.0));
    let funnel = load("funnel");
    let base = funnel.vertices().iter().map(|it| it.position).filter(|it| it.y == -2.5);
    assert!((base.fold(Vec3::MIN, Vec3::max).x - 1.0).abs() < 1e-4);
}

#[test]
fn the_materials_load_whole() {
    let app = app();
    let assets = app.world().assets();
    let load = |address| assets.load_now::<Material>(address).unwrap().value().unwrap();
    assert_eq!(logged(|| _ = load("glass.material.json")), [""; 0]);
    let texture = |address| assets.load_now::<Texture>(address).unwrap();
    let glass = Material {
        base_color: Color::rgba(1.0, 0.5, 0.0, 0.25),
        metallic: 1.0,
        roughness: 0.125,
        emissive: Color::BLUE,
        emissive_strength: 3.0,
        alpha_mode: AlphaMode::Blend,
        alpha_cutoff: 0.75,
        double_sided: true,
        unlit: true,
        base_color_texture: texture("1.png#nearest"),
        metallic_roughness_texture: texture("2.png"),
        normal_texture: texture("3.png"),
        occlusion_texture: texture("4.png"),
        emissive_texture: texture("5.png"),
        ..Material::default()
    };
    assert_eq!(*load("glass.material.json"), glass);
    assert_eq!(glass.base_color_texture.value().unwrap().filter, TextureFilter::Nearest);

    // What a file leaves out is part of the format too.
    let it = load("plain.material.json");
    assert_eq!(
        (it.base_color, it.emissive, it.alpha_mode),
        (Color::WHITE, Color::BLACK, AlphaMode::Opaque)
    );
    assert_eq!(
        [it.metallic, it.roughness, it.emissive_strength, it.alpha_cutoff],
        [0.0, 0.6, 1.0, 0.5]
    );
    assert!(!it.double_sided && !it.unlit);
}

/// Loads a scene with one component to an entity. Each property must come back when it is saved.
fn keeps_every_property(text: &str) {
    let mut app = app();
    let world = app.world_mut();
    let scene = world.load_scene(SceneSource::text("fixture", text)).unwrap();
    assert!(world.scene_warnings(scene).is_empty(), "{:#?}", world.scene_warnings(scene));
    let [written, saved] = [text, &world.scene_to_text(scene).unwrap()]
        .map(|text| serde_json::from_str::<serde_json::Value>(text).unwrap());
    for (at, entity) in written["entities"].as_array().unwrap().iter().enumerate() {
        let (written, saved) = (&entity["components"][0], &saved["entities"][at]["components"][0]);
        for (key, value) in written["props"].as_object().unwrap() {
            assert_eq!(saved["props"].get(key), Some(value), "{key} of {}", written["type"]);
        }
    }
}

#[test]
fn the_built_in_components_load_whole() {
    keeps_every_property(include_str!("version-1/drawn.scene.json"));
    #[cfg(feature = "physics")]
    keeps_every_property(include_str!("version-1/physics.scene.json"));
}

#[test]
fn a_later_version_is_refused() {
    let mut stage = Stage::of(App::builder());
    for format in ["mesh", "material"] {
        let name = format!("later.{format}.json");
        stage.write(&name, format!(r#"{{"format": "ignifx.{format}", "formatVersion": 2}}"#));
        let assets = stage.world().assets();
        let error = assets.wait(&assets.load_any(&name).unwrap()).unwrap_err().to_string();
        assert!(error.contains("IGX-0603") && error.contains("version 2"), "{error}");
    }
}
