//! Running a batch of local scripts on all cores.
//!
//! The game's thread borrows every script of the batch and sorts them by entity. Each worker then
//! gets a slice of those and the slice of transforms that goes with it, so nothing is shared.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::order_group::{Batch, OrderGroup, Run};
use super::pass::Pass;
use crate::kernel::error::panics::catch;
use crate::kernel::world::storage::RowFlags;
use crate::kernel::world::{Call, Local, LocalScript, Transform, World};
use crate::platform::clock::Instant;
use crate::platform::parallel;
use crate::{LocalSchedule, Result};

/// The least time for which a batch is spread: several times that of waking the workers.
const WORTH_WAKING: Duration = Duration::from_micros(200);
/// The least time for each script: several times that of borrowing and sorting it.
const WORTH_SORTING: Duration = Duration::from_nanos(100);
/// A batch that was too light to spread is timed again after this many passes.
const PASSES_UNTIMED: u8 = 15;
/// More pieces than threads, so that none waits long for another's slow scripts.
const PIECES_PER_THREAD: usize = 16;

/// What is known of how long a batch takes. It chooses only the threads, never the result.
#[derive(Clone, Copy, Default)]
pub(super) struct BatchCost {
    pub(super) is_heavy: bool,
    passes_untimed: u8,
}

impl BatchCost {
    fn of(work: Duration, calls: u32) -> Self {
        let is_heavy = work >= WORTH_WAKING.max(WORTH_SORTING * calls);
        Self { is_heavy, passes_untimed: if is_heavy { 0 } else { PASSES_UNTIMED } }
    }
}

/// One call to make.
struct Job<S> {
    script: S,
    entity: u32,
    slot: u32,
    /// It failed last time, so even a success is reported, which resets its count.
    has_failed: bool,
}

type SharedJob<'a> = Job<&'a mut (dyn Local + Send)>;

/// The results of some jobs, and the time that they took.
#[derive(Default)]
struct JobResults {
    /// By the script's slot.
    results: Vec<(u32, Result)>,
    work: Duration,
}

impl<S> Job<S> {
    fn note(&self, result: Result, done: &mut JobResults) {
        if result.is_err() || self.has_failed {
            done.results.push((self.slot, result));
        }
    }
}

impl World {
    /// Runs a group. Its batches of local scripts are timed, and heavy ones run in parallel.
    pub(super) fn run_group(&mut self, group: &mut OrderGroup, pass: &mut Pass<'_>) {
        let is_forced = self.schedules.local == LocalSchedule::Parallel;
        // The profiler times each type, which it can only do on one thread.
        let may_be_parallel = parallel::IS_ENABLED
            && (is_forced || self.schedules.local == LocalSchedule::Auto)
            && self.schedules.profile.is_none();
        let mut next_run = 0;
        for position in 0..if may_be_parallel { group.batches.len() } else { 0 } {
            let Batch { runs, cost, .. } = &mut group.batches[position];
            if cost.passes_untimed > 0 && !is_forced {
                cost.passes_untimed -= 1;
                continue;
            }
            let (runs, is_heavy) = (runs.clone(), cost.is_heavy);
            self.run_serially(group, next_run..runs.start, pass);
            next_run = runs.end;
            let ran_before = pass.ran;
            let work = if is_forced || is_heavy && self.schedules.workers.count() > 1 {
                self.run_in_parallel(&group.runs[runs], pass)
            } else {
                let start = Instant::now();
                self.run_serially(group, runs, pass);
                start.elapsed()
            };
            group.batches[position].cost = BatchCost::of(work, pass.ran - ran_before);
        }
        self.run_serially(group, next_run..group.runs.len(), pass);
    }

    /// Runs a batch on all cores, and returns the time that they worked, added up.
    fn run_in_parallel(&mut self, runs: &[Run], pass: &mut Pass<'_>) -> Duration {
        let (call, dispatchers) = (pass.phase.call(pass.dt), pass.dispatchers);
        let key = self.key.exclusive();
        let mut jobs = Vec::with_capacity(runs.iter().map(|it| (it.end - it.start) as usize).sum());
        // An entity with a script that is not `Send` has all its calls made here.
        let mut pinned = FxHashSet::default();
        for run in runs.iter().filter(|run| pass.admits(&dispatchers[run.kind.index()])) {
            let column = &dispatchers[run.kind.index()].column;
            column.claim_locals(
                run.start..run.end,
                pass.phase.runnable_flag(),
                key,
                &mut |header, script| {
                    let (entity, slot) = (header.entity.get(), header.slot.get());
                    if matches!(script, LocalScript::Pinned(_)) {
                        pinned.insert(entity);
                    }
                    let has_failed = header.flags() & RowFlags::FAILED.bits() != 0;
                    jobs.push(Job { script, entity, slot, has_failed });
                },
            );
        }
        pass.ran += jobs.len() as u32;

        let mut here = JobResults::default();
        let mut transforms = self.transforms.lender();
        let shared = jobs.into_iter().filter_map(|Job { script, entity, slot, has_failed }| {
            let transform = transforms.local_mut(entity)?;
            let script: &mut dyn Local = match script {
                LocalScript::Send(script) if !pinned.contains(&entity) => {
                    return Some(Job { script, entity, slot, has_failed });
                }
                LocalScript::Send(script) => script,
                LocalScript::Pinned(script) => script,
            };
            let result = catch(|| script.run(transform, call));
            Job { script: (), entity, slot, has_failed }.note(result, &mut here);
            None
        });
        let mut shared: Vec<SharedJob<'_>> = shared.collect();
        let piece = shared.len() / (self.schedules.workers.count() * PIECES_PER_THREAD);
        let (phase, dt, locals) = (pass.phase, pass.dt, transforms.already_lent());
        let there = self.schedules.workers.run(|| {
            // A stable sort, so that one entity's calls stay in order.
            parallel::sort_by_key(&mut shared, |job| job.entity);
            run_jobs(&mut shared, locals, 0, piece.max(1), phase.call(dt))
        });
        drop(transforms);

        let results = here.results.into_iter().chain(there.results);
        pass.pending_results
            .extend(results.map(|(slot, result)| (self.component_at(slot), result)));
        there.work
    }
}

/// Does `jobs`, in pieces of about `piece`. `transforms` starts with that of the entity `first`.
fn run_jobs(
    jobs: &mut [SharedJob<'_>],
    transforms: &mut [Transform],
    first: u32,
    piece: usize,
    call: Call<'static>,
) -> JobResults {
    if jobs.len() > piece {
        // Between two entities, as near to the middle as there is such a place.
        let middle = jobs[jobs.len() / 2].entity.max(jobs[0].entity + 1);
        let (left, right) = jobs.split_at_mut(jobs.partition_point(|job| job.entity < middle));
        if !right.is_empty() {
            let (low, high) = transforms.split_at_mut((middle - first) as usize);
            let (mut done, more) = parallel::join(
                || run_jobs(left, low, first, piece, call),
                || run_jobs(right, high, middle, piece, call),
            );
            done.results.extend(more.results);
            done.work += more.work;
            return done;
        }
    }
    let (start, mut done) = (Instant::now(), JobResults::default());
    for job in jobs {
        let transform = &mut transforms[(job.entity - first) as usize];
        let result = catch(|| job.script.run(transform, call));
        job.note(result, &mut done);
    }
    done.work = start.elapsed();
    done
}
