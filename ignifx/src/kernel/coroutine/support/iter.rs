//! Iterators that can be captured, for the loops that yield.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::iter::{Repeat, repeat};
use std::marker::PhantomData;
use std::ops::Deref;
use std::{array, slice, vec};

pub use super::adaptors::*;
use crate::capture::all_match;
use crate::capture::{Data, HeldSignals, Loader, Saver, Shape};
use crate::kernel::save::sharing::Values;
use crate::{Capture, Result};

/// It keeps a loop that has been changed from reading a range's two ends as two items.
const REST: &str = "rest";

pub(super) fn save_rest<T: Capture>(rest: &[T], saver: &mut Saver) -> Result<Data> {
    let items = rest.iter().map(|item| item.save(saver)).collect::<Result<_>>()?;
    Ok(Data::tagged(REST, Data::List(items)))
}

pub(super) fn load_rest<List: Capture>(data: &Data, loader: &mut Loader) -> Result<List> {
    List::load(data.untag(REST).ok_or_else(|| data.mismatch("the rest of a list"))?, loader)
}

pub(super) fn rest_shape<T: Capture>(loader: &mut Loader) -> Shape {
    Shape::record(&[(REST, Shape::list::<T>(loader))])
}

impl<T: Capture> Capture for vec::IntoIter<T> {
    fn copy(&self) -> Result<Self> {
        self.as_slice().iter().map(T::copy).collect::<Result<Vec<_>>>().map(Vec::into_iter)
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        all_match(self.as_slice().iter(), copy.as_slice().iter())
    }

    #[inline]
    fn __copy_with(&self, copier: &mut crate::capture::Copier) -> Result<Self> {
        copier.items::<Values<T>>(self.as_slice().iter()).map(Vec::into_iter)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        save_rest(self.as_slice(), saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        load_rest::<Vec<T>>(data, loader).map(Vec::into_iter)
    }

    fn __shape(loader: &mut Loader) -> Shape {
        rest_shape::<T>(loader)
    }

    fn __find_signals(&self, found: &mut HeldSignals) {
        found.find_in(self.as_slice());
    }
}

impl<T: Capture + Sync> Capture for slice::Iter<'static, T> {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        std::ptr::eq(self.as_slice(), copy.as_slice())
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        save_rest(self.as_slice(), saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        load_rest::<&[T]>(data, loader).map(<[T]>::iter)
    }

    fn __shape(loader: &mut Loader) -> Shape {
        rest_shape::<T>(loader)
    }
}

impl<T: Capture + Clone> Capture for Repeat<T> {
    fn copy(&self) -> Result<Self> {
        repeated(self).copy().map(repeat)
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        repeated(self).matches_copy(&repeated(copy))
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        repeated(self).save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        T::load(data, loader).map(repeat)
    }

    fn __shape(loader: &mut Loader) -> Shape {
        T::__shape(loader)
    }
}

fn repeated<T: Clone>(items: &Repeat<T>) -> T {
    items.clone().next().unwrap_or_else(|| super::stuck())
}

/// An array's iterator with `rest` still to come. The places before that are filled, and passed.
fn array_with<T: Capture, const N: usize>(rest: &[T]) -> Result<array::IntoIter<T, N>> {
    if rest.is_empty() {
        return Ok(array::IntoIter::default());
    }
    let passed = N - rest.len();
    let items: [_; N] = array::from_fn(|index| rest[index.saturating_sub(passed)].copy());
    if let Some(Err(error)) = items.iter().find(|item| item.is_err()) {
        return Err(error.clone());
    }
    let mut items = items.map(|item| item.unwrap_or_else(|_| super::stuck())).into_iter();
    items.by_ref().take(passed).for_each(drop);
    Ok(items)
}

impl<T: Capture, const N: usize> Capture for array::IntoIter<T, N> {
    fn copy(&self) -> Result<Self> {
        array_with(self.as_slice())
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        all_match(self.as_slice().iter(), copy.as_slice().iter())
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        save_rest(self.as_slice(), saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let rest: Vec<T> = load_rest(data, loader)?;
        if rest.len() > N {
            return Err(data.mismatch(format_args!("at most {N} items")));
        }
        array_with(&rest)
    }

    fn __shape(loader: &mut Loader) -> Shape {
        rest_shape::<T>(loader)
    }

    fn __find_signals(&self, found: &mut HeldSignals) {
        found.find_in(self.as_slice());
    }
}

/// A collection whose own iterator cannot be looked into.
pub trait Opaque: IntoIterator {}
impl<T> Opaque for VecDeque<T> {}
impl<T> Opaque for LinkedList<T> {}
impl<T> Opaque for BinaryHeap<T> {}
impl<T> Opaque for BTreeSet<T> {}
impl<T, S> Opaque for HashSet<T, S> {}
impl<K, V> Opaque for BTreeMap<K, V> {}
impl<K, V, S> Opaque for HashMap<K, V, S> {}

pub struct IfOpaque<T>(Otherwise, PhantomData<fn(T)>);
pub struct Otherwise;

#[inline(always)]
pub fn probe<T>(_: &T) -> IfOpaque<T> {
    IfOpaque(Otherwise, PhantomData)
}

impl<T: Opaque> IfOpaque<T> {
    pub fn items(&self, collection: T) -> Vec<T::Item> {
        collection.into_iter().collect()
    }
}

impl<T> Deref for IfOpaque<T> {
    type Target = Otherwise;

    #[inline(always)]
    fn deref(&self) -> &Otherwise {
        &self.0
    }
}

impl Otherwise {
    #[inline(always)]
    pub fn items<T>(&self, items: T) -> T {
        items
    }
}

#[inline(always)]
pub fn owned<T>(state: T) -> T
where
    T: 'static, // IGX-2215: add `.collect::<Vec<_>>()`, and derive `Clone` for the items
{
    state
}

#[diagnostic::on_unimplemented(
    message = "IGX-2206: this moves a `{Self}` out of a variable that is still in scope at a yield",
    label = "the loop would go over a clone of it, but it is not `Clone`",
    note = "derive `Clone`; or take the variable apart first: `let Wave {{ spawns, pause }} = wave;`"
)]
pub trait MovedField: Sized {
    fn cloned(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Clone> MovedField for T {
    fn cloned(&self) -> T {
        self.clone()
    }
}

/// What a loop over a field of a variable goes over.
pub fn field<T: MovedField>(field: &T) -> T {
    field.cloned()
}
