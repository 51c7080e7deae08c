//! Collects rapier's events during a step.

use std::sync::{Mutex, PoisonError};

use rapier3d::prelude::{
    ColliderSet, CollisionEvent, ContactPair, EventHandler, RigidBodySet, SoftBodySet,
    SoftBodyTearEvent,
};

use super::detect::relative_velocity;
use super::{Candidate, PairKey};
use crate::physics::space::Serial;

pub(in crate::physics) struct EventCollector<'a> {
    space_id: usize,
    /// Rapier asks for `Sync`, though it calls from this thread.
    candidates: Mutex<&'a mut Vec<Candidate>>,
}

impl<'a> EventCollector<'a> {
    pub(in crate::physics) fn new(space_id: usize, candidates: &'a mut Vec<Candidate>) -> Self {
        Self { space_id, candidates: Mutex::new(candidates) }
    }
}

impl EventHandler for EventCollector<'_> {
    fn handle_collision_event(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        let mut pair = [event.collider1(), event.collider2()];
        // The touches of a removed collider are known to have ended.
        let Some(key) = PairKey::new(self.space_id, colliders, pair) else { return };
        pair.sort_unstable_by_key(|&it| Serial::of(&colliders[it]));
        let impact = event.started().then(|| relative_velocity(bodies, colliders, pair));
        let mut candidates = self.candidates.lock().unwrap_or_else(PoisonError::into_inner);
        candidates.push(Candidate { key, impact });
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
