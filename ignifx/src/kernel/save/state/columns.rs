//! The components of one type, outside the world.

use std::any::Any;
use std::rc::Rc;

use super::obstacles::field_obstacles;
use super::values::StoredValue;
use super::{AnyValue, Obstacle, ValueType, assign_schema_fields};
use crate::capture::support::{load_stored, pack_stored};
use crate::capture::{Copier, Data, Items, Loader, Saver};
use crate::kernel::error::panics::drop_each;
use crate::kernel::save::sharing;
use crate::kernel::world::storage::cell::{Key, Label, Rows};
use crate::kernel::world::storage::{Column, KindId};
use crate::{Component, ComponentId, Error, Result, World};

/// How to copy, make and empty the column of one component type.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct ColumnType {
    copy: fn(&dyn Column, &Key, &mut Option<Error>) -> Box<dyn ColumnCopy>,
    /// As `copy`, for the history.
    share: ShareColumn,
    pub(super) empty: fn() -> Box<dyn ColumnCopy>,
    clear: fn(&dyn Column, &mut Key),
    pub(super) pack: fn(&dyn Column, &Key, u32, &mut Saver) -> Result,
    /// Adds a row for a slot and an entity.
    pub(super) push: fn(&dyn Column, AnyValue, u32, u32) -> u32,
    /// Puts a value in a row, and gives the one that was there.
    exchange: fn(&dyn Column, &mut Key, u32, AnyValue) -> Displaced,
}

type ShareColumn = fn(&dyn Column, &Key, &mut Copier) -> Result<Box<dyn ColumnCopy>>;
type Displaced = Option<Box<dyn StoredValue>>;

impl ColumnType {
    pub const fn of<T: Component>() -> Self {
        Self {
            copy: |column, key, failure| Box::new(Copied::of(rows_of::<T>(column), key, failure)),
            share: |column, key, copier| {
                let rows = rows_of::<T>(column);
                let row =
                    |at| rows.row(at).and_then(|it| Some((it.header().label(), it.get(key)?)));
                Copied::from_rows(copier.pages::<Copied<T>>((0..rows.len()).map(row))?)
            },
            empty: || Box::new(Copied::<T>::default()),
            clear: |column, key| rows_of::<T>(column).clear(key),
            pack: |column, key, row, saver| {
                let value = rows_of::<T>(column).row(row).and_then(|row| row.get(key));
                pack_stored(value.expect("a record names an occupied row"), saver)
            },
            push: |column, value, slot, entity| rows_of(column).push(own::<T>(value), slot, entity),
            exchange: |column, key, row, value| {
                let place = rows_of::<T>(column).row(row).and_then(|row| row.get_mut(key));
                Some(Box::new(std::mem::replace(place?, own(value))))
            },
        }
    }
}

fn rows_of<T: Component>(column: &dyn Column) -> &Rows<T> {
    (column as &dyn Any).downcast_ref().expect("a kind's column holds its own type")
}

fn own<T: Component>(value: AnyValue) -> T {
    let value: Box<dyn Any> = value.value.into_inner();
    *value.downcast().expect("a value is put in the column of its own type")
}

pub(in crate::kernel) trait ColumnCopy {
    fn copy(&self, copier: &mut Copier) -> Result<Box<dyn ColumnCopy>>;

    fn pack(&self, row: u32, saver: &mut Saver) -> Result;

    /// How many rows it has, vacant ones apart.
    fn len(&self) -> u32;

    /// Appends a row.
    fn load(&mut self, label: Label, fields: &Data, loader: &mut Loader) -> Result;

    /// As `load`, for a value that is at hand.
    fn push(&mut self, label: Label, value: AnyValue);

    /// Moves the rows into an empty column, and says how many of them are vacant.
    fn fill(self: Box<Self>, column: &dyn Column) -> u32;

    /// Each value, with the slot of its component.
    fn into_values(self: Box<Self>) -> Vec<(u32, AnyValue)>;
}

#[derive(Default)]
struct Copied<T> {
    /// Shared, since a restore copies the values once more.
    labels: Rc<Vec<Label>>,
    values: Vec<T>,
    /// The rows that have neither. They keep their places, so that schedules and records stay true.
    vacant: Vec<u32>,
}

impl<T> Drop for Copied<T> {
    fn drop(&mut self) {
        drop_each(std::mem::take(&mut self.values));
    }
}

impl<T: Component> Copied<T> {
    fn of(rows: &Rows<T>, key: &Key, failure: &mut Option<Error>) -> Self {
        let count = rows.len() as usize;
        // Filled in place, so that a copy that panics drops the earlier ones safely.
        let mut copy = Self::default();
        let Self { labels, values, vacant } = &mut copy;
        let labels = Rc::make_mut(labels);
        labels.reserve_exact(count);
        values.reserve_exact(count);
        for run in rows.runs() {
            if run.clone().next().is_some_and(|row| row.header().is_occupied()) {
                labels.extend(run.clone().map(|row| row.header().label()));
                let run = run.map(|row| row.get(key).expect("no row is lent between frames"));
                values.extend(run.map(|value| copy_value(value, failure)));
            } else {
                let first = (values.len() + vacant.len()) as u32;
                vacant.extend(first..first + run.len() as u32);
            }
        }
        copy
    }

    fn from_rows(rows: Vec<Option<(Label, T)>>) -> Result<Box<dyn ColumnCopy>> {
        let (mut copy, mut labels) = (Self::default(), Vec::with_capacity(rows.len()));
        copy.values.reserve_exact(rows.len());
        for (row, at) in rows.into_iter().zip(0..) {
            match row {
                Some((label, value)) => {
                    labels.push(label);
                    copy.values.push(value);
                }
                None => copy.vacant.push(at),
            }
        }
        copy.labels = Rc::new(labels);
        Ok(Box::new(copy))
    }
}

/// A row, unless it is vacant.
impl<T: Component> Items for Copied<T> {
    type Ref<'a> = Option<(Label, &'a T)>;
    type Owned = Option<(Label, T)>;

    #[inline]
    fn borrow(row: &Self::Owned) -> Self::Ref<'_> {
        row.as_ref().map(|(label, value)| (*label, value))
    }

    #[inline]
    fn copy(row: Self::Ref<'_>, copier: &mut Copier) -> Result<Self::Owned> {
        row.map(|(label, value)| Ok((label, value.copy_fields(copier)?))).transpose()
    }

    #[inline]
    fn matches(row: Self::Ref<'_>, copy: &Self::Owned) -> bool {
        match (row, copy) {
            (Some((label, value)), Some(copy)) => value.fields_match(&copy.1) && label == copy.0,
            _ => row.is_none() && copy.is_none(),
        }
    }
}

/// Of a value that cannot be copied it keeps the schema fields, and says why in `failure`.
#[inline(always)]
fn copy_value<T: Component>(value: &T, failure: &mut Option<Error>) -> T {
    value.copy_fields(&mut Copier::whole()).unwrap_or_else(|error| {
        failure.get_or_insert(error);
        let mut stand_in = T::default();
        _ = assign_schema_fields(value, &mut stand_in);
        stand_in
    })
}

impl<T: Component> ColumnCopy for Copied<T> {
    fn copy(&self, copier: &mut Copier) -> Result<Box<dyn ColumnCopy>> {
        if !copier.is_whole() {
            return Self::from_rows(copier.pages::<Self>(std::iter::empty())?);
        }
        let mut failure = None;
        let values = Vec::with_capacity(self.values.len());
        let mut copy = Self { labels: self.labels.clone(), values, vacant: self.vacant.clone() };
        copy.values.extend(self.values.iter().map(|value| copy_value(value, &mut failure)));
        failure.map_or(Ok(()), Err)?;
        Ok(Box::new(copy))
    }

    fn pack(&self, row: u32, saver: &mut Saver) -> Result {
        let skipped = self.vacant.partition_point(|&vacant| vacant < row);
        pack_stored(&self.values[row as usize - skipped], saver)
    }

    fn len(&self) -> u32 {
        self.values.len() as u32
    }

    fn load(&mut self, label: Label, fields: &Data, loader: &mut Loader) -> Result {
        self.values.push(load_stored(T::INFO.name, T::default(), fields, loader)?);
        Rc::make_mut(&mut self.labels).push(label);
        Ok(())
    }

    fn push(&mut self, label: Label, value: AnyValue) {
        self.values.push(own(value));
        Rc::make_mut(&mut self.labels).push(label);
    }

    fn fill(mut self: Box<Self>, column: &dyn Column) -> u32 {
        let values = std::mem::take(&mut self.values);
        rows_of::<T>(column).refill(self.labels.iter().copied().zip(values), &self.vacant);
        self.vacant.len() as u32
    }

    fn into_values(mut self: Box<Self>) -> Vec<(u32, AnyValue)> {
        let boxed = |value| AnyValue::new(ValueType::of::<T>(T::INFO), Box::new(value));
        let values = std::mem::take(&mut self.values).into_iter().map(boxed);
        self.labels.iter().map(|label| label.slot).zip(values).collect()
    }
}

impl World {
    /// Takes a component's value, and leaves its default.
    pub(in crate::kernel) fn take_value(&mut self, id: ComponentId) -> Option<AnyValue> {
        let record = *self.record(id)?;
        let value_type = self.kinds[record.kind].component_type.value;
        let fresh = self.catch_panics(|_| Ok(value_type.fresh())).ok()?;
        let kind = &self.kinds[record.kind];
        let exchange = kind.component_type.column.exchange;
        let value = exchange(&*kind.column, &mut self.key, record.row, fresh)?;
        Some(AnyValue::new(value_type, value))
    }

    pub(super) fn copy_columns(
        &self,
        obstacles: &mut Vec<Obstacle>,
        copier: &mut Copier,
    ) -> Result<Vec<(KindId, Box<dyn ColumnCopy>)>> {
        let kinds = self.kinds.ids().map(|id| (id, &self.kinds[id]));
        let copies = kinds.filter(|(_, kind)| kind.column.len() > 0).map(|(id, kind)| {
            if kind.column.len() > kind.vacant {
                obstacles.extend(field_obstacles(kind.component_type.value, kind.sort_key()));
            }
            if copier.is_sharing() {
                copier.count(|| size_of::<(KindId, Copied<()>, Vec<Label>)>() + 64);
                let share = kind.component_type.column.share;
                let key = sharing::Key::Number(id.index());
                return Ok((id, copier.within(key, |it| share(&*kind.column, &self.key, it))?));
            }
            let mut failure = None;
            let copy = (kind.component_type.column.copy)(&*kind.column, &self.key, &mut failure);
            let failure = failure.map(|error| error.at(kind.info.name));
            obstacles.extend(failure.map(|error| Obstacle::of_field(kind.sort_key(), error)));
            Ok((id, copy))
        });
        copies.collect()
    }

    pub(super) fn install_columns(&mut self, copies: Vec<(KindId, Box<dyn ColumnCopy>)>) {
        for id in self.kinds.ids() {
            if self.stays_in_place(id) {
                continue;
            }
            let clear = |world: &mut World| {
                let kind = &world.kinds[id];
                (kind.component_type.column.clear)(&*kind.column, &mut world.key);
            };
            // A `Drop` that panics has still given up its row.
            while self.kinds[id].column.len() > 0 && !self.report_drop(clear) {}
            self.kinds[id].vacant = 0;
        }
        for (id, copy) in copies {
            self.kinds[id].vacant = copy.fill(&*self.kinds[id].column);
        }
        self.kinds.addresses.forget_all();
    }
}
