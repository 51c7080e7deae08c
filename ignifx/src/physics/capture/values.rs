//! [`Capture`] for what the simulation holds of rapier's types and the engine's.

use rapier3d::math::Pose;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBody, RigidBodyHandle};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::capture::support::{load_stored, save_stored};
use crate::capture::{Capture, Data, Loader, Saver, capture_as};
use crate::physics::{PhysicsSettings, Rigidbody};
use crate::{Code, Error, Result};

fn pack(value: &impl Serialize) -> Result<Data> {
    let bytes = rmp_serde::to_vec(value);
    bytes.map(Data::Bytes).map_err(|error| Error::new(Code::NOT_CAPTURED, error.to_string()))
}

fn unpack<T: DeserializeOwned>(data: &Data) -> Result<T> {
    let Data::Bytes(bytes) = data else { return Err(data.mismatch("rapier's bytes")) };
    rmp_serde::from_slice(bytes).map_err(|error| Error::new(Code::SAVE_MISMATCH, error.to_string()))
}

macro_rules! captures {
    ($($type:ty: $copy:expr, $save:expr, $load:expr;)*) => {$(
        #[doc(hidden)]
        impl Capture for $type {
            fn copy(&self) -> Result<Self> {
                Ok($copy(self))
            }

            fn save(&self, saver: &mut Saver) -> Result<Data> {
                $save(self, saver)
            }

            fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
                $load(data, loader)
            }
        }
    )*};
}

captures! {
    PhysicsWorld: copy_world, |it, _| pack(it), |data, _| unpack(data);
    RigidBody: Clone::clone, |it, _| pack(it), |data, _| unpack(data);
    Rigidbody: Clone::clone, save_stored, |data, loader| {
        load_stored("Rigidbody", Self::default(), data, loader)
    };
    PhysicsSettings: Clone::clone, save_stored, |data, loader| {
        load_stored("PhysicsSettings", Self::default(), data, loader)
    };
}

/// What is left out is only room to work in.
fn copy_world(world: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        gravity: world.gravity,
        integration_parameters: world.integration_parameters,
        islands: world.islands.clone(),
        broad_phase: world.broad_phase.clone(),
        narrow_phase: world.narrow_phase.clone(),
        bodies: world.bodies.clone(),
        colliders: world.colliders.clone(),
        impulse_joints: world.impulse_joints.clone(),
        multibody_joints: world.multibody_joints.clone(),
        soft_bodies: world.soft_bodies.clone(),
        ..PhysicsWorld::default()
    }
}

capture_as! {
    RigidBodyHandle => (u32, u32): |it| it.into_raw_parts(), |read| Self::from_raw_parts(read.0, read.1);
    ColliderHandle => (u32, u32): |it| it.into_raw_parts(), |read| Self::from_raw_parts(read.0, read.1);
    Pose => (glam::Vec3, glam::Quat): |it| (it.translation, it.rotation), |read| Self::from_parts(read.0, read.1);
}
