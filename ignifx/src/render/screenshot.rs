//! Drawing without a window, and reading what was drawn.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::{ImageFormat, RgbaImage};

use super::{Destination, Renderer, Window};
use crate::input::InputEvent;
use crate::{App, AppBuilder, Code, Error, Result, World};

/// The pixels of one frame, with its HUD and UI.
#[derive(Clone, PartialEq, Eq)]
pub struct Screenshot(pub(super) RgbaImage);

impl Screenshot {
    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.0.width()
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// Red, green, blue and alpha in sRGB, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.0.as_chunks().0
    }

    /// The pixel that is `x` from the left and `y` from the top, if there is one.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        self.0.get_pixel_checked(x, y).map(|pixel| pixel.0)
    }

    /// Writes a PNG file.
    ///
    /// # Errors
    /// IGX-2704 if it cannot be written. A file that was there is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result {
        let failed = |cause: &str| {
            Error::new(Code::SCREENSHOT_NOT_SAVED, format!("the screenshot is not saved: {cause}"))
        };
        let mut png = Cursor::new(Vec::new());
        self.0.write_to(&mut png, ImageFormat::Png).map_err(|error| failed(&error.to_string()))?;
        crate::scene::write_atomically(path.as_ref(), png.get_ref())
            .map_err(|error| failed(error.message()))
    }
}

impl std::fmt::Debug for Screenshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Screenshot({} × {})", self.width(), self.height())
    }
}

impl AppBuilder {
    /// Renders to a picture of this many pixels, for [`App::screenshot`]. It needs a graphics
    /// adapter but no display, and the app is still driven by [`App::step`].
    ///
    /// [`build`](Self::build) then fails with IGX-2701 if there is no adapter, and with IGX-0606 if
    /// a side is 0 or over 16384.
    pub fn offscreen(self, width: u32, height: u32) -> Self {
        self.configure(move |world| {
            world.set_resource(Window { width, height, ..world.resource::<Window>().clone() })
        })
        .offscreen_as_window()
    }

    /// As [`offscreen`](Self::offscreen), at the size that the game asks of its window.
    pub(crate) fn offscreen_as_window(self) -> Self {
        let renderer = Renderer::new(wgpu::InstanceDescriptor::new_without_display_handle());
        self.extension(renderer).configure(move |world| {
            let Window { width, height, .. } = *world.resource();
            let (width, height) = (width as f32, height as f32);
            world.input_mut().send(InputEvent::Resized { width, height, scale: 1.0 });
            Renderer::with(world, |it, world| it.open(world, Destination::Offscreen))
                .unwrap_or(Ok(()))
        })
    }
}

impl App {
    /// The picture of the last frame.
    ///
    /// # Errors
    /// IGX-0707 if the app is headless or has run no frame; IGX-2702 if the device fails.
    pub fn screenshot(&mut self) -> Result<Screenshot> {
        Renderer::with(self.world_mut(), Renderer::screenshot).ok_or_else(headless)?
    }
}

impl World {
    /// Writes this frame to a PNG file once it is drawn. A failure to do so goes to the app's error
    /// handlers.
    ///
    /// # Errors
    /// IGX-0707 if the app is headless.
    pub fn save_screenshot(&mut self, path: impl Into<PathBuf>) -> Result {
        if self.is_headless() {
            return Err(headless());
        }
        self.rendering_mut().screenshots.push(path.into());
        Ok(())
    }
}

fn headless() -> Error {
    let message = "a headless app draws no frame to take a screenshot of; \
                   `AppBuilder::offscreen` draws one without a window";
    Error::new(Code::NO_FRAME, message)
}
