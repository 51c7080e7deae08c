//! Ending the connections to signals that nothing can emit any more.
//!
//! That is decided once a frame, after the destroy flush, and from the running game alone. So it
//! does not depend on which snapshots exist, or on whether the game has been restored or loaded.

use rustc_hash::FxHashSet;

use super::table::{Channel, Table};
use crate::World;

impl World {
    /// Comes at the end of a frame.
    #[inline]
    pub(in crate::kernel) fn disconnect_orphans(&mut self) {
        // A handler that is dropped may have held the last clone of another signal.
        while !self.signals.table.get_mut().suspects.borrow().is_empty() {
            let table = self.signals.table.borrow();
            // These are about to be woken, and would be no sleepers after a restore.
            table.cut_off.iter().for_each(|&waiter| self.coroutines.sleepers.remove(waiter));
            let dead = self.dead_signals(&table, table.suspects.take());
            let wires = dead.into_iter().flat_map(|signal| table.on(Channel::Signal(signal)));
            let mut orphans = Vec::from_iter(wires.map(|wire| wire.id));
            drop(table);
            orphans.sort_unstable();
            orphans.into_iter().for_each(|orphan| _ = self.cut_off(orphan));
        }
    }

    /// Takes for dead every signal around `suspects` that only sleepers hold, and then takes back
    /// those of each sleeper that can wake all the same.
    fn dead_signals(&self, table: &Table, mut suspects: Vec<usize>) -> FxHashSet<usize> {
        let sleepers = &self.coroutines.sleepers;
        let waiters = |signal| table.on(Channel::Signal(signal)).filter_map(|wire| wire.waiter);
        let (mut dead, mut checked, mut unsure) =
            <(FxHashSet<_>, FxHashSet<_>, FxHashSet<_>)>::default();
        while let Some(signal) = suspects.pop() {
            if !checked.insert(signal) || !self.is_left_to_sleepers(table, signal) {
                continue;
            }
            dead.insert(signal);
            let around = sleepers.holders(signal).chain(waiters(signal));
            for sleeper in around.filter(|&it| unsure.insert(it)).flat_map(|it| sleepers.of(it)) {
                sleeper.blocker.each_signal(&mut |awaited| suspects.push(awaited.address()));
                suspects.extend(sleeper.held());
            }
        }
        let mut unvisited = Vec::from_iter(unsure.iter().copied());
        while let Some(handle) = unvisited.pop() {
            unsure.remove(&handle);
            for sleeper in sleepers.of(handle) {
                if sleeper.blocker.can_end(&|signal| dead.contains(&signal)) {
                    let revived = sleeper.held().filter(|signal| dead.remove(signal));
                    unvisited.extend(revived.flat_map(waiters).filter(|&it| unsure.insert(it)));
                }
            }
        }
        dead
    }

    /// Whether it has connections, and no holder but the sleepers of this world. Those of another
    /// can be woken by what this one does not see.
    fn is_left_to_sleepers(&self, table: &Table, signal: usize) -> bool {
        let Some(identity) = table.signal(signal) else { return false };
        identity.upgrade().is_none_or(|it| {
            it.is_suspect() && self.coroutines.sleepers.holders(signal).count() == it.holders.get()
        })
    }
}
