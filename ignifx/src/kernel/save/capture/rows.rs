//! The bytes of the engine's own tables in a save. A number takes as few as it needs, and one that
//! counts up is stored as its step, so that like rows are equal and compress to nothing.

use std::num::NonZeroU32;

use super::{Data, impossible};
use crate::Result;
use crate::kernel::handle::Handle;

#[derive(Default)]
pub(in crate::kernel) struct RowWriter(pub Vec<u8>);

impl RowWriter {
    /// As unsigned LEB128.
    #[inline]
    pub fn number(&mut self, number: u64) {
        match u8::try_from(number) {
            Ok(byte @ ..0x80) => self.0.push(byte),
            _ if number < 1 << 14 => self.0.extend([number as u8 | 0x80, (number >> 7) as u8]),
            // A `Vec` takes all that it is given.
            _ => _ = leb128::write::unsigned(&mut self.0, number),
        }
    }

    /// The step from `last`, which it updates, with the sign in the lowest bit.
    #[inline]
    pub fn step(&mut self, last: &mut u64, number: u64) {
        let step = number.wrapping_sub(std::mem::replace(last, number)).cast_signed();
        self.number((step << 1 ^ step >> 63).cast_unsigned());
    }

    /// Its generation or 0, and then the step to its index.
    #[inline]
    pub fn handle(&mut self, last: &mut u64, handle: Option<Handle>) {
        self.number(handle.map_or(0, |it| it.generation.get().into()));
        handle.inspect(|it| self.step(last, it.index.into()));
    }

    /// One more than its length, or 0, and then its bytes.
    #[inline]
    pub fn text(&mut self, text: Option<&str>) {
        self.number(text.map_or(0, |it| it.len() as u64 + 1));
        text.inspect(|it| self.0.extend_from_slice(it.as_bytes()));
    }

    #[inline]
    pub fn f64(&mut self, value: f64) {
        self.0.extend_from_slice(&value.to_le_bytes());
    }
}

/// Each method gives `None` if the bytes are not what the writer's method of that name writes.
pub(in crate::kernel) struct RowReader<'a>(pub &'a [u8]);

impl<'a> RowReader<'a> {
    #[inline]
    pub fn number<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let number = match self.0 {
            [byte @ ..0x80, rest @ ..] => {
                self.0 = rest;
                u64::from(*byte)
            }
            _ => leb128::read::unsigned(&mut self.0).ok()?,
        };
        number.try_into().ok()
    }

    #[inline]
    pub fn step(&mut self, last: &mut u64) -> Option<u64> {
        let step: u64 = self.number()?;
        *last = last.wrapping_add(step >> 1 ^ (step & 1).wrapping_neg());
        Some(*last)
    }

    #[inline]
    pub fn handle(&mut self, last: &mut u64) -> Option<Option<Handle>> {
        let Some(generation) = NonZeroU32::new(self.number()?) else { return Some(None) };
        let index = self.step(last)?.try_into().ok()?;
        // An even generation is that of a free slot.
        (generation.get() % 2 == 1).then_some(Some(Handle { index, generation }))
    }

    #[inline]
    pub fn text(&mut self) -> Option<Option<&'a str>> {
        let Some(length) = self.number::<usize>()?.checked_sub(1) else { return Some(None) };
        str::from_utf8(self.0.split_off(..length)?).ok().map(Some)
    }

    #[inline]
    pub fn f64(&mut self) -> Option<f64> {
        self.0.split_off(..8)?.try_into().ok().map(f64::from_le_bytes)
    }
}

impl Data {
    /// The bytes that a record of the engine's own has under `key`.
    pub(in crate::kernel) fn bytes_at(&self, key: &str) -> Result<&[u8]> {
        match self.get(key) {
            Some(Self::Bytes(bytes)) => Ok(bytes),
            _ => Err(impossible(format_args!("no `{key}`"))),
        }
    }

    /// The same record with more entries, which are moved and not copied.
    pub(in crate::kernel) fn with(
        mut self,
        more: impl IntoIterator<Item = (&'static str, Data)>,
    ) -> Self {
        if let Self::Record(fields) = &mut self {
            fields.extend(more.into_iter().map(|(key, data)| (key.into(), data)));
        }
        self
    }
}
