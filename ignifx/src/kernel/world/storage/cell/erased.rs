//! Reaching a row without its type in hand, and without a virtual call.
//!
//! The rules of the parent module hold unchanged. What is added is the way to a row: a [`Rows`]
//! lists the addresses of its pages, and an [`AnyRows`] records the layout of the one `Rows` that it
//! was made from and keeps alive. Since pages never move, a row's address is good for as long.

use std::any::{Any, TypeId};
use std::mem::offset_of;
use std::ops::Range;
use std::ptr::NonNull;
use std::rc::Rc;

use super::{ActiveRowGuard, Directory, Header, Host, Key, KeyId, Row, Rows};
use crate::Result;

/// A [`Rows`] of some type.
#[derive(Clone)]
pub(in crate::kernel) struct AnyRows {
    owner: Rc<dyn Any>,
    directory: Directory,
    key: KeyId,
    value_type: TypeId,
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
    fn row(&self, index: u32) -> Option<NonNull<Header>> {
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

    /// The value's address, if it is a `T`, `key` is the right one and the row is occupied and not
    /// lent.
    #[inline(always)]
    fn pointer<T: ?Sized + 'static>(&self, index: u32, key: &Key) -> Option<NonNull<T>> {
        if !self.holds::<T>() || !key.is(&self.key) {
            return None;
        }
        let row = self.row(index)?;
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

/// What to do with a `T` whose row is active.
pub(in crate::kernel) trait Callback<H, T> {
    fn call(host: &mut H, header: &Header, value: &mut T, dt: f32) -> Result;
}

/// The row must be of the type that the function was made for, and active.
type ErasedCallback<H> = unsafe fn(&mut H, NonNull<Header>, f32) -> Result;

/// Rows, and a [`Callback`] for their type.
pub(in crate::kernel) struct Caller<H> {
    rows: AnyRows,
    callback: ErasedCallback<H>,
}

impl<H> Caller<H> {
    pub fn new<T: 'static, C: Callback<H, T>>(rows: &Rc<Rows<T>>) -> Self {
        let callback: ErasedCallback<H> = |host, row, dt| {
            // SAFETY: a `CallList` pairs this function only with the rows stored beside it.
            let row = unsafe { row.cast::<Row<T>>().as_ref() };
            // SAFETY: the row is active, and `call` cannot keep the reference.
            C::call(host, &row.header, unsafe { &mut *row.value.get().cast() }, dt)
        };
        Self { rows: AnyRows::new(rows), callback }
    }
}

/// A list of calls to rows of any types, and gaps. A call costs little more than one on a `Box<dyn
/// Trait>`, since its row and its code were found beforehand. With a loop for each run instead, the
/// benchmark `ctx-8` takes 1.9 times as long, and `ctx-8-rotating` 3.5 times.
pub(in crate::kernel) struct CallList<H> {
    calls: Vec<Option<(NonNull<Header>, ErasedCallback<H>)>>,
    /// The key of every row in `calls`, and what keeps them allocated.
    key: Option<KeyId>,
    owners: Vec<Option<Rc<dyn Any>>>,
}

impl<H> Default for CallList<H> {
    fn default() -> Self {
        Self { calls: Vec::new(), key: None, owners: Vec::new() }
    }
}

/// A copy is empty, since it is for other rows.
impl<H> Clone for CallList<H> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<H: Host> CallList<H> {
    #[inline]
    pub fn len(&self) -> usize {
        self.calls.len()
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.calls.truncate(len);
    }

    #[inline]
    pub fn has_call_at(&self, position: usize) -> bool {
        matches!(self.calls.get(position), Some(Some(_)))
    }

    /// Appends a call to a row, or a gap. `number` indexes `owners`, and is the same for one
    /// caller.
    #[inline]
    pub fn push(&mut self, call: Option<(&Caller<H>, u32)>, number: usize) {
        let call = call.and_then(|(Caller { rows, callback }, index)| {
            self.owners.resize(self.owners.len().max(number + 1), None);
            let owner = self.owners[number].get_or_insert_with(|| rows.owner.clone());
            let key = self.key.get_or_insert_with(|| rows.key.clone());
            let is_kept = Rc::ptr_eq(owner, &rows.owner) && Rc::ptr_eq(&key.0, &rows.key.0);
            Some((rows.row(index).filter(|_| is_kept)?, *callback))
        });
        crate::kernel::world::storage::push_compact(&mut self.calls, call);
    }

    /// Makes the calls in `range` whose rows have all of `flags`, up to the first gap, or until
    /// `after` gives a result. `range` is left starting at that place, also after a panic. Like
    /// [`Rows::lend_each`], it gives up inside another such loop or with the wrong key.
    #[inline(always)]
    pub fn call_each<R>(
        &self,
        range: &mut Range<usize>,
        (flags, dt): (u8, f32),
        host: &mut H,
        mut before: impl FnMut(&mut H, &Header),
        after: impl Fn(&Header, Result) -> Option<R>,
    ) -> Option<R> {
        let (own, key) = (self.key.as_ref(), host.key());
        let Some(own) = own.filter(|own| key.active_row == 0 && key.is(own)) else {
            range.start = range.end;
            return None;
        };
        let (id, guard) = (Rc::as_ptr(&own.0), ActiveRowGuard { host, key: own });
        for call in &self.calls[range.clone()] {
            let ((row, callback), key) = (call.as_ref()?, guard.host.key());
            if Rc::as_ptr(&key.id.0) != id {
                std::hint::cold_path();
                range.start = range.end;
                return None;
            }
            // SAFETY: `owners` keeps the row allocated, and a header is only ever shared.
            let header = unsafe { row.as_ref() };
            if header.is_available(flags) {
                key.active_row = header.address();
                before(guard.host, header);
                // SAFETY: `push` took the row and the callback from one `Caller`. The value was
                // initialised, not lent and not borrowed when we had `&mut Key`, and since then
                // the key has refused the row to everyone else.
                let result = unsafe { callback(guard.host, *row, dt) };
                if let Some(result) = after(header, result) {
                    return Some(result);
                }
            }
            range.start += 1;
        }
        None
    }
}
