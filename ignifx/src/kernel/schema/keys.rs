//! The keys of maps as text, and the one order in which sets and maps are listed.

use ignifx_format::Integer;

use super::{FieldInfo, Kind, Schema, TupleForm, Value};
use crate::Subject;

/// Orders the values of one kind much as a derived `Ord` would. A set has no two with the same.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum SortKey {
    /// An empty `Option` or reference.
    Nothing,
    /// An integer, or anything that has a rank.
    Integer(Integer),
    /// Anything else that has no parts.
    Text(String),
    /// The keys of the parts.
    List(Vec<SortKey>),
}

impl SortKey {
    fn rank(rank: u128) -> Self {
        Self::Integer(Integer::Unsigned(rank))
    }

    /// Whether an empty `Option` or reference is part of it.
    pub(in crate::kernel) fn has_nothing(&self) -> bool {
        match self {
            Self::List(parts) => parts.iter().any(Self::has_nothing),
            key => *key == Self::Nothing,
        }
    }
}

/// What a file calls an entity or a component, if it is in that file.
type Names<'n> = Option<&'n dyn Fn(Subject) -> Option<String>>;

impl Kind {
    /// Where `value` goes among the items of a set of this kind. An entry goes by its key.
    #[doc(hidden)]
    pub fn sort_key(&self, value: &Value) -> SortKey {
        self.sort_key_in(None, value)
    }

    /// The same in a file, where references go by their `names`, and are empty without one.
    pub(in crate::kernel) fn sort_key_in(&self, names: Names<'_>, value: &Value) -> SortKey {
        let of = |kind: &Kind, value: &Value| kind.sort_key_in(names, value);
        let reference = |subject, index: u64| match names {
            Some(name) => name(subject).map_or(SortKey::Nothing, SortKey::Text),
            None => SortKey::rank(index.into()),
        };
        match (self, value) {
            (_, Value::None) => SortKey::Nothing,
            (Self::Optional(inner), _) => of(inner, value),
            (Self::Enum(kind), _) if let Some(index) = value.variant_in(kind) => {
                let variant = &kind.variants[index];
                let contents = variant.contents().map(|field| match value {
                    Value::Variant(_, contents) => of(&field.kind, contents),
                    _ => of(&field.kind, &Value::Record(Vec::new())),
                });
                SortKey::List([SortKey::rank(index as u128)].into_iter().chain(contents).collect())
            }
            (Self::Array { item, .. } | Self::Set(item), Value::Array(items)) => {
                SortKey::List(items.iter().map(|it| of(item, it)).collect())
            }
            (Self::Tuple(tuple), Value::Array(items)) => {
                let count = if tuple.form == TupleForm::Entry { 1 } else { items.len() };
                let parts = tuple.parts().iter().zip(items).take(count);
                SortKey::List(parts.map(|(part, it)| of(&part.kind, it)).collect())
            }
            (Self::Record(record), Value::Record(_) | Value::Map(_)) => {
                let initial = std::cell::LazyCell::new(|| record.initial());
                let fields = record.schema().fields.iter().filter_map(|field| {
                    let given = value.member(record.schema(), field);
                    Some(of(&field.kind, given.or_else(|| initial.member(record.schema(), field))?))
                });
                SortKey::List(fields.collect())
            }
            (_, Value::Map(entries)) if let Some((_, item)) = self.as_map() => {
                let entry = |(key, it): (&String, _)| [SortKey::Text(key.clone()), of(item, it)];
                SortKey::List(entries.iter().flat_map(entry).collect())
            }
            (_, Value::Entity(entity)) => reference(Subject::Entity(*entity), entity.to_bits()),
            (_, Value::Component(id)) => reference(Subject::Component(*id), id.to_bits()),
            (_, Value::Asset(asset)) => match (asset.address(), names) {
                (Some(address), _) => SortKey::Text(address.to_owned()),
                (None, Some(_)) => SortKey::Nothing,
                (None, None) => SortKey::Text(format!("{:?}", asset.handle())),
            },
            (_, Value::Duration(duration)) => SortKey::rank(duration.as_nanos()),
            (_, Value::Str(text)) => SortKey::Text(text.clone()),
            _ if let Some(number) = value.as_integer() => SortKey::Integer(number),
            _ => SortKey::Text(format!("{value:?}")),
        }
    }

    /// The value that `text` stands for as a map's key of this kind. It is yet to be checked.
    pub fn key_value(&self, text: String) -> Value {
        match self.is_integer().then(|| Integer::parse(&text)) {
            Some(Ok(Integer::Negative(number))) => Value::I128(number),
            Some(Ok(Integer::Unsigned(number))) => Value::U128(number),
            _ => Value::Str(text),
        }
    }

    /// The entries of a map with keys of this kind, in the order in which files list them.
    pub fn in_key_order<'m, V>(
        &self,
        entries: impl IntoIterator<Item = (&'m String, V)>,
    ) -> Vec<(&'m String, V)> {
        let mut entries = Vec::from_iter(entries);
        if !matches!(self, Self::Str) {
            entries.sort_by_cached_key(|(key, _)| self.sort_key(&self.key_value((*key).clone())));
        }
        entries
    }
}

impl Value {
    /// The text that stands for this value as a map's key.
    pub fn into_key(self) -> String {
        match self {
            Self::Str(text) => text,
            Self::Enum(key) => key.to_owned(),
            _ => self.as_integer().map(|number| number.to_string()).unwrap_or_default(),
        }
    }

    /// What a record, or a map that stands for one, gives for `field`.
    fn member(&self, schema: &Schema, field: &FieldInfo) -> Option<&Self> {
        let is_it = |name: &str| schema.field(name).is_some_and(|it| it.key == field.key);
        match self {
            Self::Record(fields) => fields.iter().find(|it| is_it(&it.0)).map(|it| &it.1),
            Self::Map(entries) => entries.iter().find(|it| is_it(it.0)).map(|it| it.1),
            _ => None,
        }
    }
}
