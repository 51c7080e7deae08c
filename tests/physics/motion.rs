//! Forces by the frame, and bodies that are very fast, very slow or asleep.

use ignifx::ContactPhase::{Enter, Exit};
use ignifx::prelude::*;
use ignifx_tests::{DT, Log, code, run};

use crate::fixture::*;
use crate::kinematic::platform;

fn push(world: &mut World, _: f32) -> Result {
    let ball = world.query::<Rigidbody>().next().unwrap().0;
    world.add_force(ball, Vec3::X)?;
    world.add_torque(ball, Vec3::Y * 0.1)
}

/// A weightless ball that gets 1 m/s² and 1 rad/s² in every frame.
fn pushed() -> (App, Entity) {
    let builder = App::builder().strict().system(Phase::Update.when_paused(), push);
    let mut app = builder.build().unwrap();
    let ball = ball(&mut app, Vec3::ZERO);
    edit::<Rigidbody>(&mut app, ball).gravity_scale = 0.0;
    (app, ball)
}

#[test]
fn a_force_in_every_frame_is_the_same_push_at_any_rate() {
    let hitch = &[DT, DT, 0.1, DT, DT, DT, DT, DT, DT, DT, DT, DT][..];
    let paces =
        [(&[0.05][..], 1.0), (&[1.0 / 144.0], 1.0), (&[DT], 0.3), (hitch, 1.0), (&[DT], 2.5)];
    for (frames, scale) in paces {
        let (mut app, ball) = pushed();
        app.time_mut().set_time_scale(scale).unwrap();
        while app.time().time() < 1.0 {
            frames.iter().for_each(|&it| app.step(it).unwrap());
        }
        // The last frame's force has yet to act.
        let seconds = app.time().time() as f32 - app.time().delta_time();
        near(app.world().velocity(ball), Vec3::X * seconds, 0.025);
        near(app.world().angular_velocity(ball), Vec3::Y * seconds.to_degrees(), 1.5);
    }
}

#[test]
fn forces_do_not_pile_up_in_a_pause() {
    let pauses: [fn(&mut App, bool); 2] = [
        |app, pauses| if pauses { app.pause() } else { app.resume() },
        |app, pauses| app.time_mut().set_time_scale(if pauses { 0.0 } else { 1.0 }).unwrap(),
    ];
    for pause in pauses {
        let (mut app, ball) = pushed();
        for expected in [DT, 2.0 * DT] {
            pause(&mut app, true);
            run(&mut app, 600);
            pause(&mut app, false);
            run(&mut app, 1);
            near(app.world().velocity(ball), Vec3::X * expected, 1e-5);
        }
    }
}

#[test]
fn a_small_ball_rolls_at_five_sevenths_of_the_speed_it_was_thrown_at() {
    for (speed, is_lane_first) in [(10.0, true), (30.0, false)] {
        let mut app = strict();
        let lane = |app: &mut App| place(app, "Lane", Vec3::Y * -0.5, cuboid(200.0, 1.0, 9.0));
        is_lane_first.then(|| lane(&mut app));
        let small = SphereCollider { radius: 0.11, ..Default::default() };
        let ball = with_body(&mut app, "Ball", Vec3::Y * 0.11, small);
        (!is_lane_first).then(|| lane(&mut app));
        app.world_mut().set_velocity(ball, Vec3::X * speed).unwrap();
        run(&mut app, 150);
        let (rolling, before) = (speed * 5.0 / 7.0, transform(&mut app, ball).local_rotation);
        near(app.world().velocity(ball), Vec3::X * rolling, rolling * 0.003);
        assert!((at(&app, ball).y - 0.11).abs() < 0.001, "{}", at(&app, ball));
        run(&mut app, 1);
        let expected = Quat::from_rotation_z(-rolling / 0.11 / 60.0) * before;
        assert!(transform(&mut app, ball).local_rotation.angle_between(expected) < 0.02);
    }
}

#[test]
fn what_drifts_slides_or_spins_slowly_goes_on() {
    for speed in [0.09, 0.01] {
        let mut app = strict();
        let ice = floor(&mut app);
        let [drifter, spinner, skater, partner] = [(0.0, 5.0), (3.0, 5.0), (6.0, 0.5), (6.0, 1.5)]
            .map(|(z, y)| cube(&mut app, Vec3::new(0.0, y, z)));
        for slippery in [ice, skater] {
            edit::<BoxCollider>(&mut app, slippery).friction = 0.0;
        }
        for weightless in [drifter, spinner] {
            edit::<Rigidbody>(&mut app, weightless).gravity_scale = 0.0;
        }
        let world = app.world_mut();
        world.set_angular_velocity(spinner, Vec3::Y * speed * 50.0).unwrap();
        let movers = [drifter, skater, partner];
        movers.iter().for_each(|&it| world.set_velocity(it, Vec3::X * speed).unwrap());
        run(&mut app, 180);
        for mover in movers {
            assert!((at(&app, mover).x / speed - 3.0).abs() < 0.1, "{}", at(&app, mover));
        }
        near(app.world().angular_velocity(spinner), Vec3::Y * speed * 50.0, 1e-3);
    }
}

#[test]
fn a_heap_and_a_damped_drifter_still_fall_asleep() {
    let mut app = strict();
    floor(&mut app);
    let spot = |it: u8| {
        Vec3::new(f32::from(it % 3) * 0.4, 0.6 + f32::from(it) * 1.1, f32::from(it % 2) * 0.3)
    };
    let mut all = Vec::from_iter((0..10).map(|it| cube(&mut app, spot(it))));
    let drifter = ball(&mut app, Vec3::Y * 50.0);
    let body = edit::<Rigidbody>(&mut app, drifter);
    (body.gravity_scale, body.linear_damping) = (0.0, 3.0);
    app.world_mut().set_velocity(drifter, Vec3::X).unwrap();
    all.push(drifter);
    run(&mut app, 420);
    assert!(all.iter().all(|&it| app.world().is_sleeping(it)));
}

/// A small continuous bullet, and a thin continuous target at `distance`.
fn range(distance: f32, speeds: [f32; 2], is_trigger: bool) -> (App, [Entity; 2]) {
    let mut app = weightless();
    let small = SphereCollider { radius: 0.05, ..Default::default() };
    let thin = BoxCollider { is_trigger, ..cuboid(0.05, 4.0, 4.0) };
    let pair = [
        with_body(&mut app, "Bullet", Vec3::ZERO, small),
        with_body(&mut app, "Target", Vec3::X * distance, thin),
    ];
    for (body, speed) in pair.into_iter().zip(speeds) {
        edit::<Rigidbody>(&mut app, body).continuous = true;
        app.world_mut().set_velocity(body, Vec3::X * speed).unwrap();
    }
    (app, pair)
}

#[test]
fn continuous_bodies_hit_each_other() {
    for speeds in [[100.0, 0.0], [100.0, -100.0], [300.0, 40.0]] {
        for distance in (0..10).map(|it| 5.0 + it as f32 * 0.17) {
            let (mut app, [bullet, target]) = range(distance, speeds, false);
            let heard = Heard::by(&mut app, target);
            run(&mut app, 10);
            assert!(at(&app, bullet).x < at(&app, target).x, "{speeds:?} {distance}");
            near(heard.edges()[0].1.relative_velocity, Vec3::X * (speeds[0] - speeds[1]), 0.1);
            let momentum = app.world().velocity(bullet) + app.world().velocity(target);
            near(momentum, Vec3::X * (speeds[0] + speeds[1]), 0.1);
        }
    }
}

#[test]
fn a_continuous_trigger_reports_a_continuous_bullet() {
    let (mut app, [bullet, target]) = range(5.8, [100.0, 0.0], true);
    let heard = Heard::by(&mut app, target);
    run(&mut app, 6);
    near(at(&app, bullet), Vec3::X * 10.0, 1e-3);
    assert_eq!(heard.phases(), [Enter, Exit]);
}

#[test]
fn a_speed_is_kept_or_refused() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    let ball = ball(&mut app, Vec3::ZERO);
    edit::<Rigidbody>(&mut app, ball).gravity_scale = 0.0;
    app.world_mut().set_velocity(ball, Vec3::X * 900.0).unwrap();
    assert_eq!(code(app.world_mut().set_velocity(ball, Vec3::X * 2e6)), 2604);
    run(&mut app, 60);
    near(at(&app, ball), Vec3::X * 900.0, 0.01);
    assert_eq!((app.world().velocity(ball), log.take()), (Vec3::X * 900.0, vec![]));

    app.world_mut().add_impulse(ball, Vec3::X * 1e9).unwrap();
    run(&mut app, 30);
    assert!(matches!(&log.take()[..], [it] if it.starts_with("IGX-2604") && it.contains("Ball")));
}

#[test]
fn a_stack_that_starts_asleep_stays_put_until_its_support_moves_or_goes() {
    let losses: [fn(&mut App, Entity); 5] = [
        |app, it| app.world_mut().destroy(it),
        |app, it| app.world_mut().set_active(it, false).unwrap(),
        |app, it| app.world_mut().teleport(it, Vec3::X * 50.0).unwrap(),
        |app, it| transform(app, it).local_position.y -= 0.9,
        |app, it| edit::<BoxCollider>(app, it).is_trigger = true,
    ];
    for (lose, support) in losses.into_iter().flat_map(|it| [floor, platform].map(|on| (it, on))) {
        let mut app = strict();
        let support = support(&mut app);
        run(&mut app, 40);
        let stack = [0.5, 1.5].map(|y| cube(&mut app, Vec3::Y * y));
        stack.iter().for_each(|&it| edit::<Rigidbody>(&mut app, it).start_asleep = true);
        for _ in 0..10 {
            run(&mut app, 1);
            near(at(&app, stack[1]), Vec3::Y * 1.5, 0.003);
        }
        if app.world().get::<Rigidbody>(support).is_none() {
            assert!(app.world().is_sleeping(stack[0]) && at(&app, stack[1]) == Vec3::Y * 1.5);
        }
        run(&mut app, 40);
        assert!(app.world().is_sleeping(stack[1]));
        lose(&mut app, support);
        run(&mut app, 30);
        assert!(at(&app, stack[1]).y < 0.7, "{}", at(&app, stack[1]));
    }
}

#[test]
fn a_sleeping_stack_that_is_woken_by_a_blow_does_not_sink() {
    let mut app = strict();
    floor(&mut app);
    let stack = [0.5, 1.5].map(|y| cube(&mut app, Vec3::Y * y));
    stack.iter().for_each(|&it| edit::<Rigidbody>(&mut app, it).start_asleep = true);
    ball(&mut app, Vec3::Y * 2.6);
    for _ in 0..30 {
        run(&mut app, 1);
        near(at(&app, stack[0]), Vec3::Y * 0.5, 0.006);
    }
}

#[test]
fn a_small_body_does_not_fall_through_a_kinematic_mesh() {
    for speed in [8.0, 25.0] {
        let mut app = strict();
        let mesh = app.world().assets().add(Mesh::ground(30.0, 30.0));
        let deck =
            with_body(&mut app, "Deck", Vec3::ZERO, MeshCollider { mesh, ..Default::default() });
        edit::<Rigidbody>(&mut app, deck).body_type = BodyType::Kinematic;
        let balls = Vec::from_iter((0..10).map(|it| {
            let (x, small) = (it as f32, SphereCollider { radius: 0.1, ..Default::default() });
            with_body(&mut app, "Ball", Vec3::new(x, 1.0 + x * 0.041, 0.3), small)
        }));
        balls.iter().for_each(|&it| app.world_mut().set_velocity(it, Vec3::NEG_Y * speed).unwrap());
        run(&mut app, 40);
        balls
            .iter()
            .for_each(|&it| assert!((at(&app, it).y - 0.1).abs() < 0.02, "{}", at(&app, it)));
    }
}
