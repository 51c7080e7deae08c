//! Continuing coroutines in the code of a type that replaces their script's.

use std::any::TypeId;

use super::CapturedCoroutines;
use super::clocks::{CLOCK_KINDS, NEVER};
use super::pool::Label;
use super::table::Flags;
use crate::coroutine::support::Form;
use crate::{ComponentId, World};

impl World {
    /// Gives each coroutine that was written for `old_type` its body from `loaded`, or ends it.
    /// Those written for any script stay as they are. `scripts` must be of their new type by now.
    pub(in crate::kernel) fn migrate_coroutines(
        &mut self,
        CapturedCoroutines { scheduler: loaded, .. }: CapturedCoroutines,
        scripts: &[ComponentId],
        old_type: TypeId,
    ) {
        let first_pool = self.coroutines.pools.len() as u32;
        self.coroutines.pools.extend(loaded.pools.iter().cloned());
        let mut migrated = Vec::new();
        for handle in Vec::from_iter(scripts.iter().flat_map(|&it| self.coroutines.of_script(it))) {
            let scheduler = &mut self.coroutines;
            let Some(index) = scheduler.find(handle) else { continue };
            let old = scheduler.body_ref(&scheduler.entries[index]);
            let Some(new) = loaded.entry(handle) else {
                if old.pool.host() == old_type || old.pool.description().form == Form::Transient {
                    self.stop_coroutines([handle]);
                }
                continue;
            };
            old.pool.label(old.row).inspect(|label| label.runnable_serial.set(Label::ENDED));
            let entry = &mut scheduler.entries[index];
            (entry.pool, entry.row) = (first_pool + new.pool, new.row);
            scheduler.write_label(index);
            if new.flags.contains(Flags::RESTARTED) {
                CLOCK_KINDS.into_iter().for_each(|clock| scheduler.set_alarm(handle, clock, NEVER));
                scheduler.queue_for_update(handle);
                self.dispose(&old);
            } else {
                if new.flags.contains(Flags::IN_UPDATE_QUEUE) {
                    scheduler.queue_for_update(handle);
                }
                // Its wait is not cancelled, since the new body goes on with it.
                self.report_drop(|_| old.pool.discard(old.row));
            }
            migrated.push(index);
        }
        self.coroutines.resets.extend(loaded.resets);
        migrated.sort_unstable();
        self.restore_waits(migrated);
    }
}
