//! When each one-off callback is due, from attaching to teardown. `dispatch` makes the calls.

mod activation;
mod attach;
mod component_list;
mod destroy;
mod queues;
mod reconcile;
mod stack_status;
mod teardown;
mod wake;

pub(super) use component_list::{LongLists, Search};
pub(super) use destroy::PendingDestroy;
pub(in crate::kernel) use queues::LifecycleQueues;
pub use stack_status::Mode;
pub(in crate::kernel) use stack_status::{LifecycleStage, StackEntry, StackStatus};
pub(super) use wake::Pending;
