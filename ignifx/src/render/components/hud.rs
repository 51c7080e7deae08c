//! Text, panels and bars on the screen.

use glam::Vec2;

use crate::assets::Asset;
use crate::render::Texture;
use crate::schema::Color;
use crate::{Field, component};

/// How the lines of a [`HudText`] line up with one another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
#[non_exhaustive]
pub enum TextAlign {
    /// By their left ends.
    #[default]
    Left,
    /// By their middles.
    Center,
    /// By their right ends.
    Right,
}

/// A point of the screen or of a panel, at which the same point of a [`HudText`] or [`HudPanel`] is put.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
#[allow(missing_docs, reason = "the names say it all")]
#[expect(clippy::exhaustive_enums, reason = "corners, edges and the center are all")]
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
/// It is placed within the nearest [`HudPanel`] on its entity or above it, or else the screen.
/// Sizes are in points, which are pixels times the display's scale factor.
#[component(type_id = "ignifx/HudText")]
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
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
    /// The point of its panel, or of the screen, that it keeps to.
    #[field]
    pub anchor: Anchor,
    /// The offset from the anchor, in points: right and down.
    #[field]
    pub position: Vec2,
    /// Higher is drawn on top of what shares its panel.
    #[field]
    pub order: i32,
    /// Whether lines break to fit the width of its panel, or of the screen.
    #[field]
    pub wrap: bool,
    /// The colour of a plate behind it, which is as large as the text. Empty text has none.
    #[field(default = Color::TRANSPARENT)]
    pub background: Color,
    /// The room around the text, across and down, in points.
    #[field]
    pub padding: Vec2,
    /// How round the plate's corners are, in points.
    #[field(min = 0.0)]
    pub corner_radius: f32,
    #[doc(hidden)]
    #[transient]
    pub __non_exhaustive: (),
}

impl HudText {
    /// White text at `anchor`, moved by `position`.
    pub fn new(text: impl Into<String>, anchor: Anchor, position: Vec2) -> Self {
        Self { text: text.into(), anchor, position, ..Self::default() }
    }
}

/// A rectangle on the screen: a plate, a bar, an icon, or a wash over everything. It takes no clicks.
///
/// It is placed within the nearest panel above it in the hierarchy, or else the screen.
///
/// ```
/// use ignifx::prelude::*;
///
/// let mut app = App::headless();
/// let world = app.world_mut();
/// let bar = world.spawn("Health");
/// let red = HudPanel::new(Vec2::new(200.0, 24.0), Anchor::TopLeft, Vec2::splat(16.0));
/// world.add(bar, HudPanel { color: Color::RED, ..red })?;
/// world.add(bar, HudText { font_size: 16.0, ..HudText::new("Health", Anchor::Left, Vec2::X * 8.0) })?;
/// world.tween(tween!(HudPanel.fill => 0.25, 0.5).on(bar))?;
/// # Ok::<(), ignifx::Error>(())
/// ```
#[component(type_id = "ignifx/HudPanel", allow_multiple = false)]
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct HudPanel {
    /// Its width and height in points, beyond what `stretch` gives it. They may be negative.
    #[field]
    pub size: Vec2,
    /// The share that it takes of the width and height of the panel above it, or of the screen.
    #[field]
    pub stretch: Vec2,
    /// The point of the panel above it, or of the screen, that it keeps to.
    #[field]
    pub anchor: Anchor,
    /// The offset from the anchor, in points: right and down.
    #[field]
    pub position: Vec2,
    /// Its colour, which multiplies the texture's.
    #[field]
    pub color: Color,
    /// A picture that is stretched over it.
    #[field]
    pub texture: Asset<Texture>,
    /// How round its corners are, in points.
    #[field(min = 0.0)]
    pub corner_radius: f32,
    /// The share of its width that is drawn, from the left, which makes it a bar.
    #[field(default = 1.0, min = 0.0, max = 1.0)]
    pub fill: f32,
    /// Higher is drawn on top of what shares the panel above it, with all that it holds.
    #[field]
    pub order: i32,
    #[doc(hidden)]
    #[transient]
    pub __non_exhaustive: (),
}

impl HudPanel {
    /// A white rectangle at `anchor`, moved by `position`.
    pub fn new(size: Vec2, anchor: Anchor, position: Vec2) -> Self {
        Self { size, anchor, position, ..Self::default() }
    }
}
