//! What a new item starts as.

use std::collections::BTreeMap;

use glam::{Quat, Vec2, Vec3, Vec4};

use super::numbers;
use crate::schema::{Color, Curve, FieldOptions, Kind, LayerMask, TupleForm, Value};

pub(super) fn initial(kind: &Kind, options: &FieldOptions) -> Value {
    nth(kind, options, 0)
}

/// One of a run of values that differ, as far as the kind has any, for the items of a set.
pub(super) fn nth(kind: &Kind, options: &FieldOptions, n: usize) -> Value {
    let range = kind.narrow(options.range());
    let zero = 0.0_f64.max(range.min).min(range.max);
    match *kind {
        _ if kind.is_number() => numbers::of_kind(kind, range, (zero + n as f64).min(range.max)),
        Kind::Bool => Value::Bool(n > 0),
        Kind::Str if n == 0 => Value::Str(String::new()),
        Kind::Str => Value::Str(n.to_string()),
        Kind::Char => Value::Str(('a'..=char::MAX).nth(n).into_iter().collect()),
        Kind::Vec2 => Value::Vec2(Vec2::splat(zero as f32)),
        Kind::Vec3 => Value::Vec3(Vec3::splat(zero as f32)),
        Kind::Vec4 => Value::Vec4(Vec4::splat(zero as f32)),
        Kind::Quat => Value::Quat(Quat::IDENTITY),
        Kind::Color => Value::Color(Color::WHITE),
        Kind::Enum(kind) => kind.variants[n % kind.variants.len()].initial(),
        Kind::Array { item, len } => {
            Value::Array((0..len.unwrap_or(0)).map(|_| nth(item, options, n)).collect())
        }
        Kind::Set(_) => Value::Array(Vec::new()),
        Kind::Tuple(tuple) if tuple.form == TupleForm::Struct && n == 0 => tuple.record.initial(),
        Kind::Tuple(tuple) => {
            let parts = tuple.parts().iter().enumerate().map(|(index, part)| {
                let options = if tuple.shares_options(index) { options } else { &part.options };
                nth(&part.kind, options, if index == 0 { n } else { 0 })
            });
            Value::Array(parts.collect())
        }
        Kind::Record(record) => record.initial(),
        Kind::Map(_) | Kind::KeyedMap { .. } => Value::Map(BTreeMap::new()),
        Kind::LayerMask => Value::LayerMask(LayerMask::NOTHING),
        Kind::Curve => Value::Curve(Curve::linear(0.0, 1.0)),
        _ => Value::None,
    }
}
