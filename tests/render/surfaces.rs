//! Materials: colour, textures and transparency.

use ignifx::prelude::*;
use ignifx::window::{AlphaMode, Texture};
use ignifx_tests::logged;

use crate::stage::*;

fn textured(base_color_texture: Asset<Texture>) -> Material {
    Material { base_color_texture, ..Material::flat(Color::WHITE) }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn srgb_colours_come_out_as_they_went_in() {
    let (mut stage, bytes) = (Stage::new(), [200, 128, 30]);
    let color = Color::from_hex("#c8801e").unwrap();
    stage.edit::<Camera>(stage.camera).clear_color = Some(color);
    stage.put([0.0; 3], Light { intensity: 0.0, ..Light::default() });
    stage.square([-1.0, 1.0, 0.0], color);
    let tinted = stage.square([1.0, 1.0, 0.0], Color::WHITE);
    stage.edit::<MeshRenderer>(tinted).tint = color;
    let texture = stage.add(one_pixel([200, 128, 30, 255]));
    stage.show([-1.0, -1.0, 0.0], Mesh::plane(1.0, 1.0), textured(texture));
    let glowing = Material { emissive: color, ..Material::default() };
    stage.show([1.0, -1.0, 0.0], Mesh::plane(1.0, 1.0), glowing);

    let picture = stage.look();
    assert_eq!(stage.app.world().render_stats().visible, 4);
    assert_near(picture.center(), bytes);
    picture.corners(1.0).into_iter().for_each(|corner| assert_near(corner, bytes));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_texture_is_upright_and_unmirrored_on_every_primitive() {
    let mut stage = Stage::new();
    stage.write("quarters.png", png(&quarters()));
    let material = textured(stage.load("quarters.png"));
    let cube = || Mesh::cuboid(Vec3::splat(2.0));
    let cases = [
        (Mesh::plane(2.0, 2.0), Vec3::ZERO),
        (Mesh::ground(2.0, 2.0), Vec3::X * -90.0),
        (Mesh::sphere(1.0), Vec3::ZERO),
        (Mesh::cylinder(1.0, 2.0), Vec3::ZERO),
        (Mesh::cylinder(1.0, 2.0), Vec3::X * -90.0),
        (Mesh::capsule(1.0, 3.0), Vec3::ZERO),
        (cube(), Vec3::ZERO),
        (cube(), Vec3::Y * 90.0),
        (cube(), Vec3::Y * 180.0),
        (cube(), Vec3::Y * 270.0),
        (cube(), Vec3::X * -90.0),
    ];
    for (index, (mesh, turn)) in cases.into_iter().enumerate() {
        let entity = stage.show([0.0; 3], mesh, material.clone());
        stage.transform(entity).set_local_euler_angles(turn);
        assert_eq!(stage.look().corners(0.5), QUARTERS, "case {index}");
        stage.world().destroy(entity);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_fine_texture_averages_in_linear_light_and_a_nearest_one_stays_sharp() {
    let mut stage = Stage::new();
    let checks = |side| {
        image::RgbImage::from_fn(side, side, |x, y| [[0; 3], WHITE][(x + y) as usize % 2].into())
    };
    stage.write("fine.png", png(&checks(256)));
    stage.write("coarse.png", png(&checks(2)));
    stage.show([-1.0, 0.0, 0.0], Mesh::plane(1.0, 1.0), textured(stage.load("fine.png")));
    stage.show([1.0, 0.0, 0.0], Mesh::plane(1.0, 1.0), textured(stage.load("coarse.png#nearest")));
    let picture = stage.look();
    assert_near(picture.at(-1.0, 0.0), [188; 3]);
    assert_eq!(picture.count(WHITE), 200);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn transparent_things_blend_in_linear_light_from_back_to_front() {
    let mut stage = Stage::new();
    let red = stage.square([0.0, 0.0, 0.0], Color::RED.with_alpha(0.5));
    stage.square([0.0, 0.0, 1.0], Color::GREEN.with_alpha(0.5));
    stage.square([0.0, 0.0, 2.0], Color::BLUE);
    assert_near(stage.look().center(), [188, 137, 137]);
    stage.transform(red).local_position.z = 1.5;
    assert_near(stage.look().center(), [137, 188, 137]);
    stage.edit::<MeshRenderer>(red).render_order = 1;
    assert_near(stage.look().center(), [188, 137, 137]);
    stage.transform(red).local_position.z = 3.0;
    assert_near(stage.look().center(), [0, 188, 188]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn opacity_is_ignored_cut_or_blended_by_the_alpha_mode_and_a_tint_always_fades() {
    let mut stage = Stage::new();
    for (alpha_mode, alpha, tint, red) in [
        (AlphaMode::Opaque, 0.25, 1.0, 255),
        (AlphaMode::Mask, 0.25, 1.0, 0),
        (AlphaMode::Mask, 0.75, 1.0, 255),
        (AlphaMode::Blend, 0.25, 1.0, 137),
        (AlphaMode::Opaque, 0.25, 0.5, 188),
        (AlphaMode::Mask, 0.75, 0.25, 137),
    ] {
        let material = Material { alpha_mode, ..Material::flat(Color::RED.with_alpha(alpha)) };
        let entity = stage.show([0.0; 3], Mesh::plane(1.0, 1.0), material);
        stage.edit::<MeshRenderer>(entity).tint.a = tint;
        assert_near(stage.look().center(), [red, 0, 0]);
        stage.world().destroy(entity);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_broken_asset_is_a_placeholder_and_is_reported_once() {
    let mut stage = Stage::new();
    stage.write("bad.material.json", "{ oops");
    let members = r#""unlit": true, "baseColorTexture": { "$asset": "lost.png" }"#;
    stage.write("good.material.json", file("material", members));
    let lines = logged(|| {
        let plane = stage.add(Mesh::plane(1.0, 1.0));
        for _ in 0..2 {
            let mesh = stage.load("lost.mesh.json");
            stage.put([-1.0, 1.0, 0.0], MeshRenderer::tinted(&mesh, Color::WHITE));
            stage.put([1.0, 1.0, 0.0], Model::new(&stage.load("lost.glb")));
            stage.put(
                [-1.0, -1.0, 0.0],
                MeshRenderer::new(&plane, &stage.load("bad.material.json")),
            );
            stage.put(
                [1.0, -1.0, 0.0],
                MeshRenderer::new(&plane, &stage.load("good.material.json")),
            );
        }
        for _ in 0..3 {
            assert_eq!(stage.look().count(MAGENTA), 4 * 200);
        }
    });
    for name in ["lost.mesh.json", "lost.glb", "bad.material.json", "lost.png"] {
        assert_eq!(lines.iter().filter(|line| line.contains(name)).count(), 1, "{lines:#?}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn reloaded_meshes_materials_and_textures_show_at_once() {
    let mut stage = Stage::new();
    let plane =
        |size| file("mesh", &format!(r#""primitive": "plane", "options": {{ "size": {size} }}"#));
    let material = |color| {
        let texture = r#""baseColorTexture": { "$asset": "a.png" }"#;
        file("material", &format!(r#""unlit": true, "baseColor": "{color}", {texture}"#))
    };
    let dot = |color: Rgb| png(&image::RgbImage::from_pixel(1, 1, color.into()));
    stage.write("a.mesh.json", plane(1));
    stage.write("a.material.json", material("#ff0"));
    stage.write("a.png", dot(RED));
    let renderer = MeshRenderer::new(&stage.load("a.mesh.json"), &stage.load("a.material.json"));
    // Out of view, until it grows.
    stage.put([3.0, 0.0, 0.0], renderer);
    assert_eq!(stage.look().count(RED), 0);

    for (name, contents, expected) in [
        ("a.mesh.json", plane(4).into_bytes(), RED),
        ("a.png", dot([0, 255, 255]), GREEN),
        ("a.material.json", material("#00f").into_bytes(), BLUE),
    ] {
        stage.write(name, contents);
        assert!(stage.world().assets().reload(name));
        assert_eq!(stage.look().at(1.5, 0.0), expected, "{name}");
    }
}
