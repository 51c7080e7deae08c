//! Ray, shape and overlap queries.

use ignifx::physics::Hit;
use ignifx::prelude::*;
use ignifx_tests::{Log, code, run};

use crate::fixture::*;

fn along_x(app: &mut App, filter: impl Into<Filter>) -> Option<Hit> {
    app.world_mut().raycast(Vec3::ZERO, Vec3::X * 2.0, f32::INFINITY, filter).unwrap()
}

fn first(app: &mut App) -> Option<(Entity, f32)> {
    along_x(app, Filter::default()).map(|hit| (hit.entity, hit.distance))
}

#[test]
fn a_ray_hits_a_collider_that_was_just_added() {
    let mut app = strict();
    assert_eq!(first(&mut app), None);
    let wall = place(&mut app, "Wall", Vec3::X * 5.0, BoxCollider::default());
    let hit = along_x(&mut app, Filter::default()).unwrap();
    assert_eq!((hit.entity, hit.distance), (wall, 4.5));
    assert_eq!((hit.point, hit.normal), (Vec3::X * 4.5, Vec3::NEG_X));
    assert_eq!(hit.collider, app.world().find::<BoxCollider>(wall).unwrap().id());
    assert_eq!(app.world_mut().raycast(Vec3::ZERO, Vec3::X, 4.0, Filter::default()).unwrap(), None);
}

#[test]
fn queries_follow_moves_edits_and_removals_between_steps() {
    for body_type in [None, Some(BodyType::Dynamic), Some(BodyType::Kinematic)] {
        let mut app = weightless();
        let far = place(&mut app, "Far", Vec3::X * 50.0, BoxCollider::default());
        let cube = place(&mut app, "Cube", Vec3::Y * 20.0, BoxCollider::default());
        if let Some(body_type) = body_type {
            app.world_mut().add(cube, Rigidbody { body_type, ..Default::default() }).unwrap();
        }
        run(&mut app, 2);
        transform(&mut app, cube).local_position = Vec3::X * 5.0;
        assert_eq!(first(&mut app), Some((cube, 4.5)));
        edit::<BoxCollider>(&mut app, cube).size.x = 4.0;
        assert_eq!(first(&mut app), Some((cube, 3.0)));
        run(&mut app, 2);
        assert_eq!(first(&mut app), Some((cube, 3.0)));
        app.world_mut().destroy(cube);
        assert_eq!(first(&mut app), Some((far, 49.5)));
        let next = place(&mut app, "Next", Vec3::X * 9.0, BoxCollider::default());
        assert_eq!(first(&mut app), Some((next, 8.5)));
        run(&mut app, 2);
        assert_eq!(first(&mut app), Some((next, 8.5)));
    }
}

#[test]
fn a_collider_that_a_query_saw_first_still_collides() {
    let mut app = strict();
    floor(&mut app);
    run(&mut app, 2);
    let cube = cube(&mut app, Vec3::new(5.0, 0.5, 0.0));
    first(&mut app);
    run(&mut app, 60);
    near(at(&app, cube), Vec3::new(5.0, 0.5, 0.0), 0.01);
}

#[test]
fn filters_choose_layers_triggers_and_entities() {
    let mut app = strict();
    let zone = zone(&mut app, Vec3::X * 3.0);
    let [hidden, plain, wall] =
        [6.0, 8.0, 10.0].map(|x| place(&mut app, "Box", Vec3::X * x, BoxCollider::default()));
    let world = app.world_mut();
    world.set_layer(hidden, world.layers().require("IgnoreRaycast").unwrap()).unwrap();
    world.set_layer(wall, 9).unwrap();
    let walls = world.layers().mask(["Wall"]).unwrap();
    let mut hit = |filter: Filter| along_x(&mut app, filter).map(|hit| hit.entity);
    assert_eq!(hit(Filter::default()), Some(plain));
    assert_eq!(hit(Filter::default().with_triggers()), Some(zone));
    assert_eq!(hit(Filter::default().ignoring(plain)), Some(wall));
    assert_eq!(hit(LayerMask::EVERYTHING.into()), Some(hidden));
    assert_eq!(hit(walls.into()), Some(wall));
    assert_eq!(hit(LayerMask::NOTHING.into()), None);

    let all = app.world_mut().raycast_all(Vec3::X * 20.0, Vec3::NEG_X, 99.0, LayerMask::EVERYTHING);
    assert_eq!(
        all.unwrap().iter().map(|hit| hit.entity).collect::<Vec<_>>(),
        [wall, plain, hidden]
    );
}

#[test]
fn a_script_does_not_hit_its_own_body() {
    let (mut app, log) = (strict(), Log::default());
    floor(&mut app);
    let body = ball(&mut app, Vec3::Y * 3.0);
    child(&mut app, body, Vec3::NEG_Y, BoxCollider::default());
    let muzzle = app.world_mut().build_entity().parent(body).spawn().unwrap();
    for asker in [body, muzzle] {
        let seen = log.clone();
        let look = log.probe("p").on("awake", move |cx| {
            let hit = cx.raycast(cx.position(), Vec3::NEG_Y, 9.0, Filter::default()).unwrap();
            seen.push(format!("{} m", hit.unwrap().distance));
        });
        app.world_mut().add(asker, look).unwrap();
    }
    run(&mut app, 1);
    assert_eq!(log.take_only(&[" m"]), ["3 m", "3 m"]);
}

#[test]
fn a_cast_shape_stops_at_the_surface() {
    let mut app = strict();
    let floor = floor(&mut app);
    let start = Vec3::new(3.0, 5.0, 0.0);
    let capsule = Volume::capsule(start, 0.25, 3.0);
    for (volume, distance) in [
        (Volume::sphere(start, 1.0), 4.0),
        (Volume::cuboid(start, Vec3::splat(4.0)), 3.0),
        (capsule, 3.5),
        (capsule.rotated(Quat::from_rotation_x(90_f32.to_radians())), 4.75),
    ] {
        let hit = app.world_mut().shape_cast(volume, Vec3::NEG_Y, 9.0, Filter::default());
        let hit = hit.unwrap().unwrap();
        assert_eq!(hit.entity, floor);
        assert!((hit.distance - distance).abs() < 0.01 && hit.point.y.abs() < 0.01, "{hit:?}");
        near(hit.normal, Vec3::Y, 0.01);
    }
}

#[test]
fn an_overlap_lists_each_body_once() {
    let mut app = strict();
    let body = ball(&mut app, Vec3::ZERO);
    child(&mut app, body, Vec3::X, BoxCollider::default());
    let [close, _] = [2.0, 3.0].map(|y| ball(&mut app, Vec3::Y * y));
    let found = app.world_mut().overlap(Volume::sphere(Vec3::ZERO, 2.0), Filter::default());
    assert_eq!(found.unwrap(), [body, close]);
}

#[test]
fn a_bad_query_is_refused() {
    let mut app = strict();
    floor(&mut app);
    let (world, any) = (app.world_mut(), Filter::default());
    assert_eq!(code(world.raycast(Vec3::NAN, Vec3::X, 1.0, any)), 2606);
    assert_eq!(code(world.raycast(Vec3::ZERO, Vec3::INFINITY, 1.0, any)), 2606);
    assert_eq!(code(world.raycast_all(Vec3::ZERO, Vec3::X, -1.0, any)), 2606);
    assert_eq!(code(world.overlap(Volume::sphere(Vec3::ZERO, 0.0), any)), 2606);
    assert_eq!(code(world.shape_cast(Volume::sphere(Vec3::Y, 1.0), Vec3::X, f32::NAN, any)), 2606);
    assert_eq!(world.raycast(Vec3::Y, Vec3::ZERO, 9.0, any).unwrap(), None);
}

#[test]
fn queries_follow_a_large_level_that_is_never_stepped() {
    let mut app = App::builder().mode(ignifx::Mode::Edit).strict().build().unwrap();
    let mut posts = Vec::new();
    for x in (1..=600).rev() {
        posts.push(place(&mut app, "Post", Vec3::X * 2.0 * x as f32, BoxCollider::default()));
        assert_eq!(first(&mut app).map(|it| it.0), posts.last().copied());
    }
    for (index, post) in posts.into_iter().rev().take(200).enumerate() {
        assert_eq!(first(&mut app), Some((post, 1.5 + 2.0 * index as f32)));
        if index % 2 == 0 {
            transform(&mut app, post).local_position.y = 9.0;
        } else {
            app.world_mut().destroy(post);
        }
        run(&mut app, 1);
    }
}
