//! The table of running coroutines. Nothing here runs game code.

use std::any::{Any, TypeId};
use std::rc::Rc;

use smallvec::SmallVec;

use super::pool::{Bodies, Label, Pool};
use super::{Options, Scheduler};
use crate::coroutine::support::Description;
use crate::coroutine::{Body, CoroutineHandle, CoroutineInfo, Host};
use crate::{ComponentId, Outcome};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq)]
    pub(super) struct Flags: u8 {
        const IN_UPDATE_QUEUE = 1;
        const IN_FIXED_QUEUE = 1 << 1;
        /// Its script is not live, or it was paused through the host.
        const FROZEN = 1 << 2;
        const WHEN_DISABLED = 1 << 3;
        const WHEN_PAUSED = 1 << 4;
        /// A fixed step dropped it from the queue while it was frozen.
        const MISSED_FIXED_STEP = 1 << 5;
        /// The load that made this scheduler had it start over.
        const RESTARTED = 1 << 6;
    }
}

/// Packed, since a snapshot copies them all.
#[derive(Clone, Copy, PartialEq)]
#[repr(C, packed(4))]
pub(super) struct CoroutineRecord {
    /// That of its handle; [`VACANT`] once it has ended.
    pub(super) serial: u64,
    pub(super) script: Option<ComponentId>,
    pub(super) pool: u32,
    pub(super) row: u32,
    /// Its neighbours among its script's coroutines, or [`NONE`].
    older: u32,
    newer: u32,
    pub(super) flags: Flags,
}

pub(super) const VACANT: u64 = u64::MAX;
const NONE: u32 = u32::MAX;

type NewPool = fn(&'static Description) -> Rc<dyn Pool>;

/// Where a body is. It stays valid after the entry has been reused.
pub(super) struct BodyRef {
    pub(super) pool: Rc<dyn Pool>,
    pub(super) row: u32,
}

impl BodyRef {
    pub(super) fn script(&self) -> Option<ComponentId> {
        self.pool.label(self.row)?.script()
    }

    pub(super) fn name(&self) -> &'static str {
        self.pool.description().name
    }
}

impl Scheduler {
    /// The index of a running coroutine's entry.
    #[inline]
    pub(super) fn find(&self, handle: CoroutineHandle) -> Option<usize> {
        let holds =
            |&index: &usize| self.entries.get(index).is_some_and(|it| it.serial == handle.serial);
        Some(handle.index as usize)
            .filter(holds)
            .or_else(|| self.loaded.binary_search(&handle.serial).ok().filter(holds))
    }

    #[inline]
    pub(super) fn entry(&self, handle: CoroutineHandle) -> Option<&CoroutineRecord> {
        self.entries.get(self.find(handle)?)
    }

    #[inline]
    pub(super) fn entry_mut(&mut self, handle: CoroutineHandle) -> Option<&mut CoroutineRecord> {
        self.find(handle).and_then(|index| self.entries.get_mut(index))
    }

    #[inline]
    pub(in crate::kernel::coroutine) fn contains(&self, handle: CoroutineHandle) -> bool {
        self.find(handle).is_some()
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    #[inline]
    pub(super) fn body_ref(&self, entry: &CoroutineRecord) -> BodyRef {
        BodyRef { pool: self.pools[entry.pool as usize].clone(), row: entry.row }
    }

    /// Tells the coroutine's row whether a run may resume it.
    pub(super) fn write_label(&self, index: usize) {
        let entry = &self.entries[index];
        let Some(label) = self.pools[entry.pool as usize].label(entry.row) else { return };
        label.set_script(entry.script);
        label.runnable_serial.set(match entry.serial {
            VACANT => Label::ENDED,
            _ if entry.flags.contains(Flags::FROZEN) => Label::FROZEN,
            serial => serial,
        });
    }

    /// The pool for bodies like this one, and its number.
    pub(super) fn pool<S: Host, R: Outcome + 'static, B: Body<S, R>>(
        &mut self,
        body: &B,
    ) -> (Rc<Bodies<S, R, B>>, u32) {
        let new: NewPool = |description| Rc::new(Bodies::<S, R, B>::new(description));
        let (pool, number) =
            self.any_pool(TypeId::of::<Bodies<S, R, B>>(), body.description(), new);
        (pool.downcast().expect("a pool is filed under its own type"), number)
    }

    fn any_pool(
        &mut self,
        of_type: TypeId,
        description: &'static Description,
        new: NewPool,
    ) -> (Rc<dyn Any>, u32) {
        let number = *self.pool_numbers.entry((of_type, description)).or_insert_with(|| {
            self.pools.push(new(description));
            self.pools.len() as u32 - 1
        });
        (self.pools[number as usize].clone(), number)
    }

    /// Adds the newest coroutine, whose body is in its pool already. It is still to be linked.
    pub(super) fn insert(
        &mut self,
        serial: u64,
        script: Option<ComponentId>,
        (pool, row): (u32, u32),
        options: Options,
    ) -> CoroutineHandle {
        self.last_serial = serial;
        let index = self.free.pop().unwrap_or(self.entries.len() as u32);
        let mut flags = Flags::empty();
        flags.set(Flags::WHEN_DISABLED, options.when_disabled);
        flags.set(Flags::WHEN_PAUSED, options.when_paused);
        self.clocks.reset(index as usize);
        let entry = CoroutineRecord { serial, script, pool, row, older: NONE, newer: NONE, flags };
        match self.entries.get_mut(index as usize) {
            Some(vacant) => *vacant = entry,
            None => self.entries.push(entry),
        }
        self.write_label(index as usize);
        CoroutineHandle { serial, index }
    }

    /// Makes a coroutine the newest of its script's.
    pub(super) fn link(&mut self, index: u32) {
        let Some(script) = self.entries[index as usize].script else { return };
        let slot = script.0.index as usize;
        self.newest.resize(self.newest.len().max(slot + 1), NONE);
        let older = std::mem::replace(&mut self.newest[slot], index);
        self.entries[index as usize].older = older;
        if let Some(older) = self.entries.get_mut(older as usize) {
            older.newer = index;
        }
    }

    /// Makes the handle read as done, and wakes those who wait for that. Gives the place of the
    /// body unless it is running, in which case whoever runs it drops it.
    pub(super) fn remove(&mut self, handle: CoroutineHandle) -> Option<BodyRef> {
        let index = self.find(handle)?;
        (self.entries[index].serial, self.must_end_run) = (VACANT, true);
        self.write_label(index);
        self.blocked.remove(handle);
        let CoroutineRecord { script, older, newer, .. } = self.entries[index];
        if let Some(older) = self.entries.get_mut(older as usize) {
            older.newer = newer;
        }
        match (self.entries.get_mut(newer as usize), script) {
            (Some(newer), _) => newer.older = older,
            (None, Some(script)) => self.newest[script.0.index as usize] = older,
            (None, None) => {}
        }
        self.free.push(index as u32);
        for watcher in self.watchers.take(handle) {
            self.blocked.remove(watcher);
            match &mut self.followers {
                Some(followers) => followers.push(watcher),
                None => self.queue_for_update(watcher),
            }
        }
        Some(self.body_ref(&self.entries[index])).filter(|it| !it.pool.is_running(it.row))
    }

    pub(super) fn handle_at(&self, index: u32) -> CoroutineHandle {
        CoroutineHandle { serial: self.entries[index as usize].serial, index }
    }

    /// Every coroutine, in start order.
    pub(super) fn all(&self) -> Vec<CoroutineHandle> {
        let handles = (0..self.entries.len() as u32).map(|index| self.handle_at(index));
        let mut all: Vec<_> = handles.filter(|handle| handle.serial != VACANT).collect();
        all.sort_unstable();
        all
    }

    /// Whether the script in this one's slot has a coroutine.
    #[inline]
    pub(super) fn has_any(&self, script: ComponentId) -> bool {
        self.newest.get(script.0.index as usize).is_some_and(|&newest| newest != NONE)
    }

    /// One script's coroutines, in start order.
    pub(super) fn of_script(&self, script: ComponentId) -> SmallVec<[CoroutineHandle; 4]> {
        let mut handles = SmallVec::new();
        let mut index = self.newest.get(script.0.index as usize).copied().unwrap_or(NONE);
        while let Some(entry) =
            self.entries.get(index as usize).filter(|it| it.script == Some(script))
        {
            handles.push(self.handle_at(index));
            index = entry.older;
        }
        handles.reverse();
        handles
    }

    pub(in crate::kernel::coroutine) fn info(
        &self,
        handle: CoroutineHandle,
    ) -> Option<CoroutineInfo> {
        let &CoroutineRecord { script, pool, row, flags, .. } = self.entry(handle)?;
        let (pool, mut inner) = (&self.pools[pool as usize], Vec::new());
        let site = pool.site(row, &mut inner).unwrap_or(pool.description().site(0));
        let is_paused = flags.contains(Flags::FROZEN);
        Some(CoroutineInfo { handle, script, site, inner, is_paused })
    }

    pub(super) fn queue_for_update(&mut self, handle: CoroutineHandle) {
        let Some(index) = self.find(handle) else { return };
        self.blocked.remove(handle);
        let (handle, entry) = (self.handle_at(index as u32), &mut self.entries[index]);
        if !entry.flags.contains(Flags::IN_UPDATE_QUEUE) {
            entry.flags |= Flags::IN_UPDATE_QUEUE;
            self.update.arriving.push(handle);
        } else if self.pools[entry.pool as usize].is_running(entry.row) {
            // The flag stays set during a poll, and is cleared if the coroutine then goes to sleep.
            self.woken_while_running.push(handle);
        }
    }

    pub(super) fn queue_for_fixed_step(&mut self, handle: CoroutineHandle) {
        if let Some(entry) = self.entry_mut(handle)
            && !entry.flags.contains(Flags::IN_FIXED_QUEUE)
        {
            entry.flags |= Flags::IN_FIXED_QUEUE;
            self.fixed.arriving.push(handle);
        }
    }
}
