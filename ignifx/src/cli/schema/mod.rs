//! A JSON Schema of the game's scene files, or of one type's data files.
//!
//! It is draft 7, the newest that editors support in full, and describes files as they are saved.
//! The loader forgives more spellings than it does.

mod data;
mod fields;
mod file;

use fields::Describer;
use serde_json::{Map, Value as Json, json};

use super::{args, report};
use crate::host::DataType;
use crate::{AppBuilder, Result, World, host};

pub(super) fn print(builder: AppBuilder, options: args::Schema) -> Result {
    let data_types = host::data_types(&builder);
    let wanted = options.extension.map(|typed| data::find(&data_types, &typed)).transpose()?;
    let schema = host::build_idle_world(builder)?.catch_panics(|world| {
        Ok(wanted.map_or_else(|| scenes(world, &data_types), |it| data_files(world, it)))
    })?;
    report::print(format_args!("{schema:#}\n"))
}

fn data_files(world: &World, data_type: &DataType) -> Json {
    let mut describer = Describer::new(world);
    let object = data::describe(&mut describer, data_type);
    file::document(data_type.info.name, object, &layer_names(world), describer.into_records())
}

fn layer_names(world: &World) -> Vec<&str> {
    (0..32).filter_map(|layer| world.layers().name(layer)).collect()
}

fn scenes(world: &World, data_types: &[DataType]) -> Json {
    let mut describer = Describer::new(world);
    let (mut ids, mut rules) = (Vec::new(), Vec::new());
    for (id, component_type) in world.registered_types() {
        let info = component_type.info();
        let defaults = component_type.make_default();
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
    let mut definitions = Map::new();
    for data_type in data_types {
        let object = data::describe(&mut describer, data_type);
        definitions
            .extend(data_type.extensions.iter().map(|it| (format!(".{it}"), object.clone())));
    }
    definitions.extend(describer.into_records());
    file::scene(&ids, rules, &layer_names(world), definitions)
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
