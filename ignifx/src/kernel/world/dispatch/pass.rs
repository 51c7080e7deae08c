//! The passes that deliver `fixed_update`, `update` and `late_update`.

use std::ops::Range;

use super::order_group::OrderGroup;
use super::{Dispatcher, UpdatePhase};
use crate::kernel::world::storage::{Link, Record, RowFlags};
use crate::kernel::world::{Call, Status, World};
use crate::{ComponentId, Result};

pub(super) struct Pass<'a> {
    pub(super) phase: UpdatePhase,
    pub(super) dt: f32,
    /// By kind.
    pub(super) dispatchers: &'a [Dispatcher],
    paused: bool,
    pub(super) ran: u32,
    /// The results of local calls that take effect when their batch ends.
    pub(super) pending_results: Vec<(ComponentId, Result)>,
}

impl Pass<'_> {
    /// Whether the pass calls scripts of this type at all.
    pub(super) fn admits(&self, dispatcher: &Dispatcher) -> bool {
        !self.paused || dispatcher.info.update_when_paused
    }
}

/// How far a pass has come through some runs.
struct Progress {
    /// Those that are left, the current one first.
    runs: Range<usize>,
    /// Where to pick up the current run after an interruption.
    row: u32,
}

/// Why a pass has come out of game code.
enum Stop {
    Finished,
    /// The running script has failed, or has a `FOLLOW_UP` flag.
    Script(Result),
    /// A script that is not local comes next, and the pending results have to be applied first.
    BatchEnded,
}

impl World {
    /// Delivers a per-frame callback in script order, and returns how many scripts got it.
    pub(in crate::kernel) fn run_pass(&mut self, call: Call<'static>) -> u32 {
        let Some((phase, dt)) = UpdatePhase::of(call) else { return 0 };
        if self.schedules.order.0[phase as usize].is_empty() {
            return 0;
        }
        // Taken out, since scripts get `&mut World`. Those added meanwhile wait in `joining`.
        let mut groups = std::mem::take(&mut self.schedules.order.0[phase as usize]);
        let dispatchers = self.kinds.dispatchers[phase as usize].clone();
        let (paused, pending_results) = (self.time.is_paused(), Vec::new());
        let mut pass =
            Pass { phase, dt, dispatchers: &dispatchers, paused, ran: 0, pending_results };
        self.schedules.in_pass = true;
        // Calls are queued only for a busy script, and none is.
        self.schedules.may_have_follow_ups.set(!self.failures.failure_counts.is_empty());
        let order_of = |group: &OrderGroup| dispatchers[group.kind.index()].info.execution_order;
        for same_order in groups.chunk_by_mut(|group, next| order_of(group) == order_of(next)) {
            self.in_pass(|world| {
                for group in same_order {
                    group.fill_call_list(&dispatchers);
                    world.run_group(group, &mut pass);
                }
                world.apply_pending_results(&mut pass);
            });
        }
        if self.is_placeholder() {
            return pass.ran;
        }
        self.schedules.order.0[phase as usize] = groups;
        self.schedules.in_pass = false;

        let mut joining = std::mem::take(&mut self.schedules.joining);
        joining.drain(..).for_each(|script| self.schedules.add(&self.kinds, script));
        self.schedules.joining = joining;
        while let Some(script) = self.schedules.became_ready.pop() {
            self.refresh_runnable(script);
        }
        pass.ran
    }

    /// Calls the scripts of `runs` on this thread. One `catch_unwind` covers them all, and is
    /// entered again after each script that fails or needs a follow-up.
    pub(super) fn run_serially(
        &mut self,
        group: &OrderGroup,
        runs: Range<usize>,
        pass: &mut Pass<'_>,
    ) {
        let mut progress = Progress { runs, row: 0 };
        loop {
            let stop = self.catch_panics(|world| Ok(world.advance(group, &mut progress, pass)));
            let script = self.running_script();
            self.running = Link::NONE;
            let result = match stop.unwrap_or_else(|panic| Stop::Script(Err(panic))) {
                Stop::Finished => return,
                Stop::Script(result) => result,
                Stop::BatchEnded => {
                    self.apply_pending_results(pass);
                    continue;
                }
            };
            let Some((script, record)) = script.and_then(|it| Some((it, self.record(it)?))) else {
                return;
            };
            progress.row = record.row + 1;
            if pass.dispatchers[record.kind.index()].is_local {
                pass.pending_results.push((script, result));
            } else {
                self.apply_result(script, pass, result);
            }
        }
    }

    fn apply_result(&mut self, script: ComponentId, pass: &Pass<'_>, result: Result) {
        self.record_result(script, (pass.phase.call(pass.dt).name(), None), result);
        self.after_return(script);
    }

    /// Lets the results of local calls take effect, in script order.
    #[inline]
    fn apply_pending_results(&mut self, pass: &mut Pass<'_>) {
        if pass.pending_results.is_empty() {
            return;
        }
        let mut results = std::mem::take(&mut pass.pending_results);
        results.sort_unstable_by_key(|&(script, _)| self.place_in_script_order(script));
        results.into_iter().for_each(|(script, result)| self.apply_result(script, pass, result));
    }

    /// Runs scripts until there is a reason to [`Stop`].
    fn advance(
        &mut self,
        group: &OrderGroup,
        progress: &mut Progress,
        pass: &mut Pass<'_>,
    ) -> Stop {
        let timed = self.schedules.profile.is_some();
        let is_plain = pass.pending_results.is_empty() && !pass.paused && !timed;
        while !progress.runs.is_empty() {
            if is_plain && progress.row == 0 && group.call_list.has_call_at(progress.runs.start) {
                let call = (pass.phase, pass.dt);
                match self.run_call_list(&group.call_list, &mut progress.runs, call, &mut pass.ran)
                {
                    Some(result) => return Stop::Script(result),
                    None => continue,
                }
            }
            let run = group.runs[progress.runs.start];
            let dispatcher = &pass.dispatchers[run.kind.index()];
            let rows = run.start.max(progress.row)..run.end;
            if let Some(script_loop) =
                dispatcher.script_loop.as_ref().filter(|_| pass.admits(dispatcher))
            {
                // Only a real call ends a batch: when vacant rows are compacted must not show.
                let runnable = pass.phase.runnable_flag().bits();
                let is_due = |row| {
                    dispatcher.column.header(row).is_some_and(|it| it.flags() & runnable != 0)
                };
                if !pass.pending_results.is_empty()
                    && !dispatcher.is_local
                    && rows.clone().any(is_due)
                {
                    return Stop::BatchEnded;
                }
                let dt = pass.dt;
                let scripts =
                    |world: &mut Self, ran: &mut u32| script_loop.run(world, rows, dt, ran);
                let result = if timed {
                    self.timed((run.kind, dispatcher.info), pass.phase, &mut pass.ran, scripts)
                } else {
                    scripts(self, &mut pass.ran)
                };
                if let Some(result) = result {
                    return Stop::Script(result);
                }
            }
            (progress.runs.start, progress.row) = (progress.runs.start + 1, 0);
        }
        Stop::Finished
    }

    /// Updates the row's runnable flags from the script's status. They are cleared at once, but set
    /// only between passes: a script that becomes ready does not join a running one.
    pub(in crate::kernel) fn refresh_runnable(&mut self, script: ComponentId) {
        if let Some(&record) = self.record(script) {
            self.refresh_runnable_of(script, &record);
        }
    }

    #[inline(always)]
    pub(in crate::kernel::world) fn refresh_runnable_of(
        &mut self,
        script: ComponentId,
        record: &Record,
    ) {
        let status = record.status;
        let ready = status
            & (Status::ENABLE_DELIVERED | Status::DISABLE_PENDING | Status::DESTROYED)
            == Status::ENABLE_DELIVERED
            && !self.is_record_held(record);
        let mut runnable = RowFlags::empty();
        runnable.set(RowFlags::GETS_FIXED_UPDATE, ready);
        runnable.set(RowFlags::GETS_UPDATE, ready && status.contains(Status::STARTED));
        if self.schedules.in_pass && ready {
            self.schedules.became_ready.push(script);
        } else if let Some(header) = self.header_of(record) {
            header.set_flags(header.flags() & !RowFlags::RUNNABLE.bits() | runnable.bits());
        }
    }
}
