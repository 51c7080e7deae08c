//! The clones of a signal that a coroutine holds while it waits for that signal. It cannot emit
//! them, so they must not keep it waiting.

use std::any::{Any, TypeId};
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::identity::Identity;
use super::{Signal, Source};

/// Adds the address of the identity of each signal in a variable.
type FindSignals = fn(&dyn Any, &mut Vec<usize>);

/// A signal that a coroutine waits for.
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub struct AwaitedSignal {
    identity: Rc<Identity>,
    /// The address of the [`Signal`] that `next` was called on. Nothing else shows that a closure
    /// has captured it.
    receiver: usize,
    value_type: TypeId,
    find: FindSignals,
}

impl<T: 'static> Source<T> {
    /// `None` for an event.
    pub(crate) fn awaited(&self, receiver: usize) -> Option<AwaitedSignal> {
        let (identity, value_type) = (self.signal.clone()?, TypeId::of::<T>());
        Some(AwaitedSignal { identity, receiver, value_type, find: find_signals::<T> })
    }
}

fn find_signals<T: 'static>(variable: &dyn Any, found: &mut Vec<usize>) {
    let signals: Option<&[Signal<T>]> = (variable.downcast_ref().map(std::slice::from_ref))
        .or_else(|| variable.downcast_ref().map(Option::as_slice))
        .or_else(|| variable.downcast_ref().map(Vec::<Signal<T>>::as_slice));
    let identities = signals.unwrap_or_default().iter().filter_map(Signal::used_identity);
    found.extend(identities.map(address));
}

pub(super) fn address(identity: &Rc<Identity>) -> usize {
    Rc::as_ptr(identity).addr()
}

/// A coroutine that only signals can wake: each of those, and how many clones of it that holds.
pub(crate) struct Sleeper(pub(super) FxHashMap<usize, (Rc<Identity>, usize)>);

impl Sleeper {
    /// `None` if the coroutine holds none of them. `captures` is the memory of its closures.
    pub(crate) fn new(
        awaited: &[AwaitedSignal],
        variables: &[&dyn Any],
        captures: &[Range<usize>],
    ) -> Option<Self> {
        let (mut held, mut types, mut receivers) = (Vec::new(), Vec::new(), FxHashSet::default());
        for signal in awaited {
            if !types.contains(&signal.value_type) {
                types.push(signal.value_type);
                variables.iter().for_each(|&variable| (signal.find)(variable, &mut held));
            }
            let is_captured = captures.iter().any(|memory| memory.contains(&signal.receiver));
            if is_captured && receivers.insert(signal.receiver) {
                held.push(address(&signal.identity));
            }
        }
        if held.is_empty() {
            return None;
        }
        let none_held = |it: &AwaitedSignal| (address(&it.identity), (it.identity.clone(), 0));
        let mut signals: FxHashMap<_, _> = awaited.iter().map(none_held).collect();
        for address in held {
            signals.entry(address).and_modify(|(_, count)| *count += 1);
        }
        for (identity, count) in signals.values() {
            identity.sleeping_holders.update(|all| all + count);
            identity.list_if_suspect();
        }
        Some(Self(signals))
    }
}

impl Drop for Sleeper {
    fn drop(&mut self) {
        for (identity, count) in self.0.values() {
            identity.sleeping_holders.update(|all| all - count);
        }
    }
}
