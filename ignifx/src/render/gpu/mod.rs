//! Everything that lives on the graphics device.

mod assets;
mod buffer;
mod device;
mod draw;
mod pipelines;
mod swapchain;
mod targets;
mod ui;

use assets::GpuAssets;
use buffer::Buffer;
use device::Device;
pub(super) use device::{failed, find_adapter};
pub(super) use draw::{Content, begin_pass};
use glam::{Mat4, UVec2};
use image::RgbaImage;
use pipelines::{Pipelines, Transfer};
use swapchain::Swapchain;
use targets::{ShadowMaps, Targets};
pub(super) use ui::UiMeshes;
use ui::UiPainter;
use wgpu::BufferUsages;

use super::batch::Tint;
use super::lighting::{CASCADES, Lighting, LightingData};
use super::mirror::{Mirror, Placement};
use super::plan::Plan;
use super::renderer::Destination;
use crate::Result;
use crate::render::lines::LineEnd;
use crate::schema::Color;

/// What a frame needs besides the mirror, the plan and the UI.
pub(super) struct Frame<'a> {
    pub size: UVec2,
    pub multisampling: bool,
    pub background: Color,
    pub lighting: &'a Lighting,
    pub lines: &'a [LineEnd],
}

pub(super) struct Gpu {
    swapchain: Option<Swapchain>,
    device: Device,
    pipelines: Pipelines,
    assets: GpuAssets,
    painter: Option<UiPainter>,
    /// `None` before the first frame.
    targets: Option<Targets>,
    shadow_maps: ShadowMaps,

    placements: Buffer,
    tints: Buffer,
    slots: Buffer,
    lights: Buffer,
    lines: Buffer,
    /// For each shadow map, and last for the camera.
    pass_matrices: [Buffer; CASCADES + 1],
    pass_groups: Vec<wgpu::BindGroup>,

    background: Color,
    line_ends: u32,
    has_shadows: bool,
}

impl Gpu {
    pub fn open(instance: &wgpu::Instance, destination: &Destination) -> Result<Self> {
        let (swapchain, adapter) = match destination {
            Destination::Offscreen => (None, find_adapter(instance, None)?),
            Destination::Window(window) => {
                let (swapchain, adapter) = Swapchain::open(instance, window.clone())?;
                (Some(swapchain), adapter)
            }
        };
        let wgpu::AdapterInfo { name, backend, .. } = adapter.get_info();
        tracing::debug!(target: "ignifx", "drawing with {name} on {backend}");

        let device = Device::open(&adapter)?;
        let pipelines = Pipelines::new(&device);
        let buffer = |usage, size| Buffer::new(&device, usage, size);
        let lights = buffer(BufferUsages::UNIFORM, size_of::<LightingData>());
        Ok(Self {
            swapchain,
            assets: GpuAssets::default(),
            painter: None,
            targets: None,
            shadow_maps: ShadowMaps::new(&device, &pipelines, &lights.raw, 1),
            placements: buffer(BufferUsages::STORAGE, size_of::<Placement>()),
            tints: buffer(BufferUsages::STORAGE, size_of::<Tint>()),
            slots: buffer(BufferUsages::VERTEX, size_of::<u32>()),
            lights,
            lines: buffer(BufferUsages::VERTEX, size_of::<LineEnd>()),
            pass_matrices: std::array::from_fn(|_| {
                buffer(BufferUsages::UNIFORM, size_of::<Mat4>())
            }),
            pass_groups: Vec::new(),
            background: Color::BLACK,
            line_ends: 0,
            has_shadows: false,
            pipelines,
            device,
        })
    }

    pub fn is_lost(&self) -> bool {
        self.device.is_lost()
    }

    pub fn check(&mut self) -> Result {
        self.device.check()
    }

    pub fn largest_texture(&self) -> u32 {
        self.device.raw.limits().max_texture_dimension_2d
    }

    /// The size to draw at. A minimised window has none, and keeps the one that it had.
    pub fn fit(&self, size: UVec2) -> UVec2 {
        let kept = self.targets.as_ref().filter(|_| size.min_element() == 0);
        kept.map_or(size, |it| it.size).clamp(UVec2::ONE, UVec2::splat(self.largest_texture()))
    }

    /// Brings the device up to date, and says how many bytes that took.
    pub fn upload(
        &mut self,
        frame: &Frame,
        mirror: &mut Mirror,
        plan: &mut Plan,
        ui: &mut UiMeshes,
    ) -> u64 {
        self.resize(frame);
        self.upload_instances(mirror, plan);
        let device = &self.device;

        let mut lights = frame.lighting.data;
        self.has_shadows = frame.lighting.cascades.is_some();
        lights.shadow_matrices = plan.shadows.each_ref().map(|pass| pass.matrix.to_cols_array());
        self.lights.set(device, &[lights]);
        self.lines.set(device, frame.lines);
        self.line_ends = if plan.view().is_some() { frame.lines.len() as u32 } else { 0 };
        self.background = frame.background;

        self.painter = self.painter.take().or_else(|| UiPainter::new(device, ui));
        if let Some(painter) = &mut self.painter {
            painter.upload(device, ui, frame.size);
        }
        device.take_uploaded()
    }

    fn resize(&mut self, frame: &Frame) {
        let (device, pipelines) = (&self.device, &self.pipelines);
        // Multisampling every frame is too slow on a software adapter.
        let affordable = !device.is_software || self.swapchain.is_none();
        let samples = if frame.multisampling && affordable { 4 } else { 1 };
        if self.targets.as_ref().is_none_or(|it| (it.size, it.samples) != (frame.size, samples)) {
            self.targets = Some(Targets::new(device, frame.size, samples));
        }
        let size = frame.lighting.map_size;
        if self.shadow_maps.size != size {
            self.shadow_maps = ShadowMaps::new(device, pipelines, &self.lights.raw, size);
        }
    }

    fn upload_instances(&mut self, mirror: &mut Mirror, plan: &mut Plan) {
        let device = &self.device;
        let replaced = self.placements.upload_changes(device, &mut mirror.places.placements)
            | self.tints.upload_changes(device, &mut mirror.tints);
        if replaced {
            let bind = |matrix: &Buffer| {
                let buffers = [matrix, &self.placements, &self.tints];
                device
                    .bind(&self.pipelines.pass_layout, buffers.map(|it| it.raw.as_entire_binding()))
            };
            self.pass_groups = self.pass_matrices.iter().map(bind).collect();
        }
        if std::mem::take(&mut plan.is_new) {
            self.slots.set(device, &plan.slots);
            for (pass, matrix) in plan.passes().zip(&mut self.pass_matrices) {
                matrix.set(device, &pass.matrix.to_cols_array());
                for draw in &pass.draws {
                    self.assets.add(device, &mut self.pipelines, &draw.part);
                }
            }
        }
        self.assets.drop_unloaded();
    }

    /// Draws the frame in the window, if there is one that takes it, and says whether it did.
    pub fn present(&mut self, content: Content, vsync: bool, shown: bool) -> Result<bool> {
        let texture = match (&mut self.swapchain, &self.targets) {
            (Some(swapchain), Some(targets)) if shown => {
                swapchain.acquire(&self.device, targets.size, vsync)?
            }
            _ => None,
        };
        // Uploads would pile up if nothing were ever submitted.
        let Some(texture) = texture else { return self.device.flush().map(|()| false) };
        let is_srgb = texture.texture.format().is_srgb();
        let transfer = if is_srgb { Transfer::FromSrgb } else { Transfer::Unchanged };
        self.draw(content, Some((&texture.texture.create_view(&Default::default()), transfer)));
        self.swapchain.iter().for_each(|swapchain| swapchain.window.before_present());
        self.device.queue.present(texture);
        Ok(true)
    }

    /// Draws the frame and reads it back; `None` before the first one.
    pub fn capture(&mut self, content: Content) -> Option<Result<RgbaImage>> {
        self.draw(content, None);
        let output = self.targets.as_ref()?.read_output(&self.device);
        Some(self.device.check().and(output))
    }
}
