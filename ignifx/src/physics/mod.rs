//! Rigid bodies, colliders, characters and contact callbacks, on rapier.
//!
//! Every app has physics while the `physics` feature is on. It starts with the first collider.
//!
//! ```
//! use ignifx::prelude::*;
//!
//! let mut app = App::headless();
//! let world = app.world_mut();
//! let floor = world.spawn("Floor");
//! world.add(floor, BoxCollider { size: Vec3::new(10.0, 1.0, 10.0), ..Default::default() })?;
//! let ball = world.build_entity().position(Vec3::Y * 3.0).spawn()?;
//! world.add(ball, SphereCollider::default())?;
//! world.add(ball, Rigidbody::default())?;
//! for _ in 0..120 {
//!     app.step(1.0 / 60.0)?;
//! }
//! assert!((app.world().world_position(ball)?.y - 1.0).abs() < 0.01);
//! # Ok::<(), ignifx::Error>(())
//! ```

mod bodies;
mod capture;
mod character;
mod codes;
mod colliders;
mod components;
mod contacts;
mod continuous;
mod editing;
mod forces;
mod frame_forces;
mod frames;
mod hooks;
mod joints;
mod kinematic;
mod limits;
mod mass;
mod preview;
mod query;
mod rolling;
mod settings;
mod shrink;
mod simulation;
mod sleep;
mod space;
mod stage;
mod states;
mod step;
mod sweep;
mod teleport;

pub use character::{CharacterController, CharacterMove};
pub(crate) use colliders::sources::Shapes;
pub use colliders::{
    BoxCollider, CapsuleCollider, CapsuleDirection, ColliderOutline, ColliderRole,
    CylinderCollider, HeightfieldCollider, InlineMaterial, MeshCollider, PhysicsDebug,
    PhysicsMaterial, SphereCollider,
};
pub use components::{Axes, BodyType, Interpolation, Rigidbody};
pub use joints::{
    BallJoint, BallMotor, FixedJoint, HingeJoint, JointBroken, JointOutline, JointState, Motor,
    SliderJoint, SpringJoint,
};
pub use query::{Filter, Hit, Volume};
pub use settings::PhysicsSettings;

use self::capture::PhysicsSnapshot;
use self::contacts::Contacts;
use self::preview::Preview;
use self::simulation::{Simulation, with_simulation};
use crate::capture::Copier;
use crate::{
    AppBuilder, CaptureReport, ComponentId, Phase, RestoreCause, Result, Subsystem, System,
    Watcher, World,
};

/// The order of the physics step in [`Phase::FixedUpdate`]. A system with a higher one sees its results.
pub const STEP_ORDER: i32 = 100;

#[derive(Default)]
pub(crate) struct PhysicsState {
    watcher: Option<Watcher>,
    /// Taken from the watcher and not yet acted on.
    changed: Vec<ComponentId>,
    /// Made when the first body or collider appears.
    simulation: Option<Box<Simulation>>,
    contacts: Contacts,
    /// Made by the first query after a sync.
    preview: Option<Box<Preview>>,
}

built_in!(PhysicsState: physics_state, physics_state_mut);

impl Subsystem for PhysicsState {
    const NAME: &'static str = "physics";
    type State = PhysicsSnapshot;

    fn install(app: AppBuilder) -> AppBuilder {
        stage::install(app)
            .system(Phase::FixedUpdate.order(STEP_ORDER), Physics)
            .system(Phase::PreRender.only_in_edit_mode(), editing::report_faults)
    }

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<PhysicsSnapshot> {
        PhysicsSnapshot::of(world, &mut Copier::whole())
    }

    fn __capture_with(
        world: &mut World,
        _: &mut CaptureReport,
        copier: &mut Copier,
    ) -> Result<PhysicsSnapshot> {
        PhysicsSnapshot::of(world, copier)
    }

    fn restore(snapshot: PhysicsSnapshot, world: &mut World, cause: RestoreCause) -> Result {
        match snapshot {
            _ if cause == RestoreCause::Stop => simulation::reset(world),
            PhysicsSnapshot::Unused => simulation::reset(world),
            PhysicsSnapshot::Exact { exact, is_loaded } => exact.restore(world, is_loaded),
            PhysicsSnapshot::Outline(outline) => outline.restore(world),
        }
        Ok(())
    }

    fn play_stopped(world: &mut World) -> Result {
        simulation::reset(world);
        Ok(())
    }
}

struct Physics;

impl System for Physics {
    fn on_init(&mut self, world: &mut World) -> Result {
        let watcher = world.new_watcher()?;
        world.physics_state_mut().watcher = Some(watcher);
        simulation::watch_all(world, watcher)
    }

    fn run(&mut self, world: &mut World, dt: f32) -> Result {
        let contacts = with_simulation(world, |simulation, world| {
            let mut contacts = std::mem::take(&mut world.physics_state_mut().contacts);
            simulation.step(world, dt, &mut contacts.candidates);
            contacts.detect(&mut simulation.spaces, simulation.top);
            contacts
        });
        if let Some(mut contacts) = contacts {
            contacts.deliver(world);
            world.physics_state_mut().contacts = contacts;
            joints::announce_breaks(world);
        }
        Ok(())
    }
}
