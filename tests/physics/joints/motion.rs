//! How each kind of joint lets a body move.

use ignifx_tests::run;

use super::*;

#[test]
fn a_fixed_joint_keeps_two_bodies_as_they_stood() {
    let mut app = weightless();
    let (first, second) = (cube(&mut app, Vec3::ZERO), cube(&mut app, Vec3::X * 2.0));
    transform(&mut app, second).rotate(Vec3::new(20.0, 30.0, 40.0));
    let offset = |app: &App| {
        let [first, second] = [first, second].map(|it| app.world().pose(it).unwrap());
        first.inverse_transform_point(second.transform_point(Vec3::ONE))
    };
    let before = offset(&app);
    add(&mut app, second, joined!(FixedJoint, first));
    app.world_mut().add_impulse(first, Vec3::Z * 4.0).unwrap();
    run(&mut app, 60);
    near(offset(&app), before, 0.005);
    near((at(&app, first) + at(&app, second)) / 2.0, Vec3::new(1.0, 0.0, 2.0), 0.02);
}

#[test]
fn a_hinge_turns_as_rotate_does_and_stops_at_its_limits() {
    let mut app = strict();
    let door = cube(&mut app, Vec3::Z);
    let hinge = pinned!(HingeJoint, anchor: Vec3::NEG_Z, limits: Some(-20.0..=270.0));
    let hinge = add(&mut app, door, HingeJoint { motor: Motor::Speed(180.0), ..hinge });
    run(&mut app, 30);
    about(state(&app, hinge).angle, 90.0, 1.0);
    near(at(&app, door), Vec3::X, 0.02);
    near(app.world().angular_velocity(door), Vec3::Y * 180.0, 1.0);
    run(&mut app, 120);
    about(state(&app, hinge).angle, 270.0, 0.2);
    assert!(app.world().is_sleeping(door));

    edit::<HingeJoint>(&mut app, door).motor = Motor::Off;
    app.world_mut().add_impulse(door, Vec3::NEG_Z * 6.0).unwrap();
    run(&mut app, 90);
    about(state(&app, hinge).angle, -20.0, 2.0);
}

#[test]
fn a_mirrored_or_scaled_door_opens_as_its_image() {
    let ends = [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0), Vec3::new(2.0, -2.0, 2.0)].map(|scale| {
        let mut app = weightless();
        let room = app.world_mut().build_entity().scale(scale).spawn().unwrap();
        let post = child(&mut app, room, Vec3::ZERO, BoxCollider::default());
        let door = child(&mut app, room, Vec3::X * 0.8, BoxCollider::default());
        add(&mut app, door, Rigidbody::default());
        let motor = Motor::Servo { target: 60.0, speed: 200.0 };
        let hinge = joined!(HingeJoint, post, anchor: Vec3::X * -0.8, motor: motor);
        let hinge = add(&mut app, door, hinge);
        run(&mut app, 40);
        about(state(&app, hinge).angle, 60.0, 0.1);
        at(&app, door) / scale
    });
    ends.into_iter().for_each(|end| near(end, Vec3::new(0.4, 0.0, -0.693), 0.005));
}

#[test]
fn a_slider_runs_along_its_mirrored_axis_between_limits_in_metres() {
    let mut app = strict();
    let drawer = cube(&mut app, Vec3::ZERO);
    transform(&mut app, drawer).local_scale = Vec3::new(-3.0, 1.0, 1.0);
    let slider = pinned!(SliderJoint, limits: Some(-0.5..=1.0), motor: Motor::Speed(2.0));
    let slider = add(&mut app, drawer, slider);
    run(&mut app, 15);
    near(at(&app, drawer), Vec3::X * -0.5, 0.01);
    about(state(&app, slider).travel, 0.5, 0.01);
    run(&mut app, 90);
    near(at(&app, drawer), Vec3::NEG_X, 0.01);
    assert!(app.world().is_sleeping(drawer));

    edit::<SliderJoint>(&mut app, drawer).limits = Some(-0.5..=0.25);
    run(&mut app, 30);
    near(at(&app, drawer), Vec3::X * -0.25, 0.01);
}

#[test]
fn a_motor_lifts_only_what_its_greatest_force_can() {
    for (force, rises) in [(1.1 * G, true), (0.9 * G, false)] {
        let mut app = strict();
        let lift = cube(&mut app, Vec3::ZERO);
        let motor = Motor::Servo { target: 5.0, speed: 9.0 };
        let slider =
            pinned!(SliderJoint, axis: Vec3::Y, motor: motor, max_motor_force: Some(force));
        let slider = add(&mut app, lift, slider);
        run(&mut app, 60);
        about(at(&app, lift).y, if rises { 0.05 * G } else { -0.05 * G }, 0.02);
        near(state(&app, slider).force, Vec3::Y * force, 0.05);
    }
}

#[test]
fn a_servo_holds_a_weight_out_on_a_long_lever_and_a_slow_motor_keeps_going() {
    let mut app = strict();
    let weight = bead(&mut app, Vec3::X, 2.0);
    let motor = Motor::Servo { target: 0.0, speed: 90.0 };
    let hinge = pinned!(HingeJoint, anchor: Vec3::NEG_X, axis: Vec3::Z, motor: motor);
    let hinge = add(&mut app, weight, hinge);
    let wheel = cube(&mut app, Vec3::Z * 5.0);
    let slow = add(&mut app, wheel, pinned!(HingeJoint, motor: Motor::Speed(1.0)));
    run(&mut app, 120);
    about(state(&app, hinge).angle, 0.0, 0.5);
    near(state(&app, hinge).torque, Vec3::Z * 2.0 * G, 0.2);
    about(state(&app, slow).angle, 2.0, 0.05);
}

#[test]
fn a_weak_servo_arrives_without_swinging_past() {
    let mut app = weightless();
    let wheel = cube(&mut app, Vec3::ZERO);
    let motor = Motor::Servo { target: 270.0, speed: 1000.0 };
    let hinge =
        add(&mut app, wheel, pinned!(HingeJoint, motor: motor, max_motor_torque: Some(1.0)));
    for _ in 0..100 {
        run(&mut app, 1);
        assert!((-90.5..=0.0).contains(&state(&app, hinge).angle));
    }
    about(state(&app, hinge).angle, -90.0, 0.1);
}

#[test]
fn spring_motors_give_by_their_stiffness_in_degrees_and_metres() {
    let mut app = strict();
    let (wheel, lift) = (cube(&mut app, Vec3::ZERO), cube(&mut app, Vec3::X * 5.0));
    let motor = Motor::Spring { target: 10.0, stiffness: 0.5, damping: 0.08 };
    let hinge = add(&mut app, wheel, pinned!(HingeJoint, motor: motor));
    let motor = Motor::Spring { target: 1.0, stiffness: 100.0, damping: 20.0 };
    let slider = add(&mut app, lift, pinned!(SliderJoint, axis: Vec3::Y, motor: motor));
    for _ in 0..90 {
        app.world_mut().add_torque(wheel, Vec3::Y * 2.0).unwrap();
        run(&mut app, 1);
    }
    about(state(&app, hinge).angle, 14.0, 0.1);
    about(state(&app, slider).travel, 1.0 - G / 100.0, 0.005);
}

#[test]
fn a_ball_joint_stays_within_its_cone_and_its_twist() {
    let mut app = weightless();
    let arm = cube(&mut app, Vec3::Y);
    let (swing, twist) = (Some(30.0), Some(-10.0..=45.0));
    let joint = pinned!(BallJoint, anchor: Vec3::NEG_Y, swing_limit: swing, twist_limits: twist);
    let joint = add(&mut app, arm, joint);
    edit::<Rigidbody>(&mut app, arm).angular_damping = 5.0;
    for (twist, angle) in [(1.0, 45.0), (-1.0, -10.0)] {
        for _ in 0..70 {
            app.world_mut().add_torque(arm, Vec3::Y * twist).unwrap();
            run(&mut app, 1);
        }
        about(state(&app, joint).angle, angle, 1.0);
    }
    for _ in 0..60 {
        app.world_mut().add_force(arm, Vec3::new(3.0, 0.0, 4.0)).unwrap();
        run(&mut app, 1);
    }
    about(state(&app, joint).swing, 30.0, 0.5);
    near(at(&app, arm), Vec3::new(0.3, 0.866, 0.4), 0.02);
}

#[test]
fn a_spring_stretches_by_its_load_and_a_rope_is_slack_until_it_is_taut() {
    let mut app = strict();
    let hook = place(&mut app, "Hook", Vec3::Y * 2.0, cuboid(0.1, 0.1, 0.1));
    let weight = bead(&mut app, Vec3::ZERO, 2.0);
    let spring = add(&mut app, weight, joined!(SpringJoint, hook, damping: 25.0));
    let bob = bead(&mut app, Vec3::X * 5.0, 1.0);
    let rope = add(
        &mut app,
        bob,
        pinned!(SpringJoint, stiffness: 0.0, damping: 0.0, max_length: Some(3.0)),
    );
    run(&mut app, 30);
    about(app.world().velocity(bob).y, -G / 2.0, 0.01);
    run(&mut app, 60);
    about(state(&app, spring).length, 2.0 + 2.0 * G / 100.0, 0.005);
    near(state(&app, spring).force, Vec3::Y * 2.0 * G, 0.2);
    near(at(&app, bob), Vec3::new(5.0, -3.0, 0.0), 0.005);
    near(state(&app, rope).force, Vec3::Y * G, 0.1);
}

#[test]
fn a_chain_of_a_hundred_links_and_a_heavy_weight_on_light_ones_hardly_stretch() {
    for (masses, steps, slack) in
        [(vec![1.0; 100], 20, 0.25), (vec![0.1, 0.1, 0.1, 100.0], 50, 0.02)]
    {
        let mut app = strict();
        let links = chain(&mut app, Vec3::new(0.6, -0.8, 0.0), &masses);
        for _ in 0..steps {
            run(&mut app, 1);
            let stretch: f32 = links.iter().map(|it| state(&app, it.1).length).sum();
            assert!(stretch < slack, "{stretch}");
        }
    }
}
