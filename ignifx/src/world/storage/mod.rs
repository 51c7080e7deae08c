//! Where components live: one column of rows per type, and a slot table that names them.

pub(super) mod cell;
mod column;
mod growth;
mod kinds;
mod record;
mod registration;
mod runner;
mod slots;
mod spare;
mod succession;
mod view;

pub(crate) use column::{Column, Marks};
pub(crate) use growth::push_snugly;
pub use kinds::ComponentType;
pub(crate) use kinds::{KindId, Kinds};
pub(crate) use record::{Record, Status};
pub use registration::Registration;
pub(crate) use runner::{Beat, Lane};
pub(crate) use slots::{Link, Serial, Slots};
pub(crate) use spare::Spare;
pub use view::Traits;
pub(crate) use view::Views;
