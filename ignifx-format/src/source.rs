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

/// The most bytes that are scanned to find a column. A minified file is one very long line.
const STRIDE: usize = 512;

impl Source {
    /// Takes text that is already decoded, less any byte-order mark.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let (line_starts, characters) = Default::default();
        Arc::new(Self { name: name.into(), text, line_starts, characters })
    }

    /// Decodes UTF-8, or UTF-16 that begins with a byte-order mark.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Arc<Self>, Problem> {
        Self::check_size(name, bytes.len() as u64)?;
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        // Unmarked UTF-16 is often valid UTF-8, with a NUL beside each letter.
        let (at, why) = if let Some(at) = text.find('\0') {
            (at, "has a NUL byte, so it is binary, or UTF-16 without a byte-order mark".to_owned())
        } else if is_malformed {
            (text.find('\u{fffd}').unwrap_or(0), format!("is not valid {}", encoding.name()))
        } else {
            return Ok(Self::new(name, text));
        };
        let source = Self::new(name, format!("{}\u{fffd}", &text[..at]));
        let span = source.text.len() - '\u{fffd}'.len_utf8()..source.text.len();
        let problem = Problem::error(code::ENCODING, &source, span, format!("the file {why}"));
        Err(problem.suggest("save it as UTF-8"))
    }

    /// Refuses a file of `bytes` bytes if that is past the limit. Call it before reading one.
    pub fn check_size(name: &str, bytes: u64) -> Result<(), Problem> {
        if bytes < limits::FILE_BYTES as u64 {
            return Ok(());
        }
        let (size, limit) = (bytes >> 20, limits::FILE_BYTES >> 20);
        let message = format!("the file is {size} MiB, and must be smaller than {limit} MiB");
        Err(Problem::in_file(code::LIMIT, name, message).suggest("split it into several files"))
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
