//! Joints that cannot be simulated.

use ignifx_tests::{Log, run};

use super::*;

#[test]
fn a_bad_joint_is_one_error_and_holds_again_once_it_is_put_right() {
    type Spoil = fn(&mut HingeJoint, [Entity; 2]);
    let faults: [(Spoil, &str, &str); 14] = [
        (|it, _| it.pin_to_world = false, "2621", "leads nowhere"),
        (|it, [own, _]| *it = joined!(HingeJoint, own), "2621", "its own body"),
        (|it, [_, empty]| *it = joined!(HingeJoint, empty), "2621", "no body or collider"),
        (|it, [_, empty]| it.connected_body = empty.into(), "2621", "choose one"),
        (|it, _| it.axis = Vec3::ZERO, "2620", "axis"),
        (|it, _| it.axis = Vec3::NAN, "2620", "axis"),
        (|it, _| it.anchor.x = f32::INFINITY, "2620", "anchor"),
        (|it, _| it.connected_anchor = Some(Vec3::NAN), "2620", "connected anchor"),
        (|it, _| it.limits = Some(it.axis.y..=0.0), "2620", "the lesser"),
        (|it, _| it.limits = Some(0.0..=f32::NAN), "2620", "limit"),
        (|it, _| it.limits = Some(-200.0..=200.0), "2620", "one turn"),
        (|it, _| it.motor = Motor::Speed(f32::NAN), "2620", "speed"),
        (|it, _| it.max_motor_torque = Some(-1.0), "2620", "greatest force"),
        (|it, _| it.break_force = Some(f32::NAN), "2620", "break force"),
    ];
    for (spoil, number, words) in faults {
        let log = Log::default();
        let mut app = log.failures().build().unwrap();
        let (door, empty) = (cube(&mut app, Vec3::ZERO), app.world_mut().spawn("Empty"));
        let hinge = add(&mut app, door, pinned!(HingeJoint));
        run(&mut app, 1);
        spoil(edit(&mut app, door), [door, empty]);
        run(&mut app, 10);
        let [failure] = &log.take()[..] else { panic!("not one failure for {words}") };
        let parts = [&format!("IGX-{number}"), "\"Cube\"", words];
        assert!(parts.iter().all(|part| failure.contains(part)), "{failure}");
        assert!(at(&app, door).y < -0.1 && app.world().joint_state(hinge).is_none());

        *edit(&mut app, door) = pinned!(HingeJoint);
        run(&mut app, 5);
        near(at(&app, door), Vec3::ZERO, 0.01);
        assert!(log.take().is_empty());
    }
}

#[test]
fn a_joint_with_no_body_is_reported_even_in_a_world_with_no_other_physics() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    place(&mut app, "Door", Vec3::ZERO, pinned!(BallJoint));
    run(&mut app, 5);
    let [failure] = &log.take()[..] else { panic!("not one failure") };
    assert!(failure.contains("IGX-2621") && failure.contains("Rigidbody"), "{failure}");
}

#[test]
fn extreme_numbers_that_are_allowed_leave_every_body_finite() {
    let mut app = Log::default().failures().build().unwrap();
    let bodies = [0.0, 5.0, 10.0, 15.0].map(|x| cube(&mut app, Vec3::X * x));
    add(&mut app, bodies[0], pinned!(HingeJoint, anchor: Vec3::X * 1e9, motor: Motor::Speed(1e9)));
    add(&mut app, bodies[1], pinned!(SpringJoint, stiffness: 1e15, rest_length: Some(1e9)));
    add(
        &mut app,
        bodies[2],
        pinned!(BallJoint, swing_limit: Some(0.0), twist_limits: Some(0.0..=0.0)),
    );
    add(&mut app, bodies[3], pinned!(SliderJoint));
    transform(&mut app, bodies[3]).local_scale = Vec3::ZERO;
    run(&mut app, 10);
    assert!(bodies.iter().all(|&it| at(&app, it).is_finite()));
    near(at(&app, bodies[2]), Vec3::X * 10.0, 0.001);
    near(at(&app, bodies[3]), Vec3::X * 15.0, 0.001);
}
