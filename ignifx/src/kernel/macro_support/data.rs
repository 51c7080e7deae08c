//! What `#[data]` generates code with.

use ignifx_format::rules::same_text;

pub use crate::assets::data::{DataAsset, load_data};
pub use crate::assets::{AssetFile, AssetType, Load, LoadError};
use crate::schema::{FieldInfo, Kind, Schema};

/// Whether the field with this Rust name can hold an entity or a component.
pub const fn refers_to_entities(schema: &Schema, name: &str) -> bool {
    let mut fields = schema.fields;
    while let [field, rest @ ..] = fields {
        if same_text(field.name, name) {
            return holds_entities(&field.kind);
        }
        fields = rest;
    }
    false
}

const fn holds_entities(kind: &Kind) -> bool {
    match kind.innermost() {
        Kind::EntityRef | Kind::ComponentRef(_) => true,
        Kind::Record(record) if let Some(schema) = record.const_schema() => {
            any_holds(schema.fields)
        }
        Kind::Tuple(tuple) if let Some(schema) = tuple.record.const_schema() => {
            any_holds(schema.fields)
        }
        Kind::Enum(kind) => {
            let mut variants = kind.variants;
            while let [variant, rest @ ..] = variants {
                if matches!(variant.const_contents(), Some(field) if holds_entities(&field.kind)) {
                    return true;
                }
                variants = rest;
            }
            false
        }
        _ => false,
    }
}

const fn any_holds(mut fields: &[FieldInfo]) -> bool {
    while let [field, rest @ ..] = fields {
        if holds_entities(&field.kind) {
            return true;
        }
        fields = rest;
    }
    false
}
