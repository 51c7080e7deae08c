//! Snapshots, rewinding and save games.
//!
//! Between frames, [`App`](crate::App) does each at once and returns the outcome. Inside one, the
//! same methods of [`World`] ask for it, and it happens when the frame ends.

mod access;
mod app;
mod archive;
mod background;
mod budget;
mod codes;
mod container;
mod copies;
pub(in crate::kernel) mod delta;
mod detached;
mod draft;
mod event;
mod file_names;
mod files;
mod frame_bytes;
mod game;
mod history;
mod identity;
mod job;
mod jobs;
mod listing;
mod live_frame;
mod requests;
mod sandbox;
pub(in crate::kernel) mod save_file;
mod saved_resource;
mod slot;
mod slots;
mod target;
mod trial;

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

pub(in crate::kernel) use background::Background;
pub(in crate::kernel) use container::{Container, MAX_LENGTH};
pub use event::SaveEvent;
pub(in crate::kernel) use files::DiskOutcome;
pub use game::{ChangedCoroutines, LoadPolicy, LoadReport};
pub(in crate::kernel) use listing::Listing;
pub(in crate::kernel) use sandbox::Sandbox;
pub use slot::{SaveSlot, SaveTime, SlotStatus};
pub(in crate::kernel) use trial::read_save_or_text;

pub use super::check::{Finding, PatchCheck, PatchReport, Verdict};

pub(in crate::kernel) use self::history::History;
use self::history::HistoryFrame;
use crate::capture::Capture;
use crate::kernel::save::state::{GameState, Obstacle};
use crate::kernel::world::KeyId;
use crate::{Code, Error, Requester, RestoreCause, Result, World};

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
pub struct Snapshot(Rc<SnapshotInner>);

struct SnapshotInner {
    origin: KeyId,
    /// Empty until the frame in which it was asked for has ended.
    contents: OnceCell<Result<Contents>>,
}

struct Contents {
    state: GameState,
    /// The history as it was, so that a restored game can rewind as the first one could.
    past: Vec<HistoryFrame>,
}

impl Snapshot {
    /// How many frames the game had run; `None` if it has yet to be taken, or could not be.
    pub fn frame(&self) -> Option<u64> {
        self.0.contents.get()?.as_ref().ok().map(|it| it.state.frame())
    }

    fn pending(world: &World) -> Self {
        Self(Rc::new(SnapshotInner { origin: world.key.id(), contents: OnceCell::new() }))
    }

    fn contents(&self, world: &World) -> Result<&Contents> {
        let refuse = |why| Err(Error::new(Code::FOREIGN_SNAPSHOT, why));
        match self.0.contents.get() {
            _ if !world.key.is(&self.0.origin) => {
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

/// How many frames of which recording have been played.
#[derive(Clone, Copy, Capture)]
pub(in crate::kernel) struct ReplayPosition {
    pub recording: u64,
    pub frames: u64,
}

/// What a world keeps about saving. The state hash covers none of it.
#[derive(Default)]
pub(in crate::kernel) struct Saving {
    requests: Vec<requests::Request>,
    pub background: Background,
    jobs: jobs::Jobs,
    pub history: History,
    pub files: files::SaveFiles,
    pub game_id: Option<String>,
    /// Frames up to this one have been run before the host restored or rewound the game.
    resimulating_until: u64,
    pub requester: Requester,
    /// How many restores and loads there have been.
    pub replacements: u64,
    pub input_source: Option<crate::replay::ErasedInputSource>,
    /// The game's position in a recording, as long as nothing else has driven it.
    pub replay_position: Option<ReplayPosition>,
    /// Whether it plays a recording from before tables shrank, whose handles must come out the same.
    pub keeps_peaks: bool,
}

impl World {
    /// Whether this frame has been run before: the host has gone back with
    /// [`App::restore`](crate::App::restore) or [`App::rewind`](crate::App::rewind), and is catching
    /// up. Hold back sounds and other effects outside the game while it is.
    pub fn is_resimulating(&self) -> bool {
        self.current_frame() <= self.saving.resimulating_until
    }

    fn current_frame(&self) -> u64 {
        let time = self.time();
        // The count rises part of the way through a frame.
        time.frame_count() + u64::from(!time.has_advanced())
    }

    /// Whether a recording has driven the game up to now.
    pub fn is_replaying(&self) -> bool {
        self.saving.replay_position.is_some()
    }

    /// Copies the game, and fails if anything had to be left out.
    fn capture_whole(&mut self) -> Result<GameState> {
        let mut obstacles = Vec::new();
        let state = self.capture(&mut obstacles)?;
        Obstacle::refuse(&obstacles).map(|()| state)
    }

    fn capture_with_past(&mut self) -> Result<Contents> {
        let past = self.saving.history.past().cloned().collect();
        Ok(Contents { state: self.capture_whole()?, past })
    }

    fn restore_now(&mut self, snapshot: &Snapshot, requester: Requester) -> Result {
        let Contents { state, past } = snapshot.contents(self)?;
        let state = self.catch_panics(|_| state.copy())?;
        self.go_back_to(state, requester, |history| history.replace(past.clone()))
    }

    fn go_back_to(
        &mut self,
        state: GameState,
        requester: Requester,
        update_history: impl FnOnce(&mut History),
    ) -> Result {
        self.keep_edits()?;
        self.saving.resimulating_until = match requester {
            Requester::Host => self.saving.resimulating_until.max(self.time().frame_count()),
            Requester::Game => 0,
        };
        self.replace_game(state, RestoreCause::Rewind, requester);
        self.announce_game(update_history);
        Ok(())
    }

    /// Installs `state`. [`announce_game`](Self::announce_game) must follow.
    fn replace_game(&mut self, state: GameState, cause: RestoreCause, requester: Requester) {
        self.saving.replacements += 1;
        self.saving.requester = requester;
        self.install(state, cause);
    }

    /// `update_history` runs before any script does, so that none sees a stale history.
    fn announce_game(&mut self, update_history: impl FnOnce(&mut History)) {
        self.report_drop(|world| update_history(&mut world.saving.history));
        self.announce_restore();
    }

    /// The last step of teardown. It runs while error handlers can still report a destructor's
    /// panic.
    pub(in crate::kernel) fn drop_game_values(&mut self) {
        self.clear_history();
        self.drop_pending_work();
        self.drop_game_resources();
    }
}
