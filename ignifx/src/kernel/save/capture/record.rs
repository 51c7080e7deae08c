//! Reading structs and enums by name, for generated code.
#![allow(
    missing_debug_implementations,
    clippy::exhaustive_structs,
    clippy::missing_errors_doc,
    reason = "no part of the API"
)]
#![allow(missing_docs)]

use std::borrow::Cow;

use ignifx_format::rules::same_name;
use smallvec::{SmallVec, smallvec};

use super::{ChangeKind, Copier, Data, Loader, Origin, RecordWriter, Shape, address};
use crate::kernel::error::panics::{Contained, drop_contained};
use crate::{Code, Error, Result};

/// The fields of a component or resource. Those that are not [`Capture`](crate::Capture) start
/// afresh, as transient ones do; it is for the caller to refuse a type that has any.
pub trait Stored: Sized + 'static {
    /// Its runtime fields that are not transient.
    const RUNTIME_FIELDS: &'static [RuntimeField];

    fn copy_fields(&self, copier: &mut Copier) -> Result<Self>;
    fn fields_match(&self, copy: &Self) -> bool;
    fn save_fields(&self, record: &mut RecordWriter<'_>);
    fn load_fields(&mut self, record: &mut RecordReader<'_, '_>) -> Result;
}

pub struct RuntimeField {
    pub name: &'static str,
    /// Its type, as written.
    pub type_name: &'static str,
    pub is_captured: bool,
}

type Load<'a> = dyn FnMut(&Data, &mut Loader<'_>) -> Result + 'a;

pub struct RecordReader<'a, 'w> {
    name: &'static str,
    record: &'a Data,
    fields: &'a [(Cow<'static, str>, Data)],
    is_read: SmallVec<[bool; 24]>,
    /// Where the next field is, unless the type has changed.
    next: usize,
    /// The fields that are at their defaults, since no save has had a value for them.
    unset: SmallVec<[&'static str; 2]>,
    has_misfits: bool,
    /// `Some` while the fields are being described, and not read.
    shapes: Option<Vec<(String, Shape)>>,
    loader: &'a mut Loader<'w>,
    outcome: Result,
}

impl<'a, 'w> RecordReader<'a, 'w> {
    /// `name` is the type's, for messages.
    pub fn new(name: &'static str, data: &'a Data, loader: &'a mut Loader<'w>) -> Result<Self> {
        let Data::Record(fields) = data else {
            return Err(data.mismatch(format_args!("the fields of a {name}")));
        };
        let (is_read, unset) = (smallvec![false; fields.len()], SmallVec::new());
        Ok(Self {
            name,
            record: data,
            fields,
            is_read,
            next: 0,
            unset,
            has_misfits: false,
            shapes: None,
            loader,
            outcome: Ok(()),
        })
    }

    /// The field under the first of `keys` that the record has. `None` asks for its default.
    #[inline]
    pub fn take<T>(
        &mut self,
        keys: &[&'static str],
        load: fn(&Data, &mut Loader<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut value = None;
        self.read(keys, &mut |data, loader| load(data, loader).map(|it| value = Some(it)))?;
        Ok(value)
    }

    fn read(&mut self, keys: &[&'static str], load: &mut Load<'_>) -> Result {
        let own = self.expected(keys[0]).or_else(|| self.find(keys));
        if own.is_none_or(|it| self.loader.origin_of(it).is_some()) {
            if self.recover(keys, load) {
                return Ok(());
            }
            self.unset.push(keys[0]);
        }
        let Some(data) = own else { return Ok(()) };
        let leftovers = self.loader.leftover_count();
        let Err(error) = load(data, self.loader) else { return Ok(()) };
        self.loader
            .or_reset::<()>(format_args!("{}.{}", self.name, keys[0]), Err(error.at(keys[0])))?;
        self.loader.truncate_leftovers(leftovers);
        self.loader.leave(data, None);
        self.unset.push(keys[0]);
        self.has_misfits = true;
        Ok(())
    }

    /// Loads the first kept value under one of `keys` that fits. One that does not stays kept.
    fn recover(&mut self, keys: &[&'static str], load: &mut Load<'_>) -> bool {
        let fields = self.fields;
        let under = |key| fields.iter().enumerate().filter(move |(_, it)| it.0 == key);
        for (at, (key, data)) in keys.iter().flat_map(|&key| under(key)) {
            let Some(Origin::Kept(layers)) = self.loader.origin_of(data) else { continue };
            let leftovers = self.loader.leftover_count();
            if self.loader.with_layers(layers, |loader| load(data, loader)).is_ok() {
                self.mark_read(at, keys[0]);
                let message = format!(
                    "`{}.{}` has recovered the `{key}` of an earlier save",
                    self.name, keys[0]
                );
                self.loader.note(ChangeKind::Recovered, message);
                return true;
            }
            self.loader.truncate_leftovers(leftovers);
        }
        false
    }

    /// As [`take`](Self::take), straight into a field that is at its default. An error is kept as
    /// [`RecordWriter::put`] keeps one.
    pub fn fill<T>(
        &mut self,
        keys: &[&'static str],
        field: &mut T,
        load: fn(&Data, &mut Loader<'_>) -> Result<T>,
        shape: fn(&T, &mut Loader<'_>) -> Shape,
    ) {
        if let Some(shapes) = &mut self.shapes {
            shapes.push((keys[0].to_owned(), shape(field, self.loader)));
        } else if self.outcome.is_ok() {
            match self.take(keys, load) {
                Ok(Some(value)) => drop_contained(std::mem::replace(field, value)),
                Ok(None) => {}
                Err(error) => self.outcome = Err(error),
            }
        }
    }

    pub fn outcome(&mut self) -> Result {
        std::mem::replace(&mut self.outcome, Ok(()))
    }

    /// As [`take`](Self::take), for a field that may have no default.
    pub fn take_or<T>(
        &mut self,
        keys: &[&'static str],
        load: fn(&Data, &mut Loader<'_>) -> Result<T>,
        default: impl FnOnce() -> Option<T>,
    ) -> Result<T> {
        let tolerance = self.loader.tolerance;
        // With no default to go on with, a check would report a second problem that is none.
        self.loader.tolerance.resets_fields &= !tolerance.is_check;
        let value = self.take(keys, load);
        self.loader.tolerance = tolerance;
        value?.or_else(default).ok_or_else(|| self.lacks(keys))
    }

    #[inline]
    fn expected(&mut self, key: &str) -> Option<&'a Data> {
        let (name, data) = self.fields.get(self.next)?;
        (name == key && self.loader.origin_of(data).is_none()).then(|| {
            self.is_read[self.next] = true;
            self.next += 1;
            data
        })
    }

    /// The value that the saved game had under one of `keys`.
    fn find(&mut self, keys: &[&'static str]) -> Option<&'a Data> {
        let is_own = |data| !matches!(self.loader.origin_of(data), Some(Origin::Kept(_)));
        let position =
            |key| self.fields.iter().position(|(name, data)| name == key && is_own(data));
        // serde writes `hit_points` for the field that is `hitPoints` here.
        let in_snake_case = |(name, data): &'a (Cow<'_, str>, _)| {
            name.trim_matches('_').contains('_')
                && keys.iter().any(|key| same_name(name, key))
                && is_own(data)
        };
        let position = keys.iter().find_map(position);
        let position = position.or_else(|| self.fields.iter().position(in_snake_case))?;
        self.mark_read(position, keys[0]);
        Some(&self.fields[position].1)
    }

    fn mark_read(&mut self, position: usize, key: &'static str) {
        self.is_read[position] = true;
        let (name, data) = &self.fields[position];
        if let Some(log) = self.loader.field_log.as_mut().filter(|_| name != key) {
            log.renamed.push((address(data), key));
        }
    }

    #[cold]
    fn lacks(&self, keys: &[&'static str]) -> Error {
        let message = format!(
            "the save has no value for `{}.{}`, whose type has no `Default`; give it `#[init(..)]`",
            self.name,
            keys.first().unwrap_or(&"")
        );
        Error::new(Code::SAVE_MISMATCH, message)
    }

    /// Keeps or reports the fields that nothing took.
    pub fn finish(self) {
        let mut has_leftovers = self.has_misfits;
        for ((key, data), _) in self.fields.iter().zip(self.is_read).filter(|(_, is_read)| !is_read)
        {
            self.loader.leave(data, Some((self.name, key.to_string())));
            has_leftovers = true;
        }
        if let Some(log) = self.loader.field_log.as_mut().filter(|_| has_leftovers) {
            log.unset.extend(self.unset.into_iter().map(|key| (address(self.record), key)));
        }
    }
}

/// `value`, with the fields that `data` has.
pub fn load_stored<T: Stored>(
    name: &'static str,
    value: T,
    data: &Data,
    loader: &mut Loader<'_>,
) -> Result<T> {
    let mut value = Contained::new(value);
    let mut record = RecordReader::new(name, data, loader)?;
    value.load_fields(&mut record)?;
    record.finish();
    Ok(value.into_inner())
}

/// The keys and shapes of the fields that `fill` would read.
pub(in crate::kernel) fn field_shapes(
    loader: &mut Loader<'_>,
    fill: impl FnOnce(&mut RecordReader<'_, '_>) -> Result,
) -> Vec<(String, Shape)> {
    let empty = Data::Record(Vec::new());
    let shapes = RecordReader::new("", &empty, loader).and_then(|mut record| {
        record.shapes = Some(Vec::new());
        fill(&mut record).map(|()| record.shapes)
    });
    shapes.ok().flatten().unwrap_or_default()
}

/// `is_list` says that it is saved by way of `pack_as_list`.
pub fn stored_shape<T: Stored>(
    initial: fn() -> T,
    is_list: bool,
    loader: &mut Loader<'_>,
) -> Shape {
    Shape::named::<T>(loader, |loader| {
        let record = Shape::Record(field_shapes(loader, |record| initial().load_fields(record)));
        if is_list { record.into_list() } else { record }
    })
}

/// A tuple's fields by their numbers, if they are saved as a list.
pub fn fields_as_record(data: &Data) -> Cow<'_, Data> {
    let Data::List(items) = data else { return Cow::Borrowed(data) };
    let fields = items.iter().enumerate().map(|(at, item)| (at.to_string().into(), item.clone()));
    Cow::Owned(Data::Record(fields.collect()))
}

/// The name of the variant that `data` is, and its contents. One that had none gives an empty
/// record, so that a variant can gain fields.
pub fn open_variant(data: &Data) -> (&str, &Data) {
    static NO_FIELDS: Data = Data::Record(Vec::new());
    match data {
        Data::Text(key) => (key, &NO_FIELDS),
        Data::Record(entries) if entries.len() == 1 => (&entries[0].0, &entries[0].1),
        _ => ("", data),
    }
}
