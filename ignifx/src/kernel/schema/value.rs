use std::any::Any;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use glam::{Quat, Vec2, Vec3, Vec4};
use ignifx_format::Integer;

use super::{Color, Curve, EnumKind, Field, LayerMask};
use crate::{ComponentId, Entity};

/// The value of a field of any kind.
///
/// Reading a field gives the variant that matches its [`Kind`](super::Kind). Setting one also
/// accepts what plainly means the same: any number that fits, seconds for a duration, a list of
/// numbers for a vector or a colour, a string for a variant or a hex colour, and a map for a record.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// An empty `Option`, reference or asset handle. `Some(x)` is the value of `x`.
    #[default]
    None,
    /// An `f32`.
    F32(f32),
    /// An `f64`.
    F64(f64),
    /// A signed whole number.
    I32(i32),
    /// An unsigned whole number.
    U32(u32),
    /// An `i64` or an `isize`.
    I64(i64),
    /// A `u64` or a `usize`.
    U64(u64),
    /// An `i128`.
    I128(i128),
    /// A `u128`.
    U128(u128),
    /// A `Duration`.
    Duration(Duration),
    /// A `bool`.
    Bool(bool),
    /// A string, or a `char`.
    Str(String),
    /// A `Vec2`.
    Vec2(Vec2),
    /// A `Vec3`.
    Vec3(Vec3),
    /// A `Vec4`.
    Vec4(Vec4),
    /// A rotation.
    Quat(Quat),
    /// A colour.
    Color(Color),
    /// The file key of an enum's variant that holds nothing.
    Enum(&'static str),
    /// The file key of a variant that holds data, and its [contents](super::Variant::contents).
    Variant(&'static str, Box<Value>),
    /// The target of an `EntityRef`, which may have been destroyed since.
    Entity(Entity),
    /// The target of a `ComponentRef`, which may have been destroyed since.
    Component(ComponentId),
    /// An asset.
    Asset(AssetValue),
    /// The items of a list or a set, or the parts of a tuple.
    Array(Vec<Value>),
    /// A record's fields by name. Reading gives all of them, by file key and in declaration order;
    /// setting changes only those that are named.
    Record(Vec<(Cow<'static, str>, Value)>),
    /// The entries of a map, by their keys as files spell them.
    Map(BTreeMap<String, Value>),
    /// A set of layers.
    LayerMask(LayerMask),
    /// A curve.
    Curve(Curve),
    /// What serde made of a `#[field(serde)]` field. It is a value of `serde_json` 1, as those in
    /// [`Props`](crate::Props) are.
    Custom(serde_json::Value),
    /// A `#[field(serde)]` field that serde refused to write, with its reason.
    Unwritable(String),
}

impl Value {
    /// A record with these fields.
    pub fn record<K: Into<Cow<'static, str>>>(
        fields: impl IntoIterator<Item = (K, Value)>,
    ) -> Self {
        Self::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// A variant that holds `contents`.
    pub fn variant(key: &'static str, contents: impl Into<Self>) -> Self {
        Self::Variant(key, Box::new(contents.into()))
    }

    /// The number, whichever variant holds it, or a duration's seconds. A large integer is rounded.
    pub const fn as_number(&self) -> Option<f64> {
        match *self {
            Self::F32(number) => Some(number as f64),
            Self::F64(number) => Some(number),
            Self::I32(number) => Some(number as f64),
            Self::U32(number) => Some(number as f64),
            Self::I64(number) => Some(number as f64),
            Self::U64(number) => Some(number as f64),
            Self::I128(number) => Some(number as f64),
            Self::U128(number) => Some(number as f64),
            Self::Duration(duration) => Some(super::seconds(duration)),
            _ => None,
        }
    }

    /// The number exactly, if it is whole.
    #[doc(hidden)]
    pub fn as_integer(&self) -> Option<Integer> {
        match *self {
            Self::I64(number) => Some(Integer::signed(number.into())),
            Self::U64(number) => Some(Integer::Unsigned(number.into())),
            Self::I128(number) => Some(Integer::signed(number)),
            Self::U128(number) => Some(Integer::Unsigned(number)),
            _ => Integer::from_f64(self.as_number()?),
        }
    }

    /// The text of a string, or the key of a variant.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Str(text) => Some(text),
            Self::Enum(key) | Self::Variant(key, _) => Some(key),
            _ => None,
        }
    }

    /// The position of the variant that it names.
    pub(in crate::kernel) fn variant_in(&self, kind: &EnumKind) -> Option<usize> {
        kind.index_of(self.as_str()?)
    }

    /// The numbers of a list that has exactly `N` and nothing else.
    pub(super) fn as_floats<const N: usize>(&self) -> Option<[f32; N]> {
        let Self::Array(items) = self else { return None };
        let items: &[Self; N] = items.as_slice().try_into().ok()?;
        let mut floats = [0.0; N];
        for (float, item) in floats.iter_mut().zip(items) {
            *float = item.as_number()? as f32;
        }
        Some(floats)
    }

    /// What this is, for messages.
    pub(super) fn describe(&self) -> Cow<'static, str> {
        Cow::Borrowed(match self {
            Self::None => "nothing",
            Self::F32(_) | Self::F64(_) | Self::I32(_) | Self::U32(_) => "a number",
            Self::I64(_) | Self::U64(_) | Self::I128(_) | Self::U128(_) => "a number",
            Self::Duration(_) => "a duration",
            Self::Bool(true) => "true",
            Self::Bool(false) => "false",
            Self::Str(text) => return format!("the string {text:?}").into(),
            Self::Vec2(_) => "a Vec2",
            Self::Vec3(_) => "a Vec3",
            Self::Vec4(_) => "a Vec4",
            Self::Quat(_) => "a rotation",
            Self::Color(_) => "a colour",
            Self::Enum(key) | Self::Variant(key, _) => {
                return format!("the variant `{key}`").into();
            }
            Self::Entity(_) => "an entity",
            Self::Component(_) => "a component",
            Self::Asset(_) => "an asset",
            Self::Array(items) => return format!("a list of {}", items.len()).into(),
            Self::Record(_) => "a record",
            Self::Map(_) => "a map",
            Self::LayerMask(_) => "a set of layers",
            Self::Curve(_) => "a curve",
            Self::Custom(_) => "JSON data",
            Self::Unwritable(reason) => {
                return format!("a value that serde cannot write ({reason})").into();
            }
        })
    }
}

impl<T: Field> From<T> for Value {
    fn from(value: T) -> Self {
        value.to_value()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Str(text.to_owned())
    }
}

impl From<Entity> for Value {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

/// A handle to an asset of any type. While it exists, the asset stays loaded.
#[derive(Clone)]
pub struct AssetValue {
    pub(in crate::kernel) address: Option<Rc<str>>,
    pub(in crate::kernel) handle: Rc<dyn Any>,
}

impl AssetValue {
    /// Where the asset is, under the asset root; `None` if it was made in memory.
    pub fn address(&self) -> Option<&str> {
        self.address.as_deref()
    }
}

impl PartialEq for AssetValue {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
            && (self.address.is_some() || Rc::ptr_eq(&self.handle, &other.handle))
    }
}

impl fmt::Debug for AssetValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AssetValue").field(&self.address).finish()
    }
}
