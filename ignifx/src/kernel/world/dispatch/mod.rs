//! Calling the callbacks of scripts.
//!
//! `fixed_update`, `update` and `late_update` go to many scripts at once:
//!
//! 1. The frame (`app/frame.rs`) calls `World::run_pass`, in `pass.rs`.
//! 2. That walks the order which `schedule.rs` and `order_group.rs` keep: runs of rows of one type.
//! 3. Each run goes to a loop in `loops.rs`, compiled for that type and callback. Short runs go to the
//!    call list instead, and a heavy batch of local scripts to `parallel.rs`.
//! 4. The loop calls `Component::__invoke`, which `#[script]` generates to call the user's method.
//!
//! Every other callback goes to one component at a time, through `World::invoke` in `invoke.rs`.

mod invoke;
mod loops;
mod order_group;
mod parallel;
mod pass;
mod profile;
mod schedule;

pub(super) use loops::Dispatcher;
use loops::UpdatePhase;
pub use profile::ScriptTime;
pub use schedule::LocalSchedule;
pub(super) use schedule::Schedules;
pub(in crate::kernel) use schedule::UpdateOrder;
