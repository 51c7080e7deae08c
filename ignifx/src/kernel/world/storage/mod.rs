//! Where components live: one column of rows per type, and a slot table that names them.

pub(in crate::kernel) mod cell;
mod column;
mod copies;
mod kinds;
mod record;
mod registration;
mod replacement;
mod shrink;
mod slots;
mod view;

pub(in crate::kernel) use column::{Column, RowFlags};
pub use kinds::ComponentType;
pub(in crate::kernel) use kinds::{KindId, Kinds};
pub(in crate::kernel) use record::{Record, Status};
pub use registration::Registration;
pub(in crate::kernel) use slots::{FreeSlots, Link, Serial, Slots, push_compact};
pub use view::Traits;
pub(in crate::kernel) use view::Views;
