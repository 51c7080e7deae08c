//! What the game's UI and the host's have drawn, merged for the renderer and the window.

use egui::emath::TSTransform;
use egui::epaint::{ClippedShape, Primitive};
use egui::{
    ClippedPrimitive, Context, CursorIcon, FullOutput, OutputCommand, Rect, Shape, TextureId,
    TexturesDelta,
};
use glam::Vec2;

use crate::World;

/// The egui contexts, from back to front. Each has its own, so that neither's style, focus or
/// modal window affects the other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UiLayer {
    Game,
    /// Such as the inspector.
    Host,
}

impl UiLayer {
    /// Each context numbers its textures from 0.
    fn texture(self, id: TextureId) -> TextureId {
        match id {
            TextureId::Managed(number) => TextureId::Managed(number | (self as u64) << 63),
            TextureId::User(_) => id,
        }
    }
}

/// A frame's UI, ready for a painter such as `egui_wgpu::Renderer`.
#[doc(hidden)]
#[derive(Debug)]
#[non_exhaustive]
pub struct UiPaint {
    /// The changes to textures since the last `UiPaint`. None of them comes again.
    pub textures: TexturesDelta,
    /// The triangles, from back to front, in points.
    pub primitives: Vec<ClippedPrimitive>,
    /// How many pixels make a point.
    pub pixels_per_point: f32,
}

impl Drop for UiPaint {
    fn drop(&mut self) {
        // egui asserts that a delta is empty when it is dropped.
        self.textures.clear();
    }
}

/// A piece of text that the UI shows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UiText {
    /// What it says.
    pub text: String,
    /// The middle of its visible part, in points: where to click it.
    pub center: Vec2,
}

struct LayerOutput {
    layer: UiLayer,
    context: Context,
    shapes: Vec<ClippedShape>,
    pixels_per_point: f32,
    zoom: f32,
    hovered: bool,
    cursor: CursorIcon,
    /// Where text is being typed, in points.
    caret: Option<Rect>,
}

#[derive(Default)]
pub(crate) struct UiOutput {
    layers: [Option<LayerOutput>; 2],
    /// What the host's panels leave of the screen, in points, while they are shown.
    pub uncovered: Option<Rect>,
    textures: TexturesDelta,
    /// Text for the clipboard.
    pub copied: Option<String>,
}

impl Drop for UiOutput {
    fn drop(&mut self) {
        self.textures.clear();
    }
}

impl UiOutput {
    pub(super) fn receive(
        &mut self,
        layer: UiLayer,
        context: &Context,
        output: FullOutput,
        hovered: bool,
    ) {
        let FullOutput { platform_output, mut textures_delta, shapes, pixels_per_point, .. } =
            output;
        let mut renamed = TexturesDelta::default();
        renamed.set.extend(textures_delta.set.drain().map(|(id, it)| (layer.texture(id), it)));
        renamed.free.extend(textures_delta.free.drain().map(|id| layer.texture(id)));
        self.textures.append(renamed);
        for command in platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.copied = Some(text);
            }
        }
        let zoom = context.zoom_factor();
        self.layers[layer as usize] = Some(LayerOutput {
            layer,
            context: context.clone(),
            shapes,
            pixels_per_point,
            zoom,
            hovered,
            cursor: platform_output.cursor_icon,
            caret: platform_output.ime.map(|ime| ime.cursor_rect * zoom),
        });
    }

    pub fn clear(&mut self, layer: UiLayer) {
        self.layers[layer as usize] = None;
        self.uncovered.take_if(|_| layer == UiLayer::Host);
    }

    pub fn shows(&self, layer: UiLayer) -> bool {
        self.layers[layer as usize].is_some()
    }

    pub fn cursor(&self) -> CursorIcon {
        let mut front_first = self.layers().rev();
        let owner = front_first.find(|it| it.hovered || it.cursor != CursorIcon::Default);
        owner.map(|output| output.cursor).unwrap_or_default()
    }

    pub fn caret(&self) -> Option<Rect> {
        self.layers().rev().find_map(|output| output.caret)
    }

    fn layers(&self) -> impl DoubleEndedIterator<Item = &LayerOutput> {
        self.layers.iter().flatten()
    }
}

impl LayerOutput {
    fn tessellate(&self) -> Vec<ClippedPrimitive> {
        let mut primitives = self.context.tessellate(self.shapes.clone(), self.pixels_per_point);
        for ClippedPrimitive { clip_rect, primitive } in &mut primitives {
            *clip_rect = *clip_rect * self.zoom;
            if let Primitive::Mesh(mesh) = primitive {
                mesh.texture_id = self.layer.texture(mesh.texture_id);
                mesh.transform(TSTransform::from_scaling(self.zoom));
            }
        }
        primitives
    }

    fn gather_texts(&self, shape: &Shape, clip: Rect, texts: &mut Vec<UiText>) {
        match shape {
            Shape::Vec(shapes) => shapes.iter().for_each(|it| self.gather_texts(it, clip, texts)),
            Shape::Text(text) => {
                let visible = text.visual_bounding_rect().intersect(clip);
                if visible.is_positive() {
                    let center = visible.center() * self.zoom;
                    let text = text.galley.text().to_owned();
                    texts.push(UiText { text, center: Vec2::new(center.x, center.y) });
                }
            }
            _ => {}
        }
    }
}

impl World {
    pub(crate) fn ui_output(&mut self) -> &mut UiOutput {
        &mut self.game_ui_mut().output
    }

    /// The latest UI, for the one renderer that paints it. `None` when there is nothing to paint.
    #[doc(hidden)]
    pub fn take_ui_paint(&mut self) -> Option<UiPaint> {
        let pixels_per_point = self.input().screen_scale();
        let output = self.ui_output();
        output.layers().next()?;
        let primitives = output.layers().flat_map(LayerOutput::tessellate).collect();
        let textures = std::mem::take(&mut output.textures);
        Some(UiPaint { textures, primitives, pixels_per_point })
    }

    /// The text that the last frame's UI shows, in the order it was drawn. A test finds a button
    /// by it, and [clicks](crate::input::InputMut::click) there.
    pub fn ui_texts(&self) -> Vec<UiText> {
        let mut texts = Vec::new();
        for output in self.game_ui().output.layers() {
            for ClippedShape { clip_rect, shape, .. } in &output.shapes {
                output.gather_texts(shape, *clip_rect, &mut texts);
            }
        }
        texts
    }

    /// Whether the pointer was over the UI or the inspector in the last frame. Clicks there never
    /// reach the game, but the pointer's position does, so hover effects should ask.
    pub fn is_pointer_over_ui(&self) -> bool {
        self.game_ui().output.layers().any(|output| output.hovered)
    }
}
