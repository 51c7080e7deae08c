//! Layers in save games, which follow their names when a later build numbers them otherwise.

use smol_str::SmolStr;

use super::LayerMask;
use crate::Result;
use crate::capture::{Capture, Data, Loader, Saver};

impl Capture for LayerMask {
    fn copy(&self) -> Result<Self> {
        Ok(*self)
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        self == copy
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        self.bits().save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let (saved, map) = (Self::from_bits(u32::load(data, loader)?), loader.shared::<LayerMap>());
        let layers = (0..32).filter(|&layer| saved.has(layer)).filter_map(|layer| map.layer(layer));
        Ok(layers.fold(Self::NOTHING, Self::with))
    }
}

/// The number that each layer of a save game has now.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::kernel) struct LayerMap([u8; 32]);

impl Default for LayerMap {
    fn default() -> Self {
        Self(std::array::from_fn(|layer| layer as u8))
    }
}

impl LayerMap {
    /// Maps layers by name. Swapping keeps it a permutation, so that no two layers merge.
    pub fn between(saved: &[SmolStr], now: &[SmolStr]) -> Self {
        let mut map = Self::default();
        for (old, name) in saved.iter().enumerate().take(32).filter(|(_, name)| !name.is_empty()) {
            let new = now.iter().position(|it| it == name);
            if let Some(holder) = map.0.iter().position(|&it| Some(usize::from(it)) == new) {
                map.0.swap(old, holder);
            }
        }
        map
    }

    /// The map that goes by the `earlier` numbers first. Those that are missing have not changed.
    pub fn after(&self, earlier: &[u8]) -> Self {
        Self(std::array::from_fn(|at| {
            earlier.get(at).and_then(|&it| self.layer(it)).unwrap_or(self.0[at])
        }))
    }

    /// `None` if no layer has changed.
    pub fn to_numbers(self) -> Option<Vec<u8>> {
        (self != Self::default()).then(|| self.0.to_vec())
    }

    pub fn layer(&self, saved: u8) -> Option<u8> {
        self.0.get(usize::from(saved)).copied()
    }
}
