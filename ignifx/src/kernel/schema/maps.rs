//! [`Field`] for maps and sets.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

use super::tuples::kind;
use super::{Field, FieldInfo, Kind, Range, RecordKind, Schema, TupleForm, TupleKind, Value};
use crate::{Code, Error, Result};

macro_rules! sets {
    ($([$($generics:tt)*] $set:ty;)*) => {$(
        impl<$($generics)*> Field for $set {
            const KIND: Kind = Kind::Set(&T::KIND);
            const RECURSIVE_KIND: Kind = Kind::Set(&T::RECURSIVE_KIND);

            fn initial() -> Self {
                Self::default()
            }

            fn to_value(&self) -> Value {
                sorted(&Self::KIND, self.iter().map(T::to_value).collect())
            }

            fn from_value(value: Value) -> Result<Self> {
                let Value::Array(items) = value else { return Err(Self::KIND.mismatch(&value)) };
                let given = items.len();
                let set: Self = items.into_iter().map(T::from_value).collect::<Result<_>>()?;
                if set.len() == given { Ok(set) } else { Err(repeated("items of the set")) }
            }

            fn is_valid(&self, range: Range) -> bool {
                self.iter().all(|item| item.is_valid(range))
            }
        }
    )*};
}

sets! {
    [T: Field + Ord] BTreeSet<T>;
    [T: Field + Eq + Hash, S: BuildHasher + Default + 'static] HashSet<T, S>;
}

/// JSON has only text for keys, so a map with keys of any other kind is a set of its entries.
const fn map_kind(key: &'static Kind, item: &'static Kind, entry: &'static Kind) -> Kind {
    match key {
        Kind::Str => Kind::Map(item),
        Kind::Enum(variants) if !variants.has_data() => Kind::KeyedMap { key, item },
        _ if key.is_integer() || matches!(key, Kind::Char) => Kind::KeyedMap { key, item },
        _ => Kind::Set(entry),
    }
}

macro_rules! maps {
    ($([$($generics:tt)*] $map:ty;)*) => {$(
        impl<$($generics)*> Field for $map {
            const KIND: Kind =
                map_kind(&K::KIND, &T::KIND, &kind!(Entry KIND (K, T): "key" => K, "value" => T));
            const RECURSIVE_KIND: Kind = map_kind(
                &K::RECURSIVE_KIND,
                &T::RECURSIVE_KIND,
                &kind!(Entry RECURSIVE_KIND (K, T): "key" => K, "value" => T),
            );

            fn initial() -> Self {
                Self::default()
            }

            fn to_value(&self) -> Value {
                let mut entries = self.iter().map(|(key, item)| (key.to_value(), item.to_value()));
                from_entries(&Self::KIND, &mut entries)
            }

            fn from_value(value: Value) -> Result<Self> {
                let entries = into_entries(&Self::KIND, value)?.into_iter();
                let given = entries.len();
                let read = |[key, item]: [_; 2]| Ok((K::from_value(key)?, T::from_value(item)?));
                let map: Self = entries.map(read).collect::<Result<_>>()?;
                if map.len() == given { Ok(map) } else { Err(repeated("keys of the map")) }
            }

            fn is_valid(&self, range: Range) -> bool {
                self.iter().all(|(key, item)| key.is_valid(Range::ANY) && item.is_valid(range))
            }
        }
    )*};
}

maps! {
    [K: Field + Ord, T: Field] BTreeMap<K, T>;
    [K: Field + Eq + Hash, T: Field, S: BuildHasher + Default + 'static] HashMap<K, T, S>;
}

fn sorted(set: &Kind, mut items: Vec<Value>) -> Value {
    if let Kind::Set(item) = set {
        items.sort_by_cached_key(|value| item.sort_key(value));
    }
    Value::Array(items)
}

fn from_entries(map: &Kind, entries: &mut dyn Iterator<Item = (Value, Value)>) -> Value {
    match map {
        Kind::Set(_) => sorted(map, entries.map(|it| Value::Array(vec![it.0, it.1])).collect()),
        _ => Value::Map(entries.map(|(key, item)| (key.into_key(), item)).collect()),
    }
}

fn into_entries(map: &Kind, value: Value) -> Result<Vec<[Value; 2]>> {
    let is_pair = |entry: &Value| matches!(entry, Value::Array(parts) if parts.len() == 2);
    let pair = |entry| if let Value::Array(parts) = entry { parts.try_into().ok() } else { None };
    match (map.as_map(), value) {
        (Some((key, _)), Value::Map(entries)) => {
            Ok(entries.into_iter().map(|(text, item)| [key.key_value(text), item]).collect())
        }
        (None, Value::Array(entries)) if entries.iter().all(is_pair) => {
            Ok(entries.into_iter().filter_map(pair).collect())
        }
        (_, value) => Err(map.mismatch(&value)),
    }
}

/// For those that only the type's own `Eq` or `Ord` takes for the same.
#[cold]
fn repeated(what: &str) -> Error {
    Error::new(Code::OUT_OF_RANGE, format!("two {what} are equal; keep one"))
}
