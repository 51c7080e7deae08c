//! The strict game, where `ignifx` is no crate's name.

#[path = "../hygiene/strict.rs"]
pub mod strict;
