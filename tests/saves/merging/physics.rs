//! The simulation follows a merge.

use super::*;

#[test]
fn bodies_and_colliders_move_resize_come_and_go() {
    let game = Game::new();
    let solid = |name, position: [f32; 3], size: [f32; 3], is_body: bool| {
        let mut parts = vec![json!({ "type": "ignifx/BoxCollider", "props": { "size": size } })];
        parts.extend(is_body.then(|| json!({ "type": "ignifx/Rigidbody" })));
        thing(name, json!({ "transform": { "position": position }, "components": parts }))
    };
    let block = |name, x, y| solid(name, [x, y, 0.0], [1.0; 3], true);
    let floor = |height| solid("floor", [0.0, -0.5, 0.0], [40.0, height, 40.0], false);
    let shelf = |x| solid("shelf", [x, 1.0, 0.0], [2.0; 3], false);
    let old = [
        floor(1.0),
        shelf(10.0),
        block("resting", 0.0, 0.5),
        block("dropped", 3.0, 1.5),
        block("top", 10.0, 2.5),
    ];
    let mut app = game.start(json!(old));
    run(&mut app, 150);
    let new = [
        floor(0.5),
        shelf(-10.0),
        block("resting", 6.0, 0.5),
        block("top", 10.0, 2.5),
        block("new", -10.0, 3.0),
    ];
    let (mut app, _) = game.patch(&mut app, json!(new));
    run(&mut app, 90);
    assert_eq!(names(&app), ["floor", "shelf", "resting", "top", "new"]);
    for (name, x, y) in [("resting", 6.0, 0.25), ("top", 10.0, 0.25), ("new", -10.0, 2.5)] {
        let position = the::<Transform>(&mut app, name).local_position;
        assert!(position.distance(Vec3::new(x, y, 0.0)) < 0.05, "{name} is at {position}");
    }
}
