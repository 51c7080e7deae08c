//! Lights and shadows.

use ignifx::prelude::*;
use ignifx::window::{AlphaMode, LightKind, Projection};

use crate::stage::*;

/// A matt white wall that fills the view, and one light that is turned by `turn`.
fn lit_wall(at: [f32; 3], turn: Vec3, light: Light) -> (Stage, Entity, Entity) {
    let mut stage = Stage::new();
    let matt = Material { roughness: 1.0, ..Material::default() };
    let wall = stage.show([0.0; 3], Mesh::plane(9.0, 9.0), matt);
    let light = stage.put(at, light);
    stage.transform(light).set_local_euler_angles(turn);
    (stage, wall, light)
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_directional_light_shines_along_its_z_by_the_cosine_law() {
    let light =
        Light { intensity: std::f32::consts::FRAC_PI_2, color: Color::RED, ..Light::default() };
    let (mut stage, _, light) = lit_wall([0.0; 3], Vec3::ZERO, light);
    // A half, a quarter and none of white, less the little that is reflected elsewhere.
    for (angle, red) in [(0.0, 185), (60.0, 135), (180.0, 0)] {
        stage.transform(light).set_local_euler_angles(Vec3::Y * angle);
        assert_near(stage.look().center(), [red, 0, 0]);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_point_light_falls_off_with_the_square_of_distance_and_ends_at_its_range() {
    let lamp = Light::point(Color::WHITE, std::f32::consts::FRAC_PI_2, 100.0);
    let (mut stage, _, lamp) = lit_wall([0.0, 0.0, -1.0], Vec3::ZERO, lamp);
    assert_near(stage.look().center(), [185; 3]);
    stage.transform(lamp).local_position.z = -2.0;
    assert_near(stage.look().center(), [98; 3]);
    stage.edit::<Light>(lamp).range = 2.4;
    let picture = stage.look();
    assert_ne!(picture.center(), BLACK);
    assert_eq!(picture.at(1.4, 0.0), BLACK);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_spot_light_lights_only_its_cone() {
    let spot =
        Light { kind: LightKind::Spot, spot_angle: 90.0, intensity: 3.0, ..Light::default() };
    let picture = lit_wall([0.0, 0.0, -1.0], Vec3::ZERO, spot).0.look();
    assert!(picture.center()[0] > 200);
    assert_ne!(picture.at(0.9, 0.0), BLACK);
    assert_eq!(picture.at(1.1, 0.0), BLACK);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_hemispheric_light_has_one_colour_above_and_another_below() {
    let mut stage = Stage::new();
    stage.put([0.0; 3], Light::sky(Color::RED, Color::BLUE, 0.5));
    stage.show([0.0; 3], Mesh::sphere(2.0), Material::default());
    let picture = stage.look();
    let [top, bottom] = [1.8, -1.8].map(|y| picture.at(0.0, y));
    assert!(top[0] > 170 && top[2] < 60, "{top:?}");
    assert!(bottom[2] > 170 && bottom[0] < 60, "{bottom:?}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_world_without_lights_is_lit_from_the_camera() {
    let mut stage = Stage::new();
    stage.show([0.0; 3], Mesh::cuboid(Vec3::ONE), Material::default());
    assert!(stage.look().center()[0] > 150);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn of_too_many_lights_those_that_reach_the_view_are_kept() {
    let far = Light::point(Color::RED, 5.0, 3.0);
    let (mut stage, ..) = lit_wall([50.0, 0.0, -1.0], Vec3::ZERO, far.clone());
    (0..200).for_each(|_| _ = stage.put([8.0, 0.0, -10.0], far.clone()));
    stage.put([0.0, 0.0, -1.0], Light::point(Color::GREEN, 2.0, 3.0));
    assert!(matches!(stage.look().center(), [0, 150..=255, 0]));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_metal_shows_a_highlight_in_its_own_colour_and_no_diffuse_light() {
    let mut stage = Stage::new();
    stage.put([0.0; 3], Light { intensity: 0.1, ..Light::default() });
    for (x, metallic) in [(-1.0, 0.0), (1.0, 1.0)] {
        let material = Material { metallic, roughness: 0.3, ..Material::color(Color::RED) };
        stage.show([x, 0.0, 0.0], Mesh::sphere(1.0), material);
    }
    let picture = stage.look();
    assert!(
        matches!(picture.at(-1.0, 0.0), [50..=255, 30..=255, 30..=255]),
        "{:?}",
        picture.at(-1.0, 0.0)
    );
    assert!(
        matches!(picture.at(1.0, 0.0), [200..=255, 0..30, 0..30]),
        "{:?}",
        picture.at(1.0, 0.0)
    );
    assert!(picture.at(1.0, 0.7)[0] < picture.at(-1.0, 0.7)[0] / 2);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_normal_texture_tilts_right_with_red_and_up_with_green() {
    // Each light comes from the side that the texel tilts towards.
    for (texel, turn) in
        [([218, 128, 218, 255], Vec3::Y * -45.0), ([128, 218, 218, 255], Vec3::X * 45.0)]
    {
        let (mut stage, wall, light) = lit_wall([0.0; 3], turn, Light::default());
        let flat = stage.look().center()[0];
        let normal_texture = stage.add(one_pixel(texel));
        let bumpy = stage.add(Material { normal_texture, roughness: 1.0, ..Material::default() });
        stage.edit::<MeshRenderer>(wall).materials = vec![bumpy];
        assert!(stage.look().center()[0] > flat + 15);
        stage.transform(light).set_local_euler_angles(-turn);
        let dark = stage.look().center()[0];
        assert!(dark < 20, "{dark} with {texel:?}");
    }
}

/// The sun comes from the left at 45°, so the square's shadow falls 2 to its right.
fn shaded_wall() -> (Stage, [Entity; 3]) {
    let (mut stage, wall, sun) = lit_wall([0.0; 3], Vec3::Y * 45.0, Light::sun(3.0));
    let caster = stage.square([-1.0, 0.5, -2.0], Color::RED);
    (stage, [wall, sun, caster])
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_shadow_falls_along_the_light_and_nowhere_else() {
    let (mut stage, [_, _, caster]) = shaded_wall();
    let picture = stage.look();
    assert_eq!(picture.at(1.0, 0.5), BLACK);
    assert!((250..=400).contains(&picture.count(BLACK)), "{}", picture.count(BLACK));
    // No speckles: all that is well outside the square and its shadow is lit alike.
    assert!(picture.count(picture.at(1.0, -1.0)) > (SIDE * SIDE) as usize - 400 - 600);

    // What the camera does not see casts too.
    stage.transform(caster).local_position = Vec3::new(-299.0, 0.5, -300.0);
    assert_eq!(stage.look().at(1.0, 0.5), BLACK);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn shadows_hold_near_and_far_and_end_at_their_distance() {
    let (mut stage, _) = shaded_wall();
    for (distance, shaded) in [(3.0, true), (12.0, true), (40.0, true), (70.0, false)] {
        stage.transform(stage.camera).local_position = Vec3::new(1.0, 0.5, -distance);
        stage.edit::<Camera>(stage.camera).projection = Projection::Perspective;
        stage.edit::<Camera>(stage.camera).fov = 20.0;
        assert_eq!(stage.look().center() == BLACK, shaded, "from {distance} m");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn each_switch_turns_the_shadow_off() {
    let switches: [fn(&mut Stage, [Entity; 3]); 5] = [
        |stage, [wall, ..]| stage.edit::<MeshRenderer>(wall).receive_shadows = false,
        |stage, [_, sun, _]| stage.edit::<Light>(sun).shadows.enabled = false,
        |stage, [.., caster]| stage.edit::<MeshRenderer>(caster).cast_shadows = false,
        |stage, [.., caster]| stage.edit::<MeshRenderer>(caster).tint.a = 0.5,
        |stage, [.., caster]| {
            let hole =
                Material { alpha_mode: AlphaMode::Mask, ..Material::flat(Color::TRANSPARENT) };
            stage.edit::<MeshRenderer>(caster).materials = vec![stage.add(hole)];
        },
    ];
    for (index, switch) in switches.into_iter().enumerate() {
        let (mut stage, entities) = shaded_wall();
        assert_eq!(stage.look().at(1.0, 0.5), BLACK);
        switch(&mut stage, entities);
        assert_eq!(stage.look().count(BLACK), 0, "switch {index}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_light_that_is_not_finite_is_left_out() {
    let mut stage = Stage::new();
    stage.show([0.0; 3], Mesh::plane(1.0, 1.0), Material::default());
    stage.put([0.0; 3], Light::default());
    let (lit, odd) = (stage.look().center(), Color::rgb(f32::NAN, 0.0, 0.0));
    assert_ne!(lit, BLACK);
    for light in [
        Light::sun(f32::INFINITY),
        Light::point(odd, 1.0, 10.0),
        Light::sky(Color::WHITE, odd, 1.0),
    ] {
        let lamp = stage.put([0.0, 0.0, -1.0], Light::default());
        *stage.edit(lamp) = light;
        assert_eq!(stage.look().center(), lit);
    }
}
