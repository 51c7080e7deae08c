//! A type as data, which can outlast its code.

use serde::{Deserialize, Serialize};

use super::TypeInfo;
use crate::schema::{Kind, Schema, Variant};

/// What is known of a type that has been replaced. `on_hot_reload` is given it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outline {
    /// The struct's name.
    pub name: String,
    /// The version of its schema.
    pub schema_version: u32,
    /// The file keys of its schema fields, in order.
    pub fields: Vec<String>,
    /// The names, order and kinds of those fields, at every depth.
    shape: String,
}

impl Outline {
    pub(in crate::kernel) fn of(info: &TypeInfo) -> Self {
        Self {
            name: info.name.to_owned(),
            schema_version: info.schema_version,
            fields: info.schema.fields.iter().map(|field| field.key.to_owned()).collect(),
            shape: record_shape(info.schema),
        }
    }

    pub(in crate::kernel) fn has_shape_of(&self, info: &TypeInfo) -> bool {
        self.shape == record_shape(info.schema)
    }
}

fn record_shape(schema: &Schema) -> String {
    let fields =
        schema.fields.iter().map(|field| format!("{:?}:{},", field.key, shape(&field.kind)));
    format!("{{{}}}", fields.collect::<String>())
}

fn shape(kind: &Kind) -> String {
    match kind {
        Kind::Array { item, .. } => format!("list {}", shape(item)),
        Kind::Map(item) => format!("map {}", shape(item)),
        Kind::Set(item) => format!("set {}", shape(item)),
        Kind::KeyedMap { key, item } => format!("map from {} to {}", shape(key), shape(item)),
        Kind::Tuple(tuple) => format!("tuple {}", shape(&Kind::Record(tuple.record))),
        Kind::Enum(kind) if kind.has_data() => {
            let variant =
                |it: &Variant| Some(format!("{:?}:{},", it.key, shape(&Kind::Record(it.holder?))));
            format!("one of {}", kind.variants.iter().filter_map(variant).collect::<String>())
        }
        Kind::Optional(item) => format!("optional {}", shape(item)),
        Kind::Record(record) => record.const_schema().map_or("itself".to_owned(), record_shape),
        Kind::F32 | Kind::F64 => format!("{kind:?}"),
        Kind::I32 { .. } => "I32".to_owned(),
        Kind::U32 { .. } => "U32".to_owned(),
        _ => kind.describe().to_owned(),
    }
}
