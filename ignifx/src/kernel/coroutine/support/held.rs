//! The slots that hold locals, each typed with whether it can be captured.
//!
//! The macro sees no types, so those parameters are inferred after the body, by method probing.

use std::any::type_name;
use std::marker::PhantomData;
use std::ops::Deref;

use super::classes::{Class, DropKind};
use super::description::Description;
use crate::capture::{Copier, Data, HeldSignals, Loader, Reader, Saver, Shape};
use crate::kernel::error::panics::drop_contained;
use crate::kernel::save::coroutines::obstacles;
use crate::{Capture, Code, Error, Result};

/// For a type that is [`Capture`].
pub struct Captured;
/// For any other.
pub struct Refused;

/// [`Capture`], or the lack of it.
pub trait Capturability<T>: 'static {
    const IS_CAPTURED: bool;

    fn copy(value: &T, copier: &mut Copier) -> Result<T>;
    fn matches(value: &T, copy: &T) -> bool;
    fn pack(value: &T, saver: &mut Saver) -> Result;
    fn load(data: &Data, loader: &mut Loader) -> Result<T>;
    fn find_signals(_value: &T, _found: &mut HeldSignals) {}

    fn shape(_: &mut Loader) -> Shape {
        Shape::Opaque(None)
    }

    fn reader() -> Reader {
        Reader { shape: Self::shape, load: |data, loader| Self::load(data, loader).map(drop) }
    }
}

impl<T: Capture> Capturability<T> for Captured {
    const IS_CAPTURED: bool = true;

    #[inline(always)]
    fn copy(value: &T, copier: &mut Copier) -> Result<T> {
        value.__copy_with(copier)
    }

    #[inline]
    fn matches(value: &T, copy: &T) -> bool {
        value.matches_copy(copy)
    }

    #[inline]
    fn pack(value: &T, saver: &mut Saver) -> Result {
        value.__pack(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<T> {
        T::load(data, loader)
    }

    fn find_signals(value: &T, found: &mut HeldSignals) {
        found.find_in([value]);
    }

    fn shape(loader: &mut Loader) -> Shape {
        T::__shape(loader)
    }
}

impl<T> Capturability<T> for Refused {
    const IS_CAPTURED: bool = false;

    fn matches(_: &T, _: &T) -> bool {
        false
    }

    fn copy(_: &T, _: &mut Copier) -> Result<T> {
        Err(refusal(type_name::<T>()))
    }

    fn pack(_: &T, _: &mut Saver) -> Result {
        Err(refusal(type_name::<T>()))
    }

    fn load(_: &Data, _: &mut Loader) -> Result<T> {
        Err(refusal(type_name::<T>()))
    }
}

#[cold]
fn refusal(type_name: &str) -> Error {
    let message = format!("`{}` is not `Capture`", obstacles::short(type_name));
    Error::new(Code::NOT_CAPTURED, message)
}

pub struct IfCapture<T>(IfNotCapture, PhantomData<T>);
pub struct IfNotCapture;

impl<T: Capture> IfCapture<T> {
    pub fn capturability(&self) -> Captured {
        Captured
    }
}

impl<T> Deref for IfCapture<T> {
    type Target = IfNotCapture;

    fn deref(&self) -> &IfNotCapture {
        &self.0
    }
}

impl IfNotCapture {
    pub fn capturability(&self) -> Refused {
        Refused
    }
}

/// What is known of the type in a slot.
#[derive(Clone, Copy)]
pub struct Facts {
    pub type_name: &'static str,
    pub is_captured: bool,
    /// Whether a value that is not used again is still kept here, for the sake of its destructor.
    pub is_kept: bool,
    /// Whether such a value can be kept for a later build.
    pub is_spare: bool,
    /// Of a wait: see `Suspended::needs_restore`.
    pub needs_restore: bool,
    pub reader: Reader,
}

/// The slot of a local. `C` is its `Capturability`, and `K` its [`DropKind`].
/// They are `?Sized` to spare the compiler a bound that it could not settle until after the body.
pub struct Held<T, C: ?Sized, K: ?Sized> {
    pub value: Option<T>,
    drop_kinds: PhantomData<fn(&C, &K)>,
}

impl<T, C: ?Sized, K: ?Sized> Held<T, C, K> {
    #[inline(always)]
    pub fn new(value: Option<T>) -> Self {
        Self { value, drop_kinds: PhantomData }
    }

    pub fn probe(&self) -> IfCapture<T> {
        super::stuck()
    }
}

impl<T, C, K> Held<T, C, K> {
    pub fn is(&self, _: C, _: K) {}
}

impl<T, C: ?Sized, K: ?Sized> Drop for Held<T, C, K> {
    #[inline]
    fn drop(&mut self) {
        if std::mem::needs_drop::<T>()
            && let Some(value) = self.value.take()
        {
            drop_contained(value);
        }
    }
}

impl<T, V> Class<T, V> {
    pub fn drop_kind(&self) -> V {
        super::stuck()
    }
}

/// The slot of an argument, and one with its first value, from which a coroutine that has changed
/// can start over. That is kept only where the copy cannot be noticed.
#[inline(always)]
pub fn argument<T, C: Capturability<T>, K>(value: Option<T>) -> [Held<T, C, K>; 2] {
    let first = value.as_ref().filter(|it| C::IS_CAPTURED && is_inert::<T, C>(it));
    let first = first.and_then(|value| C::copy(value, &mut Copier::whole()).ok());
    [Held::new(value), Held::new(first)]
}

#[inline(always)]
fn is_inert<T, C: Capturability<T>>(value: &T) -> bool {
    let mut found = HeldSignals::default();
    C::find_signals(value, &mut found);
    !found.has_destructor
}

/// The value for a repeated `let` or wait to read. The load has made sure that there is one.
pub fn duplicate<T, C: Capturability<T>, K: ?Sized>(held: &Held<T, C, K>) -> Option<T> {
    C::copy(held.value.as_ref()?, &mut Copier::whole()).ok()
}

/// A [`Held`] with its types erased.
pub trait AnySlot {
    fn facts(&self) -> Facts;
    fn is_empty(&self) -> bool;
    fn find_signals(&self, found: &mut HeldSignals);
    /// It must not be empty.
    fn pack(&self, saver: &mut Saver) -> Result;
    fn load(&mut self, data: &Data, loader: &mut Loader) -> Result;
    /// Loads the first value of an argument, if it fits and may be [kept](argument).
    fn load_first(&mut self, data: &Data, loader: &mut Loader);
    fn clear(&mut self);
}

impl<T: 'static, C: Capturability<T>, K: DropKind> AnySlot for Held<T, C, K> {
    fn facts(&self) -> Facts {
        Facts {
            type_name: type_name::<T>(),
            is_captured: C::IS_CAPTURED,
            is_kept: K::IS_KEPT,
            is_spare: K::IS_SPARE,
            needs_restore: false,
            reader: C::reader(),
        }
    }

    fn is_empty(&self) -> bool {
        self.value.is_none()
    }

    fn find_signals(&self, found: &mut HeldSignals) {
        self.value.iter().for_each(|value| C::find_signals(value, found));
    }

    fn pack(&self, saver: &mut Saver) -> Result {
        C::pack(self.value.as_ref().ok_or_else(obstacles::running)?, saver)
    }

    fn load(&mut self, data: &Data, loader: &mut Loader) -> Result {
        self.value = Some(C::load(data, loader)?);
        Ok(())
    }

    fn load_first(&mut self, data: &Data, loader: &mut Loader) {
        self.value = C::load(data, loader).ok().filter(is_inert::<T, C>);
    }

    fn clear(&mut self) {
        self.value = None;
    }
}

/// The progress of copying a coroutine's slots.
pub struct Walk {
    description: &'static Description,
    counter: u32,
    /// How many slots are still to come, which numbers the next.
    left: usize,
}

impl Walk {
    #[inline(always)]
    pub(super) fn new(description: &'static Description, counter: u32) -> Self {
        Self { description, counter, left: description.locals.len() + description.arguments }
    }

    /// Whether a copy can do without the value in the present slot.
    #[inline]
    fn can_omit<K: DropKind>(&self) -> bool {
        !K::IS_KEPT && !self.description.stops[self.counter as usize].uses(self.left)
    }
}

/// A tree of tuples whose leaves are the slots, the last declared first.
pub trait Slots: super::slot::Tree + Sized + 'static {
    fn copy(&self, walk: &mut Walk, copier: &mut Copier) -> Result<Self>;
    fn matches(&self, copy: &Self, walk: &mut Walk) -> bool;
    fn leaf(&self, index: u32) -> &dyn AnySlot;
    fn leaf_mut(&mut self, index: u32) -> &mut dyn AnySlot;
}

/// The locals in order of declaration, and then the first values of the arguments.
pub trait AnySlots {
    fn count(&self) -> usize;
    fn slot(&self, index: usize) -> &dyn AnySlot;
    fn slot_mut(&mut self, index: usize) -> &mut dyn AnySlot;

    fn clear_all(&mut self) {
        (0..self.count()).for_each(|index| self.slot_mut(index).clear());
    }
}

impl dyn AnySlots + '_ {
    pub(in crate::kernel) fn iter(&self) -> impl Iterator<Item = &dyn AnySlot> {
        (0..self.count()).map(|index| self.slot(index))
    }
}

impl<L: Slots> AnySlots for L {
    #[inline]
    fn count(&self) -> usize {
        L::COUNT as usize
    }

    #[inline]
    fn slot(&self, index: usize) -> &dyn AnySlot {
        self.leaf(L::COUNT - 1 - index as u32)
    }

    #[inline]
    fn slot_mut(&mut self, index: usize) -> &mut dyn AnySlot {
        self.leaf_mut(L::COUNT - 1 - index as u32)
    }
}

impl<T: 'static, C: Capturability<T>, K: DropKind + 'static> Slots for Held<T, C, K> {
    #[inline]
    fn matches(&self, copy: &Self, walk: &mut Walk) -> bool {
        walk.left -= 1;
        match (&self.value, &copy.value) {
            (Some(value), Some(copy)) => C::matches(value, copy),
            (Some(_), None) => !C::IS_CAPTURED && walk.can_omit::<K>(),
            (None, copy) => copy.is_none(),
        }
    }

    #[inline]
    fn copy(&self, walk: &mut Walk, copier: &mut Copier) -> Result<Self> {
        walk.left -= 1;
        let Walk { description, counter, left: local } = *walk;
        match &self.value {
            Some(value) if C::IS_CAPTURED => match C::copy(value, copier) {
                Ok(copy) => Ok(Self::new(Some(copy))),
                Err(error) => Err(obstacles::within_local(description, counter, local, error)),
            },
            Some(_) if !walk.can_omit::<K>() => {
                Err(obstacles::local(description, counter, local, type_name::<T>()))
            }
            _ => Ok(Self::new(None)),
        }
    }

    #[inline]
    fn leaf(&self, _: u32) -> &dyn AnySlot {
        self
    }

    #[inline]
    fn leaf_mut(&mut self, _: u32) -> &mut dyn AnySlot {
        self
    }
}

macro_rules! trees {
    ($(($($branch:ident $index:tt)*))*) => {$(
        #[allow(unused_variables)]
        impl<$($branch: Slots),*> Slots for ($($branch,)*) {
            #[inline]
            fn copy(&self, walk: &mut Walk, copier: &mut Copier) -> Result<Self> {
                Ok(($(self.$index.copy(walk, copier)?,)*))
            }

            #[inline]
            fn matches(&self, copy: &Self, walk: &mut Walk) -> bool {
                true $(&& self.$index.matches(&copy.$index, walk))*
            }

            #[inline]
            fn leaf(&self, index: u32) -> &dyn AnySlot {
                $(let Some(index) = index.checked_sub($branch::COUNT) else {
                    return self.$index.leaf(index);
                };)*
                super::stuck()
            }

            #[inline]
            fn leaf_mut(&mut self, index: u32) -> &mut dyn AnySlot {
                $(let Some(index) = index.checked_sub($branch::COUNT) else {
                    return self.$index.leaf_mut(index);
                };)*
                super::stuck()
            }
        }
    )*};
}

/// Calls a macro with the fields of each size of tuple.
macro_rules! for_tuples {
    ($implement:ident) => {
        $implement! {
            ()
            (A 0)
            (A 0 B 1)
            (A 0 B 1 C 2)
            (A 0 B 1 C 2 D 3)
            (A 0 B 1 C 2 D 3 E 4)
            (A 0 B 1 C 2 D 3 E 4 F 5)
            (A 0 B 1 C 2 D 3 E 4 F 5 G 6)
            (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
        }
    };
}
pub(super) use for_tuples;

for_tuples!(trees);
