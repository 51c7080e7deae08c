//! The state that is passed through one copy.

use std::any::Any;
use std::rc::Rc;

use super::Items;
use super::pages::{Batch, Pages};
use super::versions::Version;
use crate::Result;
use crate::capture::{Data, Saver};

/// A collection of at least this many bytes becomes a part.
pub(super) const LARGE: usize = 1024;

/// What tells the parts of one value apart.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::kernel) enum Key {
    /// How many collections came before it.
    Place(u32),
    Name(&'static str),
    Number(usize),
}

type PartList = Vec<(Key, Rc<dyn Any>)>;

/// What has been left out of one value's copy.
#[derive(Clone, Default)]
pub(super) struct Parts(Option<Rc<PartList>>);

impl Parts {
    pub const NONE: &Self = &Self(None);

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Equal parts have been given the same list.
    pub fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    fn list(&self) -> &[(Key, Rc<dyn Any>)] {
        self.0.as_deref().map_or(&[], |list| list)
    }
}

/// A copy, and the parts that have been left out of it.
pub(in crate::kernel) struct Shared<T> {
    value: T,
    parts: Parts,
}

impl<T> Shared<T> {
    /// Makes the copy, and says how many bytes it holds that `before` does not.
    pub fn new(
        before: Option<&Self>,
        saver: Saver,
        copy: impl FnOnce(&mut Copier) -> Result<T>,
    ) -> Result<(Self, usize)> {
        let mut meter = Meter { bytes: size_of::<Self>(), saver };
        let (value, parts) = meter.share(before.map_or(Parts::NONE, |it| &it.parts), copy)?;
        Ok((Self { value, parts }, meter.bytes))
    }

    /// The copy without its parts.
    pub fn hollow(&self) -> &T {
        &self.value
    }

    /// Whether both have the very same parts [within](Copier::within) `key`, apart from `except`.
    pub fn shares(&self, other: &Self, key: Key, except: Option<Key>) -> bool {
        let both = [self, other].map(|it| Parts(find(&it.parts, key, 0)));
        let [ours, theirs] = both.each_ref().map(|parts| {
            let wanted = parts.list().iter().filter(|it| Some(it.0) != except);
            wanted.map(|(key, part)| (*key, Rc::as_ptr(part).addr()))
        });
        ours.eq(theirs)
    }

    /// `copy` must meet the collections that the first one met.
    pub fn whole<R>(&self, copy: impl FnOnce(&T, &mut Copier) -> Result<R>) -> Result<R> {
        copy(&self.value, &mut Copier::refilling(&self.parts))
    }
}

/// Counts the bytes that a copy takes.
pub(super) struct Meter {
    pub bytes: usize,
    saver: Saver,
}

impl Meter {
    /// Copies a value whose earlier copy had the parts `before`.
    #[inline]
    pub fn share<T>(
        &mut self,
        before: &Parts,
        copy: impl FnOnce(&mut Copier) -> Result<T>,
    ) -> Result<(T, Parts)> {
        let mut made = Made { before, parts: Vec::new(), places: 0 };
        let value = copy(&mut Copier(Mode::Share(self, &mut made)))?;
        Ok((value, if made.parts.is_empty() { Parts(None) } else { made.finish(self) }))
    }

    #[inline]
    pub fn counting(&mut self) -> Copier<'_, 'static> {
        Copier(Mode::Count(self))
    }
}

/// The parts of the value that is being copied.
struct Made<'p> {
    before: &'p Parts,
    parts: PartList,
    places: u32,
}

impl Made<'_> {
    fn next_place(&mut self) -> Key {
        self.places += 1;
        Key::Place(self.places)
    }

    fn earlier<P: Any>(&self, key: Key) -> Option<Rc<P>> {
        find(self.before, key, self.parts.len())
    }

    /// As `earlier`, or else its neighbour, in case a collection ahead of it has come or gone.
    fn likely_earlier<P: Any>(&self, key: Key) -> Option<Rc<P>> {
        let next = || self.before.list().get(self.parts.len())?.1.clone().downcast().ok();
        self.earlier(key).or_else(next)
    }

    /// Gives what is left of the items: nothing.
    fn add_pages<'i, I: Items>(
        &mut self,
        key: Key,
        items: impl ExactSizeIterator<Item = I::Ref<'i>> + Clone,
        meter: &mut Meter,
    ) -> Result<Vec<I::Owned>> {
        let pages = Pages::<I>::of(items, self.likely_earlier(key), meter)?;
        self.parts.push((key, pages));
        Ok(Vec::new())
    }

    fn finish(mut self, meter: &mut Meter) -> Parts {
        let before = self.before.list();
        let mut pairs = self.parts.iter().zip(before);
        if self.parts.len() == before.len()
            && pairs.all(|(a, b)| a.0 == b.0 && Rc::ptr_eq(&a.1, &b.1))
        {
            return self.before.clone();
        }
        self.parts.shrink_to_fit();
        meter.bytes += allocation(size_of_val(&*self.parts)) + allocation(size_of::<PartList>());
        Parts(Some(Rc::new(self.parts)))
    }
}

fn find<P: Any>(parts: &Parts, key: Key, likely: usize) -> Option<Rc<P>> {
    let list = parts.list();
    let found = list.get(likely).into_iter().chain(list).find(|it| it.0 == key)?;
    found.1.clone().downcast().ok()
}

/// The room that so many bytes take on the heap.
#[inline]
pub(super) fn allocation(bytes: usize) -> usize {
    if bytes == 0 { 0 } else { bytes + 16 }
}

/// The parts of the value that is being made whole.
struct Refill<'p> {
    parts: &'p Parts,
    places: u32,
    taken: usize,
}

impl Refill<'_> {
    fn take<P: Any>(&mut self, key: Key) -> Option<Rc<P>> {
        find(self.parts, key, self.taken).inspect(|_| self.taken += 1)
    }

    fn take_next<P: Any>(&mut self) -> Option<Rc<P>> {
        self.places += 1;
        self.take(Key::Place(self.places))
    }
}

/// A copy in progress. It is no part of the API.
pub struct Copier<'a, 'p>(Mode<'a, 'p>);

opaque_debug!(Copier<'a, 'p>);

enum Mode<'a, 'p> {
    Whole,
    /// A whole copy whose size is wanted.
    Count(&'a mut Meter),
    Share(&'a mut Meter, &'a mut Made<'p>),
    Refill(Refill<'p>),
    /// As `Refill`, for a field of that value.
    RefillField(&'a mut Refill<'p>),
}

#[allow(missing_docs, clippy::missing_errors_doc, reason = "no part of the API")]
impl<'p> Copier<'_, 'p> {
    /// For an ordinary copy.
    #[inline(always)]
    pub fn whole() -> Self {
        Self(Mode::Whole)
    }

    #[inline]
    pub(super) fn refilling(parts: &'p Parts) -> Self {
        Self(if parts.is_empty() {
            Mode::Whole
        } else {
            Mode::Refill(Refill { parts, places: 0, taken: 0 })
        })
    }

    #[inline(always)]
    pub fn is_whole(&self) -> bool {
        matches!(self.0, Mode::Whole)
    }

    /// Whether the copy is for the history.
    pub fn is_sharing(&self) -> bool {
        matches!(self.0, Mode::Share(..))
    }

    /// One that leaves nothing out if `is_inspected`: game code, such as a `Drop`, may see the copy.
    #[inline(always)]
    pub fn intact_if(&mut self, is_inspected: bool) -> Copier<'_, 'p> {
        Copier(match &mut self.0 {
            Mode::Count(meter) => Mode::Count(meter),
            Mode::Share(meter, made) => match is_inspected {
                true => Mode::Count(meter),
                false => Mode::Share(meter, made),
            },
            Mode::Refill(refill) if !is_inspected => Mode::RefillField(refill),
            Mode::RefillField(refill) if !is_inspected => Mode::RefillField(refill),
            _ => Mode::Whole,
        })
    }

    #[inline(always)]
    fn meter(&mut self) -> Option<&mut Meter> {
        match &mut self.0 {
            Mode::Count(meter) | Mode::Share(meter, _) => Some(meter),
            _ => None,
        }
    }

    fn refill(&mut self) -> Option<&mut Refill<'p>> {
        match &mut self.0 {
            Mode::Refill(refill) => Some(refill),
            Mode::RefillField(refill) => Some(refill),
            _ => None,
        }
    }

    /// Notes an allocation of the copy.
    #[inline(always)]
    pub fn count(&mut self, bytes: impl FnOnce() -> usize) {
        if let Some(meter) = self.meter() {
            meter.bytes += allocation(bytes());
        }
    }

    /// As `count`, for a value of which only the saved form is known.
    #[inline]
    pub fn count_saved(&mut self, save: impl FnOnce(&mut Saver) -> Result<Data>) {
        if let Some(meter) = self.meter() {
            meter.bytes += save(&mut meter.saver).map_or(0, |it| super::leaves::weight(&it));
        }
    }

    /// Keeps the parts of one value under a key, so that it finds them whatever comes before it.
    pub(in crate::kernel) fn within<T>(
        &mut self,
        key: Key,
        copy: impl FnOnce(&mut Copier) -> T,
    ) -> T {
        if let Mode::Share(meter, outer) = &mut self.0 {
            let before = Parts(outer.earlier(key));
            let mut made = Made { before: &before, parts: Vec::new(), places: 0 };
            let value = copy(&mut Copier(Mode::Share(meter, &mut made)));
            if !made.parts.is_empty() {
                outer.parts.extend(made.finish(meter).0.map(|parts| (key, parts as _)));
            }
            return value;
        }
        match self.refill() {
            Some(refill) => copy(&mut Copier::refilling(&Parts(refill.take(key)))),
            None => copy(self),
        }
    }

    /// The items of a collection's copy: none if they are kept as a part.
    pub fn items<'i, I: Items>(
        &mut self,
        items: impl ExactSizeIterator<Item = I::Ref<'i>> + Clone,
    ) -> Result<Vec<I::Owned>> {
        let Mode::Share(meter, made) = &mut self.0 else {
            return match self.refill().and_then(Refill::take_next::<Pages<I>>) {
                Some(pages) => pages.whole(),
                None => self.intact_if(true).each::<I>(items),
            };
        };
        let (key, bytes) = (made.next_place(), meter.bytes);
        let is_short = items.len() * size_of::<I::Owned>() < LARGE;
        if items.len() == 0 || is_short && made.earlier::<Pages<I>>(key).is_none() {
            let copies = meter.counting().each::<I>(items.clone())?;
            if meter.bytes - bytes < LARGE {
                return Ok(copies);
            }
            drop(Batch::of(copies));
            meter.bytes = bytes;
        }
        made.add_pages::<I>(key, items, meter)
    }

    /// As `items`, but they are kept as a part however few they are.
    pub(in crate::kernel) fn pages<'i, I: Items>(
        &mut self,
        items: impl ExactSizeIterator<Item = I::Ref<'i>> + Clone,
    ) -> Result<Vec<I::Owned>> {
        let Mode::Share(meter, made) = &mut self.0 else { return self.items::<I>(items) };
        let key = made.next_place();
        made.add_pages::<I>(key, items, meter)
    }

    fn each<'i, I: Items>(
        &mut self,
        items: impl ExactSizeIterator<Item = I::Ref<'i>>,
    ) -> Result<Vec<I::Owned>> {
        self.count(|| items.len() * size_of::<I::Owned>());
        let mut copies = Batch::of(Vec::with_capacity(items.len()));
        for item in items {
            copies.values.push(I::copy(item, self)?);
        }
        Ok(copies.into_values())
    }

    /// As `items`, for a table of the engine's.
    #[inline]
    pub(in crate::kernel) fn slice<I: Items<Owned: Clone>>(
        &mut self,
        table: &[I::Owned],
    ) -> Result<Vec<I::Owned>> {
        if self.is_whole() {
            Ok(table.to_vec())
        } else {
            self.items::<I>(table.iter().map(I::borrow))
        }
    }

    /// As `items`, for a list in a copy that has been made already.
    pub fn list<I: Items>(&mut self, list: &mut Vec<I::Owned>) -> Result {
        if !self.is_whole() {
            *list = self.items::<I>(list.iter().map(I::borrow))?;
        }
        Ok(())
    }

    /// Keeps a large value of another crate's as bytes, and gives a default in its place. `None`
    /// asks for an ordinary copy.
    pub fn encoded<T: Default>(
        &mut self,
        encode: impl FnOnce(Vec<u8>) -> Result<Vec<u8>>,
        decode: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<Option<T>> {
        let Mode::Share(meter, made) = &mut self.0 else {
            let version = self.refill().and_then(Refill::take_next::<Version>);
            return version.map(|it| decode(&it.bytes())).transpose();
        };
        let key = made.next_place();
        let version = Version::after(made.likely_earlier(key), encode, &mut meter.bytes)?;
        made.parts.push((key, version));
        Ok(Some(T::default()))
    }
}
