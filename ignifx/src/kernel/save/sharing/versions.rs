//! Successive versions of some bytes, each stored as its difference from an earlier one.

use std::cell::Cell;
use std::rc::Rc;

use super::copier::allocation;
use crate::Result;
use crate::snapshot::delta;

/// A version differs from the one before it, and each `STRIDE`th from the `STRIDE`th before it. Each
/// `STRIDE` × `STRIDE`th stands alone. So reading one applies fewer than 2 × `STRIDE` deltas.
const STRIDE: u32 = 16;

pub(super) struct Version {
    number: u32,
    base: Option<Rc<Version>>,
    /// Compressed.
    delta: Box<[u8]>,
    /// The newest version's bytes, which the next one takes.
    bytes: Cell<Option<Vec<u8>>>,
}

impl Version {
    /// The version that `encode` writes, or else `before` if that is the same. Its size is added to
    /// `size`.
    pub fn after(
        before: Option<Rc<Self>>,
        encode: impl FnOnce(Vec<u8>) -> Result<Vec<u8>>,
        size: &mut usize,
    ) -> Result<Rc<Self>> {
        let mut old = before
            .as_ref()
            .map_or_else(Vec::new, |it| it.bytes.take().unwrap_or_else(|| it.bytes()));
        let new = encode(Vec::with_capacity(old.len() + old.len() / 16))?;
        if let Some(before) = before.as_ref().filter(|_| new == old) {
            before.bytes.set(Some(new));
            return Ok(before.clone());
        }
        let number = before.as_ref().map_or(0, |it| (it.number + 1) % (STRIDE * STRIDE));
        let mut base = before;
        if number.is_multiple_of(STRIDE) {
            let mut earlier = std::iter::successors(base, |it| it.base.clone());
            base = earlier.find(|it| it.number + STRIDE == number);
            old = base.as_ref().map_or_else(Vec::new, |it| it.bytes());
        }
        let delta: Box<[u8]> =
            lz4_flex::block::compress_prepend_size(&delta::between(&old, &new)).into();
        *size += allocation(delta.len()) + allocation(size_of::<Self>());
        Ok(Rc::new(Self { number, base, delta, bytes: Cell::new(Some(new)) }))
    }

    pub fn bytes(&self) -> Vec<u8> {
        let delta =
            lz4_flex::block::decompress_size_prepended(&self.delta).expect("it was made here");
        delta::apply(&self.base.as_ref().map_or_else(Vec::new, |it| it.bytes()), &delta)
    }
}
