//! A rapier world that is made when it is first used.

use std::cell::LazyCell;
use std::ops::{Deref, DerefMut};

use rapier3d::prelude::PhysicsWorld;

/// A rapier world. An empty one takes 28 KiB, so the history's stand-ins must not make theirs.
pub(in crate::physics) struct Rapier(LazyCell<Box<PhysicsWorld>>);

impl Default for Rapier {
    fn default() -> Self {
        Self(LazyCell::new(|| {
            // Nothing can fall asleep in a world's first step.
            let mut world = Box::<PhysicsWorld>::default();
            world.step();
            world
        }))
    }
}

impl From<PhysicsWorld> for Rapier {
    fn from(world: PhysicsWorld) -> Self {
        let mut own = Self(LazyCell::default());
        *own = world;
        own
    }
}

impl Deref for Rapier {
    type Target = PhysicsWorld;

    #[inline]
    fn deref(&self) -> &PhysicsWorld {
        &self.0
    }
}

impl DerefMut for Rapier {
    #[inline]
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.0
    }
}
