//! Contacts, and how a physics engine hands them to scripts.

use glam::Vec3;
use smallvec::SmallVec;

use super::{AsEntity, Call, Status, World};
use crate::{Callbacks, ComponentId, Entity};

/// A touch between two colliders, seen from the script's own entity.
#[derive(Clone, Copy, Debug, PartialEq, crate::Capture)]
#[non_exhaustive]
pub struct Contact {
    /// The script's entity.
    pub entity: Entity,
    /// The entity it touched, which may be gone by the time of an exit. If the other collider is
    /// part of a body, this is the body's entity.
    pub other: Entity,
    /// The collider on this side.
    pub collider: ComponentId,
    /// The collider that it touched.
    pub other_collider: ComponentId,
    /// A world point where the shapes touch.
    pub point: Vec3,
    /// Points from `other` towards `entity`.
    pub normal: Vec3,
    /// How hard the bodies were pushed apart; 0 for a trigger.
    pub normal_impulse: f32,
    /// The velocity of `other` relative to `entity`.
    pub relative_velocity: Vec3,
    /// Whether either collider is a trigger.
    pub is_trigger: bool,
}

impl Contact {
    /// A solid contact between two entities, each given with its collider. The rest is zero.
    pub fn between(own: (Entity, ComponentId), other: (Entity, ComponentId)) -> Self {
        Self {
            entity: own.0,
            other: other.0,
            collider: own.1,
            other_collider: other.1,
            point: Vec3::ZERO,
            normal: Vec3::ZERO,
            normal_impulse: 0.0,
            relative_velocity: Vec3::ZERO,
            is_trigger: false,
        }
    }

    /// The same touch, seen from the other entity.
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self {
            entity: self.other,
            other: self.entity,
            collider: self.other_collider,
            other_collider: self.collider,
            normal: -self.normal,
            relative_velocity: -self.relative_velocity,
            ..*self
        }
    }
}

/// Whether a [`Contact`] begins, goes on or ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::exhaustive_enums, reason = "a touch has no other stage")]
pub enum ContactPhase {
    /// `on_collision_enter` or `on_trigger_enter`.
    Enter,
    /// `on_collision_stay` or `on_trigger_stay`.
    Stay,
    /// `on_collision_exit` or `on_trigger_exit`.
    Exit,
}

impl World {
    /// Every callback that the entity's components have written, enabled or not.
    pub fn callbacks_of(&self, entity: impl AsEntity) -> Callbacks {
        let present = self.component_ids(entity).filter(|&it| !self.is_destroyed(it));
        present.filter_map(|it| self.type_info(it)).map(|info| info.callbacks).collect()
    }

    /// The entity's live scripts that have written one of `callbacks`, in script order.
    pub fn listeners(
        &self,
        entity: Entity,
        callbacks: Callbacks,
    ) -> impl Iterator<Item = ComponentId> + use<> {
        let listens = |&id: &ComponentId| {
            self.type_info(id).is_some_and(|info| info.callbacks.intersects(callbacks))
                && self.is_running(id)
        };
        let mut scripts: SmallVec<[_; 4]> = self.component_ids(entity).filter(listens).collect();
        self.sort_in_script_order(&mut scripts);
        scripts.into_iter()
    }

    /// Runs the script's collision or trigger callback for `phase`, if it has written it.
    ///
    /// Returns `false`, having done nothing, if the script is not running or is on the call stack.
    pub fn send_contact(
        &mut self,
        script: ComponentId,
        phase: ContactPhase,
        contact: &Contact,
    ) -> bool {
        let ready = self.is_running(script)
            && self.status(script).contains(Status::ENABLE_DELIVERED)
            && !self.is_busy(script);
        if ready {
            let call = match (contact.is_trigger, phase) {
                (false, ContactPhase::Enter) => Call::OnCollisionEnter,
                (false, ContactPhase::Stay) => Call::OnCollisionStay,
                (false, ContactPhase::Exit) => Call::OnCollisionExit,
                (true, ContactPhase::Enter) => Call::OnTriggerEnter,
                (true, ContactPhase::Stay) => Call::OnTriggerStay,
                (true, ContactPhase::Exit) => Call::OnTriggerExit,
            };
            self.invoke(script, call(contact));
        }
        ready
    }
}
