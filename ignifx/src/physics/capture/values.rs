//! [`Capture`] for what the simulation holds of rapier's types and the engine's.

use rapier3d::math::Pose;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBody, RigidBodyHandle};

use crate::capture::{Capture, Data, Loader, Saver};
use crate::physics::{PhysicsSettings, Rigidbody};
use crate::{Code, Error, Result};

/// Saves these as MessagePack bytes, which keeps rapier's private fields out of the save format.
macro_rules! as_bytes {
    ($($type:ty: $copy:path),*) => {$(
        #[doc(hidden)]
        impl Capture for $type {
            fn copy(&self) -> Result<Self> {
                Ok($copy(self))
            }

            fn save(&self, _: &mut Saver) -> Result<Data> {
                let bytes = rmp_serde::to_vec(self).map(Data::Bytes);
                bytes.map_err(|error| Error::new(Code::NOT_CAPTURED, error.to_string()))
            }

            fn load(data: &Data, _: &mut Loader) -> Result<Self> {
                let Data::Bytes(bytes) = data else { return Err(data.mismatch("rapier's bytes")) };
                let value = rmp_serde::from_slice(bytes);
                value.map_err(|error| Error::new(Code::SAVE_MISMATCH, error.to_string()))
            }
        }
    )*};
}

as_bytes!(PhysicsWorld: copy_world, RigidBody: Clone::clone);

record! {
    Rigidbody {
        body_type: "bodyType", mass: "mass", start_asleep: "startAsleep",
        freeze_rotation: "freezeRotation", interpolation: "interpolation",
        freeze_position: "freezePosition", gravity_scale: "gravityScale",
        linear_damping: "linearDamping", angular_damping: "angularDamping", continuous: "continuous";
        transient __non_exhaustive
    }
    PhysicsSettings { gravity: "gravity", ignored: "ignored"; transient __non_exhaustive }
}

/// The fields left out are scratch space.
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
