//! Where components live: one column of rows per type, and a slot table that names them.

pub(in crate::kernel) mod cell;
mod column;
mod growth;
mod kinds;
mod record;
mod registration;
mod replacement;
mod runner;
mod slots;
mod spare;
mod view;

pub(in crate::kernel) use column::{Column, Marks};
pub(in crate::kernel) use growth::push_snugly;
pub use kinds::ComponentType;
pub(in crate::kernel) use kinds::{KindId, Kinds};
pub(in crate::kernel) use record::{Record, Status};
pub use registration::Registration;
pub(in crate::kernel) use runner::{Beat, Lane};
pub(in crate::kernel) use slots::{Link, Serial, Slots};
pub(in crate::kernel) use spare::Spare;
pub use view::Traits;
pub(in crate::kernel) use view::Views;
