//! What each joint bore in a step.
//!
//! Rapier keeps only the impulses of its last substep. Those give a steady load, but miss a blow
//! that was over by then. So each body's momentum is balanced over the whole step, and whatever is
//! unaccounted for came through the joints that hold it.

use glam::Vec3;
use rapier3d::prelude::{ContactManifold, LockedAxes, PhysicsWorld, RigidBody};

use super::assembly::{Assemblies, Node, momentum};
use super::ball_motor::MotorLink;
use super::rows::{Rows, Wrench};
use super::settings::Kind;
use super::sync::ActiveJoint;

/// For each joint, the impulse that it gave its own body about the anchor. `None` while it sleeps.
pub(super) fn impulses(
    rapier: &PhysicsWorld,
    joints: &[ActiveJoint],
    assemblies: &Assemblies,
    dt: f32,
) -> Vec<Option<Wrench>> {
    let Assemblies { nodes, order, .. } = assemblies;
    let solved = |index: usize| {
        let joint = rapier.impulse_joints.get(joints[index].handle)?;
        Some((joint, Rows::new(&joint.data, joints[index].bodies.map(|it| &rapier.bodies[it]))))
    };
    let awake = || order.iter().filter(|&&it| !rapier.bodies[nodes[it].body].is_sleeping());
    let mut impulses = vec![None; joints.len()];
    // Deepest first, so that a body's other joints are settled before those that hold it.
    for &index in awake().rev() {
        let (node, body) = (&nodes[index], &rapier.bodies[nodes[index].body]);
        let side = |joint: usize| if joints[joint].bodies[1] == node.body { 1.0 } else { -1.0 };
        let mut missing = undamped_momentum(body, dt) - node.free_momentum;
        for &(at, _) in &node.joints {
            let Some((joint, rows)) = solved(at) else { continue };
            let impulse = impulses[at].get_or_insert_with(|| {
                let motor = joints[at].motor.map(|it| MotorLink::last_impulse(it, rapier));
                let last = rows.last_impulse(joint) + Wrench::torque(motor.unwrap_or_default());
                last * node.substeps as f32
            });
            missing -= impulse.with_arm(rows.anchor() - body.center_of_mass()) * side(at);
        }
        let missing = without_frozen_axes(body, without_contacts(rapier, node, missing));

        // A spring gives way to a blow, and leaves it to any rigid joint beside it.
        let is_rigid = |&at: &usize| !matches!(joints[at].settings.kind, Kind::Spring { .. });
        let holders = assemblies.holders(index).map(|it| it.0);
        let any_is_rigid = holders.clone().any(|it| is_rigid(&it));
        let holders = holders.filter(|it| is_rigid(it) || !any_is_rigid);
        let holders = holders.filter_map(|at| Some((at, solved(at)?)));
        let share = (holders.clone().count() as f32).recip();
        let middle = holders.clone().map(|(_, (_, rows))| rows.anchor()).sum::<Vec3>() * share;
        let each = missing.with_arm(body.center_of_mass() - middle) * share;
        for (at, (joint, rows)) in holders {
            // With a motor, a ball joint bears a load of any kind.
            let (load, has_motor) = (each * side(at), joints[at].motor.is_some());
            *impulses[at].get_or_insert_default() +=
                if has_motor { load } else { rows.bearable(&joint.data, load) };
        }
    }
    impulses
}

/// Rapier damps a body after it has solved the step.
fn undamped_momentum(body: &RigidBody, dt: f32) -> Wrench {
    let Wrench { force, torque } = momentum(body);
    Wrench {
        force: force * (1.0 + dt * body.linear_damping()),
        torque: torque * (1.0 + dt * body.angular_damping()),
    }
}

/// A frozen axis takes any load by itself.
fn without_frozen_axes(body: &RigidBody, wrench: Wrench) -> Wrench {
    let frozen = |first: LockedAxes| {
        [0, 1, 2].map(|axis| body.locked_axes().bits() & first.bits() << axis != 0).into()
    };
    Wrench {
        force: Vec3::select(frozen(LockedAxes::TRANSLATION_LOCKED_X), Vec3::ZERO, wrench.force),
        torque: Vec3::select(frozen(LockedAxes::ROTATION_LOCKED_X), Vec3::ZERO, wrench.torque),
    }
}

fn without_contacts(rapier: &PhysicsWorld, node: &Node, mut missing: Wrench) -> Wrench {
    let mut touches = Vec::new();
    for &collider in rapier.bodies[node.body].colliders() {
        for pair in rapier.narrow_phase.contact_pairs_with(collider) {
            let read = |it| Touch::of(it, pair.collider1 == collider, node.substeps as f32);
            touches.extend(pair.solver_manifolds().iter().filter_map(read));
        }
    }
    touches.iter().for_each(|touch| missing -= touch.impulse);
    for touch in touches {
        let along = missing.force.reject_from_normalized(touch.normal);
        missing -= Wrench::force(along.clamp_length_max(touch.unseen_friction)).with_arm(touch.arm);
    }
    missing
}

/// What one manifold gave a body in the step, about its centre of mass.
struct Touch {
    impulse: Wrench,
    normal: Vec3,
    arm: Vec3,
    /// Friction too is known only for the last substep. An earlier blow may have brought this much.
    unseen_friction: f32,
}

impl Touch {
    fn of(manifold: &ContactManifold, is_first: bool, substeps: f32) -> Option<Self> {
        let contacts = manifold.data.solver_contacts.iter();
        let points =
            contacts.filter_map(|it| manifold.points.get(it.contact_indices()[0] as usize));
        let (last, count) = (&points.clone().next()?.data, points.clone().count());
        let sign = if is_first { 1.0 } else { -1.0 };
        let normal = manifold.data.normal * -sign;
        let (mut impulse, mut arm, mut blow) = (Wrench::default(), Vec3::ZERO, 0.0);
        for point in points.map(|it| &it.data) {
            let own = if is_first { point.solver_dp1 } else { point.solver_dp2 };
            impulse += Wrench::force(normal * point.impulse).with_arm(own);
            arm += own / count as f32;
            blow += point.impulse - point.warmstart_impulse * substeps;
        }
        let torque = normal * last.warmstart_twist_impulse;
        let friction = Wrench { force: last.warmstart_tangent_world * sign, torque };
        impulse += friction.with_arm(arm) * substeps;
        let unseen_friction = (manifold.data.friction * blow.abs()).max(0.0);
        Some(Self { impulse, normal, arm, unseen_friction })
    }
}
