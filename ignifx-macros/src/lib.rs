//! The macros of `ignifx`. Games use them through that crate.
