//! What every game has, whatever its features.
//!
//! The kernel's insides are `pub(in crate::kernel)` or less, so the rest of the crate has the API
//! that any other crate has.

mod app;
pub mod assets;
pub mod coroutine;
mod error;
mod handle;
pub mod host;
#[doc(hidden)]
pub mod macro_support;
mod registry;
pub mod reload;
pub mod replay;
mod save;
pub mod scene;
pub mod schema;
mod sealed;
pub mod subsystem;
mod time;
mod world;

pub use app::{App, AppBuilder, Extension, FrameLoop, Lifecycle, Stage, System};
pub use error::{Code, Error, OrFail, Outcome, Result};
pub use handle::{ComponentId, ComponentRef, Entity, EntityRef, Scene};
pub use registry::{Callbacks, Props, Role, TypeInfo};
pub use save::{capture, snapshot};
pub use subsystem::{CaptureReport, Requester, RestoreCause, Subsystem};
pub use time::{Clock, ManualClock, Phase, Time};
pub use world::{
    Application, AsEntity, AsWorld, CallOutcome, Callable, CallableMut, Component, ComponentType,
    Connection, Contact, ContactPhase, Ctx, EntityBuilder, Failure, FailureSource, FrameStats,
    GameSystem, Inactive, Layers, LocalSchedule, Mode, Pose, PoseMut, Random, RandomRange,
    Resource, Script, ScriptTime, Signal, Source, State, Subject, Transform, Uid, Watcher, World,
    events,
};
