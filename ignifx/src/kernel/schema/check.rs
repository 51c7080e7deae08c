//! Checks a [`Value`] against a [`Kind`], and words each problem.

use std::collections::BTreeSet;

use ignifx_format::{Integer, nearest};

use super::problem::Path;
use super::range::ShortFloat;
use super::{Color, Curve, EnumKind, FieldInfo, Kind, Problem, Range, Schema, Value};
use crate::{Code, Error};

impl Kind {
    /// Every problem with `value` as a value of this kind, with `range` on the numbers in it.
    pub fn check(&self, value: &Value, range: Range) -> Vec<Problem> {
        let mut check = Check::default();
        check.value(self, range, value, &Path::Root);
        check.problems
    }

    /// The error for a `value` that is not of this kind, for [`Field`](super::Field) impls.
    #[cold]
    pub fn mismatch(&self, value: &Value) -> Error {
        let first = self.check(value, Range::ANY).into_iter().next();
        first.map_or_else(|| Error::new(Code::WRONG_TYPE, expected(self, value)), Error::from)
    }
}

impl FieldInfo {
    /// Every problem with `value` as this field's value. Paths begin with the field's key.
    pub fn check(&self, value: &Value) -> Vec<Problem> {
        let mut check = Check::default();
        check.field(self, value, &Path::Root);
        check.problems
    }
}

impl Schema {
    /// Every problem with `fields`, a [`Value::Record`] that may leave fields out.
    pub fn check(&self, fields: &Value) -> Vec<Problem> {
        let mut check = Check::default();
        check.record(self, fields, &Path::Root);
        check.problems
    }

    #[cold]
    pub(super) fn no_such_field(&self, name: &str) -> String {
        match nearest(name, self.fields.iter().map(|field| field.key)) {
            Some(key) => format!("no such field; did you mean `{key}`?"),
            None if self.fields.is_empty() => format!("no such field; `{}` has none", self.name),
            None => {
                let keys = quoted(self.fields.iter().map(|field| field.key));
                format!("no such field; `{}` has {keys}", self.name)
            }
        }
    }
}

const REPEATED: &str = "it is there already";

#[derive(Default)]
struct Check {
    problems: Vec<Problem>,
}

impl Check {
    #[cold]
    fn report(&mut self, code: Code, path: &Path<'_>, message: String) {
        self.problems.push(Problem { code, path: path.to_string(), message });
    }

    fn field(&mut self, field: &FieldInfo, value: &Value, parent: &Path<'_>) {
        self.value(&field.kind, field.options.range(), value, &Path::Field(parent, field.key));
    }

    fn value(&mut self, kind: &Kind, range: Range, value: &Value, path: &Path<'_>) {
        match (kind, value) {
            (Kind::Bool, Value::Bool(_))
            | (Kind::Str, Value::Str(_))
            | (Kind::LayerMask, Value::LayerMask(_))
            | (Kind::EntityRef, Value::Entity(_) | Value::None)
            | (Kind::ComponentRef(_), Value::Component(_) | Value::None)
            | (Kind::Asset(_), Value::Asset(_) | Value::None)
            | (Kind::Optional(_), Value::None) => {}
            (Kind::Optional(inner), _) => self.value(inner, range, value, path),
            (Kind::Char, Value::Str(text)) if text.parse::<char>().is_ok() => {}
            (Kind::Duration, Value::Duration(it)) if range.contains(super::seconds(*it)) => {}
            (_, _) if let (true, Some(number)) = (kind.is_integer(), value.as_integer()) => {
                self.integer(kind, range, number, path);
            }
            (_, _) if let (true, Some(number)) = (kind.is_number(), value.as_number()) => {
                self.number(kind, range, number, path);
            }
            (Kind::Vec2, Value::Vec2(vector)) => self.vector(&vector.to_array(), path),
            (Kind::Vec3, Value::Vec3(vector)) => self.vector(&vector.to_array(), path),
            (Kind::Vec4, Value::Vec4(vector)) => self.vector(&vector.to_array(), path),
            (Kind::Quat, Value::Quat(rotation)) => self.vector(&rotation.to_array(), path),
            (Kind::Vec2, _) if let Some(axes) = value.as_floats::<2>() => self.vector(&axes, path),
            (Kind::Vec3, _) if let Some(axes) = value.as_floats::<3>() => self.vector(&axes, path),
            (Kind::Vec4 | Kind::Quat, _) if let Some(axes) = value.as_floats::<4>() => {
                self.vector(&axes, path);
            }
            (Kind::Color, _) if let Some(color) = Color::read(value) => self.color(color, path),
            (Kind::Color, Value::Str(text)) => {
                self.report(Code::WRONG_TYPE, path, Color::not_hex(text));
            }
            (Kind::Enum(variants), _) if let Some(name) = value.as_str() => {
                self.variant(variants, name, value, path);
            }
            (Kind::Array { item, len }, Value::Array(items)) => {
                self.length(len.unwrap_or(items.len()), items, path);
                for (index, value) in items.iter().enumerate() {
                    self.value(item, range, value, &Path::Index(path, index));
                }
            }
            (Kind::Set(item), Value::Array(items)) => self.set(item, range, items, path),
            (Kind::Tuple(tuple), Value::Array(items)) => {
                self.length(tuple.parts().len(), items, path);
                for (index, (part, value)) in tuple.parts().iter().zip(items).enumerate() {
                    let range = tuple.range_of(index, part, range);
                    self.value(&part.kind, range, value, &Path::Index(path, index));
                }
            }
            (_, Value::Map(entries)) if let Some((key_kind, item)) = kind.as_map() => {
                let mut seen = BTreeSet::new();
                for (text, value) in entries {
                    let path = &Path::Key(path, text);
                    if !matches!(key_kind, Kind::Str) {
                        let key = key_kind.key_value(text.clone());
                        self.value(key_kind, Range::ANY, &key, path);
                        if !seen.insert(key_kind.sort_key(&key)) {
                            self.report(Code::OUT_OF_RANGE, path, REPEATED.to_owned());
                        }
                    }
                    self.value(item, range, value, path);
                }
            }
            (Kind::Record(record), _) => self.record(record.schema(), value, path),
            (Kind::Curve, Value::Curve(curve)) => self.curve(curve, path),
            (Kind::Custom(custom), Value::Custom(json)) => {
                if let Err(error) = custom.check(json) {
                    let message = format!("not a valid `{}`: {error}", custom.name());
                    self.report(Code::WRONG_TYPE, path, message);
                }
            }
            _ => self.report(Code::WRONG_TYPE, path, expected(kind, value)),
        }
    }

    fn length(&mut self, expected: usize, items: &[Value], path: &Path<'_>) {
        if items.len() != expected {
            let message = format!("expected a list of {expected}, found a list of {}", items.len());
            self.report(Code::WRONG_TYPE, path, message);
        }
    }

    fn set(&mut self, item: &Kind, range: Range, items: &[Value], path: &Path<'_>) {
        let mut seen = BTreeSet::new();
        for (index, value) in items.iter().enumerate() {
            let path = &Path::Index(path, index);
            self.value(item, range, value, path);
            if !seen.insert(item.sort_key(value)) {
                self.report(Code::OUT_OF_RANGE, path, REPEATED.to_owned());
            }
        }
    }

    fn integer(&mut self, kind: &Kind, range: Range, number: Integer, path: &Path<'_>) {
        let mut missed = [range, kind.narrow(range)].into_iter();
        if let Some(range) = missed.find(|range| !range.contains_integer(number)) {
            let message = format!("{number} is out of range: it must be {range}");
            self.report(Code::OUT_OF_RANGE, path, message);
        }
    }

    fn number(&mut self, kind: &Kind, range: Range, number: f64, path: &Path<'_>) {
        if kind.allows(number, range) {
            return;
        }
        let shown = ShortFloat(number);
        let (code, message) = if !number.is_finite() {
            (Code::NOT_FINITE, format!("{number} is not a finite number"))
        } else if kind.is_integer() && number.fract() != 0.0 {
            (Code::OUT_OF_RANGE, format!("{shown} is not a whole number"))
        } else if !range.contains(number) {
            (Code::OUT_OF_RANGE, format!("{shown} is out of range: it must be {range}"))
        } else if matches!(kind, Kind::Duration) && number > 0.0 {
            (Code::OUT_OF_RANGE, format!("{shown} is too large for a duration"))
        } else if !matches!(kind, Kind::F32) {
            let range = kind.narrow(range);
            (Code::OUT_OF_RANGE, format!("{shown} is out of range: it must be {range}"))
        } else {
            (Code::OUT_OF_RANGE, format!("{shown} is too large for an f32"))
        };
        self.report(code, path, message);
    }

    fn floats(&mut self, names: [&str; 4], floats: &[f32], range: Range, path: &Path<'_>) {
        for (name, float) in names.into_iter().zip(floats) {
            self.number(&Kind::F32, range, f64::from(*float), &Path::Field(path, name));
        }
    }

    fn vector(&mut self, axes: &[f32], path: &Path<'_>) {
        self.floats(["x", "y", "z", "w"], axes, Range::ANY, path);
    }

    fn color(&mut self, color: Color, path: &Path<'_>) {
        self.floats(["r", "g", "b", "a"], &color.to_array(), Color::CHANNEL_RANGE, path);
    }

    fn curve(&mut self, curve: &Curve, path: &Path<'_>) {
        let keys = Path::Field(path, "keys");
        for (index, key) in curve.keys().iter().enumerate() {
            let names = ["time", "value", "inTangent", "outTangent"];
            self.floats(names, &key.to_array(), Range::ANY, &Path::Index(&keys, index));
        }
    }

    fn variant(&mut self, kind: &EnumKind, name: &str, value: &Value, path: &Path<'_>) {
        let Some(variant) = kind.variant(name) else {
            let keys = kind.variants.iter().map(|variant| variant.key);
            let mut message = format!("`{name}` is not one of {}", quoted(keys.clone()));
            if let Some(key) = nearest(name, keys) {
                message += &format!("; did you mean `{key}`?");
            }
            return self.report(Code::OUT_OF_RANGE, path, message);
        };
        match (variant.contents(), value) {
            (Some(field), Value::Variant(_, contents)) => {
                let path = Path::Field(path, variant.key);
                self.value(&field.kind, field.options.range(), contents, &path);
            }
            (None, Value::Variant(..)) => {
                self.report(Code::WRONG_TYPE, path, format!("`{name}` holds nothing"));
            }
            (Some(field), _) if !variant.can_stand_alone => {
                let message = format!("`{name}` needs its contents: {}", field.kind.describe());
                self.report(Code::WRONG_TYPE, path, message);
            }
            _ => {}
        }
    }

    fn record(&mut self, schema: &Schema, value: &Value, path: &Path<'_>) {
        let mut entry = |name: &str, value| match schema.field(name) {
            Some(field) => self.field(field, value, path),
            None => {
                let path = Path::Field(path, name);
                self.report(Code::UNKNOWN_FIELD, &path, schema.no_such_field(name));
            }
        };
        match value {
            Value::Record(fields) => fields.iter().for_each(|(name, value)| entry(name, value)),
            Value::Map(fields) => fields.iter().for_each(|(name, value)| entry(name, value)),
            _ => {
                let message = format!("expected a record, found {}", value.describe());
                self.report(Code::WRONG_TYPE, path, message);
            }
        }
    }
}

fn expected(kind: &Kind, value: &Value) -> String {
    format!("expected {}, found {}", kind.describe(), value.describe())
}

fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
