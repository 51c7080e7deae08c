//! When each callback runs: from attaching, through the frames, to teardown.

mod activation;
mod attach;
mod backlog;
mod band;
mod destroy;
mod listing;
mod passes;
mod profile;
mod rebirth;
mod schedule;
mod settle;
#[cfg(feature = "parallel")]
mod spread;
mod standing;
mod teardown;
mod wake;

pub(super) use backlog::Backlog;
pub(super) use destroy::Doomed;
pub(super) use listing::{SHORT, Search, Shortcuts};
pub use profile::ScriptTime;
pub use schedule::LocalSchedule;
pub(super) use schedule::Schedules;
pub(super) use schedule::Timetable;
pub use standing::Mode;
pub(crate) use standing::{Floor, Level, Standing};
pub(super) use wake::Pending;
