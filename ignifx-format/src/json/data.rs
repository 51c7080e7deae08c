use std::borrow::Cow;
use std::fmt::LowerExp;

use super::write::{Writer, canonical_number};
use super::{Node, View};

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
            _ => 0,
        }
    }

    /// The canonical text of a file that holds this value.
    pub fn to_text(&self) -> String {
        let mut writer = Writer::default();
        self.write(&mut writer);
        writer.finish([])
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        match self {
            Self::Null => writer.raw("null"),
            Self::Bool(value) => writer.raw(if *value { "true" } else { "false" }),
            Self::Number(text) => writer.raw(text),
            Self::Text(text) => writer.string(text),
            Self::List(items) => {
                let each = |writer: &mut Writer, item: &Self| item.write(writer);
                if items.iter().all(|item| matches!(item, Self::Number(_) | Self::Text(_))) {
                    writer.row(items, each);
                } else {
                    writer.block(['[', ']'], items, [], each);
                }
            }
            Self::Object(members) => {
                writer.block(['{', '}'], members, [], |writer, (key, value)| {
                    writer.key(key);
                    value.write(writer);
                })
            }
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
