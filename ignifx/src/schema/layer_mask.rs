use smol_str::SmolStr;

use crate::Result;
use crate::capture::{Capture, Data, Loader, Saver};

/// A set of the 32 layers: bit `n` is layer `n`. Layers above 31 are ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LayerMask(u32);

impl LayerMask {
    /// No layer.
    pub const NOTHING: Self = Self(0);
    /// All 32 layers.
    pub const EVERYTHING: Self = Self(u32::MAX);

    /// The mask with these bits.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The mask's bits.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// Whether `layer` is in the set.
    pub const fn has(self, layer: u8) -> bool {
        self.0 & bit(layer) != 0
    }

    /// The set with `layer` added.
    #[must_use]
    pub const fn with(self, layer: u8) -> Self {
        Self(self.0 | bit(layer))
    }

    /// The set with `layer` taken out.
    #[must_use]
    pub const fn without(self, layer: u8) -> Self {
        Self(self.0 & !bit(layer))
    }

    /// Whether the two sets share a layer.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

const fn bit(layer: u8) -> u32 {
    if layer < 32 { 1 << layer } else { 0 }
}

impl Capture for LayerMask {
    fn copy(&self) -> Result<Self> {
        Ok(*self)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        self.0.save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let (saved, map) = (Self(u32::load(data, loader)?), loader.shared::<LayerMap>());
        let layers = (0..32).filter(|&layer| saved.has(layer)).filter_map(|layer| map.layer(layer));
        Ok(layers.fold(Self::NOTHING, Self::with))
    }
}

/// The number that each layer of a save game has now.
pub(crate) struct LayerMap([u8; 32]);

impl Default for LayerMap {
    fn default() -> Self {
        Self(std::array::from_fn(|layer| layer as u8))
    }
}

impl LayerMap {
    /// Layers follow their names. The rest make way, so that no two become one.
    pub(crate) fn between(saved: &[SmolStr], now: &[SmolStr]) -> Self {
        let mut map = Self::default();
        for (old, name) in saved.iter().enumerate().take(32).filter(|(_, name)| !name.is_empty()) {
            let new = now.iter().position(|it| it == name);
            if let Some(holder) = map.0.iter().position(|&it| Some(usize::from(it)) == new) {
                map.0.swap(old, holder);
            }
        }
        map
    }

    pub(crate) fn layer(&self, saved: u8) -> Option<u8> {
        self.0.get(usize::from(saved)).copied()
    }
}
