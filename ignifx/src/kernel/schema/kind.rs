use std::any::{TypeId, type_name};
use std::fmt;

use ignifx_format::rules::same_text;
use serde::de::DeserializeOwned;

use super::info::{index_by_name, is_among};
use super::{Field, Range, Schema, Value};

/// What a field holds. It follows from the field's type, through [`Field::KIND`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Kind {
    /// `f32`.
    F32,
    /// `f64`.
    F64,
    /// `i32`, `i16` or `i8`, with the limits of the type.
    I32 {
        /// The lowest number that the type holds.
        min: i32,
        /// The highest number that the type holds.
        max: i32,
    },
    /// `u32`, `u16` or `u8`, with the limit of the type.
    U32 {
        /// The highest number that the type holds.
        max: u32,
    },
    /// `bool`.
    Bool,
    /// `String`.
    Str,
    /// `Vec2`.
    Vec2,
    /// `Vec3`.
    Vec3,
    /// `Vec4`.
    Vec4,
    /// `Quat`.
    Quat,
    /// [`Color`](super::Color).
    Color,
    /// An enum that derives `Field`.
    Enum(&'static EnumKind),
    /// [`EntityRef`](crate::EntityRef).
    EntityRef,
    /// [`ComponentRef`](crate::ComponentRef).
    ComponentRef(Target),
    /// A handle to an asset.
    Asset(AssetKind),
    /// `Vec<T>`, `VecDeque<T>` or `[T; N]`.
    Array {
        /// The kind of each item.
        item: &'static Kind,
        /// The exact length, for `[T; N]`.
        len: Option<usize>,
    },
    /// A struct that derives `Field`.
    Record(RecordKind),
    /// A map from `String` to this kind.
    Map(&'static Kind),
    /// An `Option` of this kind.
    Optional(&'static Kind),
    /// [`LayerMask`](super::LayerMask).
    LayerMask,
    /// [`Curve`](super::Curve).
    Curve,
    /// Any serde type, marked `#[field(serde)]`.
    Custom(CustomKind),
}

impl Kind {
    /// The kind inside any lists, maps and `Option`s.
    pub const fn innermost(&self) -> &Kind {
        match self {
            Self::Array { item, .. } | Self::Map(item) | Self::Optional(item) => item.innermost(),
            _ => self,
        }
    }

    /// Whether it is one of the four number kinds.
    pub const fn is_number(&self) -> bool {
        matches!(self, Self::F32 | Self::F64) || self.is_integer()
    }

    /// Whether it holds whole numbers only.
    pub const fn is_integer(&self) -> bool {
        matches!(self, Self::I32 { .. } | Self::U32 { .. })
    }

    /// `range`, narrowed to what an integer type can hold.
    pub const fn narrow(&self, range: Range) -> Range {
        match *self {
            Self::I32 { min, max } => range.intersect(Range { min: min as f64, max: max as f64 }),
            Self::U32 { max } => range.intersect(Range { min: 0.0, max: max as f64 }),
            _ => range,
        }
    }

    /// Whether this is a number kind that can hold `number`, and `number` is within `range`.
    pub const fn allows(&self, number: f64, range: Range) -> bool {
        match self {
            Self::F32 => range.contains_f32(number as f32),
            Self::F64 => range.contains(number),
            _ => self.is_integer() && number.fract() == 0.0 && self.narrow(range).contains(number),
        }
    }

    /// What a value of this kind is, for messages: `a whole number`.
    pub(in crate::kernel) const fn describe(&self) -> &'static str {
        match self {
            Self::F32 | Self::F64 => "a number",
            Self::I32 { .. } | Self::U32 { .. } => "a whole number",
            Self::Bool => "true or false",
            Self::Str => "a string",
            Self::Vec2 => "a vector of 2 numbers",
            Self::Vec3 => "a vector of 3 numbers",
            Self::Vec4 => "a vector of 4 numbers",
            Self::Quat => "a rotation of 4 numbers",
            Self::Color => "a colour",
            Self::Enum(_) => "the name of a variant",
            Self::EntityRef => "an entity",
            Self::ComponentRef(_) => "a component",
            Self::Asset(_) => "an asset",
            Self::Array { .. } => "a list",
            Self::Record(_) => "a record",
            Self::Map(_) => "a map",
            Self::Optional(inner) => inner.describe(),
            Self::LayerMask => "a set of layers",
            Self::Curve => "a curve",
            Self::Custom(_) => "JSON data",
        }
    }
}

/// The variants of an enum, in declaration order.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EnumKind {
    /// The enum's name, for messages.
    pub name: &'static str,
    /// Its variants.
    pub variants: &'static [Variant],
}

impl EnumKind {
    /// An enum with these variants.
    #[doc(hidden)]
    pub const fn new(name: &'static str, variants: &'static [Variant]) -> Self {
        Self { name, variants }
    }

    /// The position of the variant that has `name` as its file key or alias, or else its Rust name.
    pub const fn index_of(&self, name: &str) -> Option<usize> {
        index_by_name!(self.variants, name)
    }
}

/// One variant of an enum.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Variant {
    /// The name in Rust: `TopLeft`.
    pub name: &'static str,
    /// The name in files: `topLeft`, or what `rename` gave.
    pub key: &'static str,
    /// Further names that are read, but never written.
    pub aliases: &'static [&'static str],
}

impl Variant {
    /// A variant with these names.
    #[doc(hidden)]
    pub const fn new(name: &'static str, key: &'static str, aliases: &'static [&str]) -> Self {
        Self { name, key, aliases }
    }
}

/// The type that a reference points at: a component, a `dyn Trait`, or an asset.
#[derive(Clone, Copy)]
pub struct Target {
    type_id: TypeId,
    name: fn() -> &'static str,
}

impl Target {
    /// The target `T`.
    pub(in crate::kernel) const fn of<T: ?Sized + 'static>() -> Self {
        Self { type_id: TypeId::of::<T>(), name: type_name::<T> }
    }

    /// The Rust type.
    pub const fn type_id(self) -> TypeId {
        self.type_id
    }

    /// The type's name without its module, for messages: `Health`, or `Damageable` for a trait.
    pub fn name(self) -> &'static str {
        let path = (self.name)();
        let head = path.split(['<', '+']).next().unwrap_or(path).trim_end();
        &path[head.rfind([':', ' ']).map_or(0, |at| at + 1)..]
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The type of asset that a field holds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AssetKind {
    /// What files write as the reference's `"type"`, such as `mesh`.
    pub name: &'static str,
    /// The asset's Rust type.
    pub target: Target,
    /// For a `#[data]` type, how the names of its files must end; otherwise empty.
    pub data_extensions: &'static [&'static str],
}

/// A nested struct.
#[derive(Clone, Copy)]
pub struct RecordKind {
    schema: SchemaRef,
    initial: fn() -> Value,
    type_id: fn() -> TypeId,
}

#[derive(Clone, Copy)]
enum SchemaRef {
    Direct(&'static Schema),
    /// A constant cannot contain itself, so a record that does is reached through a function.
    Recursive(fn() -> &'static Schema),
}

impl RecordKind {
    /// The kind of the record `T`.
    pub(in crate::kernel) const fn of<T: Field>(schema: &'static Schema) -> Self {
        Self::new::<T>(SchemaRef::Direct(schema))
    }

    /// The kind of the record `T`, for use within `T` itself. See [`Field::RECURSIVE_KIND`].
    pub(in crate::kernel) const fn recursive<T: Field>(schema: fn() -> &'static Schema) -> Self {
        Self::new::<T>(SchemaRef::Recursive(schema))
    }

    const fn new<T: Field>(schema: SchemaRef) -> Self {
        Self { schema, initial: || T::initial().to_value(), type_id: TypeId::of::<T> }
    }

    /// The Rust type.
    pub fn type_id(self) -> TypeId {
        (self.type_id)()
    }

    /// The record's fields.
    pub fn schema(self) -> &'static Schema {
        match self.schema {
            SchemaRef::Direct(schema) => schema,
            SchemaRef::Recursive(schema) => schema(),
        }
    }

    /// The record's fields, for `const` code; `None` where a record contains itself. A walk that
    /// follows only these always ends.
    pub(in crate::kernel) const fn const_schema(self) -> Option<&'static Schema> {
        match self.schema {
            SchemaRef::Direct(schema) => Some(schema),
            SchemaRef::Recursive(_) => None,
        }
    }

    /// A [`Value::Record`] with every field at its default.
    pub fn initial(self) -> Value {
        (self.initial)()
    }
}

impl fmt::Debug for RecordKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.schema().name)
    }
}

/// A type that serde reads and writes.
#[derive(Clone, Copy, Debug)]
pub struct CustomKind {
    target: Target,
    check: fn(&serde_json::Value) -> serde_json::Result<()>,
    rewrite: fn(&serde_json::Value) -> serde_json::Result<serde_json::Value>,
}

impl CustomKind {
    /// The kind of `T`.
    pub(in crate::kernel) const fn of<T: serde::Serialize + DeserializeOwned + 'static>() -> Self {
        Self {
            target: Target::of::<T>(),
            check: |json| T::deserialize(json).map(drop),
            rewrite: |json| serde_json::to_value(T::deserialize(json)?),
        }
    }

    /// The Rust type.
    pub fn type_id(self) -> TypeId {
        self.target.type_id
    }

    /// The type's name, for messages.
    pub fn name(self) -> &'static str {
        self.target.name()
    }

    /// Whether the type can be read from `json`.
    pub(in crate::kernel) fn check(self, json: &serde_json::Value) -> serde_json::Result<()> {
        (self.check)(json)
    }

    /// What the type writes after reading `json`, if it can do both.
    pub(in crate::kernel) fn rewrite(self, json: &serde_json::Value) -> Option<serde_json::Value> {
        (self.rewrite)(json).ok()
    }
}
