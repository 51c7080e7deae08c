//! The window's surface.

use std::sync::Arc;

use glam::UVec2;
use wgpu::{CurrentSurfaceTexture, PresentMode, TextureFormat};

use super::device::{Device, failed, find_adapter, no_adapter};
use crate::Result;
use crate::render::renderer::WindowSurface;

pub(super) struct Swapchain {
    instance: wgpu::Instance,
    pub window: Arc<dyn WindowSurface>,
    /// `None` once it is lost, until the next frame.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

impl Swapchain {
    pub fn open(
        instance: &wgpu::Instance,
        window: Arc<dyn WindowSurface>,
    ) -> Result<(Self, wgpu::Adapter)> {
        let unfit = || no_adapter("the one here cannot draw in a window");
        let surface =
            instance.create_surface(window.clone()).map_err(|it| unfit().caused_by(it))?;
        let adapter = find_adapter(instance, Some(&surface))?;
        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or_else(unfit)?;
        // The output texture is in sRGB already.
        let plain = |it: &_| matches!(it, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm);
        let formats = surface.get_capabilities(&adapter).formats;
        config.format = formats.into_iter().find(plain).unwrap_or(config.format);
        let (instance, surface) = (instance.clone(), Some(surface));
        Ok((Self { instance, window, surface, config, is_configured: false }, adapter))
    }

    /// The texture to draw this frame on, or `None` if the frame should be skipped.
    pub fn acquire(
        &mut self,
        device: &Device,
        size: UVec2,
        vsync: bool,
    ) -> Result<Option<wgpu::SurfaceTexture>> {
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(self.instance.create_surface(self.window.clone()).map_err(failed)?),
        };
        let mode = if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
        let (config, wanted) = (&mut self.config, (size.x, size.y, mode));
        if !self.is_configured || (config.width, config.height, config.present_mode) != wanted {
            (config.width, config.height, config.present_mode) = wanted;
            surface.configure(&device.raw, config);
        }
        let (texture, is_configured) = match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => (Some(texture), true),
            CurrentSurfaceTexture::Suboptimal(texture) => (Some(texture), false),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, true),
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => (None, false),
            CurrentSurfaceTexture::Lost => {
                self.surface = None;
                (None, false)
            }
        };
        self.is_configured = is_configured;
        Ok(texture)
    }
}
