//! [`Field`] for lists, arrays, `Option` and `Box`.

use std::collections::VecDeque;

use super::{Field, Kind, Range, Value};
use crate::Result;

macro_rules! lists {
    ($($list:ident),*) => {$(
        impl<T: Field> Field for $list<T> {
            const KIND: Kind = Kind::Array { item: &T::KIND, len: None };
            const RECURSIVE_KIND: Kind = Kind::Array { item: &T::RECURSIVE_KIND, len: None };

            fn initial() -> Self {
                Self::new()
            }

            fn to_value(&self) -> Value {
                Value::Array(self.iter().map(T::to_value).collect())
            }

            fn from_value(value: Value) -> Result<Self> {
                let Value::Array(items) = value else { return Err(Self::KIND.mismatch(&value)) };
                let mut list = Self::with_capacity(items.len());
                for item in items {
                    list.extend([T::from_value(item)?]);
                }
                Ok(list)
            }

            #[inline]
            fn is_valid(&self, range: Range) -> bool {
                self.iter().all(|item| item.is_valid(range))
            }
        }
    )*};
}

lists!(Vec, VecDeque);

impl<T: Field, const N: usize> Field for [T; N] {
    const KIND: Kind = Kind::Array { item: &T::KIND, len: Some(N) };
    const RECURSIVE_KIND: Kind = Kind::Array { item: &T::RECURSIVE_KIND, len: Some(N) };

    fn initial() -> Self {
        std::array::from_fn(|_| T::initial())
    }

    fn to_value(&self) -> Value {
        Value::Array(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: Value) -> Result<Self> {
        match value {
            Value::Array(items) if items.len() == N => {
                let mut array = Self::initial();
                array.iter_mut().zip(items).try_for_each(|(slot, item)| slot.assign(item))?;
                Ok(array)
            }
            _ => Err(Self::KIND.mismatch(&value)),
        }
    }

    #[inline]
    fn is_valid(&self, range: Range) -> bool {
        self.iter().all(|item| item.is_valid(range))
    }
}

impl<T: Field> Field for Option<T> {
    const KIND: Kind = Kind::Optional(&T::KIND);
    const RECURSIVE_KIND: Kind = Kind::Optional(&T::RECURSIVE_KIND);

    fn initial() -> Self {
        None
    }

    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::None, T::to_value)
    }

    fn from_value(value: Value) -> Result<Self> {
        match value {
            Value::None => Ok(None),
            value => T::from_value(value).map(Some),
        }
    }

    fn assign(&mut self, value: Value) -> Result {
        match self {
            Some(inner) if !matches!(value, Value::None) => inner.assign(value)?,
            _ => *self = Self::from_value(value)?,
        }
        Ok(())
    }

    #[inline]
    fn is_valid(&self, range: Range) -> bool {
        self.as_ref().is_none_or(|inner| inner.is_valid(range))
    }
}

impl<T: Field> Field for Box<T> {
    const KIND: Kind = T::KIND;
    const RECURSIVE_KIND: Kind = T::RECURSIVE_KIND;

    fn initial() -> Self {
        Self::new(T::initial())
    }

    fn to_value(&self) -> Value {
        T::to_value(self)
    }

    fn from_value(value: Value) -> Result<Self> {
        T::from_value(value).map(Self::new)
    }

    fn assign(&mut self, value: Value) -> Result {
        T::assign(self, value)
    }

    #[inline]
    fn is_valid(&self, range: Range) -> bool {
        T::is_valid(self, range)
    }
}
