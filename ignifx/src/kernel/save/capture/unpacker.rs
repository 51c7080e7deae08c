//! Reads what a `Packer` wrote, one value at a time.

use std::borrow::Cow;
use std::ops::Range;

use super::packer::{MAX_DEPTH, MAX_NAME_LENGTH, MAX_NAMES, Word, tag};
use super::scalars::intern;
use super::{Data, impossible};
use crate::{Error, Result};

pub(in crate::kernel) struct Unpacker<'a> {
    words: &'a [Word],
    names: Cow<'a, [&'static str]>,
}

impl<'a> Unpacker<'a> {
    /// Whether the bytes begin as packed values do, and so are no MessagePack.
    pub fn can_read(bytes: &[u8]) -> bool {
        bytes.first() == Some(&tag::START)
    }

    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let open = || {
            let (header, rest) = bytes.split_first_chunk().filter(|_| Self::can_read(bytes))?;
            let (words, mut table) = rest.split_at_checked(number(header).checked_mul(8)?)?;
            let mut names = Vec::new();
            while let Some(&length) = table.split_off_first() {
                let name = str::from_utf8(table.split_off(..length.into())?).ok()?;
                (name.len() <= MAX_NAME_LENGTH && names.len() < MAX_NAMES).then_some(())?;
                names.push(intern(name));
            }
            Some(Self::of_parts(words.as_chunks().0, names.into()))
        };
        open().ok_or_else(malformed)
    }

    pub(super) fn of_parts(words: &'a [Word], names: Cow<'a, [&'static str]>) -> Self {
        Self { words, names }
    }

    /// The next `count` words after those that are `taken`, if there are so many.
    #[inline]
    pub fn next_range(&self, taken: &mut usize, count: usize) -> Option<Range<usize>> {
        let end = taken.checked_add(count).filter(|&end| count > 0 && end <= self.words.len())?;
        Some(std::mem::replace(taken, end)..end)
    }

    pub fn only_value(&self) -> Result<Data> {
        let mut data = Data::Null;
        self.read_into(0..self.words.len(), &mut data).map(|()| data)
    }

    /// Reads the value that takes these words. Where `target` has its shape already, as the last
    /// value of the same type does, nothing is allocated.
    pub fn read_into(&self, words: Range<usize>, target: &mut Data) -> Result {
        let read = || {
            let words = self.words.get(words)?;
            let mut cursor = Cursor { words, names: &self.names, unclaimed: words.len() };
            cursor.claim(1)?;
            cursor.value(target, 0).filter(|()| cursor.words.is_empty())
        };
        read().ok_or_else(malformed)
    }
}

#[cold]
fn malformed() -> Error {
    impossible("values that cannot be read")
}

#[inline]
fn number(word: &Word) -> usize {
    (u64::from_le_bytes(*word) >> 32) as usize
}

struct Cursor<'a> {
    words: &'a [Word],
    names: &'a [&'static str],
    /// The words that no list has yet counted among its own. Lengths are held to it before anything
    /// is allocated, which bounds the memory by the size of the input.
    unclaimed: usize,
}

impl<'a> Cursor<'a> {
    #[inline]
    fn claim(&mut self, words: usize) -> Option<()> {
        self.unclaimed.checked_sub(words).map(|rest| self.unclaimed = rest)
    }

    /// The words that follow the first of a value.
    #[inline]
    fn more(&mut self, words: usize) -> Option<&'a [Word]> {
        self.claim(words)?;
        self.words.split_off(..words)
    }

    fn bytes(&mut self, length: usize) -> Option<&'a [u8]> {
        self.more(length.div_ceil(8))?.as_flattened().get(..length)
    }

    fn text(&mut self, length: usize) -> Option<&'a str> {
        str::from_utf8(self.bytes(length)?).ok()
    }

    #[inline]
    fn name(&self, number: usize) -> Option<&'static str> {
        self.names.get(number.wrapping_sub(1)).copied()
    }

    #[inline(always)]
    fn value(&mut self, target: &mut Data, depth: u32) -> Option<()> {
        let first = self.words.split_off_first()?;
        let number = number(first);
        match (first[0], &mut *target) {
            (tag::I32, Data::Int(value)) => *value = (number as i32).into(),
            (tag::F32, Data::F32(value)) => *value = f32::from_bits(number as u32),
            (tag::F64, Data::F64(value)) => *value = f64::from_le_bytes(self.more(1)?[0]),
            (tag, _) => self.other_value(tag, number, target, depth)?,
        }
        Some(())
    }

    fn other_value(&mut self, tag: u8, number: usize, target: &mut Data, depth: u32) -> Option<()> {
        *target = match tag {
            tag::NULL => Data::Null,
            tag::BOOL => Data::Bool(number != 0),
            tag::I32 => Data::Int((number as i32).into()),
            tag::I64 => Data::Int(i64::from_le_bytes(self.more(1)?[0]).into()),
            tag::U64 => Data::Int(u64::from_le_bytes(self.more(1)?[0]).into()),
            tag::F32 => Data::F32(f32::from_bits(number as u32)),
            tag::F64 => Data::F64(f64::from_le_bytes(self.more(1)?[0])),
            tag::TEXT => Data::Text(self.text(number)?.to_owned().into()),
            tag::NAME => Data::Text(self.name(number)?.into()),
            tag::BYTES => Data::Bytes(self.bytes(number)?.to_vec()),
            _ if depth >= MAX_DEPTH => return None,
            tag::LIST => return self.list(number, target, depth + 1),
            tag::RECORD => return self.record(number, target, depth + 1),
            tag::MAP => self.map(number, depth + 1)?,
            _ => return None,
        };
        Some(())
    }

    #[inline]
    fn list(&mut self, count: usize, target: &mut Data, depth: u32) -> Option<()> {
        self.claim(count)?;
        if !matches!(target, Data::List(items) if items.len() == count) {
            *target = Data::List(blanks(count));
        }
        let Data::List(items) = target else { return None };
        items.iter_mut().try_for_each(|item| self.value(item, depth))
    }

    #[inline]
    fn record(&mut self, count: usize, target: &mut Data, depth: u32) -> Option<()> {
        self.claim(count)?;
        if !matches!(target, Data::Record(fields) if fields.len() == count) {
            *target = Data::Record(blanks(count));
        }
        let Data::Record(fields) = target else { return None };
        for (key, value) in fields {
            *key = match *self.words.first()? {
                [tag::TEXT, _, 0, 0, ..] => {
                    let length = number(&self.more(1)?[0]);
                    self.text(length)?.to_owned().into()
                }
                [_, _, low, high, ..] => self.name(u16::from_le_bytes([low, high]).into())?.into(),
            };
            self.value(value, depth)?;
        }
        Some(())
    }

    fn map(&mut self, count: usize, depth: u32) -> Option<Data> {
        self.claim(count.checked_mul(2)?)?;
        let mut entries: Vec<(Data, Data)> = blanks(count);
        for (key, value) in &mut entries {
            self.value(key, depth)?;
            self.value(value, depth)?;
        }
        Some(Data::Map(entries))
    }
}

fn blanks<T: Default>(count: usize) -> Vec<T> {
    let mut all = Vec::with_capacity(count);
    all.resize_with(count, T::default);
    all
}
