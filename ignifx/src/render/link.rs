//! What a game and its renderer tell each other.

use std::cell::RefCell;
use std::path::PathBuf;

use super::lines::Lines;
use crate::{World, resource};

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

/// None of this is game state.
#[resource(survives_restore)]
pub(super) struct Link {
    pub has_renderer: bool,
    pub stats: RenderStats,
    pub lines: RefCell<Lines>,
    pub screenshots: Vec<PathBuf>,
    pub rebuild: bool,
    /// The world was replaced wholesale, so the mirror of it is worthless.
    pub restored: bool,
}

impl World {
    /// Whether nothing is drawn, in a window or offscreen.
    pub fn is_headless(&self) -> bool {
        !self.resource::<Link>().has_renderer
    }

    /// What the renderer did in the last frame; all zeros if the app is headless.
    pub fn render_stats(&self) -> RenderStats {
        self.resource::<Link>().stats
    }

    /// Has the renderer drop its device and all that it knows, and start again from the world as
    /// it is at the end of this frame. It does so by itself if the device is lost.
    pub fn rebuild_graphics(&mut self) {
        self.resource_mut::<Link>().rebuild = true;
    }
}
