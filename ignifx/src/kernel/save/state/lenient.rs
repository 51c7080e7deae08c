//! Saving what can be saved of a game, for a hot reload or for edit mode to go back to.
//!
//! Components and resources are written from where they are. A copy of one would run its `Default`
//! and its `Drop`, in a game that has asked for no snapshot.

use std::any::Any;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::in_process::InProcess;
use super::{BUILD, GameState, Obstacle, Purpose, Renames, SavedBuild, ValueType, field_obstacles};
use crate::assets::{AnyAsset, lend_made, met_made};
use crate::capture::Copier;
use crate::capture::{Bytes, Change, Data, Loader, Saver, Tolerance};
use crate::kernel::world::signal::{SIGNAL, for_snapshot};
use crate::kernel::world::{KindId, World, numbered_signals, reuse_signals};
use crate::schema::Schema;
use crate::{Result, Signal};

/// A game by name, encoded, without what could not be saved.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedGame {
    bytes: Bytes,
    /// See [`Saver::lend`]. It is empty if another build can read the game.
    #[serde(skip)]
    lent: Vec<Rc<dyn Any>>,
}

opaque_debug!(SavedGame);

/// What a lenient save is to hold, and what it has had to leave out.
#[derive(Default)]
pub(in crate::kernel) struct Lenient {
    /// Whether it is for edit mode, which takes only entities, schema fields and subsystems.
    pub is_authored: bool,
    /// The types that keep only their signals, and what a scene file would hold.
    pub recreated: Vec<KindId>,
    /// The world's resources that it takes.
    pub resources: Vec<ValueType>,
    pub obstacles: Vec<Obstacle>,
}

impl Lenient {
    pub fn authored() -> Self {
        Self { is_authored: true, ..Self::default() }
    }

    /// Drops the fields that are to start afresh. A resource has no `kind`.
    pub(super) fn trim(&self, fields: &mut Data, schema: &Schema, kind: Option<KindId>) {
        let Data::Record(fields) = fields else { return };
        let field = |key: &str| schema.fields.iter().find(|field| field.key == key);
        if self.is_authored {
            fields.retain(|(key, _)| field(key).is_some());
        } else if kind.is_some_and(|kind| self.recreated.contains(&kind)) {
            fields.retain(|(key, value)| {
                field(key).map_or(value.untag(SIGNAL).is_some(), |it| !it.options.transient)
            });
        }
    }
}

impl World {
    /// During `replace_types`, it takes only what the replaced type has, and the subsystems.
    pub(in crate::kernel) fn save_leniently(&mut self, how: &mut Lenient) -> Result<SavedGame> {
        let mut saver = self.saver();
        saver.stays_in_process = how.is_authored || self.catalog.replacement.is_some();
        saver.lent = saver.stays_in_process.then(Vec::new);
        let save = |world: &mut World| {
            let state = world.capture_without_values(how, &mut saver)?;
            if saver.stays_in_process {
                let tables = state.tables.copy(&mut Copier::whole())?;
                saver.lend(|| InProcess::new(world, tables, how.is_authored));
            }
            state.encode(world, how, saver)
        };
        for_snapshot(|| self.catch_panics(save))
    }

    fn capture_without_values(
        &mut self,
        how: &mut Lenient,
        saver: &mut Saver,
    ) -> Result<GameState> {
        let Lenient { is_authored, resources, obstacles, .. } = how;
        let mut state = self.capture_tables_and_subsystems(obstacles, &mut Copier::whole())?;
        if *is_authored {
            return Ok(state);
        }
        for kind in self.kinds.ids().filter(|&it| !self.stays_in_place(it)) {
            let kind = &self.kinds[kind];
            if kind.column.len() > kind.vacant {
                obstacles.extend(field_obstacles(kind.component_type.value, kind.sort_key()));
            }
        }
        if let Some([old, _]) = self.catalog.replacement {
            let old = self.kinds[old].component_type.rust_type;
            state.connections = self.copy_replaced_connections(saver, obstacles);
            state.coroutines = self.copy_coroutines(Some(old), obstacles, &mut Copier::whole());
        } else {
            *resources = self.resource_types();
            obstacles.extend(resources.iter().flat_map(|&it| field_obstacles(it, it.saved_name())));
            state.connections = self.copy_connections(obstacles);
            state.coroutines = self.copy_coroutines(None, obstacles, &mut Copier::whole());
            state.deferred = self.copy_deferred(obstacles)?;
        }
        Ok(state)
    }

    pub(in crate::kernel) fn load_leniently(
        &mut self,
        saved: &SavedGame,
    ) -> Result<(GameState, Vec<Change>, Rc<Renames>)> {
        let data = super::decode_body(&saved.bytes.0)?;
        self.catch_panics(|world| {
            let mut loader = Loader::new(world, Tolerance::RELOAD);
            loader.lent = &saved.lent;
            let build = SavedBuild::of_save(&data, world);
            let renames = build.renames.clone();
            *loader.shared() = build;
            loader.lent::<Vec<Signal>>().inspect(|signals| reuse_signals(signals, &mut loader));
            loader.lent::<Vec<AnyAsset>>().inspect(|assets| lend_made(assets, &mut loader));
            Ok((GameState::load(&data, &mut loader)?, loader.into_changes(), renames))
        })
    }

    /// What edit mode has saved, in a form that another build can read.
    pub(in crate::kernel) fn export_authored(&mut self, saved: SavedGame) -> Result<SavedGame> {
        if saved.lent.is_empty() {
            return Ok(saved);
        }
        let (state, ..) = self.load_leniently(&saved)?;
        let how = &mut Lenient::authored();
        self.catch_panics(|world| state.encode(world, how, world.saver()))
    }
}

impl GameState {
    fn encode(self, world: &World, how: &mut Lenient, mut saver: Saver) -> Result<SavedGame> {
        let mut body = self.save(world, Purpose::Lenient(how), &mut saver)?;
        if let Data::Record(sections) = &mut body {
            sections.push((BUILD.into(), world.save_manifest()));
        }
        let bytes = body.encode()?;
        let (signals, assets) = (numbered_signals(&mut saver), met_made(&mut saver));
        saver.lend(|| signals);
        saver.lend(|| assets);
        Ok(SavedGame { bytes: Bytes(bytes), lent: saver.lent.unwrap_or_default() })
    }
}
