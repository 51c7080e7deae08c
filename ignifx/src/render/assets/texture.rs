//! Pictures for materials.

use std::sync::{Arc, LazyLock};

use image::RgbaImage;

use crate::assets::{AssetFile, Load, LoadError};
use crate::{Code, Error, Result, asset};

/// How a texture looks from close by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, crate::Capture)]
#[non_exhaustive]
pub enum TextureFilter {
    /// Its pixels blend into one another.
    #[default]
    Smooth,
    /// Its pixels are sharp squares.
    Nearest,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, crate::Capture)]
#[non_exhaustive]
pub enum TextureWrap {
    /// The texture again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// The colour of the edge.
    Clamp,
}

/// A picture, from a PNG or JPEG file or from code. `tiles.png#nearest` loads one with
/// [`TextureFilter::Nearest`].
#[asset(name = "texture", extensions("png", "jpg", "jpeg"))]
#[derive(Clone)]
pub struct Texture {
    pub(in crate::render) image: RgbaImage,
    /// How it looks from close by.
    pub filter: TextureFilter,
    /// What lies beyond its edges, across and then down.
    pub wrap: [TextureWrap; 2],
}

impl Texture {
    /// A texture from rows of red, green, blue and alpha bytes, the top row first.
    ///
    /// # Errors
    /// IGX-2703 if there is no pixel, or not exactly `width` × `height` of them.
    pub fn new(width: u32, height: u32, pixels: Vec<[u8; 4]>) -> Result<Self> {
        let count = pixels.len();
        let fits = count > 0 && count as u64 == u64::from(width) * u64::from(height);
        let image = RgbaImage::from_raw(width, height, pixels.into_flattened()).filter(|_| fits);
        image.map(Self::of).ok_or_else(|| {
            let message = format!("a {width} × {height} texture cannot be made of {count} pixels");
            Error::new(Code::BAD_GRAPHICS_DATA, message)
        })
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.image.width()
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.image.height()
    }

    fn of(image: RgbaImage) -> Self {
        Self { image, filter: TextureFilter::default(), wrap: Default::default() }
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, LoadError> {
        Ok(Self::of(image::load_from_memory(bytes)?.into_rgba8()))
    }
}

/// Magenta and black checks, the usual mark of a missing texture.
pub(in crate::render) static PLACEHOLDER: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let check = |x, y| if (x + y) % 2 == 0 { [255, 0, 255, 255] } else { [0, 0, 0, 255] };
    let image = RgbaImage::from_fn(4, 4, |x, y| check(x, y).into());
    Arc::new(Texture { filter: TextureFilter::Nearest, ..Texture::of(image) })
});

impl Load for Texture {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        let filter = match file.fragment() {
            None => TextureFilter::Smooth,
            Some("nearest") => TextureFilter::Nearest,
            Some(other) => return Err(format!("a texture takes #nearest, not #{other}").into()),
        };
        Ok(Self { filter, ..Self::decode(&file.bytes()?)? })
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({} × {})", self.width(), self.height())
    }
}
