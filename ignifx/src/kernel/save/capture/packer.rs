//! Writes values in the packed form of `docs/save-files.md`: a word of 8 bytes for each, and each
//! name once. Typed values come here through `Capture::__pack`, with no [`Data`] in between.

use std::borrow::Cow;
use std::ops::Range;
use std::path::MAIN_SEPARATOR;

use rustc_hash::FxHashMap;

use super::Data;
use super::unpacker::Unpacker;
use crate::{Code, Error, Result};

/// How deeply values may nest. It keeps a forged file from overflowing the stack.
pub(super) const MAX_DEPTH: u32 = 200;
/// A reader keeps names for good, so what is past these limits is written as text.
pub(super) const MAX_NAMES: usize = 4096;
pub(super) const MAX_NAME_LENGTH: usize = 64;

pub(super) type Word = [u8; 8];

/// The first byte of a word.
pub(super) mod tag {
    pub const NULL: u8 = 0;
    pub const BOOL: u8 = 1;
    pub const I32: u8 = 2;
    pub const I64: u8 = 3;
    pub const U64: u8 = 4;
    pub const F32: u8 = 5;
    pub const F64: u8 = 6;
    pub const TEXT: u8 = 7;
    pub const NAME: u8 = 8;
    pub const BYTES: u8 = 9;
    pub const LIST: u8 = 10;
    pub const RECORD: u8 = 11;
    pub const MAP: u8 = 12;
    /// No MessagePack value begins with it.
    pub const START: u8 = 0xC1;
}

#[inline(always)]
fn word(tag: u8, number: u32) -> Word {
    (u64::from(number) << 32 | u64::from(tag)).to_le_bytes()
}

/// Where a value begins.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct Mark {
    at: usize,
    pub(super) depth: u32,
}

pub(in crate::kernel) struct Packer {
    /// The first is the header, which [`finish`](Self::finish) fills in.
    words: Vec<Word>,
    depth: u32,
    names: Names,
    /// Whether equal [`Data`] gives equal words, whatever the order of its entries.
    pub(super) is_canonical: bool,
    /// Folders that are cut from the start of each text.
    pub(super) stripped: Vec<String>,
}

impl Default for Packer {
    fn default() -> Self {
        let (words, names) = (vec![Word::default()], Names::default());
        Self { words, depth: 0, names, is_canonical: false, stripped: Vec::new() }
    }
}

impl Packer {
    pub fn reserve(&mut self, words: usize) {
        self.words.reserve(words);
    }

    /// How many words the values take so far.
    #[inline]
    pub fn len(&self) -> usize {
        self.words.len() - 1
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { at: self.words.len(), depth: self.depth }
    }

    /// Takes back a value that has failed.
    #[cold]
    pub fn truncate(&mut self, mark: Mark) {
        self.words.truncate(mark.at);
        self.depth = mark.depth;
    }

    #[inline]
    pub fn null(&mut self) {
        self.words.push(word(tag::NULL, 0));
    }

    #[inline]
    pub fn bool(&mut self, value: bool) {
        self.words.push(word(tag::BOOL, value.into()));
    }

    #[inline]
    pub fn int(&mut self, value: i128) -> Result {
        match (i32::try_from(value), u64::try_from(value), i64::try_from(value)) {
            (Ok(value), ..) => self.words.push(word(tag::I32, value.cast_unsigned())),
            (_, Ok(value), _) => self.words.extend([word(tag::U64, 0), value.to_le_bytes()]),
            (.., Ok(value)) => self.words.extend([word(tag::I64, 0), value.to_le_bytes()]),
            _ => return Err(Error::new(Code::NOT_CAPTURED, format!("{value} needs over 64 bits"))),
        }
        Ok(())
    }

    #[inline]
    pub fn f32(&mut self, value: f32) {
        self.words.push(word(tag::F32, value.to_bits()));
    }

    #[inline]
    pub fn f64(&mut self, value: f64) {
        self.words.extend([word(tag::F64, 0), value.to_le_bytes()]);
    }

    pub fn text(&mut self, text: &str) -> Result {
        let rest = self.stripped.iter().find_map(|folder| text.strip_prefix(folder.as_str()));
        let text = rest.map_or(text, |rest| rest.trim_start_matches(MAIN_SEPARATOR));
        self.bytes(tag::TEXT, text.as_bytes())
    }

    fn bytes(&mut self, tag: u8, bytes: &[u8]) -> Result {
        self.words.push(word(tag, length(bytes.len())?));
        let (whole, rest) = bytes.as_chunks();
        self.words.extend_from_slice(whole);
        if !rest.is_empty() {
            self.words.push_mut(Word::default())[..rest.len()].copy_from_slice(rest);
        }
        Ok(())
    }

    /// Text that many values have, such as the name of a variant.
    #[inline]
    pub fn name(&mut self, name: &'static str) -> Result {
        match self.names.number(name) {
            0 => return self.bytes(tag::TEXT, name.as_bytes()),
            number => self.words.push(word(tag::NAME, number.into())),
        }
        Ok(())
    }

    /// Begins a list, a record or a map, which [`close`](Self::close) ends.
    #[inline]
    pub(super) fn open(&mut self) -> Result<Mark> {
        let mark = self.mark();
        if self.depth >= MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        self.words.push(Word::default());
        Ok(mark)
    }

    #[inline]
    pub(super) fn close(&mut self, opened: Mark, tag: u8, count: usize) -> Result {
        self.words[opened.at] = word(tag, length(count)?);
        self.depth = opened.depth;
        Ok(())
    }

    /// Comes before a value of a record, and gives what [`set_key`](Self::set_key) needs after it.
    #[inline]
    pub(super) fn key(&mut self, key: &'static str) -> Result<(usize, u16)> {
        let number = self.names.number(key);
        if number == 0 {
            std::hint::cold_path();
            self.bytes(tag::TEXT, key.as_bytes())?;
        }
        Ok((self.words.len(), number))
    }

    #[inline]
    pub(super) fn set_key(&mut self, (at, number): (usize, u16)) {
        self.words[at][2..4].copy_from_slice(&number.to_le_bytes());
    }

    #[inline]
    pub fn is_null(&self, value: Mark) -> bool {
        self.words[value.at][0] == tag::NULL
    }

    /// Whether the last value, which begins at `mark`, is a record of `key` alone.
    #[inline]
    pub(super) fn is_tagged(&self, mark: Mark, key: &str) -> bool {
        match self.words[mark.at..] {
            [first, [_, _, low, high, ..], ..] if first == word(tag::RECORD, 1) => {
                match usize::from(u16::from_le_bytes([low, high])).checked_sub(1) {
                    Some(number) => self.names.all[number] == key,
                    None => self.read(mark).is_ok_and(|it| it.untag(key).is_some()),
                }
            }
            _ => false,
        }
    }

    /// Takes back the last value, which begins at `mark`.
    pub(super) fn pop(&mut self, mark: Mark) -> Result<Data> {
        let data = self.read(mark);
        self.words.truncate(mark.at);
        data
    }

    fn read(&self, mark: Mark) -> Result<Data> {
        Unpacker::of_parts(&self.words[mark.at..], Cow::Borrowed(&self.names.all)).only_value()
    }

    /// Empties it for a value at the same depth as the next one of `outer`.
    pub(super) fn reuse_within(&mut self, outer: &Self) {
        self.words.truncate(1);
        self.depth = outer.depth;
    }

    pub fn data(&mut self, data: &Data) -> Result {
        match data {
            Data::Null => self.null(),
            Data::Bool(value) => self.bool(*value),
            Data::Int(value) => self.int(*value)?,
            Data::F32(value) => self.f32(*value),
            Data::F64(value) => self.f64(*value),
            Data::Text(text) => self.text(text)?,
            Data::Bytes(bytes) => self.bytes(tag::BYTES, bytes)?,
            Data::List(items) => {
                let list = self.open()?;
                items.iter().try_for_each(|item| self.data(item))?;
                self.close(list, tag::LIST, items.len())?;
            }
            Data::Record(fields) => self.entries(tag::RECORD, fields, Self::field)?,
            Data::Map(entries) => {
                self.entries(map_tag(entries.iter().map(|it| &it.0)), entries, |this, entry| {
                    this.data(&entry.0).and_then(|()| this.data(&entry.1))
                })?;
            }
        }
        Ok(())
    }

    fn field(&mut self, (key, value): &(Cow<'static, str>, Data)) -> Result {
        match key {
            Cow::Borrowed(key) if !self.is_canonical => {
                let key = self.key(key)?;
                self.data(value).map(|()| self.set_key(key))
            }
            _ => self.bytes(tag::TEXT, key.as_bytes()).and_then(|()| self.data(value)),
        }
    }

    fn entries<K: Ord>(
        &mut self,
        tag: u8,
        entries: &[(K, Data)],
        write: impl Fn(&mut Self, &(K, Data)) -> Result,
    ) -> Result {
        let opened = self.open()?;
        if self.is_canonical && !entries.is_sorted() {
            let mut sorted = Vec::from_iter(entries);
            sorted.sort_unstable();
            sorted.into_iter().try_for_each(|entry| write(self, entry))?;
        } else {
            entries.iter().try_for_each(|entry| write(self, entry))?;
        }
        self.close(opened, tag, entries.len())
    }

    /// Moves the last value, which begins at `mark`, to the words at `place` if it has as many.
    pub fn overwrite(&mut self, place: Range<usize>, mark: Mark) -> bool {
        let fits = self.words.len() - mark.at == place.len();
        if fits {
            self.words.copy_within(mark.at.., place.start + 1);
        }
        self.words.truncate(mark.at);
        fits
    }

    /// The header, the values and the names.
    pub fn finish(self) -> Result<Vec<u8>> {
        assemble(self.words, &self.names.all)
    }

    /// As [`finish`](Self::finish), for a packer that goes on.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut words = Vec::with_capacity(self.words.len() + 4 * self.names.all.len());
        words.extend_from_slice(&self.words);
        assemble(words, &self.names.all)
    }
}

fn assemble(mut words: Vec<Word>, names: &[&str]) -> Result<Vec<u8>> {
    words[0] = word(tag::START, length(words.len() - 1)?);
    let mut bytes = words.into_flattened();
    for name in names {
        bytes.push(name.len() as u8);
        bytes.extend_from_slice(name.as_bytes());
    }
    Ok(bytes)
}

/// A map whose keys are all text is a record.
pub(super) fn map_tag<'a>(mut keys: impl Iterator<Item = &'a Data>) -> u8 {
    if keys.all(|key| matches!(key, Data::Text(_))) { tag::RECORD } else { tag::MAP }
}

#[inline]
fn length(count: usize) -> Result<u32> {
    count.try_into().map_err(|_| Error::new(Code::NOT_CAPTURED, "a value is too large for a save"))
}

#[cold]
pub(super) fn too_deep() -> Error {
    let message = format!("a value nests more than {MAX_DEPTH} deep; keep it in a `Vec`");
    Error::new(Code::NOT_CAPTURED, message)
}

/// The names that have been met, numbered from 1.
#[derive(Default)]
struct Names {
    all: Vec<&'static str>,
    numbers: FxHashMap<&'static str, u16>,
    /// By a hash of the address, which for a field's key is the same each time. Two share a place.
    recent: Vec<[(&'static str, u16); 2]>,
}

impl Names {
    /// 0 if there is no room for it.
    #[inline]
    fn number(&mut self, name: &'static str) -> u16 {
        let hash = ((name.as_ptr().addr() as u32).wrapping_mul(0x9E37_79B1) >> 25) as usize;
        match self.recent.get(hash) {
            Some(&[(known, number), _]) if std::ptr::eq(known, name) => number,
            _ => self.look_up(name, hash),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, name: &'static str, hash: usize) -> u16 {
        match self.recent.get(hash) {
            Some(&[_, (known, number)]) if std::ptr::eq(known, name) => number,
            _ => self.add(name, hash),
        }
    }

    #[cold]
    fn add(&mut self, name: &'static str, hash: usize) -> u16 {
        let mut number = self.numbers.get(name).copied().unwrap_or(0);
        if number == 0 && self.all.len() < MAX_NAMES && name.len() <= MAX_NAME_LENGTH {
            self.all.push(name);
            number = self.all.len() as u16;
            self.numbers.insert(name, number);
        }
        self.recent.resize(128, Default::default());
        self.recent[hash] = [(name, number), self.recent[hash][0]];
        number
    }
}
