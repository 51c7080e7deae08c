//! The textures that are drawn to.
//!
//! The scene blends in linear light, and egui in sRGB. So the scene has a texture of its own, which
//! is copied to the output before the UI is painted there.

use glam::UVec2;
use image::RgbaImage;
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

use super::device::{Device, failed, texture_descriptor};
use super::pipelines::Pipelines;
use crate::Result;
use crate::render::lighting::CASCADES;

pub(super) const SCENE: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub(super) const OUTPUT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub(super) struct Targets {
    pub size: UVec2,
    pub samples: u32,
    pub multisampled: Option<TextureView>,
    pub depth: TextureView,
    pub scene: TextureView,
    pub output: TextureView,
}

impl Targets {
    pub fn new(device: &Device, size: UVec2, samples: u32) -> Self {
        let create = |format, sample_count, usage| {
            let usage = TextureUsages::RENDER_ATTACHMENT | usage;
            let descriptor =
                wgpu::TextureDescriptor { sample_count, usage, ..texture_descriptor(size, format) };
            device.raw.create_texture(&descriptor).create_view(&Default::default())
        };
        let readable = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        Self {
            size,
            samples,
            scene: create(SCENE, 1, readable),
            output: create(OUTPUT, 1, readable),
            multisampled: (samples > 1).then(|| create(SCENE, samples, TextureUsages::empty())),
            depth: create(DEPTH, samples, TextureUsages::empty()),
        }
    }

    pub fn read_output(&self, device: &Device) -> Result<RgbaImage> {
        let (texture, UVec2 { x: width, y: height }) = (self.output.texture(), self.size);
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let size = u64::from(stride) * u64::from(height);
        let buffer = device.empty_buffer(size, wgpu::BufferUsages::MAP_READ);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        let mut encoder = device.raw.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        device.queue.submit([encoder.finish()]);
        // If mapping fails, so does reading the range.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        device.flush()?;

        let padded = buffer.get_mapped_range(..).map_err(failed)?;
        let mut image = RgbaImage::new(width, height);
        for (row, source) in
            image.chunks_mut(4 * width as usize).zip(padded.chunks(stride as usize))
        {
            row.copy_from_slice(&source[..row.len()]);
        }
        Ok(image)
    }
}

pub(super) struct ShadowMaps {
    pub size: u32,
    pub layers: [TextureView; CASCADES],
    /// The maps, with the lights.
    pub lighting: wgpu::BindGroup,
}

impl ShadowMaps {
    pub fn new(device: &Device, pipelines: &Pipelines, lights: &wgpu::Buffer, size: u32) -> Self {
        let mut descriptor = texture_descriptor(UVec2::splat(size), DEPTH);
        descriptor.size.depth_or_array_layers = CASCADES as u32;
        let texture = device.raw.create_texture(&descriptor);
        let layers = std::array::from_fn(|layer| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer as u32,
                array_layer_count: Some(1),
                ..Default::default()
            })
        });
        let sampler = device.raw.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let all = texture.create_view(&Default::default());
        let resources = [
            lights.as_entire_binding(),
            BindingResource::TextureView(&all),
            BindingResource::Sampler(&sampler),
        ];
        Self { size, layers, lighting: device.bind(&pipelines.lighting_layout, resources) }
    }
}
