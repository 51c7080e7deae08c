//! The window, and what is drawn in it.

pub(crate) mod inspector;
pub mod ui;

pub use inspector::Inspector;
