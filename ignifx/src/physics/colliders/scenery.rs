//! Dropping the contacts with inner edges where one collider adjoins another.
//!
//! That takes a hook, which costs rapier its reuse of contacts, so only colliders that adjoin others
//! get one. A hook cannot reach rapier's broad phase, so it has a tree of its own.

use std::collections::BTreeSet;

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::{ContactManifold, PersistentQueryDispatcher};
use rapier3d::prelude::{
    Aabb, ActiveHooks, Collider, ColliderHandle, ContactModificationContext, PairFilterContext,
    PhysicsHooks, PhysicsWorld, RigidBodySet, SolverFlags,
};

use super::dispatcher::Dispatcher;
use super::ghost_collisions::{FLUSH, Patch, Piece};
use super::grazing;
use super::material::apply_static_friction;
use super::stand_ins::{is_built, mark_edit_as_new_shape};

/// Rapier makes contacts with what is this near.
const REACH: f32 = 0.02;
const HOOK: ActiveHooks = ActiveHooks::MODIFY_SOLVER_CONTACTS;

/// An index of one rapier world's colliders. No save holds it: it is made again before the next step,
/// and its layout has no effect.
#[derive(Default)]
pub(in crate::physics) struct SceneryIndex {
    is_ready: bool,
    /// The solid colliders that are not dynamic, by the indices of their handles. It may have more.
    tree: Bvh,
    /// Those that have been synced since the last step.
    synced: BTreeSet<(u32, u32)>,
    /// Whether any has been part of a kinematic body.
    has_kinematic: bool,
    /// The colliders that have a built shape, and some that had.
    built: BTreeSet<(u32, u32)>,
}

fn is_scenery(collider: &Collider, bodies: &RigidBodySet) -> bool {
    // Only a character has a skin.
    !collider.is_sensor()
        && collider.contact_skin() == 0.0
        && collider.parent().is_none_or(|body| !bodies[body].is_dynamic())
}

fn is_kinematic(collider: &Collider, bodies: &RigidBodySet) -> bool {
    collider.parent().is_some_and(|body| bodies[body].is_kinematic())
}

/// Where it will be as the step begins.
fn bounds(collider: &Collider, bodies: &RigidBodySet) -> Aabb {
    let attached = collider.parent().zip(collider.position_wrt_parent());
    let pose = attached.map_or(*collider.position(), |(body, at)| bodies[body].position() * at);
    collider.shape().compute_aabb(&pose)
}

/// Has its contacts and its sweeps go through the hooks, for good.
pub(in crate::physics) fn add_hooks(collider: &mut Collider) {
    collider.set_active_hooks(collider.active_hooks() | HOOK | grazing::HOOK);
}

fn handle((index, generation): (u32, u32)) -> ColliderHandle {
    ColliderHandle::from_raw_parts(index, generation)
}

impl SceneryIndex {
    /// Notes a collider that may be new, or have another shape, pose or kind of body.
    pub(super) fn note(&mut self, rapier: &PhysicsWorld, handle: ColliderHandle) {
        let Some(collider) = rapier.colliders.get(handle).filter(|_| self.is_ready) else { return };
        if is_scenery(collider, &rapier.bodies) {
            self.synced.insert(handle.into_raw_parts());
            self.has_kinematic |= is_kinematic(collider, &rapier.bodies);
        }
        self.built.extend(is_built(collider.shape()).then(|| handle.into_raw_parts()));
    }

    /// Comes just before each step, for which it is the hooks.
    pub(in crate::physics) fn prepare(&mut self, rapier: &mut PhysicsWorld) {
        if std::mem::replace(&mut self.is_ready, true) {
            self.update(rapier);
        } else {
            self.rebuild(rapier);
        }
        self.hook_neighbours(rapier);
        self.built.retain(|&it| {
            mark_edit_as_new_shape(&mut rapier.colliders, handle(it));
            rapier.colliders.contains(handle(it))
        });
    }

    fn rebuild(&mut self, rapier: &mut PhysicsWorld) {
        rapier.narrow_phase.set_query_dispatcher(Dispatcher);
        // It gives triangles within 5° of each other one normal, on which a box never comes to rest.
        rapier.integration_parameters.contact_clustering = false;
        let mut leaves = Vec::new();
        for (handle, collider) in rapier.colliders.iter() {
            let handle = handle.into_raw_parts();
            self.built.extend(is_built(collider.shape()).then_some(handle));
            if is_scenery(collider, &rapier.bodies) {
                self.has_kinematic |= is_kinematic(collider, &rapier.bodies);
                leaves.push((handle.0 as usize, bounds(collider, &rapier.bodies)));
                self.synced.extend((!collider.active_hooks().contains(HOOK)).then_some(handle));
            }
        }
        // Parry's builder takes one or two leaves to be numbered from 0.
        if leaves.len() > 2 {
            self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        } else {
            leaves.into_iter().for_each(|(index, bounds)| self.tree.insert(bounds, index as u32));
        }
    }

    fn update(&mut self, rapier: &PhysicsWorld) {
        let PhysicsWorld { bodies, colliders, islands, .. } = rapier;
        let awake = islands
            .active_bodies()
            .take_while(|_| self.has_kinematic)
            .filter_map(|it| bodies.get(it));
        let moving = awake.filter(|it| it.is_kinematic()).flat_map(|it| it.colliders());
        let moving = moving.filter(|&&it| is_scenery(&colliders[it], bodies));
        self.synced.extend(moving.map(|it| it.into_raw_parts()));
        for &it in &self.synced {
            if let Some(collider) = colliders.get(handle(it)) {
                self.tree.insert(bounds(collider, bodies), it.0);
            }
        }
    }

    fn hook_neighbours(&mut self, rapier: &mut PhysicsWorld) {
        let PhysicsWorld { bodies, colliders, .. } = rapier;
        let mut adjoining = BTreeSet::new();
        for own in std::mem::take(&mut self.synced).into_iter().map(handle) {
            let Some(collider) = colliders.get(own).filter(|it| is_scenery(it, bodies)) else {
                continue;
            };
            let around = bounds(collider, bodies).loosened(REACH);
            for index in self.tree.intersect_aabb(&around.loosened(REACH)) {
                let Some((other, found)) = colliders.get_unknown_gen(index) else { continue };
                let pair = [(own, collider), (found, other)];
                let unhooked = pair.into_iter().filter(|it| !it.1.active_hooks().contains(HOOK));
                // The same test from either side, since either may be the one that asks.
                if found != own
                    && is_scenery(other, bodies)
                    && bounds(other, bodies).loosened(REACH).intersects(&around)
                {
                    adjoining.extend(unhooked.map(|it| it.0.into_raw_parts()));
                }
            }
        }
        for it in adjoining {
            add_hooks(&mut colliders[handle(it)]);
        }
    }

    /// Whether the contact is with an edge that another collider hides.
    fn is_inner_edge(&self, context: &ContactModificationContext) -> Option<bool> {
        let (bodies, colliders, rigid) = (context.bodies, context.colliders, context.rigid()?);
        let is_first = is_scenery(&colliders[context.collider1], bodies);
        let [own, body] = match is_first {
            true => [context.collider1, context.collider2],
            false => [context.collider2, context.collider1],
        };
        let (tile, body) = (&colliders[own], &colliders[body]);
        if !is_scenery(tile, bodies) || rigid.solver_contacts.is_empty() {
            return None;
        }
        let placed = (body.shape(), body.position());
        let patch = Patch::new(rigid.manifold, (tile.shape(), *tile.position()), placed, is_first)?;

        let around = body.compute_aabb().loosened(REACH + body.contact_skin());
        let near = self.tree.intersect_aabb(&around).filter_map(|it| colliders.get_unknown_gen(it));
        let mut near = near.filter(|&(other, found)| {
            let top = || Piece::Whole(other.shape()).support(other.position(), patch.normal);
            // What does not rise above the patch cannot hide it, and that spares a level floor.
            found != own
                && is_scenery(other, bodies)
                && other.collision_groups().test(body.collision_groups())
                && (top() - patch.point).dot(patch.normal) > FLUSH
        });
        Some(near.any(|(other, _)| {
            let (shape, pose) = (other.shape(), *other.position());
            let mut manifolds = Vec::<ContactManifold<(), ()>>::new();
            let (relative, reach) = (pose.inv_mul(body.position()), REACH + body.contact_skin());
            _ = Dispatcher.contact_manifolds(
                &relative,
                shape,
                body.shape(),
                reach,
                &mut manifolds,
                &mut None,
            );
            let mut covers =
                manifolds.iter().filter_map(|it| Patch::new(it, (shape, pose), placed, true));
            covers.any(|cover| patch.is_hidden_by(&cover))
        }))
    }
}

impl PhysicsHooks for &SceneryIndex {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let is_skipped = is_scenery(&context.colliders[context.collider2], context.bodies)
            && grazing::is_grazing_sweep(context);
        (!is_skipped).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        if self.is_inner_edge(context) != Some(true) {
            apply_static_friction(context);
        } else if let Some(manifold) = context.rigid_mut() {
            manifold.solver_contacts.clear();
        }
    }
}
