//! Coroutines that fall asleep, and whether anything is left that could wake them.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Scheduler;
use super::table::Flags;
use crate::coroutine::waits::Blocker;
use crate::kernel::world::BlockedHolder;
use crate::{Code, CoroutineHandle, Error, Result};

impl Scheduler {
    /// Called after a poll that has not asked for another.
    ///
    /// IGX-2222 if the coroutine has closed a cycle of coroutines that wait for one another.
    pub(super) fn fall_asleep(&mut self, handle: CoroutineHandle) -> Result {
        if self.track_blocked(handle) && self.is_deadlocked(handle) {
            let message = "it waits for a coroutine that waits for it, so neither would ever end";
            return Err(Error::new(Code::WAITS_FOR_ITSELF, message));
        }
        Ok(())
    }

    /// Records the signals that it holds, and says whether it waits for nothing but coroutines.
    pub(super) fn track_blocked(&mut self, handle: CoroutineHandle) -> bool {
        let mut blocked = Vec::new();
        let blocker = self.blocker(handle, Some(&mut blocked));
        self.blocked.insert(handle, blocked);
        blocker.is_some_and(|it| it.is_coroutines(&mut drop))
    }

    fn is_asleep(&self, handle: CoroutineHandle) -> bool {
        let is_due = Flags::IN_UPDATE_QUEUE | Flags::FROZEN;
        self.entry(handle).is_some_and(|entry| !entry.flags.intersects(is_due))
    }

    fn blocker(
        &self,
        handle: CoroutineHandle,
        blocked: Option<&mut Vec<BlockedHolder>>,
    ) -> Option<Blocker> {
        let entry = self.entry(handle).filter(|_| self.is_asleep(handle))?;
        self.pools[entry.pool as usize].blocker(entry.row, blocked)
    }

    /// Searches forwards through what `first` waits for, and in step with that backwards through
    /// those that wait for it. Either search can rule out a cycle, so a long chain on one side
    /// costs nothing.
    fn is_deadlocked(&self, first: CoroutineHandle) -> bool {
        let mut watchers = self.all_watchers(first);
        let (mut seen, mut unvisited) = (FxHashSet::default(), SmallVec::from_buf([first]));
        let mut is_in_cycle = false;
        while let Some(handle) = unvisited.pop() {
            // A step backwards is cheaper, since a step forwards lists a whole `all_of`.
            for _ in 0..8 {
                match watchers.next() {
                    Some(watcher) => is_in_cycle |= watcher == first,
                    None if !is_in_cycle => return false,
                    None => break,
                }
            }
            let mut visit = |it| unvisited.extend(seen.insert(it).then_some(it));
            if !self.blocker(handle, None).is_some_and(|it| it.is_coroutines(&mut visit)) {
                return false;
            }
        }
        true
    }

    /// Those that wait for `first`, directly or not, one wait at a time.
    fn all_watchers(&self, first: CoroutineHandle) -> impl Iterator<Item = CoroutineHandle> {
        let mut seen = FxHashSet::default();
        let mut lists = SmallVec::from_buf([self.watchers.of(first)]);
        std::iter::from_fn(move || {
            let (&watcher, rest) =
                std::iter::from_fn(|| lists.pop()).find_map(<[_]>::split_first)?;
            lists.push(rest);
            let further = self.watchers.of(watcher);
            if !further.is_empty() && self.is_asleep(watcher) && seen.insert(watcher) {
                lists.push(further);
            }
            Some(watcher)
        })
    }
}
