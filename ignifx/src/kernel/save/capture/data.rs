//! The tree of plain values that a save game is.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Capture, Loader};
use crate::{Code, Error};

/// A captured value with its types forgotten and its names kept.
///
/// Floats compare by their bits, so that equal data continues as the same game.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Data {
    /// Nothing: `None` or `()`.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A whole number that an `i64` or a `u64` holds.
    Int(i128),
    /// A float.
    F32(f32),
    /// A wide float.
    F64(f64),
    /// Text, or an enum's variant that holds nothing.
    Text(Cow<'static, str>),
    /// Bytes that mean something only to their owner.
    Bytes(Vec<u8>),
    /// Items in order.
    List(Vec<Data>),
    /// Values by name: a struct, a map with text keys, or one variant of an enum with its contents.
    Record(Vec<(Cow<'static, str>, Data)>),
    /// A map with other keys than text.
    Map(Vec<(Data, Data)>),
}

impl Data {
    /// The error for data that is not what its reader `expected`, such as "a number".
    #[cold]
    pub fn mismatch(&self, expected: impl fmt::Display) -> Error {
        Error::new(Code::SAVE_MISMATCH, format!("expected {expected}, but the save has {self}"))
    }

    /// The value that a record has under `key`.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Data> {
        let Self::Record(fields) = self else { return None };
        fields.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub(in crate::kernel) fn get_mut(&mut self, key: &str) -> Option<&mut Data> {
        let Self::Record(fields) = self else { return None };
        fields.iter_mut().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// The value under a key that the record must have.
    ///
    /// # Errors
    /// IGX-2801 if it lacks the key, or the value is no `T`.
    pub fn load_entry<T: Capture>(&self, key: &str, loader: &mut Loader) -> crate::Result<T> {
        let lacking = || self.mismatch(format_args!("a record with `{key}`"));
        T::load(self.get(key).ok_or_else(lacking)?, loader).map_err(|error| error.at(key))
    }

    /// As [`load_entry`](Self::load_entry), for a record that mostly has its keys in one order.
    #[doc(hidden)]
    #[inline]
    pub fn __load_next<T: Capture>(
        &self,
        (place, key): (&mut usize, &str),
        loader: &mut Loader,
    ) -> crate::Result<T> {
        let fields = if let Self::Record(fields) = self { &fields[..] } else { &[] };
        *place += 1;
        match fields.get(*place - 1) {
            Some((name, data)) if name == key => T::load(data, loader).map_err(|it| it.at(key)),
            _ => self.load_entry(key, loader),
        }
    }

    /// A list of two, or the record with these keys that serde makes of the same type.
    pub(super) fn load_pair<A: Capture, B: Capture>(
        &self,
        [first, second]: [&str; 2],
        loader: &mut Loader,
    ) -> crate::Result<(A, B)> {
        match self {
            Self::Record(_) => {
                Ok((self.load_entry(first, loader)?, self.load_entry(second, loader)?))
            }
            _ => Capture::load(self, loader),
        }
    }

    /// A record of one entry, which says what its value is.
    pub fn tagged(tag: &'static str, value: Data) -> Self {
        Self::Record(vec![(tag.into(), value)])
    }

    /// The value of a record whose only entry is `tag`.
    pub(in crate::kernel) fn untag(&self, tag: &str) -> Option<&Data> {
        match self {
            Self::Record(fields) if fields.len() == 1 => self.get(tag),
            _ => None,
        }
    }

    pub(in crate::kernel) fn unless_empty(self) -> Option<Self> {
        Some(self)
            .filter(|it| ![Self::Null, Self::Bool(false), Self::List(Vec::new())].contains(it))
    }

    /// A record if every key is text, and otherwise a map.
    pub(in crate::kernel) fn from_entries(entries: Vec<(Data, Data)>) -> Self {
        if !entries.iter().all(|(key, _)| matches!(key, Self::Text(_))) {
            return Self::Map(entries);
        }
        let named = entries.into_iter().filter_map(|(key, value)| match key {
            Self::Text(key) => Some((key, value)),
            _ => None,
        });
        Self::Record(named.collect())
    }

    /// The items of a list.
    ///
    /// # Errors
    /// IGX-2801 if it is something else.
    pub fn items(&self) -> crate::Result<&[Data]> {
        match self {
            Self::List(items) => Ok(items),
            _ => Err(self.mismatch("a list")),
        }
    }

    /// The text that it is.
    ///
    /// # Errors
    /// IGX-2801 if it is something else.
    pub fn text(&self) -> crate::Result<&str> {
        match self {
            Self::Text(text) => Ok(text),
            _ => Err(self.mismatch("text")),
        }
    }

    /// A hash that is the same on every machine, whatever the order of a record's or map's entries.
    pub(in crate::kernel) fn stable_hash(&self) -> u64 {
        let of = |bytes: &[u8]| xxh3_64_with_seed(bytes, self.rank());
        let then = |first: u64, second: u64| xxh3_64_with_seed(&second.to_le_bytes(), first);
        let sum = |entries: &mut dyn Iterator<Item = u64>| {
            of(&entries.fold(0, u64::wrapping_add).to_le_bytes())
        };
        match self {
            Self::Null => of(&[]),
            Self::Bool(value) => of(&[u8::from(*value)]),
            Self::Int(value) => of(&value.to_le_bytes()),
            Self::F32(value) => of(&value.to_le_bytes()),
            Self::F64(value) => of(&value.to_le_bytes()),
            Self::Text(text) => of(text.as_bytes()),
            Self::Bytes(bytes) => of(bytes),
            Self::List(items) => items.iter().map(Self::stable_hash).fold(of(&[]), then),
            Self::Record(fields) => sum(&mut fields
                .iter()
                .map(|(key, value)| xxh3_64_with_seed(key.as_bytes(), value.stable_hash()))),
            Self::Map(entries) => sum(&mut entries
                .iter()
                .map(|(key, value)| then(key.stable_hash(), value.stable_hash()))),
        }
    }

    /// Orders the variants, and seeds their hashes. Changing a number would break recordings.
    fn rank(&self) -> u64 {
        match self {
            Self::Null => 0,
            Self::Bool(_) => 1,
            Self::Int(_) => 2,
            Self::F32(_) => 3,
            Self::F64(_) => 4,
            Self::Text(_) => 5,
            Self::Bytes(_) => 6,
            Self::List(_) => 7,
            Self::Record(_) => 8,
            Self::Map(_) => 9,
        }
    }
}

impl Ord for Data {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::F32(a), Self::F32(b)) => a.total_cmp(b),
            (Self::F64(a), Self::F64(b)) => a.total_cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Bytes(a), Self::Bytes(b)) => a.cmp(b),
            (Self::List(a), Self::List(b)) => a.cmp(b),
            (Self::Record(a), Self::Record(b)) => a.cmp(b),
            (Self::Map(a), Self::Map(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Data {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Data {}

/// A few words for messages, however large the data is.
impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |text: &str| text.chars().take(60).collect::<String>();
        match self {
            Self::Null => f.write_str("nothing"),
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::F32(value) => write!(f, "{value:?}"),
            Self::F64(value) => write!(f, "{value:?}"),
            Self::Text(text) => write!(f, "{:?}", short(text)),
            Self::Bytes(bytes) => write!(f, "{} bytes", bytes.len()),
            Self::List(items) => write!(f, "a list of {}", items.len()),
            Self::Record(fields) => match fields.first() {
                Some((key, _)) => write!(f, "a record with `{}`", short(key)),
                None => f.write_str("an empty record"),
            },
            Self::Map(entries) => write!(f, "a map of {}", entries.len()),
        }
    }
}
