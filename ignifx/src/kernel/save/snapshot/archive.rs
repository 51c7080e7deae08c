//! The history in a save game.
//!
//! Each frame is the body of a save, written as its difference from the next newer one. Frames give
//! signals and made assets by their numbers in a *cast*, which the save holds as ordinary values. So
//! they stay the same ones as the loaded game's, and a frame can pass from save to save unread.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::delta;
use super::game::log_change;
use super::history::{Kept, Moment};
use crate::assets::{AnyAsset, await_saved, lend_made, met_made};
use crate::capture::{
    Bytes, Capture, Change, ChangeKind, Data, Loader, Saver, Tolerance, impossible,
};
use crate::kernel::save::state::{GameState, Purpose};
use crate::kernel::world::{SurvivingSignals, numbered_signals, reuse_signals};
use crate::{Result, Signal, World};

#[derive(Capture)]
struct Saved {
    /// A list of [`Cast`]s.
    casts: Data,
    /// Newest first.
    frames: Vec<Frame>,
}

#[derive(Capture, Clone)]
struct Cast {
    signals: Vec<Signal>,
    assets: Vec<AnyAsset>,
}

#[derive(Capture)]
struct Frame {
    frame: u64,
    seconds: f64,
    cast: usize,
    delta: Bytes,
}

/// The frames that a loaded game came with.
pub(super) struct Archive {
    casts: Vec<Cast>,
    frames: Vec<Frame>,
    tolerance: Tolerance,
    /// How many deltas have been applied, and the body that they give.
    cursor: RefCell<(usize, Vec<u8>)>,
    logged: RefCell<FxHashSet<Change>>,
}

impl Archive {
    /// It is quickest from the newest frame to the oldest, as rewinding goes.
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

    /// It runs game code, so it needs a guard.
    pub(super) fn read(&self, at: usize, world: &World) -> Result<GameState> {
        let Cast { signals, assets } = &self.casts[self.frames[at].cast];
        let mut loader = Loader::new(world, self.tolerance);
        reuse_signals(signals, &mut loader);
        lend_made(assets, &mut loader);
        let state = Data::decode(&self.body(at)).and_then(|it| GameState::load(&it, &mut loader));
        let changes = loader.into_changes();
        let is_news = |change: &&Change| self.logged.borrow_mut().insert((*change).clone());
        changes.iter().filter(is_news).for_each(log_change);
        state.map_err(|error| error.at(place(self.frames[at].frame)))
    }
}

fn place(frame: u64) -> String {
    format!("frame {frame} of the history")
}

/// The last `seconds` of the world's history, or `Null` if that is nothing. It needs a guard.
pub(super) fn save(
    world: &World,
    seconds: f32,
    surviving: &SurvivingSignals,
    saver: &mut Saver,
) -> Result<Data> {
    let history = &world.saving.history;
    if history.saved_past(seconds).next().is_none() {
        return Ok(Data::Null);
    }
    // The frames that this process has run share the first cast.
    let (mut own, mut borrowed) = (saver.aside(), Vec::<&Cast>::new());
    own.stays_in_process = true;
    surviving.save(&mut own)?;
    let (mut frames, mut newer) = (Vec::new(), Vec::new());
    for &Moment { frame, seconds, ref state } in history.saved_past(seconds).rev() {
        let (cast, body) = match state {
            Kept::Live(state) => {
                let mut body = Vec::with_capacity(newer.len());
                let saved = state.save(world, Purpose::Loading, &mut own);
                saved.and_then(|it| it.encode(&mut body)).map_err(|it| it.at(place(frame)))?;
                (0, body)
            }
            Kept::Archived(archive, at) => {
                let cast = &archive.casts[archive.frames[*at].cast];
                if borrowed.last().is_none_or(|&last| !std::ptr::eq(last, cast)) {
                    borrowed.push(cast);
                }
                (borrowed.len(), archive.body(*at))
            }
        };
        frames.push(Frame { frame, seconds, cast, delta: Bytes(delta::between(&newer, &body)) });
        newer = body;
    }
    let own = Cast { signals: numbered_signals(&mut own), assets: met_made(&mut own) };
    let casts = Vec::from_iter([own].into_iter().chain(borrowed.into_iter().cloned()));
    let casts = casts.save(saver).map_err(|error| error.at("the history"))?;
    Saved { casts, frames }.save(saver)
}

/// The moments, oldest first, of a game that has run `frames`. Comes after that has been loaded.
pub(super) fn load(data: &Data, frames: u64, loader: &mut Loader) -> Result<Vec<Moment>> {
    let Some(saved) = Option::<Saved>::load(data, loader)? else { return Ok(Vec::new()) };
    if !saved.is_sound(frames) {
        return Err(impossible("a history that no game could have"));
    }
    let casts = match Vec::load(&saved.casts, loader) {
        Ok(casts) => casts,
        Err(error) => {
            let message = format!("the history is dropped: {}", error.message());
            loader.note(ChangeKind::HistoryDropped, message);
            return Ok(Vec::new());
        }
    };
    await_saved(loader);
    let archive = Rc::new(Archive {
        casts,
        frames: saved.frames,
        tolerance: loader.tolerance,
        cursor: RefCell::default(),
        logged: RefCell::new(loader.noted().clone()),
    });
    let moments = archive.frames.iter().enumerate().map(|(at, &Frame { frame, seconds, .. })| {
        Moment { frame, seconds, state: Kept::Archived(archive.clone(), at) }
    });
    Ok(moments.rev().collect())
}

impl Saved {
    fn is_sound(&self, frames: u64) -> bool {
        let casts = self.casts.items().map_or(0, <[_]>::len);
        let is_possible =
            |it: &Frame| it.frame <= frames && it.cast < casts && it.seconds.is_finite();
        let mut deltas = self.frames.iter().map(|it| &it.delta.0);
        self.frames.iter().all(is_possible)
            && self.frames.is_sorted_by(|a, b| a.frame > b.frame && a.seconds >= b.seconds)
            && deltas.try_fold(0, |length, delta| delta::length_after(length, delta)).is_some()
    }
}
