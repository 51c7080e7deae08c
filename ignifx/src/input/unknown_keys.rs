//! Warns of unknown keys in a stored binding, such as a misspelt `deadZone`.

use std::collections::BTreeMap;

use ignifx_format::did_you_mean;
use ignifx_format::rules::is_annotation;
use serde::de::{Deserialize, Deserializer, IgnoredAny};

use crate::{Code, Error};

const KEYS: [&str; 13] = [
    "type", "scale", "deadZone", "button", "negative", "positive", "left", "right", "down", "up",
    "axis", "x", "y",
];

/// As a `#[serde(flatten)]` field, it receives the keys that serde would otherwise ignore.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct UnknownKeys;

impl<'de> Deserialize<'de> for UnknownKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        for key in BTreeMap::<String, IgnoredAny>::deserialize(deserializer)?.into_keys() {
            if !KEYS.contains(&key.as_str()) && !is_annotation(&key) {
                let hint = did_you_mean(&key, KEYS).map(|it| format!("; {it}")).unwrap_or_default();
                let message = format!("a binding has no `{key}`, so that has no effect{hint}");
                tracing::warn!("{}", Error::new(Code::UNKNOWN_FIELD, message));
            }
        }
        Ok(Self)
    }
}
