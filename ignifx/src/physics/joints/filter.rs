//! Keeps the two sides of a joint from colliding where rapier does not: when one is a static
//! collider with no body, or a character that is walking.

use rapier3d::prelude::{
    Collider, ColliderHandle, ContactModificationContext, PairFilterContext, PhysicsHooks,
    PhysicsWorld, RigidBodyHandle, SolverFlags,
};
use rustc_hash::FxHashSet;

pub(super) type ExcludedPairs = FxHashSet<(RigidBodyHandle, ColliderHandle)>;

/// Whether the body's joints let it collide with a collider of another body.
pub(in crate::physics) fn collide(
    rapier: &PhysicsWorld,
    body: RigidBodyHandle,
    other: &Collider,
) -> bool {
    let joints = |other| rapier.impulse_joints.joints_between(body, other);
    other.parent().into_iter().flat_map(joints).all(|(_, it)| it.data.contacts_enabled)
}

/// Other hooks, and the pairs that they never see.
pub(super) struct Filtered<'a, H>(pub H, pub [&'a ExcludedPairs; 2]);

impl<H: PhysicsHooks> PhysicsHooks for Filtered<'_, H> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let pairs =
            [(context.rigid_body1, context.collider2), (context.rigid_body2, context.collider1)];
        let mut pairs = pairs.into_iter().filter_map(|(body, other)| Some((body?, other)));
        if pairs.any(|it| self.1.iter().any(|set| set.contains(&it))) {
            None
        } else {
            self.0.filter_contact_pair(context)
        }
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        self.0.modify_solver_contacts(context);
    }
}
