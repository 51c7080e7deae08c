//! Saves that go on behind the game, and when it hears of them.
//!
//! That must not depend on the speed of the machine. So an answer is given after a time that follows
//! from the game's size, and waits for its job if that is late. The answers that are still to come are
//! part of the game's state, so a snapshot or a save from that time gives them in the same frame.

use super::draft::Draft;
use super::job::{self, Job, Outcome, Stage};
use super::jobs::MAX_SNAPSHOTS;
use super::save_file::{self, Label};
use super::target::Target;
use super::{access, copies};
use crate::capture::{Data, Unhashed};
use crate::kernel::error::panics::Contained;
use crate::kernel::save::state::ValueType;
use crate::{
    App, AppBuilder, Capture, CaptureReport, Failure, FailureSource, Lifecycle, Requester,
    RestoreCause, Result, Subsystem, World,
};

// Recordings depend on these numbers, apart from the first, which they hold.

/// The [size](World::save_size) from which saves go to the background.
const LARGE: u64 = 4_000;
/// So many frames of the history count for the size as much as the game does.
const FRAMES_PER_GAME: u64 = 25;
/// The seconds that are allowed for compressing, writing and syncing.
const DISK_SECONDS: f32 = 0.5;
const LONGEST_WAIT: f32 = 60.0;
/// The most and the least that a frame counts for.
const LONGEST_FRAME: f32 = 1.0 / 60.0;
const SHORTEST_FRAME: f32 = 0.001;
/// How many entities and components a frame is taken to encode, and how many of the history's if that
/// lets it keep pace with the game.
const ROWS_PER_FRAME: f32 = 5_000.0;
const PAST_ROWS_PER_FRAME: f32 = 20_000.0;

pub(in crate::kernel) struct Background {
    /// The size from which saves go to the background, if any do.
    pub from: Option<u64>,
    /// In the order asked.
    answers: Vec<Answer>,
    /// How many writes have been begun.
    pub(super) asked: u64,
}

impl Default for Background {
    fn default() -> Self {
        Self { from: Some(LARGE), answers: Vec::new(), asked: 0 }
    }
}

/// A [`SaveEvent`](super::SaveEvent) that is still to come.
#[derive(Capture, Clone)]
pub(in crate::kernel) struct Answer {
    target: Target,
    /// How many frames the game had run when it first asked.
    frame: u64,
    /// How many requests share it.
    times: u16,
    /// If it takes turns, they run only once it is the first.
    seconds_left: f32,
    /// Whether it has been given before, and the game has then rewound to where it waited for it.
    is_repeat: bool,
    #[capture(rename = "error")]
    outcome: Outcome,
}

impl Answer {
    /// A repeat has no write left to wait for, and must hold up none.
    fn takes_turns(&self) -> bool {
        !self.target.is_resource() && !self.is_repeat
    }
}

impl Background {
    /// The places of the answers that take turns.
    fn in_turn(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.answers.len()).filter(|&at| self.answers[at].takes_turns())
    }
}

impl World {
    /// The game's entities and components, and how many frames of history its save has.
    fn save_extent(&self) -> (u64, u64) {
        let frames = self.saving.history.saved_past(self.saved_seconds()).count();
        ((self.tree.nodes.len() + self.components.len()) as u64, frames as u64)
    }

    fn save_size(&self) -> u64 {
        let (rows, frames) = self.save_extent();
        rows + rows * frames / FRAMES_PER_GAME
    }

    /// Whether the game can count on more frames.
    fn is_going_on(&mut self) -> bool {
        *self.wanted_lifecycle() != Lifecycle::Suspended && !self.quit_requested()
    }

    pub(super) fn goes_to_background(&mut self, target: &Target) -> bool {
        let is_wanted = match target {
            // It is quick, but must wait its turn.
            Target::Deletion(_) => self.saving.background.in_turn().next().is_some(),
            // No save could hold the answer.
            Target::File(path) if path.to_str().is_none() => false,
            _ => self.saving.background.from.is_some_and(|from| self.save_size() >= from),
        };
        is_wanted && self.is_going_on()
    }

    /// Begins a save of the game or a deletion. An error is one that the disk has no part in.
    pub(super) fn begin_write(&mut self, target: &Target, summary: Result<Data>) -> Result {
        let (summary, mut job) = (summary?, self.job_for(target)?);
        if let Target::Deletion(_) = target {
            self.queue(job, DISK_SECONDS);
            return Ok(());
        }
        let draft = Contained::new(Box::new(Draft::of(self, self.saved_seconds())?));
        let label = match target {
            Target::Slot(name) => {
                access::stamped(Label { name: Some(name.clone()), summary, ..Label::default() })
            }
            _ => Label::default(),
        };
        job.stage = Stage::Encoding(draft, label);
        let (rows, past) = self.save_extent();
        let (rows, past) = (rows as f32, past as f32);
        let per_game = rows / ROWS_PER_FRAME;
        let frames = per_game + past * per_game.clamp(0.25, 1.0).max(rows / PAST_ROWS_PER_FRAME);
        self.queue(job, ((frames + 1.0) * LONGEST_FRAME + DISK_SECONDS).min(LONGEST_WAIT));
        Ok(())
    }

    /// As [`begin_write`](Self::begin_write), for a resource that has been saved as `body`.
    pub(super) fn begin_resource(
        &mut self,
        (target, of): (&Target, ValueType),
        label: Label,
        body: Data,
    ) -> Result {
        let mut job = self.job_for(target)?;
        // A write of the same type that is under way has checked the file already.
        let has_checked = |it: &Job| it.target == *target && it.resource == Some(of.rust_type);
        self.finish_jobs(|it| it.target == *target && !has_checked(it));
        let check = |old: &[u8]| self.check_resource(of, old);
        if !self.saving.jobs.any(has_checked)
            && let Err(error) = copies::check_replaceable(&job.path, check)
        {
            job.stage = Stage::Ended(Err(error));
        } else {
            let (path, label) = (job.path.clone(), access::stamped(label));
            let write = move || job::write_copy(&path, &label, (save_file::RESOURCE, &body));
            job.stage = Stage::Writing(self.saving.jobs.worker.start(write));
            job.resource = Some(of.rust_type);
        }
        self.queue(job, DISK_SECONDS);
        Ok(())
    }

    fn job_for(&mut self, target: &Target) -> Result<Job> {
        let (name, path, moment) = match target {
            Target::File(path) => {
                let (name, path) = self.saving.files.begin_script_save(path)?;
                (name, path, None)
            }
            _ => {
                let (folder, moment) = self.begin_access()?;
                (target.path(), folder.join(target.path()), moment)
            }
        };
        let (target, frame, outcome) =
            (target.clone(), self.time().frame_count(), Outcome::default());
        let stage = Stage::Deleting;
        Ok(Job {
            target,
            name,
            path,
            frame,
            moment,
            resource: None,
            has_begun: false,
            stage,
            outcome,
        })
    }

    fn queue(&mut self, job: Job, seconds_left: f32) {
        let (target, frame) = (job.target.clone(), job.frame);
        let outcome = self.push_job(job);
        let background = &mut self.saving.background;
        background.asked += 1;
        let waiting = Vec::from_iter(background.in_turn().skip(1));
        if let Some(last) = waiting.last().map(|&at| &mut background.answers[at])
            && last.target == target
            && last.times < u16::MAX
        {
            (last.times, last.outcome) = (last.times + 1, outcome);
            return;
        }
        let answer = Answer { target, frame, times: 1, seconds_left, is_repeat: false, outcome };
        let is_too_many = waiting.len() + 1 >= MAX_SNAPSHOTS && !answer.target.is_resource();
        background.answers.push(answer);
        let first = background.in_turn().next();
        first.filter(|_| is_too_many).into_iter().for_each(|at| self.give_answer(at));
    }

    /// Comes at the end of each frame.
    #[inline]
    pub(super) fn advance_saves(&mut self) {
        if !self.saving.background.answers.is_empty() || !self.saving.jobs.is_idle() {
            self.advance_busy_saves();
        }
    }

    fn advance_busy_saves(&mut self) {
        if !self.is_going_on() {
            return self.finish_saves();
        }
        let passed = self.time().unscaled_delta_time().clamp(SHORTEST_FRAME, LONGEST_FRAME);
        let first = self.saving.background.in_turn().next();
        let answers = &mut self.saving.background.answers;
        let spare = first.map_or(f32::INFINITY, |at| answers[at].seconds_left - DISK_SECONDS);
        for (at, answer) in answers.iter_mut().enumerate() {
            if Some(at) == first || !answer.takes_turns() {
                answer.seconds_left -= passed;
            }
        }
        // A job that waits its turn may yet be replaced by a newer one.
        let answers = &self.saving.background.answers;
        let place = |job: &Job| answers.iter().position(|it| it.outcome.is(&job.outcome));
        let is_due = |job: &Job| place(job).is_none_or(|at| Some(at) == first);
        // One that is late still spreads over a few frames of the disk's time.
        self.advance_jobs(is_due, passed / spare.max(4.0 * passed));
        let is_over = |it: &Answer| it.seconds_left <= 0.0;
        while let Some(at) = self.saving.background.answers.iter().position(is_over) {
            self.give_answer(at);
        }
        self.report_lost_failures();
    }

    /// Ends every write, and gives all the answers now.
    pub(super) fn finish_saves(&mut self) {
        self.finish_writes();
        // Handlers can only queue requests, or write a resource, which outside a frame is at once.
        while !self.saving.background.answers.is_empty() {
            self.give_answer(0);
        }
        self.report_lost_failures();
    }

    fn give_answer(&mut self, at: usize) {
        let Answer { target, times, outcome, .. } = self.saving.background.answers.remove(at);
        self.finish_jobs(|job| job.outcome.is(&outcome));
        outcome.tell();
        let outcome = self.as_recorded(&target, outcome.get());
        (0..times).for_each(|_| self.answer(&target, outcome.clone()));
    }

    /// Reports the failures whose game has been replaced, so that no event will tell of them.
    fn report_lost_failures(&mut self) {
        for (target, outcome) in self.saving.jobs.failures.take() {
            if self.saving.background.answers.iter().any(|it| it.outcome.is(&outcome)) {
                self.saving.jobs.failures.get_mut().push((target, outcome));
            } else if let (false, Err(error)) = (outcome.tell(), outcome.get()) {
                self.report(Failure::new(FailureSource::Save, target.method(), error));
            }
        }
    }
}

impl Subsystem for Background {
    const NAME: &'static str = "saveEvents";
    type State = Unhashed<Vec<Answer>>;

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<Self::State> {
        Ok(Unhashed(Some(world.saving.background.answers.clone()).filter(|it| !it.is_empty())))
    }

    /// After the game's own rewind, both what has come back and what has survived may be waiting.
    fn restore(saved: Self::State, world: &mut World, cause: RestoreCause) -> Result {
        let mut answers = saved.0.unwrap_or_default();
        let is_rewind = matches!(cause, RestoreCause::Rewind | RestoreCause::Load);
        if is_rewind && world.restore_requester() == Requester::Game {
            let mut owed = std::mem::take(&mut world.saving.background.answers);
            owed.retain(|it| !it.is_repeat);
            answers.retain(|a| !owed.iter().any(|b| (a.frame, &a.target) == (b.frame, &b.target)));
            answers.iter_mut().for_each(|it| it.is_repeat = true);
            answers.append(&mut owed);
        }
        // In a forged file it could be anything, and would hold up every later save.
        answers.iter_mut().for_each(|it| it.seconds_left = it.seconds_left.min(LONGEST_WAIT));
        world.saving.background.answers = answers;
        Ok(())
    }
}

impl App {
    /// Waits for the saves that scripts have asked for, and delivers their events now. A test of a
    /// large game calls it before it looks at a file.
    ///
    /// ```
    /// # let folder = std::env::temp_dir().join(format!("ignifx-finish-{}", std::process::id()));
    /// let mut app = ignifx::App::builder().save_folder(&folder).background_saves(true).build()?;
    /// app.world_mut().save_game("auto.save");
    /// app.step(0.02)?;
    /// app.finish_saves()?;
    /// assert!(folder.join("auto.save").is_file());
    /// # std::fs::remove_dir_all(folder).unwrap();
    /// # Ok::<(), ignifx::Error>(())
    /// ```
    ///
    /// # Errors
    /// Only on misuse, as [`step`](Self::step). A save that fails is reported as it would have been.
    pub fn finish_saves(&mut self) -> Result {
        self.between_frames(|world| {
            world.serve_requests();
            world.finish_saves();
            Ok(())
        })
    }
}

impl AppBuilder {
    /// Has every save that a script asks for go on in the background, or none. By default those of a
    /// large game do, and a small game's are on disk when their frame ends.
    pub fn background_saves(self, always: bool) -> Self {
        self.configure(move |world| world.saving.background.from = always.then_some(0))
    }
}
