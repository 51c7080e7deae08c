//! Addresses: paths under the asset root, in one spelling.

use std::fmt;

use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

use crate::{Code, Error, Result};

const MEMORY: &str = "memory:";

/// `folder/file.ext`, with an optional `#part`; or `memory:name`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Address(SmolStr);

impl Address {
    /// Reads an address as a person typed it.
    pub(crate) fn parse(typed: &str) -> Result<Self> {
        let refuse = |why| Error::new(Code::BAD_ADDRESS, format!("the address {typed:?} {why}"));
        let text: String = typed.trim().nfc().collect();
        if text.starts_with(MEMORY) {
            return Ok(Self(text.into()));
        }
        if text.contains(char::is_control) {
            return Err(refuse("holds a control character; was a backslash left unescaped?"));
        }
        let (path, fragment) = text.split_at(text.find('#').unwrap_or(text.len()));
        if path.contains("://") {
            return Err(refuse("is a URL; assets are files under the asset root"));
        }
        if path.starts_with(['/', '\\']) || path.contains(':') {
            return Err(refuse("is absolute; write it relative to the asset root"));
        }
        let mut segments = Vec::new();
        for segment in path.split(['/', '\\']) {
            match segment {
                "" | "." => {}
                ".." => _ = segments.pop().ok_or_else(|| refuse("leaves the asset root"))?,
                name => segments.push(name),
            }
        }
        if segments.is_empty() {
            return Err(refuse("names no file"));
        }
        let fragment = if fragment == "#" { "" } else { fragment };
        Ok(Self((segments.join("/") + fragment).into()))
    }

    /// Keeps text that [`parse`](Self::parse) refused, for a failed handle to show.
    pub(super) fn verbatim(typed: &str) -> Self {
        Self(typed.into())
    }

    pub(super) fn memory(serial: u64) -> Self {
        Self(format!("{MEMORY}{serial}").into())
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn is_memory(&self) -> bool {
        self.0.starts_with(MEMORY)
    }

    /// The file, without the fragment.
    pub(super) fn path(&self) -> &str {
        self.0.split_once('#').map_or(&self.0, |(path, _)| path)
    }

    pub(super) fn fragment(&self) -> Option<&str> {
        self.0.split_once('#').map(|(_, fragment)| fragment)
    }

    pub(super) fn without_fragment(&self) -> Self {
        Self(self.path().into())
    }

    /// Whether the file name ends in `.extension`, in any letter case.
    pub(super) fn has_extension(&self, extension: &str) -> bool {
        fold(self.path()).strip_suffix(&fold(extension)).is_some_and(|stem| stem.ends_with('.'))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0)
    }
}

/// The form in which two names are equal if Windows or macOS takes them for the same file.
pub(super) fn fold(name: &str) -> String {
    name.nfc().flat_map(char::to_lowercase).collect()
}
