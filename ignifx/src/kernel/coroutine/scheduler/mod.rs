//! Keeps the started coroutines, and resumes each when its wait asks for it.
//!
//! A coroutine is in the Update queue, in the fixed-step queue, behind an alarm, or in none of them
//! until it is woken. One that sleeps or is *frozen*, as while its script is disabled, therefore
//! costs a frame nothing.
//!
//! The frame calls into `pass.rs`, which walks a queue. Bodies are kept in a pool for each type,
//! and `Pool::resume` polls neighbours in one loop compiled for that type. `capture.rs` copies the
//! scheduler for a snapshot, and `format.rs` saves and loads it.
#![allow(missing_debug_implementations, reason = "no part of the API")]

mod capture;
mod clocks;
mod compact;
mod format;
mod host;
mod lifetime;
mod migrate;
mod pass;
mod poll;
mod pool;
mod queue;
mod sleep;
mod table;
mod watchers;

use std::any::TypeId;
use std::rc::Rc;

pub(in crate::kernel) use capture::CapturedCoroutines;
pub use clocks::ClockKind;
pub(in crate::kernel) use format::RunningWriter;
pub use format::{PoolRow, load_into_pool};
pub use host::Coroutines;
pub use poll::PollState;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{ComponentId, CoroutineHandle};

/// How a coroutine was started.
#[derive(Clone, Copy, Default)]
pub struct Options {
    pub(super) when_disabled: bool,
    pub(super) when_paused: bool,
    pub(super) is_transient: bool,
}

#[derive(Default)]
pub struct Scheduler {
    entries: Vec<table::CoroutineRecord>,
    free: Vec<u32>,
    last_serial: u64,
    /// The serials that the first entries were loaded or compacted with. An earlier handle has no
    /// valid index.
    loaded: Rc<[u64]>,
    pools: Vec<Rc<dyn pool::Pool>>,
    /// Boxed bodies of any declaration have one type, so the description tells those apart.
    pool_numbers: FxHashMap<(TypeId, *const super::support::Description), u32>,
    /// By a script's slot: its newest coroutine, from which the older ones are linked.
    newest: Vec<u32>,
    pub(super) watchers: watchers::Watchers,
    /// Not captured: it follows from the bodies. One that is woken, stopped or frozen has to be
    /// removed.
    pub(in crate::kernel) blocked: crate::kernel::world::BlockedHolders,
    paused_scripts: FxHashSet<ComponentId>,
    all_paused: bool,
    /// What a load has still to tell the scripts.
    resets: Vec<(crate::ComponentId, super::CoroutineReset)>,

    update: queue::Queue,
    fixed: queue::Queue,
    /// During the Update pass: those whose awaited coroutine has ended in it.
    followers: Option<Vec<CoroutineHandle>>,
    followers_scratch: Vec<CoroutineHandle>,
    /// Those of the present pass that were woken while they were running.
    woken_while_running: Vec<CoroutineHandle>,
    /// Ends the present run after this poll, as when a coroutine is stopped or frozen.
    must_end_run: bool,
    clocks: clocks::Clocks,
    /// The innermost coroutine on the call stack.
    pub(super) current: CoroutineHandle,
    /// Those of destroyed scripts, which are dropped in the destroy flush.
    pending_drop: Vec<table::BodyRef>,
}
