//! What all the handles to one asset share.

use std::cmp::Ordering;
use std::fmt;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::address::Address;
use super::kind::{AssetInfo, Value};
use crate::{Code, Error};

/// Loads with equal keys are one load.
#[derive(Clone)]
pub(super) struct Key {
    pub(super) address: Address,
    pub(super) kind: &'static AssetInfo,
}

impl Key {
    /// The error of a load of this asset that failed because of `cause`.
    pub(super) fn failure(&self, cause: Error) -> Error {
        Error::new(Code::LOAD_FAILED, format!("cannot load {self}: {cause}")).caused_by(cause)
    }

    pub(super) fn cancellation(&self) -> Error {
        Error::new(Code::LOAD_CANCELLED, format!("the load of {self} was cancelled"))
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        let (mine, theirs) = (self.kind, other.kind);
        (&self.address, mine.name, mine.type_id).cmp(&(&other.address, theirs.name, theirs.type_id))
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} {}", self.kind.name, self.address)
    }
}

/// What the game sees of an asset. It changes at delivery.
pub(super) enum Status {
    Loading { progress: f32 },
    Loaded { value: Value, version: u32 },
    Failed(Error),
    Released,
}

/// How far a worker has come. The game sees it at the next delivery.
#[derive(Default)]
pub(super) struct Counters {
    pub(super) read: AtomicU64,
    pub(super) size: AtomicU64,
    /// The bits of an `f32`; 0 until the loader reports.
    pub(super) reported: AtomicU32,
}

impl Counters {
    pub(super) fn fraction(&self) -> f32 {
        match (self.reported.load(Relaxed), self.size.load(Relaxed)) {
            (0, 0) => 0.0,
            (0, size) => self.read.load(Relaxed) as f32 / size as f32,
            (reported, _) => f32::from_bits(reported),
        }
    }
}

/// The assets whose use may have changed. All slots of an app share it, so that a frame looks at
/// no others.
#[derive(Clone, Default)]
pub(super) struct Changes(Arc<Mutex<Vec<Key>>>);

impl Changes {
    pub(super) fn lock(&self) -> MutexGuard<'_, Vec<Key>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Slot {
    pub(super) key: Key,
    pub(super) counters: Counters,
    status: Mutex<Status>,
    /// Counted handles. The `Arc`'s own count includes the service and dependants.
    users: AtomicUsize,
    /// Whether it has had a user since the collector last looked.
    was_used: AtomicBool,
    cancelled: AtomicBool,
    changes: Changes,
    /// Whether it is in `changes` already.
    is_listed: AtomicBool,
}

impl Slot {
    pub(super) fn new(key: Key, status: Status, changes: Changes) -> Arc<Self> {
        Arc::new(Self {
            key,
            counters: Counters::default(),
            status: Mutex::new(status),
            users: AtomicUsize::new(0),
            was_used: AtomicBool::new(false),
            cancelled: AtomicBool::new(false),
            changes,
            is_listed: AtomicBool::new(false),
        })
    }

    pub(super) fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the value that this displaces.
    pub(super) fn set(&self, status: Status) -> Option<Value> {
        match std::mem::replace(&mut *self.status(), status) {
            Status::Loaded { value, .. } => Some(value),
            _ => None,
        }
    }

    /// Makes `value` the next version, and returns the one before.
    pub(super) fn publish(&self, value: Value) -> Option<Value> {
        let version = self.version().wrapping_add(1);
        self.set(Status::Loaded { value, version })
    }

    pub(super) fn value(&self) -> Option<Value> {
        match &*self.status() {
            Status::Loaded { value, .. } => Some(value.clone()),
            _ => None,
        }
    }

    pub(super) fn version(&self) -> u32 {
        match *self.status() {
            Status::Loaded { version, .. } => version,
            _ => 0,
        }
    }

    pub(super) fn is_loading(&self) -> bool {
        matches!(*self.status(), Status::Loading { .. })
    }

    /// Whether no load can matter to it any more.
    pub(super) fn is_retired(&self) -> bool {
        matches!(*self.status(), Status::Failed(_) | Status::Released)
    }

    pub(super) fn users(&self) -> usize {
        self.users.load(SeqCst)
    }

    pub(super) fn retain(&self) {
        if self.users.fetch_add(1, SeqCst) == 0 {
            self.cancelled.store(false, SeqCst);
            self.was_used.store(true, SeqCst);
            self.note_change();
        }
    }

    pub(super) fn release(&self) {
        if self.users.fetch_sub(1, SeqCst) == 1 {
            self.note_change();
        }
    }

    fn note_change(&self) {
        if !self.is_listed.swap(true, SeqCst) {
            self.changes.lock().push(self.key.clone());
        }
    }

    /// The collector calls it before it counts the users, so that a later change is listed again.
    pub(super) fn take_was_used(&self) -> bool {
        self.is_listed.store(false, SeqCst);
        self.was_used.swap(false, SeqCst)
    }

    /// Cancels the load, if there is no user.
    pub(super) fn cancel(&self) {
        self.cancelled.store(self.users() == 0, SeqCst);
        self.note_change();
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancelled.load(SeqCst) && self.users() == 0 && self.is_loading()
    }
}
