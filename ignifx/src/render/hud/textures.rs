//! Gives the textures of panels to egui.

use std::sync::{Arc, Weak};

use egui::{ColorImage, Context, TextureHandle, TextureId, TextureOptions};

use crate::assets::{Asset, LoadState};
use crate::render::assets::PLACEHOLDER;
use crate::render::{Texture, TextureFilter};

#[derive(Default)]
pub(super) struct Textures {
    loaded: Vec<(Weak<Texture>, TextureHandle)>,
}

impl Textures {
    /// `None` while it is loading.
    pub(super) fn of(&mut self, asset: &Asset<Texture>, ui: &Context) -> Option<TextureId> {
        let texture = match asset.state() {
            LoadState::Failed => PLACEHOLDER.clone(),
            _ => asset.get()?,
        };
        let key = Arc::downgrade(&texture);
        if let Some((_, handle)) = self.loaded.iter().find(|(known, _)| known.ptr_eq(&key)) {
            return Some(handle.id());
        }
        let size = [texture.width(), texture.height()].map(|side| side as usize);
        let options = match texture.filter {
            TextureFilter::Smooth => TextureOptions::LINEAR,
            TextureFilter::Nearest => TextureOptions::NEAREST,
        };
        let image = ColorImage::from_rgba_unmultiplied(size, &texture.image);
        Some(self.loaded.push_mut((key, ui.load_texture("HudPanel", image, options))).1.id())
    }

    pub(super) fn forget_unloaded(&mut self) {
        self.loaded.retain(|(texture, _)| texture.strong_count() > 0);
    }
}
