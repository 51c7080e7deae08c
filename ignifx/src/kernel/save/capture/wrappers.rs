//! [`Capture`] for the types that hold a fixed number of other values.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::num::{Saturating, Wrapping};
use std::ops::{Range, RangeFrom};

use super::record::open_variant;
use super::record_writer::pack_variant;
use super::{Capture, Copier, Data, HeldSignals, Loader, Saver, Shape};
use crate::kernel::error::panics::Contained;
use crate::{Code, Error, Result};

/// `Some(x)` is saved as `x`, so that a field can become optional. This marks the cases in which
/// that would read as another value.
const SOME: &str = "$some";

impl<T: Capture> Capture for Option<T> {
    #[inline]
    fn copy(&self) -> Result<Self> {
        self.as_ref().map(T::copy).transpose()
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        match (self, copy) {
            (Some(value), Some(copy)) => value.matches_copy(copy),
            _ => self.is_none() && copy.is_none(),
        }
    }

    #[inline]
    fn __copy_with(&self, copier: &mut Copier) -> Result<Self> {
        self.as_ref().map(|value| value.__copy_with(copier)).transpose()
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let Some(value) = self else { return Ok(Data::Null) };
        let data = value.save(saver)?;
        let is_ambiguous = data == Data::Null || data.untag(SOME).is_some();
        Ok(if is_ambiguous { Data::tagged(SOME, data) } else { data })
    }

    #[inline]
    fn __pack(&self, saver: &mut Saver) -> Result {
        let start = saver.packer.mark();
        match self {
            Some(value) => value.__pack(saver)?,
            None => saver.packer.null(),
        }
        if self.is_some() && (saver.packer.is_null(start) || saver.packer.is_tagged(start, SOME)) {
            std::hint::cold_path();
            let data = saver.packer.pop(start)?;
            saver.packer.data(&Data::tagged(SOME, data))?;
        }
        Ok(())
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        match data {
            Data::Null => Ok(None),
            _ => T::load(data.untag(SOME).unwrap_or(data), loader).map(Some),
        }
    }

    fn __shape(loader: &mut Loader) -> Shape {
        Shape::Optional(T::__shape(loader).into())
    }

    fn __find_signals(&self, found: &mut HeldSignals) {
        found.find_in(self);
    }
}

impl<T: Capture, E: Capture> Capture for Result<T, E> {
    fn copy(&self) -> Result<Self> {
        self.__copy_with(&mut Copier::whole())
    }

    fn matches_copy(&self, copy: &Self) -> bool {
        match (self, copy) {
            (Ok(value), Ok(copy)) => value.matches_copy(copy),
            (Err(error), Err(copy)) => error.matches_copy(copy),
            _ => false,
        }
    }

    fn __copy_with(&self, copier: &mut Copier) -> Result<Self> {
        match self {
            Ok(value) => value.__copy_with(copier).map(Ok),
            Err(error) => error.__copy_with(copier).map(Err),
        }
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        saver.__unpacked(&mut |saver| self.__pack(saver))
    }

    fn __pack(&self, saver: &mut Saver) -> Result {
        match self {
            Ok(value) => pack_variant("ok", saver, |saver| value.__pack(saver)),
            Err(error) => pack_variant("err", saver, |saver| error.__pack(saver)),
        }
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        match open_variant(data) {
            ("ok", value) => T::load(value, loader).map(Ok),
            ("err", error) => E::load(error, loader).map(Err),
            _ => Err(data.mismatch("a `Result`")),
        }
    }

    fn __shape(loader: &mut Loader) -> Shape {
        Shape::named::<Self>(loader, |loader| {
            Shape::variants(&[("ok", Some(T::__shape(loader))), ("err", Some(E::__shape(loader)))])
        })
    }
}

/// Types that are saved as the one value in them.
macro_rules! transparent {
    ($($type:ty $(where $bound:path)?: |$outer:ident| $inner:expr, $wrap:expr $(, on the heap: $bytes:expr)?;)*) => {$(
        impl<T: Capture $(+ $bound)?> Capture for $type {
            #[inline]
            fn copy(&self) -> Result<Self> {
                let $outer = self;
                T::copy($inner).map($wrap)
            }

            #[inline]
            fn matches_copy(&self, copy: &Self) -> bool {
                let matches = |copy: &T| -> Result<bool> {
                    let $outer = self;
                    Ok(T::matches_copy($inner, copy))
                };
                let open = |$outer: &Self| matches($inner);
                open(copy).unwrap_or(false)
            }

            #[inline]
            fn __copy_with(&self, copier: &mut Copier) -> Result<Self> {
                $(copier.count(|| $bytes);)?
                let $outer = self;
                T::__copy_with($inner, copier).map($wrap)
            }

            fn save(&self, saver: &mut Saver) -> Result<Data> {
                let $outer = self;
                T::save($inner, saver)
            }

            #[inline]
            fn __pack(&self, saver: &mut Saver) -> Result {
                let $outer = self;
                T::__pack($inner, saver)
            }

            fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
                T::load(data, loader).map($wrap)
            }

            fn __shape(loader: &mut Loader) -> Shape {
                T::__shape(loader)
            }
        }
    )*};
}

transparent! {
    Box<T>: |it| it, Box::new, on the heap: size_of::<T>();
    Contained<T>: |it| it, Contained::new;
    Cell<T> where Copy: |it| &it.get(), Cell::new;
    RefCell<T>: |it| &*it.try_borrow().map_err(|_| borrowed())?, RefCell::new;
    Reverse<T>: |it| &it.0, Reverse;
    Wrapping<T>: |it| &it.0, Wrapping;
    Saturating<T>: |it| &it.0, Saturating;
    RangeFrom<T>: |it| &it.start, |start| start..;
}

fn borrowed() -> Error {
    Error::new(Code::NOT_CAPTURED, "a `RefCell` is still borrowed")
}

impl<T: Capture> Capture for Range<T> {
    #[inline]
    fn copy(&self) -> Result<Self> {
        Ok(self.start.copy()?..self.end.copy()?)
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        self.start.matches_copy(&copy.start) && self.end.matches_copy(&copy.end)
    }

    #[inline]
    fn __copy_with(&self, copier: &mut Copier) -> Result<Self> {
        Ok(self.start.__copy_with(copier)?..self.end.__copy_with(copier)?)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        Ok(Data::List(vec![self.start.save(saver)?, self.end.save(saver)?]))
    }

    #[inline]
    fn __pack(&self, saver: &mut Saver) -> Result {
        saver.pack_list(2, |saver| self.start.__pack(saver).and_then(|()| self.end.__pack(saver)))
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        data.load_pair(["start", "end"], loader).map(|(start, end)| start..end)
    }

    fn __shape(loader: &mut Loader) -> Shape {
        Shape::Tuple(vec![T::__shape(loader); 2])
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $first_value:ident $($rest:ident $value:ident)*) => {
        impl<$first: Capture, $($rest: Capture),*> Capture for ($first, $($rest),*) {
            #[inline]
            fn copy(&self) -> Result<Self> {
                let ($first_value, $($value),*) = self;
                Ok(($first_value.copy()?, $($value.copy()?),*))
            }

            #[inline]
            #[allow(non_snake_case, reason = "the copy's values go by the names of their types")]
            fn matches_copy(&self, ($first, $($rest),*): &Self) -> bool {
                let ($first_value, $($value),*) = self;
                $first_value.matches_copy($first) $(&& $value.matches_copy($rest))*
            }

            #[inline]
            fn __copy_with(&self, copier: &mut Copier) -> Result<Self> {
                let ($first_value, $($value),*) = self;
                Ok(($first_value.__copy_with(copier)?, $($value.__copy_with(copier)?),*))
            }

            fn save(&self, saver: &mut Saver) -> Result<Data> {
                let ($first_value, $($value),*) = self;
                Ok(Data::List(vec![$first_value.save(saver)?, $($value.save(saver)?),*]))
            }

            #[inline]
            fn __pack(&self, saver: &mut Saver) -> Result {
                let ($first_value, $($value),*) = self;
                saver.pack_list([stringify!($first), $(stringify!($rest)),*].len(), |saver| {
                    $first_value.__pack(saver)$(.and_then(|()| $value.__pack(saver)))*
                })
            }

            fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
                let [$first_value, $($value),*] = data.items()? else {
                    let count = [stringify!($first), $(stringify!($rest)),*].len();
                    return Err(data.mismatch(format_args!("a list of {count}")));
                };
                Ok(($first::load($first_value, loader)?, $($rest::load($value, loader)?),*))
            }

            fn __shape(loader: &mut Loader) -> Shape {
                Shape::Tuple(vec![$first::__shape(loader), $($rest::__shape(loader)),*])
            }

            fn __find_signals(&self, found: &mut HeldSignals) {
                let ($first_value, $($value),*) = self;
                $first_value.__find_signals(found);
                $($value.__find_signals(found);)*
            }
        }
        tuples!($($rest $value)*);
    };
}

tuples!(A a B b C c D d E e F f G g H h I i J j K k L l);

/// A value that is saved, but left out of the state hash.
pub struct Unhashed<T>(pub Option<T>);

impl<T> Default for Unhashed<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Capture> Capture for Unhashed<T> {
    fn copy(&self) -> Result<Self> {
        self.0.copy().map(Self)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        if saver.is_for_hashing() { Ok(Data::Null) } else { self.0.save(saver) }
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        Capture::load(data, loader).map(Self)
    }
}
