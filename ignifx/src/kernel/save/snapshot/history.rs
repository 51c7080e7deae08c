//! The last seconds of the game, frame by frame.

use std::collections::{VecDeque, vec_deque};
use std::rc::Rc;

use super::archive::Archive;
use crate::capture::{Capture, Data, Loader, Saver};
use crate::kernel::save::state::GameState;
use crate::kernel::time::TOLERANCE;
use crate::{
    CaptureReport, Code, Error, Failure, FailureSource, Requester, RestoreCause, Result, Subsystem,
    World,
};

/// The least that a frame counts for, so that frames which take no time cannot fill the memory.
const SHORTEST_FRAME: f32 = 0.001;

/// The game as one frame left it.
#[derive(Clone)]
pub(in crate::kernel) struct Moment {
    pub(in crate::kernel) frame: u64,
    /// The length of the frames that have been kept, up to this one.
    pub(super) seconds: f64,
    pub(super) state: Kept,
}

#[derive(Clone)]
pub(super) enum Kept {
    Live(Rc<GameState>),
    /// By its place in a save that has been loaded. It is only read if the game goes back to it.
    Archived(Rc<Archive>, usize),
}

impl Moment {
    fn is(&self, other: &Self) -> bool {
        match (&self.state, &other.state) {
            (Kept::Live(a), Kept::Live(b)) => Rc::ptr_eq(a, b),
            (Kept::Archived(a, _), Kept::Archived(b, _)) => {
                Rc::ptr_eq(a, b) && self.frame == other.frame
            }
            _ => false,
        }
    }
}

#[derive(Default)]
pub(in crate::kernel) struct History {
    /// The seconds that the builder asked for.
    pub(in crate::kernel) built_reach: f32,
    /// What the game has asked for in their place, which is saved with it.
    asked_reach: Option<f32>,
    /// The inspector's, which the game knows nothing of.
    inspected_reach: f32,
    /// The seconds of it that save games carry, if not all.
    pub(in crate::kernel) saved_reach: Option<f32>,
    /// Oldest first.
    pub(in crate::kernel) moments: VecDeque<Moment>,
    /// How many of the newest have been rewound past. They stay, for scrubbing, until the game
    /// moves on.
    ahead: usize,
    /// Why the last frame could not be kept, which has been reported.
    pub(in crate::kernel) complaint: Option<String>,
}

impl History {
    #[inline]
    fn games_reach(&self) -> f32 {
        self.asked_reach.unwrap_or(self.built_reach)
    }

    #[inline]
    fn reach(&self) -> f32 {
        self.games_reach().max(self.inspected_reach)
    }

    #[inline]
    pub(in crate::kernel) fn is_on(&self) -> bool {
        self.reach() > 0.0
    }

    pub(in crate::kernel) fn set_inspected_reach(&mut self, seconds: f32) {
        self.inspected_reach = seconds;
        self.trim();
    }

    /// From the oldest moment to the one that the game is at.
    pub(super) fn past(&self) -> vec_deque::Iter<'_, Moment> {
        self.moments.range(..self.moments.len() - self.ahead)
    }

    /// The last `seconds` of the [past](Self::past), without what only the inspector keeps.
    pub(super) fn saved_past(&self, seconds: f32) -> impl DoubleEndedIterator<Item = &Moment> {
        let reach = seconds.min(self.games_reach());
        let count = if reach > 0.0 { self.frames_in(reach) + 1 } else { 0 };
        self.past().skip(self.past().len().saturating_sub(count))
    }

    pub(super) fn replace(&mut self, past: Vec<Moment>) {
        self.ahead = 0;
        self.moments = past.into();
        self.trim();
    }

    /// The fewest frames back that took `seconds`, or more than there are.
    pub(super) fn frames_in(&self, seconds: f32) -> usize {
        let now = self.past().next_back().map_or(0.0, |it| it.seconds);
        let then = now - f64::from(seconds.max(0.0)) * (1.0 - TOLERANCE);
        self.past().len().saturating_sub(self.moments.partition_point(|it| it.seconds <= then))
    }

    /// Makes `state` the newest, in place of any that are no older.
    fn push(&mut self, state: GameState, delta: f32) {
        self.moments.truncate(self.moments.len() - std::mem::take(&mut self.ahead));
        while self.moments.pop_back_if(|it| it.frame >= state.frame()).is_some() {}
        let before = self.moments.back().map_or(0.0, |it| it.seconds);
        let seconds = before + f64::from(delta.max(SHORTEST_FRAME));
        let (frame, state) = (state.frame(), Kept::Live(Rc::new(state)));
        self.moments.push_back(Moment { frame, seconds, state });
        self.trim();
    }

    /// Has the game be at `moment`, and keeps those after it.
    fn go_to(&mut self, moment: &Moment) {
        match self.moments.iter().rev().position(|it| it.is(moment)) {
            Some(position) => self.ahead = position,
            None => self.replace(vec![moment.clone()]),
        }
    }

    fn trim(&mut self) {
        if self.is_on() {
            let kept = self.frames_in(self.reach()) + 1;
            self.moments.drain(..self.past().len().saturating_sub(kept));
        } else {
            self.ahead = 0;
            self.moments.clear();
        }
    }
}

impl World {
    /// Keeps a snapshot of each frame of the last `seconds`, for [`rewind`](Self::rewind). At 0, the
    /// default, nothing is kept. The setting is saved and restored with the game.
    ///
    /// They are seconds of the player's time, whatever the time scale. Frames in which time is
    /// paused are not kept and do not count, and any other counts as a millisecond at least.
    ///
    /// Save games carry these frames, which makes them slower to write: see
    /// [`AppBuilder::save_history`](crate::AppBuilder::save_history).
    ///
    /// ```
    /// let mut app = ignifx::App::headless();
    /// app.world_mut().keep_history(2.0);
    /// for _ in 0..100 {
    ///     app.step(0.1)?;
    /// }
    /// assert_eq!(app.world().history_len(), 20);
    /// app.rewind(5)?;
    /// assert_eq!(app.time().frame_count(), 95);
    /// # Ok::<(), ignifx::Error>(())
    /// ```
    pub fn keep_history(&mut self, seconds: f32) {
        self.saving.history.asked_reach = Some(seconds);
        self.report_drop(|world| world.saving.history.trim());
    }

    /// Forgets the frames kept so far, so that no rewind goes back past a checkpoint or the start
    /// of a level. The frame that is running is the first to be kept.
    pub fn clear_history(&mut self) {
        self.report_drop(|world| world.saving.history.replace(Vec::new()));
    }

    /// Forgets the frames that only the inspector keeps.
    pub(in crate::kernel) fn clear_inspected_history(&mut self) {
        let saved = self.saving.history.saved_past(f32::INFINITY).cloned().collect();
        self.report_drop(|world| world.saving.history.replace(saved));
    }

    /// How many frames can be rewound now.
    pub fn history_len(&self) -> usize {
        self.saving.history.past().len().saturating_sub(1)
    }

    /// How many seconds can be rewound now.
    pub fn history_seconds(&self) -> f32 {
        let mut past = self.saving.history.past();
        past.next().zip(past.next_back()).map_or(0.0, |(a, b)| (b.seconds - a.seconds) as f32)
    }

    pub(super) fn record_history(&mut self) {
        // Dropping the oldest snapshot is game code too.
        let recorded = self.guard(|world| {
            let (state, delta) = (world.capture_whole()?, world.time().unscaled_delta_time());
            world.saving.history.push(state, delta);
            Ok(())
        });
        let complaint = recorded.as_ref().err().map(ToString::to_string);
        let is_news = complaint.is_some() && complaint != self.saving.history.complaint;
        if let (Err(error), true) = (recorded, is_news) {
            self.saving.history.complaint = complaint;
            self.report(Failure::new(FailureSource::Save, "history", error));
        }
    }

    /// The moment `frames` before the last frame's, or else the oldest.
    pub(super) fn look_back(&self, frames: usize) -> Result<(Moment, usize)> {
        let frames = frames.min(self.history_len());
        let moment = self.saving.history.past().nth_back(frames).ok_or_else(|| {
            let message = "no frame has been kept to rewind to; turn that on with `keep_history`";
            Error::new(Code::NO_HISTORY, message)
        })?;
        Ok((moment.clone(), frames))
    }

    /// `remake` makes the new game of the old one.
    pub(super) fn scrub_to(
        &mut self,
        moment: &Moment,
        requester: Requester,
        remake: fn(&mut World, &GameState) -> Result<GameState>,
    ) -> Result {
        let past = match &moment.state {
            Kept::Live(state) => state.clone(),
            Kept::Archived(archive, at) => {
                let state = self.guard(|world| archive.read(*at, world));
                Rc::new(state.inspect_err(|_| self.forget_up_to(moment))?)
            }
        };
        let state = self.guard(move |world| remake(world, &past))?;
        self.go_back_to(state, requester, |history| history.go_to(moment));
        Ok(())
    }

    /// Gives up a frame that this build cannot read, so that the next rewind stops short of it.
    fn forget_up_to(&mut self, moment: &Moment) {
        let later = self.saving.history.past().filter(|it| it.frame > moment.frame);
        let later = later.cloned().collect();
        self.report_drop(|world| world.saving.history.replace(later));
    }

    pub(in crate::kernel) fn rewind_now(&mut self, frames: usize) -> Result<usize> {
        let (moment, frames) = self.look_back(frames)?;
        self.scrub_to(&moment, Requester::Host, |_, past| past.copy()).map(|()| frames)
    }
}

/// What the game has given to `keep_history`.
#[derive(Default)]
pub(in crate::kernel) struct AskedReach(Option<f32>);

impl Subsystem for History {
    const NAME: &'static str = "historySeconds";
    type State = AskedReach;

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<AskedReach> {
        Ok(AskedReach(world.saving.history.asked_reach))
    }

    fn restore(saved: AskedReach, world: &mut World, cause: RestoreCause) -> Result {
        if cause != RestoreCause::Stop {
            world.saving.history.asked_reach = saved.0;
        }
        Ok(())
    }
}

impl Capture for AskedReach {
    fn copy(&self) -> Result<Self> {
        Ok(Self(self.0))
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        self.0.filter(|_| !saver.is_for_comparing).save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        Capture::load(data, loader).map(Self)
    }
}
