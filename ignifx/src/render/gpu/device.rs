//! The graphics device and its errors.

use std::cell::Cell;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use wgpu::util::DeviceExt;

use crate::{Code, Error, Result};

pub(in crate::render) fn find_adapter(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface>,
) -> Result<wgpu::Adapter> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env()
            .unwrap_or(wgpu::PowerPreference::HighPerformance),
        compatible_surface: surface,
        ..Default::default()
    };
    let adapter = pollster::block_on(instance.request_adapter(&options))
        .map_err(|error| no_adapter("none was found").caused_by(error))?;
    if !adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::VERTEX_STORAGE) {
        return Err(no_adapter(&format!("{} is too old", adapter.get_info().name)));
    }
    Ok(adapter)
}

pub(super) fn no_adapter(why: &str) -> Error {
    let message = format!(
        "drawing needs a graphics adapter with Vulkan, Metal, DirectX 12 or OpenGL 4.3, and {why}. \
         Install a driver (Debian's mesa-vulkan-drivers needs no GPU), or run with --headless"
    );
    Error::new(Code::NO_ADAPTER, message)
}

pub(in crate::render) fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::GRAPHICS_FAILED, format!("the graphics device failed: {cause}"))
}

pub(super) struct Device {
    pub raw: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The adapter is a CPU rasteriser.
    pub is_software: bool,
    uploaded: Cell<u64>,
    lost: Arc<OnceLock<()>>,
    /// The first error since the last check; later ones mostly follow from it.
    error: Arc<Mutex<Option<String>>>,
    reported: Option<String>,
}

impl Device {
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self> {
        let wanted =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (raw, queue) =
            pollster::block_on(adapter.request_device(&wanted)).map_err(|error| {
                no_adapter(&format!("{} did not start: {error}", adapter.get_info().name))
            })?;
        let (lost, error) = (Arc::new(OnceLock::new()), Arc::new(Mutex::new(None)));
        let (flag, first) = (lost.clone(), error.clone());
        raw.set_device_lost_callback(move |_, _| *flag.get_or_init(|| ()));
        // Without a handler, wgpu panics.
        raw.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            first.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error.to_string());
        }));
        let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Ok(Self { raw, queue, is_software, uploaded: Cell::new(0), lost, error, reported: None })
    }

    pub fn is_lost(&self) -> bool {
        self.lost.get().is_some()
    }

    /// Any new error. One that comes again every frame is returned once.
    pub fn check(&mut self) -> Result {
        let error = self.error.lock().unwrap_or_else(PoisonError::into_inner).take();
        match error.filter(|error| !self.is_lost() && self.reported.as_ref() != Some(error)) {
            Some(error) => Err(failed(self.reported.insert(error))),
            None => Ok(()),
        }
    }

    pub fn count_upload(&self, bytes: usize) {
        self.uploaded.set(self.uploaded.get() + bytes as u64);
    }

    pub fn take_uploaded(&self) -> u64 {
        self.uploaded.take()
    }

    pub fn buffer_of(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.count_upload(contents.len());
        let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents, usage };
        self.raw.create_buffer_init(&descriptor)
    }

    pub fn empty_buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.raw.create_buffer(&descriptor)
    }

    /// Binds `resources` in order, from binding 0.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.into_iter().zip(0..).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.raw.create_bind_group(&descriptor)
    }

    /// Sends what has been written, without drawing, and waits until the device has it.
    pub fn flush(&self) -> Result {
        self.queue.submit([]);
        self.raw.poll(wgpu::PollType::wait_indefinitely()).map(drop).map_err(failed)
    }
}

/// A plain 2D texture that can be drawn to and read by shaders, to be adjusted.
pub(super) fn texture_descriptor(
    size: glam::UVec2,
    format: wgpu::TextureFormat,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}
