//! Keeping public traits closed to other crates.

/// The supertrait of a trait that only this crate implements. `For` is any type that tells
/// one such trait from another.
pub trait Sealed<For> {}
