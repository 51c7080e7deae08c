//! The commands of one frame: shadow maps, scene, custom passes, UI, window.

use wgpu::{CommandEncoder, LoadOp, RenderPass, StoreOp, TextureView};

use super::device::Device;
use super::pipelines::{Key, Pipelines, Transfer};
use super::targets::Targets;
use super::{Gpu, UiMeshes};
use crate::World;
use crate::render::lighting::CASCADES;
use crate::render::pass::{CustomPass, PassContext, PassPoint};
use crate::render::plan::{Draw, Plan};

/// What a frame shows.
pub(in crate::render) struct Content<'a> {
    pub plan: &'a Plan,
    pub ui: &'a UiMeshes,
    pub passes: &'a mut [CustomPass],
    pub world: &'a mut World,
}

impl Gpu {
    pub(super) fn draw(&mut self, mut content: Content, window: Option<(&TextureView, Transfer)>) {
        let Some(targets) = self.targets.take() else { return };
        let mut encoder = self.device.raw.create_command_encoder(&Default::default());
        if self.has_shadows {
            self.draw_shadows(&mut encoder, content.plan);
        }
        let is_last = !content.passes.iter().any(|it| it.runs_at(PassPoint::AfterScene));
        self.draw_scene(&mut encoder, content.plan, &targets, is_last);
        self.run_passes(PassPoint::AfterScene, &mut encoder, &mut content, &targets);
        if let Some(multisampled) = targets.multisampled.as_ref().filter(|_| !is_last) {
            // An empty pass, only to resolve.
            begin_pass(&mut encoder, multisampled, None, Some(&targets.scene));
        }
        self.run_passes(PassPoint::PostProcess, &mut encoder, &mut content, &targets);

        let (device, Targets { scene, output, .. }) = (&self.device, &targets);
        let mut pass = self.pipelines.copy(device, &mut encoder, [scene, output], Transfer::ToSrgb);
        if let Some(painter) = &self.painter {
            painter.paint(&mut pass, content.ui);
        }
        drop(pass);
        if let Some((view, transfer)) = window {
            self.pipelines.copy(device, &mut encoder, [output, view], transfer);
        }
        self.device.queue.submit([encoder.finish()]);
        self.targets = Some(targets);
    }

    fn run_passes(
        &self,
        point: PassPoint,
        encoder: &mut CommandEncoder,
        content: &mut Content,
        targets: &Targets,
    ) {
        let Device { raw: device, queue, .. } = &self.device;
        let (color, depth) = match point {
            PassPoint::AfterScene => {
                (targets.multisampled.as_ref().unwrap_or(&targets.scene), Some(&targets.depth))
            }
            PassPoint::PostProcess => (&targets.scene, None),
        };
        for pass in content.passes.iter_mut().filter(|it| it.runs_at(point)) {
            // The pass submits its own commands, so those before it must go first.
            let next = device.create_command_encoder(&Default::default());
            queue.submit([std::mem::replace(encoder, next).finish()]);
            let context = PassContext {
                device,
                queue,
                color,
                color_format: color.texture().format(),
                depth,
                depth_format: depth.map(|it| it.texture().format()),
                sample_count: color.texture().sample_count(),
                size: targets.size,
                camera: content.plan.view().map(|view| view.matrices()),
            };
            pass.run(&context, content.world);
        }
    }

    fn draw_shadows(&mut self, encoder: &mut CommandEncoder, plan: &Plan) {
        for (index, shadows) in plan.shadows.iter().enumerate() {
            let map = depth(&self.shadow_maps.layers[index], LoadOp::Clear(1.0), StoreOp::Store);
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                depth_stencil_attachment: Some(map),
                ..Default::default()
            });
            pass.set_bind_group(0, &self.pass_groups[index], &[]);
            self.draw_meshes(&mut pass, &shadows.draws, Key::shadow);
        }
    }

    /// If nothing draws after it, it resolves, and discards the samples and the depth.
    fn draw_scene(
        &mut self,
        encoder: &mut CommandEncoder,
        plan: &Plan,
        targets: &Targets,
        is_last: bool,
    ) {
        let store = if is_last { StoreOp::Discard } else { StoreOp::Store };
        let [r, g, b, _] = self.background.to_linear().map(f64::from);
        let mut target = color(&targets.scene, LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }));
        if let Some(multisampled) = &targets.multisampled {
            (target.view, target.ops.store) = (multisampled, store);
            target.resolve_target = is_last.then_some(&targets.scene);
        }
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            depth_stencil_attachment: Some(depth(&targets.depth, LoadOp::Clear(0.0), store)),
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
            let Some((mesh, material)) = self.assets.get(&draw.part) else { continue };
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
            color_attachments: &[Some(color(target, LoadOp::Clear(wgpu::Color::BLACK)))],
            ..Default::default()
        });
        let source = device.bind(&self.copy_layout, [wgpu::BindingResource::TextureView(source)]);
        pass.set_bind_group(0, &source, &[]);
        let format = target.texture().format();
        pass.set_pipeline(self.get(device, Key::Copy { transfer, format }));
        pass.draw(0..3, 0..1);
        pass.forget_lifetime()
    }
}

/// Begins a pass that keeps what its targets hold.
pub(in crate::render) fn begin_pass<'e>(
    encoder: &'e mut CommandEncoder,
    target: &TextureView,
    depth_target: Option<&TextureView>,
    resolve_target: Option<&TextureView>,
) -> RenderPass<'e> {
    let target = wgpu::RenderPassColorAttachment { resolve_target, ..color(target, LoadOp::Load) };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target)],
        depth_stencil_attachment: depth_target.map(|it| depth(it, LoadOp::Load, StoreOp::Store)),
        ..Default::default()
    })
}

fn color(view: &TextureView, load: LoadOp<wgpu::Color>) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load, store: StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

fn depth(
    view: &TextureView,
    load: LoadOp<f32>,
    store: StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load, store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}
