//! Walking on and into each kind of collider.

use ignifx::prelude::*;

use super::level::*;
use super::walker::*;
use crate::fixture::*;

fn on_floor(position: Vec3, collider: impl Component) -> (Walker, Entity) {
    let mut app = Level::floor_to(9.0).build(Build::Boxes);
    let entity = place(&mut app, "Shape", position, collider);
    (Walker::new(app, Vec3::ZERO, USUAL), entity)
}

#[test]
fn it_steps_onto_a_low_cylinder_and_goes_round_a_tall_one() {
    let disc = |height| CylinderCollider { radius: 1.0, height, ..Default::default() };
    let (mut walker, _) = on_floor(Vec3::new(2.0, 0.0, 0.2), disc(0.5));
    near(walker.walk(Vec3::X * 2.0, 1.0), Vec3::new(2.0, 0.25, 0.0), 1e-2);

    let (mut walker, _) = on_floor(Vec3::new(2.0, 0.0, 0.2), disc(0.7));
    let end = walker.walk(Vec3::X * 4.0, 1.5);
    assert!(walker.highest < 1e-3 && end.x > 3.0 && (end.z + 1.24).abs() < 0.02, "{end}");
}

#[test]
fn it_steps_over_a_log_and_a_fence_of_no_thickness() {
    let direction = CapsuleDirection::Z;
    let log = CapsuleCollider { radius: 0.12, height: 4.0, direction, ..Default::default() };
    let (mut walker, _) = on_floor(Vec3::new(1.0, 0.12, 0.0), log);
    near(walker.walk(Vec3::X * 2.0, 1.0), Vec3::X * 2.0, 1e-2);
    assert_eq!(walker.airborne, 0);

    for (height, x) in [(0.25, 2.0), (0.4, 0.553)] {
        let (mut walker, fence) =
            on_floor(Vec3::X, SphereCollider { radius: 0.01, ..Default::default() });
        let [a, b, top] = [Vec3::Z * -2.0, Vec3::Z * 2.0, Vec3::Y * height];
        let mesh = mesh_of(&walker.app, [[a, b, b + top], [a, b + top, a + top]]);
        walker.app.world_mut().add(fence, MeshCollider { mesh, ..Default::default() }).unwrap();
        near(walker.walk(Vec3::X * 2.0, 1.0), Vec3::X * x, 1e-2);
    }
}

/// A square pyramid whose sides rise at `degrees`, from 2 m out.
fn pyramid(degrees: f32, convex: bool) -> Walker {
    let mut app = Level::floor_to(9.0).build(Build::Boxes);
    let (apex, corner) = (Vec3::Y * 2.0 * degrees.to_radians().tan(), Vec3::new(2.0, 0.0, 2.0));
    let turned =
        |quarters: u8| Quat::from_rotation_y(f32::from(quarters) * 90_f32.to_radians()) * corner;
    let mesh = mesh_of(&app, (0..4).map(|it| [turned(it), turned(it + 1), apex]));
    place(&mut app, "Pyramid", Vec3::X * 3.0, MeshCollider { mesh, convex, ..Default::default() });
    Walker::new(app, Vec3::ZERO, USUAL)
}

#[test]
fn it_crosses_a_gentle_pyramid_and_cannot_climb_the_ridge_of_a_steep_one() {
    for convex in [false, true] {
        let mut walker = pyramid(35.0, convex);
        near(walker.walk(Vec3::X * 4.0, 1.5), Vec3::X * 6.0, 1e-2);
        assert!(walker.airborne == 0 && walker.highest > 1.39, "{}", walker.highest);

        let mut walker = pyramid(60.0, convex);
        transform(&mut walker.app, walker.entity).local_position = Vec3::new(0.5, 0.0, -2.5);
        walker.jumps = true;
        for _ in 0..150 {
            let inwards = (Vec3::X * 3.0 - walker.feet()).with_y(0.0).normalize();
            walker.stride(inwards * 4.0);
        }
        assert!(walker.highest < JUMP_HEIGHT, "{}", walker.highest);
    }
}

#[test]
fn one_that_starts_inside_a_hull_comes_out() {
    let mut walker = pyramid(75.0, true);
    transform(&mut walker.app, walker.entity).local_position = Vec3::new(2.5, 0.5, 0.0);
    assert!(walker.walk(Vec3::ZERO, 1.0).x < 0.7, "{}", walker.feet());
}

#[test]
fn it_crosses_rolling_terrain_at_an_even_speed() {
    let wave =
        |it: usize| ((it % 33) as f32 * 0.7).sin() * 0.2 + ((it / 33) as f32 * 0.5).cos() * 0.2;
    let heights = (0..33 * 33).map(wave).collect();
    let size = Vec3::new(16.0, 1.0, 16.0);
    let field =
        HeightfieldCollider { heights, samples_x: 33, samples_z: 33, size, ..Default::default() };
    let mut app = strict();
    place(&mut app, "Terrain", Vec3::ZERO, field);
    let mut walker = Walker::new(app, Vec3::new(-4.0, 0.6, -3.0), USUAL);
    walker.walk(Vec3::ZERO, 0.6);
    let velocity = Vec3::new(4.0, 0.0, 3.0);
    for _ in 0..100 {
        let made = walker.stride(velocity);
        near(made.displacement.with_y(0.0), velocity / 60.0, 1e-4);
        assert!(made.grounded);
    }
}
