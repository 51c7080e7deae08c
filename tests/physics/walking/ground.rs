//! Standing still, keeping to the ground, and leaving it.

use ignifx::prelude::*;

use super::level::*;
use super::walker::*;
use crate::fixture::*;

fn walkers(level: &Level, feet: Vec3) -> impl Iterator<Item = Walker> {
    BUILDS
        .into_iter()
        .flat_map(move |it| PACES.map(|pace| Walker::new(level.build(it), feet, pace)))
}

fn wall(center: Vec3, degrees: f32) -> Block {
    let rotation = Quat::from_rotation_y(degrees.to_radians());
    Block { center, size: Vec3::new(8.0, 12.0, 0.1), rotation }
}

#[test]
fn it_stands_exactly_still_on_a_slope() {
    for mut walker in walkers(&Level::floor_to(-1.0).slope(40.0, 6.0), Vec3::Y * 1.2) {
        let landed = walker.walk(Vec3::ZERO, 0.4);
        near(landed.with_y(0.0), Vec3::ZERO, 1e-6);
        walker.assert_still(Vec3::ZERO);
    }
}

#[test]
fn it_is_exactly_still_when_it_walks_into_a_corner() {
    for (slope, half_angle) in [(0.0, 45.0), (0.0, 15.0), (0.0, 80.0), (20.0, 30.0)] {
        let level = Level::floor_to(0.5).slope(slope, 6.0);
        let level =
            level.with(wall(Vec3::X * 3.0, half_angle)).with(wall(Vec3::X * 3.0, -half_angle));
        for mut walker in walkers(&level, Vec3::Z * 0.1) {
            let velocity = Vec3::new(10.0, 0.0, -0.4);
            let end = walker.walk(velocity, 0.4);
            near(end.with_y(0.0), Vec3::X * (3.0 - 0.5 / half_angle.to_radians().sin()), 1e-3);
            walker.assert_still(velocity);
        }
    }
}

#[test]
fn it_slides_along_a_wall_of_many_blocks_without_catching() {
    let brick = |x: f32| Block::between(Vec3::new(x, 0.0, 0.45), Vec3::new(x + 0.5, 3.0, 1.0));
    let level =
        (0..8).fold(Level::floor_to(9.0), |level, it| level.with(brick(it as f32 / 2.0 - 0.5)));
    for mut walker in walkers(&level, Vec3::ZERO) {
        near(walker.walk(Vec3::new(5.0, 0.0, 5.0), 0.5), Vec3::X * 2.5, 1e-3);
    }
}

#[test]
fn it_keeps_to_the_ground_down_a_slope_at_any_speed() {
    for mut walker in walkers(&Level::floor_to(0.5).slope(-44.0, 4.0).flat(9.0), Vec3::ZERO) {
        near(walker.walk(Vec3::X * 20.0, 0.25), Vec3::new(5.0, -2.779, 0.0), 1e-2);
        assert_eq!(walker.airborne, 0);
    }
}

#[test]
fn it_leaves_the_ground_once_at_a_drop_and_is_not_pulled_down_it() {
    for speed in [0.5, 8.0] {
        for mut walker in walkers(&Level::floor_to(0.0).step(-0.6, 9.0), Vec3::ZERO) {
            walker.pace.press = 0.0;
            let frames = (walker.pace.rate * (0.4 + 0.5 / speed)) as u32;
            let mut moves: Vec<_> = (0..frames)
                .map(|_| (walker.stride(Vec3::X * speed).grounded, walker.feet().y))
                .collect();
            moves.dedup_by_key(|it| it.0);
            let [.., (false, left_at), (true, _)] = moves[..] else { panic!("{moves:?}") };
            assert!(moves.len() <= 3 && left_at > -0.17, "{speed}, {:?}: {moves:?}", walker.pace);
        }
    }
}

#[test]
fn it_walks_along_a_gully_whose_sides_are_too_steep() {
    let side = |degrees: f32| {
        let rotation = Quat::from_rotation_z(0.2) * Quat::from_rotation_x(degrees.to_radians());
        Block { center: Vec3::ZERO, size: Vec3::new(20.0, 0.01, 9.0), rotation }
    };
    let level = Level { blocks: vec![side(60.0), side(-60.0)], end: Vec2::ZERO };
    for mut walker in walkers(&level, Vec3::new(0.0, 0.6, 0.02)) {
        let start = walker.walk(Vec3::ZERO, 0.4);
        walker.assert_still(Vec3::ZERO);
        let end = walker.walk(Vec3::new(4.0, 0.0, 1.0), 0.25);
        near(end - start, Vec3::new(1.0, 0.2_f32.tan(), 0.0), 1e-2);
    }
}

#[test]
fn it_slides_down_a_steep_slope_however_it_pushes_at_it() {
    for mut walker in walkers(&Level::floor_to(-1.0).slope(50.0, 3.0), Vec3::Y * 1.5) {
        assert!(walker.walk(Vec3::X * 4.0, 0.9).y < 1e-3, "{:?}", walker.pace);
    }
}

#[test]
fn one_without_gravity_follows_the_ground_too() {
    let mut app =
        Level::floor_to(0.5).step(0.2, 1.0).slope(-20.0, 2.0).flat(3.0).build(Build::Mesh);
    let hero = place(&mut app, "Hero", Vec3::Y * 0.98, CharacterController::default());
    for _ in 0..50 {
        assert!(app.world_mut().move_character(hero, Vec3::X * 0.1).unwrap().grounded);
    }
    near(at(&app, hero), Vec3::new(5.0, 0.95 + 0.2 - 0.684, 0.0), 1e-3);
}

#[test]
fn one_that_starts_sunk_in_a_floor_of_tiles_comes_up_out_of_it() {
    let level = Level::floor_to(-0.2).flat(0.3).flat(3.0);
    for mut walker in walkers(&level, Vec3::NEG_Y * 0.95) {
        walker.stride(Vec3::ZERO);
        near(walker.feet(), Vec3::ZERO, 1e-3);
    }
}

#[test]
fn those_that_start_at_one_place_part_sideways() {
    let mut app = Level::floor_to(4.0).build(Build::Boxes);
    let pair =
        [0, 1].map(|_| place(&mut app, "Twin", Vec3::Y * 0.95, CharacterController::default()));
    pair.iter().for_each(|&it| _ = app.world_mut().move_character(it, Vec3::NEG_Y * 0.01).unwrap());
    let apart = at(&app, pair[0]) - at(&app, pair[1]);
    assert!(apart.y.abs() < 1e-3 && apart.length() > 0.84, "{apart}");
}

#[test]
fn one_long_move_stops_at_a_thin_wall() {
    for build in BUILDS {
        for feet in [Vec3::ZERO, Vec3::Y] {
            let level = Level::floor_to(9.0).with(Block::across([8.0, 0.0], [8.001, 4.0]));
            let mut walker = Walker::new(level.build(build), feet, USUAL);
            walker.app.world_mut().move_character(walker.entity, Vec3::X * 1e9).unwrap();
            near(walker.feet(), feet + Vec3::X * 7.55, 1e-3);
        }
    }
}

#[test]
fn it_stands_and_walks_on_a_dynamic_body_without_dragging_it() {
    let mut app = Level::floor_to(9.0).build(Build::Boxes);
    let raft = with_body(&mut app, "Raft", Vec3::new(1.0, 0.25, 0.0), cuboid(4.0, 0.5, 2.0));
    let mut walker = Walker::new(app, Vec3::Y * 0.6, USUAL);
    (0..20).for_each(|_| _ = walker.frame(Vec3::ZERO));
    assert!((0..60).all(|_| walker.frame(Vec3::X * 2.0).grounded));
    near(walker.feet(), Vec3::new(2.0, 0.5, 0.0), 0.02);
    near(at(&walker.app, raft), Vec3::new(1.0, 0.25, 0.0), 0.02);
}

#[test]
fn it_pushes_a_heavy_body_about_as_hard_at_any_frame_rate() {
    let pushed = [30.0, 60.0, 240.0].map(|rate| {
        let mut app = Level::floor_to(9.0).build(Build::Boxes);
        let load = with_body(&mut app, "Load", Vec3::new(1.45, 0.5, 0.0), cuboid(2.0, 1.0, 2.0));
        edit::<Rigidbody>(&mut app, load).mass = 800.0;
        let mut walker = Walker::new(app, Vec3::ZERO, Pace { rate, press: 2.0 });
        (0..rate as u32).for_each(|_| _ = walker.frame(Vec3::X * 2.0));
        at(&walker.app, load).x - 1.45
    });
    assert!(pushed.iter().all(|it| *it > 0.3 && (it / pushed[1] - 1.0).abs() < 0.3), "{pushed:?}");
}

#[test]
fn a_jump_goes_on_when_each_frame_has_a_vertical_move_and_a_sideways_one() {
    let mut app = Level::floor_to(4.0).build(Build::Boxes);
    let hero = place(&mut app, "Hero", Vec3::Y * 0.95, CharacterController::default());
    for part in [Vec3::X, Vec3::Y].repeat(10) {
        app.world_mut().move_character(hero, part * 0.02).unwrap();
    }
    near(at(&app, hero), Vec3::new(0.2, 1.15, 0.0), 1e-4);
}

#[test]
fn a_block_that_comes_down_on_it_does_not_lift_it() {
    let mut app = Level::floor_to(4.0).build(Build::Boxes);
    let block = with_body(&mut app, "Crusher", Vec3::Y * 3.0, cuboid(4.0, 1.0, 4.0));
    edit::<Rigidbody>(&mut app, block).body_type = BodyType::Kinematic;
    let stamp = tween!(Transform.local_position.y => 0.5, 0.5).loops(1).yoyo();
    app.world_mut().tween(stamp.on(block)).unwrap();
    let mut walker = Walker::new(app, Vec3::ZERO, USUAL);
    (0..70).for_each(|_| _ = walker.frame(Vec3::ZERO));
    assert!(walker.highest < 1e-3, "{}", walker.highest);
}

#[test]
fn one_that_grows_from_nothing_waits_and_then_walks() {
    let mut walker = Walker::new(Level::floor_to(4.0).build(Build::Boxes), Vec3::ZERO, USUAL);
    transform(&mut walker.app, walker.entity).local_scale = Vec3::ZERO;
    assert_eq!(walker.walk(Vec3::X, 0.1), Vec3::ZERO);
    transform(&mut walker.app, walker.entity).local_scale = Vec3::ONE;
    near(walker.walk(Vec3::X, 0.5), Vec3::X * 0.5, 1e-3);
}
