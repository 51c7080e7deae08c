//! A render pass that draws a green square, one metre wide, at the entity that has a `Marker`.

use ignifx::glam::Mat4;
use ignifx::prelude::*;
use ignifx::wgpu;
use ignifx::window::{PassContext, RenderPass};

const SHADER: &str = "
    @group(0) @binding(0) var<uniform> to_clip: mat4x4f;
    @vertex fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return to_clip * vec4f(f32(index & 1) - 0.5, f32(index >> 1) - 0.5, 0, 1);
    }
    @fragment fn fill() -> @location(0) vec4f { return vec4f(0, 1, 0, 1); }";

#[component]
pub struct Marker {}

pub struct MarkerPass {
    pipeline: wgpu::RenderPipeline,
    matrix: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl MarkerPass {
    pub fn new(context: &PassContext) -> Result<Self> {
        let (device, source) = (context.device, wgpu::ShaderSource::Wgsl(SHADER.into()));
        let module =
            &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(context.color_format.into())],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: context.depth_format.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: context.sample_count,
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        });
        let matrix = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<Mat4>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: matrix.as_entire_binding() }],
        });
        Ok(Self { pipeline, matrix, group })
    }
}

impl RenderPass for MarkerPass {
    fn draw(
        &mut self,
        context: &PassContext,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
    ) -> Result {
        let Some((camera, (entity, _))) = context.camera.zip(world.query::<Marker>().next()) else {
            return Ok(());
        };
        let matrix = camera.projection * camera.view * world.drawn_pose(entity)?.matrix();
        let bytes = matrix.to_cols_array().map(f32::to_ne_bytes);
        context.queue.write_buffer(&self.matrix, 0, bytes.as_flattened());
        let mut pass = context.begin_pass(encoder);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..4, 0..1);
        Ok(())
    }
}
