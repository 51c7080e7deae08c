//! The passes that deliver `fixed_update`, `update` and `late_update`.

use std::ops::Range;

use super::band::Band;
use crate::kernel::world::storage::{Beat, Lane, Link, Marks, Record};
use crate::kernel::world::{Call, Status, World};
use crate::{ComponentId, Result};

pub(super) struct Pass<'a> {
    pub(super) beat: Beat,
    pub(super) dt: f32,
    /// By kind.
    pub(super) lanes: &'a [Lane],
    paused: bool,
    pub(super) ran: u32,
    /// The results of local calls that take effect when their batch ends.
    pub(super) unsettled: Vec<(ComponentId, Result)>,
}

impl Pass<'_> {
    /// Whether the pass calls scripts of this type at all.
    pub(super) fn admits(&self, lane: &Lane) -> bool {
        !self.paused || lane.info.update_when_paused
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
enum Halt {
    Finished,
    /// The running script needs attention.
    Script(Result),
    /// A script that is not local comes next, and there are results to settle first.
    BatchEnded,
}

impl World {
    /// Delivers a per-frame callback in script order, and returns how many scripts got it.
    pub(in crate::kernel) fn run_pass(&mut self, call: Call<'static>) -> u32 {
        let Some((beat, dt)) = Beat::of(call) else { return 0 };
        if self.schedules.timetable.0[beat as usize].is_empty() {
            return 0;
        }
        let mut bands = std::mem::take(&mut self.schedules.timetable.0[beat as usize]);
        let lanes = self.kinds.lanes(beat);
        let paused = self.time.is_paused();
        let mut pass = Pass { beat, dt, lanes: &lanes, paused, ran: 0, unsettled: Vec::new() };
        self.schedules.in_pass = true;
        let order_of = |band: &Band| lanes[band.kind.index()].info.execution_order;
        for alike in bands.chunk_by_mut(|band, next| order_of(band) == order_of(next)) {
            self.in_pass(|world| {
                for band in alike {
                    band.fill_roll(&lanes);
                    world.run_band(band, &mut pass);
                }
                world.settle_batch(&mut pass);
            });
        }
        if self.is_stand_in() {
            return pass.ran;
        }
        self.schedules.timetable.0[beat as usize] = bands;
        self.schedules.in_pass = false;

        let mut joining = std::mem::take(&mut self.schedules.joining);
        joining.drain(..).for_each(|place| self.schedules.add(&self.kinds, place));
        self.schedules.joining = joining;
        while let Some(script) = self.schedules.held_back.pop() {
            self.refresh_gates(script);
        }
        pass.ran
    }

    #[cfg(not(feature = "parallel"))]
    fn run_band(&mut self, band: &mut Band, pass: &mut Pass<'_>) {
        self.run_in_turn(band, 0..band.runs.len(), pass);
    }

    /// Calls the scripts of `runs` on this thread.
    pub(super) fn run_in_turn(&mut self, band: &Band, runs: Range<usize>, pass: &mut Pass<'_>) {
        let mut progress = Progress { runs, row: 0 };
        loop {
            let halt = self.guard(|world| Ok(world.advance(band, &mut progress, pass)));
            let script = self.running_script();
            self.running = Link::NONE;
            let result = match halt.unwrap_or_else(|panic| Halt::Script(Err(panic))) {
                Halt::Finished => return,
                Halt::Script(result) => result,
                Halt::BatchEnded => {
                    self.settle_batch(pass);
                    continue;
                }
            };
            let Some((script, record)) = script.and_then(|it| Some((it, self.record(it)?))) else {
                return;
            };
            progress.row = record.row + 1;
            if pass.lanes[record.kind.index()].is_local {
                pass.unsettled.push((script, result));
            } else {
                self.take_result(script, pass, result);
            }
        }
    }

    fn take_result(&mut self, script: ComponentId, pass: &Pass<'_>, result: Result) {
        self.score(script, (pass.beat.call(pass.dt).name(), None), result);
        self.after_return(script);
    }

    /// Lets the results of local calls take effect, in script order.
    #[inline]
    fn settle_batch(&mut self, pass: &mut Pass<'_>) {
        if pass.unsettled.is_empty() {
            return;
        }
        let mut results = std::mem::take(&mut pass.unsettled);
        results.sort_unstable_by_key(|&(script, _)| self.place_in_script_order(script));
        results.into_iter().for_each(|(script, result)| self.take_result(script, pass, result));
    }

    /// Runs scripts until the runs end or something needs attention.
    fn advance(&mut self, band: &Band, progress: &mut Progress, pass: &mut Pass<'_>) -> Halt {
        let timed = self.schedules.profile.is_some();
        let is_plain = pass.unsettled.is_empty() && !pass.paused && !timed;
        while !progress.runs.is_empty() {
            if is_plain && progress.row == 0 && band.roll.has_call_at(progress.runs.start) {
                let call = (pass.beat, pass.dt);
                match self.call_roll(&band.roll, &mut progress.runs, call, &mut pass.ran) {
                    Some(result) => return Halt::Script(result),
                    None => continue,
                }
            }
            let run = band.runs[progress.runs.start];
            let (lane, rows) =
                (&pass.lanes[run.kind.index()], run.start.max(progress.row)..run.end);
            if pass.admits(lane) {
                // Only a call that is really made ends a batch. Vacant rows come and go unseen.
                let is_due = |row| {
                    lane.column
                        .header(row)
                        .is_some_and(|it| it.marks() & pass.beat.gate().bits() != 0)
                };
                if !pass.unsettled.is_empty() && !lane.is_local && rows.clone().any(is_due) {
                    return Halt::BatchEnded;
                }
                let (runner, dt) = (&*lane.runner, pass.dt);
                let scripts = |world: &mut Self, ran: &mut u32| runner.run(world, rows, dt, ran);
                let result = if timed {
                    self.timed((run.kind, lane.info), pass.beat, &mut pass.ran, scripts)
                } else {
                    scripts(self, &mut pass.ran)
                };
                if let Some(result) = result {
                    return Halt::Script(result);
                }
            }
            (progress.runs.start, progress.row) = (progress.runs.start + 1, 0);
        }
        Halt::Finished
    }

    /// Brings the bits that the passes read into line with the script's status. They close at
    /// once, but open only between passes: a script that becomes ready does not join a running one.
    pub(in crate::kernel) fn refresh_gates(&mut self, script: ComponentId) {
        if let Some(&record) = self.record(script) {
            self.refresh_gates_of(script, &record);
        }
    }

    #[inline(always)]
    pub(super) fn refresh_gates_of(&mut self, script: ComponentId, record: &Record) {
        let status = record.status;
        let ready = status
            & (Status::ENABLE_DELIVERED | Status::DISABLE_PENDING | Status::DESTROYED)
            == Status::ENABLE_DELIVERED
            && !self.holds(record);
        let mut gates = Marks::empty();
        gates.set(Marks::STEPS, ready);
        gates.set(Marks::UPDATES, ready && status.contains(Status::STARTED));
        if self.schedules.in_pass && ready {
            self.schedules.held_back.push(script);
        } else if let Some(header) = self.header_of(record) {
            header.set_marks(header.marks() & !Marks::GATES.bits() | gates.bits());
        }
    }
}
