//! Render passes that a game or an extension adds to the frame.

use glam::{Mat4, UVec2};

use super::gpu::failed;
use crate::{AppBuilder, Failure, FailureSource, Result, World};

/// Draws with [`wgpu`] at one point of the frame. [`AppBuilder::render_pass`] adds one, and
/// `docs/rendering.md` has an example.
///
/// The value holds the pass's pipelines and buffers, and is dropped with the device. Settings
/// belong in the world.
pub trait RenderPass: 'static {
    /// Records the pass's commands. It runs for each picture: once per frame in a window, and once
    /// per screenshot.
    ///
    /// # Errors
    /// An error, a panic or a wgpu validation error goes to the app's error handlers, and the pass
    /// is off until [`World::rebuild_graphics`]. The rest of the frame is drawn.
    fn draw(
        &mut self,
        context: &PassContext,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
    ) -> Result;
}

/// Where in the frame a [`RenderPass`] runs. Both come before the HUD and the UI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PassPoint {
    /// After meshes and debug lines, on their targets, which may be multisampled.
    AfterScene,
    /// On the finished scene, which has one sample per pixel, no depth, and can be copied from.
    PostProcess,
}

/// The device and the targets of a [`RenderPass`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PassContext<'a> {
    /// The device.
    pub device: &'a wgpu::Device,
    /// Its queue, for writing to buffers and textures.
    pub queue: &'a wgpu::Queue,
    /// The colour target. Shaders write linear light to it.
    pub color: &'a wgpu::TextureView,
    /// Its format.
    pub color_format: wgpu::TextureFormat,
    /// The depth target, at [`PassPoint::AfterScene`]. Near is 1 and far is 0, so test with
    /// `GreaterEqual`.
    pub depth: Option<&'a wgpu::TextureView>,
    /// Its format.
    pub depth_format: Option<wgpu::TextureFormat>,
    /// The samples per pixel of both targets.
    pub sample_count: u32,
    /// Their size in pixels, which may change in any frame.
    pub size: UVec2,
    /// `None` if no camera is enabled.
    pub camera: Option<CameraMatrices>,
}

/// How the main camera sees a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraMatrices {
    /// From the world to the camera's space.
    pub view: Mat4,
    /// From there to clip space.
    pub projection: Mat4,
}

impl PassContext<'_> {
    /// Begins a wgpu render pass on both targets, keeping what they hold.
    pub fn begin_pass<'e>(&self, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::RenderPass<'e> {
        super::gpu::begin_pass(encoder, self.color, self.depth, None)
    }
}

type Create = Box<dyn FnMut(&PassContext) -> Result<Box<dyn RenderPass>>>;

impl AppBuilder {
    /// Adds a render pass, after those already at `point`. A headless app never runs it.
    ///
    /// `create` is called before the pass first draws, and again whenever the device is rebuilt or
    /// the sample count changes. It fails as [`RenderPass::draw`] does.
    pub fn render_pass<P: RenderPass>(
        self,
        point: PassPoint,
        mut create: impl FnMut(&PassContext) -> Result<P> + 'static,
    ) -> Self {
        let create: Create = Box::new(move |context| Ok(Box::new(create(context)?)));
        let name = std::any::type_name::<P>();
        let pass = CustomPass { name, point, create, instance: None, has_failed: false };
        self.configure(|world| world.rendering_mut().new_passes.push(pass))
    }
}

pub(super) struct CustomPass {
    name: &'static str,
    point: PassPoint,
    create: Create,
    /// With the sample count that it was made for.
    instance: Option<(u32, Box<dyn RenderPass>)>,
    has_failed: bool,
}

impl CustomPass {
    pub fn runs_at(&self, point: PassPoint) -> bool {
        self.point == point && !self.has_failed
    }

    /// Each pass has an encoder of its own, since one invalid command voids a whole encoder.
    pub fn run(&mut self, context: &PassContext, world: &mut World) {
        let outcome = world.catch_panics(|world| {
            let scope = context.device.push_error_scope(wgpu::ErrorFilter::Validation);
            self.instance.take_if(|(samples, _)| *samples != context.sample_count);
            let (_, pass) = match &mut self.instance {
                Some(instance) => instance,
                empty => empty.insert((context.sample_count, (self.create)(context)?)),
            };
            let mut encoder = context.device.create_command_encoder(&Default::default());
            pass.draw(context, &mut encoder, world)?;
            context.queue.submit([encoder.finish()]);
            pollster::block_on(scope.pop()).map(failed).map_or(Ok(()), Err)
        });
        self.has_failed = outcome.is_err();
        self.report(outcome, world);
    }

    /// Drops its GPU objects, which would keep the old device alive.
    pub fn release(&mut self, world: &mut World) {
        self.has_failed = false;
        let dropped = world.catch_panics(|_| Ok(_ = self.instance.take()));
        self.report(dropped, world);
    }

    fn report(&self, outcome: Result, world: &mut World) {
        if let Err(error) = outcome {
            world.report(Failure::new(FailureSource::System, self.name, error));
        }
    }
}
