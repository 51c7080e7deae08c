//! The service's record of every asset, and the queue of loads.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::thread::JoinHandle;

use ignifx_format::Problem;

use super::AnyAsset;
use super::address::{Address, fold};
use super::collect::Usage;
use super::kind::{AssetInfo, Kinds, Value};
use super::progress::Totals;
use super::slot::{Key, Slot, Status};
use crate::{Code, Error, Result};

/// A place in the queue: by descending priority, then first come.
type QueuePosition = (Reverse<i32>, u64);

pub(super) type Parts = BTreeMap<String, (&'static AssetInfo, Value)>;

/// What a loader made.
pub(super) struct Decoded {
    pub(super) value: Value,
    pub(super) parts: Parts,
    pub(super) dependencies: Vec<AnyAsset>,
    /// Further dependencies, which may fail.
    pub(super) optional: Vec<AnyAsset>,
    /// Those of `optional` that fields name, each with the warning to give if it fails.
    pub(super) named_by_fields: Vec<(AnyAsset, Problem)>,
    /// The folded paths of the files that it read besides its own.
    pub(super) other_files: Vec<String>,
}

impl Decoded {
    pub(super) fn bare(value: Value) -> Self {
        let (parts, dependencies, optional, named_by_fields, other_files) = Default::default();
        Self { value, parts, dependencies, optional, named_by_fields, other_files }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Work {
    #[default]
    Idle,
    Queued(QueuePosition),
    Running,
    /// Running, and asked to reload since it began.
    Stale,
}

pub(super) struct Entry {
    pub(super) slot: Arc<Slot>,
    pub(super) work: Work,
    pub(super) priority: i32,
    /// The newest good result that is not delivered yet.
    pub(super) decoded: Option<Decoded>,
    /// Why the newest attempt failed.
    pub(super) error: Option<Error>,
    /// For a part that is not delivered yet, the file it comes from.
    pub(super) whole: Option<AnyAsset>,
    /// Those of the delivered value.
    pub(super) dependencies: Vec<Key>,
    pub(super) other_files: Vec<String>,
    pub(super) parts: Parts,
    /// Whether its failure is logged, since no caller is waiting to report it.
    pub(super) log_failure: bool,
    /// Whether it counts among the holders of its dependencies.
    pub(super) is_held: bool,
    /// On the collector's clock.
    pub(super) unused_since: Option<f64>,
}

impl Entry {
    /// What has to be loaded before this can be delivered.
    pub(super) fn awaited(&self) -> impl Iterator<Item = &AnyAsset> {
        self.required().chain(self.decoded.iter().flat_map(|decoded| &decoded.optional))
    }

    /// Those whose failure is this one's too.
    pub(super) fn required(&self) -> impl Iterator<Item = &AnyAsset> {
        self.decoded.iter().flat_map(|decoded| &decoded.dependencies).chain(&self.whole)
    }
}

/// What happened since the last delivery, to be acted on with the table unlocked.
#[derive(Default)]
pub(super) struct Outbox {
    pub(super) replaced: Vec<AnyAsset>,
    pub(super) errors: Vec<Error>,
    pub(super) warnings: Vec<Error>,
    /// Dropping these runs game code.
    pub(super) unloaded: Vec<(Key, Value)>,
}

impl Outbox {
    pub(super) fn unload(&mut self, key: &Key, value: Option<Value>, parts: Parts) {
        let values = value.into_iter().chain(parts.into_values().map(|(_, part)| part));
        self.unloaded.extend(values.map(|value| (key.clone(), value)));
    }

    pub(super) fn discard(&mut self, key: &Key, decoded: Option<Decoded>) {
        if let Some(decoded) = decoded {
            self.unload(key, Some(decoded.value), decoded.parts);
        }
    }
}

/// A load that a thread has taken on.
pub(super) struct Job {
    pub(super) slot: Arc<Slot>,
    pub(super) priority: i32,
}

#[derive(Default)]
pub(super) struct Table {
    pub(super) entries: BTreeMap<Key, Entry>,
    /// The entries with a load or reload that is not delivered.
    pub(super) pending: BTreeSet<Key>,
    pub(super) queue: BTreeMap<QueuePosition, Key>,
    enqueued: u64,
    pub(super) running: usize,
    pub(super) workers: Vec<JoinHandle<()>>,
    pub(super) closed: bool,
    /// Whether anything may have become ready to deliver.
    pub(super) has_results: bool,
    pub(super) usage: Usage,
    /// By folded path: the assets that were read from each file.
    readers: BTreeMap<String, BTreeSet<Key>>,
    pub(super) totals: Totals,
    pub(super) outbox: Outbox,
    /// The warnings about files, while `check` takes them in place of the log.
    pub(super) file_warnings: Option<Vec<Problem>>,
}

impl Table {
    /// Joins the load of `key`, or queues one.
    pub(super) fn request(&mut self, kinds: &Kinds, key: &Key, priority: i32) -> Result<AnyAsset> {
        if let Some(entry) = self.entries.get(key) {
            let asset = AnyAsset::counted(&entry.slot);
            self.promote(key, priority);
            return Ok(asset);
        }
        if key.address.is_memory() {
            let message = format!("{key} was never added, or has been unloaded");
            return Err(key.failure(Error::new(Code::ASSET_NOT_FOUND, message)));
        }
        let whole = kinds.whole(&key.address, key.kind);
        let whole = whole.map(|kind| Key { address: Address::verbatim(key.address.path()), kind });
        let whole = whole.map(|whole| self.request(kinds, &whole, priority)).transpose()?;
        if whole.is_none() && key.kind.decode.is_none() {
            let message = format!("cannot load {key}: `#[asset]` gives that type no `extensions`");
            return Err(Error::new(Code::NO_LOADER, message));
        }
        let entry = self.insert(key.clone(), Status::Loading { progress: 0.0 });
        let asset = AnyAsset::counted(&entry.slot);
        entry.priority = priority;
        entry.whole = whole;
        if entry.whole.is_some() {
            self.has_results = true;
            self.pending.insert(key.clone());
        } else {
            self.enqueue(key);
        }
        Ok(asset)
    }

    pub(super) fn insert(&mut self, key: Key, status: Status) -> &mut Entry {
        self.list_reader(&key, &[], true);
        let slot = Slot::new(key.clone(), status, self.usage.changes.clone());
        self.entries.entry(key).or_insert(Entry {
            slot,
            work: Work::Idle,
            priority: 0,
            decoded: None,
            error: None,
            whole: None,
            dependencies: Vec::new(),
            other_files: Vec::new(),
            parts: Parts::new(),
            log_failure: false,
            is_held: false,
            unused_since: None,
        })
    }

    /// Takes `key` out of the table, leaving its handles with `status`.
    pub(super) fn retire(&mut self, key: &Key, status: Status) {
        self.mark_changed(key);
        self.set_unused(key, false);
        let Some(entry) = self.entries.remove(key) else { return };
        self.list_reader(key, &entry.other_files, false);
        if let Work::Queued(position) = entry.work {
            self.queue.remove(&position);
        }
        self.pending.remove(key);
        self.outbox.unload(key, entry.slot.set(status), entry.parts);
        self.outbox.discard(key, entry.decoded);
    }

    /// The assets that were read from the file at `path`.
    pub(super) fn readers_of(&self, path: &str) -> impl Iterator<Item = &Key> {
        self.readers.get(&fold(path)).into_iter().flatten()
    }

    /// Puts `key` among the readers of its own file and of `other_files`, or takes it out.
    pub(super) fn list_reader(&mut self, key: &Key, other_files: &[String], is_reader: bool) {
        let own = (!key.address.is_memory()).then(|| fold(key.address.path()));
        for path in other_files.iter().cloned().chain(own) {
            if is_reader {
                self.readers.entry(path).or_default().insert(key.clone());
            } else if let Some(readers) = self.readers.get_mut(&path)
                && readers.remove(key)
                && readers.is_empty()
            {
                self.readers.remove(&path);
            }
        }
    }

    /// Has `key` read again, after the attempt that is under way if there is one.
    pub(super) fn enqueue(&mut self, key: &Key) {
        let Some(entry) = self.entries.get_mut(key) else { return };
        entry.work = match entry.work {
            Work::Running | Work::Stale => Work::Stale,
            queued @ Work::Queued(_) => queued,
            Work::Idle => {
                self.enqueued += 1;
                let position = (Reverse(entry.priority), self.enqueued);
                self.queue.insert(position, key.clone());
                Work::Queued(position)
            }
        };
        self.pending.insert(key.clone());
        self.usage.changes.lock().push(key.clone());
    }

    /// Raises the priority of an unfinished load, and of what it waits for.
    pub(super) fn promote(&mut self, key: &Key, priority: i32) {
        let mut keys = vec![key.clone()];
        while let Some(key) = keys.pop() {
            let Some(entry) = self.entries.get_mut(&key) else { continue };
            if entry.priority >= priority || !entry.slot.is_loading() {
                continue;
            }
            entry.priority = priority;
            keys.extend(entry.awaited().filter_map(AnyAsset::key).cloned());
            if let Work::Queued(position) = &mut entry.work {
                self.queue.remove(position);
                position.0 = Reverse(priority);
                self.queue.insert(*position, key);
            }
        }
    }

    pub(super) fn start_next(&mut self) -> Option<Job> {
        while let Some((_, key)) = self.queue.pop_first() {
            let Some(entry) = self.entries.get_mut(&key) else { continue };
            if entry.slot.is_cancelled() {
                self.retire(&key, Status::Failed(key.cancellation()));
                continue;
            }
            entry.work = Work::Running;
            self.running += 1;
            return Some(Job { slot: entry.slot.clone(), priority: entry.priority });
        }
        None
    }

    pub(super) fn finish(&mut self, job: &Job, result: Result<Decoded>) {
        let key = &job.slot.key;
        self.running -= 1;
        self.has_results = true;
        let current = self.entries.get_mut(key).filter(|it| Arc::ptr_eq(&it.slot, &job.slot));
        let Some(entry) = current else { return self.outbox.discard(key, result.ok()) };
        entry.error = match result {
            Ok(decoded) => {
                self.outbox.discard(key, entry.decoded.replace(decoded));
                None
            }
            Err(error) => Some(error),
        };
        if std::mem::take(&mut entry.work) == Work::Stale {
            self.enqueue(key);
        }
    }

    /// Makes `value` the next version of a loaded asset, at the next delivery.
    pub(super) fn replace(&mut self, key: &Key, value: Value) {
        let Some(entry) = self.entries.get_mut(key) else { return };
        self.outbox.discard(key, entry.decoded.replace(Decoded::bare(value)));
        self.pending.insert(key.clone());
        self.has_results = true;
    }
}
