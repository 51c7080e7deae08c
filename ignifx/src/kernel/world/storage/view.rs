//! A column seen as its own type, or as a trait that the type implements.

use std::any::{Any, TypeId};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::KindId;
use super::cell::{Exclusive, Header, Key, Rows};
use crate::kernel::world::{Component, Ctx, World};

pub(in crate::kernel) trait View<T: ?Sized> {
    /// The row's header and, unless it is vacant or busy, its value. `None` past the last row.
    fn peek<'a>(&'a self, row: u32, key: &'a Key) -> Option<(&'a Header, Option<&'a T>)>;

    /// As `peek`, for rows in ascending order.
    fn claim<'a>(&'a self, row: u32, key: Exclusive<'a>)
    -> Option<(&'a Header, Option<&'a mut T>)>;

    fn get_mut<'a>(&'a self, row: u32, key: &'a mut Key) -> Option<&'a mut T>;

    /// Calls `visit` with the value and its own context, unless the row is vacant or busy.
    fn lend(&self, row: u32, world: &mut World, visit: &mut dyn FnMut(&mut T, &mut Ctx));
}

struct Cast<C, Shared, Unique> {
    rows: Rc<Rows<C>>,
    shared: Shared,
    unique: Unique,
}

impl<C, T, Shared, Unique> View<T> for Cast<C, Shared, Unique>
where
    T: ?Sized,
    Shared: Fn(&C) -> &T,
    Unique: Fn(&mut C) -> &mut T,
{
    fn peek<'a>(&'a self, row: u32, key: &'a Key) -> Option<(&'a Header, Option<&'a T>)> {
        let row = self.rows.row(row).filter(|_| row < self.rows.len())?;
        Some((row.header(), row.get(key).map(&self.shared)))
    }

    fn claim<'a>(
        &'a self,
        row: u32,
        key: Exclusive<'a>,
    ) -> Option<(&'a Header, Option<&'a mut T>)> {
        let header = self.rows.row(row).filter(|_| row < self.rows.len())?.header();
        Some((header, self.rows.claim(row, key).map(&self.unique)))
    }

    fn get_mut<'a>(&'a self, row: u32, key: &'a mut Key) -> Option<&'a mut T> {
        self.rows.row(row)?.get_mut(key).map(&self.unique)
    }

    fn lend(&self, row: u32, world: &mut World, visit: &mut dyn FnMut(&mut T, &mut Ctx)) {
        let Some(row) = self.rows.row(row) else { return };
        if let Some(mut value) = row.lend(&mut world.key) {
            visit((self.unique)(&mut value), &mut Ctx::of_row(world, row.header()));
        }
    }
}

/// The columns that can be seen as `T`, in ascending kind.
pub(in crate::kernel) struct Views<T: ?Sized>(Vec<(KindId, Rc<dyn View<T>>)>);

impl<T: ?Sized> Views<T> {
    pub fn iter(views: Option<&Self>) -> impl Iterator<Item = &Rc<dyn View<T>>> {
        views.into_iter().flat_map(|views| &views.0).map(|(_, view)| view)
    }

    pub fn kind_at(&self, position: usize) -> Option<KindId> {
        self.0.get(position).map(|&(kind, _)| kind)
    }

    #[inline]
    pub fn of(&self, kind: KindId) -> Option<&Rc<dyn View<T>>> {
        let position = self.0.binary_search_by_key(&kind, |&(kind, _)| kind).ok()?;
        Some(&self.0[position].1)
    }
}

/// A [`Views`] for every type and trait that a component can be seen as.
#[derive(Default)]
pub(in crate::kernel) struct ViewTable(FxHashMap<TypeId, Box<dyn Any>>);

impl ViewTable {
    #[inline]
    pub fn get<T: ?Sized + 'static>(&self) -> Option<&Views<T>> {
        self.0.get(&TypeId::of::<T>())?.downcast_ref()
    }

    /// As [`View::claim`], for a row of any kind.
    pub fn claim<'a, T: ?Sized + 'static>(
        &'a self,
        kind: KindId,
        row: u32,
        key: Exclusive<'a>,
    ) -> Option<&'a mut T> {
        self.get::<T>()?.of(kind)?.claim(row, key)?.1
    }

    fn insert<T: ?Sized + 'static>(&mut self, kind: KindId, view: Rc<dyn View<T>>) {
        let views = self.0.entry(TypeId::of::<T>());
        let views = views.or_insert_with(|| Box::new(Views::<T>(Vec::new())));
        if let Some(views) = views.downcast_mut::<Views<T>>()
            && views.of(kind).is_none()
        {
            views.0.push((kind, view));
        }
    }
}

/// Collects the traits that `C` implements.
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub struct Traits<'a, C> {
    pub(super) kind: KindId,
    pub(super) rows: &'a Rc<Rows<C>>,
    pub(super) table: &'a mut ViewTable,
    pub(super) declared: Vec<TypeId>,
}

impl<C: Component> Traits<'_, C> {
    /// Declares one trait, by its two unsizing casts.
    pub fn add<T: ?Sized + 'static>(&mut self, shared: fn(&C) -> &T, unique: fn(&mut C) -> &mut T) {
        self.add_inlined(shared, unique);
    }

    pub(super) fn add_inlined<T: ?Sized + 'static>(
        &mut self,
        shared: impl Fn(&C) -> &T + 'static,
        unique: impl Fn(&mut C) -> &mut T + 'static,
    ) {
        self.table.insert(self.kind, Rc::new(Cast { rows: self.rows.clone(), shared, unique }));
        self.declared.push(TypeId::of::<T>());
    }
}
