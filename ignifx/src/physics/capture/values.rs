//! [`Capture`] for what the simulation holds of rapier's types and the engine's.

use rapier3d::math::Pose;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBody, RigidBodyHandle};

use crate::capture::{Capture, Copier, Data, Loader, Saver};
use crate::physics::colliders::stand_ins::with_stand_ins;
use crate::physics::space::Rapier;
use crate::physics::{PhysicsSettings, Rigidbody};
use crate::{Code, Error, Result};

/// As MessagePack bytes, which keeps rapier's private fields out of the save format.
fn to_bytes(value: &impl serde::Serialize) -> Result<Data> {
    rmp_serde::to_vec(value).map(Data::Bytes).map_err(not_captured)
}

fn from_bytes<T: serde::de::DeserializeOwned>(data: &Data) -> Result<T> {
    let Data::Bytes(bytes) = data else { return Err(data.mismatch("rapier's bytes")) };
    rmp_serde::from_slice(bytes).map_err(|error| Error::new(Code::SAVE_MISMATCH, error.to_string()))
}

#[doc(hidden)]
impl Capture for RigidBody {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn matches_copy(&self, copy: &Self) -> bool {
        let [own, copy] = [self, copy].map(|it| encode(it, Vec::with_capacity(512)).ok());
        own.is_some() && own == copy
    }

    fn __copy_with(&self, _: &mut Copier) -> Result<Self> {
        self.copy()
    }

    fn save(&self, _: &mut Saver) -> Result<Data> {
        to_bytes(self)
    }

    fn load(data: &Data, _: &mut Loader) -> Result<Self> {
        from_bytes(data)
    }
}

/// What serde makes of a `PhysicsWorld`, field for field, but with stand-ins for built shapes.
fn saved_form(world: &PhysicsWorld) -> impl serde::Serialize {
    (
        world.gravity,
        &world.integration_parameters,
        &world.islands,
        &world.broad_phase,
        &world.narrow_phase,
        &world.bodies,
        with_stand_ins(&world.colliders),
        &world.impulse_joints,
        &world.multibody_joints,
        &world.soft_bodies,
    )
}

impl Capture for Rapier {
    fn copy(&self) -> Result<Self> {
        Ok(copy_world(self).into())
    }

    /// Rapier's fields are private, so only its bytes can show what has changed.
    fn __copy_with(&self, copier: &mut Copier) -> Result<Self> {
        let decode = |bytes: &[u8]| {
            postcard::from_bytes::<PhysicsWorld>(bytes).map(Self::from).map_err(not_captured)
        };
        copier
            .encoded(|bytes| encode(&saved_form(self), bytes), decode)?
            .map_or_else(|| self.copy(), Ok)
    }

    fn save(&self, _: &mut Saver) -> Result<Data> {
        to_bytes(&saved_form(self))
    }

    fn load(data: &Data, _: &mut Loader) -> Result<Self> {
        from_bytes::<PhysicsWorld>(data).map(Self::from)
    }
}

/// For the history, which needs it in every frame.
fn encode(value: &impl serde::Serialize, bytes: Vec<u8>) -> Result<Vec<u8>> {
    postcard::serialize_with_flavor(value, Output(bytes)).map_err(not_captured)
}

/// Postcard's own ways to fill a given `Vec` call `memcpy` for each number.
struct Output(Vec<u8>);

impl postcard::ser_flavors::Flavor for Output {
    type Output = Vec<u8>;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match <[u8; 4]>::try_from(bytes) {
            Ok(float) => self.0.extend_from_slice(&float),
            Err(_) => bytes.iter().for_each(|&byte| self.0.push(byte)),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}

fn not_captured(error: impl ToString) -> Error {
    Error::new(Code::NOT_CAPTURED, error.to_string())
}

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
