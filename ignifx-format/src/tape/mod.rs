//! Values from files as one byte string, which `scene!` writes and const evaluation reads.
//!
//! The compiler spends far longer on an expression than on a literal's bytes, and const evaluation
//! is slow. So values are not emitted as code, and every list names the few items that are
//! [telling](Written::telling): the others are read only once one of those has been refused.
//!
//! A value is a header of 32-bit words, which ends with the bounds of each section, and then
//! those sections. The last word of a tape is the offset of its outermost list.

mod write;

pub use write::{Label, Recorded, Tape};

use crate::rules::Literal;

/// What the macro found at the far end of a value that has the shape of a reference.
#[derive(Clone, Copy, Debug)]
pub enum Link<Text> {
    /// Nothing to object to.
    Sound,
    /// Nothing usable: the code, and the rest of a sentence about the field.
    Broken(u16, Text),
    /// A component: its type's place in a list that goes with the tape, and its uid.
    Component(u32, Text),
    /// An asset that is neither a scene nor a prefab, and its address.
    NoScene(Text),
}

#[derive(Clone, Copy)]
enum Section {
    /// A string's text, or a number as an `f64` and then as an `f32`.
    Payload,
    Parts,
    Telling,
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
}

/// One value on a tape.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    tape: &'a [u8],
    at: usize,
}

/// Some of the items or members of a value.
#[derive(Clone, Copy)]
pub struct Parts<'a> {
    tape: &'a [u8],
    next: usize,
    end: usize,
}

/// Holds the first parts of a value while it is lent as a [`Literal`].
pub struct Room<'a> {
    items: [Literal<'a>; 5],
    members: [(&'a str, Literal<'a>); 3],
}

impl Room<'_> {
    /// Holding nothing yet.
    pub const EMPTY: Self = Self { items: [Literal::Null; 5], members: [("", Literal::Null); 3] };
}

const fn word(tape: &[u8], at: usize) -> usize {
    // Calls are what const evaluation is slowest at, and `from_le_bytes` makes several.
    let (low, high) = (tape[at] as usize, (tape[at + 1] as usize) << 8);
    low | high | (tape[at + 2] as usize) << 16 | (tape[at + 3] as usize) << 24
}

impl<'a> Parts<'a> {
    /// Takes the next one.
    pub const fn take(&mut self) -> Option<Written<'a>> {
        if self.next == self.end {
            return None;
        }
        self.next += 4;
        Some(Written { tape: self.tape, at: word(self.tape, self.next - 4) })
    }

    /// How many are left.
    pub const fn count(self) -> usize {
        (self.end - self.next) / 4
    }
}

impl<'a> Written<'a> {
    /// The outermost list of what [`Tape::finish`] gave.
    pub const fn open(tape: &'a [u8]) -> Self {
        Self { tape, at: word(tape, tape.len() - 4) }
    }

    const fn section(self, section: Section) -> Parts<'a> {
        let (tape, bounds) = (self.tape, self.at + 4 * (HEAD_WORDS + section as usize));
        Parts { tape, next: word(tape, bounds), end: word(tape, bounds + 4) }
    }

    const fn text(self, section: Section) -> &'a str {
        let Parts { tape, next, end } = self.section(section);
        match str::from_utf8(tape.split_at(end).0.split_at(next).1) {
            Ok(text) => text,
            Err(_) => "",
        }
    }

    /// Whether it is a key with no value.
    pub const fn is_absent(self) -> bool {
        self.tape[self.at] as usize == form::ABSENT
    }

    /// Its items or members.
    pub const fn parts(self) -> Parts<'a> {
        self.section(Section::Parts)
    }

    /// Those of a list's items that speak for all: if a field accepts these, it accepts the rest.
    pub const fn telling(self) -> Parts<'a> {
        self.section(Section::Telling)
    }

    /// As [`Node::literal`](crate::Node::literal), or with `narrow` as
    /// [`narrow_literal`](crate::Node::narrow_literal).
    pub const fn literal(self, narrow: bool) -> Literal<'a> {
        match self.tape[self.at] as usize {
            form::NUMBER => {
                let (tape, at) = (self.tape, self.at + PAYLOAD);
                Literal::Number(match narrow {
                    true => f32::from_bits(word(tape, at + 8) as u32) as f64,
                    false => {
                        f64::from_bits(word(tape, at) as u64 | (word(tape, at + 4) as u64) << 32)
                    }
                })
            }
            form::TEXT => Literal::Text(self.text(Section::Payload)),
            form::FALSE => Literal::Bool(false),
            form::TRUE => Literal::Bool(true),
            form::LIST => Literal::List(&[]),
            form::OBJECT => Literal::Object(&[]),
            _ => Literal::Null,
        }
    }

    /// What [`Node::with_literal`](crate::Node::with_literal) lends.
    pub const fn lend<'r>(self, room: &'r mut Room<'a>) -> Literal<'r> {
        let mut count = 0;
        match self.literal(false) {
            Literal::List(_) => {
                let mut items = self.parts();
                while count < room.items.len()
                    && let Some(item) = items.take()
                {
                    room.items[count] = item.literal(true);
                    count += 1;
                }
                Literal::List(room.items.split_at(count).0)
            }
            Literal::Object(_) => {
                let mut members = self.parts();
                while count < room.members.len()
                    && let Some(member) = members.take()
                {
                    room.members[count] = (member.key(), member.literal(false));
                    count += 1;
                }
                Literal::Object(room.members.split_at(count).0)
            }
            scalar => scalar,
        }
    }

    /// Where it leads, if it is a reference.
    pub const fn link(self) -> Link<&'a str> {
        let number = word(self.tape, self.at + 8);
        match word(self.tape, self.at + 4) {
            0 => Link::Sound,
            1 => Link::Broken(number as u16, self.text(Section::Link)),
            2 => Link::Component(number as u32, self.text(Section::Link)),
            _ => Link::NoScene(self.text(Section::Link)),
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

    /// What [`Node::likely_slip`](crate::Node::likely_slip) gave, or nothing.
    pub const fn hint(self) -> &'a str {
        self.text(Section::Hint)
    }
}
