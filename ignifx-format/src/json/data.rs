use std::borrow::Cow;
use std::fmt::LowerExp;

use super::write::{Writer, canonical_number};
use super::{Commented, Node, Place, View};

/// A JSON value that stands on its own. Keys keep their order, and numbers all their digits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Data {
    /// `null`
    Null,
    /// `true` or `false`
    Bool(bool),
    /// A number in its canonical spelling. Make one with [`Data::number`].
    Number(String),
    /// A string.
    Text(String),
    /// An array.
    List(Vec<Data>),
    /// An object.
    Object(Vec<(Cow<'static, str>, Data)>),
    /// One of those, on its way to a file, with what [`Comments`](super::Comments) has given it.
    Commented(Box<Commented>),
}

impl Data {
    /// The shortest text that reads back as the finite `value`, in its own type.
    pub fn number(value: impl LowerExp) -> Self {
        Self::Number(canonical_number(&format!("{value:e}")))
    }

    /// A string.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// An object with one key.
    pub fn tagged(key: &'static str, value: Self) -> Self {
        Self::Object(vec![(key.into(), value)])
    }

    /// The value of `key`, if this is an object that has it.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Object(members) = self else { return None };
        members.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// How many arrays and objects lie inside one another here.
    pub fn depth(&self) -> usize {
        match self {
            Self::List(items) => 1 + items.iter().map(Self::depth).max().unwrap_or(0),
            Self::Object(members) => {
                1 + members.iter().map(|(_, it)| it.depth()).max().unwrap_or(0)
            }
            Self::Commented(commented) => commented.value.depth(),
            _ => 0,
        }
    }

    /// The canonical text of a file that holds this value.
    pub fn to_text(&self) -> String {
        let mut writer = Writer::default();
        self.write_line(None, &mut writer);
        writer.finish(self.comments(Place::Below))
    }

    fn write_line(&self, key: Option<&str>, writer: &mut Writer) {
        self.comments(Place::Above).for_each(|comment| writer.comment_above(comment));
        key.into_iter().for_each(|key| writer.key(key));
        self.write(writer);
        self.comments(Place::Beside).for_each(|comment| writer.comment_beside(comment));
    }

    fn write(&self, writer: &mut Writer) {
        let inside = || self.comments(Place::Inside);
        match if let Self::Commented(commented) = self { &commented.value } else { self } {
            Self::Null => writer.raw("null"),
            Self::Bool(value) => writer.raw(if *value { "true" } else { "false" }),
            Self::Number(text) => writer.raw(text),
            Self::Text(text) => writer.string(text),
            Self::List(items) => {
                let fits_a_row = |item: &Self| matches!(item, Self::Number(_) | Self::Text(_));
                if inside().next().is_none() && items.iter().all(fits_a_row) {
                    writer.row(items, Self::write);
                } else {
                    writer.block(['[', ']'], items, inside(), |writer, item| {
                        item.write_line(None, writer)
                    });
                }
            }
            Self::Object(members) => {
                writer.block(['{', '}'], members, inside(), |writer, (key, value)| {
                    value.write_line(Some(key), writer);
                })
            }
            commented @ Self::Commented(_) => commented.write(writer),
        }
    }
}

impl From<Node<'_>> for Data {
    fn from(node: Node<'_>) -> Self {
        match node.view() {
            View::Null => Self::Null,
            View::Bool(value) => Self::Bool(value),
            View::Number(text) => Self::Number(canonical_number(text)),
            View::Text(text) => Self::text(text),
            View::List(items) => Self::List(items.map(Self::from).collect()),
            View::Object(members) => Self::Object(
                members.map(|(key, value)| (key.text().to_owned().into(), value.into())).collect(),
            ),
        }
    }
}
