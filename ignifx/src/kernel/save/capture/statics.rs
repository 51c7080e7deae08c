//! [`Capture`] for references to constants. They are saved by value, and a load leaks each distinct
//! value once.

use std::any::{Any, TypeId};
use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Capture, Data, Loader, Saver, Shape};
use crate::Result;

fn leaked<T: Capture>(data: &Data, loader: &mut Loader) -> Result<&'static T> {
    type Leaked = FxHashMap<(TypeId, String), &'static dyn Any>;
    thread_local!(static LEAKED: RefCell<Leaked> = RefCell::default());
    let key = (TypeId::of::<T>(), format!("{data:?}"));
    let value = T::load(data, loader)?;
    if let Some(known) = LEAKED.with_borrow(|leaked| leaked.get(&key).copied()?.downcast_ref()) {
        return Ok(known);
    }
    let value = &*Box::leak(Box::new(value));
    LEAKED.with_borrow_mut(|leaked| leaked.insert(key, value));
    Ok(value)
}

// `Sync` keeps out cells, whose changes a snapshot would share.
impl<T: Capture + Sync> Capture for &'static T {
    fn copy(&self) -> Result<Self> {
        Ok(self)
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        std::ptr::eq(*self, *copy)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        T::save(self, saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        leaked(data, loader)
    }

    fn __shape(loader: &mut Loader) -> Shape {
        T::__shape(loader)
    }
}

impl<T: Capture + Sync> Capture for &'static [T] {
    fn copy(&self) -> Result<Self> {
        Ok(self)
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        std::ptr::eq(*self, *copy)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        self.iter().map(|item| T::save(item, saver)).collect::<Result<_>>().map(Data::List)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        leaked(data, loader).map(Vec::as_slice)
    }

    fn __shape(loader: &mut Loader) -> Shape {
        Shape::list::<T>(loader)
    }
}
