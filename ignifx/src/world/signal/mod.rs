//! Signals and typed events.
//!
//! Both are channels. Their connections live in the world, not in the signal, so that they can end
//! with their owner and be enumerated.

mod emit;
mod overhear;
mod rewire;
mod saved;
mod source;
mod table;

pub(super) use emit::Delivery;
pub(super) use rewire::Rewiring;
pub(super) use saved::{SIGNAL, keep_signals};
pub(super) use saved::{SavedConnections, SavedDelivery};
pub use source::{Signal, Source, Subject};
pub use table::Connection;
pub(super) use table::Signals;
