//! Keeps the started coroutines, and resumes each when its wait asks for it.
//!
//! A coroutine is in the Update queue, in the fixed-step queue, behind an alarm, or in none of them
//! until it is woken. One that sleeps or stands still therefore costs a frame nothing. Queues and
//! alarms only say when to look: the truth is in the coroutine's own wait, so they could be rebuilt
//! by asking every coroutine once.

mod clocks;
mod lifetime;
mod pass;
mod queue;
mod table;
mod task;
mod turn;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use clocks::Pace;
pub use turn::Turn;

use super::CoroutineHandle;
use crate::ComponentId;

/// How a coroutine was started.
#[derive(Clone, Copy, Default)]
pub struct Options {
    pub(super) when_disabled: bool,
    pub(super) when_paused: bool,
}

#[derive(Default)]
pub(crate) struct Scheduler {
    /// What a resume reads, apart from the rest so that a pass stays in cache.
    entries: Vec<table::Entry>,
    details: Vec<table::Details>,
    free: Vec<u32>,
    last_serial: u64,
    /// The newest coroutine of each script that has any, from which the older ones are linked.
    newest: FxHashMap<ComponentId, u32>,
    /// Who waits for the end of whom.
    watchers: FxHashMap<CoroutineHandle, SmallVec<[CoroutineHandle; 2]>>,
    paused_scripts: FxHashSet<ComponentId>,
    pub(super) all_paused: bool,

    update: queue::Queue,
    fixed: queue::Queue,
    /// During the Update pass: those whose awaited coroutine has ended in it.
    followers: Option<Vec<CoroutineHandle>>,
    spare_followers: Vec<CoroutineHandle>,
    clocks: clocks::Clocks,
    /// The innermost coroutine on the call stack.
    pub(super) current: CoroutineHandle,
    /// Those of destroyed scripts, which are dropped in the destroy flush.
    condemned: Vec<Box<dyn task::Task>>,
}
