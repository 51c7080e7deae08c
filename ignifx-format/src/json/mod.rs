//! JSON with comments and trailing commas, read into a flat list that keeps every position.
//!
//! It is our own because `serde_json` keeps neither positions nor comments, and the tree of
//! `jsonc-parser`, whose scanner it uses, is too large for big scenes.

mod comments;
mod data;
mod parse;
mod patch;
mod write;

use std::num::NonZeroU32;
use std::sync::Arc;

pub use comments::{Commented, Comments};
pub use data::Data;
pub use write::canonical_number;

use crate::rules::{self, Fault, Literal};
use crate::{Problem, Source, Span};

/// A parsed file: eight bytes for each value or key, pointing into the text.
#[derive(Debug)]
pub struct Json {
    source: Arc<Source>,
    /// Values in the order of the text, a key before its value. The first is a filler.
    slots: Vec<Slot>,
    /// The strings that had escapes, each with the end of its token.
    unescaped: Vec<(Box<str>, u32)>,
    /// By anchor.
    comments: Vec<Comment>,
    /// No array has more items than this.
    pub(crate) longest_list: usize,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    start: u32,
    /// A tag in the low bits. Above it: a token's length, a place in `unescaped`, or the index
    /// that follows a container.
    packed: u32,
}

mod tag {
    pub const NULL: u32 = 0;
    pub const FALSE: u32 = 1;
    pub const TRUE: u32 = 2;
    pub const NUMBER: u32 = 3;
    pub const TEXT: u32 = 4;
    pub const ESCAPED: u32 = 5;
    pub const LIST: u32 = 6;
    pub const OBJECT: u32 = 7;
}

impl Slot {
    fn new(tag: u32, start: usize, payload: usize) -> Self {
        // The limit on a file's size keeps both within their bits.
        Self { start: start as u32, packed: (payload as u32) << 3 | tag }
    }

    fn tag(self) -> u32 {
        self.packed & 7
    }

    fn payload(self) -> usize {
        (self.packed >> 3) as usize
    }
}

/// A comment, and the value that it goes with when values move.
#[derive(Debug)]
struct Comment {
    pub span: Span,
    pub anchor: NodeId,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Place {
    Above,
    Beside,
    /// Before the closing bracket.
    Inside,
    /// At the end of the file.
    Below,
}

/// A [`Node`] without its borrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    const ROOT: Self = Self(NonZeroU32::MIN);

    fn new(index: usize) -> Self {
        NonZeroU32::new(index as u32).map_or(Self::ROOT, Self)
    }
}

impl Json {
    /// The outermost value.
    pub fn root(&self) -> Node<'_> {
        self.node(NodeId::ROOT)
    }

    /// The value that `id` was taken from.
    #[inline]
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { json: self, index: id.0.get() as usize }
    }

    /// The string that follows each `key`, at any depth.
    pub(crate) fn strings_after<'a>(&'a self, key: &'a str) -> impl Iterator<Item = Node<'a>> {
        let end = if self.source.text().contains(key) { self.slots.len() } else { 0 };
        let is_key = move |index| Node { json: self, index }.as_str() == Some(key);
        (2..end).filter(move |index| is_key(index - 1)).map(|index| Node { json: self, index })
    }

    /// How many keys and values it has, at any depth.
    pub(crate) fn size(&self) -> usize {
        self.slots.len() - 1
    }

    /// Whether the text has a comment.
    pub fn has_comments(&self) -> bool {
        !self.comments.is_empty()
    }

    /// The text that was parsed.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }
}

/// One value or key of a [`Json`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    json: &'a Json,
    index: usize,
}

/// What a [`Node`] holds.
#[derive(Clone)]
pub enum View<'a> {
    /// `null`
    Null,
    /// `true` or `false`
    Bool(bool),
    /// A number, as it was written.
    Number(&'a str),
    /// A string, with its escapes resolved.
    Text(&'a str),
    /// An array.
    List(Items<'a>),
    /// An object.
    Object(Members<'a>),
}

impl<'a> Node<'a> {
    #[inline]
    fn slot(self) -> Slot {
        self.json.slots[self.index]
    }

    /// What it holds.
    #[inline(always)]
    pub fn view(self) -> View<'a> {
        let slot = self.slot();
        let (start, payload) = (slot.start as usize, slot.payload());
        let inside = || Items { json: self.json, next: self.index + 1, end: payload };
        match slot.tag() {
            tag::NULL => View::Null,
            tag::FALSE => View::Bool(false),
            tag::TRUE => View::Bool(true),
            tag::NUMBER => View::Number(&self.json.source.text()[start..start + payload]),
            tag::TEXT => View::Text(&self.json.source.text()[start + 1..start + payload - 1]),
            tag::ESCAPED => View::Text(&self.json.unescaped[payload].0),
            tag::LIST => View::List(inside()),
            _ => View::Object(Members(inside())),
        }
    }

    /// Whether it is `null`.
    #[inline]
    pub fn is_null(self) -> bool {
        self.slot().tag() == tag::NULL
    }

    /// The string, if it is one.
    #[inline(always)]
    pub fn as_str(self) -> Option<&'a str> {
        if let View::Text(text) = self.view() { Some(text) } else { None }
    }

    /// The string, or an empty one. For keys, and for values that were checked earlier.
    #[inline(always)]
    pub fn text(self) -> &'a str {
        self.as_str().unwrap_or_default()
    }

    /// The boolean, if it is one.
    pub fn as_bool(self) -> Option<bool> {
        if let View::Bool(value) = self.view() { Some(value) } else { None }
    }

    /// The number, if it is one. One too large is an infinity.
    #[inline]
    pub fn as_f64(self) -> Option<f64> {
        let View::Number(text) = self.view() else { return None };
        short_decimal(text)
            .map(|(digits, scale)| f64::from(digits) / f64::from(scale))
            .or_else(|| text.parse().ok())
    }

    /// The number, rounded once: going through `f64` would round twice.
    #[inline(always)]
    pub fn as_f32(self) -> Option<f32> {
        let View::Number(text) = self.view() else { return None };
        short_decimal(text)
            .map(|(digits, scale)| digits as f32 / scale as f32)
            .or_else(|| text.parse().ok())
    }

    /// The items, if it is an array.
    #[inline]
    pub fn items(self) -> Option<Items<'a>> {
        if let View::List(items) = self.view() { Some(items) } else { None }
    }

    /// The keys and values, if it is an object.
    #[inline]
    pub fn members(self) -> Option<Members<'a>> {
        if let View::Object(members) = self.view() { Some(members) } else { None }
    }

    /// The value of the key spelled exactly so, if this is an object that has it.
    pub fn get(self, key: &str) -> Option<Self> {
        self.members()?.find(|(name, _)| name.text() == key).map(|(_, value)| value)
    }

    /// The value as the [`rules`] take it. An array or object comes out empty.
    #[inline]
    pub fn literal(self) -> Literal<'a> {
        match self.view() {
            View::Null => Literal::Null,
            View::Bool(value) => Literal::Bool(value),
            View::Number(_) => Literal::Number(self.as_f64().unwrap_or(f64::NAN)),
            View::Text(text) => Literal::Text(text),
            View::List(_) => Literal::List(&[]),
            View::Object(_) => Literal::Object(&[]),
        }
    }

    /// As [`literal`](Self::literal), with a number rounded to an `f32`.
    #[inline(always)]
    pub fn narrow_literal(self) -> Literal<'a> {
        self.as_f32().map_or_else(|| self.literal(), |number| Literal::Number(number.into()))
    }

    /// As [`literal`](Self::literal), with the first few items or members too: enough for any rule.
    #[inline]
    pub fn with_literal<R>(self, rule: impl FnOnce(&Literal<'_>) -> R) -> R {
        match self.view() {
            View::List(items) => {
                let (mut buffer, mut length) = ([Literal::Null; 5], 0);
                for (place, item) in buffer.iter_mut().zip(items) {
                    // Written in place: copying what `narrow_literal` returns takes twice as long.
                    match item.as_f32() {
                        Some(number) => *place = Literal::Number(number.into()),
                        None => *place = item.literal(),
                    }
                    length += 1;
                }
                rule(&Literal::List(&buffer[..length]))
            }
            View::Object(members) => {
                let mut buffer = [("", Literal::Null); 3];
                let members = members.map(|(key, value)| (key.text(), value.literal()));
                let length = buffer.iter_mut().zip(members).map(|(place, it)| *place = it).count();
                rule(&Literal::Object(&buffer[..length]))
            }
            _ => rule(&self.literal()),
        }
    }

    /// The array of `N` numbers, by [`rules::vector`].
    #[inline]
    pub fn as_vector<const N: usize>(self) -> Result<[f32; N], Fault> {
        self.with_literal(rules::vector)
    }

    /// The target of a reference with this key, by [`rules::reference`].
    pub fn as_reference(self, key: &str) -> Result<Option<&'a str>, Fault> {
        let is_set = self.with_literal(|value| Ok(rules::reference(value, key)?.is_some()))?;
        let mut members = self.members().into_iter().flatten().filter(|_| is_set);
        Ok(members.find(|(name, _)| rules::same_name(name.text(), key)).map(|(_, to)| to.text()))
    }

    /// Names it without borrowing the file.
    #[inline]
    pub fn id(self) -> NodeId {
        NodeId::new(self.index)
    }

    /// Its token; for an array or object, the opening bracket.
    pub fn span(self) -> Span {
        let slot = self.slot();
        let start = slot.start as usize;
        match slot.tag() {
            tag::ESCAPED => start..self.json.unescaped[slot.payload()].1 as usize,
            tag::LIST | tag::OBJECT => start..start + 1,
            _ => start..start + slot.payload(),
        }
    }

    /// An error that points here.
    #[cold]
    pub fn error(self, code: u16, message: impl Into<String>) -> Problem {
        Problem::error(code, &self.json.source, self.span(), message)
    }

    /// The file that it is in.
    pub fn source(self) -> &'a Source {
        &self.json.source
    }

    /// Its file, line and column, with `folder` in front.
    pub fn place(self, folder: &str) -> String {
        let (line, column) = self.source().line_column(self.span().start);
        format!("{folder}{}:{line}:{column}", self.source().name())
    }

    /// What a message calls it: its token, or `an array of 3`.
    pub fn found(self) -> String {
        let token = &self.json.source.text()[self.span()];
        match self.view() {
            View::List(items) => format!("an array of {}", items.count()),
            View::Object(_) => "an object".to_owned(),
            _ if token.len() > 60 => format!("{}…", &token[..token.floor_char_boundary(60)]),
            _ => token.to_owned(),
        }
    }

    /// An error that reads "`what` must be `expected`, not" whatever is here.
    #[cold]
    pub fn mismatch(self, code: u16, what: &str, expected: &str) -> Problem {
        let found = self.found();
        self.error(code, format!("{what} must be {expected}, not {found}"))
            .maybe_suggest(self.typo_hint().filter(|_| !expected.contains("string")))
    }

    /// As [`mismatch`](Self::mismatch) where an array of numbers is wanted: it points at an item
    /// that is no number, if there is one.
    #[cold]
    pub fn vector_mismatch(self, code: u16, what: &str, expected: &str) -> Problem {
        match self.items().into_iter().flatten().find(|item| item.as_f64().is_none()) {
            Some(item) => item.mismatch(code, &format!("each item of {what}"), "a number"),
            None => self.mismatch(code, what, expected),
        }
    }

    /// What to do, if it looks like a number or a boolean that was mistyped.
    pub fn typo_hint(self) -> Option<String> {
        let is_number = |text: &str| text.trim().parse::<f64>().is_ok_and(f64::is_finite);
        let hint = match self.view() {
            View::Text(text) if is_number(text) || matches!(text, "true" | "false") => {
                "leave out the quotes"
            }
            View::Text(text) if is_number(&text.replacen(',', ".", 1)) => {
                "write a number with a decimal point, not a comma, and without quotes"
            }
            View::List(items) => {
                // In `[1,5, 2, 3]`, only the commas that separate have a space after them.
                let spans: Vec<Span> = items.take(9).map(Self::span).collect();
                let tight = spans.windows(2).filter(|two| two[1].start == two[0].end + 1).count();
                (tight > 0 && tight + 1 < spans.len())
                    .then_some("if a comma is meant as a decimal point, write `.`")?
            }
            _ => return None,
        };
        Some(hint.to_owned())
    }
}

/// A number of at most seven digits and no exponent, as a fraction. Both parts are exact even as
/// `f32`s, so dividing them rounds correctly. Most numbers in a scene are such, and this is
/// faster than `str::parse`.
#[inline(always)]
fn short_decimal(text: &str) -> Option<(i32, i32)> {
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let (mut digits, mut scale) = (0, 0);
    for byte in (text.len() <= 7).then_some(text)?.bytes() {
        match byte {
            b'0'..=b'9' => (digits, scale) = (digits * 10 + i32::from(byte - b'0'), scale * 10),
            b'.' => scale = 1,
            _ => return None,
        }
    }
    Some((sign * digits, scale.max(1)))
}

/// The items of an array.
#[derive(Clone)]
pub struct Items<'a> {
    json: &'a Json,
    next: usize,
    end: usize,
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        (self.next < self.end).then(|| {
            let node = Node { json: self.json, index: self.next };
            let slot = node.slot();
            self.next = if slot.tag() >= tag::LIST { slot.payload() } else { self.next + 1 };
            node
        })
    }
}

/// The keys and values of an object.
#[derive(Clone)]
pub struct Members<'a>(Items<'a>);

impl<'a> Iterator for Members<'a> {
    type Item = (Node<'a>, Node<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        Some((self.0.next()?, self.0.next()?))
    }
}
