//! Who gets each per-frame callback, and in what order.
//!
//! Switching a script off changes a bit in its row, not the schedule, and destroying one leaves a
//! vacant row until enough have gathered.

use std::cell::Cell;

use super::UpdatePhase;
use super::order_group::OrderGroup;
use crate::Result;
use crate::capture::Copier;
use crate::kernel::world::World;
use crate::kernel::world::storage::{KindId, Kinds};

/// Rows are compacted once more than one in this many is vacant, which spreads the cost evenly
/// over the removals.
const VACANCY_RATIO: u32 = 4;

/// How local scripts are run: those whose callback takes only its own transform. The game is the
/// same whichever is chosen. See [`AppBuilder::local_schedule`](crate::AppBuilder::local_schedule).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LocalSchedule {
    /// Type by type. With the feature `parallel`, a batch is spread over the cores for as long as
    /// its scripts take long enough for that to pay.
    #[default]
    Auto,
    /// One by one, in script order. Use it to see whether scripts depend on state that they share.
    InOrder,
    /// Type by type, on the game's thread.
    ByType,
    /// Spread over the cores, however little the scripts do. Without the feature `parallel` it is
    /// the same as `ByType`.
    Parallel,
}

/// The order groups of each [`UpdatePhase`]. It names rows by index, so it is valid for any copy of
/// the columns that keeps their vacant rows.
#[derive(Clone, Default)]
pub(in crate::kernel) struct UpdateOrder(pub(super) [Vec<OrderGroup>; 3]);

impl UpdateOrder {
    /// See [`Copier::list`].
    pub fn shared(mut self, copier: &mut Copier) -> Result<Self> {
        if !copier.is_whole() {
            self.0.iter_mut().flatten().try_for_each(|group| group.share(copier))?;
        }
        Ok(self)
    }
}

/// A script's type, row and entity.
type ScriptRow = (KindId, u32, u32);

#[derive(Default)]
pub(in crate::kernel) struct Schedules {
    pub order: UpdateOrder,
    /// Rows added during a pass, which join when it ends.
    pub(super) joining: Vec<ScriptRow>,
    /// Scripts that became ready during a pass. Their runnable flags are set when it ends.
    pub(super) became_ready: Vec<crate::ComponentId>,
    pub(super) in_pass: bool,
    /// During a pass, false only if no row's `FOLLOW_UP` flags ask for anything.
    pub(in crate::kernel::world) may_have_follow_ups: Cell<bool>,
    /// `None` unless scripts are being timed.
    pub(super) profile: Option<super::profile::Profile>,
    pub group_by_type: bool,
    pub local: LocalSchedule,
    pub(super) workers: crate::platform::parallel::Workers,
    /// Whether a row has been vacated since compaction was last considered.
    pub(in crate::kernel::world) has_new_vacancies: bool,
    /// Scratch: how many rows of each kind lie before the run being renumbered.
    cursors: Vec<u32>,
}

impl Schedules {
    /// The sort key of a type in script order. Ties go by creation order.
    #[inline]
    pub(in crate::kernel::world) fn rank<'k>(
        &self,
        kinds: &'k Kinds,
        kind: KindId,
    ) -> (i32, Option<&'k str>) {
        (kinds[kind].info.execution_order, self.group_by_type.then(|| kinds[kind].sort_key()))
    }

    #[inline]
    pub(in crate::kernel::world) fn add(&mut self, kinds: &Kinds, script: ScriptRow) {
        let callbacks = kinds[script.0].info.callbacks;
        for phase in UpdatePhase::ALL.into_iter().filter(|phase| callbacks.contains(phase.bit())) {
            if self.in_pass {
                return self.joining.push(script);
            }
            self.append(kinds, phase, script);
        }
    }

    #[inline(always)]
    fn append(&mut self, kinds: &Kinds, phase: UpdatePhase, (kind, row, entity): ScriptRow) {
        let is_batched = self.is_batched(kinds, phase, kind);
        let group = match self.order.0[phase as usize].last_mut() {
            Some(last) if last.kind == kind => last,
            _ => self.group_for(kinds, phase, kind),
        };
        if is_batched { group.push_local(kind, row, entity) } else { group.push(kind, row) }
    }

    #[inline(never)]
    fn group_for(&mut self, kinds: &Kinds, phase: UpdatePhase, kind: KindId) -> &mut OrderGroup {
        let (rank, groups) = (self.rank(kinds, kind), &self.order.0[phase as usize]);
        let found = groups.binary_search_by_key(&rank, |it| self.rank(kinds, it.kind));
        let groups = &mut self.order.0[phase as usize];
        match found {
            Ok(position) => &mut groups[position],
            Err(position) => groups.insert_mut(position, OrderGroup::new(kind)),
        }
    }

    #[inline]
    fn is_batched(&self, kinds: &Kinds, phase: UpdatePhase, kind: KindId) -> bool {
        kinds[kind].info.local_callbacks.contains(phase.bit())
            && self.local != LocalSchedule::InOrder
    }

    /// Gives every run the rows it will have once its column is compacted.
    fn renumber(&mut self, kinds: &Kinds) {
        let mut order = std::mem::take(&mut self.order);
        let mut cursors = std::mem::take(&mut self.cursors);
        for (phase, groups) in UpdatePhase::ALL.into_iter().zip(&mut order.0) {
            cursors.clear();
            cursors.resize(kinds.ids().count(), 0);
            for group in groups {
                group.renumber(
                    |run| {
                        let cursor = &mut cursors[run.kind.index()];
                        let count = kinds[run.kind].column.count_occupied(run.rows());
                        *cursor += count;
                        *cursor - count..*cursor
                    },
                    |kind| self.is_batched(kinds, phase, kind),
                );
            }
        }
        (self.order, self.cursors) = (order, cursors);
    }
}

fn is_scheduled(kinds: &Kinds, kind: KindId) -> bool {
    UpdatePhase::ALL.iter().any(|phase| kinds[kind].info.callbacks.contains(phase.bit()))
}

impl World {
    /// Rebuilds the update order from the columns and the creation order. No pass may be running.
    pub(in crate::kernel) fn rebuild_schedules(&mut self) {
        let mut scripts = Vec::new();
        for kind in self.kinds.ids().filter(|&kind| is_scheduled(&self.kinds, kind)) {
            scripts.extend(self.kinds[kind].headers().map(|(row, header)| {
                (self.components[header.slot.get()].serial, (kind, row, header.entity.get()))
            }));
        }
        scripts.sort_by_key(|&(serial, _)| serial);
        self.schedules.order = UpdateOrder::default();
        scripts.into_iter().for_each(|(_, script)| self.schedules.add(&self.kinds, script));
    }

    /// Closes the gaps that destroyed components left, where there are enough. No callback may be
    /// running.
    pub(in crate::kernel::world) fn compact_if_worthwhile(&mut self) {
        if !std::mem::take(&mut self.schedules.has_new_vacancies) {
            return;
        }
        let too_sparse = |vacant: u32, rows: u32| vacant > rows / VACANCY_RATIO;

        // Renumbering walks every schedule, so scheduled types are compacted all together.
        let (mut vacant, mut rows) = (0, 0);
        for kind in self.kinds.ids().filter(|&kind| is_scheduled(&self.kinds, kind)) {
            vacant += self.kinds[kind].vacant;
            rows += self.kinds[kind].column.len();
        }
        let compact_scheduled = too_sparse(vacant, rows);
        if compact_scheduled {
            self.schedules.renumber(&self.kinds);
        }
        for id in self.kinds.ids() {
            let scheduled = is_scheduled(&self.kinds, id);
            let kind = &mut self.kinds[id];
            let due = if scheduled {
                compact_scheduled
            } else {
                too_sparse(kind.vacant, kind.column.len())
            };
            if due && std::mem::take(&mut kind.vacant) > 0 {
                self.kinds[id].column.compact(&mut self.key, &mut |slot, row, entity| {
                    self.components[slot].row = row;
                    self.kinds.addresses.forget(slot, entity);
                });
            }
        }
    }
}
