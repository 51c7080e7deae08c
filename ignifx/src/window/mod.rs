//! The window, and what is drawn in it.

pub mod ui;
