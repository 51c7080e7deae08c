//! The history in a save game.
//!
//! Each frame is the body of a save, stored as a delta from the next newer one. Frames refer to
//! signals and runtime-made assets by index into a [`RefTable`], which the save holds as ordinary
//! values. So they resolve to the same objects as in the loaded game, and a frame can be copied
//! from one save to the next without being decoded.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::game::log_change;
use super::history::{FrameState, HistoryFrame};
use super::live_frame::LiveFrame;
use super::{delta, frame_bytes};
use crate::assets::{AnyAsset, await_saved, lend_made, met_made};
use crate::capture::{
    Bytes, Capture, Change, ChangeKind, Data, Loader, Saver, Tolerance, impossible,
};
use crate::kernel::save::state::{GameState, Purpose, SavedBuild, StateWriter};
use crate::kernel::scene::merge::UsedFiles;
use crate::kernel::world::{SurvivingSignals, numbered_signals, reuse_signals};
use crate::{Result, Signal, World};

#[derive(Capture)]
struct SavedHistory {
    /// A list of [`RefTable`]s.
    #[capture(rename = "casts")]
    tables: Data,
    /// Newest first.
    frames: Vec<SavedFrame>,
    files: UsedFiles,
    /// The format version of its deltas, which the first leaves out.
    version: Option<u32>,
}

pub(super) const FROM_OLD_FILES: &str =
    "the history is dropped, since a rewind would undo the edits to levels and prefabs";

#[derive(Capture, Clone)]
struct RefTable {
    signals: Vec<Signal>,
    assets: Vec<AnyAsset>,
    /// The manifest of the build that wrote its frames, if that had other names than the save's.
    build: Option<String>,
}

#[derive(Capture)]
struct SavedFrame {
    frame: u64,
    seconds: f64,
    #[capture(rename = "cast")]
    table: usize,
    delta: Bytes,
}

/// The frames that a loaded game came with.
pub(super) struct Archive {
    tables: Vec<RefTable>,
    /// One for each table.
    builds: Vec<SavedBuild>,
    frames: Vec<SavedFrame>,
    files: UsedFiles,
    tolerance: Tolerance,
    /// How many deltas have been applied, and the body that they give.
    cursor: RefCell<(usize, Vec<u8>)>,
    logged: RefCell<FxHashSet<Change>>,
}

impl Archive {
    /// The bytes of a frame. Going from newer frames to older, as a rewind does, reuses the cursor.
    fn body(&self, at: usize) -> Vec<u8> {
        let (applied, body) = &mut *self.cursor.borrow_mut();
        if *applied > at + 1 {
            (*applied, *body) = Default::default();
        }
        for frame in &self.frames[std::mem::replace(applied, at + 1)..at + 1] {
            *body = delta::apply(body, &frame.delta.0);
        }
        body.clone()
    }

    /// Decodes a frame. That runs game code, so call it within `World::guard`.
    pub(super) fn read(&self, at: usize, world: &World) -> Result<GameState> {
        let RefTable { signals, assets, .. } = &self.tables[self.frames[at].table];
        let mut loader = Loader::new(world, self.tolerance);
        *loader.shared() = self.builds[self.frames[at].table].clone();
        reuse_signals(signals, &mut loader);
        lend_made(assets, &mut loader);
        let state =
            frame_bytes::decode(&self.body(at)).and_then(|it| GameState::load(&it, &mut loader));
        let changes = loader.into_changes();
        let is_new = |change: &&Change| self.logged.borrow_mut().insert((*change).clone());
        changes.iter().filter(is_new).for_each(log_change);
        state.map_err(|error| error.at(place(self.frames[at].frame)))
    }
}

fn place(frame: u64) -> String {
    format!("frame {frame} of the history")
}

/// Saves a history, a frame at a time. That runs game code, so it needs a guard.
pub(super) struct Writer {
    /// Those that are left, oldest first.
    past: Vec<HistoryFrame>,
    /// Frames that this process has run share table 0. Those from an earlier load keep their own.
    own: Saver,
    borrowed: Vec<(Rc<Archive>, usize)>,
    frames: Vec<SavedFrame>,
    /// The last of `frames` that this process has run, or the place of the last in its archive.
    newer: frame_bytes::Frame,
    newer_archived: Option<usize>,
    /// The last live frame that has been begun, its game, and how far that is saved.
    live: Option<(Rc<LiveFrame>, GameState, StateWriter)>,
    /// Whether that is the last of `past`.
    has_begun: bool,
}

impl Writer {
    /// For the last `seconds` of the world's history.
    pub fn new(
        world: &World,
        seconds: f32,
        surviving: &SurvivingSignals,
        saver: &Saver,
    ) -> Result<Self> {
        let past = world.saving.history.saved_past(seconds).cloned().collect();
        let mut own = saver.fork();
        own.stays_in_process = true;
        surviving.save(&mut own)?;
        let (borrowed, frames, newer, newer_archived, live, has_begun) = Default::default();
        Ok(Self { past, own, borrowed, frames, newer, newer_archived, live, has_begun })
    }

    /// An estimate, if a whole game takes so many. It is 0 only at the end.
    pub fn steps_left(&self, per_game: usize) -> usize {
        let begun = self.live.as_ref().filter(|_| self.has_begun);
        let begun = begun.map(|(_, state, writer)| writer.steps_left(state));
        (self.past.len() - usize::from(self.has_begun)) * (per_game + 1) + begun.unwrap_or(0)
    }

    pub fn step(&mut self, world: &World) -> Result {
        let Some(HistoryFrame { frame, seconds, state }) = self.past.last().cloned() else {
            return Ok(());
        };
        let saved = match state {
            FrameState::Live(live) => {
                self.step_live(&live, world).map_err(|it| it.at(place(frame)))?.map(|it| (0, it))
            }
            FrameState::Archived(archive, at) => Some(self.carry_over(archive, at)),
        };
        if let Some((table, delta)) = saved {
            self.frames.push(SavedFrame { frame, seconds, table, delta: Bytes(delta) });
            self.past.pop();
        }
        Ok(())
    }

    /// The frame's last step gives its delta.
    fn step_live(&mut self, live: &Rc<LiveFrame>, world: &World) -> Result<Option<Vec<u8>>> {
        let has_begun = std::mem::replace(&mut self.has_begun, true);
        self.newer_archived = None;
        let Some((newer, state, writer)) = &mut self.live else {
            self.live = Some((live.clone(), live.snapshot()?, StateWriter::for_history()));
            return Ok(None);
        };
        if !has_begun {
            writer.begin_next(live.update(state, newer)?);
            *newer = live.clone();
            return Ok(None);
        }
        let body = writer.step(state, world, &mut Purpose::Loading, &mut self.own)?;
        self.has_begun = body.is_none();
        body.map(|it| self.newer.replace(it)).transpose()
    }

    /// The table and the delta of a frame from an earlier save.
    fn carry_over(&mut self, archive: Rc<Archive>, at: usize) -> (usize, Vec<u8>) {
        let SavedFrame { table, ref delta, .. } = archive.frames[at];
        let last = self.borrowed.last().filter(|it| Rc::ptr_eq(&it.0, &archive));
        let follows = last.is_some() && self.newer_archived.is_some_and(|it| it + 1 == at);
        if last.is_none_or(|it| it.1 != table) {
            self.borrowed.push((archive.clone(), table));
            self.own.shared::<UsedFiles>().0.extend(archive.files.0.iter().cloned());
        }
        (self.newer_archived, self.live) = (Some(at), None);
        let newer = std::mem::take(&mut self.newer);
        let anew = || delta::between(&newer.to_bytes(), &archive.body(at));
        (self.borrowed.len(), if follows { delta.0.clone() } else { anew() })
    }

    /// `Null` if there are no frames.
    pub fn finish(&mut self, saver: &mut Saver) -> Result<Data> {
        let Self { own, borrowed, frames, .. } = self;
        if frames.is_empty() {
            return Ok(Data::Null);
        }
        let files = std::mem::take(own.shared());
        let own = RefTable { signals: numbered_signals(own), assets: met_made(own), build: None };
        let borrowed = borrowed.iter().map(|(archive, at)| archive.tables[*at].clone());
        let tables = Vec::from_iter([own].into_iter().chain(borrowed));
        let tables = tables.save(saver).map_err(|error| error.at("the history"))?;
        // The deltas are moved, since saving would copy them all in one step.
        let frames = frames.drain(..).map(|mut frame| {
            let delta = std::mem::take(&mut frame.delta.0);
            let mut saved = frame.save(saver)?;
            saved
                .get_mut("delta")
                .into_iter()
                .zip([delta])
                .for_each(|it| *it.0 = Data::Bytes(it.1));
            Ok(saved)
        });
        let mut frames = frames.collect::<Result<_>>().map(Data::List)?;
        let mut saved =
            SavedHistory { tables, frames: Vec::new(), files, version: Some(2) }.save(saver)?;
        saved.get_mut("frames").into_iter().for_each(|it| std::mem::swap(it, &mut frames));
        Ok(saved)
    }
}

/// The history, oldest first, of a game that has run `frames`. Call it after loading that game.
pub(super) fn load(data: &Data, frames: u64, loader: &mut Loader) -> Result<Vec<HistoryFrame>> {
    let Some(mut saved) = Option::<SavedHistory>::load(data, loader)? else {
        return Ok(Vec::new());
    };
    if saved.upgrade().is_none() || !saved.is_valid(frames) {
        return Err(impossible("a history that no game could have"));
    }
    if loader.tolerance.merges_files && saved.files.has_changed(loader.world) {
        loader.note(ChangeKind::HistoryDropped, FROM_OLD_FILES.to_owned());
        return Ok(Vec::new());
    }
    let mut tables = match Vec::<RefTable>::load(&saved.tables, loader) {
        Ok(tables) => tables,
        Err(error) => {
            let message = format!("the history is dropped: {}", error.message());
            loader.note(ChangeKind::HistoryDropped, message);
            return Ok(Vec::new());
        }
    };
    await_saved(loader);
    let (world, own) = (loader.world, loader.shared::<SavedBuild>());
    let builds = Vec::from_iter(tables.iter_mut().map(|RefTable { build, .. }| {
        let found = build.as_ref().map_or_else(|| own.clone(), |it| SavedBuild::of_text(it, world));
        *build = found.manifest.as_ref().map(ToString::to_string);
        found
    }));
    let archive = Rc::new(Archive {
        tables,
        builds,
        frames: saved.frames,
        files: saved.files,
        tolerance: loader.tolerance,
        cursor: RefCell::default(),
        logged: RefCell::new(loader.noted.clone()),
    });
    let history = archive.frames.iter().enumerate().map(|(at, saved)| {
        let state = FrameState::Archived(archive.clone(), at);
        HistoryFrame { frame: saved.frame, seconds: saved.seconds, state }
    });
    Ok(history.rev().collect())
}

impl SavedHistory {
    fn upgrade(&mut self) -> Option<()> {
        for frame in self.frames.iter_mut().filter(|_| self.version.is_none()) {
            frame.delta.0 = delta::from_version_1(&frame.delta.0)?;
        }
        Some(())
    }

    fn is_valid(&self, frames: u64) -> bool {
        let tables = self.tables.items().map_or(0, <[_]>::len);
        let is_possible =
            |it: &SavedFrame| it.frame <= frames && it.table < tables && it.seconds.is_finite();
        let mut deltas = self.frames.iter().map(|it| &it.delta.0);
        self.frames.iter().all(is_possible)
            && self.frames.is_sorted_by(|a, b| a.frame > b.frame && a.seconds >= b.seconds)
            && deltas.try_fold(0, |length, delta| delta::length_after(length, delta)).is_some()
    }
}
