//! Shared borrows across a yield. What is borrowed is copied there, and lent to the arms that follow.
//!
//! Syntax shows which values may borrow ([`provenance`]). The type checker then chooses, for each of
//! those, between a copy and the value as it is.

pub mod arguments;
pub mod provenance;
mod variables;
