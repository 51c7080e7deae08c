//! Reaching a row without its type in hand, and without a virtual call.
//!
//! The rules of the parent module hold unchanged. What is added is the way to a row: a [`Rows`]
//! lists the addresses of its pages, and an [`AnyRows`] records the layout of the one `Rows` that it
//! was made from and keeps alive. Since pages never move, a row's address is good for as long.

use std::any::{Any, TypeId};
use std::mem::offset_of;
use std::ptr::NonNull;
use std::rc::Rc;

use super::{Directory, Header, Key, KeyId, Row, Rows};

/// A [`Rows`] of some type.
#[derive(Clone)]
pub(in crate::kernel) struct AnyRows {
    pub(super) owner: Rc<dyn Any>,
    directory: Directory,
    pub(super) key: KeyId,
    pub(super) value_type: TypeId,
    row_size: usize,
    value_offset: usize,
    page_bits: u32,
    pub(in crate::kernel::world) needs_drop: bool,
}

impl AnyRows {
    pub fn new<T: 'static>(rows: &Rc<Rows<T>>) -> Self {
        Self {
            owner: rows.clone(),
            directory: rows.directory.clone(),
            key: rows.key.clone(),
            value_type: TypeId::of::<T>(),
            row_size: size_of::<Row<T>>(),
            value_offset: offset_of!(Row<T>, value),
            page_bits: Rows::<T>::PAGE.ilog2(),
            needs_drop: std::mem::needs_drop::<T>(),
        }
    }

    /// Whether the values are `T`s. It is known to be false, at compile time, for a `dyn Trait`.
    #[inline(always)]
    pub fn holds<T: ?Sized + 'static>(&self) -> bool {
        size_of::<&T>() == size_of::<&u8>() && self.value_type == TypeId::of::<T>()
    }

    /// The address of a whole row, which starts with its header.
    #[inline(always)]
    pub(super) fn row(&self, index: u32) -> Option<NonNull<Header>> {
        let page = index >> self.page_bits;
        let first = *self.directory.try_borrow().ok()?.get(page as usize)?;
        let place = (index - (page << self.page_bits)) as usize;
        // SAFETY: `place` is below the number of rows in a page, each of `row_size` bytes.
        Some(unsafe { first.byte_add(place * self.row_size) })
    }

    #[inline(always)]
    pub fn header(&self, index: u32) -> Option<&Header> {
        // SAFETY: `owner` keeps the row allocated, and a header is only ever shared.
        self.row(index).map(|row| unsafe { row.as_ref() })
    }

    #[inline(always)]
    fn pointer<T: ?Sized + 'static>(&self, index: u32, key: &Key) -> Option<NonNull<T>> {
        // SAFETY: it is one of these rows.
        unsafe { self.value_in(self.row(index)?, key) }
    }

    /// The value's address, if it is a `T`, `key` is the right one and the row is occupied and not
    /// lent.
    ///
    /// # Safety
    /// `row` comes from [`row`](Self::row), of these rows.
    #[inline(always)]
    pub(super) unsafe fn value_in<T: ?Sized + 'static>(
        &self,
        row: NonNull<Header>,
        key: &Key,
    ) -> Option<NonNull<T>> {
        if !self.holds::<T>() || !key.is(&self.key) {
            return None;
        }
        // SAFETY: as in `header`.
        let header = unsafe { row.as_ref() };
        if !header.is_available(0) || key.active_row == header.address() {
            return None;
        }
        // SAFETY: the value lies in the row. `T` is its type, and so is sized: a `NonNull<T>` is
        // just an address, though the signature cannot say so.
        Some(unsafe { std::mem::transmute_copy(&row.byte_add(self.value_offset)) })
    }

    #[inline(always)]
    pub fn get<'a, T: ?Sized + 'static>(&'a self, index: u32, key: &'a Key) -> Option<&'a T> {
        // SAFETY: as in `RowRef::get`.
        self.pointer(index, key).map(|value| unsafe { value.as_ref() })
    }

    #[inline(always)]
    pub fn get_mut<'a, T: ?Sized + 'static>(
        &'a self,
        index: u32,
        key: &'a mut Key,
    ) -> Option<&'a mut T> {
        // SAFETY: as in `RowRef::get_mut`.
        self.pointer(index, key).map(|mut value| unsafe { value.as_mut() })
    }
}
