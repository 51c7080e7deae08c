//! Rendering as a subsystem: what a world asks of its renderer, and what it hears back.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use super::lines::Lines;
use super::pass::CustomPass;
use super::{Camera, Renderer};
use crate::{AppBuilder, RestoreCause, Result, Subsystem, World};

/// What the renderer did in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RenderStats {
    /// Enabled renderers and models.
    pub instances: u32,
    /// Those of them that are loaded and in the camera's view.
    pub visible: u32,
    /// Draw calls for meshes, those of the shadow maps included.
    pub draw_calls: u32,
    /// Bytes sent to the graphics device.
    pub uploaded_bytes: u64,
    /// Milliseconds spent on following the world's changes.
    pub sync_ms: f32,
    /// Milliseconds spent on culling and sorting.
    pub cull_ms: f32,
    /// Milliseconds spent on handing data to the graphics device.
    pub upload_ms: f32,
}

/// None of this is game state, so it adds nothing to a save.
#[derive(Default)]
pub(crate) struct Rendering {
    /// `None` in a headless app. It is shared so that it can be borrowed together with the world.
    pub(super) renderer: Option<Rc<RefCell<Renderer>>>,
    /// From the builder, until the renderer takes them.
    pub(super) new_passes: Vec<CustomPass>,
    pub(super) stats: RenderStats,
    pub(super) lines: RefCell<Lines>,
    pub(super) screenshots: Vec<PathBuf>,
    pub(super) rebuild_requested: bool,
    /// The world was replaced, which the change feed does not report.
    pub(super) is_mirror_stale: bool,
}

built_in!(pub(super) Rendering: rendering, rendering_mut);

impl Subsystem for Rendering {
    const NAME: &'static str = "rendering";
    type State = ();

    fn install(app: AppBuilder) -> AppBuilder {
        // A script that has been lent the camera may ask for a ray through it.
        app.configure(World::keep_readable::<Camera>)
    }

    fn restore((): (), world: &mut World, _: RestoreCause) -> Result {
        Self::play_stopped(world)
    }

    /// Edit mode runs no fixed step, so nothing else would clear the lines of the last one.
    fn play_stopped(world: &mut World) -> Result {
        let rendering = world.rendering_mut();
        (rendering.is_mirror_stale, rendering.lines) = (true, RefCell::default());
        Ok(())
    }
}

impl World {
    /// Whether nothing is drawn, in a window or offscreen.
    pub fn is_headless(&self) -> bool {
        self.rendering().renderer.is_none()
    }

    /// What the renderer did in the last frame; all zeros if the app is headless.
    pub fn render_stats(&self) -> RenderStats {
        self.rendering().stats
    }

    /// Has the renderer drop its device and its caches, and start again from the world as it is
    /// at the end of this frame. It does so by itself if the device is lost.
    pub fn rebuild_graphics(&mut self) {
        self.rendering_mut().rebuild_requested = true;
    }
}
