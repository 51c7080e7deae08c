//! When each callback runs: from attaching, through the frames, to teardown.

mod activation;
mod attach;
mod destroy;
mod passes;
mod schedule;
mod settle;
mod teardown;
mod wake;

pub(super) use destroy::Doomed;
pub(super) use schedule::Schedules;
pub(super) use wake::Pending;
