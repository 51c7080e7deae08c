use std::any::{TypeId, type_name};
use std::fmt;

use ignifx_format::Integer;
use serde::de::DeserializeOwned;

use super::{EnumKind, Field, IntKind, Range, Schema, TupleKind, Value};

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
    /// An integer of 64 or 128 bits, `isize` or `usize`.
    Int(IntKind),
    /// `Duration`, which files and ranges give in seconds.
    Duration,
    /// `bool`.
    Bool,
    /// `String`.
    Str,
    /// `char`.
    Char,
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
    /// A set of this kind. A map whose keys have no spelling as text is a set of
    /// [entries](super::TupleForm::Entry).
    Set(&'static Kind),
    /// A tuple, a tuple struct, an integer vector or a range.
    Tuple(TupleKind),
    /// A struct that derives `Field`.
    Record(RecordKind),
    /// A map from `String` to this kind.
    Map(&'static Kind),
    /// A map from integers, `char`s or an enum that holds no data.
    KeyedMap {
        /// The kind of each key.
        key: &'static Kind,
        /// The kind of each value.
        item: &'static Kind,
    },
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
    /// The kind inside any lists, sets, maps and `Option`s.
    pub const fn innermost(&self) -> &Kind {
        match self {
            Self::Array { item, .. }
            | Self::Set(item)
            | Self::Map(item)
            | Self::KeyedMap { item, .. }
            | Self::Optional(item) => item.innermost(),
            _ => self,
        }
    }

    /// The kinds of the keys and of the values, if it is a `Map` or a `KeyedMap`.
    pub const fn as_map(&self) -> Option<(&'static Kind, &'static Kind)> {
        match *self {
            Self::Map(item) => Some((&Self::Str, item)),
            Self::KeyedMap { key, item } => Some((key, item)),
            _ => None,
        }
    }

    /// Whether a field's `min`, `max` and `step` reach any number in it.
    pub const fn takes_range(&self) -> bool {
        match self.innermost() {
            Self::Tuple(tuple) => tuple.takes_range(),
            kind => kind.is_number(),
        }
    }

    /// Whether it is a float, an integer or a duration.
    pub const fn is_number(&self) -> bool {
        matches!(self, Self::F32 | Self::F64 | Self::Duration) || self.is_integer()
    }

    /// Whether it holds whole numbers only.
    pub const fn is_integer(&self) -> bool {
        matches!(self, Self::I32 { .. } | Self::U32 { .. } | Self::Int(_))
    }

    /// `range`, narrowed to what an integer type or a duration can hold.
    pub const fn narrow(&self, range: Range) -> Range {
        match *self {
            Self::I32 { min, max } => range.intersect(Range::new(min as f64, max as f64)),
            Self::U32 { max } => range.intersect(Range::new(0.0, max as f64)),
            Self::Int(int) => range.intersect(int.range()),
            Self::Duration => range.intersect(Range::new(0.0, f64::INFINITY)),
            _ => range,
        }
    }

    /// Whether this is a number kind that can hold `number`, and `number` is within `range`.
    pub const fn allows(&self, number: f64, range: Range) -> bool {
        match self {
            Self::F32 => range.contains_f32(number as f32),
            Self::F64 => range.contains(number),
            Self::Duration => self.narrow(range).contains(number) && number < u64::MAX as f64,
            Self::Int(_) if let Some(whole) = Integer::from_f64(number) => {
                self.narrow(range).contains_integer(whole)
            }
            Self::I32 { .. } | Self::U32 { .. } => {
                let fits = self.narrow(Range::ANY).contains(number);
                number.fract() == 0.0 && fits && range.contains(number)
            }
            _ => false,
        }
    }

    /// What a value of this kind is, for messages: `a whole number`.
    pub(in crate::kernel) const fn describe(&self) -> &'static str {
        match self {
            Self::F32 | Self::F64 => "a number",
            Self::I32 { .. } | Self::U32 { .. } | Self::Int(_) => "a whole number",
            Self::Duration => "a number of seconds",
            Self::Char => "a string of one character",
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
            Self::Array { .. } | Self::Set(_) | Self::Tuple(_) => "a list",
            Self::Record(_) => "a record",
            Self::Map(_) | Self::KeyedMap { .. } => "a map",
            Self::Optional(inner) => inner.describe(),
            Self::LayerMask => "a set of layers",
            Self::Curve => "a curve",
            Self::Custom(_) => "JSON data",
        }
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

    /// As the kind of something within a type, which `Marker` stands for.
    pub(in crate::kernel) const fn part<Marker: 'static>(self, initial: fn() -> Value) -> Self {
        Self { initial, type_id: TypeId::of::<Marker>, ..self }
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

    /// Its value with every field at its default: a [`Value::Record`], or a tuple's list.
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
