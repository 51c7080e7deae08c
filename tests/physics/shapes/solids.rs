//! Each shape holds bodies, triggers and answers queries.

use ignifx::ContactPhase::{Enter, Exit};
use ignifx::prelude::*;
use ignifx_tests::run;

use super::*;

type Make = fn(&mut App, bool) -> Entity;

/// Each has a level top at a height of 1, and reaches at least 2 m from the Y axis.
const TABLES: [Make; 4] = [
    |app, is_trigger| {
        let collider =
            MeshCollider { is_trigger, ..triangles(app, Mesh::cuboid(Vec3::new(6.0, 2.0, 6.0))) };
        place(app, "Triangles", Vec3::ZERO, collider)
    },
    |app, is_trigger| {
        let collider = MeshCollider { is_trigger, ..hull(app, Mesh::cylinder(3.0, 2.0)) };
        place(app, "Hull", Vec3::ZERO, collider)
    },
    |app, is_trigger| {
        let collider = CylinderCollider { radius: 3.0, is_trigger, ..Default::default() };
        place(app, "Cylinder", Vec3::ZERO, collider)
    },
    |app, is_trigger| {
        let collider = HeightfieldCollider { is_trigger, ..terrain(6, 6, |_, _| 1.0) };
        place(app, "Terrain", Vec3::ZERO, collider)
    },
];

/// A row of bodies, each a metre high.
fn bodies(app: &mut App, y: f32) -> [Entity; 4] {
    let barrel = hull(app, Mesh::cylinder(0.4, 1.0));
    let drum = CylinderCollider { radius: 0.4, height: 1.0, ..Default::default() };
    [
        ball(app, Vec3::new(1.0, y, 1.0)),
        cube(app, Vec3::new(-1.0, y, 1.1)),
        with_body(app, "Barrel", Vec3::new(1.2, y, -1.0), barrel),
        with_body(app, "Drum", Vec3::new(-1.0, y, -1.0), drum),
    ]
}

#[test]
fn bodies_come_to_rest_on_each_shape() {
    for table in TABLES {
        let mut app = strict();
        let table = table(&mut app, false);
        let bodies = bodies(&mut app, 1.7).map(|it| (it, at(&app, it).with_y(1.5)));
        run(&mut app, 170);
        for (body, place) in bodies {
            let names = [body, table].map(|it| app.world().name(it));
            assert!(at(&app, body).abs_diff_eq(place, 0.02), "{names:?} {}", at(&app, body));
            assert!(app.world().is_sleeping(body), "{names:?}");
        }
    }
}

#[test]
fn a_body_that_falls_through_a_trigger_enters_and_exits_once() {
    for table in TABLES {
        let mut app = strict();
        let table = table(&mut app, true);
        let heard = bodies(&mut app, 1.7).map(|it| Heard::by(&mut app, it));
        run(&mut app, 65);
        for heard in heard {
            assert_eq!(heard.phases(), [Enter, Exit], "{:?}", app.world().name(table));
        }
    }
}

#[test]
fn queries_meet_each_shape() {
    for table in TABLES {
        let mut app = strict();
        let table = table(&mut app, false);
        // On a corner of the grid, on an edge, and in a cell.
        for above in [Vec3::Y * 5.0, Vec3::new(1.0, 5.0, 0.5), Vec3::new(0.3, 5.0, -1.4)] {
            let hit = ray(&mut app, above, Vec3::NEG_Y).unwrap();
            assert_eq!(hit.entity, table);
            near(hit.point, above.with_y(1.0), 1e-3);
            near(hit.normal, Vec3::Y, 1e-3);
            for volume in [Volume::sphere, |at, half| Volume::cuboid(at, Vec3::splat(2.0 * half))] {
                let (world, all) = (app.world_mut(), Filter::default());
                let hit =
                    world.shape_cast(volume(above, 0.5), Vec3::NEG_Y, 9.0, all).unwrap().unwrap();
                assert!((hit.distance - 3.5).abs() < 0.005, "{hit:?}");
                near(hit.normal, Vec3::Y, 0.02);
                assert_eq!(world.overlap(volume(above.with_y(1.4), 0.5), all).unwrap(), [table]);
                assert_eq!(world.overlap(volume(above.with_y(1.6), 0.5), all).unwrap(), []);
            }
        }
    }
}

#[test]
fn no_ray_slips_between_triangles() {
    let height = |x: f32, z: f32| 0.2 * (x * 1.3 + z).sin();
    let mut app = strict();
    let entities = [
        level(&mut app, sheet(7, 5, height)),
        place(&mut app, "Field", Vec3::ZERO, terrain(7, 5, height)),
    ];
    entities.into_iter().for_each(|it| transform(&mut app, it).local_scale = Vec3::splat(0.7));
    // Before and after a step has taken them in.
    for (x, z) in (-3..3).flat_map(|x| (-2..2).map(move |z| (x as f32 + 0.5, z as f32 + 0.5))) {
        let corner = Vec3::new(x, height(x, z), z) * 0.7;
        for away in [Vec3::Y, Vec3::ONE, Vec3::new(-2.0, 1.0, 0.0), Vec3::new(0.3, -1.0, 0.9)] {
            let (origin, world) = (corner + away * 3.0, app.world_mut());
            let hits = world.raycast_all(origin, -away, 99.0, Filter::default()).unwrap();
            assert_eq!(hits.len(), 2, "at {corner} from {away}");
            hits.iter().for_each(|hit| near(hit.point, corner, 1e-4));
            let short = away.length() * 2.99;
            assert_eq!(world.raycast(origin, -away, short, Filter::default()).unwrap(), None);
        }
        run(&mut app, 1);
    }
}

#[test]
fn a_heightfield_goes_row_by_row_and_its_size_scales_it() {
    let mut app = strict();
    let (heights, size) = (vec![0.0, 1.0, 2.0, 3.0, 4.0, 5.0], Vec3::new(4.0, 2.0, 10.0));
    let field =
        HeightfieldCollider { heights, samples_x: 3, size, center: Vec3::Y, ..Default::default() };
    let field = place(&mut app, "Field", Vec3::ZERO, field);
    assert_eq!([top(&mut app, -1.0, -4.0), top(&mut app, 1.0, 4.0)], [Some(2.6), Some(9.4)]);
    assert_eq!(top(&mut app, 2.1, 0.0), None);
    let normal = ray(&mut app, Vec3::new(1.0, 20.0, 1.0), Vec3::NEG_Y).unwrap().normal;
    near(normal, Vec3::new(-1.0, 1.0, -0.6).normalize(), 1e-4);
    edit::<HeightfieldCollider>(&mut app, field).heights.fill(1.5);
    assert_eq!(top(&mut app, 1.0, 4.0), Some(4.0));
}

#[test]
fn triangles_are_solid_from_both_sides_even_to_a_fast_body() {
    for (flip, speed) in [(1.0, 0.0), (-1.0, 0.0), (1.0, 150.0), (-1.0, 150.0)] {
        let mut app = strict();
        let floor = level(&mut app, Mesh::ground(8.0, 8.0));
        transform(&mut app, floor).local_scale.y = flip;
        let ball = ball(&mut app, Vec3::new(0.3, 2.0, 1.0));
        app.world_mut().set_velocity(ball, Vec3::NEG_Y * speed).unwrap();
        run(&mut app, 60);
        near(at(&app, ball), Vec3::new(0.3, 0.5, 1.0), 0.01);
        near(ray(&mut app, Vec3::new(3.0, -1.0, 0.0), Vec3::Y).unwrap().normal, Vec3::NEG_Y, 1e-5);
    }
}

#[test]
fn a_small_fast_body_does_not_pass_through_a_thin_floor() {
    let floors: [fn(&mut App) -> Entity; 3] = [
        |app| level(app, sheet(8, 8, |_, _| 0.0)),
        |app| place(app, "Field", Vec3::ZERO, terrain(8, 8, |_, _| 0.0)),
        |app| place(app, "Pane", Vec3::ZERO, cuboid(8.0, 0.01, 8.0)),
    ];
    for (number, floor) in floors.into_iter().enumerate() {
        for speed in [5.0, 10.0, 40.0] {
            let mut app = strict();
            floor(&mut app);
            let bodies = bodies(&mut app, 1.07);
            // They shrink once they are in the simulation.
            run(&mut app, 1);
            for body in bodies {
                transform(&mut app, body).local_scale = Vec3::splat(0.06);
                app.world_mut().set_velocity(body, Vec3::NEG_Y * speed).unwrap();
            }
            run(&mut app, 20);
            let heights = bodies.map(|it| at(&app, it).y);
            assert!(heights.iter().all(|&it| it > 0.0), "{heights:?} on {number} at {speed}");
        }
    }
}

#[test]
fn a_hull_fills_a_hole_that_triangles_leave_open() {
    let mut app = strict();
    let ring = level(&mut app, Mesh::torus(2.0, 0.5));
    assert_eq!([top(&mut app, 0.0, 0.0), top(&mut app, 2.0, 0.0)], [None, Some(0.5)]);
    assert_eq!(
        app.world_mut().overlap(Volume::sphere(Vec3::ZERO, 0.2), Filter::default()).unwrap(),
        []
    );
    edit::<MeshCollider>(&mut app, ring).convex = true;
    assert_eq!(top(&mut app, 0.0, 0.0), Some(0.5));
}

#[test]
fn a_kinematic_mesh_lifts_what_is_on_it() {
    let mut app = strict();
    let lift = level(&mut app, sheet(4, 4, |_, _| 0.0));
    app.world_mut()
        .add(lift, Rigidbody { body_type: BodyType::Kinematic, ..Default::default() })
        .unwrap();
    let cube = cube(&mut app, Vec3::Y * 0.5);
    app.world_mut().tween(tween!(Transform.local_position.y => 1.0, 1.0).on(lift)).unwrap();
    run(&mut app, 100);
    near(at(&app, cube), Vec3::Y * 1.5, 0.02);
}
