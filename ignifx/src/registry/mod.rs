//! What the macros record about a type.

mod callbacks;
mod info;
mod type_id;

pub use callbacks::Callbacks;
pub use info::{Migrate, Props, Role, TypeInfo};
pub use type_id::is_valid_type_id;
