//! Asks whether a type has a trait, without requiring it.
//!
//! `Probe::<T>::ITEM` is the inherent item where `T` meets that impl's bounds, and otherwise the one
//! from [`Fallback`].

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;

use ignifx_format::Integer;

use super::callbacks::Callable;
use super::{Functions, ReloadHook, Siblings, is_integer_outside, is_outside};
use crate::assets::AssetCodec;
use crate::capture::Copier;
use crate::capture::{Capture, RecordReader, RecordWriter};
use crate::kernel::world::{Call, Local, LocalScript, Transform};
use crate::schema::{Kind, Range};
use crate::{Callbacks, Component, ComponentRef, ComponentType, Ctx, Result};

pub struct Probe<T>(PhantomData<T>);

pub trait Fallback {
    const SEEN: Callbacks = Callbacks::empty();
    const CALLBACKS: Callbacks = Callbacks::empty();
    const LOCAL_CALLBACKS: Callbacks = Callbacks::empty();
    const TARGET_ID: Option<&'static str> = None;
    const TARGET_IS_NO_TRAIT: bool = false;
    const TARGET_IS_COMPONENT: bool = false;
    const STARTS_AT_ZERO: bool = false;
    const NUMBER: NotANumber = NotANumber;
    const IS_CAPTURED: bool = false;
    const HAS_DESTRUCTOR: bool = false;
    const ON_HOT_RELOAD: Option<ReloadHook> = None;
    const SIBLINGS: Siblings = &[];
    const WITH_SIBLINGS: Callbacks = Callbacks::empty();
    const COMPONENT_TYPE: Option<fn() -> ComponentType> = None;
    const ASSET_CODEC: Option<AssetCodec> = None;

    #[inline(always)]
    fn invoke<T>(_: &mut T, _: &mut Ctx, _: Call<'_>) -> Result {
        Ok(())
    }

    #[inline(always)]
    fn invoke_local<T>(_: &mut T, _: &mut Transform, _: Call<'_>) -> Result {
        Ok(())
    }

    fn as_local<T>(_: &mut T) -> Option<LocalScript<'_>> {
        None
    }

    fn local_script<T: Local>(this: &mut T) -> LocalScript<'_> {
        LocalScript::Pinned(this)
    }

    fn functions(_: &mut Functions) {}

    fn own_default<T>() -> Option<T> {
        None
    }

    fn copy_or<T>(_: &T, _: &mut Copier, fresh: impl FnOnce() -> T) -> Result<T> {
        Ok(fresh())
    }

    fn matches<T>(_: &T, _: &T) -> bool {
        true
    }

    fn put<T>(_: &mut RecordWriter<'_>, _: &'static str, _: &T) {}

    fn fill<T>(_: &mut RecordReader<'_, '_>, _: &[&'static str], _: &mut T) {}
}

impl<T> Fallback for Probe<T> {}

impl<T: Callable + 'static> Probe<T> {
    pub const ON_HOT_RELOAD: Option<ReloadHook> = <T as Callable>::ON_HOT_RELOAD;
    pub const SEEN: Callbacks = <T as Callable>::SEEN;
    pub const SIBLINGS: Siblings = <T as Callable>::SIBLINGS;
    pub const WITH_SIBLINGS: Callbacks = <T as Callable>::WITH_SIBLINGS;
    pub const CALLBACKS: Callbacks = <T as Callable>::CALLBACKS;
    pub const LOCAL_CALLBACKS: Callbacks = <T as Callable>::LOCAL_CALLBACKS;

    #[inline(always)]
    pub fn invoke(this: &mut T, cx: &mut Ctx, call: Call<'_>) -> Result {
        Callable::invoke(this, cx, call)
    }

    pub fn functions(list: &mut Functions) {
        T::functions(list);
    }

    #[inline(always)]
    pub fn invoke_local(this: &mut T, transform: &mut Transform, call: Call<'_>) -> Result {
        Callable::invoke_local(this, transform, call)
    }

    #[inline]
    pub fn as_local(this: &mut T) -> Option<LocalScript<'_>> {
        Callable::as_local(this)
    }
}

impl<T: Component> Probe<T> {
    pub const COMPONENT_TYPE: Option<fn() -> ComponentType> = Some(ComponentType::of::<T>);
}

#[expect(drop_bounds, reason = "it asks for a type's own impl, and not for drop glue")]
impl<T: Drop> Probe<T> {
    pub const HAS_DESTRUCTOR: bool = true;
}

impl<T: Local + Send> Probe<T> {
    #[inline]
    pub fn local_script(this: &mut T) -> LocalScript<'_> {
        LocalScript::Send(this)
    }
}

impl<T: Capture> Probe<T> {
    pub const IS_CAPTURED: bool = true;

    #[inline]
    pub fn copy_or(value: &T, copier: &mut Copier, _: impl FnOnce() -> T) -> Result<T> {
        value.__copy_with(copier)
    }

    #[inline]
    pub fn matches(value: &T, copy: &T) -> bool {
        value.matches_copy(copy)
    }

    #[inline]
    pub fn put(record: &mut RecordWriter<'_>, key: &'static str, value: &T) {
        record.put(key, value, T::__pack);
    }

    pub fn fill(record: &mut RecordReader<'_, '_>, keys: &[&'static str], field: &mut T) {
        record.fill(keys, field, T::load, |_, loader| T::__shape(loader));
    }
}

impl<T: Capture + Send + Sync> Probe<T> {
    pub const ASSET_CODEC: Option<AssetCodec> = Some(AssetCodec::of::<T>());
}

impl<T: Default> Probe<T> {
    pub fn own_default() -> Option<T> {
        Some(T::default())
    }
}

/// A component's type id. It is apart from `INFO`, so that a schema can name its own type's.
pub trait Identified {
    const TYPE_ID: &'static str;
}

/// A field type that holds references to components.
pub trait Refers {
    type Target: ?Sized;
}

impl<T: Refers<Target: Identified>> Probe<T> {
    pub const TARGET_ID: Option<&'static str> = Some(T::Target::TYPE_ID);
}

impl<T: Refers<Target: Sized>> Probe<T> {
    pub const TARGET_IS_NO_TRAIT: bool = true;
}

impl<T: Refers<Target: Component>> Probe<T> {
    pub const TARGET_IS_COMPONENT: bool = true;
}

impl<T: ?Sized> Refers for ComponentRef<T> {
    type Target = T;
}

macro_rules! containers_refer {
    ($([$($extra:tt)*] $container:ty),*) => {$(
        impl<T: Refers, $($extra)*> Refers for $container {
            type Target = T::Target;
        }
    )*};
}

containers_refer!(
    [] Option<T>, [] Box<T>, [] Vec<T>, [] VecDeque<T>, [const N: usize] [T; N],
    [K] BTreeMap<K, T>, [K, S] HashMap<K, T, S>, [S] HashSet<T, S>
);

/// Checks a constant of type `T` against a range. Const code cannot call a trait's method, so each
/// number type has its own.
pub struct Number<T>(PhantomData<T>);

pub struct NotANumber;

impl NotANumber {
    pub const fn is_outside<T>(self, _: &T, _: &Kind, _: Range) -> bool {
        false
    }
}

macro_rules! numbers {
    ($is_outside:ident($convert:path): $($type:ty),*) => {$(
        impl Probe<$type> {
            pub const STARTS_AT_ZERO: bool = true;
            pub const NUMBER: Number<$type> = Number(PhantomData);
        }

        impl Probe<Option<$type>> {
            pub const NUMBER: Number<Option<$type>> = Number(PhantomData);
        }

        impl<const N: usize> Probe<[$type; N]> {
            pub const STARTS_AT_ZERO: bool = N > 0;
            pub const NUMBER: Number<[$type; N]> = Number(PhantomData);
        }

        impl<const N: usize> Number<[$type; N]> {
            pub const fn is_outside(self, numbers: &[$type; N], kind: &Kind, range: Range) -> bool {
                let mut index = 0;
                while index < N && !$is_outside($convert(numbers[index] as _), kind, range) {
                    index += 1;
                }
                index < N
            }
        }

        impl Number<$type> {
            pub const fn is_outside(self, number: &$type, kind: &Kind, range: Range) -> bool {
                $is_outside($convert(*number as _), kind, range)
            }
        }

        impl Number<Option<$type>> {
            pub const fn is_outside(self, number: &Option<$type>, kind: &Kind, range: Range) -> bool {
                matches!(number, Some(number) if $is_outside($convert(*number as _), kind, range))
            }
        }
    )*};
}

numbers!(is_outside(std::convert::identity::<f64>): f32, f64);
numbers!(is_integer_outside(Integer::signed): i8, i16, i32, i64, i128, isize);
numbers!(is_integer_outside(Integer::Unsigned): u8, u16, u32, u64, u128, usize);

/// Other types whose numbers all start at 0, and have the range of their field.
pub trait StartsAtZero {}

impl StartsAtZero for std::time::Duration {}
impl<T> StartsAtZero for std::ops::Range<T> {}
impl<T> StartsAtZero for std::ops::RangeInclusive<T> {}

macro_rules! vectors {
    ($($axis:ty: $($vector:ident)*,)*) => {$($(impl StartsAtZero for glam::$vector {})*)*};
}

integer_vectors!(vectors);

impl<T: StartsAtZero> Probe<T> {
    pub const STARTS_AT_ZERO: bool = true;
}
