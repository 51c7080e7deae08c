//! A script seen through its local callbacks alone.

use super::{Call, Transform};
use crate::Result;

/// Implemented for every type that has an impl block with callbacks.
pub trait Local {
    /// Runs one local callback.
    fn run(&mut self, transform: &mut Transform, call: Call<'_>) -> Result;
}

/// A borrowed script that has local callbacks.
#[allow(missing_debug_implementations, clippy::exhaustive_enums, reason = "no part of the API")]
pub enum LocalScript<'a> {
    /// Any thread may call it.
    Send(&'a mut (dyn Local + Send)),
    /// It stays on the game's thread.
    Pinned(&'a mut dyn Local),
}
