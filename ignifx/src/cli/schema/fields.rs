//! Component fields as JSON Schema.

use ignifx_format::rules::{ASSET, COMPONENT, ENTITY};
use serde_json::{Map, Value as Json, json};

use super::{closed, extensible_link, link, numbers};
use crate::schema::{FieldInfo, Kind, Range, RecordKind, Schema, Value};
use crate::{World, host};

pub(super) struct Describer<'w> {
    world: &'w World,
    /// Records go into `definitions`, since one may contain itself.
    records: Vec<(RecordKind, String, Json)>,
}

impl<'w> Describer<'w> {
    pub(super) fn new(world: &'w World) -> Self {
        Self { world, records: Vec::new() }
    }

    pub(super) fn into_records(self) -> Map<String, Json> {
        self.records.into_iter().map(|(_, name, schema)| (name, schema)).collect()
    }

    pub(super) fn object(
        &mut self,
        schema: &Schema,
        default: &dyn Fn(&str) -> Option<Value>,
    ) -> Json {
        let mut properties = Map::new();
        for field in schema.fields.iter().filter(|field| !field.options.transient) {
            let described = self.field(field, default(field.key));
            properties.insert(field.key.into(), described.clone());
            for alias in field.aliases {
                let mut old = described.clone();
                old["deprecationMessage"] = format!("This is now `{}`.", field.key).into();
                properties.insert((*alias).into(), old);
            }
        }
        closed(properties, &[])
    }

    fn field(&mut self, field: &FieldInfo, default: Option<Value>) -> Json {
        let mut schema = self.kind(&field.kind, field.options.range());
        if let Some(tooltip) = field.options.tooltip {
            schema["description"] = tooltip.into();
        }
        if let Some(default) = default.and_then(|it| host::field_to_json(self.world, field, &it)) {
            schema["default"] = default;
        }
        if field.options.readonly {
            schema["readOnly"] = true.into();
        }
        if field.options.hidden {
            schema["doNotSuggest"] = true.into();
        }
        schema
    }

    fn kind(&mut self, kind: &Kind, range: Range) -> Json {
        match kind {
            Kind::F32 | Kind::F64 | Kind::I32 { .. } | Kind::U32 { .. } => number(kind, range),
            Kind::Bool => json!({ "type": "boolean" }),
            Kind::Str => json!({ "type": "string" }),
            Kind::Vec2 => numbers(2),
            Kind::Vec3 => numbers(3),
            Kind::Vec4 | Kind::Quat => numbers(4),
            Kind::Color => json!({
                "type": ["array", "string"],
                "items": { "type": "number", "minimum": 0, "maximum": 1 },
                "minItems": 3,
                "maxItems": 4,
                "pattern": "^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$",
            }),
            Kind::Enum(kind) => {
                let aliases = kind.variants.iter().flat_map(|variant| variant.aliases);
                let names = kind.variants.iter().map(|variant| &variant.key).chain(aliases);
                json!({ "enum": Vec::from_iter(names) })
            }
            Kind::EntityRef => reference(ENTITY, None, ["object", "null"]),
            Kind::ComponentRef(_) => reference(COMPONENT, None, ["object", "null"]),
            Kind::Asset(asset) => reference(ASSET, Some(asset.name), ["object", "null"]),
            Kind::Array { item, len } => {
                let mut array = json!({ "type": "array", "items": self.kind(item, range) });
                if let Some(len) = *len {
                    (array["minItems"], array["maxItems"]) = (len.into(), len.into());
                }
                array
            }
            Kind::Record(record) => extensible_link(&self.record(*record)),
            Kind::Map(item) => {
                json!({ "type": "object", "additionalProperties": self.kind(item, range) })
            }
            Kind::Optional(inner) => {
                json!({ "anyOf": [self.kind(inner, range), { "type": "null" }] })
            }
            Kind::LayerMask => json!({ "type": "array", "items": link("layer") }),
            Kind::Curve => {
                closed(json!({ "keys": { "type": "array", "items": numbers(4) } }), &["keys"])
            }
            Kind::Custom(custom) => json!({ "title": custom.name() }),
        }
    }

    /// The record's name among the definitions.
    fn record(&mut self, record: RecordKind) -> String {
        if let Some((_, name, _)) =
            self.records.iter().find(|(it, ..)| RecordKind::type_id(*it) == record.type_id())
        {
            return name.clone();
        }
        // Numbered, since two records may have one name, and ASCII, since it goes into a URI.
        let (index, schema) = (self.records.len(), record.schema());
        let letters = schema.name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
        let name = format!("{letters}-{index}");
        self.records.push((record, name.clone(), Json::Null));
        let defaults = match record.initial() {
            Value::Record(fields) => fields,
            _ => Vec::new(),
        };
        let default = |key: &str| defaults.iter().find(|(it, _)| it == key).map(|it| it.1.clone());
        self.records[index].2 = self.object(schema, &default);
        name
    }
}

fn number(kind: &Kind, range: Range) -> Json {
    let mut schema = json!({ "type": if kind.is_integer() { "integer" } else { "number" } });
    let Range { min, max } = kind.narrow(range);
    for (keyword, bound) in [("minimum", min), ("maximum", max)] {
        // As a file would have it: a bound that came from an `f32` is 0.1, not 0.100000001….
        let text = match kind {
            Kind::F32 => (bound as f32).to_string(),
            _ => bound.to_string(),
        };
        if let Ok(bound) = text.parse() {
            schema[keyword] = Json::Number(bound);
        }
    }
    schema
}

/// `{ key: "…" }`, where an asset's may also give its type.
pub(super) fn reference(key: &str, asset_type: Option<&str>, types: impl serde::Serialize) -> Json {
    let mut properties = json!({ key: { "type": "string" } });
    if key == ASSET {
        properties["type"] =
            asset_type.map_or(json!({ "type": "string" }), |it| json!({ "const": it }));
    }
    json!({ "type": types, "properties": properties, "required": [key], "additionalProperties": false })
}
