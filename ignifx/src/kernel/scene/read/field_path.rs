//! Resolves the keys of an override against a component's schema, and edits the value there.

use ignifx_format::scene::Op;

use super::value::leaf;
use crate::scene::rules::{self, Inside};
use crate::schema::{FieldInfo, Kind, Range, Schema, Value};

/// Where the keys of an override lead in a schema.
pub(super) struct FieldPath {
    pub index: usize,
    pub field: &'static FieldInfo,
    /// In their canonical spelling.
    pub keys: Vec<String>,
    /// The kind of the target. `None` inside a vector, a curve or the like, whose parts have none.
    pub kind: Option<(&'static Kind, Range)>,
    /// The innermost container that has a kind. `None` if the keys name a whole field.
    pub parent: Option<Parent>,
    pub is_transient: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Parent {
    pub kind: &'static Kind,
    pub range: Range,
    /// How many of the keys lead to it.
    pub depth: usize,
}

impl FieldPath {
    pub fn locate(schema: &'static Schema, written: &[String]) -> Option<Self> {
        let index = rules::find_field(schema, written.first()?)?;
        let field = &schema.fields[index];
        let mut target = Self {
            index,
            field,
            keys: vec![field.key.to_owned()],
            kind: Some((&field.kind, field.options.range())),
            parent: None,
            is_transient: field.options.transient,
        };
        for key in &written[1..] {
            target.enter(key)?;
        }
        (target.keys.len() <= ignifx_format::limits::JSON_DEPTH).then_some(target)
    }

    fn enter(&mut self, written: &str) -> Option<()> {
        let mut key = written.to_owned();
        if let Some((kind, range)) = self.kind {
            let depth = self.keys.len();
            self.parent = Some(Parent { kind: rules::unwrapped(kind), range, depth });
            self.kind = match rules::inside(kind) {
                Inside::Items(item) => Some((item, range)),
                Inside::Entries(key_kind, item) => {
                    key = leaf(key_kind, rules::accept_key(key_kind, written).ok()?).into_key();
                    Some((item, range))
                }
                Inside::Parts(tuple) => {
                    let index = rules::find_part(tuple.record.schema(), written)?;
                    let part = &tuple.parts()[index];
                    key = index.to_string();
                    Some((&part.kind, tuple.range_of(index, part, range)))
                }
                Inside::Contents(kind) => {
                    let variant = rules::find_variant(kind, written)?;
                    let field = variant.contents()?;
                    key = variant.key.to_owned();
                    Some((&field.kind, field.options.range()))
                }
                Inside::Fields(record) => {
                    let index = rules::find_field(record.schema(), written)?;
                    let field = &record.schema().fields[index];
                    key = field.key.to_owned();
                    self.is_transient |= field.options.transient;
                    Some((&field.kind, field.options.range()))
                }
                Inside::Numbers(_) | Inside::Data => None,
                Inside::Nothing => return None,
            };
        }
        self.keys.push(key);
        Some(())
    }
}

/// The part of `value` that `keys` lead to. Fields that a record on the way leaves out are filled
/// in from `default`, which gives the value that `value` will be assigned over.
pub(super) fn value_at<'v>(
    value: &'v mut Value,
    kind: &Kind,
    keys: &[String],
    default: &dyn Fn() -> Option<Value>,
) -> Option<&'v mut Value> {
    let Some((key, rest)) = keys.split_first() else { return Some(value) };
    match (value, rules::unwrapped(kind)) {
        (Value::Array(items), Kind::Array { item, .. } | Kind::Set(item)) => {
            value_at(items.get_mut(key.parse::<usize>().ok()?)?, item, rest, &|| None)
        }
        (Value::Array(items), Kind::Tuple(tuple)) => {
            let index = key.parse::<usize>().ok()?;
            let default = || match default() {
                Some(Value::Array(all)) => all.into_iter().nth(index),
                _ if let Value::Array(all) = tuple.record.initial() => all.into_iter().nth(index),
                _ => None,
            };
            value_at(items.get_mut(index)?, &tuple.parts().get(index)?.kind, rest, &default)
        }
        (Value::Variant(held, contents), Kind::Enum(kind)) if held == key => {
            let variant = kind.variant(key)?;
            let inside = |whole| match whole {
                Value::Variant(held, contents) if held == key => Some(*contents),
                _ => None,
            };
            let default = || default().and_then(inside).or_else(|| inside(variant.initial()));
            value_at(contents, &variant.contents()?.kind, rest, &default)
        }
        (Value::Map(entries), Kind::Map(item) | Kind::KeyedMap { item, .. }) => {
            value_at(entries.get_mut(key)?, item, rest, &|| None)
        }
        (Value::Record(fields), Kind::Record(record)) => {
            let member = |whole| match whole {
                Value::Record(all) => Some(all.into_iter().find(|it| it.0 == *key)?.1),
                _ => None,
            };
            let default = || default().and_then(member).or_else(|| member(record.initial()));
            if !fields.iter().any(|it| it.0 == *key) {
                fields.push((key.clone().into(), default()?));
            }
            let (_, value) = fields.iter_mut().find(|it| it.0 == *key)?;
            value_at(value, &record.schema().field(key)?.kind, rest, &default)
        }
        _ => None,
    }
}

/// As [`Data::patch`](ignifx_format::Data::patch), at one key of a list, a map, a record or a
/// variant.
pub(super) fn edit(parent: &mut Value, op: Op, key: &str, value: Option<Value>) -> Option<()> {
    match (parent, value) {
        (Value::Array(items), value) => op.edit_list(items, key, value)?,
        (Value::Map(entries), Some(value)) => _ = entries.insert(key.to_owned(), value),
        (Value::Map(entries), None) => _ = entries.remove(key),
        (Value::Variant(held, contents), Some(value)) if *held == key => **contents = value,
        (Value::Record(fields), value) => {
            fields.retain(|(name, _)| name != key);
            fields.extend(value.map(|value| (key.to_owned().into(), value)));
        }
        _ => return None,
    }
    Some(())
}

/// Removes what else a set has of the item at `key`, which an override has just put there.
pub(super) fn remove_repeats(items: &mut Vec<Value>, kind: &Kind, key: &str) {
    let new = key.parse().unwrap_or(items.len() - 1);
    let sort_key = kind.sort_key(&items[new]);
    let is_repeat = |at: &usize| *at != new && kind.sort_key(&items[*at]) == sort_key;
    if let Some(at) = (0..items.len()).find(is_repeat) {
        items.remove(at);
    }
}
