//! Writing structs and enums by name, for generated code.
#![allow(missing_debug_implementations, clippy::missing_errors_doc, reason = "no part of the API")]
#![allow(missing_docs)]

use super::packer::{Mark, tag};
use super::record::Stored;
use super::{Data, Saver};
use crate::{Error, Result};

pub struct RecordWriter<'a> {
    saver: &'a mut Saver,
    /// Or the first error, after which the fields are skipped. A `?` for each field would slow a
    /// game's `cargo check`.
    start: Result<Mark>,
    count: usize,
}

impl<'a> RecordWriter<'a> {
    #[inline]
    pub fn new(saver: &'a mut Saver) -> Self {
        Self { start: saver.packer.open(), saver, count: 0 }
    }

    #[inline]
    pub fn put<T>(&mut self, key: &'static str, value: &T, pack: fn(&T, &mut Saver) -> Result) {
        if let Err(error) = self.try_put(key, |saver| pack(value, saver)) {
            self.fail(key, error);
        }
    }

    /// A field that fails leaves nothing behind, so the caller may go on without it.
    #[inline]
    pub fn try_put(
        &mut self,
        key: &'static str,
        pack: impl FnOnce(&mut Saver) -> Result,
    ) -> Result {
        if self.start.is_ok() {
            let (before, key) = (self.saver.packer.mark(), self.saver.packer.key(key)?);
            pack(self.saver).inspect_err(|_| self.saver.packer.truncate(before))?;
            self.saver.packer.set_key(key);
            self.count += 1;
        }
        Ok(())
    }

    #[inline]
    pub(in crate::kernel) fn saver(&mut self) -> &mut Saver {
        self.saver
    }

    #[cold]
    fn fail(&mut self, key: &str, error: Error) {
        let error = self.placed(key, error);
        match &mut self.saver.left_out {
            Some(left_out) => left_out.push(error),
            None => self.start = Err(error),
        }
    }

    /// The outermost names are enough to find a value that nests without end.
    #[cold]
    fn placed(&self, key: &str, error: Error) -> Error {
        if self.start.as_ref().is_ok_and(|it| it.depth < 16) { error.at(key) } else { error }
    }

    #[inline]
    pub fn finish(self) -> Result {
        self.saver.packer.close(self.start?, tag::RECORD, self.count)
    }
}

#[inline]
pub fn pack_stored<T: Stored>(value: &T, saver: &mut Saver) -> Result {
    let mut record = RecordWriter::new(saver);
    value.save_fields(&mut record);
    record.finish()
}

/// Writes the record of a tuple's fields as a list, as files have it, unless one has been left out.
pub fn pack_as_list(saver: &mut Saver, pack: &mut dyn FnMut(&mut Saver) -> Result) -> Result {
    let data = match saver.__unpacked(pack)? {
        Data::Record(fields)
            if fields.iter().enumerate().all(|(at, it)| it.0.parse() == Ok(at)) =>
        {
            Data::List(fields.into_iter().map(|(_, field)| field).collect())
        }
        other => other,
    };
    saver.packer.data(&data)
}

#[inline]
pub fn pack_unit_variant(key: &'static str, saver: &mut Saver) -> Result {
    saver.packer.name(key)
}

#[inline]
pub fn pack_variant(
    key: &'static str,
    saver: &mut Saver,
    contents: impl FnOnce(&mut Saver) -> Result,
) -> Result {
    let mut record = RecordWriter::new(saver);
    record.try_put(key, contents).map_err(|error| record.placed(key, error))?;
    record.finish()
}

impl Saver {
    /// Writes a list of `count` items.
    #[inline]
    pub(super) fn pack_list(
        &mut self,
        count: usize,
        items: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let list = self.packer.open()?;
        items(self)?;
        self.packer.close(list, tag::LIST, count)
    }
}
