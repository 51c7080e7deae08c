//! The keys of each object in a file, in their written order.

use crate::rules::find_name;
use crate::{Node, Problem, Problems, code, did_you_mean};

/// The whole file.
pub const FILE: [&str; 6] =
    ["format", "formatVersion", "engineVersion", "name", "settings", "entities"];
/// An item of `entities`.
pub const ENTITY: [&str; 10] = [
    "uid",
    "name",
    "parent",
    "active",
    "static",
    "layer",
    "tags",
    "transform",
    "instance",
    "components",
];
/// An entity's `transform`.
pub const TRANSFORM: [&str; 3] = ["position", "rotation", "scale"];
/// An item of `components`.
pub const COMPONENT: [&str; 5] = ["uid", "type", "schemaVersion", "enabled", "props"];
/// An entity's `instance`.
pub const INSTANCE: [&str; 4] = ["scene", "hash", "overrides", "order"];
/// An item of `overrides`.
pub const OVERRIDE: [&str; 4] = ["op", "path", "schemaVersion", "value"];

/// The value of `key` in `object`, however the key is spelled.
pub fn get<'a>(object: Node<'a>, key: &str) -> Option<Node<'a>> {
    let loosely = || object.members()?.find(|(name, _)| find_name(name.text(), &[key]).is_some());
    object.get(key).or_else(|| Some(loosely()?.1))
}

/// The members of `object` that are none of `known`.
pub fn unknown<'a>(object: Node<'a>, known: &[&str]) -> impl Iterator<Item = (&'a str, Node<'a>)> {
    let members = object.members().into_iter().flatten().map(|(key, value)| (key.text(), value));
    members.filter(|(key, _)| find_name(key, known).is_none())
}

/// The warning for a key that is none of `known`. `owner` says whose key it is.
#[cold]
pub fn unknown_key<'k>(
    key: Node<'_>,
    owner: &str,
    known: impl IntoIterator<Item = &'k str>,
) -> Problem {
    let message = format!("{owner} has no `{}`; it is kept, and has no effect", key.text());
    key.error(code::UNKNOWN_KEY, message).warning().maybe_suggest(did_you_mean(key.text(), known))
}

/// The error for a second spelling of `name` in one object.
#[cold]
pub fn given_twice(key: Node<'_>, name: &str) -> Problem {
    let message = format!("`{}` gives `{name}` a second value, which is ambiguous", key.text());
    key.error(code::REPEATED_KEY, message).suggest("keep one")
}

/// The values of `object` for each of `known`, and whether it has other keys too.
#[inline]
pub(super) fn sort<'a, const N: usize>(
    object: Node<'a>,
    owner: &str,
    known: &[&str; N],
    problems: &mut Problems,
) -> Option<([Option<Node<'a>>; N], bool)> {
    let Some(members) = object.members() else {
        problems.push(object.mismatch(code::STRUCTURE, owner, "an object"));
        return None;
    };
    let (mut values, mut others, mut spellings) = ([None; N], false, [""; N]);
    for (key, value) in members {
        let written = key.text();
        match find_name(written, known) {
            Some(index) if values[index].is_none() => {
                (values[index], spellings[index]) = (Some(value), written);
            }
            // The parser has reported a key that is repeated letter for letter.
            Some(index) if spellings[index] == written => {}
            Some(index) => problems.push(given_twice(key, known[index])),
            None => {
                others = true;
                // Such as `$schema` and `$comment`, which are meant for other tools.
                if !written.starts_with('$') {
                    problems.push(unknown_key(key, owner, known.iter().copied()));
                }
            }
        }
    }
    Some((values, others))
}
