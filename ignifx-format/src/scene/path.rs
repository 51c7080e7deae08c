//! The grammar of override paths.

use std::borrow::Cow;
use std::fmt;

use crate::rules::find_name;

/// What an override does at its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// Sets a value.
    Replace,
    /// Adds a component, a key or an item.
    Add,
    /// Takes away an entity, a component, a key or an item.
    Remove,
}

impl Op {
    pub(super) const ALL: [Self; 3] = [Self::Replace, Self::Add, Self::Remove];
    pub(super) const NAMES: [&str; 3] = ["replace", "add", "remove"];

    /// Its name in a file.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// What an entity has besides components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Property {
    Name,
    Active,
    Static,
    Layer,
    Tags,
    Position,
    Rotation,
    Scale,
}

impl Property {
    /// Each of them, in written order.
    pub const ALL: [Self; 8] = {
        use Property::*;
        [Name, Active, Static, Layer, Tags, Position, Rotation, Scale]
    };
    const KEYS: [&str; 8] =
        ["name", "active", "static", "layer", "tags", "position", "rotation", "scale"];

    /// Its key, in the entity or in its transform.
    pub fn key(self) -> &'static str {
        Self::KEYS[self as usize]
    }

    /// Whether it is part of the transform.
    pub fn is_channel(self) -> bool {
        matches!(self, Self::Position | Self::Rotation | Self::Scale)
    }
}

/// The part of a path that follows the entity. Strings are component uids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// Nothing: the entity itself.
    Entity,
    /// `name`, `transform/position` and so on.
    Property(Property),
    /// `components`
    Components,
    /// `components/<uid>`
    Component(String),
    /// `components/<uid>/enabled`
    Enabled(String),
    /// `components/<uid>/props/<field>`, then any keys or indices within the field.
    Prop(String, Vec<String>),
}

/// Where in a prefab an override applies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OverridePath {
    /// The entity's uid, after that of each nested instance that leads to it.
    pub entity: Vec<String>,
    /// Which part of the entity.
    pub target: Target,
}

/// The segments that end the run of uids.
const KEYWORDS: [&str; 7] =
    ["name", "active", "static", "layer", "tags", "transform", "components"];

impl OverridePath {
    /// Says what may follow the entity's uid.
    pub(super) const GRAMMAR: &str = "a path is an entity's uid, alone or followed by `/name`, \
        `/active`, `/static`, `/layer`, `/tags`, `/transform/position` (or `rotation`, `scale`), \
        `/components`, `/components/<uid>`, `/components/<uid>/enabled` or \
        `/components/<uid>/props/<field>`";

    /// Reads a path, or gives `None` if it is outside the grammar.
    pub fn parse(path: &str) -> Option<Self> {
        let segments: Vec<&str> = path.split('/').collect();
        let uids = 1 + segments[1..].iter().take_while(|part| !KEYWORDS.contains(part)).count();
        let owned = |parts: &[&str]| parts.iter().map(|part| unescape(part).into_owned()).collect();
        let target = match segments[uids..] {
            _ if segments.contains(&"") => return None,
            [] => Target::Entity,
            ["components"] => Target::Components,
            ["components", uid] => Target::Component(unescape(uid).into()),
            ["components", uid, "enabled"] => Target::Enabled(unescape(uid).into()),
            ["components", uid, "props", _, ..] => {
                Target::Prop(unescape(uid).into(), owned(&segments[uids + 3..]))
            }
            ["transform", key] | [key] => {
                let property = Property::ALL[find_name(key, &Property::KEYS)?];
                let in_transform = segments.len() == uids + 2;
                (property.is_channel() == in_transform).then_some(Target::Property(property))?
            }
            _ => return None,
        };
        Some(Self { entity: owned(&segments[..uids]), target })
    }

    /// Whether `op` makes sense here.
    pub fn allows(&self, op: Op) -> bool {
        match self.target {
            Target::Entity | Target::Component(_) => op == Op::Remove,
            Target::Components => op == Op::Add,
            Target::Property(_) | Target::Enabled(_) => op == Op::Replace,
            Target::Prop(..) => true,
        }
    }
}

impl fmt::Display for OverridePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, uid) in self.entity.iter().enumerate() {
            let slash = if index == 0 { "" } else { "/" };
            let mark = if index > 0 && KEYWORDS.contains(&uid.as_str()) { NOTHING } else { "" };
            write!(f, "{slash}{mark}{}", escape(uid))?;
        }
        match &self.target {
            Target::Entity => Ok(()),
            Target::Property(channel) if channel.is_channel() => {
                write!(f, "/transform/{}", channel.key())
            }
            Target::Property(property) => write!(f, "/{}", property.key()),
            Target::Components => write!(f, "/components"),
            Target::Component(uid) => write!(f, "/components/{}", escape(uid)),
            Target::Enabled(uid) => write!(f, "/components/{}/enabled", escape(uid)),
            Target::Prop(uid, keys) => {
                write!(f, "/components/{}/props", escape(uid))?;
                keys.iter().try_for_each(|key| write!(f, "/{}", escape(key)))
            }
        }
    }
}

/// Stands for no text. It lets a segment be empty, or a uid be spelled like a keyword.
const NOTHING: &str = "~2";

/// One segment of a path, escaped as in a JSON Pointer.
pub(super) fn escape(segment: &str) -> String {
    if segment.is_empty() { NOTHING.into() } else { segment.replace('~', "~0").replace('/', "~1") }
}

pub(super) fn unescape(segment: &str) -> Cow<'_, str> {
    if segment.contains('~') {
        segment.replace(NOTHING, "").replace("~1", "/").replace("~0", "~").into()
    } else {
        segment.into()
    }
}
