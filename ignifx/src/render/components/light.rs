use crate::schema::Color;
use crate::{Field, component};

/// Where a [`Light`] comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
#[non_exhaustive]
pub enum LightKind {
    /// From far away, along the entity's +Z, as the sun's does.
    #[default]
    Directional,
    /// From the entity, in every direction.
    Point,
    /// From the entity, in a cone about its +Z.
    Spot,
    /// From all around: `color` from the entity's +Y, and `ground_color` from below.
    Hemispheric,
}

/// The shadows of a directional [`Light`].
///
/// ```
/// use ignifx::prelude::*;
///
/// let shadows = Shadows { enabled: true, distance: 20.0, ..Default::default() };
/// let sun = Light { shadows, ..Default::default() };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Field)]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct Shadows {
    /// Whether the light casts any.
    pub enabled: bool,
    /// The side of each of the three shadow maps, in pixels.
    #[field(default = 1024, min = 16, max = 8192)]
    pub map_size: u32,
    /// Moves surfaces towards the light, as a share of the map's depth, to stop speckling.
    #[field(default = 0.00005, step = 0.00001)]
    pub bias: f32,
    /// Moves surfaces along their normals, in metres, beyond what the map's resolution needs.
    #[field(step = 0.001)]
    pub normal_bias: f32,
    /// How far from the camera shadows reach, in metres. Less is sharper.
    #[field(default = 60.0, min = 0.0)]
    pub distance: f32,
    #[doc(hidden)]
    #[field(skip)]
    #[transient]
    pub __non_exhaustive: (),
}

impl Default for Shadows {
    fn default() -> Self {
        crate::schema::Field::initial()
    }
}

/// Lights the world from its entity.
#[component(type_id = "ignifx/Light")]
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct Light {
    /// Where the light comes from.
    #[field(rename = "type")]
    pub kind: LightKind,
    /// Its colour.
    #[field]
    pub color: Color,
    /// Its strength. A white surface looks white under a directional light of about 3, a
    /// hemispheric light of 1, or a point light of 3 that is a metre away.
    #[field(default = 1.0, min = 0.0)]
    pub intensity: f32,
    /// Where a point or spot light has faded to nothing, in metres.
    #[field(default = 10.0, min = 0.0)]
    pub range: f32,
    /// The full width of a spot light's cone, in degrees.
    #[field(default = 45.0, min = 0.0, max = 180.0)]
    pub spot_angle: f32,
    /// A hemispheric light's colour from below.
    #[field(default = Color::BLACK)]
    pub ground_color: Color,
    /// A directional light's shadows. Only the first light that enables them casts any.
    #[field]
    pub shadows: Shadows,
    #[doc(hidden)]
    #[transient]
    pub __non_exhaustive: (),
}

impl Light {
    /// A directional light that casts shadows.
    pub fn sun(intensity: f32) -> Self {
        let shadows = Shadows { enabled: true, ..Shadows::default() };
        Self { intensity, shadows, ..Self::default() }
    }

    /// A hemispheric light, which keeps shadows from being black.
    pub fn sky(color: Color, ground_color: Color, intensity: f32) -> Self {
        Self { kind: LightKind::Hemispheric, color, ground_color, intensity, ..Self::default() }
    }

    /// A point light.
    pub fn point(color: Color, intensity: f32, range: f32) -> Self {
        Self { kind: LightKind::Point, color, intensity, range, ..Self::default() }
    }
}
