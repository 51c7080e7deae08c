//! What the macros record about a type.

mod callbacks;
mod info;
mod outline;

pub use callbacks::Callbacks;
pub use info::{Props, Role, TypeInfo};
pub use outline::Outline;
