//! The passes that deliver `fixed_update`, `update` and `late_update`.

use super::schedule::{PER_FRAME, Run};
use crate::world::storage::{Link, Marks};
use crate::world::{Call, Status, World};
use crate::{ComponentId, Result};

/// How far a pass has come through one band.
#[derive(Default)]
struct Progress {
    run: usize,
    /// Where to pick up the current run after an interruption.
    row: u32,
}

impl World {
    /// Delivers a per-frame callback in script order, and returns how many scripts got it.
    pub(crate) fn run_pass(&mut self, call: Call<'static>) -> u32 {
        let Some(pass) = PER_FRAME.iter().position(|&bit| bit == call.bit()) else { return 0 };
        if self.schedules.bands[pass].is_empty() {
            return 0;
        }
        let bands = std::mem::take(&mut self.schedules.bands[pass]);
        self.schedules.in_pass = true;
        let (paused, mut ran) = (self.time.is_paused(), 0);
        for band in &bands {
            self.run_band(&band.runs, call, paused, &mut ran);
        }
        if self.is_stand_in() {
            return ran;
        }
        self.schedules.bands[pass] = bands;
        self.schedules.in_pass = false;

        let mut joining = std::mem::take(&mut self.schedules.joining);
        joining.drain(..).for_each(|(kind, row)| self.schedules.add(&self.kinds, kind, row));
        self.schedules.joining = joining;
        while let Some(script) = self.schedules.held_back.pop() {
            self.refresh_gates(script);
        }
        ran
    }

    fn run_band(&mut self, runs: &[Run], call: Call<'static>, paused: bool, ran: &mut u32) {
        let mut progress = Progress::default();
        self.in_pass(|world| {
            loop {
                let outcome = world.guard(|world| {
                    let timed = world.schedules.profile.is_some();
                    let advance =
                        if timed { Self::advance::<true> } else { Self::advance::<false> };
                    Ok(advance(world, runs, &mut progress, call, paused, ran))
                });
                let script = world.running_script();
                world.running = Link::NONE;
                let Some(result) = outcome.unwrap_or_else(|panic| Some(Err(panic))) else { return };
                let Some((script, record)) = script.and_then(|it| Some((it, world.record(it)?)))
                else {
                    return;
                };
                progress.row = record.row + 1;
                world.score(script, (call.name(), None), result);
                world.after_return(script);
            }
        });
    }

    /// Runs scripts until the band ends or one needs attention, whose result is then returned.
    fn advance<const TIMED: bool>(
        &mut self,
        runs: &[Run],
        progress: &mut Progress,
        call: Call<'static>,
        paused: bool,
        ran: &mut u32,
    ) -> Option<Result> {
        for run in &runs[progress.run..] {
            if !paused || run.when_paused {
                let rows = run.start.max(progress.row)..run.end;
                let scripts =
                    |world: &mut Self, ran: &mut u32| run.column.run(world, rows, call, ran);
                let result = if TIMED {
                    self.timed(run.kind, call, ran, scripts)
                } else {
                    scripts(self, ran)
                };
                if result.is_some() {
                    return result;
                }
            }
            *progress = Progress { run: progress.run + 1, row: 0 };
        }
        None
    }

    /// Brings the bits that the passes read into line with the script's status. They close at
    /// once, but open only between passes: a script that becomes ready does not join a running one.
    pub(super) fn refresh_gates(&mut self, script: ComponentId) {
        let status = self.status(script);
        let ready = status & (Status::ENGAGED | Status::OWED_DISABLE | Status::DESTROYED)
            == Status::ENGAGED
            && !self.is_held(script);
        let mut gates = Marks::empty();
        gates.set(Marks::STEPS, ready);
        gates.set(Marks::UPDATES, ready && status.contains(Status::STARTED));
        if self.schedules.in_pass && ready {
            self.schedules.held_back.push(script);
        } else {
            self.update_marks(script, |marks| (marks - Marks::GATES) | gates);
        }
    }
}
