//! The signals that a coroutine holds while it waits for a signal. It cannot emit them until it is
//! woken, so they must not keep it, or another coroutine, waiting for ever.
#![allow(missing_debug_implementations, reason = "no part of the API")]

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::identity::Identity;
use super::{Signal, Source};
use crate::capture::HeldSignals;
use crate::coroutine::{Blocker, CoroutineHandle};

/// A signal that a coroutine waits for.
#[derive(Clone)]
pub struct AwaitedSignal {
    identity: Rc<Identity>,
    /// The address of the [`Signal`] that `next` was called on. Nothing else shows that a closure
    /// has captured it.
    receiver: usize,
}

impl AwaitedSignal {
    pub(in crate::kernel) fn address(&self) -> usize {
        address(&self.identity)
    }
}

impl<T: 'static> Source<T> {
    /// `None` for an event.
    pub(in crate::kernel) fn awaited(&self, receiver: usize) -> Option<AwaitedSignal> {
        Some(AwaitedSignal { identity: self.signal.clone()?, receiver })
    }
}

fn address(identity: &Rc<Identity>) -> usize {
    Rc::as_ptr(identity).addr()
}

impl HeldSignals {
    pub(super) fn add<T: 'static>(&mut self, signal: &Signal<T>) {
        self.has_destructor = true;
        self.signals.extend(signal.used_identity().map(|it| it.clone() as _));
    }

    /// Adds those that `blocker` waits for and that lie in `captures`, the memory of a closure.
    pub(in crate::kernel) fn find_captured(&mut self, blocker: &Blocker, captures: &Range<usize>) {
        let mut by_receiver = FxHashMap::default();
        blocker.each_signal(&mut |signal| {
            if captures.contains(&signal.receiver) {
                by_receiver.insert(signal.receiver, signal.identity.clone());
            }
        });
        self.signals.extend(by_receiver.into_values().map(|it| it as _));
    }
}

/// A coroutine or sub-coroutine that holds signals, and cannot go on unless one is emitted.
pub(in crate::kernel) struct BlockedHolder {
    pub(super) blocker: Blocker,
    held: SmallVec<[Rc<Identity>; 2]>,
}

impl BlockedHolder {
    /// `None` if it holds none.
    pub fn new(blocker: Blocker, held: HeldSignals) -> Option<Self> {
        let held = held.signals.into_iter().filter_map(|it| it.downcast().ok());
        let held: SmallVec<[Rc<Identity>; 2]> = held.collect();
        for identity in &held {
            identity.blocked_holders.update(|count| count + 1);
            identity.list_if_maybe_dead();
        }
        (!held.is_empty()).then(|| Self { blocker, held })
    }

    pub(super) fn held(&self) -> impl Iterator<Item = usize> {
        self.held.iter().map(address)
    }
}

impl Drop for BlockedHolder {
    fn drop(&mut self) {
        self.held.iter().for_each(|it| it.blocked_holders.update(|count| count - 1));
    }
}

/// The blocked holders of one world.
#[derive(Default)]
pub(in crate::kernel) struct BlockedHolders {
    by_coroutine: FxHashMap<CoroutineHandle, Vec<BlockedHolder>>,
    /// The address of a signal, a coroutine that holds it, and a number for the clone.
    clones: BTreeSet<(usize, CoroutineHandle, usize)>,
}

impl BlockedHolders {
    pub fn insert(&mut self, handle: CoroutineHandle, blocked: Vec<BlockedHolder>) {
        self.remove(handle);
        if !blocked.is_empty() {
            self.clones.extend(clones(handle, &blocked));
            self.by_coroutine.insert(handle, blocked);
        }
    }

    #[inline]
    pub fn remove(&mut self, handle: CoroutineHandle) {
        if !self.by_coroutine.is_empty()
            && let Some(blocked) = self.by_coroutine.remove(&handle)
        {
            clones(handle, &blocked).for_each(|clone| _ = self.clones.remove(&clone));
        }
    }

    pub(super) fn of(&self, handle: CoroutineHandle) -> &[BlockedHolder] {
        self.by_coroutine.get(&handle).map_or(&[], Vec::as_slice)
    }

    /// The coroutine of each clone.
    pub(super) fn holders(&self, signal: usize) -> impl Iterator<Item = CoroutineHandle> {
        let from_first = self.clones.range((signal, CoroutineHandle::default(), 0)..);
        from_first.take_while(move |it| it.0 == signal).map(|it| it.1)
    }
}

fn clones(
    handle: CoroutineHandle,
    blocked: &[BlockedHolder],
) -> impl Iterator<Item = (usize, CoroutineHandle, usize)> {
    let held = blocked.iter().flat_map(BlockedHolder::held);
    held.zip(0..).map(move |(signal, number)| (signal, handle, number))
}
