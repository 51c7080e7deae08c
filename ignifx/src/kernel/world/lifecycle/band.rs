//! The order of calls within one `execution_order`.
//!
//! A column holds its rows in creation order, so scripts of one type that follow one another are a
//! range of rows: a *run*. A local script may also join an earlier run of its type, if all that it
//! overtakes are local scripts of other entities.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::kernel::world::World;
use crate::kernel::world::storage::cell::Roll;
use crate::kernel::world::storage::{KindId, Lane, push_snugly};

/// How many local scripts of mixed types are sorted by type at a time. Each type's run goes over
/// the same stretch of transforms, which should stay in the cache meanwhile.
const TILE: u32 = 2048;

/// Fewer scripts than this, unless they are local, are quicker as a run each, called from the roll.
const SHORTEST_LOOP: usize = 8;

/// Fewer local scripts than this in a row are not worth timing, let alone spreading over cores.
const SMALLEST_BATCH: u32 = 8;

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) kind: KindId,
    pub(super) start: u32,
    pub(super) end: u32,
}

impl Run {
    fn of_row(kind: KindId, row: u32) -> Self {
        Self { kind, start: row, end: row + 1 }
    }

    #[inline]
    pub(super) fn rows(self) -> Range<u32> {
        self.start..self.end
    }

    #[inline]
    fn leads_to(self, next: Self) -> bool {
        self.kind == next.kind && self.end == next.start
    }
}

/// Runs of local scripts with no other run among them.
#[derive(Clone)]
pub(super) struct Batch {
    pub(super) runs: Range<usize>,
    rows: u32,
    #[cfg(feature = "parallel")]
    pub(super) pace: super::spread::Pace,
}

/// The last runs of a band, which a new local script may still join.
#[derive(Clone, Default)]
struct Tile {
    first_run: usize,
    /// How many scripts are in the runs after the first.
    scripts: u32,
    /// For the entities of those scripts, the last run that each is in.
    latest_runs: FxHashMap<u32, u32>,
}

/// The runs of one `execution_order`, or of one type when scripts are grouped by type.
pub(super) struct Band {
    /// One of its types.
    pub(super) kind: KindId,
    pub(super) runs: Vec<Run>,
    pub(super) batches: Vec<Batch>,
    tile: Tile,
    /// A cache of the first runs: a call for each that is one row, and a gap for any other.
    pub(super) roll: Roll<World>,
}

impl Clone for Band {
    fn clone(&self) -> Self {
        let (runs, batches, tile) = (self.runs.clone(), self.batches.clone(), self.tile.clone());
        Self { kind: self.kind, runs, batches, tile, roll: Roll::default() }
    }
}

impl Band {
    pub(super) fn new(kind: KindId) -> Self {
        Self {
            kind,
            runs: Vec::new(),
            batches: Vec::new(),
            tile: Tile::default(),
            roll: Roll::default(),
        }
    }

    /// Adds a script that runs after all that are here, and before all that follow.
    #[inline]
    pub(super) fn push(&mut self, kind: KindId, row: u32) {
        let new = Run::of_row(kind, row);
        match self.runs.last_mut() {
            Some(last) if last.leads_to(new) && last.rows().len() >= SHORTEST_LOOP => last.end += 1,
            _ => self.push_short(new),
        }
        self.close_tile();
    }

    /// Adds a run of one row, and joins it with those before it if that makes a loop worthwhile.
    fn push_short(&mut self, new: Run) {
        let tail = self.runs.iter().rev().take(SHORTEST_LOOP - 1);
        let (mut joined, mut count) = (new, 0);
        for &run in tail {
            if !run.leads_to(joined) || joined.rows().len() >= SHORTEST_LOOP {
                break;
            }
            (joined.start, count) = (run.start, count + 1);
        }
        if joined.rows().len() >= SHORTEST_LOOP {
            self.runs.truncate(self.runs.len() - count);
            self.roll.truncate(self.runs.len());
            self.runs.push(joined);
        } else {
            push_snugly(&mut self.runs, new);
        }
    }

    /// Adds a local script, as early as it may run.
    pub(super) fn push_local(&mut self, kind: KindId, row: u32, entity: u32) {
        let (old_len, tile) = (self.runs.len(), &mut self.tile);
        let of_kind = self.runs[tile.first_run..].iter().rposition(|run| run.kind == kind);
        let joined = of_kind.map(|found| tile.first_run + found).filter(|&position| {
            self.runs[position].end == row
                && tile.latest_runs.get(&entity).is_none_or(|&it| it as usize <= position)
        });
        match joined {
            Some(position) => {
                self.runs[position].end += 1;
                self.roll.truncate(position);
            }
            None => push_snugly(&mut self.runs, Run::of_row(kind, row)),
        }
        let position = joined.unwrap_or(old_len);
        // Nothing overtakes the first run, so a world of one type keeps no table.
        if position > tile.first_run {
            tile.latest_runs.insert(entity, position as u32);
            tile.scripts += 1;
            if tile.scripts == TILE {
                self.close_tile();
                self.tile.first_run -= 1;
            }
        }
        self.extend_batch(old_len..self.runs.len(), 1);
    }

    #[inline]
    fn close_tile(&mut self) {
        self.tile.first_run = self.runs.len();
        if std::mem::take(&mut self.tile.scripts) > 0 {
            self.tile.latest_runs.clear();
        }
    }

    #[inline]
    fn extend_batch(&mut self, runs: Range<usize>, rows: u32) {
        if let Some(open) = self.batches.last_mut().filter(|it| it.runs.end == runs.start) {
            open.runs.end = runs.end;
            open.rows += rows;
            return;
        }
        self.batches.pop_if(|last| last.rows < SMALLEST_BATCH);
        self.batches.push(Batch {
            runs,
            rows,
            #[cfg(feature = "parallel")]
            pace: Default::default(),
        });
    }

    /// Brings the roll up to date.
    pub(super) fn fill_roll(&mut self, lanes: &[Lane]) {
        for run in &self.runs[self.roll.len()..] {
            let caller =
                lanes[run.kind.index()].caller.as_deref().filter(|_| run.rows().len() == 1);
            self.roll.push(caller.map(|caller| (caller, run.start)), run.kind.index());
        }
    }

    /// Gives each run the rows that `renumbered` says it will have once its column is compacted.
    pub(super) fn renumber(
        &mut self,
        mut renumbered: impl FnMut(Run) -> Range<u32>,
        is_local: impl Fn(KindId) -> bool,
    ) {
        self.runs.retain_mut(|run| {
            Range { start: run.start, end: run.end } = renumbered(*run);
            run.start < run.end
        });
        let (mut read, mut kept) = (0, 0);
        while let Some(&first) = self.runs.get(read) {
            let count = self.runs[read..].iter().take_while(|run| run.kind == first.kind).count();
            let joined = Run { end: self.runs[read + count - 1].end, ..first };
            if count == 1 || joined.rows().len() >= SHORTEST_LOOP || is_local(first.kind) {
                self.runs[kept] = joined;
                kept += 1;
            } else {
                self.runs.copy_within(read..read + count, kept);
                kept += count;
            }
            read += count;
        }
        self.runs.truncate(kept);
        self.roll.truncate(0);
        self.close_tile();
        if self.batches.is_empty() {
            return;
        }
        #[cfg(feature = "parallel")]
        let pace = super::spread::Pace::heaviest(self.batches.iter().map(|batch| batch.pace));
        self.batches.clear();
        for position in 0..self.runs.len() {
            let run = self.runs[position];
            if is_local(run.kind) {
                self.extend_batch(position..position + 1, run.end - run.start);
            }
        }
        #[cfg(feature = "parallel")]
        self.batches.iter_mut().for_each(|batch| batch.pace = pace);
    }
}
