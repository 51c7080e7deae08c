//! Moving a space to a smaller rapier world.

use rapier3d::prelude::ContactPair;

use super::Space;
use crate::physics::shrink::NewHandles;

/// How many slots a space may have, beyond four for each body and collider.
const SLACK: usize = 512;

impl Space {
    /// Whether most of its slots are left over from a peak.
    pub(in crate::physics) fn is_sparse(&self) -> bool {
        let slots = self.bodies.0.len() + self.colliders.0.len();
        slots > 4 * (self.rapier.bodies.len() + self.rapier.colliders.len()) + SLACK
    }

    /// Moves everything to a new rapier world, since one never gives up a slot. Touches go on, as
    /// after [`renew_collider`](Self::renew_collider). Queries must be closed, and a step follow.
    pub(in crate::physics) fn compact(&mut self) -> NewHandles {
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
}
