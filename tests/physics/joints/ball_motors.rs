//! The motor of a ball joint.

use ignifx_tests::{Log, run};

use super::*;

/// Weighs 2 kg, and reaches 40 cm along X from a joint at the origin.
fn arm(app: &mut App, joint: BallJoint) -> (Entity, ComponentRef<BallJoint>) {
    let arm = with_body(app, "Arm", Vec3::X * 0.2, cuboid(0.4, 0.15, 0.15));
    edit::<Rigidbody>(app, arm).mass = 2.0;
    (arm, add(app, arm, BallJoint { anchor: Vec3::X * -0.2, axis: Vec3::X, ..joint }))
}

/// The torque that holds the arm level.
const WEIGHT: f32 = 2.0 * G * 0.2;

fn turn(degrees: Vec3) -> Quat {
    Quat::from_scaled_axis(degrees.map(f32::to_radians))
}

fn degrees_from(app: &App, entity: Entity, expected: Quat) -> f32 {
    app.world().pose(entity).unwrap().rotation().angle_between(expected).to_degrees()
}

#[test]
fn friction_holds_a_load_up_to_its_torque_whichever_way_that_lies() {
    for (roll, part) in [(0.0, 1.05), (45.0, 1.05), (0.0, 0.9), (45.0, 0.9)] {
        let (mut app, motor) = (strict(), BallMotor::Speed(Vec3::ZERO));
        let torque = Some(WEIGHT * part);
        let joint =
            pinned!(BallJoint, motor: motor, max_motor_torque: torque, swing_limit: Some(80.0));
        let (arm, joint) = arm(&mut app, joint);
        transform(&mut app, arm).rotate(Vec3::X * roll);
        run(&mut app, 10);
        near(state(&app, joint).torque, Vec3::Z * WEIGHT * part.min(1.0), 0.1);
        run(&mut app, 30);
        let swing = state(&app, joint).swing;
        assert!(if part > 1.0 { swing < 2.0 } else { swing > 20.0 }, "{roll} {part}: {swing}");
    }
}

#[test]
fn a_spin_gathers_speed_by_its_torque_and_stops_at_a_limit() {
    let (mut app, way) = (weightless(), Vec3::new(1.0, 2.0, -2.0) / 3.0);
    let globe = cube(&mut app, Vec3::ZERO);
    let motor = BallMotor::Speed(way * 90.0);
    let joint = add(&mut app, globe, pinned!(BallJoint, motor: motor, max_motor_torque: Some(0.5)));
    // Its inertia is a sixth, so it gains 3 radians a second in each second.
    run(&mut app, 20);
    near(app.world().angular_velocity(globe), way * 1.0_f32.to_degrees(), 1.0);
    run(&mut app, 15);
    near(app.world().angular_velocity(globe), way * 90.0, 0.1);

    let motor = BallMotor::Speed(Vec3::X * 400.0);
    *edit(&mut app, globe) = pinned!(BallJoint, motor: motor, swing_limit: Some(40.0));
    app.world_mut().reattach_joint(joint);
    run(&mut app, 70);
    about(state(&app, joint).swing, 40.0, 0.5);
    assert!(app.world().is_sleeping(globe));
}

#[test]
fn a_servo_reaches_any_rotation_and_its_mirror_image_in_a_mirror() {
    let targets = [Vec3::new(100.0, -90.0, 80.0), Vec3::Y * 180.0, Vec3::new(-20.0, 30.0, 60.0)];
    for (target, swing) in targets.map(turn).into_iter().zip([Some(150.0), None, Some(90.0)]) {
        let mut app = strict();
        let motor = BallMotor::Servo { target, speed: 400.0 };
        let joint =
            pinned!(BallJoint, motor: motor, max_motor_torque: Some(30.0), swing_limit: swing);
        let [plain, mirrored] = [(); 2].map(|()| arm(&mut app, joint.clone()).0);
        let mirror = app.world_mut().build_entity().position(Vec3::Z * 5.0).spawn().unwrap();
        app.world_mut().set_parent(mirrored, Some(mirror)).unwrap();
        *transform(&mut app, mirrored) = *transform(&mut app, plain);
        transform(&mut app, mirror).local_scale.y = -1.0;
        run(&mut app, 50);
        about(degrees_from(&app, plain, target), 0.0, 0.3);
        let corner = |it| app.world().pose(it).unwrap().transform_point(Vec3::ONE * 0.2);
        near(corner(mirrored), corner(plain) * Vec3::new(1.0, -1.0, 1.0) + Vec3::Z * 5.0, 0.005);
    }
}

#[test]
fn a_servo_keeps_its_speed_stays_within_the_limits_and_sleeps_at_them() {
    let mut app = weightless();
    let servo = |degrees| BallMotor::Servo { target: turn(Vec3::Z * degrees), speed: 600.0 };
    let (arm, joint) =
        arm(&mut app, pinned!(BallJoint, motor: servo(130.0), swing_limit: Some(140.0)));
    run(&mut app, 6);
    about(state(&app, joint).swing, 60.0, 1.0);
    run(&mut app, 15);
    // The short way is through the back of the cone.
    edit::<BallJoint>(&mut app, arm).motor = servo(-170.0);
    run(&mut app, 80);
    about(degrees_from(&app, arm, turn(Vec3::Z * -140.0)), 0.0, 0.3);
    assert!(app.world().is_sleeping(arm));
    near(state(&app, joint).torque, Vec3::ZERO, 0.1);
}

#[test]
fn a_spring_gives_by_its_load_and_a_motor_can_break_its_joint() {
    let (mut app, target) = (strict(), turn(Vec3::Y * 120.0));
    let motor = BallMotor::Spring { target, stiffness: 0.8, damping: 0.05 };
    let (arm, joint) = arm(&mut app, pinned!(BallJoint, motor: motor, swing_limit: Some(170.0)));
    run(&mut app, 50);
    about(degrees_from(&app, arm, target), WEIGHT / 0.8, 0.2);
    about(state(&app, joint).torque.length(), WEIGHT, 0.1);
    edit::<BallJoint>(&mut app, arm).break_torque = Some(WEIGHT * 0.9);
    run(&mut app, 10);
    assert!(app.world().joint_state(joint).is_none() && at(&app, arm).y < -0.1);
}

#[test]
fn a_motor_turns_both_sides_and_lets_go_when_it_is_switched_off() {
    let mut app = weightless();
    let [hull, turret] = [0.0, 2.0].map(|y| cube(&mut app, Vec3::Y * y));
    add(&mut app, turret, joined!(BallJoint, hull, motor: BallMotor::Speed(Vec3::Y * 100.0)));
    run(&mut app, 5);
    near(app.world().angular_velocity(hull), Vec3::Y * -50.0, 0.5);
    edit::<BallJoint>(&mut app, turret).motor = BallMotor::Off;
    app.world_mut().set_angular_velocity(turret, Vec3::ZERO).unwrap();
    run(&mut app, 5);
    near(app.world().angular_velocity(turret), Vec3::ZERO, 0.01);
}

#[test]
fn a_bad_motor_is_one_error() {
    let servo = |target| BallMotor::Servo { target, speed: 1.0 };
    let spring = BallMotor::Spring { target: Quat::IDENTITY, stiffness: -1.0, damping: 0.0 };
    let motors =
        [servo(Quat::NAN), servo(Quat::IDENTITY * 0.0), BallMotor::Speed(Vec3::NAN), spring];
    for motor in motors {
        let log = Log::default();
        let mut app = log.failures().build().unwrap();
        let (arm, _) = arm(&mut app, pinned!(BallJoint));
        edit::<BallJoint>(&mut app, arm).motor = motor;
        run(&mut app, 3);
        let [failure] = &log.take()[..] else { panic!("not one failure for {motor:?}") };
        assert!(failure.contains("IGX-2620") && failure.contains("motor's"), "{failure}");
    }
}
