use glam::Vec2;

use crate::schema::Color;
use crate::{Field, component};

/// How the lines of a [`HudText`] line up with one another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Field)]
pub enum TextAlign {
    /// By their left ends.
    #[default]
    Left,
    /// By their middles.
    Center,
    /// By their right ends.
    Right,
}

/// A point of the screen, at which the same point of a [`HudText`] is put.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Field)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Anchor {
    #[default]
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

/// Text on the screen, over the world and under the game's UI. It needs no camera.
///
/// Sizes are in points, which are pixels times the display's scale factor.
#[component(type_id = "ignifx/HudText")]
#[derive(Clone, Debug, PartialEq)]
pub struct HudText {
    /// What it says. A newline starts a new line.
    #[field]
    pub text: String,
    /// The height of the letters, in points.
    #[field(default = 32.0, min = 0.0)]
    pub font_size: f32,
    /// Their colour.
    #[field]
    pub color: Color,
    /// How the lines line up with one another.
    #[field]
    pub align: TextAlign,
    /// The point of the screen that it keeps to.
    #[field]
    pub anchor: Anchor,
    /// The offset from the anchor, in points: right and down.
    #[field]
    pub position: Vec2,
    /// Higher is drawn on top.
    #[field]
    pub order: i32,
}

impl HudText {
    /// White text at `anchor`, moved by `position`.
    pub fn new(text: impl Into<String>, anchor: Anchor, position: Vec2) -> Self {
        Self { text: text.into(), anchor, position, ..Self::default() }
    }
}
