//! The threads that read and decode, and waiting for them.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use ignifx_format::Problem;

use super::address::Address;
use super::kind::{AssetInfo, Kinds};
use super::slot::Key;
use super::table::{Decoded, Job, Table, Work};
use super::{AnyAsset, AssetFile, AssetRoot, LoadError};
use crate::kernel::world::panic_error;
use crate::platform::threads;
use crate::{Code, Error, Layers, Result};

/// What the game thread and the workers have in common.
pub(super) struct Shared {
    pub(super) root: AssetRoot,
    pub(super) kinds: Kinds,
    layers: Mutex<Layers>,
    max_workers: usize,
    state: Mutex<Table>,
    job_queued: Condvar,
    job_finished: Condvar,
}

type Guard<'a> = MutexGuard<'a, Table>;

impl Shared {
    pub(super) fn new(root: AssetRoot, kinds: Kinds, max_workers: usize) -> Arc<Self> {
        Arc::new(Self {
            root,
            kinds,
            layers: Mutex::new(Layers::reserved()),
            max_workers,
            state: Mutex::default(),
            job_queued: Condvar::new(),
            job_finished: Condvar::new(),
        })
    }

    pub(super) fn lock(&self) -> Guard<'_> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn layers(&self) -> MutexGuard<'_, Layers> {
        self.layers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Requests an asset. Whatever is wrong with the request fails the handle.
    pub(super) fn request(
        self: &Arc<Self>,
        address: &str,
        kind: &'static AssetInfo,
        priority: i32,
    ) -> AnyAsset {
        let key = match Address::parse(address) {
            Ok(address) => Key { address, kind },
            Err(error) => {
                return AnyAsset::failed(Key { address: Address::verbatim(address), kind }, error);
            }
        };
        let mut state = self.lock();
        let asset = state.request(&self.kinds, &key, priority);
        self.wake_workers(&mut state);
        asset.unwrap_or_else(|error| AnyAsset::failed(key, error))
    }

    /// Logs a loader's warnings, unless `check` is collecting them.
    pub(super) fn warn(&self, warnings: Vec<Problem>) {
        if let Some(collected) = &mut self.lock().file_warnings {
            return collected.extend(warnings);
        }
        crate::scene::log(&warnings);
    }

    /// Has the failure of `asset` logged: now, or when it comes.
    pub(super) fn log_failure_of(&self, asset: &AnyAsset) {
        let mut state = self.lock();
        if let Some(error) = asset.error() {
            drop(state);
            tracing::warn!("{error}");
        } else if let Some(entry) = asset.key().and_then(|key| state.entries.get_mut(key)) {
            entry.log_failure = true;
        }
    }

    /// Starts or wakes workers for the queue. None exists before the first load.
    pub(super) fn wake_workers(self: &Arc<Self>, state: &mut Table) {
        let wanted = (state.running + state.queue.len()).min(self.max_workers);
        while state.workers.len() < wanted && !state.closed {
            let shared = self.clone();
            // Where threads cannot be had, the game thread does the work.
            let Some(worker) = threads::spawn("ignifx assets", move || shared.work()) else {
                break;
            };
            state.workers.push(worker);
        }
        if !state.queue.is_empty() {
            self.job_queued.notify_all();
        }
    }

    /// Returns once no load is queued or running; with `block` off, only does the work that no
    /// worker will.
    pub(super) fn drain_queue(self: &Arc<Self>, block: bool) -> Guard<'_> {
        let mut state = self.lock();
        while (block || state.workers.is_empty()) && state.running + state.queue.len() > 0 {
            state = self.advance(state);
        }
        state
    }

    /// Finishes and delivers the load of `key` and of what it depends on, and no other.
    pub(super) fn finish(self: &Arc<Self>, key: &Key) {
        let mut state = self.lock();
        state.promote(key, i32::MAX);
        let mut scope = BTreeSet::new();
        let mut open = vec![key.clone()];
        while let Some(key) = open.pop() {
            let is_loading = state.entries.get(&key).is_some_and(|entry| entry.slot.is_loading());
            if !is_loading || !scope.insert(key.clone()) {
                continue;
            }
            while state.entries.get(&key).is_some_and(|entry| entry.work != Work::Idle) {
                state = self.advance(state);
            }
            let awaited = state.entries.get(&key).into_iter().flat_map(|entry| entry.awaited());
            open.extend(awaited.filter_map(AnyAsset::key).cloned());
        }
        state.publish_ready(&scope);
    }

    /// Ends the workers, each once its loader has returned.
    pub(super) fn close(&self) {
        let mut state = self.lock();
        state.closed = true;
        let workers = std::mem::take(&mut state.workers);
        drop(state);
        self.job_queued.notify_all();
        for worker in workers {
            // Loaders' panics are caught, so there is no result to look at.
            _ = worker.join();
        }
    }

    /// Lets one more job finish.
    fn advance<'a>(self: &'a Arc<Self>, state: Guard<'a>) -> Guard<'a> {
        if state.workers.is_empty() && !state.queue.is_empty() {
            return self.run_next(state);
        }
        self.job_finished.wait(state).unwrap_or_else(PoisonError::into_inner)
    }

    fn work(self: Arc<Self>) {
        let mut state = self.lock();
        while !state.closed {
            state = if state.queue.is_empty() {
                self.job_queued.wait(state).unwrap_or_else(PoisonError::into_inner)
            } else {
                self.run_next(state)
            };
        }
    }

    fn run_next<'a>(self: &'a Arc<Self>, mut state: Guard<'a>) -> Guard<'a> {
        if let Some(job) = state.start_next() {
            drop(state);
            let result = self.decode(&job);
            state = self.lock();
            state.finish(&job, result);
        }
        self.job_finished.notify_all();
        state
    }

    fn decode(self: &Arc<Self>, job: &Job) -> Result<Decoded> {
        let key = &job.slot.key;
        let attempt = || -> Result<Decoded, LoadError> {
            let decode = key.kind.decode.ok_or("the type has no loader")?;
            let mut file = AssetFile::open(self, job)?;
            let value = decode(job.slot.value().as_ref(), &mut file)?;
            Ok(file.into_decoded(value))
        };
        let outcome = catch_unwind(AssertUnwindSafe(attempt))
            .unwrap_or_else(|payload| Err(panic_error(&*payload).into()));
        outcome.map_err(|cause| {
            let hint = match self.kinds.by_extension(&key.address) {
                Ok(other) if key.kind.fit(&key.address).is_none() => {
                    format!(" (by its extension it is a {})", other.name)
                }
                _ => String::new(),
            };
            let message = format!("cannot load {key}{hint}: {cause}");
            Error::new(Code::LOAD_FAILED, message).caused_by(cause)
        })
    }
}
