//! JSON values encoded as one byte string, which `scene!` writes and const evaluation reads.
//!
//! Values are not emitted as code, because the compiler spends far longer on an expression than on
//! a literal's bytes. Const evaluation is slow too, so each list has a small
//! [sample](ConstValue::sample), and the other items are read only if one of those is refused.
//!
//! A value is a header of 32-bit words, which ends with the bounds of each section, and then
//! those sections. The last word of the string is the offset of the outermost list.

mod write;

pub use write::{Encoded, Encoder, Label};

use crate::rules::Literal;

/// What a value that has the shape of a reference points to, as the macro resolved it.
#[derive(Clone, Copy, Debug)]
pub enum Link<Text> {
    /// No reference, or one that needs no further check.
    Valid,
    /// Nothing usable: the code, and the rest of a sentence about the field.
    Broken(u16, Text),
    /// A component: its type's place in a list that goes with the bytes, and its uid.
    Component(u32, Text),
    /// An asset that is neither a scene nor a prefab, and its address.
    NoScene(Text),
    /// Any other file, and its address.
    File(Text),
}

#[derive(Clone, Copy)]
enum Section {
    /// A string's text, or a number as an `f64`, as an `f32` and as it is written.
    Payload,
    Parts,
    Sample,
    Repeats,
    Key,
    Link,
    Place,
    KeyPlace,
    Path,
    Found,
    Hint,
}

const SECTIONS: usize = Section::Hint as usize + 1;
/// The form, the kind of link and the link's number come first.
const HEAD_WORDS: usize = 3;
/// How far into a value its first section is.
const PAYLOAD: usize = 4 * (HEAD_WORDS + SECTIONS + 1);

mod form {
    pub const NULL: usize = 0;
    pub const FALSE: usize = 1;
    pub const TRUE: usize = 2;
    pub const NUMBER: usize = 3;
    pub const TEXT: usize = 4;
    pub const LIST: usize = 5;
    pub const OBJECT: usize = 6;
    pub const ABSENT: usize = 7;
    pub const ANY_TEXT: usize = 8;
}

/// One encoded value.
#[derive(Clone, Copy)]
pub struct ConstValue<'a> {
    bytes: &'a [u8],
    at: usize,
}

/// Some of the items or members of a value.
#[derive(Clone, Copy)]
pub struct Parts<'a> {
    bytes: &'a [u8],
    next: usize,
    end: usize,
}

/// Holds the first parts of a value while it is borrowed as a [`Literal`].
pub struct LiteralBuffer<'a> {
    items: [Literal<'a>; 5],
    members: [(&'a str, Literal<'a>); 3],
}

impl LiteralBuffer<'_> {
    /// Holding nothing yet.
    pub const EMPTY: Self = Self { items: [Literal::Null; 5], members: [("", Literal::Null); 3] };
}

const fn word(bytes: &[u8], at: usize) -> usize {
    // Calls are what const evaluation is slowest at, and `from_le_bytes` makes several.
    let (low, high) = (bytes[at] as usize, (bytes[at + 1] as usize) << 8);
    low | high | (bytes[at + 2] as usize) << 16 | (bytes[at + 3] as usize) << 24
}

impl<'a> Parts<'a> {
    /// Takes the next one.
    pub const fn take(&mut self) -> Option<ConstValue<'a>> {
        if self.next == self.end {
            return None;
        }
        self.next += 4;
        Some(ConstValue { bytes: self.bytes, at: word(self.bytes, self.next - 4) })
    }

    /// How many are left.
    pub const fn count(self) -> usize {
        (self.end - self.next) / 4
    }
}

impl<'a> ConstValue<'a> {
    /// The outermost list of what [`Encoder::finish`] gave.
    pub const fn open(bytes: &'a [u8]) -> Self {
        Self { bytes, at: word(bytes, bytes.len() - 4) }
    }

    const fn section(self, section: Section) -> Parts<'a> {
        let (bytes, bounds) = (self.bytes, self.at + 4 * (HEAD_WORDS + section as usize));
        Parts { bytes, next: word(bytes, bounds), end: word(bytes, bounds + 4) }
    }

    const fn text(self, section: Section) -> &'a str {
        self.text_after(section, 0)
    }

    const fn text_after(self, section: Section, skipped: usize) -> &'a str {
        let Parts { bytes, next, end } = self.section(section);
        match str::from_utf8(bytes.split_at(end).0.split_at(next + skipped).1) {
            Ok(text) => text,
            Err(_) => "",
        }
    }

    /// Whether it is a key with no value.
    pub const fn is_absent(self) -> bool {
        self.bytes[self.at] as usize == form::ABSENT
    }

    /// Whether it is a string that stands, in a sample, for others of any spelling.
    pub const fn stands_for_any_text(self) -> bool {
        self.bytes[self.at] as usize == form::ANY_TEXT
    }

    /// Its items or members.
    pub const fn parts(self) -> Parts<'a> {
        self.section(Section::Parts)
    }

    /// A few of a list's items, chosen so that a field which accepts these accepts the rest.
    pub const fn sample(self) -> Parts<'a> {
        self.section(Section::Sample)
    }

    /// The items of a list that are the same as an earlier one.
    pub const fn repeats(self) -> Parts<'a> {
        self.section(Section::Repeats)
    }

    /// A number as it is written.
    pub const fn digits(self) -> Option<&'a str> {
        match self.bytes[self.at] as usize {
            form::NUMBER => Some(self.text_after(Section::Payload, 12)),
            _ => None,
        }
    }

    /// As [`Node::literal`](crate::Node::literal), or with `narrow` as
    /// [`narrow_literal`](crate::Node::narrow_literal).
    pub const fn literal(self, narrow: bool) -> Literal<'a> {
        match self.bytes[self.at] as usize {
            form::NUMBER => {
                let (bytes, at) = (self.bytes, self.at + PAYLOAD);
                Literal::Number(match narrow {
                    true => f32::from_bits(word(bytes, at + 8) as u32) as f64,
                    false => {
                        f64::from_bits(word(bytes, at) as u64 | (word(bytes, at + 4) as u64) << 32)
                    }
                })
            }
            form::TEXT | form::ANY_TEXT => Literal::Text(self.text(Section::Payload)),
            form::FALSE => Literal::Bool(false),
            form::TRUE => Literal::Bool(true),
            form::LIST => Literal::List(&[]),
            form::OBJECT => Literal::Object(&[]),
            _ => Literal::Null,
        }
    }

    /// What [`Node::with_literal`](crate::Node::with_literal) passes to its rule.
    pub const fn to_literal<'r>(self, buffer: &'r mut LiteralBuffer<'a>) -> Literal<'r> {
        let mut count = 0;
        match self.literal(false) {
            Literal::List(_) => {
                let mut items = self.parts();
                while count < buffer.items.len()
                    && let Some(item) = items.take()
                {
                    buffer.items[count] = item.literal(true);
                    count += 1;
                }
                Literal::List(buffer.items.split_at(count).0)
            }
            Literal::Object(_) => {
                let mut members = self.parts();
                while count < buffer.members.len()
                    && let Some(member) = members.take()
                {
                    buffer.members[count] = (member.key(), member.literal(false));
                    count += 1;
                }
                Literal::Object(buffer.members.split_at(count).0)
            }
            scalar => scalar,
        }
    }

    /// Where it leads, if it is a reference.
    pub const fn link(self) -> Link<&'a str> {
        let number = word(self.bytes, self.at + 8);
        match word(self.bytes, self.at + 4) {
            0 => Link::Valid,
            1 => Link::Broken(number as u16, self.text(Section::Link)),
            2 => Link::Component(number as u32, self.text(Section::Link)),
            3 => Link::NoScene(self.text(Section::Link)),
            _ => Link::File(self.text(Section::Link)),
        }
    }

    /// Its key, if it is a member.
    pub const fn key(self) -> &'a str {
        self.text(Section::Key)
    }

    /// Its file, line and column.
    pub const fn place(self) -> &'a str {
        self.text(Section::Place)
    }

    /// Those of its key, or of an override's path.
    pub const fn key_place(self) -> &'a str {
        self.text(Section::KeyPlace)
    }

    /// The way to it from the component: `stats.list[2]`.
    pub const fn path(self) -> &'a str {
        self.text(Section::Path)
    }

    /// See [`Node::found`](crate::Node::found).
    pub const fn found(self) -> &'a str {
        self.text(Section::Found)
    }

    /// What [`Node::typo_hint`](crate::Node::typo_hint) gave, or nothing.
    pub const fn hint(self) -> &'a str {
        self.text(Section::Hint)
    }
}
