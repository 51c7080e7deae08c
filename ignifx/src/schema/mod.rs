//! What a type's fields are, and access to them by name.

mod layer_mask;

pub use layer_mask::LayerMask;

use crate::Result;

/// Access to a value's schema fields by name. The attribute macros implement it.
pub trait Reflect: 'static {
    /// Checks every field against its kind and range.
    fn validate(&self) -> Result;
}
