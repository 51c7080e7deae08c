//! Giving up the slots of a peak, which every snapshot and save would otherwise hold.

use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};
use rustc_hash::FxHashMap;

use super::bodies::Location;
use super::simulation::Simulation;

/// What the handles of a space have become.
#[derive(Default)]
pub(super) struct NewHandles {
    pub(super) bodies: FxHashMap<RigidBodyHandle, RigidBodyHandle>,
    pub(super) colliders: FxHashMap<ColliderHandle, ColliderHandle>,
}

impl NewHandles {
    pub(super) fn body(&self, old: RigidBodyHandle) -> RigidBodyHandle {
        self.bodies.get(&old).copied().unwrap_or(RigidBodyHandle::invalid())
    }

    fn collider(&self, old: ColliderHandle) -> ColliderHandle {
        self.colliders.get(&old).copied().unwrap_or(ColliderHandle::invalid())
    }
}

impl Simulation {
    /// Comes just before a step. It goes only by what a save holds, since contacts start afresh.
    pub(super) fn shrink_after_peak(&mut self) {
        if !self.spaces[self.top].is_sparse() {
            return;
        }
        let new = self.spaces[self.top].compact();
        for member in self.members.values_mut() {
            if let Some(record) = &mut member.body
                && let Location::InSpace { space_id, handle } = &mut record.location
                && *space_id == self.top
            {
                *handle = new.body(*handle);
                record.anchor.iter_mut().for_each(|it| it.platform = new.collider(it.platform));
            }
            for record in member.colliders.iter_mut().filter(|it| it.space_id == self.top) {
                record.handle = new.collider(record.handle);
                record.body = record.body.map(|it| new.body(it));
            }
        }
    }
}
