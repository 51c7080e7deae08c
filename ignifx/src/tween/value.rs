//! The types that can be tweened.

use std::rc::Rc;

use glam::{DVec2, IVec2, IVec3, IVec4, Quat, UVec2, UVec3, UVec4, Vec2, Vec3, Vec3A, Vec4};

use super::functions::Setter;
use crate::capture::SavedFn;
use crate::schema::Color;

/// Any tweenable value, as plain bits, so that tweens of all types fit in one list.
#[derive(Clone, Copy, Default, crate::Capture)]
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub struct Bits([u32; 4]);

/// A number, vector, quaternion or colour: what a tween can move.
///
/// It is sealed. Tween a type of your own by its fields, or through [`Tween::setter`](super::Tween::setter).
#[diagnostic::on_unimplemented(
    message = "IGX-0110: a `{Self}` cannot be tweened",
    label = "not a number, vector, quaternion or colour",
    note = "name a number or vector inside it, or use `Tween::setter` and set it yourself"
)]
pub trait Tweenable: Copy + 'static {
    /// The value a share `t` of the way to `end`. `t` may lie outside 0 to 1. Whole numbers are
    /// rounded, and quaternions turn the short way.
    fn interpolate(self, end: Self, t: f32) -> Self;

    #[doc(hidden)]
    const __NAME: &'static str;

    #[doc(hidden)]
    fn __is_finite(self) -> bool;

    #[doc(hidden)]
    fn __offset(self, by: Self) -> Self;

    #[doc(hidden)]
    fn __pack(self) -> Bits;

    #[doc(hidden)]
    fn __unpack(bits: Bits) -> Self;
}

/// The value at `t`, which at either end is that end exactly.
pub(super) fn between<V: Tweenable>([from, to]: [Bits; 2], t: f32) -> V {
    match t {
        0.0 => V::__unpack(from),
        1.0 => V::__unpack(to),
        _ => V::__unpack(from).interpolate(V::__unpack(to), t),
    }
}

/// Gives the end value of a relative tween, from its start and the change.
pub(super) type Offset = fn(Bits, Bits) -> Bits;

pub(super) fn offset<V: Tweenable>(start: Bits, by: Bits) -> Bits {
    V::__unpack(start).__offset(V::__unpack(by)).__pack()
}

/// A float packs as the unsigned integer that has its bits.
macro_rules! floats {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Tweenable for $type {
            const __NAME: &'static str = stringify!($type);

            #[inline]
            fn interpolate(self, end: Self, t: f32) -> Self {
                self + (end - self) * Self::from(t)
            }

            fn __is_finite(self) -> bool {
                self.is_finite()
            }

            fn __offset(self, by: Self) -> Self {
                self + by
            }

            #[inline]
            fn __pack(self) -> Bits {
                self.to_bits().__pack()
            }

            #[inline]
            fn __unpack(bits: Bits) -> Self {
                Self::from_bits(Tweenable::__unpack(bits))
            }
        }
    )*};
}

floats!(f32, f64);

macro_rules! integers {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Tweenable for $type {
            const __NAME: &'static str = stringify!($type);

            #[inline]
            fn interpolate(self, end: Self, t: f32) -> Self {
                let step = ((end as i128 - self as i128) as f64 * f64::from(t)).round() as i128;
                (self as i128).saturating_add(step).clamp(Self::MIN as i128, Self::MAX as i128) as _
            }

            fn __is_finite(self) -> bool {
                true
            }

            fn __offset(self, by: Self) -> Self {
                self.saturating_add(by)
            }

            #[inline]
            fn __pack(self) -> Bits {
                Bits([self as u32, (self as u64 >> 32) as u32, 0, 0])
            }

            #[inline]
            fn __unpack(Bits([low, high, ..]): Bits) -> Self {
                (u64::from(high) << 32 | u64::from(low)) as _
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

macro_rules! first {
    ($first:expr $(, $other:expr)?) => {
        $first
    };
}

/// For a struct of `$part`s that each take `$width` of the four words. It blends and adds part by
/// part, unless it is given functions for those.
macro_rules! compounds {
    ($($type:ty: $part:ty, $width:literal, $new:ident($($axis:ident $at:literal),*) $(, $blend:path, $add:path)?;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Tweenable for $type {
            const __NAME: &'static str = stringify!($type);

            #[inline]
            fn interpolate(self, end: Self, t: f32) -> Self {
                first!($($blend(self, end, t),)? Self::$new($(self.$axis.interpolate(end.$axis, t)),*))
            }

            fn __offset(self, by: Self) -> Self {
                first!($($add(self, by),)? Self::$new($(self.$axis.__offset(by.$axis)),*))
            }

            fn __is_finite(self) -> bool {
                $(self.$axis.__is_finite())&&*
            }

            #[inline]
            fn __pack(self) -> Bits {
                let mut words = [0; 4];
                $(words[$at * $width..][..$width].copy_from_slice(&self.$axis.__pack().0[..$width]);)*
                Bits(words)
            }

            #[inline]
            fn __unpack(Bits(words): Bits) -> Self {
                let part = |at: usize| {
                    <$part>::__unpack(Bits([words[at * $width], words[(at * $width + 1) % 4], 0, 0]))
                };
                Self::$new($(part($at)),*)
            }
        }
    )*};
}

compounds! {
    Vec2: f32, 1, new(x 0, y 1);
    Vec3: f32, 1, new(x 0, y 1, z 2);
    Vec3A: f32, 1, new(x 0, y 1, z 2);
    Vec4: f32, 1, new(x 0, y 1, z 2, w 3);
    DVec2: f64, 2, new(x 0, y 1);
    IVec2: i32, 1, new(x 0, y 1);
    IVec3: i32, 1, new(x 0, y 1, z 2);
    IVec4: i32, 1, new(x 0, y 1, z 2, w 3);
    UVec2: u32, 1, new(x 0, y 1);
    UVec3: u32, 1, new(x 0, y 1, z 2);
    UVec4: u32, 1, new(x 0, y 1, z 2, w 3);
    Color: f32, 1, rgba(r 0, g 1, b 2, a 3);
    Quat: f32, 1, from_xyzw(x 0, y 1, z 2, w 3), slerp, Quat::mul_quat;
}

/// The ends may be of any length. If one is zero, the other holds throughout.
fn slerp(start: Quat, end: Quat, t: f32) -> Quat {
    match [start, end].map(|it| Vec4::from(it).try_normalize().map(Quat::from_vec4)) {
        [Some(start), Some(end)] => start.slerp(end, t),
        [start, end] => start.or(end).unwrap_or(Quat::IDENTITY),
    }
}

/// `$then`, with `$alias` for the tweenable type that is called `$name`; `None` if there is none.
macro_rules! by_name {
    ($name:ident as $alias:ident => $then:expr) => {
        by_name!($name $alias $then; f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize Color Quat
            Vec2 Vec3 Vec3A Vec4 DVec2 IVec2 IVec3 IVec4 UVec2 UVec3 UVec4)
    };
    ($name:ident $alias:ident $then:expr; $($type:ident)*) => {
        match $name {
            $(<$type>::__NAME => {
                type $alias = $type;
                $then
            })*
            _ => None,
        }
    };
}

/// The tweenable type of this name, and `function` as a setter of it, if its signature fits.
pub(super) fn setter_for(name: &str, function: &SavedFn) -> Option<(&'static str, Rc<Setter>)> {
    fn setter<V: Tweenable>(function: &SavedFn) -> Option<Rc<Setter>> {
        let set = function.setter::<V>()?;
        Some(Rc::new(move |world, ends, t| set(world, between(ends, t))))
    }
    by_name!(name as V => Some((V::__NAME, setter::<V>(function)?)))
}

pub(super) fn offset_for(name: &str) -> Option<Offset> {
    by_name!(name as V => Some(offset::<V>))
}
