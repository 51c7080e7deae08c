//! A cache that leads from a handle straight to a row.
//!
//! An entry is only a way to a row: every access checks the row's type, key and state, as any other
//! does. So one that should have been forgotten gives a wrong component, but is still sound.

use std::any::TypeId;
use std::cell::RefCell;
use std::ptr::NonNull;

use super::{AnyRows, Header, Key};
use crate::kernel::handle::{ComponentId, Entity, Handle};

/// How many types are remembered for one entity. Any others are searched for each time.
const TYPES_PER_ENTITY: usize = 8;

/// What is looked for.
#[derive(Clone, Copy)]
pub(in crate::kernel) enum Lookup {
    Component(ComponentId),
    /// The entity's first component of a type.
    FirstOn(Entity),
}

#[derive(Clone, Copy)]
struct Entry {
    /// One of the rows of `column`, unless that is no column's number.
    row: NonNull<Header>,
    column: u32,
    /// That of the handle. No handle has 0.
    generation: u32,
}

impl Entry {
    const EMPTY: Self = Self { row: NonNull::dangling(), column: u32::MAX, generation: 0 };
}

/// By a handle's index. It is only as long as the look-ups have needed.
type Table = RefCell<Vec<Entry>>;

/// The rows that look-ups have found.
#[derive(Default)]
pub(in crate::kernel) struct Addresses {
    /// Only ever added to, which keeps the entries' rows allocated and their numbers true.
    columns: Vec<AnyRows>,
    by_component: [Table; 1],
    /// An entity's entries are in the first of these, in the order in which they were found.
    by_entity: [Table; TYPES_PER_ENTITY],
}

impl Addresses {
    /// Gives the column the next number.
    pub fn add_column(&mut self, rows: AnyRows) {
        self.columns.push(rows);
    }

    #[inline(always)]
    fn tables(&self, lookup: Lookup) -> (&[Table], Handle) {
        match lookup {
            Lookup::Component(component) => (&self.by_component, component.0),
            Lookup::FirstOn(entity) => (&self.by_entity, entity.0),
        }
    }

    /// The entry of a `T`, and the address of its value, unless that is lent.
    #[inline(always)]
    fn find<T: ?Sized + 'static>(&self, lookup: Lookup, key: &Key) -> Option<(Entry, NonNull<T>)> {
        if size_of::<&T>() != size_of::<&u8>() {
            return None;
        }
        let (tables, handle) = self.tables(lookup);
        let (first, others) = tables.split_first()?;
        let (entry, column) = match self.entry(first, handle)? {
            (_, column) if !column.holds::<T>() => {
                self.find_in(others, handle, TypeId::of::<T>())?
            }
            found => found,
        };
        // SAFETY: `remember` took the row from this column.
        Some((entry, unsafe { column.value_in(entry.row, key) }?))
    }

    /// Apart, so that a look-up adds little code to its caller.
    #[inline(never)]
    fn find_in(
        &self,
        tables: &[Table],
        handle: Handle,
        wanted: TypeId,
    ) -> Option<(Entry, &AnyRows)> {
        let mut entries = tables.iter().map_while(|table| self.entry(table, handle));
        entries.find(|(_, column)| column.value_type == wanted)
    }

    #[inline(always)]
    fn entry(&self, table: &Table, handle: Handle) -> Option<(Entry, &AnyRows)> {
        let entry = *table.try_borrow().ok()?.get(handle.index as usize)?;
        let column = self.columns.get(entry.column as usize);
        Some((entry, column.filter(|_| entry.generation == handle.generation.get())?))
    }

    #[inline(always)]
    pub fn get<'a, T: ?Sized + 'static>(&'a self, lookup: Lookup, key: &'a Key) -> Option<&'a T> {
        // SAFETY: as in `RowRef::get`.
        self.find(lookup, key).map(|(_, value)| unsafe { value.as_ref() })
    }

    #[inline(always)]
    pub fn get_mut<'a, T: ?Sized + 'static>(
        &'a self,
        lookup: Lookup,
        key: &'a mut Key,
    ) -> Option<&'a mut T> {
        // SAFETY: as in `RowRef::get_mut`.
        self.find(lookup, key).map(|(_, mut value)| unsafe { value.as_mut() })
    }

    /// The number of the column and the slot of the component that [`get`](Self::get) would give.
    #[inline(always)]
    pub fn identify<T: ?Sized + 'static>(&self, lookup: Lookup, key: &Key) -> Option<(u32, u32)> {
        let (entry, _) = self.find::<T>(lookup, key)?;
        // SAFETY: `columns` keeps the row allocated, and a header is only ever shared.
        Some((entry.column, unsafe { entry.row.as_ref() }.slot.get()))
    }

    /// Notes what a look-up has found, if there is room. `slots` is the size of the handle's table.
    pub fn remember(&self, lookup: Lookup, slots: usize, (column, row): (u32, u32)) {
        let Some(row) = self.columns.get(column as usize).and_then(|it| it.row(row)) else {
            return;
        };
        let (tables, Handle { index, generation }) = self.tables(lookup);
        let (index, generation) = (index as usize, generation.get());
        for table in tables {
            let mut table = table.borrow_mut();
            if table.len() <= index {
                // Room for all at once, so that a world which does not grow allocates no more.
                let missing = slots.saturating_sub(table.len());
                table.reserve(missing);
                table.resize(index + 1, Entry::EMPTY);
            }
            let entry = &mut table[index];
            if entry.generation != generation || entry.column == column {
                *entry = Entry { row, column, generation };
                return;
            }
        }
    }

    /// Forgets the component in `slot`, and all that was found on its entity.
    #[inline]
    pub fn forget(&self, slot: u32, entity: u32) {
        let clear = |table: &Table, index: u32| {
            let mut table = table.borrow_mut();
            let entry = table.get_mut(index as usize).filter(|entry| entry.generation != 0);
            entry.map(|entry| *entry = Entry::EMPTY)
        };
        clear(&self.by_component[0], slot);
        self.by_entity.iter().try_for_each(|table| clear(table, entity));
    }

    pub fn forget_all(&mut self) {
        self.by_component.iter_mut().chain(&mut self.by_entity).for_each(|it| it.get_mut().clear());
    }
}
