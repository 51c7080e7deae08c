//! The component that makes an entity a body.

use glam::Vec3;

use crate::{Field, component};

/// What moves a [`Rigidbody`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
#[non_exhaustive]
pub enum BodyType {
    /// Gravity, forces and contacts.
    #[default]
    Dynamic,
    /// Its transform, from any callback. It pushes dynamic bodies, and nothing stops it.
    Kinematic,
    /// Nothing.
    Static,
}

/// How a [`Rigidbody`] is drawn between fixed steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
#[non_exhaustive]
pub enum Interpolation {
    /// Where the last step left it.
    None,
    /// Between where the last two steps left it.
    #[default]
    Interpolate,
}

/// A choice among the world's three axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
#[expect(clippy::exhaustive_structs, reason = "space has three axes")]
pub struct Axes {
    /// The X axis.
    pub x: bool,
    /// The Y axis.
    pub y: bool,
    /// The Z axis.
    pub z: bool,
}

impl Axes {
    /// All three.
    pub const ALL: Self = Self { x: true, y: true, z: true };

    /// `vector`, with nothing along these axes.
    pub(super) fn remove_from(self, vector: Vec3) -> Vec3 {
        Vec3::select([self.x, self.y, self.z].into(), Vec3::ZERO, vector)
    }
}

/// Makes one body of the colliders on its entity and beneath it.
#[component(type_id = "ignifx/Rigidbody", allow_multiple = false)]
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct Rigidbody {
    /// What moves it.
    #[field]
    pub body_type: BodyType,
    /// Kilograms, spread evenly through its solid colliders.
    #[field(default = 1.0)]
    pub mass: f32,
    /// Whether it waits to be touched or pushed before it first moves.
    #[field]
    pub start_asleep: bool,
    /// The world axes about which it cannot turn.
    #[field]
    pub freeze_rotation: Axes,
    /// How it is drawn between fixed steps.
    #[field]
    pub interpolation: Interpolation,
    /// The world axes along which it cannot move.
    #[field]
    pub freeze_position: Axes,
    /// How much of the world's gravity it feels.
    #[field(default = 1.0)]
    pub gravity_scale: f32,
    /// How quickly it slows by itself.
    #[field(min = 0.0)]
    pub linear_damping: f32,
    /// How quickly its spin slows by itself.
    #[field(min = 0.0)]
    pub angular_damping: f32,
    /// Keeps it from passing through other bodies at speed. Static colliders always stop it.
    #[field]
    pub continuous: bool,
    #[doc(hidden)]
    #[transient]
    pub __non_exhaustive: (),
}
