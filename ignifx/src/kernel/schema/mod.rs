//! What a type's fields are, and access to them by name.
//!
//! A [`Schema`] is `const` data that lists fields and their [`Kind`]s. [`Field`] gives a Rust type
//! its kind and converts it to and from a [`Value`]. [`Reflect`] reads and writes the fields of a
//! value whose type is not known.

mod check;
mod codes;
mod color;
mod containers;
mod curve;
mod field;
mod info;
mod kind;
mod layer_map;
mod layer_mask;
mod leaves;
mod problem;
mod range;
mod reflect;
mod value;

pub use color::Color;
pub use curve::{Curve, CurveKey};
pub use field::Field;
pub use info::{FieldInfo, FieldOptions, Schema};
pub use kind::{AssetKind, CustomKind, EnumKind, Kind, RecordKind, Target, Variant};
pub(in crate::kernel) use layer_map::LayerMap;
pub use layer_mask::LayerMask;
pub(in crate::kernel) use problem::Path;
pub use problem::Problem;
pub use range::Range;
pub use reflect::Reflect;
pub use value::{AssetValue, Value};
