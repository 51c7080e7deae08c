//! Signals and typed events.
//!
//! Both are channels. Their connections live in the world, not in the signal, so that they can end
//! with their owner and be enumerated.

mod blocked;
mod dead;
mod emit;
mod identity;
mod migrate;
mod saved;
mod source;
mod surviving;
mod table;
mod waiter;

pub(in crate::kernel) use blocked::{AwaitedSignal, BlockedHolder, BlockedHolders};
pub(super) use emit::Delivery;
pub(in crate::kernel) use identity::{
    SIGNAL, for_snapshot, forget_held_signals, is_signal_loaded, keep_signals, numbered_signals,
    reuse_signals, signal_numbered,
};
pub(in crate::kernel) use saved::{SavedConnections, SavedDelivery};
pub use source::{Signal, Source, Subject};
pub(in crate::kernel) use surviving::SurvivingSignals;
pub use table::Connection;
pub(super) use table::Signals;
