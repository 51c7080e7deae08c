//! The renderer: it mirrors the world, decides what is seen, and draws it.
//!
//! Nothing here is game state. [`Mirror`] can be made again from the world, and [`Gpu`] from that.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use glam::UVec2;

use super::components::View;
use super::gpu::{self, Content, Frame, Gpu, UiMeshes};
use super::lighting::Lighting;
use super::mirror::Mirror;
use super::pass::CustomPass;
use super::plan::Plan;
use super::{RenderStats, Screenshot, Window, hud, lines};
use crate::schema::Color;
use crate::ui::CLOSE_ORDER;
use crate::{AppBuilder, Code, Entity, Error, Extension, Phase, Result, System, World};

const DEFAULT_BACKGROUND: Color = Color::rgb(0.1, 0.12, 0.16);

/// A window to draw in, whoever owns it.
pub(crate) trait WindowSurface: wgpu::DisplayAndWindowHandle {
    fn before_present(&self) {}
}

/// Where frames go.
#[derive(Clone)]
pub(crate) enum Destination {
    /// Nobody sees these frames, so one is drawn only when a screenshot asks for it.
    Offscreen,
    Window(Arc<dyn WindowSurface>),
}

#[derive(Default)]
pub(crate) struct Renderer {
    /// `None` until it is [`connect`](Self::connect)ed.
    instance: Option<wgpu::Instance>,
    destination: Option<Destination>,
    gpu: Option<Gpu>,
    mirror: Option<Mirror>,
    plan: Plan,
    ui: UiMeshes,
    passes: Vec<CustomPass>,
    /// In pixels.
    pub window_size: UVec2,
    /// Set while the window cannot be seen.
    pub hidden: bool,
    /// Whether the last frame reached the window, which then sets the pace.
    pub presented: bool,
}

impl Renderer {
    /// A renderer that draws nothing until it is [`open`](Self::open)ed.
    pub fn new(descriptor: wgpu::InstanceDescriptor) -> Self {
        let mut renderer = Self::default();
        renderer.connect(descriptor);
        renderer
    }

    /// Calls `run` with the world's renderer, unless it is headless.
    pub fn with<R>(world: &mut World, run: impl FnOnce(&mut Self, &mut World) -> R) -> Option<R> {
        let renderer = world.rendering().renderer.clone()?;
        Some(run(&mut renderer.borrow_mut(), world))
    }

    pub fn connect(&mut self, descriptor: wgpu::InstanceDescriptor) {
        // The validation layers are for working on a renderer; `WGPU_VALIDATION=1` asks for them.
        let flags = wgpu::InstanceFlags::empty();
        let descriptor = wgpu::InstanceDescriptor { flags, ..descriptor }.with_env();
        self.instance = Some(wgpu::Instance::new(descriptor));
    }

    /// Releases the window and the graphics API.
    pub fn disconnect(&mut self, world: &mut World) {
        self.close(world);
        self.instance = None;
    }

    #[cfg(feature = "dev")]
    pub fn is_open(&self) -> bool {
        self.gpu.is_some()
    }

    /// The graphics API that it would draw with.
    pub fn backend(&self) -> Result<wgpu::Backend> {
        Ok(gpu::find_adapter(self.instance()?, None)?.get_info().backend)
    }

    fn instance(&self) -> Result<&wgpu::Instance> {
        self.instance
            .as_ref()
            .ok_or_else(|| Error::new(Code::NO_ADAPTER, "no graphics API is open"))
    }

    pub fn open(&mut self, world: &mut World, destination: Destination) -> Result {
        // A window takes one surface at a time.
        self.close(world);
        self.gpu = Some(Gpu::open(self.instance()?, &destination)?);
        self.destination = Some(destination);
        // A new plan uploads everything, which the new device needs.
        self.plan = Plan::default();
        Ok(())
    }

    pub fn close(&mut self, world: &mut World) {
        self.passes.iter_mut().for_each(|pass| pass.release(world));
        (self.gpu, self.destination) = (None, None);
    }

    pub(super) fn screenshot(&mut self, world: &mut World) -> Result<Screenshot> {
        let content = Content { plan: &self.plan, ui: &self.ui, passes: &mut self.passes, world };
        let image = self.gpu.as_mut().and_then(|gpu| gpu.capture(content));
        let message = "no frame has been drawn yet; step the app before taking a screenshot";
        image.unwrap_or_else(|| Err(Error::new(Code::NO_FRAME, message))).map(Screenshot)
    }

    fn run_frame(&mut self, world: &mut World) -> Result {
        self.recover(world)?;
        self.render(world)?;
        let paths = std::mem::take(&mut world.rendering_mut().screenshots);
        paths.iter().map(|path| self.screenshot(world)?.save(path)).fold(Ok(()), Result::and)
    }

    /// Rebuilds what a restore, a lost device or a request has made stale.
    fn recover(&mut self, world: &mut World) -> Result {
        let rendering = world.rendering_mut();
        let [requested, stale] =
            [&mut rendering.rebuild_requested, &mut rendering.is_mirror_stale].map(std::mem::take);
        if let Some(mirror) = self.mirror.as_mut().filter(|_| requested || stale) {
            mirror.restart(world)?;
        }
        let lost = self.gpu.as_ref().is_some_and(Gpu::is_lost);
        let Some(destination) = self.destination.clone().filter(|_| requested || lost) else {
            return Ok(());
        };
        // With no device the player would face a frozen window.
        self.open(world, destination).inspect_err(|_| world.quit())
    }

    fn render(&mut self, world: &mut World) -> Result {
        let lines = world.rendering_mut().lines.get_mut().take();
        self.ui.accept(world.take_ui_paint());
        self.presented = false;
        let (Some(gpu), Some(mirror), Some(destination)) =
            (&mut self.gpu, &mut self.mirror, &self.destination)
        else {
            return Ok(());
        };
        let mut stats = RenderStats::default();
        let mut start = Instant::now();
        let mut lap =
            || std::mem::replace(&mut start, Instant::now()).elapsed().as_secs_f32() * 1e3;

        let changed = mirror.sync(world);
        stats.sync_ms = lap();

        let wanted = match destination {
            Destination::Offscreen => {
                (world.input().screen_size() * world.input().screen_scale()).round().as_uvec2()
            }
            Destination::Window(_) => self.window_size,
        };
        let size = gpu.fit(wanted);
        let camera = world.rendering_camera();
        let view = camera.map(|(entity, it)| View::of(world, entity, it, size.as_vec2()));
        let view = view.transpose()?;
        let lighting = Lighting::gather(world, view.as_ref(), gpu.largest_texture());
        self.plan.update(mirror, changed, view, lighting.cascades);
        stats.cull_ms = lap();

        let background =
            camera.and_then(|(at, it)| it.clear_color.or_else(|| clear_color_setting(world, at)));
        let Window { multisampling, vsync, .. } = *world.resource();
        let frame = Frame {
            size,
            multisampling,
            background: background.unwrap_or(DEFAULT_BACKGROUND),
            lighting: &lighting,
            lines: &lines,
        };
        stats.uploaded_bytes = gpu.upload(&frame, mirror, &mut self.plan, &mut self.ui);
        stats.upload_ms = lap();

        let shown = !self.hidden && wanted.min_element() > 0;
        let content = Content { plan: &self.plan, ui: &self.ui, passes: &mut self.passes, world };
        self.presented = gpu.present(content, vsync, shown)?;
        stats.instances = mirror.len() as u32;
        (stats.visible, stats.draw_calls) = (self.plan.visible, self.plan.draw_calls());
        world.rendering_mut().stats = stats;
        gpu.check()
    }
}

/// The `clearColor` of the camera's scene, or else of the active one.
fn clear_color_setting(world: &World, camera: Entity) -> Option<Color> {
    world.scene_of(camera).into_iter().chain([world.active_scene()]).find_map(|scene| {
        let key = "clearColor";
        let rgba = || world.scene_setting(scene, key).ok()?.map(Color::from_array);
        let rgb =
            || world.scene_setting(scene, key).ok()?.map(|[r, g, b]: [f32; 3]| Color::rgb(r, g, b));
        let hex = || Color::from_hex(&world.scene_setting::<String>(scene, key).ok()??);
        rgba().or_else(rgb).or_else(hex)
    })
}

impl Extension for Renderer {
    fn build(self, app: AppBuilder) -> AppBuilder {
        let renderer = Rc::new(RefCell::new(self));
        let hud = hud::HudPainter::default();
        app.configure(|world| world.rendering_mut().renderer = Some(renderer))
            .system(Phase::FixedUpdate.order(i32::MIN), lines::clear_fixed_lines)
            .system(Phase::PreRender.order(CLOSE_ORDER - 10).in_edit_mode(), hud)
            .system(Phase::PreRender.order(900).in_edit_mode(), RenderSystem)
    }
}

struct RenderSystem;

impl System for RenderSystem {
    fn on_init(&mut self, world: &mut World) -> Result {
        let mirror = Mirror::new(world)?;
        let passes = std::mem::take(&mut world.rendering_mut().new_passes);
        Renderer::with(world, |it, _| (it.mirror, it.passes) = (Some(mirror), passes));
        Ok(())
    }

    fn run(&mut self, world: &mut World, _dt: f32) -> Result {
        Renderer::with(world, Renderer::run_frame).unwrap_or(Ok(()))
    }

    fn on_destroy(&mut self, world: &mut World) -> Result {
        Renderer::with(world, Renderer::disconnect);
        Ok(())
    }
}
