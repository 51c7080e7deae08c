//! Which touching pairs the solver leaves alone, and which must not reuse their contacts.

use rapier3d::prelude::{
    ActiveHooks, ColliderHandle, ContactModificationContext, PairFilterContext, PhysicsHooks,
    RigidBodyHandle, SolverFlags,
};

use super::rolling::Spins;
use super::space::Space;

const FILTER: ActiveHooks = ActiveHooks::FILTER_CONTACT_PAIRS;
/// Radians per second below which a jointed body is only trembling.
const LEAST_SPIN: f32 = 0.02;

/// Adds its filter, and the spin of fast balls, to other hooks.
pub(super) struct Hooks<'a, H>(pub(super) H, pub(super) &'a Spins);

impl<H: PhysicsHooks> PhysicsHooks for Hooks<'_, H> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let stands_on = |body: Option<RigidBodyHandle>, ground: ColliderHandle| {
            body.is_some_and(|it| {
                context.bodies[it].user_data == context.colliders[ground].user_data + 1
            })
        };
        let is_ground = stands_on(context.rigid_body1, context.collider2)
            || stands_on(context.rigid_body2, context.collider1);
        if is_ground { Some(SolverFlags::empty()) } else { self.0.filter_contact_pair(context) }
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        self.1.add_to_contacts(context);
        self.0.modify_solver_contacts(context);
    }
}

impl Space {
    /// Keeps a character from pinning down a dynamic body that it stands on. To the solver it is
    /// infinitely heavy, and it follows that body a step late.
    pub(super) fn set_ground(
        &mut self,
        character: RigidBodyHandle,
        ground: Option<ColliderHandle>,
    ) {
        let bodies = &self.rapier.bodies;
        let ground = ground.and_then(|it| self.rapier.colliders.get(it));
        let ground = ground.filter(|it| it.parent().is_some_and(|it| bodies[it].is_dynamic()));
        let serial = ground.map_or(0, |it| it.user_data + 1);
        if bodies[character].user_data != serial {
            self.rapier.bodies[character].user_data = serial;
            self.hook_contacts(character);
        }
    }

    /// A contact that is reused keeps its lever arms, so riders would slip on what a joint turns.
    pub(super) fn hook_turntables(&mut self) {
        let joints = self.rapier.impulse_joints.iter();
        let bodies = joints.flat_map(|(_, joint)| [joint.body1(), joint.body2()]);
        let turns = |&it: &RigidBodyHandle| self.rapier.bodies[it].angvel().length() > LEAST_SPIN;
        if self.rapier.islands.num_active_bodies() > 0 {
            Vec::from_iter(bodies.filter(turns)).into_iter().for_each(|it| self.hook_contacts(it));
        }
    }

    /// Has the body's pairs filtered, which also stops rapier from reusing their contacts.
    pub(super) fn hook_contacts(&mut self, body: RigidBodyHandle) {
        let rapier = &mut *self.rapier;
        for &handle in rapier.bodies[body].colliders() {
            let hooks = rapier.colliders[handle].active_hooks();
            if !hooks.contains(FILTER) {
                rapier.colliders[handle].set_active_hooks(hooks | FILTER);
            }
        }
    }
}
