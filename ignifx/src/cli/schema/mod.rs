//! A JSON Schema of the game's scene files.
//!
//! It is draft 7, the newest that editors support in full, and describes files as they are saved.
//! The loader forgives more spellings than it does.

mod fields;
mod file;

use fields::Describer;
use serde_json::{Value as Json, json};

use super::{Verdict, report};
use crate::{AppBuilder, Result, World};

pub(super) fn print(builder: AppBuilder) -> Result<Verdict> {
    let schema = builder.build_idle_world()?.guard(|world| Ok(describe(world)))?;
    report::print(format_args!("{schema:#}\n"))?;
    Ok(Verdict::Passed)
}

fn describe(world: &World) -> Json {
    let mut kinds: Vec<_> = world
        .kinds
        .ids()
        .map(|id| &world.kinds[id])
        .filter_map(|it| Some((it.type_id.as_deref()?, it)))
        .collect();
    kinds.sort_by_key(|(id, _)| *id);

    let mut describer = Describer::new(world);
    let (mut ids, mut rules) = (Vec::new(), Vec::new());
    for (id, kind) in kinds {
        let info = kind.info;
        let defaults = kind.component_type.make_default();
        let props = describer.object(info.schema, &|field| defaults.field(field));
        let names = Vec::from_iter([id].into_iter().chain(info.old_ids.iter().copied()));
        let version = info.schema_version;

        let mut is_current = json!({ "properties": { "schemaVersion": { "const": version } } });
        if version > 1 {
            is_current["required"] = json!(["schemaVersion"]);
        }
        let current = json!({ "properties": { "props": props } });
        let mut rule = json!({ "properties": { "schemaVersion": { "maximum": version } } });
        // What a migration accepts is its own business.
        rule["allOf"] = match info.migrate {
            Some(_) => json!([{ "if": is_current, "then": current }]),
            None => json!([current]),
        };
        let is_this_type =
            json!({ "required": ["type"], "properties": { "type": { "enum": names } } });
        rules.push(json!({ "if": is_this_type, "then": rule }));
        ids.extend(names);
    }
    let layers = Vec::from_iter((0..32).filter_map(|layer| world.layers().name(layer)));
    file::scene(&ids, rules, &layers, describer.into_records())
}

/// `{ "$ref": … }` for one of the `definitions`.
fn link(name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{name}") })
}

/// A link that can have further keywords beside it, which draft 7 ignores beside a `$ref`.
fn extensible_link(name: &str) -> Json {
    json!({ "allOf": [link(name)] })
}

fn numbers(count: usize) -> Json {
    json!({ "type": "array", "items": { "type": "number" }, "minItems": count, "maxItems": count })
}

/// An object with these keys and no others, but for `$comment` and the like.
fn closed(properties: impl Into<Json>, required: &[&str]) -> Json {
    let mut object = json!({
        "type": "object",
        "properties": properties.into(),
        "patternProperties": { "^\\$": true },
        "additionalProperties": false,
    });
    if !required.is_empty() {
        object["required"] = json!(required);
    }
    object
}
