//! Sleeping assemblies, which a step passes over.
//!
//! This is only a cache. Reading a joint that is kept here would change nothing, so a loaded game,
//! which has none of it, goes on alike.

use rapier3d::prelude::{PhysicsWorld, RigidBodyHandle};
use rustc_hash::FxHashSet;

use super::filter::ExcludedPairs;
use super::sync::{ActiveJoint, JointGroup};
use crate::{ComponentId, Entity};

#[derive(Default)]
pub(in crate::physics) struct RestingJoints {
    /// The space and the length of step that the rest is for.
    key: (usize, f32),
    /// One for each assembly, ready for a step in which a contact wakes it.
    pub(super) groups: Vec<JointGroup>,
    joints: FxHashSet<ComponentId>,
    bodies: FxHashSet<RigidBodyHandle>,
    pub(super) excluded: ExcludedPairs,
    /// The entities that have been synced since the last step.
    disturbed: FxHashSet<Entity>,
}

impl ActiveJoint {
    pub(super) fn is_asleep(&self, rapier: &PhysicsWorld) -> bool {
        let is_still =
            |it| rapier.bodies.get(it).is_some_and(|it| it.is_sleeping() || it.is_fixed());
        self.bodies.into_iter().all(is_still)
    }
}

impl RestingJoints {
    /// Has the joints of these entities read again.
    pub(in crate::physics) fn disturb(&mut self, entities: &[Entity]) {
        if !self.groups.is_empty() {
            self.disturbed.extend(entities);
        }
    }

    /// Keeps the assemblies in which every joint is undisturbed, and passes the test.
    pub(super) fn review(&mut self, key: (usize, f32), is_resting: impl Fn(&ActiveJoint) -> bool) {
        if self.key != key {
            *self = Self { key, ..Self::default() };
        }
        let disturbed = std::mem::take(&mut self.disturbed);
        let is_disturbed = |it: &ActiveJoint| {
            [Some(it.entity), Some(it.sides.body), it.sides.connected, it.sides.connected_body]
                .iter()
                .any(|it| it.is_some_and(|it| disturbed.contains(&it)))
        };
        self.retain(|it| is_resting(it) && (disturbed.is_empty() || !is_disturbed(it)));
    }

    /// Gives up the assemblies that these bodies are in, and returns their joints.
    pub(super) fn release(
        &mut self,
        bodies: impl Iterator<Item = RigidBodyHandle>,
    ) -> FxHashSet<ComponentId> {
        let bodies: FxHashSet<_> = bodies.filter(|it| self.bodies.contains(it)).collect();
        if bodies.is_empty() {
            return FxHashSet::default();
        }
        self.retain(|joint| !joint.bodies.iter().any(|it| bodies.contains(it)))
    }

    fn retain(&mut self, keep: impl Fn(&ActiveJoint) -> bool) -> FxHashSet<ComponentId> {
        let mut released = FxHashSet::default();
        for group in self.groups.extract_if(.., |group| !group.joints.iter().all(&keep)) {
            group.assemblies.nodes.iter().for_each(|it| _ = self.bodies.remove(&it.body));
            group.joints.iter().for_each(|it| _ = self.joints.remove(&it.id));
            released.extend(group.joints.iter().map(|it| it.id));
        }
        if !released.is_empty() {
            self.excluded.retain(|it| self.bodies.contains(&it.0));
        }
        released
    }

    pub(super) fn contains(&self, joint: ComponentId) -> bool {
        self.joints.contains(&joint)
    }

    pub(super) fn insert(&mut self, group: JointGroup) {
        self.bodies.extend(group.assemblies.nodes.iter().map(|it| it.body));
        self.joints.extend(group.joints.iter().map(|it| it.id));
        self.excluded.extend(group.joints.iter().flat_map(ActiveJoint::excluded_pairs));
        self.groups.push(group);
    }
}
