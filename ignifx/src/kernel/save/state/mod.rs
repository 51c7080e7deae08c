//! The whole game as one value, and putting such a value back.
//!
//! A [`GameState`] mirrors the world's tables, so that copying is quick. What a save game holds is
//! the logical model in `model`, which does not change when those tables do.

mod catalog;
mod closures;
mod columns;
mod entity_packer;
mod entity_rows;
mod expanded;
mod functions;
mod held_handles;
mod in_process;
mod kept;
mod lenient;
mod load;
pub(in crate::kernel) mod model;
mod names;
mod obstacles;
mod packed_sections;
mod persistent;
mod rebuild;
mod replace;
mod save;
mod sections;
mod unchanged;
mod values;
mod watch;

pub(in crate::kernel) use catalog::Catalog;
pub(in crate::kernel) use closures::ClosureName;
pub(in crate::kernel) use columns::{ColumnCopy, ColumnType};
pub(in crate::kernel) use expanded::{coroutines_as_rows, expand};
pub use functions::SavedFn;
pub(in crate::kernel) use functions::{ByItem, Codec, Handler};
pub(in crate::kernel) use lenient::Lenient;
pub use lenient::SavedGame;
pub(in crate::kernel) use load::drop_unknown;
pub(in crate::kernel) use names::{BUILD, FunctionName, Renames, SavedBuild};
pub(in crate::kernel) use obstacles::{Obstacle, field_obstacles};
pub(in crate::kernel) use packed_sections::{decode_body, unpack_sections};
pub(in crate::kernel) use save::{Purpose, StateWriter};
pub(in crate::kernel) use sections::Section;
pub(in crate::kernel) use unchanged::Unchanged;
pub(in crate::kernel) use values::{AnyValue, ValueType, assign_schema_fields, migrate};

/// What generated code calls.
pub(in crate::kernel) mod support {
    pub use super::closures::Site;
    pub use super::functions::{Functions, NoShape, Returns, SavedFnEntry, Takes};
    pub use crate::kernel::save::coroutines::instances::{IsCoroutine, IsNoCoroutine};
}

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::kept::Kept;
use self::sections::Sections;
use crate::capture::Copier;
use crate::coroutine::CapturedCoroutines;
use crate::events::WorldRestored;
use crate::kernel::error::panics::DropPanics;
use crate::kernel::save::sharing::{Key, Values};
use crate::kernel::time::Clocks;
use crate::kernel::world::deferred::SavedDeferred;
use crate::kernel::world::entity::{Interpolated, Tags, Tree, Uids};
use crate::kernel::world::failure::FailureCounts;
use crate::kernel::world::lifecycle::{LifecycleQueues, StackStatus};
use crate::kernel::world::signal::{SavedConnections, for_snapshot};
use crate::kernel::world::storage::{KindId, Record, Serial, Slots};
use crate::kernel::world::{
    Call, Failure, FailureSource, Random, Status, Transform, UpdateOrder, World,
};
use crate::{Callbacks, Capture, ComponentId, RestoreCause, Result, Role};

/// Everything that a game is, between two frames.
pub(in crate::kernel) struct GameState {
    tables: Tables,
    columns: Vec<(KindId, Box<dyn ColumnCopy>)>,
    resources: Vec<AnyValue>,
    connections: SavedConnections,
    coroutines: CapturedCoroutines,
    deferred: Vec<SavedDeferred>,
    parts: Sections,
    /// `None` after a load, since rows and execution orders may have changed.
    timetable: Option<UpdateOrder>,
    /// The types that require something which they did not when the game was saved.
    new_requirements: Vec<(KindId, KindId)>,
    /// The scripts that were disabled for failing, and that the load gives a fresh start.
    revived: Vec<ComponentId>,
}

/// The part that holds none of the game's own types.
struct Tables {
    clocks: Clocks,
    random: Random,
    next_serial: Serial,
    tree: Tree,
    transforms: Vec<Transform>,
    interpolations: Vec<Interpolated>,
    tags: Tags,
    uids: Uids,
    components: Slots<Record>,
    stack_status: StackStatus,
    backlog: LifecycleQueues,
    failure_counts: FxHashMap<ComponentId, FailureCounts>,
    kept: Rc<Kept>,
}

impl GameState {
    /// How many frames the game had run.
    pub fn frame(&self) -> u64 {
        self.tables.clocks.frame_count
    }

    /// It runs the `Default`s of transient fields, which are game code.
    pub fn copy(&self) -> Result<Self> {
        self.copy_with(&mut Copier::whole())
    }

    /// Its keys are those of [`World::capture_with`].
    pub fn copy_with(&self, copier: &mut Copier) -> Result<Self> {
        let columns = self.columns.iter().map(|(kind, column)| {
            Ok((*kind, copier.within(Key::Number(kind.index()), |it| column.copy(it))?))
        });
        let columns = columns.collect::<Result<_>>()?;
        let timetable = |it: &mut Copier| self.timetable.clone().map(|order| order.shared(it));
        Ok(Self {
            columns,
            tables: copier.within(TABLES, |it| self.tables.copy(it))?,
            resources: copier
                .within(RESOURCES, |it| it.pages::<AnyValue>(self.resources.iter()))?,
            connections: copier.within(CONNECTIONS, |it| self.connections.__copy_with(it))?,
            coroutines: copier.within(COROUTINES, |it| self.coroutines.__copy_with(it))?,
            deferred: self.deferred.iter().map(SavedDeferred::copy).collect::<Result<_>>()?,
            parts: copier.within(SUBSYSTEMS, |it| self.parts.copy(it))?,
            timetable: copier.within(TIMETABLE, timetable).transpose()?,
            new_requirements: self.new_requirements.clone(),
            revived: self.revived.clone(),
        })
    }
}

const TABLES: Key = Key::Name("tables");
const MOTION: Key = Key::Name("motion");
const RESOURCES: Key = Key::Name("resources");
const CONNECTIONS: Key = Key::Name("connections");
const COROUTINES: Key = Key::Name("coroutines");
const SUBSYSTEMS: Key = Key::Name("subsystems");
const TIMETABLE: Key = Key::Name("timetable");

impl Tables {
    /// It meets the tables in the order that [`World::copy_tables`] does.
    fn copy(&self, copier: &mut Copier) -> Result<Self> {
        let (transforms, interpolations, backlog) =
            copy_motion((&self.transforms, &self.interpolations, &self.backlog), copier)?;
        Ok(Self {
            clocks: self.clocks.clone(),
            random: self.random.clone(),
            next_serial: self.next_serial,
            tree: self.tree.copy(copier)?,
            transforms,
            interpolations,
            tags: self.tags.copy(copier)?,
            uids: self.uids.copy(copier)?,
            components: self.components.copy(copier)?,
            stack_status: self.stack_status.clone(),
            backlog,
            failure_counts: self.failure_counts.clone(),
            kept: self.kept.clone(),
        })
    }
}

/// The tables that change in most frames. They have a key of their own, so that the others can be seen
/// not to.
fn copy_motion(
    (transforms, interpolations, backlog): (&[Transform], &[Interpolated], &LifecycleQueues),
    copier: &mut Copier,
) -> Result<(Vec<Transform>, Vec<Interpolated>, LifecycleQueues)> {
    copier.within(MOTION, |it| {
        let transforms = it.slice::<Values<_>>(transforms)?;
        Ok((transforms, it.slice::<Values<_>>(interpolations)?, backlog.__copy_with(it)?))
    })
}

impl World {
    /// Copies the game, leaving out what `obstacles` then lists. No callback may be running.
    pub(in crate::kernel) fn capture(
        &mut self,
        obstacles: &mut Vec<Obstacle>,
    ) -> Result<GameState> {
        self.capture_with(obstacles, &mut Copier::whole())
    }

    /// As `capture`, for a frame of the history too. That does not say well what was in its way.
    pub(in crate::kernel) fn capture_with(
        &mut self,
        obstacles: &mut Vec<Obstacle>,
        copier: &mut Copier,
    ) -> Result<GameState> {
        self.list_functions();
        let copy = |world: &mut World| {
            let mut state = world.capture_tables_and_subsystems(obstacles, copier)?;
            state.columns = world.copy_columns(obstacles, copier)?;
            state.resources = copier.within(RESOURCES, |it| world.copy_resources(obstacles, it))?;
            state.connections = world.copy_connections(obstacles);
            if copier.is_sharing() {
                state.connections =
                    copier.within(CONNECTIONS, |it| state.connections.__copy_with(it))?;
            }
            state.coroutines =
                copier.within(COROUTINES, |it| world.copy_coroutines(None, obstacles, it));
            state.deferred = world.copy_deferred(obstacles)?;
            for work in &state.deferred {
                copier.count_saved(|saver| work.save(saver));
            }
            state.timetable =
                Some(copier.within(TIMETABLE, |it| world.schedules.order.clone().shared(it))?);
            Ok(state)
        };
        for_snapshot(|| self.catch_panics(copy))
    }

    fn capture_tables_and_subsystems(
        &mut self,
        obstacles: &mut Vec<Obstacle>,
        copier: &mut Copier,
    ) -> Result<GameState> {
        Ok(GameState {
            // First, since a subsystem may change the world as it is captured.
            parts: copier.within(SUBSYSTEMS, |it| Sections::of(self, obstacles, it))?,
            tables: copier.within(TABLES, |it| self.copy_tables(it))?,
            columns: Vec::new(),
            resources: Vec::new(),
            connections: SavedConnections::default(),
            coroutines: CapturedCoroutines::default(),
            deferred: Vec::new(),
            timetable: None,
            new_requirements: Vec::new(),
            revived: Vec::new(),
        })
    }

    /// `state`, but for the resources that survive a rewind, which are as they are now.
    pub(in crate::kernel) fn rewound(&mut self, mut state: GameState) -> Result<GameState> {
        self.carry_resources_back(&mut state.resources)?;
        Ok(state)
    }

    fn copy_tables(&self, copier: &mut Copier) -> Result<Tables> {
        let (locals, failure_counts) = (self.transforms.locals(), &self.failures.failure_counts);
        let locals = &locals[..locals.len().min(self.tree.nodes.slot_count())];
        copier.count(|| failure_counts.capacity() * size_of::<(ComponentId, FailureCounts)>());
        let (transforms, interpolations, backlog) = copy_motion(
            (locals, &self.current_interpolations(), &self.lifecycle_queues()),
            copier,
        )?;
        Ok(Tables {
            clocks: self.time.clocks.clone(),
            random: self.random.clone(),
            next_serial: self.next_serial,
            tree: self.tree.copy(copier)?,
            transforms,
            interpolations,
            tags: self.tags.copy(copier)?,
            uids: self.uids.copy(copier)?,
            components: self.components.copy(copier)?,
            stack_status: self.stack_status.clone(),
            backlog,
            failure_counts: failure_counts.clone(),
            kept: self.catalog.kept.clone(),
        })
    }

    /// Makes `state` the game. Of game code, it runs only the `Drop`s of what it replaces.
    /// [`announce_restore`](Self::announce_restore) must follow.
    pub(in crate::kernel) fn install(&mut self, state: GameState, cause: RestoreCause) {
        let GameState { tables, columns, resources, connections, deferred, timetable, .. } = state;
        self.install_tables(tables);
        self.install_columns(columns);
        self.install_resources(resources);
        self.install_connections(connections);
        self.install_deferred(deferred);
        match timetable {
            Some(timetable) => self.schedules.order = timetable,
            None => self.rebuild_dispatch(),
        }
        self.restart_change_feed();
        state.parts.restore(self, cause);
        self.install_coroutines(state.coroutines);
        self.catalog.new_requirements = state.new_requirements;
        state.revived.into_iter().for_each(|script| self.reset_failures(script));
    }

    fn install_tables(&mut self, tables: Tables) {
        self.time.clocks = tables.clocks;
        self.random = tables.random;
        self.next_serial = tables.next_serial;
        self.tree = tables.tree;
        self.transforms.replace_all(tables.transforms);
        self.set_interpolations(&tables.interpolations);
        self.tags = tables.tags;
        self.uids = tables.uids;
        self.components = tables.components;
        self.list_uid_holders();
        self.long_lists.clear();
        self.stack_status = tables.stack_status;
        self.set_lifecycle_queues(tables.backlog);
        self.failures.failure_counts = tables.failure_counts;
        self.catalog.kept = tables.kept;
    }

    /// Works out what a save game leaves out, as it follows from the rest.
    fn rebuild_dispatch(&mut self) {
        self.rebuild_schedules();
        for component in self.components_with(Callbacks::ALL).collect::<Vec<_>>() {
            self.refresh_runnable(component);
        }
        self.mark_failed_scripts();
    }

    /// Drops something that a restore has replaced, whose `Drop` may be game code.
    pub(in crate::kernel) fn drop_replaced<T>(&mut self, replaced: T) {
        self.report_drop(|_| drop(replaced));
    }

    pub(in crate::kernel) fn report_drop(&mut self, drop: impl FnOnce(&mut World)) -> bool {
        let panics = DropPanics::collect();
        let outcome = self.catch_panics(|world| {
            drop(world);
            Ok(())
        });
        self.report_drop_panics(panics);
        let failure = outcome.err().map(|it| Failure::new(FailureSource::Callback, "drop", it));
        failure.map(|failure| self.report(failure)).is_none()
    }

    /// Has the game rebuild what is transient, and then gives it what this build adds.
    pub(in crate::kernel) fn announce_restore(&mut self) {
        self.rebuild_transients();
        self.add_given_members();
    }

    /// Has mirrors start again, and then the game rebuild what is transient.
    pub(in crate::kernel) fn rebuild_transients(&mut self) {
        self.emit(WorldRestored {});
        self.tell_restored(self.components_with(Callbacks::ON_RESTORED).collect());
    }

    /// Adds what the types have come to require, and runs the `on_restored` of `listeners`.
    pub(in crate::kernel) fn tell_restored(&mut self, mut listeners: Vec<ComponentId>) {
        self.add_new_requirements();
        self.sort_in_script_order(&mut listeners);
        for listener in listeners {
            // A script that has still to wake will set itself up then.
            let is_plain = self.type_info(listener).is_some_and(|it| it.role == Role::Component);
            let stage = if is_plain { Status::ATTACHED } else { Status::AWOKEN };
            if self.status(listener) & (stage | Status::DESTROYED) == stage {
                self.invoke(listener, Call::OnRestored);
            }
        }
        self.tell_coroutine_resets();
    }

    fn add_new_requirements(&mut self) {
        for (kind, required) in std::mem::take(&mut self.catalog.new_requirements) {
            let (instances, required) =
                (self.instances_of(kind).into_iter(), self.kinds.current(required));
            for entity in Vec::from_iter(instances.filter_map(|it| self.entity_of(it))) {
                if self.is_alive(entity) && self.component_of_kind(entity, required).is_none() {
                    let required = self.kinds[required].component_type;
                    let fields = crate::schema::Value::Record(Vec::new());
                    if let Err(error) = self.add_by_type(entity, required, fields) {
                        let failure = Failure::new(FailureSource::Callback, "requires", error);
                        self.report(failure.on(entity));
                    }
                }
            }
        }
    }
}
