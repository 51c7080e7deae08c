//! Shapes, materials, compound bodies and layers.

use ignifx::physics::{CapsuleDirection, PhysicsSettings};
use ignifx::prelude::*;
use ignifx_tests::{code, run};

use crate::fixture::*;

fn resting_height(collider: impl Component, scale: Vec3) -> f32 {
    let mut app = strict();
    floor(&mut app);
    let body = with_body(&mut app, "Body", Vec3::Y * 3.5, collider);
    transform(&mut app, body).local_scale = scale;
    run(&mut app, 120);
    (at(&app, body).y * 20.0).round() / 20.0
}

#[test]
fn shapes_scale_with_their_entity() {
    let scale = Vec3::new(1.0, 3.0, 2.0);
    assert_eq!(resting_height(BoxCollider::default(), scale), 1.5);
    assert_eq!(resting_height(BoxCollider::default(), -scale), 1.5);
    assert_eq!(resting_height(SphereCollider::default(), scale.with_x(4.0)), 2.0);
    assert_eq!(resting_height(CapsuleCollider::default(), scale), 3.0);
    let lying = CapsuleCollider { direction: CapsuleDirection::Z, ..Default::default() };
    assert_eq!(resting_height(lying, scale), 1.5);
    let raised = BoxCollider { center: Vec3::Y * 0.25, ..Default::default() };
    assert_eq!(resting_height(raised, scale), 0.75);
}

#[test]
fn colliders_on_the_entity_and_its_children_make_one_body_of_the_given_mass() {
    let mut app = strict();
    floor(&mut app);
    let table = with_body(&mut app, "Table", Vec3::Y * 3.0, cuboid(5.0, 0.2, 1.0));
    let own_leg = BoxCollider { center: Vec3::new(-2.0, -1.0, 0.0), ..cuboid(0.5, 2.0, 1.0) };
    app.world_mut().add(table, own_leg).unwrap();
    let leg = child(&mut app, table, Vec3::new(2.0, -1.0, 0.0), cuboid(0.5, 2.0, 1.0));
    app.world_mut().add_impulse(table, Vec3::NEG_Y).unwrap();
    near(app.world().velocity(table), Vec3::NEG_Y, 1e-5);
    run(&mut app, 200);
    near(at(&app, table), Vec3::Y * 2.0, 0.02);
    assert!(app.world().is_sleeping(table));

    app.world_mut().destroy(leg);
    run(&mut app, 120);
    assert!(at(&app, table).y < 1.5);
}

#[test]
fn a_collider_leaves_and_joins_a_body_with_its_branch() {
    let mut app = weightless();
    let body = place(&mut app, "Body", Vec3::ZERO, Rigidbody::default());
    let branch = app.world_mut().spawn("Branch");
    let tip = child(&mut app, branch, Vec3::X * 3.0, BoxCollider::default());
    let owner = |app: &mut App| {
        let probe = Volume::sphere(Vec3::X * 3.0, 0.1);
        app.world_mut().overlap(probe, Filter::default()).unwrap()
    };
    assert_eq!(owner(&mut app), [tip]);
    app.world_mut().set_parent(branch, Some(body)).unwrap();
    assert_eq!(owner(&mut app), [body]);
    app.world_mut().remove::<Rigidbody>(body);
    assert_eq!(owner(&mut app), [tip]);
    app.world_mut().add(branch, Rigidbody::default()).unwrap();
    assert_eq!(owner(&mut app), [branch]);
}

#[test]
fn a_bouncy_ball_bounces_on_a_plain_floor() {
    let mut app = strict();
    floor(&mut app);
    let (dull, bouncy) = (ball(&mut app, Vec3::Y * 2.5), ball(&mut app, Vec3::new(3.0, 2.5, 0.0)));
    edit::<SphereCollider>(&mut app, bouncy).restitution = 0.9;
    run(&mut app, 72);
    assert!(at(&app, dull).y < 0.55);
    near(at(&app, bouncy), Vec3::new(3.0, 2.1, 0.0), 0.2);
}

#[test]
fn friction_can_be_edited_under_a_resting_body() {
    let mut app = strict();
    let slope = floor(&mut app);
    let cube = cube(&mut app, Vec3::Y * 0.5);
    app.world_mut().resource_mut::<PhysicsSettings>().gravity = Vec3::new(2.0, -9.81, 0.0);
    run(&mut app, 200);
    assert!(at(&app, cube).x < 0.02);
    edit::<BoxCollider>(&mut app, slope).friction = 0.0;
    edit::<BoxCollider>(&mut app, cube).friction = 0.0;
    run(&mut app, 60);
    near(app.world().velocity(cube), Vec3::X * 2.0, 0.05);
}

#[test]
fn a_sleeper_falls_when_its_floor_changes() {
    let changes: [fn(&mut App, Entity); 8] = [
        |app, floor| app.world_mut().destroy(floor),
        |app, floor| app.world_mut().set_active(floor, false).unwrap(),
        |app, floor| transform(app, floor).local_position.y = -50.0,
        |app, floor| transform(app, floor).local_scale = Vec3::splat(0.01),
        |app, floor| edit::<BoxCollider>(app, floor).is_trigger = true,
        |app, floor| edit::<BoxCollider>(app, floor).size.x = 1.0,
        |app, floor| {
            let collider = app.world().find::<BoxCollider>(floor).unwrap();
            app.world_mut().set_enabled(collider, false).unwrap();
        },
        |app, _| app.world_mut().resource_mut::<PhysicsSettings>().set_layers_collide(0, 0, false),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut app = strict();
        let floor = floor(&mut app);
        let cube = cube(&mut app, Vec3::new(5.0, 0.5, 0.0));
        run(&mut app, 200);
        assert!(app.world().is_sleeping(cube));
        change(&mut app, floor);
        run(&mut app, 60);
        assert!(at(&app, cube).y < -3.0, "change {number}");
    }
}

#[test]
fn a_resting_body_rises_and_sinks_with_its_own_size() {
    let mut app = strict();
    floor(&mut app);
    let cube = cube(&mut app, Vec3::Y * 0.5);
    let heard = Heard::by(&mut app, cube);
    for height in [1.0, 1.2, 1.19] {
        edit::<BoxCollider>(&mut app, cube).size.y = height;
        run(&mut app, 120);
        near(at(&app, cube) * Vec3::Y, Vec3::Y * height / 2.0, 0.003);
    }
    assert_eq!(heard.phases(), [ignifx::ContactPhase::Enter]);
}

#[test]
fn the_matrix_goes_by_the_entity_layer_or_the_override() {
    let builder = App::builder().ignore_collisions("Default", "Ghost").layers(["Ghost"]);
    let mut app = builder.strict().build().unwrap();
    floor(&mut app);
    let [solid, by_layer, by_override] =
        [0.0, 3.0, 6.0].map(|x| ball(&mut app, Vec3::new(x, 0.5, 0.0)));
    run(&mut app, 5);
    app.world_mut().set_layer(by_layer, 8).unwrap();
    edit::<SphereCollider>(&mut app, by_override).layer_override = "Ghost".into();
    run(&mut app, 60);
    assert_eq!([solid, by_layer, by_override].map(|it| at(&app, it).y > 0.0), [true, false, false]);
    let settings = app.world().resource::<PhysicsSettings>();
    assert!(!settings.layers_collide(8, 0) && settings.layers_collide(8, 8));
}

#[test]
fn an_unknown_layer_in_the_matrix_fails_the_build() {
    assert_eq!(code(App::builder().ignore_collisions("Default", "Gost").build()), 303);
}
