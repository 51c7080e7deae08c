//! From rapier's pairs to the six callbacks.
//!
//! Rapier's events only select the pairs to check. What is touching is read from its narrow phase
//! and compared with what each script has received, so that enters and exits pair up whatever was
//! edited in between.

mod collector;
mod deliver;
mod detect;

use std::collections::BTreeMap;

pub(super) use collector::EventCollector;
use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, ColliderSet};
use smallvec::SmallVec;

use super::space::{ColliderIds, Serial, Space};
use super::sweep::Gap;
use crate::{Callbacks, Capture, ComponentId, Contact};

const COLLISION_CALLBACKS: Callbacks = Callbacks::ON_COLLISION_ENTER
    .union(Callbacks::ON_COLLISION_STAY)
    .union(Callbacks::ON_COLLISION_EXIT);
const TRIGGER_CALLBACKS: Callbacks =
    Callbacks::ON_TRIGGER_ENTER.union(Callbacks::ON_TRIGGER_STAY).union(Callbacks::ON_TRIGGER_EXIT);
pub(super) const CONTACT_CALLBACKS: Callbacks = COLLISION_CALLBACKS.union(TRIGGER_CALLBACKS);

fn callbacks_for(is_trigger: bool) -> Callbacks {
    if is_trigger { TRIGGER_CALLBACKS } else { COLLISION_CALLBACKS }
}

/// Names two colliders of one space. Contacts are delivered in the order of their keys: oldest
/// collider first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Capture)]
pub(super) struct PairKey {
    space_id: usize,
    pub(super) colliders: [Serial; 2],
}

impl PairKey {
    /// The key of two colliders that are both still there.
    fn new(space_id: usize, set: &ColliderSet, pair: [ColliderHandle; 2]) -> Option<Self> {
        let (first, second) = (Serial::of(set.get(pair[0])?), Serial::of(set.get(pair[1])?));
        Some(Self { space_id, colliders: [first.min(second), first.max(second)] })
    }
}

/// A pair whose touch may have begun or ended.
#[derive(Capture)]
pub(super) struct Candidate {
    key: PairKey,
    /// If it has just begun to touch: the second's velocity relative to the first, before the bounce.
    impact: Option<Vec3>,
}

impl From<PairKey> for Candidate {
    fn from(key: PairKey) -> Self {
        Self { key, impact: None }
    }
}

/// A touch that a character made as it moved, seen from the pair's first collider. It counts for the
/// next step, by when the character may have bounced away.
#[derive(Clone, Copy, Capture)]
pub(super) struct Bump {
    point: Vec3,
    normal: Vec3,
    impact: Vec3,
    /// It was made by a frame's move, and counts for all the steps of this frame.
    is_held: bool,
}

impl Space {
    /// Notes that a character, the first of `pair`, met the second while going at `velocity`.
    pub(super) fn note_bump(
        &mut self,
        space_id: usize,
        pair: [ColliderHandle; 2],
        gap: Gap,
        velocity: Vec3,
    ) {
        let Some(key) = PairKey::new(space_id, &self.rapier.colliders, pair) else { return };
        let theirs = detect::body_of(&self.rapier, pair[1]).map_or(Vec3::ZERO, |it| it.linvel());
        let sign = if self.handles(key) == pair { 1.0 } else { -1.0 };
        let (normal, impact) = (gap.normal.as_vec3() * sign, (theirs - velocity) * sign);
        let bump = Bump { point: gap.point.as_vec3(), normal, impact, is_held: false };
        self.bumps.entry(key).or_insert(bump);
    }

    /// Comes before the first step of a frame.
    pub(super) fn hold_bumps(&mut self) {
        self.bumps.values_mut().for_each(|it| it.is_held = true);
    }

    /// Comes after the last.
    pub(super) fn release_bumps(&mut self) {
        self.bumps.retain(|_, it| !it.is_held);
    }

    /// Two colliders that went through each other in a step.
    pub(super) fn crossing(&self, space_id: usize, pair: [ColliderHandle; 2]) -> Option<Candidate> {
        let key = PairKey::new(space_id, &self.rapier.colliders, pair)?;
        let (bodies, colliders) = (&self.rapier.bodies, &self.rapier.colliders);
        let impact = detect::relative_velocity(bodies, colliders, self.handles(key));
        Some(Candidate { key, impact: Some(impact) })
    }
}

/// Two colliders that touch, and that some script cares about.
#[derive(Capture)]
struct Touch {
    sides: [ColliderIds; 2],
    /// As last measured, seen from the first side's owner.
    contact: Contact,
    /// The scripts that have had the enter, and so are due the exit.
    recipients: SmallVec<[Recipient; 2]>,
}

impl Touch {
    fn seen_from(&self, side: usize) -> Contact {
        if side == 0 { self.contact } else { self.contact.flipped() }
    }
}

#[derive(Clone, Copy, PartialEq, Capture)]
struct Recipient {
    script: ComponentId,
    /// Its side of the touch.
    side: usize,
}

/// What happened to a touch in a step. Events are delivered in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Capture)]
enum TouchEvent {
    Ended,
    Touching,
    /// It began and ended within one step.
    Passed,
}

#[derive(Default, Capture)]
pub(super) struct Contacts {
    touches: BTreeMap<PairKey, Touch>,
    pub(super) candidates: Vec<Candidate>,
    /// With whether either body is awake.
    events: Vec<(TouchEvent, PairKey, bool)>,
    /// Exits for scripts that were in a covered state when their touch ended.
    pending_exits: Vec<(ComponentId, Contact)>,
    /// Scratch: the colliders that have lost a touch in this step, each with its space.
    #[transient]
    separated: Vec<(usize, ColliderHandle)>,
}

impl Contacts {
    /// The exit that each script would be due if every touch ended now.
    pub(super) fn exits_due(&self) -> Vec<(ComponentId, Contact)> {
        let exits = self.touches.values().flat_map(|touch| {
            touch.recipients.iter().map(|it| (it.script, touch.seen_from(it.side)))
        });
        self.pending_exits.iter().copied().chain(exits).collect()
    }

    /// No touches, and these exits to deliver after the next step.
    pub(super) fn with_pending_exits(pending_exits: Vec<(ComponentId, Contact)>) -> Self {
        Self { pending_exits, ..Self::default() }
    }

    /// Whether it is between steps, and refers only to the first `spaces` spaces.
    pub(super) fn is_consistent(&self, spaces: usize) -> bool {
        let mut keys = self.touches.keys().chain(self.candidates.iter().map(|it| &it.key));
        self.events.is_empty() && keys.all(|key| key.space_id < spaces)
    }
}
