//! The order of calls within one `execution_order`.
//!
//! A column holds its rows in creation order, so scripts of one type that follow one another are a
//! range of rows: a *run*. A local script may also join an earlier run of its type, if all that it
//! overtakes are local scripts of other entities.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Dispatcher;
use crate::capture::Copier;
use crate::kernel::save::sharing::Plain;
use crate::kernel::world::World;
use crate::kernel::world::storage::cell::CallList;
use crate::kernel::world::storage::{KindId, push_compact};
use crate::{Capture, Result};

/// How many local scripts of mixed types are sorted by type at a time. Each type's run goes over
/// the same stretch of transforms, which should stay in the cache meanwhile.
const WINDOW_SIZE: u32 = 1024;

/// A loop pays for its set-up from this many scripts on. Fewer are a run each, and are called from
/// the call list.
const SHORTEST_LOOP: usize = 8;

/// Fewer local scripts than this in a row are not worth timing, let alone spreading over cores.
const SMALLEST_BATCH: u32 = 8;

#[derive(Clone, Copy, PartialEq)]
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
    pub(super) cost: super::parallel::BatchCost,
}

/// The last runs of a group, which a new local script may still join.
#[derive(Clone, Default)]
struct BatchWindow {
    first_run: usize,
    /// How many scripts are in the runs after the first.
    scripts: u32,
    /// For the entities of those scripts, the last run that each is in.
    latest_runs: FxHashMap<u32, u32>,
}

/// The runs of one `execution_order`, or of one type when scripts are grouped by type.
#[derive(Clone)]
pub(super) struct OrderGroup {
    /// One of its types.
    pub(super) kind: KindId,
    pub(super) runs: Vec<Run>,
    pub(super) batches: Vec<Batch>,
    window: BatchWindow,
    /// A cache, parallel to the first `runs`: a call for a run of one row, and a gap for any other.
    pub(super) call_list: CallList<World>,
}

impl OrderGroup {
    pub(super) fn new(kind: KindId) -> Self {
        let (runs, batches, window, call_list) = Default::default();
        Self { kind, runs, batches, window, call_list }
    }

    pub(super) fn share(&mut self, copier: &mut Copier) -> Result {
        copier.count(|| size_of::<Self>() + size_of_val(&*self.batches));
        self.window.latest_runs = self.window.latest_runs.__copy_with(copier)?;
        copier.list::<Plain<_>>(&mut self.runs)
    }

    /// Adds a script that runs after all that are here, and before all that follow.
    #[inline]
    pub(super) fn push(&mut self, kind: KindId, row: u32) {
        if self.window.first_run < self.runs.len() {
            self.split_short_runs();
        }
        let new = Run::of_row(kind, row);
        match self.runs.last_mut() {
            Some(last) if last.leads_to(new) && last.rows().len() >= SHORTEST_LOOP => last.end += 1,
            _ => self.push_short(new),
        }
        self.close_window();
    }

    /// Gives a run each to the scripts of the window's short runs, which can grow no more.
    fn split_short_runs(&mut self) {
        let pieces = |run: Run| if run.rows().len() < SHORTEST_LOOP { run.rows().len() } else { 1 };
        let window = self.window.first_run..self.runs.len();
        let mut end =
            window.start + self.runs[window.clone()].iter().map(|&it| pieces(it)).sum::<usize>();
        if end == window.end {
            return;
        }
        self.call_list.truncate(window.start);
        self.batches.last_mut().into_iter().for_each(|open| open.runs.end = end);
        // From the back, which needs no buffer.
        (window.end..end).for_each(|_| push_compact(&mut self.runs, Run::of_row(self.kind, 0)));
        for position in window.rev() {
            let run = self.runs[position];
            end -= pieces(run);
            match &mut self.runs[end..][..pieces(run)] {
                [whole] => *whole = run,
                singles => singles
                    .iter_mut()
                    .zip(run.rows())
                    .for_each(|(it, row)| *it = Run::of_row(run.kind, row)),
            }
        }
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
            self.call_list.truncate(self.runs.len());
            self.runs.push(joined);
        } else {
            push_compact(&mut self.runs, new);
        }
    }

    /// Adds a local script. It joins the last run of its type in the window, unless a later run has
    /// a script of the same entity, whose calls must stay in order.
    pub(super) fn push_local(&mut self, kind: KindId, row: u32, entity: u32) {
        let (old_len, window) = (self.runs.len(), &mut self.window);
        let of_kind = self.runs[window.first_run..].iter().rposition(|run| run.kind == kind);
        let joined = of_kind.map(|found| window.first_run + found).filter(|&position| {
            self.runs[position].end == row
                && window.latest_runs.get(&entity).is_none_or(|&it| it as usize <= position)
        });
        match joined {
            Some(position) => {
                self.runs[position].end += 1;
                self.call_list.truncate(position);
            }
            None => push_compact(&mut self.runs, Run::of_row(kind, row)),
        }
        let position = joined.unwrap_or(old_len);
        // No script can move ahead of the first run, so a world of one type keeps no table.
        if position > window.first_run {
            window.latest_runs.insert(entity, position as u32);
            window.scripts += 1;
            if window.scripts == WINDOW_SIZE {
                self.close_window();
                // The last run stays open, as the first of the next window.
                self.window.first_run -= 1;
            }
        }
        self.extend_batch(old_len..self.runs.len(), 1);
    }

    #[inline]
    fn close_window(&mut self) {
        self.window.first_run = self.runs.len();
        if std::mem::take(&mut self.window.scripts) > 0 {
            self.window.latest_runs.clear();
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
        self.batches.push(Batch { runs, rows, cost: Default::default() });
    }

    /// Adds the runs that are new since the last pass to the call list.
    pub(super) fn fill_call_list(&mut self, dispatchers: &[Dispatcher]) {
        for run in &self.runs[self.call_list.len()..] {
            let caller =
                dispatchers[run.kind.index()].caller.as_deref().filter(|_| run.rows().len() == 1);
            self.call_list.push(caller.map(|caller| (caller, run.start)), run.kind.index());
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
        // Neighbouring runs of one type now have adjacent rows, so they may become one.
        let (mut read, mut kept) = (0, 0);
        while let Some(&first) = self.runs.get(read) {
            let count = self.runs[read..].iter().take_while(|run| run.kind == first.kind).count();
            let joined = Run { end: self.runs[read + count - 1].end, ..first };
            if count == 1 || joined.rows().len() >= SHORTEST_LOOP {
                self.runs[kept] = joined;
                kept += 1;
            } else {
                self.runs.copy_within(read..read + count, kept);
                kept += count;
            }
            read += count;
        }
        self.runs.truncate(kept);
        self.call_list.truncate(0);
        self.close_window();
        if self.batches.is_empty() {
            return;
        }
        // The new batches are heavy if any old one was, until they have been timed.
        let cost = self.batches.iter().map(|it| it.cost).find(|it| it.is_heavy).unwrap_or_default();
        self.batches.clear();
        for position in 0..self.runs.len() {
            let run = self.runs[position];
            if is_local(run.kind) {
                self.extend_batch(position..position + 1, run.end - run.start);
            }
        }
        self.batches.iter_mut().for_each(|batch| batch.cost = cost);
    }
}
