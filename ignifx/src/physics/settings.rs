//! Gravity and the layer collision matrix.

use glam::Vec3;

use crate::schema::LayerMask;
use crate::{AppBuilder, Result, World, resource};

/// What holds for the whole simulation. A change takes effect at the next step.
///
/// ```
/// use ignifx::prelude::*;
///
/// let moon = PhysicsSettings { gravity: Vec3::Y * -1.62, ..Default::default() };
/// let game = App::builder().resource(moon);
/// ```
#[resource(type_id = "ignifx/PhysicsSettings")]
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct PhysicsSettings {
    /// Metres per second squared.
    #[field(default = Vec3::new(0.0, -9.81, 0.0))]
    pub gravity: Vec3,
    /// For each layer, those that it passes through.
    // Public only because a private field would forbid `..` in a literal.
    #[doc(hidden)]
    #[field(hidden)]
    pub ignored: [LayerMask; 32],
    #[doc(hidden)]
    #[transient]
    pub __non_exhaustive: (),
}

impl PhysicsSettings {
    /// Whether colliders on these two layers collide and trigger each other. At first all do.
    pub fn layers_collide(&self, first: u8, second: u8) -> bool {
        self.ignored.get(usize::from(first)).is_some_and(|row| !row.has(second))
    }

    /// Lets two layers meet, or not. Layers above 31 are ignored.
    pub fn set_layers_collide(&mut self, first: u8, second: u8, collide: bool) {
        for (row, layer) in [(first, second), (second, first)] {
            if let Some(row) = self.ignored.get_mut(usize::from(row)) {
                *row = if collide { row.without(layer) } else { row.with(layer) };
            }
        }
    }
}

impl AppBuilder {
    /// Lets colliders on these two layers pass through each other unreported. An unknown name fails
    /// the build with IGX-0303.
    pub fn ignore_collisions(self, first: impl Into<String>, second: impl Into<String>) -> Self {
        let (first, second) = (first.into(), second.into());
        self.setup(move |world: &mut World| -> Result {
            let layers = world.layers();
            let (first, second) = (layers.require(&first)?, layers.require(&second)?);
            world.resource_mut::<PhysicsSettings>().set_layers_collide(first, second, false);
            Ok(())
        })
    }
}
