//! Closing the gaps that a peak has left in the table and the pools. The game cannot tell.

use std::mem;

use super::clocks::{CLOCK_KINDS, NEVER};
use super::table::Flags;
use super::{Options, Scheduler};

/// How many entries may be vacant, beyond three for each coroutine.
const SLACK: usize = 256;

impl Scheduler {
    /// No coroutine may be running.
    #[inline]
    pub(in crate::kernel) fn compact_if_sparse(&mut self) {
        if self.free.len() > 3 * self.len() + SLACK && self.pending_drop.is_empty() {
            self.compact();
        }
    }

    /// Puts the coroutines in start order, as a load does, so that their handles find them likewise.
    #[cold]
    fn compact(&mut self) {
        let mut old = mem::take(self);
        self.pools = old.pools.iter().map(|pool| pool.empty()).collect();
        self.clocks.paused_for = old.clocks.paused_for;
        for was in old.all() {
            let entry = old.entries[was.index as usize];
            let pool = entry.pool as usize;
            let Some(row) = old.pools[pool].move_to(entry.row, &*self.pools[pool]) else {
                continue;
            };
            let handle =
                self.insert(was.serial, entry.script, (entry.pool, row), Options::default());
            self.link(handle.index);
            let offsets = CLOCK_KINDS.map(|clock| old.clocks.offset(was, clock));
            let alarms = CLOCK_KINDS.map(|clock| old.clocks.alarm(was, clock).unwrap_or(NEVER));
            self.resume_as(handle, entry.flags, offsets, alarms);
        }
        self.loaded = self.entries.iter().map(|entry| entry.serial).collect();
        (self.last_serial, self.all_paused) = (old.last_serial, old.all_paused);
        self.paused_scripts = old.paused_scripts.drain().collect();
        (self.pool_numbers, self.resets) = (old.pool_numbers, old.resets);
        (self.watchers, self.blocked) = (old.watchers, old.blocked);
        self.watchers.shrink();
    }

    /// Gives a new entry the flags and the clocks that its coroutine had in another table.
    pub(super) fn resume_as(
        &mut self,
        handle: crate::CoroutineHandle,
        flags: Flags,
        offsets: [f64; 2],
        alarms: [f64; 2],
    ) {
        let entry = &mut self.entries[handle.index as usize];
        entry.flags = flags - Flags::IN_UPDATE_QUEUE - Flags::IN_FIXED_QUEUE;
        self.clocks.set_offsets(handle, offsets);
        self.write_label(handle.index as usize);
        if flags.contains(Flags::IN_UPDATE_QUEUE) {
            self.queue_for_update(handle);
        }
        if flags.contains(Flags::IN_FIXED_QUEUE) {
            self.queue_for_fixed_step(handle);
        }
        CLOCK_KINDS.into_iter().for_each(|it| self.set_alarm(handle, it, alarms[it as usize]));
    }

    /// The components' table has been cut to `slots`.
    pub(in crate::kernel) fn forget_scripts_from(&mut self, slots: usize) {
        self.newest.truncate(slots);
    }
}
