//! Comparing and measuring the values that hold no others.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use smol_str::SmolStr;

use super::copier::LARGE;
use super::{Copier, Values};
use crate::capture::{self, Bytes, Data, Serde};
use crate::{ComponentId, ComponentRef, Entity, Result, Scene};

/// What [`Capture`](crate::Capture) needs of a type whose copy is its clone.
pub(in crate::kernel) trait Leaf: Clone {
    fn matches(&self, copy: &Self) -> bool;

    #[inline]
    fn copy_with(&self, _: &mut Copier) -> Result<Self> {
        Ok(self.clone())
    }
}

/// `bytes` is what a value holds on the heap.
macro_rules! leaves {
    ($([$($generics:tt)*] $($type:ty),*: $same:tt $heap:tt;)*) => {$(
        leaves!(@each [$($generics)*] $same $heap $($type),*);
    )*};
    (@each $generics:tt $same:tt $heap:tt $($type:ty),*) => {$(
        leaves!(@one $generics $type, $same $heap);
    )*};
    (@one [$($generics:tt)*] $type:ty, (|$a:pat_param, $b:pat_param| $same:expr) ($(|$it:ident| $bytes:expr)?)) => {
        impl<$($generics)*> Leaf for $type {
            #[inline]
            fn matches(&self, $b: &Self) -> bool {
                let $a = self;
                $same
            }

            $(#[inline]
            fn copy_with(&self, copier: &mut Copier) -> Result<Self> {
                let $it = self;
                copier.count(|| $bytes);
                Ok(self.clone())
            })?
        }
    };
}

leaves! {
    [] i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize: (|a, b| a == b) ();
    [] bool, Duration, &'static str, Entity, ComponentId, Scene: (|a, b| a == b) ();
    [T: ?Sized] ComponentRef<T>: (|a, b| a == b) ();
    [] (): (|_, _| true) ();
    [T: ?Sized] PhantomData<T>: (|_, _| true) ();
    [] f32, f64: (|a, b| a.to_bits() == b.to_bits()) ();
    [] char: (|a, b| a == b) ();
    [T: Leaf + PartialOrd] RangeInclusive<T>:
        (|a, b| a.start().matches(b.start()) && a.end().matches(b.end()) && a.is_empty() == b.is_empty()) ();
    [] Box<str>, Cow<'static, str>: (|a, b| a == b) (|it| it.len());
    [] Rc<str>, Arc<str>: (|a, b| std::ptr::eq(&**a, &**b) || a == b) (|it| it.len());
    [] SmolStr: (|a, b| a == b) (|it| if it.is_heap_allocated() { it.len() } else { 0 });
    [] Data: (|a, b| a == b) (|it| weight(it));
    // Its copy is a clone, which may differ in what serde skips.
    [T: Clone + Serialize] Serde<T>: (|_, _| false) (|it| encode(&it.0).map_or(0, |it| it.len()));
}

impl Leaf for Bytes {
    fn matches(&self, copy: &Self) -> bool {
        self.0 == copy.0
    }

    fn copy_with(&self, copier: &mut Copier) -> Result<Self> {
        copy_bytes(&self.0, copier).map(Self)
    }
}

impl Leaf for String {
    #[inline]
    fn matches(&self, copy: &Self) -> bool {
        self == copy
    }

    #[inline]
    fn copy_with(&self, copier: &mut Copier) -> Result<Self> {
        if copier.is_whole() {
            return Ok(self.clone());
        }
        Ok(Self::from_utf8(copy_bytes(self.as_bytes(), copier)?).expect("they are those of a text"))
    }
}

fn copy_bytes(bytes: &[u8], copier: &mut Copier) -> Result<Vec<u8>> {
    if bytes.len() >= LARGE {
        return copier.items::<Values<u8>>(bytes.iter());
    }
    // It still takes its place among the collections, and may be one that has been left out.
    let mut copy = copier.items::<Values<u8>>([].iter())?;
    copier.count(|| bytes.len());
    copy.extend_from_slice(bytes);
    Ok(copy)
}

fn encode(value: &impl Serialize) -> Option<Vec<u8>> {
    let mut writer = rmp_serde::Serializer::new(Vec::new()).with_struct_map().with_human_readable();
    value.serialize(&mut writer).ok().map(|()| writer.into_inner())
}

pub(in crate::kernel) fn matches_by_serde<T: Serialize>(value: &T, copy: &T) -> bool {
    encode(value).is_some_and(|bytes| Some(bytes) == encode(copy))
}

pub(in crate::kernel) fn copy_by_serde<T: Serialize + DeserializeOwned>(
    value: &T,
    copier: &mut Copier,
) -> Result<T> {
    copier.count(|| encode(value).map_or(0, |it| it.len()));
    capture::copy_by_serde(value)
}

/// About how many bytes the value takes that was saved as `data`.
pub(super) fn weight(data: &Data) -> usize {
    match data {
        Data::Null | Data::Bool(_) => 1,
        Data::F32(_) | Data::Int(_) => 4,
        Data::F64(_) => 8,
        Data::Text(text) => size_of::<String>() + text.len(),
        Data::Bytes(bytes) => size_of::<Vec<u8>>() + bytes.len(),
        Data::List(items) => items.iter().map(weight).sum(),
        Data::Record(fields) => fields.iter().map(|it| weight(&it.1)).sum(),
        Data::Map(entries) => entries.iter().map(|it| weight(&it.0) + weight(&it.1)).sum(),
    }
}
