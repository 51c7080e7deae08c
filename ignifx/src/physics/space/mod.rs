//! One rapier world, and the adding and removing of its bodies and colliders.

mod compact;
mod index;
mod lazy;
mod links;

use std::collections::BTreeMap;

use rapier3d::prelude::{Collider, ColliderHandle, RigidBody, RigidBodyHandle};
use rustc_hash::FxHashMap;

pub(super) use self::lazy::Rapier;
pub(super) use self::links::{BodyLink, ColliderIds, ColliderLink, Links, Nesting, Serial};
use super::colliders::scenery::SceneryIndex;
use super::contacts::{Bump, PairKey};
use super::joints::JointTable;
use super::kinematic::Seats;
use crate::{Callbacks, Capture, Entity};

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
    /// Whether a kinematic body has ever had a mesh or a heightfield, which fast bodies would slip through.
    pub(super) has_moving_surface: bool,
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
}
