//! Joints.

mod ball_motors;
mod faults;
mod files;
mod loads;
mod machines;
mod motion;
mod reloading;
mod sides;
mod sleeping;

use ignifx::physics::JointState;
use ignifx::prelude::*;

use crate::fixture::*;

const G: f32 = 9.81;

/// A joint of this type to the world, with these fields.
macro_rules! pinned {
    ($type:ident $(, $field:ident: $value:expr)* $(,)?) => {
        $type { pin_to_world: true, $($field: $value,)* ..Default::default() }
    };
}

/// A joint of this type to an entity, with these fields.
macro_rules! joined {
    ($type:ident, $other:expr $(, $field:ident: $value:expr)* $(,)?) => {
        $type { connected_body: $other.into(), $($field: $value,)* ..Default::default() }
    };
}

use {joined, pinned};

fn add<T: Component>(app: &mut App, entity: Entity, joint: T) -> ComponentRef<T> {
    app.world_mut().add(entity, joint).unwrap()
}

fn state<T>(app: &App, joint: ComponentRef<T>) -> JointState {
    app.world().joint_state(joint).expect("the joint holds")
}

/// A dynamic sphere 20 cm wide.
fn bead(app: &mut App, position: Vec3, mass: f32) -> Entity {
    let bead =
        with_body(app, "Bead", position, SphereCollider { radius: 0.1, ..Default::default() });
    edit::<Rigidbody>(app, bead).mass = mass;
    bead
}

/// Beads of these masses, 25 cm apart along `way`, the first of them pinned at the origin.
fn chain(app: &mut App, way: Vec3, masses: &[f32]) -> Vec<(Entity, ComponentRef<BallJoint>)> {
    let mut links: Vec<(Entity, _)> = Vec::new();
    for &mass in masses {
        let link = bead(app, way * 0.25 * (links.len() as f32 + 0.5), mass);
        let anchor = way * -0.125;
        let joint = match links.last() {
            Some(&(above, _)) => joined!(BallJoint, above, anchor: anchor),
            None => pinned!(BallJoint, anchor: anchor),
        };
        links.push((link, add(app, link, joint)));
    }
    links
}

#[track_caller]
fn about(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected}");
}
