//! Works out, after a step, which touches began, go on and ended.

use std::collections::btree_map::Entry;

use glam::Vec3;
use rapier3d::parry::query;
use rapier3d::prelude::{
    Collider, ColliderHandle, ColliderSet, ContactPair, PhysicsWorld, RigidBody, RigidBodySet,
};
use smallvec::SmallVec;

use super::{Candidate, Contacts, PairKey, Touch, TouchEvent, callbacks_for};
use crate::physics::space::Space;
use crate::{Callbacks, Contact};

const STAY: Callbacks = Callbacks::ON_COLLISION_STAY.union(Callbacks::ON_TRIGGER_STAY);

impl Contacts {
    /// Fills `events`, from the candidates and from the touches of the bodies that are awake.
    pub(in crate::physics) fn detect(&mut self, spaces: &mut [Space], top: usize) {
        for space in &mut *spaces {
            self.candidates.extend(space.broken.drain(..).map(Candidate::from));
        }
        self.gather(&mut spaces[top], top);

        let mut candidates = std::mem::take(&mut self.candidates);
        // Of several for one pair, keep the one that knows the impact.
        candidates.sort_unstable_by_key(|it| (it.key, it.impact.is_none()));
        candidates.dedup_by_key(|it| it.key);
        for candidate in candidates.drain(..) {
            self.check_pair(&mut spaces[candidate.key.space_id], &candidate);
        }
        self.candidates = candidates;
        self.events.sort_unstable();
        self.unlink_ended(spaces);

        // Rapier may never have seen these touch, so no event would come when they separate.
        let space = &mut spaces[top];
        space.bumps.retain(|&key, bump| {
            space.bumped.extend(self.touches.contains_key(&key).then_some(key));
            bump.is_held
        });
    }

    fn gather(&mut self, space: &mut Space, space_id: usize) {
        let bumped = space.bumped.drain(..).chain(space.bumps.keys().copied());
        self.candidates.extend(bumped.map(Candidate::from));
        while let Some(handle) = space.rescan.pop() {
            let Some(link) = space.link(handle) else { continue };
            self.candidates.extend(link.touches.iter().copied().map(Candidate::from));
            let narrow = &space.rapier.narrow_phase;
            let solid = narrow.contact_pairs_with(handle).map(|it| [it.collider1, it.collider2]);
            let triggers = narrow.intersection_pairs_with(handle).map(|it| [it.0, it.1]);
            let keys = solid
                .chain(triggers)
                .filter_map(|it| PairKey::new(space_id, &space.rapier.colliders, it));
            self.candidates.extend(keys.map(Candidate::from));
        }
        if self.touches.is_empty() {
            return;
        }
        let wants_stay = |it| space.link(it).is_some_and(|link| link.callbacks.intersects(STAY));
        for body in space.rapier.islands.active_bodies() {
            let links =
                space.rapier.bodies[body].colliders().iter().filter_map(|&it| space.link(it));
            let keys = links.flat_map(|link| &link.touches).copied();
            let keys = keys.filter(|&key| space.handles(key).into_iter().any(wants_stay));
            self.candidates.extend(keys.map(Candidate::from));
        }
    }

    fn check_pair(&mut self, space: &mut Space, candidate: &Candidate) {
        let (key, handles) = (candidate.key, space.handles(candidate.key));
        let [Some(first), Some(second)] = handles.map(|it| space.link(it)) else {
            return self.end(space, key, TouchEvent::Ended);
        };
        let rapier = &space.rapier;
        let is_trigger = handles.iter().any(|&it| rapier.colliders[it].is_sensor());
        if !(first.callbacks | second.callbacks).intersects(callbacks_for(is_trigger)) {
            return self.end(space, key, TouchEvent::Ended);
        }
        let pair = rapier.narrow_phase.contact_pair(handles[0], handles[1]);
        let pair = pair.filter(|pair| pair.has_any_active_contact());
        let bump = space.bumps.get(&key).copied();
        let touching = pair.is_some()
            || bump.is_some()
            || rapier.narrow_phase.intersection_pair(handles[0], handles[1]) == Some(true);

        let sides = [first.ids, second.ids];
        let (touch, is_new) = match self.touches.entry(key) {
            Entry::Occupied(entry) => (entry.into_mut(), false),
            Entry::Vacant(_) if !touching && candidate.impact.is_none() => return,
            Entry::Vacant(entry) => {
                let [own, other] = sides.map(|it| (it.owner, it.collider));
                let mut contact = Contact::between(own, other);
                contact.is_trigger = is_trigger;
                (entry.insert(Touch { sides, contact, recipients: SmallVec::new() }), true)
            }
        };
        measure(rapier, handles, pair, &mut touch.contact);
        if let Some(bump) = bump {
            (touch.contact.point, touch.contact.normal) = (bump.point, bump.normal);
        }
        if let Some(impact) = bump.filter(|_| is_new).map(|it| it.impact).or(candidate.impact) {
            touch.contact.relative_velocity = impact;
        }

        if touching || is_new {
            let awake = handles.iter().filter_map(|&it| body_of(rapier, it)).any(is_awake);
            self.events.push((TouchEvent::Touching, key, awake));
        }
        if !touching {
            self.end(space, key, if is_new { TouchEvent::Passed } else { TouchEvent::Ended });
        } else if is_new {
            for handle in handles {
                space.link_mut(handle).into_iter().for_each(|link| link.touches.push(key));
            }
        }
    }

    fn end(&mut self, space: &Space, key: PairKey, event: TouchEvent) {
        let Some(touch) = self.touches.get_mut(&key) else { return };
        self.events.push((event, key, false));
        if event == TouchEvent::Ended {
            touch.contact.normal_impulse = 0.0;
            self.separated.extend(space.handles(key).map(|handle| (key.space_id, handle)));
        }
    }

    /// Removes ended touches from the links, in one pass for each collider however many ended.
    fn unlink_ended(&mut self, spaces: &mut [Space]) {
        self.separated.sort_unstable_by_key(|it| (it.0, it.1.into_raw_parts()));
        self.separated.dedup();
        let goes_on =
            |key: &PairKey| self.events.binary_search(&(TouchEvent::Ended, *key, false)).is_err();
        for (space_id, handle) in self.separated.drain(..) {
            let Some(link) = spaces[space_id].link_mut(handle) else { continue };
            link.touches.retain(goes_on);
        }
    }
}

pub(super) fn body_of(rapier: &PhysicsWorld, collider: ColliderHandle) -> Option<&RigidBody> {
    rapier.bodies.get(rapier.colliders.get(collider)?.parent()?)
}

fn is_awake(body: &RigidBody) -> bool {
    !body.is_fixed() && !body.is_sleeping()
}

/// The velocity of the second collider's body relative to the first's.
pub(super) fn relative_velocity(
    bodies: &RigidBodySet,
    colliders: &ColliderSet,
    pair: [ColliderHandle; 2],
) -> Vec3 {
    let [first, second] = pair.map(|handle| {
        let body = colliders.get(handle).and_then(|it| bodies.get(it.parent()?));
        body.map_or(Vec3::ZERO, RigidBody::linvel)
    });
    second - first
}

/// Updates `contact`, which is seen from the first collider.
fn measure(
    rapier: &PhysicsWorld,
    handles: [ColliderHandle; 2],
    pair: Option<&ContactPair>,
    contact: &mut Contact,
) {
    contact.relative_velocity = relative_velocity(&rapier.bodies, &rapier.colliders, handles);
    contact.normal_impulse = pair.map_or(0.0, ContactPair::total_impulse_magnitude);
    let solved = pair.and_then(|pair| {
        let (point, normal) = solved_geometry(rapier, pair)?;
        Some((point, if pair.collider1 == handles[0] { -normal } else { normal }))
    });
    let nearest = || nearest_geometry(handles.map(|it| &rapier.colliders[it]));
    if let Some((point, normal)) = solved.or_else(nearest) {
        (contact.point, contact.normal) = (point, normal);
    }
}

/// The middle of the patch that the solver used, and the normal out of the pair's first collider.
fn solved_geometry(rapier: &PhysicsWorld, pair: &ContactPair) -> Option<(Vec3, Vec3)> {
    let (manifold, deepest) = pair.find_deepest_contact()?;
    // Both bodies have moved since the points were found, so the slower one's are more accurate.
    let speed = |it| body_of(rapier, it).map_or(0.0, |body| body.linvel().length_squared());
    let on_first = speed(pair.collider1) <= speed(pair.collider2);
    let reach = deepest.dist.max(0.0) + rapier.integration_parameters.prediction_distance();
    let patch = manifold.points.iter().filter(|point| point.dist <= reach);
    let sum: Vec3 = patch.clone().map(|it| if on_first { it.local_p1 } else { it.local_p2 }).sum();
    let slower = &rapier.colliders[if on_first { pair.collider1 } else { pair.collider2 }];
    Some((slower.position() * (sum / patch.count() as f32), manifold.data.normal))
}

/// For pairs that the solver leaves alone: where they overlap most or come nearest, and the normal
/// towards the first.
fn nearest_geometry([first, second]: [&Collider; 2]) -> Option<(Vec3, Vec3)> {
    // Every triangle of a mesh that is within reach is tested.
    let reach = if first.shape().is_convex() && second.shape().is_convex() { 1e9 } else { 0.5 };
    let found =
        query::contact(first.position(), first.shape(), second.position(), second.shape(), reach);
    let found = found.ok().flatten().filter(|it| it.point1.is_finite() && it.normal2.is_finite());
    Some(match found {
        Some(found) => (found.point1.midpoint(found.point2), found.normal2),
        None => {
            let (own, other) = (first.translation(), second.translation());
            (own.midpoint(other), (own - other).normalize_or(Vec3::Y))
        }
    })
}
