//! The storage cell: lets a script hold `&mut self` and `&mut World` at once.
//!
//! With its submodules, this is the only unsafe code outside the library loader.
//!
//! # Why it is sound
//!
//! Every [`Rows`] belongs to one [`Key`], which cannot be copied, and each access checks that it
//! was given that key. A value is reached in one of four ways:
//!
//! 1. *Borrowed* (`get`, `get_mut`, `each_*`): the reference borrows the key, shared or
//!    exclusively, so the borrow checker orders it against every other access to a value, which
//!    needs the key too. `push` takes no key, since it writes only to a vacant row.
//! 2. *Claimed* (`claim`): an [`Exclusive`] borrows the key exclusively, and under one `Exclusive`
//!    a `Rows` hands out each index at most once.
//! 3. *Lent* (`lend`): taking the loan needs `&mut Key`, so no borrow or claim exists then. The
//!    row is marked `LENT` until the [`Lent`] drops, and every access refuses such a row.
//! 4. *Active* (`lend_each`, `CallList::call_each`): as lent, but the key records the row's address
//!    in `active_row`, which saves a pass two writes to every row. A row becomes active only with
//!    `&mut Key` too. Only the one loop that found `active_row` clear changes it, and every access
//!    refuses the row that it names. If the key is swapped away meanwhile, it is never cleared.
//!
//! Pages are only ever added, so rows keep their address, and every reference also borrows the
//! `Rows`, which keeps them allocated even if the key's world is swapped away or dropped.
//! `OCCUPIED` is set exactly while a row's value is initialised. Only this module changes those two
//! bits and `active_row`. Keys and rows are neither `Send` nor `Sync`: a value reaches another
//! thread only as a plain `&mut T`, which the compiler checks, and which does not cover the row's
//! header.
#![allow(unsafe_code)]

mod addresses;
mod call_list;
mod erased;
mod header;
mod walk;

use std::cell::{Cell, RefCell, UnsafeCell};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut, Range};
use std::ptr::NonNull;
use std::rc::Rc;

pub(in crate::kernel) use addresses::{Addresses, Lookup};
pub(in crate::kernel) use call_list::{CallList, Callback, Caller};
use elsa::FrozenVec;
pub(in crate::kernel) use erased::AnyRows;
pub(in crate::kernel) use header::{ENTITY_LIMIT, Header, Label, ORDINARY_FLAGS};
use walk::Walk;

use crate::kernel::error::panics::contain;

/// The right to reach the values of the [`Rows`] made with it.
pub(in crate::kernel) struct Key {
    id: KeyId,
    /// Counts the [`Exclusive`]s that have been made.
    epoch: u64,
    /// The address of the header of the row that a loop has lent, or 0.
    active_row: usize,
}

/// Recognises a [`Key`]. It shares the key's allocation, so no other key can take its address.
#[derive(Clone)]
pub(in crate::kernel) struct KeyId(Rc<()>);

/// A [`Key`] set aside for handing out many distinct `&mut` at once.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct Exclusive<'a>(&'a Key, PhantomData<&'a mut Key>);

impl Key {
    pub fn new() -> Self {
        Self { id: KeyId(Rc::new(())), epoch: 0, active_row: 0 }
    }

    #[inline]
    pub fn id(&self) -> KeyId {
        self.id.clone()
    }

    #[inline]
    pub fn is(&self, id: &KeyId) -> bool {
        Rc::ptr_eq(&self.id.0, &id.0)
    }

    pub fn exclusive(&mut self) -> Exclusive<'_> {
        self.epoch += 1;
        Exclusive(self, PhantomData)
    }
}

#[repr(C)]
struct Row<T> {
    header: Header,
    value: UnsafeCell<MaybeUninit<T>>,
}

impl<T> Row<T> {
    #[inline(always)]
    fn fill(&self, label: Label, value: T) {
        assert!(!self.header.is_occupied(), "rows past the end are vacant");
        // SAFETY: the row is vacant, so there is no reference to its value.
        unsafe { self.value.get().write(MaybeUninit::new(value)) };
        self.header.occupy(label);
    }
}

impl<T> Drop for Row<T> {
    fn drop(&mut self) {
        if std::mem::needs_drop::<T>() && self.header.is_occupied() {
            // SAFETY: an occupied row's value is initialised, and this is its last use.
            contain(|| unsafe { self.value.get_mut().assume_init_drop() });
        }
    }
}

/// Where each page of a [`Rows`] starts.
type Directory = Rc<RefCell<Vec<NonNull<Header>>>>;

/// Values of one type, in the order they were pushed, in pages that never move.
pub(in crate::kernel) struct Rows<T> {
    key: KeyId,
    pages: FrozenVec<Box<[Row<T>]>>,
    directory: Directory,
    len: Cell<u32>,
    /// The last `Exclusive` seen, and the lowest index not yet claimed under it.
    claimed: Cell<(u64, u32)>,
}

impl<T> Rows<T> {
    /// A power of two that makes a page about 16 KiB.
    const PAGE: u32 = (16_384 / size_of::<Row<T>>() as u32).next_power_of_two();

    pub fn new(key: &Key) -> Self {
        Self {
            key: key.id(),
            pages: FrozenVec::new(),
            directory: Directory::default(),
            len: Cell::new(0),
            claimed: Cell::default(),
        }
    }

    /// The number of rows, vacant ones included.
    #[inline]
    pub fn len(&self) -> u32 {
        self.len.get()
    }

    #[inline]
    pub fn row(&self, index: u32) -> Option<RowRef<'_, T>> {
        let page = self.pages.get((index / Self::PAGE) as usize)?;
        Some(RowRef { row: page.get((index % Self::PAGE) as usize)?, key: &self.key })
    }

    /// Lends `visit` each value in `range` whose row has all of `flags`, together with the key's
    /// `host`, until it gives a result, and adds the visits to `count`. It does nothing inside
    /// another `lend_each`, and stops if the host's key is exchanged.
    #[inline(always)]
    pub fn lend_each<H: Host, R>(
        &self,
        mut range: Range<u32>,
        (flags, count): (u8, &mut u32),
        host: &mut H,
        mut visit: impl FnMut(&mut H, &Header, &mut T) -> Option<R>,
    ) -> Option<R> {
        let (id, key) = (Rc::as_ptr(&self.key.0), host.key());
        if key.active_row != 0 || !key.is(&self.key) {
            return None;
        }
        let guard = ActiveRowGuard { host, key: &self.key };
        while let Some(rows) = self.next_page_slice(&mut range) {
            let mut rows = Walk::new(rows.iter(), count);
            while let Some(row) = rows.next() {
                if row.header.is_available(flags) {
                    guard.host.key().active_row = row.header.address();
                    guard.host.set_active(Some(&row.header));
                    // SAFETY: the value is initialised, not lent and, as we have just had the right
                    // `&mut Key`, not borrowed. The key now refuses the row to everyone else, and
                    // goes on doing so until `visit`, which cannot keep the reference, has returned.
                    let value = unsafe { &mut *row.value.get().cast() };
                    let result = visit(guard.host, &row.header, value);
                    if Rc::as_ptr(&guard.host.key().id.0) != id {
                        return result;
                    }
                    if result.is_some() {
                        // Said again, and taken back below, so that the compiler can drop the
                        // stores above if `visit` does not read them.
                        guard.host.set_active(Some(&row.header));
                        return result;
                    }
                } else {
                    std::hint::cold_path();
                    rows.uncount();
                }
                guard.host.key().active_row = 0;
                guard.host.set_active(None);
            }
        }
        None
    }

    /// Gives `visit` each value in `range` whose row has all of `flags`, until it gives a result,
    /// and adds the visits to `count`. It does nothing inside a `lend_each`.
    #[inline(always)]
    pub fn each_mut<R>(
        &self,
        mut range: Range<u32>,
        (flags, count): (u8, &mut u32),
        key: &mut Key,
        mut visit: impl FnMut(&Header, &mut T) -> Option<R>,
    ) -> Option<R> {
        if key.active_row != 0 || !key.is(&self.key) {
            return None;
        }
        while let Some(rows) = self.next_page_slice(&mut range) {
            let mut rows = Walk::new(rows.iter(), count);
            while let Some(row) = rows.next() {
                if !row.header.is_available(flags) {
                    std::hint::cold_path();
                    rows.uncount();
                    continue;
                }
                // SAFETY: the value is initialised, neither lent nor active, and every other access
                // needs the key, which we hold. `visit` cannot keep the reference.
                let value = unsafe { &mut *row.value.get().cast() };
                if let Some(result) = visit(&row.header, value) {
                    return Some(result);
                }
            }
        }
        None
    }

    /// As [`each_mut`](Self::each_mut), with each entity's item of `by_entity`. One comparison
    /// checks both the row's state and the index, so it stops at an available row that is not
    /// [ordinary](ORDINARY_FLAGS). Without a result, `range` is then the rows that are left.
    #[inline(always)]
    pub fn each_ordinary<E, R>(
        &self,
        range: &mut Range<u32>,
        (flags, count): (u8, &mut u32),
        (key, by_entity): (&mut Key, &mut [E]),
        mut visit: impl FnMut(&Header, &mut T, &mut E) -> Option<R>,
    ) -> Option<R> {
        if key.active_row != 0 || !key.is(&self.key) {
            return None;
        }
        let limit = by_entity.len().min(ENTITY_LIMIT as usize);
        let by_entity = &mut by_entity[..limit];
        while let Some(rows) = self.next_page_slice(range) {
            let mut rows = Walk::new(rows.iter(), count);
            while let Some(row) = rows.next() {
                let Some(item) = by_entity.get_mut(row.header.entity.get_if_ordinary() as usize)
                else {
                    std::hint::cold_path();
                    rows.uncount();
                    if row.header.is_available(flags) {
                        range.start -= rows.left() as u32 + 1;
                        return None;
                    }
                    continue;
                };
                // SAFETY: as in `each_mut`, since an ordinary row is occupied and not lent.
                let value = unsafe { &mut *row.value.get().cast() };
                if let Some(result) = visit(&row.header, value, item) {
                    return Some(result);
                }
            }
        }
        None
    }

    pub fn count_occupied(&self, mut range: Range<u32>) -> u32 {
        let stretches = std::iter::from_fn(|| self.next_page_slice(&mut range));
        stretches.flatten().filter(|row| row.header.is_occupied()).count() as u32
    }

    /// Takes from the front of `range` the rows that lie in one page.
    #[inline(always)]
    fn next_page_slice(&self, range: &mut Range<u32>) -> Option<&[Row<T>]> {
        if range.start >= range.end {
            return None;
        }
        let wanted = range.end - range.start;
        let page = self.pages.get((range.start / Self::PAGE) as usize)?;
        let rows = page.get((range.start % Self::PAGE) as usize..)?;
        let rows = &rows[..rows.len().min(wanted as usize)];
        range.start += rows.len() as u32;
        Some(rows)
    }

    /// Appends a value and returns its index. `entity` is below [`ENTITY_LIMIT`].
    #[inline]
    pub fn push(&self, value: T, slot: u32, entity: u32) -> u32 {
        self.push_labelled(Label::new(slot, entity), value)
    }

    #[inline]
    fn push_labelled(&self, label: Label, value: T) -> u32 {
        self.room()[0].fill(label, value);
        self.len.replace(self.len() + 1)
    }

    /// The rows from the first unused one to the end of its page.
    #[inline(always)]
    fn room(&self) -> &[Row<T>] {
        let page = self.pages.get((self.len() / Self::PAGE) as usize);
        &page.unwrap_or_else(|| self.grow())[(self.len() % Self::PAGE) as usize..]
    }

    #[cold]
    fn grow(&self) -> &[Row<T>] {
        let vacant = |_| Row { header: Header::default(), value: MaybeUninit::uninit().into() };
        let page = self.pages.push_get((0..Self::PAGE).map(vacant).collect());
        self.directory.borrow_mut().push(NonNull::from(page).cast());
        page
    }

    /// Every row, vacant ones included.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = RowRef<'_, T>> {
        let mut range = 0..self.len();
        let rows = std::iter::from_fn(move || self.next_page_slice(&mut range)).flatten();
        rows.map(|row| RowRef { row, key: &self.key })
    }

    /// As [`iter`](Self::iter), in runs that are all occupied or all vacant.
    #[inline]
    pub fn runs(
        &self,
    ) -> impl Iterator<Item = impl ExactSizeIterator<Item = RowRef<'_, T>> + Clone> {
        let mut range = 0..self.len();
        std::iter::from_fn(move || self.next_page_slice(&mut range))
            .flat_map(|rows| rows.chunk_by(|a, b| a.header.is_occupied() == b.header.is_occupied()))
            .map(|rows| rows.iter().map(|row| RowRef { row, key: &self.key }))
    }

    /// Drops every value. If a `Drop` panics, calling this again goes on with the rest.
    pub fn clear(&self, key: &mut Key) {
        self.iter().for_each(|row| drop(row.take(key)));
        self.len.set(0);
    }

    /// Fills an empty column with `values`, passing over the rows in `vacant`, which is sorted.
    pub fn refill(&self, values: impl ExactSizeIterator<Item = (Label, T)>, vacant: &[u32]) {
        let (end, mut values) = ((values.len() + vacant.len()) as u32, values);
        for gap in vacant.iter().copied().chain([end]) {
            while self.len() < gap {
                let room = self.room();
                let rows = &room[..room.len().min((gap - self.len()) as usize)];
                rows.iter()
                    .zip(&mut values)
                    .for_each(|(row, (label, value))| row.fill(label, value));
                self.len.set(self.len() + rows.len() as u32);
            }
            if gap < end {
                self.room();
                self.len.set(gap + 1);
            }
        }
    }

    /// Closes the gaps, keeping the order, and tells `moved` each value's slot, new index and
    /// entity.
    ///
    /// # Panics
    /// If a row is lent. The world compacts only between callbacks.
    pub fn compact(&self, key: &mut Key, moved: &mut dyn FnMut(u32, u32, u32)) {
        let rows = self.iter();
        self.len.set(0);
        for row in rows.filter(|row| row.header().is_occupied()) {
            let (slot, entity) = (row.header().slot.get(), row.header().entity.get());
            moved(slot, self.move_to_end(&row, key), entity);
        }
    }

    /// Pushes a row's value again, with its header, and returns its new index.
    ///
    /// # Panics
    /// If the row is vacant or lent.
    #[inline]
    fn move_to_end(&self, row: &RowRef<'_, T>, key: &mut Key) -> u32 {
        let label = row.header().label();
        self.push_labelled(label, row.take(key).expect("no row is lent between callbacks"))
    }

    /// The value at `index`, if that is above every index claimed under `exclusive` so far.
    #[inline]
    pub fn claim<'a>(&'a self, index: u32, exclusive: Exclusive<'a>) -> Option<&'a mut T> {
        let (epoch, unclaimed) = self.claimed.get();
        if epoch == exclusive.0.epoch && index < unclaimed {
            return None;
        }
        let value = self.row(index)?.pointer(exclusive.0)?;
        self.claimed.set((exclusive.0.epoch, index.checked_add(1)?));
        // SAFETY: the value is initialised and not lent, the key is borrowed exclusively for `'a`,
        // and `claimed` now refuses this index for as long as that lasts.
        Some(unsafe { &mut *value })
    }
}

/// Asks the processor to load the memory at any address into its cache, without waiting for it.
#[inline(always)]
pub(in crate::kernel) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, which accesses nothing and cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    _ = address;
}

/// What holds a [`Key`].
pub(in crate::kernel) trait Host {
    fn key(&mut self) -> &mut Key;

    /// Tells it which row a loop has lent.
    fn set_active(&mut self, row: Option<&Header>);
}

/// Clears `active_row` when a loop ends, also after a panic.
struct ActiveRowGuard<'a, H: Host> {
    host: &'a mut H,
    key: &'a KeyId,
}

impl<H: Host> Drop for ActiveRowGuard<'_, H> {
    #[inline]
    fn drop(&mut self) {
        let key = self.host.key();
        if key.is(self.key) {
            key.active_row = 0;
        }
    }
}

/// One row of a [`Rows`].
pub(in crate::kernel) struct RowRef<'a, T> {
    row: &'a Row<T>,
    key: &'a KeyId,
}

impl<'a, T> RowRef<'a, T> {
    #[inline]
    pub fn header(&self) -> &'a Header {
        &self.row.header
    }

    /// The value's address, if `key` is the right one and the row is occupied and not lent.
    #[inline]
    fn pointer(&self, key: &Key) -> Option<*mut T> {
        let header = &self.row.header;
        (header.is_occupied() && !header.is_lent(key) && key.is(self.key))
            .then_some(self.row.value.get().cast())
    }

    #[inline]
    pub fn get(&self, key: &'a Key) -> Option<&'a T> {
        // SAFETY: the value is initialised and not lent, and whatever could change either, or
        // write to it, needs `&mut Key`, which cannot exist during `'a`.
        self.pointer(key).map(|value| unsafe { &*value })
    }

    #[inline]
    pub fn get_mut(&self, key: &'a mut Key) -> Option<&'a mut T> {
        // SAFETY: the value is initialised and not lent, and every other access needs the key,
        // which is borrowed exclusively for `'a`.
        self.pointer(key).map(|value| unsafe { &mut *value })
    }

    /// Lends the value without keeping the key.
    #[inline]
    pub fn lend(&self, key: &mut Key) -> Option<Lent<'a, T>> {
        self.pointer(key)?;
        self.row.header.set_lent(true);
        Some(Lent(self.row))
    }

    /// Moves the value out and leaves the row vacant.
    #[inline]
    pub fn take(&self, key: &mut Key) -> Option<T> {
        let value = self.pointer(key)?;
        self.row.header.vacate();
        // SAFETY: the value is initialised, not lent and, as we have `&mut Key`, not borrowed.
        // The row is now vacant, so nothing reads it again.
        Some(unsafe { value.read() })
    }
}

/// A value on loan from its row.
pub(in crate::kernel) struct Lent<'a, T>(&'a Row<T>);

impl<T> Deref for Lent<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the row is occupied and marked `LENT`, so only this guard reaches the value.
        unsafe { &*self.0.value.get().cast() }
    }
}

impl<T> DerefMut for Lent<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`, and the guard is borrowed exclusively.
        unsafe { &mut *self.0.value.get().cast() }
    }
}

impl<T> Drop for Lent<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.0.header.set_lent(false);
    }
}
