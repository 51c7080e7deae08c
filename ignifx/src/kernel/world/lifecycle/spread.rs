//! Spreading a batch of local scripts over the cores.
//!
//! The game's thread borrows every script of the batch and sorts them by entity. Each worker then
//! gets a slice of those and the slice of transforms that goes with it, so nothing is shared.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use rayon::slice::ParallelSliceMut;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashSet;

use super::LocalSchedule;
use super::band::{Band, Batch, Run};
use super::passes::Pass;
use crate::kernel::error::panics::catch;
use crate::kernel::world::storage::Marks;
use crate::kernel::world::{Call, Local, LocalScript, Transform, World};
use crate::{ComponentId, Result};

/// What it takes to wake the workers and wait for them, several times over.
const WORTH_WAKING: Duration = Duration::from_micros(200);
/// What it takes to borrow and sort one script, several times over.
const WORTH_SORTING: Duration = Duration::from_nanos(100);
/// A batch that was too light to spread is timed again after this many passes.
const PASSES_UNTIMED: u8 = 15;
/// More pieces than threads, so that none waits long for another's slow scripts.
const PIECES_PER_THREAD: usize = 16;

/// What is known of how long a batch takes. It chooses only the threads, never the result.
#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    is_heavy: bool,
    passes_untimed: u8,
}

impl Pace {
    fn of(work: Duration, calls: u32) -> Self {
        let is_heavy = work >= WORTH_WAKING.max(WORTH_SORTING * calls);
        Self { is_heavy, passes_untimed: if is_heavy { 0 } else { PASSES_UNTIMED } }
    }

    pub(super) fn heaviest(mut all: impl Iterator<Item = Self>) -> Self {
        all.find(|pace| pace.is_heavy).unwrap_or_default()
    }
}

/// The threads that scripts are spread over: rayon's global pool, except with `dev`. There each
/// build would have a global pool of its own, and those never end.
#[derive(Default)]
pub(super) struct Workers(OnceCell<Option<ThreadPool>>);

impl Workers {
    fn own(&self) -> Option<&ThreadPool> {
        let build = || cfg!(feature = "dev").then(|| ThreadPoolBuilder::new().build().ok());
        self.0.get_or_init(|| build().flatten()).as_ref()
    }

    fn count(&self) -> usize {
        self.own().map_or_else(rayon::current_num_threads, ThreadPool::current_num_threads)
    }

    fn run(&self, work: impl FnOnce() -> Done + Send) -> Done {
        match self.own() {
            Some(pool) => pool.install(work),
            None => rayon::scope(|_| work()),
        }
    }
}

/// One call to make.
struct Job<S> {
    script: S,
    entity: u32,
    slot: u32,
    /// Whether even a success has to be reported.
    is_struck: bool,
}

type SharedJob<'a> = Job<&'a mut (dyn Local + Send)>;

/// What some jobs came to.
#[derive(Default)]
struct Done {
    /// By the script's slot.
    results: Vec<(u32, Result)>,
    work: Duration,
}

impl<S> Job<S> {
    fn note(&self, result: Result, done: &mut Done) {
        if result.is_err() || self.is_struck {
            done.results.push((self.slot, result));
        }
    }
}

impl World {
    pub(super) fn run_band(&mut self, band: &mut Band, pass: &mut Pass<'_>) {
        let is_forced = self.schedules.local == LocalSchedule::Parallel;
        // The profile books time by type, which takes one thread.
        let may_spread = (is_forced || self.schedules.local == LocalSchedule::Auto)
            && self.schedules.profile.is_none();
        let mut next_run = 0;
        for position in 0..if may_spread { band.batches.len() } else { 0 } {
            let Batch { runs, pace, .. } = &mut band.batches[position];
            if pace.passes_untimed > 0 && !is_forced {
                pace.passes_untimed -= 1;
                continue;
            }
            let (runs, is_heavy) = (runs.clone(), pace.is_heavy);
            self.run_in_turn(band, next_run..runs.start, pass);
            next_run = runs.end;
            let ran_before = pass.ran;
            let work = if is_forced || is_heavy && self.schedules.workers.count() > 1 {
                self.spread(&band.runs[runs], pass)
            } else {
                let start = Instant::now();
                self.run_in_turn(band, runs, pass);
                start.elapsed()
            };
            band.batches[position].pace = Pace::of(work, pass.ran - ran_before);
        }
        self.run_in_turn(band, next_run..band.runs.len(), pass);
    }

    /// Runs a batch on all cores, and returns the time that they worked, added up.
    fn spread(&mut self, runs: &[Run], pass: &mut Pass<'_>) -> Duration {
        let (call, lanes) = (pass.beat.call(pass.dt), pass.lanes);
        let key = self.key.exclusive();
        let mut jobs = Vec::with_capacity(runs.iter().map(|it| (it.end - it.start) as usize).sum());
        // An entity with a script that is not `Send` has all its calls made here.
        let mut pinned = FxHashSet::default();
        for run in runs.iter().filter(|run| pass.admits(&lanes[run.kind.index()])) {
            let column = &lanes[run.kind.index()].column;
            column.claim_locals(
                run.start..run.end,
                pass.beat.gate(),
                key,
                &mut |header, script| {
                    let (entity, slot) = (header.entity.get(), header.slot.get());
                    if matches!(script, LocalScript::Pinned(_)) {
                        pinned.insert(entity);
                    }
                    let is_struck = header.marks() & Marks::STRUCK.bits() != 0;
                    jobs.push(Job { script, entity, slot, is_struck });
                },
            );
        }
        pass.ran += jobs.len() as u32;

        let mut here = Done::default();
        let mut transforms = self.transforms.lender();
        let shared = jobs.into_iter().filter_map(|Job { script, entity, slot, is_struck }| {
            let transform = transforms.local_mut(entity)?;
            let script: &mut dyn Local = match script {
                LocalScript::Send(script) if !pinned.contains(&entity) => {
                    return Some(Job { script, entity, slot, is_struck });
                }
                LocalScript::Send(script) => script,
                LocalScript::Pinned(script) => script,
            };
            let result = catch(|| script.run(transform, call));
            Job { script: (), entity, slot, is_struck }.note(result, &mut here);
            None
        });
        let mut shared: Vec<SharedJob<'_>> = shared.collect();
        let piece = shared.len() / (self.schedules.workers.count() * PIECES_PER_THREAD);
        let (beat, dt, locals) = (pass.beat, pass.dt, transforms.already_lent());
        let there = self.schedules.workers.run(|| {
            // A stable sort, so that one entity's calls stay in order.
            shared.par_sort_by_key(|job| job.entity);
            share(&mut shared, locals, 0, piece.max(1), beat.call(dt))
        });
        drop(transforms);

        let results = here.results.into_iter().chain(there.results);
        let named = |(slot, result)| -> (ComponentId, Result) { (self.component_at(slot), result) };
        pass.unsettled.extend(results.map(named));
        there.work
    }
}

/// Does `jobs`, in pieces of about `piece`. `transforms` starts with that of the entity `first`.
fn share(
    jobs: &mut [SharedJob<'_>],
    transforms: &mut [Transform],
    first: u32,
    piece: usize,
    call: Call<'static>,
) -> Done {
    if jobs.len() > piece {
        // Between two entities, as near to the middle as there is such a place.
        let middle = jobs[jobs.len() / 2].entity.max(jobs[0].entity + 1);
        let (left, right) = jobs.split_at_mut(jobs.partition_point(|job| job.entity < middle));
        if !right.is_empty() {
            let (low, high) = transforms.split_at_mut((middle - first) as usize);
            let (mut done, more) = rayon::join(
                || share(left, low, first, piece, call),
                || share(right, high, middle, piece, call),
            );
            done.results.extend(more.results);
            done.work += more.work;
            return done;
        }
    }
    let (start, mut done) = (Instant::now(), Done::default());
    for job in jobs {
        let transform = &mut transforms[(job.entity - first) as usize];
        let result = catch(|| job.script.run(transform, call));
        job.note(result, &mut done);
    }
    done.work = start.elapsed();
    done
}
