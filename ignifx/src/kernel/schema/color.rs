use std::str::FromStr;

use super::{Range, Value};
use crate::{Code, Error, Result};

/// An sRGB colour with straight alpha. In a field, each channel must be from 0 to 1.
///
/// ```
/// use ignifx::prelude::*;
///
/// let orange: Color = "#ff8000".parse()?;
/// assert_eq!(orange.with_alpha(0.0).to_bytes(), [255, 128, 0, 0]);
/// # Ok::<(), ignifx::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::exhaustive_structs, reason = "four channels are all that a colour has")]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity.
    pub a: f32,
}

impl Color {
    /// Opaque white, the default.
    pub const WHITE: Self = Self::rgb(1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0.0, 0.0, 0.0);
    /// Opaque red.
    pub const RED: Self = Self::rgb(1.0, 0.0, 0.0);
    /// Opaque green.
    pub const GREEN: Self = Self::rgb(0.0, 1.0, 0.0);
    /// Opaque blue.
    pub const BLUE: Self = Self::rgb(0.0, 0.0, 1.0);
    /// Black with no opacity.
    pub const TRANSPARENT: Self = Self::rgba(0.0, 0.0, 0.0, 0.0);

    pub(super) const CHANNEL_RANGE: Range = Range::new(0.0, 1.0);

    /// An opaque colour.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self::rgba(r, g, b, 1.0)
    }

    /// A colour with an opacity.
    pub const fn rgba(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// Reads `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`. [`str::parse`] does too, with an error.
    pub const fn from_hex(text: &str) -> Option<Self> {
        match ignifx_format::rules::hex_color(text) {
            Ok(channels) => Some(Self::from_array(channels)),
            Err(_) => None,
        }
    }

    /// The colour with the channels `[r, g, b, a]`.
    pub const fn from_array([r, g, b, a]: [f32; 4]) -> Self {
        Self { r, g, b, a }
    }

    /// `[r, g, b, a]`.
    pub const fn to_array(self) -> [f32; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// `[r, g, b, a]` in linear light, as shaders use it.
    pub fn to_linear(self) -> [f32; 4] {
        let decode =
            |c: f32| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
        [decode(self.r), decode(self.g), decode(self.b), self.a]
    }

    /// The colour whose channels in linear light are `[r, g, b, a]`.
    pub fn from_linear([r, g, b, a]: [f32; 4]) -> Self {
        let encode =
            |c: f32| if c <= 0.0031308 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
        Self { r: encode(r), g: encode(g), b: encode(b), a }
    }

    /// The colour with the channels `[r, g, b, a]`, each from 0 to 255.
    pub fn from_bytes(bytes: [u8; 4]) -> Self {
        Self::from_array(bytes.map(|byte| f32::from(byte) / 255.0))
    }

    /// `[r, g, b, a]`, each from 0 to 255.
    pub fn to_bytes(self) -> [u8; 4] {
        self.to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
    }

    /// This colour with another opacity.
    #[must_use]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// Blends each channel: `self` at 0 and `other` at 1.
    #[must_use]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        let (from, to) = (self.to_array(), other.to_array());
        Self::from_array(std::array::from_fn(|i| from[i] * (1.0 - t) + to[i] * t))
    }

    #[inline]
    pub(super) const fn is_in_gamut(&self) -> bool {
        let range = Self::CHANNEL_RANGE;
        range.contains_f32(self.r)
            && range.contains_f32(self.g)
            && range.contains_f32(self.b)
            && range.contains_f32(self.a)
    }

    pub(super) fn read(value: &Value) -> Option<Self> {
        match value {
            Value::Color(color) => Some(*color),
            Value::Str(text) => Self::from_hex(text),
            _ => value.as_floats().map(Self::from_array),
        }
    }

    pub(super) fn not_hex(text: &str) -> String {
        format!("{text:?} is not a colour: write #rgb, #rgba, #rrggbb or #rrggbbaa")
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_hex(text).ok_or_else(|| Error::new(Code::WRONG_TYPE, Self::not_hex(text)))
    }
}

capture_as! {
    Color => [f32; 4]: |it| it.to_array(), |read| Self::from_array(read);
}
