//! The pipelines, each compiled when it is first needed.

use rustc_hash::FxHashMap;
use wgpu::{
    BindGroupLayoutEntry, BindingType, BufferBindingType, ShaderStages, TextureFormat,
    TextureSampleType, TextureViewDimension, vertex_attr_array,
};

use super::device::Device;
use super::targets::{DEPTH, SCENE};
use crate::render::AlphaMode;
use crate::render::assets::PackedVertex;
use crate::render::batch::Surface;
use crate::render::lines::LineEnd;
use crate::render::plan::Draw;

const MESH_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<PackedVertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<u32>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &vertex_attr_array![4 => Uint32],
    }),
];

const LINE_BUFFERS: [Option<wgpu::VertexBufferLayout>; 1] = [Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<LineEnd>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32x4],
})];

/// What a copy does on the way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Transfer {
    Unchanged,
    ToSrgb,
    FromSrgb,
    Halved,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// A mesh, for the camera.
    Mesh {
        samples: u32,
        features: u8,
        masked: bool,
        blends: bool,
        double_sided: bool,
        mirrored: bool,
    },
    /// A mesh, for a shadow map.
    Shadow { features: u8, masked: bool },
    /// Debug lines.
    Lines { samples: u32 },
    /// One texture over the whole of another.
    Copy { transfer: Transfer, format: TextureFormat },
}

impl Key {
    pub fn mesh(draw: &Draw, samples: u32) -> Self {
        let Draw { blends, mirrored, ref part, .. } = *draw;
        let double_sided = part.surface.material.double_sided;
        let (features, masked) = (features(draw), is_masked(draw));
        Self::Mesh { samples, features, masked, blends, double_sided, mirrored }
    }

    pub fn shadow(draw: &Draw) -> Self {
        let masked = is_masked(draw);
        Self::Shadow { features: if masked { features(draw) } else { 0 }, masked }
    }
}

/// `FEATURES` in `scene.wgsl`.
fn features(draw: &Draw) -> u8 {
    let Surface { material, textures } = &draw.part.surface;
    let switches = [material.unlit, material.alpha_mode == AlphaMode::Blend];
    let flags = textures.iter().map(Option::is_some).chain(switches);
    flags.enumerate().map(|(bit, set)| u8::from(set) << bit).sum()
}

fn is_masked(draw: &Draw) -> bool {
    draw.part.surface.material.alpha_mode == AlphaMode::Mask
}

pub(super) struct Pipelines {
    pub pass_layout: wgpu::BindGroupLayout,
    pub material_layout: wgpu::BindGroupLayout,
    pub lighting_layout: wgpu::BindGroupLayout,
    pub copy_layout: wgpu::BindGroupLayout,
    scene_shader: wgpu::ShaderModule,
    copy_shader: wgpu::ShaderModule,
    compiled: FxHashMap<Key, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &Device) -> Self {
        let layout = |visibility, types: &[BindingType]| {
            let entry =
                |(&ty, binding)| BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
            let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
            device.raw.create_bind_group_layout(&descriptor)
        };
        let shader = |code: &str| {
            let source =
                wgpu::ShaderSource::Wgsl([code, include_str!("srgb.wgsl")].concat().into());
            device.raw.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        };
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let uniform = buffer(BufferBindingType::Uniform);
        let storage = buffer(BufferBindingType::Storage { read_only: true });
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let picture =
            texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2);
        let shadow_maps = texture(TextureSampleType::Depth, TextureViewDimension::D2Array);
        let sampled = [picture, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)];
        let comparison = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let material = [vec![uniform], sampled.repeat(5)].concat();
        Self {
            pass_layout: layout(ShaderStages::VERTEX, &[uniform, storage, storage]),
            material_layout: layout(ShaderStages::FRAGMENT, &material),
            lighting_layout: layout(ShaderStages::FRAGMENT, &[uniform, shadow_maps, comparison]),
            copy_layout: layout(ShaderStages::FRAGMENT, &[picture]),
            scene_shader: shader(include_str!("scene.wgsl")),
            copy_shader: shader(include_str!("copy.wgsl")),
            compiled: FxHashMap::default(),
        }
    }

    pub fn get(&mut self, device: &Device, key: Key) -> &wgpu::RenderPipeline {
        if !self.compiled.contains_key(&key) {
            self.compiled.insert(key, self.compile(device, key));
        }
        &self.compiled[&key]
    }

    fn compile(&self, device: &Device, key: Key) -> wgpu::RenderPipeline {
        let scene = [&self.pass_layout, &self.material_layout, &self.lighting_layout].map(Some);
        let copy = [Some(&self.copy_layout)];
        let (module, groups, vertex, buffers): (_, &[_], _, &[_]) = match key {
            Key::Mesh { .. } => (&self.scene_shader, &scene, "place", &MESH_BUFFERS),
            Key::Shadow { .. } => (&self.scene_shader, &scene[..2], "place", &MESH_BUFFERS),
            Key::Lines { .. } => (&self.scene_shader, &scene[..1], "place_line", &LINE_BUFFERS),
            Key::Copy { .. } => (&self.copy_shader, &copy, "cover", &[]),
        };
        let layout =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: groups, ..Default::default() };
        let (entry_point, target) = key.fragment();
        let targets = [target];
        let constants: &[_] = match key {
            Key::Mesh { features, .. } | Key::Shadow { features, .. } => {
                &[("FEATURES", features.into())]
            }
            Key::Lines { .. } | Key::Copy { .. } => &[],
        };
        device.raw.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&device.raw.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers,
            },
            primitive: key.primitive(),
            depth_stencil: key.depth(),
            multisample: wgpu::MultisampleState { count: key.samples(), ..Default::default() },
            fragment: entry_point.map(|_| wgpu::FragmentState {
                module,
                entry_point,
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants,
                    ..Default::default()
                },
                targets: if targets[0].is_some() { &targets } else { &[] },
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

impl Key {
    fn fragment(self) -> (Option<&'static str>, Option<wgpu::ColorTargetState>) {
        let scene = |blends: bool| {
            let blend = blends.then_some(wgpu::BlendState::ALPHA_BLENDING);
            Some(wgpu::ColorTargetState { blend, ..SCENE.into() })
        };
        match self {
            Self::Mesh { masked, blends, .. } => {
                (Some(if masked { "masked" } else { "solid" }), scene(blends))
            }
            Self::Shadow { masked, .. } => (masked.then_some("masked_shadow"), None),
            Self::Lines { .. } => (Some("color_line"), scene(true)),
            Self::Copy { transfer, format } => {
                let entry_point = match transfer {
                    Transfer::Unchanged => "unchanged",
                    Transfer::ToSrgb => "encoded",
                    Transfer::FromSrgb => "decoded",
                    Transfer::Halved => "halved",
                };
                (Some(entry_point), Some(format.into()))
            }
        }
    }

    fn primitive(self) -> wgpu::PrimitiveState {
        let mut state = wgpu::PrimitiveState::default();
        match self {
            Self::Mesh { double_sided, mirrored, .. } => {
                state.front_face =
                    if mirrored { wgpu::FrontFace::Ccw } else { wgpu::FrontFace::Cw };
                state.cull_mode = (!double_sided).then_some(wgpu::Face::Back);
            }
            Self::Lines { .. } => state.topology = wgpu::PrimitiveTopology::LineList,
            Self::Shadow { .. } | Self::Copy { .. } => {}
        }
        state
    }

    fn depth(self) -> Option<wgpu::DepthStencilState> {
        // The camera's depth is reversed, and the shadow maps' is not.
        let (writes, compare) = match self {
            Self::Mesh { blends, .. } => (!blends, wgpu::CompareFunction::GreaterEqual),
            Self::Lines { .. } => (false, wgpu::CompareFunction::GreaterEqual),
            Self::Shadow { .. } => (true, wgpu::CompareFunction::Less),
            Self::Copy { .. } => return None,
        };
        Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(writes),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }

    fn samples(self) -> u32 {
        match self {
            Self::Mesh { samples, .. } | Self::Lines { samples } => samples,
            Self::Shadow { .. } | Self::Copy { .. } => 1,
        }
    }
}
