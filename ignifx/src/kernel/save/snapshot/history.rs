//! The last seconds of the game, frame by frame.

use std::collections::{VecDeque, vec_deque};
use std::rc::Rc;

use super::archive::Archive;
use super::budget::Budget;
use super::live_frame::LiveFrame;
use crate::capture::Unhashed;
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
pub(in crate::kernel) struct HistoryFrame {
    pub frame: u64,
    /// The running total of frame times, up to and including this frame.
    pub(super) seconds: f64,
    pub(super) state: FrameState,
}

#[derive(Clone)]
pub(super) enum FrameState {
    Live(Rc<LiveFrame>),
    /// An index into a loaded save. It is only decoded if the game rewinds to it.
    Archived(Rc<Archive>, usize),
}

impl HistoryFrame {
    fn live(&self) -> Option<&Rc<LiveFrame>> {
        match &self.state {
            FrameState::Live(live) => Some(live),
            FrameState::Archived(..) => None,
        }
    }

    fn is(&self, other: &Self) -> bool {
        match (&self.state, &other.state) {
            (FrameState::Live(a), FrameState::Live(b)) => Rc::ptr_eq(a, b),
            (FrameState::Archived(a, _), FrameState::Archived(b, _)) => {
                Rc::ptr_eq(a, b) && self.frame == other.frame
            }
            _ => false,
        }
    }
}

#[derive(Default)]
pub(in crate::kernel) struct History {
    /// The length from `AppBuilder::keep_history`.
    pub default_length: f32,
    /// The length from `World::keep_history`, which takes precedence and is saved with the game.
    requested_length: Option<f32>,
    /// The length that the inspector's timeline wants. The game cannot observe it.
    timeline_length: f32,
    /// The seconds of it that save games carry, if not all.
    pub saved_length: Option<f32>,
    pub(super) budget: Budget,
    /// Oldest first.
    pub frames: VecDeque<HistoryFrame>,
    /// How many of the newest have been rewound past. They stay, for scrubbing, until the game
    /// moves on.
    ahead: usize,
    /// Why capturing last failed, so that the same error is not reported in every frame.
    pub last_error: Option<String>,
}

impl History {
    #[inline]
    pub fn game_length(&self) -> f32 {
        self.requested_length.unwrap_or(self.default_length)
    }

    #[inline]
    fn length(&self) -> f32 {
        self.game_length().max(self.timeline_length)
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.length() > 0.0
    }

    pub fn set_timeline_length(&mut self, seconds: f32) {
        self.timeline_length = seconds;
        self.trim();
    }

    /// From the oldest frame to the one that the game is at.
    pub(super) fn past(&self) -> vec_deque::Iter<'_, HistoryFrame> {
        self.frames.range(..self.frames.len() - self.ahead)
    }

    /// The last `seconds` of the [past](Self::past), without what only the inspector keeps.
    pub(super) fn saved_past(
        &self,
        seconds: f32,
    ) -> impl DoubleEndedIterator<Item = &HistoryFrame> {
        let length = seconds.min(self.game_length());
        let count = if length > 0.0 { self.frames_in(length) + 1 } else { 0 };
        self.past().skip(self.past().len().saturating_sub(count))
    }

    pub(super) fn replace(&mut self, past: Vec<HistoryFrame>) {
        self.ahead = 0;
        self.frames = past.into();
        self.trim();
    }

    /// The fewest frames back that took `seconds`, or more than there are.
    pub(super) fn frames_in(&self, seconds: f32) -> usize {
        let now = self.past().next_back().map_or(0.0, |it| it.seconds);
        let then = now - f64::from(seconds.max(0.0)) * (1.0 - TOLERANCE);
        self.past().len().saturating_sub(self.frames.partition_point(|it| it.seconds <= then))
    }

    /// How many of the newest frames fit in `bytes`, not counting the oldest of them.
    pub(super) fn frames_within(&self, bytes: u64) -> usize {
        let total = |it: &HistoryFrame| it.live().map_or(0, |it| it.total_bytes);
        let least = self.frames.back().map_or(0, total).saturating_sub(bytes);
        self.frames.len() - self.frames.partition_point(|it| total(it) < least)
    }

    /// Comes after a `push`, when no frame is ahead.
    pub(super) fn keep_newest(&mut self, count: usize) {
        self.frames.drain(..self.frames.len().saturating_sub(count.max(1)));
    }

    /// The one that `frame` will follow, if this process has run it.
    fn live_before(&self, frame: u64) -> Option<Rc<LiveFrame>> {
        self.past().rfind(|it| it.frame < frame)?.live().cloned()
    }

    /// Makes `state` the newest, in place of any that are no older.
    fn push(&mut self, frame: u64, state: LiveFrame, delta: f32) {
        self.frames.truncate(self.frames.len() - std::mem::take(&mut self.ahead));
        while self.frames.pop_back_if(|it| it.frame >= frame).is_some() {}
        let before = self.frames.back().map_or(0.0, |it| it.seconds);
        let seconds = before + f64::from(delta.max(SHORTEST_FRAME));
        let state = FrameState::Live(Rc::new(state));
        self.frames.push_back(HistoryFrame { frame, seconds, state });
        self.trim();
    }

    /// Moves the cursor to `frame`, and keeps the later frames.
    fn go_to(&mut self, frame: &HistoryFrame) {
        match self.frames.iter().rev().position(|it| it.is(frame)) {
            Some(position) => self.ahead = position,
            None => self.replace(vec![frame.clone()]),
        }
    }

    fn trim(&mut self) {
        if self.is_on() {
            let kept = self.frames_in(self.length()) + 1;
            self.frames.drain(..self.past().len().saturating_sub(kept));
        } else {
            self.ahead = 0;
            self.frames.clear();
        }
    }
}

impl World {
    /// Keeps a snapshot of each frame of the last `seconds`, for [`rewind`](Self::rewind). At 0, the
    /// default, nothing is kept. The setting is saved and restored with the game.
    ///
    /// A frame takes only the room of what has changed in it, and all of them stay within a
    /// [budget](crate::AppBuilder::history_budget).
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
        self.saving.history.requested_length = Some(seconds);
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
        if self.keep_frame() {
            self.report_drop(World::keep_history_within_budget);
        }
    }

    /// Adds the game as it is, in place of any earlier copy of this frame. Says whether it could.
    pub(super) fn keep_frame(&mut self) -> bool {
        // Dropping the oldest snapshot is game code too.
        let recorded = self.catch_panics(|world| {
            let (frame, delta) = (world.time().frame_count(), world.time().unscaled_delta_time());
            let before = world.saving.history.live_before(frame);
            let state = LiveFrame::of(world, before.as_deref())?;
            world.saving.history.push(frame, state, delta);
            Ok(())
        });
        let is_kept = recorded.is_ok();
        if let Err(error) = recorded
            && self.saving.history.last_error != Some(error.to_string())
        {
            self.saving.history.last_error = Some(error.to_string());
            self.report_uncaptured();
            if !self.catalog.watch.has_reported(&error) {
                self.report(Failure::new(FailureSource::Save, "history", error));
            }
        }
        is_kept
    }

    /// The frame that is `frames` before the latest, or else the oldest, and how far back it is.
    pub(super) fn frame_before(&self, frames: usize) -> Result<(HistoryFrame, usize)> {
        let frames = frames.min(self.history_len());
        let frame = self.saving.history.past().nth_back(frames).ok_or_else(|| {
            let message = "no frame has been kept to rewind to; turn that on with `keep_history`";
            Error::new(Code::NO_HISTORY, message)
        })?;
        Ok((frame.clone(), frames))
    }

    /// Restores a frame of the history. `remake` gives the state to install, from that frame.
    pub(super) fn restore_frame(
        &mut self,
        frame: &HistoryFrame,
        requester: Requester,
        remake: fn(&mut World, GameState) -> Result<GameState>,
    ) -> Result {
        let past = match &frame.state {
            FrameState::Live(state) => self.catch_panics(|_| state.copy())?,
            FrameState::Archived(archive, at) => {
                let state = self.catch_panics(|world| archive.read(*at, world));
                let state = state.inspect_err(|_| self.forget_up_to(frame))?;
                self.catch_panics(move |_| state.copy())?
            }
        };
        let state = self.catch_panics(move |world| remake(world, past))?;
        self.go_back_to(state, requester, |history| history.go_to(frame))
    }

    /// Drops the frames up to one that this build cannot decode, so that the next rewind works.
    fn forget_up_to(&mut self, frame: &HistoryFrame) {
        let later = self.saving.history.past().filter(|it| it.frame > frame.frame);
        let later = later.cloned().collect();
        self.report_drop(|world| world.saving.history.replace(later));
    }
}

impl Subsystem for History {
    const NAME: &'static str = "historySeconds";
    type State = Unhashed<f32>;

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<Self::State> {
        Ok(Unhashed(world.saving.history.requested_length))
    }

    fn restore(saved: Self::State, world: &mut World, _: RestoreCause) -> Result {
        world.saving.history.requested_length = saved.0;
        Ok(())
    }
}
