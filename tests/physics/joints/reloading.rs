//! Hot reload in a game whose joints have formed.

use ignifx::ComponentType;
use ignifx_tests::run;
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::*;

#[test]
fn replacing_a_type_leaves_joints_as_they_are() {
    #[component(type_id = "physics/Rust")]
    struct Rust;
    #[component(type_id = "physics/Rust", register = false)]
    struct NextRust;

    let [plain, replaced] = [false, true].map(|replaces| {
        let mut app = strict();
        let links = chain(&mut app, Vec3::X, &[1.0; 3]);
        add(&mut app, links[1].0, Rust);
        edit::<BallJoint>(&mut app, links[1].0).motor = BallMotor::Speed(Vec3::X * 90.0);
        run(&mut app, 10);
        let types = replaces.then(ComponentType::of::<NextRust>);
        assert!(app.world_mut().replace_types(types).unwrap().errors.is_empty());
        run(&mut app, 10);
        (at(&app, links[2].0), state(&app, links[1].1))
    });
    assert!(plain.0.y < -0.2);
    assert_eq!(plain, replaced);
}

#[test]
fn an_edited_scene_reaches_a_sleeping_joint_which_keeps_how_it_formed() {
    let folder = TempDir::new().unwrap();
    let write = |degrees: f32, has_post: bool| {
        let target = Quat::from_rotation_y(degrees.to_radians()).to_array();
        let motor = json!({ "servo": { "target": target, "speed": 600 } });
        let mut props = json!({ "anchor": [-2, 0, 0], "motor": motor, "maxMotorTorque": 900 });
        let mut entities = Vec::<Json>::new();
        if has_post {
            props["connectedBody"] = json!({ "$entity": "post" });
            entities
                .push(json!({ "uid": "post", "components": [{ "type": "ignifx/BoxCollider" }] }));
        } else {
            props["pinToWorld"] = json!(true);
        }
        let components = json!([
            { "type": "ignifx/BoxCollider", "props": { "size": [3, 3, 3] } },
            { "type": "ignifx/Rigidbody" },
            { "type": "ignifx/BallJoint", "props": props },
        ]);
        let transform = json!({ "position": [2, 0, 0] });
        entities.push(json!({ "uid": "gun", "name": "Gun", "transform": transform, "components": components }));
        let file = json!({ "format": "ignifx.scene", "formatVersion": 1, "entities": entities });
        std::fs::write(folder.path().join("fort.scene.json"), file.to_string()).unwrap();
    };
    write(90.0, true);
    let mut app =
        App::builder().assets(AssetOptions::new().root(folder.path())).strict().build().unwrap();
    app.world_mut().load_scene("fort.scene.json").unwrap();
    let gun = app.world().find_by_name("Gun").unwrap();
    run(&mut app, 80);
    near(at(&app, gun), Vec3::Z * -2.0, 0.02);
    assert!(app.world().is_sleeping(gun));

    // With another side, it forms again from where it stands.
    for (degrees, has_post, expected) in [(-90.0, true, Vec3::Z), (90.0, false, Vec3::X)] {
        write(degrees, has_post);
        assert!(app.world_mut().reload_file("fort.scene.json").unwrap());
        run(&mut app, 40);
        near(at(&app, gun), expected * 2.0, 0.02);
    }
}
