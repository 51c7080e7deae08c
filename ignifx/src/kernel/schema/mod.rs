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
mod enums;
mod field;
mod info;
mod keys;
mod kind;
mod layer_map;
mod layer_mask;
mod leaves;
mod maps;
mod numbers;
mod problem;
mod range;
mod reflect;
mod tuples;
mod value;

pub use color::Color;
pub use curve::{Curve, CurveKey};
pub use enums::{EnumKind, Variant};
pub use field::Field;
pub use info::{FieldInfo, FieldOptions, Schema};
#[doc(hidden)]
pub use keys::SortKey;
pub use kind::{AssetKind, CustomKind, Kind, RecordKind, Target};
pub(in crate::kernel) use layer_map::LayerMap;
pub use layer_mask::LayerMask;
pub use numbers::IntKind;
pub(in crate::kernel) use numbers::{from_nanos, seconds};
pub(in crate::kernel) use problem::Path;
pub use problem::Problem;
pub use range::Range;
pub use reflect::Reflect;
pub use tuples::{TupleForm, TupleKind};
pub use value::{AssetValue, Value};
