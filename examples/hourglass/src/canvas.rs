//! The game's style of drawing on the screen.

use ignifx::prelude::egui::{Align2, Color32, FontId, LayerId, Order, Painter, Rect, Shape, vec2};
use ignifx::prelude::*;

pub const GOLD: Color = Color::rgb(1.0, 0.8, 0.3);
pub const JADE: Color = Color::rgb(0.3, 1.0, 0.7);
pub const SHADE: Color = Color::rgba(0.08, 0.05, 0.16, 0.75);

/// This frame's screen.
pub struct Canvas {
    pub painter: Painter,
    pub screen: Rect,
}

impl Canvas {
    pub fn new(world: &mut World) -> Self {
        let ui = world.ui();
        Self { painter: ui.layer_painter(LayerId::background()), screen: ui.content_rect() }
    }

    /// Lays a colour over the whole screen.
    pub fn wash(&self, color: Color) {
        self.painter.rect_filled(self.screen, 0, color);
    }

    /// Fills the screen with a heading and a few lines.
    pub fn card(&self, heading: &str, lines: &[&str]) {
        self.wash(SHADE);
        self.text(Align2::CENTER_CENTER, [0.0, -80.0], 80.0, GOLD, heading);
        for (line, row) in lines.iter().zip(0_u8..) {
            self.text(
                Align2::CENTER_CENTER,
                [0.0, 44.0 * f32::from(row)],
                26.0,
                Color::WHITE,
                line,
            );
        }
    }

    /// A line at the bottom, on a dark plate.
    pub fn caption(&self, text: &str) {
        self.plate(Align2::CENTER_BOTTOM, [0.0, -30.0], text);
    }

    /// A line at the top, on a dark plate, over all else.
    pub fn notice(mut self, text: &str) {
        self.painter.set_layer_id(LayerId::new(Order::Foreground, egui::Id::unique("notice")));
        self.plate(Align2::CENTER_TOP, [0.0, 30.0], text);
    }

    fn plate(&self, anchor: Align2, offset: [f32; 2], text: &str) {
        let beneath = self.painter.add(Shape::Noop);
        let bounds = self.text(anchor, offset, 26.0, Color::WHITE, text);
        self.painter.set(beneath, Shape::rect_filled(bounds.expand2(vec2(18.0, 10.0)), 12, SHADE));
    }

    pub fn text(
        &self,
        anchor: Align2,
        offset: [f32; 2],
        size: f32,
        color: Color,
        text: &str,
    ) -> Rect {
        let at = anchor.pos_in_rect(&self.screen) + offset.into();
        self.painter.text(at, anchor, text, FontId::proportional(size), Color32::from(color))
    }
}
