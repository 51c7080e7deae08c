//! Mesh colliders that take what their entities draw.

use ignifx::prelude::*;
use ignifx_tests::run;

use super::*;

fn block(app: &App, height: f32) -> MeshRenderer {
    MeshRenderer::tinted(
        &app.world().assets().add(Mesh::cuboid(Vec3::new(1.0, 2.0 * height, 1.0))),
        Color::WHITE,
    )
}

/// A block 1 m high, an empty child, and beneath that a block 2 m high at an X of 3.
fn house(app: &mut App) -> [Entity; 3] {
    let (low, high) = (block(app, 1.0), block(app, 2.0));
    let root = place(app, "House", Vec3::ZERO, low);
    app.world_mut().add(root, MeshCollider::default()).unwrap();
    let wing = app.world_mut().spawn("Wing");
    app.world_mut().set_parent(wing, Some(root)).unwrap();
    [root, wing, child(app, wing, Vec3::X * 3.0, high)]
}

#[test]
fn the_collider_follows_each_change_to_what_is_drawn() {
    type Change = fn(&mut App, [Entity; 3]);
    let changes: [(Change, [Option<f32>; 2]); 11] = [
        (|_, _| {}, [Some(1.0), Some(2.0)]),
        (|app, it| edit::<MeshCollider>(app, it[0]).include_children = false, [Some(1.0), None]),
        (|app, it| *edit(app, it[0]) = triangles(app, Mesh::sphere(0.25)), [Some(0.25), None]),
        (|app, it| *edit(app, it[0]) = block(app, 4.0), [Some(4.0), Some(2.0)]),
        (|app, it| *edit(app, it[2]) = block(app, 4.0), [Some(1.0), Some(4.0)]),
        (|app, it| transform(app, it[1]).local_position.y = 1.0, [Some(1.0), Some(3.0)]),
        (|app, it| app.world_mut().set_active(it[1], false).unwrap(), [Some(1.0), None]),
        (|app, it| app.world_mut().set_parent(it[1], None).unwrap(), [Some(1.0), None]),
        (|app, it| app.world_mut().destroy(it[1]), [Some(1.0), None]),
        (|app, it| _ = app.world_mut().add(it[1], Rigidbody::default()), [Some(1.0), None]),
        (
            |app, it| {
                let (branch, tower) = (app.world_mut().spawn("Branch"), block(app, 5.0));
                child(app, branch, Vec3::X * 3.0, tower);
                run(app, 1);
                app.world_mut().set_parent(branch, Some(it[1])).unwrap();
            },
            [Some(1.0), Some(5.0)],
        ),
    ];
    for (number, (change, expected)) in changes.into_iter().enumerate() {
        for is_loaded in [false, true] {
            let mut app = strict();
            let house = house(&mut app);
            run(&mut app, 2);
            if is_loaded {
                let save = app.save_to_bytes().unwrap();
                app = strict();
                app.load_from_bytes(&save, Default::default()).unwrap();
                run(&mut app, 1);
            }
            change(&mut app, house);
            assert_eq!([0.0, 3.0].map(|x| top(&mut app, x, 0.0)), expected, "change {number}");
        }
    }
}

#[test]
fn a_hull_of_several_renderers_is_one_body_that_saves_exactly() {
    let mut app = strict();
    floor(&mut app);
    let [root, ..] = house(&mut app);
    edit::<MeshCollider>(&mut app, root).convex = true;
    transform(&mut app, root).local_position.y = 2.1;
    app.world_mut().add(root, Rigidbody::default()).unwrap();
    run(&mut app, 20);
    let mut other = strict();
    other.load_from_bytes(&app.save_to_bytes().unwrap(), Default::default()).unwrap();
    assert_eq!(hashes(&mut app), hashes(&mut other));
    assert!(top(&mut app, 1.5, 0.0).is_some());
}
