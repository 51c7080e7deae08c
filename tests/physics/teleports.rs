//! Teleports, and switching off and on between two steps.

use ignifx::ContactPhase::{Enter, Exit};
use ignifx::prelude::*;
use ignifx_tests::{DT, Log, code, run};

use crate::fixture::*;
use crate::kinematic::{By, Motor, hero, platform};

/// Switches something of an entity's off and on, or the reverse.
type Switch = fn(&mut World, Entity, bool);

const SWITCHES: [Switch; 3] = [
    |world, it, on| world.set_active(it, on).unwrap(),
    |world, it, on| world.set_active(world.parent(it).unwrap(), on).unwrap(),
    |world, it, on| world.set_enabled(world.find::<Rigidbody>(it).unwrap(), on).unwrap(),
];

fn give_a_parent(app: &mut App, entity: Entity) -> Entity {
    let parent = app.world_mut().spawn("Parent");
    app.world_mut().set_parent(entity, Some(parent)).unwrap();
    parent
}

/// Has `lift` take a platform up by `height`, and checks that its riders are simply left behind.
#[track_caller]
fn leaves_its_riders(height: f32, frame: f32, lift: impl Fn(&mut World, Entity, Vec3)) {
    let mut app = strict();
    let platform = platform(&mut app);
    give_a_parent(&mut app, platform);
    let (cargo, hero) = (cube(&mut app, Vec3::Y * 0.5), hero(&mut app, By::Update, Vec3::X * 2.0));
    run(&mut app, 45);
    lift(app.world_mut(), platform, Vec3::Y * (height - 0.5));
    for _ in 0..(0.2 / frame) as u32 {
        app.step(frame).unwrap();
        assert_eq!(app.world().velocity(platform), Vec3::ZERO);
        assert!(app.world().velocity(cargo).y < 0.001);
        assert!(app.world().drawn_pose(hero).unwrap().position().y < 1.0);
    }
    assert!(at(&app, cargo).y < 0.4);
    near(at(&app, platform), Vec3::Y * (height - 0.5), 1e-5);
}

#[test]
fn a_platform_from_a_pool_is_simply_there() {
    for (switch, looks) in SWITCHES.into_iter().zip([false, true, false]) {
        leaves_its_riders(5.0, DT, |world, it, to| {
            switch(world, it, false);
            world.pose_mut(it).unwrap().set_position(to);
            if looks {
                world.raycast(Vec3::X * 50.0, Vec3::X, 1.0, Filter::default()).unwrap();
            }
            switch(world, it, true);
        });
    }
}

#[test]
fn a_teleport_or_a_huge_jump_leaves_riders_behind() {
    for frame in [0.05, DT, 1.0 / 240.0] {
        leaves_its_riders(4.0, frame, |world, it, to| world.teleport(it, to).unwrap());
        leaves_its_riders(4.0, frame, |world, it, to| world.pose_mut(it).unwrap().set_position(to));
    }
    leaves_its_riders(4.0, DT, |world, it, _| {
        world.teleport(world.parent(it).unwrap(), Vec3::Y * 4.0).unwrap();
    });
}

#[test]
fn even_a_short_teleport_or_switch_drags_nothing_along() {
    let hops: [fn(&mut World, Entity, Vec3); 3] = [
        |world, it, to| world.teleport(it, to).unwrap(),
        |world, it, to| {
            let collider = world.find::<BoxCollider>(it).unwrap();
            world.set_enabled(collider, false).unwrap();
            world.pose_mut(it).unwrap().set_position(to);
            world.set_enabled(collider, true).unwrap();
        },
        |world, it, to| {
            SWITCHES[0](world, it, false);
            SWITCHES[0](world, it, true);
            world.pose_mut(it).unwrap().set_position(to);
        },
    ];
    for hop in hops {
        let mut app = strict();
        let platform = platform(&mut app);
        let riders =
            [cube(&mut app, Vec3::Y * 0.5), hero(&mut app, By::FixedUpdate, Vec3::X * 2.0)];
        run(&mut app, 10);
        let before = riders.map(|it| at(&app, it));
        hop(app.world_mut(), platform, Vec3::new(0.5, -0.5, 0.0));
        for _ in 0..5 {
            run(&mut app, 1);
            let drawn = |it| app.world().drawn_pose(it).unwrap().position();
            (0..2).for_each(|it| near(drawn(riders[it]), before[it], 0.003));
            assert_eq!(app.world().velocity(platform), Vec3::ZERO);
        }
    }
}

#[test]
fn a_body_that_keeps_going_fast_is_not_taken_for_teleporting() {
    for by in [By::Update, By::FixedUpdate] {
        let mut app = weightless();
        let train = platform(&mut app);
        run(&mut app, 2);
        app.world_mut().add(train, Motor::new(by, Vec3::X * 90.0)).unwrap();
        (0..6).for_each(|_| app.step(0.05).unwrap());
        near(app.world().velocity(train), Vec3::X * 90.0, 2.0);
    }
}

#[test]
fn a_teleport_in_a_step_hits_nothing_and_is_not_drawn_on_the_way() {
    let turn = Quat::from_rotation_y(2.0);
    for body_type in [Some(BodyType::Dynamic), Some(BodyType::Kinematic), None] {
        let mut app = weightless();
        let traveller = match body_type {
            Some(_) => cube(&mut app, Vec3::ZERO),
            None => place(&mut app, "Hero", Vec3::ZERO, CharacterController::default()),
        };
        body_type.inspect(|&it| edit::<Rigidbody>(&mut app, traveller).body_type = it);
        let between = ball(&mut app, Vec3::X * 5.0);
        let heard = Heard::by(&mut app, between);
        run(&mut app, 2);
        let go = move |cx: &mut Ctx| {
            _ = cx.move_character(Vec3::X * 0.1);
            cx.teleport_with_rotation(Vec3::X * 10.0, turn * 3.0).unwrap();
        };
        app.world_mut().add(traveller, Log::default().probe("p").once("fixed_update", go)).unwrap();
        app.step(DT * 1.5).unwrap();
        let drawn = app.world().drawn_pose(traveller).unwrap();
        assert!(drawn.position() == Vec3::X * 10.0 && drawn.rotation().abs_diff_eq(turn, 1e-6));
        near(app.world().velocity(traveller), Vec3::ZERO, 1e-3);
        run(&mut app, 2);
        assert_eq!((at(&app, between), heard.phases()), (Vec3::X * 5.0, vec![]));
    }
}

#[test]
fn a_teleported_dynamic_body_keeps_its_velocity_and_a_bad_teleport_changes_nothing() {
    let mut app = weightless();
    let ball = ball(&mut app, Vec3::ZERO);
    let world = app.world_mut();
    world.set_velocity(ball, Vec3::X).unwrap();
    world.teleport(ball, Vec3::Y).unwrap();
    assert_eq!(code(world.teleport(ball, Vec3::NAN)), 2603);
    assert_eq!(code(world.teleport_with_rotation(ball, Vec3::Z, Quat::IDENTITY * 0.0)), 2603);
    run(&mut app, 60);
    near(at(&app, ball), Vec3::new(1.0, 1.0, 0.0), 1e-4);
    app.world_mut().destroy(ball);
    assert_eq!(code(app.world_mut().teleport(ball, Vec3::X)), 101);
}

#[test]
fn whatever_is_switched_off_and_on_between_steps_exits_and_enters() {
    let collider: Switch =
        |world, it, on| world.set_enabled(world.find::<SphereCollider>(it).unwrap(), on).unwrap();
    for switch in SWITCHES.into_iter().chain([collider]) {
        let mut app = weightless();
        let (zone, ball) = (zone(&mut app, Vec3::ZERO), ball(&mut app, Vec3::ZERO));
        give_a_parent(&mut app, ball);
        let heard = [zone, ball].map(|it| Heard::by(&mut app, it));
        run(&mut app, 2);
        [false, true].into_iter().for_each(|on| switch(app.world_mut(), ball, on));
        run(&mut app, 2);
        assert_eq!(heard.map(|it| it.phases()), [[Enter, Exit, Enter]; 2]);
    }
}

#[test]
fn a_pooled_bullet_that_is_fired_again_at_once_enters_again() {
    let mut app = weightless();
    let (_, bullet) = (zone(&mut app, Vec3::ZERO), ball(&mut app, Vec3::ZERO));
    let heard = Heard::default();
    let ear = heard.ear().on_enter(move |cx, _| cx.set_active(bullet, false).unwrap());
    app.world_mut().add(bullet, ear).unwrap();
    let fire = move |cx: &mut Ctx| cx.set_active(bullet, true).unwrap();
    Log::default().probe("gun").on("update", fire).spawn(app.world_mut());
    run(&mut app, 3);
    assert_eq!(heard.phases(), [Enter, Exit, Enter, Exit, Enter]);
}

#[test]
fn a_sharp_tween_is_not_taken_for_a_teleport() {
    for rate in [20.0, 30.0, 60.0] {
        let mut app = strict();
        let (platform, hero) = (platform(&mut app), hero(&mut app, By::FixedUpdate, Vec3::ZERO));
        run(&mut app, 5);
        let dash = tween!(Transform.local_position.x => 6.0, 1.0).ease(Ease::ExpoOut);
        app.world_mut().tween(dash.on(platform)).unwrap();
        (0..rate as u32 + 4).for_each(|_| app.step(1.0 / rate).unwrap());
        near(at(&app, hero), Vec3::new(6.0, 0.95, 0.0), 0.01);
    }
}

#[test]
fn a_character_keeps_its_footing_when_it_is_nudged_and_loses_it_when_it_teleports() {
    let mut app = strict();
    let (platform, hero) = (platform(&mut app), hero(&mut app, By::FixedUpdate, Vec3::ZERO));
    edit::<Motor>(&mut app, hero).velocity.z = 1.0;
    run(&mut app, 2);
    app.world_mut().add(platform, Motor::new(By::Update, Vec3::X * 2.0)).unwrap();
    for _ in 0..60 {
        run(&mut app, 1);
        transform(&mut app, hero).local_position.z = 0.0;
    }
    near(at(&app, hero), Vec3::new(2.0, 0.95, 0.0), 0.05);
    app.world_mut().teleport(hero, Vec3::Y * 9.0).unwrap();
    assert!(!app.world().is_grounded(hero));
}
