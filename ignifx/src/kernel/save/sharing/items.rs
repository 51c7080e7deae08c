//! How the items of each sort of collection are copied and compared.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use rustc_hash::FxBuildHasher;

use super::Copier;
use crate::{Capture, Result};

/// A sort of item. It is no part of the API.
#[allow(missing_docs, clippy::missing_errors_doc, reason = "no part of the API")]
pub trait Items: 'static {
    /// An item of the collection.
    type Ref<'a>: Copy;
    /// Its copy.
    type Owned: 'static;

    /// Whether they come in [`order`](Self::order), and are paired with earlier ones by that rather
    /// than by position.
    const IS_SORTED: bool = false;

    /// How many a new page has. A page of a sorted collection can grow to twice as many.
    const PAGE: usize = match size_of::<Self::Owned>() {
        ..=2 => 4096,
        size @ ..=128 => 8192 / size,
        _ => 64,
    };

    fn borrow(item: &Self::Owned) -> Self::Ref<'_>;

    fn copy(item: Self::Ref<'_>, copier: &mut Copier) -> Result<Self::Owned>;

    /// As [`Capture::matches_copy`].
    fn matches(item: Self::Ref<'_>, copy: &Self::Owned) -> bool;

    fn order(_: Self::Ref<'_>, _: &Self::Owned) -> Ordering {
        Ordering::Equal
    }
}

/// The items of a list.
pub(in crate::kernel) struct Values<T>(PhantomData<T>);

impl<T: Capture> Items for Values<T> {
    type Ref<'a> = &'a T;
    type Owned = T;

    #[inline]
    fn borrow(item: &T) -> &T {
        item
    }

    #[inline]
    fn copy(item: &T, copier: &mut Copier) -> Result<T> {
        item.__copy_with(copier)
    }

    #[inline]
    fn matches(item: &T, copy: &T) -> bool {
        item.matches_copy(copy)
    }
}

/// The rows of one of the engine's tables, which hold no floats and nothing on the heap.
pub(in crate::kernel) struct Plain<T>(PhantomData<T>);

impl<T: Clone + PartialEq + 'static> Items for Plain<T> {
    type Ref<'a> = &'a T;
    type Owned = T;

    #[inline]
    fn borrow(item: &T) -> &T {
        item
    }

    #[inline]
    fn copy(item: &T, _: &mut Copier) -> Result<T> {
        Ok(item.clone())
    }

    #[inline]
    fn matches(item: &T, copy: &T) -> bool {
        item == copy
    }
}

/// The entries of a map, sorted by `R` and then by `O`.
struct Entries<K, V, O, R = ()>(PhantomData<(K, V, O, R)>);

trait KeyOrder<K>: 'static {
    fn compare(a: &K, b: &K) -> Ordering;
}

struct ByKey;
struct Unordered;

impl<K: Ord> KeyOrder<K> for ByKey {
    #[inline]
    fn compare(a: &K, b: &K) -> Ordering {
        a.cmp(b)
    }
}

impl<K> KeyOrder<K> for Unordered {
    #[inline]
    fn compare(_: &K, _: &K) -> Ordering {
        Ordering::Equal
    }
}

impl<K: Capture, V: Capture, O: KeyOrder<K>, R: Copy + Ord + 'static> Items
    for Entries<K, V, O, R>
{
    type Ref<'a> = (R, &'a K, &'a V);
    type Owned = (R, K, V);

    const IS_SORTED: bool = true;

    #[inline]
    fn borrow((rank, key, value): &Self::Owned) -> Self::Ref<'_> {
        (*rank, key, value)
    }

    #[inline]
    fn copy((rank, key, value): Self::Ref<'_>, copier: &mut Copier) -> Result<Self::Owned> {
        Ok((rank, key.__copy_with(&mut copier.intact_if(true))?, value.__copy_with(copier)?))
    }

    #[inline]
    fn matches((_, key, value): Self::Ref<'_>, copy: &Self::Owned) -> bool {
        key.matches_copy(&copy.1) && value.matches_copy(&copy.2)
    }

    #[inline]
    fn order((rank, key, _): Self::Ref<'_>, copy: &Self::Owned) -> Ordering {
        rank.cmp(&copy.0).then_with(|| O::compare(key, &copy.1))
    }
}

impl Copier<'_, '_> {
    /// As [`items`](Self::items), for a map in the order of its keys.
    pub(in crate::kernel) fn sorted_entries<'i, K: Capture + Ord, V: Capture>(
        &mut self,
        entries: impl ExactSizeIterator<Item = (&'i K, &'i V)> + Clone,
    ) -> Result<impl Iterator<Item = (K, V)>> {
        let copies = self.items::<Entries<K, V, ByKey>>(entries.map(|it| ((), it.0, it.1)))?;
        Ok(copies.into_iter().map(|((), key, value)| (key, value)))
    }

    /// For a hash table. A fixed hash puts it in the same order in every frame, and in every run.
    pub(in crate::kernel) fn hashed_entries<'i, K: Capture + Hash, V: Capture>(
        &mut self,
        entries: impl Iterator<Item = (&'i K, &'i V)>,
    ) -> Result<impl Iterator<Item = (K, V)>> {
        let mut sorted =
            Vec::from_iter(entries.map(|it| (FxBuildHasher.hash_one(it.0), it.0, it.1)));
        sorted.sort_unstable_by_key(|it| it.0);
        let copies = self.items::<Entries<K, V, Unordered, u64>>(sorted.iter().copied())?;
        Ok(copies.into_iter().map(|(_, key, value)| (key, value)))
    }
}
