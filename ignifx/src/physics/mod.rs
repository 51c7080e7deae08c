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
mod limits;
mod motion;
mod query;
mod seams;
mod settings;
mod shape;
mod simulation;
mod space;
mod step;
mod stride;
mod sweep;

pub use character::CharacterMove;
pub use components::{
    Axes, BodyType, BoxCollider, CapsuleCollider, CapsuleDirection, CharacterController,
    Interpolation, Rigidbody, SphereCollider,
};
pub use query::{Filter, Hit, Volume};
pub use settings::PhysicsSettings;

pub(crate) use self::simulation::PhysicsState;
use self::simulation::{Moves, with_simulation};
use crate::{Result, System, World};

/// The order of the physics step in [`Phase::FixedUpdate`](crate::Phase::FixedUpdate). A system with a higher one sees its results.
pub const STEP_ORDER: i32 = 100;

/// What moved since the last fixed step was drawn as it went, unlike what moves during this one.
fn take_in_frame_moves(world: &mut World, _dt: f32) {
    if world.physics_state().simulation.is_some() {
        with_simulation(world, Moves::Drawn, |_, _| {});
    }
}

struct Physics;

impl System for Physics {
    fn on_init(&mut self, world: &mut World) -> Result {
        simulation::watch(world)
    }

    fn run(&mut self, world: &mut World, dt: f32) -> Result {
        let contacts = with_simulation(world, Moves::Glide, |simulation, world| {
            let mut contacts = std::mem::take(&mut world.physics_state_mut().contacts);
            simulation.step(world, dt, &mut contacts.clues);
            contacts.examine(&mut simulation.spaces, simulation.top);
            contacts
        });
        if let Some(mut contacts) = contacts {
            contacts::deliver(&mut contacts, world);
            world.physics_state_mut().contacts = contacts;
        }
        Ok(())
    }
}
