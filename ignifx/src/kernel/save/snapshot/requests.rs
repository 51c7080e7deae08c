//! Saves, loads and rewinds that are requested during a frame, and served when it ends.

use std::path::PathBuf;

use super::target::Target;
use super::{HistoryFrame, LoadPolicy, LoadReport, Requester, SaveEvent, Snapshot, slots};
use crate::capture::Data;
use crate::{Code, Error, Failure, FailureSource, Result, Source, World};

/// Serving a request runs callbacks, which may make more. This limits the rounds of that.
const MAX_ROUNDS: usize = 8;

pub(super) enum Request {
    Take(Snapshot),
    Restore(Snapshot),
    Rewind(Result<HistoryFrame>),
    Show(HistoryFrame),
    /// With a slot's summary.
    Write(Target, Result<Data>),
    Load(PathBuf, LoadPolicy),
    LoadSlot(String, LoadPolicy),
}

impl World {
    /// Takes a snapshot when this frame ends. Keep it in a `survives_restore` resource.
    pub fn snapshot(&mut self) -> Snapshot {
        let snapshot = Snapshot::pending(self);
        self.saving.requests.push(Request::Take(snapshot.clone()));
        snapshot
    }

    /// Goes back to `snapshot` when this frame ends.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.saving.requests.push(Request::Restore(snapshot.clone()));
    }

    /// When this frame ends, goes back to `frames` before it began, or as far as the
    /// [history](Self::keep_history) reaches. Asked for in every frame, it plays the game backwards
    /// at that many times its speed. A `survives_rewind` resource stays as it is.
    pub fn rewind(&mut self, frames: usize) {
        let target = self.frame_before(frames).map(|(frame, _)| frame);
        self.saving.requests.push(Request::Rewind(target));
    }

    /// As [`rewind`](Self::rewind), by the fewest frames that took `seconds`.
    pub fn rewind_seconds(&mut self, seconds: f32) {
        self.rewind(self.saving.history.frames_in(seconds));
    }

    /// When this frame ends, goes to a frame of the history and pauses there.
    pub(in crate::kernel) fn show_past(&mut self, frame: HistoryFrame) {
        // Or this frame would join the history, and push out the oldest.
        self.time_mut().pause();
        self.saving.requests.push(Request::Show(frame));
    }

    /// Saves the game as this frame leaves it. A [`SaveEvent`] follows once it is on disk, which in a
    /// large game is [some frames later](crate::AppBuilder::background_saves). If the game has a
    /// [save folder](Self::save_folder), `path` starts from it and cannot leave it.
    pub fn save_game(&mut self, path: impl Into<PathBuf>) {
        self.saving.requests.push(Request::Write(Target::File(path.into()), Ok(Data::Null)));
    }

    /// Loads a game when this frame ends. A [`SaveEvent`] follows.
    pub fn load_game(&mut self, path: impl Into<PathBuf>) {
        self.load_game_with(path, LoadPolicy::default());
    }

    /// As [`load_game`](Self::load_game), with a policy for what has changed since the save.
    pub fn load_game_with(&mut self, path: impl Into<PathBuf>, policy: LoadPolicy) {
        self.saving.requests.push(Request::Load(path.into(), policy));
    }

    /// Serves what was asked for between frames, and gives an empty history its first entry.
    #[inline]
    pub(in crate::kernel) fn before_frame(&mut self) {
        self.serve_requests();
        if self.saving.history.is_on() && self.saving.history.frames.is_empty() {
            self.record_history();
        }
    }

    /// Keeps the frame in the history, unless it is about to be undone, and serves its requests.
    #[inline]
    pub(in crate::kernel) fn after_frame(&mut self) {
        self.report_uncaptured();
        self.advance_saves();
        let is_rewind = |request: &Request| matches!(request, Request::Rewind(Ok(_)));
        let is_kept = self.saving.history.is_on()
            && !self.time().is_paused()
            && !self.saving.requests.iter().any(is_rewind);
        if is_kept {
            self.record_history();
        }
        let before = (self.saving.replacements, self.saving.background.asked);
        self.serve_requests();
        // A rewind to this frame must bring the event that the game now waits for.
        let is_waiting = self.saving.background.asked != before.1;
        if is_kept && is_waiting && self.saving.replacements == before.0 {
            self.keep_frame();
        }
    }

    /// Serves the queue until it is empty, since a snapshot cannot hold a pending request.
    #[inline]
    pub(in crate::kernel) fn serve_requests(&mut self) {
        if !self.saving.requests.is_empty() {
            self.serve_in_rounds();
        }
    }

    fn serve_in_rounds(&mut self) {
        for _ in 0..MAX_ROUNDS {
            let round = std::mem::take(&mut self.saving.requests);
            round.into_iter().for_each(|it| self.serve_request(it));
        }
        if !std::mem::take(&mut self.saving.requests).is_empty() {
            let message = format!(
                "`on_restored` or a handler of `SaveEvent` has asked for another save, load or \
                 rewind {MAX_ROUNDS} times in a row; the last is dropped"
            );
            let error = Error::new(Code::REQUEST_LOOP, message);
            self.report(Failure::new(FailureSource::Save, "request", error));
        }
    }

    /// Serves only the saves and deletions, when the game is quitting.
    pub(in crate::kernel) fn serve_last_saves(&mut self) {
        self.saving.background.from = None;
        self.finish_saves();
        let requests = std::mem::take(&mut self.saving.requests).into_iter();
        requests
            .filter(|it| matches!(it, Request::Write(..)))
            .for_each(|it| self.serve_request(it));
    }

    /// Reports the saves that were requested during teardown, which is too late.
    pub(in crate::kernel) fn refuse_late_saves(&mut self) {
        for request in std::mem::take(&mut self.saving.requests) {
            let Request::Write(target, _) = request else { continue };
            let done = if matches!(target, Target::Deletion(_)) { "deleted" } else { "written" };
            let undone = format!("{} is not {done}", target.describe());
            let message = format!(
                "{undone}, since the game was being torn down; to save on quitting, ask in the \
                 `on_suspended` of an app's system"
            );
            let error = Error::new(Code::SAVE_TOO_LATE, message);
            self.report(Failure::new(FailureSource::Save, target.method(), error));
        }
    }

    fn serve_request(&mut self, request: Request) {
        let (name, outcome) = match request {
            Request::Take(snapshot) => {
                let contents = snapshot.0.contents.get_or_init(|| self.capture_with_past());
                ("snapshot", contents.as_ref().map(drop).map_err(Error::clone))
            }
            Request::Restore(snapshot) => ("restore", self.restore_now(&snapshot, Requester::Game)),
            Request::Rewind(to) => (
                "rewind",
                to.and_then(|it| self.restore_frame(&it, Requester::Game, World::rewound)),
            ),
            Request::Show(past) => {
                let shown = self.restore_frame(&past, Requester::Game, |_, past| Ok(past));
                ("timeline", shown.map(|()| self.time_mut().pause()))
            }
            Request::Write(target, summary) => return self.serve_write(&target, summary),
            Request::Load(path, policy) => {
                self.finish_saves();
                let bytes = self.read_script_save(&path);
                let loaded = bytes.and_then(|it| self.load_bytes_now(&it, policy, Requester::Game));
                let loaded = loaded.map_err(|error| error.at(path.display()));
                ("load_game", self.emit_loaded(path, None, loaded))
            }
            Request::LoadSlot(name, policy) => {
                self.finish_saves();
                let loaded = self.load_slot_now(&name, policy, Requester::Game);
                ("load_slot", self.emit_loaded(slots::path_of(&name), Some(name), loaded))
            }
        };
        if let Err(error) = outcome {
            self.report(Failure::new(FailureSource::Save, name, error));
        }
    }

    fn serve_write(&mut self, target: &Target, summary: Result<Data>) {
        if self.goes_to_background(target) {
            if let Err(error) = self.begin_write(target, summary) {
                self.answer(target, Err(target.blame(error)));
            }
            return;
        }
        self.finish_saves();
        let outcome = match target {
            Target::Slot(name) => self.save_slot_now(name, summary, Requester::Game),
            Target::Deletion(name) => self.delete_slot_now(name, Requester::Game),
            _ => self.write_script_save(&target.path()),
        };
        self.answer(target, outcome);
    }

    /// Tells the game what has come of a write.
    pub(super) fn answer(&mut self, target: &Target, outcome: Result) {
        if let Some(Err(error)) = target.event(outcome).map(|it| self.emit_save_event(it)) {
            self.report(Failure::new(FailureSource::Save, target.method(), error));
        }
    }

    fn emit_loaded(
        &mut self,
        path: PathBuf,
        slot: Option<String>,
        outcome: Result<LoadReport>,
    ) -> Result {
        self.emit_save_event(match outcome {
            Ok(report) => SaveEvent::Loaded { path, slot, report },
            Err(error) => SaveEvent::LoadFailed { path, slot, error },
        })
    }

    /// Emits the event. If it is a failure and has no subscriber, returns the error instead.
    fn emit_save_event(&mut self, event: SaveEvent) -> Result {
        if let Some(error) = event.error() {
            if self.connection_count(Source::<SaveEvent>::event()) == 0 {
                return Err(error.clone());
            }
            tracing::warn!(target: "ignifx", "{error}");
        }
        self.emit(event);
        Ok(())
    }
}

crate::kernel::world::forward! {
    fn rewind(frames: usize);
    fn rewind_seconds(seconds: f32);
    fn save_game(path: impl Into<PathBuf>);
    fn load_game(path: impl Into<PathBuf>);
    fn load_game_with(path: impl Into<PathBuf>, policy: LoadPolicy);
}
