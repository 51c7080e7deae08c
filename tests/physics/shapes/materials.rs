//! Friction and bounce.

use ignifx::prelude::*;
use ignifx_tests::run;

use super::*;

fn inline(friction: f32, static_friction: Option<f32>) -> Option<InlineMaterial> {
    Some(InlineMaterial { friction, static_friction, ..Default::default() })
}

/// The speed that a cube gains in a second, on a floor like itself, with a pull of half its weight.
fn gain(speed: f32, surface: impl Fn(&App) -> BoxCollider) -> f32 {
    let mut app = strict();
    app.world_mut().resource_mut::<PhysicsSettings>().gravity = Vec3::new(5.0, -10.0, 0.0);
    let collider = surface(&app);
    place(
        &mut app,
        "Floor",
        Vec3::NEG_Y,
        BoxCollider { size: Vec3::new(40.0, 1.0, 4.0), ..collider.clone() },
    );
    let cube = with_body(&mut app, "Cube", Vec3::ZERO, collider);
    app.world_mut().set_velocity(cube, Vec3::X * speed).unwrap();
    run(&mut app, 60);
    ((app.world().velocity(cube).x - speed) * 10.0).round() / 10.0
}

#[test]
fn a_material_comes_before_an_inline_one_and_that_before_the_plain_fields() {
    let plain = BoxCollider { friction: 0.1, ..Default::default() };
    assert_eq!(gain(0.0, |_| plain.clone()), 4.0);
    let with_inline = BoxCollider { inline_material: inline(0.2, None), ..plain };
    assert_eq!(gain(0.0, |_| with_inline.clone()), 3.0);
    let shared = PhysicsMaterial { friction: 0.3, ..Default::default() };
    let with_asset = |app: &App| BoxCollider {
        material: app.world().assets().add(shared.clone()),
        ..with_inline.clone()
    };
    assert_eq!(gain(0.0, with_asset), 2.0);
}

#[test]
fn static_friction_holds_only_what_is_at_rest() {
    let surface = |at_rest| {
        move |_: &App| BoxCollider {
            inline_material: inline(0.2, Some(at_rest)),
            ..Default::default()
        }
    };
    assert_eq!(
        [gain(0.0, surface(0.6)), gain(1.0, surface(0.6)), gain(0.0, surface(0.4))],
        [0.0, 3.0, 3.0]
    );
}

#[test]
fn a_ball_bounces_straight_up_from_a_springy_mesh() {
    let mut app = strict();
    let floor = level(&mut app, sheet(2, 2, |_, _| 0.0));
    edit::<MeshCollider>(&mut app, floor).inline_material =
        Some(InlineMaterial { restitution: 0.9, ..Default::default() });
    let ball = ball(&mut app, Vec3::new(0.05, 2.5, -0.1));
    run(&mut app, 72);
    near(at(&app, ball) * Vec3::new(10.0, 1.0, 10.0), Vec3::new(0.5, 2.1, -1.0), 0.2);
}
