//! Applies the part of an override's path that lies within a field.

use super::{Data, Json};
use crate::rules::same_name;
use crate::scene::Op;
use crate::{Problems, Source};

impl Op {
    /// Applies it at the index `key`, or gives `None` if there is no such place. Adding inserts
    /// before the index, or at the end for `-`.
    pub fn edit_list<T>(self, items: &mut Vec<T>, key: &str, value: Option<T>) -> Option<()> {
        let at = if key == "-" { items.len() } else { key.parse().ok()? };
        match value {
            Some(value) if self == Self::Add && at <= items.len() => items.insert(at, value),
            Some(value) => *items.get_mut(at)? = value,
            None if at < items.len() => _ = items.remove(at),
            None => return None,
        }
        Some(())
    }
}

impl Data {
    /// The value that `keys` lead to. An array takes an index as its key.
    pub fn at_mut(&mut self, keys: &[String]) -> Option<&mut Self> {
        keys.iter().try_fold(self, |data, key| match data.bare_mut() {
            Self::List(items) => items.get_mut(key.parse::<usize>().ok()?),
            Self::Object(members) => {
                members.iter_mut().find(|(name, _)| name == key).map(|it| &mut it.1)
            }
            _ => None,
        })
    }

    /// Applies `op` at `keys`, or gives `None` if there is no such place.
    ///
    /// In an object, replacing and adding both set the key, and removing a key that is absent does
    /// nothing.
    pub fn patch(&mut self, op: Op, keys: &[String], value: Option<Self>) -> Option<()> {
        let (key, parents) = keys.split_last()?;
        match self.at_mut(parents)? {
            Self::Object(members) => {
                match (members.iter().position(|(name, _)| name == key), value) {
                    (Some(at), Some(value)) => members[at].1 = value,
                    (None, Some(value)) => members.push((key.clone().into(), value)),
                    (Some(at), None) => _ = members.remove(at),
                    (None, None) => {}
                }
            }
            Self::List(items) => op.edit_list(items, key, value)?,
            _ => return None,
        }
        Some(())
    }

    /// As [`patch`](Self::patch) on a component's `props`, where the field may be spelled any way.
    pub fn patch_props(&mut self, op: Op, keys: &[String], value: Option<Self>) -> Option<()> {
        let Self::Object(members) = self else { return None };
        let mut keys = keys.to_vec();
        let field = keys.first_mut()?;
        if let Some((name, _)) = members.iter().find(|(name, _)| same_name(name, field)) {
            *field = name.to_string();
        }
        self.patch(op, &keys, value)
    }

    /// The value as if it had been read from a file called `name`.
    pub fn to_json(&self, name: &str, problems: &mut Problems) -> Option<Json> {
        Json::parse(Source::new(name, self.to_text()), problems)
    }
}
