//! The canonical layout.

use std::fmt::Write;

#[derive(Default)]
pub(super) struct Writer {
    text: String,
    depth: usize,
    /// Comments that go at the end of this line, after any comma.
    beside: String,
}

impl Writer {
    pub fn raw(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn string(&mut self, text: &str) {
        self.text.push('"');
        for character in text.chars() {
            match character {
                '"' => self.raw("\\\""),
                '\\' => self.raw("\\\\"),
                '\n' => self.raw("\\n"),
                '\r' => self.raw("\\r"),
                '\t' => self.raw("\\t"),
                ..' ' => _ = write!(self.text, "\\u{:04x}", u32::from(character)),
                _ => self.text.push(character),
            }
        }
        self.text.push('"');
    }

    pub fn key(&mut self, key: &str) {
        self.string(key);
        self.raw(": ");
    }

    /// An array on one line.
    pub fn row<T>(&mut self, items: &[T], each: impl Fn(&T, &mut Self)) {
        self.raw("[");
        for (index, item) in items.iter().enumerate() {
            self.raw(if index == 0 { "" } else { ", " });
            each(item, self);
        }
        self.raw("]");
    }

    /// An array or object with a line for each item, and `comments` after the last.
    pub fn block<'c, T>(
        &mut self,
        [open, close]: [char; 2],
        items: impl IntoIterator<Item = T>,
        comments: impl IntoIterator<Item = &'c str>,
        mut each: impl FnMut(&mut Self, T),
    ) {
        self.text.push(open);
        let empty = self.text.len();
        self.depth += 1;
        for (index, item) in items.into_iter().enumerate() {
            self.raw(if index == 0 { "" } else { "," });
            self.new_line();
            each(self, item);
        }
        self.comment_lines(comments);
        self.depth -= 1;
        if self.text.len() > empty {
            self.new_line();
        }
        self.text.push(close);
    }

    pub fn comment_above(&mut self, comment: &str) {
        self.raw(&tidy(comment));
        self.new_line();
    }

    pub fn comment_beside(&mut self, comment: &str) {
        self.beside.push(' ');
        self.beside.push_str(&tidy(comment));
    }

    /// Ends the file, after `comments`.
    pub fn finish<'c>(mut self, comments: impl IntoIterator<Item = &'c str>) -> String {
        self.comment_lines(comments);
        self.new_line();
        self.text
    }

    fn comment_lines<'c>(&mut self, comments: impl IntoIterator<Item = &'c str>) {
        for comment in comments {
            self.new_line();
            self.raw(&tidy(comment));
        }
    }

    fn new_line(&mut self) {
        self.text.push_str(&self.beside);
        self.beside.clear();
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n("  ", self.depth));
    }
}

fn tidy(comment: &str) -> String {
    comment.trim_end().replace("\r\n", "\n").replace('\r', "\n")
}

/// Respells a number in the fewest digits, laid out as JavaScript does. It works on the text, so
/// that no value is rounded, however long.
pub fn canonical_number(text: &str) -> String {
    let sign = if text.starts_with('-') { "-" } else { "" };
    let unsigned = text.trim_start_matches(['-', '+']);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = [whole, fraction].concat();
    let significant = all.trim_start_matches('0');
    let digits = significant.trim_end_matches('0');
    if digits.is_empty() {
        return "0".to_owned();
    }
    let Ok(exponent) = exponent.parse::<i32>() else { return text.to_owned() };
    // How many of the digits stand before the decimal point.
    let point = significant.len() as i64 - fraction.len() as i64 + i64::from(exponent);
    let width = point.unsigned_abs() as usize;
    match point {
        1..=21 if width >= digits.len() => format!("{sign}{digits:0<width$}"),
        1..=21 => format!("{sign}{}.{}", &digits[..width], &digits[width..]),
        -5..=0 => format!("{sign}0.{}{digits}", "0".repeat(width)),
        _ if digits.len() == 1 => format!("{sign}{digits}e{}", point - 1),
        _ => format!("{sign}{}.{}e{}", &digits[..1], &digits[1..], point - 1),
    }
}
