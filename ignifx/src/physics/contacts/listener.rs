//! Collects rapier's events during a step.

use std::sync::{Mutex, PoisonError};

use rapier3d::prelude::{
    ColliderSet, CollisionEvent, ContactPair, EventHandler, RigidBodySet, SoftBodySet,
    SoftBodyTearEvent,
};

use super::examine::relative_velocity;
use super::{Clue, PairKey};
use crate::physics::space::Serial;

pub(in crate::physics) struct Listener<'a> {
    level: usize,
    /// Rapier asks for `Sync`, though it calls from this thread.
    clues: Mutex<&'a mut Vec<Clue>>,
}

impl<'a> Listener<'a> {
    pub(in crate::physics) fn new(level: usize, clues: &'a mut Vec<Clue>) -> Self {
        Self { level, clues: Mutex::new(clues) }
    }
}

impl EventHandler for Listener<'_> {
    fn handle_collision_event(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        let mut pair = [event.collider1(), event.collider2()];
        // The touches of a removed collider are known to have ended.
        let Some(key) = PairKey::new(self.level, colliders, pair) else { return };
        pair.sort_unstable_by_key(|&it| Serial::of(&colliders[it]));
        let impact = event.started().then(|| relative_velocity(bodies, colliders, pair));
        self.clues.lock().unwrap_or_else(PoisonError::into_inner).push(Clue { key, impact });
    }

    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &RigidBodySet,
        _: &ColliderSet,
        _: &ContactPair,
        _: f32,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
