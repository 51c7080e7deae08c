//! Entities, their components, and the lifecycle.

mod access;
mod authored;
mod call;
mod codes;
mod component;
mod contact;
mod ctx;
mod deferred;
mod entity;
pub mod events;
mod failure;
mod forward;
mod guard;
mod lender;
mod lifecycle;
mod local;
mod part;
mod random;
mod resources;
mod script;
mod signal;
pub(crate) mod snapshot;
mod stats;
mod storage;
mod watch;

use std::fmt;
use std::rc::Rc;

pub(crate) use access::short_name;
pub use access::{AsEntity, Inactive};
pub(crate) use authored::Authored;
pub use call::Call;
pub use component::{Application, Component, GameSystem, ReloadHook, Resource, State};
pub use contact::{Contact, ContactPhase};
pub use ctx::Ctx;
pub(crate) use deferred::Deferred;
pub use entity::{EntityBuilder, Layers, Pose, PoseMut, Transform, Uid};
pub(crate) use failure::ErrorHandler;
pub use failure::{Failure, FailureSource};
pub(crate) use forward::forward;
pub(crate) use guard::install_panic_hook;
pub(crate) use lender::Loan;
pub(crate) use lifecycle::{Floor, Level};
pub use lifecycle::{LocalSchedule, Mode, ScriptTime};
pub use local::{Local, LocalScript};
pub(crate) use part::{Part, PartType};
pub use random::{Random, RandomRange};
pub use script::Script;
pub(crate) use signal::{
    AwaitedSignal, Sleeper, Sleepers, SurvivingSignals, lend_signals, met_signals,
};
pub use signal::{Connection, Signal, Source, Subject};
pub(crate) use snapshot::{
    AnyValue, Extent, GameState, Obstacle, Purpose, SavedFn, Transplant, drop_unknown,
    field_obstacles,
};
pub use stats::FrameStats;
pub(crate) use storage::cell::KeyId;
pub use storage::{ComponentType, Registration, Traits};
pub(crate) use storage::{KindId, Status};
pub use watch::Watcher;

pub(crate) use crate::error::panics::panic_error;
use crate::time::{Clock, Phase, Time};

/// Everything in a running game: entities, components, resources and time.
///
/// An [`App`](crate::App) owns one. Systems get it as `&mut World`, and scripts through their
/// [`Ctx`], which dereferences to it.
///
/// ```
/// use ignifx::prelude::*;
///
/// #[component]
/// struct Health {
///     #[field(default = 100)]
///     points: i32,
/// }
///
/// let mut app = App::headless();
/// let world = app.world_mut();
/// let hero = world.spawn("Hero");
/// world.add(hero, Health::default())?;
/// for (_, health) in world.query_mut::<Health>() {
///     health.points -= 10;
/// }
/// assert_eq!(world.get::<Health>(hero).map(|it| it.points), Some(90));
/// # Ok::<(), ignifx::Error>(())
/// ```
pub struct World {
    key: storage::cell::Key,
    pub(crate) kinds: storage::Kinds,
    components: storage::Slots<storage::Record>,
    shortcuts: lifecycle::Shortcuts,
    tree: entity::Tree,
    transforms: entity::Transforms,
    glides: entity::Glides,
    tags: entity::Tags,
    uids: entity::Uids,
    pub(crate) layers: Layers,
    next_serial: storage::Serial,
    changes: watch::Changes,

    pub(crate) schedules: lifecycle::Schedules,
    pub(crate) standing: lifecycle::Standing,
    pending: lifecycle::Pending,
    doomed: lifecycle::Doomed,
    /// The slot of the innermost script on the call stack.
    running: storage::Link,
    nesting: guard::Nesting,
    pub(crate) phase: Option<Phase>,

    pub(crate) coroutines: crate::coroutine::Scheduler,
    signals: signal::Signals,
    deferred: deferred::Queue,
    resources: resources::Resources,
    time: Time,
    random: Random,
    pub(crate) failures: failure::Failures,
    pub(crate) stats: stats::Stats,
    pub(crate) catalog: snapshot::Catalog,
    pub(crate) saving: crate::snapshot::Saving,
    quit_requested: bool,
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("frame", &self.time.frame_count())
            .field("entities", &self.entity_count())
            .field("mode", &self.mode())
            .finish_non_exhaustive()
    }
}

impl World {
    pub(crate) fn new(seed: u64, clock: Rc<dyn Clock>) -> Self {
        let tree = entity::Tree::new();
        Self {
            standing: lifecycle::Standing::new(tree.active_scene),
            key: storage::cell::Key::new(),
            kinds: Default::default(),
            components: Default::default(),
            shortcuts: Default::default(),
            tree,
            transforms: Default::default(),
            glides: Default::default(),
            tags: Default::default(),
            uids: entity::Uids::new(seed),
            layers: Layers::reserved(),
            next_serial: Default::default(),
            changes: Default::default(),
            schedules: Default::default(),
            pending: Default::default(),
            doomed: Default::default(),
            running: storage::Link::NONE,
            nesting: Default::default(),
            phase: None,
            coroutines: Default::default(),
            signals: Default::default(),
            deferred: Default::default(),
            resources: Default::default(),
            time: Time::new(clock),
            random: Random::new(seed),
            failures: Default::default(),
            stats: Default::default(),
            catalog: Default::default(),
            saving: Default::default(),
            quit_requested: false,
        }
    }

    /// The game's clocks.
    #[inline]
    pub fn time(&self) -> &Time {
        &self.time
    }

    /// The game's clocks, to pause or scale them.
    pub fn time_mut(&mut self) -> &mut Time {
        &mut self.time
    }

    /// The app's seeded random generator.
    pub fn random(&self) -> &Random {
        &self.random
    }

    pub(crate) fn seed(&self) -> u64 {
        self.uids.seed()
    }

    /// The phase that is running. `late_update` and the flushes lie between phases.
    pub fn phase(&self) -> Option<Phase> {
        self.phase
    }

    /// Asks the app to stop after this frame.
    pub fn quit(&mut self) {
        self.quit_requested = true;
    }

    /// Whether [`quit`](Self::quit) has been called, for a loop of your own to check.
    pub fn quit_requested(&self) -> bool {
        self.quit_requested
    }
}
