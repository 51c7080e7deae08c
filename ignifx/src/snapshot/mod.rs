//! Snapshots, rewinding and save games.
//!
//! Between frames, [`App`](crate::App) does each at once and returns the outcome. Inside one, the
//! same methods of [`World`] ask for it, and it happens when the frame ends.

mod archive;
mod codes;
mod container;
mod delta;
mod event;
mod files;
mod game;
mod history;
mod identity;
mod listing;
mod requests;
mod sandbox;

pub(crate) use container::{Container, MAX_LENGTH};
pub(crate) use delta::{read_number, write_number};
pub use event::SaveEvent;
pub(crate) use files::DiskOutcome;
pub use game::{ChangedCoroutines, LoadPolicy, LoadReport};
pub(crate) use listing::Listing;
pub(crate) use sandbox::Sandbox;

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

use self::history::{History, Moment};
use crate::capture::{Capture, Data};
use crate::world::{GameState, KeyId, Obstacle, Purpose};
use crate::{Code, Error, Result, World};

/// The whole game at one moment, in memory. Clones share it.
///
/// It belongs to the app that made it. To move a game elsewhere, save it.
///
/// ```
/// use ignifx::prelude::*;
///
/// let mut app = App::headless();
/// let hero = app.world_mut().spawn("Hero");
/// let checkpoint = app.snapshot()?;
///
/// app.world_mut().destroy(hero);
/// app.step(0.02)?;
/// app.restore(&checkpoint)?;
/// assert!(app.world().is_alive(hero));
/// # Ok::<(), ignifx::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot(Rc<Taken>);

struct Taken {
    origin: KeyId,
    /// Empty until the frame in which it was asked for has ended.
    contents: OnceCell<Result<Contents>>,
}

struct Contents {
    state: GameState,
    /// The history as it was, so that a restored game can rewind as the first one could.
    past: Vec<Moment>,
}

impl Snapshot {
    /// How many frames the game had run; `None` if it has yet to be taken, or could not be.
    pub fn frame(&self) -> Option<u64> {
        self.0.contents.get()?.as_ref().ok().map(|it| it.state.frame())
    }

    fn pending(world: &World) -> Self {
        Self(Rc::new(Taken { origin: world.key_id(), contents: OnceCell::new() }))
    }

    fn contents(&self, world: &World) -> Result<&Contents> {
        let refuse = |why| Err(Error::new(Code::FOREIGN_SNAPSHOT, why));
        match self.0.contents.get() {
            _ if !world.has_key(&self.0.origin) => {
                refuse("this snapshot is of another app; carry a game across with `save_to_bytes`")
            }
            None => refuse("this snapshot is only taken when its frame ends"),
            Some(contents) => contents.as_ref().map_err(Error::clone),
        }
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("frame", &self.frame()).finish()
    }
}

/// Who wants the game put back.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Asker {
    /// The program around the game, which will run the same frames again.
    Host,
    /// The game itself, whose player goes on to a new future.
    Game,
}

/// How many frames of which recording have been played.
#[derive(Clone, Copy, Capture)]
pub(crate) struct Cue {
    pub(crate) recording: u64,
    pub(crate) frames: u64,
}

/// What a world keeps about saving. The state hash covers none of it.
#[derive(Default)]
pub(crate) struct Saving {
    requests: Vec<requests::Request>,
    pub(crate) history: History,
    pub(crate) files: files::SaveFiles,
    pub(crate) game_id: Option<String>,
    /// The last frame that has been run before, by a game that the host has since put back.
    resimulating_until: u64,
    /// How many restores and loads there have been.
    pub(crate) replacements: u64,
    /// Where in a recording the game is, if only that has driven it.
    pub(crate) cue: Option<Cue>,
}

impl World {
    /// Whether this frame has been run before: the host has gone back with
    /// [`App::restore`](crate::App::restore) or [`App::rewind`](crate::App::rewind), and is catching
    /// up. Hold back sounds and other effects outside the game while it is.
    pub fn is_resimulating(&self) -> bool {
        let time = self.time();
        // The count rises part of the way through a frame.
        let frame = time.frame_count() + u64::from(!time.has_advanced());
        frame <= self.saving.resimulating_until
    }

    fn capture_whole(&mut self) -> Result<GameState> {
        let mut obstacles = Vec::new();
        let state = self.capture(&mut obstacles)?;
        Obstacle::refuse(&obstacles).map(|()| state)
    }

    fn capture_with_past(&mut self) -> Result<Contents> {
        let past = self.saving.history.past().cloned().collect();
        Ok(Contents { state: self.capture_whole()?, past })
    }

    pub(crate) fn snapshot_now(&mut self) -> Result<Snapshot> {
        let (snapshot, contents) = (Snapshot::pending(self), self.capture_with_past()?);
        snapshot.0.contents.get_or_init(|| Ok(contents));
        Ok(snapshot)
    }

    pub(crate) fn restore_now(&mut self, snapshot: &Snapshot, asker: Asker) -> Result {
        let Contents { state, past } = snapshot.contents(self)?;
        let state = self.guard(|_| state.copy())?;
        self.go_back_to(state, asker, |history| history.replace(past.clone()));
        Ok(())
    }

    fn go_back_to(&mut self, state: GameState, asker: Asker, follow: impl FnOnce(&mut History)) {
        self.saving.resimulating_until = match asker {
            Asker::Host => self.saving.resimulating_until.max(self.time().frame_count()),
            Asker::Game => 0,
        };
        self.replace_game(state, asker, follow);
    }

    /// `follow` brings the history to the same point, before any script can look at it.
    fn replace_game(&mut self, state: GameState, asker: Asker, follow: impl FnOnce(&mut History)) {
        self.keep_edits();
        self.saving.replacements += 1;
        self.install(state, asker == Asker::Game);
        self.report_drop(|world| follow(&mut world.saving.history));
        self.announce_restore();
    }

    /// Ends a teardown, while there are still error handlers to tell of a destructor's panic.
    pub(crate) fn drop_game_values(&mut self) {
        self.clear_history();
        self.drop_pending_work();
        self.drop_game_resources();
    }

    /// The game by name, in the form that is equal for equal games.
    pub(crate) fn comparable_state(&mut self) -> Result<Data> {
        let state = self.capture_whole()?;
        self.save_state(&state, Purpose::Comparing)
    }
}
