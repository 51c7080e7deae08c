//! From a [`GameState`] to the data of a save game, in steps that are short whatever its size.

use std::any::TypeId;
use std::mem::take;

use super::entity_packer::{EntityPacker, PackedEntities};
use super::entity_rows::ENTITIES;
use super::kept::{KEPT, KeptWriter};
use super::model::{SavedFailureCount, SavedResource};
use super::packed_sections::packed;
use super::{GameState, Lenient, Obstacle, Unchanged};
use crate::capture::{Capture, Data, Saver};
use crate::coroutine::RunningWriter;
use crate::kernel::save::coroutines::sources;
use crate::kernel::world::signal::forget_held_signals;
use crate::kernel::world::{KindId, World};
use crate::{Result, TypeInfo};

/// The packed size from which a history does not save an unchanged resource again.
const LARGE_RESOURCE: usize = 16 << 10;

pub(in crate::kernel) enum Purpose<'a> {
    /// A new process must be able to find every type.
    Loading,
    /// Resources at their defaults are left out, since merely reading one makes it.
    Comparing,
    /// It takes what it can, and reads from the world the values that the state has no copy of.
    Lenient(&'a mut Lenient),
}

impl Purpose<'_> {
    pub(super) fn save_fields(
        &mut self,
        (owner, info, kind): (&str, &TypeInfo, Option<KindId>),
        saver: &mut Saver,
        save: impl FnOnce(&mut Saver) -> Result<Data>,
    ) -> Result<Data> {
        let Self::Lenient(how) = self else { return save(saver).map_err(|it| it.at(info.name)) };
        let (mut fields, left_out) = saver.leniently(save).map_err(|it| it.at(info.name))?;
        how.obstacles.extend(left_out.into_iter().map(|error| Obstacle::of_field(owner, error)));
        how.trim(&mut fields, info.schema, kind);
        Ok(fields)
    }
}

impl World {
    pub(in crate::kernel) fn saver(&self) -> Saver {
        let kinds = self.kinds.ids().map(|kind| &self.kinds[kind]);
        let names = kinds.map(|it| (it.component_type.rust_type, it.sort_key().into()));
        Saver::new(names.collect(), self.function_index().by_item.clone())
    }

    /// The form of one of this world's states that the state hash covers. Text in it does not begin
    /// with any of the `stripped` folders.
    pub(in crate::kernel) fn save_for_comparing(
        &mut self,
        state: &GameState,
        stripped: Vec<String>,
    ) -> Result<Data> {
        let mut saver = self.saver();
        saver.stripped = stripped;
        self.catch_panics(|world| state.save(world, Purpose::Comparing, &mut saver))
    }
}

impl GameState {
    /// It runs game code, so it needs a guard.
    pub fn save(&self, world: &World, mut purpose: Purpose, saver: &mut Saver) -> Result<Data> {
        let mut writer = StateWriter::default();
        loop {
            if let Some(body) = writer.step(self, world, &mut purpose, saver)? {
                return Ok(body);
            }
        }
    }
}

#[derive(Default)]
enum Stage {
    #[default]
    Beginning,
    Entities,
    Resources,
    Coroutines(Box<RunningWriter>),
    Deferred,
    Parts(usize),
}

/// A save of one state. Each step must be given the same state, purpose and saver.
#[derive(Default)]
pub(in crate::kernel) struct StateWriter {
    stage: Stage,
    steps: usize,
    entities: PackedEntities,
    /// `None` for the state hash, which leaves kept values out.
    kept: Option<KeptWriter>,
    saved: Saved,
    /// Whether it goes on to other frames of a history.
    is_for_history: bool,
    unchanged: Unchanged,
    /// The coroutines of the last of those, with `Null` for their columns.
    coroutines: Data,
    /// Those of the last that are worth leaving out while they do not change.
    large_resources: Vec<TypeId>,
}

/// The sections so far.
#[derive(Default)]
struct Saved {
    entities: Option<Data>,
    world: Data,
    resources: Data,
    coroutines: Data,
    deferred: Data,
    kept: Option<Data>,
    parts: Vec<(&'static str, Data)>,
}

impl StateWriter {
    pub fn for_history() -> Self {
        Self { is_for_history: true, ..Self::default() }
    }

    /// Goes on from one frame of a history to another. In its body, a column that has not changed may
    /// be `Null`.
    pub fn begin_next(&mut self, unchanged: Unchanged) {
        (self.stage, self.steps, self.unchanged) = (Stage::Beginning, 0, unchanged);
        self.large_resources.retain(|it| self.unchanged.resources.contains(it));
    }

    /// An estimate, and never 0.
    pub fn steps_left(&self, state: &GameState) -> usize {
        let rows = PackedEntities::steps_for(state) + RunningWriter::steps_for(&state.coroutines);
        (rows + state.parts.steps() + 4).saturating_sub(self.steps).max(1)
    }

    /// The last step gives the body. It runs game code, so it needs a guard.
    pub fn step(
        &mut self,
        state: &GameState,
        world: &World,
        purpose: &mut Purpose,
        saver: &mut Saver,
    ) -> Result<Option<Data>> {
        // A save that stays in this process keeps its tables as they are, beside it.
        let has_tables = saver.lent.is_none();
        self.steps += 1;
        match &mut self.stage {
            Stage::Beginning => {
                saver.is_for_hashing = matches!(purpose, Purpose::Comparing);
                // What is not saved again still holds its signals.
                if !self.unchanged.entities
                    && !self.unchanged.coroutines
                    && self.large_resources.is_empty()
                {
                    forget_held_signals(saver);
                }
                let kept = || KeptWriter::new(state.tables.kept.clone());
                self.kept = (!saver.is_for_hashing).then(kept);
                if self.unchanged.entities {
                    let mut packer = EntityPacker::new(
                        (state, world),
                        purpose,
                        &mut self.kept,
                        &mut self.entities,
                    );
                    self.saved.entities = packer.update(&self.unchanged.changed_kinds, saver)?;
                    if self.saved.entities.is_some() {
                        (self.saved.world, self.stage) =
                            (packer.world().save(saver)?, Stage::Resources);
                        return Ok(None);
                    }
                }
                if has_tables {
                    self.entities = PackedEntities::new(state, self.is_for_history, saver);
                }
                self.stage = Stage::Entities;
            }
            Stage::Entities => {
                let mut packer =
                    EntityPacker::new((state, world), purpose, &mut self.kept, &mut self.entities);
                if has_tables {
                    let Some(entities) = packer.step(saver)? else { return Ok(None) };
                    self.saved.entities = Some(entities);
                    self.saved.world = packer.world().save(saver)?;
                } else {
                    self.saved.world = packer.replaced(saver)?.save(saver)?;
                }
                self.stage = Stage::Resources;
            }
            Stage::Resources => {
                self.saved.resources = self.resources((state, world), purpose, saver)?;
                self.stage = if self.unchanged.coroutines {
                    self.saved.coroutines = self.coroutines.clone();
                    Stage::Deferred
                } else {
                    Stage::Coroutines(RunningWriter::new(&state.coroutines, saver).into())
                };
            }
            Stage::Coroutines(writer) => {
                let Some(saved) = writer.step(&state.coroutines, saver)? else { return Ok(None) };
                if self.is_for_history {
                    self.coroutines = without_columns(&saved);
                }
                (self.saved.coroutines, self.stage) = (saved, Stage::Deferred);
            }
            Stage::Deferred => {
                let all = state.deferred.iter().map(|it| it.save(saver)).collect::<Result<_>>()?;
                self.saved.deferred = packed(saver, |saver| Data::List(all).__pack(saver))?;
                let kept = self.kept.take().map(|it| it.finish(has_tables, saver));
                (self.saved.kept, self.stage) = (kept.transpose()?.flatten(), Stage::Parts(0));
            }
            Stage::Parts(step) if *step < state.parts.steps() => {
                self.saved.parts.extend(state.parts.save_step(*step, saver)?);
                *step += 1;
            }
            Stage::Parts(_) => return take(&mut self.saved).finish(state, world, saver).map(Some),
        }
        Ok(None)
    }

    fn resources(
        &mut self,
        (state, world): (&GameState, &World),
        purpose: &mut Purpose,
        saver: &mut Saver,
    ) -> Result<Data> {
        let mut resources: Vec<_> = state.resources.iter().collect();
        if let Purpose::Lenient(how) = purpose {
            resources.extend(how.resources.iter().filter_map(|&it| world.existing_resource(it)));
        }
        resources.sort_unstable_by_key(|resource| resource.value_type.saved_name());
        let mut saved = Vec::new();
        for resource in resources {
            let (of, name) = (resource.value_type, resource.value_type.saved_name());
            let fields = if matches!(purpose, Purpose::Lenient(_))
                || self.kept.as_ref().is_some_and(|kept| kept.has_resource(of))
            {
                let save = |saver: &mut Saver| resource.value.save_value(saver);
                let fields = purpose.save_fields((name, of.info, None), saver, save)?;
                self.kept.iter_mut().for_each(|kept| kept.resource(of, &fields, saver));
                packed(saver, |saver| fields.__pack(saver))?
            } else if self.large_resources.contains(&of.rust_type) {
                Data::Null
            } else {
                let bytes = saver.packed(|it| resource.value.pack_value(it));
                let bytes = bytes.map_err(|it| it.at(of.info.name))?;
                self.large_resources
                    .extend((bytes.len() >= LARGE_RESOURCE).then_some(of.rust_type));
                Data::Bytes(bytes)
            };
            if matches!(purpose, Purpose::Loading) {
                world.check_resource_is_found(of)?;
            }
            let is_left_out = matches!(purpose, Purpose::Comparing) && {
                let mut apart = saver.fork();
                (apart.is_for_hashing, apart.stripped) = (true, saver.stripped.clone());
                packed(&mut apart, |saver| of.fresh().value.pack_value(saver))? == fields
            };
            if !is_left_out {
                saved.push((name.into(), SavedResource::record(of.info.schema_version, fields)));
            }
        }
        Ok(Data::Record(saved))
    }
}

impl Saved {
    fn finish(self, state: &GameState, world: &World, saver: &mut Saver) -> Result<Data> {
        let (tables, has_tables) = (&state.tables, self.entities.is_some());
        // Last, since it goes by the signals that the rest has named.
        let connections = packed(saver, |saver| state.connections.__pack(saver))?;
        let mut sections = vec![("layers", world.layers.all_names().to_vec().save(saver)?)];
        if has_tables {
            sections.extend([
                ("time", tables.clocks.save(saver)?),
                ("random", tables.random.save(saver)?),
                ("standing", tables.stack_status.save(saver)?),
                ("backlog", tables.backlog.save(saver)?),
                ("glides", packed(saver, |saver| tables.interpolations.__pack(saver))?),
                ("strikes", SavedFailureCount::list(&tables.failure_counts).save(saver)?),
            ]);
        }
        sections.extend([
            ("world", self.world),
            ("resources", self.resources),
            ("coroutines", self.coroutines),
            ("deferred", self.deferred),
            ("parts", Data::Record(Vec::new()).with(self.parts)),
            ("connections", connections),
        ]);
        sections.extend(self.entities.map(|it| (ENTITIES, it)));
        sections.extend(self.kept.map(|it| (KEPT, it)));
        sections.extend((!saver.is_for_hashing).then(|| ("sources", sources::used(saver))));
        Ok(Data::Record(Vec::new()).with(sections))
    }
}

fn without_columns(data: &Data) -> Data {
    match data {
        Data::Bytes(_) => Data::Null,
        Data::Record(fields) => {
            Data::Record(fields.iter().map(|it| (it.0.clone(), without_columns(&it.1))).collect())
        }
        other => other.clone(),
    }
}
