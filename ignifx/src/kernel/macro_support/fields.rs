//! Field defaults, and the helpers that `#[derive(Field)]` uses for records and enums.

use ignifx_format::Integer;

use crate::Result;
use crate::schema::{
    Color, Field, Kind, Range, RecordKind, Reflect, Schema, TupleForm, TupleKind, Value,
};

/// A struct's schema, as a constant.
pub trait Described {
    const SCHEMA: &'static Schema;
}

/// The compiler's error about a second `Capture` cannot be reworded, but it names this macro.
#[doc(hidden)]
#[macro_export]
macro_rules! IGX_2108_derive_only_Field_which_brings_Capture_with_it {
    ([$($parameters:tt)*] [$($type:tt)*] $members:tt) => {
        #[automatically_derived]
        impl $($parameters)* $crate::capture::Capture for $($type)* $members
    };
}
pub use IGX_2108_derive_only_Field_which_brings_Capture_with_it;

#[diagnostic::on_unimplemented(
    message = "IGX-2107: this runtime field has nothing to start at, because `{Self}` has no `Default`",
    label = "no `Default`",
    note = "give it a first value with `#[init(..)]`, or make it an `Option`"
)]
pub trait RuntimeDefault {
    fn start() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> RuntimeDefault for T {
    #[inline]
    fn start() -> Self {
        T::default()
    }
}

#[diagnostic::on_unimplemented(
    message = "IGX-2107: this field has nothing to start at, because `{Self}` has no `Default`",
    label = "no `Default`",
    note = "write `#[field(serde, default = ..)]`, or derive `Default` for the type"
)]
pub trait SerdeDefault {
    fn start() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> SerdeDefault for T {
    fn start() -> Self {
        T::default()
    }
}

/// It has one impl, so that a number literal gets the field's type.
#[diagnostic::on_unimplemented(
    message = "IGX-0605: this default has another type than its field, which is `{F}`",
    label = "this is `{Self}`",
    note = "write the default as you would in a struct literal: `5.0` for a float, `Duration::from_secs(5)` for a duration, `Some(..)` for an `Option`"
)]
pub trait ExactDefault<F> {
    fn into_field(self) -> F;
}

#[diagnostic::do_not_recommend]
impl<T> ExactDefault<T> for T {
    #[inline]
    fn into_field(self) -> T {
        self
    }
}

#[diagnostic::on_unimplemented(
    message = "IGX-0605: this default is a string, but its field is `{F}`",
    label = "not `{F}`",
    note = "only a `String` or a `Color` takes a string; write any other default without quotes, like `5.0` or `Gait::Run`"
)]
pub trait TextDefault<F> {
    fn into_field(self) -> F;
}

#[diagnostic::do_not_recommend]
impl TextDefault<String> for &str {
    fn into_field(self) -> String {
        self.to_owned()
    }
}

#[diagnostic::do_not_recommend]
impl TextDefault<Color> for &str {
    fn into_field(self) -> Color {
        // `is_bad_color` has failed the build if this is not a colour.
        Color::from_hex(self).unwrap_or_default()
    }
}

#[diagnostic::do_not_recommend]
impl<F, T: TextDefault<F>> TextDefault<Option<F>> for T {
    fn into_field(self) -> Option<F> {
        Some(self.into_field())
    }
}

pub const fn is_bad_color(kind: &Kind, text: &str) -> bool {
    matches!(kind.innermost(), Kind::Color) && Color::from_hex(text).is_none()
}

pub const fn widen(number: i128) -> i128 {
    number
}

/// A number of any type, from its three casts.
pub const fn integer(rounded: f64, signed: i128, unsigned: u128) -> Integer {
    if rounded < 0.0 { Integer::signed(signed) } else { Integer::Unsigned(unsigned) }
}

/// `exact`, if `rounded` may differ from it.
pub const fn exact_end(rounded: f64, exact: &'static Integer) -> Option<&'static Integer> {
    let is_large = rounded.abs() >= Integer::INEXACT_AS_F64 && rounded.abs() <= u128::MAX as f64;
    if is_large { Some(exact) } else { None }
}

pub const fn is_integer_outside(number: Integer, kind: &Kind, range: Range) -> bool {
    match kind.innermost() {
        Kind::Int(_) => !range.contains_integer(number),
        _ => is_outside(number.as_f64(), kind, range),
    }
}

pub const fn is_outside(number: f64, kind: &Kind, range: Range) -> bool {
    match kind.innermost() {
        Kind::F32 => !range.contains_f32(number as f32),
        // Which part it is for, and so how it is rounded, is not known.
        Kind::Tuple(_) => !range.contains(number) && !range.contains_f32(number as f32),
        _ => !range.contains(number),
    }
}

pub fn variant_index(kind: &Kind, value: &Value) -> Option<usize> {
    let Kind::Enum(variants) = kind else { return None };
    value.variant_in(variants).filter(|_| !matches!(value, Value::Variant(..)))
}

pub const fn record_kind<T: Field + Described>() -> Kind {
    Kind::Record(RecordKind::of::<T>(T::SCHEMA))
}

pub const fn recursive_record_kind<T: Field + Described>() -> Kind {
    Kind::Record(RecordKind::recursive::<T>(|| T::SCHEMA))
}

/// The kind of a tuple struct, from the one that it would have as a record.
pub const fn as_tuple(kind: Kind) -> Kind {
    if let Kind::Record(record) = kind { TupleKind::kind(TupleForm::Struct, record) } else { kind }
}

pub fn tuple_value(tuple: &dyn Reflect) -> Value {
    Value::Array((0..).map_while(|index| tuple.field_at(index)).collect())
}

pub fn record_from_value<T: Field>(value: Value) -> Result<T> {
    let mut record = T::initial();
    record.assign(value)?;
    Ok(record)
}

pub fn assign_record(record: &mut dyn Reflect, value: Value) -> Result {
    record.schema().assign_each(value, &mut |index, value| record.__assign(index, value))
}

/// The first value of a record that declares no defaults: its own `Default`, if it has one.
pub fn default_or<T: Field>(own_default: Option<T>, from_fields: impl FnOnce() -> T) -> T {
    own_default.map_or_else(from_fields, |mut record| {
        record.__adopt_defaults();
        record
    })
}

/// Gives a record its declared defaults, if it is still as a derived `Default` made it.
pub fn replace_default<T: Field>(record: &mut T, own_default: Option<T>) {
    if own_default.is_some_and(|own| own.to_value() == record.to_value()) {
        *record = T::initial();
    }
}
