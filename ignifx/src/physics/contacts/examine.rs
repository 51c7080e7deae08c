//! Works out, after a step, which touches began, go on and ended.

use std::collections::btree_map::Entry;

use glam::Vec3;
use rapier3d::parry::query;
use rapier3d::prelude::{
    Collider, ColliderHandle, ColliderSet, ContactPair, PhysicsWorld, RigidBody, RigidBodySet,
};
use smallvec::SmallVec;

use super::{Clue, Contacts, News, PairKey, Touch, callbacks_for};
use crate::physics::space::Space;
use crate::{Callbacks, Contact};

const STAY: Callbacks = Callbacks::ON_COLLISION_STAY.union(Callbacks::ON_TRIGGER_STAY);

impl Contacts {
    /// Fills `news`, from the clues and from the touches of the bodies that are awake.
    pub(in crate::physics) fn examine(&mut self, spaces: &mut [Space], top: usize) {
        for space in &mut *spaces {
            self.clues.extend(space.broken.drain(..).map(Clue::from));
        }
        self.gather(&mut spaces[top], top);

        let mut clues = std::mem::take(&mut self.clues);
        clues.sort_unstable_by_key(|clue| (clue.key, clue.impact.is_none()));
        clues.dedup_by_key(|clue| clue.key);
        for clue in clues.drain(..) {
            self.examine_pair(&mut spaces[clue.key.level], &clue);
        }
        self.clues = clues;
        self.news.sort_unstable();
        self.unlist_ended(spaces);

        // Rapier may never have seen these touch, and would then not say when they part.
        let space = &mut spaces[top];
        while let Some((key, _)) = space.bumps.pop_first() {
            if self.touches.contains_key(&key) {
                space.bumped.push(key);
            }
        }
    }

    fn gather(&mut self, space: &mut Space, level: usize) {
        let bumped = space.bumped.drain(..).chain(space.bumps.keys().copied());
        self.clues.extend(bumped.map(Clue::from));
        while let Some(handle) = space.rescan.pop() {
            let Some(link) = space.link(handle) else { continue };
            self.clues.extend(link.touches.iter().copied().map(Clue::from));
            let narrow = &space.rapier.narrow_phase;
            let solid = narrow.contact_pairs_with(handle).map(|it| [it.collider1, it.collider2]);
            let triggers = narrow.intersection_pairs_with(handle).map(|it| [it.0, it.1]);
            let keys = solid
                .chain(triggers)
                .filter_map(|it| PairKey::new(level, &space.rapier.colliders, it));
            self.clues.extend(keys.map(Clue::from));
        }
        if self.touches.is_empty() {
            return;
        }
        let wants_stay = |it| space.link(it).is_some_and(|link| link.callbacks.intersects(STAY));
        for body in space.rapier.islands.active_bodies() {
            for link in
                space.rapier.bodies[body].colliders().iter().filter_map(|&it| space.link(it))
            {
                let keys = link.touches.iter();
                let keys = keys.filter(|&&key| space.handles(key).into_iter().any(wants_stay));
                self.clues.extend(keys.copied().map(Clue::from));
            }
        }
    }

    fn examine_pair(&mut self, space: &mut Space, clue: &Clue) {
        let (key, handles) = (clue.key, space.handles(clue.key));
        let [Some(first), Some(second)] = handles.map(|it| space.link(it)) else {
            return self.end(space, key, News::Ended);
        };
        let rapier = &space.rapier;
        let is_trigger = handles.iter().any(|&it| rapier.colliders[it].is_sensor());
        if !(first.callbacks | second.callbacks).intersects(callbacks_for(is_trigger)) {
            return self.end(space, key, News::Ended);
        }
        let pair = rapier.narrow_phase.contact_pair(handles[0], handles[1]);
        let pair = pair.filter(|pair| pair.has_any_active_contact());
        let bump = space.bumps.get(&key).copied();
        let touching = pair.is_some()
            || bump.is_some()
            || rapier.narrow_phase.intersection_pair(handles[0], handles[1]) == Some(true);

        let parties = [first.party, second.party];
        let (touch, is_new) = match self.touches.entry(key) {
            Entry::Occupied(entry) => (entry.into_mut(), false),
            Entry::Vacant(_) if !touching && clue.impact.is_none() => return,
            Entry::Vacant(entry) => {
                let [own, other] = parties.map(|it| (it.owner, it.collider));
                let mut contact = Contact::between(own, other);
                contact.is_trigger = is_trigger;
                (entry.insert(Touch { parties, contact, told: SmallVec::new() }), true)
            }
        };
        measure(rapier, handles, pair, &mut touch.contact);
        if let Some(bump) = bump {
            (touch.contact.point, touch.contact.normal) = (bump.point, bump.normal);
        }
        if let Some(impact) = bump.filter(|_| is_new).map(|it| it.impact).or(clue.impact) {
            touch.contact.relative_velocity = impact;
        }

        if touching || is_new {
            let awake = handles.iter().filter_map(|&it| body_of(rapier, it)).any(is_awake);
            self.news.push((News::Touching, key, awake));
        }
        if !touching {
            self.end(space, key, if is_new { News::Passed } else { News::Ended });
        } else if is_new {
            for handle in handles {
                space.link_mut(handle).into_iter().for_each(|link| link.touches.push(key));
            }
        }
    }

    fn end(&mut self, space: &Space, key: PairKey, news: News) {
        let Some(touch) = self.touches.get_mut(&key) else { return };
        if news == News::Ended {
            touch.contact.normal_impulse = 0.0;
        }
        self.news.push((news, key, false));
        if news == News::Ended {
            self.parted.extend(space.handles(key).map(|handle| (key.level, handle)));
        }
    }

    /// Goes through each collider's touches once, however many of them have ended.
    fn unlist_ended(&mut self, spaces: &mut [Space]) {
        self.parted.sort_unstable_by_key(|(level, handle)| (*level, handle.into_raw_parts()));
        self.parted.dedup();
        let goes_on = |key: &PairKey| self.news.binary_search(&(News::Ended, *key, false)).is_err();
        for (level, handle) in self.parted.drain(..) {
            spaces[level]
                .link_mut(handle)
                .into_iter()
                .for_each(|link| link.touches.retain(goes_on));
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
    // Both have moved on since the points were found. The slower has carried them less far.
    let speed = |it| body_of(rapier, it).map_or(0.0, |body| body.linvel().length_squared());
    let on_first = speed(pair.collider1) <= speed(pair.collider2);
    let reach = deepest.dist.max(0.0) + rapier.integration_parameters.prediction_distance();
    let patch = manifold.points.iter().filter(|point| point.dist <= reach);
    let sum: Vec3 = patch.clone().map(|it| if on_first { it.local_p1 } else { it.local_p2 }).sum();
    let carrier = &rapier.colliders[if on_first { pair.collider1 } else { pair.collider2 }];
    Some((carrier.position() * (sum / patch.count() as f32), manifold.data.normal))
}

/// For pairs that the solver leaves alone: where they overlap most or come nearest, and the normal
/// towards the first.
fn nearest_geometry([first, second]: [&Collider; 2]) -> Option<(Vec3, Vec3)> {
    let found =
        query::contact(first.position(), first.shape(), second.position(), second.shape(), 1e9);
    let found = found.ok().flatten().filter(|it| it.point1.is_finite() && it.normal2.is_finite());
    Some(match found {
        Some(found) => (found.point1.midpoint(found.point2), found.normal2),
        None => {
            let (own, other) = (first.translation(), second.translation());
            (own.midpoint(other), (own - other).normalize_or(Vec3::Y))
        }
    })
}
