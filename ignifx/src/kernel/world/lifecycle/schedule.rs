//! Who gets each per-frame callback, and in what order.
//!
//! Switching a script off changes a bit in its row, not the schedule, and destroying one leaves a
//! vacant row until enough have gathered.

use super::band::Band;
use crate::kernel::world::World;
use crate::kernel::world::storage::{Beat, KindId, Kinds};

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
    /// Spread over the cores, however little the scripts do.
    #[cfg(feature = "parallel")]
    Parallel,
}

/// The bands of each [`Beat`], in order. It is plain data that names rows by index, so it holds
/// for any copy of the columns that keeps their vacant rows.
#[derive(Clone, Default)]
pub(in crate::kernel) struct Timetable(pub(super) [Vec<Band>; 3]);

/// A script's type, row and entity.
type Place = (KindId, u32, u32);

#[derive(Default)]
pub(in crate::kernel) struct Schedules {
    pub(in crate::kernel) timetable: Timetable,
    /// Rows added during a pass, which join when it ends.
    pub(super) joining: Vec<Place>,
    /// Scripts that became ready during a pass, whose gates open when it ends.
    pub(super) held_back: Vec<crate::ComponentId>,
    pub(super) in_pass: bool,
    /// `None` unless scripts are being timed.
    pub(super) profile: Option<super::profile::Profile>,
    pub(in crate::kernel) group_by_type: bool,
    pub(in crate::kernel) local: LocalSchedule,
    #[cfg(feature = "parallel")]
    pub(super) workers: super::spread::Workers,
    /// Whether a row has been vacated since compaction was last considered.
    pub(super) has_new_vacancies: bool,
    /// Scratch: how many rows of each kind lie before the run being renumbered.
    cursors: Vec<u32>,
}

impl Schedules {
    /// What script order goes by, ahead of creation order.
    #[inline]
    pub(super) fn rank<'k>(&self, kinds: &'k Kinds, kind: KindId) -> (i32, Option<&'k str>) {
        (kinds[kind].info.execution_order, self.group_by_type.then(|| kinds[kind].sort_key()))
    }

    #[inline]
    pub(super) fn add(&mut self, kinds: &Kinds, place: Place) {
        let callbacks = kinds[place.0].info.callbacks;
        for beat in Beat::ALL.into_iter().filter(|beat| callbacks.contains(beat.bit())) {
            if self.in_pass {
                return self.joining.push(place);
            }
            self.append(kinds, beat, place);
        }
    }

    #[inline(always)]
    fn append(&mut self, kinds: &Kinds, beat: Beat, (kind, row, entity): Place) {
        let is_batched = self.is_batched(kinds, beat, kind);
        let band = match self.timetable.0[beat as usize].last_mut() {
            Some(last) if last.kind == kind => last,
            _ => self.band_for(kinds, beat, kind),
        };
        if is_batched { band.push_local(kind, row, entity) } else { band.push(kind, row) }
    }

    #[inline(never)]
    fn band_for(&mut self, kinds: &Kinds, beat: Beat, kind: KindId) -> &mut Band {
        let (rank, bands) = (self.rank(kinds, kind), &self.timetable.0[beat as usize]);
        let found = bands.binary_search_by_key(&rank, |it| self.rank(kinds, it.kind));
        let bands = &mut self.timetable.0[beat as usize];
        match found {
            Ok(position) => &mut bands[position],
            Err(position) => bands.insert_mut(position, Band::new(kind)),
        }
    }

    #[inline]
    fn is_batched(&self, kinds: &Kinds, beat: Beat, kind: KindId) -> bool {
        kinds[kind].info.local_callbacks.contains(beat.bit())
            && self.local != LocalSchedule::InOrder
    }

    /// Gives every run the rows it will have once its column is compacted.
    fn renumber(&mut self, kinds: &Kinds) {
        let mut timetable = std::mem::take(&mut self.timetable);
        let mut cursors = std::mem::take(&mut self.cursors);
        for (beat, bands) in Beat::ALL.into_iter().zip(&mut timetable.0) {
            cursors.clear();
            cursors.resize(kinds.ids().count(), 0);
            for band in bands {
                band.renumber(
                    |run| {
                        let cursor = &mut cursors[run.kind.index()];
                        let count = kinds[run.kind].column.count_occupied(run.rows());
                        *cursor += count;
                        *cursor - count..*cursor
                    },
                    |kind| self.is_batched(kinds, beat, kind),
                );
            }
        }
        (self.timetable, self.cursors) = (timetable, cursors);
    }
}

fn is_scheduled(kinds: &Kinds, kind: KindId) -> bool {
    Beat::ALL.iter().any(|beat| kinds[kind].info.callbacks.contains(beat.bit()))
}

impl World {
    /// Makes the timetable afresh from the columns and the creation order. No pass may be running.
    pub(in crate::kernel) fn rebuild_schedules(&mut self) {
        let mut scripts = Vec::new();
        for kind in self.kinds.ids().filter(|&kind| is_scheduled(&self.kinds, kind)) {
            let column = &self.kinds[kind].column;
            scripts.extend((0..column.len()).filter_map(|row| {
                let header = column.header(row).filter(|it| it.is_occupied())?;
                let serial = self.components[header.slot.get()].serial;
                Some((serial, (kind, row, header.entity.get())))
            }));
        }
        scripts.sort_by_key(|&(serial, _)| serial);
        self.schedules.timetable = Timetable::default();
        scripts.into_iter().for_each(|(_, place)| self.schedules.add(&self.kinds, place));
    }

    /// Closes the gaps that destroyed components left, where there are enough. No callback may be
    /// running.
    pub(super) fn compact_if_worthwhile(&mut self) {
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
                kind.column
                    .compact(&mut self.key, &mut |slot, row| self.components[slot].row = row);
            }
        }
    }
}
