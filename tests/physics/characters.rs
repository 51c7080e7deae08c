//! The character controller.

use ignifx::ContactPhase::{Enter, Exit, Stay};
use ignifx::prelude::*;
use ignifx_tests::{DT, code, run};

use crate::fixture::*;

/// A floor, and a character whose position is that of its feet.
fn standing() -> (App, Entity) {
    let mut app = strict();
    floor(&mut app);
    let capsule = CharacterController { center: Vec3::Y * 0.9, ..Default::default() };
    let hero = place(&mut app, "Hero", Vec3::ZERO, capsule);
    (app, hero)
}

/// Walks for some frames, pressing down as gravity would.
fn walk(app: &mut App, hero: Entity, velocity: Vec3, frames: u32) {
    for _ in 0..frames {
        app.world_mut().move_character(hero, (velocity - Vec3::Y * 2.0) * DT).unwrap();
        run(app, 1);
    }
}

#[test]
fn it_walks_along_the_floor_and_slides_along_a_wall() {
    let (mut app, hero) = standing();
    place(&mut app, "Wall", Vec3::X * 2.5, cuboid(1.0, 8.0, 40.0));
    walk(&mut app, hero, Vec3::new(3.0, 0.0, 3.0), 60);
    near(at(&app, hero), Vec3::new(1.55, 0.03, 3.0), 0.06);
    assert!(app.world().is_grounded(hero));
}

#[test]
fn a_move_says_how_far_it_got() {
    let (mut app, hero) = standing();
    place(&mut app, "Ceiling", Vec3::Y * 3.5, cuboid(9.0, 1.0, 9.0));
    let up = app.world_mut().move_character(hero, Vec3::Y * 5.0).unwrap();
    near(up.displacement, Vec3::Y * 1.15, 0.01);
    assert_eq!((up.grounded, up.hit_ceiling), (false, true));
    let down = app.world_mut().move_character(hero, Vec3::Y * -5.0).unwrap();
    near(at(&app, hero), Vec3::Y * 0.05, 0.01);
    assert_eq!((down.grounded, down.hit_ceiling), (true, false));
}

#[test]
fn it_climbs_only_steps_within_its_step_offset() {
    for (height, climbs) in [(0.25, true), (0.6, false)] {
        let (mut app, hero) = standing();
        place(&mut app, "Step", Vec3::X * 6.0, cuboid(10.0, height * 2.0, 10.0));
        walk(&mut app, hero, Vec3::X * 3.0, 60);
        assert_eq!(at(&app, hero).x > 2.0, climbs, "{height}: {}", at(&app, hero));
    }
}

#[test]
fn it_climbs_only_slopes_within_its_limit() {
    for (limit, climbs) in [(45.0, true), (20.0, false)] {
        let (mut app, hero) = standing();
        edit::<CharacterController>(&mut app, hero).slope_limit = limit;
        let ramp = place(&mut app, "Ramp", Vec3::X * 2.0, cuboid(20.0, 0.1, 10.0));
        transform(&mut app, ramp).set_local_rotation_2d(30.0);
        walk(&mut app, hero, Vec3::X * 3.0, 120);
        assert_eq!(at(&app, hero).y > 0.8, climbs, "{limit}: {}", at(&app, hero));
    }
}

#[test]
fn it_stands_only_on_slopes_within_its_limit_and_slides_down_the_rest() {
    for (degrees, stands) in [(40.0, true), (50.0, false), (75.0, false)] {
        let mut app = strict();
        let slope = place(&mut app, "Slope", Vec3::ZERO, cuboid(40.0, 0.1, 10.0));
        transform(&mut app, slope).set_local_rotation_2d(degrees);
        let hero = place(&mut app, "Hero", Vec3::Y * 3.0, CharacterController::default());
        walk(&mut app, hero, Vec3::ZERO, 120);
        assert_eq!(app.world().is_grounded(hero), stands, "{degrees}");
        assert_eq!(at(&app, hero).x > -0.3, stands, "{degrees}: {}", at(&app, hero));
    }
}

#[test]
fn it_stands_on_the_edge_of_a_ledge_and_in_a_cleft_between_steep_slopes() {
    let mut app = strict();
    place(&mut app, "Ledge", Vec3::Z * 20.0, BoxCollider::default());
    for degrees in [-65.0, 65.0] {
        let side = place(&mut app, "Side", Vec3::ZERO, cuboid(20.0, 0.1, 10.0));
        transform(&mut app, side).set_local_rotation_2d(degrees);
    }
    for (start, drop) in [(Vec3::new(0.86, 1.2, 20.0), 0.01), (Vec3::Y * 3.0, 3.0)] {
        let hero = place(&mut app, "Hero", start, CharacterController::default());
        let made = app.world_mut().move_character(hero, Vec3::NEG_Y * drop).unwrap();
        assert!(made.grounded, "{start}: {made:?}");
    }
}

#[test]
fn it_fires_triggers_and_stays_in_them_while_it_stands() {
    let (mut app, hero) = standing();
    let zone = zone(&mut app, Vec3::X * 3.0);
    let heard = Heard::by(&mut app, zone);
    walk(&mut app, hero, Vec3::X * 3.0, 60);
    walk(&mut app, hero, Vec3::ZERO, 200);
    assert_eq!(heard.phases(), [Enter]);
    walk(&mut app, hero, Vec3::ZERO, 1);
    assert_eq!(heard.take()[0].0, Stay);
    walk(&mut app, hero, Vec3::X * 3.0, 60);
    assert_eq!(heard.phases(), [Exit]);
}

#[test]
fn the_ground_gives_it_one_contact_with_a_normal_that_points_up() {
    let (mut app, hero) = standing();
    transform(&mut app, hero).local_position.y = 0.5;
    let heard = Heard::by(&mut app, hero);
    walk(&mut app, hero, Vec3::X * 3.0, 120);
    let [(Enter, contact)] = heard.edges()[..] else { panic!("not one enter") };
    near(contact.normal, Vec3::Y, 1e-3);
}

#[test]
fn it_pushes_a_crate() {
    let (mut app, hero) = standing();
    let cube = cube(&mut app, Vec3::new(1.5, 0.5, 0.0));
    edit::<Rigidbody>(&mut app, cube).mass = 10.0;
    walk(&mut app, hero, Vec3::X * 2.0, 90);
    assert!(at(&app, cube).x > 3.6, "{}", at(&app, cube));
}

#[test]
fn it_rides_a_moving_platform() {
    for velocity in [Vec3::X, Vec3::Y, Vec3::NEG_Y] {
        let (mut app, hero) = standing();
        let platform = with_body(&mut app, "Platform", Vec3::Y * 4.5, cuboid(3.0, 1.0, 3.0));
        edit::<Rigidbody>(&mut app, platform).body_type = BodyType::Kinematic;
        transform(&mut app, hero).local_position.y = 5.05;
        walk(&mut app, hero, Vec3::ZERO, 2);
        for _ in 0..120 {
            transform(&mut app, platform).local_position += velocity * DT;
            walk(&mut app, hero, Vec3::ZERO, 1);
        }
        near(at(&app, hero), Vec3::Y * 5.05 + velocity * 2.0, 0.1);
    }
}

#[test]
fn it_passes_through_ignored_layers_and_teleports_through_anything() {
    let (mut app, hero) = standing();
    let ghostly = place(&mut app, "Veil", Vec3::X * 2.0, cuboid(1.0, 8.0, 8.0));
    place(&mut app, "Wall", Vec3::X * 5.5, cuboid(1.0, 8.0, 8.0));
    let world = app.world_mut();
    world.set_layer(ghostly, 8).unwrap();
    world.resource_mut::<ignifx::physics::PhysicsSettings>().set_layers_collide(0, 8, false);
    walk(&mut app, hero, Vec3::X * 6.0, 60);
    near(at(&app, hero), Vec3::X * 4.55, 0.07);
    transform(&mut app, hero).local_position.x = 10.0;
    walk(&mut app, hero, Vec3::ZERO, 1);
    near(at(&app, hero), Vec3::X * 10.0, 0.07);
}

#[test]
fn it_stays_grounded_when_its_parent_moves_but_not_when_it_teleports() {
    let (mut app, hero) = standing();
    let raft = app.world_mut().spawn("Raft");
    app.world_mut().set_parent(hero, Some(raft)).unwrap();
    walk(&mut app, hero, Vec3::ZERO, 2);
    transform(&mut app, raft).local_position.x += 0.1;
    run(&mut app, 1);
    assert!(app.world().is_grounded(hero));
    transform(&mut app, hero).local_position.y = 9.0;
    run(&mut app, 1);
    assert!(!app.world().is_grounded(hero));
}

#[test]
fn a_bad_move_is_refused() {
    let (mut app, hero) = standing();
    let ball = ball(&mut app, Vec3::Y * 9.0);
    let world = app.world_mut();
    assert_eq!(code(world.move_character(hero, Vec3::NAN)), 2604);
    assert_eq!(code(world.move_character(ball, Vec3::X)), 2605);
    assert_eq!(code(world.add_force(hero, Vec3::X)), 2605);
    world.set_active(hero, false).unwrap();
    assert_eq!(code(world.move_character(hero, Vec3::X)), 2605);
}

#[test]
fn it_neither_sinks_nor_stumbles_on_a_floor_of_any_size() {
    for (width, turn) in [(40.0, 0.0), (40.0, 0.7), (2000.0, 0.0), (2000.0, 2.1)] {
        let mut app = strict();
        let ground = place(&mut app, "Ground", Vec3::Y * -0.1, cuboid(width, 0.2, width));
        transform(&mut app, ground).local_rotation = Quat::from_rotation_y(turn);
        let hero = place(&mut app, "Hero", Vec3::Y, CharacterController::default());
        walk(&mut app, hero, Vec3::ZERO, 5);
        let heard = Heard::by(&mut app, hero);
        for frame in 0..300 {
            let heading = Quat::from_rotation_y(frame as f32 * 0.03);
            transform(&mut app, hero).local_rotation = heading;
            let stride = heading * Vec3::Z * 0.08;
            let made = app.world_mut().move_character(hero, stride - Vec3::Y * 0.03).unwrap();
            near(made.displacement, stride, 1e-3);
            assert!(made.grounded && (at(&app, hero).y - 0.95).abs() < 1e-3, "{width} {frame}");
            run(&mut app, 1);
        }
        assert_eq!(heard.phases(), [Enter], "{width} {turn}");
    }
}
