//! Showing queries the colliders that have moved since the last step.

use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle, RigidBodyType};

use super::Space;

impl Space {
    pub(in crate::physics) fn collider_moved(&mut self, handle: ColliderHandle) {
        if self.link_mut(handle).is_some_and(|it| !std::mem::replace(&mut it.unindexed, true)) {
            self.unindexed.push(handle);
        }
    }

    pub(in crate::physics) fn body_moved(&mut self, handle: RigidBodyHandle) {
        for position in 0..self.rapier.bodies[handle].colliders().len() {
            self.collider_moved(self.rapier.bodies[handle].colliders()[position]);
        }
    }

    /// Makes queries see every collider where its entity now is. Rapier would wait for a step.
    pub(in crate::physics) fn index_for_queries(&mut self) {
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
    pub(in crate::physics) fn close_queries(&mut self) {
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
