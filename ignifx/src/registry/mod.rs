//! What the macros record about a type.

mod callbacks;
mod info;

pub use callbacks::Callbacks;
pub use info::TypeInfo;
