//! When each callback runs: from attaching, through the frames, to teardown.

mod activation;
mod attach;
mod backlog;
mod band;
mod destroy;
mod listing;
mod passes;
mod profile;
mod recreate;
mod schedule;
mod settle;
#[cfg(feature = "parallel")]
mod spread;
mod stack_status;
mod teardown;
mod wake;

pub(in crate::kernel) use backlog::Backlog;
pub(super) use destroy::PendingDestroy;
pub(super) use listing::{SHORT, Search, Shortcuts};
pub use profile::ScriptTime;
pub use schedule::LocalSchedule;
pub(super) use schedule::Schedules;
pub(in crate::kernel) use schedule::Timetable;
pub use stack_status::Mode;
pub(in crate::kernel) use stack_status::{LifecycleStage, StackEntry, StackStatus};
pub(super) use wake::Pending;
