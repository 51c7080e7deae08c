//! [`Field`] for the types that contain no other field, and are not numbers.

use glam::{Quat, Vec2, Vec3, Vec4};

use super::{Color, Curve, Field, Kind, LayerMask, Range, Target, Value};
use crate::{ComponentRef, EntityRef, Result};

/// Types that have a `Kind` and a `Value` variant of their own. `or` reads other variants.
macro_rules! leaves {
    ($($type:ty: $variant:ident $(, valid = $valid:path)? $(, or = $read:expr)?;)*) => {$(
        impl Field for $type {
            const KIND: Kind = Kind::$variant;

            fn initial() -> Self {
                Self::default()
            }

            fn to_value(&self) -> Value {
                Value::$variant(self.to_owned())
            }

            fn from_value(value: Value) -> Result<Self> {
                match value {
                    Value::$variant(own) => Ok(own),
                    $(_ if let Some(read) = $read(&value) => Ok(read),)?
                    _ => Err(Self::KIND.mismatch(&value)),
                }
            }

            $(#[inline]
            fn is_valid(&self, _: Range) -> bool {
                $valid(self)
            })?
        }
    )*};
}

leaves! {
    bool: Bool;
    String: Str;
    Vec2: Vec2, valid = is_finite, or = from_floats;
    Vec3: Vec3, valid = is_finite, or = from_floats;
    Vec4: Vec4, valid = is_finite, or = from_floats;
    Quat: Quat, valid = is_finite, or = |value| from_floats(value).map(Quat::from_vec4);
    Color: Color, valid = Color::is_in_gamut, or = Color::read;
    LayerMask: LayerMask;
    Curve: Curve, valid = Curve::is_finite;
}

impl Field for char {
    const KIND: Kind = Kind::Char;

    fn initial() -> Self {
        Self::default()
    }

    fn to_value(&self) -> Value {
        Value::Str(self.to_string())
    }

    fn from_value(value: Value) -> Result<Self> {
        match &value {
            Value::Str(text) if let Ok(character) = text.parse() => Ok(character),
            _ => Err(Self::KIND.mismatch(&value)),
        }
    }
}

#[inline]
fn is_finite<const N: usize>(vector: &impl AsRef<[f32; N]>) -> bool {
    vector.as_ref().iter().all(|axis| axis.is_finite())
}

fn from_floats<T: From<[f32; N]> + AsRef<[f32; N]>, const N: usize>(value: &Value) -> Option<T> {
    value.as_floats().map(T::from)
}

macro_rules! references {
    ($([$($generics:tt)*] $type:ty: $kind:expr, $variant:ident, $to:path;)*) => {$(
        impl<$($generics)*> Field for $type {
            const KIND: Kind = $kind;

            fn initial() -> Self {
                Self::NONE
            }

            fn to_value(&self) -> Value {
                self.0.map_or(Value::None, Value::$variant)
            }

            fn from_value(value: Value) -> Result<Self> {
                match value {
                    Value::None => Ok(Self::NONE),
                    Value::$variant(target) => Ok($to(Some(target))),
                    _ => Err(Self::KIND.mismatch(&value)),
                }
            }
        }
    )*};
}

references! {
    [] EntityRef: Kind::EntityRef, Entity, Self;
    [T: ?Sized + 'static] ComponentRef<T>: Kind::ComponentRef(Target::of::<T>()), Component, Self::to;
}
