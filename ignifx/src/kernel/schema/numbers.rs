//! [`Field`] for floats, integers and durations.

use std::time::Duration;

use ignifx_format::Integer;

use super::{Field, Kind, Range, Value};
use crate::Result;

macro_rules! numbers {
    ($($type:ty: $kind:expr, $variant:ident, $contains:ident;)*) => {$(
        impl Field for $type {
            const KIND: Kind = $kind;

            fn initial() -> Self {
                Self::default()
            }

            fn to_value(&self) -> Value {
                Value::$variant((*self).into())
            }

            fn from_value(value: Value) -> Result<Self> {
                match value.as_number() {
                    Some(number) if Self::KIND.allows(number, Range::ANY) => Ok(number as Self),
                    _ => Err(Self::KIND.mismatch(&value)),
                }
            }

            #[inline]
            fn is_valid(&self, range: Range) -> bool {
                range.$contains((*self).into())
            }
        }
    )*};
}

numbers! {
    f32: Kind::F32, F32, contains_f32;
    f64: Kind::F64, F64, contains;
    i8: Kind::I32 { min: i8::MIN as i32, max: i8::MAX as i32 }, I32, contains;
    i16: Kind::I32 { min: i16::MIN as i32, max: i16::MAX as i32 }, I32, contains;
    i32: Kind::I32 { min: i32::MIN, max: i32::MAX }, I32, contains;
    u8: Kind::U32 { max: u8::MAX as u32 }, U32, contains;
    u16: Kind::U32 { max: u16::MAX as u32 }, U32, contains;
    u32: Kind::U32 { max: u32::MAX }, U32, contains;
}

/// The limits of an integer type whose numbers an `f64` cannot all hold.
#[derive(Clone, Copy, Debug)]
pub struct IntKind(&'static [Integer; 2]);

impl IntKind {
    /// Whether it holds numbers below zero.
    pub const fn is_signed(self) -> bool {
        matches!(self.0[0], Integer::Negative(_))
    }

    /// Whether it is `i128` or `u128`.
    pub const fn has_128_bits(self) -> bool {
        Integer::Unsigned(u64::MAX as u128).is_below(self.0[1])
    }

    pub(super) const fn range(self) -> Range {
        let [min, max] = self.0;
        Range { min: min.as_f64(), max: max.as_f64(), exact_min: Some(min), exact_max: Some(max) }
    }
}

impl Kind {
    /// `number` as a value of this integer kind, if the variant for that holds it.
    #[doc(hidden)]
    pub fn integer_value(&self, number: Integer) -> Option<Value> {
        match *self {
            Self::I32 { .. } => number.to().map(Value::I32),
            Self::U32 { .. } => number.to().map(Value::U32),
            Self::Int(int) => match (int.is_signed(), int.has_128_bits()) {
                (true, false) => number.to().map(Value::I64),
                (false, false) => number.to().map(Value::U64),
                (true, true) => number.to().map(Value::I128),
                (false, true) => number.to().map(Value::U128),
            },
            _ => None,
        }
    }
}

macro_rules! wide_integers {
    ($($type:ty: $variant:ident, $exact:path;)*) => {$(
        impl Field for $type {
            const KIND: Kind = Kind::Int(IntKind(&[$exact(Self::MIN as _), $exact(Self::MAX as _)]));

            fn initial() -> Self {
                0
            }

            fn to_value(&self) -> Value {
                Value::$variant(*self as _)
            }

            fn from_value(value: Value) -> Result<Self> {
                value.as_integer().and_then(Integer::to).ok_or_else(|| Self::KIND.mismatch(&value))
            }

            #[inline]
            fn is_valid(&self, range: Range) -> bool {
                range.contains_integer($exact(*self as _))
            }
        }
    )*};
}

wide_integers! {
    i64: I64, Integer::signed;
    isize: I64, Integer::signed;
    i128: I128, Integer::signed;
    u64: U64, Integer::Unsigned;
    usize: U64, Integer::Unsigned;
    u128: U128, Integer::Unsigned;
}

/// Unlike `as_secs_f64` it rounds once, so that 1.7 seconds satisfy `max = 1.7`.
#[inline]
pub(in crate::kernel) const fn seconds(duration: Duration) -> f64 {
    duration.as_nanos() as f64 / 1e9
}

pub(in crate::kernel) const fn from_nanos(nanos: Integer) -> Option<Duration> {
    match nanos {
        Integer::Unsigned(nanos) if nanos <= Duration::MAX.as_nanos() => {
            Some(Duration::from_nanos_u128(nanos))
        }
        _ => None,
    }
}

impl Field for Duration {
    const KIND: Kind = Kind::Duration;

    fn initial() -> Self {
        Self::ZERO
    }

    fn to_value(&self) -> Value {
        Value::Duration(*self)
    }

    fn from_value(value: Value) -> Result<Self> {
        // By way of its shortest text, the `f32` 0.1 is 100 ms and not a nanosecond more.
        let text = match value {
            Value::Duration(duration) => return Ok(duration),
            Value::F32(seconds) => Some(seconds.to_string()),
            _ => value.as_number().map(|seconds| seconds.to_string()),
        };
        let nanos = text.and_then(|text| Integer::parse_scaled(&text, 9).ok());
        nanos.and_then(|(nanos, _)| from_nanos(nanos)).ok_or_else(|| Self::KIND.mismatch(&value))
    }

    #[inline]
    fn is_valid(&self, range: Range) -> bool {
        range.contains(seconds(*self))
    }
}
