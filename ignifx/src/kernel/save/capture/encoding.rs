//! [`Data`] as bytes. MessagePack is the form of recordings, and the bridge to serde's types.

use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::de::{self, DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::packer::{MAX_DEPTH, too_deep};
use super::scalars::plain;
use super::{Capture, Data, Loader, Packer, Saver, Unpacker};
use crate::{Code, Error, Result};

impl Data {
    /// Its bytes in the packed form.
    pub(in crate::kernel) fn encode(&self) -> Result<Vec<u8>> {
        let mut packer = Packer::default();
        packer.data(self).and_then(|()| packer.finish())
    }

    /// As [`encode`](Self::encode), but the same whatever the order of its entries.
    pub(in crate::kernel) fn encode_canonically(&self) -> Result<Vec<u8>> {
        let mut packer = Packer::default();
        packer.is_canonical = true;
        packer.data(self).and_then(|()| packer.finish())
    }

    /// Reads what [`encode`](Self::encode) wrote, or the MessagePack of format version 1.
    pub(in crate::kernel) fn decode(bytes: &[u8]) -> Result<Self> {
        match Unpacker::can_read(bytes) {
            true => Unpacker::new(bytes)?.only_value(),
            false => from_bytes(bytes),
        }
    }

    /// Appends its MessagePack to `out`.
    pub(in crate::kernel) fn write_message_pack(&self, out: &mut Vec<u8>) -> Result {
        if self.is_deeper_than(MAX_DEPTH) {
            return Err(too_deep());
        }
        rmp_serde::encode::write(out, self).map_err(unwritable)
    }

    fn is_deeper_than(&self, depth: u32) -> bool {
        let is_too_deep = |inner: &Data| inner.is_deeper_than(depth - 1);
        match self {
            Self::List(_) | Self::Record(_) | Self::Map(_) if depth == 0 => true,
            Self::List(items) => items.iter().any(is_too_deep),
            Self::Record(fields) => fields.iter().any(|(_, value)| is_too_deep(value)),
            Self::Map(entries) => entries.iter().any(|it| is_too_deep(&it.0) || is_too_deep(&it.1)),
            _ => false,
        }
    }
}

/// The `length` bytes that an LZ4 block holds, if it does.
pub(in crate::kernel) fn decompress(block: &[u8], length: usize) -> Option<Vec<u8>> {
    // No block grows by more, so a forged length takes no memory.
    let mut bytes = (length / 255 <= block.len()).then(|| vec![0; length])?;
    (lz4_flex::block::decompress_into(block, &mut bytes).ok()? == length).then_some(bytes)
}

/// Lengths in `bytes` are not trusted for allocation.
fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(MAX_DEPTH as usize + 1);
    T::deserialize(&mut reader).map_err(|error| Error::new(Code::SAVE_MISMATCH, error.to_string()))
}

fn unwritable(error: rmp_serde::encode::Error) -> Error {
    Error::new(Code::NOT_CAPTURED, error.to_string())
}

fn to_bytes(value: &impl Serialize) -> Result<Vec<u8>> {
    // Human-readable, so that a type has the same form as in scene files, which migrations expect.
    let mut writer = rmp_serde::Serializer::new(Vec::new()).with_struct_map().with_human_readable();
    value.serialize(&mut writer).map_err(unwritable)?;
    Ok(writer.into_inner())
}

fn from_readable<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes).with_human_readable();
    T::deserialize(&mut reader).map_err(|error| Error::new(Code::SAVE_MISMATCH, error.to_string()))
}

pub(in crate::kernel) fn copy_by_serde<T: Serialize + DeserializeOwned>(value: &T) -> Result<T> {
    from_readable(&to_bytes(value)?)
}

pub(in crate::kernel) fn save_by_serde(value: &impl Serialize) -> Result<Data> {
    from_bytes(&to_bytes(value)?)
}

pub(in crate::kernel) fn load_by_serde<T: DeserializeOwned>(data: &Data) -> Result<T> {
    from_readable(&to_bytes(data)?)
}

/// Makes a serde type from another crate [`Capture`]. It dereferences to the value.
///
/// Snapshots clone the value, so it must not hold anything shared and changeable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(clippy::exhaustive_structs, reason = "it only wraps the value")]
pub struct Serde<T>(pub T);

plain! {
    Serde<T> where [T: Clone + Serialize + DeserializeOwned + 'static]:
        |it, _| save_by_serde(&it.0), |data, _| load_by_serde(data).map(Self);
}

impl<T> From<T> for Serde<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T> Deref for Serde<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Serde<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_unit(),
            Self::Bool(value) => out.serialize_bool(*value),
            Self::Int(value) => match (u64::try_from(*value), i64::try_from(*value)) {
                (Ok(value), _) => out.serialize_u64(value),
                (_, Ok(value)) => out.serialize_i64(value),
                _ => Err(serde::ser::Error::custom(format_args!("{value} needs over 64 bits"))),
            },
            Self::F32(value) => out.serialize_f32(*value),
            Self::F64(value) => out.serialize_f64(*value),
            Self::Text(text) => out.serialize_str(text),
            Self::Bytes(bytes) => out.serialize_bytes(bytes),
            Self::List(items) => out.collect_seq(items),
            Self::Record(fields) => out.collect_map(fields.iter().map(|it| (&it.0, &it.1))),
            Self::Map(entries) => out.collect_map(entries.iter().map(|it| (&it.0, &it.1))),
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(AnyData)
    }
}

struct AnyData;

macro_rules! visits {
    ($($method:ident($type:ty) => $data:expr;)*) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<Data, E> {
            Ok($data(value.to_owned().into()))
        }
    )*};
}

impl<'de> Visitor<'de> for AnyData {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved value")
    }

    visits! {
        visit_bool(bool) => Data::Bool;
        visit_i64(i64) => Data::Int;
        visit_u64(u64) => Data::Int;
        visit_f32(f32) => Data::F32;
        visit_f64(f64) => Data::F64;
        visit_str(&str) => Data::Text;
        visit_bytes(&[u8]) => Data::Bytes;
    }

    fn visit_unit<E: de::Error>(self) -> Result<Data, E> {
        Ok(Data::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Data, A::Error> {
        let mut items = Vec::with_capacity(input.size_hint().unwrap_or(0).min(16));
        while let Some(item) = input.next_element()? {
            items.push(item);
        }
        Ok(Data::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<Data, A::Error> {
        let mut entries = Vec::with_capacity(input.size_hint().unwrap_or(0).min(16));
        while let Some(entry) = input.next_entry()? {
            entries.push(entry);
        }
        Ok(Data::from_entries(entries))
    }
}
