//! Entities, their components, and the calls into them.
//!
//! | Folder | Holds |
//! | --- | --- |
//! | `entity` | The hierarchy, scenes, transforms, names and tags |
//! | `storage` | Component values, in one column for each type |
//! | `access` | Look-ups, queries and calls from one script into another |
//! | `lifecycle` | When `on_attach`, `awake`, `start`, `on_destroy` and the like are due |
//! | `dispatch` | Calling the callbacks, the per-frame ones included |
//! | `signal` | Signals and events |

pub(in crate::kernel) mod access;
mod call;
mod codes;
mod component;
mod contact;
mod coroutine_access;
mod ctx;
pub(in crate::kernel) mod deferred;
mod dispatch;
pub(in crate::kernel) mod entity;
pub mod events;
pub(in crate::kernel) mod failure;
mod forward;
mod guard;
pub(in crate::kernel) mod lifecycle;
mod random;
mod resources;
mod script;
pub(in crate::kernel) mod signal;
mod stats;
pub(in crate::kernel) mod storage;
mod watch;

use std::fmt;
use std::rc::Rc;

pub(in crate::kernel) use access::short_name;
pub use access::{AsEntity, CallOutcome, Callable, CallableMut, Inactive};
pub use call::Call;
pub use component::{
    Application, Component, GameSystem, Local, LocalScript, ReloadHook, Resource, Siblings, State,
};
pub use contact::{Contact, ContactPhase};
pub(in crate::kernel) use coroutine_access::Loan;
pub use ctx::{AsWorld, Ctx};
pub(in crate::kernel) use deferred::Deferred;
pub(in crate::kernel) use dispatch::UpdateOrder;
pub use dispatch::{LocalSchedule, ScriptTime};
pub use entity::{EntityBuilder, Layers, Pose, PoseMut, Transform, Uid};
pub use failure::{Failure, FailureSource};
pub(in crate::kernel) use forward::forward;
pub(in crate::kernel) use guard::install_panic_hook;
pub use lifecycle::Mode;
pub(in crate::kernel) use lifecycle::{LifecycleStage, StackEntry};
pub use random::{Random, RandomRange};
pub use script::Script;
pub(in crate::kernel) use signal::{
    AwaitedSignal, BlockedHolder, BlockedHolders, SurvivingSignals, numbered_signals, reuse_signals,
};
pub use signal::{Connection, Signal, Source, Subject};
pub use stats::FrameStats;
pub(in crate::kernel) use storage::cell::KeyId;
pub use storage::{ComponentType, Registration, Traits};
pub(in crate::kernel) use storage::{KindId, Status};
pub use watch::Watcher;

pub(in crate::kernel) use crate::kernel::error::panics::panic_error;
use crate::kernel::time::{Clock, Phase, Time};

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
    /// Also identifies this world, should game code swap it for another.
    pub(in crate::kernel) key: storage::cell::Key,
    pub(in crate::kernel) kinds: storage::Kinds,
    pub(in crate::kernel) components: storage::Slots<storage::Record>,
    pub(in crate::kernel) long_lists: lifecycle::LongLists,
    pub(in crate::kernel) tree: entity::Tree,
    pub(in crate::kernel) transforms: entity::Transforms,
    interpolations: entity::Interpolations,
    pub(in crate::kernel) tags: entity::Tags,
    pub(in crate::kernel) uids: entity::Uids,
    pub(in crate::kernel) layers: Layers,
    pub(in crate::kernel) next_serial: storage::Serial,
    changes: watch::Changes,

    pub(in crate::kernel) schedules: dispatch::Schedules,
    pub(in crate::kernel) stack_status: lifecycle::StackStatus,
    pending: lifecycle::Pending,
    pending_destroy: lifecycle::PendingDestroy,
    /// The slot of the innermost script on the call stack.
    running: storage::Link,
    nesting: guard::Nesting,
    pub(in crate::kernel) phase: Option<Phase>,

    pub(in crate::kernel) coroutines: crate::coroutine::Scheduler,
    signals: signal::Signals,
    pub(in crate::kernel) deferred: std::collections::VecDeque<Deferred>,
    resources: resources::Resources,
    pub(in crate::kernel) time: Time,
    pub(in crate::kernel) random: Random,
    pub(in crate::kernel) failures: failure::Failures,
    pub(in crate::kernel) stats: stats::Stats,
    pub(in crate::kernel) catalog: crate::kernel::save::state::Catalog,
    pub(in crate::kernel) saving: crate::snapshot::Saving,
    pub(in crate::kernel) states: crate::kernel::app::States,
    pub(in crate::kernel) scene_state: crate::scene::SceneState,
    pub(in crate::kernel) subsystems: crate::kernel::subsystem::Subsystems,
    pub(in crate::kernel) assets: crate::assets::Assets,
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
    pub(in crate::kernel) fn new(seed: u64, clock: Rc<dyn Clock>) -> Self {
        let tree = entity::Tree::new();
        Self {
            stack_status: lifecycle::StackStatus::new(tree.active_scene),
            key: storage::cell::Key::new(),
            kinds: Default::default(),
            components: Default::default(),
            long_lists: Default::default(),
            tree,
            transforms: Default::default(),
            interpolations: Default::default(),
            tags: Default::default(),
            uids: entity::Uids::new(seed),
            layers: Layers::reserved(),
            next_serial: Default::default(),
            changes: Default::default(),
            schedules: Default::default(),
            pending: Default::default(),
            pending_destroy: Default::default(),
            running: storage::Link::NONE,
            nesting: Default::default(),
            phase: None,
            coroutines: Default::default(),
            signals: Default::default(),
            deferred: Default::default(),
            resources: Default::default(),
            time: Time::new(clock),
            random: Random::new(seed),
            failures: failure::Failures { limit: 3, ..Default::default() },
            stats: Default::default(),
            catalog: Default::default(),
            saving: Default::default(),
            states: Default::default(),
            scene_state: Default::default(),
            subsystems: Default::default(),
            assets: crate::assets::Assets::unchecked(Default::default()),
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
