//! A file's text, however it was encoded.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::{Problem, code, limits};

/// A range of bytes in [`Source::text`].
pub type Span = Range<usize>;

/// The decoded text of a file, and the name that messages give it.
pub struct Source {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters come before each multiple of [`STRIDE`].
    characters: OnceLock<Vec<usize>>,
}

/// No more bytes than this are gone through to find a column, however long the line.
const STRIDE: usize = 512;

impl Source {
    /// Takes text that is already decoded, less any byte-order mark.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Arc::new(Self {
            name: name.into(),
            text,
            line_starts: OnceLock::new(),
            characters: OnceLock::new(),
        })
    }

    /// Decodes UTF-8 or UTF-16 of either byte order, with or without a byte-order mark.
    pub fn decode(name: &str, bytes: Vec<u8>) -> Result<Arc<Self>, Problem> {
        Self::check_size(name, bytes.len() as u64)?;
        let text = match bytes[..] {
            // JSON begins with an ASCII character, so a zero byte there gives UTF-16 away.
            [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(&bytes, u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(&bytes, u16::from_be_bytes),
            _ => String::from_utf8(bytes).map_err(|error| {
                let readable = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                String::from_utf8_lossy(readable).into_owned()
            }),
        };
        text.map(|text| Self::new(name, text)).map_err(|readable| {
            let source = Self::new(name, readable + "\u{fffd}");
            let span = source.text.len() - '\u{fffd}'.len_utf8()..source.text.len();
            Problem::error(code::ENCODING, &source, span, "the text is neither UTF-8 nor UTF-16")
                .suggest("save the file as UTF-8")
        })
    }

    /// Refuses a file of `bytes` bytes if that is past the limit. Call it before reading one.
    pub fn check_size(name: &str, bytes: u64) -> Result<(), Problem> {
        if bytes < limits::FILE_BYTES as u64 {
            return Ok(());
        }
        let (size, limit) = (bytes >> 20, limits::FILE_BYTES >> 20);
        let message = format!("the file is {size} MiB, and must be smaller than {limit} MiB");
        Err(Problem::in_file(code::LIMIT, name, message).suggest("split it into several scenes"))
    }

    /// The file's path or address.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, with its line ends as they were.
    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line and column of a byte offset, both from 1. Columns count characters.
    pub fn line_column(&self, offset: usize) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts().partition_point(|&start| start <= offset);
        let start = self.line_starts()[line - 1];
        let column = match offset - start {
            ..STRIDE => self.text[start..offset].chars().count(),
            _ => self.characters_before(offset) - self.characters_before(start),
        };
        (line, column + 1)
    }

    /// The bytes of a line that [`line_column`](Self::line_column) gave, with its line end.
    pub fn line(&self, line: usize) -> Span {
        let starts = self.line_starts();
        starts[line - 1]..starts.get(line).copied().unwrap_or(self.text.len())
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(breaks).collect()
        })
    }

    fn characters_before(&self, offset: usize) -> usize {
        let boundary = |stride: usize| self.text.floor_char_boundary(stride * STRIDE);
        let before = self.characters.get_or_init(|| {
            let strides = (0..=self.text.len() / STRIDE).scan(0, |count, stride| {
                let inside = self.text[boundary(stride)..boundary(stride + 1)].chars().count();
                Some(std::mem::replace(count, *count + inside))
            });
            strides.collect()
        });
        before[offset / STRIDE] + self.text[boundary(offset / STRIDE)..offset].chars().count()
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name).finish()
    }
}

/// The text, or as much as could be read.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return Err(text),
        }
    }
    if odd.is_empty() { Ok(text) } else { Err(text) }
}
