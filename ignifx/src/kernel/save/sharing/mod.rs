//! Copies of the game that share with an earlier copy whatever has not changed.
//!
//! A [`Copier`] goes along as a value is copied. For a frame of the history it leaves each large
//! collection of the copy empty, and keeps the contents beside it as a *part*, in pages that it
//! shares with the same part of the frame before. Copying that copy puts the contents back.
//!
//! Changes are found by comparing values, so it does not matter how they were made, and a game that
//! keeps no history tracks nothing.

mod copier;
mod items;
mod leaves;
mod pages;
mod versions;

pub use copier::Copier;
pub(in crate::kernel) use copier::{Key, Shared};
pub use items::Items;
pub(in crate::kernel) use items::{Plain, Values};
pub(in crate::kernel) use leaves::{Leaf, copy_by_serde, matches_by_serde};
