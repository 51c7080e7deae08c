//! Things that games build from several joints.

use ignifx_tests::run;

use super::*;

fn block(app: &mut App, position: Vec3, size: Vec3, mass: f32) -> Entity {
    let block = with_body(app, "Block", position, cuboid(size.x, size.y, size.z));
    edit::<Rigidbody>(app, block).mass = mass;
    block
}

#[test]
fn a_car_drives_forward_at_the_speed_of_its_wheels() {
    let mut app = strict();
    floor(&mut app);
    let car = block(&mut app, Vec3::Y * 0.6, Vec3::new(1.6, 0.4, 3.0), 800.0);
    for (x, z) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
        let wheel = ball(&mut app, Vec3::new(x, 0.5, z));
        edit::<Rigidbody>(&mut app, wheel).mass = 15.0;
        let (motor, torque) = (Motor::Speed(360.0), Some(400.0));
        add(
            &mut app,
            wheel,
            joined!(HingeJoint, car, axis: Vec3::X, motor: motor, max_motor_torque: torque),
        );
    }
    run(&mut app, 90);
    near(app.world().velocity(car), Vec3::Z * std::f32::consts::PI, 0.1);
}

#[test]
fn a_ragdoll_falls_in_one_piece_and_comes_to_rest() {
    let mut app = strict();
    floor(&mut app);
    let torso = block(&mut app, Vec3::Y * 1.5, Vec3::new(0.4, 0.6, 0.25), 35.0);
    let mut joints = Vec::new();
    for (x, y) in [(-0.3, 1.55), (0.3, 1.55), (-0.12, 0.95), (0.12, 0.95)] {
        let [upper, lower] = [0.0, 0.45].map(|drop| {
            block(&mut app, Vec3::new(x, y - drop, 0.0), Vec3::new(0.1, 0.4, 0.1), 3.0)
        });
        let (anchor, twist) = (Vec3::Y * 0.22, Some(-30.0..=30.0));
        let shoulder =
            joined!(BallJoint, torso, anchor: anchor, swing_limit: Some(70.0), twist_limits: twist);
        let elbow =
            joined!(HingeJoint, upper, anchor: anchor, axis: Vec3::X, limits: Some(0.0..=130.0));
        joints.extend([add(&mut app, upper, shoulder).id(), add(&mut app, lower, elbow).id()]);
    }
    app.world_mut().set_velocity(torso, Vec3::new(1.0, 0.0, 3.0)).unwrap();
    let widest_gap = |app: &App| {
        joints.iter().map(|&it| app.world().joint_state(it).unwrap().length).fold(0.0, f32::max)
    };
    for _ in 0..360 {
        run(&mut app, 1);
        // A thin limb is stopped at the floor a step before the rest.
        about(widest_gap(&app), 0.0, 0.05);
    }
    about(widest_gap(&app), 0.0, 0.002);
    assert!(
        at(&app, torso).y < 0.4 && app.world().is_sleeping(torso),
        "{}",
        app.world().velocity(torso)
    );
}

#[test]
fn a_bridge_bears_a_light_crate_and_breaks_under_a_heavy_one() {
    for (mass, holds) in [(20.0, true), (400.0, false)] {
        let mut app = strict();
        let (anchor, strength) = (Vec3::X * -0.5, Some(6000.0));
        let hinge =
            HingeJoint { anchor, axis: Vec3::Z, break_force: strength, ..Default::default() };
        let mut last = None;
        for (index, y) in [-0.2, -0.5, -0.6, -0.5, -0.2].into_iter().enumerate() {
            let plank =
                block(&mut app, Vec3::new(index as f32, y, 0.0), Vec3::new(0.9, 0.1, 2.0), 5.0);
            let (connected_body, pin_to_world) = (last.into(), last.is_none());
            add(&mut app, plank, HingeJoint { connected_body, pin_to_world, ..hinge.clone() });
            last = Some(plank);
        }
        add(&mut app, last.unwrap(), HingeJoint { pin_to_world: true, anchor: -anchor, ..hinge });
        let cargo = block(&mut app, Vec3::new(2.0, -0.2, 0.0), Vec3::splat(0.6), mass);
        run(&mut app, 60);
        assert_eq!(at(&app, cargo).y > -1.5, holds, "{}", at(&app, cargo));
    }
}

#[test]
fn welded_blocks_that_stand_or_fall_side_by_side_load_their_joint_with_nothing() {
    for height in [0.5, 50.0] {
        let mut app = strict();
        floor(&mut app);
        let [left, right] = [0.0, 1.5].map(|x| cube(&mut app, Vec3::new(x, height, 0.0)));
        let weld = add(&mut app, right, joined!(FixedJoint, left, break_force: Some(5.0)));
        run(&mut app, 20);
        near(state(&app, weld).force, Vec3::ZERO, 0.5);
    }
}

#[test]
fn a_hinged_door_under_a_stretched_frame_turns_about_its_edge() {
    let mut app = strict();
    let frame = place(&mut app, "Frame", Vec3::ZERO, BoxCollider::default());
    transform(&mut app, frame).local_scale = Vec3::new(2.0, 3.0, 1.0);
    let door = child(&mut app, frame, Vec3::X, cuboid(1.0, 1.0, 0.1));
    add(&mut app, door, Rigidbody::default());
    let motor = Motor::Servo { target: 90.0, speed: 180.0 };
    add(&mut app, door, joined!(HingeJoint, frame, anchor: Vec3::X * -0.5, motor: motor));
    for _ in 0..120 {
        run(&mut app, 1);
        near(app.world().pose(door).unwrap().transform_point(Vec3::X * -0.5), Vec3::X, 0.08);
    }
    near(at(&app, door), Vec3::new(1.0, 0.0, -0.5), 0.005);
    assert!(app.world().is_sleeping(door));
}
