//! Values that are a fixed list of parts: tuples, integer vectors and ranges.

use std::ops;

use super::{Field, FieldInfo, Kind, Range, RecordKind, Schema, Value};
use crate::{Capture, Result};

/// A record whose fields go by position. Its value is a [`Value::Array`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TupleKind {
    /// What it is in Rust.
    pub form: TupleForm,
    /// Its parts.
    pub record: RecordKind,
}

/// What a [`TupleKind`] is in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TupleForm {
    /// `(A, B)`.
    Plain,
    /// A tuple struct or a tuple variant, whose parts have options of their own.
    Struct,
    /// `IVec2` and the like.
    Vector,
    /// `Range` or `RangeInclusive`.
    Range,
    /// A key of a map, and its value.
    Entry,
}

impl TupleKind {
    pub(in crate::kernel) const fn kind(form: TupleForm, record: RecordKind) -> Kind {
        Kind::Tuple(Self { form, record })
    }

    /// Its parts, in order.
    pub fn parts(self) -> &'static [FieldInfo] {
        self.record.schema().fields
    }

    /// Whether the part at `index` has the options of the field that holds the tuple.
    pub const fn shares_options(self, index: usize) -> bool {
        !matches!((self.form, index), (TupleForm::Struct, _) | (TupleForm::Entry, 0))
    }

    /// The range of `part`, which is at `index`, where `outer` is that of the tuple.
    pub const fn range_of(self, index: usize, part: &FieldInfo, outer: Range) -> Range {
        if self.shares_options(index) { outer } else { part.options.range() }
    }

    pub(super) const fn takes_range(self) -> bool {
        let Some(Schema { fields, .. }) = self.record.const_schema() else { return false };
        let mut at = 0;
        while at < fields.len() && !(self.shares_options(at) && fields[at].kind.takes_range()) {
            at += 1;
        }
        at < fields.len()
    }
}

/// The kind of `Self`, from the names and types of its parts and which `Field` constant to take.
macro_rules! kind {
    ($form:ident $constant:ident $whole:ty: $($name:expr => $type:ty),*) => {
        TupleKind::kind(TupleForm::$form, RecordKind::of::<$whole>(&Schema::new(
            stringify!($form),
            &[$(FieldInfo::new($name, $name, <$type>::$constant)),*],
        )))
    };
}
pub(super) use kind;

/// The items of `value`, which is a `T`.
fn parts<T: Field, const N: usize>(value: Value) -> Result<[Value; N]> {
    match value {
        Value::Array(items) => items.try_into().map_err(|it| T::KIND.mismatch(&Value::Array(it))),
        _ => Err(T::KIND.mismatch(&value)),
    }
}

/// Types whose parts are their public fields.
macro_rules! structs {
    ($form:ident [$($generics:tt)*] $whole:ty = $initial:expr; $($part:tt $value:ident: $type:ty),*) => {
        impl<$($generics)*> Field for $whole {
            const KIND: Kind = kind!($form KIND Self: $(stringify!($part) => $type),*);
            const RECURSIVE_KIND: Kind =
                kind!($form RECURSIVE_KIND Self: $(stringify!($part) => $type),*);

            #[inline]
            fn initial() -> Self {
                $initial
            }

            #[inline]
            fn to_value(&self) -> Value {
                Value::Array(vec![$(self.$part.to_value()),*])
            }

            #[inline]
            fn from_value(value: Value) -> Result<Self> {
                let mut whole = Self::initial();
                whole.assign(value).map(|()| whole)
            }

            #[inline]
            fn assign(&mut self, value: Value) -> Result {
                let [$($value),*] = parts::<Self, _>(value)?;
                $(self.$part.assign($value)?;)*
                Ok(())
            }

            #[inline]
            fn is_valid(&self, range: Range) -> bool {
                $(self.$part.is_valid(range))&&*
            }
        }
    };
}

macro_rules! tuples {
    ([$($part:tt $value:ident $type:ident)*]) => {};
    ([$($done:tt)*] $part:tt $value:ident $type:ident $($rest:tt)*) => {
        tuples!(@one $($done)* $part $value $type);
        tuples!([$($done)* $part $value $type] $($rest)*);
    };
    (@one $($part:tt $value:ident $type:ident)*) => {
        structs!(Plain [$($type: Field),*] ($($type,)*) = ($($type::initial(),)*); $($part $value: $type),*);
    };
}

tuples!([] 0 a A 1 b B 2 c C 3 d D 4 e E 5 f F 6 g G 7 h H 8 i I 9 j J 10 k K 11 l L);

macro_rules! vectors {
    ($($axis:ty: $two:ident $three:ident $four:ident,)*) => {$(
        structs!(Vector [] glam::$two = Self::ZERO; x x: $axis, y y: $axis);
        structs!(Vector [] glam::$three = Self::ZERO; x x: $axis, y y: $axis, z z: $axis);
        structs!(Vector [] glam::$four = Self::ZERO; x x: $axis, y y: $axis, z z: $axis, w w: $axis);
    )*};
}

integer_vectors!(vectors);

structs!(Range [T: Field] ops::Range<T> = T::initial()..T::initial(); start start: T, end end: T);

impl<T: Field> Field for ops::RangeInclusive<T>
where
    Self: Capture,
{
    const KIND: Kind = kind!(Range KIND Self: "start" => T, "end" => T);

    fn initial() -> Self {
        T::initial()..=T::initial()
    }

    fn to_value(&self) -> Value {
        Value::Array(vec![self.start().to_value(), self.end().to_value()])
    }

    fn from_value(value: Value) -> Result<Self> {
        let [start, end] = parts::<Self, 2>(value)?;
        Ok(T::from_value(start)?..=T::from_value(end)?)
    }

    #[inline]
    fn is_valid(&self, range: Range) -> bool {
        self.start().is_valid(range) && self.end().is_valid(range)
    }
}
