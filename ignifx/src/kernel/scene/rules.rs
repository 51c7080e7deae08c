//! What a file may hold for a field, as `const fn`s over a [`Literal`].
//!
//! The loader applies these at run time, and `scene!` applies the same ones while compiling. They
//! check one value at a time; the caller walks a container's contents.

use std::time::Duration;

use ignifx_format::Integer;
use ignifx_format::rules::{self, same_name};
pub(super) use ignifx_format::rules::{Fault, Literal};

use crate::TypeInfo;
use crate::schema::{
    self, EnumKind, Kind, Range, RecordKind, Schema, TupleForm, TupleKind, Variant,
};

/// What an accepted value is.
#[derive(Clone, Copy, Debug)]
pub(super) enum Accepted<'a> {
    /// An empty `Option` or reference.
    Nothing,
    /// A number that fits the kind and the range.
    Number(f64),
    /// The same, for an integer that was read digit by digit.
    Integer(Integer),
    /// A duration within the range.
    Duration(Duration),
    /// A boolean.
    Bool(bool),
    /// A string.
    Text(&'a str),
    /// A vector, rotation or colour, padded with zeros.
    Floats([f32; 4]),
    /// An enum's variant, by its name alone.
    Variant(&'static Variant),
    /// An object whose one member names this variant. Its value is yet to be checked.
    Contents(&'static Variant),
    /// The uid, path or address in a reference, which is yet to be resolved.
    Reference(&'a str),
    /// An array or object whose contents are yet to be checked, or custom data.
    Container,
}

/// A macro, since a `const fn` cannot be generic over fields and variants.
macro_rules! index_of_loosely {
    ($owner:expr, $items:expr, $written:expr) => {{
        let (mut found, mut index) = ($owner.index_of($written), 0);
        while found.is_none() && index < $items.len() {
            let item = &$items[index];
            if same_name($written, item.key)
                || same_name($written, item.name)
                || rules::find_name($written, item.aliases).is_some()
            {
                found = Some(index);
            }
            index += 1;
        }
        found
    }};
}

/// The field that the key `written` means: an exact key, Rust name or alias, or else one of those
/// in another letter case or with other word separators.
#[inline]
pub(super) const fn find_field(schema: &Schema, written: &str) -> Option<usize> {
    index_of_loosely!(schema, schema.fields, written)
}

/// As [`find_field`], for a variant.
pub(super) const fn find_variant(kind: &EnumKind, written: &str) -> Option<&'static Variant> {
    match index_of_loosely!(kind, kind.variants, written) {
        Some(index) => Some(&kind.variants[index]),
        None => None,
    }
}

/// The part of a tuple that `written` means: a position, or a name such as `x` or `start`.
pub(super) const fn find_part(schema: &Schema, written: &str) -> Option<usize> {
    match usize::from_str_radix(written, 10) {
        Ok(index) if index < schema.fields.len() => Some(index),
        _ => find_field(schema, written),
    }
}

/// The kind inside any `Option`s.
pub(super) const fn unwrapped(kind: &Kind) -> &Kind {
    if let Kind::Optional(inner) = kind { unwrapped(inner) } else { kind }
}

/// Checks `value` against a field of this kind and range.
#[inline]
pub(super) const fn accept<'a>(
    kind: &Kind,
    range: Range,
    value: &Literal<'a>,
) -> Result<Accepted<'a>, Fault> {
    match (kind, *value) {
        (Kind::Optional(_), Literal::Null) => Ok(Accepted::Nothing),
        (Kind::Optional(inner), _) => accept(inner, range, value),
        (Kind::Duration, _) => duration(range, value),
        (_, Literal::Digits(digits)) if kind.is_integer() => integer(kind, range, digits),
        (Kind::Int(int), Literal::Text(digits)) if int.has_128_bits() => {
            integer(kind, range, digits)
        }
        (_, Literal::Number(number)) if kind.is_number() => match kind.allows(number, range) {
            true => Ok(Accepted::Number(number)),
            false if number.is_finite() => Err(Fault::Range),
            false => Err(Fault::NotFinite),
        },
        (Kind::Bool, Literal::Bool(value)) => Ok(Accepted::Bool(value)),
        (Kind::Str, Literal::Text(text)) => Ok(Accepted::Text(text)),
        (Kind::Char, Literal::Text(text)) if is_one_character(text) => Ok(Accepted::Text(text)),
        (Kind::Vec2, _) => floats(rules::vector::<2>(value)),
        (Kind::Vec3, _) => floats(rules::vector::<3>(value)),
        (Kind::Vec4 | Kind::Quat, _) => floats(rules::vector::<4>(value)),
        (Kind::Color, _) => floats(rules::color(value)),
        (Kind::Enum(kind), Literal::Text(name)) => match find_variant(kind, name) {
            Some(variant) if variant.can_stand_alone => Ok(Accepted::Variant(variant)),
            Some(_) => Err(Fault::Shape),
            None => Err(Fault::UnknownName),
        },
        (Kind::Enum(kind), Literal::Object(&[(name, _)])) if kind.has_data() => {
            match find_variant(kind, name) {
                Some(variant) if variant.holder.is_some() => Ok(Accepted::Contents(variant)),
                Some(_) => Err(Fault::Shape),
                None => Err(Fault::UnknownName),
            }
        }
        (Kind::Tuple(TupleKind { form: TupleForm::Range, .. }), _)
            if pair(value, ["start", "end"]).is_some() =>
        {
            Ok(Accepted::Container)
        }
        (Kind::EntityRef, _) => reference(value, rules::ENTITY),
        (Kind::ComponentRef(_), _) => reference(value, rules::COMPONENT),
        (Kind::Asset(_), _) => reference(value, rules::ASSET),
        (
            Kind::Array { .. } | Kind::Set(_) | Kind::Tuple(_) | Kind::LayerMask,
            Literal::List(_),
        )
        | (Kind::Record(_) | Kind::Map(_) | Kind::KeyedMap { .. }, Literal::Object(_))
        | (Kind::Custom(_), _) => Ok(Accepted::Container),
        (Kind::Curve, Literal::Object(&[(key, Literal::List(_))])) if same_name(key, "keys") => {
            Ok(Accepted::Container)
        }
        _ => Err(Fault::Shape),
    }
}

/// Checks `text` as a map's key of this kind.
pub(super) const fn accept_key<'a>(kind: &Kind, text: &'a str) -> Result<Accepted<'a>, Fault> {
    let key = if kind.is_integer() { Literal::Digits(text) } else { Literal::Text(text) };
    accept(kind, Range::ANY, &key)
}

/// What to write instead, if `value` names a variant but in the form of the other sort.
pub(super) const fn variant_form(
    kind: &EnumKind,
    value: &Literal<'_>,
) -> Option<[&'static str; 3]> {
    let (Literal::Text(name) | Literal::Object(&[(name, _)])) = *value else { return None };
    match find_variant(kind, name) {
        Some(Variant { key, holder: None, .. }) => Some(["\"", key, "\", which holds nothing"]),
        Some(Variant { key, .. }) => Some(["{\"", key, "\": contents}"]),
        None => None,
    }
}

/// Whether an array of `length` items will do for `kind`.
pub(super) const fn fits_length(kind: &Kind, length: usize) -> bool {
    !matches!(unwrapped(kind), Kind::Array { len: Some(exact), .. } if *exact != length)
}

/// Whether the `"type"` beside an `$asset`, if there is one, is that of the field.
pub(super) const fn fits_asset_type(kind: &Kind, value: &Literal<'_>) -> bool {
    let (Kind::Asset(asset), Literal::Object([a, b])) = (unwrapped(kind), *value) else {
        return true;
    };
    match if same_name(a.0, "type") { a.1 } else { b.1 } {
        Literal::Text(written) => same_name(asset.name, written),
        _ => true,
    }
}

/// How properties that were written for some version of a schema are read.
#[derive(Clone, Copy, Debug)]
pub(super) enum Age {
    /// As they are.
    Current,
    /// After the type's `migrate` function.
    Old,
    /// Not at all.
    TooNew,
}

/// How to read properties that were written for `version`.
#[inline]
pub(super) const fn age(info: &TypeInfo, version: u32) -> Age {
    if version > info.schema_version {
        Age::TooNew
    } else if version < info.schema_version && info.migrate.is_some() {
        Age::Old
    } else {
        Age::Current
    }
}

/// What the next key of an override's path can reach within a value.
#[derive(Clone, Copy, Debug)]
pub(super) enum Inside {
    /// The items of a list or a set, of this kind.
    Items(&'static Kind),
    /// The values of a map, with the kinds of its keys and of those.
    Entries(&'static Kind, &'static Kind),
    /// The parts of a tuple.
    Parts(TupleKind),
    /// The contents of a variant.
    Contents(&'static EnumKind),
    /// The fields of a record.
    Fields(RecordKind),
    /// One of this many numbers.
    Numbers(usize),
    /// Any path into its JSON.
    Data,
    /// It is only ever replaced whole.
    Nothing,
}

/// What an override can reach within a value of this kind.
pub(super) const fn inside(kind: &Kind) -> Inside {
    match *unwrapped(kind) {
        Kind::Array { item, .. } | Kind::Set(item) => Inside::Items(item),
        kind if let Some((key, item)) = kind.as_map() => Inside::Entries(key, item),
        Kind::Tuple(tuple) => Inside::Parts(tuple),
        Kind::Enum(kind) => Inside::Contents(kind),
        Kind::Record(record) => Inside::Fields(record),
        Kind::Vec2 => Inside::Numbers(2),
        Kind::Vec3 => Inside::Numbers(3),
        Kind::Vec4 | Kind::Quat | Kind::Color => Inside::Numbers(4),
        Kind::LayerMask | Kind::Curve | Kind::Custom(_) => Inside::Data,
        _ => Inside::Nothing,
    }
}

/// The range to name in the error for `number`; `None` if the problem is another, such as that it
/// is not whole.
pub(super) const fn missed_range(kind: &Kind, range: Range, number: f64) -> Option<Range> {
    let is_too_long = matches!(kind, Kind::Duration) && kind.narrow(range).contains(number);
    if kind.is_integer() && number.fract() != 0.0 || is_too_long {
        None
    } else if range.contains(number) {
        Some(kind.narrow(range))
    } else {
        Some(range)
    }
}

/// What a file must hold for this kind, for messages.
pub(super) const fn expected(kind: &Kind) -> &'static str {
    match kind {
        Kind::Color => "a colour, as [r, g, b, a] or \"#rrggbb\"",
        Kind::EntityRef => "{\"$entity\": uid} or null",
        Kind::ComponentRef(_) => "{\"$component\": uid} or null",
        Kind::Asset(_) => "{\"$asset\": address} or null",
        Kind::Set(Kind::Tuple(TupleKind { form: TupleForm::Entry, .. })) => {
            "a list of [key, value]"
        }
        Kind::Tuple(TupleKind { form: TupleForm::Range, .. }) => "[start, end]",
        Kind::Enum(kind) if kind.has_data() => "\"name\" or {\"name\": contents}",
        Kind::LayerMask => "a list of layer names",
        Kind::Curve => "{\"keys\": [[time, value, in, out], …]}",
        _ => kind.describe(),
    }
}

// What the loader and the compiler both say after a field's name.
pub(super) const NOT_FINITE: &str = "has a number too large to be finite";
pub(super) const BAD_CHANNEL: &str = "has a channel outside 0 to 1";
pub(super) const BAD_CHANNEL_FIX: &str = "divide channels of 0 to 255 by 255, or write \"#rrggbb\"";
pub(super) const REPEATED: &str = "repeats an earlier one";
pub(super) const OTHER_ASSET_TYPE: &str = "names an asset of another type than the field's";

const fn integer<'a>(kind: &Kind, range: Range, digits: &str) -> Result<Accepted<'a>, Fault> {
    match Integer::parse(digits) {
        Ok(number) if kind.narrow(range).contains_integer(number) => Ok(Accepted::Integer(number)),
        Ok(_) => Err(Fault::Range),
        Err(fault) => Err(fault),
    }
}

/// Seconds, or what serde writes.
const fn duration<'a>(range: Range, value: &Literal<'_>) -> Result<Accepted<'a>, Fault> {
    let nanos = match (*value, pair(value, ["secs", "nanos"])) {
        (Literal::Digits(digits), _) => Integer::parse_scaled(digits, 9),
        // As a migration is given a number that is too long for it.
        (Literal::Text(digits), _) if digits.len() > 16 => Integer::parse_scaled(digits, 9),
        (_, Some([Literal::Number(secs), Literal::Number(nanos)]))
            if secs.fract() == 0.0 && secs.min(nanos) >= 0.0 =>
        {
            Ok((
                Integer::Unsigned(secs as u64 as u128 * 1_000_000_000 + nanos as u64 as u128),
                true,
            ))
        }
        _ => Err(Fault::Shape),
    };
    match nanos {
        Ok((nanos, _)) => match schema::from_nanos(nanos) {
            Some(it) if range.contains(schema::seconds(it)) => Ok(Accepted::Duration(it)),
            _ => Err(Fault::Range),
        },
        Err(fault) => Err(fault),
    }
}

/// The values of an object that has these two keys and no other.
const fn pair<'a>(value: &Literal<'a>, [first, second]: [&str; 2]) -> Option<[Literal<'a>; 2]> {
    match *value {
        Literal::Object(&[a, b]) if same_name(a.0, first) && same_name(b.0, second) => {
            Some([a.1, b.1])
        }
        Literal::Object(&[b, a]) if same_name(a.0, first) && same_name(b.0, second) => {
            Some([a.1, b.1])
        }
        _ => None,
    }
}

const fn is_one_character(text: &str) -> bool {
    !text.is_empty() && text.ceil_char_boundary(1) == text.len()
}

#[inline]
const fn floats<'a, const N: usize>(read: Result<[f32; N], Fault>) -> Result<Accepted<'a>, Fault> {
    match read {
        Ok(floats) => {
            let mut padded = [0.0; 4];
            padded.split_at_mut(N).0.copy_from_slice(&floats);
            Ok(Accepted::Floats(padded))
        }
        Err(fault) => Err(fault),
    }
}

const fn reference<'a>(value: &Literal<'a>, key: &str) -> Result<Accepted<'a>, Fault> {
    match rules::reference(value, key) {
        Ok(Some(target)) => Ok(Accepted::Reference(target)),
        Ok(None) => Ok(Accepted::Nothing),
        Err(fault) => Err(fault),
    }
}
