//! The component that makes an entity a character.

use glam::Vec3;

use crate::component;

/// A capsule that walks: it goes where [`World::move_character`](crate::World::move_character)
/// sends it, sliding along walls and climbing steps. While enabled, it takes the place of a
/// [`Rigidbody`](crate::physics::Rigidbody) on its entity.
///
/// ```
/// use ignifx::prelude::*;
///
/// let mut app = App::headless();
/// let world = app.world_mut();
/// let floor = world.spawn("Floor");
/// world.add(floor, BoxCollider { size: Vec3::new(10.0, 1.0, 10.0), ..Default::default() })?;
/// let hero = world.build_entity().position(Vec3::Y * 3.0).spawn()?;
/// world.add(hero, CharacterController::default())?;
/// let fall = world.move_character(hero, Vec3::Y * -10.0)?;
/// assert!(fall.grounded && fall.displacement.y > -2.0);
/// # Ok::<(), ignifx::Error>(())
/// ```
#[component(type_id = "ignifx/CharacterController", allow_multiple = false)]
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct CharacterController {
    /// The capsule's radius.
    #[field(default = 0.4)]
    pub radius: f32,
    /// The capsule's length from tip to tip.
    #[field(default = 1.8)]
    pub height: f32,
    /// The middle of the capsule, in the entity's space.
    #[field]
    pub center: Vec3,
    /// The steepest slope that it walks up or stands on, in degrees.
    #[field(default = 45.0, min = 0.0, max = 90.0)]
    pub slope_limit: f32,
    /// The gap that it keeps from what it touches.
    #[field(default = 0.05)]
    pub skin_width: f32,
    /// The tallest step that it walks up or down.
    #[field(default = 0.3, min = 0.0)]
    pub step_offset: f32,
    /// The kilograms with which it pushes the dynamic bodies that it walks into; 0 for none.
    #[field(default = 70.0, min = 0.0)]
    pub push_mass: f32,
    #[doc(hidden)]
    #[transient]
    pub __non_exhaustive: (),
}
