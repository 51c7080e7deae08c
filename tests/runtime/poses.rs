//! World poses under mirrored and stretched parents, and rotations of unit length.

use ignifx::glam::{Affine3A, EulerRot};
use ignifx::prelude::*;
use ignifx::{PoseMut, Random};
use ignifx_tests::run;

const MIRRORS: [Vec3; 5] = [
    Vec3::new(-1.0, 1.0, 1.0),
    Vec3::new(1.0, -1.0, 1.0),
    Vec3::new(2.0, 2.0, -2.0),
    Vec3::NEG_ONE,
    Vec3::new(-3.0, 1.0, 0.5),
];

#[track_caller]
fn near(actual: Vec3, expected: Vec3) {
    let tolerance = 1e-3 * expected.length().max(1.0);
    assert!(actual.abs_diff_eq(expected, tolerance), "{actual} is not {expected}");
}

#[track_caller]
fn same_turn(actual: Quat, expected: Quat) {
    Vec3::AXES.into_iter().for_each(|axis| near(actual * axis, expected * axis));
}

fn euler(degrees: Vec3) -> Quat {
    let Vec3 { x, y, z } = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::XYZ, x, y, z)
}

fn spawn(world: &mut World, parent: Option<Entity>, local: Transform) -> Entity {
    let entity = world.spawn("Link");
    world.set_parent_keep_local(entity, parent).unwrap();
    *world.transform_mut(entity).unwrap() = local;
    entity
}

/// A parent with this scale and these Euler angles, and its child.
fn family(world: &mut World, local_scale: Vec3, degrees: Vec3) -> [Entity; 2] {
    let local = Transform { local_scale, local_rotation: euler(degrees), ..Transform::IDENTITY };
    let parent = spawn(world, None, local);
    [parent, spawn(world, Some(parent), Transform::IDENTITY)]
}

/// The product of the local matrices.
fn matrix(world: &World, entity: Entity) -> Affine3A {
    let lineage = [entity].into_iter().chain(world.ancestors(entity));
    lineage.fold(Affine3A::IDENTITY, |below, it| {
        let &Transform { local_position, local_rotation, local_scale } =
            world.transform(it).unwrap();
        Affine3A::from_scale_rotation_translation(local_scale, local_rotation, local_position)
            * below
    })
}

/// Checks that the entity is drawn with this rotation, and says so.
#[track_caller]
fn has_rotation(world: &World, entity: Entity, rotation: Quat) {
    let (pose, local) = (world.pose(entity).unwrap(), world.transform(entity).unwrap());
    let drawn = matrix(world, entity);
    let [right, up, forward] = Vec3::AXES.map(|it| drawn.transform_vector3(it).normalize());
    let upright = up.reject_from(forward).normalize();
    assert!((local.local_rotation.length() - 1.0).abs() < 1e-6);
    near(forward * local.local_scale.z.signum(), rotation * Vec3::Z);
    near(upright * local.local_scale.y.signum(), rotation * Vec3::Y);
    same_turn(pose.rotation(), rotation);
    near(pose.facing() * Vec3::Z, forward);
    near(pose.facing() * Vec3::Y, upright);
    near(pose.forward(), forward);
    near(pose.up(), up);
    near(pose.right(), right);
    near(pose.position(), drawn.translation.into());
}

fn any_angles(random: &Random) -> Vec3 {
    Vec3::ZERO.map(|_| random.range(-180.0..180.0))
}

fn any_lineage(world: &mut World, random: &Random, stretches: bool) -> Option<Entity> {
    (0..random.range(0..6)).fold(None, |parent, _| {
        let size = random.range(0.6..1.6);
        let is_even = !stretches || random.chance(0.5);
        let local_scale = Vec3::ONE.map(|_| {
            let sign = if random.chance(0.3) { -1.0 } else { 1.0 };
            sign * if is_even { size } else { random.range(0.5..2.0) }
        });
        let local_rotation = euler(any_angles(random));
        let local = Transform { local_position: random.direction(), local_rotation, local_scale };
        Some(spawn(world, parent, local))
    })
}

#[test]
fn world_pose_calls_agree_with_plain_matrices() {
    let mut app = App::headless();
    let world = app.world_mut();
    for seed in 0..600 {
        let (random, stretches) = (Random::new(seed), seed % 2 == 0);
        let Some(entity) = any_lineage(world, &random, stretches) else { continue };
        let (mut place, mut rotation) = (random.direction() * 3.0, euler(any_angles(&random)));
        world.pose_mut(entity).unwrap().set_position(place);
        world.pose_mut(entity).unwrap().set_rotation(rotation);
        assert!(world.pose(entity).unwrap().rotation().abs_diff_eq(rotation, 1e-3), "{seed}");
        for _ in 0..12 {
            has_rotation(world, entity, rotation);
            near(world.world_position(entity).unwrap(), place);
            let (angles, way) = (any_angles(&random), random.direction());
            let (before, drawn) = (world.pose(entity).unwrap(), matrix(world, entity));
            let own = world.transform(entity).unwrap().local_scale.signum();
            let right = Vec3::Y.cross(way * own.z).normalize();
            let aim = Quat::from_rotation_axes(right, (way * own.z).cross(right), way * own.z);
            let mut pose = world.pose_mut(entity).unwrap();
            match random.range(0..8) {
                0 => {
                    pose.set_euler_angles(angles);
                    rotation = euler(angles);
                }
                1 => {
                    pose.rotate_world(angles);
                    rotation = euler(angles) * rotation;
                }
                2 => {
                    pose.rotate_around(Vec3::X, way * 2.0, angles.x);
                    let turn = Quat::from_axis_angle(way, angles.x.to_radians());
                    (place, rotation) = (Vec3::X + turn * (place - Vec3::X), turn * rotation);
                }
                3 => {
                    pose.look_at(place + way * 50.0);
                    rotation = aim;
                }
                4 => {
                    pose.turn_towards(place + way * 50.0, angles.x.abs());
                    rotation = rotation.rotate_towards(aim, angles.x.abs().to_radians());
                }
                5 => {
                    pose.translate(Vec3::Z * 2.0);
                    place += rotation * Vec3::Z * 2.0;
                }
                6 => {
                    pose.translate_world(way);
                    place += way;
                }
                _ => {
                    let parent = any_lineage(world, &random, stretches);
                    world.set_parent(entity, parent).unwrap();
                    let after = matrix(world, entity);
                    near(world.pose(entity).unwrap().lossy_scale(), before.lossy_scale());
                    assert!(after.matrix3.determinant() * drawn.matrix3.determinant() > 0.0);
                    for axis in &Vec3::AXES[if stretches { 2 } else { 0 }..] {
                        near(after.transform_point3(*axis), drawn.transform_point3(*axis));
                    }
                }
            }
        }
    }
}

const BULLET: CheckedScene = scene!("runtime/assets/bullet.prefab.json");

fn with_assets() -> App {
    App::builder().assets(AssetOptions::new().root("runtime/assets")).strict().build().unwrap()
}

#[test]
fn builders_prefabs_and_tweens_face_the_way_they_are_told_under_a_mirror() {
    let east = euler(Vec3::Y * 90.0);
    for scale in MIRRORS {
        let mut app = with_assets();
        let world = app.world_mut();
        let [parent, child] = family(world, scale, Vec3::new(0.0, 20.0, 0.0));
        let muzzle = world.build_entity().parent(parent).rotation(east).spawn().unwrap();
        let pose = world.pose(muzzle).unwrap();
        let fired = world.instantiate(BULLET).at(pose).spawn().unwrap();
        let held = world.instantiate(BULLET).parent(parent).at(pose).in_world_space();
        let held = held.spawn().unwrap();
        world.tween(tween!(Transform.rotation => east, 0.1).on(child)).unwrap();
        run(&mut app, 10);
        let world = app.world_mut();
        [muzzle, fired, held, child].into_iter().for_each(|it| has_rotation(world, it, east));

        let pose = world.pose(parent).unwrap();
        let fired = world.instantiate(BULLET).at(pose).spawn().unwrap();
        near(world.pose(fired).unwrap().forward(), pose.forward());
    }
}

#[test]
fn a_rotation_survives_a_mirrored_parent_that_pops_in() {
    let mut app = App::headless();
    let (world, rotation) = (app.world_mut(), euler(Vec3::new(10.0, 70.0, 30.0)));
    let [mirror, popping] = family(world, MIRRORS[1], Vec3::splat(30.0));
    world.transform_mut(popping).unwrap().local_scale = Vec3::ZERO;
    let child = world.build_entity().parent(popping).rotation(rotation).spawn().unwrap();
    same_turn(world.pose(child).unwrap().rotation(), rotation);
    world.transform_mut(popping).unwrap().local_scale = Vec3::ONE;
    has_rotation(world, child, rotation);
    assert_eq!(world.transform(mirror).unwrap().local_scale, MIRRORS[1]);
}

#[test]
fn looking_straight_up_or_down_aims_under_any_parent() {
    for scale in MIRRORS.into_iter().chain([Vec3::ONE]) {
        let mut app = App::headless();
        let world = app.world_mut();
        let [_, child] = family(world, scale, Vec3::splat(30.0));
        for lean in [0.0, 1e-7, 1e-5, 2e-5, 1e-3] {
            for (way, up) in [Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::ONE].map(|it| (it, it.abs()))
            {
                let way = (way + Vec3::X * lean).normalize();
                world.pose_mut(child).unwrap().look_at_with_up(way * 7.0, up);
                near(world.pose(child).unwrap().forward(), way);
                has_rotation(world, child, world.pose(child).unwrap().rotation());
            }
        }
    }
}

#[test]
fn what_is_no_rotation_turns_nothing_and_a_long_one_is_shortened() {
    let calls: [fn(&mut PoseMut); 10] = [
        |it| it.set_rotation(Quat::NAN),
        |it| it.set_rotation(Quat::IDENTITY * 0.0),
        |it| it.set_euler_angles(Vec3::INFINITY),
        |it| it.rotate_world(Vec3::NAN),
        |it| it.rotate_around(Vec3::X, Vec3::Y, f32::NAN),
        |it| it.rotate_around(Vec3::NAN, Vec3::Y, 10.0),
        |it| it.look_at(Vec3::NAN),
        |it| it.turn_towards(Vec3::INFINITY, 10.0),
        |it| it.set_rotation(euler(Vec3::Y * 50.0) * 1e30),
        |it| it.set_rotation(euler(Vec3::Y * 50.0) * 1e-30),
    ];
    let local_calls: [fn(&mut Transform); 4] = [
        |it| it.rotate(Vec3::NAN),
        |it| it.set_local_euler_angles(Vec3::NAN),
        |it| it.set_local_rotation_2d(f32::INFINITY),
        |it| it.set_local_rotation(it.local_rotation * 3.0),
    ];
    let mut app = App::headless();
    let (world, rotation) = (app.world_mut(), euler(Vec3::Y * 50.0));
    for entity in family(world, MIRRORS[4], Vec3::splat(30.0)) {
        world.pose_mut(entity).unwrap().set_rotation(rotation * 2.0);
        for call in calls {
            call(&mut world.pose_mut(entity).unwrap());
            has_rotation(world, entity, rotation);
        }
        for call in local_calls {
            call(world.transform_mut(entity).unwrap());
            has_rotation(world, entity, rotation);
        }
        world.pose_mut(entity).unwrap().look_at_with_up(Vec3::Z, Vec3::NAN);
        has_rotation(world, entity, Quat::IDENTITY);
    }
}

#[test]
fn prefabs_files_and_tweens_write_rotations_of_unit_length() {
    let mut app = with_assets();
    let (world, east) = (app.world_mut(), euler(Vec3::Y * 90.0));
    let scene = world.load_scene(BULLET).unwrap();
    let loaded = world.roots(scene).next().unwrap();
    has_rotation(world, loaded, east);
    let saved: String = world.scene_to_text(scene).unwrap().split_whitespace().collect();
    assert!(saved.contains("[0,0.7,0,0.7]"), "{saved}");
    let made = world.instantiate(BULLET).rotation(Quat::IDENTITY * 2.0).spawn().unwrap();
    has_rotation(world, made, Quat::IDENTITY);

    world.tween(tween!(Transform.local_rotation => east * 5.0, 1.0).on(made)).unwrap();
    world.tween(tween!(Transform.local_rotation => east * 0.0, 1.0).on(loaded)).unwrap();
    for degrees in [45.0, 90.0] {
        (0..8).for_each(|_| app.step(0.0625).unwrap());
        has_rotation(app.world(), made, euler(Vec3::Y * degrees));
        has_rotation(app.world(), loaded, east);
    }
}

#[test]
fn a_hundred_thousand_small_turns_add_up_and_leave_the_scale_alone() {
    let mut app = App::headless();
    let world = app.world_mut();
    let [_, child] = family(world, MIRRORS[0], Vec3::splat(30.0));
    let mut pose = world.pose_mut(child).unwrap();
    pose.set_rotation(Quat::IDENTITY);
    for _ in 0..50_000 {
        pose.rotate_world(Vec3::Y * 0.0009);
        pose.turn_towards(Vec3::X, 0.0009);
    }
    let pose = world.pose(child).unwrap();
    assert!(pose.lossy_scale().abs_diff_eq(Vec3::ONE, 1e-5));
    assert!(pose.forward().abs_diff_eq(Vec3::X, 0.02), "{}", pose.forward());
}

#[component]
struct Checkpoint {
    pose: Option<Pose>,
}

#[test]
fn a_pose_comes_back_from_a_save_equal_to_the_entitys() {
    let mut app = App::headless();
    let world = app.world_mut();
    let [_, child] = family(world, MIRRORS[4], Vec3::splat(30.0));
    let pose = world.pose(child).ok();
    world.add(child, Checkpoint { pose }).unwrap();
    let save = app.save_to_bytes().unwrap();
    assert_eq!(app.load_from_bytes(&save, Default::default()).unwrap().changes, []);
    assert_eq!(app.world().get::<Checkpoint>(child).unwrap().pose, app.world().pose(child).ok());
}
