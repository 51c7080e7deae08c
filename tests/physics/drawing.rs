//! Poses between fixed steps.

use ignifx::physics::Interpolation;
use ignifx::prelude::*;
use ignifx_tests::{DT, Log, run};

use crate::fixture::*;

fn drawn(app: &App, entity: Entity) -> Vec3 {
    app.world().drawn_pose(entity).unwrap().position()
}

/// A ball that goes a metre in each step, and has had two and a quarter of them.
fn flying(interpolation: Interpolation) -> (App, Entity) {
    let mut app = weightless();
    let ball = ball(&mut app, Vec3::ZERO);
    edit::<Rigidbody>(&mut app, ball).interpolation = interpolation;
    app.world_mut().set_velocity(ball, Vec3::X / DT).unwrap();
    app.step(DT * 2.25).unwrap();
    (app, ball)
}

#[test]
fn a_body_and_its_children_are_drawn_between_the_last_two_steps() {
    let (mut app, ball) = flying(Interpolation::Interpolate);
    let hat = app.world_mut().build_entity().parent(ball).spawn().unwrap();
    transform(&mut app, hat).local_position = Vec3::Y;
    near(at(&app, ball), Vec3::X * 2.0, 1e-4);
    near(drawn(&app, ball), Vec3::X * 1.25, 1e-4);
    app.step(DT * 0.5).unwrap();
    near(drawn(&app, hat), Vec3::new(1.75, 1.0, 0.0), 1e-4);
}

#[test]
fn rotation_is_blended_too() {
    let mut app = weightless();
    let ball = ball(&mut app, Vec3::ZERO);
    app.world_mut().set_angular_velocity(ball, Vec3::Y * 10.0 / DT).unwrap();
    app.step(DT * 1.5).unwrap();
    near(app.world().drawn_pose(ball).unwrap().euler_angles(), Vec3::Y * 5.0, 0.05);
}

#[test]
fn a_body_that_opts_out_or_teleports_is_drawn_where_it_is() {
    let (app, ball) = flying(Interpolation::None);
    assert_eq!(drawn(&app, ball), at(&app, ball));

    let (mut app, ball) = flying(Interpolation::Interpolate);
    transform(&mut app, ball).local_position = Vec3::X * 100.0;
    assert_eq!(drawn(&app, ball), Vec3::X * 100.0);
    run(&mut app, 1);
    near(drawn(&app, ball), Vec3::X * 100.25, 1e-3);
    app.world_mut().set_active(ball, false).unwrap();
    run(&mut app, 1);
    assert!(!app.world().is_gliding(ball));
}

#[test]
fn what_fixed_update_moves_glides_and_what_update_moves_does_not() {
    for (callback, expected) in [("fixed_update", 1.25), ("update", 2.0)] {
        let mut app = weightless();
        let platform = cube(&mut app, Vec3::ZERO);
        edit::<Rigidbody>(&mut app, platform).body_type = BodyType::Kinematic;
        let hero = place(&mut app, "Hero", Vec3::Y * 9.0, CharacterController::default());
        let slide = |cx: &mut Ctx| cx.translate(Vec3::X);
        let stride = |cx: &mut Ctx| (0..2).for_each(|_| _ = cx.move_character(Vec3::X / 2.0));
        let (world, log) = (app.world_mut(), Log::default());
        world.add(platform, log.probe("p").on(callback, slide)).unwrap();
        world.add(hero, log.probe("h").on(callback, stride)).unwrap();
        run(&mut app, 1);
        app.step(DT * 1.25).unwrap();
        near(drawn(&app, platform), Vec3::X * expected, 1e-4);
        near(drawn(&app, hero), Vec3::new(expected, 9.0, 0.0), 1e-4);
    }
}
