//! What hosts and tools need beyond a game's API: the window, the editor, the command line and `dev`.
//!
//! Any crate may use it, and any release may change it.

mod editing;
mod files;
mod launch;
pub mod reload;
mod replay;

pub use editing::*;
pub use files::*;
pub use launch::*;
pub use replay::*;

pub use super::app::builder::{build_or_defer_error, empty_builder};
