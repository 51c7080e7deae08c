//! Bodies that joints connect, and how much solving they need.

use std::ops::Range;

use glam::Vec3;
use rapier3d::prelude::{JointAxesMask, PhysicsWorld, RigidBody, RigidBodyHandle};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::rows::{Rows, Wrench};
use super::sync::ActiveJoint;

/// With substeps of `h` seconds, a joint gives by about `g h²` for each time its own mass that a
/// link carries. This many substeps a second make that 2 mm.
const SUBSTEP_RATE: f32 = 70.0;
const MAX_SUBSTEPS: usize = 128;
const MAX_PASSES: usize = 64;
/// The most that one assembly's joints are solved in a step, all told, beyond the usual. It bounds
/// the cost of a large one.
const BUDGET: usize = 16_384;

/// A dynamic body with joints.
pub(super) struct Node {
    pub body: RigidBodyHandle,
    /// Each joint's index, with the node at its other end if that is dynamic.
    pub joints: SmallVec<[(usize, Option<usize>); 2]>,
    /// How many joints lie between it and what holds its assembly up, or else the heaviest body.
    depth: usize,
    pub substeps: usize,
    /// The momentum that it would have after the step, with no joints and no contacts.
    pub free_momentum: Wrench,
}

#[derive(Default)]
pub(super) struct Assemblies {
    pub nodes: Vec<Node>,
    /// The nodes, each after those that hold it.
    pub order: Vec<usize>,
    /// Where each assembly lies in `order`.
    spans: Vec<Range<usize>>,
}

/// About the centre of mass.
pub(super) fn momentum(body: &RigidBody) -> Wrench {
    let inertia = body.mass_properties().local_mprops.reconstruct_inertia_matrix();
    let torque = *body.rotation() * (inertia * (body.rotation().conjugate() * body.angvel()));
    Wrench { force: body.linvel() * body.mass(), torque }
}

impl Assemblies {
    /// Finds them, and tells rapier how to solve each in a step of `dt`.
    pub fn prepare(rapier: &mut PhysicsWorld, joints: &[ActiveJoint], dt: f32) -> Self {
        let mut this = Self::connect(rapier, joints, dt);
        let masses: Vec<f32> = this.nodes.iter().map(|it| rapier.bodies[it.body].mass()).collect();
        let (mut found, mut ordered) = (vec![false; masses.len()], vec![false; masses.len()]);
        let mut carried = masses.clone();
        let usual = rapier.integration_parameters.num_solver_iterations;
        for first in 0..masses.len() {
            let members = this.spread([first], &mut found);
            if members.is_empty() {
                continue;
            }
            let is_held = |&it: &usize| this.nodes[it].joints.iter().any(|it| it.1.is_none());
            let mut roots: Vec<usize> = members.iter().copied().filter(is_held).collect();
            if roots.is_empty() {
                roots.extend(members.iter().max_by(|&&a, &&b| masses[a].total_cmp(&masses[b])));
            }
            let order = this.spread(roots, &mut ordered);
            let ratio = this.mass_ratio(rapier, joints, &order, &mut carried);
            let ends = order.iter().flat_map(|&it| &this.nodes[it].joints);
            let affordable = BUDGET / ends.clone().count().div_ceil(2).max(1);
            // Substeps alone would leave it stiff, but ringing. Passes damp it, and stiffen it too.
            let damping = (ratio / 8.0).min(7.0).floor();
            let wanted =
                (dt * SUBSTEP_RATE * (ratio / (1.0 + damping / 2.0)).sqrt()).ceil() as usize;
            let substeps = wanted.min(MAX_SUBSTEPS).min(affordable).max(usual);
            // Until the solver converges, a load bounces past its true value, which would break a
            // joint that should hold.
            let can_break = ends.clone().any(|it| joints[it.0].settings.can_break());
            let to_converge = if can_break { 3.0 * (ratio - 1.0) } else { damping } as usize;
            let passes = ends.map(|it| joints[it.0].passes).fold(to_converge, usize::max);
            let passes = passes.min(MAX_PASSES).min(affordable / substeps);
            for &index in &order {
                this.nodes[index].substeps = substeps;
                set_effort(rapier, this.nodes[index].body, substeps - usual, passes);
            }
            this.spans.push(this.order.len()..this.order.len() + order.len());
            this.order.extend(order);
        }
        this
    }

    /// For each assembly, the indices of its joints. One between two of its bodies comes twice.
    pub fn joints(&self) -> impl Iterator<Item = impl Iterator<Item = usize> + Clone> {
        let members = self.spans.iter().map(|span| self.order[span.clone()].iter());
        members.map(|it| it.flat_map(|&node| &self.nodes[node].joints).map(|it| it.0))
    }

    fn connect(rapier: &PhysicsWorld, joints: &[ActiveJoint], dt: f32) -> Self {
        let (mut nodes, mut indices) = (Vec::<Node>::new(), FxHashMap::default());
        for (index, joint) in joints.iter().enumerate() {
            let ends = joint.bodies.map(|handle| {
                let body = Some(&rapier.bodies[handle]).filter(|it| it.is_dynamic())?;
                Some(*indices.entry(handle).or_insert_with(|| {
                    let weight = rapier.gravity * body.gravity_scale() * body.mass();
                    let pushes =
                        Wrench { force: weight + body.user_force(), torque: body.user_torque() };
                    let (joints, free_momentum) = (SmallVec::new(), momentum(body) + pushes * dt);
                    nodes.push(Node { body: handle, joints, depth: 0, substeps: 0, free_momentum });
                    nodes.len() - 1
                }))
            });
            for (end, other) in [(ends[0], ends[1]), (ends[1], ends[0])] {
                end.into_iter().for_each(|end| nodes[end].joints.push((index, other)));
            }
        }
        Self { nodes, ..Self::default() }
    }

    /// The nodes not yet `seen` that joints lead to from `roots`, nearest first. Sets their depths.
    fn spread(&mut self, roots: impl IntoIterator<Item = usize>, seen: &mut [bool]) -> Vec<usize> {
        let mut is_new = |index: usize| !std::mem::replace(&mut seen[index], true);
        let mut found: Vec<usize> = roots.into_iter().filter(|&it| is_new(it)).collect();
        found.iter().for_each(|&root| self.nodes[root].depth = 0);
        let mut next = 0;
        while let Some(&index) = found.get(next) {
            let (start, depth) = (found.len(), self.nodes[index].depth + 1);
            found.extend(
                self.nodes[index].joints.iter().filter_map(|it| it.1).filter(|&it| is_new(it)),
            );
            found[start..].iter().for_each(|&it| self.nodes[it].depth = depth);
            next += 1;
        }
        found
    }

    /// The joints that hold the node, each with what is at its other end.
    pub fn holders(&self, index: usize) -> impl Iterator<Item = (usize, Option<usize>)> + Clone {
        let node = &self.nodes[index];
        node.joints
            .iter()
            .copied()
            .filter(|it| it.1.is_none_or(|it| self.nodes[it].depth < node.depth))
    }

    /// The most times its own mass that a body of one assembly may have to carry.
    fn mass_ratio(
        &self,
        rapier: &PhysicsWorld,
        joints: &[ActiveJoint],
        order: &[usize],
        carried: &mut [f32],
    ) -> f32 {
        let body = |index: usize| &rapier.bodies[self.nodes[index].body];
        let ends = order.iter().flat_map(|&it| &self.nodes[it].joints);
        let count: f32 = ends.map(|it| if it.1.is_some() { 0.5 } else { 1.0 }).sum();
        let held = order.iter().filter(|&&it| self.holders(it).next().is_some()).count();
        let total: f32 = order.iter().map(|&it| body(it).mass()).sum();
        let mut ratio = 1.0_f32;
        for &index in order.iter().rev() {
            // In a loop, there is no telling which way the weight goes.
            let borne = if count > held as f32 { total } else { carried[index] };
            ratio = ratio.max(borne / body(index).mass());
            if let Some((at, holder)) = self.holders(index).find_map(|it| Some((it.0, it.1?))) {
                carried[holder] += carried[index];
                let Some(joint) = rapier.impulse_joints.get(joints[at].handle) else { continue };
                let rows = Rows::new(&joint.data, joints[at].bodies.map(|it| &rapier.bodies[it]));
                let is_stiff = joint.data.locked_axes.intersects(JointAxesMask::ANG_AXES);
                let pivot = (!is_stiff).then(|| rows.anchor());
                ratio = ratio.max(inertia_ratio(body(holder), body(index), carried[index], pivot));
            }
        }
        ratio
    }
}

/// How many times harder `holder` is to turn for carrying `mass` by way of `body`, which either
/// hangs from a pivot or turns with it.
fn inertia_ratio(holder: &RigidBody, body: &RigidBody, mass: f32, pivot: Option<Vec3>) -> f32 {
    let arm = pivot.unwrap_or(body.center_of_mass()) - holder.center_of_mass();
    let inverse = holder.mass_properties().effective_world_inv_inertia;
    let give =
        |torques: [Vec3; 3]| torques.map(|it| it.dot(inverse.mul_vec(it))).iter().sum::<f32>();
    let own = body.mass_properties().local_mprops.principal_inertia().max_element();
    let turned = if pivot.is_none() { own * give(Vec3::AXES) / 3.0 } else { 0.0 };
    turned + mass * give(Vec3::AXES.map(|it| arm.cross(it))) / 2.0
}

/// Sets the solver's extra substeps for a body and all that it touches, and its extra passes in each.
pub(super) fn set_effort(
    rapier: &mut PhysicsWorld,
    handle: RigidBodyHandle,
    substeps: usize,
    passes: usize,
) {
    let effort =
        |it: &RigidBody| (it.additional_solver_iterations(), it.additional_pgs_iterations());
    // Borrowing a body mutably has rapier look it over.
    if rapier.bodies.get(handle).is_some_and(|it| effort(it) != (substeps, passes)) {
        rapier.bodies[handle].set_additional_solver_iterations(substeps);
        rapier.bodies[handle].set_additional_pgs_iterations(passes);
    }
}
