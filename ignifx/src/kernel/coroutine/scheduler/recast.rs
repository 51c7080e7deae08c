//! Continuing coroutines in the code of a type that replaces their script's.

use std::any::TypeId;

use super::clocks::{CLOCK_KINDS, NEVER};
use super::pool::Label;
use super::{PoolRow, Scheduler};
use crate::capture::{Data, Loader, Saver};
use crate::coroutine::CoroutineHandle;
use crate::coroutine::support::Form;
use crate::kernel::save::state::Obstacle;
use crate::{ComponentId, Result, World};

/// Coroutines that leave their code, each as data unless it ends here.
pub(in crate::kernel) struct Departures(Vec<(CoroutineHandle, Option<Data>)>);

/// The same in the new code, not yet in the running scheduler.
pub(in crate::kernel) struct Recast {
    /// It only holds the pools.
    lodging: Scheduler,
    bodies: Vec<(CoroutineHandle, Option<NewBody>)>,
}

/// With whether it starts over.
type NewBody = (PoolRow, bool);

impl World {
    /// Those that are written for any script stay as they are, whatever they hold.
    pub(in crate::kernel) fn departing_coroutines(
        &self,
        (scripts, old_type): (&[ComponentId], TypeId),
        saver: &mut Saver,
        obstacles: &mut Vec<Obstacle>,
    ) -> Departures {
        let scheduler = &self.coroutines;
        let handles = scripts.iter().flat_map(|&script| scheduler.of_script(script));
        let departures = handles.filter_map(|handle| {
            let entry = scheduler.entry(handle)?;
            let pool = &scheduler.pools[entry.pool as usize];
            if pool.description().form == Form::Transient {
                return Some((handle, None));
            }
            if pool.host() != old_type {
                return None;
            }
            let owner = self.owner_name(entry.script).map(str::to_owned);
            let saved = pool.save(entry.row, saver);
            Some((handle, saved.map_err(|error| obstacles.push(Obstacle { owner, error })).ok()))
        });
        Departures(departures.collect())
    }

    /// The scripts must be of their new type by now.
    pub(in crate::kernel) fn recast_coroutines(&mut self, Recast { lodging, bodies }: Recast) {
        let first_pool = self.coroutines.pools.len() as u32;
        self.coroutines.pools.extend(lodging.pools);
        let mut recast = Vec::new();
        for (handle, body) in bodies {
            let (Some(index), Some((PoolRow(pool, row), starts_over))) =
                (self.coroutines.find(handle), body)
            else {
                self.stop_coroutines([handle]);
                continue;
            };
            let scheduler = &mut self.coroutines;
            let old = scheduler.body_ref(&scheduler.entries[index]);
            old.pool.label(old.row).inspect(|label| label.runnable_serial.set(Label::ENDED));
            let entry = &mut scheduler.entries[index];
            (entry.pool, entry.row) = (first_pool + pool, row);
            scheduler.write_label(index);
            if starts_over {
                CLOCK_KINDS.into_iter().for_each(|clock| scheduler.set_alarm(handle, clock, NEVER));
                scheduler.queue_for_update(handle);
                self.dispose(&old);
            } else {
                // Its wait is not cancelled, since the new body goes on with it.
                self.report_drop(|_| old.pool.discard(old.row));
            }
            recast.push(index);
        }
        recast.sort_unstable();
        self.restore_waits(recast);
    }
}

impl Departures {
    pub(in crate::kernel) fn recast(self, loader: &mut Loader) -> Result<Recast> {
        let mut lodging = Scheduler::default();
        let bodies = self.0.into_iter().map(|(handle, data)| {
            Ok((handle, data.map_or(Ok(None), |data| lodging.load_body(&data, loader))?))
        });
        Ok(Recast { bodies: bodies.collect::<Result<_>>()?, lodging })
    }
}
