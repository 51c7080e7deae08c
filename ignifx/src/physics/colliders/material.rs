//! Friction and bounce.

use glam::Vec3;
use rapier3d::prelude::{Collider, ContactModificationContext};

use super::scenery::add_hooks;
use crate::physics::limits::{self, NOT_NEGATIVE};
use crate::{Capture, Code, Field, Result, data};

/// The speed in metres per second below which two surfaces count as not sliding.
const SLIP_SPEED: f32 = 0.01;

/// The only `format` that the file can have.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
#[non_exhaustive]
pub enum MaterialFormat {
    #[default]
    #[field(rename = "ignifx.physicsmaterial")]
    PhysicsMaterial,
}

/// A surface that colliders share, from a `.physicsmaterial.json` file or from code.
///
/// ```
/// use ignifx::prelude::*;
///
/// let app = App::headless();
/// let ice = app.world().assets().add(PhysicsMaterial { friction: 0.02, ..Default::default() });
/// let rink = BoxCollider { material: ice, ..Default::default() };
/// ```
#[data(name = "physicsmaterial", extensions("physicsmaterial.json"))]
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct PhysicsMaterial {
    #[doc(hidden)]
    #[field(hidden)]
    pub format: MaterialFormat,
    #[doc(hidden)]
    #[field(hidden, default = 1, min = 1, max = 1)]
    pub format_version: u32,
    /// A label, which has no effect.
    pub name: String,
    /// How much it resists sliding.
    #[field(default = 0.6, min = 0.0)]
    pub friction: f32,
    /// How much it resists starting to slide. Without one, that is `friction`.
    #[field(min = 0.0)]
    pub static_friction: Option<f32>,
    /// How much speed a bounce keeps.
    #[field(min = 0.0, max = 1.0)]
    pub restitution: f32,
}

/// The values of a [`PhysicsMaterial`], written in one collider.
#[derive(Clone, Copy, Debug, PartialEq, Field)]
#[expect(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct InlineMaterial {
    /// How much it resists sliding.
    #[field(default = 0.6, min = 0.0)]
    pub friction: f32,
    /// How much it resists starting to slide. Without one, that is `friction`.
    #[field(min = 0.0)]
    pub static_friction: Option<f32>,
    /// How much speed a bounce keeps.
    #[field(min = 0.0, max = 1.0)]
    pub restitution: f32,
}

impl Default for InlineMaterial {
    fn default() -> Self {
        crate::schema::Field::initial()
    }
}

/// The coefficients that a collider ends up with.
#[derive(Clone, Copy, PartialEq, Capture)]
pub(super) struct Surface {
    friction: f32,
    static_friction: f32,
    restitution: f32,
}

impl Surface {
    pub(super) fn new(asset: Option<&PhysicsMaterial>, own: InlineMaterial) -> Result<Self> {
        let (friction, at_rest, restitution) = match asset {
            Some(it) => (it.friction, it.static_friction, it.restitution),
            None => (own.friction, own.static_friction, own.restitution),
        };
        let (code, static_friction) = (Code::BAD_COLLIDER, at_rest.unwrap_or(friction));
        limits::number(code, "the friction", friction, NOT_NEGATIVE)?;
        limits::number(code, "the static friction", static_friction, NOT_NEGATIVE)?;
        limits::number(code, "the restitution", restitution, 0.0..=1.0)?;
        Ok(Self { friction, static_friction, restitution })
    }

    /// Rapier has one friction, so how the other differs goes in the user data, above the serial.
    pub(super) fn apply(self, collider: &mut Collider) {
        collider.set_friction(self.friction);
        collider.set_restitution(self.restitution);
        let difference = self.static_friction.to_bits() ^ self.friction.to_bits();
        collider.user_data = u128::from(collider.user_data as u64) | u128::from(difference) << 64;
        if difference != 0 {
            add_hooks(collider);
        }
    }
}

fn static_friction(collider: &Collider) -> f32 {
    f32::from_bits((collider.user_data >> 64) as u32 ^ collider.friction().to_bits())
}

/// Gives a contact that is not sliding the mean of its colliders' static frictions.
pub(super) fn apply_static_friction(context: &mut ContactModificationContext) {
    let pair = [context.collider1, context.collider2].map(|it| &context.colliders[it]);
    if pair.iter().all(|it| static_friction(it) == it.friction()) {
        return;
    }
    let bodies = pair.map(|it| it.parent().map(|body| &context.bodies[body]));
    let Some(manifold) = context.rigid_mut() else { return };
    let grips = manifold.solver_contacts.iter().any(|contact| {
        let [first, second] =
            bodies.map(|body| body.map_or(Vec3::ZERO, |it| it.velocity_at_point(contact.anchor1)));
        let slip = second - first - contact.tangent_velocity;
        slip.reject_from_normalized(*manifold.normal).length() < SLIP_SPEED
    });
    if grips {
        *manifold.friction = static_friction(pair[0]).midpoint(static_friction(pair[1]));
    }
}
