//! Ending the connections to signals that nothing can emit any more.
//!
//! That is decided once a frame, after the destroy flush, and from the running game alone. So it
//! does not depend on which snapshots exist, or on whether the game has been restored or loaded.

use rustc_hash::FxHashSet;

use super::table::{Channel, Table};
use crate::World;

impl World {
    /// Called at the end of each frame.
    #[inline]
    pub(in crate::kernel) fn disconnect_dead_signals(&mut self) {
        // A handler that is dropped may have held the last clone of another signal.
        while !self.signals.table.get_mut().maybe_dead.borrow().is_empty() {
            let table = self.signals.table.borrow();
            // These are about to be woken, and would not count as blocked after a restore.
            table.disconnected_waiters.iter().for_each(|&it| self.coroutines.blocked.remove(it));
            let dead = self.dead_signals(&table, table.maybe_dead.take());
            let listeners = dead.into_iter().flat_map(|signal| table.on(Channel::Signal(signal)));
            let mut ended = Vec::from_iter(listeners.map(|listener| listener.id));
            drop(table);
            ended.sort_unstable();
            ended.into_iter().for_each(|id| _ = self.end_connection(id));
        }
    }

    /// Finds the dead signals among and around `maybe_dead`, as a cycle collector would. It first
    /// assumes that every signal which only blocked coroutines hold is dead. Then it revives the
    /// signals held by each coroutine that can wake without those, until nothing changes.
    fn dead_signals(&self, table: &Table, mut maybe_dead: Vec<usize>) -> FxHashSet<usize> {
        let blocked = &self.coroutines.blocked;
        let waiters = |signal| table.on(Channel::Signal(signal)).filter_map(|it| it.waiter);
        let (mut dead, mut checked, mut unsure) =
            <(FxHashSet<_>, FxHashSet<_>, FxHashSet<_>)>::default();
        while let Some(signal) = maybe_dead.pop() {
            if !checked.insert(signal) || !self.is_held_only_by_blocked(table, signal) {
                continue;
            }
            dead.insert(signal);
            let around = blocked.holders(signal).chain(waiters(signal));
            for holder in around.filter(|&it| unsure.insert(it)).flat_map(|it| blocked.of(it)) {
                holder.blocker.each_signal(&mut |awaited| maybe_dead.push(awaited.address()));
                maybe_dead.extend(holder.held());
            }
        }
        let mut unvisited = Vec::from_iter(unsure.iter().copied());
        while let Some(handle) = unvisited.pop() {
            unsure.remove(&handle);
            for holder in blocked.of(handle) {
                if holder.blocker.can_end(&|signal| dead.contains(&signal)) {
                    let revived = holder.held().filter(|signal| dead.remove(signal));
                    unvisited.extend(revived.flat_map(waiters).filter(|&it| unsure.insert(it)));
                }
            }
        }
        dead
    }

    /// Whether it has connections, and no holder but blocked coroutines of this world. Those of
    /// another world can be woken by something that this one does not see.
    fn is_held_only_by_blocked(&self, table: &Table, signal: usize) -> bool {
        let Some(identity) = table.signal(signal) else { return false };
        identity.upgrade().is_none_or(|it| {
            it.may_be_dead() && self.coroutines.blocked.holders(signal).count() == it.holders.get()
        })
    }
}
