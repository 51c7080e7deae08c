//! The components that join two bodies.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

use crate::{EntityRef, Field, component};

/// What drives a [`HingeJoint`], in degrees and newton metres, or a [`SliderJoint`], in metres and
/// newtons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
#[non_exhaustive]
pub enum Motor {
    /// Nothing: it moves freely.
    #[default]
    Off,
    /// Keeps it moving this far each second. At 0 it is a brake.
    Speed(f32),
    /// Takes it to a position, and holds it there.
    Servo {
        /// The angle or the travel to reach.
        target: f32,
        /// The most that it moves each second.
        #[field(default = 90.0, min = 0.0)]
        speed: f32,
    },
    /// Pulls it towards a position, the harder the further it is.
    Spring {
        /// The angle or the travel at which it is at rest.
        target: f32,
        /// The torque for each degree away, or the force for each metre.
        #[field(default = 1.0, min = 0.0)]
        stiffness: f32,
        /// The torque for each degree per second, or the force for each metre per second.
        #[field(min = 0.0)]
        damping: f32,
    },
}

/// What drives a [`BallJoint`], in degrees and newton metres. Speeds and targets are in the entity's
/// space as it stood when the joint formed, which turns with the other side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
#[non_exhaustive]
pub enum BallMotor {
    /// Nothing: it turns freely.
    #[default]
    Off,
    /// Keeps it turning about this vector, by its length each second. At zero it is a brake.
    Speed(Vec3),
    /// Takes it to a rotation, and holds it there.
    Servo {
        /// The rotation to reach, from where the joint formed.
        target: Quat,
        /// The most that it turns each second.
        #[field(default = 90.0, min = 0.0)]
        speed: f32,
    },
    /// Pulls it towards a rotation, the harder the further it is.
    Spring {
        /// The rotation at which it is at rest, from where the joint formed.
        target: Quat,
        /// The torque for each degree away.
        #[field(default = 1.0, min = 0.0)]
        stiffness: f32,
        /// The torque for each degree per second.
        #[field(min = 0.0)]
        damping: f32,
    },
}

/// Declares a joint: the fields of its kind, amid those that all joints have.
macro_rules! joint {
    ($(#[$attribute:meta])* $name:ident { $($own:tt)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        #[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
        pub struct $name {
            /// The other side: a body, a character, a part of either, or a static collider.
            #[field]
            pub connected_body: EntityRef,
            /// Joins it to the world, in place of a connected body.
            #[field]
            pub pin_to_world: bool,
            /// Where it holds this entity, in the entity's space.
            #[field]
            pub anchor: Vec3,
            /// Where it holds the other side, in that one's space. With none, that is where the
            /// anchor is when the joint forms; a spring takes the connected entity's origin.
            #[field]
            pub connected_anchor: Option<Vec3>,
            $($own)*
            /// Whether the two sides collide with each other.
            #[field]
            pub collide_connected: bool,
            /// The newtons beyond which it breaks.
            #[field(min = 0.0)]
            pub break_force: Option<f32>,
            /// The newton metres beyond which it breaks.
            #[field(min = 0.0)]
            pub break_torque: Option<f32>,
            #[doc(hidden)]
            #[transient]
            pub __non_exhaustive: (),
        }
    };
}

joint! {
    /// Holds two bodies together as they stand.
    #[component(type_id = "ignifx/FixedJoint")]
    FixedJoint {}
}

joint! {
    /// Lets a body turn about one axis, as a door or a wheel does.
    #[component(type_id = "ignifx/HingeJoint")]
    HingeJoint {
        /// What it turns about, in the entity's space.
        #[field(default = Vec3::Y)]
        pub axis: Vec3,
        /// The least and the greatest angle, in degrees from where the joint formed.
        #[field(min = -360.0, max = 360.0)]
        pub limits: Option<RangeInclusive<f32>>,
        /// What drives it.
        #[field]
        pub motor: Motor,
        /// The most newton metres that the motor gives.
        #[field(min = 0.0)]
        pub max_motor_torque: Option<f32>,
    }
}

joint! {
    /// Lets a body move along one axis, as a drawer or a piston does.
    #[component(type_id = "ignifx/SliderJoint")]
    SliderJoint {
        /// What it moves along, in the entity's space.
        #[field(default = Vec3::X)]
        pub axis: Vec3,
        /// The least and the greatest travel, in metres of the world.
        #[field]
        pub limits: Option<RangeInclusive<f32>>,
        /// What drives it.
        #[field]
        pub motor: Motor,
        /// The most newtons that the motor gives.
        #[field(min = 0.0)]
        pub max_motor_force: Option<f32>,
    }
}

joint! {
    /// Lets a body turn every way about one point, as a shoulder or a link of a chain does.
    #[component(type_id = "ignifx/BallJoint")]
    BallJoint {
        /// What swings within the cone and is twisted about, in the entity's space.
        #[field(default = Vec3::Y)]
        pub axis: Vec3,
        /// How many degrees the axis can swing from where the joint formed.
        #[field(min = 0.0, max = 180.0)]
        pub swing_limit: Option<f32>,
        /// The least and the greatest angle about the axis, in degrees.
        #[field(min = -360.0, max = 360.0)]
        pub twist_limits: Option<RangeInclusive<f32>>,
        /// What drives it.
        #[field]
        pub motor: BallMotor,
        /// The most newton metres that the motor gives, about all axes together.
        #[field(min = 0.0)]
        pub max_motor_torque: Option<f32>,
    }
}

joint! {
    /// Pulls or pushes two anchors towards a distance apart. With no stiffness and a `max_length`,
    /// it is a rope.
    #[component(type_id = "ignifx/SpringJoint")]
    SpringJoint {
        /// The metres at which it is at rest. With none, that is its length when it forms.
        #[field(min = 0.0)]
        pub rest_length: Option<f32>,
        /// Newtons for each metre from that.
        #[field(default = 100.0, min = 0.0)]
        pub stiffness: f32,
        /// Newtons for each metre per second.
        #[field(default = 2.0, min = 0.0)]
        pub damping: f32,
        /// The metres beyond which it cannot stretch.
        #[field(min = 0.0)]
        pub max_length: Option<f32>,
    }
}
