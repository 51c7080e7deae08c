//! Calling rows of many types in turn, by addresses that were found beforehand.

use std::any::Any;
use std::ops::Range;
use std::ptr::NonNull;
use std::rc::Rc;

use super::{ActiveRowGuard, AnyRows, Header, Host, KeyId, Row, Rows, Walk, prefetch};
use crate::Result;
use crate::kernel::world::storage::push_compact;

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

/// How many calls take about as long as a load from main memory.
const LOOK_AHEAD: usize = 12;
/// How many gaps follow the last call, so that looking ahead needs no check.
const PADDING: usize = 2 * LOOK_AHEAD;

/// A row and its callback, or [`CallList::gap`] and a callback that is never called.
type Call<H> = (NonNull<Header>, ErasedCallback<H>);

/// A list of calls to rows of any types, and gaps. A call costs little more than one on a `Box<dyn
/// Trait>`, since its row and its code were found beforehand.
pub(in crate::kernel) struct CallList<H> {
    /// Empty, or `len` and then the padding.
    calls: Vec<Call<H>>,
    len: usize,
    /// The header of every gap. It stays vacant.
    gap: Rc<Header>,
    /// The key of every row in `calls`, and what keeps them allocated.
    key: Option<KeyId>,
    owners: Vec<Option<Rc<dyn Any>>>,
}

impl<H> Default for CallList<H> {
    fn default() -> Self {
        Self { calls: Vec::new(), len: 0, gap: Rc::default(), key: None, owners: Vec::new() }
    }
}

/// A copy is empty, since it is for other rows.
impl<H> Clone for CallList<H> {
    fn clone(&self) -> Self {
        Self { calls: Vec::new(), len: 0, gap: self.gap.clone(), key: None, owners: Vec::new() }
    }
}

impl<H: Host> CallList<H> {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// What it cuts off stays as padding, since a look-ahead may be at any row that is allocated.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline]
    pub fn has_call_at(&self, position: usize) -> bool {
        position < self.len && self.calls[position].0 != NonNull::from(&*self.gap)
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
        let gap: Call<H> = (NonNull::from(&*self.gap), |_, _, _| Ok(()));
        while self.calls.len() <= self.len + PADDING {
            push_compact(&mut self.calls, gap);
        }
        self.calls[self.len] = call.unwrap_or(gap);
        self.len += 1;
    }

    /// Makes the calls in `range` whose rows have all of `flags`, up to the first gap, or until
    /// `after` gives a result, and adds them to `count`. `range` is left starting at that place,
    /// also after a panic. Like [`Rows::lend_each`], it gives up inside another such loop or with
    /// the wrong key.
    ///
    /// The processor cannot predict such calls, and so never runs ahead to the memory of the next.
    /// Rows are prefetched instead, and `ahead` is shown each some calls early, to do likewise.
    #[inline(always)]
    pub fn call_each<R>(
        &self,
        range: &mut Range<usize>,
        (flags, count): (u8, &mut u32),
        (host, dt): (&mut H, f32),
        ahead: impl Fn(&H, &Header),
        after: impl Fn(&Header, Result) -> Option<R>,
    ) -> Option<R> {
        let (own, key) = (self.key.as_ref(), host.key());
        let Some(own) = own.filter(|own| key.active_row == 0 && key.is(own)) else {
            range.start = range.end;
            return None;
        };
        let (id, guard) = (Rc::as_ptr(&own.0), ActiveRowGuard { host, key: own });
        let ahead_by = |by: usize| &self.calls[range.start + by..][..range.len()];
        let (calls, soon, later) = (ahead_by(0), ahead_by(LOOK_AHEAD), ahead_by(PADDING));
        let mut cursor = Cursor { walk: Walk::new(0..calls.len(), count), range };
        while let Some(at) = cursor.walk.next() {
            let (row, callback) = calls[at];
            // SAFETY: `owners` or `gap` keeps each row allocated, and a header is only ever shared.
            let (header, upcoming) = unsafe { (row.as_ref(), soon[at].0.as_ref()) };
            prefetch(calls.as_ptr().wrapping_add(at + 4 * PADDING));
            prefetch(later[at].0.as_ptr());
            ahead(guard.host, upcoming);
            if !header.is_available(flags) {
                std::hint::cold_path();
                cursor.walk.uncount();
                if std::ptr::eq(header, &*self.gap) {
                    return None;
                }
                continue;
            }
            guard.host.key().active_row = header.address();
            guard.host.set_active(Some(header));
            // SAFETY: `push` took the row and the callback from one `Caller`. The value was
            // initialised, not lent and not borrowed when we had the right `&mut Key`, and since
            // then the key has refused the row to everyone else.
            let result = after(header, unsafe { callback(guard.host, row, dt) });
            if result.is_some() || Rc::as_ptr(&guard.host.key().id.0) != id {
                std::hint::cold_path();
                return result;
            }
        }
        drop(cursor);
        range.start = range.end;
        None
    }
}

/// When it is dropped, as by a panic, it makes `range` start at the call that was taken last.
struct Cursor<'a> {
    walk: Walk<'a, Range<usize>>,
    range: &'a mut Range<usize>,
}

impl Drop for Cursor<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.range.start = self.range.end.saturating_sub(self.walk.left() + 1);
    }
}
