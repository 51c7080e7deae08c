//! Meshes, textures and materials on the device. Each is sent when it is first seen, and dropped
//! when its asset is.

use std::borrow::Cow;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::UVec2;
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, BufferUsages, FilterMode, TextureFormat};

use super::device::{Device, texture_descriptor};
use super::pipelines::{Pipelines, Transfer};
use crate::render::assets::PLACEHOLDER;
use crate::render::batch::{Part, Surface};
use crate::render::{Material, Mesh, Texture, TextureFilter, TextureWrap};

/// The format of each of [`Material::textures`]: colours are sRGB, and other data is not.
const FORMATS: [TextureFormat; 5] = {
    let (color, data) = (TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Unorm);
    [color, color, data, data, data]
};

/// `Material` in `scene.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MaterialData {
    base_color: [f32; 4],
    emissive: [f32; 3],
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    padding: [u32; 2],
}

pub(super) struct MeshBuffers {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
}

/// Assets are keyed by pointer. The `Weak`s keep the allocator from reusing an address.
type Address = usize;
type Owners = (Weak<Material>, Vec<Weak<Texture>>);
type Sampled = (wgpu::TextureView, wgpu::Sampler);

#[derive(Default)]
pub(super) struct GpuAssets {
    meshes: FxHashMap<Address, (Weak<Mesh>, MeshBuffers)>,
    textures: FxHashMap<(Address, TextureFormat), (Weak<Texture>, Sampled)>,
    materials: FxHashMap<(Address, [Address; 5]), (Owners, wgpu::BindGroup)>,
    samplers: FxHashMap<(TextureFilter, [TextureWrap; 2]), wgpu::Sampler>,
}

impl GpuAssets {
    pub fn get(&self, part: &Part) -> Option<(&MeshBuffers, &wgpu::BindGroup)> {
        let (_, mesh) = self.meshes.get(&address(&part.mesh))?;
        Some((mesh, &self.materials.get(&key(&part.surface))?.1))
    }

    pub fn add(&mut self, device: &Device, pipelines: &mut Pipelines, part: &Part) {
        let Part { mesh, surface } = part;
        self.meshes.entry(address(mesh)).or_insert_with(|| {
            let vertices =
                device.buffer_of(cast_slice(&mesh.packed_vertices()), BufferUsages::VERTEX);
            let indices = device.buffer_of(cast_slice(mesh.triangles()), BufferUsages::INDEX);
            (Arc::downgrade(mesh), MeshBuffers { vertices, indices })
        });
        if self.materials.contains_key(&key(surface)) {
            return;
        }
        let data =
            device.buffer_of(bytes_of(&MaterialData::of(&surface.material)), BufferUsages::UNIFORM);
        // A missing texture still needs a binding, which the shader does not read.
        let sampled: [Sampled; 5] = std::array::from_fn(|index| {
            let texture = surface.textures[index].as_ref().unwrap_or(&PLACEHOLDER);
            self.texture(device, pipelines, texture, FORMATS[index])
        });
        let textures = sampled.iter().flat_map(|(view, sampler)| {
            [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
        });
        let resources = [data.as_entire_binding()].into_iter().chain(textures);
        let group = device.bind(&pipelines.material_layout, resources);
        let textures = surface.textures.iter().flatten().map(Arc::downgrade).collect();
        self.materials.insert(key(surface), ((Arc::downgrade(&surface.material), textures), group));
    }

    pub fn drop_unloaded(&mut self) {
        self.meshes.retain(|_, (mesh, _)| mesh.strong_count() > 0);
        self.textures.retain(|_, (texture, _)| texture.strong_count() > 0);
        self.materials.retain(|_, ((material, textures), _)| {
            material.strong_count() > 0 && textures.iter().all(|it| it.strong_count() > 0)
        });
    }

    fn texture(
        &mut self,
        device: &Device,
        pipelines: &mut Pipelines,
        texture: &Arc<Texture>,
        format: TextureFormat,
    ) -> Sampled {
        let (_, sampled) = self.textures.entry((address(texture), format)).or_insert_with(|| {
            let sampler = self.samplers.entry((texture.filter, texture.wrap));
            let sampler = sampler.or_insert_with(|| create_sampler(device, texture)).clone();
            (Arc::downgrade(texture), (upload(device, texture, format, pipelines), sampler))
        });
        sampled.clone()
    }
}

fn address<T>(value: &Arc<T>) -> Address {
    Arc::as_ptr(value).addr()
}

fn key(surface: &Surface) -> (Address, [Address; 5]) {
    let textures = surface.textures.each_ref().map(|it| it.as_ref().map_or(0, address));
    (address(&surface.material), textures)
}

/// Uploads the image and generates its mipmaps.
fn upload(
    device: &Device,
    texture: &Texture,
    format: TextureFormat,
    pipelines: &mut Pipelines,
) -> wgpu::TextureView {
    let full = UVec2::from(texture.image.dimensions());
    let size = full.min(UVec2::splat(device.raw.limits().max_texture_dimension_2d));
    let mut image = Cow::Borrowed(&texture.image);
    if size != full {
        image = Cow::Owned(image::imageops::thumbnail(&texture.image, size.x, size.y));
    }
    let mut descriptor = texture_descriptor(size, format);
    descriptor.mip_level_count = size.max_element().ilog2() + 1;
    descriptor.usage |= wgpu::TextureUsages::COPY_DST;
    let raw = device.raw.create_texture(&descriptor);
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.x), ..Default::default() };
    device.queue.write_texture(raw.as_image_copy(), &image, layout, descriptor.size);
    device.count_upload(image.len());

    let level = |base_mip_level| {
        let mip_level_count = Some(1);
        raw.create_view(&wgpu::TextureViewDescriptor {
            base_mip_level,
            mip_level_count,
            ..Default::default()
        })
    };
    let mut encoder = device.raw.create_command_encoder(&Default::default());
    for smaller in 1..descriptor.mip_level_count {
        let views = [&level(smaller - 1), &level(smaller)];
        pipelines.copy(device, &mut encoder, views, Transfer::Halved);
    }
    device.queue.submit([encoder.finish()]);
    raw.create_view(&Default::default())
}

fn create_sampler(device: &Device, texture: &Texture) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
        TextureWrap::Repeat => wgpu::AddressMode::Repeat,
        TextureWrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        TextureWrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let (mag_filter, anisotropy_clamp) = match texture.filter {
        // Anisotropic filtering is too slow without a GPU.
        TextureFilter::Smooth => (FilterMode::Linear, if device.is_software { 1 } else { 8 }),
        TextureFilter::Nearest => (FilterMode::Nearest, 1),
    };
    device.raw.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp,
        ..Default::default()
    })
}

impl MaterialData {
    fn of(material: &Material) -> Self {
        let [r, g, b, _] = material.emissive.to_linear();
        Self {
            base_color: material.base_color.to_linear(),
            emissive: [r, g, b].map(|channel| channel * material.emissive_strength),
            alpha_cutoff: material.alpha_cutoff,
            metallic: material.metallic.clamp(0.0, 1.0),
            roughness: material.roughness,
            padding: [0; 2],
        }
    }
}
