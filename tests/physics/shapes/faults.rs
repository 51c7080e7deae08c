//! Shapes that cannot be simulated.

use ignifx::prelude::*;
use ignifx_tests::{Log, run};

use super::*;

fn add(app: &mut App, collider: impl Component) -> Entity {
    place(app, "Bad", Vec3::X * 9.0, collider)
}

fn field(app: &mut App, spoil: fn(&mut HeightfieldCollider)) -> Entity {
    let entity = add(app, terrain(2, 2, |_, _| 0.0));
    spoil(edit(app, entity));
    entity
}

fn of_mesh(app: &mut App, mesh: Mesh, convex: bool) -> Entity {
    let collider = MeshCollider { convex, ..triangles(app, mesh) };
    add(app, collider)
}

fn dynamic(app: &mut App, entity: Entity) -> Entity {
    app.world_mut().add(entity, Rigidbody::default()).unwrap();
    entity
}

#[test]
fn a_bad_shape_is_one_error_and_the_rest_goes_on() {
    type Make = fn(&mut App) -> Entity;
    let faults: [(Make, &str, &str); 15] = [
        (|app| add(app, MeshCollider::default()), "2610", "set `mesh`"),
        (
            |app| {
                let mesh = app.world().assets().load("gone.mesh.json");
                add(app, MeshCollider { mesh, ..Default::default() })
            },
            "2610",
            "gone.mesh.json",
        ),
        (|app| of_mesh(app, mesh([], vec![]), false), "2611", "no triangles"),
        (|app| of_mesh(app, mesh([Vec3::X], vec![[0; 3]]), true), "2611", "area"),
        (
            |app| of_mesh(app, mesh([Vec3::ZERO, Vec3::X, Vec3::X * 2.0], vec![[0, 1, 2]]), false),
            "2611",
            "area",
        ),
        (|app| of_mesh(app, sheet(3, 3, |x, z| 0.3 * x + z), true), "2611", "flat"),
        (|app| of_mesh(app, Mesh::cuboid(Vec3::splat(1e8)), false), "2611", "vertex"),
        (|app| of_mesh(app, Mesh::cuboid(Vec3::splat(1e8)), true), "2611", "vertex"),
        (|app| field(app, |it| it.heights.truncate(8)), "2612", "8 heights"),
        (|app| field(app, |it| it.heights[4] = f32::NAN), "2612", "height 4 is NaN"),
        (
            |app| field(app, |it| (it.samples_x, it.samples_z) = (u32::MAX, u32::MAX)),
            "2612",
            "at most",
        ),
        (|app| field(app, |it| it.size.x = 0.0), "2612", "size"),
        (|app| add(app, CylinderCollider { height: 0.0, ..Default::default() }), "2601", "height"),
        (
            |app| {
                let entity = of_mesh(app, Mesh::cuboid(Vec3::ONE), false);
                dynamic(app, entity)
            },
            "2613",
            "set `convex`",
        ),
        (
            |app| {
                let entity = field(app, |_| {});
                dynamic(app, entity)
            },
            "2613",
            "heightfield",
        ),
    ];
    for (make, number, words) in faults {
        let log = Log::default();
        let mut app = log.failures().build().unwrap();
        floor(&mut app);
        let (bad, good) = (make(&mut app), ball(&mut app, Vec3::Y));
        for _ in 0..40 {
            transform(&mut app, bad).local_position.z += 0.1;
            run(&mut app, 1);
        }
        let failures = log.take();
        let parts = [&format!("IGX-{number}"), "\"Bad\"", words];
        assert!(
            matches!(&failures[..], [it] if parts.iter().all(|part| it.contains(part))),
            "{failures:?} for {words}"
        );
        near(at(&app, good), Vec3::Y * 0.5, 0.02);
    }
}

#[test]
fn a_mesh_rejoins_when_it_is_put_right() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    let entity = of_mesh(&mut app, Mesh::cuboid(Vec3::ONE), false);
    dynamic(&mut app, entity);
    run(&mut app, 1);
    assert_eq!(top(&mut app, 9.0, 0.0), None);
    edit::<Rigidbody>(&mut app, entity).gravity_scale = 0.0;
    run(&mut app, 1);
    edit::<Rigidbody>(&mut app, entity).body_type = BodyType::Kinematic;
    assert!(top(&mut app, 9.0, 0.0).is_some_and(|it| it > 0.49));
    run(&mut app, 1);
    assert_eq!(log.take().len(), 1);
}

#[test]
fn triangles_without_area_are_passed_over() {
    let mut app = strict();
    let points = [Vec3::ZERO, Vec3::Z * 2.0, Vec3::X * 2.0];
    level(&mut app, mesh(points, vec![[0, 0, 1], [0, 1, 2], [2, 2, 2], [0, 1, 2]]));
    let ball = ball(&mut app, Vec3::new(0.4, 0.6, 0.4));
    run(&mut app, 40);
    near(at(&app, ball), Vec3::new(0.4, 0.5, 0.4), 0.01);
}
