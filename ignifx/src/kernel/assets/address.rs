//! Addresses: paths under the asset root, in one spelling.

use std::fmt;

pub(super) use ignifx_format::address::fold;
use ignifx_format::address::{MEMORY, file_of, normalize};
use smol_str::SmolStr;

use crate::{Code, Error, Result};

/// `folder/file.ext`, with an optional `#part`; or `memory:name`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::kernel) struct Address(SmolStr);

impl Address {
    /// Reads an address as a person typed it.
    pub fn parse(typed: &str) -> Result<Self> {
        normalize(typed).map(|it| Self(it.into())).map_err(|why| Error::new(Code::BAD_ADDRESS, why))
    }

    /// Keeps text that [`parse`](Self::parse) refused, for a failed handle to show.
    pub(super) fn verbatim(typed: &str) -> Self {
        Self(typed.into())
    }

    pub(super) fn memory(serial: u64) -> Self {
        Self(format!("{MEMORY}{serial}").into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn is_memory(&self) -> bool {
        self.0.starts_with(MEMORY)
    }

    /// What [`memory`](Self::memory) was given, if it could have made this.
    pub(super) fn serial(&self) -> Option<u64> {
        self.0.strip_prefix(MEMORY)?.parse().ok()
    }

    /// The file, without the fragment.
    pub(super) fn path(&self) -> &str {
        file_of(&self.0)
    }

    pub(super) fn fragment(&self) -> Option<&str> {
        self.0.split_once('#').map(|(_, fragment)| fragment)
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
