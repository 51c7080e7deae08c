//! What is climbed, and what is not.

use ignifx::prelude::*;

use super::level::*;
use super::walker::*;
use crate::fixture::*;

fn each(level: &Level, check: impl Fn(Walker, &str)) {
    each_with(level, CharacterController::default(), check);
}

fn each_with(level: &Level, settings: CharacterController, check: impl Fn(Walker, &str)) {
    for build in BUILDS {
        for pace in PACES {
            let walker = Walker::with(level.build(build), Vec3::ZERO, pace, settings.clone());
            check(walker, &format!("{build:?}, {pace:?}"));
        }
    }
}

/// It walks to `x` in the time that the distance takes, on the ground all the way.
fn crosses(level: &Level, settings: CharacterController, speed: f32, x: f32) {
    each_with(level, settings, |mut walker, case| {
        let end = walker.walk(Vec3::X * speed, x / speed);
        assert!((end.x - x).abs() < 0.03 + speed / 40.0, "{case}: {end}");
        assert!((end.y - level.end.y).abs() < 1e-3, "{case}: {end}, not {}", level.end);
        assert_eq!(walker.airborne, 0, "{case}");
    });
}

fn stops(level: &Level, settings: CharacterController, speed: f32) {
    each_with(level, settings, |mut walker, case| {
        let end = walker.walk(Vec3::X * speed, 0.6 / speed + 0.1);
        assert!(walker.highest < 1e-3 && end.x < 0.5, "{case}: {end}");
        walker.assert_still(Vec3::X * speed);
    });
}

#[test]
fn jumping_at_a_wall_of_stacked_blocks_gets_no_higher_than_one_jump() {
    for (height, setback) in [(1.0, 0.0), (0.2, 0.002)] {
        each(&Level::floor_to(0.5).stack(12, height, setback), |mut walker, case| {
            walker.jumps = true;
            walker.walk(Vec3::X * 4.0, 1.6);
            let shortfall = JUMP / walker.pace.rate;
            assert!(
                (JUMP_HEIGHT - shortfall..JUMP_HEIGHT).contains(&walker.highest),
                "{case}: {}",
                walker.highest
            );
        });
    }
}

#[test]
fn it_falls_down_such_a_wall_as_through_the_air() {
    for build in BUILDS {
        let level = Level::floor_to(0.5).stack(12, 1.0, 0.0);
        let [pressed, free] = [Vec3::X * 4.0, Vec3::ZERO]
            .map(|steer| Walker::new(level.build(build), Vec3::Y * 10.0, USUAL).walk(steer, 1.3).y);
        assert!((pressed - free).abs() < 1e-3 && free < 2.0, "{build:?}: {pressed}, {free}");
    }
}

#[test]
fn it_goes_up_and_down_stairs_at_its_full_speed() {
    for (rise, tread, speed) in
        [(0.25, 0.3, 4.0), (0.3, 0.15, 10.0), (-0.25, 0.3, 4.0), (-0.3, 0.15, 10.0)]
    {
        crosses(
            &Level::floor_to(0.5).stairs(4, rise, tread).flat(4.0),
            Default::default(),
            speed,
            3.0,
        );
    }
}

#[test]
fn it_climbs_steps_and_slopes_however_slowly() {
    crosses(&Level::floor_to(0.42).step(0.25, 2.0), Default::default(), 0.3, 0.45);
    crosses(&Level::floor_to(0.5).step(0.1, 2.0), Default::default(), 1.5, 0.75);
    crosses(&Level::floor_to(0.2).slope(30.0, 0.6).flat(2.0), Default::default(), 1.0, 0.8);
    crosses(&Level::floor_to(0.2).slope(45.0, 1.0).flat(2.0), Default::default(), 2.0, 1.0);
}

#[test]
fn the_step_offset_is_the_tallest_step_whatever_the_capsule() {
    for (radius, step_offset, slope_limit) in
        [(0.4, 0.3, 45.0), (0.2, 0.5, 45.0), (0.4, 0.05, 45.0), (0.4, 0.3, 85.0)]
    {
        let settings =
            CharacterController { radius, step_offset, slope_limit, ..Default::default() };
        let to = |rise| Level::floor_to(0.5).step(rise, 3.0);
        crosses(&to(step_offset), settings.clone(), 3.0, 0.9);
        stops(&to(step_offset + 0.01), settings, 3.0);
    }
}

#[test]
fn a_narrow_tread_parts_two_steps_and_a_skirting_board_does_not() {
    let two = |first, tread, second| Level::floor_to(0.5).step(first, tread).step(second, 3.0);
    crosses(&two(0.06, 0.12, 0.3), Default::default(), 2.0, 1.0);
    crosses(&two(0.2, 0.05, 0.2), Default::default(), 2.0, 1.0);
    stops(&two(0.1, 0.02, 0.25), Default::default(), 2.0);
}

#[test]
fn a_step_is_measured_to_the_top_of_its_bevel() {
    let kerb = |height: f32| Level::floor_to(0.5).slope(60.0, height / 0.866).flat(3.0);
    crosses(&kerb(0.29), Default::default(), 1.0, 0.8);
    stops(&kerb(0.32), Default::default(), 1.0);
}

#[test]
fn a_step_at_the_top_of_a_ramp_is_measured_from_the_ramp() {
    let ramp = Level::floor_to(0.3).slope(30.0, 1.5);
    crosses(&ramp.clone().step(0.28, 3.0), Default::default(), 4.0, 2.0);
    each(&ramp.step(0.35, 3.0), |mut walker, case| {
        assert!(walker.walk(Vec3::X * 4.0, 0.5).x < 1.3, "{case}");
        walker.assert_still(Vec3::X * 4.0);
    });
}

#[test]
fn it_takes_a_step_under_a_ceiling_that_only_just_clears_it() {
    let sill = |height: f32| Level::floor_to(0.5).doorway(0.91, 0.25 + height, 0.3).step(0.25, 3.0);
    crosses(&sill(1.902), Default::default(), 2.0, 1.4);
    each(&sill(1.85), |mut walker, case| {
        assert!(walker.walk(Vec3::X * 4.0, 0.4).x < 0.5, "{case}");
        walker.assert_still(Vec3::X * 4.0);
    });
}

#[test]
fn no_run_or_jump_gains_height_on_a_slope_beyond_the_limit() {
    for degrees in [46.0, 70.0] {
        let level = Level::floor_to(0.5).slope(degrees, 9.0);
        stops(&level, Default::default(), 12.0);
        each(&level, |mut walker, case| {
            walker.jumps = true;
            walker.walk(Vec3::new(12.0, 0.0, 0.5), 1.2);
            assert!(walker.highest < JUMP_HEIGHT, "{case}: {}", walker.highest);
        });
    }
}

#[test]
fn a_jump_mounts_a_ledge_up_to_a_step_above_its_height() {
    for (above, mounts) in [(0.2, true), (0.32, false)] {
        let level = Level::floor_to(0.5).step(JUMP_HEIGHT + above, 9.0);
        let mut walker = Walker::new(level.build(Build::Boxes), Vec3::ZERO, USUAL);
        walker.jumps = true;
        assert_eq!(walker.walk(Vec3::X * 3.0, 1.5).x > 1.0, mounts, "{above}");
    }
}

#[test]
fn it_takes_stairs_at_a_slant_and_along_their_wall() {
    let wall = Block::between(Vec3::new(-4.0, 0.0, 1.0), Vec3::new(9.0, 5.0, 2.0));
    each(&Level::floor_to(0.5).stairs(4, 0.25, 0.3).flat(4.0).with(wall), |mut walker, _| {
        near(walker.walk(Vec3::new(4.0, 0.0, 2.0), 0.6), Vec3::new(2.4, 1.0, 0.55), 0.02);
    });
}

#[test]
fn it_climbs_a_heavy_body_and_pushes_a_light_one() {
    for (mass, climbs) in [(2000.0, true), (5.0, false)] {
        let mut app = Level::floor_to(9.0).build(Build::Boxes);
        let slab = with_body(&mut app, "Slab", Vec3::new(2.0, 0.125, 0.0), cuboid(3.0, 0.25, 3.0));
        edit::<Rigidbody>(&mut app, slab).mass = mass;
        let mut walker = Walker::new(app, Vec3::ZERO, USUAL);
        (0..60).for_each(|_| _ = walker.frame(Vec3::X * 2.0));
        let (feet, slab) = (walker.feet(), at(&walker.app, slab));
        near(feet, Vec3::new(2.0, if climbs { 0.25 } else { 0.0 }, 0.0), 0.15);
        near(slab, Vec3::new(if climbs { 2.0 } else { feet.x + 1.9 }, 0.125, 0.0), 0.1);
    }
}
