//! The place in a component that an override names.

use ignifx_format::scene::Op;

use crate::scene::rules::{self, Inside};
use crate::schema::{FieldInfo, Kind, Range, Schema, Value};

/// Where the keys of an override lead in a schema.
pub(super) struct Spot {
    pub index: usize,
    pub field: &'static FieldInfo,
    /// In their canonical spelling.
    pub keys: Vec<String>,
    /// What is there, unless that is inside a vector, a curve or the like.
    pub kind: Option<(&'static Kind, Range)>,
    /// The last value with a kind that the keys go into, unless they name a whole field.
    pub holder: Option<Holder>,
    pub is_transient: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub kind: &'static Kind,
    pub range: Range,
    /// How many of the keys lead to it.
    pub depth: usize,
}

impl Spot {
    pub fn locate(schema: &'static Schema, written: &[String]) -> Option<Self> {
        let index = rules::find_field(schema, written.first()?)?;
        let field = &schema.fields[index];
        let mut spot = Self {
            index,
            field,
            keys: vec![field.key.to_owned()],
            kind: Some((&field.kind, field.options.range())),
            holder: None,
            is_transient: field.options.transient,
        };
        for key in &written[1..] {
            spot.enter(key)?;
        }
        (spot.keys.len() <= ignifx_format::limits::JSON_DEPTH).then_some(spot)
    }

    fn enter(&mut self, mut key: &str) -> Option<()> {
        if let Some((kind, range)) = self.kind {
            let depth = self.keys.len();
            self.holder = Some(Holder { kind: rules::unwrapped(kind), range, depth });
            self.kind = match rules::inside(kind) {
                Inside::Items(item) => Some((item, range)),
                Inside::Fields(record) => {
                    let field = &record.schema().fields[rules::find_field(record.schema(), key)?];
                    key = field.key;
                    self.is_transient |= field.options.transient;
                    Some((&field.kind, field.options.range()))
                }
                Inside::Numbers(_) | Inside::Data => None,
                Inside::Nothing => return None,
            };
        }
        self.keys.push(key.to_owned());
        Some(())
    }
}

/// The part of `value` that `keys` lead to. What a record on the way leaves out is filled in from
/// `default`, which gives what `value` will be assigned over.
pub(super) fn reach<'v>(
    value: &'v mut Value,
    kind: &Kind,
    keys: &[String],
    default: &dyn Fn() -> Option<Value>,
) -> Option<&'v mut Value> {
    let Some((key, rest)) = keys.split_first() else { return Some(value) };
    match (value, rules::unwrapped(kind)) {
        (Value::Array(items), Kind::Array { item, .. }) => {
            reach(items.get_mut(key.parse::<usize>().ok()?)?, item, rest, &|| None)
        }
        (Value::Map(entries), Kind::Map(item)) => {
            reach(entries.get_mut(key)?, item, rest, &|| None)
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
            reach(value, &record.schema().field(key)?.kind, rest, &default)
        }
        _ => None,
    }
}

/// As [`Data::patch`](ignifx_format::Data::patch), at one key of a list, a map or a record.
pub(super) fn edit(holder: &mut Value, op: Op, key: &str, value: Option<Value>) -> Option<()> {
    match (holder, value) {
        (Value::Array(items), value) => op.edit_list(items, key, value)?,
        (Value::Map(entries), Some(value)) => _ = entries.insert(key.to_owned(), value),
        (Value::Map(entries), None) => _ = entries.remove(key),
        (Value::Record(fields), value) => {
            fields.retain(|(name, _)| name != key);
            fields.extend(value.map(|value| (key.to_owned().into(), value)));
        }
        _ => return None,
    }
    Some(())
}
