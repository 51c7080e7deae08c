//! Calling the callbacks of scripts.

mod loops;
mod order_group;
#[cfg(feature = "parallel")]
mod parallel;
mod pass;
mod profile;
mod schedule;

pub(super) use loops::{Dispatcher, UpdatePhase};
pub use profile::ScriptTime;
pub use schedule::LocalSchedule;
pub(super) use schedule::Schedules;
pub(in crate::kernel) use schedule::UpdateOrder;
