//! Paints [`HudPanel`] and [`HudText`] through the game's UI, beneath all of it.

mod layout;

use std::sync::{Arc, Weak};

use egui::epaint::RectShape;
use egui::text::LayoutJob;
use egui::{
    Align, Color32, ColorImage, Context, FontId, LayerId, Painter, Rect, TextureHandle, TextureId,
    TextureOptions, pos2,
};
use layout::{Element, anchored, lay_out, panel_rect, to_egui};

use crate::assets::{Asset, LoadState};
use crate::render::assets::PLACEHOLDER;
use crate::render::components::shown;
use crate::render::{HudPanel, HudText, TextAlign, Texture, TextureFilter};
use crate::{Result, System, World};

/// In pixels. Larger letters would not fit the font's texture.
const LARGEST_LETTER: f32 = 512.0;

#[derive(Default)]
pub(super) struct HudPainter {
    /// The textures of panels, as egui has them.
    textures: Vec<(Weak<Texture>, TextureHandle)>,
}

impl System for HudPainter {
    fn run(&mut self, world: &mut World, _dt: f32) -> Result {
        self.textures.retain(|(texture, _)| texture.strong_count() > 0);
        if shown::<HudText>(world).next().is_none() && shown::<HudPanel>(world).next().is_none() {
            return Ok(());
        }
        let ui = world.ui();
        let painter = ui.layer_painter(LayerId::background());
        for (element, area) in lay_out(world, ui.content_rect()) {
            match element {
                Element::Panel(panel) => self.paint_panel(&painter, panel, area),
                Element::Text(text) => paint_text(&painter, text, area),
            }
        }
        Ok(())
    }
}

impl HudPainter {
    fn paint_panel(&mut self, painter: &Painter, panel: &HudPanel, area: Rect) {
        let fill = panel.fill.clamp(0.0, 1.0);
        let (rect, _) = panel_rect(panel, area).split_left_right_at_fraction(fill);
        if !(rect.is_finite() && rect.is_positive()) {
            return;
        }
        let plain = RectShape::filled(rect, panel.corner_radius, panel.color);
        if panel.texture.state() == LoadState::Empty {
            painter.add(plain);
        } else if let Some(texture) = self.texture(&panel.texture, painter.ctx()) {
            let uv = Rect { min: pos2(0.0, 0.0), max: pos2(fill, 1.0) };
            painter.add(plain.with_texture(texture, uv));
        }
    }

    /// `None` while it is loading.
    fn texture(&mut self, asset: &Asset<Texture>, ui: &Context) -> Option<TextureId> {
        let texture = match asset.state() {
            LoadState::Failed => PLACEHOLDER.clone(),
            _ => asset.get()?,
        };
        let key = Arc::downgrade(&texture);
        if let Some((_, handle)) = self.textures.iter().find(|(known, _)| known.ptr_eq(&key)) {
            return Some(handle.id());
        }
        let size = [texture.width(), texture.height()].map(|side| side as usize);
        let options = match texture.filter {
            TextureFilter::Smooth => TextureOptions::LINEAR,
            TextureFilter::Nearest => TextureOptions::NEAREST,
        };
        let image = ColorImage::from_rgba_unmultiplied(size, &texture.image);
        Some(self.textures.push_mut((key, ui.load_texture("HudPanel", image, options))).1.id())
    }
}

fn paint_text(painter: &Painter, text: &HudText, area: Rect) {
    let is_placed = area.is_finite() && text.position.is_finite() && text.padding.is_finite();
    if !(is_placed && text.font_size >= 1.0) || text.text.is_empty() {
        return;
    }
    let size = text.font_size.min(LARGEST_LETTER / painter.pixels_per_point());
    let padding = to_egui(text.padding);
    let width = if text.wrap { (area.width() - 2.0 * padding.x).max(0.0) } else { f32::INFINITY };
    let font = FontId::proportional(size);
    let mut job = LayoutJob::simple(text.text.clone(), font, Color32::PLACEHOLDER, width);
    job.halign = match text.align {
        TextAlign::Left => Align::Min,
        TextAlign::Center => Align::Center,
        TextAlign::Right => Align::Max,
    };
    let galley = painter.layout_job(job);
    let plate = anchored(galley.size() + 2.0 * padding, text.anchor, text.position, area);
    painter.rect_filled(plate, text.corner_radius, text.background);
    let origin = plate.min + padding - galley.rect.min.to_vec2();

    // A shadow keeps light text readable over a light scene.
    let color = Color32::from(text.color);
    let drop = egui::Vec2::splat((size / 24.0).max(1.0));
    painter.galley(origin + drop, galley.clone(), Color32::from_black_alpha(color.a() / 2));
    painter.galley(origin, galley, color);
}
