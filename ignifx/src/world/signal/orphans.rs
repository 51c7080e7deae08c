//! Ending the connections to signals that nothing can emit any more.
//!
//! That is decided once a frame, after the destroy flush, and from the running game alone. So it
//! does not depend on which snapshots exist, or on whether the game has been restored or loaded.

use rustc_hash::FxHashSet;

use super::Sleeper;
use super::table::{Channel, Table};
use crate::World;
use crate::coroutine::CoroutineHandle;

impl World {
    /// Comes at the end of a frame.
    #[inline]
    pub(crate) fn disconnect_orphans(&mut self) {
        // A handler that is dropped may have held the last clone of another signal.
        while !self.signals.table.get_mut().suspects.borrow().is_empty() {
            let table = self.signals.table.borrow();
            let dead = self.dead_signals(&table, table.suspects.take());
            let wires = dead.into_iter().flat_map(|signal| table.on(Channel::Signal(signal)));
            let mut orphans = Vec::from_iter(wires.map(|wire| wire.id));
            drop(table);
            orphans.sort_unstable();
            orphans.into_iter().for_each(|orphan| _ = self.cut_off(orphan));
        }
    }

    fn dead_signals(&self, table: &Table, mut suspects: Vec<usize>) -> FxHashSet<usize> {
        let (mut dead, mut checked, mut stranded) =
            <(FxHashSet<_>, FxHashSet<_>, FxHashSet<_>)>::default();
        while let Some(suspect) = suspects.pop() {
            if dead.contains(&suspect) || !checked.insert(suspect) {
                continue;
            }
            for signal in self.dead_group(table, suspect).unwrap_or_default() {
                // This may have been all that could wake the holder of another.
                for (handle, sleeper) in self.sleepers_on(table, signal) {
                    if stranded.insert(handle) {
                        suspects.extend(sleeper.0.keys());
                    }
                }
                dead.insert(signal);
            }
        }
        dead
    }

    /// `first` and every signal that could wake one of its holders, and so on, unless one of them
    /// has a holder that is no sleeper.
    fn dead_group(&self, table: &Table, first: usize) -> Option<FxHashSet<usize>> {
        let (mut group, mut holders) = (FxHashSet::from_iter([first]), FxHashSet::default());
        let mut unvisited = vec![first];
        while let Some(signal) = unvisited.pop() {
            let Some(identity) = table.signal(signal)?.upgrade() else { continue };
            if !identity.is_suspect() {
                return None;
            }
            let (mut counted, mut clones) = (FxHashSet::default(), 0);
            for (handle, sleeper) in self.sleepers_on(table, signal) {
                let own = sleeper.0.get(&signal).map_or(0, |it| it.1);
                if own == 0 || !counted.insert(handle) {
                    continue;
                }
                clones += own;
                if holders.insert(handle) {
                    sleeper.0.values().all(|it| it.0.is_suspect()).then_some(())?;
                    unvisited.extend(sleeper.0.keys().filter(|&&it| group.insert(it)));
                }
            }
            // The sleepers of another world can be woken by what this one does not see.
            (clones == identity.holders.get()).then_some(())?;
        }
        Some(group)
    }

    fn sleepers_on(
        &self,
        table: &Table,
        signal: usize,
    ) -> impl Iterator<Item = (CoroutineHandle, &Sleeper)> {
        let waiters = table.on(Channel::Signal(signal)).filter_map(|wire| wire.waiter);
        waiters.filter_map(|handle| Some((handle, self.coroutines.sleeper(handle)?)))
    }
}
