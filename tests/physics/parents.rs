//! Bodies whose parents move.

use ignifx::prelude::*;
use ignifx_tests::{DT, run};

use crate::fixture::*;
use crate::kinematic::{ALL, By, Motor, PACES, hero, platform, play, seat, stays};

/// A platform, and what moves it: itself, or a group that holds it.
fn ferry(app: &mut App, motor: Motor, is_grouped: bool) -> (Entity, Entity) {
    let platform = platform(app);
    let world = app.world_mut();
    let parent = if is_grouped { world.spawn("Group") } else { platform };
    world.set_parent(platform, is_grouped.then_some(parent)).unwrap();
    world.add(parent, motor).unwrap();
    (platform, parent)
}

fn cube_in(app: &mut App, parent: Entity, position: Vec3) -> Entity {
    let cube = cube(app, position);
    app.world_mut().set_parent(cube, Some(parent)).unwrap();
    cube
}

#[test]
fn a_child_keeps_its_place_on_its_parent_from_the_start_and_through_a_reversal() {
    for (index, pace) in PACES.into_iter().cycle().take(10).enumerate() {
        let (mut app, by) = (strict(), ALL[index % 5]);
        let motor = Motor::new(by, Vec3::new(2.0, 1.0, 0.0));
        let (platform, parent) = ferry(&mut app, motor, index % 2 == 1);
        let stack = [0.5, 1.5].map(|y| cube_in(&mut app, parent, Vec3::Y * y));
        edit::<Rigidbody>(&mut app, stack[1]).linear_damping = 5.0;
        for gear in [1.0, -1.0, 0.0] {
            edit::<Motor>(&mut app, parent).gear = gear;
            stays(&mut app, pace, 0.4, &stack, platform, 0.01);
            near(at(&app, stack[1]) - at(&app, platform), Vec3::Y * 2.0, 0.01);
        }
    }
}

#[test]
fn a_child_goes_round_with_its_parent() {
    for (by, pace, is_grouped) in [(By::Update, PACES[0], false), (By::FixedUpdate, PACES[2], true)]
    {
        let mut app = strict();
        let motor = Motor { spin: 45.0, ..Motor::new(by, Vec3::ZERO) };
        let (platform, parent) = ferry(&mut app, motor, is_grouped);
        let cargo = cube_in(&mut app, parent, Vec3::new(3.0, 0.5, 0.0));
        stays(&mut app, pace, 2.0, &[cargo], platform, 0.02);
        assert!(transform(&mut app, cargo).local_rotation.angle_between(Quat::IDENTITY) < 0.01);
    }
}

#[test]
fn a_child_walks_and_jumps_relative_to_its_parent() {
    for lift in [1.5, -1.5] {
        let mut app = strict();
        let motor = Motor::new(By::Update, Vec3::new(2.0, lift, 0.0));
        let (platform, _) = ferry(&mut app, motor, false);
        let player = cube_in(&mut app, platform, Vec3::Y * 0.5);
        play(&mut app, PACES[1], 0.3, |_| {});
        app.world_mut().set_velocity(player, Vec3::Y * 3.0).unwrap();
        let mut peak = 0.0_f32;
        play(&mut app, PACES[1], 0.8, |app| peak = peak.max(seat(app, player, platform).y));
        assert!((peak - 1.46).abs() < 0.02, "{peak}");
        near(seat(&app, player, platform), Vec3::Y, 0.01);
        for slippery in [player, platform] {
            edit::<BoxCollider>(&mut app, slippery).friction = 0.0;
        }
        for _ in 0..30 {
            app.world_mut().set_velocity(player, Vec3::Z).unwrap();
            run(&mut app, 1);
        }
        near(at(&app, player) - at(&app, platform), Vec3::new(0.0, 1.0, 0.5), 0.01);
    }
}

#[test]
fn a_rider_is_parented_and_let_go_without_a_jolt() {
    for lift in [1.5, -1.5] {
        let mut app = strict();
        let motor = Motor::new(By::Update, Vec3::new(1.0, lift, 0.0));
        let (platform, _) = ferry(&mut app, motor, false);
        let cargo = cube(&mut app, Vec3::Y * 0.5);
        let heard = Heard::by(&mut app, cargo);
        play(&mut app, PACES[1], 1.0, |_| {});
        heard.take();
        let start = seat(&app, cargo, platform);
        for parent in [Some(platform), None] {
            app.world_mut().set_parent(cargo, parent).unwrap();
            play(&mut app, PACES[1], 0.3, |_| {});
            near(seat(&app, cargo, platform), start, 0.04);
        }
        assert_eq!(heard.phases(), []);
    }
}

#[test]
fn a_child_that_stands_on_nothing_of_its_parents_is_taken_along_at_no_speed() {
    let mut app = strict();
    place(&mut app, "Quay", Vec3::new(0.0, -0.5, 10.0), cuboid(20.0, 1.0, 4.0));
    let (platform, _) = ferry(&mut app, Motor::new(By::Update, Vec3::X * 2.0), false);
    let children = [Vec3::new(0.0, 0.5, 10.0), Vec3::Y * 3.0].map(|at| {
        let child = cube_in(&mut app, platform, at);
        (child, at)
    });
    edit::<Rigidbody>(&mut app, children[1].0).gravity_scale = 0.0;
    run(&mut app, 60);
    for (child, start) in children {
        near(at(&app, child), start + Vec3::X * 2.0, 0.01);
        near(app.world().velocity(child), Vec3::ZERO, 0.01);
    }
}

#[test]
fn in_a_group_that_stands_still_a_crate_rides_by_friction() {
    let mut app = strict();
    let (platform, _) = ferry(&mut app, Motor::new(By::Update, Vec3::X), false);
    let level = app.world_mut().spawn("Level");
    app.world_mut().set_parent(platform, Some(level)).unwrap();
    let cargo = cube_in(&mut app, level, Vec3::Y * 0.5);
    run(&mut app, 60);
    near(app.world().velocity(cargo), Vec3::X, 0.01);
}

#[test]
fn a_platform_that_moves_in_the_fixed_loop_is_drawn_between_steps_with_its_parent_and_riders() {
    for by in [By::FixedUpdate, By::CoroutineAfterStep] {
        for (is_grouped, pace) in [(true, PACES[2]), (true, PACES[4]), (false, PACES[4])] {
            let mut app = strict();
            let (platform, parent) = ferry(&mut app, Motor::new(by, Vec3::X), is_grouped);
            let riders = [
                cube(&mut app, Vec3::Y * 0.5),
                hero(&mut app, By::FixedUpdate, Vec3::X * 2.0),
                hero(&mut app, By::Update, Vec3::X * -2.0),
                hero(&mut app, By::FixedUpdate, Vec3::Z * 2.0),
            ];
            app.world_mut().set_parent(riders[3], Some(parent)).unwrap();
            play(&mut app, pace, 0.5, |_| {});
            let lag = |app: &App, it| {
                app.time().time() as f32 - app.world().drawn_pose(it).unwrap().position().x
            };
            let first = lag(&app, platform);
            play(&mut app, pace, 0.2, |app| {
                let lags = [platform, parent].map(|it| lag(app, it));
                assert!(lags.iter().all(|it| (it - first).abs() < DT / 100.0), "{by:?} {lags:?}");
            });
            stays(&mut app, pace, 0.3, &riders, platform, 0.004);
        }
    }
}

#[test]
fn a_child_and_a_fast_ball_go_on_exactly_from_a_save_or_a_snapshot() {
    let game = || App::builder().strict().build().unwrap();
    let mut app = game();
    let (_, group) = ferry(&mut app, Motor::new(By::Update, Vec3::ONE), true);
    let cargo = cube_in(&mut app, group, Vec3::Y * 0.5);
    let top = ball(&mut app, Vec3::new(2.0, 0.5, 0.0));
    app.world_mut().set_angular_velocity(top, Vec3::Y * 3000.0).unwrap();
    play(&mut app, PACES[4], 0.3, |_| {});
    app.world_mut().add_impulse(cargo, Vec3::Y * 2.0).unwrap();
    app.world_mut().set_parent(top, Some(group)).unwrap();
    app.step(0.0).unwrap();
    let (save, snapshot) = (app.save_to_bytes().unwrap(), app.snapshot().unwrap());
    let go_on = |app: &mut App| {
        play(app, PACES[4], 0.3, |_| {});
        app.state_hash().unwrap()
    };
    let expected = go_on(&mut app);
    app.restore(&snapshot).unwrap();
    assert_eq!(go_on(&mut app), expected);
    let mut other = game();
    other.load_from_bytes(&save, Default::default()).unwrap();
    assert_eq!(go_on(&mut other), expected);
}
