//! Physics components in files.

use ignifx::physics::{Axes, CapsuleDirection, Interpolation};
use ignifx::prelude::*;
use ignifx::scene::SceneSource;
use ignifx_tests::run;

use crate::fixture::*;

/// An entity of a scene file, with components given as type and properties.
fn entity(name: &str, position: [f32; 3], components: &[(&str, &str)]) -> String {
    let components = components.iter().map(|(kind, props)| {
        format!(r#"{{"uid": "{name}-{kind}", "type": "{kind}", "props": {props}}}"#)
    });
    format!(
        r#"{{"uid": "{name}", "name": "{name}", "parent": null, "components": [{}],
            "transform": {{"position": {position:?}, "rotation": [0,0,0,1], "scale": [1,1,1]}}}}"#,
        components.collect::<Vec<_>>().join(",")
    )
}

/// Loads the entities, and gives the last.
fn load(app: &mut App, entities: &[String]) -> Entity {
    let text = format!(
        r#"{{"format": "ignifx.scene", "formatVersion": 1, "name": "Test", "entities": [{}]}}"#,
        entities.join(",")
    );
    let (source, world) = (SceneSource::text("test.scene.json", text), app.world_mut());
    let scene = world.load_scene_with(source, LoadOptions::new().keep_unknown()).unwrap();
    world.roots(scene).last().unwrap()
}

#[test]
fn a_crate_from_a_file_rests_on_its_floor() {
    let mut app = strict();
    let body = ("ignifx/Rigidbody", r#"{"bodyType": "dynamic"}"#);
    let shape = ("ignifx/BoxCollider", r#"{"size": [0.5, 0.5, 0.5]}"#);
    let entities = [
        entity("Beacon", [0.0; 3], &[("third-person/Beacon", r#"{"radius": 1.6}"#)]),
        entity("Floor", [0.0, -0.1, 0.0], &[("ignifx/BoxCollider", r#"{"size": [40, 0.2, 40]}"#)]),
        entity("Crate", [2.5, 0.25, -1.0], &[body, shape]),
    ];
    let loaded = load(&mut app, &entities);
    run(&mut app, 300);
    near(at(&app, loaded), Vec3::new(2.5, 0.25, -1.0), 0.005);
    assert!(app.world().is_sleeping(loaded));
}

#[test]
fn fields_have_their_file_names() {
    let mut app = strict();
    let body = r#"{"bodyType": "kinematic", "mass": 2, "startAsleep": true,
                   "freezeRotation": {"x": true}, "interpolation": "none"}"#;
    let capsule = r#"{"radius": 1, "height": 3, "direction": "z", "center": [0, 1, 0],
                      "isTrigger": true, "layerOverride": "Water"}"#;
    let components = [
        ("ignifx/Rigidbody", body),
        ("ignifx/CapsuleCollider", capsule),
        ("ignifx/SphereCollider", r#"{"radius": 2}"#),
        ("ignifx/CharacterController", r#"{"slopeLimit": 30, "skinWidth": 0.1}"#),
    ];
    let loaded = load(&mut app, &[entity("All", [0.0; 3], &components)]);
    let expected = Rigidbody {
        body_type: BodyType::Kinematic,
        mass: 2.0,
        start_asleep: true,
        freeze_rotation: Axes { x: true, ..Axes::default() },
        interpolation: Interpolation::None,
        ..Default::default()
    };
    assert_eq!(*edit::<Rigidbody>(&mut app, loaded), expected);
    let expected = CapsuleCollider {
        radius: 1.0,
        height: 3.0,
        direction: CapsuleDirection::Z,
        center: Vec3::Y,
        is_trigger: true,
        layer_override: "Water".into(),
        ..Default::default()
    };
    assert_eq!(*edit::<CapsuleCollider>(&mut app, loaded), expected);
    assert_eq!(edit::<SphereCollider>(&mut app, loaded).radius, 2.0);
    let character = edit::<CharacterController>(&mut app, loaded);
    assert_eq!((character.slope_limit, character.skin_width, character.height), (30.0, 0.1, 1.8));
}
