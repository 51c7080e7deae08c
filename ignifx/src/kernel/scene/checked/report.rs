//! The text of a compile error, put together in const evaluation, which has no `format!`.

use ignifx_format::Integer;
use ignifx_format::limits::LISTED_BY_COMPILER;

use crate::schema::Range;

/// Problems, one to a line.
#[derive(Debug)]
pub struct Report {
    text: [u8; 16 << 10],
    length: usize,
    count: usize,
}

impl Report {
    pub(super) const EMPTY: Self = Self { text: [0; _], length: 0, count: 0 };

    /// The text, if there is any problem.
    pub const fn message(&mut self) -> Option<&str> {
        if self.count == 0 {
            return None;
        }
        if self.count > LISTED_BY_COMPILER {
            let unlisted = std::mem::replace(&mut self.count, 1) - LISTED_BY_COMPILER;
            self.push(&["\nand "]).digits(unlisted as u128, 1).push(&[" more in the same field"]);
        }
        match str::from_utf8(self.text.split_at(self.length).0) {
            Ok(text) => Some(text),
            Err(_) => Some("a scene has a problem that cannot be shown"),
        }
    }

    pub(super) const fn count(&self) -> usize {
        self.count
    }

    /// If the list is full, only counts `more` problems, since formatting is slow in const
    /// evaluation.
    pub(super) const fn count_if_full(&mut self, more: usize) -> bool {
        let is_full = self.count >= LISTED_BY_COMPILER;
        self.count += if is_full { more } else { 0 };
        is_full
    }

    /// Starts the line of another problem.
    pub(super) const fn begin(&mut self, code: u16, place: &str) -> &mut Self {
        self.count += 1;
        let start = if self.count == 1 { "IGX-" } else { "\nIGX-" };
        self.push(&[start]).digits(code as u128, 4).push(&[": ", place, ": "])
    }

    pub(super) const fn push(&mut self, mut pieces: &[&str]) -> &mut Self {
        while let [piece, rest @ ..] = pieces {
            self.write(piece.as_bytes());
            pieces = rest;
        }
        self
    }

    pub(super) const fn range(&mut self, range: Range) -> &mut Self {
        let (min, max) = ((range.min, range.exact_min), (range.max, range.exact_max));
        match (range.min.is_finite(), range.max.is_finite()) {
            (true, true) => self.push(&["from "]).end(min).push(&[" to "]).end(max),
            (true, false) => self.push(&["at least "]).end(min),
            (false, true) => self.push(&["at most "]).end(max),
            (false, false) => self.push(&["finite"]),
        }
    }

    const fn end(&mut self, end: (f64, Option<&Integer>)) -> &mut Self {
        match end {
            (_, Some(Integer::Negative(exact))) => {
                self.push(&["-"]).digits(exact.unsigned_abs(), 1)
            }
            (_, Some(Integer::Unsigned(exact))) => self.digits(*exact, 1),
            (number, None) => self.number(number),
        }
    }

    /// A finite number, with as few decimals as an `f32` needs.
    pub(super) const fn number(&mut self, number: f64) -> &mut Self {
        self.push(&[if number < 0.0 { "-" } else { "" }]);
        let (mut size, mut exponent) = (number.abs(), 0_i32);
        if size >= 1e16 || size != 0.0 && size < 1e-5 {
            while size >= 9.999_999_9 {
                (size, exponent) = (size / 10.0, exponent + 1);
            }
            while size < 0.999_999_99 {
                (size, exponent) = (size * 10.0, exponent - 1);
            }
        }
        let (mut scale, mut decimals) = (1_u128, 0);
        while ((size * scale as f64).round() / scale as f64) as f32 != size as f32 && decimals < 15
        {
            (scale, decimals) = (scale * 10, decimals + 1);
        }
        let scaled = (size * scale as f64).round() as u128;
        self.digits(scaled / scale, 1);
        if decimals > 0 {
            self.push(&["."]).digits(scaled % scale, decimals);
        }
        if exponent != 0 {
            self.push(&[if exponent < 0 { "e-" } else { "e" }]);
            self.digits(exponent.unsigned_abs() as u128, 1);
        }
        self
    }

    const fn digits(&mut self, number: u128, at_least: usize) -> &mut Self {
        if number >= 10 || at_least > 1 {
            self.digits(number / 10, at_least.saturating_sub(1));
        }
        self.write(&[b'0' + (number % 10) as u8]);
        self
    }

    const fn write(&mut self, bytes: &[u8]) {
        if self.count <= LISTED_BY_COMPILER
            && let Some((room, _)) =
                self.text.split_at_mut(self.length).1.split_at_mut_checked(bytes.len())
        {
            room.copy_from_slice(bytes);
            self.length += bytes.len();
        }
    }
}
