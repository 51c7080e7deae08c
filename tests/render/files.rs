//! Mesh and material files, which load without a graphics device.

use std::f32::consts::PI;
use std::sync::Arc;

use ignifx::assets::{AssetType, LoadState};
use ignifx::prelude::*;
use ignifx::window::{AlphaMode, Texture, Vertex};
use ignifx_tests::code;

use crate::stage::{Stage, file};

fn read<T: AssetType>(members: &str) -> Result<Arc<T>> {
    let (mut stage, name) = (Stage::of(App::builder()), format!("a.{}.json", T::NAME));
    stage.write(&name, file(T::NAME, members));
    stage.world().assets().load_now::<T>(&name)?.value()
}

fn primitive(name: &str, options: &str) -> Arc<Mesh> {
    read(&format!(r#""primitive": "{name}", "options": {{ {options} }}"#)).unwrap()
}

#[test]
fn each_primitive_has_its_size_and_volume_and_faces_outwards() {
    let fine = r#""tessellation": 96"#;
    let cases = [
        ("box", r#""size": 2, "height": 3"#.into(), [2.0, 3.0, 2.0], 12.0),
        ("sphere", r#""diameter": 2"#.into(), [2.0; 3], 4.0 / 3.0 * PI),
        ("plane", r#""size": 2, "width": 5"#.into(), [5.0, 2.0, 0.0], 0.0),
        ("ground", r#""width": 4, "height": 6, "subdivisions": 3"#.into(), [4.0, 0.0, 6.0], 0.0),
        ("cylinder", fine.into(), [1.0, 2.0, 1.0], PI / 2.0),
        ("cylinder", format!(r#""diameterTop": 0, {fine}"#), [1.0, 2.0, 1.0], PI / 6.0),
        (
            "capsule",
            format!(r#""height": 3, "radius": 1, {fine}"#),
            [2.0, 3.0, 2.0],
            7.0 / 3.0 * PI,
        ),
        ("torus", format!(r#""diameter": 2, {fine}"#), [2.5, 0.5, 2.5], PI * PI / 8.0),
    ];
    for (name, options, size, volume) in cases {
        let mesh = primitive(name, &options);
        let high = mesh.vertices().iter().map(|it| it.position).fold(Vec3::MIN, Vec3::max);
        assert!((high * 2.0).abs_diff_eq(size.into(), 1e-4), "{name} reaches {high}");
        let mut found = 0.0;
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|corner| mesh.vertices()[corner as usize]);
            let front = (b.position - a.position).cross(c.position - a.position);
            found += a.position.dot(front) / 6.0;
            let agrees =
                |it: Vertex| it.normal.is_normalized() && it.normal.dot(front.normalize()) > 0.9;
            assert!(front.length() < 1e-6 || [a, b, c].into_iter().all(agrees), "{name}: {a:?}");
        }
        assert!((found - volume).abs() <= volume * 0.01, "{name} holds {found}, not {volume}");
    }
}

#[test]
fn a_ground_repeats_its_texture() {
    for (scale, expected) in [("4", Vec2::splat(4.0)), ("[2, 3]", Vec2::new(2.0, 3.0))] {
        let mesh = primitive("ground", &format!(r#""uvScale": {scale}"#));
        assert_eq!(mesh.vertices().iter().map(|it| it.uv).fold(Vec2::ZERO, Vec2::max), expected);
    }
}

#[test]
fn a_material_reports_each_key_that_has_no_effect() {
    let folder = tempfile::TempDir::new().unwrap();
    let members = r#""normalScale": 2, "occlusionStrength": 1, "roughnes": 1, "$comment": 1"#;
    std::fs::write(folder.path().join("a.material.json"), file("material", members)).unwrap();
    let app = App::builder().assets(AssetOptions::new().root(folder.path()).workers(0));
    let app = app.build().unwrap();
    let load = || _ = app.world().assets().load_now::<Material>("a.material.json").unwrap();
    let log = ignifx_tests::logged(load);
    let [first, second] = &log[..] else { panic!("{log:?}") };
    assert!(first.contains("IGX-0606") && first.contains("`normalScale` has no effect"), "{first}");
    assert!(second.contains("IGX-0607") && second.contains("`roughness`?"), "{second}");
}

#[test]
fn a_material_outlives_a_lost_texture() {
    let members = r#""alphaMode": "BLEND", "baseColorTexture": { "$asset": "lost.png" }"#;
    let it = read::<Material>(members).unwrap();
    assert_eq!(
        (it.alpha_mode, it.base_color_texture.state()),
        (AlphaMode::Blend, LoadState::Failed)
    );
}

#[test]
fn a_bad_value_fails_the_load_with_its_place() {
    let mesh = |members| read::<Mesh>(members).map(drop);
    let material = |members| read::<Material>(members).map(drop);
    for (result, expected) in [
        (mesh(r#""name": "a""#), "has no `primitive`"),
        (mesh(r#""primitive": "spere""#), "did you mean `sphere`"),
        (mesh(r#""primitive": "box", "options": 3"#), "`options` must be an object"),
        (mesh(r#""primitive": "box", "options": { "size": -1 }"#), "at least 0"),
        (mesh(r#""primitive": "box", "options": { "size": 1e99 }"#), "finite"),
        (mesh(r#""primitive": "torus", "options": { "tessellation": 1e6 }"#), "from 3 to 1024"),
        (mesh(r#""primitive": "torus", "options": { "tessellation": 4.5 }"#), "whole number"),
        (mesh(r#""primitive": "box", "options": { "size": 1, "Size": 2 }"#), "second value"),
        (material(r#""alphaCutoff": 1, "alpha_cutoff": 0"#), "second value"),
        (material(r#""type": "shader""#), "\"pbr\""),
        (material(r#""metallic": 2"#), "from 0 to 1"),
        (material(r#""roughness": "0.5""#), "`roughness` must be a number"),
        (material(r#""baseColor": [255, 0, 0]"#), "numbers from 0 to 1"),
        (material(r#""baseColorTexture": "a.png""#), "$asset"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(expected) && error.contains(".json:1:"), "{error}");
    }
}

#[test]
fn data_from_code_that_does_not_fit_together_is_refused() {
    let corner = |x| Vertex::new(Vec3::X * x, Vec3::Y, Vec2::ZERO);
    assert_eq!(code(Mesh::new(vec![corner(0.0)], vec![[0, 0, 1]])), 2703);
    assert_eq!(code(Mesh::new(vec![corner(f32::NAN)], vec![])), 2703);
    for (width, count) in [(2, 3), (2, 5), (0, 0)] {
        assert_eq!(code(Texture::new(width, 2, vec![[0; 4]; count])), 2703);
    }
}
