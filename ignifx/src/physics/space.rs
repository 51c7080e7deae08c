//! One rapier world, and what ties its bodies and colliders to entities.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use glam::{Quat, Vec3};
use rapier3d::prelude::{
    Collider, ColliderHandle, ContactPair, PhysicsWorld, RigidBody, RigidBodyHandle, RigidBodyType,
};
use rustc_hash::FxHashMap;

use super::colliders::scenery::SceneryIndex;
use super::contacts::{Bump, PairKey};
use super::joints::JointTable;
use super::kinematic::Seats;
use super::shrink::NewHandles;
use crate::{Callbacks, Capture, ComponentId, Entity};

/// How many slots a space may have, beyond four for each body and collider.
const SLACK: usize = 512;

/// What the step needs to know of a body, without a search.
#[derive(Capture)]
pub(super) struct BodyLink {
    pub(super) entity: Entity,
    /// The entity's world pose at the last sync. If it differs now, game code has moved it.
    pub(super) synced_pose: (Vec3, Quat),
    pub(super) parent: Option<Entity>,
    pub(super) nesting: Nesting,
    /// The ancestor that a kinematic body is being moved by, or else its own entity.
    pub(super) mover: Entity,
    pub(super) interpolates: bool,
    pub(super) is_continuous: bool,
    /// The space's `steps` when it arrived or was teleported. Until the next, no move is a sweep.
    pub(super) placed_at: u64,
    /// A character that stood on it before this last rose is left behind.
    pub(super) teleports: u64,
}

#[derive(Clone, Copy, PartialEq, Capture)]
pub(super) enum Nesting {
    Root,
    Child,
    /// Beneath a dynamic body, whose motion displaces its entity.
    Carried,
}

/// A collider's component and entities.
#[derive(Clone, Copy, PartialEq, Capture)]
pub(super) struct ColliderIds {
    pub(super) collider: ComponentId,
    pub(super) entity: Entity,
    /// The entity of its body, or its own if it has none.
    pub(super) owner: Entity,
}

/// Numbers a space's colliders in creation order. Unlike a handle, it survives
/// [`Space::renew_collider`]. Rapier keeps it as the collider's user data.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Capture)]
pub(super) struct Serial(u64);

impl Serial {
    pub(super) fn of(collider: &Collider) -> Self {
        Self(collider.user_data as u64)
    }
}

#[derive(Capture)]
pub(super) struct ColliderLink {
    pub(super) ids: ColliderIds,
    /// The contact callbacks of its entity and its owner.
    pub(super) callbacks: Callbacks,
    /// The reported touches that it is part of.
    pub(super) touches: Vec<PairKey>,
    /// Whether it is in `Space::unindexed`, and in `Space::previewed`.
    unindexed: bool,
    previewed: bool,
}

/// Data kept beside rapier's, by the index of its handle.
#[derive(Capture)]
pub(super) struct Links<T>(Vec<Option<T>>);

impl<T> Default for Links<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Links<T> {
    fn slot(&mut self, (index, _): (u32, u32)) -> &mut Option<T> {
        if self.0.len() <= index as usize {
            self.0.resize_with(index as usize + 1, || None);
        }
        &mut self.0[index as usize]
    }

    #[inline]
    fn get(&self, (index, _): (u32, u32)) -> Option<&T> {
        self.0.get(index as usize)?.as_ref()
    }
}

impl Links<BodyLink> {
    /// The link of a body that is in the space, to read.
    pub(super) fn at(&self, body: RigidBodyHandle) -> Option<&BodyLink> {
        self.get(body.into_raw_parts())
    }

    /// The link of a body that is in the space.
    #[inline]
    pub(super) fn of(&mut self, body: RigidBodyHandle) -> &mut BodyLink {
        self.0[body.into_raw_parts().0 as usize].as_mut().expect("every body has a link")
    }
}

/// A rapier world. An empty one takes 28 KiB, so the history's stand-ins must not make theirs.
pub(super) struct Rapier(LazyCell<Box<PhysicsWorld>>);

impl Default for Rapier {
    fn default() -> Self {
        Self(LazyCell::new(|| {
            // Nothing can fall asleep in a world's first step.
            let mut world = Box::<PhysicsWorld>::default();
            world.step();
            world
        }))
    }
}

impl From<PhysicsWorld> for Rapier {
    fn from(world: PhysicsWorld) -> Self {
        let mut own = Self(LazyCell::default());
        *own = world;
        own
    }
}

impl Deref for Rapier {
    type Target = PhysicsWorld;

    #[inline]
    fn deref(&self) -> &PhysicsWorld {
        &self.0
    }
}

impl DerefMut for Rapier {
    #[inline]
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.0
    }
}

/// The bodies and colliders of one game state. A covered state's space is simply not stepped.
#[derive(Default, Capture)]
pub(super) struct Space {
    pub(super) rapier: Rapier,
    pub(super) bodies: Links<BodyLink>,
    colliders: Links<ColliderLink>,
    pub(super) joints: JointTable,
    /// Colliders added or moved since the last step, which rapier's broad phase has not seen.
    unindexed: Vec<ColliderHandle>,
    /// Colliders placed at their kinematic body's next pose for queries, until the step.
    previewed: Vec<ColliderHandle>,
    /// Bodies with forces that end with the next step.
    pub(super) forced: Vec<RigidBodyHandle>,
    /// Colliders whose pairs have to be looked at after the next step, events or not.
    pub(super) rescan: Vec<ColliderHandle>,
    /// The entities of kinematic bodies that have just been given their first collider.
    pub(super) appeared: Vec<Entity>,
    /// The entities of the bodies that spun fast after the last step.
    pub(super) spinning: Vec<Entity>,
    pub(super) seats: Seats,
    /// Touches that have lost a collider.
    pub(super) broken: Vec<PairKey>,
    /// What characters have run into since the last step.
    pub(super) bumps: BTreeMap<PairKey, Bump>,
    /// The touches that a bump counted for in the last step.
    pub(super) bumped: Vec<PairKey>,
    /// How many it has taken.
    pub(super) steps: u64,
    /// Never iterated, so its order cannot affect determinism.
    handles: FxHashMap<Serial, ColliderHandle>,
    next_serial: u64,
    #[transient]
    pub(super) scenery: SceneryIndex,
}

impl Space {
    pub(super) fn is_empty(&self) -> bool {
        self.rapier.bodies.len() == self.joints.spare_bodies() && self.rapier.colliders.is_empty()
    }

    /// Whether most of its slots are left over from a peak.
    pub(super) fn is_sparse(&self) -> bool {
        let slots = self.bodies.0.len() + self.colliders.0.len();
        slots > 4 * (self.rapier.bodies.len() + self.rapier.colliders.len()) + SLACK
    }

    /// Moves everything to a new rapier world, since one never gives up a slot. Touches go on, as
    /// after [`renew_collider`](Self::renew_collider). Queries must be closed, and a step follow.
    pub(super) fn compact(&mut self) -> NewHandles {
        let (old, mut new) = (std::mem::take(&mut self.rapier), NewHandles::default());
        let (mut bodies, mut colliders) =
            (std::mem::take(&mut self.bodies), std::mem::take(&mut self.colliders));
        self.rapier.gravity = old.gravity;
        self.rapier.integration_parameters = old.integration_parameters;
        (self.handles, self.rescan, self.joints, self.scenery) = Default::default();
        for (handle, body) in old.bodies.iter() {
            let Some(link) = bodies.slot(handle.into_raw_parts()).take() else { continue };
            // Rapier does not solve the contacts that it finds between sleeping bodies.
            let mut pairs =
                body.colliders().iter().flat_map(|&it| old.narrow_phase.contact_pairs_with(it));
            let wakes = body.is_sleeping() && pairs.any(ContactPair::has_any_active_contact);
            let mut body = body.clone();
            if wakes {
                body.wake_up(true);
            }
            new.bodies.insert(handle, self.insert_body(body, link));
        }
        for (handle, collider) in old.colliders.iter() {
            let Some(link) = colliders.slot(handle.into_raw_parts()).take() else { continue };
            let body = collider.parent().map(|it| new.body(it));
            let renewed = self.insert_linked(collider.clone(), body, link);
            self.rescan.push(renewed);
            new.colliders.insert(handle, renewed);
        }
        self.forced.iter_mut().for_each(|it| *it = new.body(*it));
        new
    }

    /// Whether each of rapier's bodies and colliders has its link.
    pub(super) fn is_linked(&self) -> bool {
        let has_link = |it: RigidBodyHandle| self.bodies.get(it.into_raw_parts()).is_some();
        self.rapier.bodies.iter().all(|(it, _)| has_link(it) || self.joints.is_ground(it))
            && self.joints.is_consistent(&self.rapier)
            && self.rapier.colliders.iter().all(|(it, _)| self.link(it).is_some())
    }

    pub(super) fn insert_body(&mut self, body: RigidBody, link: BodyLink) -> RigidBodyHandle {
        let handle = self.rapier.insert_body(body);
        *self.bodies.slot(handle.into_raw_parts()) = Some(link);
        handle
    }

    /// Takes out a body and its colliders, whose entities are added to `orphans`.
    pub(super) fn remove_body(
        &mut self,
        handle: RigidBodyHandle,
        orphans: &mut Vec<Entity>,
    ) -> RigidBody {
        while let Some(&collider) = self.rapier.bodies[handle].colliders().last() {
            orphans.extend(self.remove_collider(collider));
        }
        if let Some(body) = self.joints.retire(&self.rapier, handle) {
            return body;
        }
        *self.bodies.slot(handle.into_raw_parts()) = None;
        self.rapier.remove_body(handle).expect("it was indexed above")
    }

    /// Finishes removing the bodies that had joints. It comes first in a step.
    pub(super) fn remove_retired(&mut self) {
        for handle in self.joints.release(&mut self.rapier) {
            *self.bodies.slot(handle.into_raw_parts()) = None;
            self.rapier.remove_body(handle);
        }
    }

    pub(super) fn insert_collider(
        &mut self,
        mut collider: Collider,
        body: Option<RigidBodyHandle>,
        ids: ColliderIds,
    ) -> ColliderHandle {
        let owner = body.map(|it| &self.rapier.bodies[it]);
        if owner.is_some_and(|it| it.is_kinematic() && it.colliders().is_empty()) {
            self.appeared.push(ids.owner);
        }
        collider.user_data = self.next_serial.into();
        self.next_serial += 1;
        let (callbacks, touches) = (Callbacks::empty(), Vec::new());
        let link = ColliderLink { ids, callbacks, touches, unindexed: false, previewed: false };
        self.insert_linked(collider, body, link)
    }

    /// Takes a collider out and puts it back, keeping its touches. That is the only way to make
    /// rapier drop the contact points of its former shape.
    pub(super) fn renew_collider(&mut self, handle: ColliderHandle) -> Option<ColliderHandle> {
        let body = self.rapier.colliders.get(handle)?.parent();
        let collider = self.rapier.remove_collider(handle)?;
        let link = self.colliders.slot(handle.into_raw_parts()).take()?;
        let link = ColliderLink { unindexed: false, previewed: false, ..link };
        let handle = self.insert_linked(collider, body, link);
        self.rescan.push(handle);
        Some(handle)
    }

    fn insert_linked(
        &mut self,
        collider: Collider,
        body: Option<RigidBodyHandle>,
        link: ColliderLink,
    ) -> ColliderHandle {
        let serial = Serial::of(&collider);
        let handle = self.rapier.insert_collider(collider, body);
        self.handles.insert(serial, handle);
        *self.colliders.slot(handle.into_raw_parts()) = Some(link);
        handle
    }

    /// Takes out a collider if it is still here, and returns its entity.
    pub(super) fn remove_collider(&mut self, handle: ColliderHandle) -> Option<Entity> {
        self.handles.remove(&Serial::of(&self.rapier.remove_collider(handle)?));
        let link = self.colliders.slot(handle.into_raw_parts()).take()?;
        self.broken.extend(link.touches);
        Some(link.ids.entity)
    }

    /// The pair's colliders. One that has been removed gets an invalid handle.
    pub(super) fn handles(&self, key: PairKey) -> [ColliderHandle; 2] {
        key.colliders.map(|it| self.handles.get(&it).copied().unwrap_or(ColliderHandle::invalid()))
    }

    /// The link of a collider, unless that has been removed.
    #[inline]
    pub(super) fn link(&self, handle: ColliderHandle) -> Option<&ColliderLink> {
        self.rapier.colliders.get(handle)?;
        self.colliders.get(handle.into_raw_parts())
    }

    pub(super) fn link_mut(&mut self, handle: ColliderHandle) -> Option<&mut ColliderLink> {
        self.rapier.colliders.get(handle)?;
        self.colliders.slot(handle.into_raw_parts()).as_mut()
    }

    pub(super) fn collider_moved(&mut self, handle: ColliderHandle) {
        if self.link_mut(handle).is_some_and(|it| !std::mem::replace(&mut it.unindexed, true)) {
            self.unindexed.push(handle);
        }
    }

    pub(super) fn body_moved(&mut self, handle: RigidBodyHandle) {
        for position in 0..self.rapier.bodies[handle].colliders().len() {
            self.collider_moved(self.rapier.bodies[handle].colliders()[position]);
        }
    }

    /// Makes queries see every collider where its entity now is. Rapier would wait for a step.
    pub(super) fn index_for_queries(&mut self) {
        while let Some(handle) = self.unindexed.pop() {
            let PhysicsWorld { bodies, colliders, broad_phase, integration_parameters, .. } =
                &mut *self.rapier;
            let Some(collider) = colliders.get_mut(handle) else { continue };
            let link = self.colliders.slot(handle.into_raw_parts()).as_mut();
            let link = link.expect("every collider has a link");
            link.unindexed = false;
            if let Some((body, &offset)) = collider.parent().zip(collider.position_wrt_parent()) {
                let body = &bodies[body];
                let ahead = body.body_type() == RigidBodyType::KinematicPositionBased;
                let pose = if ahead { body.next_position() } else { body.position() };
                collider.set_position(pose * offset);
                if ahead && !std::mem::replace(&mut link.previewed, true) {
                    self.previewed.push(handle);
                }
            }
            let bounds = collider.compute_broad_phase_aabb(integration_parameters, bodies);
            broad_phase.set_aabb(integration_parameters, handle, bounds);
        }
    }

    /// Undoes `index_for_queries`, since rapier's step starts from where the bodies are.
    pub(super) fn close_queries(&mut self) {
        while let Some(handle) = self.unindexed.pop() {
            if let Some(link) = self.link_mut(handle) {
                link.unindexed = false;
            }
        }
        while let Some(handle) = self.previewed.pop() {
            let Some(link) = self.link_mut(handle) else { continue };
            link.previewed = false;
            let PhysicsWorld { bodies, colliders, .. } = &mut *self.rapier;
            let collider = &mut colliders[handle];
            if let Some((body, &offset)) = collider.parent().zip(collider.position_wrt_parent()) {
                collider.set_position(bodies[body].position() * offset);
            }
        }
    }
}
