//! The renderer: a system that mirrors the world, decides what is seen, and draws it.
//!
//! Nothing here is game state. [`Mirror`] can be made again from the world, and [`Gpu`] from that.

mod gpu;
mod hud;
mod lighting;
mod look;
mod mirror;
mod plan;
mod table;

use std::sync::Arc;
use std::time::Instant;

use glam::UVec2;
use gpu::{Frame, Gpu, Overlay};
use lighting::Lighting;
use mirror::Mirror;
use plan::Plan;

use super::components::View;
use super::lines;
use super::link::Link;
use crate::events::WorldRestored;
use crate::render::{RenderStats, Screenshot, Window};
use crate::schema::Color;
use crate::ui::CLOSE_ORDER;
use crate::{AppBuilder, Code, Entity, Error, Extension, Phase, Result, Source, System, World};

const DEFAULT_BACKGROUND: Color = Color::rgb(0.1, 0.12, 0.16);

/// A window to draw in, whoever owns it.
pub(crate) trait Canvas: wgpu::DisplayAndWindowHandle {
    fn before_present(&self) {}
}

/// Where frames go.
#[derive(Clone)]
pub(crate) enum Destination {
    /// Nobody sees these frames, so one is drawn only when a screenshot asks for it.
    Offscreen,
    Window(Arc<dyn Canvas>),
}

#[derive(Default)]
pub(crate) struct Renderer {
    /// `None` until it is [`connect`](Self::connect)ed.
    instance: Option<wgpu::Instance>,
    destination: Option<Destination>,
    gpu: Option<Gpu>,
    mirror: Option<Mirror>,
    plan: Plan,
    overlay: Overlay,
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

    pub fn connect(&mut self, descriptor: wgpu::InstanceDescriptor) {
        // The validation layers are for working on a renderer; `WGPU_VALIDATION=1` asks for them.
        let flags = wgpu::InstanceFlags::empty();
        let descriptor = wgpu::InstanceDescriptor { flags, ..descriptor }.with_env();
        self.instance = Some(wgpu::Instance::new(descriptor));
    }

    /// Lets go of the window and of the graphics API.
    #[cfg(feature = "dev")]
    pub fn disconnect(&mut self) {
        self.close();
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

    pub(crate) fn open(&mut self, destination: Destination) -> Result {
        // A window takes one surface at a time.
        self.close();
        self.gpu = Some(Gpu::open(self.instance()?, &destination)?);
        self.destination = Some(destination);
        // The new device has nothing, and gets all that a new plan needs.
        self.plan = Plan::default();
        Ok(())
    }

    pub fn close(&mut self) {
        (self.gpu, self.destination) = (None, None);
    }

    pub fn screenshot(&mut self) -> Result<Screenshot> {
        let picture = self.gpu.as_mut().and_then(|gpu| gpu.capture(&self.plan, &self.overlay));
        let message = "no frame has been drawn yet; step the app before taking a screenshot";
        picture.unwrap_or_else(|| Err(Error::new(Code::NO_FRAME, message))).map(Screenshot)
    }

    fn recover(&mut self, world: &mut World) -> Result {
        let link = world.resource_mut::<Link>();
        let [asked, restored] = [&mut link.rebuild, &mut link.restored].map(std::mem::take);
        if let Some(mirror) = self.mirror.as_mut().filter(|_| asked || restored) {
            mirror.restart(world)?;
        }
        let lost = self.gpu.as_ref().is_some_and(Gpu::is_lost);
        let Some(destination) = self.destination.clone().filter(|_| asked || lost) else {
            return Ok(());
        };
        // A game that cannot be seen any more should not go on unseen.
        self.open(destination).inspect_err(|_| world.quit())
    }

    fn render(&mut self, world: &mut World) -> Result {
        let lines = world.resource_mut::<Link>().lines.get_mut().take();
        self.overlay.accept(world.take_ui_paint());
        self.presented = false;
        let (Some(gpu), Some(mirror), Some(destination)) =
            (&mut self.gpu, &mut self.mirror, &self.destination)
        else {
            return Ok(());
        };
        let mut stats = RenderStats::default();
        let mut watch = Instant::now();
        let mut lap =
            || std::mem::replace(&mut watch, Instant::now()).elapsed().as_secs_f32() * 1e3;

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

        let background = camera.and_then(|(at, it)| it.clear_color.or_else(|| setting(world, at)));
        let settings = world.resource::<Window>();
        let frame = Frame {
            size,
            multisampling: settings.multisampling,
            background: background.unwrap_or(DEFAULT_BACKGROUND),
            lighting: &lighting,
            lines: &lines,
        };
        stats.uploaded_bytes = gpu.upload(&frame, mirror, &mut self.plan, &mut self.overlay);
        stats.upload_ms = lap();

        let shown = !self.hidden && wanted.min_element() > 0;
        self.presented = gpu.present(&self.plan, &self.overlay, settings.vsync, shown)?;
        stats.instances = mirror.len() as u32;
        (stats.visible, stats.draw_calls) = (self.plan.visible, self.plan.draw_calls());
        world.resource_mut::<Link>().stats = stats;
        gpu.check()
    }
}

/// The `clearColor` of the camera's scene, or else of the active one.
fn setting(world: &World, camera: Entity) -> Option<Color> {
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
        app.resource(Link { has_renderer: true, ..Link::default() })
            .system(Phase::FixedUpdate.order(i32::MIN), lines::forget_fixed_lines)
            .system(
                Phase::PreRender.order(CLOSE_ORDER - 10).in_edit_mode(),
                hud::HudPainter::default(),
            )
            .system(Phase::PreRender.order(900).in_edit_mode(), self)
    }
}

impl System for Renderer {
    fn on_init(&mut self, world: &mut World) -> Result {
        self.mirror = Some(Mirror::new(world)?);
        world.connect(Source::event(), |world: &mut World, _: &WorldRestored| {
            let link = world.resource_mut::<Link>();
            (link.restored, link.lines) = (true, Default::default());
        });
        Ok(())
    }

    fn run(&mut self, world: &mut World, _dt: f32) -> Result {
        self.recover(world)?;
        self.render(world)?;
        let paths = std::mem::take(&mut world.resource_mut::<Link>().screenshots);
        paths.iter().map(|path| self.screenshot()?.save(path)).fold(Ok(()), Result::and)
    }
}
