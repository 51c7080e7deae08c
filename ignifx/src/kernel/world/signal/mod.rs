//! Signals and typed events.
//!
//! Both are channels. Their connections live in the world, not in the signal, so that they can end
//! with their owner and be enumerated.

mod emit;
mod identity;
mod migrate;
mod orphans;
mod overhear;
mod saved;
mod sleeper;
mod source;
mod surviving;
mod table;

pub(super) use emit::Delivery;
pub(in crate::kernel) use identity::{
    SIGNAL, as_past, forget_held_signals, keep_signals, lend_signals, met_signals,
};
pub(in crate::kernel) use saved::{SavedConnections, SavedDelivery};
pub(in crate::kernel) use sleeper::{AwaitedSignal, Sleeper, Sleepers};
pub use source::{Signal, Source, Subject};
pub(in crate::kernel) use surviving::SurvivingSignals;
pub use table::Connection;
pub(super) use table::Signals;
