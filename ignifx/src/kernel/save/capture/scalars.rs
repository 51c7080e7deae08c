//! [`Capture`] for numbers, text and other values that hold no further ones.

use std::borrow::Cow;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::marker::PhantomData;
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Capture, Data, Loader, Saver, Shape};
use crate::schema::Field;
use crate::{Code, Error, Result};

/// Bytes that are saved as one value, where a `Vec<u8>` would be a list of numbers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
#[expect(clippy::exhaustive_structs, reason = "it only wraps the bytes")]
pub struct Bytes(#[serde(with = "serde_bytes")] pub Vec<u8>);

/// Implements `Capture` for types whose copy is their clone, from the bodies of `save` and `load`.
/// `examples` are those of a [`Shape::Scalar`], and `pack` is a quicker way to write it.
macro_rules! plain {
    ($($type:ty $(where [$($generics:tt)*])?:
        |$value:pat_param, $saver:pat_param| $save:expr,
        |$data:pat_param, $loader:pat_param| $load:expr
        $(, examples: $examples:expr)?
        $(, pack: |$packed:pat_param, $into:pat_param| $pack:expr)?;
    )*) => {$(
        impl $(<$($generics)*>)? Capture for $type {
            #[inline]
            fn copy(&self) -> Result<Self> {
                Ok(Clone::clone(self))
            }

            #[inline]
            fn matches_copy(&self, copy: &Self) -> bool {
                $crate::kernel::save::sharing::Leaf::matches(self, copy)
            }

            #[inline]
            fn __copy_with(&self, copier: &mut $crate::capture::Copier) -> Result<Self> {
                $crate::kernel::save::sharing::Leaf::copy_with(self, copier)
            }

            fn save(&self, $saver: &mut Saver) -> Result<Data> {
                let $value = self;
                $save
            }

            #[inline]
            fn load($data: &Data, $loader: &mut Loader) -> Result<Self> {
                $load
            }

            $(#[inline]
            fn __pack(&self, $into: &mut Saver) -> Result {
                let $packed = self;
                $pack
            })?

            $(fn __shape(loader: &mut Loader) -> Shape {
                Shape::named::<Self>(loader, |_| Shape::Scalar($examples.into()))
            })?
        }
    )*};
}
pub(super) use plain;

macro_rules! whole_numbers {
    ($($type:ty)*) => {$(
        plain! {
            $type: |value, _| Ok(save_whole(*value)), |data, _| load_whole(data, stringify!($type)),
                examples: [1, <$type>::MIN, <$type>::MAX].map(save_whole),
                pack: |value, saver| match size_of::<$type>() {
                    ..=8 => saver.packer.int(*value as i128),
                    _ => saver.packer.data(&save_whole(*value)),
                };
        }
        capture_as! {
            NonZero<$type> => $type: |value| value.get(), |read| Self::new(read);
        }
    )*};
}

whole_numbers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

fn save_whole<T: Copy + TryInto<i64> + TryInto<u64> + ToString>(value: T) -> Data {
    let signed = TryInto::<i64>::try_into(value).map(i128::from).ok();
    let narrow = signed.or_else(|| TryInto::<u64>::try_into(value).map(i128::from).ok());
    narrow.map_or_else(|| Data::tagged("$wide", Data::Text(value.to_string().into())), Data::Int)
}

#[inline]
fn load_whole<T: TryFrom<i128> + std::str::FromStr>(data: &Data, name: &str) -> Result<T> {
    match *data {
        Data::Int(whole) if let Ok(value) = T::try_from(whole) => Ok(value),
        _ => convert_whole(data, name),
    }
}

/// A field may have been a float when it was saved.
#[cold]
fn convert_whole<T: TryFrom<i128> + std::str::FromStr>(data: &Data, name: &str) -> Result<T> {
    let exact = |float: f64| (float.fract() == 0.0).then_some(float as i128);
    let whole = match *data {
        Data::F32(float) => exact(float.into()),
        Data::F64(float) => exact(float),
        _ => None,
    };
    let wide = || data.untag("$wide")?.text().ok()?.parse().ok();
    let value = whole.and_then(|whole| T::try_from(whole).ok()).or_else(wide);
    value.ok_or_else(|| data.mismatch(format_args!("a whole number that fits `{name}`")))
}

/// Which NaN a calculation gives depends on the processor.
macro_rules! one_nan {
    ($type:ident, $value:expr) => {
        if $value.is_nan() { $type::NAN } else { $value }
    };
}

macro_rules! floats {
    ($($type:ident $variant:ident),*) => {plain! {$(
        $type: |it, _| Ok(Data::$variant(one_nan!($type, *it))), |data, _| {
            match *data {
                Data::F32(float) => Ok(float as $type),
                Data::F64(float) if float.is_finite() && !(float as $type).is_finite() => {
                    Err(data.mismatch(concat!("a number that fits `", stringify!($type), "`")))
                }
                Data::F64(float) => Ok(float as $type),
                Data::Int(whole) => Ok(whole as $type),
                _ => Err(data.mismatch("a number")),
            }
        }, examples: [Data::F32(0.5)], pack: |it, saver| {
            saver.packer.$type(one_nan!($type, *it));
            Ok(())
        };
    )*}};
}

floats!(f32 F32, f64 F64);

macro_rules! texts {
    ($($type:ty),*) => {plain! {$(
        $type: |it, _| Ok(Data::Text(it.to_string().into())), |data, _| data.text().map(Self::from),
            examples: [Data::Text("text".into())], pack: |it, saver| saver.packer.text(it);
    )*}};
}

texts!(String, Box<str>, Rc<str>, Arc<str>, SmolStr);

plain! {
    (): |_, _| Ok(Data::Null), |data, _| match data {
        Data::Null => Ok(()),
        _ => Err(data.mismatch("nothing")),
    };
    bool: |it, _| Ok(Data::Bool(*it)), |data, _| match data {
        Data::Bool(value) => Ok(*value),
        _ => Err(data.mismatch("`true` or `false`")),
    }, pack: |it, saver| {
        saver.packer.bool(*it);
        Ok(())
    };
    Bytes: |it, _| Ok(Data::Bytes(it.0.clone())), |data, _| match data {
        Data::Bytes(bytes) => Ok(Self(bytes.clone())),
        _ => Err(data.mismatch("bytes")),
    };
    Cow<'static, str>: |it, _| Ok(Data::Text(it.clone())), |data, _| Ok(data.text()?.to_owned().into()),
        examples: [Data::Text("text".into())];
    &'static str: |it, _| Ok(Data::Text(Cow::Borrowed(it))), |data, _| data.text().map(intern),
        examples: [Data::Text("text".into())];
    Data: |it, _| Ok(it.clone()), |data, _| Ok(data.clone()),
        pack: |it, saver| saver.packer.data(it);
    PhantomData<T> where [T: ?Sized + 'static]: |_, _| Ok(Data::Null), |_, _| Ok(Self);
}

/// Makes a `&'static str`, by leaking each distinct text once.
pub(in crate::kernel) fn intern(text: &str) -> &'static str {
    thread_local!(static LEAKED: RefCell<FxHashSet<&'static str>> = RefCell::default());
    LEAKED.with_borrow_mut(|leaked| {
        leaked.get(text).copied().unwrap_or_else(|| {
            let text: &'static str = Box::leak(text.into());
            leaked.insert(text);
            text
        })
    })
}

capture_as! {
    char => String: |value| value.to_string(), |read| read.parse::<char>().ok();
    Ordering => i8: |value| (*value as i8), |read| read.cmp(&0);
    Code => u16: |value| value.number(), |read| Self::new(read);
    Error => (Code, String): |value| (value.code(), value.message().to_owned()), |read| {
        Self::new(read.0, read.1)
    };
}

plain! {
    Duration: |it, saver| (it.as_secs(), it.subsec_nanos()).save(saver), |data, loader| {
        let duration = match *data {
            // The field may have been a number of seconds, which is what a migration writes too.
            Data::F32(seconds) => Self::from_value(seconds.into()).ok(),
            Data::F64(_) | Data::Int(_) => Self::from_value(f64::load(data, loader)?.into()).ok(),
            _ => {
                let (secs, nanos): (_, u32) = data.load_pair(["secs", "nanos"], loader)?;
                Self::from_secs(secs).checked_add(Self::from_nanos(nanos.into()))
            }
        };
        duration.ok_or_else(|| data.mismatch("a Duration"))
    };
}

macro_rules! inclusive_ranges {
    ($($type:ty)*) => {plain! {$(
        RangeInclusive<$type>: |it, saver| (*it.start(), *it.end()).save(saver), |data, loader| {
            data.load_pair(["start", "end"], loader).map(|(start, end)| start..=end)
        };
    )*}};
}

inclusive_ranges!(f32 f64 Duration);

// The third value says that a loop has taken the last item, which the two ends do not show.
macro_rules! countable_ranges {
    ($($type:ty)*) => {plain! {$(
        RangeInclusive<$type>:
            |it, saver| (*it.start(), *it.end(), it.is_empty()).save(saver),
            |data, loader| {
                let (start, end, is_used_up) = match data.items() {
                    Ok([_, _, _]) => Capture::load(data, loader)?,
                    _ => data.load_pair(["start", "end"], loader).map(|it| (it.0, it.1, false))?,
                };
                let mut range: Self = start..=end;
                if is_used_up {
                    range.next();
                }
                Ok(range)
            };
    )*}};
}

countable_ranges!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize char);

impl Capture for PathBuf {
    fn matches_copy(&self, copy: &Self) -> bool {
        self.as_os_str() == copy.as_os_str()
    }

    fn copy(&self) -> Result<Self> {
        self.to_str().map(Self::from).ok_or_else(|| {
            Error::new(Code::NOT_CAPTURED, format!("the path {} is not UTF-8", self.display()))
        })
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        self.copy()?.display().to_string().save(saver)
    }

    fn load(data: &Data, _: &mut Loader) -> Result<Self> {
        data.text().map(Self::from)
    }
}

impl Capture for std::convert::Infallible {
    fn copy(&self) -> Result<Self> {
        match *self {}
    }

    fn save(&self, _: &mut Saver) -> Result<Data> {
        match *self {}
    }

    fn load(data: &Data, _: &mut Loader) -> Result<Self> {
        Err(data.mismatch("no value at all"))
    }
}
