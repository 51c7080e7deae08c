//! The table of running coroutines. Nothing here runs game code.

use smallvec::SmallVec;

use super::task::Task;
use super::{Options, Scheduler};
use crate::ComponentId;
use crate::coroutine::{CoroutineHandle, CoroutineInfo, Site};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq)]
    pub(super) struct Flags: u8 {
        const IN_UPDATE_QUEUE = 1;
        const IN_FIXED_QUEUE = 1 << 1;
        /// Its script is not live, or it was paused through the host.
        const STANDS_STILL = 1 << 2;
        const WHEN_DISABLED = 1 << 3;
        const WHEN_PAUSED = 1 << 4;
        /// A fixed step dropped it from the queue while it stood still.
        const MISSED_FIXED_STEP = 1 << 5;
    }
}

pub(super) struct Entry {
    /// That of its handle; [`VACANT`] once it has ended.
    serial: u64,
    /// Taken out while it runs.
    pub(super) task: Option<Box<dyn Task>>,
    pub(super) flags: Flags,
}

const VACANT: u64 = u64::MAX;

pub(super) struct Details {
    pub(super) script: Option<ComponentId>,
    /// Where it was at its start, which names it while its task is taken out.
    site: Site,
    /// Its neighbours among its script's coroutines.
    older: Option<u32>,
    newer: Option<u32>,
    pub(super) clock: super::clocks::OwnClock,
}

impl Scheduler {
    #[inline]
    pub(super) fn entry(&self, handle: CoroutineHandle) -> Option<&Entry> {
        self.entries.get(handle.index as usize).filter(|entry| entry.serial == handle.serial)
    }

    #[inline]
    pub(super) fn entry_mut(&mut self, handle: CoroutineHandle) -> Option<&mut Entry> {
        self.entries.get_mut(handle.index as usize).filter(|entry| entry.serial == handle.serial)
    }

    #[inline]
    pub(in crate::coroutine) fn contains(&self, handle: CoroutineHandle) -> bool {
        self.entry(handle).is_some()
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    /// Adds a coroutine, whose task is still to come.
    pub(super) fn insert(
        &mut self,
        script: Option<ComponentId>,
        site: Site,
        options: Options,
    ) -> CoroutineHandle {
        self.last_serial += 1;
        let index = self.free.pop().unwrap_or(self.entries.len() as u32);
        let mut flags = Flags::empty();
        flags.set(Flags::WHEN_DISABLED, options.when_disabled);
        flags.set(Flags::WHEN_PAUSED, options.when_paused);
        let older = script.and_then(|script| self.newest.insert(script, index));
        if let Some(older) = older {
            self.details[older as usize].newer = Some(index);
        }
        let entry = Entry { serial: self.last_serial, task: None, flags };
        let details = Details { script, site, older, newer: None, clock: Default::default() };
        if index as usize == self.entries.len() {
            self.entries.push(entry);
            self.details.push(details);
        } else {
            (self.entries[index as usize], self.details[index as usize]) = (entry, details);
        }
        CoroutineHandle { serial: self.last_serial, index }
    }

    /// Makes the handle read as done, and wakes those who wait for that. Gives the task unless it
    /// is running, in which case whoever runs it drops it.
    pub(super) fn remove(&mut self, handle: CoroutineHandle) -> Option<Box<dyn Task>> {
        let entry = self.entry_mut(handle)?;
        entry.serial = VACANT;
        let task = entry.task.take();
        let Details { script, older, newer, .. } = self.details[handle.index as usize];
        if let Some(older) = older {
            self.details[older as usize].newer = newer;
        }
        match (newer, older, script) {
            (Some(newer), _, _) => self.details[newer as usize].older = older,
            (None, Some(older), Some(script)) => drop(self.newest.insert(script, older)),
            (None, None, Some(script)) => drop(self.newest.remove(&script)),
            (None, _, None) => {}
        }
        self.free.push(handle.index);
        for watcher in self.watchers.remove(&handle).unwrap_or_default() {
            match &mut self.followers {
                Some(followers) => followers.push(watcher),
                None => self.queue_for_update(watcher),
            }
        }
        task
    }

    fn handle_at(&self, index: u32) -> CoroutineHandle {
        CoroutineHandle { serial: self.entries[index as usize].serial, index }
    }

    /// Every coroutine, in start order.
    pub(in crate::coroutine) fn all(&self) -> Vec<CoroutineHandle> {
        let handles = (0..self.entries.len() as u32).map(|index| self.handle_at(index));
        let mut all: Vec<_> = handles.filter(|handle| handle.serial != VACANT).collect();
        all.sort_unstable();
        all
    }

    /// One script's coroutines, in start order.
    pub(in crate::coroutine) fn of_script(
        &self,
        script: ComponentId,
    ) -> SmallVec<[CoroutineHandle; 4]> {
        let newest = self.newest.get(&script).copied();
        let indices = std::iter::successors(newest, |&index| self.details[index as usize].older);
        let mut handles: SmallVec<_> = indices.map(|index| self.handle_at(index)).collect();
        handles.reverse();
        handles
    }

    pub(in crate::coroutine) fn info(&self, handle: CoroutineHandle) -> Option<CoroutineInfo> {
        let (entry, details) = (self.entry(handle)?, self.details.get(handle.index as usize)?);
        let mut inner = Vec::new();
        let site = entry.task.as_ref().map_or(details.site, |task| {
            task.state().trace(&mut inner);
            task.site()
        });
        let is_paused = entry.flags.contains(Flags::STANDS_STILL);
        Some(CoroutineInfo { handle, script: details.script, site, inner, is_paused })
    }

    pub(super) fn queue_for_update(&mut self, handle: CoroutineHandle) {
        if self.raise(handle, Flags::IN_UPDATE_QUEUE) {
            self.update.arriving.push(handle);
        }
    }

    pub(super) fn queue_for_fixed_step(&mut self, handle: CoroutineHandle) {
        if self.raise(handle, Flags::IN_FIXED_QUEUE) {
            self.fixed.arriving.push(handle);
        }
    }

    /// Sets a flag, and says whether it was clear.
    #[inline]
    pub(super) fn raise(&mut self, handle: CoroutineHandle, flag: Flags) -> bool {
        self.entry_mut(handle).is_some_and(|entry| {
            let was_clear = !entry.flags.contains(flag);
            entry.flags |= flag;
            was_clear
        })
    }

    /// Has `watcher` looked at when `awaited` ends.
    pub(in crate::coroutine) fn watch(
        &mut self,
        awaited: CoroutineHandle,
        watcher: CoroutineHandle,
    ) {
        if self.contains(awaited) {
            self.watchers.entry(awaited).or_default().push(watcher);
        }
    }

    pub(in crate::coroutine) fn unwatch(
        &mut self,
        awaited: CoroutineHandle,
        watcher: CoroutineHandle,
    ) {
        if let Some(watchers) = self.watchers.get_mut(&awaited)
            && let Some(position) = watchers.iter().position(|&found| found == watcher)
        {
            watchers.swap_remove(position);
        }
    }

    pub(in crate::coroutine) fn set_script_paused(&mut self, script: ComponentId, paused: bool) {
        if paused {
            self.paused_scripts.insert(script);
        } else {
            self.paused_scripts.remove(&script);
        }
    }
}
