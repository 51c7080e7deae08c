//! [`Capture`] for lists, sets and maps.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};

use smallvec::SmallVec;

use super::packer::map_tag;
use super::{Capture, Copier, Data, HeldSignals, Loader, Saver, Shape};
use crate::Result;
use crate::kernel::save::sharing::Values;

#[inline]
fn copy_all<'a, T: Capture>(items: impl ExactSizeIterator<Item = &'a T>) -> Result<Vec<T>> {
    // Collecting results would not know the length.
    let mut copies = Vec::with_capacity(items.len());
    for item in items {
        copies.push(item.copy()?);
    }
    Ok(copies)
}

#[inline]
pub(in crate::kernel) fn all_match<'a, T: Capture>(
    items: impl ExactSizeIterator<Item = &'a T>,
    copies: impl ExactSizeIterator<Item = &'a T>,
) -> bool {
    items.len() == copies.len() && items.zip(copies).all(|(item, copy)| item.matches_copy(copy))
}

fn save_all<'a, T: Capture>(
    items: impl Iterator<Item = &'a T>,
    saver: &mut Saver,
) -> Result<Vec<Data>> {
    items.map(|item| item.save(saver)).collect()
}

#[inline]
fn pack_all<'a, T: Capture>(
    mut items: impl ExactSizeIterator<Item = &'a T>,
    saver: &mut Saver,
) -> Result {
    saver.pack_list(items.len(), |saver| items.try_for_each(|item| item.__pack(saver)))
}

fn load_all<T: Capture, C: FromIterator<T>>(data: &Data, loader: &mut Loader) -> Result<C> {
    let load = |(at, item)| T::load(item, loader).map_err(|it| it.at(format!("item {at}")));
    data.items()?.iter().enumerate().map(load).collect()
}

/// A set is copied as a map, so that an item that comes or goes does not displace the others.
macro_rules! copy_items {
    ($list:ident, $copier:ident, $item:ty) => {
        $copier.items::<Values<$item>>($list.iter())?.into_iter()
    };
    ($set:ident, $copier:ident, $item:ty, $entries:ident) => {
        $copier.$entries($set.iter().map(|item| (item, &())))?.map(|(item, ())| item)
    };
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty, $item:ty $(, $sorted:ident)?;)*) => {$(
        impl<$($generics)*> Capture for $list {
            #[inline]
            fn copy(&self) -> Result<Self> {
                copy_all(self.iter()).map(|items| items.into_iter().collect())
            }

            #[inline]
            fn matches_copy(&self, copy: &Self) -> bool {
                all_match(self.iter(), copy.iter())
            }

            #[inline]
            fn __copy_with(&self, copier: &mut Copier) -> Result<Self> {
                if copier.is_whole() {
                    return self.copy();
                }
                Ok(copy_items!(self, copier, $item $(, $sorted)?).collect())
            }

            fn save(&self, saver: &mut Saver) -> Result<Data> {
                save_all(self.iter(), saver).map(Data::List)
            }

            fn __pack(&self, saver: &mut Saver) -> Result {
                pack_all(self.iter(), saver)
            }

            fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
                load_all(data, loader)
            }

            fn __shape(loader: &mut Loader) -> Shape {
                Shape::list::<$item>(loader)
            }

            fn __find_signals(&self, found: &mut HeldSignals) {
                found.find_in(self.iter());
            }
        }
    )*};
}

lists! {
    [T: Capture] Vec<T>, T;
    [T: Capture] Box<[T]>, T;
    [T: Capture] VecDeque<T>, T;
    [T: Capture] LinkedList<T>, T;
    [T: Capture + Ord] BTreeSet<T>, T, sorted_entries;
    [T: Capture + Ord] BinaryHeap<T>, T;
    [A: smallvec::Array<Item: Capture> + 'static] SmallVec<A>, A::Item;
}

impl<T: Capture, const N: usize> Capture for [T; N] {
    #[inline]
    fn copy(&self) -> Result<Self> {
        self.__copy_with(&mut Copier::whole())
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        all_match(self.iter(), copy.iter())
    }

    #[inline]
    fn __copy_with(&self, copier: &mut Copier) -> Result<Self> {
        let copies = self.each_ref().map(|item| item.__copy_with(copier));
        if let Some(Err(error)) = copies.iter().find(|copy| copy.is_err()) {
            return Err(error.clone());
        }
        Ok(copies.map(|copy| copy.unwrap_or_else(|_| unreachable!("none of them failed"))))
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        save_all(self.iter(), saver).map(Data::List)
    }

    #[inline]
    fn __pack(&self, saver: &mut Saver) -> Result {
        pack_all(self.iter(), saver)
    }

    #[inline]
    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        // A short one, such as a vector, is read without the heap.
        let items: SmallVec<[T; 4]> = load_all(data, loader)?;
        if items.len() != N {
            return Err(data.mismatch(format_args!("a list of {N}")));
        }
        let mut items = items.into_iter();
        Ok(std::array::from_fn(|_| items.next().unwrap_or_else(|| unreachable!("there are N"))))
    }

    fn __shape(loader: &mut Loader) -> Shape {
        Shape::Array(N, T::__shape(loader).into())
    }

    fn __find_signals(&self, found: &mut HeldSignals) {
        found.find_in(self);
    }
}

impl<T, S> Capture for HashSet<T, S>
where
    T: Capture + Eq + Hash,
    S: BuildHasher + Default + 'static,
{
    fn copy(&self) -> Result<Self> {
        self.iter().map(T::copy).collect()
    }

    fn matches_copy(&self, copy: &Self) -> bool {
        let has = |item: &T| copy.get(item).is_some_and(|it| item.matches_copy(it));
        self.len() == copy.len() && self.iter().all(has)
    }

    fn __copy_with(&self, copier: &mut Copier) -> Result<Self> {
        if copier.is_whole() {
            return self.copy();
        }
        Ok(copy_items!(self, copier, T, hashed_entries).collect())
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let items = save_keys(self.iter().map(|item| (item, ())), saver)?;
        Ok(Data::List(items.into_iter().map(|(item, ())| item).collect()))
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        load_all(data, loader)
    }

    fn __shape(loader: &mut Loader) -> Shape {
        Shape::list::<T>(loader)
    }
}

macro_rules! maps {
    ($([$($generics:tt)*] $map:ty, $entries:ident;)*) => {$(
        impl<$($generics)*> Capture for $map {
            fn copy(&self) -> Result<Self> {
                self.iter().map(|(key, value)| Ok((key.copy()?, value.copy()?))).collect()
            }

            fn matches_copy(&self, copy: &Self) -> bool {
                let has = |(key, value): (&K, &V)| {
                    let entry = copy.get_key_value(key);
                    entry.is_some_and(|it| key.matches_copy(it.0) && value.matches_copy(it.1))
                };
                self.len() == copy.len() && self.iter().all(has)
            }

            fn __copy_with(&self, copier: &mut Copier) -> Result<Self> {
                if copier.is_whole() {
                    return self.copy();
                }
                Ok(copier.$entries(self.iter())?.collect())
            }

            fn save(&self, saver: &mut Saver) -> Result<Data> {
                saver.__unpacked(&mut |saver| self.__pack(saver))
            }

            fn __pack(&self, saver: &mut Saver) -> Result {
                pack_entries(self.iter(), saver)
            }

            fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
                load_entries(data, loader)
            }

            fn __shape(loader: &mut Loader) -> Shape {
                Shape::Map(K::__shape(loader).into(), V::__shape(loader).into())
            }

            fn __find_signals(&self, found: &mut HeldSignals) {
                found.find_in(self.values());
            }
        }
    )*};
}

maps! {
    [K: Capture + Ord, V: Capture] BTreeMap<K, V>, sorted_entries;
    [K: Capture + Eq + Hash, V: Capture, S: BuildHasher + Default + 'static] HashMap<K, V, S>, hashed_entries;
}

/// Saves and sorts keys, so that the save does not depend on a hash table's order. Saving may
/// number things, such as assets, in the order it meets them. So keys are sorted in a dry run
/// first, and saved again if any needed a number.
fn save_keys<'a, K: Capture, V>(
    entries: impl Iterator<Item = (&'a K, V)>,
    saver: &mut Saver,
) -> Result<Vec<(Data, V)>> {
    let (saved, needs_numbers) = saver.dry_run(|saver| {
        entries.map(|(key, value)| Ok((key.save(saver)?, key, value))).collect::<Result<Vec<_>>>()
    });
    let mut entries = saved?;
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    if needs_numbers {
        for (data, key, _) in &mut entries {
            *data = key.save(saver)?;
        }
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    }
    Ok(entries.into_iter().map(|(data, _, value)| (data, value)).collect())
}

/// Values are saved in the order of their keys, since signals and assets are numbered as they are
/// met.
fn pack_entries<'a, K: Capture, V: Capture>(
    entries: impl Iterator<Item = (&'a K, &'a V)>,
    saver: &mut Saver,
) -> Result {
    let (entries, map) = (save_keys(entries, saver)?, saver.packer.open()?);
    for (key, value) in &entries {
        saver.packer.data(key)?;
        value.__pack(saver)?;
    }
    saver.packer.close(map, map_tag(entries.iter().map(|it| &it.0)), entries.len())
}

fn load_entries<K: Capture, V: Capture, M: FromIterator<(K, V)>>(
    data: &Data,
    loader: &mut Loader,
) -> Result<M> {
    let mut entry = |key: &Data, value: &Data| {
        // A migration has only text for keys, and cannot say which of them stand for numbers.
        let loaded = K::load(key, loader).or_else(|error| {
            key.respelled_key().and_then(|key| K::load(&key, loader).ok()).ok_or(error)
        });
        Ok((loaded?, V::load(value, loader).map_err(|error| error.at(key))?))
    };
    match data {
        Data::Record(fields) => {
            fields.iter().map(|(key, value)| entry(&Data::Text(key.clone()), value)).collect()
        }
        Data::Map(entries) => entries.iter().map(|(key, value)| entry(key, value)).collect(),
        // As files have a map whose keys are not text, and so as a migration may write it.
        Data::List(entries) => {
            let pair = |pair: &Data| match pair.items() {
                Ok([key, value]) => entry(key, value),
                _ => Err(data.mismatch("a map")),
            };
            entries.iter().map(pair).collect()
        }
        _ => Err(data.mismatch("a map")),
    }
}
