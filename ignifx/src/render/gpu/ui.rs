//! Painting what egui made: the HUD, the game's UI and the host's.

use std::collections::BTreeMap;

use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, ColorImage, ImageData, TextureId};
use egui_wgpu::ScreenDescriptor;
use glam::UVec2;

use super::device::Device;
use super::targets::OUTPUT;
use crate::ui::UiPaint;

/// egui's output. It outlives any device, since egui sends each texture only once.
#[derive(Default)]
pub(in crate::render) struct UiMeshes {
    primitives: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
    /// Whether the device has these primitives already.
    is_sent: bool,
    /// What each texture is made of, and how many of the last of those have not been sent.
    textures: BTreeMap<TextureId, (Vec<ImageDelta>, usize)>,
    /// Needed for this frame, and no longer.
    expiring: Vec<TextureId>,
}

impl UiMeshes {
    pub fn accept(&mut self, paint: Option<UiPaint>) {
        for id in self.expiring.drain(..) {
            self.textures.remove(&id);
        }
        let Some(mut paint) = paint else { return self.primitives.clear() };
        let (primitives, pixels_per_point) =
            (std::mem::take(&mut paint.primitives), paint.pixels_per_point);
        let textures = &mut paint.textures;
        self.expiring.extend(textures.free.drain());
        for (id, deltas) in textures.set.drain() {
            let (kept, unsent) = self.textures.entry(id).or_default();
            for delta in deltas {
                let area = |it: &ImageDelta| (it.pos, it.image.resolution());
                kept.retain(|old| !delta.is_whole() && area(old) != area(&delta));
                kept.push(delta);
                *unsent = kept.len().min(*unsent + 1);
            }
        }
        self.is_sent &= self.pixels_per_point == pixels_per_point
            && self.primitives.len() == primitives.len()
            && self.primitives.iter().zip(&primitives).all(|(old, new)| {
                match (&old.primitive, &new.primitive) {
                    (Primitive::Mesh(old), Primitive::Mesh(new)) => old == new,
                    _ => false,
                }
            });
        (self.primitives, self.pixels_per_point) = (primitives, pixels_per_point);
    }

    fn screen(&self, size: UVec2) -> ScreenDescriptor {
        ScreenDescriptor { size_in_pixels: size.into(), pixels_per_point: self.pixels_per_point }
    }
}

/// The device's side of [`UiMeshes`].
pub(super) struct UiPainter {
    renderer: egui_wgpu::Renderer,
    textures: Vec<TextureId>,
    size: UVec2,
}

impl UiPainter {
    /// `None` until there is something to paint.
    pub fn new(device: &Device, ui: &UiMeshes) -> Option<Self> {
        let renderer = || egui_wgpu::Renderer::new(&device.raw, OUTPUT, Default::default());
        let needed = !ui.primitives.is_empty();
        needed.then(|| Self { renderer: renderer(), textures: Vec::new(), size: UVec2::ZERO })
    }

    pub fn upload(&mut self, device: &Device, ui: &mut UiMeshes, size: UVec2) {
        for id in self.textures.extract_if(.., |id| !ui.textures.contains_key(id)) {
            self.renderer.free_texture(&id);
        }
        for (id, (deltas, unsent)) in &mut ui.textures {
            if !self.textures.contains(id) {
                self.textures.push(*id);
                *unsent = deltas.len();
            }
            let side = deltas.first().map_or(0, |it| it.image.width().max(it.image.height()));
            let stride = side.div_ceil(device.raw.limits().max_texture_dimension_2d as usize);
            for delta in &deltas[deltas.len() - std::mem::take(unsent)..] {
                let delta = &downsampled(delta, stride);
                device.count_upload(4 * delta.image.width() * delta.image.height());
                self.renderer.update_texture(&device.raw, &device.queue, *id, delta);
            }
        }
        if ui.primitives.is_empty() || (ui.is_sent && self.size == size) {
            return;
        }
        (ui.is_sent, self.size) = (true, size);
        for clipped in &ui.primitives {
            if let Primitive::Mesh(mesh) = &clipped.primitive {
                device.count_upload(size_of_val(&*mesh.vertices) + size_of_val(&*mesh.indices));
            }
        }
        let mut encoder = device.raw.create_command_encoder(&Default::default());
        let Device { raw, queue, .. } = device;
        let (primitives, screen) = (&ui.primitives, ui.screen(size));
        let extra = self.renderer.update_buffers(raw, queue, &mut encoder, primitives, &screen);
        queue.submit(extra.into_iter().chain([encoder.finish()]));
    }

    pub fn paint(&self, pass: &mut wgpu::RenderPass<'static>, ui: &UiMeshes) {
        if !ui.primitives.is_empty() {
            self.renderer.render(pass, &ui.primitives, &ui.screen(self.size));
        }
    }
}

/// Keeps every `stride`th row and column of a texture that is too large for the device.
fn downsampled(delta: &ImageDelta, stride: usize) -> ImageDelta {
    if stride <= 1 {
        return delta.clone();
    }
    let (ImageData::Color(image), at) = (&delta.image, delta.pos.unwrap_or_default());
    let kept = |axis: usize| {
        (at[axis].next_multiple_of(stride) - at[axis]..image.resolution()[axis]).step_by(stride)
    };
    let pixels = kept(1).flat_map(|y| kept(0).map(move |x| image[(x, y)])).collect();
    ImageDelta {
        image: ColorImage::new([kept(0).len(), kept(1).len()], pixels).into(),
        pos: delta.pos.map(|at| at.map(|it| it.div_ceil(stride))),
        ..*delta
    }
}
