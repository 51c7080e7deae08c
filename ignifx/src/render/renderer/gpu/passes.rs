//! The commands of one frame: shadow maps, scene, overlay, window.

use wgpu::{CommandEncoder, LoadOp, RenderPass, StoreOp, TextureView};

use super::device::Device;
use super::pipelines::{Key, Pipelines, Transfer};
use super::targets::Targets;
use super::{Gpu, Overlay};
use crate::render::renderer::lighting::CASCADES;
use crate::render::renderer::plan::{Draw, Plan};

impl Gpu {
    pub(super) fn draw(
        &mut self,
        plan: &Plan,
        overlay: &Overlay,
        window: Option<(&TextureView, Transfer)>,
    ) {
        let Some(targets) = self.targets.take() else { return };
        let mut encoder = self.device.raw.create_command_encoder(&Default::default());
        if self.has_shadows {
            self.draw_shadows(&mut encoder, plan);
        }
        self.draw_scene(&mut encoder, plan, &targets);

        let (device, Targets { scene, picture, .. }) = (&self.device, &targets);
        let mut pass =
            self.pipelines.copy(device, &mut encoder, [scene, picture], Transfer::ToSrgb);
        if let Some(painter) = &self.painter {
            painter.paint(&mut pass, overlay);
        }
        drop(pass);
        if let Some((view, transfer)) = window {
            self.pipelines.copy(device, &mut encoder, [picture, view], transfer);
        }
        self.device.queue.submit([encoder.finish()]);
        self.targets = Some(targets);
    }

    fn draw_shadows(&mut self, encoder: &mut CommandEncoder, plan: &Plan) {
        for (index, shadows) in plan.shadows.iter().enumerate() {
            let map = depth(&self.shadow_maps.layers[index], 1.0, StoreOp::Store);
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                depth_stencil_attachment: Some(map),
                ..Default::default()
            });
            pass.set_bind_group(0, &self.pass_groups[index], &[]);
            self.draw_meshes(&mut pass, &shadows.draws, Key::shadow);
        }
    }

    fn draw_scene(&mut self, encoder: &mut CommandEncoder, plan: &Plan, targets: &Targets) {
        let [r, g, b, _] = self.background.to_linear().map(f64::from);
        let mut target = color(&targets.scene, wgpu::Color { r, g, b, a: 1.0 });
        if let Some(multisampled) = &targets.multisampled {
            (target.view, target.resolve_target) = (multisampled, Some(&targets.scene));
            target.ops.store = StoreOp::Discard;
        }
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            depth_stencil_attachment: Some(depth(&targets.depth, 0.0, StoreOp::Discard)),
            ..Default::default()
        });
        let samples = targets.samples;
        pass.set_bind_group(0, &self.pass_groups[CASCADES], &[]);
        pass.set_bind_group(2, &self.shadow_maps.lighting, &[]);
        self.draw_meshes(&mut pass, &plan.camera.draws, |draw| Key::mesh(draw, samples));
        if self.line_ends > 0 {
            pass.set_pipeline(self.pipelines.get(&self.device, Key::Lines { samples }));
            pass.set_vertex_buffer(0, self.lines.raw.slice(..));
            pass.draw(0..self.line_ends, 0..1);
        }
    }

    fn draw_meshes(&mut self, pass: &mut RenderPass, draws: &[Draw], key: impl Fn(&Draw) -> Key) {
        pass.set_vertex_buffer(1, self.slots.raw.slice(..));
        for draw in draws {
            let Some((mesh, material)) = self.library.get(&draw.part) else { continue };
            pass.set_pipeline(self.pipelines.get(&self.device, key(draw)));
            pass.set_bind_group(1, material, &[]);
            pass.set_vertex_buffer(0, mesh.vertices.slice(..));
            pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            let corners = 3 * draw.part.mesh.triangles().len() as u32;
            pass.draw_indexed(0..corners, 0, draw.instances.clone());
        }
    }
}

impl Pipelines {
    /// Covers `target` with `source`, and leaves the pass open.
    pub fn copy(
        &mut self,
        device: &Device,
        encoder: &mut CommandEncoder,
        [source, target]: [&TextureView; 2],
        transfer: Transfer,
    ) -> RenderPass<'static> {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color(target, wgpu::Color::BLACK))],
            ..Default::default()
        });
        let source = device.bind(&self.copy_layout, [wgpu::BindingResource::TextureView(source)]);
        pass.set_bind_group(0, &source, &[]);
        pass.set_pipeline(
            self.get(device, Key::Copy { transfer, format: target.texture().format() }),
        );
        pass.draw(0..3, 0..1);
        pass.forget_lifetime()
    }
}

fn color(view: &TextureView, clear: wgpu::Color) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load: LoadOp::Clear(clear), store: StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

fn depth(
    view: &TextureView,
    clear: f32,
    store: StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load: LoadOp::Clear(clear), store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}
