//! Declarative game scripting: annotate a struct, load a scene, run it.
//!
//! ```
//! use ignifx::prelude::*;
//!
//! #[script(type_id = "mygame/Spinner")]
//! struct Spinner {
//!     /// Degrees per second.
//!     #[field(default = 90.0)]
//!     speed: f32,
//! }
//!
//! #[script]
//! impl Spinner {
//!     fn update(&mut self, cx: &mut Ctx, dt: f32) {
//!         cx.rotate(Vec3::Y * self.speed * dt);
//!     }
//! }
//!
//! let mut app = App::headless(); // `Spinner` is registered already
//! let top = app.world_mut().spawn("Top");
//! app.world_mut().add(top, Spinner::default())?;
//! for _ in 0..60 {
//!     app.step(1.0 / 60.0)?;
//! }
//! assert!(app.world().pose(top)?.forward().abs_diff_eq(Vec3::X, 1e-4));
//! # Ok::<(), ignifx::Error>(())
//! ```
//!
//! Start from [`macro@script`] for what a game declares, [`Ctx`] and [`World`] for what a script can
//! do, and [`AppBuilder`] for how a game is put together and run.
//!
//! | Feature | Default | Adds |
//! | --- | --- | --- |
//! | `cli` | on | `AppBuilder::run_cli`: `run`, `check`, `fmt` and `schema` |
//! | `window` | on | The window, the renderer, game UI and the inspector |
//! | `physics` | on | Bodies, colliders and contact callbacks |
//! | `dev` | off | The `dev` command, which reloads code and assets as they are edited |
//! | `parallel` | off | Spreading heavy local scripts over the cores |
//! | `wayland` | off | A native Wayland window, in place of XWayland |
//!
//! `docs/compatibility.md` says what later releases keep.

#![warn(
    missing_debug_implementations,
    clippy::exhaustive_enums,
    clippy::exhaustive_structs,
    clippy::missing_errors_doc
)]
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "only for the kernel")]

// Lets this crate use its own macros.
extern crate self as ignifx;

#[macro_use]
mod macros;
#[warn(clippy::disallowed_methods, clippy::disallowed_types)]
mod kernel;
mod platform;

// Subsystems. `.ci/release` builds with `--cfg kernel_only`, so the kernel cannot use them.
#[cfg(any(feature = "physics", feature = "window"))]
#[cfg_attr(not(feature = "window"), expect(dead_code, reason = "materials use the rest"))]
mod asset_reader;
#[cfg(not(kernel_only))]
pub mod driver;
#[cfg(not(kernel_only))]
pub mod input;
#[cfg(any(feature = "physics", feature = "window"))]
pub mod mesh;
#[cfg(feature = "physics")]
pub mod physics;
#[cfg(feature = "window")]
mod render;
#[cfg(not(kernel_only))]
pub mod tween;
#[cfg(feature = "window")]
mod ui;

// Hosts and tools.
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "dev")]
mod dev;
#[cfg(feature = "window")]
mod editor;
mod reloadable;
#[cfg(not(kernel_only))]
mod standard;
#[cfg(feature = "window")]
pub mod window;

pub use capture::Capture;
#[cfg(feature = "cli")]
pub use clap;
pub use coroutine::{Coroutine, CoroutineHandle};
#[cfg(feature = "window")]
pub use egui;
pub use glam;
pub use ignifx_macros::{
    Field, application, asset, component, coroutines, data, game_system, resource, saved, script,
    state,
};
pub use kernel::*;
pub use serde_json;
#[cfg(feature = "window")]
pub use wgpu;

/// What a game's modules import.
#[cfg(not(kernel_only))]
pub mod prelude {
    #[cfg(feature = "window")]
    pub use egui;
    pub use glam::{IVec2, IVec3, Quat, UVec2, UVec3, Vec2, Vec3, Vec4};

    pub use crate::assets::{Asset, AssetFile, AssetOptions, Load, LoadError};
    pub use crate::coroutine::{
        Coroutine, CoroutineHandle, CoroutineReset, Winner, all_of, checkpoint, first_of, promise,
        wait_fixed_update, wait_next_frame, wait_seconds, wait_seconds_realtime, wait_until,
        wait_while,
    };
    pub use crate::driver::FrameDriver;
    pub use crate::input::{Binding, Bindings, CursorMode, Key, MouseButton, PadAxis, PadButton};
    #[cfg(any(feature = "physics", feature = "window"))]
    pub use crate::mesh::Mesh;
    #[cfg(feature = "physics")]
    pub use crate::physics::{
        Axes, BallJoint, BallMotor, BodyType, BoxCollider, CapsuleCollider, CapsuleDirection,
        CharacterController, CylinderCollider, Filter, FixedJoint, HeightfieldCollider, HingeJoint,
        Hit, InlineMaterial, Interpolation, JointBroken, MeshCollider, Motor, PhysicsMaterial,
        PhysicsSettings, Rigidbody, SliderJoint, SphereCollider, SpringJoint, Volume,
    };
    pub use crate::scene::{CheckedScene, LoadOptions, Prefab};
    pub use crate::schema::{Color, Curve, Field, LayerMask, Reflect};
    pub use crate::snapshot::{SaveEvent, SaveSlot, SlotStatus, Snapshot};
    pub use crate::tween::{Ease, Tween, TweenHandle};
    #[cfg(feature = "window")]
    pub use crate::window::{
        AlphaMode, Anchor, Camera, HudPanel, HudText, Light, LightKind, Material, MeshRenderer,
        Model, Projection, Shadows, TextAlign, Texture, Window,
    };
    pub use crate::{
        App, AppBuilder, Callbacks, Capture, Code, Component, ComponentRef, Connection, Contact,
        Ctx, Entity, EntityRef, Error, Field, Inactive, Lifecycle, Mode, OrFail as _, Phase, Pose,
        Props, Result, Scene, Script, Signal, Source, Transform, World, application, asset,
        component, coroutine, coroutines, data, game_system, resource, saved, scene, script, state,
        tween,
    };
}

/// What generated code reaches. No part of the API.
#[doc(hidden)]
pub mod __private {
    pub use ignifx_macros::{check_scene, embedded_files, lower_coroutine};
    pub use inventory;

    pub use crate::coroutine::support as coroutine;
    #[cfg(feature = "dev")]
    pub use crate::dev::Reloadable;
    pub use crate::kernel::macro_support::*;
    #[cfg(not(kernel_only))]
    pub use crate::{driver::capture::NoDriver, tween::macro_support::*};
}
