//! Numbers that cannot be simulated.

use ignifx::physics::PhysicsSettings;
use ignifx::prelude::*;
use ignifx_tests::{Log, code, run};

use crate::fixture::*;

#[test]
fn a_bad_number_is_reported_once_for_its_entity_and_the_rest_goes_on() {
    type Spoil = fn(&mut App, Entity);
    let faults: [(Spoil, &str, &str); 14] = [
        (|app, it| edit::<BoxCollider>(app, it).size.y = 0.0, "2601", "size"),
        (|app, it| edit::<BoxCollider>(app, it).size.x = f32::NAN, "2601", "size"),
        (|app, it| edit::<BoxCollider>(app, it).size.x = -1.0, "2601", "size"),
        (|app, it| edit::<BoxCollider>(app, it).size.x = 1e30, "2601", "size"),
        (|app, it| edit::<BoxCollider>(app, it).center = Vec3::NAN, "2601", "center"),
        (|app, it| edit::<BoxCollider>(app, it).friction = f32::NAN, "2601", "friction"),
        (|app, it| edit::<BoxCollider>(app, it).layer_override = "Nil".into(), "0303", "Nil"),
        (|app, it| transform(app, it).local_scale.z = 1e12, "2601", "scale"),
        (|app, it| transform(app, it).local_scale.z = f32::NAN, "2601", "scale"),
        (|app, it| edit::<Rigidbody>(app, it).mass = 0.0, "2602", "mass"),
        (|app, it| edit::<Rigidbody>(app, it).mass = f32::NAN, "2602", "mass"),
        (|app, it| transform(app, it).local_position.x = f32::NAN, "2603", "position"),
        (|app, it| transform(app, it).local_rotation = Quat::NAN, "2603", "rotation"),
        (|app, it| transform(app, it).local_rotation = Quat::IDENTITY * 0.0, "2603", "rotation"),
    ];
    for (spoil, number, word) in faults {
        for steps_before in [0, 3] {
            let log = Log::default();
            let mut app = log.failures().build().unwrap();
            floor(&mut app);
            let (bad, good) = (cube(&mut app, Vec3::Y * 0.5), ball(&mut app, Vec3::Y * 2.0));
            run(&mut app, steps_before);
            spoil(&mut app, bad);
            for _ in 0..60 {
                transform(&mut app, bad);
                run(&mut app, 1);
            }
            let [failure] = &log.take()[..] else { panic!("not one failure for {word}") };
            let parts = [&format!("IGX-{number}"), "\"Cube\"", word];
            assert!(parts.iter().all(|part| failure.contains(part)), "{failure}");
            near(at(&app, good), Vec3::Y * 0.5, 0.02);

            *edit(&mut app, bad) = BoxCollider::default();
            *edit(&mut app, bad) = Rigidbody::default();
            *transform(&mut app, bad) = Transform::IDENTITY;
            transform(&mut app, bad).local_position = Vec3::new(5.0, 1.0, 0.0);
            run(&mut app, 60);
            near(at(&app, bad), Vec3::new(5.0, 0.5, 0.0), 0.05);
            assert!(log.take().is_empty());
        }
    }
}

#[test]
fn a_static_collider_with_a_bad_pose_or_no_radius_is_reported() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    place(&mut app, "Dot", Vec3::ZERO, SphereCollider { radius: 0.0, ..Default::default() });
    place(&mut app, "Flat", Vec3::ZERO, CapsuleCollider { height: 0.0, ..Default::default() });
    let lost = floor(&mut app);
    transform(&mut app, lost).local_position = Vec3::INFINITY;
    run(&mut app, 2);
    let codes: Vec<_> = log.take().iter().map(|line| line[..8].to_owned()).collect();
    assert_eq!(codes, ["IGX-2601", "IGX-2601", "IGX-2603"]);
}

#[test]
fn a_collider_scaled_to_nothing_is_left_out_unreported_until_it_grows() {
    let is_there = |app: &mut App| {
        let found = app.world_mut().overlap(Volume::sphere(Vec3::ZERO, 1.0), Filter::default());
        !found.unwrap().is_empty()
    };
    for scale in [Vec3::ZERO, Vec3::new(1.0, 0.0, 1.0), Vec3::splat(1e-7)] {
        let mut app = weightless();
        let wall = place(&mut app, "Wall", Vec3::ZERO, BoxCollider::default());
        let ball = ball(&mut app, Vec3::X * 1.2);
        for (scale, expected) in [(Vec3::ONE, true), (scale, false), (Vec3::ONE, true)] {
            transform(&mut app, wall).local_scale = scale;
            transform(&mut app, ball).local_scale = scale;
            run(&mut app, 2);
            assert_eq!(is_there(&mut app), expected, "{scale}");
            near(at(&app, ball), Vec3::X * 1.2, 1e-4);
        }
    }
}

#[test]
fn a_bad_push_is_refused_and_changes_nothing() {
    let mut app = weightless();
    let (ball, wall) = (ball(&mut app, Vec3::Y * 9.0), floor(&mut app));
    let world = app.world_mut();
    assert_eq!(code(world.set_velocity(ball, Vec3::NAN)), 2604);
    assert_eq!(code(world.add_force(ball, Vec3::MAX)), 2604);
    assert_eq!(code(world.add_impulse_at(ball, Vec3::X, Vec3::NAN)), 2604);
    let error = world.add_impulse(wall, Vec3::X).unwrap_err();
    assert_eq!(error.to_string(), "IGX-2605: \"Floor\" has no Rigidbody; add one");
    run(&mut app, 2);
    assert_eq!(at(&app, ball), Vec3::Y * 9.0);
    app.world_mut().destroy(ball);
    assert_eq!(code(app.world_mut().add_impulse(ball, Vec3::X)), 101);
}

#[test]
fn the_largest_push_on_the_smallest_body_leaves_every_pose_finite() {
    let mut app = App::headless();
    floor(&mut app);
    let speck = with_body(&mut app, "Speck", Vec3::Y, cuboid(2e-5, 2e-5, 2e-5));
    let bystander = cube(&mut app, Vec3::new(5.0, 0.5, 0.0));
    edit::<Rigidbody>(&mut app, speck).mass = 1e-9;
    for _ in 0..10 {
        app.world_mut().add_impulse_at(speck, Vec3::splat(1e15), Vec3::X * 1e15).unwrap();
        run(&mut app, 2);
        assert!(at(&app, speck).is_finite() && app.world().velocity(speck).is_finite());
    }
    near(at(&app, bystander), Vec3::new(5.0, 0.5, 0.0), 0.01);
}

#[test]
fn bad_gravity_is_reported_and_the_earlier_one_kept() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    let ball = ball(&mut app, Vec3::ZERO);
    app.world_mut().resource_mut::<PhysicsSettings>().gravity = Vec3::NAN;
    run(&mut app, 60);
    assert!(matches!(&log.take()[..], [failure] if failure.starts_with("IGX-2604")));
    near(app.world().velocity(ball), Vec3::Y * -9.81, 1e-3);
}

#[test]
fn edit_mode_reports_a_bad_collider_or_body_once_and_again_if_it_returns() {
    let log = Log::default();
    let mut app = log.failures().mode(Mode::Edit).build().unwrap();
    let flat = place(&mut app, "Flat", Vec3::ZERO, cuboid(1.0, 0.0, 1.0));
    let light = place(&mut app, "Light", Vec3::X, Rigidbody { mass: 0.0, ..Default::default() });
    let reports = |app: &mut App| {
        for _ in 0..3 {
            [flat, light].into_iter().for_each(|it| transform(app, it).local_position.z += 1.0);
            run(app, 1);
            app.world_mut().raycast(Vec3::ZERO, Vec3::Y, 1.0, Filter::default()).unwrap();
        }
        log.take()
    };
    let [first, second] = &reports(&mut app)[..] else { panic!("not two failures") };
    assert!(first.contains("IGX-2601") && first.contains("Flat"), "{first}");
    assert!(second.contains("IGX-2602") && second.contains("Light"), "{second}");
    for (height, count) in [(1.0, 0), (0.0, 1)] {
        edit::<BoxCollider>(&mut app, flat).size.y = height;
        assert_eq!(reports(&mut app).len(), count);
    }
    app.world_mut().set_mode(Mode::Play);
    assert_eq!(reports(&mut app).len(), 2);
}
