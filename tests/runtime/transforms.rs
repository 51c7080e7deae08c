//! Transforms and world poses.

use ignifx::prelude::*;

use crate::entities::child_of;

#[track_caller]
fn near(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-4), "{actual} is not {expected:?}");
}

/// A parent at (10, 0, 0), turned 90 degrees about Y and scaled by 2, and its child.
fn family() -> (App, Entity, Entity) {
    let mut app = App::headless();
    let world = app.world_mut();
    let parent =
        world.build_entity().position(Vec3::X * 10.0).scale(Vec3::splat(2.0)).spawn().unwrap();
    world.transform_mut(parent).unwrap().rotate(Vec3::Y * 90.0);
    let child = child_of(world, parent, "Child");
    (app, parent, child)
}

#[test]
fn a_pose_given_at_creation_is_in_world_space() {
    let (mut app, parent, _) = family();
    let world = app.world_mut();
    let entity = world
        .build_entity()
        .parent(parent)
        .position(Vec3::X * 12.0)
        .rotation(Quat::IDENTITY)
        .spawn()
        .unwrap();
    near(world.transform(entity).unwrap().local_position, [0.0, 0.0, 1.0]);
    near(world.pose(entity).unwrap().forward(), [0.0, 0.0, 1.0]);
}

#[test]
fn reparenting_keeps_the_world_pose_or_else_the_local_values() {
    for parent_scale in [Vec3::splat(2.0), Vec3::new(-2.0, 2.0, 2.0), Vec3::new(1.0, 2.0, 3.0)] {
        let (mut app, parent, _) = family();
        let world = app.world_mut();
        world.transform_mut(parent).unwrap().local_scale = parent_scale;
        let entity = world
            .build_entity()
            .position(Vec3::ONE)
            .scale(Vec3::new(1.0, 2.0, 3.0))
            .spawn()
            .unwrap();
        let before = world.pose(entity).unwrap().matrix();
        for new_parent in [Some(parent), None] {
            world.set_parent(entity, new_parent).unwrap();
            assert!(
                world.pose(entity).unwrap().matrix().abs_diff_eq(before, 1e-4),
                "{parent_scale}"
            );
        }
        let local = *world.transform(entity).unwrap();
        world.set_parent_keep_local(entity, Some(parent)).unwrap();
        assert_eq!(world.transform(entity), Some(&local));
    }
}

#[test]
fn every_entity_has_a_transform_that_lookups_find() {
    let (mut app, parent, _) = family();
    app.world_mut().get_mut::<Transform>(parent).unwrap().local_position.y = 1.0;
    assert!(!app.world_mut().remove::<Transform>(parent));
    near(app.world().get::<Transform>(parent).unwrap().local_position, [10.0, 1.0, 0.0]);
}

#[test]
fn space_is_left_handed_with_intrinsic_xyz_angles() {
    let (app, parent, _) = family();
    let pose = app.world().pose(parent).unwrap();
    near(pose.forward(), [1.0, 0.0, 0.0]);
    near(pose.right(), [0.0, 0.0, -1.0]);
    let mut transform = Transform::IDENTITY;
    transform.set_local_euler_angles(Vec3::new(10.0, 20.0, 30.0));
    let [x, y, z] = [10.0_f32, 20.0, 30.0].map(f32::to_radians);
    let expected = Quat::from_rotation_x(x) * Quat::from_rotation_y(y) * Quat::from_rotation_z(z);
    assert!(transform.local_rotation.abs_diff_eq(expected, 1e-6));
    near(transform.local_euler_angles(), [10.0, 20.0, 30.0]);
}

#[test]
fn world_reads_are_always_current_and_the_version_rises_with_a_move() {
    let (mut app, parent, child) = family();
    let world = app.world_mut();
    world.transform_mut(child).unwrap().local_position = Vec3::Z;
    near(world.world_position(child).unwrap(), [12.0, 0.0, 0.0]);
    let version = world.pose_version(child);
    world.transform_mut(parent).unwrap();
    assert_eq!(world.pose_version(child), version);
    world.transform_mut(parent).unwrap().local_position.y = 5.0;
    near(world.world_position(child).unwrap(), [12.0, 5.0, 0.0]);
    assert!(world.pose_version(child) > version);
}

#[test]
fn world_writes_store_the_local_value_that_yields_them() {
    let (mut app, _, child) = family();
    let world = app.world_mut();
    let mut pose = world.pose_mut(child).unwrap();
    pose.set_position(Vec3::new(10.0, 4.0, -2.0));
    pose.set_euler_angles(Vec3::Y * 45.0);
    near(world.transform(child).unwrap().local_position, [1.0, 2.0, 0.0]);
    near(world.transform(child).unwrap().local_euler_angles(), [0.0, -45.0, 0.0]);
    near(world.pose(child).unwrap().euler_angles(), [0.0, 45.0, 0.0]);
}

#[test]
fn axes_are_unit_length_or_zero_and_lossy_scale_is_their_length() {
    let (mut app, _, child) = family();
    app.world_mut().transform_mut(child).unwrap().local_scale = Vec3::new(-3.0, 0.0, 0.5);
    let pose = app.world().pose(child).unwrap();
    near(pose.lossy_scale(), [6.0, 0.0, 1.0]);
    near(pose.right(), [0.0, 0.0, 1.0]);
    near(pose.up(), [0.0; 3]);
}

#[test]
fn moves_use_own_axes_unless_world_space_is_asked_for() {
    let (mut app, _, child) = family();
    let world = app.world_mut();
    world.pose_mut(child).unwrap().translate(Vec3::Z);
    near(world.world_position(child).unwrap(), [11.0, 0.0, 0.0]);
    world.pose_mut(child).unwrap().translate_world(Vec3::Z);
    near(world.world_position(child).unwrap(), [11.0, 0.0, 1.0]);
    world.transform_mut(child).unwrap().rotate(Vec3::X * 90.0);
    near(world.pose(child).unwrap().forward(), [0.0, -1.0, 0.0]);
    world.pose_mut(child).unwrap().rotate_world(Vec3::X * 90.0);
    near(world.pose(child).unwrap().forward(), [0.0, 0.0, -1.0]);
    world.pose_mut(child).unwrap().rotate_around(Vec3::new(11.0, 0.0, 0.0), Vec3::Y * 3.0, 90.0);
    near(world.world_position(child).unwrap(), [12.0, 0.0, 0.0]);
    near(world.pose(child).unwrap().forward(), [-1.0, 0.0, 0.0]);
}

#[test]
fn look_at_aims_forward_even_straight_up_and_ignores_its_own_position() {
    let (mut app, _, child) = family();
    for (offset, forward) in [
        ([0.0, 3.0, -4.0], [0.0, 0.6, -0.8]),
        ([0.0, 2.0, 0.0], [0.0, 1.0, 0.0]),
        ([0.0; 3], [0.0, 1.0, 0.0]),
    ] {
        app.world_mut().pose_mut(child).unwrap().look_at(Vec3::X * 10.0 + Vec3::from(offset));
        near(app.world().pose(child).unwrap().forward(), forward);
    }
}

#[test]
fn conversions_invert_each_other_and_directions_ignore_translation() {
    let (app, _, child) = family();
    let pose = app.world().pose(child).unwrap();
    near(
        pose.inverse_transform_point(pose.transform_point(Vec3::new(1.0, 2.0, 3.0))),
        [1.0, 2.0, 3.0],
    );
    near(pose.transform_direction(Vec3::Z), [2.0, 0.0, 0.0]);
    near(pose.inverse_transform_direction(Vec3::X * 2.0), [0.0, 0.0, 1.0]);
}

#[test]
fn a_matrix_that_cannot_be_inverted_fails_nothing() {
    let (mut app, parent, child) = family();
    let world = app.world_mut();
    world.transform_mut(parent).unwrap().local_scale = Vec3::ZERO;
    world.pose_mut(child).unwrap().set_position(Vec3::ONE);
    assert_eq!(world.transform(child).unwrap().local_position, Vec3::ONE);
    assert_eq!(world.pose(parent).unwrap().inverse_transform_point(Vec3::Y), Vec3::Y);
    let other = world.spawn("Other");
    world.set_parent(other, Some(parent)).unwrap();
    assert!(world.transform(other).unwrap().local_matrix().is_finite());
}

#[test]
fn a_child_of_a_parent_that_pops_in_ends_where_it_was() {
    let mut app = App::headless();
    let world = app.world_mut();
    let [parent, child] =
        [10.0, 11.0].map(|x| world.build_entity().position(Vec3::X * x).spawn().unwrap());
    let popping = world.transform_mut(parent).unwrap();
    popping.rotate(Vec3::Y * 90.0);
    popping.local_scale = Vec3::ZERO;
    world.set_parent(child, Some(parent)).unwrap();
    world.transform_mut(parent).unwrap().local_scale = Vec3::ONE;
    let pose = world.pose(child).unwrap();
    near(pose.position(), [11.0, 0.0, 0.0]);
    near(pose.transform_direction(Vec3::Z), [0.0, 0.0, 1.0]);
}

#[test]
fn the_2d_accessors_leave_z_alone() {
    let mut transform = Transform { local_position: Vec3::Z * 7.0, ..Transform::IDENTITY };
    transform.set_local_position_2d(Vec2::new(1.0, 2.0));
    transform.set_local_scale_2d(Vec2::splat(3.0));
    transform.set_local_rotation_2d(135.0);
    near(transform.local_position, [1.0, 2.0, 7.0]);
    near(transform.local_scale, [3.0, 3.0, 1.0]);
    near(transform.local_rotation * Vec3::X * 2.0_f32.sqrt(), [-1.0, 1.0, 0.0]);
    near(transform.local_position_2d().extend(transform.local_rotation_2d()), [1.0, 2.0, 135.0]);
}

#[test]
fn look_at_and_translate_allow_for_a_mirrored_or_uneven_parent() {
    for scale in [Vec3::new(-1.0, 1.0, 1.0), Vec3::new(4.0, 1.0, 0.5)] {
        let (mut app, parent, child) = family();
        let world = app.world_mut();
        world.transform_mut(parent).unwrap().local_scale = scale;
        world.pose_mut(child).unwrap().look_at(Vec3::new(13.0, 0.0, 4.0));
        near(world.pose(child).unwrap().forward(), [0.6, 0.0, 0.8]);
        world.pose_mut(child).unwrap().translate(Vec3::Z * 5.0);
        near(world.world_position(child).unwrap(), [13.0, 0.0, 4.0]);
    }
}

#[test]
fn turning_towards_a_point_is_limited_and_stops_there() {
    let (mut app, _, child) = family();
    let world = app.world_mut();
    let here = world.world_position(child).unwrap();
    let mut turn = |target: Vec3, degrees| {
        world.pose_mut(child).unwrap().turn_towards(here + target, degrees);
        world.pose(child).unwrap().forward()
    };
    near(turn(Vec3::ZERO, 90.0), [1.0, 0.0, 0.0]);
    near(turn(Vec3::Z, -30.0), [1.0, 0.0, 0.0]);
    near(turn(Vec3::Z, f32::NAN), [1.0, 0.0, 0.0]);
    near(turn(Vec3::Z, 30.0), [0.75_f32.sqrt(), 0.0, 0.5]);
    near(turn(Vec3::Z, 500.0), [0.0, 0.0, 1.0]);
}
