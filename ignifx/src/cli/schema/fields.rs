//! Component fields as JSON Schema.

use std::any::TypeId;

use ignifx_format::rules::{ASSET, COMPONENT, ENTITY};
use serde_json::{Map, Value as Json, json};

use super::{closed, extensible_link, link, numbers};
use crate::schema::{
    EnumKind, FieldInfo, Kind, Range, RecordKind, Schema, TupleForm, TupleKind, Value, Variant,
};
use crate::{World, host};

pub(super) struct Describer<'w> {
    world: &'w World,
    /// Records, tuple structs and variants go into `definitions`, since one may contain itself.
    records: Vec<(TypeId, String, Json)>,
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
            Kind::Int(_) | Kind::Duration => number(kind, range),
            Kind::Char => json!({ "type": "string", "minLength": 1, "maxLength": 1 }),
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
            Kind::Enum(kind) => self.variants(kind),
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
            Kind::Record(record) => self.record(*record),
            Kind::Map(item) => {
                json!({ "type": "object", "additionalProperties": self.kind(item, range) })
            }
            Kind::KeyedMap { key, item } => {
                let names = match key {
                    _ if key.is_integer() => json!({ "pattern": digits(key) }),
                    _ => self.kind(key, Range::ANY),
                };
                let values = self.kind(item, range);
                json!({ "type": "object", "propertyNames": names, "additionalProperties": values })
            }
            Kind::Set(item) => {
                json!({ "type": "array", "items": self.kind(item, range), "uniqueItems": true })
            }
            Kind::Tuple(tuple) if tuple.form == TupleForm::Struct => {
                let (id, name) = (tuple.record.type_id(), tuple.record.schema().name);
                self.define(id, name, |this| this.tuple(*tuple, range))
            }
            Kind::Tuple(tuple) => self.tuple(*tuple, range),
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

    fn variants(&mut self, kind: &EnumKind) -> Json {
        let alone = || kind.variants.iter().filter(|variant| variant.can_stand_alone);
        let aliases = alone().flat_map(|variant| variant.aliases);
        let names = Vec::from_iter(alone().map(|variant| &variant.key).chain(aliases));
        let mut forms = Vec::from_iter((!names.is_empty()).then(|| json!({ "enum": names })));
        forms.extend(kind.variants.iter().filter_map(|variant| self.variant(variant)));
        if kind.has_data() { json!({ "anyOf": forms }) } else { forms.pop().unwrap_or_default() }
    }

    /// `{ name: contents }`, for a variant that has any.
    fn variant(&mut self, variant: &Variant) -> Option<Json> {
        let contents = variant.contents()?;
        Some(self.define(variant.type_id()?, variant.name, |this| {
            let contents = this.field(contents, None);
            let names = [&variant.key].into_iter().chain(variant.aliases);
            let properties = Map::from_iter(names.map(|name| ((*name).into(), contents.clone())));
            json!({
                "type": "object",
                "properties": properties,
                "additionalProperties": false,
                "minProperties": 1,
                "maxProperties": 1,
            })
        }))
    }

    fn tuple(&mut self, tuple: TupleKind, range: Range) -> Json {
        let parts = tuple.parts().iter().enumerate();
        let parts = parts.map(|(at, part)| self.kind(&part.kind, tuple.range_of(at, part, range)));
        let (parts, count) = (Vec::from_iter(parts), tuple.parts().len());
        // The draft does not allow an empty list of schemas.
        let parts = if count == 0 { json!({}) } else { parts.into() };
        json!({ "type": "array", "items": parts, "minItems": count, "maxItems": count })
    }

    fn record(&mut self, record: RecordKind) -> Json {
        self.define(record.type_id(), record.schema().name, |this| {
            let defaults = match record.initial() {
                Value::Record(fields) => fields,
                _ => Vec::new(),
            };
            let default = |key: &str| Some(defaults.iter().find(|(it, _)| it == key)?.1.clone());
            this.object(record.schema(), &default)
        })
    }

    /// A link to the definition of a type, which `describe` gives if there is none yet.
    fn define(&mut self, id: TypeId, name: &str, describe: impl FnOnce(&mut Self) -> Json) -> Json {
        let index = self.records.iter().position(|it| it.0 == id).unwrap_or_else(|| {
            // Numbered, since two types may have one name, and ASCII, since it goes into a URI.
            let index = self.records.len();
            let letters = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
            self.records.push((id, format!("{letters}-{index}"), Json::Null));
            self.records[index].2 = describe(self);
            index
        });
        extensible_link(&self.records[index].1)
    }
}

fn number(kind: &Kind, range: Range) -> Json {
    let mut schema = json!({ "type": if kind.is_integer() { "integer" } else { "number" } });
    if matches!(kind, Kind::Int(int) if int.has_128_bits()) {
        schema = json!({ "type": ["integer", "string"], "pattern": digits(kind) });
    }
    let range = kind.narrow(range);
    let ends = [("minimum", range.min), ("maximum", range.max)].into_iter().zip(range.integers());
    for ((keyword, bound), exact) in ends {
        // As a file would have it: a bound that came from an `f32` is 0.1, not 0.100000001….
        let text = match kind {
            Kind::F32 => (bound as f32).to_string(),
            Kind::Int(_) => exact.to_string(),
            _ => bound.to_string(),
        };
        if let Ok(bound) = text.parse() {
            schema[keyword] = Json::Number(bound);
        }
    }
    schema
}

/// A pattern for the integers of this kind, as text.
fn digits(kind: &Kind) -> &'static str {
    if kind.narrow(Range::ANY).min < 0.0 { "^-?[0-9]+$" } else { "^[0-9]+$" }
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
