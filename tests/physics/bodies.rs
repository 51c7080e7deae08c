//! How bodies move, and how game code moves them.

use ignifx::physics::{Axes, PhysicsSettings};
use ignifx::prelude::*;
use ignifx_tests::{DT, Log, code, run};

use crate::fixture::*;

#[test]
fn a_body_falls_at_the_rate_of_gravity() {
    let mut app = App::headless();
    let ball = ball(&mut app, Vec3::ZERO);
    run(&mut app, 60);
    near(app.world().velocity(ball), Vec3::Y * -9.81, 1e-3);
    near(at(&app, ball), Vec3::Y * -4.905, 0.05);
}

#[test]
fn a_body_comes_to_rest_and_sleeps() {
    let mut app = strict();
    floor(&mut app);
    let cube = cube(&mut app, Vec3::Y * 2.0);
    run(&mut app, 200);
    near(at(&app, cube), Vec3::Y * 0.5, 0.01);
    assert!(app.world().is_sleeping(cube));
}

#[test]
fn an_impulse_acts_at_once_even_on_a_new_body() {
    let mut app = weightless();
    let cube = cube(&mut app, Vec3::ZERO);
    edit::<Rigidbody>(&mut app, cube).mass = 4.0;
    app.world_mut().add_impulse(cube, Vec3::X * 8.0).unwrap();
    near(app.world().velocity(cube), Vec3::X * 2.0, 1e-5);
    run(&mut app, 30);
    near(at(&app, cube), Vec3::X, 1e-4);
}

#[test]
fn a_force_lasts_one_step_and_forces_add_up() {
    let mut app = weightless();
    let ball = ball(&mut app, Vec3::ZERO);
    app.world_mut().add_force(ball, Vec3::X * 40.0).unwrap();
    app.world_mut().add_force(ball, Vec3::X * 20.0).unwrap();
    run(&mut app, 10);
    near(app.world().velocity(ball), Vec3::X, 1e-4);
}

#[test]
fn a_force_from_fixed_update_acts_in_the_same_step() {
    let mut app = weightless();
    let ball = ball(&mut app, Vec3::ZERO);
    let thrust = |cx: &mut Ctx| cx.add_force(cx.forward() * 60.0).unwrap();
    app.world_mut().add(ball, Log::default().probe("p").on("fixed_update", thrust)).unwrap();
    run(&mut app, 1);
    near(app.world().velocity(ball), Vec3::Z, 1e-4);
}

#[test]
fn twists_follow_the_inertia_of_the_shape() {
    // A unit cube of 1 kg has an inertia of 1/6.
    type Twist = fn(&mut World, Entity) -> Result;
    let twists: [Twist; 5] = [
        |world, it| world.add_angular_impulse(it, Vec3::Y / 6.0),
        |world, it| world.add_torque(it, Vec3::Y / 6.0 / DT),
        |world, it| world.add_impulse_at(it, Vec3::X / 6.0, Vec3::Z),
        |world, it| world.add_force_at(it, Vec3::X / 6.0 / DT, Vec3::Z),
        |world, it| world.set_angular_velocity(it, Vec3::Y * 1_f32.to_degrees()),
    ];
    for twist in twists {
        let mut app = weightless();
        let cube = cube(&mut app, Vec3::ZERO);
        twist(app.world_mut(), cube).unwrap();
        run(&mut app, 60);
        near(app.world().angular_velocity(cube), Vec3::Y * 57.296, 0.01);
        near(app.world().pose(cube).unwrap().euler_angles(), Vec3::Y * 57.296, 0.5);
    }
}

#[test]
fn writing_the_transform_teleports_and_borrowing_it_wakes_nothing() {
    let mut app = strict();
    floor(&mut app);
    let cube = cube(&mut app, Vec3::Y * 0.5);
    run(&mut app, 200);
    let rest = *transform(&mut app, cube);
    *transform(&mut app, cube) = rest;
    edit::<Rigidbody>(&mut app, cube);
    edit::<BoxCollider>(&mut app, cube);
    run(&mut app, 1);
    assert!(app.world().is_sleeping(cube));

    transform(&mut app, cube).local_position = Vec3::new(5.0, 3.0, 0.0);
    run(&mut app, 1);
    assert!(!app.world().is_sleeping(cube));
    near(at(&app, cube), Vec3::new(5.0, 3.0, 0.0), 0.01);
    run(&mut app, 120);
    near(at(&app, cube), Vec3::new(5.0, 0.5, 0.0), 0.02);
}

#[test]
fn a_body_under_a_turned_and_scaled_parent_rests_and_stays_asleep() {
    let mut app = strict();
    floor(&mut app);
    let world = app.world_mut();
    let turned = world.build_entity().rotation(Quat::from_rotation_y(0.7)).position(Vec3::X * 3.3);
    let parent = turned.scale(Vec3::splat(2.0)).spawn().unwrap();
    let cube = cube(&mut app, Vec3::Y);
    app.world_mut().set_parent_keep_local(cube, Some(parent)).unwrap();
    run(&mut app, 200);
    transform(&mut app, parent);
    run(&mut app, 1);
    assert!(app.world().is_sleeping(cube));
    near(at(&app, cube), Vec3::new(3.3, 1.0, 0.0), 0.02);
}

#[test]
fn beneath_a_moving_body_a_dynamic_one_stays_and_a_kinematic_one_is_taken_along() {
    let mut app = weightless();
    let (carrier, free, rider) =
        (ball(&mut app, Vec3::ZERO), ball(&mut app, Vec3::Y * 3.0), ball(&mut app, Vec3::Y * 6.0));
    edit::<Rigidbody>(&mut app, rider).body_type = BodyType::Kinematic;
    let world = app.world_mut();
    world.set_parent(free, Some(carrier)).unwrap();
    world.set_parent(rider, Some(carrier)).unwrap();
    world.set_velocity(carrier, Vec3::X).unwrap();
    run(&mut app, 180);
    assert!(app.world().is_sleeping(free));
    near(at(&app, free), Vec3::Y * 3.0, 1e-3);
    near(app.world().velocity(rider), Vec3::X, 0.01);
}

#[test]
fn a_kinematic_body_follows_its_transform_and_pushes() {
    let mut app = weightless();
    let (pusher, ball) = (cube(&mut app, Vec3::ZERO), ball(&mut app, Vec3::X * 1.5));
    edit::<Rigidbody>(&mut app, pusher).body_type = BodyType::Kinematic;
    for _ in 0..60 {
        transform(&mut app, pusher).local_position.x += 2.0 * DT;
        run(&mut app, 1);
    }
    near(at(&app, pusher), Vec3::X * 2.0, 1e-4);
    near(app.world().velocity(pusher), Vec3::X * 2.0, 0.01);
    assert!(at(&app, ball).x > 2.95);
    assert_eq!(code(app.world_mut().add_impulse(pusher, Vec3::X)), 2605);
}

#[test]
fn frozen_axes_hold_against_impulses_and_velocities() {
    let mut app = strict();
    let cube = cube(&mut app, Vec3::ZERO);
    app.world_mut().set_velocity(cube, Vec3::Y).unwrap();
    let body = edit::<Rigidbody>(&mut app, cube);
    (body.freeze_rotation, body.freeze_position.y) = (Axes::ALL, true);
    let world = app.world_mut();
    world.add_impulse_at(cube, Vec3::new(1.0, 1.0, 0.0), Vec3::Z).unwrap();
    world.set_angular_velocity(cube, Vec3::ONE).unwrap();
    run(&mut app, 60);
    near(at(&app, cube), Vec3::X, 1e-4);
    assert_eq!(app.world().pose(cube).unwrap().rotation(), Quat::IDENTITY);
}

#[test]
fn a_body_that_starts_asleep_waits_to_be_hit() {
    let mut app = strict();
    app.world_mut().resource_mut::<PhysicsSettings>().gravity = Vec3::Y * -20.0;
    let sleeper = cube(&mut app, Vec3::ZERO);
    edit::<Rigidbody>(&mut app, sleeper).start_asleep = true;
    run(&mut app, 30);
    assert_eq!(at(&app, sleeper), Vec3::ZERO);
    ball(&mut app, Vec3::Y * 1.5);
    run(&mut app, 60);
    assert!(at(&app, sleeper).y < -1.0);
}

#[test]
fn editing_a_sleeping_body_or_the_gravity_takes_effect() {
    let edits: [fn(&mut App, Entity); 2] = [
        |app, cube| edit::<Rigidbody>(app, cube).gravity_scale = -1.0,
        |app, _| app.world_mut().resource_mut::<PhysicsSettings>().gravity = Vec3::Y * 9.81,
    ];
    for change in edits {
        let mut app = strict();
        floor(&mut app);
        let cube = cube(&mut app, Vec3::Y * 0.5);
        run(&mut app, 200);
        change(&mut app, cube);
        run(&mut app, 60);
        near(at(&app, cube), Vec3::Y * 5.4, 0.1);
    }
}

#[test]
fn the_body_type_can_change_in_flight() {
    let mut app = strict();
    floor(&mut app);
    let ball = ball(&mut app, Vec3::Y * 5.0);
    for held in [BodyType::Static, BodyType::Kinematic] {
        edit::<Rigidbody>(&mut app, ball).body_type = BodyType::Dynamic;
        run(&mut app, 10);
        edit::<Rigidbody>(&mut app, ball).body_type = held;
        let stopped = at(&app, ball);
        run(&mut app, 10);
        assert_eq!(at(&app, ball), stopped);
    }
    edit::<Rigidbody>(&mut app, ball).body_type = BodyType::Dynamic;
    run(&mut app, 120);
    near(at(&app, ball), Vec3::Y * 0.5, 0.01);
}

#[test]
fn damping_slows_a_body() {
    let mut app = weightless();
    let ball = ball(&mut app, Vec3::ZERO);
    let body = edit::<Rigidbody>(&mut app, ball);
    (body.linear_damping, body.angular_damping) = (1.0, 2.0);
    app.world_mut().set_velocity(ball, Vec3::X * 10.0).unwrap();
    app.world_mut().set_angular_velocity(ball, Vec3::Y * 1000.0).unwrap();
    run(&mut app, 60);
    near(app.world().velocity(ball), Vec3::X * 3.7, 0.1);
    near(app.world().angular_velocity(ball), Vec3::Y * 138.0, 5.0);
}

#[test]
fn only_a_continuous_bullet_is_stopped_by_a_thin_moving_body() {
    for continuous in [false, true] {
        let mut app = weightless();
        let plate = with_body(&mut app, "Plate", Vec3::X * 7.5, cuboid(0.05, 4.0, 4.0));
        edit::<Rigidbody>(&mut app, plate).mass = 1000.0;
        let small = SphereCollider { radius: 0.05, ..Default::default() };
        let bullet = with_body(&mut app, "Bullet", Vec3::ZERO, small);
        edit::<Rigidbody>(&mut app, bullet).continuous = continuous;
        app.world_mut().set_velocity(bullet, Vec3::X * 300.0).unwrap();
        run(&mut app, 5);
        assert_eq!(at(&app, bullet).x < 8.0, continuous);
    }
}

#[test]
fn a_thin_static_wall_stops_any_bullet() {
    let mut app = weightless();
    place(&mut app, "Wall", Vec3::X * 7.5, cuboid(0.05, 4.0, 4.0));
    let bullet = ball(&mut app, Vec3::ZERO);
    app.world_mut().set_velocity(bullet, Vec3::X * 1000.0).unwrap();
    run(&mut app, 1);
    near(app.world().velocity(bullet), Vec3::X * 1000.0, 0.1);
    run(&mut app, 5);
    assert!(at(&app, bullet).x < 7.5);
}

#[test]
fn an_inactive_body_takes_no_part_and_keeps_its_velocity() {
    let mut app = weightless();
    let (moving, resting) = (ball(&mut app, Vec3::ZERO), ball(&mut app, Vec3::X * 2.0));
    let world = app.world_mut();
    world.set_active(moving, false).unwrap();
    world.set_active(resting, false).unwrap();
    world.add_impulse(moving, Vec3::X * 4.0).unwrap();
    run(&mut app, 30);
    assert_eq!(at(&app, moving), Vec3::ZERO);
    app.world_mut().set_active(moving, true).unwrap();
    run(&mut app, 60);
    near(at(&app, moving), Vec3::X * 4.0, 1e-3);
    assert_eq!(at(&app, resting), Vec3::X * 2.0);
}

#[test]
fn nothing_moves_while_paused() {
    let mut app = strict();
    let ball = ball(&mut app, Vec3::ZERO);
    app.pause();
    run(&mut app, 10);
    assert_eq!(at(&app, ball), Vec3::ZERO);
}
