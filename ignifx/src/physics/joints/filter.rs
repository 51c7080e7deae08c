//! Keeps a body from colliding with the static collider that it is joined to. Rapier sees to that
//! only between two bodies.

use rapier3d::prelude::{
    ColliderHandle, ContactModificationContext, PairFilterContext, PhysicsHooks, RigidBodyHandle,
    SolverFlags,
};
use rustc_hash::FxHashSet;

pub(super) type ExcludedPairs = FxHashSet<(RigidBodyHandle, ColliderHandle)>;

/// Other hooks, and the pairs that they never see.
pub(super) struct Filtered<'a, H>(pub H, pub &'a ExcludedPairs);

impl<H: PhysicsHooks> PhysicsHooks for Filtered<'_, H> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let pairs =
            [(context.rigid_body1, context.collider2), (context.rigid_body2, context.collider1)];
        let mut pairs = pairs.into_iter().filter_map(|(body, other)| Some((body?, other)));
        if pairs.any(|it| self.1.contains(&it)) {
            None
        } else {
            self.0.filter_contact_pair(context)
        }
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        self.0.modify_solver_contacts(context);
    }
}
