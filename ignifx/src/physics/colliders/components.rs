//! The components that give an entity a shape.

use glam::Vec3;

use crate::{Field, component};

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
