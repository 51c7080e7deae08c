//! What is measured, and against what.

use std::ops::Range;

use crate::engines::Peer;
use crate::rules::{BOBBER, FULL_MOVERS, LOCAL_MOVERS, THINKER, VETERAN};

/// What one frame consists of.
#[derive(Clone, Copy, PartialEq)]
pub enum Frame {
    /// A step.
    Step,
    /// A step, after which every entity's world matrix is known.
    Poses,
    /// Replacing 1% of the entities, picked at random, and then a step.
    Turnover,
    /// Spawning every entity, a step, and destroying them all.
    Lifecycle,
    /// Reading a component of every entity, in random order, through a reference to it.
    ReadByReference,
    /// The same, given only the entity.
    ReadByEntity,
}

pub struct Workload {
    pub name: &'static str,
    pub about: &'static str,
    pub kinds: Range<usize>,
    /// Whether the kinds alternate at random, or in rotation.
    pub is_shuffled: bool,
    pub is_grouped_by_type: bool,
    pub frame: Frame,
    /// At 100,000 entities, ignifx should take at most this many times as long as this peer.
    pub target: Option<(f64, Peer)>,
}

impl Workload {
    const fn new(name: &'static str, kinds: Range<usize>, about: &'static str) -> Self {
        let (is_shuffled, is_grouped_by_type) = (true, false);
        Self {
            name,
            about,
            kinds,
            is_shuffled,
            is_grouped_by_type,
            frame: Frame::Step,
            target: None,
        }
    }

    const fn frame(self, frame: Frame) -> Self {
        Self { frame, ..self }
    }

    const fn within(self, ratio: f64, peer: Peer) -> Self {
        Self { target: Some((ratio, peer)), ..self }
    }

    pub fn is_for(&self, peer: Peer) -> bool {
        let is_heavy = self.kinds.contains(&THINKER);
        match peer {
            Peer::Ignifx | Peer::Plain => true,
            Peer::OneCore => is_heavy,
            Peer::Bevy | Peer::Hecs => !is_heavy,
            Peer::Boxed => self.frame == Frame::Step && !is_heavy,
            // It computes world poses in every frame, so a bare step would be unfair to it.
            Peer::Fyrox => !matches!(self.frame, Frame::Step | Frame::ReadByEntity),
        }
    }
}

const fn only(kind: usize) -> Range<usize> {
    kind..kind + 1
}

const LOCAL: Range<usize> = only(LOCAL_MOVERS.start);
const FULL: Range<usize> = only(FULL_MOVERS.start);

pub const ALL: &[Workload] = &[
    Workload::new("local", LOCAL, "Local movers of one type").within(1.15, Peer::Bevy),
    Workload::new("local-8", LOCAL_MOVERS, "Local movers of eight types, shuffled")
        .within(1.3, Peer::Bevy),
    Workload::new("ctx", FULL, "Movers with a Ctx, of one type").within(1.3, Peer::Bevy),
    Workload {
        is_grouped_by_type: true,
        ..Workload::new("ctx-8-grouped", FULL_MOVERS, "Eight types with a Ctx, grouped by type")
    }
    .within(2.0, Peer::Bevy),
    Workload::new("ctx-8", FULL_MOVERS, "Eight types with a Ctx, shuffled, in creation order")
        .within(1.1, Peer::Boxed),
    Workload {
        is_shuffled: false,
        ..Workload::new("ctx-8-rotating", FULL_MOVERS, "The same, with the types in rotation")
    }
    .within(1.1, Peer::Boxed),
    Workload::new("poses-local", LOCAL, "`local`, and every world matrix")
        .frame(Frame::Poses)
        .within(1.0 / 30.0, Peer::Fyrox),
    Workload::new("poses-ctx-8", FULL_MOVERS, "`ctx-8`, and every world matrix")
        .frame(Frame::Poses)
        .within(1.0 / 30.0, Peer::Fyrox),
    Workload::new("reference", LOCAL, "Reading a component through a reference, in random order")
        .frame(Frame::ReadByReference)
        .within(1.2, Peer::Bevy),
    Workload::new("get", LOCAL, "Reading a component of an entity, in random order")
        .frame(Frame::ReadByEntity)
        .within(2.0, Peer::Bevy),
    Workload::new("lifecycle", FULL, "Spawning a mover, one frame of its life, and destroying it")
        .frame(Frame::Lifecycle)
        .within(1.5, Peer::Bevy),
    Workload::new("lifecycle-6", only(VETERAN), "The same, for a script with six callbacks")
        .frame(Frame::Lifecycle),
    Workload::new("heavy", only(THINKER), "Local scripts that take about a microsecond each")
        .within(1.0 / 1.7, Peer::OneCore),
    Workload::new("turnover", LOCAL, "`local`, with 1% replaced every frame")
        .frame(Frame::Turnover),
    Workload::new("mixed", 0..BOBBER + 1, "20 types, look-ups, coroutines, tweens and 1% replaced")
        .frame(Frame::Turnover)
        .within(2.5, Peer::Bevy),
    Workload {
        is_grouped_by_type: true,
        ..Workload::new("mixed-grouped", 0..BOBBER + 1, "The same, with scripts grouped by type")
    }
    .frame(Frame::Turnover),
];
