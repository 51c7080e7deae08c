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
