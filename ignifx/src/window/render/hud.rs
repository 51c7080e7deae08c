//! Paints [`HudText`] through the game's UI, beneath all of it.

use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, FontId, LayerId};

use crate::World;
use crate::window::components::shown;
use crate::window::{Anchor, HudText, TextAlign};

/// In pixels. Larger letters would not fit the font's texture.
const LARGEST_LETTER: f32 = 512.0;

pub(super) fn paint_hud(world: &mut World, _dt: f32) {
    let legible = |it: &&HudText| it.font_size >= 1.0 && it.position.is_finite();
    let mut texts: Vec<HudText> =
        shown::<HudText>(world).map(|(_, text)| text).filter(legible).cloned().collect();
    if texts.is_empty() {
        return;
    }
    texts.sort_by_key(|text| text.order);
    let ui = world.ui();
    let painter = ui.layer_painter(LayerId::background());
    for text in texts {
        let size = text.font_size.min(LARGEST_LETTER / ui.pixels_per_point());
        let font = FontId::proportional(size);
        let mut job = LayoutJob::simple(text.text, font, Color32::PLACEHOLDER, f32::INFINITY);
        job.halign = match text.align {
            TextAlign::Left => Align::Min,
            TextAlign::Center => Align::Center,
            TextAlign::Right => Align::Max,
        };
        let (galley, anchor) = (painter.layout_job(job), alignment(text.anchor));
        let at = anchor.pos_in_rect(&ui.content_rect()) + text.position.to_array().into();
        let origin = anchor.anchor_size(at, galley.size()).min - galley.rect.min.to_vec2();

        // A shadow keeps light text readable over a light scene.
        let color = Color32::from(text.color);
        let drop = egui::Vec2::splat((size / 24.0).max(1.0));
        painter.galley(origin + drop, galley.clone(), Color32::from_black_alpha(color.a() / 2));
        painter.galley(origin, galley, color);
    }
}

fn alignment(anchor: Anchor) -> Align2 {
    match anchor {
        Anchor::TopLeft => Align2::LEFT_TOP,
        Anchor::Top => Align2::CENTER_TOP,
        Anchor::TopRight => Align2::RIGHT_TOP,
        Anchor::Left => Align2::LEFT_CENTER,
        Anchor::Center => Align2::CENTER_CENTER,
        Anchor::Right => Align2::RIGHT_CENTER,
        Anchor::BottomLeft => Align2::LEFT_BOTTOM,
        Anchor::Bottom => Align2::CENTER_BOTTOM,
        Anchor::BottomRight => Align2::RIGHT_BOTTOM,
    }
}
