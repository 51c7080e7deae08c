//! The six callbacks.

use ignifx::ContactPhase::{Enter, Exit, Stay};
use ignifx::prelude::*;
use ignifx_tests::{DT, Log, run};

use crate::fixture::*;

#[component]
struct PlayerHealth {
    #[field(default = 3)]
    lives: i32,
}

/// Dies when the player lands on it, and hurts the player otherwise.
#[script]
struct Stompable {}

#[script]
impl Stompable {
    fn on_collision_enter(&mut self, cx: &mut Ctx, contact: &Contact) {
        let Some(player) = cx.world_mut().get_mut::<PlayerHealth>(contact.other) else { return };
        if contact.normal.y < -0.7 {
            cx.destroy_entity();
        } else {
            player.lives -= 1;
        }
    }
}

#[test]
fn landing_on_an_enemy_stomps_it_and_running_into_it_hurts() {
    for enemy_first in [true, false] {
        for (from, stomped) in [(Vec3::Y, true), (Vec3::X, false), (Vec3::NEG_Y, false)] {
            let mut app = weightless();
            let mut pair = [Vec3::ZERO, from * 2.0];
            pair.rotate_left(usize::from(!enemy_first));
            let mut pair = pair.map(|position| cube(&mut app, position));
            pair.rotate_left(usize::from(!enemy_first));
            let ([enemy, player], world) = (pair, app.world_mut());
            world.add(enemy, Stompable::default()).unwrap();
            world.add(player, PlayerHealth::default()).unwrap();
            world.set_velocity(player, from * -5.0).unwrap();
            run(&mut app, 16);
            assert_eq!(app.world().is_alive(enemy), !stomped);
            assert_eq!(edit::<PlayerHealth>(&mut app, player).lives, if stomped { 3 } else { 2 });
        }
    }
}

#[test]
fn each_side_sees_the_contact_from_its_own_entity() {
    let mut app = weightless();
    let (floor, ball) = (floor(&mut app), ball(&mut app, Vec3::new(3.0, 1.0, 0.0)));
    edit::<Rigidbody>(&mut app, ball).mass = 2.0;
    let (of_floor, of_ball) = (Heard::by(&mut app, floor), Heard::by(&mut app, ball));
    app.world_mut().set_velocity(ball, Vec3::Y * -6.0).unwrap();
    run(&mut app, 10);

    let (phase, contact) = of_ball.take()[0];
    assert_eq!((phase, contact.entity, contact.other), (Enter, ball, floor));
    assert_eq!(contact.other_collider, app.world().find::<BoxCollider>(floor).unwrap().id());
    near(contact.normal, Vec3::Y, 1e-4);
    near(contact.point, Vec3::X * 3.0, 1e-3);
    near(contact.relative_velocity, Vec3::Y * 6.0, 1e-4);
    assert!((contact.normal_impulse - 12.0).abs() < 0.5, "{}", contact.normal_impulse);
    let (_, mirrored) = of_floor.take()[0];
    assert_eq!(mirrored, contact.flipped());
    near(mirrored.normal, Vec3::NEG_Y, 1e-4);
}

#[test]
fn stay_runs_each_step_while_either_body_is_awake() {
    let mut app = strict();
    let (floor, cube) = (floor(&mut app), cube(&mut app, Vec3::Y * 0.5));
    let heard = Heard::by(&mut app, floor);
    run(&mut app, 10);
    let all = heard.take();
    let phases: Vec<_> = all.iter().map(|it| it.0).collect();
    assert_eq!(phases, [[Enter].as_slice(), &[Stay; 9]].concat());
    assert!((all[9].1.normal_impulse - 9.81 * DT).abs() < 0.01, "{:?}", all[9]);
    near(all[9].1.point, Vec3::ZERO, 0.01);

    run(&mut app, 200);
    assert_eq!(heard.edges(), []);
    run(&mut app, 10);
    assert_eq!(heard.take(), []);
    app.world_mut().wake_body(cube).unwrap();
    run(&mut app, 2);
    assert_eq!(heard.take().iter().map(|it| it.0).collect::<Vec<_>>(), [Stay; 2]);
    app.world_mut().set_velocity(cube, Vec3::Y * 5.0).unwrap();
    run(&mut app, 5);
    assert_eq!(heard.phases(), [Exit]);
}

#[test]
fn contacts_come_after_every_fixed_update_and_only_in_fixed_steps() {
    let (mut app, log) = (strict(), Log::default());
    floor(&mut app);
    let cube = cube(&mut app, Vec3::Y * 0.5);
    let noted = log.clone();
    let ear = Heard::default().ear().on_enter(move |_, _| noted.push("enter"));
    app.world_mut().add(cube, ear).unwrap();
    log.spawn(app.world_mut(), "later");
    let mut frame = || {
        app.step(DT * 0.6).unwrap();
        log.take_only(&["fixed_update", ".update", "enter"])
    };
    assert_eq!(frame(), ["later.update"]);
    assert_eq!(frame(), ["later.fixed_update", "enter", "later.update"]);
}

#[test]
fn a_trigger_reports_both_ways_and_stops_nothing() {
    let mut app = weightless();
    let (zone, ball) = (zone(&mut app, Vec3::ZERO), ball(&mut app, Vec3::X * -3.0));
    let (of_zone, of_ball) = (Heard::by(&mut app, zone), Heard::by(&mut app, ball));
    app.world_mut().set_velocity(ball, Vec3::X * 6.0).unwrap();
    run(&mut app, 60);
    near(at(&app, ball), Vec3::X * 3.0, 1e-3);
    assert!(of_zone.take().len() > 25);
    let [(Enter, enter), (Exit, exit)] = of_ball.edges()[..] else { panic!("no enter and exit") };
    assert_eq!((enter.other, enter.is_trigger, enter.normal_impulse), (zone, true, 0.0));
    near(enter.normal, Vec3::NEG_X, 1e-3);
    near(enter.point, Vec3::NEG_X, 0.15);
    near(enter.relative_velocity, Vec3::X * -6.0, 1e-4);
    near(exit.normal, Vec3::X, 1e-3);
}

#[test]
fn a_kinematic_body_fires_triggers_but_does_not_collide_with_walls() {
    let mut app = strict();
    zone(&mut app, Vec3::ZERO);
    place(&mut app, "Wall", Vec3::ZERO, BoxCollider::default());
    let mover = ball(&mut app, Vec3::X * -3.0);
    edit::<Rigidbody>(&mut app, mover).body_type = BodyType::Kinematic;
    let heard = Heard::by(&mut app, mover);
    for _ in 0..60 {
        transform(&mut app, mover).local_position.x += 0.1;
        run(&mut app, 1);
    }
    let edges: Vec<_> = heard.edges().iter().map(|(phase, it)| (*phase, it.is_trigger)).collect();
    assert_eq!(edges, [(Enter, true), (Exit, true)]);
}

#[test]
fn a_bullet_that_crosses_a_trigger_within_one_step_enters_and_exits() {
    let mut app = weightless();
    let (zone, bullet) = (zone(&mut app, Vec3::X * 7.5), ball(&mut app, Vec3::ZERO));
    edit::<Rigidbody>(&mut app, bullet).continuous = true;
    let heard = Heard::by(&mut app, zone);
    app.world_mut().set_velocity(bullet, Vec3::X * 300.0).unwrap();
    run(&mut app, 4);
    assert_eq!(heard.take().iter().map(|it| it.0).collect::<Vec<_>>(), [Enter, Exit]);
}

#[test]
fn exit_runs_when_a_sleeper_is_disabled_removed_or_destroyed() {
    let endings: [fn(&mut World, Entity); 5] = [
        |world, it| world.destroy(it),
        |world, it| world.destroy_immediate(it).unwrap(),
        |world, it| world.set_active(it, false).unwrap(),
        |world, it| assert!(world.remove::<BoxCollider>(it)),
        |world, it| world.set_enabled(world.find::<BoxCollider>(it).unwrap(), false).unwrap(),
    ];
    for end in endings {
        let mut app = strict();
        let (floor, zone) = (floor(&mut app), zone(&mut app, Vec3::Y * 1.2));
        let cube = cube(&mut app, Vec3::Y * 0.5);
        let ears = [Heard::by(&mut app, floor), Heard::by(&mut app, zone)];
        run(&mut app, 200);
        end(app.world_mut(), cube);
        run(&mut app, 3);
        for heard in ears {
            let edges: Vec<_> = heard.edges().iter().map(|it| (it.0, it.1.other)).collect();
            assert_eq!(edges, [(Enter, cube), (Exit, cube)]);
        }
    }
}

#[test]
fn editing_a_shape_keeps_its_touch_and_making_it_a_trigger_swaps_it() {
    let mut app = strict();
    let (floor, cube) = (floor(&mut app), cube(&mut app, Vec3::Y * 0.5));
    let heard = Heard::by(&mut app, cube);
    run(&mut app, 5);
    edit::<BoxCollider>(&mut app, floor).size.x = 30.0;
    run(&mut app, 5);
    edit::<BoxCollider>(&mut app, floor).is_trigger = true;
    run(&mut app, 5);
    let edges: Vec<_> = heard.edges().iter().map(|(phase, it)| (*phase, it.is_trigger)).collect();
    assert_eq!(edges, [(Enter, false), (Exit, false), (Enter, true)]);
}

#[test]
fn a_script_that_arrives_or_wakes_during_a_touch_gets_its_enter_then() {
    let mut app = strict();
    let (floor, cube) = (floor(&mut app), cube(&mut app, Vec3::Y * 0.5));
    let late = Heard::default();
    let disabled = app.world_mut().add(cube, late.ear()).unwrap();
    app.world_mut().set_enabled(disabled, false).unwrap();
    run(&mut app, 200);
    assert_eq!(late.take(), []);

    app.world_mut().set_enabled(disabled, true).unwrap();
    let added = Heard::by(&mut app, floor);
    run(&mut app, 2);
    assert_eq!((late.phases(), added.phases()), (vec![Enter], vec![Enter]));
    assert!(app.world().is_sleeping(cube));
}

#[test]
fn a_child_collider_reports_to_its_entity_and_its_body() {
    let mut app = strict();
    let floor = floor(&mut app);
    let body = place(&mut app, "Body", Vec3::Y * 1.5, Rigidbody::default());
    let foot = child(&mut app, body, Vec3::NEG_Y, BoxCollider::default());
    run(&mut app, 2);
    let heard = Heard::default();
    for entity in [floor, body, foot] {
        app.world_mut().add(entity, heard.ear()).unwrap();
    }
    run(&mut app, 2);
    let edges: Vec<_> = heard.edges().iter().map(|(_, it)| (it.entity, it.other)).collect();
    assert_eq!(edges, [(floor, body), (foot, floor), (body, floor)]);
}

#[test]
fn a_callback_may_destroy_spawn_push_and_query() {
    let mut app = weightless();
    let (bullet, target) = (ball(&mut app, Vec3::ZERO), ball(&mut app, Vec3::X * 0.99));
    let (of_bullet, of_target) = (Heard::default(), Heard::by(&mut app, target));
    let burst = of_bullet.ear().on_enter(|cx, contact| {
        cx.destroy_entity();
        let shard = cx.build_entity().name("Shard").position(Vec3::Y * 9.0).spawn().unwrap();
        cx.add(shard, SphereCollider::default()).unwrap();
        let found = cx.overlap(Volume::sphere(Vec3::ZERO, 20.0), Filter::default()).unwrap();
        assert_eq!(found, [contact.other, shard]);
        cx.world_mut().set_velocity(contact.other, Vec3::Z).unwrap();
    });
    app.world_mut().add(bullet, burst).unwrap();
    app.step(DT * 3.0).unwrap();
    assert_eq!(of_bullet.phases(), [Enter]);
    assert_eq!(of_target.phases(), [Enter, Exit]);
    near(app.world().velocity(target), Vec3::Z, 1e-5);
}

#[test]
fn a_panicking_callback_is_reported_and_the_others_run() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    let (floor, cube) = (floor(&mut app), cube(&mut app, Vec3::Y * 0.5));
    app.world_mut().add(floor, Heard::default().ear().on_enter(|_, _| panic!("ouch"))).unwrap();
    let heard = Heard::by(&mut app, cube);
    run(&mut app, 3);
    let failures = log.take();
    assert!(failures.len() == 1 && failures[0].contains("Ear::on_collision_enter on \"Floor\""));
    assert_eq!(heard.phases(), [Enter]);
}
