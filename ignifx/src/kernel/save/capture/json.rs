//! [`Data`] as the JSON that a migration edits.
//!
//! A float that is not finite is `{"$float": "inf"}`, and a key that is not text is its own JSON.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Data;

const FLOAT: &str = "$float";

impl Data {
    pub(in crate::kernel) fn to_json(&self) -> Value {
        match self {
            Self::F32(float) => Self::F64(f64::from(*float)).to_json(),
            Self::F64(float) if !float.is_finite() => {
                Value::from_iter([(FLOAT, float.to_string())])
            }
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Record(_) | Self::Map(_) => {
                self.entries().into_iter().map(|(key, it)| (key.to_key(), it.to_json())).collect()
            }
            plain => serde_json::to_value(plain).unwrap_or_default(),
        }
    }

    /// Converts `json`, an edited copy of the JSON of `before`. `before` supplies what JSON loses:
    /// the widths of floats, which lists are bytes, and which keys are not text.
    pub(in crate::kernel) fn from_json(json: &Value, before: &Self) -> Self {
        if before.to_json() == *json {
            return before.clone();
        }
        match json {
            Value::Array(items) => {
                let old = if let Self::List(old) = before { &old[..] } else { &[] };
                let like = |at| old.get(at).or(old.last()).unwrap_or(&Self::Null);
                let items = items.iter().enumerate();
                Self::List(items.map(|(at, item)| Self::from_json(item, like(at))).collect())
            }
            Value::Object(entries) => match json[FLOAT].as_str().map(str::parse) {
                Some(Ok(float)) if entries.len() == 1 => Self::F64(float),
                _ => Self::from_object(entries, before),
            },
            plain => serde_json::from_value(plain.clone()).unwrap_or_default(),
        }
    }

    fn from_object(entries: &crate::Props, before: &Self) -> Self {
        let old = before.entries();
        let by_key: FxHashMap<_, _> = old.iter().map(|it| (it.0.to_key(), it)).collect();
        let by_json = std::cell::LazyCell::new(|| {
            old.iter().map(|it| (it.1.to_json(), it.1)).collect::<FxHashMap<_, _>>()
        });
        let is_map = matches!(before, Self::Map(_));
        let entries = entries.iter().map(|(key, json)| {
            if let Some((key, value)) = by_key.get(key) {
                return (key.clone(), Self::from_json(json, value));
            }
            let parsed = Self::from_key(key).filter(|_| is_map);
            let sibling = old.first().map(|it| it.1).filter(|_| is_map);
            let like = by_json.get(json).copied().or(sibling).unwrap_or(&Self::Null);
            (parsed.unwrap_or_else(|| Self::Text(key.clone().into())), Self::from_json(json, like))
        });
        Self::from_entries(entries.collect())
    }

    fn entries(&self) -> Vec<(Self, &Self)> {
        match self {
            Self::Record(all) => all.iter().map(|it| (Self::Text(it.0.clone()), &it.1)).collect(),
            Self::Map(all) => all.iter().map(|it| (it.0.clone(), &it.1)).collect(),
            _ => Vec::new(),
        }
    }

    fn to_key(&self) -> String {
        self.text().map_or_else(|_| self.to_json().to_string(), str::to_owned)
    }

    fn from_key(key: &str) -> Option<Self> {
        serde_json::from_str(key).ok().map(|json| Self::from_json(&json, &Self::Null))
    }

    /// The key that has the same JSON form: the number 1 for the text "1", and the reverse.
    pub(super) fn respelled_key(&self) -> Option<Self> {
        match self {
            Self::Text(key) => Self::from_key(key),
            other => Some(Self::Text(Cow::Owned(other.to_key()))),
        }
    }
}
