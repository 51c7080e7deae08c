//! The components that put an entity into the simulation.

use glam::Vec3;

use crate::{Field, component};

/// What moves a [`Rigidbody`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
#[non_exhaustive]
pub enum BodyType {
    /// Gravity, forces and contacts.
    #[default]
    Dynamic,
    /// Its transform. It pushes dynamic bodies, and nothing stops it.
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

/// The axis along which a [`CapsuleCollider`] lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
#[expect(clippy::exhaustive_enums, reason = "space has three axes")]
pub enum CapsuleDirection {
    /// The entity's X axis.
    X,
    /// The entity's Y axis.
    #[default]
    Y,
    /// The entity's Z axis.
    Z,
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
    /// Keeps it from passing through other moving bodies at speed. Static colliders always stop it.
    #[field]
    pub continuous: bool,
    #[doc(hidden)]
    #[transient]
    pub __non_exhaustive: (),
}

/// Declares a collider: the fields of its shape, then those that all colliders have.
macro_rules! collider {
    ($(#[$attribute:meta])* $name:ident { $($shape:tt)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        #[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
        pub struct $name {
            $($shape)*
            /// The middle of the shape, in the entity's space.
            #[field]
            pub center: Vec3,
            /// Whether it only reports overlaps, and stops nothing.
            #[field]
            pub is_trigger: bool,
            /// The name of its layer. If empty, it is on the entity's.
            #[field]
            pub layer_override: String,
            /// How much it resists sliding. A contact uses the mean of its two colliders'.
            #[field(default = 0.5, min = 0.0)]
            pub friction: f32,
            /// How much speed a bounce keeps. A contact uses the greater of its two colliders'.
            #[field(min = 0.0, max = 1.0)]
            pub restitution: f32,
            #[doc(hidden)]
            #[transient]
            pub __non_exhaustive: (),
        }
    };
}

collider! {
    /// A box that collides.
    #[component(type_id = "ignifx/BoxCollider")]
    BoxCollider {
        /// The lengths of its sides, before the entity's scale.
        #[field(default = Vec3::ONE)]
        pub size: Vec3,
    }
}

collider! {
    /// A sphere that collides.
    #[component(type_id = "ignifx/SphereCollider")]
    SphereCollider {
        /// Its radius, which the entity's largest scale multiplies.
        #[field(default = 0.5)]
        pub radius: f32,
    }
}

collider! {
    /// A cylinder with round ends that collides.
    #[component(type_id = "ignifx/CapsuleCollider")]
    CapsuleCollider {
        /// Its radius, which the larger of the entity's two scales across it multiplies.
        #[field(default = 0.5)]
        pub radius: f32,
        /// Its length from tip to tip. Under twice the radius, it is a sphere.
        #[field(default = 2.0)]
        pub height: f32,
        /// The axis along which it lies.
        #[field]
        pub direction: CapsuleDirection,
    }
}

/// A capsule that walks: it goes where [`World::move_character`](crate::World::move_character)
/// sends it, sliding along walls and climbing steps. While enabled, it takes the place of a
/// [`Rigidbody`] on its entity.
///
/// ```
/// use ignifx::prelude::*;
///
/// let mut app = App::headless();
/// let world = app.world_mut();
/// let floor = world.spawn("Floor");
/// world.add(floor, BoxCollider { size: Vec3::new(10.0, 1.0, 10.0), ..Default::default() })?;
/// let hero = world.build_entity().position(Vec3::Y * 3.0).spawn()?;
/// world.add(hero, CharacterController::default())?;
/// let fall = world.move_character(hero, Vec3::Y * -10.0)?;
/// assert!(fall.grounded && fall.displacement.y > -2.0);
/// # Ok::<(), ignifx::Error>(())
/// ```
#[component(type_id = "ignifx/CharacterController", allow_multiple = false)]
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct CharacterController {
    /// The capsule's radius.
    #[field(default = 0.4)]
    pub radius: f32,
    /// The capsule's length from tip to tip.
    #[field(default = 1.8)]
    pub height: f32,
    /// The middle of the capsule, in the entity's space.
    #[field]
    pub center: Vec3,
    /// The steepest slope that it walks up or stands on, in degrees.
    #[field(default = 45.0, min = 0.0, max = 90.0)]
    pub slope_limit: f32,
    /// The gap that it keeps from what it touches.
    #[field(default = 0.05)]
    pub skin_width: f32,
    /// The tallest step that it walks up or down.
    #[field(default = 0.3, min = 0.0)]
    pub step_offset: f32,
    /// The kilograms with which it pushes the dynamic bodies that it walks into; 0 for none.
    #[field(default = 70.0, min = 0.0)]
    pub push_mass: f32,
    #[doc(hidden)]
    #[transient]
    pub __non_exhaustive: (),
}
