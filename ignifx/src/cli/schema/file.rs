//! The part of the schema that is the same for every game.

use ignifx_format::rules::ASSET;
use ignifx_format::scene::{FORMAT, FORMAT_VERSION};
use serde_json::{Map, Value as Json, json};

use super::fields::reference;
use super::{closed, extensible_link, link, numbers};

pub(super) fn scene(
    type_ids: &[&str],
    type_rules: Vec<Json>,
    layers: &[&str],
    mut definitions: Map<String, Json>,
) -> Json {
    definitions.extend([
        ("entity".into(), entity()),
        ("component".into(), component(type_ids, type_rules)),
        ("override".into(), override_()),
    ]);
    let scene = closed(
        json!({
            "format": { "const": FORMAT },
            "formatVersion": { "const": FORMAT_VERSION },
            "engineVersion": { "type": "string" },
            "name": { "type": "string" },
            "settings": { "type": "object" },
            "entities": { "type": "array", "items": link("entity") },
        }),
        &["format", "formatVersion", "entities"],
    );
    document("ignifx scene or prefab", scene, layers, definitions)
}

/// A whole schema, for files that are the `root` object.
pub(super) fn document(
    title: &str,
    mut root: Json,
    layers: &[&str],
    mut definitions: Map<String, Json>,
) -> Json {
    let number = json!({ "type": "string", "pattern": "^([12]?[0-9]|3[01])$" });
    definitions.insert("layer".into(), json!({ "anyOf": [{ "enum": layers }, number] }));
    root["definitions"] = definitions.into();
    let mut schema = Map::from_iter([
        ("$schema".into(), "http://json-schema.org/draft-07/schema#".into()),
        ("title".into(), title.into()),
        // Without these two, Visual Studio Code objects to what the loader accepts.
        ("allowComments".into(), true.into()),
        ("allowTrailingCommas".into(), true.into()),
    ]);
    schema.extend(root.as_object_mut().map(std::mem::take).unwrap_or_default());
    schema.into()
}

fn entity() -> Json {
    let channel = |default: &[u8], description: &str| {
        let mut channel = numbers(default.len());
        channel["default"] = json!(default);
        channel["description"] = description.into();
        channel
    };
    let transform = json!({
        "position": channel(&[0, 0, 0], "Metres from the parent: +X right, +Y up, +Z forward."),
        "rotation": channel(&[0, 0, 0, 1], "A quaternion: x, y, z, w."),
        "scale": channel(&[1, 1, 1], "Along the entity's own axes."),
    });
    let instance = json!({
        "scene": reference(ASSET, Some("scene"), "object"),
        "hash": { "type": "string", "pattern": "^sha256:[0-9a-fA-F]{64}$" },
        "overrides": { "type": "array", "items": link("override") },
        "order": { "type": "array", "items": { "type": "array", "items": { "type": "string" } } },
    });
    let entity = json!({
        "uid": uid(),
        "name": { "type": "string" },
        "parent": { "type": ["string", "null"], "description": "The uid of the parent." },
        "active": { "type": "boolean", "default": true },
        "static": { "type": "boolean", "default": false },
        "layer": link("layer"),
        "tags": { "type": "array", "items": { "type": "string" } },
        "transform": closed(transform, &[]),
        "instance": closed(instance, &["scene"]),
        "components": { "type": "array", "items": link("component") },
    });
    closed(entity, &[])
}

fn component(type_ids: &[&str], type_rules: Vec<Json>) -> Json {
    let keys = json!({
        "uid": uid(),
        "type": if type_ids.is_empty() { json!(false) } else { json!({ "enum": type_ids }) },
        "schemaVersion": version(),
        "enabled": { "type": "boolean", "default": true },
        "props": { "type": "object" },
    });
    let mut component = closed(keys, &["type"]);
    if !type_rules.is_empty() {
        component["allOf"] = type_rules.into();
    }
    component
}

fn override_() -> Json {
    let path = concat!(
        "^[^/]+(/[^/]+)*/(name|active|static|layer|tags|transform/(position|rotation|scale)",
        "|components(/[^/]+(/enabled|/props(/[^/]+)+)?)?)$|^[^/]+$"
    );
    let keys = json!({
        "op": { "enum": ["replace", "add", "remove"], "default": "replace" },
        "path": {
            "type": "string",
            "description": "The uid of an entity of the prefab, then what to change in it.",
        },
        "schemaVersion": version(),
        "value": true,
    });
    let has = |key: &str, rule: Json| json!({ "required": [key], "properties": { key: rule } });
    let mut override_ = closed(keys, &["path"]);
    override_["allOf"] = json!([
        {
            "if": has("op", json!({ "const": "remove" })),
            "else": { "required": ["value"], "properties": { "path": { "pattern": path } } },
        },
        {
            "if": { "allOf": [
                has("op", json!({ "const": "add" })),
                has("path", json!({ "pattern": "/components$", "not": { "pattern": "/props/" } })),
            ] },
            "then": { "properties": { "value": extensible_link("component") } },
        },
    ]);
    override_
}

fn uid() -> Json {
    json!({ "type": "string", "description": "Unique in the file. Leave it out to get a new one." })
}

fn version() -> Json {
    json!({ "type": "integer", "minimum": 1, "default": 1 })
}
