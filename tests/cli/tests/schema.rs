use boon::{Compiler, Schemas};
use serde_json::{Value, json};

use crate::shell::*;

fn schema() -> Value {
    let ran = Shell::new().expect(0, "schema");
    assert_eq!(ran.stderr, "");
    serde_json::from_str(&ran.stdout).unwrap()
}

/// Compiling also checks the schema against that of its draft.
fn validator() -> impl Fn(&Value) -> Result<(), String> {
    let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
    compiler.add_resource("urn:scene", schema()).unwrap();
    let index = compiler.compile("urn:scene", &mut schemas).unwrap();
    move |scene| schemas.validate(scene, index).map_err(|error| format!("{error:#}"))
}

/// Whether `check` has nothing at all to say.
fn is_clean(scene: &Value) -> bool {
    let shell = Shell::new();
    shell.write("a.json", scene.to_string());
    Ran::of(&mut shell.command("check a.json")).stdout.contains(": 0 errors, 0 warnings")
}

fn props_schema(schema: &Value, type_id: &str) -> Value {
    let mut rules = schema["definitions"]["component"]["allOf"].as_array().unwrap().iter();
    let rule = rules.find(|rule| rule["if"]["properties"]["type"]["enum"][0] == type_id).unwrap();
    rule["then"]["allOf"][0]["properties"]["props"]["properties"].clone()
}

fn sampler(props: Value) -> Value {
    scene_with("game/Sampler", props)
}

fn component(component: Value) -> Value {
    scene_of(json!({ "components": [component] }))
}

fn overridden(change: Value) -> Value {
    let mut scene = instance_of("runner.prefab.json");
    scene["entities"][0]["instance"]["overrides"] = json!([change]);
    scene
}

#[test]
fn fields_have_their_ranges_defaults_and_tooltips() {
    let schema = schema();
    let mover = props_schema(&schema, "game/Mover");
    let speed = json!({
        "type": "number", "minimum": 0.1, "maximum": 50, "default": 5,
        "description": "Units per second.",
    });
    assert_eq!(mover["speed"], speed);
    assert_eq!(mover["gait"], json!({ "enum": ["walk", "fullGallop"], "default": "walk" }));
    let sampler = props_schema(&schema, "game/Sampler");
    assert_eq!(sampler["hitPoints"]["maximum"], i32::MAX);
    assert_eq!(sampler["tree"]["default"], json!({ "leaves": 2, "twigs": [] }));
    assert_eq!((&sampler["label"]["readOnly"], sampler.get("scratch")), (&json!(true), None));
}

#[test]
fn what_the_game_saves_is_valid() {
    let (shell, validate) = (Shell::new(), validator());
    let types = ["game/Mover", "game/Actor", "game/Sampler", "game/Lamp"];
    let mut scene = overridden(json!({ "path": "root/components/mover/props/speed", "value": 3 }));
    scene["entities"][0]["components"] = json!(types.map(|id| json!({ "type": id })));
    shell.write("a.json", scene.to_string());
    let saved = shell.expect(0, "a.json --headless --frames 2 --save-scene -").stdout;
    assert!(saved.contains("hitPoints") && saved.contains("sha256:"));
    validate(&serde_json::from_str(&saved).unwrap()).unwrap();
}

#[test]
fn the_schema_and_the_loader_accept_good_scenes() {
    let validate = validator();
    for scene in [
        scene_of(json!({ "$comment": "empty", "parent": null, "layer": "Enemies", "tags": ["a"] })),
        scene_of(json!({ "layer": "12", "transform": { "position": [1, 2.5, 3] } })),
        scene_with("game/Mover", json!({ "speed": 0.1, "target": { "$entity": "hero" } })),
        scene_with("game/Mover", json!({ "pace": 50, "gait": "fullGallop", "target": null })),
        scene_with(
            "game/Actor",
            json!({ "line": { "$asset": "hello.line.json", "type": "line" } }),
        ),
        scene_with("game/Actor", json!({ "quitAtFrame": 5.0 })),
        sampler(json!({ "tint": "#f80", "pair": [1, -7], "stock": { "nails": 3 } })),
        sampler(json!({ "tint": [1, 0.5, 0], "hits": ["Enemies"], "extra": [1, "a"] })),
        sampler(json!({ "tree": { "twigs": [{ "twigs": [{ "leaves": 9 }] }] } })),
        sampler(json!({ "ramp": { "keys": [[0, 1, 0, 0]] } })),
        sampler(
            json!({ "orders": ["wait", "go", { "both": ["wait", { "go": { "steps": 9 } }] }] }),
        ),
        sampler(json!({ "large": [u64::MAX, u128::MAX.to_string()], "waits": { "7": 0.5 } })),
        sampler(json!({ "marks": { "x": [1, -2] } })),
        component(json!({ "type": "game/Torch", "props": { "percent": 80 } })),
        component(json!({ "type": "game/Lamp", "schemaVersion": 2, "props": { "glow": 1 } })),
        overridden(json!({ "path": "root/transform/scale", "value": [2, 2, 2] })),
        overridden(json!({ "op": "remove", "path": "root/components/mover" })),
        overridden(
            json!({ "op": "add", "path": "root/components", "value": { "type": "game/Actor" } }),
        ),
    ] {
        validate(&scene).unwrap();
        assert!(is_clean(&scene), "{scene}");
    }
}

#[test]
fn the_schema_and_the_loader_object_to_bad_scenes() {
    let validate = validator();
    for scene in [
        json!({ "format": "other", "formatVersion": 1, "entities": [] }),
        json!({ "format": "ignifx.scene", "formatVersion": 2, "entities": [] }),
        json!({ "format": "ignifx.scene", "formatVersion": 1 }),
        scene_of(json!({ "nmae": "typo" })),
        scene_of(json!({ "layer": "Nowhere" })),
        scene_of(json!({ "transform": { "rotation": [0, 90, 0] } })),
        scene_of(json!({ "instance": {} })),
        component(json!({ "props": {} })),
        component(json!({ "type": "game/Movr" })),
        component(json!({ "type": "game/Lamp", "schemaVersion": 3 })),
        component(json!({ "type": "game/Lamp", "schemaVersion": 2, "props": { "glow": 80 } })),
        scene_with("game/Mover", json!({ "speed": 50.5 })),
        scene_with("game/Mover", json!({ "speed": 0.09 })),
        scene_with("game/Mover", json!({ "speed": "fast" })),
        scene_with("game/Mover", json!({ "sped": 1 })),
        scene_with("game/Mover", json!({ "gait": "fly" })),
        scene_with("game/Mover", json!({ "target": "hero" })),
        scene_with("game/Actor", json!({ "quitAtFrame": -1 })),
        scene_with(
            "game/Actor",
            json!({ "line": { "$asset": "hello.line.json", "type": "mesh" } }),
        ),
        sampler(json!({ "hitPoints": 1.5 })),
        sampler(json!({ "hitPoints": 3e9 })),
        sampler(json!({ "flat": [1, 2, 3] })),
        sampler(json!({ "tint": "#12345" })),
        sampler(json!({ "tint": [255, 0, 0, 1] })),
        sampler(json!({ "mover": { "$entity": "hero" } })),
        sampler(json!({ "pair": [0] })),
        sampler(json!({ "pair": [0, 2] })),
        sampler(json!({ "tree": { "twigs": [{ "twigs": [{ "leaves": 10 }] }] } })),
        sampler(json!({ "stock": { "nails": -3 } })),
        sampler(json!({ "orders": ["then"] })),
        sampler(json!({ "orders": ["wait", "wait"] })),
        sampler(json!({ "orders": [{ "then": ["wait", { "go": { "steps": 10 } }] }] })),
        sampler(json!({ "large": [-1, 0] })),
        sampler(json!({ "large": [0, "many"] })),
        sampler(json!({ "waits": { "-1": 1 } })),
        sampler(json!({ "waits": { "1": 6 } })),
        sampler(json!({ "marks": { "xy": [1, 2] } })),
        sampler(json!({ "marks": { "x": [1.5, 2] } })),
        sampler(json!({ "hits": ["Nowhere"] })),
        sampler(json!({ "ramp": { "keys": [[0, 1]] } })),
        overridden(json!({ "path": "root/transform/size", "value": [2, 2, 2] })),
        overridden(json!({ "path": "root/name" })),
        overridden(
            json!({ "op": "add", "path": "root/components", "value": { "type": "game/Movr" } }),
        ),
    ] {
        assert!(validate(&scene).is_err() && !is_clean(&scene), "{scene}");
    }
}
