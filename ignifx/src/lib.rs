//! Declarative game scripting.

// Lets this crate use its own macros.
extern crate self as ignifx;

mod app;
pub mod assets;
#[cfg(feature = "cli")]
mod cli;
pub mod coroutine;
pub mod driver;
mod error;
mod handle;
pub mod input;
#[cfg(feature = "physics")]
pub mod physics;
mod registry;
pub mod scene;
pub mod schema;
mod support;
mod time;
pub mod tween;
#[cfg(feature = "window")]
pub mod window;
mod world;

pub use app::{App, AppBuilder, Extension, FrameLoop, Lifecycle, Stage, System};
pub use coroutine::{Coroutine, CoroutineHandle};
#[cfg(feature = "window")]
pub use egui;
pub use error::{Code, Error, Outcome, Result};
pub use glam;
pub use handle::{ComponentId, ComponentRef, Entity, EntityRef, Scene};
pub use ignifx_macros::asset;
pub use ignifx_macros::{Field, application, component, resource, script, state, system};
pub use registry::{Callbacks, Migrate, Props, Role, TypeInfo, is_valid_type_id};
pub use time::{Clock, ManualClock, Phase, Time};
pub use world::ContactPhase;
pub use world::ScriptTime;
pub use world::{
    Application, AsEntity, Component, ComponentType, Connection, Contact, Ctx, EntityBuilder,
    Failure, FailureSource, FrameStats, GameSystem, Inactive, Layers, Mode, Pose, PoseMut, Random,
    RandomRange, Resource, Script, Signal, Source, State, Subject, Transform, Uid, Watcher, World,
    events,
};

/// What a game's modules import.
pub mod prelude {
    #[cfg(feature = "window")]
    pub use egui;
    pub use glam::{Quat, Vec2, Vec3, Vec4};

    pub use crate::asset;
    pub use crate::assets::{Asset, AssetFile, AssetOptions, Load, LoadError};
    pub use crate::coroutine;
    pub use crate::coroutine::{
        Coroutine, CoroutineHandle, Winner, all_of, first_of, promise, wait_fixed_update,
        wait_next_frame, wait_seconds, wait_seconds_realtime, wait_until, wait_while,
    };
    pub use crate::driver::FrameDriver;
    pub use crate::input::{Binding, Bindings, CursorMode, Key, MouseButton, PadAxis, PadButton};
    #[cfg(feature = "physics")]
    pub use crate::physics::{
        BodyType, BoxCollider, CapsuleCollider, CharacterController, Filter, Rigidbody,
        SphereCollider, Volume,
    };
    pub use crate::scene;
    pub use crate::scene::{CheckedScene, LoadOptions, Prefab};
    pub use crate::schema::{Color, Curve, Field, LayerMask, Reflect};
    pub use crate::tween;
    pub use crate::tween::{Ease, Tween, TweenHandle};
    #[cfg(feature = "window")]
    pub use crate::window::{
        Anchor, Camera, HudText, Light, Material, Mesh, MeshRenderer, Model, Window,
    };
    pub use crate::{
        App, AppBuilder, Callbacks, Component, ComponentRef, Connection, Contact, Ctx, Entity,
        EntityRef, Lifecycle, Mode, Phase, Result, Scene, Script, Signal, Transform, World,
    };
    pub use crate::{Field, Props, application, component, resource, script, state, system};
}

/// What generated code reaches. No part of the API.
#[doc(hidden)]
pub mod __private {
    pub use ignifx_macros::check_scene;
    pub use ignifx_macros::embedded_files;
    pub use ignifx_macros::lower_coroutine;
    pub use inventory;

    pub use crate::assets::kind::AssetInfo;
    pub use crate::coroutine::support as coroutine;
    pub use crate::scene::checked::support as scene;
    pub use crate::support::*;
    pub use crate::tween::path::FieldPath;
    pub use crate::world::{Call, Registration, Traits};
}
