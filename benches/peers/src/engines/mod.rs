//! The game on each engine, written as that engine's users would write it.

mod bevy;
mod boxed;
#[cfg(feature = "fyrox")]
mod fyrox;
mod hecs;
mod ignifx;
mod plain;

use ::ignifx::glam::Vec3;

use crate::game::{Game, Playable};
use crate::rules::Agent;
use crate::workloads::Workload;

pub trait Engine {
    type Id: Copy;
    /// What an agent keeps to reach another's `Health`.
    type Reference: Copy;

    fn new(workload: &Workload) -> Self;
    fn spawn(&mut self, agent: Agent<Self::Reference>) -> Self::Id;
    fn give_health(&mut self, id: Self::Id, health: f32) -> Self::Reference;
    fn destroy(&mut self, id: Self::Id);
    /// For an engine that destroys at the end of a frame.
    fn finish_destroying(&mut self) {}
    /// One whole frame.
    fn step(&mut self);

    fn entity_count(&self) -> usize;
    /// Read from the world matrix, in a workload that computes those.
    fn position(&self, id: Self::Id) -> Vec3;
    fn health(&self, reference: Self::Reference) -> f32;
    fn health_of(&self, id: Self::Id) -> f32;
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Peer {
    Ignifx,
    Bevy,
    Hecs,
    /// A loop over a `Vec` of each kind
    Plain,
    /// A loop over one `Vec<Box<dyn Script>>`
    Boxed,
    /// Needs the feature `fyrox`
    Fyrox,
    /// ignifx, kept to the game's thread
    OneCore,
}

impl Peer {
    pub const ALL: [Self; 7] = [
        Self::Ignifx,
        Self::Bevy,
        Self::Hecs,
        Self::Plain,
        Self::Boxed,
        Self::Fyrox,
        Self::OneCore,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ignifx => "ignifx",
            Self::Bevy => "bevy_ecs",
            Self::Hecs => "hecs",
            Self::Plain => "plain loop",
            Self::Boxed => "Box<dyn>",
            Self::Fyrox => "Fyrox",
            Self::OneCore => "one core",
        }
    }

    /// `None` for a peer that is left out.
    pub fn set_up(self, workload: &'static Workload, count: usize) -> Option<Box<dyn Playable>> {
        Some(match self {
            Self::Ignifx => Box::new(Game::<ignifx::Ignifx<true>>::new(workload, count)),
            Self::OneCore => Box::new(Game::<ignifx::Ignifx<false>>::new(workload, count)),
            Self::Bevy => Box::new(Game::<bevy::Bevy>::new(workload, count)),
            Self::Hecs => Box::new(Game::<hecs::Hecs>::new(workload, count)),
            Self::Plain => Box::new(Game::<plain::Plain>::new(workload, count)),
            Self::Boxed => Box::new(Game::<boxed::Boxed>::new(workload, count)),
            // At a million, one of its rows would take longer than all the others together.
            #[cfg(feature = "fyrox")]
            Self::Fyrox if count <= 100_000 || workload.frame == crate::workloads::Frame::Poses => {
                Box::new(Game::<fyrox::Fyrox>::new(workload, count))
            }
            Self::Fyrox => return None,
        })
    }
}
