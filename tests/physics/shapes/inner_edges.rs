//! A body crosses a floor of many pieces as it does a single box.

use std::f32::consts::FRAC_PI_2;

use ignifx::prelude::*;
use ignifx_tests::run;

use super::*;

type Maker<T> = (&'static str, fn(&mut App) -> T);

fn tiles() -> impl Iterator<Item = Vec3> {
    (-8..8).flat_map(|x| [-0.5, 0.5].map(|z| Vec3::new(x as f32 + 0.5, -0.5, z)))
}

/// Each has its top at 0, and is 16 m long and 2 wide.
const FLOORS: [Maker<()>; 5] = [
    ("mesh", |app| _ = level(app, sheet(16, 2, |_, _| 0.0))),
    ("heightfield", |app| _ = place(app, "Field", Vec3::ZERO, terrain(16, 2, |_, _| 0.0))),
    ("boxes", |app| tiles().for_each(|at| _ = place(app, "Tile", at, BoxCollider::default()))),
    ("mesh tiles", |app| {
        let tile = triangles(app, Mesh::cuboid(Vec3::ONE));
        tiles().for_each(|at| _ = place(app, "Tile", at, tile.clone()));
    }),
    ("one mesh of boxes", |app| {
        let cube = Mesh::cuboid(Vec3::ONE);
        let points = tiles().flat_map(|at| cube.vertices().iter().map(move |it| it.position + at));
        let faces = (0..32)
            .flat_map(|tile| cube.triangles().iter().map(move |it| it.map(|at| at + 24 * tile)));
        level(app, mesh(points, faces.collect()));
    }),
];

const START: Vec3 = Vec3::new(-6.8, 0.4, -0.2);

/// Each is 0.8 m high. The round ones roll.
const BODIES: [Maker<Entity>; 5] = [
    ("box", |app| {
        with_body(app, "Body", START, BoxCollider { friction: 0.0, ..cuboid(0.8, 0.8, 0.8) })
    }),
    ("ball", |app| {
        with_body(app, "Body", START, SphereCollider { radius: 0.4, ..Default::default() })
    }),
    ("capsule", |app| {
        let direction = CapsuleDirection::Z;
        with_body(
            app,
            "Body",
            START,
            CapsuleCollider { radius: 0.4, height: 1.2, direction, ..Default::default() },
        )
    }),
    ("wheel", |app| {
        let wheel = with_body(
            app,
            "Body",
            START,
            CylinderCollider { radius: 0.4, height: 0.8, ..Default::default() },
        );
        transform(app, wheel).local_rotation = Quat::from_rotation_x(FRAC_PI_2);
        wheel
    }),
    ("puck", |app| {
        let puck =
            CylinderCollider { radius: 0.6, height: 0.8, friction: 0.0, ..Default::default() };
        with_body(app, "Body", START, puck)
    }),
];

/// How far the body goes, and how far it strays from its height.
fn cross(floor: fn(&mut App), body: fn(&mut App) -> Entity, speed: f32) -> (f32, f32) {
    let mut app = strict();
    floor(&mut app);
    let body = body(&mut app);
    run(&mut app, 3);
    app.world_mut().set_velocity(body, Vec3::X * speed).unwrap();
    let heights = (0..30).map(|_| {
        run(&mut app, 1);
        (at(&app, body).y - START.y).abs()
    });
    let bump = heights.fold(0.0, f32::max);
    (at(&app, body).x - START.x, bump)
}

#[test]
fn no_body_trips_on_any_floor() {
    let mut trips = Vec::new();
    for (name, body) in BODIES {
        for speed in [3.3, 24.0] {
            let (expected, _) = cross(|app| _ = floor(app), body, speed);
            for (kind, floor) in FLOORS {
                let (distance, bump) = cross(floor, body, speed);
                if (distance / expected - 1.0).abs() > 0.01 || bump > 0.004 {
                    trips.push(format!(
                        "{name} on {kind} at {speed}: {distance} of {expected}, {bump} up"
                    ));
                }
            }
        }
    }
    assert!(trips.is_empty(), "{trips:#?}");
}

#[test]
fn a_box_that_lands_hard_slides_on() {
    for (kind, floor) in FLOORS {
        for height in [0.6, 0.75, 0.9] {
            let mut app = strict();
            floor(&mut app);
            let body = BODIES[0].1(&mut app);
            transform(&mut app, body).local_position.y = height;
            app.world_mut().set_velocity(body, Vec3::new(9.0, -3.0, 0.0)).unwrap();
            run(&mut app, 25);
            assert!(app.world().velocity(body).x > 6.5, "{kind}: {}", app.world().velocity(body));
        }
    }
}

#[test]
fn a_box_slides_up_a_ramp_and_stops_at_a_kerb() {
    let (ramp, kerb) = (|x: f32, _| x.max(0.0) * 0.2, cuboid(1.0, 0.06, 2.0));
    for is_mesh in [true, false] {
        let mut app = strict();
        match is_mesh {
            true => level(&mut app, sheet(16, 2, ramp)),
            false => place(&mut app, "Field", Vec3::ZERO, terrain(16, 2, ramp)),
        };
        place(&mut app, "Kerb", Vec3::X * -6.0, kerb.clone());
        let [up, back] = [(-1.5, 7.0), (-4.5, -2.0)].map(|(x, speed)| {
            let body = BODIES[0].1(&mut app);
            transform(&mut app, body).local_position.x = x;
            app.world_mut().set_velocity(body, Vec3::X * speed).unwrap();
            body
        });
        run(&mut app, 60);
        assert!(at(&app, up).x > 3.0, "{}", at(&app, up));
        assert!(at(&app, back).x > -5.12, "{}", at(&app, back));
    }
}

#[test]
fn a_box_sleeps_across_a_shallow_dip_and_across_uneven_tiles() {
    let mut app = strict();
    level(&mut app, sheet(4, 2, |x, _| x.abs() * 0.008));
    for (x, y) in [(-0.5, -0.5), (0.5, -0.495)] {
        place(&mut app, "Tile", Vec3::new(x, y, 5.0), BoxCollider::default());
    }
    let boxes = [0.0, 5.0].map(|z| cube(&mut app, Vec3::new(-0.1, 0.52, z)));
    run(&mut app, 170);
    assert_eq!(boxes.map(|it| app.world().is_sleeping(it)), [true; 2]);
}

#[test]
fn boxes_come_to_rest_on_bumpy_ground() {
    let mut app = strict();
    level(&mut app, sheet(24, 4, |x, z| 0.03 * (x * 1.7).sin() * (z * 1.3).cos()));
    let boxes = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|number| {
        let cube = cube(&mut app, Vec3::new(number * 3.3 - 9.0, 0.95, 0.3));
        let local = transform(&mut app, cube);
        (local.local_scale, local.local_rotation) =
            (Vec3::splat(1.7), Quat::from_rotation_y(number));
        cube
    });
    run(&mut app, 360);
    assert_eq!(boxes.map(|it| app.world().is_sleeping(it)), [true; 6]);
}

#[test]
fn a_ball_rolls_off_a_real_edge() {
    for (kind, floor) in FLOORS {
        let mut app = strict();
        floor(&mut app);
        let ball = ball(&mut app, Vec3::new(8.05, 0.5, 0.0));
        run(&mut app, 100);
        assert!(at(&app, ball).y < -0.5 && at(&app, ball).x > 8.5, "{kind}: {}", at(&app, ball));
    }
}
