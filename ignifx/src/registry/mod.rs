//! What the macros record about a type.

mod callbacks;
mod info;
mod outline;

pub use callbacks::Callbacks;
#[doc(inline)]
pub use ignifx_format::is_valid_type_id;
pub use info::{Migrate, Props, Role, TypeInfo};
pub use outline::Outline;
