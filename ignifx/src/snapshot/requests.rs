//! What the game asks for in the middle of a frame, and the events that answer it.

use std::path::PathBuf;

use super::{Asker, LoadPolicy, LoadReport, Snapshot};
use crate::{Error, Failure, FailureSource, Result, Source, World};

pub(super) enum Request {
    Take(Snapshot),
    Restore(Snapshot),
    Rewind(Result<Snapshot>),
    #[cfg(feature = "window")]
    Show(Snapshot),
    Save(PathBuf),
    Load(PathBuf, LoadPolicy),
}

/// The event that follows a [`World::save_game`] that worked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameSaved {
    /// The file.
    pub path: PathBuf,
}

/// The event that follows a [`World::load_game`] that worked. The loaded game gets it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameLoaded {
    /// The file.
    pub path: PathBuf,
    /// What did not come back as it was saved.
    pub report: LoadReport,
}

/// The event that follows a [`World::save_game`] that failed. With no subscriber, the error is
/// reported as a failure of the game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SaveFailed {
    /// The file, which is as it was.
    pub path: PathBuf,
    /// Why.
    pub error: Error,
}

/// The event that follows a [`World::load_game`] that failed, and left the game as it was. With no
/// subscriber, the error is reported as a failure of the game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadFailed {
    /// The file.
    pub path: PathBuf,
    /// Why.
    pub error: Error,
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
        let target = self.look_back(frames).map(|(snapshot, _)| snapshot);
        self.saving.requests.push(Request::Rewind(target));
    }

    /// When this frame ends, goes to a snapshot of the history and pauses there.
    #[cfg(feature = "window")]
    pub(crate) fn show_past(&mut self, snapshot: Snapshot) {
        // Or this frame would join the history, and push out the oldest.
        self.time_mut().pause();
        self.saving.requests.push(Request::Show(snapshot));
    }

    /// Saves the game when this frame ends. [`GameSaved`] or [`SaveFailed`] follows.
    pub fn save_game(&mut self, path: impl Into<PathBuf>) {
        self.saving.requests.push(Request::Save(path.into()));
    }

    /// Loads a game when this frame ends. [`GameLoaded`] or [`LoadFailed`] follows.
    pub fn load_game(&mut self, path: impl Into<PathBuf>) {
        self.load_game_with(path, LoadPolicy::default());
    }

    /// As [`load_game`](Self::load_game), with a policy for what has changed since the save.
    pub fn load_game_with(&mut self, path: impl Into<PathBuf>, policy: LoadPolicy) {
        self.saving.requests.push(Request::Load(path.into(), policy));
    }

    /// Serves what was asked for between frames, and gives an empty history its first entry.
    #[inline]
    pub(crate) fn before_frame(&mut self) {
        self.serve_requests();
        if self.saving.history.is_on() && self.saving.history.snapshots.is_empty() {
            self.record_history();
        }
    }

    /// Keeps the frame in the history, unless it is about to be undone, and serves its requests.
    #[inline]
    pub(crate) fn after_frame(&mut self) {
        self.report_uncaptured();
        let is_rewind = |request: &Request| matches!(request, Request::Rewind(Ok(_)));
        if self.saving.history.is_on()
            && !self.time().is_paused()
            && !self.saving.requests.iter().any(is_rewind)
        {
            self.record_history();
        }
        self.serve_requests();
    }

    /// What these lead the game to ask for waits for the next boundary.
    #[inline]
    fn serve_requests(&mut self) {
        if !self.saving.requests.is_empty() {
            std::mem::take(&mut self.saving.requests)
                .into_iter()
                .for_each(|it| self.serve_request(it));
        }
    }

    fn serve_request(&mut self, request: Request) {
        let (name, outcome) = match request {
            Request::Take(snapshot) => {
                let state = snapshot.0.state.get_or_init(|| self.capture_whole());
                ("snapshot", state.as_ref().map(drop).map_err(Error::clone))
            }
            Request::Restore(snapshot) => ("restore", self.restore_now(&snapshot, Asker::Game)),
            Request::Rewind(to) => ("rewind", to.and_then(|it| self.scrub_to(&it, Asker::Game))),
            #[cfg(feature = "window")]
            Request::Show(past) => {
                ("timeline", self.scrub_to(&past, Asker::Game).map(|()| self.time_mut().pause()))
            }
            Request::Save(path) => match self.save_now(&path) {
                Ok(()) => return self.emit(GameSaved { path }),
                Err(error) => {
                    ("save_game", self.emit_or_return(error, |error| SaveFailed { path, error }))
                }
            },
            Request::Load(path, policy) => match self.load_now(&path, policy, Asker::Game) {
                Ok(report) => return self.emit(GameLoaded { path, report }),
                Err(error) => {
                    ("load_game", self.emit_or_return(error, |error| LoadFailed { path, error }))
                }
            },
        };
        if let Err(error) = outcome {
            self.report(Failure::new(FailureSource::Save, name, error));
        }
    }

    /// Emits the event for an error, or gives the error back if nobody would hear it.
    fn emit_or_return<E: 'static>(
        &mut self,
        error: Error,
        event: impl FnOnce(Error) -> E,
    ) -> Result {
        if self.connection_count(Source::<E>::event()) == 0 {
            return Err(error);
        }
        self.emit(event(error));
        Ok(())
    }
}

crate::world::forward! {
    fn rewind(frames: usize);
    fn save_game(path: impl Into<PathBuf>);
    fn load_game(path: impl Into<PathBuf>);
    fn load_game_with(path: impl Into<PathBuf>, policy: LoadPolicy);
}
