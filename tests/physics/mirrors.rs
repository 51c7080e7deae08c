//! Under mirrored and stretched parents, things are solid where they are drawn.

use ignifx::Random;
use ignifx::prelude::*;
use ignifx_tests::run;

use crate::fixture::*;

fn parent(app: &mut App, scale: Vec3) -> Entity {
    app.world_mut().build_entity().scale(scale).spawn().unwrap()
}

fn body(app: &mut App, entity: Entity, body_type: BodyType) {
    app.world_mut().add(entity, Rigidbody { body_type, ..Default::default() }).unwrap();
}

/// Checks the middle of each face of the unit box that the entity is drawn as.
#[track_caller]
fn is_solid_as_drawn(app: &mut App, entity: Entity) {
    let pose = app.world().pose(entity).unwrap();
    for face in Vec3::AXES.into_iter().flat_map(|it| [it, -it]) {
        let (from, to) = (pose.transform_point(face * 0.6), pose.transform_point(face * 0.5));
        let hits = app.world_mut().raycast_all(from, to - from, 100.0, Filter::default()).unwrap();
        let world = app.world();
        let hit = hits.iter().find(|it| world.entity_of(it.collider) == Some(entity));
        near(hit.expect("the ray misses").point, to, 0.01);
    }
}

#[test]
fn a_ramp_under_a_mirror_is_solid_where_it_is_drawn() {
    let mut app = weightless();
    let mirror = parent(&mut app, Vec3::new(-1.0, 1.0, 1.0));
    let ramp = child(&mut app, mirror, Vec3::ZERO, cuboid(10.0, 0.01, 2.0));
    transform(&mut app, ramp).rotate(Vec3::Z * 30.0);
    body(&mut app, ramp, BodyType::Static);
    let drawn = app.world().pose(ramp).unwrap().transform_point(Vec3::X * 4.0);
    near(drawn, Vec3::new(-3.464, 2.0, 0.0), 1e-3);
    let hit = app.world_mut().raycast(drawn + Vec3::Y, Vec3::NEG_Y, 9.0, Filter::default());
    near(hit.unwrap().unwrap().point, drawn, 0.01);
}

#[test]
fn every_kind_of_body_and_its_child_colliders_are_solid_where_they_are_drawn() {
    let kinds = [None, Some(BodyType::Static), Some(BodyType::Kinematic), Some(BodyType::Dynamic)];
    for seed in 0..48 {
        let (random, mut app) = (Random::new(seed), weightless());
        let mut links = vec![parent(&mut app, Vec3::ONE)];
        for depth in 0..4 {
            let link = app.world_mut().build_entity().parent(links[depth]).spawn().unwrap();
            let local = transform(&mut app, link);
            local.local_position = random.direction() * 3.0;
            local.rotate(random.direction() * 170.0);
            local.local_scale = Vec3::splat(random.range(0.7..1.4))
                .map(|size| if random.chance(0.4) { -size } else { size });
            if seed >= 24 && random.chance(0.5) {
                local.local_scale *= Vec3::ONE.map(|_| random.range(0.6..1.7));
            }
            links.push(link);
        }
        let [.., owner, part] = links[..] else { unreachable!() };
        for entity in [owner, part] {
            app.world_mut().add(entity, BoxCollider::default()).unwrap();
        }
        let kind = kinds[seed as usize % 4];
        kind.into_iter().for_each(|kind| body(&mut app, owner, kind));
        run(&mut app, 1);
        if kind == Some(BodyType::Dynamic) {
            let before = app.world().pose(owner).unwrap().rotation();
            *edit(&mut app, owner) = Rigidbody {
                freeze_rotation: Axes { x: true, y: false, z: true },
                ..Default::default()
            };
            app.world_mut().set_angular_velocity(owner, Vec3::Y * 90.0).unwrap();
            run(&mut app, 10);
            let turn = app.world().pose(owner).unwrap().rotation() * before.conjugate();
            assert!((turn * Vec3::Z).x > 0.1, "{seed}");
        } else {
            transform(&mut app, owner).rotate(Vec3::X * 40.0);
            run(&mut app, 10);
        }
        is_solid_as_drawn(&mut app, owner);
        is_solid_as_drawn(&mut app, part);
    }
}

#[test]
fn a_turned_body_is_stretched_along_its_parents_axes() {
    for kind in [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic] {
        let mut app = weightless();
        let stretch = parent(&mut app, Vec3::new(-4.0, 1.0, 2.0));
        let block = child(&mut app, stretch, Vec3::ONE, BoxCollider::default());
        body(&mut app, block, kind);
        for turn in [Vec3::Z, Vec3::X, Vec3::Y] {
            transform(&mut app, block).rotate(turn * 90.0);
            run(&mut app, 3);
            is_solid_as_drawn(&mut app, block);
        }
    }
}

#[test]
fn a_crate_that_topples_under_a_stretched_parent_rests_as_drawn_and_sleeps() {
    let mut app = strict();
    floor(&mut app);
    let stretch = parent(&mut app, Vec3::new(-1.0, 1.5, 1.0));
    let block = child(&mut app, stretch, Vec3::Y * 3.0, BoxCollider::default());
    body(&mut app, block, BodyType::Dynamic);
    app.world_mut().set_angular_velocity(block, Vec3::Z * 105.0).unwrap();
    for _ in 0..240 {
        transform(&mut app, block);
        run(&mut app, 1);
    }
    assert!(app.world().pose(block).unwrap().up().y.abs() < 0.01);
    assert!((at(&app, block).y - 0.75).abs() < 0.01, "{}", at(&app, block));
    assert!(app.world().is_sleeping(block));
}

#[test]
fn a_character_under_a_mirror_walks_in_the_world_and_carries_its_capsule_as_drawn() {
    let mut app = strict();
    floor(&mut app);
    let mirror = parent(&mut app, Vec3::new(-1.0, 1.0, 1.0));
    let controller = CharacterController { center: Vec3::Z * 2.0, ..Default::default() };
    let hero = child(&mut app, mirror, Vec3::Y, controller);
    transform(&mut app, hero).rotate(Vec3::Y * 90.0);
    run(&mut app, 1);
    app.world_mut().move_character(hero, Vec3::X * 0.5).unwrap();
    run(&mut app, 1);
    let hit = app.world_mut().raycast(Vec3::new(-9.0, 1.0, 0.0), Vec3::X, 20.0, Filter::default());
    near(hit.unwrap().unwrap().point, Vec3::new(0.5 - 2.0 - 0.4, 1.0, 0.0), 0.01);
}

#[test]
fn a_ball_rolls_level_under_a_stretched_parent() {
    let mut app = strict();
    floor(&mut app);
    let stretch = parent(&mut app, Vec3::new(2.0, 1.0, 1.0));
    let ball = child(&mut app, stretch, Vec3::Y, SphereCollider::default());
    body(&mut app, ball, BodyType::Dynamic);
    run(&mut app, 40);
    let height = at(&app, ball).y;
    app.world_mut().set_velocity(ball, Vec3::X * 4.0).unwrap();
    for _ in 0..60 {
        run(&mut app, 1);
        assert!((at(&app, ball).y - height).abs() < 0.02, "{}", at(&app, ball));
    }
}
