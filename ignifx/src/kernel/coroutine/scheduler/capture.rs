//! Copying the scheduler into a snapshot, and putting a copy back.

use std::any::TypeId;

use rustc_hash::FxHashMap;

use super::Scheduler;
use super::table::{CoroutineRecord, VACANT};
use crate::capture::Copier;
use crate::kernel::save::sharing::{Key, Plain};
use crate::kernel::save::state::Obstacle;
use crate::kernel::world::Call;
use crate::{Capture, ComponentId, CoroutineHandle, Error, Result, World};

/// The coroutines of a snapshot.
#[derive(Default)]
pub(in crate::kernel) struct CapturedCoroutines {
    pub(super) scheduler: Scheduler,
    /// Whether they come from a file, and so have not been matched with their scripts.
    pub(super) is_loaded: bool,
}

impl Scheduler {
    /// A copy without the transient coroutines, and without those that `refuse` is told of.
    ///
    /// With a `host` it has only those written for that type, and can be saved but not installed.
    pub(super) fn copy(
        &self,
        host: Option<TypeId>,
        refuse: &mut dyn FnMut(Option<ComponentId>, Error),
        copier: &mut Copier,
    ) -> Self {
        let mut left_out = FxHashMap::default();
        let is_wanted = |pool: u32| host.is_none_or(|it| it == self.pools[pool as usize].host());
        let pools = self.pools.iter().zip(0_u32..).map(|(pool, number)| {
            if !is_wanted(number) {
                return pool.clone();
            }
            let mut leave_out = |row, reason| drop(left_out.insert((number, row), reason));
            if copier.is_whole() {
                return pool.copy(&mut leave_out);
            }
            let share = |it: &mut Copier| pool.share(&mut |row| leave_out(row, None), it);
            copier.within(Key::Number(number as usize), share).unwrap_or_else(|error| {
                refuse(None, error);
                pool.empty()
            })
        });
        let mut copy = Self {
            pools: pools.collect(),
            entries: self.entries.clone(),
            free: self.free.clone(),
            last_serial: self.last_serial,
            loaded: self.loaded.clone(),
            pool_numbers: self.pool_numbers.clone(),
            newest: self.newest.clone(),
            watchers: self.watchers.clone(),
            paused_scripts: self.paused_scripts.clone(),
            all_paused: self.all_paused,
            update: self.update.clone(),
            fixed: self.fixed.clone(),
            clocks: self.clocks.clone(),
            ..Self::default()
        };
        if host.is_some() {
            let unwanted = copy.entries.iter_mut().filter(|it| !is_wanted(it.pool));
            unwanted.for_each(|it| it.serial = VACANT);
        }
        if !left_out.is_empty() {
            for handle in self.all() {
                let entry = &self.entries[handle.index as usize];
                let Some(reason) = left_out.remove(&(entry.pool, entry.row)) else { continue };
                copy.remove(handle);
                reason.into_iter().for_each(|error| refuse(entry.script, error));
            }
        }
        if !copier.is_whole() {
            copy.share(copier).unwrap_or_else(|error| refuse(None, error));
        }
        copy
    }

    /// See [`Copier::list`].
    fn share(&mut self, copier: &mut Copier) -> Result {
        // The waits sign up again when they are restored.
        self.watchers = Default::default();
        self.paused_scripts = self.paused_scripts.__copy_with(copier)?;
        copier.count(|| self.pools.len() * 64);
        copier.list::<Plain<_>>(&mut self.entries)?;
        copier.list::<Plain<_>>(&mut self.free)?;
        copier.list::<Plain<_>>(&mut self.newest)?;
        for queue in [&mut self.update, &mut self.fixed] {
            copier.list::<Plain<_>>(&mut queue.staying)?;
            copier.list::<Plain<_>>(&mut queue.arriving)?;
        }
        self.clocks.share(copier)
    }
}

impl World {
    /// Copies the coroutines, between frames. One that cannot be copied is left out.
    pub(in crate::kernel) fn copy_coroutines(
        &self,
        host: Option<TypeId>,
        obstacles: &mut Vec<Obstacle>,
        copier: &mut Copier,
    ) -> CapturedCoroutines {
        let scheduler = self.coroutines.copy(
            host,
            &mut |script, error| {
                obstacles
                    .push(Obstacle { owner: self.owner_name(script).map(str::to_owned), error });
            },
            copier,
        );
        CapturedCoroutines { scheduler, is_loaded: false }
    }

    /// Replaces the coroutines, once the scripts, the clocks and the connections are back. Those
    /// that were running are dropped without being cancelled, as what they began is gone too.
    pub(in crate::kernel) fn install_coroutines(&mut self, captured: CapturedCoroutines) {
        let replaced = std::mem::replace(&mut self.coroutines, captured.scheduler);
        self.drop_replaced(replaced);
        if captured.is_loaded {
            self.match_coroutines_with_scripts();
        }
        self.coroutines.watchers = Default::default();
        self.restore_waits(0..self.coroutines.entries.len());
    }

    /// Runs `on_coroutine_reset` for each coroutine that the last load or reload could not continue.
    pub(in crate::kernel) fn tell_coroutine_resets(&mut self) {
        for (script, reset) in std::mem::take(&mut self.coroutines.resets) {
            if !self.is_destroyed(script) {
                self.invoke(script, Call::OnCoroutineReset(&reset));
            }
        }
    }

    /// Calls `Wait::restored` for those entries, so that they renew what is not captured.
    pub(super) fn restore_waits(&mut self, entries: impl IntoIterator<Item = usize>) {
        let pools = self.coroutines.pools.iter();
        let needing = Vec::from_iter(pools.map(|pool| pool.needs_restore().then(|| pool.clone())));
        if needing.iter().all(Option::is_none) {
            return;
        }
        let mut entries = entries.into_iter();
        let mut restore_rest = |world: &mut World| {
            for index in entries.by_ref() {
                let CoroutineRecord { serial, pool, row, .. } = world.coroutines.entries[index];
                if let Some(Some(pool)) = needing.get(pool as usize).filter(|_| serial != VACANT) {
                    let handle = CoroutineHandle { serial, index: index as u32 };
                    pool.restored(row, world, handle);
                    world.coroutines.track_blocked(handle);
                }
            }
            Ok(())
        };
        // A wait that panics must not keep the later ones from being restored.
        while let Err(error) = self.catch_panics(&mut restore_rest) {
            self.report_coroutine("restore", None, error);
        }
    }

    /// Ends the coroutines whose scripts the load has dropped, and links the others to theirs.
    fn match_coroutines_with_scripts(&mut self) {
        let mut ownerless = Vec::new();
        for index in 0..self.coroutines.entries.len() {
            let entry = self.coroutines.entries[index];
            let body_ref = self.coroutines.body_ref(&entry);
            if entry.serial != VACANT && body_ref.pool.runs_on(self, entry.script) {
                self.coroutines.link(index as u32);
            } else {
                self.coroutines.entries[index].script = None;
                ownerless.push(CoroutineHandle { serial: entry.serial, index: index as u32 });
            }
        }
        for handle in ownerless {
            self.coroutines.remove(handle).inspect(|body_ref| body_ref.pool.discard(body_ref.row));
        }
        let mut paused = std::mem::take(&mut self.coroutines.paused_scripts);
        paused.retain(|&script| !self.is_destroyed(script));
        self.coroutines.paused_scripts = paused;
        self.refresh_all_coroutines();
    }
}
