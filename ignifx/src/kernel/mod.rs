//! What every game has, whatever its features.
//!
//! The kernel's insides are `pub(in crate::kernel)` or less, so the rest of the crate has the API
//! that any other crate has.

pub mod app;
pub mod assets;
pub mod coroutine;
pub mod error;
pub mod handle;
pub mod host;
pub mod macro_support;
pub mod registry;
pub mod reload;
pub mod replay;
pub mod save;
pub mod scene;
pub mod schema;
pub mod sealed;
pub mod subsystem;
pub mod time;
pub mod world;
