//! What the game's UI and the inspector have drawn, as one picture.

use egui::emath::TSTransform;
use egui::epaint::{ClippedShape, Primitive};
use egui::{
    ClippedPrimitive, Context, CursorIcon, FullOutput, OutputCommand, Rect, Shape, TextureId,
    TexturesDelta,
};
use glam::Vec2;

use crate::{World, resource};

/// The egui contexts, from back to front. Each has its own, so that neither's style, focus or
/// modal window affects the other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Plane {
    Game,
    Inspector,
}

impl Plane {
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

struct Picture {
    plane: Plane,
    context: Context,
    shapes: Vec<ClippedShape>,
    pixels_per_point: f32,
    zoom: f32,
    hovered: bool,
    cursor: CursorIcon,
    /// Where text is being typed, in points.
    caret: Option<Rect>,
}

#[resource(survives_restore)]
pub(crate) struct UiOutput {
    pictures: [Option<Picture>; 2],
    /// What the inspector's panels left of the screen when it was last shown, in points.
    pub(super) beside_inspector: Option<Rect>,
    textures: TexturesDelta,
    /// Text for the clipboard.
    pub(super) copied: Option<String>,
}

impl Drop for UiOutput {
    fn drop(&mut self) {
        self.textures.clear();
    }
}

impl UiOutput {
    pub(super) fn receive(
        &mut self,
        plane: Plane,
        context: &Context,
        output: FullOutput,
        hovered: bool,
    ) {
        let FullOutput { platform_output, mut textures_delta, shapes, pixels_per_point, .. } =
            output;
        let mut renamed = TexturesDelta::default();
        renamed.set.extend(textures_delta.set.drain().map(|(id, it)| (plane.texture(id), it)));
        renamed.free.extend(textures_delta.free.drain().map(|id| plane.texture(id)));
        self.textures.append(renamed);
        for command in platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.copied = Some(text);
            }
        }
        let zoom = context.zoom_factor();
        self.pictures[plane as usize] = Some(Picture {
            plane,
            context: context.clone(),
            shapes,
            pixels_per_point,
            zoom,
            hovered,
            cursor: platform_output.cursor_icon,
            caret: platform_output.ime.map(|ime| ime.cursor_rect * zoom),
        });
    }

    pub(crate) fn clear(&mut self, plane: Plane) {
        self.pictures[plane as usize] = None;
    }

    pub(super) fn shows(&self, plane: Plane) -> bool {
        self.pictures[plane as usize].is_some()
    }

    pub(super) fn cursor(&self) -> CursorIcon {
        let mut front_first = self.pictures().rev();
        let owner = front_first.find(|it| it.hovered || it.cursor != CursorIcon::Default);
        owner.map(|picture| picture.cursor).unwrap_or_default()
    }

    pub(super) fn caret(&self) -> Option<Rect> {
        self.pictures().rev().find_map(|picture| picture.caret)
    }

    fn pictures(&self) -> impl DoubleEndedIterator<Item = &Picture> {
        self.pictures.iter().flatten()
    }
}

impl Picture {
    fn tessellate(&self) -> Vec<ClippedPrimitive> {
        let mut primitives = self.context.tessellate(self.shapes.clone(), self.pixels_per_point);
        for ClippedPrimitive { clip_rect, primitive } in &mut primitives {
            *clip_rect = *clip_rect * self.zoom;
            if let Primitive::Mesh(mesh) = primitive {
                mesh.texture_id = self.plane.texture(mesh.texture_id);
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
    /// The latest UI, for the one renderer that paints it. `None` when there is nothing to paint.
    #[doc(hidden)]
    pub fn take_ui_paint(&mut self) -> Option<UiPaint> {
        let pixels_per_point = self.input().screen_scale();
        let output = self.resource_mut::<UiOutput>();
        output.pictures().next()?;
        let primitives = output.pictures().flat_map(Picture::tessellate).collect();
        let textures = std::mem::take(&mut output.textures);
        Some(UiPaint { textures, primitives, pixels_per_point })
    }

    /// The text that the last frame's UI shows, in the order it was drawn. A test finds a button
    /// by it, and [clicks](crate::input::InputMut::click) there.
    pub fn ui_texts(&self) -> Vec<UiText> {
        let mut texts = Vec::new();
        for picture in self.resource::<UiOutput>().pictures() {
            for ClippedShape { clip_rect, shape, .. } in &picture.shapes {
                picture.gather_texts(shape, *clip_rect, &mut texts);
            }
        }
        texts
    }

    /// The part of the screen that the inspector does not cover, in points.
    #[cfg(feature = "dev")]
    pub(crate) fn uncovered_area(&self) -> Rect {
        let output = self.resource::<UiOutput>();
        output
            .beside_inspector
            .filter(|_| output.shows(Plane::Inspector))
            .unwrap_or(Rect::EVERYTHING)
    }

    /// Whether the pointer was over the UI or the inspector in the last frame. Clicks there never
    /// reach the game, but the pointer's position does, so hover effects should ask.
    pub fn is_pointer_over_ui(&self) -> bool {
        self.resource::<UiOutput>().pictures().any(|picture| picture.hovered)
    }
}
