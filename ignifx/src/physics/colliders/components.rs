//! The components that give an entity a shape.

use glam::Vec3;

use super::{InlineMaterial, PhysicsMaterial};
use crate::assets::Asset;
use crate::mesh::Mesh;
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
            /// Takes the place of `friction`, `restitution` and `inline_material`.
            #[field]
            pub material: Asset<PhysicsMaterial>,
            /// Takes the place of `friction` and `restitution`.
            #[field]
            pub inline_material: Option<InlineMaterial>,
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

collider! {
    /// An upright cylinder that collides. An uneven scale makes it elliptic.
    #[component(type_id = "ignifx/CylinderCollider")]
    CylinderCollider {
        /// Its radius, before the entity's scale.
        #[field(default = 0.5)]
        pub radius: f32,
        /// Its length along the entity's Y axis.
        #[field(default = 2.0)]
        pub height: f32,
    }
}

collider! {
    /// The triangles of a mesh or a model, or the convex hull around them.
    #[component(type_id = "ignifx/MeshCollider")]
    MeshCollider {
        /// The shape. Without one, it is what the entity's `MeshRenderer` or `Model` draws.
        #[field]
        pub mesh: Asset<Mesh>,
        /// Whether it is the solid hull of the mesh, which a dynamic body needs.
        #[field]
        pub convex: bool,
        /// Without a `mesh`, whether it also takes what the entities beneath it draw.
        #[field(default = true)]
        pub include_children: bool,
    }
}

collider! {
    /// Terrain: a grid of heights, centred on the entity in X and Z.
    #[component(type_id = "ignifx/HeightfieldCollider")]
    HeightfieldCollider {
        /// Row by row from -Z to +Z, each from -X to +X: `heights[z * samples_x + x]`.
        #[field]
        pub heights: Vec<f32>,
        /// How many heights each row has.
        #[field(default = 2, min = 2)]
        pub samples_x: u32,
        /// How many rows there are.
        #[field(default = 2, min = 2)]
        pub samples_z: u32,
        /// Its width in X and its depth in Z. Y multiplies the heights.
        #[field(default = Vec3::ONE)]
        pub size: Vec3,
    }
}
