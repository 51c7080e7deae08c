//! Writes one field's value.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use ignifx_format::json::canonical_number;
use ignifx_format::{Data, rules};
use rustc_hash::FxHashSet;

use crate::scene::json::from_serde;
use crate::scene::layers;
use crate::scene::rules::unwrapped;
use crate::schema::{Kind, Path, Problem, Range, Schema, Value, Variant};
use crate::{Error, Result, Subject, World};

/// What a file calls an entity or component, if it is in that file.
pub(in crate::kernel::scene) type Namer<'n> = &'n dyn Fn(Subject) -> Option<String>;

pub(in crate::kernel) struct Encoder<'e> {
    world: &'e World,
    name: Namer<'e>,
    /// Each reference that had to become `null`: its path, and why.
    pub dropped: Vec<(String, &'static str)>,
    /// The keys of those, and of each reference to something that is destroyed.
    pub unwritten: FxHashSet<Vec<String>>,
}

impl<'e> Encoder<'e> {
    pub fn new(world: &'e World, name: Namer<'e>) -> Self {
        Self { world, name, dropped: Vec::new(), unwritten: FxHashSet::default() }
    }

    /// Every field that is not transient, in declaration order.
    pub fn fields<V: Borrow<Value>>(
        &mut self,
        schema: &'static Schema,
        get: impl Fn(usize) -> Option<V>,
        path: &Path<'_>,
    ) -> Result<Data> {
        let saved = schema.fields.iter().enumerate().filter(|(_, field)| !field.options.transient);
        let members = saved.filter_map(|(index, field)| {
            let path = Path::Field(path, field.key);
            let value = self.value(&field.kind, field.options.range(), get(index)?.borrow(), &path);
            Some(value.map(|value| (field.key.into(), value)))
        });
        members.collect::<Result<_>>().map(Data::Object)
    }

    /// Fails for what could not be loaded again, such as a NaN or a number outside its range.
    pub fn value(&mut self, kind: &Kind, range: Range, value: &Value, path: &Path) -> Result<Data> {
        Ok(match (unwrapped(kind), value) {
            (_, Value::None) => Data::Null,
            (Kind::Array { item, .. }, Value::Array(items)) => {
                self.list(items.iter().map(|it| (*item, range, it)), path)?
            }
            (Kind::Set(item), Value::Array(items)) => {
                // References that become `null` may leave two items the same, which would not load.
                let keyed = items.iter().map(|it| (item.sort_key_in(Some(self.name), it), it));
                let distinct = BTreeMap::from_iter(keyed).into_values();
                self.list(distinct.map(|it| (*item, range, it)), path)?
            }
            (Kind::Tuple(tuple), Value::Array(items)) if items.len() == tuple.parts().len() => {
                let parts = tuple.parts().iter().zip(items).enumerate();
                let parts =
                    parts.map(|(at, (part, it))| (&part.kind, tuple.range_of(at, part, range), it));
                self.list(parts, path)?
            }
            (Kind::Enum(kind), Value::Variant(key, contents))
                if let Some(field) = kind.variant(key).and_then(Variant::contents) =>
            {
                let (range, path) = (field.options.range(), Path::Field(path, key));
                Data::tagged(key, self.value(&field.kind, range, contents, &path)?)
            }
            (kind, Value::Map(entries)) if let Some((key_kind, item)) = kind.as_map() => {
                let entries = key_kind.in_key_order(entries).into_iter().map(|(key, value)| {
                    Ok((key.clone().into(), self.value(item, range, value, &Path::Key(path, key))?))
                });
                Data::Object(entries.collect::<Result<_>>()?)
            }
            (Kind::Record(record), Value::Record(fields)) => {
                let schema = record.schema();
                let get =
                    |index: usize| fields.iter().find(|(key, _)| key == schema.fields[index].key);
                self.fields(schema, |index| get(index).map(|(_, value)| value), path)?
            }
            (_, Value::Entity(entity)) => self.reference(Subject::Entity(*entity), path),
            (_, Value::Component(id)) => self.reference(Subject::Component(*id), path),
            (Kind::Asset(kind), Value::Asset(asset)) => match asset.address() {
                Some(address) => {
                    let address = (rules::ASSET.into(), Data::text(address));
                    Data::Object(vec![address, ("type".into(), Data::text(kind.name))])
                }
                None => self.drop(path, "an asset that was made in memory"),
            },
            (kind, leaf) => match kind.check(leaf, range).into_iter().next() {
                Some(Problem { code, message, path: inner }) => {
                    let path = if inner.is_empty() { *path } else { Path::Field(path, &inner) };
                    return Err(Error::new(code, message).at(path));
                }
                None => self.leaf(leaf),
            },
        })
    }

    fn list<'v>(
        &mut self,
        items: impl Iterator<Item = (&'v Kind, Range, &'v Value)>,
        path: &Path<'_>,
    ) -> Result<Data> {
        let write =
            |(at, (kind, range, item))| self.value(kind, range, item, &Path::Index(path, at));
        items.enumerate().map(write).collect::<Result<_>>().map(Data::List)
    }

    fn leaf(&self, value: &Value) -> Data {
        match value {
            Value::F32(number) => Data::number(number),
            Value::F64(number) => Data::number(number),
            Value::I32(number) => Data::number(number),
            Value::U32(number) => Data::number(number),
            Value::I64(number) => Data::number(number),
            Value::U64(number) => Data::number(number),
            // Few readers of JSON keep a number of more than 64 bits whole.
            Value::I128(number) if !(i64::MIN.into()..=u64::MAX.into()).contains(number) => {
                Data::Text(number.to_string())
            }
            Value::U128(number) if *number > u64::MAX.into() => Data::Text(number.to_string()),
            Value::I128(number) => Data::number(number),
            Value::U128(number) => Data::number(number),
            Value::Duration(it) => Data::Number(canonical_number(&format!("{}e-9", it.as_nanos()))),
            Value::Bool(value) => Data::Bool(*value),
            Value::Str(text) => Data::text(text),
            Value::Enum(key) => Data::text(*key),
            Value::Vec2(vector) => floats(&vector.to_array()),
            Value::Vec3(vector) => floats(&vector.to_array()),
            Value::Vec4(vector) => floats(&vector.to_array()),
            Value::Quat(rotation) => floats(&rotation.to_array()),
            Value::Color(color) => floats(&color.to_array()),
            Value::LayerMask(mask) => {
                let names =
                    (0..32).filter(|it| mask.has(*it)).map(|it| layers::name(self.world, it));
                Data::List(names.map(Data::Text).collect())
            }
            Value::Curve(curve) => {
                let keys = curve.keys().iter().map(|key| floats(&key.to_array()));
                Data::tagged("keys", Data::List(keys.collect()))
            }
            Value::Custom(json) => from_serde(json),
            _ => Data::Null,
        }
    }

    fn reference(&mut self, target: Subject, path: &Path<'_>) -> Data {
        match ((self.name)(target), target) {
            (Some(name), Subject::Entity(_)) => Data::tagged(rules::ENTITY, Data::Text(name)),
            (Some(name), _) => Data::tagged(rules::COMPONENT, Data::Text(name)),
            (None, Subject::Entity(entity)) if self.world.is_alive(entity) => {
                self.drop(path, "an entity that is not in the file")
            }
            (None, Subject::Component(id)) if !self.world.is_destroyed(id) => {
                self.drop(path, "a component that is not in the file")
            }
            _ => self.null(path),
        }
    }

    fn null(&mut self, path: &Path<'_>) -> Data {
        self.unwritten.insert(path.keys());
        Data::Null
    }

    fn drop(&mut self, path: &Path<'_>, what: &'static str) -> Data {
        self.dropped.push((path.to_string(), what));
        self.null(path)
    }
}

pub(super) fn floats(floats: &[f32]) -> Data {
    Data::List(floats.iter().map(Data::number).collect())
}
