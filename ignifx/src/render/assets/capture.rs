//! Textures that were made in code, as save games hold them.

use super::Texture;
use super::texture::{TextureFilter, TextureWrap};
use crate::capture::{Bytes, Capture};

#[derive(Capture)]
struct SavedTexture {
    width: u32,
    height: u32,
    pixels: Bytes,
    filter: TextureFilter,
    wrap: [TextureWrap; 2],
}

impl SavedTexture {
    fn of(texture: &Texture) -> Self {
        let (width, height) = texture.image.dimensions();
        let pixels = Bytes(texture.image.to_vec());
        Self { width, height, pixels, filter: texture.filter, wrap: texture.wrap }
    }

    fn texture(&self) -> Option<Texture> {
        let plain = Texture::new(self.width, self.height, self.pixels.0.as_chunks().0.to_vec());
        Some(Texture { filter: self.filter, wrap: self.wrap, ..plain.ok()? })
    }
}

capture_as! {
    Texture => SavedTexture: |it| SavedTexture::of(it), |read| read.texture();
}
