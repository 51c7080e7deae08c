//! From rapier's pairs to the six callbacks.
//!
//! Rapier's events are only clues as to which pairs to look at. What is touching is read from its
//! narrow phase and compared with what each script has been told, so that enters and exits pair up
//! whatever was edited in between.

mod deliver;
mod examine;
mod listener;

use std::collections::BTreeMap;

pub(super) use deliver::deliver;
use glam::Vec3;
pub(super) use listener::Listener;
use rapier3d::prelude::{ColliderHandle, ColliderSet};
use smallvec::SmallVec;

use super::space::{Party, Serial, Space};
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
    level: usize,
    pub(super) colliders: [Serial; 2],
}

impl PairKey {
    /// The key of two colliders that are both still there.
    fn new(level: usize, set: &ColliderSet, pair: [ColliderHandle; 2]) -> Option<Self> {
        let (first, second) = (Serial::of(set.get(pair[0])?), Serial::of(set.get(pair[1])?));
        Some(Self { level, colliders: [first.min(second), first.max(second)] })
    }
}

/// A pair that is worth looking at.
#[derive(Capture)]
pub(super) struct Clue {
    key: PairKey,
    /// If it has just begun to touch: the second's velocity relative to the first, before the bounce.
    impact: Option<Vec3>,
}

impl From<PairKey> for Clue {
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
}

impl Space {
    /// Notes that a character, the first of `pair`, met the second while going at `velocity`.
    pub(super) fn note_bump(
        &mut self,
        level: usize,
        pair: [ColliderHandle; 2],
        gap: Gap,
        velocity: Vec3,
    ) {
        let Some(key) = PairKey::new(level, &self.rapier.colliders, pair) else { return };
        let theirs = examine::body_of(&self.rapier, pair[1]).map_or(Vec3::ZERO, |it| it.linvel());
        let sign = if self.handles(key) == pair { 1.0 } else { -1.0 };
        let (normal, impact) = (gap.normal * sign, (theirs - velocity) * sign);
        self.bumps.entry(key).or_insert(Bump { point: gap.point, normal, impact });
    }
}

/// Two colliders that touch, and that some script cares about.
#[derive(Capture)]
struct Touch {
    parties: [Party; 2],
    /// As last measured, seen from the first party's owner.
    contact: Contact,
    /// The scripts that have had the enter, and so are due the exit.
    told: SmallVec<[Told; 2]>,
}

#[derive(Clone, Copy, PartialEq, Capture)]
struct Told {
    script: ComponentId,
    /// Its side of the touch.
    side: usize,
}

/// What has to be said about a touch, in the order of saying.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Capture)]
enum News {
    Ended,
    Touching,
    /// It began and ended within one step.
    Passed,
}

#[derive(Default, Capture)]
pub(super) struct Contacts {
    touches: BTreeMap<PairKey, Touch>,
    pub(super) clues: Vec<Clue>,
    /// With whether either body is awake.
    news: Vec<(News, PairKey, bool)>,
    /// Exits for scripts that were in a covered state when their touch ended.
    owed: Vec<(ComponentId, Contact)>,
    /// Scratch: the colliders that have lost a touch in this step, each with its level.
    #[transient]
    parted: Vec<(usize, ColliderHandle)>,
}

impl Contacts {
    /// The exit that each script would be due if every touch ended now.
    pub(super) fn exits_due(&self) -> Vec<(ComponentId, Contact)> {
        let told = self.touches.values().flat_map(|touch| {
            touch.told.iter().map(|told| match told.side {
                0 => (told.script, touch.contact),
                _ => (told.script, touch.contact.flipped()),
            })
        });
        self.owed.iter().copied().chain(told).collect()
    }

    /// No touches, and these exits to deliver after the next step.
    pub(super) fn owing(owed: Vec<(ComponentId, Contact)>) -> Self {
        Self { owed, ..Self::default() }
    }

    /// Whether it names only the first `spaces` spaces.
    pub(super) fn fits(&self, spaces: usize) -> bool {
        let mut keys = self.touches.keys().chain(self.clues.iter().map(|clue| &clue.key));
        self.news.is_empty() && keys.all(|key| key.level < spaces)
    }
}
