//! Who gets each per-frame callback, and in what order.
//!
//! A column holds its rows in creation order, so scripts of one type that follow one another are a
//! range of rows: a *run*. A schedule is a list of runs. Switching a script off changes a bit in
//! its row, not the schedule, and destroying one leaves a vacant row until enough have gathered.

use std::rc::Rc;

use crate::Callbacks;
use crate::world::World;
use crate::world::storage::{Column, KindId, Kinds};

pub(super) const PER_FRAME: [Callbacks; 3] =
    [Callbacks::FIXED_UPDATE, Callbacks::UPDATE, Callbacks::LATE_UPDATE];

/// Rows are compacted once more than one in this many is vacant, which spreads the cost evenly
/// over the removals.
const VACANCY_RATIO: u32 = 4;

pub(super) struct Run {
    /// Shared, so that a pass keeps its storage alive whatever happens to the world.
    pub(super) column: Rc<dyn Column>,
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) kind: KindId,
    pub(super) when_paused: bool,
}

/// The runs of one `execution_order`, or of one type when scripts are grouped by type.
pub(super) struct Band {
    kind: KindId,
    pub(super) runs: Vec<Run>,
}

#[derive(Default)]
pub(crate) struct Schedules {
    /// One list for each of [`PER_FRAME`].
    pub(super) bands: [Vec<Band>; 3],
    /// Rows added during a pass, which join when it ends.
    pub(super) joining: Vec<(KindId, u32)>,
    /// Scripts that became ready during a pass, whose gates open when it ends.
    pub(super) held_back: Vec<crate::ComponentId>,
    pub(super) in_pass: bool,
    /// `None` unless scripts are being timed.
    pub(super) profile: Option<super::profile::Profile>,
    pub(crate) group_by_type: bool,
    /// Whether a row has been vacated since compaction was last considered.
    pub(super) has_new_vacancies: bool,
    /// Scratch: how many rows of each kind lie before the run being renumbered.
    cursors: Vec<u32>,
}

impl Schedules {
    /// What script order goes by, ahead of creation order.
    pub(super) fn rank<'k>(&self, kinds: &'k Kinds, kind: KindId) -> (i32, Option<&'k str>) {
        (kinds[kind].info.execution_order, self.group_by_type.then(|| kinds[kind].sort_key()))
    }

    #[inline]
    pub(super) fn add(&mut self, kinds: &Kinds, kind: KindId, row: u32) {
        let callbacks = kinds[kind].info.callbacks;
        for pass in (0..PER_FRAME.len()).filter(|&pass| callbacks.contains(PER_FRAME[pass])) {
            if self.in_pass {
                return self.joining.push((kind, row));
            }
            self.append(kinds, pass, kind, row);
        }
    }

    fn append(&mut self, kinds: &Kinds, pass: usize, kind: KindId, row: u32) {
        let rank = self.rank(kinds, kind);
        let found = self.bands[pass].binary_search_by_key(&rank, |it| self.rank(kinds, it.kind));
        let position = found.unwrap_or_else(|position| {
            self.bands[pass].insert(position, Band { kind, runs: Vec::new() });
            position
        });
        let runs = &mut self.bands[pass][position].runs;
        match runs.last_mut() {
            Some(last) if last.kind == kind && last.end == row => last.end += 1,
            _ => runs.push(Run {
                column: kinds[kind].column.clone(),
                start: row,
                end: row + 1,
                kind,
                when_paused: kinds[kind].info.update_when_paused,
            }),
        }
    }

    /// Gives every run the rows it will have once its column is compacted.
    fn renumber(&mut self, kind_count: usize) {
        for bands in &mut self.bands {
            self.cursors.clear();
            self.cursors.resize(kind_count, 0);
            for band in bands {
                band.runs.retain_mut(|run| {
                    let cursor = &mut self.cursors[run.kind.index()];
                    let count = run.column.count_occupied(run.start..run.end);
                    (run.start, run.end) = (*cursor, *cursor + count);
                    *cursor += count;
                    count > 0
                });
                band.runs.dedup_by(|next, run| {
                    let joins = next.kind == run.kind;
                    if joins {
                        run.end = next.end;
                    }
                    joins
                });
            }
        }
    }
}

impl World {
    /// Closes the gaps that destroyed components left, where there are enough. No callback may be
    /// running.
    pub(super) fn compact_if_worthwhile(&mut self) {
        if !std::mem::take(&mut self.schedules.has_new_vacancies) {
            return;
        }
        let is_scheduled = |kinds: &Kinds, kind: KindId| {
            PER_FRAME.iter().any(|&callback| kinds[kind].info.callbacks.contains(callback))
        };
        let too_sparse = |vacant: u32, rows: u32| vacant > rows / VACANCY_RATIO;

        // Renumbering walks every schedule, so scheduled types are compacted all together.
        let (mut vacant, mut rows) = (0, 0);
        for kind in self.kinds.ids().filter(|&kind| is_scheduled(&self.kinds, kind)) {
            vacant += self.kinds[kind].vacant;
            rows += self.kinds[kind].column.len();
        }
        let compact_scheduled = too_sparse(vacant, rows);
        if compact_scheduled {
            self.schedules.renumber(self.kinds.ids().count());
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
                kind.column
                    .compact(&mut self.key, &mut |slot, row| self.components[slot].row = row);
            }
        }
    }
}
